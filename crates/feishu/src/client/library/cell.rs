//! Cells as the text that a person sees in them.

use std::ops::Range;

use serde_json::Value;

/// Rich text is a list of runs, and people, options and links are lists or objects that have names.
pub(super) fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(ticked) => if *ticked { "✓" } else { "" }.to_owned(),
        Value::String(words) => words.clone(),
        Value::Number(number) => number.as_f64().map_or_else(String::new, decimal),
        Value::Array(items) => {
            let runs =
                items.iter().all(|item| item["type"].is_string() && item["text"].is_string());
            items.iter().map(plain).collect::<Vec<_>>().join(if runs { "" } else { ", " })
        }
        Value::Object(fields) => {
            let shown =
                ["text", "name", "value", "values"].into_iter().find_map(|name| fields.get(name));
            shown.map(plain).unwrap_or_default()
        }
    }
}

/// Without the noise of binary fractions: 0.1 + 0.2 is 0.3.
pub(super) fn decimal(number: f64) -> String {
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}

/// Puts the text of a merged range into each of its cells.
pub(super) fn spread(grid: &mut [Vec<String>], rows: Range<usize>, columns: Range<usize>) {
    let first = grid.get(rows.start).and_then(|row| row.get(columns.start));
    let Some(first) = first.cloned() else { return };
    for row in grid.iter_mut().take(rows.end).skip(rows.start) {
        row.iter_mut()
            .take(columns.end)
            .skip(columns.start)
            .for_each(|cell| cell.clone_from(&first));
    }
}
