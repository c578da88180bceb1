//! Cards as Feishu judges and shows them.

use serde_json::Value;

use crate::Message;

const TAGS: [&str; 29] = [
    "column_set",
    "column",
    "form",
    "collapsible_panel",
    "interactive_container",
    "markdown",
    "div",
    "hr",
    "img",
    "img_combination",
    "person",
    "person_list",
    "chart",
    "table",
    "button",
    "input",
    "overflow",
    "select_static",
    "multi_select_static",
    "select_person",
    "multi_select_person",
    "date_picker",
    "picker_time",
    "picker_datetime",
    "select_img",
    "checker",
    "plain_text",
    "lark_md",
    "standard_icon",
];
const ELEMENTS: usize = 200;

/// Every object that has a tag, in reading order.
fn tagged<'a>(value: &'a Value, found: &mut Vec<&'a Value>) {
    found.extend(value.get("tag").map(|_| value));
    let children = value
        .as_array()
        .into_iter()
        .flatten()
        .chain(value.as_object().into_iter().flat_map(|object| object.values()));
    children.for_each(|child| tagged(child, found));
}

fn elements(card: &Value) -> Vec<&Value> {
    let mut found = Vec::new();
    tagged(&card["header"], &mut found);
    tagged(&card["body"], &mut found);
    found
}

/// Why Feishu would refuse the card.
pub(crate) fn fault(card: &Value) -> Option<String> {
    let elements = elements(card);
    let unknown = elements.iter().find(|element| !TAGS.iter().any(|tag| element["tag"] == *tag));
    if card["schema"] != "2.0" || !card["body"]["elements"].is_array() {
        Some("ErrCode: 200621; not a JSON 2.0 card".into())
    } else if let Some(element) = unknown {
        Some(format!("ErrCode: 200861; unsupported tag {}", element["tag"]))
    } else {
        (elements.len() > ELEMENTS).then(|| "ErrCode: 11310; element exceeds the limit".into())
    }
}

impl Message {
    /// The words that a reader sees, a line for each element of a card.
    pub fn shown(&self) -> String {
        let lines =
            elements(&self.content).into_iter().filter_map(|element| element["content"].as_str());
        self.content["text"].as_str().into_iter().chain(lines).collect::<Vec<_>>().join("\n")
    }

    /// The colour of a card's header.
    pub fn colour(&self) -> Option<&str> {
        self.content["header"]["template"].as_str()
    }

    /// What a click on the button with this label sends.
    pub fn button(&self, label: &str) -> Option<&Value> {
        let button = elements(&self.content)
            .into_iter()
            .find(|element| element["tag"] == "button" && element["text"]["content"] == label);
        Some(&button?["behaviors"][0]["value"])
    }
}
