//! Tasks that are never shown, and answer with one message.

mod run;

use domain::content::look::Unfit;
use domain::conversation::Opening;
use domain::desk::Errand;
use domain::request::Request;
use domain::speech::SpeechError;
use domain::task::{Event, Place, Task};
pub(crate) use run::{Run, Unaided};

use crate::desk::{Chore, direct};
use crate::jobs::{self, Work};
use crate::office::News;
use crate::ports::{DAY, MINUTE, Write};
use crate::task_id;
use crate::wording::{Mentor, Reply, Say};

/// How long an errand's words, and the model's reply to them, stay in the store.
pub(crate) const KEPT: i64 = DAY;

pub(crate) fn new(name: &str, owner: &str, place: Place, errand: Errand, now: i64) -> Task {
    let id = task_id(&format!("{name}#errand"));
    let task = Task::new(id, owner.to_owned(), place, Request::parse(""), now);
    Task { errand: Some(Box::new(errand)), private: true, ..task.overheard() }
}

/// The errand that takes this one's work further.
pub(crate) fn after(task: &Task, errand: Errand, now: i64) -> Task {
    let next = new(&task.id, &task.owner, task.place.clone(), errand, now);
    Task { request: task.request.clone(), private: task.private, site: task.site.clone(), ..next }
}

/// One that works for a delivered task, in its chat and its owner's name.
pub(crate) fn on_behalf_of(task: &Task, name: &str, errand: Errand, now: i64) -> Task {
    let mut errand =
        new(&format!("{name}#{}", task.id), &task.owner, task.place.clone(), errand, now);
    (errand.private, errand.request.language) = (task.private, task.request.language);
    errand
}

pub(crate) fn answer(errand: &Task, text: String, now: i64) -> Write {
    let work = Work::Reply { place: errand.place.clone(), text };
    jobs::enqueue(&errand.place.chat_id, &errand.id, work, now, now)
}

/// An errand has no card on which to fail.
pub(crate) fn apology(task: &Task, event: &Event, now: i64) -> Option<Write> {
    let (Event::Failed { failure, .. }, language) = (event, task.request.language) else {
        return None;
    };
    let text = match task.errand.as_deref() {
        None if task.listens_to.is_some() => {
            Reply::Unheard(SpeechError::Unavailable).words(language)
        }
        None if task.takes_template => Reply::Unfit(Unfit::Unfetched).words(language),
        Some(Errand::Arbitrate(mark)) => {
            let chore =
                Chore::Settle { stamp: mark.stamp, person: task.owner.clone(), level: None };
            return Some(chore.now(&mark.chat_id, now));
        }
        Some(Errand::Prune { task: pruned }) => {
            let again = Chore::Prune { task: pruned.clone() };
            return Some(again.at(&task.place.chat_id, pruned, now + DAY));
        }
        Some(errand @ (Errand::Recall(_) | Errand::Forget { .. })) => {
            let again = Chore::Run(Box::new(errand.clone()));
            return Some(again.at(&task.place.chat_id, &task.id, now + 10 * MINUTE));
        }
        Some(Errand::Carry { approval }) => {
            let news = News::Abandoned(Say::Cause(failure.cause).words(language));
            return Some(Chore::Approval(approval.clone(), news).now(&task.owner, now));
        }
        // The group never heard the question.
        Some(Errand::Converse(opening)) if task.place.message_id.is_empty() => {
            let cause = Say::Cause(failure.cause).words(language);
            let text = Mentor::Failed { erasing: false, cause: &cause }.words(language);
            let asked_in_private = Task { place: direct(&task.owner), ..task.clone() };
            return (*opening != Opening::Record).then(|| answer(&asked_in_private, text, now));
        }
        // Nobody is waiting for these.
        None
        | Some(
            Errand::Suggest { .. }
            | Errand::Judge { .. }
            | Errand::CatchUp { .. }
            | Errand::Calendar { first: false },
        ) => {
            return None;
        }
        Some(errand) => {
            let cause = Say::Cause(failure.cause).words(language);
            Mentor::Failed { erasing: *errand == Errand::Erase, cause: &cause }.words(language)
        }
    };
    Some(answer(task, text, now))
}
