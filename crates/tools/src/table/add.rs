//! `table_add`

use app::tools::{Api, Attempt, Gate, Prepared};
use async_trait::async_trait;
use domain::guard::rules::{Permission, Risk};
use domain::tools::{Change, Difference, Fault, Finding, Home, Topic};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Cell, columns, fields, open, placed};
use crate::own::{Own, parsed};

const ADD: Api = Api::Write("POST bitable/v1/apps/*/tables/*/records");

/// Adds one record to a Bitable table.
#[derive(Deserialize, JsonSchema)]
pub struct Add {
    object: Option<usize>,
    table: Option<String>,
    values: Vec<Cell>,
}

#[async_trait]
impl Own for Add {
    const NAME: &str = "table_add";
    const TITLE: [&str; 2] = ["新增记录", "Add a record"];
    const TOPIC: Topic = Topic::Table;
    const RISK: Risk = Risk::Write;
    const PERMISSION: Permission = Permission::Approve;
    const APIS: &[Api] = &[Api::Tables, ADD];

    async fn prepare(self, gate: &Gate) -> Attempt<Prepared> {
        let table = open(gate, self.object, self.table.as_deref(), &columns(&self.values)).await?;
        let Home::Base { token, id, kinds, .. } = &table.home else {
            return Err(Fault::NotATable.into());
        };
        let records = table.records();
        let values = placed(&records, &self.values)?;
        let plan = json!([token, id, fields(gate, &records, kinds, &values)?]);
        let diff = values
            .into_iter()
            .map(|(at, value)| Difference::new(&records.header[at], value))
            .collect();
        Ok(Prepared::Change(Change { target: table.title(), diff, plan }))
    }

    async fn commit(gate: &Gate, plan: Value) -> Attempt<Finding> {
        let (token, id, fields): (String, String, Value) = parsed(plan)?;
        gate.feishu(ADD, &[&token, &id], &[], Some(json!({"fields": fields}))).await?;
        Ok(Finding::default())
    }
}
