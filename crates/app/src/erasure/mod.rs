//! Deleting a recalled message, or all of a person's words, wherever they went.

mod confirm;
mod holdings;
mod person;
mod recall;

pub(crate) use confirm::{ask_to_confirm, confirm};
pub(crate) use person::{erase, forget_as_drain, prune};
pub(crate) use recall::{forget_recalled, recall};
