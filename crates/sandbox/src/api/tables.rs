//! Writing to a spreadsheet or a base, which takes a person who may edit it.

use serde_json::{Value, json};

use super::library::range_in;
use super::{Answered, Call, data};
use crate::card::items;
use crate::refusal::{Refusal, ensure, invalid, refusal, valid};
use crate::{Table, Tenant};

impl Tenant {
    fn may_write(&self, call: &Call, code: i64) -> Result<(), Refusal> {
        ensure(self.can_edit(&self.person_of(call)?, &call.id), code, "Forbidden")
    }

    fn table_to_write(&mut self, call: &Call) -> Result<&mut Table, Refusal> {
        self.table(call)?;
        self.may_write(call, 91_403)?;
        let mut tables =
            self.library.bases.get_mut(&call.id).into_iter().flat_map(|base| &mut base.tables);
        tables.find(|table| table.id == call.part).ok_or_else(|| invalid("table_id"))
    }
}

impl Table {
    /// Each value must suit its field's type.
    fn check(&self, fields: &Value) -> Result<(), Refusal> {
        for (name, value) in fields.as_object().ok_or_else(|| invalid("fields"))? {
            let field = self.fields.iter().find(|field| field["field_name"] == **name);
            let field = field.ok_or_else(|| refusal(1_254_045, "FieldNameNotFound").status(200))?;
            let suits = match field["type"].as_i64() {
                Some(1 | 3 | 13) => value.is_string(),
                Some(2 | 5) => value.is_number(),
                Some(4 | 11) => value.is_array(),
                Some(7) => value.is_boolean(),
                _ => false,
            };
            ensure(suits || value.is_null(), 1_254_060, "FieldConvFail")?;
        }
        Ok(())
    }
}

pub(super) fn add_record(tenant: &mut Tenant, call: &Call) -> Answered {
    let (table, fields) = (tenant.table_to_write(call)?, &call.body["fields"]);
    table.check(fields)?;
    table.records.push(fields.clone());
    data(
        json!({"record": {"record_id": format!("rec{}", table.records.len() - 1), "fields": fields}}),
    )
}

pub(super) fn set_records(tenant: &mut Tenant, call: &Call) -> Answered {
    let table = tenant.table_to_write(call)?;
    for record in items(&call.body["records"]) {
        table.check(&record["fields"])?;
        let at = record["record_id"].as_str().and_then(|id| id.strip_prefix("rec")?.parse().ok());
        let old = at.and_then(|at: usize| table.records.get_mut(at)?.as_object_mut());
        let old = old.ok_or_else(|| refusal(1_254_043, "RecordIdNotFound").status(200))?;
        old.extend(record["fields"].as_object().cloned().unwrap_or_default());
    }
    data(json!({"records": call.body["records"]}))
}

/// A string is text. Only `{"type": "formula"}` makes a formula.
pub(super) fn set_cells(tenant: &mut Tenant, call: &Call) -> Answered {
    tenant.spreadsheet(call, [90_214, 90_213])?;
    tenant.may_write(call, 90_213)?;
    let book = tenant.library.spreadsheets.get_mut(&call.id).ok_or_else(|| invalid("token"))?;
    for written in items(&call.body["valueRanges"]) {
        let (sheet, rows, columns) = range_in(book, written["range"].as_str().unwrap_or_default())?;
        let grid = &mut book.sheets[sheet].rows;
        valid(rows.end <= grid.len() + 5000 && columns.end <= 100, "range")?;
        for (row, values) in rows.zip(items(&written["values"])) {
            grid.resize(grid.len().max(row + 1), Vec::new());
            let cells = &mut grid[row];
            for (column, value) in columns.clone().zip(items(values)) {
                cells.resize(cells.len().max(column + 1), Value::Null);
                cells[column] = match value["type"] == "formula" {
                    true => json!({"formula": value["text"], "result": null}),
                    false => value.clone(),
                };
            }
        }
    }
    data(json!({"spreadsheetToken": call.id}))
}
