//! LarkPilot's use cases, written against ports so that every back end shares them.
//!
//! [`Ledger`] is all that the callback needs. [`Dispatcher`] drains the jobs that it leaves, and
//! [`pilot::Steps`] does the work of each workflow stage.

pub mod card;
mod dispatch;
mod error;
pub mod guard;
mod hash;
mod jobs;
mod ledger;
mod outbox;
pub mod pilot;
pub mod ports;
pub mod records;
pub mod settings;
pub mod wording;

pub use dispatch::Dispatcher;
pub use error::{Error, Result};
pub use jobs::chat_to_wake;
pub use ledger::{ClickAnswer, Ledger, LogEntry, task_id};
