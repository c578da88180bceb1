//! What focus keeps about a person.

use std::collections::{BTreeMap, BTreeSet};

use domain::chat::Incoming;
use domain::id::{ChatId, PersonId};
use domain::language::Language;
use domain::task::Group;
use domain::triage::{MessageContext, SenderRole};
use serde::{Deserialize, Serialize};

/// In a group this small, or after this many exchanges, a sender is a peer.
const TEAM: u32 = 30;
const ACQUAINTED: u32 = 3;

/// All that judging needs of one person, so that it reads nothing of theirs.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct FocusState {
    pub from: i64,
    pub until: i64,
    /// The recovery card has gone.
    pub ended: bool,
    pub working_on: String,
    pub language: Language,
    pub members: u32,
    pub circle: Contacts,
    /// Exchanges in the last week, by open id.
    pub contacts: BTreeMap<PersonId, u32>,
}

impl FocusState {
    pub fn covers(&self, sent_at: i64) -> bool {
        sent_at <= self.until && (!self.ended || sent_at >= self.from)
    }

    pub fn setting(&self, person: &PersonId, message: &Incoming) -> MessageContext<'_> {
        let sender = &message.sender_id;
        let contacts = self.contacts.get(sender).copied();
        let is_close = self.members <= TEAM || contacts >= Some(ACQUAINTED);
        let usual = if is_close { SenderRole::Peer } else { SenderRole::Occasional };
        MessageContext {
            role: self.circle.roles.get(sender).copied().unwrap_or(usual),
            direct: self.members == 2,
            members: self.members,
            mentioned: message.mentions.contains(person),
            broadcast: message.broadcast,
            whitelisted: self.circle.whitelist.contains(sender),
            working_on: &self.working_on,
            contacts,
            shift: self.circle.shifts.get(sender).copied().unwrap_or_default(),
        }
    }
}

/// Who matters to a person, by open id.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Contacts {
    pub whitelist: BTreeSet<PersonId>,
    pub roles: BTreeMap<PersonId, SenderRole>,
    /// From their feedback.
    pub shifts: BTreeMap<PersonId, f32>,
}

/// A focus session.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct FocusSession {
    /// It is known by this.
    pub from: i64,
    pub until: i64,
    pub working_on: String,
    pub groups: Vec<Group>,
    /// Once it has ended: the last stamp in each group that the recovery card covers.
    pub read_to: BTreeMap<ChatId, i64>,
}

impl Contacts {
    pub fn people(&self) -> BTreeSet<&PersonId> {
        self.whitelist.iter().chain(self.roles.keys()).collect()
    }
}
