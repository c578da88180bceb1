//! Office tools. One reaches the world only through its [`Gate`], and only the guard can make that.

use std::sync::Arc;

use async_trait::async_trait;
use domain::guard::rules::{Permission, Risk};
use domain::material::Unreadable;
use domain::tools::{Change, Fault, Finding, Topic};
use serde_json::Value;

use super::gate::Gate;
use crate::Error;

/// One call that a tool may make.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Api {
    /// Feishu's, as `METHOD path` with `*` for each id, in the asker's name.
    Read(&'static str),
    Write(&'static str),
    WriteAsApp(&'static str),
    Tables,
    Documents,
    Calendar,
    Actions,
    Web,
    ReadMail,
    SendMail,
    SendFile,
    AskServer,
    TellServer,
}

#[derive(Debug, Clone)]
pub struct Spec {
    pub name: String,
    /// In Chinese and in English.
    pub title: [String; 2],
    pub topic: Topic,
    pub risk: Risk,
    pub permission: Permission,
    pub apis: &'static [Api],
    /// Of its arguments. Its descriptions are what a model knows of the tool.
    pub schema: Value,
}

#[derive(Debug)]
pub enum Stop {
    /// The names of arguments that only the asker can give.
    Missing(Vec<String>),
    /// Several things fit, and the asker must pick one.
    Several(Vec<String>),
    Fault(Fault),
    /// In a write, a passing fault leaves it unknown whether that was made.
    Failed(Error),
}

pub type Attempt<T> = Result<T, Stop>;

pub enum Prepared {
    Found(Finding),
    Change(Change),
}

#[async_trait]
pub trait Tool: Send + Sync {
    fn spec(&self) -> &Spec;

    /// Its arguments, if the asker's words are so plain that no model is needed.
    fn guess(&self, gate: &Gate, words: &str) -> Option<Value>;

    /// Reads, or works out a change. The gate lets no write through yet.
    async fn prepare(&self, gate: &Gate, arguments: Value) -> Attempt<Prepared>;

    /// Makes the change that was approved. It is called at most once.
    async fn commit(&self, gate: &Gate, plan: Value) -> Attempt<Finding>;
}

#[async_trait]
pub trait Toolbox: Send + Sync {
    fn own(&self) -> &[Arc<dyn Tool>];

    /// Those of an MCP server that the settings name.
    async fn of_server(&self, name: &str) -> Attempt<Vec<Arc<dyn Tool>>>;
}

impl Api {
    pub fn writes(self) -> bool {
        matches!(
            self,
            Self::Write(_)
                | Self::WriteAsApp(_)
                | Self::SendMail
                | Self::SendFile
                | Self::TellServer
        )
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Unreadable> for Stop {
    fn from(why: Unreadable) -> Self {
        Self::Fault(why.into())
    }
}
