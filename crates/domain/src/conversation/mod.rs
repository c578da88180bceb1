//! What is said to the bot in a person's own words: what it asks for, and an answer with no model.

mod quotes;
mod record;
mod route;

pub use quotes::{Quotes, is_a_question, relevant};
pub use record::{Entry, EntryKind, EntryState};
pub use route::{Action, Days, Repeat, Route, Routed};
