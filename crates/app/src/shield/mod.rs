//! Shield: focus without missing what matters.
//!
//! A group keeps one list of its members who are in focus. Its drain judges each message for all of
//! them, and stores the message once with their verdicts. A person's own queue sends their cards.

mod alerts;
mod calendar;
mod cards;
mod circle;
mod explain;
mod held;
mod judging;
mod second_look;
mod sessions;

pub use explain::Arrival;
pub(crate) use held::{Held, counts};
pub(crate) use judging::{Verdict, Watcher};
