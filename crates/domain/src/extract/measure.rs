//! What a value measures, which decides what it can confirm or replace.

use jiff::civil::Date;

use super::cue::cues;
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
    /// 8号 or "the 8th", whose month is a guess.
    pub monthless: bool,
    /// The normal form, or the text where there is none.
    key: String,
    number: Option<f64>,
}

cues! {
    NAMES_MONTH = r"[月/.-]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec";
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
            monthless: reading.form == Form::Day
                && !NAMES_MONTH.is_match(&typed.to_ascii_lowercase()),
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
            (Money, Money) => {
                self.unit == other.unit || self.unit.is_none() || other.unit.is_none()
            }
            (Scaled, Money | Count | Bare) | (Money | Count | Bare, Scaled) => true,
            (Bare, Money | Count | Percent | Duration)
            | (Money | Count | Percent | Duration, Bare) => true,
            (one, another) => one == another,
        }
    }

    pub fn same_unit(&self, other: &Self) -> bool {
        let nouns =
            self.unit.as_deref().zip(other.unit.as_deref()).filter(|(one, _)| one.is_ascii());
        self.unit == other.unit
            || self.counts_people() && other.counts_people()
            || nouns.is_some_and(|(one, another)| Terms::of(one).resembles(&Terms::of(another)))
    }

    fn day(&self) -> Option<Date> {
        self.key.get(.."2026-01-01".len()).filter(|_| self.is_date())?.parse().ok()
    }

    fn counts_the_same(&self, other: &Self) -> bool {
        let (Some(one), Some(another)) = (&self.unit, &other.unit) else { return false };
        let generic =
            |measure: &Self, unit: &str| unit == "个" || measure.counts_people() && unit.is_ascii();
        self.same_unit(other) || generic(self, one) || generic(other, another)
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
        let same_day_of_month = (self.monthless || other.monthless)
            && self.day().zip(other.day()).is_some_and(|(one, another)| one.day() == another.day());
        let same = self.key == other.key
            || same_day
            || same_day_of_month
            || self.elides(other)
            || other.elides(self);
        self.comparable(other) && same_unit && same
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

    /// Puts a day with no month in the month of the date that it replaces, or the one after.
    pub fn adopt_month(&mut self, other: &Self) -> Option<String> {
        let (own, old) = (self.day().filter(|_| self.monthless)?, other.day()?);
        let month =
            if own.day() + 15 < old.day() { old.last_of_month().tomorrow().ok()? } else { old };
        let day = month.with().day(own.day()).build().ok()?.to_string();
        self.key.replace_range(..day.len(), &day);
        Some(self.key.clone())
    }

    /// The 万 or k that a bare number leaves out when it answers a figure that has one.
    pub fn omitted_scale(&self, other: &Self) -> Option<f64> {
        let ratio = other.number? / self.number?;
        let bare = self.form == Form::Bare && other.form == Form::Scaled;
        [1e4, 1e3].into_iter().find(|scale| bare && (0.4..2.5).contains(&(ratio / scale)))
    }

    /// Within a factor of each other, as two versions of one figure are.
    pub fn near(&self, other: &Self, factor: f64) -> bool {
        if let Some((one, another)) = self.day().zip(other.day()) {
            const DAYS_PER_FACTOR: f64 = 15.0;
            let within_month = i32::from((one.day() - another.day()).abs());
            let apart = if self.monthless {
                within_month.min(31 - within_month)
            } else {
                (one - another).get_days().abs()
            };
            return f64::from(apart) <= factor * DAYS_PER_FACTOR;
        }
        match self.number.zip(other.number) {
            Some((one, another)) if self.form != Form::Duration || self.unit == other.unit => {
                one.max(another) <= one.min(another) * factor || self.omitted_scale(other).is_some()
            }
            _ => true,
        }
    }
}
