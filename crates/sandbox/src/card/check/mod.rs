//! Why Feishu would refuse a card.

mod components;

use std::collections::HashSet;
use std::fmt;

use serde_json::Value;

use super::schema::{self, CARD, CONTAINERS, Properties, Rule};
use super::{is_control, items, tagged};
use crate::Tenant;

pub(crate) const MOST_BYTES: usize = 30 * 1024;
const MOST_ELEMENTS: usize = 200;
const MOST_LEVELS: usize = 5;
const MOST_TABLES: usize = 5;

const MALFORMED: i64 = 200_621;
const OVER_LIMIT: i64 = 11_310;
const UNKNOWN_PERSON: i64 = 100_290;
const BAD_IMAGE: i64 = 200_570;

#[derive(Debug)]
pub(crate) struct Flaw {
    pub code: i64,
    reason: String,
}

impl Flaw {
    pub(crate) const TOO_LARGE: i64 = 200_860;
    pub(crate) const BAD_ELEMENT_ID: i64 = 300_301;

    pub(crate) fn is_over_limit(&self) -> bool {
        self.code == OVER_LIMIT
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "ErrCode: {}; ErrMsg: {}", self.code, self.reason)
    }
}

type Checked = Result<(), Flaw>;

struct Checker<'a> {
    tenant: &'a Tenant,
    allows_at_all: bool,
    path: Vec<String>,
    /// The containers around the element in hand.
    within: Vec<&'a str>,
    element_ids: HashSet<&'a str>,
    names: HashSet<&'a str>,
    tables: usize,
}

pub(crate) fn check(tenant: &Tenant, chat_id: &str, card: &Value) -> Checked {
    let mut checker = Checker {
        tenant,
        allows_at_all: tenant.chats.get(chat_id).is_some_and(|chat| chat.allows_at_all),
        path: vec!["card".into()],
        within: Vec::new(),
        element_ids: HashSet::new(),
        names: HashSet::new(),
        tables: 0,
    };
    checker.ensure(card.to_string().len() <= MOST_BYTES, Flaw::TOO_LARGE, "over 30 KB")?;
    checker.ensure(tagged(card).len() <= MOST_ELEMENTS, OVER_LIMIT, "element exceeds the limit")?;
    checker.ensure(
        card["config"]["update_multi"] != false,
        300_302,
        "update_multi can only be true",
    )?;
    checker.object(card, &[CARD])?;
    checker.ensure(checker.tables <= MOST_TABLES, OVER_LIMIT, "card table number over limit")
}

fn among(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}

fn are_lengths(text: &str, least: i64, most: i64) -> bool {
    let fits = |length: &str| {
        let number = if length == "0" { Some(length) } else { length.strip_suffix("px") };
        number
            .and_then(|number| number.parse().ok())
            .is_some_and(|number| (least..=most).contains(&number))
    };
    text.split(' ').count() <= 4 && text.split(' ').all(fits)
}

impl<'a> Checker<'a> {
    fn ensure(&self, holds: bool, code: i64, reason: impl fmt::Display) -> Checked {
        if holds {
            Ok(())
        } else {
            Err(Flaw { code, reason: format!("{reason}, at {}", self.path.join(".")) })
        }
    }

    fn object(&mut self, value: &'a Value, groups: &[Properties]) -> Checked {
        self.ensure(value.is_object(), MALFORMED, "not an object")?;
        let known = || {
            let rules = groups.iter().copied().flatten();
            rules.flat_map(|(names, rule)| names.split(' ').map(move |name| (name, *rule)))
        };
        for name in known().filter_map(|(name, _)| name.strip_suffix('!')) {
            self.ensure(value.get(name).is_some(), MALFORMED, format_args!("{name} is required"))?;
        }
        for (key, child) in value.as_object().into_iter().flatten() {
            let rule = known().find(|(name, _)| name.trim_end_matches('!') == key);
            self.ensure(rule.is_some(), MALFORMED, format_args!("unknown property {key}"))?;
            self.step(key.clone(), child, rule.map_or(Rule::Any, |(_, rule)| rule))?;
        }
        Ok(())
    }

    fn step(&mut self, key: String, value: &'a Value, rule: Rule) -> Checked {
        self.path.push(key);
        self.value(value, rule)?;
        self.path.pop();
        Ok(())
    }

    fn value(&mut self, value: &'a Value, rule: Rule) -> Checked {
        let text = value.as_str();
        let fits = match rule {
            Rule::Any => true,
            Rule::Flag => value.is_boolean(),
            Rule::Text(most) => text.is_some_and(|text| text.chars().count() <= most),
            Rule::Int(least, most) => {
                value.as_i64().is_some_and(|number| (least..=most).contains(&number))
            }
            Rule::OneOf(words) => text.is_some_and(|text| among(words, text)),
            Rule::Pixels(words, least, most) => {
                text.is_some_and(|text| among(words, text) || are_lengths(text, least, most))
            }
            Rule::Url => text.is_some_and(|url| {
                ["https://", "http://", "lark://"].iter().any(|scheme| url.starts_with(scheme))
            }),
            Rule::Person => return self.person(text.unwrap_or_default()),
            Rule::Image => return self.image(text.unwrap_or_default()),
            Rule::Tagged(tags) => return self.element(value, tags),
            Rule::Object(properties) => return self.object(value, &[properties]),
            Rule::List(rule, most) => {
                self.ensure(
                    items(value).len() <= most,
                    OVER_LIMIT,
                    format_args!("over {most} items"),
                )?;
                for (at, item) in items(value).iter().enumerate() {
                    self.step(at.to_string(), item, *rule)?;
                }
                value.is_array()
            }
        };
        self.ensure(fits, MALFORMED, format_args!("invalid value {value}"))
    }

    fn person(&self, id: &str) -> Checked {
        let known = self.tenant.person_by_id(id).is_some() || id == self.tenant.app.bot.open_id;
        self.ensure(known, UNKNOWN_PERSON, format_args!("there is an invalid user resource {id:?}"))
    }

    fn image(&self, key: &str) -> Checked {
        self.ensure(key.starts_with("img_"), BAD_IMAGE, "card contains invalid image keys")
    }

    fn element(&mut self, element: &'a Value, tags: &str) -> Checked {
        let tag = element["tag"].as_str().unwrap_or_default();
        self.ensure(among(tags, tag), 200_861, format_args!("unsupported tag {tag}"))?;
        self.identity(element)?;
        self.component(element, tag)?;
        let outer = self.within.len();
        self.within.extend(among(CONTAINERS, tag).then_some(tag));
        self.ensure(self.within.len() <= MOST_LEVELS, OVER_LIMIT, "containers nest too deep")?;
        if let Some(groups) = schema::properties(tag) {
            const TAG: Properties = &[("tag", Rule::Any)];
            self.object(element, &[groups, &[TAG]].concat())?;
        }
        self.within.truncate(outer);
        Ok(())
    }

    fn identity(&mut self, element: &'a Value) -> Checked {
        if let Some(id) = element["element_id"].as_str() {
            let well_formed = id.len() <= 20
                && id.starts_with(|first: char| first.is_ascii_alphabetic())
                && id.chars().all(|next| next.is_ascii_alphanumeric() || next == '_');
            let fresh = self.element_ids.insert(id);
            self.ensure(
                well_formed && fresh,
                Flaw::BAD_ELEMENT_ID,
                format_args!("element_id {id:?} is malformed or repeated"),
            )?;
        }
        match element["name"].as_str().filter(|name| !name.is_empty()) {
            Some(name) => {
                let fresh = self.names.insert(name);
                self.ensure(fresh, OVER_LIMIT, format_args!("name {name:?} is repeated"))
            }
            None => {
                let needed = element["tag"] == "form"
                    || is_control(element) && self.within.contains(&"form");
                self.ensure(!needed, 200_530, "a form and its controls need names")
            }
        }
    }
}
