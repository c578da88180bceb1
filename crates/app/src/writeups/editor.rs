//! The editor: code checks a manuscript, one call fixes it, and code checks it again.

use domain::content::{Content, Deliverable};
use domain::draft::{Checked, Edits, Manuscript, Problem, sparse};
use domain::facts::Brief;
use domain::guard::personal::redact;
use domain::language::excerpt;
use domain::notice::Notice;
use domain::review::{Fault, Finding};
use domain::task::Cause;
use serde_json::{Value, json};

use super::writer::Writer;
use crate::guard::ReplyText;
use crate::prompts::{Assignment, Editing};
use crate::{Error, Result};

/// How many cut sentences a card quotes, and how much of each.
const QUOTED_CUTS: usize = 8;
const QUOTED_CHARS: usize = 160;

pub(super) struct Editor<'a> {
    pub writer: &'a Writer<'a>,
    pub manuscript: Manuscript,
    pub brief: &'a Brief,
    /// As in [`Manuscript::check`].
    pub frame: &'a Content,
    /// The number of slides that was asked for.
    pub pages: Option<usize>,
}

pub(super) struct Outcome {
    pub brief: Brief,
    pub content: Content,
    pub notices: Vec<Notice>,
    /// What each check found.
    pub reviews: Vec<Vec<Finding>>,
    /// What code doubts, and no editor has judged.
    pub open: Vec<Finding>,
    pub is_edited: bool,
}

impl Editor<'_> {
    fn check(&self) -> Checked {
        let mut checked = self.manuscript.check(&self.writer.corpus, self.brief, self.frame);
        let misfits = self.writer.step.services.renderer.misfits(&checked.brief, &checked.content);
        let misfits =
            misfits.into_iter().filter(|misfit| self.manuscript.is_changed(&misfit.slide));
        checked.problems.extend(misfits.map(|misfit| Problem {
            passage: misfit.slide,
            ..Problem::new(Fault::TooLong, &misfit.text)
        }));
        let made = checked.content.deck.as_ref().map(|deck| deck.slides.len());
        if let Some((asked, made)) = self.pages.zip(made).filter(|(asked, made)| asked != made) {
            let problem =
                Problem::new(Fault::PageCount, &made.to_string()).instead(asked.to_string());
            checked.problems.push(Problem { passage: "deck".into(), ..problem });
        }
        checked
    }

    pub async fn ask(&self, editing: Editing, records: Vec<Value>) -> Result<Option<Edits>> {
        let has_deck = self.manuscript.deliverables().contains(&Deliverable::Deck);
        let read =
            |said: &ReplyText| Edits::read(said.text(), matches!(said, ReplyText::Cut { .. }));
        self.writer
            .ask(Assignment::Edit(editing, has_deck), &self.manuscript.listing(), records, read)
            .await
    }

    /// Where only the editor fails, the text stands as code has checked it.
    pub async fn finish(mut self, editing: Editing, mut records: Vec<Value>) -> Result<Outcome> {
        let mut checked = self.check();
        let mut reviews = vec![checked.problems.iter().map(Problem::finding).collect()];
        let is_wanted = editing != Editing::Findings
            || checked.problems.iter().any(|problem| problem.fault.needs_editing());
        let (mut is_edited, mut notices) = (false, Vec::new());
        if is_wanted && self.writer.step.guard().is_some() {
            records.extend(checked.problems.iter().map(|problem| self.record(problem)));
            let decks = checked.content.deck.iter().filter(|_| editing == Editing::Draft);
            records.extend(
                decks.flat_map(|deck| sparse(&deck.slides)).map(|problem| self.record(&problem)),
            );
            let edits = match self.ask(editing, records).await {
                Err(Error::Rejected(failure) | Error::Transient(failure))
                    if is_the_models(failure.cause) =>
                {
                    None
                }
                edits => edits?,
            };
            let deliverables = self.manuscript.deliverables();
            if let Some(edits) = edits {
                let missed = self.manuscript.apply(&edits);
                let edited = self.check();
                if deliverables
                    .iter()
                    .all(|each| edited.content.has(*each) || !checked.content.has(*each))
                {
                    reviews.push(edited.problems.iter().map(Problem::finding).collect());
                    (checked, is_edited) = (edited, missed == 0);
                }
            }
            // A passage that falls back to its old words would keep what the change has outdated.
            if editing == Editing::Changes && is_edited && !checked.restored.is_empty() {
                let again = Box::pin(self.finish(Editing::Findings, Vec::new())).await?;
                return Ok(Outcome { reviews: [reviews, again.reviews].concat(), ..again });
            }
            notices.extend((!is_edited).then_some(Notice::ReviewIncomplete));
        }
        notices.extend(notices_of(&checked));
        let doubted = checked.problems.iter().filter(|problem| {
            !is_edited && matches!(problem.fault, Fault::OneSided | Fault::Doubtful)
        });
        let open = doubted.map(Problem::finding).collect();
        Ok(Outcome {
            brief: checked.brief,
            content: checked.content,
            notices,
            reviews,
            open,
            is_edited,
        })
    }

    fn record(&self, problem: &Problem) -> Value {
        let passage = self.manuscript.handle(&problem.passage).unwrap_or(&problem.passage);
        let words = if problem.words.is_empty() { &problem.sentence } else { &problem.words };
        json!({"finding": problem.fault, "in": passage, "words": words, "instead": problem.instead})
    }
}

fn is_the_models(cause: Cause) -> bool {
    use Cause::{ModelKey, ModelQuota, ModelRefused, ModelUnavailable, TokenBudget};
    matches!(cause, ModelKey | ModelQuota | ModelRefused | ModelUnavailable | TokenBudget)
}

fn notices_of(Checked { problems, restored, .. }: &Checked) -> Vec<Notice> {
    let shown = || problems.iter().filter(|problem| !restored.contains(&problem.passage));
    let mut cuts: Vec<_> = shown().filter(|problem| problem.fault.cuts()).collect();
    cuts.dedup_by_key(|problem| &problem.sentence);
    let more = cuts.split_off(cuts.len().min(QUOTED_CUTS)).len();
    let quoted = |problem: &Problem| excerpt(&redact(&problem.sentence), QUOTED_CHARS);
    let cut =
        |problem: &Problem| Notice::SentenceCut { words: quoted(problem), why: problem.fault };
    let corrected = shown().filter(|problem| problem.fault == Fault::Recomputed).map(|problem| {
        Notice::ResultCorrected {
            old: problem.words.clone(),
            new: problem.instead.clone().unwrap_or_default(),
        }
    });
    let barred = problems
        .iter()
        .filter(|problem| problem.fault.cuts() && restored.contains(&problem.passage));
    let mut words: Vec<_> = barred.map(quoted).collect();
    words.dedup();
    words.truncate(QUOTED_CUTS);
    let counts = [
        (more > 0).then_some(Notice::MoreSentencesCut { sentences: more }),
        (!restored.is_empty()).then_some(Notice::EditsBarred { passages: restored.len(), words }),
    ];
    cuts.into_iter().map(cut).chain(counts.into_iter().flatten()).chain(corrected).collect()
}
