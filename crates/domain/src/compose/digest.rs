//! The brief sorted for composing.

use std::collections::HashMap;

use crate::facts::{Brief, Fact, Kind, Question, Status};

pub struct Digest<'a> {
    pub brief: &'a Brief,
    /// Current facts in order, with those that changed first.
    pub ranked: Vec<&'a Fact>,
    pub disputes: Vec<Dispute<'a>>,
    deadlines: HashMap<&'a str, &'a Fact>,
}

#[derive(Clone)]
pub struct Dispute<'a> {
    pub question: &'a Question,
    /// Never empty.
    pub sides: Vec<&'a Fact>,
}

impl<'a> Digest<'a> {
    pub fn new(brief: &'a Brief) -> Self {
        let deadlines =
            brief.current().filter_map(|action| Some((action.due.as_deref()?, action))).collect();
        let mut ranked: Vec<_> = brief.current().collect();
        ranked.sort_by_key(|fact| fact.supersedes.is_empty());
        let disputes = brief.disputes().filter_map(|question| {
            let sides = brief.sides(question);
            (!sides.is_empty()).then_some(Dispute { question, sides })
        });
        Self { brief, ranked, disputes: disputes.collect(), deadlines }
    }

    /// In the order of the chat.
    pub fn of_kind(&self, kind: Kind) -> Vec<&'a Fact> {
        self.brief.current().filter(|fact| fact.kind == kind).collect()
    }

    /// Those of the conversation, since a source's stand under its own headings.
    pub fn said(&self, kind: Kind) -> Vec<&'a Fact> {
        self.of_kind(kind).into_iter().filter(|fact| fact.section.is_none()).collect()
    }

    /// What the conversation says outright, other than jobs, their deadlines and processes.
    pub fn stated(&self) -> Vec<&'a Fact> {
        let is_stated = |fact: &&Fact| {
            fact.section.is_none()
                && !matches!(fact.kind, Kind::Action | Kind::Process)
                && self.action_due_on(fact).is_none()
        };
        // A thing keeps its place when its value changes.
        let places: HashMap<&str, usize> =
            self.brief.facts.iter().map(|fact| &*fact.id).zip(0..).collect();
        let mut stated: Vec<_> = self.brief.current().filter(is_stated).collect();
        stated.sort_by_cached_key(|fact| {
            let history = std::iter::successors(Some(*fact), |new| self.brief.former(new));
            history.take(places.len()).map(|each| places[&*each.id]).min()
        });
        stated
    }

    /// The conversation's quotes, in order.
    pub fn quotes(&self) -> Vec<&'a Fact> {
        let is_quote = |fact: &&Fact| {
            fact.status == Status::Quoted && fact.section.is_none() && !fact.sources.is_empty()
        };
        self.brief.listed().filter(is_quote).collect()
    }

    /// Earliest first; those that resolve to no day come last.
    pub fn dates(&self) -> Vec<&'a Fact> {
        let mut dates = self.of_kind(Kind::Date);
        // A whole day, such as a deadline, ends after any time of day in it.
        dates.sort_by_cached_key(|date| {
            date.normalized.as_ref().map_or_else(|| "~".to_owned(), |day| format!("{day}~"))
        });
        dates
    }

    pub fn action_due_on(&self, date: &Fact) -> Option<&'a Fact> {
        self.deadlines.get(date.id.as_str()).copied()
    }

    pub fn deadline_of(&self, action: &Fact) -> Option<&'a Fact> {
        self.brief.fact(action.due.as_deref()?).filter(|date| date.status == Status::Current)
    }
}
