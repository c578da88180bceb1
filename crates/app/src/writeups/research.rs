//! Research: a loop of one model call and one search or fetch a step, whose pages join the gathered
//! material as sources.

use domain::chat::Message;
use domain::material::{GivenSource, Unreadable};
use domain::notice::{Notice, Skip};
use domain::request::Extra;
use domain::research::{self, AvailableInput, Inquiry, Move, ResearchStep, Trail, Visit};
use domain::revise::without_format_requests;
use domain::stage::{Cursor, Stage};
use futures_util::future::try_join_all;

use super::artifacts::{Artifact, GATHERED, Gathered, RESEARCHED, Slot, named};
use super::step::Step;
use super::{extract, prompts, sources};
use crate::Result;
use crate::guard::Browser;

named!(Trail => "trail");

/// For Gather: what to look for beyond `talk`, which is emptied if it is about something else.
pub(super) fn inquire(
    step: &Step,
    talk: &mut Vec<Message>,
    has_sources: bool,
) -> (Option<Inquiry>, Vec<Notice>) {
    let (task, can_search) = (&step.task, step.services.web.engine().is_some());
    // An addition is about the topic, and must not make the conversation seem so.
    let added: Vec<_> = task
        .sources
        .additions
        .iter()
        .map(|addition| without_format_requests(&addition.text))
        .collect();
    let is_added = |message: &Message| added.contains(&message.text);
    let said: Vec<_> = talk.iter().filter(|message| !is_added(message)).cloned().collect();
    let handed = has_sources
        || !task.sources.quoted.is_empty()
        || said.iter().any(|message| task.unattended || message.id == task.place.message_id);
    let Some(inquiry) = Inquiry::of(
        &task.request,
        AvailableInput { messages: &said, has_material: handed, can_search },
    ) else {
        return (None, Vec::new());
    };
    if inquiry.alone {
        talk.retain(is_added);
    }
    let why = match inquiry.topic.as_deref().and_then(research::query) {
        _ if !can_search => Some(Skip::NoSearch),
        None => Some(Skip::NoTopic),
        Some(_) => None,
    };
    let notices = [
        (inquiry.alone && !said.is_empty()).then_some(Notice::TalkSetAside),
        why.map(|why| Notice::Skipped { stage: Extra::Research, why }),
    ];
    (Some(inquiry), notices.into_iter().flatten().collect())
}

/// Whether Gather leaves anything for Research to do.
pub(super) async fn needs_the_web(step: &Step<'_>) -> Result<bool> {
    let Step { task, artifacts, .. } = step;
    if task.sources.inherited.is_some() {
        return Ok(false);
    }
    let searches = async { Ok(sought(step, &artifacts.load(GATHERED).await?).is_some()) };
    if links(step).next().is_some() { Ok(true) } else { searches.await }
}

pub(super) async fn research(step: &Step<'_>, cursor: &mut Cursor) -> Result<()> {
    let mut gathered = step.artifacts.load(GATHERED).await?;
    let round = cursor.round;
    let trail = match sought(step, &gathered) {
        Some(topic) => {
            step.artifacts
                .once(Slot::nth(round as usize), advance(step, &gathered, topic, round))
                .await?
        }
        None => Trail { done: true, ..Trail::default() },
    };
    if !trail.done {
        (cursor.detour, cursor.round) = (Some(Stage::Research), round + 1);
        return Ok(());
    }
    let sourced = async {
        gathered.notices.extend(trail.notices());
        let given = async |url: &String| -> Result<GivenSource> {
            Ok(GivenSource::new(url, browser(step).read(url).await?))
        };
        let mut pages = try_join_all(links(step).map(given)).await?;
        let found =
            trail.visits.into_iter().filter(|visit| links(step).all(|url| *url != visit.url));
        pages.extend(found.filter_map(|visit| visit.page.ok()).map(GivenSource::from));
        sources::add_sources(step, &mut gathered, pages).await?;
        Ok(gathered)
    };
    step.artifacts.once(RESEARCHED, sourced).await?;
    cursor.branches = extract::extract_branches(step).await?;
    Ok(())
}

fn sought<'p>(step: &Step, gathered: &'p Gathered) -> Option<&'p str> {
    step.services.web.engine().and(gathered.inquiry.as_ref()?.topic.as_deref())
}

/// The web pages that the asker gave.
fn links<'a>(step: &'a Step) -> impl Iterator<Item = &'a String> {
    step.task.request.extras.links.iter()
}

fn browser<'a>(step: &'a Step) -> Browser<'a> {
    step.services.browser(&step.task.id)
}

async fn advance(step: &Step<'_>, gathered: &Gathered, topic: &str, round: u32) -> Result<Trail> {
    let mut trail: Trail = match round.checked_sub(1) {
        Some(last) => step.artifacts.load(Slot::nth(last as usize)).await?,
        None => Trail::default(),
    };
    let steps_left = step.services.web.steps().saturating_sub(round + 1);
    let mut next = trail.default_step(topic);
    // Results that nobody has read are not worth another search at the last step.
    let must_read = steps_left == 0 && trail.pages() == 0;
    if let Some(guard) = step.guard().filter(|_| !must_read) {
        let question = prompts::research(&step.task.request, topic, &trail, steps_left)?;
        let proposed: Option<Move> = guard.ask(&step.task, &gathered.audience, question).await?;
        match proposed.and_then(|proposed| trail.allow(&proposed)) {
            Some(allowed) => next = allowed,
            None => trail.fell_back |= next != ResearchStep::Finish,
        }
    }
    match next {
        ResearchStep::Search(query) => match browser(step).search(&query).await? {
            Ok(hits) => trail.found(query, hits),
            Err(fault) => (trail.fault, trail.done) = (Some(fault), trail.hits.is_empty()),
        },
        ResearchStep::Read(urls) => {
            // A query may be in the pages' language where the topic is not.
            let queries = trail.searches.iter().map(|searched| searched.query.as_str());
            let wanted = queries.chain([topic]).collect::<Vec<_>>().join(" ");
            let visits = urls.into_iter().map(|url| visit(step, url, &wanted));
            trail.visits.extend(try_join_all(visits).await?);
        }
        ResearchStep::Finish => trail.done = true,
    }
    trail.done |= steps_left == 0 || trail.is_full();
    Ok(trail)
}

async fn visit(step: &Step<'_>, url: String, wanted: &str) -> Result<Visit> {
    let page = browser(step).read(&url).await?;
    let page = page.and_then(|page| research::focused(page, wanted).ok_or(Unreadable::Empty));
    Ok(Visit { url, page })
}
