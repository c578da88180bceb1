//! Drafts: Markdown that a model, an agent or a person wrote, and the code that checks it.
//!
//! A [`Manuscript`] holds the drafts passage by passage. Checking it against the [`Corpus`] gives
//! content whose figures refer to facts, and the [`Problem`]s that an editor answers with [`Edits`].

mod answer;
mod assemble;
mod blocks;
mod checker;
mod corpus;
mod deliverable;
mod edits;
mod evidence;
mod facts;
mod feed;
mod figures;
pub(crate) mod formula;
mod hazard;
mod line;
mod long;
mod manuscript;
mod markdown;
mod mermaid;
mod operands;
mod print;
mod problem;
mod reading;
mod sentence;
mod slide;
mod support;

pub use answer::{Answer, Manner};
pub use checker::Checker;
pub use corpus::Corpus;
pub use deliverable::Draft;
pub use edits::Edits;
pub use manuscript::{Checked, Manuscript};
pub use problem::Problem;
pub use reading::Reading;
pub use slide::sparse;
