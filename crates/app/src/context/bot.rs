//! What dispatch can reach. It has no model and no files.

use std::sync::Arc;

use crate::outbox::Outbox;
use crate::ports::Chat;
use crate::settings::TaskDefaults;
use crate::store::Db;
use crate::vault::Vault;

pub struct Bot {
    pub db: Db,
    pub chat: Arc<dyn Chat>,
    pub vault: Vault,
    pub defaults: TaskDefaults,
}

impl Bot {
    pub(crate) fn outbox(&self) -> Outbox<'_> {
        Outbox { db: &self.db, chat: &*self.chat }
    }
}
