//! Everything that a queue can be asked to do, now or on a timer.

use domain::chat::{Happening, Incoming, Place};
use domain::content::look::Look;
use domain::id::{ChatId, PersonId, TaskId};
use domain::job::{Mark, StepJob};
use domain::language::Language;
use domain::personal_command::PersonalCommand;
use domain::stage::Cursor;
use domain::tools::{ApprovalNews, ToolRequest};
use domain::triage::Level;
use serde::{Deserialize, Serialize};

use crate::card::Card;
use crate::people::FocusState;
use crate::ports::{Expect, Item, Key, Write};

pub(crate) const TIMER: &str = "timer#";

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Job {
    Read(Incoming),
    Reply {
        place: Place,
        text: String,
    },
    /// A message again, with what the model made of it.
    Routed {
        message: Box<Incoming>,
        routed: domain::conversation::Routed,
    },
    /// Words that notify these people.
    Call {
        place: Place,
        people: Vec<PersonId>,
        text: String,
    },
    /// A card that a recall can take back.
    Answer {
        place: Place,
        card: Card,
        task: TaskId,
        /// Otherwise more is coming.
        is_whole: bool,
    },
    /// A card that belongs to no task.
    Show {
        place: Place,
        card: Card,
    },
    /// Tells whoever waits that a job was given up.
    Apologise {
        place: Place,
        language: Language,
    },
    React {
        message_id: String,
    },
    Note {
        chat_id: ChatId,
        happening: Happening,
    },
    LearnAdmins {
        chat_id: ChatId,
    },
    ShowCard {
        task: TaskId,
    },
    Start(Cursor),
    Adopt(Adoption),
    Watch {
        person: PersonId,
        watcher: FocusState,
    },
    Unwatch {
        person: PersonId,
        from: i64,
        until: i64,
        read_to: i64,
    },
    /// Passes a message on to more people than one commit can reach.
    Tell {
        stamp: i64,
        people: Vec<PersonId>,
    },
    /// With no level, the rule's stands.
    Settle {
        stamp: i64,
        person: PersonId,
        level: Option<Level>,
    },
    Compact,
    Forget {
        person: PersonId,
    },
    Prune {
        task: TaskId,
    },
    Vote {
        poll: String,
        voter: String,
        option: usize,
    },
    /// A hidden task that nobody asked for or waits on.
    Run(Box<StepJob>),
    Personal(Box<PersonalJob>),
    /// These three are in the queue of the person who logs in for a task.
    Login {
        task: TaskId,
    },
    AwaitLogin,
    AfterLogin {
        task: TaskId,
    },
}

/// Done in a person's own queue, with their profile at hand.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PersonalJob {
    /// With a group, it is about that group and answered there.
    Command {
        command: PersonalCommand,
        language: Option<Language>,
        group: Option<ChatId>,
    },
    Alert(Mark),
    /// Held messages that the recovery card came too early for.
    Late(Vec<Mark>),
    EndFocus {
        from: i64,
        waited: bool,
    },
    /// A calendar event has begun.
    Appointment {
        from: i64,
        until: i64,
        title: String,
    },
    LookAtCalendar,
    Schedule(u32),
    Approval(String, ApprovalNews),
    /// Opens a request to the tools that no message made.
    Tools(Box<ToolRequest>),
    /// Words from the site, to be carried out in this group.
    Request {
        group: ChatId,
        text: String,
    },
}

impl PersonalJob {
    pub fn job(self) -> Job {
        Job::Personal(Box::new(self))
    }
}

/// What came of a call to use an upload as the template. The chat's drain applies it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Adoption {
    pub chat_id: ChatId,
    /// The message that carries the file.
    pub upload: String,
    /// `None` if it was unfit.
    pub look: Option<Box<Look>>,
    pub asked_at: i64,
}

fn timer_key(queue: &ChatId, name: &str) -> Key {
    Key::new(super::partition(queue), format!("{TIMER}{name}"))
}

impl Job {
    /// At the end of the queue.
    pub fn now(self, queue: &ChatId, now: i64) -> Write {
        self.due(queue, now, now)
    }

    /// It holds up its queue until then.
    pub fn due(self, queue: &ChatId, now: i64, due: i64) -> Write {
        // Feishu's idempotency key is made from the name, and is the whole app's.
        let name = hex::encode(rand::random::<[u8; 8]>());
        super::enqueue(queue, &name, self, now, due)
    }

    /// A timer, in the place of any other of that name. The sweep rings it.
    pub fn at(&self, queue: &ChatId, name: &str, at: i64) -> Write {
        Item::new(timer_key(queue, name), self).due_at(at).put(Expect::Anything)
    }

    /// Whether this is the sort key of a [`Job::Prune`] timer, which is named after its task.
    pub fn prunes(sort: &str) -> bool {
        let digits = sort.strip_prefix(TIMER).and_then(|name| name.strip_prefix('t'));
        digits.is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
    }

    pub fn call_off(queue: &ChatId, name: &str) -> Write {
        Write::delete(timer_key(queue, name))
    }
}
