//! The one step of an errand of Shield, Mentor, the memory or the tools.

use domain::desk::Errand;
use domain::guard::Audience;
use domain::language::Language;
use domain::task::{Cause, Event, Task};
use serde::de::DeserializeOwned;

use crate::card::Card;
use crate::desk::Desk;
use crate::guard::Question;
use crate::jobs::{self, Work};
use crate::pilot::Steps;
use crate::ports::Write;
use crate::records::until_unraced;
use crate::wording::{Mentor, Say};
use crate::{Error, Result};

pub(crate) struct Run<'a> {
    pub ports: &'a Steps,
    pub task: &'a Task,
}

/// Why rules did the work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unaided {
    NoModel,
    Unusable,
    Failed(Cause),
}

impl Unaided {
    /// Tells the model's failures, which rules can stand in for, from all others.
    pub fn sorted<T>(reply: Result<Option<T>>) -> Result<std::result::Result<T, Self>> {
        match reply {
            Err(Error::Rejected(failure) | Error::Transient(failure))
                if failure.cause != Cause::Storage =>
            {
                Ok(Err(Self::Failed(failure.cause)))
            }
            reply => Ok(reply?.ok_or(Self::Unusable)),
        }
    }

    pub fn words(self, language: Language) -> String {
        let cause;
        match self {
            Self::NoModel => Mentor::NoModel,
            Self::Unusable => Mentor::Unusable,
            Self::Failed(why) => {
                cause = Say::Cause(why).words(language);
                Mentor::ModelFailed(&cause)
            }
        }
        .words(language)
    }
}

impl Run<'_> {
    pub async fn run(&self, errand: &Errand) -> Result<()> {
        match errand {
            Errand::Arbitrate(mark) => self.arbitrate(mark).await,
            Errand::Suggest { card_id, shown } => self.suggest(card_id, shown).await,
            Errand::Push(mark) => self.push(mark).await,
            Errand::Calendar { first } => self.read_calendar(*first).await,
            Errand::Draft { text, reader } => self.review_draft(text, *reader).await,
            Errand::Clarify { text } => self.clarify(text).await,
            Errand::Report(period) => self.report(*period).await,
            Errand::Growth => self.write_growth().await,
            Errand::Overdue { quiet } => self.list_overdue(*quiet).await,
            Errand::Import { text } => self.import(text).await,
            Errand::Search { text } => self.search(text).await,
            Errand::Prune { task } => self.prune(task).await,
            Errand::Judge { task, talk } => self.judge(task, talk).await,
            Errand::CatchUp { task } => self.catch_up(task).await,
            Errand::Erase => Box::pin(self.erase()).await,
            Errand::Recall(recalled) => Box::pin(self.recall(recalled)).await,
            Errand::Forget { task } => {
                self.ports.forget_marked(task).await;
                self.end(Vec::new()).await
            }
            Errand::Tools(case) => Box::pin(self.take_turn(case)).await,
            Errand::Carry { approval } => Box::pin(self.carry(approval)).await,
            Errand::Converse(opening) => Box::pin(self.converse(*opening)).await,
            Errand::Toolbox => self.list_tools().await,
        }
    }

    pub fn language(&self) -> Language {
        self.task.request.language
    }

    pub fn now(&self) -> i64 {
        self.ports.ledger.clock.now()
    }

    /// Rules can always answer, so a model's failure is no failure of the errand.
    pub async fn ask<T: DeserializeOwned>(
        &self,
        question: Question,
    ) -> Result<std::result::Result<T, Unaided>> {
        let Some(guard) = &self.ports.guard else { return Ok(Err(Unaided::NoModel)) };
        let audience = Audience::Chat(self.task.place.chat_id.clone());
        Unaided::sorted(guard.ask(self.task, &audience, question).await)
    }

    pub fn say(&self, text: String) -> Write {
        super::answer(self.task, text, self.now())
    }

    pub fn show(&self, card: Card) -> Write {
        let (place, now) = (&self.task.place, self.now());
        jobs::enqueue(
            &place.chat_id,
            &self.task.id,
            Work::Show { place: place.clone(), card },
            now,
            now,
        )
    }

    /// In one write with the task's end, so that a step that runs twice is obeyed once.
    pub async fn end(&self, mut writes: Vec<Write>) -> Result<()> {
        let (task, ledger) = (self.task, &self.ports.ledger);
        let ended = Event::Considered { execution: task.execution(), suggestion: None };
        writes.extend(ledger.decision(&task.id, &ended).await?.1.map_err(|_| Error::Stale)?);
        ledger.store.commit(writes).await
    }

    /// The same, with a change to the owner's desk.
    pub async fn end_at_desk(&self, writes: Vec<Write>, change: impl Fn(&mut Desk)) -> Result<()> {
        until_unraced(|| async {
            let (mut desk, expect) = self.ports.ledger.desk(&self.task.owner).await?;
            change(&mut desk);
            self.end([&writes[..], &[desk.saved(&self.task.owner, expect)]].concat()).await
        })
        .await
    }
}
