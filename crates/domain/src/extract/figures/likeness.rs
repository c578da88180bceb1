//! Points for and against a value being a new version of a claim, from its words and its size.

use super::mention::Mention;
use crate::extract::cue::cues;
use crate::extract::ledger::Claim;
use crate::extract::measure::Measure;
use crate::extract::values::Form;
use crate::extract::words::Terms;

pub const NEARBY_TURNS: usize = 3;
pub const RECENT_TURNS: usize = 12;

cues! {
    pub PRICE = r"价|\b(?:price|quote|rate)";
}

/// What surrounds a mention, worked out once for all the claims that it is weighed against.
pub struct Setting {
    /// Its subject, or that of the question it answers.
    pub subject: Terms,
    pub heading: Terms,
    pub message: Terms,
    pub talk_before: Terms,
    pub change: i32,
    /// The clauses before it give it a subject, and nothing says that it changes anything.
    pub own_footing: bool,
    pub asked: bool,
    /// 改到 or "pushed to" presumes an earlier value, whatever that was called.
    pub moved: bool,
    pub about_price: bool,
    pub of_people: bool,
}

pub fn by_words(mention: &Mention, setting: &Setting, claim: &Claim) -> i32 {
    let (subject, old) = (&setting.subject, &claim.terms);
    let priced =
        setting.about_price && mention.measure.is_money() && PRICE.is_match(&claim.fact.subject);
    // Someone who corrects the last message need not say what they mean, so words there point
    // to something new. Later on they may well be a way back to the old subject.
    let dependence = match (setting.own_footing, mention.turn.index - claim.touched) {
        (true, 0..=2) => -4,
        (true, 3..=RECENT_TURNS) if !mention.measure.is_date() && !mention.opinion => 2,
        (true, _) => -2,
        (false, age) => 3 + i32::from(setting.asked) + i32::from(age <= 1),
    };
    let same_people =
        setting.of_people && claim.measure.as_ref().is_some_and(Measure::counts_people);
    let around = match () {
        () if setting.message.touches(old) => 4,
        () if setting.talk_before.touches(old) && claim.touched + 1 < mention.turn.index
            || priced =>
        {
            3
        }
        () if setting.message.touches(&claim.context) => 2,
        // A job's deadline moves only by name.
        () if claim.is_deadline && claim.touched + NEARBY_TURNS < mention.turn.index => -4,
        () => 0,
    };
    match () {
        () if subject.is_empty() && (setting.heading.resembles(old) || same_people) => 6,
        () if subject.is_empty() => dependence + around,
        () if subject == old => 9,
        () if subject.within(old)
            || mention.counted().is_some_and(|noun| Terms::of(noun) == *old) =>
        {
            6
        }
        () if old.within(subject) => 3,
        // 场地预算 is no answer to 推广预算, however close the two come in the talk.
        () if subject.touches(old) && !subject.resembles(old) && setting.change < 3 => -12,
        // Design freeze and code freeze are two things, unless something is said to change.
        () if subject.touches(old) && setting.change > 0 => 2 + subject.shared(old).min(3) as i32,
        () if subject.touches(old) => {
            3 * i32::from(
                subject.resembles(old) && claim.measure.as_ref().is_some_and(|old| old.rough),
            ) - 2
        }
        () if subject.touches(&claim.context) => {
            2 * i32::from(setting.change > 0) + around.min(2) - 1
        }
        () if old.is_empty() || setting.moved => 1,
        () if mention.left.is_none() && !mention.terms.is_empty() || setting.change == 4 => {
            around - 3
        }
        () => around - 6,
    }
}

pub fn by_size(mention: &Mention, old: &Measure) -> i32 {
    let new = &mention.measure;
    let closeness = match () {
        () if new.form == Form::Offer => 0,
        () if new.near(old, 1.3) && !new.is_date() && mention.left.is_none() => 4,
        () if new.monthless && new.near(old, 0.5) => 4,
        () if new.near(old, 1.6) => 2,
        () if new.near(old, 4.0) => 0,
        () if new.near(old, 10.0) && (mention.opinion || !mention.terms.is_empty()) => -3,
        () => -7,
    };
    let unit = match (new.form, old.form) {
        (Form::Count, Form::Count) if new.same_unit(old) => 2,
        (Form::Count, Form::Count) if mention.terms.is_empty() => 0,
        (Form::Day, Form::Relative) if mention.terms.is_empty() => -2,
        (Form::Count, Form::Count) | (Form::Money | Form::Percent | Form::Duration, Form::Bare) => {
            -6
        }
        (Form::Percent | Form::Duration, _) if new.form == old.form && !new.same_unit(old) => -2,
        _ => 0,
    };
    closeness + unit
}
