//! The memory's rules: notes, search and learned skills.

pub mod index;
pub mod notes;
mod passages;
pub mod skill;
mod terms;
pub mod vectors;

pub use passages::{Passage, passages_of};
