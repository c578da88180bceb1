//! What a step can reach.

use crate::guard::{self, Browser};
use crate::outbox::Outbox;
use domain::id::{PersonId, TaskId};
use domain::task::Task;
use std::sync::Arc;

use domain::task::Cause;

use crate::guard::{Budget, Embedder, Guard, Web};
use crate::ports::{Blobs, Chat, MINUTE, Office, Reader, Recogniser, Renderer};
use crate::settings::Policy;
use crate::store::Db;
use crate::tokens::{Access, Tokens};
use crate::vault::Vault;
use crate::{Error, Result};

/// A token must outlast the reading of one source.
const READING_TAKES: i64 = 5 * MINUTE;

pub struct Services {
    pub db: Db,
    pub blobs: Arc<dyn Blobs>,
    pub chat: Arc<dyn Chat>,
    /// `None` where files are all that can be delivered.
    pub office: Option<Arc<dyn Office>>,
    /// In place of the office suite's own.
    pub recogniser: Option<Arc<dyn Recogniser>>,
    pub renderer: Arc<dyn Renderer>,
    pub reader: Arc<dyn Reader>,
    pub web: Arc<dyn Web>,

    pub vault: Vault,
    /// `None` when no model is set up.
    pub guard: Option<Guard>,
    pub embedder: Option<(Arc<dyn Embedder>, Budget)>,
    pub policy: Policy,
}

impl Services {
    pub(crate) fn outbox(&self) -> Outbox<'_> {
        Outbox { db: &self.db, chat: &*self.chat }
    }

    /// The web, with its calls audited under this task.
    pub(crate) fn browser<'a>(&'a self, task: &'a TaskId) -> Browser<'a> {
        let Self { db, blobs, web, reader, policy, .. } = self;
        Browser { db, blobs: &**blobs, web: &**web, reader: &**reader, policy, task }
    }

    /// The model's name and a vector for each text, or `None` where no endpoint is set.
    pub(crate) async fn embed(
        &self,
        task: &Task,
        texts: Vec<String>,
    ) -> Result<Option<(String, Vec<Vec<f32>>)>> {
        let Some((embedder, budget)) = &self.embedder else { return Ok(None) };
        guard::embed(&self.db, &**embedder, *budget, task, texts).await.map(Some)
    }

    /// To read in this person's name. `None` if they must log in first.
    pub(crate) async fn token_of(&self, person: &PersonId) -> Result<Option<String>> {
        let Some(office) = self.office.as_deref() else { return Ok(None) };
        let tokens = Tokens { db: &self.db, vault: &self.vault, identity: office };
        match tokens.access(person, READING_TAKES).await? {
            Access::Live(token) => Ok(Some(token)),
            Access::Renewing => {
                Err(Error::transient(Cause::FeishuUnavailable, "a login is being renewed"))
            }
            Access::Lapsed => Ok(None),
        }
    }
}
