//! `table_total`

use app::tools::{Api, Attempt, Gate, Prepared};
use async_trait::async_trait;
use domain::guard::rules::{Permission, Risk};
use domain::tools::{Finding, Topic};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Cell, matching, open};
use crate::own::{Own, said};

/// Groups a table's rows and totals a column. The asker is shown a chart.
#[derive(Deserialize, JsonSchema)]
pub struct Total {
    object: Option<usize>,
    table: Option<String>,
    /// The column to group by.
    by: String,
    /// The column to add up. Without it, rows are counted.
    sum: Option<String>,
    /// Only rows that have all these values.
    #[serde(default)]
    filter: Vec<Cell>,
}

#[async_trait]
impl Own for Total {
    const NAME: &str = "table_total";
    const TITLE: [&str; 2] = ["分组汇总", "Group and total"];
    const TOPIC: Topic = Topic::Table;
    const RISK: Risk = Risk::Read;
    const PERMISSION: Permission = Permission::Read;
    const APIS: &[Api] = &[Api::Tables];

    fn guess(_: &Gate, words: &str) -> Option<Value> {
        let english = || {
            let found = said(
                "(?:total|sum|count)(?: up)?(?: the)?(?: rows)? ?(.*?) ?by (.+?)(?: in th.*)?$",
                words,
            );
            found.map(|[sum, by]| [by, sum])
        };
        let [by, sum] = said(
            "按照?(.+?)(?:分组)?(?:汇总|统计|合计|分组|求和)(?:一下)?(?:数量$)?([^，,]*)",
            words,
        )
        .or_else(english)?;
        Some(json!({"by": by, "sum": Some(sum).filter(|sum| !sum.is_empty())}))
    }

    async fn prepare(self, gate: &Gate) -> Attempt<Prepared> {
        let named: Vec<_> = self.sum.iter().chain([&self.by]).map(String::as_str).collect();
        let table = open(gate, self.object, self.table.as_deref(), &named).await?;
        let records = table.records();
        let (by, of) =
            (records.column(&self.by)?, self.sum.map(|name| records.column(&name)).transpose()?);
        let totals = records.totals(&matching(&records, &self.filter)?, by, of)?;
        Ok(Prepared::Found(Finding {
            title: table.title(),
            totals: Some(totals),
            ..Finding::default()
        }))
    }
}
