//! All that a tool can reach: the calls on its list, the things that the asker pointed at, and the
//! people whom they named. A call that writes passes only once the change is approved.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use domain::id::PersonId;
use domain::language::Language;
use domain::material::{Material, Unreadable};
use domain::research::Hit;
use domain::task::{Cause, Task};
use domain::tools::{Edit, Fault, Object, Table, ToolRequest};
use serde_json::Value;

use super::actions::{self, Assignment};
use super::connections::{self, Mailbox};
use super::copies::{self, mark_dropped_results};
use super::tool::{Api, Attempt, Spec};
use crate::chats::Rosters;
use crate::context::Services;
use crate::ports::{Appointment, Office, Outgoing, Permitted, Upload};
use crate::settings::Policy;
use crate::{Error, hash};

/// The same, for a service that a tool calls by itself.
#[non_exhaustive]
pub struct Pass;

pub struct Edited {
    name: String,
    upload: String,
    bytes: Vec<u8>,
    edits: Vec<Edit>,
}

/// By key. An upload never changes, and one change to it reads it several times.
pub(super) type Downloads = Mutex<HashMap<String, Vec<u8>>>;

pub struct Gate<'a> {
    pub(super) services: &'a Services,
    /// Under the case's id.
    pub(super) task: &'a Task,
    pub(super) spec: &'a Spec,
    pub(super) approved: bool,
    /// How many writes have been let through.
    pub(super) writes: AtomicUsize,
    pub(super) downloads: &'a Downloads,
    pub request: &'a ToolRequest,
    pub pick: Option<&'a str>,
}

impl Gate<'_> {
    pub fn pass(&self, api: Api) -> Attempt<Pass> {
        if !self.spec.apis.contains(&api) || (api.writes() && !self.approved) {
            return Err(Fault::OffTheList.into());
        }
        self.writes.fetch_add(api.writes().into(), Relaxed);
        Ok(Pass)
    }

    pub fn policy(&self) -> &Policy {
        &self.services.policy
    }

    pub fn now(&self) -> i64 {
        self.services.db.now()
    }

    pub fn language(&self) -> Language {
        self.task.request.language
    }

    pub fn asker(&self) -> &PersonId {
        &self.task.owner
    }

    /// The same each time that this request names these words, so that Feishu makes one thing of them.
    pub fn token_for(&self, words: &str) -> String {
        hash::short(format!("{}{words}", self.request.id))
    }

    pub fn is_in_a_group(&self) -> bool {
        !self.task.private
    }

    fn office(&self) -> Attempt<&dyn Office> {
        Ok(self.services.office.as_deref().ok_or(Unreadable::Unsupported)?)
    }

    async fn token(&self) -> Attempt<String> {
        Ok(self.services.token_of(self.asker()).await?.ok_or(Unreadable::NeedsLogin)?)
    }

    /// The answer's `data`. Each of `ids` takes the place of a `*`, and can never change the route.
    pub async fn feishu(
        &self,
        api: Api,
        ids: &[&str],
        query: &[(&str, &str)],
        body: Option<Value>,
    ) -> Attempt<Value> {
        let (route, token) = match api {
            Api::Read(route) | Api::Write(route) => (route, Some(self.token().await?)),
            Api::WriteAsApp(route) => (route, None),
            _ => return Err(Fault::OffTheList.into()),
        };
        self.pass(api)?;
        let ((method, path), mut ids) =
            (route.split_once(' ').unwrap_or_default(), ids.iter().copied());
        let segment =
            |segment| if segment == "*" { ids.next().unwrap_or_default() } else { segment };
        let path = path.split('/').map(segment).map(str::to_owned).collect();
        let query = query.iter().map(|(name, value)| ((*name).into(), (*value).into())).collect();
        match self.office()?.call(&Permitted { method, path, query, body, token }).await {
            Err(Error::Rejected(failure)) if failure.cause == Cause::FeishuRefused => {
                Err(Fault::Refused(failure.detail).into())
            }
            answer => Ok(answer??),
        }
    }

    /// By its number, from 1. With none, the only one.
    fn object(&self, number: Option<usize>) -> Attempt<&Object> {
        let only = (self.request.objects.len() == 1).then_some(1);
        let object =
            number.or(only).and_then(|number| self.request.objects.get(number.checked_sub(1)?));
        Ok(object.ok_or(Fault::NoObject)?)
    }

    /// Its name, its key and its bytes.
    async fn upload(&self, number: Option<usize>) -> Attempt<(&str, &str, Vec<u8>)> {
        let Object::Upload { message_id, key, name } = self.object(number)? else {
            return Err(Fault::NotATable.into());
        };
        let upload = Upload { key: key.clone(), name: Some(name.clone()) };
        let downloads = || self.downloads.lock().expect("no holder panics");
        let known = downloads().get(key).cloned();
        let bytes = match known {
            Some(bytes) => bytes,
            None => self.office()?.download(message_id, &upload).await??,
        };
        downloads().entry(key.clone()).or_insert_with(|| bytes.clone());
        Ok((name, key, bytes))
    }

    pub async fn tables(&self, object: Option<usize>) -> Attempt<Vec<Table>> {
        self.pass(Api::Tables)?;
        let tables = match self.object(object)? {
            Object::Link(link) => self.office()?.tables(link, &self.token().await?).await??,
            _ => {
                let (name, key, bytes) = self.upload(object).await?;
                let (reader, edits) =
                    (&self.services.reader, copies::edits(self.services, self.asker(), key).await?);
                if edits.is_empty() {
                    reader.tables(name, bytes).await?
                } else {
                    let mut copy =
                        reader.tables(name, reader.edit(bytes.clone(), &edits).await?).await?;
                    mark_dropped_results(&mut copy, &reader.tables(name, bytes).await?);
                    copy
                }
            }
        };
        if tables.is_empty() { Err(Fault::NotATable.into()) } else { Ok(tables) }
    }

    /// An upload with the asker's earlier changes and these. It goes nowhere yet.
    pub async fn edited(&self, object: Option<usize>, edits: Vec<Edit>) -> Attempt<Edited> {
        self.pass(Api::Tables)?;
        let (name, upload, bytes) = self.upload(object).await?;
        let mut all = copies::edits(self.services, self.asker(), upload).await?;
        let cell = |edit: &Edit| (edit.sheet.clone(), edit.row, edit.column);
        all.retain(|earlier| edits.iter().all(|edit| cell(edit) != cell(earlier)));
        all.extend(edits);
        let bytes = self.services.reader.edit(bytes, &all).await?;
        Ok(Edited { name: name.to_owned(), upload: upload.to_owned(), bytes, edits: all })
    }

    /// To the chat that the request came from.
    pub async fn send_file(&self, Edited { name, upload, bytes, edits }: Edited) -> Attempt<()> {
        self.pass(Api::SendFile)?;
        let (db, key) = (&self.services.db, format!("{}-{}", self.request.id, self.request.turns));
        let outbox = self.services.outbox();
        let sent =
            outbox.answer(&self.task.place, Outgoing::File { name, bytes }, &key, self.now());
        db.commit(vec![sent.await?]).await?;
        Ok(copies::keep_edits(self.services, self.asker(), &upload, &edits).await?)
    }

    pub async fn document(&self, object: Option<usize>) -> Attempt<Material> {
        self.pass(Api::Documents)?;
        let Object::Link(link) = self.object(object)? else { return Err(Fault::NoObject.into()) };
        Ok(self.office()?.read(link, &self.token().await?, None).await??)
    }

    pub async fn appointments(&self, from: i64, until: i64) -> Attempt<Vec<Appointment>> {
        self.pass(Api::Calendar)?;
        Ok(self.office()?.appointments(&self.token().await?, from, until).await??)
    }

    pub async fn search(&self, words: &str) -> Attempt<Vec<Hit>> {
        self.pass(Api::Web)?;
        let browser = self.services.browser(&self.task.id);
        Ok(browser.search(words).await?.map_err(Fault::Refused)?)
    }

    pub async fn mailbox(&self, api: Api) -> Attempt<Mailbox> {
        let mailbox =
            connections::mailbox(&self.services.db, &self.services.vault, self.asker()).await?;
        let mailbox = mailbox.filter(|_| matches!(api, Api::ReadMail | Api::SendMail));
        let mailbox = mailbox.ok_or(Fault::NoMailbox)?;
        self.pass(api).map(|_| mailbox)
    }

    /// A delivered task's name, and those of its actions that are no Feishu task yet.
    pub async fn actions(&self) -> Attempt<(String, Vec<Assignment>)> {
        self.pass(Api::Actions)?;
        let [Object::Task(id)] = &self.request.objects[..] else {
            return Err(Fault::NoActions.into());
        };
        actions::unassigned(self.services, id).await
    }

    pub async fn assigned(&self, action: &str) -> Attempt<()> {
        self.pass(Api::Actions)?;
        Ok(actions::mark_assigned(&self.services.db, &self.task.place.chat_id, action).await?)
    }

    /// The open id of someone whom the asker named, in a group that they share.
    pub async fn person(&self, name: &str) -> Attempt<PersonId> {
        let name = name.trim().trim_start_matches('@');
        if !self.request.was_said(name) {
            return Err(Fault::NotNamed(name.to_owned()).into());
        }
        let mut names =
            Rosters(&self.services.db).names_around(&*self.services.chat, self.asker()).await?;
        names.retain(|_, known| known.to_lowercase() == name.to_lowercase());
        let mentioned = names.keys().find(|id| self.request.people.contains(id));
        let only = names.keys().next().filter(|_| names.len() == 1);
        Ok(mentioned.or(only).cloned().ok_or_else(|| Fault::NoSuchPerson(name.to_owned()))?)
    }

    /// Refuses an address that the asker did not type.
    pub async fn addressee(&self, address: &str) -> Attempt<()> {
        let mut masked = address.to_owned();
        self.services.vault.mask(&self.task.place.chat_id, vec![&mut masked]).await?;
        let is_theirs = masked.starts_with("[email-") && self.request.was_said(&masked);
        if is_theirs { Ok(()) } else { Err(Fault::NotNamed(masked).into()) }
    }
}
