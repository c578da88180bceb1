//! `table_update`

use app::tools::{Api, Attempt, Gate, Prepared, Stop};
use app::wording::Tools;
use async_trait::async_trait;
use domain::guard::personal::redact;
use domain::guard::rules::{Permission, Risk};
use domain::language::excerpt;
use domain::material::column_letters;
use domain::tools::{Change, Difference, Edit, Entry, Fault, Finding, Home, Topic};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Cell, columns, fields, matching, open, placed};
use crate::own::{Own, parsed, said, text};

const FORMULAS: Api = Api::Read("GET sheets/v2/spreadsheets/*/values/*");
const SET_CELLS: Api = Api::Write("POST sheets/v2/spreadsheets/*/values_batch_update");
const SET_RECORD: Api = Api::Write("POST bitable/v1/apps/*/tables/*/records/batch_update");
const ROW_CHARS: usize = 200;

/// Changes cells in one row. For a file, the asker gets a changed copy. If several rows match, they are asked which.
#[derive(Deserialize, JsonSchema)]
pub struct Update {
    object: Option<usize>,
    table: Option<String>,
    /// Values that the row has now, as the asker gave them.
    row: Vec<Cell>,
    set: Vec<Cell>,
}

#[derive(Serialize, Deserialize)]
enum Plan {
    File { object: Option<usize>, edits: Vec<Edit> },
    Sheet { token: String, ranges: Vec<Value> },
    Base { token: String, id: String, record: Value },
}

/// A string is always text to Feishu. A day goes as one too, since the cell's format is unknown.
async fn range(gate: &Gate<'_>, token: &str, sheet: &str, edit: Edit) -> Attempt<Value> {
    let name = format!("{}{}", column_letters(edit.column), edit.row);
    let range = format!("{sheet}!{name}:{name}");
    let now =
        gate.feishu(FORMULAS, &[token, &range], &[("valueRenderOption", "Formula")], None).await?;
    let now = &now["valueRange"]["values"][0][0];
    if text(now).starts_with('=') || now["type"] == "formula" {
        return Err(Fault::Formula(name).into());
    }
    let value = match edit.entry {
        Entry::Text(text) => json!(text),
        Entry::Number(number) => json!(number),
        Entry::Day(day) => json!(day),
    };
    Ok(json!({"range": range, "values": [[value]]}))
}

#[async_trait]
impl Own for Update {
    const NAME: &str = "table_update";
    const TITLE: [&str; 2] = ["修改表格", "Change a table"];
    const TOPIC: Topic = Topic::Table;
    const RISK: Risk = Risk::Write;
    const PERMISSION: Permission = Permission::Approve;
    const APIS: &[Api] = &[Api::Tables, FORMULAS, SET_CELLS, SET_RECORD, Api::SendFile];

    fn guess(_: &Gate, words: &str) -> Option<Value> {
        let english = || {
            let found = said(
                "^(?:set|change|update) (?:the )?(.+?) (?:of|for) (.+?) to (.+?)(?: in th(?:e|is) [a-z]+)?$",
                words,
            );
            found.map(|[column, row, value]| [row, column, value])
        };
        let chinese = said(
            "把 ?(?:.*?表格?[里中]的?|[里中]的?)?(.+)的(.+?)(?:[改设][成为]|更新为)([^，]+)$",
            words,
        );
        let [row, column, value] = chinese.or_else(english)?;
        Some(json!({"row": [{"value": row}], "set": [{"column": column, "value": value}]}))
    }

    async fn prepare(self, gate: &Gate) -> Attempt<Prepared> {
        let named = [columns(&self.row), columns(&self.set)].concat();
        let table = open(gate, self.object, self.table.as_deref(), &named).await?;
        let records = table.records();
        // The group may have no right to a linked table, so it sees little more than the asker said.
        let is_open = !gate.is_in_a_group() || table.home == Home::File;
        let shown = |(at, cell): (usize, &String)| match is_open
            || at == 0
            || gate.request.was_said(cell)
        {
            true => cell.clone(),
            false => String::new(),
        };
        let words = |(number, row): &(usize, &[String])| {
            let row: Vec<_> = row.iter().enumerate().map(shown).collect();
            Tools::Row(*number, &excerpt(&records.words(&row), ROW_CHARS)).words(gate.language())
        };
        let (mut values, mut rows) = (placed(&records, &self.set)?, matching(&records, &self.row)?);
        rows.retain(|row| gate.pick.is_none_or(|pick| pick == redact(&words(row))));
        let (number, row) = match rows[..] {
            [] => return Err(Fault::NoRow.into()),
            [only] => only,
            _ => return Err(Stop::Several(rows.iter().map(words).collect())),
        };
        let old = |at: usize| row.get(at).cloned().unwrap_or_default();
        values.retain(|(at, new)| old(*at) != *new);
        if values.is_empty() {
            return Err(Fault::Unchanged.into());
        }
        let edit = |(at, new): &(usize, String)| Edit {
            sheet: table.name.clone(),
            row: number,
            column: at + 1,
            entry: records.entry(*at, new),
        };
        let edits: Vec<_> = values.iter().map(edit).collect();
        let plan = match table.home.clone() {
            Home::File => gate
                .edited(self.object, edits.clone())
                .await
                .map(|_| Plan::File { object: self.object, edits })?,
            Home::Sheet { token, id } => {
                let mut ranges = Vec::new();
                for edit in edits {
                    ranges.push(range(gate, &token, &id, edit).await?);
                }
                Plan::Sheet { token, ranges }
            }
            Home::Base { token, id, records: ids, kinds } => {
                let fields = fields(gate, &records, &kinds, &values)?;
                Plan::Base {
                    token,
                    id,
                    record: json!({"record_id": ids[number - table.top - 1], "fields": fields}),
                }
            }
        };
        let changed = |(at, new): (usize, String)| Difference {
            label: records.header[at].clone(),
            old: Some(old(at)),
            new,
        };
        let diff = [Difference::new(Change::ROW, words(&(number, row)))]
            .into_iter()
            .chain(values.into_iter().map(changed));
        // The approval binds to the whole row.
        Ok(Prepared::Change(Change {
            target: table.title(),
            diff: diff.collect(),
            plan: json!([plan, row]),
        }))
    }

    async fn commit(gate: &Gate, mut plan: Value) -> Attempt<Finding> {
        match parsed(plan[0].take())? {
            Plan::File { object, edits } => {
                gate.send_file(gate.edited(object, edits).await?).await?
            }
            Plan::Sheet { token, ranges } => gate
                .feishu(SET_CELLS, &[&token], &[], Some(json!({"valueRanges": ranges})))
                .await
                .map(drop)?,
            Plan::Base { token, id, record } => gate
                .feishu(SET_RECORD, &[&token, &id], &[], Some(json!({"records": [record]})))
                .await
                .map(drop)?,
        }
        Ok(Finding::default())
    }
}
