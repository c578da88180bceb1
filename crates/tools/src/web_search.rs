//! `web_search`

use app::tools::{Api, Attempt, Gate, Prepared};
use async_trait::async_trait;
use domain::guard::rules::{Permission, Risk};
use domain::research::Hit;
use domain::tools::{Finding, Line, Topic};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::own::{LINES, Own, said};

/// Searches the web.
#[derive(Deserialize, JsonSchema)]
pub struct Search {
    #[schemars(length(max = 100))]
    query: String,
}

#[async_trait]
impl Own for Search {
    const NAME: &str = "web_search";
    const TITLE: [&str; 2] = ["网页搜索", "Search the web"];
    const TOPIC: Topic = Topic::Web;
    const RISK: Risk = Risk::Lookup;
    const PERMISSION: Permission = Permission::Reply;
    const APIS: &[Api] = &[Api::Web];

    fn guess(_: &Gate, words: &str) -> Option<Value> {
        let [query] = said("(?:搜索?一?下?|search (?:the web|online) for )[:：]?(.+)", words)?;
        Some(json!({"query": query}))
    }

    async fn prepare(self, gate: &Gate) -> Attempt<Prepared> {
        let line = |Hit { title, url, snippet }| Line {
            text: format!("{title}: {snippet}"),
            url: Some(url),
            at: None,
        };
        let hits = gate.search(&self.query).await?;
        Ok(Prepared::Found(Finding::of(self.query, hits.into_iter().map(line), LINES)))
    }
}
