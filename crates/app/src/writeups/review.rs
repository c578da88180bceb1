//! Review and Repair: the first edition of a version, checked and edited, and then made final.

use domain::compose::Composer;
use domain::content::{Citations, Content, Deliverable};
use domain::draft::Manuscript;
use domain::facts::Brief;
use domain::notice::Notice;
use domain::revise::Reviser;
use domain::task::Cause;
use serde_json::json;

use super::artifacts::{
    Edited, Edition, FINAL, FIRST_EDITION, Planned, REVISED_EDITION, REVISED_PLAN,
};
use super::editor::{Editor, Outcome};
use super::step::Step;
use super::{decisions, finish, live_copy, revise, write, writer};
use crate::prompts::Editing;
use crate::wording::Say;
use crate::{Error, Result};

impl Edition {
    fn new(content: Content, notices: &[Notice], by_model: bool) -> Self {
        Self {
            content,
            notices: notices.to_vec(),
            by_model,
            reviews: Vec::new(),
            open: Vec::new(),
            revised: None,
        }
    }

    pub(super) fn note(&mut self, notices: impl IntoIterator<Item = Notice>) {
        for notice in notices {
            if !self.notices.contains(&notice) {
                self.notices.push(notice);
            }
        }
    }

    /// What a revision in place started from.
    pub(super) fn seen(&self) -> Option<&Content> {
        self.revised.as_ref()?.seen.as_ref()
    }

    pub(super) fn unrevised(&self) -> Option<&Content> {
        self.revised.as_ref()?.unrevised.as_ref()
    }
}

impl Edited {
    fn written(planned: Planned, outcome: Outcome, seen: Option<Content>) -> Self {
        let mut edition = Edition::new(outcome.content, &planned.notices, true);
        edition.note(outcome.notices);
        (edition.reviews, edition.open) = (outcome.reviews, outcome.open);
        Self {
            planned: Planned { brief: outcome.brief, is_written: true, ..planned },
            edition,
            seen,
        }
    }
}

/// Returns whether the editor is to have its turn first.
pub(super) async fn review(step: &Step<'_>, round: u32) -> Result<bool> {
    // A version that is final would lack what is taken in now, and delete it from the document.
    let is_final = async || Ok::<_, Error>(step.artifacts.find(FINAL).await?.is_some());
    if round == 0 && !step.task.versions.is_empty() && !is_final().await? {
        live_copy::take_in_feishus_edits(step).await?;
    }
    if round == 0 && step.guard().is_some() && !is_in_place(step).await? {
        return Ok(true);
    }
    let revise = async { revise::revised(step, first_edition(step).await?).await };
    let Edited { planned, edition, .. } = step.artifacts.once(REVISED_EDITION, revise).await?;
    if edition.revised.is_some() {
        step.artifacts.save(REVISED_PLAN, &planned).await?;
    }
    step.artifacts.once(FINAL, finish::finish(step, planned.brief, edition)).await?;
    Ok(false)
}

pub(super) async fn repair(step: &Step<'_>) -> Result<()> {
    first_edition(step).await.map(drop)
}

/// Whether the last version was written, and so is edited from here on, never written again.
pub(super) async fn was_written(step: &Step<'_>) -> Result<bool> {
    let Some(last) = step.task.versions.last().filter(|_| step.writes()) else {
        return Ok(false);
    };
    Ok(step.reader().result(last).await?.edition.by_model)
}

/// After a delivery, a ruling inherits the task's own plan.
async fn is_in_place(step: &Step<'_>) -> Result<bool> {
    let is_ruling =
        step.task.sources.inherited.as_ref().is_some_and(|basis| basis.task == step.task.id);
    Ok(step.task.changes.in_place || is_ruling && was_written(step).await?)
}

async fn first_edition(step: &Step<'_>) -> Result<Edited> {
    if is_in_place(step).await? {
        revise::as_delivered(step).await
    } else if was_written(step).await? {
        step.artifacts.once(FIRST_EDITION, brought_up_to_date(step)).await
    } else if step.writes() {
        step.artifacts.once(FIRST_EDITION, newly_written(step)).await
    } else {
        Ok(digest(step, decisions::planned(step).await?))
    }
}

fn digest(step: &Step, planned: Planned) -> Edited {
    let (request, amendment) = (&step.task.request, step.task.decisions.outline.as_ref());
    let composer = Composer::new(&planned.brief, request);
    let wants = |deliverable| request.deliverables.contains(&deliverable);
    let (diagrams, notice) =
        if wants(Deliverable::Diagram) { composer.diagrams() } else { Default::default() };
    let content = Content {
        document: wants(Deliverable::Document)
            .then(|| composer.document_by_rules(&planned.plan, amendment)),
        deck: wants(Deliverable::Deck).then(|| composer.deck_by_rules(&planned.plan, amendment)),
        diagrams,
        ..step.frame(&planned.plan.title)
    };
    let mut edition = Edition::new(content, &planned.notices, false);
    edition.note(notice);
    Edited { planned, edition, seen: None }
}

async fn newly_written(step: &Step<'_>) -> Result<Edited> {
    let (mut writer, waited_for) = write::writer_with_plan(step).await?;
    let (drafts, cut_off) = write::drafts(step, &writer, waited_for.as_ref()).await?;
    let planned = decisions::planned(step).await?;
    writer.corpus.add_sources_of(&planned.brief);
    let editor = Editor {
        writer: &writer,
        manuscript: Manuscript::new(&drafts),
        brief: &planned.brief,
        frame: &step.frame(&planned.plan.title),
        pages: step.task.request.pages,
    };
    // Whoever handed a draft in has had their say on its words, unless a ruling has overtaken them.
    let is_ruled = step.task.decisions.rulings.iter().any(|ruling| ruling.value.is_some());
    let editing = if step.task.drafted && !is_ruled { Editing::Findings } else { Editing::Draft };
    let mut outcome = editor.finish(editing, Vec::new()).await?;
    if !step.task.request.deliverables.iter().all(|deliverable| outcome.content.has(*deliverable)) {
        let cuts: Vec<_> = outcome
            .notices
            .iter()
            .map(|notice| Say::Notice(notice).words(step.task.request.language))
            .collect();
        return Err(Error::rejected(Cause::NothingStands, cuts.join(" ")));
    }
    outcome.notices.extend(cut_off.into_iter().chain(unsourced(
        step,
        &outcome.brief,
        &outcome.content,
    )));
    Ok(Edited::written(planned, outcome, None))
}

fn unsourced(step: &Step, brief: &Brief, content: &Content) -> Option<Notice> {
    let mark = Say::NoSource.words(content.language);
    let mut content = content.clone();
    let claims =
        content.texts_mut().iter().map(|text| text.plain(brief).matches(&mark).count()).sum();
    (claims > 0 && !step.task.drafted).then_some(Notice::Unsourced { claims })
}

/// The delivered text, with people's edits, checked against the new reading and edited to fit it.
async fn brought_up_to_date(step: &Step<'_>) -> Result<Edited> {
    let (task, seen) = (&step.task, live_copy::live_copy(step).await?.content);
    let (earlier, shown) =
        step.reader().latest().await?.ok_or_else(|| Error::fatal("nothing was delivered"))?;
    let mut planned = decisions::planned(step).await?;
    let (content, request) = (step.frame(""), task.request.clone());
    let mut reviser =
        Reviser { brief: planned.brief, content, request, by_rules: None, notices: Vec::new() };
    reviser.keep_instructed(&earlier);
    planned.brief = Brief { cited: Citations::new(&earlier, &shown).messages(), ..reviser.brief };

    let mut writer = writer::writer(step).await?;
    writer.corpus.add_sources_of(&planned.brief);
    writer.corpus.add_instructions_of(&earlier);
    writer.corpus.allow_words_of(&seen);
    let since = task.versions.last().map_or(0, |last| last.at);
    let added = task.sources.additions.iter().filter(|addition| addition.at >= since);
    let mut frame = Content { language: task.request.language, ..seen.clone() };
    frame.deck.iter_mut().for_each(|deck| deck.theme = task.request.theme);
    let editor = Editor {
        writer: &writer,
        manuscript: Manuscript::of(&seen, &earlier, &writer.corpus).unchecked(),
        brief: &planned.brief,
        frame: &frame,
        pages: None,
    };
    let outcome = editor
        .finish(Editing::Material, added.map(|addition| json!({"added": addition.text})).collect())
        .await?;
    if step.guard().is_some() && !outcome.is_edited && outcome.reviews.len() < 2 {
        return Err(writer::unusable());
    }
    let mut edited = Edited::written(planned, outcome, Some(seen));
    edited.edition.content.byline = finish::byline(step, &step.gathered().await?, true);
    Ok(edited)
}
