//! A figure that comes out of trouble is presumed to revise an earlier one of its sort.
//!
//! People seldom name a thing the same way twice, so here the dialogue is the evidence, and the
//! words only say how much of it is needed.

use super::likeness::NEARBY_TURNS;
use super::mention::Mention;
use crate::extract::cue::cues;
use crate::extract::ledger::{Claim, ClaimId, Standing};
use crate::extract::measure::Measure;
use crate::extract::reader::Reader;
use crate::extract::stance::{self, Stance};
use crate::extract::values::Form;
use crate::extract::words::Terms;

cues! {
    /// Draws a figure from what was just said.
    CONSEQUENCE = r"^(?:那[^个些边家天里]|那$|所以|这样的?话|看来|算了|也是|哦)|只[能好有剩够]|才能?[到有行能]|就够|<when>再|
        ^(?:so|then|ok|okay|fine|ah|oh|ugh|hmm|in that case|which)\b|\b(?:only|have to|after all)\b";
    /// Puts a figure beside the earlier ones.
    ADDITION = r"另[外有加]|还[有要得]|再加|外加|其中|\b(?:also|plus|another|on top|of which|of those|as well)\b";
}

/// How far a mention's own words tie it to a subject.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Footing {
    None,
    /// Only a verb or a neighbouring clause speaks for it: 3月26日再上山, "we get the keys on".
    Loose,
    Named,
}

/// An earlier figure that a mention may revise.
pub struct Revised {
    pub claim: ClaimId,
    /// If not, the earlier figure is too likely stale to present, but nothing replaces it.
    pub sure: bool,
}

impl<'a> Reader<'a> {
    /// `asked_about` is the subject of the question that the mention answers.
    pub(super) fn revised(&self, mention: &Mention<'a>, asked_about: &Terms) -> Option<Revised> {
        let turn = mention.turn;
        let footing = match () {
            () if mention.is_named() || !asked_about.is_empty() => Footing::Named,
            () if mention.terms.is_empty() && self.heading(mention).is_none() => Footing::None,
            () => Footing::Loose,
        };
        let subject = if mention.is_named() { &mention.terms } else { asked_about };
        let pressure = self.pressure(mention);
        let figureless =
            turn.work().filter(|(at, clause)| *at == mention.at || !clause.has_figures());
        let words = Terms::union(figureless.map(|(_, clause)| &clause.terms));
        // A subject that the ledger already knows is clearly not another one.
        let known =
            |terms: &Terms| self.ledger.recent().any(|(_, claim)| claim.terms.touches(terms));
        let (subject_known, words_known) = (known(subject), known(&words));
        let adds = turn.says(&ADDITION);

        let weighed = self.ledger.recent().filter_map(|(id, claim)| {
            let old = claim.measure.as_ref().filter(|old| is_same_sort(old, &mention.measure))?;
            if claim.standing != Standing::Held
                || claim.turn == turn.index
                || old.role != mention.measure.role && !mention.changes
                || !self.can_replace(mention, id, old)
            {
                return None;
            }
            let age = turn.index - claim.touched;
            let named = words.touches(&claim.terms);
            let alluded_to = words.touches(&claim.context);
            let listed = !named && self.is_listed(id);
            // 场地预算 shares a word with 推广预算, and is another thing unless it is said to change.
            let sibling = mention.is_named()
                && subject.touches(&claim.terms)
                && !subject.resembles(&claim.terms);
            if (listed || sibling) && pressure < 2 {
                return None;
            }
            let recounts = old.form == Form::Count && age <= NEARBY_TURNS
                || age <= 1 && claim.speaker != turn.speaker && mention.clause().terms.is_empty();
            let doubt = 2 * i32::from(claim.doubted) + i32::from(claim.queried);
            let evidence = pressure
                + doubt.min(2)
                + if named { 3 } else { i32::from(alluded_to) }
                + 2 * i32::from(old.rough)
                + i32::from(!old.is_date() && mention.measure.near(old, 1.25))
                + i32::from(mention.measure.near(old, if old.is_date() { 1.0 } else { 1.5 }))
                + i32::from(age <= NEARBY_TURNS)
                + 2 * i32::from(recounts)
                - 3 * i32::from(listed)
                + i32::from(claim.speaker == turn.speaker)
                - 2 * i32::from(adds)
                - 2 * i32::from(claim.is_deadline != mention.deadline && !named)
                - i32::from(words_known && !alluded_to && !named);
            let needed = match footing {
                Footing::None => 2,
                Footing::Loose => 4,
                Footing::Named if subject.touches(&claim.terms) => 5,
                Footing::Named if subject_known && !named => return None,
                Footing::Named => 6,
            };
            let prompted =
                pressure + doubt > 0 || old.rough || recounts && footing != Footing::Named;
            let plausible = evidence >= needed || mention.measure.near(old, 2.0);
            // Size and nearness alone also fit a rival's offer, which must not take this name.
            let linked = alluded_to
                || named
                || recounts
                || pressure >= 2
                || doubt > 0
                || footing == Footing::None;
            (prompted && plausible).then_some((evidence - needed, claim.touched, id, linked))
        });
        let (margin, _, claim, linked) = weighed.max()?;
        (margin >= -1).then_some(Revised { claim, sure: linked && margin >= 0 })
    }

    /// Stands beside a like figure about something else, as when regions report in turn.
    fn is_listed(&self, id: ClaimId) -> bool {
        let claim = &self.ledger[id];
        let beside = [id.wrapping_sub(1), id + 1].map(|other| self.ledger.claims.get(other));
        beside.into_iter().flatten().any(|other| {
            let sorts = other.measure.as_ref().zip(claim.measure.as_ref());
            other.standing == Standing::Held
                && claim.turn.abs_diff(other.turn) <= 1
                && sorts.is_some_and(|(one, two)| {
                    one.form == two.form && !one.is_date() && is_same_sort(one, two)
                })
        })
    }

    /// How strongly the talk leads one to expect a revision here, from 0 to 3.
    fn pressure(&self, mention: &Mention) -> i32 {
        let turn = mention.turn;
        let announced =
            mention.changes || turn.says(&CONSEQUENCE) || self.stance == Stance::Concedes;
        let before = self.earlier(turn, 2).take_while(|earlier| {
            !earlier.clauses.iter().any(|clause| clause.has_figures())
                || earlier.index + 1 == turn.index
        });
        let troubled = before.chain([turn]).any(stance::finds_fault);
        2 * i32::from(announced) + i32::from(troubled)
    }

    /// The figure that its author retypes: `*14,000`, or the same digits with a zero more or less.
    pub(super) fn mistyped(&self, mention: &Mention) -> Option<ClaimId> {
        let (turn, clause, span) = (mention.turn, mention.clause(), &mention.reading.value.span);
        let starred = clause.text[..span.start].trim_end().ends_with('*')
            != clause.text[span.end..].starts_with('*');
        let digits =
            |typed: &str| typed.chars().filter(|c| ('1'..='9').contains(c)).collect::<String>();
        let own = |claim: &Claim| {
            claim.speaker == turn.speaker && (1..=NEARBY_TURNS).contains(&(turn.index - claim.turn))
        };
        let mut retyped = self.ledger.recent().filter(|(_, claim)| {
            let slipped = || {
                mention.left.is_none()
                    && !mention.measure.is_date()
                    && (claim.queried || mention.changes)
                    && digits(&claim.fact.value) == digits(mention.typed())
            };
            own(claim)
                && claim.is_live()
                && claim.measure.as_ref().is_some_and(|old| old.comparable(&mention.measure))
                && (starred || slipped())
        });
        retyped.next().map(|(id, _)| id)
    }
}

/// One unit and one order of size.
fn is_same_sort(old: &Measure, new: &Measure) -> bool {
    let unit = match (old.form, new.form) {
        (Form::Count, Form::Count) | (Form::Duration, Form::Duration) => old.same_unit(new),
        (Form::Day, Form::Relative | Form::Month) | (Form::Bare, Form::Money) => false,
        (Form::Percent | Form::Duration, Form::Bare)
        | (Form::Bare, Form::Percent | Form::Duration) => false,
        _ => true,
    };
    unit && new.near(old, 3.0)
}
