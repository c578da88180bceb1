//! New values that follow from an old one, written as the old one was.

use jiff::civil::Date;

use crate::facts::{Fact, Kind};
use crate::language::calendar::period_in;
use crate::language::is_han;
use crate::language::numerals::{DIGITS, close, decimal, decimals, number_in, respelled};
use crate::language::values::sole;

impl Fact {
    /// What one of the value's written digits is worth: 10,000 in 60万.
    fn scale(&self) -> Option<f64> {
        let scale = self.number()? / number_in(DIGITS.find(self.shown())?.as_str())?;
        scale.is_normal().then_some(scale)
    }

    fn is_bare(&self) -> bool {
        number_in(self.shown()).is_some()
    }

    /// The value with another size, in the same scale, currency and noun.
    pub(super) fn resized(&self, size: f64) -> Option<String> {
        let digits = size / self.scale()?;
        respelled(self.shown(), digits, decimals(&decimal(digits))).filter(|_| size >= 0.0)
    }

    /// The size of a number typed with no unit. Of 60万, 80 means 80万 and 800000 means itself.
    fn meant_by(&self, bare: &str) -> Option<f64> {
        let (typed, old) = (number_in(bare).filter(|n| n.is_finite())?, self.number()?);
        let (scaled, distance) = (typed * self.scale()?, |size: f64| (size / old).ln().abs());
        Some(if distance(scaled) <= distance(typed) { scaled } else { typed })
    }

    /// A new value, with the old one's unit if it has none of its own.
    pub(crate) fn completed(&self, value: &str) -> String {
        self.meant_by(value).and_then(|size| self.resized(size)).unwrap_or_else(|| value.to_owned())
    }

    /// The value after a step up or down, and its normalized form.
    pub(super) fn stepped(&self, by: &str, up: bool) -> Option<(String, String)> {
        if self.kind == Kind::Date {
            let period = period_in(by).map(|period| if up { period } else { -period })?;
            let day = self.normalized.as_ref()?.parse::<Date>().ok()?.checked_add(period).ok()?;
            let form = if self.shown().chars().any(is_han) { "%-m月%-d日" } else { "%B %-d" };
            return Some((day.strftime(form).to_string(), day.to_string()));
        }
        let step = sole(by, None)?;
        let (old, size) = (self.number()?, step.normalized?.parse::<f64>().ok()?);
        let size = match (step.unit.as_deref(), self.unit.as_deref()) {
            // 5% more than 25% is 30% to some and 26.25% to others.
            (Some("%"), Some("%")) => return None,
            (Some("%"), _) => old * size / 100.0,
            (Some(unit), Some(own)) if unit != own => return None,
            (_, None) if self.is_bare() && number_in(by).is_none() => step_of_bare(by, size, old)?,
            _ => self.meant_by(by).unwrap_or(size),
        };
        let size = if up { old + size } else { old - size };
        Some((self.resized(size)?, decimal(size)))
    }
}

/// A cell's 150 may stand for 150万, and then a step of 30万 adds 30. `None` where it could be either.
fn step_of_bare(by: &str, size: f64, old: f64) -> Option<f64> {
    let digits = DIGITS.find(by).and_then(|digits| number_in(digits.as_str())).unwrap_or(size);
    match size / old.abs() {
        _ if close(digits, size) => Some(size),
        ..=2.0 => Some(size),
        100.0.. => Some(digits),
        10.0.. if digits >= old.abs() / 100.0 => Some(digits),
        _ => None,
    }
}
