//! The errands that find out whether new talk changes what a task delivered.

use domain::chat::Message;
use domain::draft::Corpus;
use domain::guard::Audience;
use domain::revise::{Correction, Watch};
use domain::task::Task;
use serde_json::json;

use super::Step;
use super::artifacts::Artifacts;
use super::job::Job;
use crate::dispatch::corrected;
use crate::errand::Run;
use crate::guard::Said;
use crate::records::until_unraced;
use crate::{Error, Result};

/// Each message with its sender's id.
type Talk = [(String, Message)];

impl Run<'_> {
    pub(crate) async fn judge(&self, id: &str, talk: &Talk) -> Result<()> {
        let Some((task, watch)) = self.watcher(id).await? else {
            return self.end(Vec::new()).await;
        };
        let heard = self.hear(&task, &watch, talk, talk.len().saturating_sub(1)).await?;
        self.tell(id, heard, talk).await
    }

    pub(crate) async fn catch_up(&self, id: &str) -> Result<()> {
        let Some((task, watch)) = self.watcher(id).await? else {
            return self.end(Vec::new()).await;
        };
        let artifacts = Artifacts::new(&*self.ports.blobs, &task);
        let step = Step { ports: self.ports, artifacts, task, model_name: None };
        let talk = step.talk_since_reading().await?;
        let mut heard = self.hear(&step.task, &watch, &talk, 0).await?;
        heard.0.extend(step.shelf().recalls().await?.iter().flat_map(|id| watch.recalled(id)));
        self.tell(id, heard, &talk).await
    }

    async fn watcher(&self, id: &str) -> Result<Option<(Task, Watch)>> {
        let ledger = &self.ports.ledger;
        Ok(ledger.task(id).await?.zip(ledger.watch(id).await?))
    }

    /// Where the model gives no answer, rules hear what was said outright.
    async fn hear(
        &self,
        task: &Task,
        watch: &Watch,
        talk: &Talk,
        first_new: usize,
    ) -> Result<(Vec<Correction>, Vec<Correction>)> {
        let messages: Vec<_> = talk.iter().map(|(_, message)| message.clone()).collect();
        let bears = (first_new..messages.len()).any(|at| watch.may_be_changed_by(&messages[..=at]));
        if bears && !task.quotes_only {
            match self.ask_judge(watch, &messages, first_new).await {
                Ok(Some(reply)) => return Ok(watch.judged(&reply, &messages)),
                Ok(None) | Err(Error::Rejected(_) | Error::Transient(_)) => {}
                Err(error) => return Err(error),
            }
        }
        let names = self.ports.ledger.roster(task.source_chat()).await?.names;
        Ok(watch.corrections_in(
            &messages,
            first_new,
            &names.values().map(String::as_str).collect::<Vec<_>>(),
        ))
    }

    async fn tell(
        &self,
        id: &str,
        heard: (Vec<Correction>, Vec<Correction>),
        talk: &Talk,
    ) -> Result<()> {
        let ledger = &self.ports.ledger;
        until_unraced(|| async {
            let writes = match ledger.task(id).await? {
                Some(task) => corrected(ledger, &task, heard.clone(), talk).await?,
                None => Vec::new(),
            };
            self.end(writes).await
        })
        .await
    }

    async fn ask_judge(
        &self,
        watch: &Watch,
        talk: &[Message],
        first_new: usize,
    ) -> Result<Option<String>> {
        let Some(guard) = &self.ports.guard else { return Ok(None) };
        let corpus = Corpus::new(talk, &[]);
        let mut records = watch.records();
        records.push(json!({"new_from": corpus.alias(&talk[first_new].id)}));
        let question = Job::Judge.question(self.language(), &[&corpus.listing()], records)?;
        let read = |said: &Said| match said.text() {
            reply if reply.contains('|') || reply.to_lowercase().contains("ok") => {
                Ok(reply.to_owned())
            }
            _ => Err("is neither OK nor a list of changes".to_owned()),
        };
        guard
            .ask_for(self.task, &Audience::Chat(self.task.place.chat_id.clone()), question, read)
            .await
    }
}
