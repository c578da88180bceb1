//! Finding the earlier claim, question or heading that a value refers to.

use super::mention::{CHANGE, Mention, PAST};
use super::naming::{self, TOTAL};
use crate::extract::asks::Want;
use crate::extract::clause::Clause;
use crate::extract::cue::cues;
use crate::extract::ledger::{Claim, ClaimId, Standing};
use crate::extract::measure::{Measure, Role};
use crate::extract::phrase;
use crate::extract::reader::Reader;
use crate::extract::stance::Stance;
use crate::extract::values::Form;
use crate::extract::words::Terms;

/// How many turns back a value with no subject can reach, and how far with a word of change.
const NEARBY_TURNS: usize = 3;
const CHANGE_TURNS: usize = 12;

cues! {
    /// Makes 下周三 or "Friday" a date in the plan and not just talk.
    SCHEDULE = r"上线|发[布版货车]|截止|开[业幕工始学课展会售]|交[付货稿房]|验收|评审|提测|到[货场期]|出发|启动|[定排改推挪][在到]|彩排|进场|完工|签约|汇报|考试|培训|
        \b(?:launch\w*|deadline|ddl|due|live|ships?|release|kick-?off|starts?|opens?|closes?|deliver\w*|arrives?|review|demo|freeze|cutover|inspection|moved|pushed|scheduled|booked)\b";
    PRICE = r"价|费|钱|\b(?:price|cost|quote|rate|fee)";
}

fn measure<'c>(claim: &'c Claim) -> Option<&'c Measure> {
    claim.measure.as_ref()
}

impl<'a> Reader<'a> {
    /// The claim that already holds this value for this subject.
    pub(super) fn same_value(&self, mention: &Mention) -> Option<ClaimId> {
        let candidates =
            self.ledger.about(mention.reading.value.kind, &mention.terms).filter(|(id, claim)| {
                let age = mention.turn.index - claim.touched;
                let unnamed = mention.left.is_none()
                    && (mention.right.is_none() || !mention.measure.is_date());
                let listed_beside = claim.turn == mention.turn.index && !mention.terms.is_empty();
                let named = mention.terms.touches(&claim.terms)
                    && (mention.terms.resembles(&claim.terms) || age <= CHANGE_TURNS)
                    || !listed_beside && age > 0 && mention.terms.touches(&claim.context);
                let argued = self.contest_of(*id).is_some() || mention.withdrawn;
                let distinctive =
                    matches!(mention.reading.form, Form::Money | Form::Scaled | Form::Day)
                        || age <= CHANGE_TURNS;
                measure(claim).is_some_and(|measure| measure.equals(&mention.measure))
                    && (named || argued || unnamed && distinctive && !listed_beside)
            });
        let best = candidates
            .max_by_key(|(id, claim)| (mention.terms.shared(&claim.terms), claim.is_live(), *id));
        best.map(|(id, _)| id)
    }

    /// The claim to record for a new value, and the one that it competes with.
    pub(super) fn interpret(
        &mut self,
        mention: &Mention<'a>,
        former: Option<ClaimId>,
    ) -> Option<(Claim<'a>, Option<ClaimId>)> {
        let asked = self.pending(mention.turn).find(|(_, ask)| {
            ask.takes(&mention.measure)
                && (ask.turn.index < mention.turn.index || ask.at + 1 == mention.at)
        });
        let (ask, want) = (asked.map(|(at, _)| at), asked.map(|(_, ask)| ask.want));
        let asked_about = asked.and_then(|(_, ask)| ask.subject.clone());
        let local = mention.subject();
        if !self.is_worth_reading(mention, want) {
            return None;
        }
        // After a question, words behind the value only qualify it.
        let own = local.clone().filter(|_| {
            mention.left.is_some() || asked_about.is_none() || want == Some(Want::Other)
        });
        let rival = former
            .or_else(|| self.withdrawn_beside(mention))
            .or_else(|| self.by_subject(mention, &mention.terms))
            .or_else(|| self.by_opposition(mention))
            .or_else(|| match (&own, &asked_about) {
                (None, Some(subject)) if want != Some(Want::Other) || !mention.changes => {
                    self.by_subject(mention, &naming::key(subject))
                }
                (Some(_), _)
                    if mention.left.is_some() && !CHANGE.is_match(&mention.clause().shape) =>
                {
                    None
                }
                _ => self
                    .by_context(mention)
                    .or_else(|| self.by_nearness(mention, own.is_some(), want.is_some())),
            });
        if let Some(rival) = rival {
            return Some((naming::successor(mention, &self.ledger[rival]), Some(rival)));
        }
        if mention.reading.slight && want.is_none() && mention.left.is_none() {
            return None;
        }
        let borrowed = || match want {
            Some(Want::Other) => self.heading(mention).or_else(|| asked_about.clone()),
            _ => asked_about.clone().or_else(|| self.heading(mention)),
        };
        let subject = match own {
            Some(own)
                if naming::is_bare_attribute(&own)
                    || PAST.replace(&own.to_ascii_lowercase(), "").trim().is_empty() =>
            {
                let follows = mention.measure.role != Role::Plain;
                let thing = self.last_subject(mention).filter(|_| follows).or_else(borrowed);
                naming::qualified(mention, thing.as_deref(), &own)?
            }
            Some(own) => own,
            None if mention.measure.role == Role::Past => return None,
            None => borrowed().or_else(|| naming::implied(mention))?,
        };
        if let Some(ask) = ask.filter(|_| mention.left.is_none()) {
            self.asks[ask].answered = true;
        }
        let is_local = local.is_some_and(|local| local == subject);
        let label = naming::label(mention, &subject, want.filter(|_| !is_local));
        Some((naming::claim(mention, &label, is_local), None))
    }

    /// Passing words such as 明天, 两个 or a lone digit need a reason to count as a fact.
    fn is_worth_reading(&self, mention: &Mention, want: Option<Want>) -> bool {
        let shape = &mention.clause().shape;
        let answers = want.is_some_and(|want| want != Want::Other);
        let typed = mention.typed().to_ascii_lowercase();
        match mention.reading.form {
            Form::Relative | Form::Month => {
                let today = typed.starts_with(['今', '昨'])
                    || typed.starts_with("to") && !typed.starts_with("tom")
                    || typed.starts_with("this");
                let week = typed.ends_with('周') || typed.ends_with("week");
                !mention.is_past()
                    && !today
                    && (answers || !week && (SCHEDULE.is_match(shape) || mention.deadline))
            }
            _ if mention.reading.slight => {
                let one = mention.reading.value.normalized.as_deref() == Some("1");
                let rest = mention.clause().terms.len();
                answers && rest <= 2
                    || !one
                        && mention.reading.form == Form::Duration
                        && (TOTAL.is_match(shape)
                            || mention.left.is_some() && rest <= 3 && mention.right.is_none())
                    || !one && mention.opinion && mention.reading.form != Form::Bare
            }
            Form::Bare => {
                let number =
                    mention.reading.value.normalized.as_deref().and_then(|n| n.parse::<f64>().ok());
                let year = number.is_some_and(|number| (2020.0..2036.0).contains(&number));
                !year && !typed.starts_with("00") && mention.turn.message.text.trim() != "+1"
            }
            _ => true,
        }
    }

    /// The live claims that this value could replace.
    fn rivals<'r>(
        &'r self,
        mention: &'r Mention,
        terms: &Terms,
    ) -> impl Iterator<Item = (ClaimId, &'r Claim<'a>)> {
        self.ledger.about(mention.reading.value.kind, terms).filter(move |(id, claim)| {
            let just_refused = claim.standing == Standing::Rejected
                && mention.turn.index - claim.touched <= NEARBY_TURNS;
            let earlier = claim.turn < mention.turn.index
                || claim.is_live()
                    && mention.left.is_none()
                    && mention.changes
                    && mention.terms.is_empty();
            earlier
                && (claim.is_live() || just_refused || self.is_contested(*id))
                && measure(claim).is_some_and(|other| {
                    let same_role = other.role == mention.measure.role
                        || mention.measure.role == Role::Plain
                            && other.role == Role::Target
                            && (mention.changes || mention.opinion || mention.left.is_none());
                    same_role
                        && other.comparable(&mention.measure)
                        && !other.equals(&mention.measure)
                })
        })
    }

    /// "It's 40, not 60": the value that this message names as wrong.
    fn withdrawn_beside(&self, mention: &Mention<'a>) -> Option<ClaimId> {
        let near = mention.at.saturating_sub(2)..mention.turn.clauses.len().min(mention.at + 2);
        let mut withdrawn = near
            .flat_map(|at| super::mention::all(mention.turn, at))
            .filter(|other| other.withdrawn && other.measure.comparable(&mention.measure));
        let old = withdrawn.find_map(|other| self.same_value(&other))?;
        (self.ledger[old].standing != Standing::Superseded).then_some(old)
    }

    fn by_subject(&self, mention: &Mention, terms: &Terms) -> Option<ClaimId> {
        let says_change = CHANGE.is_match(&mention.clause().shape);
        let matches = self.rivals(mention, terms).filter(|(_, claim)| {
            let Some(other) = measure(claim) else { return false };
            let near = |factor| mention.measure.near(other, factor);
            let lenient = says_change
                || mention.changes && terms.resembles(&claim.terms)
                || other.rough && terms.resembles(&claim.terms);
            let extends = claim.terms.within(terms)
                && !other.is_date()
                && near(1.5)
                && !naming::is_bare_attribute(&claim.fact.subject);
            *terms == claim.terms && !terms.is_empty() && (near(10.0) || says_change)
                || terms.within(&claim.terms) && near(3.0)
                || extends
                || lenient && terms.touches(&claim.terms) && near(3.0)
        });
        matches
            .max_by_key(|(id, claim)| {
                (*terms == claim.terms, terms.shared(&claim.terms), claim.is_live(), *id)
            })
            .map(|(id, _)| id)
    }

    /// A limit or a view set against someone's figure is about the same thing, whatever its words.
    fn by_opposition(&self, mention: &Mention) -> Option<ClaimId> {
        let opposes = mention.opinion || self.stance == Stance::Rejects;
        let mut rivals = self.rivals(mention, &mention.terms).filter(|(_, claim)| {
            let answered = mention.turn.replies_to == Some(claim.turn);
            let nearby = mention.turn.index - claim.touched <= NEARBY_TURNS
                && mention.turn.replies_to.is_none();
            let open_to_it = claim.opinion
                || claim.standing != Standing::Held
                || self.stance == Stance::Rejects
                || mention.turn.index - claim.touched == 1;
            claim.speaker != mention.turn.speaker
                && (answered && (opposes || mention.left.is_none())
                    || nearby && opposes && open_to_it)
                && measure(claim).is_some_and(|other| mention.measure.near(other, 4.0))
        });
        rivals.next().map(|(id, _)| id)
    }

    /// The claim that the rest of the message, or the talk just before it, names.
    fn by_context(&self, mention: &Mention) -> Option<ClaimId> {
        let turn = mention.turn;
        let before = turn.clauses[..=mention.at]
            .iter()
            .rev()
            .take(4)
            .map(|clause| (clause.terms.clone(), PRICE.is_match(&clause.shape)));
        let before = before.take(if mention.changes || mention.terms.is_empty() { 4 } else { 0 });
        let reach = if mention.subject().is_none() || mention.changes { 2 } else { 0 };
        let talk = self.earlier(turn, reach).filter(|earlier| {
            earlier.clauses.iter().all(|clause| !clause.has_figures()) || mention.changes
        });
        before.chain(talk.map(|earlier| (earlier.terms(), earlier.says(&PRICE)))).find_map(
            |(terms, of_price)| {
                let named = self.rivals(mention, &terms).filter(|(_, claim)| {
                    let priced = of_price
                        && mention.measure.is_money()
                        && mention.changes
                        && PRICE.is_match(&claim.fact.subject);
                    (terms.touches(&claim.terms) || priced)
                        && claim.turn < turn.index
                        && measure(claim).is_some_and(|other| mention.measure.near(other, 3.0))
                });
                named.max_by_key(|(id, claim)| (terms.shared(&claim.terms), *id)).map(|(id, _)| id)
            },
        )
    }

    fn by_nearness(&self, mention: &Mention, has_subject: bool, asked: bool) -> Option<ClaimId> {
        let reach = match (has_subject, mention.changes || asked) {
            (true, _) if !CHANGE.is_match(&mention.clause().shape) => return None,
            (false, _)
                if !mention.changes
                    && self.heading(mention).is_some()
                    && self.stance == Stance::Neutral =>
            {
                return None;
            }
            (false, true) => CHANGE_TURNS,
            _ => NEARBY_TURNS,
        };
        let nearby = self.rivals(mention, &mention.terms).filter(|(_, claim)| {
            mention.turn.index - claim.touched <= reach
                && (!has_subject || mention.terms.touches(&claim.context) || mention.left.is_none())
                && measure(claim).is_some_and(|other| mention.measure.near(other, 4.0))
        });
        nearby
            .max_by_key(|(id, claim)| (claim.touched, *id))
            .map(|(id, _)| id)
            .filter(|_| !TOTAL.is_match(&mention.clause().shape) || mention.changes)
    }

    /// What the clauses before the value are about.
    fn heading(&self, mention: &Mention) -> Option<String> {
        let turn = mention.turn;
        let mut before =
            turn.clauses[..mention.at].iter().rev().take(3).filter(|clause| !clause.casual);
        let named =
            before.find_map(|clause| match clause.values.iter().find(|reading| !reading.slight) {
                Some(reading) if reading.form != mention.reading.form => {
                    phrase::last(clause, 0..reading.value.span.start)
                }
                Some(_) => None,
                None => phrase::first(clause, clause.whole()),
            });
        // A thought is often typed as two messages.
        named.or_else(|| {
            let previous = self
                .earlier(turn, 1)
                .find(|previous| previous.speaker == turn.speaker && mention.at == 0)?;
            let (_, last) = previous
                .work()
                .next_back()
                .filter(|_| !previous.clauses.iter().any(Clause::has_figures))?;
            phrase::heading(last)
        })
    }

    /// The subject of the figure just before, which "the target" or "last year" goes with.
    fn last_subject(&self, mention: &Mention) -> Option<String> {
        let mut nearby = self
            .ledger
            .recent()
            .filter(|(_, claim)| mention.turn.index - claim.touched <= NEARBY_TURNS);
        let alike = nearby.find(|(_, claim)| {
            measure(claim).is_some_and(|other| other.comparable(&mention.measure))
        });
        alike.map(|(_, claim)| claim.fact.subject.clone())
    }
}
