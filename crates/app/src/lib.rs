//! LarkPilot's use cases, written against ports so that every back end shares them.
//!
//! A module may use its own layer and those before it, and no two may use each other.
//! `.ci/layers.py` checks that.

// Layer 1, the base: ports, the store and the repositories that every feature needs.
pub mod card;
mod chats;
mod error;
mod hash;
pub mod jobs;
mod notes;
mod outbox;
mod people;
pub mod ports;
pub mod rate;
pub mod relay;
pub mod settings;
pub mod store;
pub mod tasks;
pub mod tokens;
mod traces;
pub mod vault;
pub mod wording;

// Layer 2, the guard, and what a feature is given to work with.
pub mod context;
pub mod guard;
pub mod prompts;

// Layer 3, the features.
pub mod assistant;
mod drafts;
mod erasure;
pub mod focus;
mod login;
pub mod memory;
mod schedules;
pub mod tools;
mod voice;
pub mod writeups;

// Layer 4, the entry points, which join them.
pub mod dispatch;
pub mod inbox;
pub mod operator;
pub mod site;
pub mod steps;

pub use error::{Error, Result};
