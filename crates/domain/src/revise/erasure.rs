//! What must be erased after a recall or a request to be forgotten, and erasing it from a brief.

use std::collections::{BTreeSet, HashSet};

use super::copies::Copies;
use crate::content::{Body, Content, Run, Show, Span, Text};
use crate::facts::{Brief, Fact, FactId, Source, Status};
use crate::language::sentences::ends;
use crate::language::{capitalized, excerpt, folded};
use crate::limits::VALUE_CHARS;

/// Stands where a name cannot simply be left out.
pub const OMITTED: &str = "…";
/// A fact id that marks a sentence for removal: the sentence is made to cite it.
pub(super) const REMOVAL_MARK: &str = "doomed";
/// Shorter typed text, such as a fixed letter, would be found in other people's words too.
const TYPED_CHARS: usize = 4;

/// What is to be erased from one task.
#[derive(Debug, Default)]
pub struct Erasure {
    /// Messages, passages and instructions. An id stands also for those that go on from it after a dash.
    pub ids: BTreeSet<String>,
    /// Files and documents, by name.
    pub files: BTreeSet<String>,
    /// What the person typed into the live copy.
    pub typed: Vec<String>,
    /// Its author took it back, so what it had replaced or disputed stands again.
    pub is_retracted: bool,
    copies: Copies,
}

/// A digest heads a stretch of quotes with a list of its keywords, whoever said them.
fn separator(heading: &str) -> &'static str {
    if heading.contains('、') { "、" } else { ", " }
}

impl Erasure {
    /// Collects the phrases to erase, from the text that was `said` and the facts made of it.
    /// `kept` is everyone else's text.
    pub fn learn(&mut self, mut said: Vec<String>, mut kept: Vec<String>, briefs: &[Brief]) {
        let (mut cited, mut values) =
            (Vec::new(), self.file_names().map(str::to_owned).collect::<Vec<_>>());
        for brief in briefs {
            let gone = self.facts_in(brief);
            for fact in &brief.facts {
                match gone.contains(&fact.id) {
                    true if fact.is_quantity() => {
                        values.extend([&fact.value, fact.shown()].map(str::to_owned))
                    }
                    false if fact.is_quantity() => kept.push(fact.shown().to_owned()),
                    _ => {}
                }
            }
            let quotes = brief.facts.iter().filter(|fact| fact.status == Status::Quoted);
            let words: HashSet<_> =
                quotes.flat_map(|quote| quote.subject.split(separator(&quote.subject))).collect();
            let theirs = folded(&said.join("\n"));
            values.extend(
                words.into_iter().filter(|word| theirs.contains(&folded(word))).map(str::to_owned),
            );
            for source in brief.sources() {
                if self.takes(source) {
                    cited.push(source.quote.clone());
                } else {
                    kept.extend([source.quote.clone(), source.sender.clone()]);
                }
            }
        }
        self.typed.retain(|typed| {
            typed.chars().count() >= TYPED_CHARS && kept.iter().all(|text| !text.contains(typed))
        });
        self.typed.sort_by_key(|typed| std::cmp::Reverse(typed.len()));
        said.extend(self.typed.iter().cloned());
        self.copies = Copies::new(&said, &cited, &values, &kept);
    }

    /// With its extension and without, as a title has it.
    fn file_names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().flat_map(|name| {
            [name.as_str(), name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem)]
        })
    }

    pub fn takes_id(&self, id: &str) -> bool {
        self.ids.contains(id) || id.match_indices('-').any(|(at, _)| self.ids.contains(&id[..at]))
    }

    pub fn takes(&self, source: &Source) -> bool {
        self.takes_id(&source.message_id)
            || source.is_material() && self.files.contains(&source.sender)
    }

    pub fn is_copied_in(&self, text: &str) -> bool {
        self.copies.is_copied_in(text)
    }

    pub fn is_echoed_in(&self, text: &str) -> bool {
        self.copies.is_echoed_in(text)
    }

    /// The text without what the person typed, and without each sentence that copies erased text.
    pub fn cut_from(&self, words: &str) -> String {
        let (words, mut start) = (self.untyped(words), 0);
        let stops = ends(&words).chain([words.len()]);
        let sentences = stops.map(|end| &words[std::mem::replace(&mut start, end)..end]);
        sentences.filter(|sentence| !self.is_copied_in(sentence)).collect()
    }

    pub(super) fn untyped(&self, words: &str) -> String {
        self.typed.iter().fold(words.to_owned(), |words, typed| words.replace(typed, ""))
    }

    /// Someone else who gave the same value, and so keeps the fact standing.
    fn witness(&self, fact: &Fact) -> Option<usize> {
        let states = |source: &Source| !fact.value.is_empty() && source.quote.contains(&fact.value);
        fact.sources.iter().position(|source| !self.takes(source) && states(source))
    }

    /// The facts to erase, with those that are derived from them.
    pub fn facts_in(&self, brief: &Brief) -> HashSet<FactId> {
        let mut gone = HashSet::new();
        for fact in &brief.facts {
            let operands =
                fact.formula.iter().flat_map(|formula| formula.operands.iter().flatten());
            let is_theirs = fact.sources.first().is_some_and(|source| self.takes(source));
            if operands.chain(&fact.restates).any(|id| gone.contains(id))
                || is_theirs && self.witness(fact).is_none()
            {
                gone.insert(fact.id.clone());
            }
        }
        gone
    }

    pub fn take_from(&self, brief: &mut Brief) {
        let old = brief.clone();
        self.withdraw(brief);
        if *brief != old {
            brief.derive_again(&old);
        }
    }

    pub(super) fn withdraw(&self, brief: &mut Brief) {
        let gone = self.facts_in(brief);
        let taken = brief.sources().filter(|source| self.takes(source));
        let messages: BTreeSet<_> = taken.map(|source| source.message_id.clone()).collect();
        let disputed: Vec<_> = brief.disputes().flat_map(|open| open.facts.clone()).collect();
        for fact in &mut brief.facts {
            let is_theirs = fact.sources.first().is_some_and(|source| self.takes(source));
            if let Some(at) = self.witness(fact).filter(|_| is_theirs) {
                fact.sources.swap(0, at);
            }
        }
        if !self.is_retracted {
            brief.facts.retain(|fact| !gone.contains(&fact.id));
        }
        messages.iter().for_each(|message| brief.withdraw(message));
        brief.cited.retain(|id| !messages.contains(id));
        for fact in &mut brief.facts {
            // The other side is erased, but still nobody agreed to this one.
            if !self.is_retracted && fact.status == Status::Current && disputed.contains(&fact.id) {
                fact.status = Status::Quoted;
            }
            self.reword(fact);
        }
        brief.topic.take_if(|topic| self.is_echoed_in(topic));
        for question in brief.questions.iter_mut().filter(|open| self.is_echoed_in(&open.text)) {
            question.text = question.sources.first().map_or(OMITTED, |own| &own.quote).to_owned();
        }
    }

    /// A remaining fact may be named or explained in erased words. Its own quote then replaces
    /// them.
    fn reword(&self, fact: &mut Fact) {
        let own = fact.sources.first().map_or(OMITTED, |source| &source.quote).to_owned();
        if self.is_echoed_in(&fact.text) {
            fact.text.clone_from(&own);
        }
        if fact.status == Status::Quoted && self.is_echoed_in(&fact.subject) {
            let separator = separator(&fact.subject);
            let rest: Vec<_> =
                fact.subject.split(separator).filter(|word| !self.is_echoed_in(word)).collect();
            fact.subject = if rest.is_empty() {
                OMITTED.to_owned()
            } else {
                capitalized(&rest.join(separator))
            };
        }
        for name in [&mut fact.subject, &mut fact.value] {
            if self.is_echoed_in(name) {
                *name = excerpt(&own, VALUE_CHARS);
            }
        }
        for part in [&mut fact.reason, &mut fact.series, &mut fact.section, &mut fact.display] {
            part.take_if(|words| self.is_echoed_in(words));
        }
        if let Some(flow) = &mut fact.flow {
            flow.steps.iter_mut().for_each(|step| self.omit(&mut step.label));
            flow.steps.iter_mut().flat_map(|step| &mut step.lane).for_each(|lane| self.omit(lane));
            flow.links
                .iter_mut()
                .flat_map(|link| &mut link.label)
                .for_each(|label| self.omit(label));
        }
    }

    fn omit(&self, name: &mut String) {
        if self.is_echoed_in(name) {
            OMITTED.clone_into(name);
        }
    }

    /// Erases from the byline, table headers and labels, which are no [`Text`] and so cite nothing.
    pub(super) fn take_from_names(&self, content: &mut Content) {
        for name in &self.files {
            content.byline = content.byline.replace(name, OMITTED);
        }
        content.notices.retain(|notice| self.files.iter().all(|name| !notice.contains(name)));
        let sections = content.document.iter_mut().flat_map(|document| &mut document.sections);
        for block in sections.flat_map(|section| &mut section.blocks) {
            if let Body::Table { header, .. } = &mut block.body {
                header.iter_mut().for_each(|name| self.omit(name));
            }
        }
        for slide in content.deck.iter_mut().flat_map(|deck| &mut deck.slides) {
            if self.is_echoed_in(&slide.section) {
                slide.section.clear();
            }
        }
        let nodes = content.diagrams.iter_mut().flat_map(|diagram| &mut diagram.nodes);
        nodes.flat_map(|node| &mut node.lane).for_each(|lane| self.omit(lane));
        for edge in content.diagrams.iter_mut().flat_map(|diagram| &mut diagram.edges) {
            edge.label.take_if(|label| self.is_echoed_in(label));
        }
    }

    /// Makes each sentence that repeats erased text cite [`REMOVAL_MARK`].
    pub(super) fn mark_copies(&self, text: &mut Text, brief: &Brief, is_written: bool) {
        let repeats = |spans: &[Span]| {
            let own: String = spans
                .iter()
                .map(|span| if span.fact.is_some() { " " } else { span.text })
                .collect();
            let rests_on_others = !is_written || spans.iter().any(|span| span.fact.is_some());
            if rests_on_others { self.is_copied_in(&own) } else { self.is_echoed_in(&own) }
        };
        let sentences = text.sentences(brief);
        if sentences.iter().any(|spans| repeats(spans)) {
            let mark = || Run::Fact { fact: REMOVAL_MARK.to_owned(), show: Show::Cite };
            let marked = |spans: &Vec<Span>| -> Vec<Run> {
                spans.iter().map(run_of).chain(repeats(spans).then(mark)).collect()
            };
            *text = Text(sentences.iter().flat_map(marked).collect());
        }
    }
}

impl Brief {
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        let asked = self.questions.iter().flat_map(|question| &question.sources);
        self.facts.iter().flat_map(|fact| &fact.sources).chain(asked)
    }
}

pub(super) fn run_of(span: &Span) -> Run {
    match span.fact {
        Some((fact, show)) => Run::Fact { fact: fact.id.clone(), show },
        None if span.bold => Run::Bold { bold: span.text.to_owned() },
        None => Run::Words(span.text.to_owned()),
    }
}
