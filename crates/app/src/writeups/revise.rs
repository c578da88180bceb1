//! Carrying out the changes that wait on a task, on a new edition or on the one delivered.

use domain::content::Citations;
use domain::edit::Op;
use domain::facts::{Source, SourceKind};
use domain::language::excerpt;
use domain::notice::Notice;
use domain::revise::{ParsedInstruction, Reviser, adds_a_picture, carry, means_a_logo, merge};
use domain::task::{Addition, Cause, Change, Occasion, Taken};

use super::artifacts::{Edited, Edition, FINAL, Final, GATHERED, Planned, Revised};
use super::step::Step;
use super::{decisions, finish, gather, instruct, live_copy, pictures};
use crate::wording::Say;
use crate::{Error, Result};

const QUOTED_CHARS: usize = 60;

/// The latest version as people have edited it.
pub(super) async fn as_delivered(step: &Step<'_>) -> Result<Edited> {
    let reader = step.reader();
    let last = reader.latest_artifacts().ok_or_else(|| Error::fatal("nothing to revise"))?;
    let Final { brief, edition, .. } = last.load(FINAL).await?;
    let mut planned = Planned { brief, ..decisions::decided(&reader, last.plan().await?).await? };
    // A reader who knows source 3 must find it under that number again.
    planned.brief.cited = Citations::new(&planned.brief, &edition.content).messages();
    step.artifacts.save(GATHERED, &last.gathered().await?).await?;

    let seen = live_copy::live_copy(step).await?.content;
    let notices = edition.notices.into_iter().filter(Notice::concerns_readers).collect();
    let edition = Edition {
        content: seen.clone(),
        notices,
        reviews: Vec::new(),
        open: Vec::new(),
        revised: None,
        ..edition
    };
    Ok(Edited { planned, edition, seen: Some(seen) })
}

/// New work takes in what was said while it was being written.
pub(super) async fn revised(
    step: &Step<'_>,
    Edited { mut planned, mut edition, seen }: Edited,
) -> Result<Edited> {
    let task = &step.task;
    let edited = match task.changes.queue.first() {
        Some(Change::Undo) => Some(Vec::new()),
        _ => gather::edited_messages(step, &planned.brief).await?,
    };
    edition.note(edited.is_none().then_some(Notice::NotReread));
    let edited = edited.unwrap_or_default();
    let offers =
        if task.versions.is_empty() { step.gathered().await?.pictures } else { Vec::new() };
    if task.versions.is_empty()
        && offers.is_empty()
        && task.changes.queue.is_empty()
        && edited.is_empty()
        && !edition.by_model
    {
        return Ok(Edited { planned, edition, seen });
    }
    let mut reviser = Reviser {
        brief: planned.brief,
        content: edition.content,
        request: task.request.clone(),
        by_rules: (!edition.by_model).then_some((&planned.plan, task.decisions.outline.as_ref())),
        notices: Vec::new(),
    };
    if seen.is_none()
        && task.sources.inherited.is_none()
        && let Some((earlier, shown)) = step.reader().latest().await?
    {
        reviser.brief.cited = Citations::new(&earlier, &shown).messages();
        reviser.keep_instructed(&earlier);
    }
    pictures::place(&mut reviser, &offers, &task.request.text, edition.by_model);
    let mut before = reviser.brief.clone();
    if seen.is_some() && edition.by_model {
        for (at, ruling) in
            task.decisions.rulings.iter().enumerate().skip(planned.ruled.unwrap_or(0))
        {
            reviser.rule(ruling, &decisions::ruled(&step.reader(), at, ruling).await?);
        }
    }
    edited.iter().for_each(|message| reviser.reread(message));
    let unrevised = (seen.is_none() && !edition.by_model).then(|| reviser.content.clone());
    let mut taken = 0;
    for change in &task.changes.queue {
        // An undo is a version of its own, so it is clear what it takes back.
        if *change == Change::Undo && (taken > 0 || seen.is_none()) {
            break;
        }
        taken += 1;
        match change {
            Change::Words(said) => carry_out(step, &mut reviser, said).await?,
            Change::Follow(corrections) => reviser.follow(corrections),
            Change::Edits => {}
            Change::Undo => {
                edition.by_model = undo(step, &mut reviser).await?.unwrap_or(edition.by_model);
                before = reviser.brief.clone();
                break;
            }
        }
    }
    instruct::follow_changes(step, &mut reviser, &before).await?;
    let Reviser { mut brief, mut content, request, mut notices, by_rules } = reviser;
    notices.extend(pictures::fetch(step, &mut brief, &mut content).await?);
    let is_undone = task.changes.queue[..taken].contains(&Change::Undo);
    if by_rules.is_none() && !edition.by_model && !is_undone {
        content.byline = finish::byline(step, &step.gathered().await?, true);
        edition.by_model = true;
    }
    edition.notices.retain(|notice| !pictures::is_about_one_used(notice, &brief, &notices));
    (planned.brief, planned.ruled) = (brief, Some(task.decisions.rulings.len()));
    edition.content = content;
    edition.note(notices);
    let taken = Taken { changes: taken, wishes: request.wishes() };
    edition.revised = Some(Box::new(Revised { taken, seen, unrevised }));
    Ok(Edited { planned, edition, seen: None })
}

/// The editor carries an instruction out. Rules do if it only rearranges, or if there is no editor.
async fn carry_out(step: &Step<'_>, reviser: &mut Reviser<'_>, said: &Addition) -> Result<()> {
    let (id, mut clauses) = (SourceKind::Instruction.id(said.at), 0);
    let whole =
        decisions::said_by(&step.reader(), &said.by, said.at, id, said.text.clone()).await?;
    let ParsedInstruction { mut edits, mut rest, .. } = reviser.understand(&said.text);
    let offers = pictures::meant_by(step, said, &reviser.brief).await?;
    if !offers.is_empty() {
        let adds = edits
            .iter()
            .map(|(clause, _)| clause)
            .chain(&rest)
            .any(|clause| adds_a_picture(clause));
        if step.guard().is_some()
            && !(adds && means_a_logo(&said.text))
            && instruct::instruct(step, reviser, &whole, None, &offers).await?
        {
            return Ok(());
        }
        if adds {
            pictures::place(reviser, &offers, &said.text, false);
            edits.retain(|(clause, _)| !adds_a_picture(clause));
            rest.retain(|clause| !adds_a_picture(clause));
        }
    }
    let all = || edits.iter().flat_map(|(_, edits)| edits);
    if step.guard().is_some() && (!rest.is_empty() || !all().all(|edit| edit.is_mechanical())) {
        let pages = all().find(|edit| edit.op == Op::Pages).and_then(|edit| edit.text.parse().ok());
        if instruct::instruct(step, reviser, &whole, pages, &[]).await? {
            return Ok(());
        }
    }
    // Each clause is cited alone, so that no source list shows a request about the layout.
    let mut source = |clause: &str| {
        clauses += 1;
        let message_id = format!("{}-{clauses}", whole.message_id);
        Source { message_id, quote: clause.to_owned(), ..whole.clone() }
    };
    let not_applied = |words: &str, no_model| Notice::NotApplied {
        words: excerpt(words, QUOTED_CHARS),
        no_model,
    };
    // Judged before any edit, since slide numbers are those that the person saw.
    let obstacle = |clause: &str| reviser.obstacle(&excerpt(clause, QUOTED_CHARS));
    let edits: Vec<_> = edits.iter().map(|each| (each, obstacle(&each.0))).collect();
    let rest: Vec<_> = rest.into_iter().map(|clause| (obstacle(&clause), clause)).collect();
    for ((clause, edits), obstacle) in edits {
        if reviser.apply(edits, &source(clause)) > 0 {
            reviser.notices.push(obstacle.unwrap_or_else(|| not_applied(clause, false)));
        }
    }
    let mut unread = Vec::new();
    for (obstacle, clause) in rest {
        // Only a digest has a place for a bare fact.
        if obstacle.is_some() {
            reviser.notices.extend(obstacle);
        } else if reviser.by_rules.is_none()
            || !domain::revise::absorb(reviser, &clause, &source(&clause))
        {
            unread.push(clause);
        }
    }
    if !unread.is_empty() {
        reviser.notices.push(match step.guard() {
            Some(_) => Notice::Declined {
                reason: Say::Cause(Cause::ModelUnusable).words(reviser.request.language),
            },
            None => not_applied(&unread.join("; "), true),
        });
    }
    Ok(())
}

/// Takes back what one version changed. What people typed before or since stays. Returns
/// whether the version that comes back was written.
async fn undo(step: &Step<'_>, reviser: &mut Reviser<'_>) -> Result<Option<bool>> {
    let Some(target) = step.task.undone() else { return Ok(None) };
    let next = step.task.versions.iter().find(|later| later.revision > target.revision);
    let (reader, next) = (step.reader(), next.ok_or_else(|| Error::fatal("nothing to undo"))?);
    let (restored, undone) = (reader.result(target).await?, reader.result(next).await?);
    let earlier = undone.before.filter(|_| next.cause != Occasion::Edits);
    reviser.content = merge(
        &carry(&undone.edition.content, &undone.brief, &restored.brief),
        &earlier.unwrap_or(restored.edition.content),
        &carry(&reviser.content, &reviser.brief, &restored.brief),
    );
    reviser.brief = restored.brief;
    reviser.request.grant(target.wishes.clone());
    Ok(Some(restored.edition.by_model))
}
