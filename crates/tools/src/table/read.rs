//! `table_read`

use app::tools::{Api, Attempt, Gate, Prepared};
use async_trait::async_trait;
use domain::guard::rules::{Permission, Risk};
use domain::tools::{Finding, Topic};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Cell, columns, matching, open};
use crate::own::{LINES, Own, said};

/// Reads a table's rows, 50 at a time.
#[derive(Deserialize, JsonSchema)]
pub struct Read {
    object: Option<usize>,
    table: Option<String>,
    /// Only rows that have all these values.
    #[serde(default)]
    filter: Vec<Cell>,
    #[serde(default)]
    skip: usize,
}

#[async_trait]
impl Own for Read {
    const NAME: &str = "table_read";
    const TITLE: [&str; 2] = ["读表", "Read a table"];
    const TOPIC: Topic = Topic::Table;
    const RISK: Risk = Risk::Read;
    const PERMISSION: Permission = Permission::Read;
    const APIS: &[Api] = &[Api::Tables];

    fn guess(_: &Gate, words: &str) -> Option<Value> {
        said::<0>("^(?:列出(?:这[个张])?表格?|list (?:this|the) (?:sheet|table))$", words)
            .map(|_| json!({}))
    }

    async fn prepare(self, gate: &Gate) -> Attempt<Prepared> {
        let table = open(gate, self.object, self.table.as_deref(), &columns(&self.filter)).await?;
        let records = table.records();
        let rows = matching(&records, &self.filter)?.into_iter().skip(self.skip);
        Ok(Prepared::Found(Finding::of(
            table.title(),
            rows.map(|(_, row)| records.words(row).into()),
            LINES,
        )))
    }
}
