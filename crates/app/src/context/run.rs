//! The one step of a [`StepJob`](domain::job::StepJob).

use domain::job::Mark;
use domain::language::Language;
use domain::material::Unreadable;
use domain::task::{Cause, Event, Task};
use serde::de::DeserializeOwned;

use super::services::Services;
use crate::card::{Button, Card, Op, Part};
use crate::guard::Question;
use crate::jobs::{self, Job};
use crate::people::{Profile, Profiles};
use crate::ports::Write;
use crate::store::until_unraced;
use crate::tasks::{self, Tasks};
use crate::wording::{LoginText, PersonalText, Say};
use crate::{Error, Result};

pub(crate) struct JobRun<'a> {
    pub services: &'a Services,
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
            Self::NoModel => PersonalText::NoModel,
            Self::Unusable => PersonalText::Unusable,
            Self::Failed(why) => {
                cause = Say::Cause(why).words(language);
                PersonalText::ModelFailed(&cause)
            }
        }
        .words(language)
    }
}

impl JobRun<'_> {
    pub fn language(&self) -> Language {
        self.task.request.language
    }

    pub fn now(&self) -> i64 {
        self.services.db.now()
    }

    /// Rules can always answer, so a model's failure is no failure of the hidden task.
    pub async fn ask<T: DeserializeOwned>(
        &self,
        question: Question,
    ) -> Result<std::result::Result<T, Unaided>> {
        let Some(guard) = &self.services.guard else { return Ok(Err(Unaided::NoModel)) };
        let audience = self.task.audience();
        Unaided::sorted(guard.ask(self.task, &audience, question).await)
    }

    pub fn say(&self, text: String) -> Write {
        tasks::reply_job(self.task, text, self.now())
    }

    pub fn show(&self, card: Card) -> Write {
        let (place, now) = (&self.task.place, self.now());
        jobs::enqueue(
            &place.chat_id,
            &self.task.id,
            Job::Show { place: place.clone(), card },
            now,
            now,
        )
    }

    /// What to answer for a source that is closed to the bot. With no site, it leads to a login.
    pub fn say_unread(&self, why: Unreadable, words: String) -> Vec<Write> {
        match (why, tasks::login_job(self.task, self.now())) {
            (Unreadable::NeedsLogin, Some(login)) => {
                vec![self.say(LoginText::Sent.words(self.language())), login]
            }
            // A login helps only once the app has the scope, so the person chooses when.
            (Unreadable::NoScope, Some(_)) => {
                let title = LoginText::Title.words(self.language());
                vec![self.show(Card::plain(title, vec![Part::Text(words), self.login_button()]))]
            }
            _ => vec![self.say(words)],
        }
    }

    pub fn login_button(&self) -> Part {
        let label = LoginText::Button.words(self.language());
        Part::Buttons(vec![Button::press(label, Op::Login, self.task.id.to_string())])
    }

    /// In one write with the task's end, so that a step that runs twice takes effect once.
    pub async fn end(&self, mut writes: Vec<Write>) -> Result<()> {
        let (task, db) = (self.task, &self.services.db);
        let ended = Event::Considered { execution: task.execution(), suggestion: None };
        writes.extend(Tasks(db).decide(&task.id, &ended).await?.1.map_err(|_| Error::Stale)?);
        db.commit(writes).await
    }

    /// The same, with a change to the owner's settings.
    pub async fn end_with_profile(
        &self,
        writes: Vec<Write>,
        change: impl Fn(&mut Profile),
    ) -> Result<()> {
        until_unraced(|| async {
            let (mut profile, expect) = Profiles(&self.services.db).get(&self.task.owner).await?;
            change(&mut profile);
            self.end([&writes[..], &[profile.saved(&self.task.owner, expect)]].concat()).await
        })
        .await
    }

    /// Its page on the site, or else what it published, or else its chat.
    pub(crate) fn link_to(&self, task: &Task) -> Option<String> {
        let page = self.task.site.as_ref().map(|site| format!("{site}/#/t/{}", task.id));
        let published = || Some(task.delivery.as_ref()?.links.first()?.url.clone());
        page.or_else(published).or_else(|| self.services.chat.link(&task.place.chat_id))
    }

    /// Its page on the site, or else its chat.
    pub fn link_to_message(&self, mark: &Mark) -> Option<String> {
        let page = self.task.site.as_ref().map(|site| format!("{site}/#/source/{mark}"));
        page.or_else(|| self.services.chat.link(&mark.chat_id))
    }
}
