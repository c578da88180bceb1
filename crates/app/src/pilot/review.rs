//! Review and Repair: the five gates, and rewriting only what fails them.

use std::collections::HashSet;

use domain::compose::Composer;
use domain::content::{CONTENT_VERSION, Content};
use domain::limits::REVIEW_ROUNDS;
use domain::proposal::draft::Rewrites;
use domain::review::{self, Finding, Opinion, Passage};
use domain::task::Notice;

use super::artifacts::{Draft, Edition, Final, Pack, Planned, Reviewed, Written};
use super::{Step, prompts};
use crate::Result;
use crate::wording::{Say, say};

fn passages_of(findings: &[Finding]) -> HashSet<&str> {
    findings.iter().map(|finding| finding.passage.as_str()).collect()
}

impl Edition {
    fn note(&mut self, notices: impl IntoIterator<Item = Notice>) {
        for notice in notices {
            if !self.notices.contains(&notice) {
                self.notices.push(notice);
            }
        }
    }

    fn last_review(&self) -> &[Finding] {
        self.reviews.last().map_or(&[], Vec::as_slice)
    }
}

impl Step<'_> {
    /// Returns whether to repair.
    pub(super) async fn review(&self, round: u32) -> Result<bool> {
        let planned = self.planned().await?;
        let pack = self.gathered().await?;
        let composer = Composer::new(&planned.brief, &self.task.request);
        let examine = async {
            let edition = match round {
                0 => self.first_edition(&planned).await?,
                _ => self.artifacts.load(round as usize).await?,
            };
            self.examine(&composer, &pack, edition, round).await
        };
        let Reviewed { edition, repair } = self.artifacts.once(round as usize, examine).await?;
        if !repair {
            self.artifacts.save(0, &self.finish(&composer, &pack, edition)).await?;
        }
        Ok(repair)
    }

    pub(super) async fn repair(&self, round: u32) -> Result<()> {
        let Planned { brief, .. } = self.planned().await?;
        let Pack { audience, .. } = self.artifacts.load(0).await?;
        let Reviewed { mut edition, .. } = self.artifacts.load(round as usize).await?;
        let composer = Composer::new(&brief, &self.task.request);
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
        let mut passages = Passage::all(&edition.content);
        let repairable: HashSet<&str> = passages.iter().map(|passage| passage.id).collect();
        let mut incomplete = false;
        if let Some(guard) = self.ports.guard.as_ref().filter(|_| edition.by_model) {
            // What passed an earlier round has not changed since.
            let failed = passages_of(edition.last_review());
            passages.retain(|passage| {
                round == 0
                    || failed.iter().any(|id| {
                        passage
                            .id
                            .strip_prefix(id)
                            .is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
                    })
            });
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
        let repair = edition.by_model
            && round + 1 < REVIEW_ROUNDS
            && findings.iter().any(|finding| repairable.contains(finding.passage.as_str()));
        edition.note(incomplete.then_some(Notice::ReviewIncomplete));
        edition.reviews.push(findings);
        Ok(Reviewed { edition, repair })
    }

    /// Removes what still fails, and writes down how the result came about.
    fn finish(&self, composer: &Composer, pack: &Pack, mut edition: Edition) -> Final {
        let findings = edition.last_review().to_vec();
        let brief = review::without_doubted_wording(composer.brief, &edition.content, &findings);
        let composer = &Composer::new(&brief, composer.request);
        let removed = review::remove_barred(composer, &mut edition.content, &findings);
        let misfits = self.ports.renderer.misfits(composer.brief, &edition.content);
        let shortened = misfits.iter().map(|misfit| &misfit.slide).collect::<HashSet<_>>().len();
        let pages = edition.content.deck.as_ref().and_then(|deck| composer.page_notice(deck));
        edition.note(
            [
                removed,
                pages,
                (shortened > 0).then_some(Notice::TextShortened { slides: shortened }),
            ]
            .into_iter()
            .flatten(),
        );

        let language = self.task.request.language;
        let period = pack.days();
        let rules_read_all = edition.notices.contains(&Notice::RulesRead { parts: pack.chunks });
        let model = self
            .ports
            .guard
            .as_ref()
            .filter(|_| edition.by_model || !rules_read_all)
            .map(|guard| guard.model_name());
        edition.content.byline = say(
            language,
            &Say::Byline {
                messages: pack.messages,
                sources: &pack.sources,
                period: period.as_deref(),
                model,
            },
        );
        let for_readers = edition.notices.iter().filter(|notice| notice.concerns_readers());
        edition.content.notices =
            for_readers.map(|notice| say(language, &Say::Notice(notice))).collect();
        let open = review::check(composer, &edition.content, &misfits);
        Final { brief, open, edition }
    }
}
