//! What a feature is given to work with: in dispatch a [`Bot`], and in a step the [`Services`].

mod bot;
mod caller;
mod run;
mod services;

pub use bot::Bot;
pub(crate) use caller::Caller;
pub(crate) use run::{JobRun, Unaided};
pub use services::Services;
