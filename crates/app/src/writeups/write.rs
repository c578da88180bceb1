//! Write: one deliverable's draft, by the model. Most were asked for in Extract, and are only found here.

use super::pictures::Offer;
use domain::content::Deliverable;
use domain::draft::{Corpus, Draft, Manuscript};
use domain::facts::Brief;
use domain::notice::Notice;
use serde_json::{Value, json};

use super::artifacts::Planned;
use super::step::Step;
use super::writer::{self, Writer};
use super::{decisions, drafts, panel, review};
use crate::Result;

/// Whether the writers run beside the reading. They wait where there is a plan to follow.
pub(super) async fn writes_early(step: &Step<'_>, corpus: &Corpus) -> Result<bool> {
    let task = &step.task;
    let waits = task.stops_at_plan
        || task.sources.inherited.is_some()
        || panel::is_wanted(step, &step.gathered().await?);
    let is_first = task.versions.is_empty() && !task.drafted && !corpus.is_empty();
    Ok(step.guard().is_some()
        && is_first
        && !waits
        && writer::parts(step, corpus).await?.is_empty())
}

/// The deliverables with a writer of their own. A document's writer draws its diagram.
pub(super) fn written(step: &Step) -> Vec<Deliverable> {
    let mut all = step.task.request.deliverables.clone();
    if all.contains(&Deliverable::Document) && !step.task.drafted {
        all.retain(|deliverable| *deliverable != Deliverable::Diagram);
    }
    all
}

pub(super) async fn write(step: &Step<'_>, branch: usize) -> Result<()> {
    let Some(&deliverable) = written(step).get(branch) else { return Ok(()) };
    if step.guard().is_none() || review::was_written(step).await? {
        return Ok(());
    }
    let (writer, planned) = writer_with_plan(step).await?;
    draft(step, &writer, deliverable, planned.as_ref()).await.map(drop)
}

/// With the plan, for writers who waited for one.
pub(super) async fn writer_with_plan<'a>(
    step: &'a Step<'_>,
) -> Result<(Writer<'a>, Option<Planned>)> {
    let mut writer = writer::writer(step).await?;
    if writes_early(step, &writer.corpus).await? {
        return Ok((writer, None));
    }
    let planned = decisions::planned(step).await?;
    writer.corpus.add_sources_of(&planned.brief);
    Ok((writer, Some(planned)))
}

pub(super) async fn drafts(
    step: &Step<'_>,
    writer: &Writer<'_>,
    planned: Option<&Planned>,
) -> Result<(Vec<Draft>, Option<Notice>)> {
    let (mut drafts, mut notice) = (Vec::new(), None);
    let mut wanted = step.task.request.deliverables.clone();
    wanted.sort();
    for deliverable in wanted {
        let has_no_writer = !written(step).contains(&deliverable);
        if has_no_writer && writer.finds_a_diagram_in(&drafts) {
            continue;
        }
        let (draft, is_cut) = draft(step, writer, deliverable, planned).await?;
        notice = notice.or(is_cut.then_some(Notice::DraftCutOff));
        drafts.push(draft);
    }
    Ok((drafts, notice))
}

/// With whether it was cut off.
pub(super) async fn draft(
    step: &Step<'_>,
    writer: &Writer<'_>,
    deliverable: Deliverable,
    planned: Option<&Planned>,
) -> Result<(Draft, bool)> {
    if step.task.drafted {
        let own = drafts::handed_in(&step.reader())
            .await?
            .into_iter()
            .find(|draft| draft.deliverable == deliverable);
        if let Some(draft) = own {
            return Ok((draft, false));
        }
    }
    let mut records = directions(step, planned);
    if deliverable == Deliverable::Deck {
        records.extend(step.gathered().await?.pictures.iter().map(Offer::record));
    }
    writer.write(deliverable, records).await
}

/// What people, and the optional stages, have settled about the text.
fn directions(step: &Step, planned: Option<&Planned>) -> Vec<Value> {
    let (task, request) = (&step.task, &step.task.request);
    let mut records = Vec::new();
    // A title that the request holds is the writer's to read there.
    records.extend(
        request
            .given_title()
            .filter(|title| !request.text.to_lowercase().contains(&title.to_lowercase()))
            .map(|title| json!({"title": title})),
    );
    if let Some(amendment) = &task.decisions.outline {
        let kept: Vec<_> = amendment.kept.iter().map(|heading| &heading.text).collect();
        let dropped: Vec<_> =
            amendment.shown.iter().filter(|heading| amendment.drops(heading)).collect();
        records.push(json!({"outline": kept, "dropped": dropped}));
    } else if let Some(planned) = planned.filter(|_| task.stops_at_plan || request.extras.outlines)
    {
        let headings: Vec<_> = planned.plan.outline.iter().map(|topic| &topic.heading).collect();
        records.push(json!({"outline": headings}));
    }
    if let Some((debate, brief)) =
        planned.and_then(|planned| Some((planned.debate.as_ref()?, &planned.brief)))
    {
        records.extend(panel::debate_records(debate, brief));
    }
    records
}

impl Writer<'_> {
    fn finds_a_diagram_in(&self, drafts: &[Draft]) -> bool {
        let (brief, frame) = (Brief::new(Vec::new(), Vec::new()), self.step.frame(""));
        Manuscript::new(drafts)
            .check(&self.corpus, &brief, &frame)
            .content
            .has(Deliverable::Diagram)
    }
}
