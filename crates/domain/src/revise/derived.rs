//! After a change of value: each formula is worked out again, and each spelling follows.

use regex::Captures;
use serde::Serialize;

use crate::draft::formula::{OPERAND, day_of, evaluate, size_of};
use crate::facts::{Brief, Fact, FactId, Formula, Kind, Source, Status};
use crate::language::calendar::written_like;
use crate::language::figure;
use crate::language::figure::{Unit, number_of};
use crate::language::numerals::{close, decimal, decimals, respelled};
use crate::notice::Notice;

/// A value, an owner or a dispute that is not as it was.
#[derive(Debug, PartialEq, Serialize)]
pub struct Changed {
    pub changed: String,
    pub was: String,
    pub now: String,
}

/// By how much a number has changed, if its unit has not.
fn ratio(was: &Fact, is: &Fact) -> Option<f64> {
    let (old, new) = (number_of(was.shown())?, number_of(is.shown())?);
    let ratio = match (&old.unit, &new.unit) {
        (Unit::Seconds(before), Unit::Seconds(after)) => new.size * after / (old.size * before),
        // A cell's 262 may stand for 262万, and its 0.38 for 38%.
        _ if old.is_bare() && !new.is_bare() => {
            let ratios = [new.size, new.digits(), new.size / 100.0].map(|size| size / old.size);
            ratios.into_iter().min_by(|a, b| a.abs().ln().abs().total_cmp(&b.abs().ln().abs()))?
        }
        (
            Unit::Money(_) | Unit::Percent | Unit::Seconds(_),
            Unit::Money(_) | Unit::Percent | Unit::Seconds(_),
        ) if old.unit != new.unit => return None,
        _ => new.size / old.size,
    };
    ratio.is_finite().then_some(ratio)
}

/// With as many decimals as before, or up to two more if that makes it exact.
fn resized(words: &str, digits: f64) -> Option<String> {
    let exact = decimals(&decimal(digits));
    let is_share = words.contains('%');
    let places = if exact <= decimals(words) + 2 && !is_share {
        exact
    } else {
        decimals(words).max(i32::from(exact > 0))
    };
    respelled(words.trim_start_matches(['-', '−']), digits.abs(), places)
        .map(|words| if digits < 0.0 { format!("-{words}") } else { words })
}

/// The new value `is`, spelled as `words` spelled the old value `was`.
fn following(words: &str, was: &Fact, is: &Fact) -> Option<String> {
    if is.kind == Kind::Date {
        let day = is.normalized.as_deref().filter(|day| !day.contains('T'))?.parse().ok()?;
        // 月底 and "mid March" name no one day, though code counts them as one.
        return is
            .shown()
            .rsplit('月')
            .next()?
            .contains(|c: char| c.is_ascii_digit())
            .then(|| written_like(words, day));
    }
    let (own, old, new) = (number_of(words)?, number_of(was.shown())?, number_of(is.shown())?);
    if matches!((&old.unit, &new.unit), (Unit::Seconds(before), Unit::Seconds(after)) if before != after)
    {
        return None;
    }
    resized(words, own.digits() * ratio(was, is)?)
}

fn has_changed(was: &Fact, is: &Fact) -> bool {
    was.value != is.value || was.normalized != is.normalized
}

impl Brief {
    /// A new value is shown as its writer spelled the old one: $80,000 for 80k, where there was $78,500.
    pub(super) fn keep_spellings(&mut self, old: &Self) {
        for fact in self.facts.iter_mut().filter(|fact| fact.is_quantity() && !fact.is_derived()) {
            let was = old.fact(&fact.id).filter(|was| has_changed(was, fact));
            if let Some(words) = was.and_then(|was| following(was.shown(), was, fact)) {
                fact.unit = fact.unit.take().or_else(|| was?.unit.clone());
                fact.display = Some(words).filter(|words| *words != fact.value);
            }
        }
    }

    /// A fact that follows from one that is gone goes too. Returns the results that changed.
    pub(super) fn derive_again(&mut self, old: &Self) -> Vec<Notice> {
        let mut notices = Vec::new();
        for was in old.facts.iter().filter(|fact| fact.is_derived()) {
            let is = match &was.formula {
                Some(formula) => self.recomputed(was, formula, old),
                None => self.respelled(was, old),
            };
            let Some(at) = self.facts.iter().position(|fact| fact.id == was.id) else { continue };
            match is {
                Some(is) => {
                    if is.formula.is_some() && is.value != was.value {
                        notices.push(Notice::Recomputed {
                            subject: is.subject.clone(),
                            old: was.value.clone(),
                            new: is.value.clone(),
                        });
                    }
                    self.facts[at] = is;
                }
                None => drop(self.facts.remove(at)),
            }
        }
        notices
    }

    fn respelled(&self, spelling: &Fact, old: &Self) -> Option<Fact> {
        let id = spelling.restates.as_deref()?;
        let (was, is) = (old.fact(id)?, self.fact(id)?);
        let words = match has_changed(was, is) {
            true => following(spelling.shown(), was, is).unwrap_or_else(|| is.shown().to_owned()),
            false => spelling.shown().to_owned(),
        };
        let mut follows = Fact { id: spelling.id.clone(), ..is.restated() };
        if let Some(figure) = figure::written(&words, None).pop().filter(|_| is.kind != Kind::Date)
        {
            (follows.normalized, follows.unit) = (figure.value.normalized, figure.value.unit);
        }
        Some(Fact { display: Some(words), ..follows })
    }

    /// `2940+30` counts an instruction's rise of 30 already, so its 2940 stays the former value.
    fn without_counted_steps(&self, formula: &Formula, old: &Self) -> Formula {
        let sizes = OPERAND.find_iter(&formula.expression).map(|words| size_of(words.as_str()));
        let operands = sizes.zip(&formula.operands);
        let operands = operands.filter_map(|(size, id)| size.zip(old.fact(id.as_deref()?)));
        let operands: Vec<_> = operands.collect();
        let former = |id: &FactId| {
            let (size, was) = operands.iter().find(|(_, fact)| fact.id == *id)?;
            let is = self.fact(id).filter(|is| has_changed(was, is))?;
            let step = (size * ratio(was, is)? - size).abs();
            let is_the_step = |(size, other): &(f64, &Fact)| {
                other.id != *id && other.message() == is.message() && close(*size, step)
            };
            is.supersedes.first().filter(|_| operands.iter().any(is_the_step)).cloned()
        };
        let kept = formula.operands.iter().map(|id| id.as_ref().and_then(former).or(id.clone()));
        Formula { operands: kept.collect(), ..formula.clone() }
    }

    fn recomputed(&self, was: &Fact, formula: &Formula, old: &Self) -> Option<Fact> {
        let formula = &self.without_counted_steps(formula, old);
        let (mut operands, mut is_whole) = (formula.operands.iter(), true);
        let expression = OPERAND.replace_all(&formula.expression, |found: &Captures| {
            let Some(id) = operands.next().and_then(Option::as_deref) else {
                return found[0].to_owned();
            };
            let now =
                self.fact(id).and_then(|is| operand(&found[0], old.fact(id).unwrap_or(is), is));
            is_whole &= now.is_some();
            now.unwrap_or_default()
        });
        let formula =
            Formula { expression: is_whole.then(|| expression.into_owned())?, ..formula.clone() };
        // Some of its sources may be of no operand, such as a message whose time it uses.
        let of_operands = old.sources_of(was.formula.as_ref()?);
        let mut sources = self.sources_of(&formula);
        let own = self.fact(&was.id).into_iter().flat_map(|fact| &fact.sources);
        let is_apart = |own: &&Source| {
            of_operands.iter().chain(&sources).all(|other| other.message_id != own.message_id)
        };
        let apart: Vec<_> = own.filter(is_apart).cloned().collect();
        sources.extend(apart);
        if sources.is_empty() {
            return None;
        }
        if Some(&formula) == was.formula.as_ref() {
            return Some(Fact { sources, ..was.clone() });
        }
        let result = evaluate(&formula.expression)? * formula.factor;
        let (value, normalized) = match was.kind {
            Kind::Date => {
                day_of(result).map(|day| (written_like(&was.value, day), day.to_string()))?
            }
            _ => {
                let value = resized(&was.value, result / number_of(&was.value)?.scale)?;
                let size = number_of(&value)?.size;
                (value, decimal(size))
            }
        };
        let text = format!("{}: {value}", was.subject);
        Some(Fact {
            value,
            text,
            normalized: Some(normalized),
            formula: Some(formula),
            sources,
            ..was.clone()
        })
    }

    pub fn changes_since(&self, old: &Self) -> Vec<Changed> {
        let changed = |was: &Fact| {
            let is = self.fact(&was.id).filter(|is| is.status == Status::Current)?;
            let (before, now) = match was.status {
                Status::Disputed => {
                    let sides =
                        old.sides(old.disputes().find(|open| open.facts.contains(&was.id))?);
                    (
                        sides.iter().map(|side| side.shown()).collect::<Vec<_>>().join(" / "),
                        is.shown(),
                    )
                }
                _ if was.owner != is.owner => {
                    (was.owner.clone().unwrap_or_default(), is.owner.as_deref()?)
                }
                _ => (was.shown().to_owned(), is.shown()),
            };
            (before != now).then(|| Changed {
                changed: is.subject.clone(),
                was: before,
                now: now.to_owned(),
            })
        };
        old.listed().filter_map(changed).collect()
    }
}

/// A formula's operand for the old value `was`, updated to the new value `is`.
fn operand(words: &str, was: &Fact, is: &Fact) -> Option<String> {
    let when = is.normalized.as_deref().unwrap_or_default();
    match () {
        () if !has_changed(was, is) => Some(words.to_owned()),
        () if words.contains('-') => when.get(..10).map(str::to_owned),
        () if words.contains(':') => when.get(11..).map(str::to_owned),
        () => Some(decimal((size_of(words)? * ratio(was, is)?).abs())),
    }
}
