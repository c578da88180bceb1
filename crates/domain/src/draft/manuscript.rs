//! The deliverables as passages of Markdown, and the content that checking them gives.

use std::collections::HashSet;

use super::assemble::{assembled, drop_unused};
use super::feed::fed;
use super::markdown::{self, Node};
use super::print::{Printer, escaped};
use super::slide::repeats;
use super::{Checker, Corpus, Draft, Problem};
use crate::content::{Block, Body, Content, Deliverable, Diagram, Layout, Run, Show, Slide, Text};
use crate::facts::{Brief, FactId, Status};

#[derive(Clone, Default)]
pub struct Manuscript {
    pub(super) passages: Vec<Passage>,
}

#[derive(Clone)]
pub(super) struct Passage {
    pub id: String,
    /// What an editor calls it: `b3`, `p2` for the second slide, or `g1`.
    pub handle: String,
    pub deliverable: Deliverable,
    pub markdown: String,
    /// How it was delivered. It stands until the passage is changed, and again if the change fails.
    pub delivered: Option<Piece>,
    pub is_changed: bool,
}

#[derive(Clone)]
pub(super) enum Piece {
    Title(String),
    Heading(Text),
    Blocks(Vec<Body>),
    Slides(Vec<Slide>),
    Diagram(Diagram),
}

pub struct Checked {
    pub brief: Brief,
    pub content: Content,
    pub problems: Vec<Problem>,
    /// The passages whose change failed, and that read as they were delivered.
    pub restored: Vec<String>,
}

impl Manuscript {
    pub fn new(drafts: &[Draft]) -> Self {
        let mut manuscript = Self::default();
        for draft in drafts {
            for markdown in draft.passages() {
                manuscript.push(String::new(), draft.deliverable, markdown, None);
            }
        }
        manuscript.renumber();
        manuscript.passages.iter_mut().for_each(|passage| passage.id.clone_from(&passage.handle));
        manuscript
    }

    /// A passage that gives a value which no longer stands has to be checked again.
    pub fn of(content: &Content, brief: &Brief, corpus: &Corpus) -> Self {
        let (printer, mut manuscript) = (Printer { brief, corpus }, Self::default());
        let mut push = |id: &str, deliverable, markdown, piece: Piece| {
            let piece = Some(piece).filter(|piece| !piece.is_outdated(brief));
            manuscript.push(id.to_owned(), deliverable, markdown, piece);
        };
        let mut placed = HashSet::new();
        let title = (format!("# {}", escaped(&content.title)), Piece::Title(content.title.clone()));
        match (&content.document, &content.deck) {
            (Some(_), _) => push("title", Deliverable::Document, title.0, title.1),
            (None, None) => push("title", Deliverable::Diagram, title.0, title.1),
            (None, Some(_)) => {}
        }
        for section in content.document.iter().flat_map(|document| &document.sections) {
            if !section.heading.is_empty() {
                let heading = format!("## {}", printer.text(&section.heading));
                push(
                    &section.id,
                    Deliverable::Document,
                    heading,
                    Piece::Heading(section.heading.clone()),
                );
            }
            for Block { id, body } in &section.blocks {
                let (markdown, piece) = match content
                    .diagrams
                    .iter()
                    .find(|own| *body == Body::Diagram(own.id.clone()))
                {
                    Some(diagram) if placed.insert(&diagram.id) => {
                        (printer.diagram(diagram), Piece::Diagram(diagram.clone()))
                    }
                    _ => (printer.body(body), Piece::Blocks(vec![body.clone()])),
                };
                push(id, Deliverable::Document, markdown, piece);
            }
        }
        for slide in content.deck.iter().flat_map(|deck| &deck.slides) {
            push(
                &slide.id,
                Deliverable::Deck,
                printer.slide(slide),
                Piece::Slides(vec![slide.clone()]),
            );
        }
        for diagram in content.diagrams.iter().filter(|diagram| !placed.contains(&diagram.id)) {
            push(
                &diagram.id,
                Deliverable::Diagram,
                printer.diagram(diagram),
                Piece::Diagram(diagram.clone()),
            );
        }
        manuscript.renumber();
        manuscript
    }

    /// For checking against another brief than the one that it was printed from.
    #[must_use]
    pub fn unchecked(mut self) -> Self {
        for passage in &mut self.passages {
            (passage.delivered, passage.is_changed) = (None, true);
        }
        self
    }

    fn push(
        &mut self,
        id: String,
        deliverable: Deliverable,
        markdown: String,
        delivered: Option<Piece>,
    ) {
        let is_changed = delivered.is_none();
        self.passages.push(Passage {
            id,
            handle: String::new(),
            deliverable,
            markdown,
            delivered,
            is_changed,
        });
    }

    pub(super) fn renumber(&mut self) {
        for (deliverable, letter) in Deliverable::ALL.into_iter().zip(['b', 'p', 'g']) {
            let own = self.passages.iter_mut().filter(|passage| passage.deliverable == deliverable);
            own.zip(1..).for_each(|(passage, number): (_, usize)| {
                passage.handle = format!("{letter}{number}")
            });
        }
    }

    /// For an editor: each passage under its handle.
    pub fn listing(&self) -> String {
        let passages = self
            .passages
            .iter()
            .map(|passage| format!("@ {}\n{}\n", passage.handle, passage.markdown));
        format!("<work>\n{}</work>", passages.collect::<String>())
    }

    /// The passage with this id, or the one that a further slide or block of that name came from.
    fn passage(&self, id: &str) -> Option<&Passage> {
        let split = |passage: &&Passage| {
            id.strip_prefix(&passage.id).is_some_and(|rest| rest.starts_with('-'))
        };
        self.passages
            .iter()
            .find(|passage| passage.id == id)
            .or_else(|| self.passages.iter().find(split))
    }

    pub fn handle(&self, id: &str) -> Option<&str> {
        Some(&self.passage(id)?.handle)
    }

    pub fn is_changed(&self, id: &str) -> bool {
        self.passage(id).is_some_and(|passage| passage.is_changed)
    }

    pub fn deliverables(&self) -> Vec<Deliverable> {
        let has = |deliverable: &Deliverable| {
            self.passages.iter().any(|passage| passage.deliverable == *deliverable)
        };
        Deliverable::ALL.into_iter().filter(has).collect()
    }

    pub fn drafts(&self) -> Vec<Draft> {
        let draft = |deliverable| {
            let own = self.passages.iter().filter(|passage| passage.deliverable == deliverable);
            let markdown =
                own.map(|passage| format!("{}\n", passage.markdown)).collect::<Vec<_>>().join("\n");
            (!markdown.is_empty()).then_some(Draft { deliverable, markdown })
        };
        Deliverable::ALL.into_iter().filter_map(draft).collect()
    }

    /// The title and the section headings, as far as they stand.
    pub fn outline(
        &self,
        corpus: &Corpus,
        brief: &Brief,
        frame: &Content,
    ) -> (String, Vec<String>) {
        let Checked { brief, content, .. } = self.check(corpus, brief, frame);
        let sections = content
            .document
            .iter()
            .flat_map(|document| &document.sections)
            .map(|section| &section.heading);
        let slides = content
            .deck
            .iter()
            .filter(|_| content.document.is_none())
            .flat_map(|deck| &deck.slides);
        let headings = sections
            .chain(slides.filter(|slide| slide.layout != Layout::Cover).map(|slide| &slide.title));
        let headings = headings
            .map(|heading| heading.plain(&brief))
            .filter(|heading| !heading.is_empty())
            .collect();
        (content.title, headings)
    }

    /// `frame` gives what no passage does: the language, the byline, the theme, and a title to fall back on.
    pub fn check(&self, corpus: &Corpus, brief: &Brief, frame: &Content) -> Checked {
        let mut checker = Checker::new(corpus, brief);
        let changed = || self.passages.iter().enumerate().filter(|(_, passage)| passage.is_changed);
        // A heading may repeat a figure that is worked out further down, from one further down still.
        checker.links_only = true;
        for (at, _) in
            changed().chain(changed().filter(|(_, passage)| passage.markdown.contains('"')))
        {
            self.piece(at, &mut checker);
        }
        (checker.links_only, checker.problems) = (false, Vec::new());

        let (mut pieces, mut problems, mut restored) = (Vec::new(), Vec::new(), Vec::new());
        for (at, passage) in self.passages.iter().enumerate() {
            let new = passage.is_changed.then(|| self.piece(at, &mut checker));
            let found: Vec<_> = checker
                .problems
                .drain(..)
                .map(|problem| Problem { passage: passage.id.clone(), ..problem })
                .collect();
            let has_failed = found.iter().any(|problem| problem.fault.cuts());
            let kept = passage.delivered.clone().filter(|_| has_failed || new.is_none());
            restored.extend((has_failed && kept.is_some()).then(|| passage.id.clone()));
            pieces.extend(kept.or(new).map(|piece| (passage, piece)));
            problems.extend(found);
        }
        let content = assembled(pieces, frame, &checker.facts.brief);
        let mut bound = checker.facts.brief;
        let repeats = content.deck.iter().flat_map(|deck| repeats(&deck.slides, &bound));
        problems.extend(repeats.filter(|problem| self.is_changed(&problem.passage)));
        drop_unused(&mut bound, brief, &content);
        Checked { brief: bound, content, problems, restored }
    }

    fn piece(&self, at: usize, checker: &mut Checker) -> Piece {
        let passage = &self.passages[at];
        let markdown = fed(&passage.markdown, checker.corpus, &mut checker.problems);
        if passage.deliverable == Deliverable::Deck {
            return Piece::Slides(checker.slides(&passage.id, &markdown));
        }
        let beside = self.passages[at..]
            .iter()
            .take(3)
            .flat_map(|passage| markdown::parse(&passage.markdown));
        let length = |node| match node {
            Node::List { items, .. } => Some(items.len()),
            Node::Table(rows) => rows.len().checked_sub(1),
            _ => None,
        };
        checker.counts = beside.filter_map(length).collect();
        let is_first =
            self.passages[..at].iter().all(|other| other.deliverable != passage.deliverable);
        match &markdown::parse(&markdown)[..] {
            [Node::Heading(1, line)] if is_first => Piece::Title(checker.plain(line)),
            [Node::Heading(..=2, line)] => Piece::Heading(checker.line(line)),
            [Node::Mermaid(code)] => {
                let id = match &passage.delivered {
                    Some(Piece::Diagram(diagram)) => diagram.id.clone(),
                    _ if passage.deliverable == Deliverable::Diagram => passage.id.clone(),
                    _ => format!("g{}", passage.id),
                };
                checker.diagram(&id, code).map_or(Piece::Blocks(Vec::new()), Piece::Diagram)
            }
            nodes => Piece::Blocks(nodes.iter().flat_map(|node| checker.bodies(node)).collect()),
        }
    }
}

impl Piece {
    fn is_outdated(&self, brief: &Brief) -> bool {
        let is_old =
            |id: &FactId| brief.fact(id).is_some_and(|fact| fact.status == Status::Superseded);
        let texts: Vec<&Text> = match self {
            Self::Title(_) => Vec::new(),
            Self::Heading(text) => vec![text],
            Self::Blocks(bodies) => bodies.iter().flat_map(Body::texts).collect(),
            Self::Slides(slides) => slides.iter().flat_map(Slide::texts).collect(),
            Self::Diagram(diagram) => diagram.nodes.iter().flat_map(|node| node.texts()).collect(),
        };
        let mut runs = texts.into_iter().flat_map(|text| &text.0);
        runs.any(|run| matches!(run, Run::Fact { fact, show: Show::Value } if is_old(fact)))
    }
}
