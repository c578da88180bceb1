//! What each stage leaves for the next, as immutable blobs under the task's prefix.

use domain::chat::Message;
use domain::compose::Plan;
use domain::content::{Content, Format};
use domain::facts::Brief;
use domain::guard::Audience;
use domain::material::{Excerpt, Origin};
use domain::notice::Notice;
use domain::proposal::debate::Debate;
use domain::research::Inquiry;
use domain::review::Finding;
use domain::task::{Basis, State, Taken, Task};
use jiff::civil::Date;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::marker::PhantomData;

use super::edits::Update;
use crate::ports::Blobs;
use crate::store::{Db, decode_file, encode, task_prefix};
use crate::tasks::Tasks;
use crate::{Error, Result};

pub(super) const BRIEF: &str = "brief.json";
pub(super) const CONTENT: &str = "content.json";
pub(super) const MANIFEST: &str = "manifest.json";

/// What was gathered. The messages are in its chunks.
#[derive(Serialize, Deserialize)]
pub(super) struct Gathered {
    pub audience: Audience,
    pub messages: usize,
    /// Of the conversation and of the sources. One of a source is an [`Excerpt`].
    pub chunks: usize,
    pub sources: Vec<Origin>,
    pub pictures: Vec<super::pictures::Offer>,
    pub period: Option<(Date, Date)>,
    pub notices: Vec<Notice>,
    pub inquiry: Option<Inquiry>,
    /// When the conversation was read, in Unix milliseconds.
    pub read_at: i64,
    /// The attempt that has the chunks. A revision or a derived task copies the gathered material
    /// alone.
    pub held_by: Option<Basis>,
}

impl Gathered {
    /// The request's topic, if that is all there is to go on.
    pub fn topic_alone(&self) -> Option<&str> {
        self.inquiry.as_ref().filter(|inquiry| inquiry.alone)?.topic.as_deref()
    }

    pub fn days(&self) -> Option<String> {
        let (first, last) = self.period?;
        Some(if first == last { first.to_string() } else { format!("{first} – {last}") })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Chunk(pub Vec<Message>);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Planned {
    pub brief: Brief,
    pub plan: Plan,
    /// No model gave an outline, so it follows from the brief.
    pub usual_outline: bool,
    pub debate: Option<Debate>,
    /// It is for a writer, so its sections list no facts and its values keep their spelling.
    pub is_written: bool,
    /// Set once revised: the owner's outline and this many rulings are already in it.
    pub ruled: Option<usize>,
    pub notices: Vec<Notice>,
}

impl Planned {
    pub fn new(brief: Brief, plan: Plan, notices: Vec<Notice>) -> Self {
        Self {
            brief,
            plan,
            usual_outline: false,
            debate: None,
            is_written: true,
            ruled: None,
            notices,
        }
    }
}

/// The deliverables on their way through review.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Edition {
    pub content: Content,
    pub notices: Vec<Notice>,
    /// Whether it was written, by a model or as a draft that was handed in. Otherwise it is a digest.
    pub by_model: bool,
    /// What each review found, in order.
    pub reviews: Vec<Vec<Finding>>,
    /// What code doubts, and no editor has judged.
    pub open: Vec<Finding>,
    pub revised: Option<Box<Revised>>,
}

/// How changes were made to an edition.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Revised {
    pub taken: Taken,
    /// The live copy that a revision in place started from.
    pub seen: Option<Content>,
    /// The new work that any other started from.
    pub unrevised: Option<Content>,
}

/// An edition with the plan whose brief it refers to.
#[derive(Serialize, Deserialize)]
pub(super) struct Edited {
    pub planned: Planned,
    pub edition: Edition,
    /// The live copy that it was made from, unless it is new work.
    pub seen: Option<Content>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Final {
    pub brief: Brief,
    pub edition: Edition,
    /// What code still finds in what is shown.
    pub open: Vec<Finding>,
    /// What the bot last wrote, with no instruction or edit in it, where that differs.
    pub unrevised: Option<Content>,
    /// The version before as people had edited it, where they had.
    pub before: Option<Content>,
    /// Brings the live copy to this version.
    pub update: Option<Update>,
}

impl Final {
    pub fn of(brief: Brief, edition: Edition) -> Self {
        Self { brief, edition, open: Vec::new(), unrevised: None, before: None, update: None }
    }
}

/// One artifact of an attempt: its type names the file, and the number tells those of a type apart.
pub(super) struct Slot<T>(usize, PhantomData<fn() -> T>);

impl<T> Slot<T> {
    /// Of a type of which an attempt has one.
    pub const ONLY: Self = Self::nth(0);

    /// Of a chunk, a branch or a round.
    pub const fn nth(number: usize) -> Self {
        Self(number, PhantomData)
    }
}

pub(super) const GATHERED: Slot<Gathered> = Slot::nth(0);
/// With the pages that research added.
pub(super) const RESEARCHED: Slot<Gathered> = Slot::nth(1);
pub(super) const PLAN: Slot<Planned> = Slot::nth(0);
/// Before outlines were compared or a debate was held.
pub(super) const FIRST_PLAN: Slot<Planned> = Slot::nth(1);
/// With a version's changes.
pub(super) const REVISED_PLAN: Slot<Planned> = Slot::nth(2);
/// Before the changes that wait on its task are made.
pub(super) const FIRST_EDITION: Slot<Edited> = Slot::nth(0);
pub(super) const REVISED_EDITION: Slot<Edited> = Slot::nth(1);
pub(super) const FINAL: Slot<Final> = Slot::nth(0);

pub(super) trait Artifact: Serialize + DeserializeOwned {
    const NAME: &'static str;
}

macro_rules! named {
    ($($artifact:ty => $name:literal),*) => {
        $(impl Artifact for $artifact { const NAME: &'static str = $name; })*
    };
}
pub(super) use named;

named!(Excerpt => "excerpt");

named!(Gathered => "pack", Chunk => "chunk", Planned => "planned", Edited => "edited", Final => "final");

/// Whether the table has come as far as this blob. One that is ahead of it would pass for the work of
/// the task's next attempt, since a blob's first write wins.
pub async fn is_accounted_for(db: &Db, path: &str) -> Result<bool> {
    let mut parts = path.split('/');
    let (Some("tasks"), Some(task)) = (parts.next(), parts.next()) else { return Ok(true) };
    let attempt = parts.next().and_then(|folder| folder.split_once("-a")?.1.parse::<u32>().ok());
    // What is made after a question depends on its answer.
    let follows_answer = |task: &Task| {
        let name = path.strip_prefix(&Artifacts::prefix(&task.basis())).unwrap_or_default();
        task.state == State::WaitingForUser
            && [Edited::NAME, Final::NAME, "files"].iter().any(|made| name.starts_with(made))
    };
    Ok(Tasks(db)
        .get(&task.into())
        .await?
        .is_some_and(|task| attempt <= Some(task.attempt) && !follows_answer(&task)))
}

pub(super) struct Artifacts<'a> {
    blobs: &'a dyn Blobs,
    prefix: String,
}

impl<'a> Artifacts<'a> {
    pub fn new(blobs: &'a dyn Blobs, task: &Task) -> Self {
        Self::at(blobs, &task.basis())
    }

    pub fn at(blobs: &'a dyn Blobs, basis: &Basis) -> Self {
        Self { blobs, prefix: Self::prefix(basis) }
    }

    fn prefix(Basis { task, revision, attempt }: &Basis) -> String {
        format!("{}r{revision}-a{attempt}/", task_prefix(task))
    }

    pub fn path<T: Artifact>(&self, Slot(number, _): Slot<T>) -> String {
        format!("{}{}-{number}.json", self.prefix, T::NAME)
    }

    pub async fn save<T: Artifact>(&self, slot: Slot<T>, artifact: &T) -> Result<()> {
        self.blobs.put(&self.path(slot), encode(artifact).into_bytes()).await
    }

    pub async fn find<T: Artifact>(&self, slot: Slot<T>) -> Result<Option<T>> {
        let path = self.path(slot);
        self.blobs.get(&path).await?.map(|bytes| decode_file(&path, &bytes)).transpose()
    }

    pub async fn load<T: Artifact>(&self, slot: Slot<T>) -> Result<T> {
        let path = self.path(slot);
        decode_file(&path, &self.read(&path).await?)
    }

    /// What was saved first, so that two runs of a step go on from the same thing.
    pub async fn once<T: Artifact>(
        &self,
        Slot(number, _): Slot<T>,
        make: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let slot = || Slot::nth(number);
        if let Some(saved) = self.find(slot()).await? {
            return Ok(saved);
        }
        self.save(slot(), &make.await?).await?;
        self.load(slot()).await
    }

    async fn find_either<T: Artifact>(
        &self,
        later: Slot<T>,
        earlier: Slot<T>,
    ) -> Result<Option<T>> {
        match self.find(later).await? {
            None => self.find(earlier).await,
            found => Ok(found),
        }
    }

    pub async fn find_gathered(&self) -> Result<Option<Gathered>> {
        self.find_either(RESEARCHED, GATHERED).await
    }

    pub async fn gathered(&self) -> Result<Gathered> {
        self.find_gathered()
            .await?
            .ok_or_else(|| Error::fatal(format!("{} has no pack", self.prefix)))
    }

    pub async fn find_plan(&self) -> Result<Option<Planned>> {
        self.find_either(REVISED_PLAN, PLAN).await
    }

    pub async fn plan(&self) -> Result<Planned> {
        self.find_plan().await?.ok_or_else(|| Error::fatal(format!("{} has no plan", self.prefix)))
    }

    pub fn file_path(&self, name: &str) -> String {
        format!("{}files/{name}", self.prefix)
    }

    pub async fn save_file(&self, name: &str, bytes: Vec<u8>) -> Result<()> {
        self.blobs.put(&self.file_path(name), bytes).await
    }

    pub async fn file(&self, name: &str) -> Result<Vec<u8>> {
        self.read(&self.file_path(name)).await
    }

    async fn read(&self, path: &str) -> Result<Vec<u8>> {
        self.blobs.get(path).await?.ok_or_else(|| Error::fatal(format!("{path} is missing")))
    }
}

pub(super) fn file_names(task: &Task) -> impl Iterator<Item = &'static str> + use<> {
    task.request.formats().into_iter().map(Format::file_name).chain([BRIEF, CONTENT, MANIFEST])
}

/// Every file of a delivered task, by name.
pub async fn delivered_files(
    blobs: &dyn Blobs,
    task: &Task,
) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let artifacts = Artifacts::new(blobs, task);
    let mut files = Vec::new();
    for name in file_names(task) {
        files.push((name, artifacts.file(name).await?));
    }
    Ok(files)
}
