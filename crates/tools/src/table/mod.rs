//! Sheets, Bitable and uploaded tables, which differ only in how a change is made.

pub mod add;
pub mod list;
pub mod read;
pub mod total;
pub mod update;

use app::tools::{Attempt, Gate};
use domain::tools::{Entry, Fault, Records, Table};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::own::{is_same, text};

#[derive(Deserialize, JsonSchema)]
pub struct Cell {
    /// The header's name.
    column: Option<String>,
    value: Value,
}

/// The one that is named or, with no name, the only one that has these columns.
async fn open(
    gate: &Gate<'_>,
    object: Option<usize>,
    name: Option<&str>,
    columns: &[&str],
) -> Attempt<Table> {
    let mut tables = gate.tables(object).await?;
    let names: Vec<_> = tables.iter().map(|table| table.name.clone()).collect();
    if tables.len() > 1 {
        tables.retain(|table| match name {
            Some(name) => is_same(&table.name, name),
            None => {
                let records = table.records();
                !records.rows.is_empty() && columns.iter().all(|name| records.column(name).is_ok())
            }
        });
    }
    Ok(<[Table; 1]>::try_from(tables).map(|[table]| table).map_err(|_| Fault::NoTable(names))?)
}

fn columns(cells: &[Cell]) -> Vec<&str> {
    cells.iter().filter_map(|cell| cell.column.as_deref()).collect()
}

fn matching<'a>(records: &'a Records, cells: &[Cell]) -> Result<Vec<(usize, &'a [String])>, Fault> {
    let values: Vec<_> = cells.iter().map(|cell| text(&cell.value)).collect();
    let mut wanted = Vec::new();
    for (cell, value) in cells.iter().zip(&values) {
        wanted.push((
            cell.column.as_deref().map(|name| records.column(name)).transpose()?,
            value.as_str(),
        ));
    }
    Ok(records.matching(&wanted))
}

/// Each new value with its column's position.
fn placed(records: &Records, cells: &[Cell]) -> Result<Vec<(usize, String)>, Fault> {
    let mut placed: Vec<(usize, String)> = Vec::new();
    for Cell { column, value } in cells {
        let (at, value) = (records.column(column.as_deref().unwrap_or_default())?, text(value));
        match placed.iter().find(|(other, _)| *other == at) {
            Some((_, other)) if *other != value => {
                return Err(Fault::Twice(records.header[at].clone()));
            }
            Some(_) => {}
            None => placed.push((at, value)),
        }
    }
    Ok(placed)
}

/// As Bitable takes them, by each field's type.
fn fields(
    gate: &Gate,
    records: &Records,
    kinds: &[i64],
    values: &[(usize, String)],
) -> Result<Value, Fault> {
    let field = |(at, typed): &(usize, String)| {
        let value = match (kinds.get(*at), records.value(typed)) {
            (Some(1..=5 | 13), _) if typed.is_empty() => Value::Null,
            // Text, one choice and a phone number.
            (Some(1 | 3 | 13), _) => json!(typed),
            (Some(2), Entry::Number(number)) => json!(number),
            (Some(4), _) => typed.split([',', '，', '、']).map(str::trim).collect(),
            (Some(5), Entry::Day(day)) => json!(gate.policy().instant(day.into())),
            (Some(7), _) if ["true", "✓", "是"].contains(&&**typed) => json!(true),
            (Some(7), _) if ["false", "", "否"].contains(&&**typed) => json!(false),
            _ => return Err(Fault::Unwritable(records.header[*at].clone())),
        };
        Ok((records.header[*at].clone(), value))
    };
    values.iter().map(field).collect::<Result<_, _>>().map(Value::Object)
}
