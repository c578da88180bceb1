//! Putting the owner's rulings into the brief.

use serde::{Deserialize, Serialize};

use crate::facts::{Brief, Fact, FactId, Kind, Question, Source, Status};
use crate::id::PersonId;
use crate::language::values;

/// The owner's decision on a dispute. It names the dispute by subject and values, since fact ids
/// change when the chat is read again.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ruling {
    pub subject: String,
    pub sides: Vec<String>,
    /// `None` leaves it marked as open.
    pub value: Option<String>,
    pub by: PersonId,
    pub at: i64,
}

impl Ruling {
    /// Reading the chat again may reword the subject, but not the values that people typed.
    pub fn is_about(&self, subject: &str, values: &[&str]) -> bool {
        let known = values.iter().filter(|value| self.sides.iter().any(|side| side == *value));
        match known.count() {
            shared if shared < values.len() => false,
            1 => self.subject == subject,
            _ => true,
        }
    }
}

impl Brief {
    pub fn sides<'a>(&'a self, dispute: &'a Question) -> Vec<&'a Fact> {
        dispute.facts.iter().filter_map(|id| self.fact(id)).collect()
    }

    pub fn is_ruled_by(&self, dispute: &Question, ruling: &Ruling) -> bool {
        let sides = self.sides(dispute);
        let values: Vec<&str> = sides.iter().map(|side| side.shown()).collect();
        sides.first().is_some_and(|first| ruling.is_about(&first.subject, &values))
    }

    /// The subject and the sides by which a ruling would name this fact's dispute, or the fact itself.
    pub fn up_for_ruling(&self, id: &str) -> Option<(String, Vec<String>)> {
        let fact = self.fact(id)?;
        let has_value =
            fact.status == Status::Current && !matches!(fact.kind, Kind::Action | Kind::Process);
        let sides = match self.disputes().find(|dispute| dispute.facts.contains(&fact.id)) {
            Some(dispute) => self.sides(dispute),
            None => has_value.then(|| vec![fact])?,
        };
        Some((sides[0].subject.clone(), sides.iter().map(|side| side.shown().to_owned()).collect()))
    }

    /// Makes the ruled value current and retires the other sides. `source` is the ruling as it
    /// is cited, and `statement` the fact's text. Returns the fact that now stands, and the sides.
    pub fn settle(
        &mut self,
        ruling: &Ruling,
        statement: &str,
        source: Source,
    ) -> Option<(FactId, Vec<FactId>)> {
        let value = ruling.value.as_deref()?;
        let at = self.questions.iter().position(|dispute| self.is_ruled_by(dispute, ruling));
        let dispute = match at {
            Some(at) => self.questions.remove(at),
            None => {
                // The chat may have settled the dispute meanwhile, but the ruling is later and
                // wins.
                let corrected = |fact: &&Fact| {
                    fact.subject == ruling.subject
                        && fact.shown() != value
                        && ruling.sides.iter().any(|side| side == fact.shown())
                };
                let facts = vec![self.current().find(corrected)?.id.clone()];
                Question::new("", facts)
            }
        };
        let sides = self.sides(&dispute);
        let chosen = sides.iter().find(|side| side.shown() == value).map(|side| side.id.clone());
        let winner = chosen.unwrap_or_else(|| self.next_id());
        if self.fact(&winner).is_none() {
            let typed = typed(sides[0], value, &source);
            self.facts.push(Fact { id: winner.clone(), ..typed });
        }
        for fact in &mut self.facts {
            if fact.id == winner {
                (fact.status, fact.text) = (Status::Current, statement.to_owned());
                // A disputed value was never agreed, so it must not be shown as the former value.
                if at.is_none() {
                    fact.supersedes.clone_from(&dispute.facts);
                }
                fact.sources.push(source.clone());
            } else if dispute.facts.contains(&fact.id) {
                fact.status = Status::Superseded;
            }
            if fact.due.as_ref().is_some_and(|due| dispute.facts.contains(due)) {
                fact.due = Some(winner.clone());
            }
        }
        Some((winner, dispute.facts))
    }
}

impl Fact {
    /// Whether the words could be this fact's value. Words with no figure, such as "to be agreed", could.
    pub(crate) fn takes(&self, words: &str) -> bool {
        let Some(new) = values::whole(words).or_else(|| values::sole(words, None)) else {
            return true;
        };
        let is_share = |unit: &Option<String>| unit.as_deref() == Some("%");
        let is_negative = |size: &Option<String>| size.as_ref().is_some_and(|n| n.starts_with('-'));
        match self.kind {
            Kind::Date => new.kind == Kind::Date,
            Kind::Amount | Kind::Metric => {
                let is_signed = is_negative(&self.normalized) || is_share(&self.unit);
                new.kind != Kind::Date
                    && is_share(&self.unit) == is_share(&new.unit)
                    && (is_signed || !is_negative(&new.normalized))
            }
            _ => true,
        }
    }
}

pub(crate) fn typed(side: &Fact, value: &str, source: &Source) -> Fact {
    let signed = values::whole(value).filter(|read| read.kind != Kind::Date);
    let read = signed.or_else(|| values::scan(value, source.time).into_iter().next());
    let (normalized, unit) = read.map_or((None, None), |read| (read.normalized, read.unit));
    // An instruction on the command line has no time, so the old date gives the year.
    let normalized = normalized.or_else(|| {
        let old = side.normalized.as_ref().filter(|_| side.kind == Kind::Date)?;
        values::day_near(value, old.parse().ok()?)
    });
    Fact {
        unit: unit.or_else(|| side.unit.clone().filter(|_| normalized.is_some())),
        normalized,
        series: side.series.clone(),
        ..Fact::new(side.kind, &side.subject, value, "")
    }
}
