//! JSON and JSON Lines. Values stay unparsed until needed, which keeps memory near the file's size
//! and long numeric ids exact.

mod feishu_export;

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserializer;
use serde::de::{SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::draft::Drafts;
use crate::error::{Cause, Place, Problem};
use crate::fields::{self, Field, Fields};
use feishu_export::FeishuExport;

type Object<'a> = BTreeMap<String, &'a RawValue>;

/// Keys under which messages are wrapped, the surer ones first.
const WRAPPERS: &str = "messages 消息 消息列表 聊天记录 msgs items event events pages records history \
                        chat conversation list rows data result";
/// Every level is scanned again, so the depth bounds the time.
const DEEPEST_WRAPPING: usize = 6;

/// Whether the text starts as JSON does, unlike a pasted `[10:00] name: text`.
pub(crate) fn opens(text: &str) -> bool {
    let mut marks = text.chars().filter(|c| !c.is_whitespace());
    matches!((marks.next(), marks.next()), (Some('{'), _) | (Some('['), Some('{' | '[' | ']')))
}

pub(crate) fn read(text: &str) -> Result<Drafts, Problem> {
    let mut walk = Walk {
        unread: text,
        line: 1,
        messages: 0,
        drafts: Drafts::default(),
        feishu: FeishuExport::default(),
    };
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let value = value.map_err(|error| {
            let place = Place::Column { line: error.line(), column: error.column().max(1) };
            Cause::BrokenJson(reason(&error)).at(&place)
        })?;
        walk.value(value, 0)?;
    }
    walk.feishu.add_to(&mut walk.drafts)?;
    Ok(walk.drafts)
}

/// serde_json's message without its position, which is given apart.
fn reason(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let reason = message.rsplit_once(" at line ").map_or(&*message, |(reason, _)| reason);
    reason.chars().take(120).collect()
}

struct Walk<'a> {
    /// The text from the value last visited on.
    unread: &'a str,
    line: usize,
    messages: usize,
    drafts: Drafts,
    feishu: FeishuExport,
}

impl<'a> Walk<'a> {
    fn value(&mut self, value: &'a RawValue, depth: usize) -> Result<(), Problem> {
        let source = value.get();
        let (passed, unread) =
            self.unread.split_at(source.as_ptr().addr() - self.unread.as_ptr().addr());
        self.line += passed.matches('\n').count();
        self.unread = unread;
        let here = Place::Line(self.line);
        let broken = |error| Cause::BrokenJson(reason(&error)).at(&here);
        match source.as_bytes().first() {
            Some(b'[') if depth <= DEEPEST_WRAPPING => {
                let mut problem = None;
                let each = Each(|item| {
                    problem = self.value(item, depth + 1).err();
                    problem.is_none()
                });
                let ended = serde_json::Deserializer::from_str(source).deserialize_seq(each);
                problem.map_or_else(|| ended.map_err(broken), Err)
            }
            Some(b'{') if depth <= DEEPEST_WRAPPING => {
                self.object(value, &serde_json::from_str(source).map_err(broken)?, depth)
            }
            _ => Err(Cause::NotAMessage.at(&here)),
        }
    }

    fn object(
        &mut self,
        whole: &RawValue,
        object: &Object<'a>,
        depth: usize,
    ) -> Result<(), Problem> {
        let here = Place::Line(self.line);
        let fields = Fields::pick(object.iter().map(|(key, value)| (&**key, (&**key, *value))));
        if feishu_export::is_message(object) {
            let place = self.next_message();
            return self.feishu.push(whole, place);
        }
        if !fields.make_a_message() {
            if feishu_export::holds_no_message(object).map_err(|cause| cause.at(&here))? {
                return Ok(());
            }
            if let Some(inner) = wrapped(object) {
                return self.value(inner, depth + 1);
            }
        }
        let place = self.next_message();
        match (fields.get(Field::Sender), fields.get(Field::Text)) {
            (None, None) => Err(Cause::NotAMessage.at(&here)),
            (Some(_), None) => Err(Cause::NoText.at(&place)),
            _ => self.drafts.push_record(&place, |field| match fields.get(field) {
                None => Ok(String::new()),
                Some(&(key, value)) => {
                    field_text(field, value).ok_or_else(|| Cause::NotText(key.into()))
                }
            }),
        }
    }

    fn next_message(&mut self) -> Place {
        self.messages += 1;
        Place::Message { number: self.messages, line: self.line }
    }
}

fn wrapped<'a>(object: &Object<'a>) -> Option<&'a RawValue> {
    let nested = object.iter().filter(|(_, value)| value.get().starts_with(['[', '{']));
    let ranked = nested.filter_map(|(key, value)| {
        let key = fields::plain(key);
        Some((WRAPPERS.split(' ').position(|wrapper| wrapper == key)?, *value))
    });
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, value)| value)
}

/// A scalar, or the matching part of an object such as `"sender": {"name": …}`.
fn field_text(field: Field, value: &RawValue) -> Option<String> {
    let Ok(object) = serde_json::from_str::<Object>(value.get()) else { return scalar(value) };
    let parts = Fields::pick(object.iter().map(|(key, value)| (&**key, *value)));
    scalar(parts.get(if field == Field::ReplyTo { Field::Id } else { field })?)
}

fn scalar(value: &RawValue) -> Option<String> {
    match value.get() {
        "null" => Some(String::new()),
        source if source.starts_with(['"', '[', '{']) => serde_json::from_str(source).ok(),
        // Tools that go through a spreadsheet write the id 7 as 7.0.
        source => Some(source.strip_suffix(".0").unwrap_or(source).to_owned()),
    }
}

/// Hands over an array's items one at a time, for as long as the callback returns true.
struct Each<F>(F);

impl<'a, F: FnMut(&'a RawValue) -> bool> Visitor<'a> for Each<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> Result<(), A::Error> {
        while items.next_element()?.is_some_and(&mut self.0) {}
        Ok(())
    }
}
