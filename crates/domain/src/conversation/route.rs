//! The router's reply, and what dispatch is told of it.

use jiff::civil::{Date, DateTime};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::content::Deliverable;
use crate::id::{PersonId, TaskId};
use crate::personal_command::When;
use crate::tools::Topic;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Answer,
    Ask,
    Ignore,
    Write,
    Revise,
    Export,
    Share,
    Tools,
    Reply,
    Remind,
    Schedule,
    Poll,
    Command,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Repeat {
    Daily,
    Workdays,
    Weekly,
    Monthly,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Route {
    pub action: Action,
    /// From 1, as the prompt lists them.
    pub task: Option<usize>,
    #[serde(default)]
    pub deliverables: Vec<Deliverable>,
    #[serde(default)]
    pub tools: Vec<String>,
    #[serde(default)]
    pub people: Vec<String>,
    #[serde(default)]
    pub at: String,
    /// The last day of one that recurs.
    #[serde(default)]
    pub until: String,
    /// `at` or `until` depends on something that only the chat can tell.
    #[serde(default)]
    pub look_up_time: bool,
    pub repeat: Option<Repeat>,
    /// The number of the schedule that this one takes the place of.
    pub replaces: Option<u32>,
    #[serde(default)]
    pub text: String,
    #[serde(default)]
    pub options: Vec<String>,
}

/// The days within which something recurs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Days {
    pub first: Date,
    pub last: Option<Date>,
}

impl Route {
    /// `None` unless it recurs.
    pub fn days(&self) -> Option<Days> {
        self.repeat?;
        Some(Days { first: self.at.parse().ok()?, last: self.until.parse().ok() })
    }

    /// `Ok(None)` is now.
    pub fn when(&self) -> Result<Option<When>, jiff::Error> {
        if self.at.is_empty() && self.repeat.is_none() {
            return Ok(None);
        }
        let at: DateTime = self.at.parse()?;
        Ok(Some(match self.repeat {
            None => When::Once(at),
            Some(Repeat::Daily) => When::Daily(at.time()),
            Some(Repeat::Workdays) => When::Workdays(at.time()),
            Some(Repeat::Weekly) => When::Weekly(at.weekday().to_monday_zero_offset(), at.time()),
            Some(Repeat::Monthly) => When::Monthly(at.day(), at.time()),
        }))
    }
}

/// What is to be done with a message. Dispatch does it with its sender's rights.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Routed {
    /// The model failed, or took it for messages among people.
    ByRules,
    /// A schedule or the site says it, and it has yet to be routed.
    #[serde(rename = "scheduled")]
    OnBehalf,
    Write(Vec<Deliverable>),
    Revise(Option<TaskId>),
    /// A slash command, and the task that it is about.
    Command(String, Option<TaskId>),
    Tools(Vec<Topic>),
    /// It answers what the bot asked.
    Reply,
    /// What settles the disputes that a task waits on. With nothing, they stay open.
    Ruling(TaskId, Vec<String>),
    Remind {
        when: Option<When>,
        days: Option<Days>,
        people: Vec<PersonId>,
        text: String,
        replaces: Option<u32>,
    },
    Schedule {
        when: When,
        days: Option<Days>,
        text: String,
        replaces: Option<u32>,
    },
    Poll(String, Vec<String>),
}
