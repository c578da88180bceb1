//! What dispatch can reach. It has no model and no files.

use std::sync::Arc;

use crate::outbox::Outbox;
use crate::ports::{Chat, Identity};
use crate::settings::TaskDefaults;
use crate::store::Db;
use crate::vault::Vault;

pub struct Bot {
    pub db: Db,
    pub chat: Arc<dyn Chat>,
    /// `None` where nobody can log in.
    pub identity: Option<Arc<dyn Identity>>,
    pub vault: Vault,
    pub defaults: TaskDefaults,
}

impl Bot {
    pub(crate) fn outbox(&self) -> Outbox<'_> {
        Outbox { db: &self.db, chat: &*self.chat }
    }
}
