//! Processes told in prose.

mod graph;
mod moves;

use std::ops::Range;

use super::cue::cues;
use super::ledger::Claim;
use super::phrase;
use super::reader::Reader;
use super::turn::Turn;
use super::wording::{Phrase, capitalized};
use crate::facts::{Fact, Flow, Kind};
use crate::language::Language;

const FEWEST_STEPS: usize = 3;
/// How many messages one telling may run over.
const LONGEST_TELLING: usize = 5;

cues! {
    SEQUENCE = r"先|然后|再|接着|之后|以后|随后|最后|完[了后就才再]?|后|才能|第[一二三四五]步|->|→|=>|\b(?:first|then|next|after that|afterwards|finally|once|lastly)\b";
    ORDERING = r"先|然后|再|接着|随后|最后|第[一二三四五]步|->|→|=>|\b(?:first|then|next|after that|finally)\b";
    BRANCH = r"的话|否则|不[过合通是够]|以[上下内]的|没有?就|退回|打回|\b(?:if|otherwise|else)\b";
    NAMED = r"流程|步骤|链路|路线|环节|顺序|这[么样]走|[以今]后这样|(?:咋|怎么)(?:操作|走|弄)|几步|\b(?:process|flow|workflow|steps|loop|pipeline|procedure|sequence|how it works|goes like)\b";
    /// A plan for the day, which is no process.
    PERSONAL = r"^(?:那|好)?我(?:先|再|们先)|^(?:ok |so )?i(?:'ll| will)?\b";
    CONTINUES = r"^(?:然后|再|接着|之后|最后|如果|要是|不[过合通]|没[过有]|通过|合格|第[二三四五]步|\d[.、)]|(?:and )?(?:then|next|after|finally|if|otherwise|once)\b)";
    INTRODUCTION = r"^[^:：]*[:：] ?|^.*(?:流程|步骤|链路|顺序)(?:就是|是)(?:这样的?)?|^.*\b(?:process|flow|loop|steps) (?:is|are|goes) ";
    STAGE_WORD = r"(?:的|整个)?(?:流程|步骤|环节|顺序)$|(?:^| )(?:process|steps|procedure)$";
    SELF_NAMING = r"路线|链路|flow|loop|pipeline|runbook";
}

impl<'a> Reader<'a> {
    /// Returns the clauses of this turn that tell a process.
    pub fn read_process(&mut self, turn: &'a Turn<'a>) -> Range<usize> {
        let all = 0..turn.clauses.len();
        if let Some((_, told)) =
            self.ledger.recent().find(|(_, claim)| claim.fact.kind == Kind::Process)
            && told.touched >= turn.index
        {
            return all;
        }
        let follows =
            self.turns[turn.index + 1..].iter().take(LONGEST_TELLING - 1).take_while(|next| {
                next.speaker == turn.speaker
                    && next.clauses.first().is_some_and(|first| CONTINUES.is_match(&first.shape))
            });
        let telling: Vec<&Turn> = std::iter::once(turn).chain(follows).collect();
        let clauses = || telling.iter().flat_map(|turn| turn.work().map(|(_, clause)| clause));
        let count = |cue: &regex::Regex| {
            clauses().map(|clause| cue.find_iter(&clause.shape).count()).sum::<usize>()
        };
        let announced = turn.says(&NAMED)
            || self
                .earlier(turn, 2)
                .any(|earlier| earlier.says(&NAMED) && earlier.clauses.len() <= 3);
        let listed = turn
            .work()
            .any(|(_, clause)| NAMED.is_match(&clause.shape) && clause.shape.contains([':', '：']));
        let evidence = count(&SEQUENCE)
            + count(&BRANCH).min(1)
            + 2 * usize::from(announced)
            + usize::from(listed);
        let dated = clauses().filter(|clause| clause.shape.contains('\x02')).count() >= 2;
        if evidence < 3
            || !announced && count(&ORDERING) + count(&BRANCH).min(1) < 2
            || dated
            || turn.says(&PERSONAL) && !announced
            || turn.is_casual()
        {
            return 0..0;
        }

        let (first, start) = beginning(turn);
        let parts = clauses()
            .skip(first)
            .enumerate()
            .map(|(at, clause)| (clause, if at == 0 { start } else { 0 }));
        let flow = graph::build(moves::read(parts, turn.speaker), turn.language);
        let needed = if announced { FEWEST_STEPS } else { FEWEST_STEPS + 1 };
        if flow.steps.len() < needed {
            return 0..0;
        }
        let subject = self.process_name(turn, first, start);
        let value = phrase::clipped(&turn.clauses[first].text[start..]);
        let value =
            if value.is_empty() { phrase::clipped(turn.clauses[first].text) } else { value };
        let mut fact =
            Fact::new(Kind::Process, &subject, value, &summary(&subject, &flow, turn.language));
        fact.flow = Some(flow);
        let last_of = |turn: &Turn| {
            turn.clauses.iter().take_while(|clause| !clause.casual).count().saturating_sub(1)
        };
        let mut claim = Claim::new(turn, fact, turn.quote(first, last_of(turn).max(first)));
        claim.fact.sources.extend(telling[1..].iter().map(|turn| turn.quote(0, last_of(turn))));
        claim.touched = turn.index + telling.len() - 1;
        let repeated = self
            .ledger
            .about(Kind::Process, &claim.terms)
            .any(|(_, other)| other.fact.flow == claim.fact.flow);
        if !repeated {
            self.ledger.add(claim);
        }
        first..all.end
    }

    fn process_name(&self, turn: &Turn, first: usize, start: usize) -> String {
        let introduction = turn.clauses[..first]
            .iter()
            .map(|clause| (clause, clause.text.len()))
            .chain([(&turn.clauses[first], start)]);
        let before = self
            .earlier(turn, 2)
            .flat_map(|earlier| earlier.work().map(|(_, clause)| (clause, clause.text.len())));
        let before = before.filter(|(clause, _)| clause.asks || NAMED.is_match(&clause.shape));
        let name = introduction.chain(before).find_map(|(clause, end)| {
            let cue = NAMED.find(&clause.shape[..end]);
            let until = cue.map_or(end, |cue| {
                if cue.as_str().contains(['走', '咋', '怎', '几', '样']) {
                    cue.start()
                } else {
                    cue.end()
                }
            });
            let name = if cue.is_some() {
                phrase::last(clause, 0..until)
            } else {
                phrase::first(clause, 0..until)
            }?;
            Some(STAGE_WORD.replace(&name, "").into_owned()).filter(|name| !name.is_empty())
        });
        match name {
            Some(name) if SELF_NAMING.is_match(&name) => capitalized(&name),
            name => capitalized(&Phrase::Process(&name.unwrap_or_default()).say(turn.language)),
        }
    }
}

/// The clause and the byte at which the steps start, after any words of introduction.
fn beginning(turn: &Turn) -> (usize, usize) {
    let opening =
        || turn.clauses.iter().enumerate().take(3).take_while(|(_, clause)| !clause.casual);
    if let Some((at, end)) =
        opening().find_map(|(at, clause)| Some((at, INTRODUCTION.find(&clause.shape)?.end())))
    {
        return (at, end);
    }
    let introduces = opening().filter(|(at, clause)| {
        NAMED.is_match(&clause.shape) && at + 1 < turn.clauses.len() && !clause.shape.contains('先')
    });
    (introduces.last().map_or(0, |(at, _)| at + 1), 0)
}

fn summary(subject: &str, flow: &Flow, language: Language) -> String {
    // The main way through: the first link out of each step that leads on.
    let next = |from: &usize| {
        flow.links.iter().find(|link| link.from == *from && link.to > *from).map(|link| link.to)
    };
    let labels: Vec<_> =
        std::iter::successors(Some(0), next).map(|at| flow.steps[at].label.as_str()).collect();
    Phrase::Pair(subject, &labels.join(" → ")).say(language)
}
