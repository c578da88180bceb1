//! LarkPilot's pure rules. Nothing here does I/O or reads a clock.

pub mod chat;
pub mod command;
pub mod compose;
pub mod content;
pub mod desk;
pub mod extract;
pub mod facts;
pub mod guard;
pub mod intent;
pub mod language;
pub mod limits;
pub mod link;
pub mod material;
pub mod memory;
pub mod mentor;
pub mod office;
mod patterns;
pub mod proposal;
pub mod request;
pub mod research;
pub mod review;
pub mod revise;
mod ruling;
pub mod speech;
pub mod stage;
pub mod task;
pub mod triage;
