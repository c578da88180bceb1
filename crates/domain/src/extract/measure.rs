//! What a value measures, which decides what it can confirm or replace.

use super::values::{Form, Reading, decimal};
use super::words::Terms;

/// Which of a subject's values this is. A target never corrects last year's figure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    Target,
    Past,
}

#[derive(Debug, Clone)]
pub struct Measure {
    pub form: Form,
    pub role: Role,
    /// Said to be a rough figure, so an exact one replaces it without a cue.
    pub rough: bool,
    unit: Option<String>,
    /// The normal form, or the text where there is none.
    key: String,
    number: Option<f64>,
}

impl Measure {
    pub fn new(reading: &Reading, typed: &str, role: Role, rough: bool) -> Self {
        let normalized = reading.value.normalized.as_deref();
        Self {
            form: reading.form,
            role,
            rough,
            unit: reading.value.unit.clone(),
            key: normalized.unwrap_or(typed).to_lowercase(),
            number: normalized.and_then(|number| number.parse().ok()),
        }
    }

    pub fn is_date(&self) -> bool {
        matches!(self.form, Form::Day | Form::Relative | Form::Month | Form::Clock)
    }

    pub fn is_money(&self) -> bool {
        matches!(self.form, Form::Money | Form::Scaled)
    }

    pub fn counts_people(&self) -> bool {
        let people = ["人", "个人", "位", "名", "people", "ppl", "pax", "heads", "staff"];
        self.unit.as_deref().is_some_and(|unit| people.contains(&unit))
    }

    pub fn comparable(&self, other: &Self) -> bool {
        use Form::*;
        match (self.form, other.form) {
            (Day | Relative | Month, Day | Relative | Month) => true,
            (Count, Count) => self.counts_the_same(other),
            (Money, Money) => self.unit == other.unit,
            (Scaled, Money | Count | Bare) | (Money | Count | Bare, Scaled) => true,
            (Bare, Money | Count | Percent | Duration)
            | (Money | Count | Percent | Duration, Bare) => true,
            (one, another) => one == another,
        }
    }

    fn counts_the_same(&self, other: &Self) -> bool {
        let (Some(one), Some(another)) = (&self.unit, &other.unit) else { return false };
        let generic =
            |measure: &Self, unit: &str| unit == "个" || measure.counts_people() && unit.is_ascii();
        one == another
            || self.counts_people() && other.counts_people()
            || generic(self, one)
            || generic(other, another)
            || one.is_ascii() && Terms::of(one).resembles(&Terms::of(another))
    }

    /// The same value, however it is spelled. A day equals any time on it.
    pub fn equals(&self, other: &Self) -> bool {
        let same_day = self.is_date()
            && self.key.len().min(other.key.len()) == "2026-01-01".len()
            && (self.key.starts_with(&other.key) || other.key.starts_with(&self.key));
        let same_unit = self.form != Form::Duration
            || other.form != Form::Duration
            || self.unit.as_deref().map(|unit| unit.chars().next())
                == other.unit.as_deref().map(|unit| unit.chars().next());
        self.comparable(other)
            && same_unit
            && (self.key == other.key || same_day || self.elides(other))
    }

    /// "那就60" after 60万.
    fn elides(&self, other: &Self) -> bool {
        self.omitted_scale(other)
            .is_some_and(|scale| self.number.map(|n| n * scale) == other.number)
    }

    /// Takes the unit and scale of the figure that this bare number answers. Returns its size.
    pub fn adopt(&mut self, other: &Self) -> Option<String> {
        let number = self.number? * self.omitted_scale(other).unwrap_or(1.0);
        (self.form, self.number, self.key) = (other.form, Some(number), decimal(number));
        self.unit.clone_from(&other.unit);
        Some(self.key.clone())
    }

    /// The 万 or k that a bare number leaves out when it answers a figure that has one.
    fn omitted_scale(&self, other: &Self) -> Option<f64> {
        let ratio = other.number? / self.number?;
        let bare = self.form == Form::Bare && other.is_money();
        [1e4, 1e3].into_iter().find(|scale| bare && (0.4..2.5).contains(&(ratio / scale)))
    }

    /// Within a factor of each other, as two versions of one figure are.
    pub fn near(&self, other: &Self, factor: f64) -> bool {
        match self.number.zip(other.number) {
            Some((one, another)) if self.form != Form::Duration || self.unit == other.unit => {
                one.max(another) <= one.min(another) * factor || self.omitted_scale(other).is_some()
            }
            _ => true,
        }
    }
}
