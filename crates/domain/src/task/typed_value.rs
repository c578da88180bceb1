//! Checking a value that an owner typed for a dispute or a fact.

use super::Refusal;
use crate::facts::Fact;
use crate::language::values;
use crate::limits::VALUE_CHARS;

/// A value that someone typed in place of `sides`, with their unit if it has none of its own.
pub(super) fn checked(value: &str, sides: &[String]) -> Result<String, Refusal> {
    if value.chars().count() > VALUE_CHARS {
        return Err(Refusal::ValueTooLong);
    }
    if values::names_no_day(value) {
        return Err(Refusal::NoSuchDay);
    }
    let quantity = |side: &String| {
        let values::Value { kind, normalized, unit, .. } = values::whole(side)?;
        Some(Fact { normalized, unit, ..Fact::new(kind.into(), "", side, "") })
    };
    let Some(side) =
        sides.iter().filter(|_| !sides.iter().any(|side| side == value)).find_map(quantity)
    else {
        return Ok(value.to_owned());
    };
    let value = side.completed(value);
    if side.takes(&value) { Ok(value) } else { Err(Refusal::UnfitValue) }
}
