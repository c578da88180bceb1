//! The claims that a chat makes outright, grouped by subject.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use askama::Template;

use super::assignment::{self, Assignment};
use super::process;
use super::sentence::Sentence;
use super::statement::{self, Manner, Statement};
use crate::facts::{Brief, Fact, Kind, Question, Source, Status};
use crate::language::patterns::{cue, patterns};
use crate::language::values::Form;
use crate::language::{Language, folded};

/// Only the latest subjects are asserted, which keeps the time linear in the length of the chat.
const SUBJECTS: usize = 200;

patterns! { cue:
    /// Words to ignore when subjects are compared: 上线日期 is 上线.
    IDLE = r"日期|时间|\b(?:date|day|time)\b| ";
    CORRECTS = r"更正|纠正|[说写记看算]错|不是[\x02\x03]|\b(?:correction|actually|not [\x02\x03])";
    DISSENTS = r"不行|不同意|反对|\b(?:disagree|no way)\b|^no\b";
    pub AGREES = r"^(?:同意|可以的?|好的?|行|没问题|收到|ok(?:ay)?|agreed|yes|yep|sure|sounds good|\+[\x031])[!！]?$";
}

pub struct Claim {
    /// Until the brief is made, its id is `c` and its position among the claims.
    pub fact: Fact,
    pub form: Option<Form>,
    /// Its sentences' positions in the chat.
    pub positions: Range<usize>,
    /// Bytes of the first of them.
    pub clause: Range<usize>,
    pub manner: Manner,
}

/// The claims on one subject: a value with its history or its rivals, an action with its deadline,
/// or a process.
pub struct Subject {
    key: String,
    pub claims: Vec<usize>,
    /// The sentences that only say its value again.
    repeats: Vec<usize>,
    /// Nothing is asserted of it, and its sentences are quoted instead.
    pub withdrawn: bool,
}

#[derive(Default)]
pub struct Claims {
    pub claims: Vec<Claim>,
    pub subjects: Vec<Subject>,
}

#[derive(Template)]
#[template(path = "extract/dispute.txt")]
struct Dispute<'a> {
    language: Language,
    sides: &'a [&'a Fact],
}

fn key(subject: &str) -> String {
    IDLE.replace_all(&folded(subject), "").into_owned()
}

impl Claim {
    pub fn stands(&self) -> bool {
        self.fact.status != Status::Superseded
    }

    fn is_like(&self, new: &Fact) -> bool {
        let sort = |fact: &Fact| match fact.kind {
            Kind::Amount => (Kind::Metric, false),
            kind => (kind, fact.unit.as_deref() == Some("%")),
        };
        self.stands() && sort(&self.fact) == sort(new)
    }

    fn says(&self, new: &Fact) -> bool {
        self.fact.value == new.value
            || new.normalized.is_some() && self.fact.normalized == new.normalized
    }
}

impl Claims {
    pub fn of(sentences: &[Sentence]) -> Self {
        let (mut record, mut start) = (Self::default(), 0);
        for positions in sentences.chunk_by(|a, b| a.turn == b.turn) {
            let (message, all) = (positions[0].message, start..start + positions.len());
            start = all.end;
            match process::read(message.text.trim()) {
                Some(fact) => {
                    let source = Source::new(message, message.text.trim());
                    record.open(vec![whole_claim(fact, source, all)]);
                }
                None => all.for_each(|at| record.read_sentence(sentences, at)),
            }
        }
        for subject in &mut record.subjects {
            let only_proposed = |at: &usize| {
                let claim = &record.claims[*at];
                claim.manner == Manner::Proposed && claim.fact.status == Status::Current
            };
            subject.withdrawn |= subject.claims.iter().any(only_proposed);
        }
        record
            .subjects
            .iter_mut()
            .rev()
            .skip(SUBJECTS)
            .for_each(|subject| subject.withdrawn = true);
        record
    }

    fn read_sentence(&mut self, sentences: &[Sentence], at: usize) {
        let said = &sentences[at];
        let assignments = assignment::read(said);
        if !assignments.is_empty() {
            return assignments.into_iter().for_each(|work| self.open_assignment(work, said, at));
        }
        let assent = sentences
            .get(at + 1)
            .filter(|next| next.follows(said, 1) && AGREES.is_match(&next.shape));
        for Statement { mut fact, mut manner, form, clause } in statement::read(said) {
            fact.sources.push(said.source());
            if said.asks {
                let Some(assent) = assent.filter(|_| manner == Manner::Changed) else { continue };
                fact.sources.push(assent.source());
            }
            if manner == Manner::Plain && CORRECTS.is_match(&said.shape) {
                manner = Manner::Changed;
            }
            let positions = at..at + fact.sources.len();
            let claim = Claim { fact, form, positions, clause, manner };
            match self.subject_meant(sentences, &claim) {
                Some(subject) => self.weigh(subject, claim, said),
                None if claim.fact.subject.is_empty() || key(&claim.fact.subject).is_empty() => {}
                None => self.open(vec![claim]),
            }
        }
    }

    fn open_assignment(
        &mut self,
        Assignment { mut action, due }: Assignment,
        said: &Sentence,
        at: usize,
    ) {
        action.due = due.as_ref().map(|_| format!("c{}", self.claims.len() + 1));
        let claim = |fact| whole_claim(fact, said.source(), at..at + 1);
        self.open(std::iter::once(action).chain(due).map(claim).collect());
    }

    fn open(&mut self, claims: Vec<Claim>) {
        let key = key(&claims[0].fact.subject);
        self.subjects.push(Subject {
            key,
            claims: Vec::new(),
            repeats: Vec::new(),
            withdrawn: false,
        });
        claims.into_iter().for_each(|claim| self.add(self.subjects.len() - 1, claim));
    }

    fn add(&mut self, subject: usize, mut claim: Claim) {
        claim.fact.id = format!("c{}", self.claims.len());
        self.subjects[subject].claims.push(self.claims.len());
        self.claims.push(claim);
    }

    /// The subject of the same name. A change may also use part of the name, or none in a reply.
    fn subject_meant(&self, sentences: &[Sentence], new: &Claim) -> Option<usize> {
        let (name, said) = (key(&new.fact.subject), &sentences[new.positions.start]);
        let only = |is_meant: &dyn Fn(&Subject, &Claim) -> bool| {
            let recent = self.subjects.iter().enumerate().rev().take(SUBJECTS);
            let mut meant = recent.filter(|(_, subject)| {
                let mut claims = subject.claims.iter().rev().take(2).map(|at| &self.claims[*at]);
                claims.any(|old| old.is_like(&new.fact) && is_meant(subject, old))
            });
            meant.next().filter(|_| meant.next().is_none()).map(|(at, _)| at)
        };
        if !name.is_empty() {
            let in_part =
                || only(&|subject, _| new.manner == Manner::Changed && subject.key.contains(&name));
            return only(&|subject, _| subject.key == name).or_else(in_part);
        }
        let before = sentences[..new.positions.start].last();
        let asked = before.filter(|before| before.asks && said.follows(before, 1));
        only(&|subject, old| {
            new.manner == Manner::Changed
                && (said.replies_to == Some(sentences[old.positions.start].turn)
                    || asked.is_some_and(|asked| key(asked.text).contains(&subject.key)))
        })
    }

    fn weigh(&mut self, subject: usize, mut new: Claim, said: &Sentence) {
        let recent = self.subjects[subject].claims.iter().rev().take(SUBJECTS).copied();
        let standing: Vec<usize> =
            recent.filter(|at| self.claims[*at].is_like(&new.fact)).collect();
        let last = &self.claims[standing[0]];
        let is_disputed = last.fact.status == Status::Disputed;
        let is_firm = matches!(new.manner, Manner::Changed | Manner::Settled);
        let is_open = is_disputed || last.manner == Manner::Proposed;
        if standing.iter().any(|at| self.claims[*at].says(&new.fact)) && !(is_firm && is_open) {
            let is_all = new.clause.len() == said.text.len() && !is_open;
            return self.subjects[subject].repeats.extend(is_all.then_some(new.positions.start));
        }
        if key(&new.fact.subject).is_empty() {
            new.fact.subject.clone_from(&last.fact.subject);
            new.fact.sources.extend(last.fact.sources.last().cloned());
        }
        let objects = new.manner == Manner::Proposed || DISSENTS.is_match(&said.shape);
        if is_firm {
            for at in standing {
                self.replace(subject, at, &mut new.fact, is_open);
            }
            self.subjects[subject].withdrawn = false;
        } else if objects
            && standing.iter().all(|at| self.claims[*at].fact.speaker() != said.speaker())
        {
            standing.iter().for_each(|at| self.claims[*at].fact.status = Status::Disputed);
            new.fact.status = Status::Disputed;
        } else {
            // Two values with no sign of a change or a dispute: both are quoted.
            self.subjects[subject].withdrawn = true;
        }
        self.add(subject, new);
    }

    fn replace(&mut self, subject: usize, at: usize, new: &mut Fact, was_open: bool) {
        let old = self.claims[at].fact.id.clone();
        // An opinion or a disputed value was never agreed, so it must not be shown as the former
        // value.
        self.claims[at].fact.status = Status::Superseded;
        if was_open {
            self.subjects[subject].claims.retain(|claim| *claim != at);
        } else {
            new.supersedes.push(old.clone());
        }
        let (next, first) = (self.claims.len(), self.subjects[subject].claims.first());
        let work = first.map(|at| &mut self.claims[*at].fact);
        if let Some(work) = work.filter(|work| work.due.as_ref() == Some(&old)) {
            work.due = Some(format!("c{next}"));
        }
    }

    fn asserted(&self) -> impl Iterator<Item = &Claim> {
        let subjects = self.subjects.iter().filter(|subject| !subject.withdrawn);
        subjects.flat_map(|subject| &subject.claims).map(|at| &self.claims[*at])
    }

    /// The sentences that need no quote of their own, since an asserted fact shows all they say.
    pub fn shown(&self, sentences: &[Sentence]) -> HashSet<usize> {
        let is_all = |claim: &Claim| sentences[claim.positions.start].values.len() <= 1;
        let shown = self.asserted().filter(|claim| claim.stands() || is_all(claim));
        let repeats = self
            .subjects
            .iter()
            .filter(|subject| !subject.withdrawn)
            .flat_map(|subject| &subject.repeats);
        shown.flat_map(|claim| claim.positions.clone()).chain(repeats.copied()).collect()
    }

    /// Each quote comes with its sentence's position in the chat.
    pub fn into_brief(self, mut facts: Vec<(usize, Fact)>) -> Brief {
        facts.extend(self.asserted().map(|claim| (claim.positions.start, claim.fact.clone())));
        facts.sort_by_key(|(at, _)| *at);
        let ids: HashMap<_, _> = facts
            .iter()
            .zip(0..)
            .map(|((_, fact), at)| (fact.id.clone(), Fact::id_at(at)))
            .collect();
        let numbered = |(at, (_, mut fact)): (usize, (usize, Fact))| {
            for id in fact.supersedes.iter_mut().chain(&mut fact.due) {
                *id = ids.get(id).cloned().unwrap_or_default();
            }
            Fact { id: Fact::id_at(at), ..fact }
        };
        let dispute = |subject: &Subject| {
            let facts = subject.claims.iter().map(|at| &self.claims[*at].fact);
            let sides: Vec<_> = facts.filter(|fact| fact.status == Status::Disputed).collect();
            let language = Language::of(&sides.first()?.subject);
            Some(Question {
                text: Dispute { language, sides: &sides }.to_string().trim().to_owned(),
                facts: sides.iter().map(|side| ids[&side.id].clone()).collect(),
                decider: None,
                sources: sides.iter().flat_map(|side| side.sources.clone()).collect(),
            })
        };
        let disputes =
            self.subjects.iter().filter(|subject| !subject.withdrawn).filter_map(dispute);
        Brief::new(facts.into_iter().enumerate().map(numbered).collect(), disputes.collect())
    }
}

fn whole_claim(fact: Fact, source: Source, positions: Range<usize>) -> Claim {
    let form = (fact.kind == Kind::Date).then_some(Form::Day);
    let clause = 0..source.quote.len();
    let fact = Fact { sources: vec![source], ..fact };
    Claim { fact, form, positions, clause, manner: Manner::Plain }
}
