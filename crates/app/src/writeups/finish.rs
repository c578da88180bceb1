//! The last of review: the edition, joined with what people have typed meanwhile.

use std::collections::HashSet;

use domain::compose::Composer;
use domain::content::Content;
use domain::draft::Problem;
use domain::facts::Brief;
use domain::language::excerpt;
use domain::notice::Notice;
use domain::review::{Fault, Spot};
use domain::revise::{self, Difference, carry, merge};
use domain::task::{Change, Event};

use super::artifacts::{Edition, Final, Gathered};
use super::edits::Update;
use super::live_copy::{self, LiveCopy};
use super::step::Step;
use crate::wording::{Say, say};
use crate::{Error, Result};

/// How many such changes a card offers, and how much of each.
const OFFERS: usize = 5;
const THEIR_CHARS: usize = 30;
const OFFER_CHARS: usize = 300;

/// The changes to the document that someone's edit stood in the way of.
fn withheld(brief: &Brief, [base, new, merged]: [&Content; 3]) -> Vec<Notice> {
    let made = revise::differences((brief, base), (brief, new));
    let offer = |Difference { spot, before, after, .. }| {
        let Spot::Section(section) = spot else { return None };
        (!after.is_empty() && made.iter().any(|change| change.after == after)).then(|| {
            Notice::EditKept {
                section,
                theirs: (!before.is_empty()).then(|| excerpt(&before, THEIR_CHARS)),
                offered: Some(excerpt(&after, OFFER_CHARS)),
            }
        })
    };
    revise::differences((brief, merged), (brief, new))
        .into_iter()
        .filter_map(offer)
        .take(OFFERS)
        .collect()
}

pub(super) async fn finish(step: &Step<'_>, brief: Brief, mut edition: Edition) -> Result<Final> {
    let request = &step.task.request;
    if edition.seen().is_none() {
        edition.content.byline = byline(step, &step.gathered().await?, edition.by_model);
        let pages = edition
            .content
            .deck
            .as_ref()
            .and_then(|deck| Composer::new(&brief, request).page_notice(deck));
        // A page that was deleted on request is not one that is missing.
        let steered = edition.revised.as_ref().is_some_and(|revised| revised.taken.changes > 0);
        edition.note(pages.filter(|_| !steered));
    }
    edition.content = edition.content.joined();
    let mut result = Final::of(brief, edition);
    match step.task.versions.last() {
        Some(last) => join(step, &mut result, step.reader().result(last).await?).await?,
        None => result.unrevised = result.edition.unrevised().cloned(),
    }
    let Final { brief, edition, open, .. } = &mut result;
    let misfits = step.services.renderer.misfits(brief, &edition.content);
    let slides = misfits.iter().map(|misfit| &misfit.slide).collect::<HashSet<_>>().len();
    edition.note((slides > 0).then_some(Notice::TextShortened { slides }));
    let too_long = misfits.into_iter().map(|misfit| {
        Problem { passage: misfit.slide, ..Problem::new(Fault::TooLong, &misfit.text) }.finding()
    });
    *open = std::mem::take(&mut edition.open).into_iter().chain(too_long).collect();
    if edition.reviews.is_empty() {
        edition.reviews.push(open.clone());
    }
    let for_readers = edition.notices.iter().filter(|notice| notice.concerns_readers());
    edition.content.notices =
        for_readers.map(|notice| say(request.language, &Say::Notice(notice))).collect();
    Ok(result)
}

pub(super) fn byline(step: &Step, gathered: &Gathered, is_written: bool) -> String {
    let period = gathered.days();
    let byline = Say::Byline {
        messages: gathered.messages,
        sources: &gathered.sources,
        period: period.as_deref(),
        model: step.model_name.filter(|_| is_written),
        drafted: step.task.drafted,
    };
    say(step.task.request.language, &byline)
}

/// Merges the new work into the live copy as it stands. Ends the run if nothing comes of it.
async fn join(step: &Step<'_>, result: &mut Final, last: Final) -> Result<()> {
    let LiveCopy { live, content: now } = live_copy::live_copy(step).await?;
    let carried = |content: &Content| carry(content, &last.brief, &result.brief);
    let unrevised = last.unrevised.as_ref().unwrap_or(&last.edition.content);
    let edition = &mut result.edition;
    // New work is compared with what the bot last wrote, so earlier instructions hold as edits do.
    let base = edition.seen().unwrap_or(unrevised);
    result.unrevised = match edition.seen() {
        _ if edition.by_model => None,
        Some(_) => Some(carried(unrevised)),
        None => Some(edition.unrevised().unwrap_or(&edition.content).clone()),
    };
    let (base, new) = (carried(base), edition.content.clone());
    edition.content = merge(&base, &new, &carried(&now));
    edition.note(withheld(&result.brief, [&base, &new, &edition.content]));
    let mut plain = Content { document: None, deck: None, ..edition.content.clone() };
    plain.diagrams.iter_mut().for_each(|diagram| diagram.sketch = None);
    let boards = step.services.renderer.page(result.brief.clone(), plain).await?.entries;
    let update =
        live.revise_with(&result.brief, &edition.content, &boards).map_err(Error::fatal)?;
    // Only the canvas knows where things stand on it.
    let drawn = live.content(&result.brief, &edition.content).map_err(Error::fatal)?.diagrams;
    for (diagram, drawn) in edition.content.diagrams.iter_mut().zip(drawn) {
        if drawn.sketch.is_some() || diagram.sketch.is_some() {
            *diagram = drawn;
        }
    }

    if let Some(revised) = edition.revised.as_ref().filter(|revised| revised.seen.is_some()) {
        let changes = revised.taken.changes;
        let publishes = step.task.changes.queue.iter().take(changes).any(|c| *c == Change::Edits);
        let before = if publishes { &last.edition.content } else { &now };
        if revise::differences((&last.brief, before), (&result.brief, &edition.content)).is_empty()
            && last.brief.facts == result.brief.facts
            && !step.task.changes.queue.iter().take(changes).any(Change::follows_a_recall)
        {
            let notices = edition.notices.iter().filter(|notice| !notice.concerns_readers());
            let (execution, notices) = (step.task.execution(), notices.cloned().collect());
            step.commit(Event::Unchanged { execution, changes, notices }).await?;
            return Err(Error::Stale);
        }
    }
    result.update = Some(Update::of(&update));
    result.before = (now != last.edition.content).then_some(now);
    Ok(())
}
