//! A spreadsheet's visible sheets, each as one table.

use domain::limits::SOURCE_CELLS;
use domain::material::{Locator, Matter, Part, Unreadable};
use serde_json::Value;

use super::cell::{plain, spread};
use super::session::{Reading, Session, Titled};
use crate::event::{entries, text};

/// Keeps an answer well under Feishu's 10 MB.
const CELLS_AT_ONCE: usize = 40_000;

fn number(value: &Value) -> usize {
    value.as_u64().unwrap_or_default() as usize
}

fn size(sheet: &Value) -> (usize, usize) {
    let grid = &sheet["grid_properties"];
    (number(&grid["row_count"]), number(&grid["column_count"]).max(1))
}

/// 1 is A, and 27 is AA.
fn letters(column: usize) -> String {
    match column.checked_sub(1) {
        Some(at) => format!("{}{}", letters(at / 26), char::from(b'A' + (at % 26) as u8)),
        None => String::new(),
    }
}

impl Session<'_> {
    pub(super) async fn spreadsheet(&self, token: &str, only: Option<&str>) -> Titled {
        let about = self.get(&["sheets", "v3", "spreadsheets", token], &[]).await?;
        Ok((
            text(&about["spreadsheet"]["title"]).unwrap_or_default(),
            self.sheets(token, only).await?,
        ))
    }

    pub(super) async fn sheets(&self, token: &str, only: Option<&str>) -> Reading<Vec<Part>> {
        let listed =
            self.get(&["sheets", "v3", "spreadsheets", token, "sheets", "query"], &[]).await?;
        let wanted = |sheet: &&Value| {
            sheet["resource_type"] == "sheet"
                && only.map_or(sheet["hidden"] != true, |id| sheet["sheet_id"] == id)
        };
        let sheets: Vec<_> = entries(&listed["sheets"]).filter(wanted).collect();
        if sheets.is_empty() {
            return Err(Unreadable::NotFound.into());
        }
        if sheets.iter().map(|sheet| size(sheet).0 * size(sheet).1).sum::<usize>() > SOURCE_CELLS {
            return Err(Unreadable::TooLarge.into());
        }
        let mut parts = Vec::new();
        for sheet in sheets {
            let rows = self.rows(token, sheet).await?;
            let at = Locator::Cell {
                sheet: text(&sheet["title"]).unwrap_or_default(),
                row: 1,
                column: 1,
            };
            parts.extend((!rows.is_empty()).then_some(Part { at, body: Matter::Table(rows) }));
        }
        Ok(parts)
    }

    async fn rows(&self, token: &str, sheet: &Value) -> Reading<Vec<Vec<String>>> {
        let (id, (height, width)) = (text(&sheet["sheet_id"]).unwrap_or_default(), size(sheet));
        let query =
            [("valueRenderOption", "FormattedValue"), ("dateTimeRenderOption", "FormattedString")];
        let mut rows: Vec<Vec<String>> = Vec::new();
        while rows.len() < height {
            let last = height.min(rows.len() + CELLS_AT_ONCE.div_ceil(width));
            let range = format!("{id}!A{}:{}{last}", rows.len() + 1, letters(width));
            let data = self
                .get(&["sheets", "v2", "spreadsheets", token, "values", &range], &query)
                .await?;
            rows.extend(
                entries(&data["valueRange"]["values"]).map(|row| entries(row).map(plain).collect()),
            );
            rows.resize(last, Vec::new());
        }
        for merge in entries(&sheet["merges"]) {
            let span = |first, last| number(&merge[first])..number(&merge[last]) + 1;
            spread(
                &mut rows,
                span("start_row_index", "end_row_index"),
                span("start_column_index", "end_column_index"),
            );
        }
        // The grid goes on well past what was typed.
        let used = |row: &Vec<String>| {
            row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |at| at + 1)
        };
        let width = rows.iter().map(used).max().unwrap_or(0);
        rows.truncate(rows.iter().rposition(|row| used(row) > 0).map_or(0, |at| at + 1));
        rows.iter_mut().for_each(|row| row.resize(width, String::new()));
        Ok(rows)
    }
}
