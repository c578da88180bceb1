//! The entry point of a workflow step.

use crate::context::Services;
use crate::tasks::Tasks;
use crate::tools::Toolbox;
use crate::voice;
use domain::job::StepJob;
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
        tracing::info!(task = %task.id, message_id = task.place.message_id, ?stage, branch, "step");
        match &task.job {
            Some(job) => Box::pin(run_job(&JobRun { services, task: &task }, &*self.tools, job))
                .await
                .map(|()| cursor),
            None => writeups::run_stage(services, task, stage, cursor, branch).await,
        }
    }
}

async fn run_job(run: &JobRun<'_>, toolbox: &dyn Toolbox, job: &StepJob) -> Result<()> {
    match job {
        StepJob::Listen(message) => voice::listen(run, message).await,
        StepJob::AdoptTemplate => writeups::adopt(run).await,
        StepJob::Arbitrate(mark) => focus::arbitrate(run, mark).await,
        StepJob::Suggest { card_id, shown } => focus::suggest(run, card_id, shown).await,
        StepJob::Push(mark) => focus::push(run, mark).await,
        StepJob::Calendar { first } => focus::read_calendar(run, *first).await,
        StepJob::Draft { text, reader } => drafts::review_draft(run, text, *reader).await,
        StepJob::Clarify { text } => drafts::clarify(run, text).await,
        StepJob::Report(period) => drafts::report(run, toolbox, *period).await,
        StepJob::Growth => drafts::write_growth(run).await,
        StepJob::Overdue { quiet } => drafts::list_overdue(run, *quiet).await,
        StepJob::Import { text } => memory::import(run, text).await,
        StepJob::Search { text } => memory::answer_search(run, text).await,
        StepJob::Prune { task } => erasure::prune(run, task).await,
        StepJob::Judge { task, talk } => writeups::judge(run, task, talk).await,
        StepJob::CatchUp { task } => writeups::catch_up(run, task).await,
        StepJob::Erase => Box::pin(erasure::erase(run)).await,
        StepJob::Recall(recalled) => Box::pin(erasure::recall(run, recalled)).await,
        StepJob::Forget { task } => {
            writeups::remove_marked(run.services, task).await;
            run.end(Vec::new()).await
        }
        StepJob::Tools(case) => Box::pin(tools::take_turn(run, toolbox, case)).await,
        StepJob::Carry { approval } => Box::pin(tools::carry(run, toolbox, approval)).await,
        StepJob::Converse(opening) => Box::pin(assistant::converse(run, *opening)).await,
        StepJob::Toolbox => tools::list_tools(run, toolbox).await,
    }
}
