//! Web search and page reading, which serve the app's [`Web`] port.

mod engine;
mod pages;
mod target;

use std::sync::Arc;

use app::guard::{Download, Outbound, Web};
use app::settings::Source;
use app::{Error, Result};
use async_trait::async_trait;
use domain::limits::RESEARCH_STEPS;
use domain::material::Unreadable;
use domain::research::Hit;
use engine::Engine;
use pages::Pages;

const USUAL_STEPS: u32 = 8;

pub struct Client {
    engine: Option<Engine>,
    pages: Pages,
    steps: u32,
}

impl Client {
    /// With no setting it reads public pages and does not search.
    pub fn from_source(source: Source) -> Result<Arc<dyn Web>> {
        let steps = source.parsed("LARKPILOT_RESEARCH_STEPS")?.unwrap_or(USUAL_STEPS);
        if !(2..=RESEARCH_STEPS).contains(&steps) {
            return Err(Error::fatal(format!(
                "LARKPILOT_RESEARCH_STEPS (--research-steps) must be from 2 to {RESEARCH_STEPS}"
            )));
        }
        let pages = Pages::new(target::allowed_origins(source)?);
        Ok(Arc::new(Self { engine: Engine::from_source(source)?, pages, steps }))
    }
}

#[async_trait]
impl Web for Client {
    fn engine(&self) -> Option<&str> {
        self.engine.as_ref().map(Engine::name)
    }

    fn steps(&self) -> u32 {
        self.steps
    }

    async fn search(&self, query: &Outbound) -> std::result::Result<Vec<Hit>, String> {
        self.engine.as_ref().ok_or("LARKPILOT_SEARCH is not set")?.search(query).await
    }

    async fn fetch(&self, url: &Outbound) -> std::result::Result<Download, Unreadable> {
        self.pages.fetch(url).await
    }

    async fn push(
        &self,
        url: &Outbound,
        title: &str,
        body: &str,
    ) -> std::result::Result<(), Unreadable> {
        self.pages.post(url, &serde_json::json!({"title": title, "body": body})).await
    }
}

/// A body, unless it passes the limit. The rest is then never downloaded.
async fn bounded(
    mut response: reqwest::Response,
    limit: usize,
) -> std::result::Result<Vec<u8>, Unreadable> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|_| Unreadable::Unreachable)? {
        if body.len() + chunk.len() > limit {
            return Err(Unreadable::TooLarge);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}
