//! Focus without missing what matters.
//!
//! A group keeps one list of its members who are in focus. Its drain judges each message for all of
//! them, and stores the message once with their verdicts. A person's own queue sends their cards.

mod alerts;
mod calendar;
mod cards;
mod contacts;
mod explain;
mod held;
mod jobs;
mod judging;
mod sessions;

pub(crate) use alerts::{alert, set_buzz, set_push, tell_late};
pub(crate) use calendar::{keep_appointment, look_at_calendar, read_calendar, set_calendar};
pub(crate) use contacts::{list_people, rank, take_feedback, unlist};
pub use explain::Arrival;
pub(crate) use held::{Held, counts, held_today};
pub(crate) use jobs::{arbitrate, push, suggest};
pub(crate) use judging::{judge, settle, tell, unwatch, watch, watchers};
pub(crate) use sessions::{digest, end, explain, start, status, stop};
