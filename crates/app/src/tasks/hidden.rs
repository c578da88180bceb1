//! Tasks that only carry a job to a step. They have no card, and answer with one message.

use domain::chat::{Incoming, Place};
use domain::content::look::Unfit;
use domain::id::PersonId;
use domain::job::{Opening, StepJob};
use domain::language::Language;
use domain::request::Request;
use domain::speech::SpeechError;
use domain::task::{Event, Task};
use domain::tools::ApprovalNews;

use crate::jobs::{self, Job, PersonalJob};
use crate::ports::{DAY, MINUTE, Write};
use crate::store::task_id;
use crate::wording::{PersonalText, Reply, Say};

pub(crate) fn for_job(name: &str, owner: &PersonId, place: Place, job: StepJob, now: i64) -> Task {
    let id = task_id(&format!("{name}#errand"));
    let task = Task::new(id, owner.to_owned(), place, Request::parse(""), now);
    Task { job: Some(Box::new(job)), private: true, ..task.overheard() }
}

/// The hidden task that takes this one's work further.
pub(crate) fn for_next_job(task: &Task, job: StepJob, now: i64) -> Task {
    let next = for_job(&task.id, &task.owner, task.place.clone(), job, now);
    Task { request: task.request.clone(), private: task.private, site: task.site.clone(), ..next }
}

/// One that works for a delivered task, in its chat and its owner's name.
pub(crate) fn for_job_of(task: &Task, name: &str, job: StepJob, now: i64) -> Task {
    let mut job =
        for_job(&format!("{name}#{}", task.id), &task.owner, task.place.clone(), job, now);
    (job.private, job.request.language) = (task.private, task.request.language);
    job
}

/// Sends the task's owner a login link. With a site, people log in there.
pub(crate) fn login_job(task: &Task, now: i64) -> Option<Write> {
    task.site.is_none().then(|| Job::Login { task: task.id.clone() }.now(&task.owner.chat(), now))
}

pub(crate) fn reply_job(job: &Task, text: String, now: i64) -> Write {
    let work = Job::Reply { place: job.place.clone(), text };
    jobs::enqueue(&job.place.chat_id, &job.id, work, now, now)
}

/// A hidden task has no card on which to fail.
pub(super) fn apology(task: &Task, event: &Event, now: i64) -> Option<Write> {
    let (Event::Failed { failure, .. }, language) = (event, task.request.language) else {
        return None;
    };
    let text = match task.job.as_deref() {
        Some(StepJob::Listen(_)) => Reply::Unheard(SpeechError::Unavailable).words(language),
        Some(StepJob::AdoptTemplate) => Reply::Unfit(Unfit::Unfetched).words(language),
        Some(StepJob::Arbitrate(mark)) => {
            let job = Job::Settle { stamp: mark.stamp, person: task.owner.clone(), level: None };
            return Some(job.now(&mark.chat_id, now));
        }
        Some(StepJob::Prune { task: pruned }) => {
            let again = Job::Prune { task: pruned.clone() };
            return Some(again.at(&task.place.chat_id, pruned, now + DAY));
        }
        Some(job @ (StepJob::Recall(_) | StepJob::Forget { .. })) => {
            let again = Job::Run(Box::new(job.clone()));
            return Some(again.at(&task.place.chat_id, &task.id, now + 10 * MINUTE));
        }
        Some(StepJob::Carry { approval }) => {
            let news = ApprovalNews::Abandoned(Say::Cause(failure.cause).words(language));
            return Some(
                PersonalJob::Approval(approval.clone(), news).job().now(&task.owner.chat(), now),
            );
        }
        // The group never heard the question.
        Some(StepJob::Converse(opening)) if task.place.message_id.is_empty() => {
            let cause = Say::Cause(failure.cause).words(language);
            let text = PersonalText::Failed { erasing: false, cause: &cause }.words(language);
            let asked_in_private = Task { place: Place::of_person(&task.owner), ..task.clone() };
            return (*opening != Opening::Record).then(|| reply_job(&asked_in_private, text, now));
        }
        // Nobody is waiting for these.
        None
        | Some(
            StepJob::Suggest { .. }
            | StepJob::Judge { .. }
            | StepJob::CatchUp { .. }
            | StepJob::Calendar { first: false },
        ) => {
            return None;
        }
        Some(job) => {
            let cause = Say::Cause(failure.cause).words(language);
            PersonalText::Failed { erasing: *job == StepJob::Erase, cause: &cause }.words(language)
        }
    };
    Some(reply_job(task, text, now))
}

/// One for a job that a message asks for. `name` tells a message's jobs apart.
pub(crate) fn for_message(
    message: &Incoming,
    name: &str,
    job: StepJob,
    language: Language,
) -> Task {
    let name = format!("{}#{name}", message.place.message_id);
    let mut task = for_job(&name, &message.sender_id, message.place.clone(), job, message.sent_at);
    (task.private, task.request.language) = (message.private, language);
    task.sources.quoted.extend(message.parent_id.clone());
    task
}
