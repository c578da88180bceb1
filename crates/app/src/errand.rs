//! Tasks that are never shown, and answer with one message.

use domain::content::look::Unfit;
use domain::speech::Unheard;
use domain::task::{Event, Task};

use crate::jobs::{self, Work};
use crate::ports::Write;
use crate::wording::Reply;

pub(crate) fn answer(errand: &Task, text: String, now: i64) -> Write {
    let work = Work::Reply { place: errand.place.clone(), text };
    jobs::enqueue(&errand.place.chat_id, &errand.id, work, now, now)
}

/// An errand has no card on which to fail.
pub(crate) fn apology(task: &Task, event: &Event, now: i64) -> Option<Write> {
    let reply = match event {
        Event::Failed { .. } if task.listens_to.is_some() => Reply::Unheard(Unheard::Unavailable),
        Event::Failed { .. } if task.takes_template => Reply::Unfit(Unfit::Unfetched),
        _ => return None,
    };
    Some(answer(task, reply.words(task.request.language), now))
}
