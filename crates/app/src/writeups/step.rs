//! One step's view of its task.

use domain::content::{CONTENT_VERSION, Content, Deck};
use domain::task::{Event, Task};

use super::artifacts::{Artifacts, Gathered};
use super::reader::TaskReader;
use crate::context::Services;
use crate::guard::Guard;
use crate::tasks::Tasks;
use crate::{Error, Result};

/// One step's view: the ports, its task, and what earlier steps left.
pub(super) struct Step<'a> {
    pub services: &'a Services,
    pub task: Task,
    pub artifacts: Artifacts<'a>,
    pub model_name: Option<&'a str>,
}

impl Step<'_> {
    /// `None` where no model is set, or the owner chose the digest.
    pub fn guard(&self) -> Option<&Guard> {
        self.services.guard.as_ref().filter(|_| !self.task.quotes_only)
    }

    /// Whether the result is written, by a model or by whoever handed drafts in. Otherwise it is a digest.
    pub fn writes(&self) -> bool {
        self.guard().is_some() || self.task.drafted
    }

    pub fn today(&self) -> Option<String> {
        Some(self.services.chat.wall_clock(self.task.asked_at)?.strftime("%F %A").to_string())
    }

    /// Content with nothing in it yet.
    pub fn frame(&self, title: &str) -> Content {
        Content {
            version: CONTENT_VERSION,
            language: self.task.request.language,
            title: title.to_owned(),
            byline: String::new(),
            notices: Vec::new(),
            document: None,
            deck: Some(Deck { theme: self.task.request.theme, slides: Vec::new() }),
            diagrams: Vec::new(),
        }
    }

    pub fn reader(&self) -> TaskReader<'_> {
        TaskReader::of(self.services, &self.task)
    }

    pub async fn commit(&self, event: Event) -> Result<()> {
        match Tasks(&self.services.db).apply(&self.task.id, &event).await? {
            (_, None) => Ok(()),
            (_, Some(_)) => Err(Error::Stale),
        }
    }

    /// What Gather found, with whatever a later stage added to it.
    pub async fn gathered(&self) -> Result<Gathered> {
        self.artifacts.gathered().await
    }
}
