//! The one table of stages. Every back end walks it.

use crate::id::TaskId;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Workflow {
    Prepare,
    Produce,
    /// One step, perhaps after a wait: a step job such as the router, the check of an implied
    /// request, or archiving.
    Assist,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    Gather,
    Research,
    Extract,
    Plan,
    /// What the model knows of a topic beyond the sources.
    Background,
    Outline,
    Compare,
    Debate,
    Verdict,
    Write,
    Review,
    Repair,
    Render,
    Publish,
    Assist,
}

/// Who is at work, as the card tells it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Researcher,
    Planner,
    Writer,
    Reviewer,
    Publisher,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Next {
    End,
    Go(Stage),
    /// Chosen by [`Cursor::repair`].
    Choose {
        repair: Stage,
        passed: Stage,
    },
    /// The one of `stages` that [`Cursor::detour`] names, or else `usual`, or else the end.
    Optional {
        stages: &'static [Stage],
        usual: Option<Stage>,
    },
}

#[derive(Debug, Clone, Copy)]
pub struct Row {
    pub stage: Stage,
    pub workflow: Workflow,
    /// For a stage that runs once per branch: how many run at once.
    pub concurrency: Option<usize>,
    pub next: Next,
}

pub const TABLE: [Row; 15] = {
    use Next::{Choose, End, Go, Optional};
    use Stage::{Background, Compare, Debate, Outline, Research, Verdict};
    use Stage::{Extract, Gather, Plan, Publish, Render, Repair, Review, Write};
    use Workflow::{Prepare, Produce};
    const fn row(stage: Stage, workflow: Workflow, concurrency: Option<usize>, next: Next) -> Row {
        Row { stage, workflow, concurrency, next }
    }
    [
        row(Gather, Prepare, None, Optional { stages: &[Research], usual: Some(Extract) }),
        row(Research, Prepare, None, Optional { stages: &[Research], usual: Some(Extract) }),
        row(Extract, Prepare, Some(8), Go(Plan)),
        row(Plan, Prepare, None, Optional { stages: &[Background, Outline, Debate], usual: None }),
        row(Background, Prepare, None, Optional { stages: &[Outline, Debate], usual: None }),
        row(Outline, Prepare, Some(3), Go(Compare)),
        row(Compare, Prepare, None, Optional { stages: &[Debate], usual: None }),
        row(Debate, Prepare, Some(3), Go(Verdict)),
        row(Verdict, Prepare, None, End),
        row(Write, Produce, Some(3), Go(Review)),
        row(Review, Produce, None, Choose { repair: Repair, passed: Render }),
        row(Repair, Produce, None, Go(Review)),
        row(Render, Produce, Some(3), Go(Publish)),
        row(Publish, Produce, None, End),
        row(Stage::Assist, Workflow::Assist, None, End),
    ]
};

/// How often a step that met a passing fault is tried in all, and the first pause between tries.
/// The pause doubles each time.
pub const STEP_TRIES: u32 = 4;
pub const STEP_PAUSE_SECONDS: u64 = 4;

/// One execution of a workflow.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Execution {
    pub task: TaskId,
    pub revision: u32,
    pub attempt: u32,
    pub workflow: Workflow,
}

/// All that passes from step to step: ids and counts, never text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    pub execution: Execution,
    /// The branches of the next stage that has any.
    pub branches: Vec<usize>,
    /// Repairs, or steps of research, made so far.
    pub round: u32,
    pub repair: bool,
    /// Seconds that `assist` waits before its job.
    #[serde(default)]
    pub wait: u32,
    /// The optional stage to run next.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detour: Option<Stage>,
}

impl Workflow {
    pub const ALL: [Self; 3] = [Self::Prepare, Self::Produce, Self::Assist];

    pub fn rows(self) -> impl Iterator<Item = &'static Row> {
        TABLE.iter().filter(move |row| row.workflow == self)
    }

    pub fn first(self) -> Stage {
        self.rows().next().expect("every workflow has a stage").stage
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Prepare => "prepare",
            Self::Produce => "produce",
            Self::Assist => "assist",
        }
    }
}

impl Role {
    pub const ALL: [Self; 5] =
        [Self::Researcher, Self::Planner, Self::Writer, Self::Reviewer, Self::Publisher];
}

impl Stage {
    pub fn role(self) -> Role {
        match self {
            Self::Gather | Self::Research | Self::Extract => Role::Researcher,
            Self::Plan | Self::Background | Self::Outline | Self::Compare => Role::Planner,
            Self::Debate | Self::Verdict => Role::Planner,
            Self::Write => Role::Writer,
            Self::Review | Self::Repair => Role::Reviewer,
            Self::Render | Self::Publish | Self::Assist => Role::Publisher,
        }
    }

    pub fn row(self) -> &'static Row {
        TABLE.iter().find(|row| row.stage == self).expect("every stage has a row")
    }

    pub fn next(self, cursor: &Cursor) -> Option<Self> {
        match self.row().next {
            Next::End => None,
            Next::Go(stage) => Some(stage),
            Next::Choose { repair, passed } => Some(if cursor.repair { repair } else { passed }),
            Next::Optional { stages, usual } => {
                cursor.detour.filter(|stage| stages.contains(stage)).or(usual)
            }
        }
    }
}

impl Execution {
    pub fn name(&self) -> String {
        format!("{}-r{}-a{}-{}", self.task, self.revision, self.attempt, self.workflow.name())
    }
}

impl Cursor {
    pub fn new(execution: Execution, branches: usize) -> Self {
        let branches = (0..branches).collect();
        Self { execution, branches, round: 0, repair: false, wait: 0, detour: None }
    }
}
