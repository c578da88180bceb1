//! The memory that every feature shares. Each group has one, and so has each person.

mod answers;
mod cards;
mod commands;
mod importing;
mod knowledge;
mod messages;
mod notes;
mod search;
mod skills;
mod summaries;

pub(crate) use answers::{GROUPS, answer_search, find, related};
pub(crate) use commands::{
    change_skill, discard, forget, join_workspace, list_documents, list_skills, of, remember, show,
    start_import, tell,
};
pub(crate) use importing::{import, last_refusal};
pub(crate) use knowledge::Knowledge;
pub use knowledge::{NewDocument, add_document};
pub(crate) use messages::{Arriving, Messages, Remembered, Triaged};
pub use search::{Hit, Query, search};
pub(crate) use skills::Skills;
pub(crate) use summaries::Summaries;

use crate::Result;
use crate::ports::Chat;
use crate::settings::Policy;
use crate::store::Db;
use crate::wording::Refused;
use domain::id::{ChatId, PersonId};

/// What was asked for, or why not.
pub(crate) type Allowed<T> = Result<std::result::Result<T, Refused>>;

/// The memory as one person reaches it: in a group, or in private.
pub(crate) struct Memory<'a> {
    pub db: &'a Db,
    pub chat: &'a dyn Chat,
    pub policy: &'a Policy,
    pub person: &'a PersonId,
    pub group: Option<&'a ChatId>,
}

impl Memory<'_> {
    pub fn scope(&self) -> ChatId {
        self.group.cloned().unwrap_or_else(|| self.person.chat())
    }

    fn is_operator(&self) -> bool {
        self.policy.admins.iter().any(|admin| admin == self.person)
    }

    /// Whether they may change what others have put here.
    pub async fn is_in_charge(&self) -> Result<bool> {
        let Some(group) = self.group.filter(|_| !self.is_operator()) else { return Ok(true) };
        match self.chat.admins(group).await {
            Err(error) if !error.is_passing() => Ok(false),
            admins => Ok(admins?.iter().any(|admin| admin == self.person)),
        }
    }
}
