//! The rules of a component that no single property carries.

use std::collections::HashSet;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag};
use regex::Regex;
use serde_json::Value;

use super::{Checked, Checker, MALFORMED, OVER_LIMIT, UNKNOWN_PERSON, among};
use crate::card::{items, label_of, options_of, tagged};

const MOST_TABLES_IN_MARKDOWN: usize = 4;

impl Checker<'_> {
    pub(super) fn component(&mut self, element: &Value, tag: &str) -> Checked {
        let rule = |holds, reason| self.ensure(holds, MALFORMED, reason);
        let characters = |text: &Value| text.as_str().map_or(0, |text| text.chars().count() as u64);
        for behavior in items(&element["behaviors"]) {
            let complete = if behavior["type"] == "callback" {
                behavior["value"].is_object()
            } else {
                behavior["default_url"].is_string()
            };
            rule(complete, "a callback needs an object as its value, and open_url a default_url")?;
        }
        rule(
            characters(&element["placeholder"]["content"]) <= 100,
            "the placeholder is over 100 characters",
        )?;
        rule(
            self.within.is_empty() || !among("form table", tag),
            "a form or a table must be at the root",
        )?;
        match tag {
            "form" => rule(
                tagged(element).iter().any(|inner| inner["form_action_type"] == "submit"),
                "the form has no submit button",
            ),
            "button" => {
                let in_form = self.within.contains(&"form");
                rule(label_of(element).chars().count() <= 100, "the label is over 100 characters")?;
                rule(
                    in_form == element.get("form_action_type").is_some(),
                    "buttons in a form, and no others, need a form_action_type",
                )?;
                rule(
                    in_form
                        || element["disabled"] == true
                        || !items(&element["behaviors"]).is_empty(),
                    "behaviors is required",
                )
            }
            "input" => rule(
                characters(&element["default_value"])
                    <= element["max_length"].as_u64().unwrap_or(1000),
                "default_value is over max_length",
            ),
            "select_static" | "multi_select_static" | "select_person" | "multi_select_person" => {
                let options = options_of(element);
                let values: HashSet<_> = options.iter().map(|(_, value)| value.as_str()).collect();
                rule(values.len() == options.len(), "two options have one value")?;
                rule(
                    element["initial_option"].as_str().is_none_or(|value| values.contains(value)),
                    "initial_option is not the value of an option",
                )
            }
            "table" => {
                self.tables += 1;
                Ok(())
            }
            "markdown" | "lark_md" => {
                self.markdown(element["content"].as_str().unwrap_or_default())
            }
            _ => Ok(()),
        }
    }

    fn markdown(&mut self, content: &str) -> Checked {
        static MENTION: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"<(?:at|person) [^>]*?(?-u:\b)ids?=['"]?([^'" >]*)"#)
                .expect("a valid pattern")
        });
        for mention in MENTION.captures_iter(content) {
            for id in mention[1].split(',') {
                match id {
                    "all" => {
                        self.ensure(self.allows_at_all, UNKNOWN_PERSON, "the chat forbids @all")?
                    }
                    _ => self.person(id)?,
                }
            }
        }
        let mut tables = 0;
        for event in Parser::new_ext(content, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Image { dest_url, .. }) => self.image(&dest_url)?,
                Event::Start(Tag::Table(_)) => tables += 1,
                _ => {}
            }
        }
        self.tables += tables;
        self.ensure(tables <= MOST_TABLES_IN_MARKDOWN, OVER_LIMIT, "card table number over limit")
    }
}
