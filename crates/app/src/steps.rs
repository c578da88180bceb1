//! The entry point of a workflow step.

use crate::context::Services;
use crate::tasks::Tasks;
use crate::tools::Toolbox;
use crate::voice;
use domain::desk::Errand;
use domain::stage::{Cursor, Stage};
use domain::task::Event;
use std::sync::Arc;

use crate::context::JobRun;
use crate::{Result, assistant, drafts, erasure, focus, memory, tools, writeups};

pub struct Steps {
    pub services: Services,
    pub tools: Arc<dyn Toolbox>,
}

impl Steps {
    /// Runs one stage, or one branch of it, and returns the cursor for the next. Safe to run twice.
    pub async fn step(&self, stage: Stage, cursor: Cursor, branch: usize) -> Result<Cursor> {
        let (services, execution) = (&self.services, &cursor.execution);
        let tasks = Tasks(&services.db);
        if branch == 0 {
            // Refused as a repeat when the step runs again, which is fine.
            tasks
                .apply(&execution.task, &Event::Reached { execution: execution.clone(), stage })
                .await?;
        }
        let task = tasks.running(execution).await?;
        tracing::info!(task = task.id, message_id = task.place.message_id, ?stage, branch, "step");
        match &task.errand {
            Some(job) => Box::pin(run_job(&JobRun { services, task: &task }, &*self.tools, job))
                .await
                .map(|()| cursor),
            None => writeups::run_stage(services, task, stage, cursor, branch).await,
        }
    }
}

async fn run_job(run: &JobRun<'_>, toolbox: &dyn Toolbox, errand: &Errand) -> Result<()> {
    match errand {
        Errand::Listen(message) => voice::listen(run, message).await,
        Errand::AdoptTemplate => writeups::adopt(run).await,
        Errand::Arbitrate(mark) => focus::arbitrate(run, mark).await,
        Errand::Suggest { card_id, shown } => focus::suggest(run, card_id, shown).await,
        Errand::Push(mark) => focus::push(run, mark).await,
        Errand::Calendar { first } => focus::read_calendar(run, *first).await,
        Errand::Draft { text, reader } => drafts::review_draft(run, text, *reader).await,
        Errand::Clarify { text } => drafts::clarify(run, text).await,
        Errand::Report(period) => drafts::report(run, toolbox, *period).await,
        Errand::Growth => drafts::write_growth(run).await,
        Errand::Overdue { quiet } => drafts::list_overdue(run, *quiet).await,
        Errand::Import { text } => memory::import(run, text).await,
        Errand::Search { text } => memory::answer_search(run, text).await,
        Errand::Prune { task } => erasure::prune(run, task).await,
        Errand::Judge { task, talk } => writeups::judge(run, task, talk).await,
        Errand::CatchUp { task } => writeups::catch_up(run, task).await,
        Errand::Erase => Box::pin(erasure::erase(run)).await,
        Errand::Recall(recalled) => Box::pin(erasure::recall(run, recalled)).await,
        Errand::Forget { task } => {
            writeups::remove_marked(run.services, task).await;
            run.end(Vec::new()).await
        }
        Errand::Tools(case) => Box::pin(tools::take_turn(run, toolbox, case)).await,
        Errand::Carry { approval } => Box::pin(tools::carry(run, toolbox, approval)).await,
        Errand::Converse(opening) => Box::pin(assistant::converse(run, *opening)).await,
        Errand::Toolbox => tools::list_tools(run, toolbox).await,
    }
}
