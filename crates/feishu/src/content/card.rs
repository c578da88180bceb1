//! The words on a card, in any of the forms in which Feishu gives one.

use serde_json::{Value, json};

use super::{markdown, post};

/// What stands for the body of a 2.0 card that was not asked for as it was sent.
const PLACEHOLDERS: [&str; 2] = ["请升级至最新版本客户端", "Upgrade to the latest app version"];
/// Their labels say nothing of the subject.
const CONTROLS: [&str; 6] = ["button", "action", "input", "select_static", "overflow", "img"];

pub(super) fn words(card: &Value) -> String {
    let mut lines = Vec::new();
    if card["title"].is_string() || card["elements"][0].is_array() {
        // Feishu's own digest, in the shape of a post.
        let digest = post(&json!({"title": card["title"], "content": card["elements"]}));
        lines.extend(digest.iter().flat_map(|digest| digest.lines()).map(str::to_owned));
    } else {
        for part in ["header", "body", "elements"] {
            collect(&card[part], &mut lines);
        }
    }
    lines.retain(|line| !line.is_empty() && !PLACEHOLDERS.iter().any(|words| line.contains(words)));
    lines.join("\n")
}

fn collect(element: &Value, lines: &mut Vec<String>) {
    match (element, element["tag"].as_str().unwrap_or_default()) {
        (Value::Array(elements), _) => elements.iter().for_each(|each| collect(each, lines)),
        (_, tag) if CONTROLS.contains(&tag) => {}
        (_, "plain_text" | "markdown" | "lark_md") => {
            lines.extend(element["content"].as_str().map(markdown::plain))
        }
        (_, "table") => lines.extend(rows(element)),
        (Value::Object(fields), _) => fields.values().for_each(|each| collect(each, lines)),
        _ => {}
    }
}

/// A line for each row, with each cell after its column's name.
fn rows(table: &Value) -> impl Iterator<Item = String> {
    table["rows"].as_array().into_iter().flatten().map(|row| {
        let cell = |column: &Value| {
            let name = column["name"].as_str()?;
            let value = row.get(name)?;
            let value = value.as_str().map_or_else(|| value.to_string(), markdown::plain);
            Some(format!("{} {value}", column["display_name"].as_str().unwrap_or(name)))
        };
        let columns = table["columns"].as_array().into_iter().flatten();
        columns.filter_map(cell).collect::<Vec<_>>().join(", ")
    })
}
