//! Review and Repair: the first edition of a version, checked and edited, and then made final.

use domain::compose::Composer;
use domain::content::{Citations, Content, Deliverable};
use domain::draft::Manuscript;
use domain::facts::Brief;
use domain::notice::Notice;
use domain::revise::Reviser;
use domain::task::Cause;
use serde_json::json;

use super::Step;
use super::artifacts::{Edited, Edition, Final, Planned, REVISED_PLAN};
use super::editor::{Editor, Outcome};
use super::job::Editing;
use crate::wording::Say;
use crate::{Error, Result};

/// An edition is saved before the changes that wait on its task are made, and after.
const FIRST: usize = 0;
const REVISED: usize = 1;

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

impl Step<'_> {
    /// Returns whether the editor is to have its turn first.
    pub(super) async fn review(&self, round: u32) -> Result<bool> {
        if round == 0 && !self.task.versions.is_empty() {
            self.take_in_feishus_edits().await?;
        }
        if round == 0 && self.guard().is_some() && !self.is_in_place().await? {
            return Ok(true);
        }
        let revise = async { self.revised(self.first_edition().await?).await };
        let Edited { planned, edition, .. } = self.artifacts.once(REVISED, revise).await?;
        if edition.revised.is_some() {
            self.artifacts.save(REVISED_PLAN, &planned).await?;
        }
        self.artifacts.once::<Final>(0, self.finish(planned.brief, edition)).await?;
        Ok(false)
    }

    pub(super) async fn repair(&self) -> Result<()> {
        self.first_edition().await.map(drop)
    }

    /// Whether the last version was written, and so is edited from here on, never written again.
    pub(super) async fn was_written(&self) -> Result<bool> {
        let Some(last) = self.task.versions.last().filter(|_| self.writes()) else {
            return Ok(false);
        };
        Ok(self.shelf().result(last).await?.edition.by_model)
    }

    /// After a delivery, a ruling inherits the task's own plan.
    async fn is_in_place(&self) -> Result<bool> {
        let is_ruling =
            self.task.sources.inherited.as_ref().is_some_and(|basis| basis.task == self.task.id);
        Ok(self.task.changes.in_place || is_ruling && self.was_written().await?)
    }

    async fn first_edition(&self) -> Result<Edited> {
        if self.is_in_place().await? {
            self.as_delivered().await
        } else if self.was_written().await? {
            self.artifacts.once(FIRST, self.brought_up_to_date()).await
        } else if self.writes() {
            self.artifacts.once(FIRST, self.newly_written()).await
        } else {
            Ok(self.digest(self.planned().await?))
        }
    }

    fn digest(&self, planned: Planned) -> Edited {
        let (request, amendment) = (&self.task.request, self.task.decisions.outline.as_ref());
        let composer = Composer::new(&planned.brief, request);
        let wants = |deliverable| request.deliverables.contains(&deliverable);
        let (diagrams, notice) =
            if wants(Deliverable::Diagram) { composer.diagrams() } else { Default::default() };
        let content = Content {
            document: wants(Deliverable::Document)
                .then(|| composer.document_by_rules(&planned.plan, amendment)),
            deck: wants(Deliverable::Deck)
                .then(|| composer.deck_by_rules(&planned.plan, amendment)),
            diagrams,
            ..self.frame(&planned.plan.title)
        };
        let mut edition = Edition::new(content, &planned.notices, false);
        edition.note(notice);
        Edited { planned, edition, seen: None }
    }

    async fn newly_written(&self) -> Result<Edited> {
        let (mut bench, waited_for) = self.writers_bench().await?;
        let (drafts, cut_off) = self.drafts(&bench, waited_for.as_ref()).await?;
        let planned = self.planned().await?;
        bench.corpus.add_sources_of(&planned.brief);
        let editor = Editor {
            bench: &bench,
            manuscript: Manuscript::new(&drafts),
            brief: &planned.brief,
            frame: &self.frame(&planned.plan.title),
            pages: self.task.request.pages,
        };
        // Whoever handed a draft in has had their say on its words, unless a ruling has overtaken them.
        let is_ruled = self.task.decisions.rulings.iter().any(|ruling| ruling.value.is_some());
        let editing =
            if self.task.drafted && !is_ruled { Editing::Findings } else { Editing::Draft };
        let mut outcome = editor.finish(editing, Vec::new()).await?;
        if !self
            .task
            .request
            .deliverables
            .iter()
            .all(|deliverable| outcome.content.has(*deliverable))
        {
            let cuts: Vec<_> = outcome
                .notices
                .iter()
                .map(|notice| Say::Notice(notice).words(self.task.request.language))
                .collect();
            return Err(Error::rejected(Cause::NothingStands, cuts.join(" ")));
        }
        outcome
            .notices
            .extend(cut_off.into_iter().chain(self.unsourced(&outcome.brief, &outcome.content)));
        Ok(Edited::written(planned, outcome, None))
    }

    fn unsourced(&self, brief: &Brief, content: &Content) -> Option<Notice> {
        let mark = Say::NoSource.words(content.language);
        let mut content = content.clone();
        let claims =
            content.texts_mut().iter().map(|text| text.plain(brief).matches(&mark).count()).sum();
        (claims > 0 && !self.task.drafted).then_some(Notice::Unsourced { claims })
    }

    /// The delivered text, with people's edits, checked against the new reading and edited to fit it.
    async fn brought_up_to_date(&self) -> Result<Edited> {
        let (task, seen) = (&self.task, self.live_copy().await?.content);
        let (earlier, shown) =
            self.shelf().latest().await?.ok_or_else(|| Error::fatal("nothing was delivered"))?;
        let mut planned = self.planned().await?;
        let (content, request) = (self.frame(""), task.request.clone());
        let mut reviser =
            Reviser { brief: planned.brief, content, request, by_rules: None, notices: Vec::new() };
        reviser.keep_instructed(&earlier);
        planned.brief =
            Brief { cited: Citations::new(&earlier, &shown).messages(), ..reviser.brief };

        let mut bench = self.bench().await?;
        bench.corpus.add_sources_of(&planned.brief);
        bench.corpus.add_instructions_of(&earlier);
        bench.corpus.allow_words_of(&seen);
        let since = task.versions.last().map_or(0, |last| last.at);
        let added = task.sources.additions.iter().filter(|addition| addition.at >= since);
        let mut frame = Content { language: task.request.language, ..seen.clone() };
        frame.deck.iter_mut().for_each(|deck| deck.theme = task.request.theme);
        let editor = Editor {
            bench: &bench,
            manuscript: Manuscript::of(&seen, &earlier, &bench.corpus).unchecked(),
            brief: &planned.brief,
            frame: &frame,
            pages: None,
        };
        let outcome = editor
            .finish(
                Editing::Material,
                added.map(|addition| json!({"added": addition.text})).collect(),
            )
            .await?;
        if self.guard().is_some() && !outcome.is_edited && outcome.reviews.len() < 2 {
            return Err(super::bench::unusable());
        }
        let mut edited = Edited::written(planned, outcome, Some(seen));
        edited.edition.content.byline = self.byline(&self.gathered().await?, true);
        Ok(edited)
    }
}
