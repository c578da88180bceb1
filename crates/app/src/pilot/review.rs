//! Review and Repair: the five gates, and rewriting only what fails them.

use std::collections::HashSet;

use domain::compose::Composer;
use domain::content::{CONTENT_VERSION, Content};
use domain::facts::Brief;
use domain::limits::REVIEW_ROUNDS;
use domain::proposal::draft::Rewrites;
use domain::request::Request;
use domain::review::{self, Finding, Opinion, Passage};
use domain::task::Notice;

use super::artifacts::{Draft, Edition, Pack, Planned, REVISED_PLAN, Reviewed, Written};
use super::{Step, prompts};
use crate::Result;

fn passages_of(findings: &[Finding]) -> HashSet<&str> {
    findings.iter().map(|finding| finding.passage.as_str()).collect()
}

/// A slide that was split goes on under its id and a number.
fn is_among<'a>(passage: &str, ids: impl IntoIterator<Item = &'a str>) -> bool {
    let mut rests = ids.into_iter().filter_map(|id| passage.strip_prefix(id));
    rests.any(|rest| rest.is_empty() || rest.starts_with('-'))
}

impl Edition {
    pub(super) fn note(&mut self, notices: impl IntoIterator<Item = Notice>) {
        for notice in notices {
            if !self.notices.contains(&notice) {
                self.notices.push(notice);
            }
        }
    }

    pub(super) fn last_review(&self) -> &[Finding] {
        self.reviews.last().map_or(&[], Vec::as_slice)
    }

    /// What a revision in place started from.
    pub(super) fn seen(&self) -> Option<&Content> {
        self.revised.as_ref()?.seen.as_ref()
    }

    pub(super) fn unrevised(&self) -> Option<&Content> {
        self.revised.as_ref()?.unrevised.as_ref()
    }

    /// In place, only what a model has just written is judged: the rest is delivered, or people's own.
    fn scope(&self) -> Option<&[String]> {
        self.seen().and(self.revised.as_ref()).map(|revised| &revised.written[..])
    }

    fn is_under_review(&self, passage: &str) -> bool {
        self.scope().is_none_or(|ids| is_among(passage, ids.iter().map(String::as_str)))
    }

    fn holds_a_models_words(&self) -> bool {
        self.scope().map_or(self.by_model, |ids| !ids.is_empty())
    }
}

impl Step<'_> {
    /// Returns whether to repair.
    pub(super) async fn review(&self, round: u32) -> Result<bool> {
        let examine = async {
            let edition = match round {
                0 if self.task.changes.in_place => self.revised_in_place().await?,
                0 => {
                    let planned = self.planned().await?;
                    let edition = self.first_edition(&planned).await?;
                    self.revised(planned, edition, None).await?
                }
                _ => self.artifacts.load(round as usize).await?,
            };
            let (brief, request) = self.grounds(&edition).await?;
            let pack = self.gathered().await?;
            self.examine(&Composer::new(&brief, &request), &pack, edition, round).await
        };
        let Reviewed { edition, repair } = self.artifacts.once(round as usize, examine).await?;
        if !repair {
            if let Some(revised) = &edition.revised {
                self.artifacts.save(REVISED_PLAN, &revised.planned).await?;
            }
            let (brief, request) = self.grounds(&edition).await?;
            let (composer, pack) = (Composer::new(&brief, &request), self.gathered().await?);
            self.artifacts.once(0, self.finish(&composer, &pack, edition)).await?;
        }
        Ok(repair)
    }

    /// The brief and the request, as revision has left them.
    async fn grounds(&self, edition: &Edition) -> Result<(Brief, Request)> {
        let mut request = self.task.request.clone();
        let Some(revised) = &edition.revised else {
            return Ok((self.planned().await?.brief, request));
        };
        request.grant(revised.taken.wishes.clone());
        Ok((revised.planned.brief.clone(), request))
    }

    pub(super) async fn repair(&self, round: u32) -> Result<()> {
        let Pack { audience, .. } = self.artifacts.load(0).await?;
        let Reviewed { mut edition, .. } = self.artifacts.load(round as usize).await?;
        let (brief, request) = self.grounds(&edition).await?;
        let composer = Composer::new(&brief, &request);
        let findings = edition.last_review().to_vec();
        let failing = passages_of(&findings);
        if let Some(guard) = &self.ports.guard {
            let question = prompts::repair(
                &composer,
                &Rewrites::of(&edition.content, &failing),
                &findings,
                round,
            )?;
            if let Some(rewrites) = guard.ask(&self.task, &audience, question).await? {
                composer.rewrite(&mut edition.content, &failing, &rewrites);
                // Assembling would bring back a page that was deleted on request.
                let changes = edition.revised.as_ref().map_or(0, |revised| revised.taken.changes);
                if let Some(deck) = edition.content.deck.as_mut().filter(|_| changes == 0) {
                    *deck = composer.assemble(std::mem::take(&mut deck.slides));
                }
            }
        }
        self.artifacts.save(round as usize + 1, &edition).await
    }

    async fn first_edition(&self, planned: &Planned) -> Result<Edition> {
        let content = Content {
            version: CONTENT_VERSION,
            language: self.task.request.language,
            title: planned.plan.title.clone(),
            byline: String::new(),
            notices: Vec::new(),
            document: None,
            deck: None,
            diagrams: Vec::new(),
        };
        let mut edition = Edition {
            content,
            notices: planned.notices.clone(),
            by_model: false,
            reviews: Vec::new(),
            revised: None,
        };
        for branch in 0..self.task.request.deliverables.len() {
            let written: Written = self.artifacts.load(branch).await?;
            edition.by_model |= written.by_model;
            edition.note(written.notice);
            match written.draft {
                Draft::Document(document) => edition.content.document = Some(document),
                Draft::Deck(deck) => edition.content.deck = Some(deck),
                Draft::Diagrams(diagrams) => edition.content.diagrams = diagrams,
            }
        }
        Ok(edition)
    }

    async fn examine(
        &self,
        composer: &Composer<'_>,
        pack: &Pack,
        mut edition: Edition,
        round: u32,
    ) -> Result<Reviewed> {
        let misfits = self.ports.renderer.misfits(composer.brief, &edition.content);
        let mut findings = review::check(composer, &edition.content, &misfits);
        findings.retain(|finding| edition.is_under_review(&finding.passage));
        let mut passages = Passage::all(&edition.content);
        passages.retain(|passage| edition.is_under_review(passage.id));
        let repairable: HashSet<&str> = passages.iter().map(|passage| passage.id).collect();
        let mut incomplete = false;
        if let Some(guard) = self.ports.guard.as_ref().filter(|_| edition.holds_a_models_words()) {
            // What passed an earlier round has not changed since.
            let failed = passages_of(edition.last_review());
            passages.retain(|passage| round == 0 || is_among(passage.id, failed.iter().copied()));
            match guard
                .ask::<Opinion>(&self.task, &pack.audience, prompts::review(composer, &passages)?)
                .await?
            {
                Some(opinion) => findings.extend(opinion.findings.into_iter().filter(|finding| {
                    passages.iter().any(|passage| passage.id == finding.passage)
                })),
                None => {
                    // With no new verdict, the last one on these passages stands.
                    findings.extend_from_slice(edition.last_review());
                    incomplete = true;
                }
            }
        }
        let repair = edition.holds_a_models_words()
            && round + 1 < REVIEW_ROUNDS
            && findings.iter().any(|finding| repairable.contains(finding.passage.as_str()));
        edition.note(incomplete.then_some(Notice::ReviewIncomplete));
        edition.reviews.push(findings);
        Ok(Reviewed { edition, repair })
    }
}
