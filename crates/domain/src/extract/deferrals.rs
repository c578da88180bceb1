//! "Let's park it": which argument is left open, and who will settle it.

use super::clause::Clause;
use super::contests::{ARGUMENT_TURNS, Heat};
use super::cue::cues;
use super::figures::rename;
use super::ledger::{Claim, ClaimId, Standing};
use super::phrase;
use super::reader::Reader;
use super::stance::DEFERS;
use super::turn::Turn;
use super::values::Form;
use super::wording::{Phrase, capitalized};
use super::words::Terms;
use crate::facts::{Kind, Question};

/// How far apart, in turns, two claims can be and still answer each other.
const EXCHANGE_TURNS: usize = 5;

cues! {
    DECIDER = r"[等让请找由给]到?(?<zh><who>|老板娘?|领导|[一-龥](?:总|院长|校长|主任|经理)|董事会|管理层|总部|甲方|客户)|(?<name><who>)(?:来|'s call| will| can| to| decides|拍板|定)|
        \b(?:to|for|until|ask|with|let|at) (?<en><who>|the (?:board|exec \w+|execs?|ceo|cfo|coo|cto|director|client|owners?|committee|trustees|partners)\b)";
    /// A capitalised name of someone outside the chat.
    OUTSIDER = r"\b(?:goes to|up to|take it to|ask|let|for) ([A-Z][a-z]+)\b|\b([A-Z][a-z]+)(?:'s call| will decide| can decide| decides)";
    SPEAKER_DECIDES = r"我再?(?:来定|定|想想|拍板|决定)|\bi'll (?:decide|make the call|think)";
    UNDECIDED = r"待定|待议|没定|未定|先不定|\b(?:unresolved|undecided|tbd|tbc|not (?:yet )?decided|still open)\b";
}

impl<'a> Reader<'a> {
    pub fn read_deferral(&mut self, turn: &'a Turn<'a>) {
        let Some((at, clause)) =
            turn.work().find(|(_, clause)| !clause.asks && DEFERS.is_match(&clause.shape))
        else {
            return;
        };
        // A closing message often settles other things too, in clauses with their own values.
        let near = turn.work().filter(|(other, clause)| {
            *other == at || other.abs_diff(at) <= 2 && !clause.has_figures()
        });
        let terms = Terms::union(near.map(|(_, clause)| &clause.terms));
        let decider = turn.work().find_map(|(_, clause)| decider(turn, clause));
        let Some(found) = self.deferred_contest(turn, &clause.terms, &terms) else {
            return self.postpone(turn, at, decider);
        };
        let contest = &mut self.contests[found];
        (contest.heat, contest.touched) = (Heat::Deferred, turn.index);
        contest.decider = decider.or(contest.decider.take());
        contest.deferral.get_or_insert_with(|| turn.quote(at, at));
        let first = &mut self.ledger[contest.sides[0]];
        if first.is_unnamed() || first.fact.subject == Phrase::Choice.say(first.language) {
            let named = turn.clauses[..=at].iter().rev().take(2).find_map(|clause| {
                phrase::last(
                    clause,
                    0..DEFERS.find(&clause.shape).map_or(clause.text.len(), |cue| cue.start()),
                )
            });
            rename(first, &named.unwrap_or_else(|| Phrase::Choice.say(turn.language)));
        } else if let Some(fuller) = fuller_name(turn, at, first) {
            rename(first, &fuller);
        }
    }

    /// The argument that the deferral names, or else the last one.
    fn deferred_contest(
        &mut self,
        turn: &Turn,
        in_clause: &Terms,
        nearby: &Terms,
    ) -> Option<usize> {
        let weighed = self.recent_contests().filter_map(|(at, contest)| {
            let sides = contest.sides.map(|id| &self.ledger[id]);
            let named = sides.iter().map(|side| naming(nearby, side)).max().unwrap_or(0);
            let reach =
                if contest.heat == Heat::Quiet { ARGUMENT_TURNS / 2 } else { ARGUMENT_TURNS };
            let fresh = turn.index - contest.touched <= reach;
            let fits = match contest.heat {
                Heat::Settled => {
                    in_clause.touches(&sides[0].terms)
                        && sides.iter().any(|side| side.standing == Standing::Held)
                }
                Heat::Quiet => {
                    named == 2
                        || (fresh || named > 0)
                            && sides.iter().any(|side| side.opinion || side.doubted)
                        || fresh && (named > 0 || nearby.is_empty())
                }
                // With a newer argument in the air, this one is put off again only by name.
                Heat::Deferred if at + 1 < self.contests.len() => nearby.touches(&sides[0].terms),
                _ => named > 0 || fresh || contest.heat == Heat::Argued,
            };
            let opinions = sides.iter().filter(|side| side.opinion).count();
            let heated = usize::from(contest.heat >= Heat::Argued);
            fits.then_some((2 * named + opinions + heated, at))
        });
        let known = weighed.max();
        match (known, self.opposed_claims(turn, nearby)) {
            (_, Some((weight, earlier, later)))
                if known.is_none_or(|(best, _)| weight > best + 1) =>
            {
                self.open_contest(earlier, later, Heat::Deferred);
                Some(self.contests.len() - 1)
            }
            _ => known.map(|(.., at)| at),
        }
    }

    /// A deferral shows that there was an argument, even where the two subjects did not match.
    fn opposed_claims(&self, turn: &Turn, terms: &Terms) -> Option<(usize, ClaimId, ClaimId)> {
        let stated = self.ledger.recent().filter(|(_, claim)| {
            claim.is_live()
                && (claim.measure.is_some() || claim.opinion || claim.fact.kind == Kind::Decision)
        });
        let stated: Vec<_> = stated.collect();
        let pairs = stated.iter().enumerate().flat_map(|(at, second)| {
            stated[at + 1..].iter().take(EXCHANGE_TURNS).map(move |first| (first, second))
        });
        let weighed = pairs.filter_map(|((earlier, first), (later, second))| {
            let alike = match (&first.measure, &second.measure) {
                (Some(one), Some(other)) => {
                    one.comparable(other)
                        && one.near(other, 4.0)
                        && !one.equals(other)
                        && (one.omitted_scale(other).is_none() || first.opinion)
                        && (one.form != Form::Count
                            || other.form != Form::Count
                            || one.same_unit(other))
                }
                (None, None) => {
                    first.standing == Standing::Proposed || second.standing == Standing::Proposed
                }
                _ => first.opinion && second.opinion,
            };
            if !alike
                || first.speaker == second.speaker
                || first.turn.abs_diff(second.turn) > EXCHANGE_TURNS
            {
                return None;
            }
            let named = naming(terms, first).max(naming(terms, second));
            let opinions = usize::from(first.opinion) + usize::from(second.opinion);
            let age = turn.index - second.touched;
            let likely = named == 2
                || named + opinions >= 2
                || age <= 8 && named + opinions >= 1
                || age <= 4 && terms.is_empty();
            likely.then_some((2 * named + opinions, *later, *earlier))
        });
        weighed.max().map(|(weight, later, earlier)| (weight, earlier, later))
    }

    fn postpone(&mut self, turn: &Turn, at: usize, decider: Option<String>) {
        let clause = &turn.clauses[at];
        let Some(cue) = UNDECIDED.find(&clause.shape) else { return };
        if let Some(subject) = phrase::last(clause, 0..cue.start()) {
            let text = Phrase::Undecided(&capitalized(&subject)).say(turn.language);
            let question =
                Question { text, facts: Vec::new(), decider, sources: vec![turn.quote(at, at)] };
            self.postponed.push((turn.index, question));
        }
    }
}

/// Whoever puts a matter off names it, and often better than its sides did: "the closure".
fn fuller_name(turn: &Turn, at: usize, side: &Claim) -> Option<String> {
    const STEM: usize = 4;
    let subject = side.fact.subject.to_lowercase();
    let stem: String = subject.chars().take(STEM).collect();
    let near = turn.work().filter(|(other, _)| other.abs_diff(at) <= 1 && side.terms.len() <= 1);
    let mut phrases = near.flat_map(|(_, clause)| {
        let end = DEFERS.find(&clause.shape).map(|cue| cue.start());
        let runs = clause.chunks(clause.whole()).into_iter();
        runs.filter(move |run| end.is_none_or(|end| !run.contains(&end)))
            .filter_map(|run| phrase::tidy(&clause.text[run]))
    });
    phrases.find(|name| name.len() > subject.len() && name.to_lowercase().contains(&stem))
}

/// 2 if the terms name the claim, 1 if they only share words with its message.
fn naming(terms: &Terms, claim: &Claim) -> usize {
    match () {
        () if terms.touches(&claim.terms) || terms.touches(&Terms::of(&claim.fact.value)) => 2,
        () => usize::from(terms.touches(&claim.context)),
    }
}

fn decider(turn: &Turn, clause: &Clause) -> Option<String> {
    let Some(groups) =
        DECIDER.captures(&clause.shape).or_else(|| OUTSIDER.captures(&clause.masked))
    else {
        return SPEAKER_DECIDES.is_match(&clause.shape).then(|| turn.speaker.to_owned());
    };
    let span = groups.iter().skip(1).flatten().next()?.range();
    let member = clause.names.iter().find(|(name, _)| name.start == span.start);
    Some(member.map_or(&clause.text[span], |(_, name)| name).to_owned())
}
