//! Who acts on a task, and why an act was refused.

use domain::id::{PersonId, TaskId};
use domain::language::Language;
use domain::task::{Act, Actor, Event, Refusal, Standing, Task};

use crate::chats::Rosters;
use crate::store::Db;
use crate::wording::Reply;
use crate::{Error, Result};

/// Every task, with its event log.
pub struct Tasks<'a>(pub &'a Db);

impl Tasks<'_> {
    /// Acts as the operator, who may do whatever an owner may. A refusal comes back in English.
    pub async fn operate(&self, id: &TaskId, act: Act) -> Result<Task> {
        match self.apply(id, &Event::Acted { by: Actor::operator(), turn: None, act }).await? {
            (task, None) => Ok(task),
            (task, Some(why)) => Err(Error::fatal(self.explain(&task, why, Language::En).await?)),
        }
    }

    pub(crate) async fn actor(&self, task: &Task, id: PersonId) -> Result<Actor> {
        // Being an admin matters only to a claim, which is also when the list is read.
        let is_admin = task.team.claimant.is_some()
            && Rosters(self.0).admins(&task.place.chat_id).await?.contains(&id);
        Ok(Actor { id, standing: if is_admin { Standing::Admin } else { Standing::Member } })
    }

    pub(crate) async fn explain(
        &self,
        task: &Task,
        why: Refusal,
        language: Language,
    ) -> Result<String> {
        let roster = Rosters(self.0).stored(&task.place.chat_id).await?;
        let owner = roster.names.get(&task.owner).map(String::as_str);
        Ok(Reply::Refused { why, owner }.words(language))
    }
}
