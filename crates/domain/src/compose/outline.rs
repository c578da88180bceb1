//! The outline as its owner amended it: sections renamed, moved, dropped and added.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::phrase::{Phrase, Word};
use super::wording::Wording;
use super::{Amendment, Plan, Topic, assemble, document, slides, supplement};
use crate::content::{Block, Body, Deck, Document, Section, Text};
use crate::facts::{Brief, Fact, Status};
use crate::language::{excerpt, folded};
use crate::request::Request;

const HEADINGS: usize = 20;
const HEADING_CHARS: usize = 40;

/// A list's marker. In 2.0 版本 the digits are part of the heading.
static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:([0-9]{1,2})(?:[.．] +|[、)）] *|[.．]([^0-9]))|[-*·•] *)").expect("valid")
});

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heading {
    pub text: String,
    /// The section that it stands for. `None` is a new one.
    pub was: Option<String>,
}

impl Heading {
    /// One heading a line. A line is the shown section with the same words, or else the one whose
    /// number it kept.
    pub fn read(typed: &str, shown: &[String]) -> Vec<Self> {
        let lines = typed.lines().map(str::trim).filter_map(|line| {
            let marker = MARKER.captures(line);
            let number = marker.as_ref().and_then(|found| found.get(1)?.as_str().parse().ok());
            let start = marker.map_or(0, |found| {
                found.get(2).map_or(found.get_match().end(), |first| first.start())
            });
            let text = line[start..].trim();
            (!text.is_empty()).then_some((number, text))
        });
        let lines: Vec<(Option<usize>, &str)> = lines.take(HEADINGS).collect();
        let by_words = |text: &str| shown.iter().find(|heading| folded(heading) == folded(text));
        let named: HashSet<_> = lines.iter().filter_map(|(_, text)| by_words(text)).collect();
        let (mut taken, mut said) = (HashSet::new(), HashSet::new());
        let distinct = lines.iter().filter(|(_, text)| said.insert(folded(text)));
        let heading = |(number, text): &(Option<usize>, &str)| {
            let by_number =
                || shown.get((*number)?.checked_sub(1)?).filter(|was| !named.contains(was));
            let was = by_words(text).or_else(by_number).filter(|was| taken.insert(*was));
            let unchanged = was.filter(|was| was == text).cloned();
            Self {
                text: unchanged.unwrap_or_else(|| excerpt(text, HEADING_CHARS)),
                was: was.cloned(),
            }
        };
        distinct.map(heading).collect()
    }
}

impl Amendment {
    /// One amendment that does this and then `later`, which was made to this one's result.
    #[must_use]
    pub fn then(mut self, mut later: Self) -> Self {
        for heading in &mut later.kept {
            heading.was =
                heading.was.as_deref().and_then(|was| self.former(was)).map(str::to_owned);
        }
        later.shown.retain(|heading| self.kept.iter().all(|kept| kept.text != *heading));
        self.shown.extend(later.shown);
        Self { shown: self.shown, kept: later.kept }
    }

    pub fn drops(&self, heading: &str) -> bool {
        self.shown.iter().any(|shown| shown == heading)
            && self.kept.iter().all(|kept| kept.was.as_deref() != Some(heading))
    }

    /// Rewrites the plan, and takes the facts of dropped sections out of the brief. Returns the new
    /// headings that no fact speaks of.
    pub fn apply(&self, brief: &mut Brief, plan: &mut Plan) -> Vec<String> {
        // A model's outline may open with a summary, so a fact's own section is its last.
        let home: HashMap<_, _> = plan
            .outline
            .iter()
            .flat_map(|topic| topic.facts.iter().map(|id| (id.clone(), topic.heading.as_str())))
            .collect();
        let stays =
            |fact: &Fact| !stands(fact) || home.get(&fact.id).is_none_or(|at| !self.drops(at));
        if brief.listed().any(|fact| stands(fact) && stays(fact)) {
            brief.facts.retain(stays);
        }

        let mut empty = Vec::new();
        let mut outline = Vec::new();
        for Heading { text, was } in &self.kept {
            let facts = match was {
                Some(was) => plan
                    .outline
                    .iter()
                    .filter(|topic| topic.heading == *was)
                    .flat_map(|topic| topic.facts.clone())
                    .collect(),
                None => brief
                    .listed()
                    .filter(|fact| stands(fact) && speaks_of(fact, text))
                    .map(|fact| fact.id.clone())
                    .collect::<Vec<_>>(),
            };
            empty.extend((was.is_none() && facts.is_empty()).then(|| text.clone()));
            outline.push(Topic { heading: text.clone(), facts });
        }
        // A ruling can bring a section about that the owner never saw.
        outline.extend(plan.outline.drain(..).filter(|topic| !self.shown.contains(&topic.heading)));
        for topic in &mut outline {
            topic.facts.retain(|id| brief.fact(id).is_some());
        }
        outline.retain(|topic| !topic.facts.is_empty());
        plan.outline = outline;
        empty
    }

    fn former<'a>(&'a self, heading: &'a str) -> Option<&'a str> {
        let kept = self.kept.iter().find(|kept| kept.text == heading);
        kept.map_or(Some(heading), |kept| kept.was.as_deref())
    }
}

fn stands(fact: &Fact) -> bool {
    matches!(fact.status, Status::Current | Status::Quoted)
}

fn speaks_of(fact: &Fact, heading: &str) -> bool {
    let (heading, subject) = (folded(heading), folded(&fact.subject));
    folded(&fact.text).contains(&heading)
        || subject.contains(&heading)
        || (subject.chars().count() > 1 && heading.contains(&subject))
}

/// [`document`] under an amended plan.
pub(super) fn amended_document(
    wording: Wording,
    digest: &Digest,
    request: &Request,
    plan: &Plan,
    amendment: &Amendment,
) -> Document {
    let mut usual = document::document(wording, digest, request).sections;
    let section = |(at, topic): (usize, &Topic)| {
        let heading = Text::words(&topic.heading);
        let former = amendment.former(&topic.heading);
        let same = |section: &Section| former == Some(&section.heading.plain(wording.brief));
        if let Some(found) = usual.iter().position(same) {
            return Section { heading, ..usual.remove(found) };
        }
        let facts = topic.facts.iter().filter_map(|id| wording.brief.fact(id));
        let points = facts.filter(|fact| stands(fact));
        let id = format!("n{}", at + 1);
        let body = Body::Bullets(points.map(|fact| document::statement(wording, fact)).collect());
        let block = Some(Block { id: format!("{id}b1"), body });
        let blocks = block.filter(|block| !block.body.texts().is_empty()).into_iter().collect();
        Section { id, heading, blocks }
    };
    let sections = plan.outline.iter().enumerate().map(section);
    let mut document =
        Document { sections: std::iter::once(document::notice(wording)).chain(sections).collect() };
    supplement::supplement(wording, digest, request, &mut document);
    document
}

/// [`deck`] with its slides in the order, and under the labels, of an amended plan.
pub(super) fn amended_deck(
    wording: Wording,
    digest: &Digest,
    request: &Request,
    plan: &Plan,
) -> Deck {
    let mut body = slides::body(wording, digest, request);
    let mut placed: Vec<_> = body
        .drain(..)
        .map(|mut slide| {
            // The section that holds most of its facts and fewest others.
            let fit = |(_, topic): &(usize, &Topic)| {
                let shared = slide.facts().filter(|id| topic.facts.contains(id)).count();
                (shared, std::cmp::Reverse(topic.facts.len()))
            };
            let best = plan.outline.iter().enumerate().max_by_key(fit);
            let best = best.filter(|best| fit(best).0 > 0);
            if let Some((_, topic)) = best {
                slide.section.clone_from(&topic.heading);
            }
            (best.map_or(usize::MAX, |(at, _)| at), slide)
        })
        .collect();
    placed.sort_by_key(|(place, _)| *place);
    let slides = placed.into_iter().map(|(_, slide)| slide);
    assemble::digest_deck(wording, digest, request, slides.collect())
}

/// The name that the request gives outright, or else the chat's or the source's own.
pub(super) fn title(wording: Wording, request: &Request) -> String {
    let named = request.given_title().or(wording.brief.topic.as_deref());
    named.map_or_else(|| wording.label(&Phrase::Word(Word::Untitled)), str::to_owned)
}
