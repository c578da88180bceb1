//! Mentor: drafts, reports and reminders. All of it goes to the person who asked, and to nobody else.

mod actions;
mod drafts;
mod elsewhere;
mod growth;
mod onboarding;
mod reports;
mod schedules;

pub(crate) use drafts::{Draft, Kind};
pub(crate) use growth::Tally;
pub(crate) use onboarding::answers_in;
pub(crate) use schedules::Schedule;
