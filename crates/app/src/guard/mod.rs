//! The guard chain, and the only way to a model: audience, notes, injection check, hooks, masking, deny
//! list, budget, audit.

mod audit;
mod budget;
mod embedding;
mod model;
mod picture;
mod reply;
mod watcher;
mod web;

pub use audit::{AuditEntry, Outcome};
pub use budget::{Budget, Spent};
pub use embedding::Masked;
pub(crate) use embedding::embed;
pub use model::{Answer, Embedder, Model, Prompt, Reply, Usage, Watcher};
pub(crate) use picture::Transcript;
pub(crate) use reply::ReplyText;
pub(crate) use web::Browser;
pub use web::{Download, Outbound, Web, probe_search};

use std::ops::Deref;
use std::sync::Arc;

use domain::guard::Audience;
use domain::guard::injection::{Verdict, screen};
use domain::guard::rules::{Point, Rules};
use domain::id::TaskId;
use domain::task::{Cause, Task};
use serde::de::DeserializeOwned;

use self::reply::{Parsed, from_json};
use self::watcher::CardWatcher;
use crate::chats::Chats;
use crate::notes::Notes;
use crate::ports::{Blobs, Expect, Item, Write};
use crate::store::{Db, decode, encode, task_item, task_prefix};
use crate::vault::Vault;
use crate::{Error, Result, hash, jobs};

/// A prompt that has passed the chain. Nothing outside this module can make one.
///
/// ```compile_fail
/// fn skip_the_guard(prompt: larkpilot_app::ports::Prompt) -> larkpilot_app::guard::Cleared {
///     larkpilot_app::guard::Cleared(prompt)
/// }
/// ```
pub struct Cleared(Prompt);

impl Deref for Cleared {
    type Target = Prompt;

    fn deref(&self) -> &Prompt {
        &self.0
    }
}

pub struct Guard {
    db: Db,
    blobs: Arc<dyn Blobs>,
    vault: Vault,
    model: Arc<dyn Model>,
    budget: Budget,
    rules: Rules,
}

/// A prompt, and the line to add to its instructions when the first reply is unusable.
pub(crate) struct Question {
    pub prompt: Prompt,
    pub reminder: String,
    /// The instructions that go with notes, if there are any.
    pub on_notes: String,
}

/// A question that has passed the chain.
struct Asking {
    cleared: Cleared,
    reminder: String,
    verdict: Verdict,
    model: String,
    /// A hash of the model's name and the prompt.
    input: String,
}

impl Asking {
    fn reply_path(&self, task: &Task) -> String {
        format!("{}replies/{}.json", task_prefix(&task.id), self.input)
    }
}

/// After the last of our own words, which leaves a shared prefix as it is.
fn add_to(prompt: &mut Prompt, words: &str) {
    let own = if prompt.task.is_empty() { &mut prompt.instructions } else { &mut prompt.task };
    *own = format!("{own}\n\n{words}");
}

/// Refuses to let a source flow into a task whose chat may not see it.
pub(crate) fn check_audience(audience: &Audience, task: &Task) -> Result<()> {
    if audience.includes_chat(&task.place.chat_id) {
        Ok(())
    } else {
        Err(Error::rejected(Cause::WrongAudience, ""))
    }
}

impl Guard {
    pub fn new(
        db: Db,
        blobs: Arc<dyn Blobs>,
        vault: Vault,
        model: Arc<dyn Model>,
        budget: Budget,
    ) -> Self {
        Self { db, blobs, vault, model, budget, rules: Rules::default() }
    }

    pub fn under(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// The one that the task's chat has chosen.
    pub(crate) async fn model_for(&self, task: &Task) -> Result<&dyn Model> {
        let others = self.model.others();
        let chosen = if others.is_empty() {
            None
        } else {
            Chats(&self.db).settings(&task.scope()).await?.model
        };
        Ok(&**chosen.and_then(|name| others.get(&name)).unwrap_or(&self.model))
    }

    /// The model's reply as a `T`, or `None` when two replies in a row were unusable. A reply is
    /// saved under a hash of its input, so a step that runs again pays nothing.
    pub(crate) async fn ask<T: DeserializeOwned>(
        &self,
        task: &Task,
        audience: &Audience,
        question: Question,
    ) -> Result<Option<T>> {
        self.ask_for(task, audience, question, from_json).await
    }

    /// Likewise, with `read` taking what it can of a reply, or saying why it is unusable.
    pub(crate) async fn ask_for<T>(
        &self,
        task: &Task,
        audience: &Audience,
        question: Question,
        read: impl Fn(&ReplyText) -> Parsed<T>,
    ) -> Result<Option<T>> {
        let card = CardWatcher { db: &self.db, task };
        let watcher = card.if_working();
        self.ask_watched(task, audience, question, watcher, read).await
    }

    /// Whether a reply may be shown as it comes. A hook must see all of it first.
    pub(crate) fn lets_stream(&self) -> bool {
        self.rules
            .hooks
            .iter()
            .all(|hook| !matches!(hook.at, Point::AfterModel | Point::AfterReply))
    }

    /// Likewise, with a watcher of the caller's own.
    pub(crate) async fn ask_watched<T>(
        &self,
        task: &Task,
        audience: &Audience,
        mut question: Question,
        watcher: Option<&dyn Watcher>,
        read: impl Fn(&ReplyText) -> Parsed<T>,
    ) -> Result<Option<T>> {
        check_audience(audience, task)?;
        let background = Notes(&self.db).background(task).await?;
        if !background.is_empty() {
            add_to(&mut question.prompt, &question.on_notes);
            let data = &mut question.prompt.data;
            background.iter().for_each(|record| *data = format!("{data}\n{record}"));
        }
        let model = self.model_for(task).await?;
        let asking = self.clear(task, model.name(), question).await?;
        // A hidden task's reply is kept in the table, where it expires with the hidden task.
        let (path, key) =
            (asking.reply_path(task), task_item(&task.id, format!("reply#{}", asking.input)));
        let saved: Option<ReplyText> = match task.job {
            Some(_) => self.db.load(&key).await?.0,
            None => self.blobs.get(&path).await?.map(|saved| decode(&saved)).transpose()?,
        };
        if let Some(saved) = saved {
            return read(&saved).map(Some).map_err(Error::fatal);
        }
        let Some((text, value)) = self.call_twice(task, model, asking, watcher, read).await? else {
            return Ok(None);
        };
        if task.job.is_some() {
            let item = Item::new(key, &text).expiring(self.db.now() + jobs::STEP_JOB_LASTS);
            self.db.commit(vec![item.put(Expect::Anything)]).await?;
        } else {
            self.blobs.put(&path, encode(&text).into_bytes()).await?;
        }
        Ok(Some(value))
    }

    async fn clear(&self, task: &Task, model: &str, question: Question) -> Result<Asking> {
        let Question { mut prompt, reminder, .. } = question;
        let mut verdict = Verdict::Allow;
        let passes = |line: &&str| {
            let own = screen(line).verdict;
            verdict = verdict.max(own);
            own != Verdict::Block && !self.rules.denies(line)
        };
        prompt.data = prompt.data.lines().filter(passes).collect::<Vec<_>>().join("\n");
        if !self.rules.hook(Point::BeforeModel, [&mut prompt.data]) {
            return Err(Error::rejected(Cause::Vetoed, ""));
        }
        self.vault.mask(&task.place.chat_id, vec![&mut prompt.data]).await?;
        let input = hash::sha256(hash::text_of(&(model, &prompt)));
        Ok(Asking { cleared: Cleared(prompt), reminder, verdict, model: model.to_owned(), input })
    }

    async fn call_twice<T>(
        &self,
        task: &Task,
        model: &dyn Model,
        asking: Asking,
        watcher: Option<&dyn Watcher>,
        read: impl Fn(&ReplyText) -> Parsed<T>,
    ) -> Result<Option<(ReplyText, T)>> {
        let Asking { mut cleared, reminder, verdict, model: name, input } = asking;
        for _ in 0..2 {
            let entry = AuditEntry::new(&self.db, &name, cleared.purpose, &input, verdict);
            if let Some(reply) = self.call(task, model, &cleared, entry, watcher, &read).await? {
                return Ok(Some(reply));
            }
            add_to(&mut cleared.0, &reminder);
        }
        Ok(None)
    }

    async fn call<T>(
        &self,
        task: &Task,
        model: &dyn Model,
        prompt: &Cleared,
        entry: AuditEntry,
        watcher: Option<&dyn Watcher>,
        read: impl Fn(&ReplyText) -> Parsed<T>,
    ) -> Result<Option<(ReplyText, T)>> {
        let size = Usage::estimate(&prompt.instructions) + Usage::estimate(&prompt.user_message());
        self.budget.check(&self.db, task, size).await?;
        entry.append(&self.db, &task.id, Outcome::Sent).await?;
        let reply = match model.complete(prompt, watcher).await {
            Ok(reply) => reply,
            Err(error) => {
                let cause = error.clone().into_failure().cause;
                entry.append(&self.db, &task.id, Outcome::Failed { cause }).await?;
                return Err(error);
            }
        };
        let mut answer = reply.answer;
        if let Answer::Text(text) | Answer::Cut(text) = &mut answer
            && !self.rules.hook(Point::AfterModel, [text])
        {
            answer = Answer::Unusable("vetoed by a hook".to_owned());
        }
        let said = match answer {
            Answer::Text(text) => Ok(ReplyText::Whole(text)),
            Answer::Cut(cut) => Ok(ReplyText::Cut { cut }),
            Answer::Unusable(why) => Err(why),
        };
        let parsed = said.and_then(|said| read(&said).map(|value| (said, value)));
        let usage = reply.usage;
        let outcome = match &parsed {
            Ok((said, _)) => Outcome::Answered { usage, output: hash::sha256(said.text()) },
            Err(why) => Outcome::Unusable { usage, why: why.clone() },
        };
        entry.settle(&self.db, task, outcome).await?;
        Ok(parsed.ok())
    }
}

/// A model's saved replies to a hidden task.
pub(crate) async fn drop_replies(db: &Db, task: &TaskId) -> Result<()> {
    let replies = db.list(&task_item(task, "").partition, "reply#", usize::MAX).await?;
    db.commit_all(replies.into_iter().map(|item| Write::delete(item.key)).collect()).await
}

#[cfg(test)]
mod tests {
    use domain::chat::Place;
    use domain::request::Request;

    use super::*;

    #[test]
    fn sources_flow_only_to_their_own_chat() {
        let place = Place { chat_id: "oc_a".into(), message_id: "om_1".into(), thread_id: None };
        let task = Task::new("t".into(), "ou_1".into(), place, Request::parse("PPT"), 0);
        assert_eq!(check_audience(&Audience::Chat("oc_a".into()), &task), Ok(()));
        assert_eq!(
            check_audience(&Audience::Chat("oc_b".into()), &task),
            Err(Error::rejected(Cause::WrongAudience, ""))
        );
    }
}
