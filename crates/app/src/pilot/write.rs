//! Write: one deliverable's draft, by the model. Most were asked for in Extract, and are only found here.

use domain::content::Deliverable;
use domain::draft::{Corpus, Draft, Manuscript};
use domain::facts::Brief;
use domain::notice::Notice;
use serde_json::{Value, json};

use super::Step;
use super::artifacts::Planned;
use super::bench::Bench;
use crate::Result;

impl Step<'_> {
    /// Whether the writers run beside the reading. They wait where there is a plan to follow.
    pub(super) async fn writes_early(&self, corpus: &Corpus) -> Result<bool> {
        let task = &self.task;
        let waits = task.stops_at_plan
            || task.sources.inherited.is_some()
            || self.confers(&self.gathered().await?);
        let is_first = task.versions.is_empty() && !task.drafted && !corpus.is_empty();
        Ok(self.guard().is_some() && is_first && !waits && self.parts(corpus).await?.is_empty())
    }

    /// The deliverables with a writer of their own. A document's writer draws its diagram.
    pub(super) fn written(&self) -> Vec<Deliverable> {
        let mut all = self.task.request.deliverables.clone();
        if all.contains(&Deliverable::Document) && !self.task.drafted {
            all.retain(|deliverable| *deliverable != Deliverable::Diagram);
        }
        all
    }

    pub(super) async fn write(&self, branch: usize) -> Result<()> {
        let Some(&deliverable) = self.written().get(branch) else { return Ok(()) };
        if self.guard().is_none() || self.was_written().await? {
            return Ok(());
        }
        let (bench, planned) = self.writers_bench().await?;
        self.draft(&bench, deliverable, planned.as_ref()).await.map(drop)
    }

    /// With the plan, for writers who waited for one.
    pub(super) async fn writers_bench(&self) -> Result<(Bench<'_>, Option<Planned>)> {
        let mut bench = self.bench().await?;
        if self.writes_early(&bench.corpus).await? {
            return Ok((bench, None));
        }
        let planned = self.planned().await?;
        bench.corpus.add_sources_of(&planned.brief);
        Ok((bench, Some(planned)))
    }

    pub(super) async fn drafts(
        &self,
        bench: &Bench<'_>,
        planned: Option<&Planned>,
    ) -> Result<(Vec<Draft>, Option<Notice>)> {
        let (mut drafts, mut notice) = (Vec::new(), None);
        let mut wanted = self.task.request.deliverables.clone();
        wanted.sort();
        for deliverable in wanted {
            let has_no_writer = !self.written().contains(&deliverable);
            if has_no_writer && bench.finds_a_diagram_in(&drafts) {
                continue;
            }
            let (draft, is_cut) = self.draft(bench, deliverable, planned).await?;
            notice = notice.or(is_cut.then_some(Notice::DraftCutOff));
            drafts.push(draft);
        }
        Ok((drafts, notice))
    }

    /// With whether it was cut off.
    pub(super) async fn draft(
        &self,
        bench: &Bench<'_>,
        deliverable: Deliverable,
        planned: Option<&Planned>,
    ) -> Result<(Draft, bool)> {
        if self.task.drafted {
            let own = self
                .shelf()
                .handed_in()
                .await?
                .into_iter()
                .find(|draft| draft.deliverable == deliverable);
            if let Some(draft) = own {
                return Ok((draft, false));
            }
        }
        bench.write(deliverable, self.directions(planned)).await
    }

    /// What people, and the optional stages, have settled about the text.
    fn directions(&self, planned: Option<&Planned>) -> Vec<Value> {
        let (task, request) = (&self.task, &self.task.request);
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
        } else if let Some(planned) =
            planned.filter(|_| task.stops_at_plan || request.extras.outlines)
        {
            let headings: Vec<_> =
                planned.plan.outline.iter().map(|topic| &topic.heading).collect();
            records.push(json!({"outline": headings}));
        }
        if let Some((debate, brief)) =
            planned.and_then(|planned| Some((planned.debate.as_ref()?, &planned.brief)))
        {
            records.extend(super::confer::debate_records(debate, brief));
        }
        records
    }
}

impl Bench<'_> {
    fn finds_a_diagram_in(&self, drafts: &[Draft]) -> bool {
        let (brief, frame) = (Brief::new(Vec::new(), Vec::new()), self.step.frame(""));
        Manuscript::new(drafts)
            .check(&self.corpus, &brief, &frame)
            .content
            .has(Deliverable::Diagram)
    }
}
