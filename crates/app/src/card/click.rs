//! A click, and the act that it stands for.

use std::collections::BTreeMap;

use domain::content::Deliverable;
use domain::guard::injection::{Verdict, screen};
use domain::guard::personal;
use domain::id::ChatId;
use domain::language::excerpt;
use domain::limits::{ADDITION_CHARS, VALUE_CHARS};
use domain::task::{Act, Answers, Charge, Choice};
use serde::{Deserialize, Serialize};

pub(crate) const FORM: &str = "form";
pub(crate) const TOPIC: &str = "topic";
pub(crate) const MATERIAL: &str = "material";
pub(crate) const GROUP: &str = "group";
pub(crate) const OUTLINE: &str = "outline";
pub(crate) const ADDITION: &str = "addition";
pub(crate) const PERSON: &str = "person";
pub(crate) const PART: &str = "part";
pub(crate) const ALL: &str = "all";
/// How many disputes one card asks about.
pub(crate) const DISPUTES: usize = 5;
pub(crate) const ANSWER_FIELD: &str = "answer";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Click {
    pub op: Op,
    /// Or whatever else the op is about.
    pub task: String,
    /// The task's turn when the card was drawn.
    pub turn: u32,
    /// The card was streaming, so the click's answer cannot redraw it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub streaming: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Op {
    Confirm,
    Proceed,
    Add,
    Assign,
    Accept,
    Decline,
    Claim,
    Allow,
    Deny,
    Pause,
    Resume,
    Digest,
    Cancel,
    Ignore,
    Archive,
    Deck,
    Revise,
    Follow,
    Dismiss,
    Undo,
    // The rest are about the person who clicks, and about no task.
    Raise,
    Lower,
    Unfocus,
    Onboard,
    Done,
    Erase,
    Approve,
    Reject,
    Answer,
    Tasks,
    Vote,
    Login,
}

/// What a form held, by the names of its controls.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Fields(pub BTreeMap<String, String>);

pub(crate) fn side_field(dispute: usize) -> String {
    format!("side{}", dispute + 1)
}

pub(crate) fn value_field(dispute: usize) -> String {
    format!("value{}", dispute + 1)
}

pub(crate) fn value_of(deliverable: Deliverable) -> String {
    format!("{deliverable:?}").to_lowercase()
}

impl Fields {
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    /// The callback has no key to the vault.
    fn typed(&self, name: &str) -> Option<String> {
        Some(personal::redact(&excerpt(self.get(name)?, ADDITION_CHARS)))
    }

    fn deliverables(&self, name: &str) -> Vec<Deliverable> {
        let chosen = |deliverable: &Deliverable| {
            self.get(name).is_some_and(|value| value == ALL || value == value_of(*deliverable))
        };
        Deliverable::ALL.into_iter().filter(chosen).collect()
    }

    fn choice(&self, dispute: usize) -> Choice {
        let side = self.get(&side_field(dispute)).and_then(|side| side.parse().ok());
        let typed = self.typed(&value_field(dispute)).map(Choice::Typed);
        typed.or(side.map(Choice::Side)).unwrap_or(Choice::Open)
    }

    pub(crate) fn instruct_the_bot(&self) -> bool {
        self.0.values().any(|text| screen(&excerpt(text, ADDITION_CHARS)).verdict == Verdict::Block)
    }
}

impl Op {
    /// `None` where the form lacks what the act needs.
    pub(crate) fn act(self, fields: &Fields) -> Option<Act> {
        Some(match self {
            Self::Confirm => Act::Confirm(Answers {
                deliverables: fields.deliverables(FORM),
                topic: fields.typed(TOPIC).map(|topic| excerpt(&topic, VALUE_CHARS)),
                material: fields.typed(MATERIAL),
                chat: fields.get(GROUP).map(ChatId::from),
                ..Answers::default()
            }),
            Self::Proceed => Act::Proceed {
                choices: (0..DISPUTES).map(|dispute| fields.choice(dispute)).collect(),
                outline: fields.typed(OUTLINE),
            },
            Self::Add => Act::Add(fields.typed(ADDITION)?),
            Self::Assign => Act::Assign(Charge {
                person: fields.get(PERSON)?.into(),
                part: <[_; 1]>::try_from(fields.deliverables(PART)).ok().map(|[part]| part),
            }),
            Self::Accept => Act::Accept,
            Self::Decline => Act::Decline,
            Self::Claim => Act::Claim,
            Self::Allow => Act::Allow,
            Self::Deny => Act::Deny,
            Self::Pause => Act::Pause,
            Self::Resume => Act::Resume,
            Self::Digest => Act::Digest,
            Self::Cancel => Act::Cancel,
            Self::Ignore => Act::Ignore,
            Self::Archive => Act::Archive,
            Self::Deck => Act::MakeDeck,
            Self::Revise => Act::Revise(fields.typed(ADDITION)?),
            Self::Follow => Act::Follow,
            Self::Dismiss => Act::Dismiss,
            Self::Undo => Act::Undo,
            Self::Raise
            | Self::Lower
            | Self::Unfocus
            | Self::Onboard
            | Self::Done
            | Self::Erase
            | Self::Approve
            | Self::Reject
            | Self::Answer
            | Self::Tasks
            | Self::Vote
            | Self::Login => return None,
        })
    }
}
