//! Tasks that only carry a job to a step. They have no card, and answer with one message.

use domain::chat::Incoming;
use domain::content::look::Unfit;
use domain::conversation::Opening;
use domain::desk::Errand;
use domain::language::Language;
use domain::office::ApprovalNews;
use domain::request::Request;
use domain::speech::Unheard;
use domain::task::{Event, Place, Task};

use crate::jobs::{self, Job, PersonalJob};
use crate::people::direct;
use crate::ports::{DAY, MINUTE, Write};
use crate::store::task_id;
use crate::wording::{Mentor, Reply, Say};

pub(crate) fn for_job(name: &str, owner: &str, place: Place, errand: Errand, now: i64) -> Task {
    let id = task_id(&format!("{name}#errand"));
    let task = Task::new(id, owner.to_owned(), place, Request::parse(""), now);
    Task { errand: Some(Box::new(errand)), private: true, ..task.overheard() }
}

/// The errand that takes this one's work further.
pub(crate) fn for_next_job(task: &Task, errand: Errand, now: i64) -> Task {
    let next = for_job(&task.id, &task.owner, task.place.clone(), errand, now);
    Task { request: task.request.clone(), private: task.private, site: task.site.clone(), ..next }
}

/// One that works for a delivered task, in its chat and its owner's name.
pub(crate) fn for_job_of(task: &Task, name: &str, errand: Errand, now: i64) -> Task {
    let mut errand =
        for_job(&format!("{name}#{}", task.id), &task.owner, task.place.clone(), errand, now);
    (errand.private, errand.request.language) = (task.private, task.request.language);
    errand
}

pub(crate) fn reply_job(errand: &Task, text: String, now: i64) -> Write {
    let work = Job::Reply { place: errand.place.clone(), text };
    jobs::enqueue(&errand.place.chat_id, &errand.id, work, now, now)
}

/// An errand has no card on which to fail.
pub(super) fn apology(task: &Task, event: &Event, now: i64) -> Option<Write> {
    let (Event::Failed { failure, .. }, language) = (event, task.request.language) else {
        return None;
    };
    let text = match task.errand.as_deref() {
        Some(Errand::Listen(_)) => Reply::Unheard(Unheard::Unavailable).words(language),
        Some(Errand::AdoptTemplate) => Reply::Unfit(Unfit::Unfetched).words(language),
        Some(Errand::Arbitrate(mark)) => {
            let job = Job::Settle { stamp: mark.stamp, person: task.owner.clone(), level: None };
            return Some(job.now(&mark.chat_id, now));
        }
        Some(Errand::Prune { task: pruned }) => {
            let again = Job::Prune { task: pruned.clone() };
            return Some(again.at(&task.place.chat_id, pruned, now + DAY));
        }
        Some(errand @ (Errand::Recall(_) | Errand::Forget { .. })) => {
            let again = Job::Run(Box::new(errand.clone()));
            return Some(again.at(&task.place.chat_id, &task.id, now + 10 * MINUTE));
        }
        Some(Errand::Carry { approval }) => {
            let news = ApprovalNews::Abandoned(Say::Cause(failure.cause).words(language));
            return Some(PersonalJob::Approval(approval.clone(), news).job().now(&task.owner, now));
        }
        // The group never heard the question.
        Some(Errand::Converse(opening)) if task.place.message_id.is_empty() => {
            let cause = Say::Cause(failure.cause).words(language);
            let text = Mentor::Failed { erasing: false, cause: &cause }.words(language);
            let asked_in_private = Task { place: direct(&task.owner), ..task.clone() };
            return (*opening != Opening::Record).then(|| reply_job(&asked_in_private, text, now));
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
    Some(reply_job(task, text, now))
}

/// One for a job that a message asks for. `name` tells a message's jobs apart.
pub(crate) fn for_message(
    message: &Incoming,
    name: &str,
    errand: Errand,
    language: Language,
) -> Task {
    let name = format!("{}#{name}", message.place.message_id);
    let mut task =
        for_job(&name, &message.sender_id, message.place.clone(), errand, message.sent_at);
    (task.private, task.request.language) = (message.private, language);
    task.sources.quoted.extend(message.parent_id.clone());
    task
}
