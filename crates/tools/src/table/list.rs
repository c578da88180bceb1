//! `table_list`

use app::tools::{Api, Attempt, Gate, Prepared};
use async_trait::async_trait;
use domain::guard::rules::{Permission, Risk};
use domain::tools::{Finding, Table, Topic};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::own::{LINES, Own};

/// Lists the tables in a spreadsheet, a base or a file, each with its number of rows and its columns.
#[derive(Deserialize, JsonSchema)]
pub struct List {
    object: Option<usize>,
}

#[async_trait]
impl Own for List {
    const NAME: &str = "table_list";
    const TITLE: [&str; 2] = ["列出数据表", "List tables"];
    const TOPIC: Topic = Topic::Table;
    const RISK: Risk = Risk::Read;
    const PERMISSION: Permission = Permission::Read;
    const APIS: &[Api] = &[Api::Tables];

    async fn prepare(self, gate: &Gate) -> Attempt<Prepared> {
        let tables = gate.tables(self.object).await?;
        let line = |table: &Table| {
            let records = table.records();
            format!("{} ({}): {}", table.name, records.rows.len(), records.header.join(", ")).into()
        };
        Ok(Prepared::Found(Finding::of(&tables[0].book, tables.iter().map(line), LINES)))
    }
}
