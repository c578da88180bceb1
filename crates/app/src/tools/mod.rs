//! Office tools: a request is a chain of hidden tasks, one turn each, that stops at a question or
//! an approval.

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

use domain::job::StepJob;
use domain::tools::ToolRequest;

use crate::Result;
use crate::context::Caller;

/// Its first turn, or its next after a wait.
pub(crate) fn open_request(caller: &mut Caller, mut request: ToolRequest) -> Result<()> {
    let mut task = caller.task_for(StepJob::Toolbox);
    if request.id.is_empty() {
        request.id.clone_from(&task.id);
    }
    task.request.language = *request.language.get_or_insert(task.request.language);
    task.request.text = request.words.first().cloned().unwrap_or_default();
    task.job = Some(Box::new(StepJob::Tools(Box::new(request))));
    caller.open(&task)
}
