//! Write: one deliverable, by the model or from the brief's own words.

use domain::compose::Composer;
use domain::content::Deliverable;
use domain::task::Notice;

use super::artifacts::{Draft, Pack, Planned, Written};
use super::{Step, prompts};
use crate::{Error, Result};

impl Step<'_> {
    pub(super) async fn write(&self, branch: usize) -> Result<()> {
        let deliverable = *self
            .task
            .request
            .deliverables
            .get(branch)
            .ok_or_else(|| Error::fatal("no such deliverable"))?;
        let planned = self.planned().await?;
        let Planned { brief, plan, .. } = &planned;
        let Pack { audience, .. } = self.artifacts.load(0).await?;
        let composer = Composer::new(brief, &self.task.request);
        let drafted = match (&self.ports.guard, deliverable) {
            _ if brief.facts.is_empty() => super::commentary::empty_draft(&composer, deliverable),
            (Some(guard), Deliverable::Document) => {
                let draft =
                    guard.ask(&self.task, &audience, prompts::document(&composer, plan)?).await?;
                draft.and_then(|draft| composer.document_from(&draft)).map(Draft::Document)
            }
            (Some(guard), Deliverable::Deck) => {
                let draft =
                    guard.ask(&self.task, &audience, prompts::deck(&composer, plan)?).await?;
                draft.and_then(|draft| composer.deck_from(&draft)).map(Draft::Deck)
            }
            _ => None,
        };
        let by_model = drafted.is_some();
        let fallback = self.ports.guard.is_some().then_some(Notice::RulesWrote);
        let amendment = self.task.decisions.outline.as_ref();
        let (mut draft, notice) = match (drafted, deliverable) {
            (Some(draft), _) => (draft, None),
            (None, Deliverable::Document) => {
                (Draft::Document(composer.document_by_rules(plan, amendment)), fallback)
            }
            (None, Deliverable::Deck) => {
                (Draft::Deck(composer.deck_by_rules(plan, amendment)), fallback)
            }
            // A process's steps are already in the brief, so drawing it needs no model.
            (None, Deliverable::Diagram) => {
                let (diagrams, notice) = composer.diagrams();
                (Draft::Diagrams(diagrams), notice)
            }
        };
        planned.add_commentary(&composer, &mut draft);
        self.artifacts.save(branch, &Written { draft, by_model, notice }).await
    }
}
