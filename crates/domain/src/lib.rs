//! LarkPilot's pure rules. Nothing here does I/O or reads a clock.

pub mod chat;
pub mod content;
pub mod extract;
pub mod facts;
pub mod language;
pub mod limits;
