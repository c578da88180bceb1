//! Office tools: a request is a chain of errands, one turn each, that stops at a question or an approval.

mod actions;
mod approvals;
mod cards;
mod carry;
mod chain;
mod connections;
mod copies;
mod gate;
mod listing;
mod questions;
mod thread;
mod tool;
mod turn;

pub use actions::Assignment;
pub(crate) use actions::{actions_in, assign};
pub(crate) use approvals::{Approval, Approvals, decide, hear_of_approval, list_approvals};
pub(crate) use carry::carry;
pub use chain::admit;
pub use connections::Mailbox;
pub(crate) use connections::{choose_model, mailbox};
pub use gate::{Edited, Gate, Pass};
pub(crate) use listing::list_tools;
pub(crate) use questions::{Questions, take_answer};
pub(crate) use thread::{keep_thread, thread};
pub use tool::{Api, Attempt, Prepared, Spec, Stop, Tool, Toolbox};
pub(crate) use turn::{consult, take_turn};

use domain::desk::Errand;
use domain::office::Case;

use crate::Result;
use crate::context::Caller;

/// Its first turn, or its next after a wait.
pub(crate) fn open_case(caller: &mut Caller, mut case: Case) -> Result<()> {
    let mut task = caller.errand(Errand::Toolbox);
    if case.id.is_empty() {
        case.id.clone_from(&task.id);
    }
    task.request.language = *case.language.get_or_insert(task.request.language);
    task.request.text = case.words.first().cloned().unwrap_or_default();
    task.errand = Some(Box::new(Errand::Tools(Box::new(case))));
    caller.open(&task)
}
