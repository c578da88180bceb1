//! A command with its arguments read.

use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use super::schedule::{self, ScheduledAction, When};
use super::table::{Found, Verb, find};
use crate::id::{PersonId, TaskId};
use crate::language::{excerpt, folded};
use crate::limits::{
    ADDITION_CHARS, DRAFT_CHARS, FOCUS_MINUTES, IMPORT_CHARS, NOTE_CHARS, QUERY_CHARS, VALUE_CHARS,
};
use crate::memory::notes::Level;
use crate::personal_drafts::{Period, Reader};
use crate::triage::SenderRole;

const WORK_CHARS: usize = 100;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PersonalCommand {
    Focus {
        minutes: Option<u32>,
        working_on: String,
    },
    FocusOff,
    FocusStatus,
    Whitelist(Vec<PersonId>),
    /// Off the whitelist, and with no role.
    Unlist(Vec<PersonId>),
    Role(Vec<PersonId>, SenderRole),
    People,
    Digest,
    /// About the latest messages that hold these words.
    Why(String),
    Feedback {
        message: String,
        raise: bool,
    },
    Buzz(bool),
    Push(Option<String>),
    Calendar(bool),
    Draft {
        text: String,
        reader: Option<Reader>,
    },
    Clarify(String),
    Report(Period),
    Onboard,
    /// The five answers, in order. The second is an open id.
    Onboarded([String; 5]),
    Growth,
    Remind(When, ScheduledAction),
    Schedules,
    Unschedule(u32),
    Overdue,
    /// An action of a brief, as `task/fact`.
    Done(String),
    Remember {
        level: Option<Level>,
        text: String,
    },
    Forget(String),
    Context,
    Workspace(Option<String>),
    Import(String),
    Search(String),
    Documents,
    Discard(String),
    Skills,
    EditSkill(u32, String),
    DropSkill(u32),
    Erase,
    /// The click on the card that was shown at this time.
    Erased(i64),
    /// Only dispatch can find what it is about, so it is never run as it is.
    Do(String),
    Approvals,
    Toolbox,
    /// With no name, it asks which there are.
    Model(String),
    /// Yes or no to the approval with this id.
    Decide(String, bool),
    /// To the question of the case with this id.
    Answer(String, String),
    /// Feishu tasks from the actions of this task.
    Assign(TaskId),
    /// A poll's chat, its id and an option's position, with slashes between.
    Vote(String),
}

/// Why a command cannot be carried out as it was typed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    /// It lacks its text, its number or its person.
    Incomplete(Verb),
    /// Over this many characters.
    TooLong(usize),
    Duration,
    NoTime,
    /// Some of its words of time were not understood.
    UnsureTime,
    PastTime,
}

pub struct Context<'a> {
    /// The open ids of the people whom the message mentions.
    pub people: &'a [PersonId],
    pub now: DateTime,
}

const READERS: [(Reader, &str); 3] = [
    (Reader::Superior, "老板 上级 领导 boss manager superior"),
    (Reader::Peer, "同事 colleague peer"),
    (Reader::Report, "下属 report"),
];
const ROLES: [(SenderRole, &str); 3] = [
    (SenderRole::Superior, "上级 老板 领导 manager boss superior"),
    (SenderRole::Vip, "客户 重要联系人 client customer vip"),
    (SenderRole::Peer, "同事 colleague peer"),
];
const LEVELS: [(Level, &str); 6] = [
    (Level::Enterprise, "公司 企业 company enterprise"),
    (Level::Workspace, "工作区 workspace"),
    (Level::Department, "部门 department"),
    (Level::Session, "本次 这次 会话 now session"),
    (Level::Group, "本群 群 group"),
    (Level::User, "个人 住我 下我 user me"),
];

impl<'a> Found<'a> {
    /// The kind that its words name or, after a slash, that its text begins with; and the text left.
    fn kind<T: Copy>(&self, kinds: &[(T, &str)]) -> (Option<T>, &'a str) {
        let parts = |c: char| c.is_whitespace() || ":：".contains(c);
        let (first, after) = self.rest.split_once(parts).unwrap_or((self.rest, ""));
        let first = folded(first);
        let names = |cue: &str| match (self.head.is_empty(), cue.is_ascii()) {
            (true, _) => first == cue,
            (false, true) => self.head.split(parts).any(|word| word == cue),
            (false, false) => self.head.contains(cue),
        };
        match kinds.iter().find(|(_, cues)| cues.split(' ').any(names)) {
            Some((kind, _)) if self.head.is_empty() => {
                (Some(*kind), after.trim_start_matches(parts))
            }
            found => (found.map(|(kind, _)| *kind), self.rest),
        }
    }

    fn is_off(&self) -> bool {
        let said = if self.head.is_empty() { &folded(self.rest) } else { &self.head };
        let off = ["关", "取消", "退出", "off", "leave", "turn off"];
        off.iter()
            .any(|cue| if self.head.is_empty() { said.trim() == *cue } else { said.contains(cue) })
    }

    fn text(&self, text: &str, most: usize) -> Result<String, Flaw> {
        match text.trim() {
            "" | "…" => Err(Flaw::Incomplete(self.verb)),
            text if text.chars().nth(most).is_some() => Err(Flaw::TooLong(most)),
            text => Ok(text.to_owned()),
        }
    }

    /// The number that its text begins with, and what follows.
    fn number(&self) -> Result<(u32, &'a str), Flaw> {
        let rest = self.rest.trim_start_matches('#');
        let (digits, after) =
            rest.split_at(rest.find(|c: char| !c.is_numeric()).unwrap_or(rest.len()));
        let number = folded(digits).parse().map_err(|_| Flaw::Incomplete(self.verb))?;
        Ok((number, after.trim_start_matches([':', '：'])))
    }

    fn focus(&self) -> Result<PersonalCommand, Flaw> {
        let (minutes, work) = match schedule::leading_minutes(self.rest) {
            Some((minutes, _)) if !(1..=i64::from(FOCUS_MINUTES)).contains(&minutes) => {
                return Err(Flaw::Duration);
            }
            Some((minutes, work)) => (Some(minutes as u32), work),
            None => (None, self.rest),
        };
        let work = work.trim_matches(|c: char| c.is_whitespace() || ":：,，.。".contains(c));
        let work = work.strip_prefix("on ").unwrap_or(if work == "on" { "" } else { work });
        Ok(PersonalCommand::Focus { minutes, working_on: excerpt(work, WORK_CHARS) })
    }
}

impl PersonalCommand {
    /// `None` if the text is no command of the table.
    pub fn read(text: &str, context: &Context) -> Option<Result<Self, Flaw>> {
        find(text.trim()).map(|found| Self::of(&found, context))
    }

    fn of(found: &Found, context: &Context) -> Result<Self, Flaw> {
        let (rest, incomplete) = (found.rest, Flaw::Incomplete(found.verb));
        let people =
            || Some(context.people.to_vec()).filter(|ids| !ids.is_empty()).ok_or(incomplete);
        Ok(match found.verb {
            Verb::Focus => found.focus()?,
            Verb::FocusOff => Self::FocusOff,
            Verb::FocusStatus => Self::FocusStatus,
            Verb::Whitelist if rest.is_empty() && context.people.is_empty() => Self::People,
            Verb::Whitelist => Self::Whitelist(people()?),
            Verb::Unlist => Self::Unlist(people()?),
            Verb::People => Self::People,
            Verb::Role => Self::Role(people()?, found.kind(&ROLES).0.ok_or(incomplete)?),
            Verb::Digest => Self::Digest,
            Verb::Why => Self::Why(excerpt(rest, QUERY_CHARS)),
            Verb::Buzz => Self::Buzz(!found.is_off()),
            Verb::Calendar => Self::Calendar(!found.is_off()),
            Verb::Push if found.is_off() => Self::Push(None),
            Verb::Push => {
                Self::Push(Some(address(&found.text(rest, NOTE_CHARS)?).ok_or(incomplete)?))
            }
            Verb::Draft => {
                let (reader, text) = found.kind(&READERS);
                Self::Draft { text: found.text(text, DRAFT_CHARS)?, reader }
            }
            Verb::Clarify => Self::Clarify(found.text(rest, DRAFT_CHARS)?),
            Verb::Report => {
                Self::Report(Period::named_in(&folded(&format!("{}{rest}", found.head))))
            }
            Verb::Onboard => Self::Onboard,
            Verb::Growth => Self::Growth,
            Verb::Remind => {
                let (when, duty) = schedule::read(&found.text(rest, NOTE_CHARS)?, context.now)?;
                Self::Remind(when, duty)
            }
            Verb::Schedules => Self::Schedules,
            Verb::Unschedule => Self::Unschedule(found.number()?.0),
            Verb::Overdue => Self::Overdue,
            Verb::Remember => {
                let (level, text) = found.kind(&LEVELS);
                Self::Remember { level, text: found.text(text, NOTE_CHARS)? }
            }
            Verb::Forget => Self::Forget(found.text(rest, NOTE_CHARS)?),
            Verb::Context => Self::Context,
            Verb::Workspace if found.is_off() => Self::Workspace(None),
            Verb::Workspace => Self::Workspace(Some(found.text(rest, VALUE_CHARS)?)),
            // It may reply to a file.
            Verb::Import if rest.is_empty() => Self::Import(String::new()),
            Verb::Import if found.head.contains("wiki") && !rest.contains("http") => {
                return Err(incomplete);
            }
            Verb::Import => Self::Import(found.text(rest, IMPORT_CHARS)?),
            Verb::Search => Self::Search(found.text(rest, QUERY_CHARS)?),
            Verb::Documents => Self::Documents,
            Verb::Discard => Self::Discard(found.text(rest, QUERY_CHARS)?),
            Verb::Skills => Self::Skills,
            Verb::EditSkill => {
                let (number, markdown) = found.number()?;
                Self::EditSkill(number, found.text(markdown, NOTE_CHARS)?)
            }
            Verb::DropSkill => Self::DropSkill(found.number()?.0),
            Verb::Erase => Self::Erase,
            Verb::Do => Self::Do(found.text(rest, ADDITION_CHARS)?),
            Verb::Approvals => Self::Approvals,
            Verb::Toolbox => Self::Toolbox,
            Verb::Model => {
                Self::Model(excerpt(&folded(rest.trim_end_matches(['。', '.'])), VALUE_CHARS))
            }
        })
    }

    /// For one that was built from a form, and not read from words.
    pub fn flaw(&self) -> Option<Flaw> {
        let (verb, text, most) = match self {
            Self::Focus { minutes: Some(minutes), .. }
                if !(1..=FOCUS_MINUTES).contains(minutes) =>
            {
                return Some(Flaw::Duration);
            }
            Self::Focus { working_on, .. } if !working_on.trim().is_empty() => {
                (Verb::Focus, working_on, WORK_CHARS)
            }
            Self::Draft { text, .. } => (Verb::Draft, text, DRAFT_CHARS),
            Self::Clarify(text) => (Verb::Clarify, text, DRAFT_CHARS),
            Self::Import(text) => (Verb::Import, text, IMPORT_CHARS),
            _ => return None,
        };
        Found { verb, head: String::new(), rest: "" }.text(text, most).err()
    }

    /// Whether it is about the chat that it was said in, and answered there. The rest are private.
    pub fn is_of_the_chat(&self) -> bool {
        use PersonalCommand::*;
        matches!(
            self,
            Remember { .. }
                | Forget(_)
                | Context
                | Workspace(_)
                | Import(_)
                | Search(_)
                | Documents
        ) || matches!(self, Discard(_) | Skills | EditSkill(..) | DropSkill(_) | Model(_) | Toolbox)
    }

    /// The words in it that are kept, or shown to a model.
    pub fn texts(&mut self) -> Vec<&mut String> {
        use PersonalCommand::*;
        match self {
            Focus { working_on: text, .. } | Draft { text, .. } | Remember { text, .. } => {
                vec![text]
            }
            Clarify(text) | Search(text) | Forget(text) | Why(text) | EditSkill(_, text) => {
                vec![text]
            }
            Remind(_, ScheduledAction::Say(text)) | Workspace(Some(text)) => vec![text],
            Onboarded([department, _, rest @ ..]) => rest.iter_mut().chain([department]).collect(),
            _ => Vec::new(),
        }
    }
}

/// Feishu may turn an address into `[label](address)`.
fn address(text: &str) -> Option<String> {
    let text = text.rsplit_once("](").map_or(text, |(_, link)| link.trim_end_matches(')'));
    let is_web = text.starts_with("https://") || text.starts_with("http://");
    (is_web && text.chars().all(|c| c.is_ascii_graphic())).then(|| text.to_owned())
}
