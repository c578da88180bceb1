//! The registry of office tools. A new one is a file, and a line in [`Registry::new`].

mod calendar;
mod document_read;
mod mail;
mod own;
mod server;
mod table;
mod task_create;
mod task_list;
mod web_search;
mod wiki_search;

use std::collections::BTreeMap;
use std::sync::Arc;

use app::settings::{Policy, Server};
use app::tools::{Attempt, Tool, Toolbox};
use async_trait::async_trait;
use domain::tools::Fault;
use own::tool;
pub use server::call_server;

pub struct Registry {
    own: Vec<Arc<dyn Tool>>,
    servers: BTreeMap<String, Server>,
}

impl Registry {
    /// With no model, the first whose plain words fit is used.
    pub fn new(policy: &Policy) -> Self {
        let own = vec![
            tool::<table::total::Total>(),
            tool::<table::update::Update>(),
            tool::<table::add::Add>(),
            tool::<table::read::Read>(),
            tool::<table::list::List>(),
            tool::<calendar::read::Read>(),
            tool::<calendar::busy::Busy>(),
            tool::<calendar::create::Create>(),
            tool::<task_list::List>(),
            tool::<task_create::Create>(),
            tool::<mail::list::List>(),
            tool::<mail::read::Read>(),
            tool::<mail::send::Send>(),
            tool::<wiki_search::Search>(),
            tool::<document_read::Read>(),
            tool::<web_search::Search>(),
        ];
        Self { own, servers: policy.servers.clone() }
    }
}

#[async_trait]
impl Toolbox for Registry {
    fn own(&self) -> &[Arc<dyn Tool>] {
        &self.own
    }

    async fn of_server(&self, name: &str) -> Attempt<Vec<Arc<dyn Tool>>> {
        server::tools(name, self.servers.get(name).ok_or(Fault::Unreachable)?).await
    }
}
