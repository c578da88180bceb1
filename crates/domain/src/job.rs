//! The jobs that run in a workflow step, and not in dispatch.

use serde::{Deserialize, Serialize};

use crate::chat::{Incoming, Message};
use crate::id::{ChatId, PersonId, TaskId};
use crate::personal_drafts::{Period, Reader};
use crate::tools::ToolRequest;

/// Work that needs a model, a download or the blobs. A task that is never shown carries it to a step.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StepJob {
    /// Transcribe this voice message.
    Listen(Box<Incoming>),
    /// Take the upload that the task quotes as the chat's template.
    AdoptTemplate,
    /// Decide between two levels for a message.
    Arbitrate(Mark),
    /// Put a model's replies into a card that has been sent.
    Suggest {
        card_id: String,
        shown: Shown,
    },
    Push(Mark),
    /// `first` is the look that follows the person's asking, and answers it.
    Calendar {
        first: bool,
    },
    Draft {
        text: String,
        reader: Option<Reader>,
    },
    Clarify {
        text: String,
    },
    Report(Period),
    Growth,
    /// With `quiet`, nothing is said when nothing is overdue.
    Overdue {
        quiet: bool,
    },
    /// Its links, and the upload that it quotes, are in the task's sources.
    Import {
        text: String,
    },
    Search {
        text: String,
    },
    /// Drop the conversation that this task gathered.
    Prune {
        task: TaskId,
    },
    Erase,
    /// Take this message out of the tasks that read it.
    Recall(Recalled),
    /// Take out of this task what it is still marked for.
    Forget {
        task: TaskId,
    },
    /// Say whether the last of these messages changes what this task delivered.
    Judge {
        task: TaskId,
        /// Each with its sender's id.
        talk: Vec<(PersonId, Message)>,
    },
    /// Check the messages sent while this task ran for corrections.
    CatchUp {
        task: TaskId,
    },
    /// Answer, or find what is asked for in, the words of the task's request.
    Converse(Opening),
    /// One turn of a request to the tools.
    Tools(Box<ToolRequest>),
    /// The write of this approval.
    Carry {
        approval: String,
    },
    /// List the tools, asking each MCP server for its own.
    Toolbox,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recalled {
    pub message_id: String,
    /// Its sender and its stamp, if it was remembered.
    pub heard: Option<(PersonId, i64)>,
    /// A hash of its words, if it was a command.
    pub order: Option<String>,
    pub may_be_masked: bool,
}

/// A remembered message: its chat, and when it was heard there. No two share both.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Mark {
    pub chat_id: ChatId,
    pub stamp: i64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shown {
    /// `flurry` is true if it is the one that suggests ending focus.
    Alert { mark: Mark, flurry: bool },
    /// Of the session that began then.
    Recovery { from: i64 },
}

impl std::fmt::Display for Mark {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}/{}", self.chat_id, self.stamp)
    }
}

impl Mark {
    pub fn read(text: &str) -> Option<Self> {
        let (chat_id, stamp) = text.rsplit_once('/')?;
        Some(Self { chat_id: chat_id.into(), stamp: stamp.parse().ok()? })
    }
}

/// Which call comes first. Only the router can start anything, and it never sees the chat, so
/// nothing in the chat or in a source can make the bot act.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Opening {
    Route,
    /// The answerer may hand the words to the router.
    AnswerOrRoute,
    Answer,
    /// The group's record is brought up to date, and shown if someone asked in the chat.
    Record,
}
