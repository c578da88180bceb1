//! Carrying out an approved write, at most once.

use domain::guard::personal::redact;
use domain::office::{Fault, Finding};
use domain::task::Cause;

use super::turn::named;
use super::{Approval, News, Verdict};
use crate::desk::Chore;
use crate::errand::Run;
use crate::guard::{Chain, Unmade};
use crate::ports::Stop;
use crate::wording::Say;
use crate::{Error, Result};

impl Run<'_> {
    async fn make(&self, approval: &Approval) -> std::result::Result<Finding, Unmade> {
        let tools = self.tools(&approval.case.topics).await.map_err(Unmade::Stopped)?;
        let unknown = || Unmade::Stopped(Fault::UnknownTool(approval.call.tool.clone()).into());
        let tool = named(&tools, &approval.call.tool).ok_or_else(unknown)?;
        let change = approval
            .change(&self.ports.vault, &self.task.owner)
            .map_err(|error| Unmade::Stopped(error.into()))?;
        Chain::new(self.ports, self.task, &approval.case)
            .commit(tool, &approval.call, &change)
            .await
    }

    pub async fn carry(&self, id: &str) -> Result<()> {
        let (ledger, person) = (&self.ports.ledger, &self.task.owner);
        let Some((mut approval, item)) = ledger.approval(person, id).await? else {
            return self.end(Vec::new()).await;
        };
        match approval.state {
            Verdict::Approved => approval.state = Verdict::Running,
            // Another run of this step is at it, or died at it. If that never ends, the write is uncertain.
            Verdict::Running => return Err(Error::transient(Cause::Stalled, "a write was begun")),
            _ => return self.end(Vec::new()).await,
        }
        ledger.store.commit(vec![item.replaced_by(&approval)]).await?;
        let (state, made, why) = match self.make(&approval).await {
            Ok(made) => (Verdict::Done, made, String::new()),
            Err(Unmade::Moved) => (Verdict::Void, Finding::default(), String::new()),
            Err(Unmade::Uncertain) => (Verdict::Uncertain, Finding::default(), String::new()),
            Err(Unmade::Stopped(stop)) => {
                let why = match stop {
                    Stop::Fault(fault) => redact(&self.cards().fault(&fault)),
                    Stop::Failed(error) => {
                        Say::Cause(error.into_failure().cause).words(self.language())
                    }
                    Stop::Missing(_) | Stop::Several(_) => String::new(),
                };
                (Verdict::Failed, Finding::default(), why)
            }
        };
        // Apart from the errand's end, which is refused if the errand was given up meanwhile.
        let ended =
            Chore::Approval(id.to_owned(), News::Ended { state, made: Box::new(made), why });
        ledger.store.commit(vec![ended.now(person, self.now())]).await?;
        self.end(Vec::new()).await
    }
}
