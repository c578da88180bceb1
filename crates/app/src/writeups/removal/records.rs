//! Taking words out of a record of any shape, so that a new field cannot be overlooked.

use domain::facts::Source;
use domain::revise::{Erasure, OMITTED};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Error, Result};

/// In any other field, one unbroken word of ASCII is an id, an address or the name of a case.
const WORDED: [&str; 16] = [
    "after", "before", "heading", "name", "new", "old", "outline", "quote", "sides", "subject",
    "text", "title", "topic", "value", "words", "work",
];

fn source_in(value: &Value) -> Option<Source> {
    value.get("quote").and_then(|_| serde_json::from_value(value.clone()).ok())
}

fn parts(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(parts) => parts.iter().collect(),
        Value::Object(parts) => parts.values().collect(),
        _ => Vec::new(),
    }
}

/// Every source that it cites, at any depth.
pub(super) fn sources_in(value: &Value) -> Vec<Source> {
    match source_in(value) {
        Some(source) => vec![source],
        None => parts(value).into_iter().flat_map(sources_in).collect(),
    }
}

/// Whether it is a source that goes, a fact whose value came from one, or something about such a fact.
fn rests_on(value: &Value, loss: &Erasure) -> bool {
    let own = source_in(value).or_else(|| source_in(value.get("sources")?.get(0)?));
    own.is_some_and(|source| loss.takes(&source))
        || value
            .as_object()
            .is_some_and(|fields| fields.values().any(|field| rests_on(field, loss)))
}

fn clean(value: &mut Value, field: &str, loss: &Erasure, repeats: &dyn Fn(&str) -> bool) {
    match value {
        Value::String(words) => {
            let is_worded = WORDED.contains(&field) || !words.chars().all(|c| c.is_ascii_graphic());
            if is_worded && repeats(words) {
                OMITTED.clone_into(words);
            }
        }
        Value::Array(parts) => {
            parts.retain(|part| !rests_on(part, loss));
            parts.iter_mut().for_each(|part| clean(part, field, loss, repeats));
        }
        Value::Object(parts) => {
            parts.iter_mut().for_each(|(field, part)| clean(part, field, loss, repeats));
        }
        _ => {}
    }
}

fn cleaned<T: Serialize + DeserializeOwned>(
    record: &T,
    loss: &Erasure,
    repeats: &dyn Fn(&str) -> bool,
) -> Result<T> {
    let mut value = serde_json::to_value(record).map_err(Error::fatal)?;
    clean(&mut value, "", loss, repeats);
    serde_json::from_value(value)
        .map_err(|_| Error::fatal("a record does not stand without its words"))
}

/// For names, notices and cards, where little is lost with a line.
pub(super) fn without_echoes<T: Serialize + DeserializeOwned>(
    record: &T,
    loss: &Erasure,
) -> Result<T> {
    cleaned(record, loss, &|words| loss.is_echoed_in(words))
}

/// For a record of text that stays, which must still read as that does.
pub(super) fn without_copies<T: Serialize + DeserializeOwned>(
    record: &T,
    loss: &Erasure,
) -> Result<T> {
    cleaned(record, loss, &|words| loss.is_copied_in(words))
}
