//! Cards as Feishu judges and shows them.

mod check;
mod schema;

use std::sync::LazyLock;

pub(crate) use check::{Flaw, MOST_BYTES, check};
use regex::{Captures, Regex};
use serde_json::Value;

use crate::Message;

/// Every object that has a tag, in reading order.
pub(crate) fn tagged(value: &Value) -> Vec<&Value> {
    let own = value.get("tag").map(|_| value);
    // A callback's value and a chart's spec are the app's own data.
    let fields = value
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, _)| !["value", "chart_spec", "rows"].contains(&key.as_str()));
    let children = value.as_array().into_iter().flatten().chain(fields.map(|(_, child)| child));
    own.into_iter().chain(children.flat_map(tagged)).collect()
}

pub(crate) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn is_control(element: &Value) -> bool {
    schema::CONTROLS.split(' ').any(|tag| element["tag"] == tag)
}

pub(crate) fn streams(card: &Value) -> bool {
    card["config"]["streaming_mode"] == true
}

pub(crate) fn label_of(element: &Value) -> &str {
    element["text"]["content"].as_str().unwrap_or_default()
}

pub(crate) fn callback_of(element: &Value) -> Option<&Value> {
    items(&element["behaviors"])
        .iter()
        .find(|behavior| behavior["type"] == "callback")?
        .get("value")
}

pub(crate) fn options_of(control: &Value) -> Vec<(String, String)> {
    let pair = |option: &Value| {
        let value = option["value"].as_str()?;
        Some((option["text"]["content"].as_str().unwrap_or(value).to_owned(), value.to_owned()))
    };
    items(&control["options"]).iter().filter_map(pair).collect()
}

fn unescaped(markdown: &str) -> String {
    static ENTITY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("&#([0-9]+);").expect("a valid pattern"));
    let character = |found: &Captures| {
        found[1]
            .parse()
            .ok()
            .and_then(char::from_u32)
            .map_or_else(|| found[0].to_owned(), String::from)
    };
    ENTITY.replace_all(markdown, character).into_owned()
}

/// The words and link URLs of one element of a card or a post.
fn words_of(element: &Value) -> Vec<String> {
    let is_markdown = element["tag"] == "markdown" || element["tag"] == "lark_md";
    let own = ["content", "text", "href", "default_value"].map(|key| &element[key]);
    let links = items(&element["behaviors"]).iter().map(|behavior| &behavior["default_url"]);
    let headings = items(&element["columns"]).iter().map(|column| &column["display_name"]);
    let cells =
        items(&element["rows"]).iter().filter_map(Value::as_object).flat_map(|row| row.values());
    let texts = own.into_iter().chain(links).chain(headings).chain(cells).filter_map(Value::as_str);
    texts.map(|text| if is_markdown { unescaped(text) } else { text.to_owned() }).collect()
}

impl Message {
    /// The words that a reader sees and the URLs of links, a line for each element.
    pub fn shown(&self) -> String {
        let parts = match self.content.get("body") {
            Some(body) => vec![&self.content["header"], body],
            None => vec![&self.content],
        };
        let lines = parts.into_iter().flat_map(tagged).flat_map(words_of);
        self.content["text"]
            .as_str()
            .map(str::to_owned)
            .into_iter()
            .chain(lines)
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// The colour of a card's header.
    pub fn colour(&self) -> Option<&str> {
        self.content["header"]["template"].as_str()
    }

    pub(crate) fn button_elements(&self) -> impl Iterator<Item = &Value> {
        tagged(&self.content).into_iter().filter(|element| element["tag"] == "button")
    }

    /// The labels of the buttons, in reading order.
    pub fn buttons(&self) -> Vec<String> {
        self.button_elements().map(|button| label_of(button).to_owned()).collect()
    }

    /// What a click on the button with this label sends.
    pub fn button(&self, label: &str) -> Option<&Value> {
        callback_of(self.button_elements().find(|button| label_of(button) == label)?)
    }

    /// Label and value of each option of the picker with this name. A person's label is the open_id.
    pub fn options(&self, name: &str) -> Vec<(String, String)> {
        let control = tagged(&self.content).into_iter().find(|element| element["name"] == name);
        control.map(options_of).unwrap_or_default()
    }
}
