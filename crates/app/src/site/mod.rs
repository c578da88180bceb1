//! What a person can see and do on the site. A task is reached only through [`Site::task`], which
//! checks that they are in its chat.

mod approvals;
mod audit;
mod connections;
mod dictation;
mod group;
mod listing;
mod memory;
mod messages;
mod personal;
mod sessions;
mod shares;

pub use approvals::{Approvals, approvals, decide};
pub use audit::{Audit, audit};
pub use connections::{
    Connections, bind_mailbox, colleague, connections, drop_mcp_token, mcp_visitor, new_mcp_token,
};
pub use dictation::{Dictated, dictation};
pub use group::{Answers, GroupRecord, Membership, membership};
pub use listing::{Listed, tasks};
pub use memory::{Conversation, Documents, Hits, Recollection, Remembered, Skills, memory, source};
pub use messages::{MessagePage, Reading, messages};
pub use personal::{Drafts, Focus, drafts, focus, send_command};
pub use sessions::{Visitor, begin_login, finish_login, log_out, visitor};
pub use shares::{Share, pin, revoke, share, share_of, shared_task, version_to_pin};

use std::collections::BTreeMap;
use std::sync::Arc;

use domain::chat::{Message, Place};
use domain::guard::injection::{Verdict, screen};
use domain::id::{ChatId, PersonId, TaskId};
use domain::language::Language;
use domain::limits::REQUESTS_PER_MINUTE;
use domain::request::Request;
use domain::task::{Act, Actor, Event, Group, Refusal, Task};

use crate::chats::{Chats, Rosters};

use crate::ports::{Blobs, Chat, Identity, Item, Key, MINUTE, Office, Recogniser};
use crate::relay::Relay;
use crate::settings::TaskDefaults;
use crate::store::{Db, task_id, until_unraced};
use crate::tasks::Tasks;
use crate::tokens::Tokens;
use crate::vault::Vault;
use crate::wording::Reply;
use crate::writeups::{TaskReader, attach_drafts};
use crate::{Result, rate, traces};

/// What was asked for, or why not in the person's own words.
pub type Answer<T> = std::result::Result<T, String>;

pub struct Site {
    pub db: Db,
    pub blobs: Arc<dyn Blobs>,
    pub chat: Arc<dyn Chat>,
    pub identity: Arc<dyn Identity>,
    pub office: Arc<dyn Office>,
    pub recogniser: Arc<dyn Recogniser>,
    pub vault: Vault,
    pub defaults: TaskDefaults,
    /// Its public address, with no slash at the end.
    pub origin: String,
    pub relay: Option<Relay>,
}

fn random_token() -> String {
    hex::encode(rand::random::<[u8; 24]>())
}

impl Site {
    /// `None` both when there is no such task and when it is not theirs to see.
    pub async fn task(&self, visitor: &Visitor, id: &TaskId) -> Result<Option<Task>> {
        let Some(task) = Tasks(&self.db).get(id).await?.filter(Task::is_visible) else {
            return Ok(None);
        };
        if !task.private {
            Rosters(&self.db)
                .look_for(&*self.chat, &task.place.chat_id, &visitor.id, MINUTE)
                .await?;
        }
        Ok(self.admits(&visitor.id, &task).await?.then_some(task))
    }

    async fn admits(&self, person: &PersonId, task: &Task) -> Result<bool> {
        if task.private {
            return Ok(task.owner == person);
        }
        Rosters(&self.db).is_member(&*self.chat, &task.place.chat_id, person).await
    }

    pub async fn groups(&self, visitor: &Visitor) -> Result<Vec<Group>> {
        Rosters(&self.db).groups_of(&*self.chat, &visitor.id).await
    }

    /// The names in a task's chat, by open id.
    pub async fn names(&self, task: &Task) -> Result<BTreeMap<PersonId, String>> {
        Ok(Rosters(&self.db).stored(&task.place.chat_id).await?.names)
    }

    pub fn relay_address(&self, task: &Task) -> Option<String> {
        Some(self.relay.as_ref()?.address(&task.id, self.db.now()))
    }

    pub fn reader<'a>(&'a self, task: &'a Task) -> TaskReader<'a> {
        TaskReader { db: &self.db, blobs: &*self.blobs, chat: &*self.chat, task }
    }

    /// A message that a task read, among its neighbours. A private task's owner gets nothing of a
    /// group that they have left.
    pub async fn neighbourhood(
        &self,
        visitor: &Visitor,
        task: &Task,
        message_id: &str,
    ) -> Result<Vec<Message>> {
        if let Some(group) = &task.sources.group
            && !Rosters(&self.db).is_member(&*self.chat, &group.id, &visitor.id).await?
        {
            return Ok(Vec::new());
        }
        self.reader(task).neighbourhood(message_id).await
    }

    /// Opens a task on a group's conversation. `None` if the visitor is not in that group.
    pub async fn start(
        &self,
        visitor: &Visitor,
        group: &ChatId,
        text: &str,
    ) -> Result<Option<Answer<Task>>> {
        if !Rosters(&self.db).is_member(&*self.chat, group, &visitor.id).await? {
            return Ok(None);
        }
        let typed = text;
        let text = match self.cleared(visitor, group, text, Language::of(text)).await? {
            Ok(text) => text,
            Err(why) => return Ok(Some(Err(why))),
        };
        let place = Place::of_chat(group);
        let (id, now) = (task_id(&random_token()), self.db.now());
        let room = Chats(&self.db).settings(group).await?;
        let mut task = Task {
            stops_at_plan: room.approves_outlines,
            ..self.defaults.on(Task::new(id, visitor.id.clone(), place, Request::parse(&text), now))
        };
        task.request.apply_template(room.template.as_ref());
        task.sources.point(&visitor.id, typed, &[]);
        crate::memory::Skills(&self.db).apply(&mut task).await?;
        Tasks(&self.db).open(&task).await?;
        Ok(Tasks(&self.db).get(&task.id).await?.map(Ok))
    }

    /// Opens a task that checks and renders their drafts. `None` if the visitor is not in that group.
    pub async fn submit(
        &self,
        visitor: &Visitor,
        group: &ChatId,
        reading: Reading,
        mut drafts: Vec<String>,
    ) -> Result<Option<Answer<Task>>> {
        if Rosters(&self.db).for_member(&*self.chat, group, &visitor.id).await?.is_none() {
            return Ok(None);
        }
        // An empty one is refused below, by its number.
        for draft in drafts.iter_mut().filter(|draft| !draft.trim().is_empty()) {
            match self.cleared(visitor, group, draft, Language::En).await? {
                Ok(cleared) => *draft = cleared,
                Err(why) => return Ok(Some(Err(why))),
            }
        }
        let place = Place::of_chat(group);
        let request = Request { window: Some(reading.window), ..Request::parse("") };
        let task =
            Task::new(task_id(&random_token()), visitor.id.clone(), place, request, reading.at);
        let mut task = self.defaults.on(task);
        // What was said since the reading may have replaced a value.
        task.sources.until = Some(self.db.now());
        task.request.apply_template(Chats(&self.db).settings(group).await?.template.as_ref());
        attach_drafts(&*self.blobs, &mut task, drafts).await?;
        Tasks(&self.db).open(&task).await?;
        Ok(Tasks(&self.db).get(&task.id).await?.map(Ok))
    }

    /// Before what they type into a task's live copy is stored.
    pub async fn note_editor(&self, visitor: &Visitor, task: &Task) -> Result<()> {
        let trace = traces::wrote(&visitor.id, task);
        match self.db.get(trace.key()).await? {
            Some(_) => Ok(()),
            None => self.db.commit(vec![trace]).await,
        }
    }

    /// Typed words, counted against the person's rate, screened and masked.
    pub async fn cleared(
        &self,
        visitor: &Visitor,
        chat_id: &ChatId,
        text: &str,
        language: Language,
    ) -> Result<Answer<String>> {
        let mut text = text.trim().to_owned();
        let refusal = match rate::take(&self.db, &visitor.id).await? {
            count if count > REQUESTS_PER_MINUTE => Reply::TooManyRequests,
            _ if text.is_empty() => Reply::Refused { why: Refusal::Unanswered, owner: None },
            _ if screen(&text).verdict == Verdict::Block => Reply::RequestRefused,
            _ => return self.vault.mask(chat_id, vec![&mut text]).await.map(|()| Ok(text)),
        };
        Ok(Err(refusal.words(language)))
    }

    /// `turn` is the task's as the page showed it. Unlike a click, this redraws no card by itself.
    pub async fn act(
        &self,
        visitor: &Visitor,
        task: &Task,
        turn: u32,
        act: Act,
    ) -> Result<Answer<Task>> {
        let counts = u32::from(act != Act::Acknowledge);
        let event = Event::Acted { by: Actor::member(visitor.id.clone()), turn: None, act };
        let why = until_unraced(|| async {
            match Tasks(&self.db).decide(&task.id, &event).await? {
                (next, Ok(_)) if next.turn - counts != turn => Ok(Err(Refusal::Stale)),
                (next, Ok(writes)) => self.db.commit(writes).await.map(|()| Ok(next)),
                (_, Err(why)) => Ok(Err(why)),
            }
        });
        match why.await? {
            Ok(next) => Ok(Ok(next)),
            Err(why) => Tasks(&self.db).explain(task, why, task.request.language).await.map(Err),
        }
    }

    /// The store may keep an item for days after it has expired.
    pub(super) async fn unexpired(&self, key: &Key) -> Result<Option<Item>> {
        Ok(self.db.get(key).await?.filter(|item| item.expires > Some(self.db.now())))
    }

    pub(super) fn tokens(&self) -> Tokens<'_> {
        Tokens { db: &self.db, vault: &self.vault, identity: &*self.identity }
    }
}
