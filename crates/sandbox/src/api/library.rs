//! Reading wiki nodes, spreadsheets, bases and minutes.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::{Answered, Call, data};
use crate::refusal::{Refusal, ensure, invalid, refusal};
use crate::{Base, Minutes, Sheet, Spreadsheet, Table, Tenant};

/// A sheet is never smaller than a new one.
const NEW_SHEET: (usize, usize) = (200, 20);
/// Stands for the limit of 10 MB on an answer.
const MOST_CELLS: usize = 100_000;

impl Sheet {
    fn size(&self) -> (usize, usize) {
        let widest = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        (self.rows.len().max(NEW_SHEET.0), widest.max(NEW_SHEET.1))
    }
}

impl Tenant {
    /// Each version of the API has its own codes for "not found" and "forbidden".
    pub(super) fn spreadsheet(
        &self,
        call: &Call,
        codes: [i64; 2],
    ) -> Result<&Spreadsheet, Refusal> {
        let found = self.library.spreadsheets.get(&call.id);
        let found = found.ok_or_else(|| refusal(codes[0], "SpreadSheet Not Found"))?;
        self.may_read(call, &call.id, refusal(codes[1], "Permission Fail")).map(|()| found)
    }

    fn base(&self, call: &Call) -> Result<&Base, Refusal> {
        let found = self.library.bases.get(&call.id);
        let found = found.ok_or_else(|| refusal(1_254_040, "BaseTokenNotFound").status(200))?;
        self.may_read(call, &call.id, refusal(91_403, "Forbidden").status(403)).map(|()| found)
    }

    pub(super) fn table(&self, call: &Call) -> Result<&Table, Refusal> {
        let found = self.base(call)?.tables.iter().find(|table| table.id == call.part);
        found.ok_or_else(|| refusal(1_254_041, "TableIdNotFound").status(200))
    }

    fn minutes(&self, call: &Call) -> Result<&Minutes, Refusal> {
        let found = self.library.minutes.get(&call.id);
        let found = found.ok_or_else(|| refusal(2_091_002, "resource not found").status(404))?;
        self.may_read(call, &call.id, refusal(2_091_005, "permission deny").status(403))?;
        ensure(!found.turns.is_empty(), 2_091_003, "minute not ready , try later").map(|()| found)
    }
}

pub(super) fn node(tenant: &mut Tenant, call: &Call) -> Answered {
    let node = call.param("token").ok_or_else(|| invalid("token"))?;
    let (kind, token) =
        tenant.library.wiki.get(node).ok_or_else(|| refusal(131_005, "not found"))?;
    tenant.may_read(call, token, refusal(131_006, "permission denied"))?;
    data(json!({"node": {"node_token": node, "obj_type": kind, "obj_token": token}}))
}

pub(super) fn spreadsheet(tenant: &mut Tenant, call: &Call) -> Answered {
    let found = tenant.spreadsheet(call, [1_310_214, 1_310_213])?;
    data(json!({"spreadsheet": {"title": found.title, "token": call.id}}))
}

pub(super) fn sheets(tenant: &mut Tenant, call: &Call) -> Answered {
    let merge = |[top, bottom, left, right]: &[usize; 4]| json!({"start_row_index": top, "end_row_index": bottom, "start_column_index": left, "end_column_index": right});
    let listed = |(index, sheet): (usize, &Sheet)| {
        json!({
            "sheet_id": sheet.id, "title": sheet.title, "index": index, "hidden": sheet.hidden, "resource_type": "sheet",
            "grid_properties": {"row_count": sheet.size().0, "column_count": sheet.size().1},
            "merges": sheet.merges.iter().map(merge).collect::<Value>(),
        })
    };
    let sheets = &tenant.spreadsheet(call, [1_310_214, 1_310_213])?.sheets;
    data(json!({"sheets": sheets.iter().enumerate().map(listed).collect::<Value>()}))
}

/// A sheet's position, and its rows and columns from 0.
pub(super) fn range_in(
    book: &Spreadsheet,
    range: &str,
) -> Result<(usize, Range<usize>, Range<usize>), Refusal> {
    static RANGE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("^(.+)!([A-Z]{1,3})([1-9][0-9]{0,6}):([A-Z]{1,3})([1-9][0-9]{0,6})$")
            .expect("a valid pattern")
    });
    let range = RANGE.captures(range).ok_or_else(|| refusal(90_202, "wrong range"))?;
    let sheet = book.sheets.iter().position(|sheet| sheet.id == range[1]);
    let sheet = sheet.ok_or_else(|| refusal(90_215, "not found sheetId"))?;
    let column =
        |at: usize| range[at].bytes().fold(0, |sum, c| sum * 26 + usize::from(c - b'A') + 1);
    let row = |at: usize| range[at].parse::<usize>().unwrap_or(1);
    Ok((sheet, row(3) - 1..row(5), column(2) - 1..column(4)))
}

pub(super) fn values(tenant: &mut Tenant, call: &Call) -> Answered {
    let found = tenant.spreadsheet(call, [90_214, 90_213])?;
    let (sheet, rows, columns) = range_in(found, &call.part)?;
    let shown =
        if call.param("valueRenderOption") == Some("Formula") { "formula" } else { "result" };
    ensure(rows.len() * columns.len() <= MOST_CELLS, 90_221, "TooLargeResponse")?;
    let line = |row: usize| -> Value {
        let cell = |column: usize| {
            let cell = found.sheets[sheet].rows.get(row)?.get(column)?;
            Some(cell.get(shown).unwrap_or(cell).clone())
        };
        columns.clone().map(|column| cell(column).unwrap_or_default()).collect()
    };
    let values: Value = rows.map(line).collect();
    data(json!({"valueRange": {"majorDimension": "ROWS", "range": call.part, "values": values}}))
}

pub(super) fn base(tenant: &mut Tenant, call: &Call) -> Answered {
    let base = tenant.base(call)?;
    data(json!({"app": {"app_token": call.id, "name": base.name, "is_advanced": base.advanced}}))
}

pub(super) fn tables(tenant: &mut Tenant, call: &Call) -> Answered {
    let listed = |table: &Table| json!({"table_id": table.id, "name": table.name});
    data(call.page(&tenant.base(call)?.tables, 20, 100, listed)?)
}

pub(super) fn fields(tenant: &mut Tenant, call: &Call) -> Answered {
    data(call.page(&tenant.table(call)?.fields, 20, 100, Value::clone)?)
}

pub(super) fn records(tenant: &mut Tenant, call: &Call) -> Answered {
    let records: Vec<_> = tenant.table(call)?.records.iter().enumerate().collect();
    let listed =
        |(at, fields): &(usize, &Value)| json!({"record_id": format!("rec{at}"), "fields": fields});
    data(call.page(&records, 20, 500, listed)?)
}

/// Among the documents in the wiki that the caller can open.
pub(super) fn search(tenant: &mut Tenant, call: &Call) -> Answered {
    let (words, person) = (call.text("query")?, tenant.person_of(call)?);
    let found = |(node, (_, token)): (&String, &(_, String))| {
        let document = tenant.documents.iter().find(|document| document.id == *token)?;
        let holds = document.title.contains(words) || document.text().contains(words);
        let url = format!("{}/wiki/{node}", tenant.origin);
        (holds && tenant.can_open(&person, token))
            .then(|| json!({"node_id": node, "title": document.title, "url": url}))
    };
    let nodes: Vec<_> = tenant.library.wiki.iter().filter_map(found).collect();
    data(call.page(&nodes, 20, 50, Value::clone)?)
}

pub(super) fn minutes(tenant: &mut Tenant, call: &Call) -> Answered {
    data(json!({"minute": {"token": call.id, "title": tenant.minutes(call)?.title}}))
}

pub(super) fn transcript(tenant: &mut Tenant, call: &Call) -> Result<Vec<u8>, Refusal> {
    call.choice("file_format", &["txt"])?;
    let wanted = |flag| call.param(flag) == Some("true");
    let mut text =
        "2026-10-12 10:00:00 CST|30分钟 12秒\n\n关键词:\n项目、排期\n\n文字记录:\n".to_owned();
    for [speaker, at, words] in &tenant.minutes(call)?.turns {
        let head = [("need_speaker", speaker), ("need_timestamp", at)];
        text.extend(
            head.iter().filter(|(flag, _)| wanted(*flag)).map(|(_, part)| format!("{part} ")),
        );
        text.push_str(&format!("\n{words}\n\n"));
    }
    Ok(text.into_bytes())
}
