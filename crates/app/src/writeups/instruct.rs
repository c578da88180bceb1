//! Revising written work through the editor: by an instruction, and after its values have changed.

use super::pictures::Offer;
use domain::draft::Manuscript;
use domain::edit::Edit;
use domain::facts::{Brief, Fact, Kind, Source, Status};
use domain::language::excerpt;
use domain::notice::Notice;
use domain::revise::Reviser;
use serde_json::{Value, json};

use super::editor::{Editor, Outcome};
use super::step::Step;
use super::writer::{self, Writer};
use crate::Result;
use crate::prompts::Editing;

const REASON_CHARS: usize = 200;
const QUOTED_CHARS: usize = 60;

fn fact_records(brief: &Brief) -> impl Iterator<Item = Value> {
    let can_change = |fact: &&Fact| {
        matches!(fact.status, Status::Current | Status::Disputed)
            && fact.formula.is_none()
            && fact.flow.is_none()
    };
    brief.listed().filter(can_change).map(|fact| {
        let value = (fact.kind != Kind::Action).then(|| fact.shown());
        json!({"fact": fact.id, "subject": fact.subject, "value": value, "owner": fact.owner})
    })
}

fn take(reviser: &mut Reviser, outcome: Outcome) {
    (reviser.brief, reviser.content) = (outcome.brief, outcome.content);
    let shown = || reviser.content.facts().filter_map(|id| reviser.brief.fact(id));
    // The editor may have rewritten the sentence that held a result.
    reviser.notices.retain(|notice| match notice {
        Notice::Recomputed { new, .. } => {
            shown().any(|fact| reviser.brief.base_of(fact).value == *new)
        }
        _ => true,
    });
    reviser.notices.extend(outcome.notices);
}

async fn revising_writer<'a>(step: &'a Step<'_>, reviser: &Reviser<'_>) -> Result<Writer<'a>> {
    let mut writer = writer::writer(step).await?;
    writer.corpus.add_sources_of(&reviser.brief);
    writer.corpus.allow_words_of(&reviser.content);
    Ok(writer)
}

/// `said` is the whole instruction, and `pages` a number of slides that it asks for. Returns whether the
/// editor gave an answer.
pub(super) async fn instruct(
    step: &Step<'_>,
    reviser: &mut Reviser<'_>,
    said: &Source,
    pages: Option<usize>,
    pictures: &[Offer],
) -> Result<bool> {
    let mut writer = revising_writer(step, reviser).await?;
    writer.corpus.add(said);
    writer.corpus.pictures.extend(pictures.iter().map(Offer::fact));
    let (brief, frame) = (reviser.brief.clone(), reviser.content.clone());
    let manuscript = Manuscript::of(&frame, &brief, &writer.corpus);
    let mut editor = Editor { writer: &writer, manuscript, brief: &brief, frame: &frame, pages };
    let records = fact_records(&brief).chain(pictures.iter().map(Offer::record));
    let records = records.chain([json!({"request": said.quote})]).collect();
    let Some(edits) = editor.ask(Editing::Instruction, records).await? else {
        return Ok(false);
    };

    let mut missed = 0;
    if edits.changes_text() {
        missed += editor.manuscript.apply(&edits);
        let outcome = editor.finish(Editing::Findings, Vec::new()).await?;
        if reviser.request.deliverables.iter().all(|each| outcome.content.has(*each)) {
            take(reviser, outcome);
            // Rules can no longer compose it again.
            reviser.by_rules.take_if(|_| reviser.content != frame);
            reviser.request.pages = pages.or(reviser.request.pages);
        } else {
            missed += 1;
        }
    }
    let refused = reviser.refused(&edits.settings, said);
    // Where the rest was done, only what was not is named.
    let named = |edit: &&Edit| Some(format!("{} {}", brief.fact(&edit.id)?.subject, edit.text));
    let names: Option<Vec<_>> = refused.iter().map(named).collect();
    let names = names.filter(|_| missed == 0 && refused.len() < edits.settings.len());
    missed += refused.len();
    let reasons = edits
        .refusals
        .iter()
        .map(|reason| Notice::Declined { reason: excerpt(reason, REASON_CHARS) });
    reviser.notices.extend(reasons);
    if missed > 0 {
        reviser.notices.push(Notice::NotApplied {
            words: excerpt(
                &names.map_or(said.quote.clone(), |names| names.join("; ")),
                QUOTED_CHARS,
            ),
            no_model: false,
        });
    }
    Ok(true)
}

/// Rewrites the sentences that reasoned from what has changed since `before`. With no model, one
/// that gives a value which has lost is cut.
pub(super) async fn follow_changes(
    step: &Step<'_>,
    reviser: &mut Reviser<'_>,
    before: &Brief,
) -> Result<()> {
    let changes = reviser.brief.changes_since(before);
    if changes.is_empty() || reviser.by_rules.is_some() {
        return Ok(());
    }
    let writer = revising_writer(step, reviser).await?;
    let manuscript = Manuscript::of(&reviser.content, &reviser.brief, &writer.corpus);
    let editor = Editor {
        writer: &writer,
        manuscript,
        brief: &reviser.brief,
        frame: &reviser.content,
        pages: None,
    };
    let outcome = editor
        .finish(Editing::Changes, changes.iter().map(|change| json!(change)).collect())
        .await?;
    if outcome.is_edited
        && !outcome.notices.iter().any(|notice| matches!(notice, Notice::EditsBarred { .. }))
    {
        reviser.notices.retain(|notice| !matches!(notice, Notice::Recheck { .. }));
    }
    take(reviser, outcome);
    Ok(())
}
