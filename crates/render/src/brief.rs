//! The brief itself: every fact with its state, its history and its sources.

use askama::Template;
use domain::facts::{Fact, Kind, Status};

use crate::view::{State, View, who_and_when};
use crate::wording::Label;
use crate::{RenderError, markdown};

const KINDS: [Kind; 9] = [
    Kind::Decision,
    Kind::Date,
    Kind::Amount,
    Kind::Metric,
    Kind::Requirement,
    Kind::Action,
    Kind::Risk,
    Kind::Process,
    Kind::Statement,
];

pub struct Group<'a> {
    pub heading: String,
    pub facts: Vec<&'a Fact>,
}

#[derive(Template)]
#[template(path = "render/brief.md")]
struct Markdown<'a> {
    view: &'a View<'a>,
}

pub fn markdown(view: &View) -> Result<String, RenderError> {
    Ok(Markdown { view }.render()? + "\n")
}

impl<'a> View<'a> {
    /// The facts by kind. In each, the disputed come first and the superseded last.
    pub fn groups(&self) -> Vec<Group<'a>> {
        let groups = KINDS.into_iter().map(|kind| {
            let mut facts: Vec<&Fact> =
                self.brief.facts.iter().filter(|fact| fact.kind == kind).collect();
            facts.sort_by_key(|fact| {
                (fact.status != Status::Disputed, fact.status == Status::Superseded)
            });
            Group { heading: self.say(Label::Kind(kind)), facts }
        });
        groups.filter(|group| !group.facts.is_empty()).collect()
    }

    /// What else is known of a fact, each as `name: value`.
    pub fn particulars(&self, fact: &Fact) -> Vec<String> {
        let values = |ids| {
            self.facts(ids)
                .iter()
                .map(|fact| &*fact.value)
                .collect::<Vec<_>>()
                .join(&self.say(Label::Comma))
        };
        let steps = fact.flow.iter().flat_map(|flow| &flow.steps).map(|step| &*step.label);
        let known = [
            (Label::Owner, fact.owner.clone().unwrap_or_default()),
            (Label::Due, values(fact.due.as_slice())),
            (Label::Replaces, values(&fact.supersedes)),
            (Label::Reason, fact.reason.clone().unwrap_or_default()),
            (Label::Kind(Kind::Process), steps.collect::<Vec<_>>().join(&self.say(Label::Comma))),
        ];
        let known = known.into_iter().filter(|(_, value)| !value.is_empty());
        known.map(|(label, value)| self.named(label, &value)).collect()
    }

    pub fn named(&self, label: Label, value: &str) -> String {
        crate::text::clean(&format!("{}{}{value}", self.say(label), self.say(Label::Colon)))
    }
}
