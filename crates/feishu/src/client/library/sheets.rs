//! A spreadsheet's visible sheets, each as one table.

use domain::limits::SOURCE_CELLS;
use domain::material::{MaterialPart, Unreadable, column_letters};
use domain::tools::{Home, Table};
use serde_json::Value;

use super::cell::{plain, spread};
use super::session::{Reading, Session};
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

impl Session<'_> {
    /// With `exact`, a number is as it is stored, and not as its format shows it.
    pub(super) async fn spreadsheet(
        &self,
        token: &str,
        only: Option<&str>,
        exact: bool,
    ) -> Reading<Vec<Table>> {
        let about = self.get(&["sheets", "v3", "spreadsheets", token], &[]).await?;
        let book = text(&about["spreadsheet"]["title"]).unwrap_or_default();
        self.grids(&book, token, only, exact).await
    }

    pub(super) async fn sheets(
        &self,
        token: &str,
        only: Option<&str>,
    ) -> Reading<Vec<MaterialPart>> {
        Ok(super::titled(self.grids("", token, only, false).await?).1)
    }

    async fn grids(
        &self,
        book: &str,
        token: &str,
        only: Option<&str>,
        exact: bool,
    ) -> Reading<Vec<Table>> {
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
        let mut tables = Vec::new();
        for sheet in sheets {
            let [id, name] = ["sheet_id", "title"].map(|key| text(&sheet[key]).unwrap_or_default());
            let (home, grid) = (
                Home::Sheet { token: token.to_owned(), id },
                self.rows(token, sheet, exact).await?,
            );
            tables.push(Table { book: book.to_owned(), name, home, top: 1, grid });
        }
        Ok(tables)
    }

    async fn rows(&self, token: &str, sheet: &Value, exact: bool) -> Reading<Vec<Vec<String>>> {
        let (id, (height, width)) = (text(&sheet["sheet_id"]).unwrap_or_default(), size(sheet));
        let values = if exact { "UnformattedValue" } else { "FormattedValue" };
        let query = [("valueRenderOption", values), ("dateTimeRenderOption", "FormattedString")];
        let mut rows: Vec<Vec<String>> = Vec::new();
        while rows.len() < height {
            let last = height.min(rows.len() + CELLS_AT_ONCE.div_ceil(width));
            let range = format!("{id}!A{}:{}{last}", rows.len() + 1, column_letters(width));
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
