//! Where a task can stand, and the one table of its legal moves.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// The rules heard an implied request, which is being checked. Nobody sees it yet.
    Noticed,
    Suggested,
    /// It has an owner and has not started: just asked for, or an offer waiting for its assignee.
    Assigned,
    /// Too little is known to start.
    ContextPending,
    Planning,
    /// Planned, with a dispute or the outline before the owner.
    WaitingForUser,
    Generating,
    Reviewing,
    Delivered,
    Archiving,
    Archived,
    Paused,
    Failed,
    Ignored,
    Cancelled,
}

impl State {
    /// Only Reviewing delivers. The other ways to Delivered are the cancelling of a new version.
    pub fn moves(self) -> &'static [Self] {
        use State::*;
        match self {
            Noticed => &[Suggested, ContextPending, Ignored],
            Suggested => &[Assigned, Planning, Ignored, Cancelled],
            Assigned => &[Suggested, ContextPending, Planning, Ignored, Cancelled],
            ContextPending => &[Planning, Ignored, Delivered, Cancelled],
            Planning => {
                &[ContextPending, WaitingForUser, Generating, Delivered, Paused, Failed, Cancelled]
            }
            WaitingForUser => &[Planning, Generating, Delivered, Cancelled],
            Generating => &[Planning, Reviewing, Delivered, Paused, Failed, Cancelled],
            Reviewing => &[Planning, Generating, Delivered, Paused, Failed, Cancelled],
            Delivered => &[Planning, Generating, Archiving],
            Archiving => &[Archived, Failed],
            Paused => &[Planning, Generating, Delivered, Cancelled],
            Failed => &[Planning, Generating, Delivered, Archiving, Cancelled],
            Archived | Ignored | Cancelled => &[],
        }
    }

    /// An execution is under way.
    pub fn is_running(self) -> bool {
        self.is_working() || matches!(self, Self::Noticed | Self::Archiving)
    }

    /// An execution is under way, or has stopped and may go on from where it was.
    pub fn is_mid_run(self) -> bool {
        self.is_running() || matches!(self, Self::Failed | Self::Paused)
    }

    /// The deliverables are being made.
    pub fn is_working(self) -> bool {
        matches!(self, Self::Planning | Self::Generating | Self::Reviewing)
    }

    pub fn is_final(self) -> bool {
        self.moves().is_empty()
    }
}
