//! The web: a search service, and pages.

use async_trait::async_trait;
use domain::material::Unreadable;
use domain::research::Hit;

use crate::guard::Outbound;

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
    async fn search(&self, query: &Outbound) -> Result<Vec<Hit>, String>;

    async fn fetch(&self, url: &Outbound) -> Result<Download, Unreadable>;

    /// Posts a notice as JSON, with `title` and `body`.
    async fn push(&self, url: &Outbound, title: &str, body: &str) -> Result<(), Unreadable>;
}
