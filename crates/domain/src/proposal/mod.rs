//! What a model proposes, in bounded schemas, and the code that decides what of it stands.

pub mod background;
pub mod claims;
pub mod debate;
pub mod draft;
pub mod merge;
pub mod outlines;
pub(crate) mod stale;
pub(crate) mod support;
mod verify;
