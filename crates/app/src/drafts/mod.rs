//! Drafts, reports and reminders. All of it goes to the person who asked, and to nobody else.

mod actions;
mod checks;
mod growth;
mod onboarding;
mod reports;
mod sources;

pub(crate) use actions::{list_overdue, mark_done};
pub(crate) use checks::{Draft, DraftKind, clarify, of, review_draft};
pub(crate) use growth::write_growth;
pub(crate) use onboarding::{answers_in, onboard, take_answers};
pub(crate) use reports::report;
