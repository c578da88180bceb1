//! The commands that are about no task: focus, drafts, schedules, the memory and the tools.

mod command;
mod schedule;
mod table;

pub use command::{Context, Flaw, PersonalCommand};
pub use schedule::{ScheduledAction, When, says_to_repeat};
pub(crate) use table::find;
pub use table::{HelpGroup, Row, TABLE, Verb, names_person};
