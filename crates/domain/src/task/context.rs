//! What a task is made from, what it still lacks, and what its owner has decided.

use crate::language::folded;
use serde::{Deserialize, Serialize};

use crate::compose::Amendment;
use crate::content::Deliverable;
use crate::id::{ChatId, PersonId, TaskId};
use crate::link::{Link, links_in};
use crate::notice::Notice;
use crate::request::Request;
use crate::ruling::Ruling;

/// Where the facts come from, beyond the conversation in the task's own chat.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sources {
    /// For a private request: the group whose conversation is meant.
    pub group: Option<Group>,
    /// Messages that the request points at. Forwarded ones take the place of the chat's
    /// conversation.
    pub quoted: Vec<String>,
    pub additions: Vec<Addition>,
    /// The end of the conversation in Unix milliseconds, where that is later than the asking.
    pub until: Option<i64>,
    /// The finished attempt of another task whose brief this one starts from.
    pub inherited: Option<Basis>,
    pub pointed: Vec<Pointer>,
}

/// What a person has pointed the bot at. It is read in their name, whoever owns the task by then.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pointer {
    pub by: PersonId,
    pub links: Vec<Link>,
    /// Messages whose links and files are meant.
    pub messages: Vec<String>,
}

impl Sources {
    pub fn point(&mut self, by: &PersonId, words: &str, messages: &[String]) {
        // One more than can be read, so that the card says that there were more.
        let links: Vec<_> = links_in(words).take(crate::limits::SOURCES + 1).collect();
        if !links.is_empty() || !messages.is_empty() {
            self.pointed.push(Pointer { by: by.to_owned(), links, messages: messages.to_vec() });
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Group {
    pub id: ChatId,
    pub name: String,
}

/// Material typed on the card or added by command, already masked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Addition {
    pub by: PersonId,
    pub at: i64,
    pub text: String,
}

/// The attempt under whose name a task's brief and drafts are kept.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Basis {
    pub task: TaskId,
    pub revision: u32,
    pub attempt: u32,
}

/// Something that must be known before work can start.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gap {
    Form,
    Topic,
    Material,
    /// Which of these groups a private request means.
    Group(Vec<Group>),
    /// The app lacks this scope, so the conversation must be forwarded or pasted.
    Scope(String),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Answers {
    /// A later message that says it all, in place of the first.
    pub request: Option<Box<Request>>,
    pub quoted: Vec<String>,
    pub deliverables: Vec<Deliverable>,
    pub topic: Option<String>,
    pub material: Option<String>,
    /// A chat's id. The task's own means no group.
    pub chat: Option<ChatId>,
}

/// Why the bot spoke up unasked.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Offer {
    pub topic: Option<String>,
    pub goal: Option<String>,
    pub materials: Vec<String>,
    pub next_step: Option<String>,
    /// The model's, in percent. `None` when rules alone decided.
    pub confidence: Option<u8>,
    /// When it was made, in Unix milliseconds.
    pub at: i64,
}

/// The plan as the owner sees it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preview {
    pub title: String,
    pub messages: usize,
    pub facts: usize,
    /// Days, as `2026-10-12 – 2026-10-13`.
    pub period: Option<String>,
    pub unread: usize,
    /// Work in the brief with no owner or no date.
    pub loose_actions: usize,
    pub outline: Vec<String>,
    /// The first few that the owner has not ruled on.
    pub disputes: Vec<Dispute>,
    pub more_disputes: usize,
    /// How the optional stages went.
    pub stages: Vec<Notice>,
    /// Each view of a debate in a line, and then its verdict.
    pub debate: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dispute {
    pub subject: String,
    pub sides: Vec<Side>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Side {
    pub value: String,
    pub speaker: String,
    pub quote: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Decisions {
    pub rulings: Vec<Ruling>,
    pub outline: Option<Amendment>,
}

/// What the owner chose for one dispute of the preview.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    Open,
    Side(usize),
    Typed(String),
}

impl Preview {
    /// For answers that were typed in the chat, each a value or the name of whoever gave it. `None`
    /// if one could be for several sides, or for none.
    pub fn choices(&self, answers: &[String]) -> Option<Vec<Choice>> {
        let mut choices = vec![Choice::Open; self.disputes.len()];
        for answer in answers.iter().map(|answer| answer.trim()).filter(|own| !own.is_empty()) {
            let is_meant = |side: &Side| {
                [&side.value, &side.speaker].iter().any(|own| folded(own) == folded(answer))
            };
            let meant = self.disputes.iter().enumerate().flat_map(|(at, dispute)| {
                let sides = dispute.sides.iter().enumerate();
                sides.filter(|(_, side)| is_meant(side)).map(move |(side, _)| (at, side))
            });
            match (&meant.collect::<Vec<_>>()[..], &mut choices[..]) {
                (&[(at, side)], choices) => choices[at] = Choice::Side(side),
                ([], [only]) => *only = Choice::Typed(answer.to_owned()),
                _ => return None,
            }
        }
        Some(choices)
    }
}

impl Gap {
    pub fn wants_material(&self) -> bool {
        matches!(self, Self::Material | Self::Scope(_))
    }
}
