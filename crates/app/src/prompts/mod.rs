//! Building prompts from `templates/prompts`.

mod json;
mod material;

pub(crate) use json::{Purpose, question};
pub(crate) use material::{Assignment, Editing, room_for_material};

pub use material::probe;
