//! Carrying out an approved write, at most once.

use super::Toolbox;
use domain::guard::personal::redact;
use domain::task::Cause;
use domain::tools::{ApprovalNews, ApprovalState, Fault, Finding};

use super::approvals::{Approval, Approvals};
use super::chain::{Chain, Unmade};
use super::tool::Stop;
use super::turn::{self, named};
use crate::context::JobRun;
use crate::jobs::PersonalJob;
use crate::wording::Say;
use crate::{Error, Result};

async fn make(
    run: &JobRun<'_>,
    toolbox: &dyn Toolbox,
    approval: &Approval,
) -> std::result::Result<Finding, Unmade> {
    let tools =
        turn::of_topics(toolbox, &approval.request.topics).await.map_err(Unmade::Stopped)?;
    let unknown = || Unmade::Stopped(Fault::UnknownTool(approval.call.tool.clone()).into());
    let tool = named(&tools, &approval.call.tool).ok_or_else(unknown)?;
    let change = approval
        .change(&run.services.vault, &run.task.owner)
        .map_err(|error| Unmade::Stopped(error.into()))?;
    Chain::new(run.services, run.task, &approval.request)
        .commit(tool, &approval.call, &change)
        .await
}

pub(crate) async fn carry(run: &JobRun<'_>, toolbox: &dyn Toolbox, id: &str) -> Result<()> {
    let (db, person) = (&run.services.db, &run.task.owner);
    let Some((mut approval, item)) = Approvals(db).get(person, id).await? else {
        return run.end(Vec::new()).await;
    };
    match approval.state {
        ApprovalState::Approved => approval.state = ApprovalState::Running,
        // Another run of this step is at it, or died at it. If that never ends, the write is uncertain.
        ApprovalState::Running => {
            return Err(Error::transient(Cause::Stalled, "a write was begun"));
        }
        _ => return run.end(Vec::new()).await,
    }
    db.commit(vec![item.replaced_by(&approval)]).await?;
    let (state, made, why) = match make(run, toolbox, &approval).await {
        Ok(made) => (ApprovalState::Done, made, String::new()),
        Err(Unmade::Moved) => (ApprovalState::Void, Finding::default(), String::new()),
        Err(Unmade::Uncertain) => (ApprovalState::Uncertain, Finding::default(), String::new()),
        Err(Unmade::Stopped(stop)) => {
            let why = match stop {
                Stop::Fault(fault) => redact(&turn::cards(run).fault(&fault)),
                Stop::Failed(error) => Say::Cause(error.into_failure().cause).words(run.language()),
                Stop::Missing(_) | Stop::Several(_) => String::new(),
            };
            (ApprovalState::Failed, Finding::default(), why)
        }
    };
    // Apart from the hidden task's end, which is refused if the hidden task was given up meanwhile.
    let ended = PersonalJob::Approval(
        id.to_owned(),
        ApprovalNews::Ended { state, made: Box::new(made), why },
    )
    .job();
    db.commit(vec![ended.now(&person.chat(), run.now())]).await?;
    run.end(Vec::new()).await
}
