//! `wiki_search`

use app::tools::{Api, Attempt, Gate, Prepared};
use async_trait::async_trait;
use domain::guard::rules::{Permission, Risk};
use domain::link::links_in;
use domain::tools::{Finding, Line, Object, Topic};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::own::{Own, items, said, text};

const SEARCH: Api = Api::Read("POST wiki/v1/nodes/search");
const FOUND: usize = 10;

/// Searches the wiki pages that the asker can open. Each one found becomes an object.
#[derive(Deserialize, JsonSchema)]
pub struct Search {
    #[schemars(length(max = 50))]
    query: String,
}

#[async_trait]
impl Own for Search {
    const NAME: &str = "wiki_search";
    const TITLE: [&str; 2] = ["搜索 Wiki", "Search the wiki"];
    const TOPIC: Topic = Topic::Wiki;
    const RISK: Risk = Risk::Read;
    const PERMISSION: Permission = Permission::Read;
    const APIS: &[Api] = &[SEARCH];

    fn guess(_: &Gate, words: &str) -> Option<Value> {
        let [query] = said("wiki ?(?:[里中上]? ?[搜查找]索?(?:一下)?|for |[:：])(.+)", words)?;
        Some(json!({"query": query}))
    }

    async fn prepare(self, gate: &Gate) -> Attempt<Prepared> {
        let found = gate
            .feishu(SEARCH, &[], &[("page_size", "20")], Some(json!({"query": self.query})))
            .await?;
        let line = |node: &Value| Line {
            text: text(&node["title"]),
            url: Some(text(&node["url"])),
            at: None,
        };
        let mut finding =
            Finding::of(format!("Wiki · {}", self.query), items(&found["items"]).map(line), FOUND);
        let urls = finding.lines.iter().filter_map(|line| line.url.as_deref());
        finding.objects = urls.flat_map(links_in).map(Object::Link).collect();
        Ok(Prepared::Found(finding))
    }
}
