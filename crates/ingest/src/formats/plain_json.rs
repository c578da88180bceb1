//! JSON and JSON Lines whose keys have the usual names.

use serde_json::value::RawValue;

use super::{Format, Input};
use crate::error::{Cause, Problem};
use crate::fields::{Field, Fields};
use crate::json::{self, Object, Seen, scalar};
use crate::raw::RawChat;

pub(super) struct PlainJson;

impl Format for PlainJson {
    fn recognises(&self, input: &Input) -> bool {
        matches!(input, Input::Json { .. })
    }

    fn read(&self, input: &Input) -> Result<RawChat, Problem> {
        read(input.text())
    }
}

pub(crate) fn read(text: &str) -> Result<RawChat, Problem> {
    let mut chat = RawChat::default();
    json::walk(text, |object, place| {
        let fields = fields(object);
        if !fields.make_a_message() && object.wrapped().is_some() {
            return Ok(Seen::Wrapper);
        }
        match (fields.get(Field::Sender), fields.get(Field::Text)) {
            (None, None) => return Ok(Seen::Wrapper),
            (Some(_), None) => return Err(Cause::NoText.at(place)),
            _ => {}
        }
        chat.push_record(place, |field| match fields.get(field) {
            None => Ok(String::new()),
            Some(&(key, value)) => {
                field_text(field, value).ok_or_else(|| Cause::NotText(key.into()))
            }
        })?;
        Ok(Seen::Message)
    })?;
    Ok(chat)
}

pub(super) fn is_message(object: &Object) -> bool {
    fields(object).make_a_message()
}

fn fields<'a>(object: &'a Object) -> Fields<(&'a str, &'a RawValue)> {
    Fields::pick(object.entries.iter().map(|(key, value)| (&**key, (&**key, *value))))
}

/// A scalar, or the matching part of an object such as `"sender": {"name": …}`.
fn field_text(field: Field, value: &RawValue) -> Option<String> {
    let Ok(object) = Object::parse(value.get()) else { return scalar(value) };
    scalar(fields(&object).get(if field == Field::ReplyTo { Field::Id } else { field })?.1)
}
