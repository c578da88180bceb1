//! The only way to the web: masking on the way out, the injection check on the way in, and the audit.

use crate::ports::{Blobs, Reader};
use crate::settings::Policy;
use crate::store::Db;
use std::ops::Deref;

use async_trait::async_trait;
use domain::guard::injection::{Verdict, screen};
use domain::guard::personal::{PLACEHOLDER, redact};
use domain::id::TaskId;
use domain::material::{Material, Unreadable};
use domain::research::{self, Hit};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::audit::{AuditEntry, Outcome};

use crate::jobs::Job;
use crate::store::{decode, encode, task_prefix};
use crate::tasks::Tasks;
use crate::{Result, hash};

pub struct Download {
    /// The host, with an extension that tells the form.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// Only the guard can make an [`Outbound`].
#[async_trait]
pub trait Web: Send + Sync {
    /// The search service's name. `None` when none is set up, and pages are all that can be read.
    fn engine(&self) -> Option<&str>;

    /// The most steps that one task's research may take.
    fn steps(&self) -> u32;

    /// An error says in a few words what the service answered.
    async fn search(&self, query: &Outbound) -> std::result::Result<Vec<Hit>, String>;

    async fn fetch(&self, url: &Outbound) -> std::result::Result<Download, Unreadable>;

    /// Posts a notice as JSON, with `title` and `body`.
    async fn push(
        &self,
        url: &Outbound,
        title: &str,
        body: &str,
    ) -> std::result::Result<(), Unreadable>;
}

/// A query or an address that has passed the chain. Nothing outside this module can make one.
pub struct Outbound(String);

impl Deref for Outbound {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// How many results the search service has for a word that no tenant would mind.
pub async fn probe_search(web: &dyn Web) -> std::result::Result<usize, String> {
    Ok(web.search(&Outbound("Feishu".into())).await?.len())
}

pub(crate) struct Browser<'a> {
    pub db: &'a Db,
    pub blobs: &'a dyn Blobs,
    pub web: &'a dyn Web,
    pub reader: &'a dyn Reader,
    pub policy: &'a Policy,
    pub task: &'a TaskId,
}

impl Browser<'_> {
    pub async fn search(&self, words: &str) -> Result<std::result::Result<Vec<Hit>, String>> {
        let query = research::query(words).filter(|query| screen(query).verdict != Verdict::Block);
        let Some(query) = query.map(Outbound) else { return Ok(Ok(Vec::new())) };
        let web = &self.web;
        let search = async {
            let mut hits = web.search(&query).await?;
            for hit in &mut hits {
                (hit.title, hit.snippet) = (redact(&hit.title), redact(&hit.snippet));
            }
            Ok(hits)
        };
        let service = web.engine().unwrap_or_default();
        let mut answer = self.call(service, "search", &query, search).await?;
        if let Ok(hits) = &mut answer {
            hits.retain(|hit| {
                screen(&format!("{} {}", hit.title, hit.snippet)).verdict != Verdict::Block
            });
        }
        Ok(answer)
    }

    pub async fn read(&self, url: &str) -> Result<std::result::Result<Material, Unreadable>> {
        // What was masked out of an address stays in the tenant.
        if PLACEHOLDER.is_match(url) {
            return Ok(Err(Unreadable::Unsupported));
        }
        let url = Outbound(url.to_owned());
        let read = async {
            let Download { name, bytes } = self.web.fetch(&url).await?;
            let mut page = self.reader.read(&name, bytes).await?;
            page.url = Some(url.0.clone());
            Ok(research::redacted(page))
        };
        self.call("web", "page", &url, read).await
    }

    /// To an address that a person gave for themselves.
    pub async fn push(
        &self,
        url: &str,
        title: &str,
        body: &str,
    ) -> Result<std::result::Result<(), Unreadable>> {
        let db = &self.db;
        // The audit is the receipt: a phone should not ring twice for a step that runs twice.
        if !AuditEntry::of_task(db, self.task).await?.is_empty() {
            return Ok(Ok(()));
        }
        let entry = AuditEntry::new(db, "web", "push", &hash::sha256(body), Verdict::Allow);
        entry.append(db, self.task, Outcome::Sent).await?;
        let pushed = self.web.push(&Outbound(url.to_owned()), &redact(title), &redact(body)).await;
        let output = pushed.is_ok().then(String::new);
        entry.append(db, self.task, Outcome::Fetched { output }).await.map(|()| pushed)
    }

    /// An answer is saved under a hash of its input, so a step that runs again pays nothing.
    async fn call<T: Serialize + DeserializeOwned, E>(
        &self,
        service: &str,
        purpose: &str,
        input: &str,
        call: impl Future<Output = std::result::Result<T, E>>,
    ) -> Result<std::result::Result<T, E>> {
        let Self { db, blobs, .. } = self;
        let input = hash::sha256(hash::text_of(&(service, input)));
        let path = format!("{}web/{input}.json", task_prefix(self.task));
        if let Some(saved) = blobs.get(&path).await? {
            return decode(&saved).map(Ok);
        }
        let entry = AuditEntry::new(db, service, purpose, &input, Verdict::Allow);
        entry.append(db, self.task, Outcome::Sent).await?;
        let answer = call.await;
        let text = answer.as_ref().ok().map(encode);
        let output = text.as_ref().map(hash::sha256);
        if let Some(text) = text {
            // Any other task has had its timer since Gather.
            if let Some(job) = Tasks(db).get(self.task).await?.filter(|task| task.job.is_some()) {
                let until = self.policy.kept_until(db.now());
                let prune = Job::Prune { task: job.id.clone() };
                db.commit(vec![prune.at(&job.place.chat_id, &job.id, until)]).await?;
            }
            blobs.put(&path, text.into_bytes()).await?;
        }
        entry.append(db, self.task, Outcome::Fetched { output }).await?;
        Ok(answer)
    }
}
