//! The document from the brief alone: the conclusion first, then a section for each kind of fact.

use std::collections::HashSet;

use super::digest::Dispute;
use super::phrase::{Part, Word};
use super::{Composer, Phrase, Topic};
use crate::content::{Block, Body, Deliverable, Document, Section, Show, Text};
use crate::facts::{Fact, FactId, Flow, Kind, Question};
use crate::request::Shape;

const HIGHLIGHTS: usize = 4;
const DISPUTES_IN_CONCLUSION: usize = 3;
/// Actions that fit on one page beside its conclusion and sources.
const ONE_PAGE: usize = 3;

type Wanted<'w> = &'w dyn Fn(&Fact) -> bool;

pub(super) fn parts(shape: Shape) -> [Part; 8] {
    use Part::{Actions, Decisions, Figures, Open, Process, Requirements, Risks, Timeline};
    match shape {
        Shape::Report | Shape::OnePager => {
            [Decisions, Figures, Requirements, Timeline, Process, Actions, Risks, Open]
        }
        Shape::Plan => [Decisions, Requirements, Figures, Timeline, Process, Actions, Risks, Open],
        Shape::Minutes => {
            [Decisions, Actions, Figures, Timeline, Requirements, Process, Risks, Open]
        }
        Shape::PostMortem => {
            [Figures, Timeline, Decisions, Process, Actions, Requirements, Risks, Open]
        }
    }
}

pub(super) fn section(id: String, heading: Text, bodies: Vec<Body>) -> Option<Section> {
    let block = |(at, body)| Block { id: format!("{id}b{}", at + 1), body };
    let blocks: Vec<_> = bodies.into_iter().enumerate().map(block).collect();
    (!blocks.is_empty()).then_some(Section { id, heading, blocks })
}

impl Composer<'_> {
    pub fn document(&self) -> Document {
        if let Some(document) = self.sourced_document() {
            return document;
        }
        let sections = if self.request.shape == Shape::OnePager {
            let first: HashSet<_> = self
                .digest
                .of_kind(Kind::Action)
                .iter()
                .take(ONE_PAGE)
                .map(|fact| &fact.id)
                .collect();
            vec![(Part::Actions, self.bodies(Part::Actions, &|fact| first.contains(&fact.id)))]
        } else {
            parts(self.request.shape).map(|part| (part, self.bodies(part, &|_| true))).to_vec()
        };
        let sections =
            std::iter::once((Part::Conclusion, self.conclusion())).chain(sections).enumerate();
        let numbered = sections.filter_map(|(at, (part, bodies))| {
            section(format!("d{}", at + 1), self.heading(part), bodies)
        });
        Document { sections: numbered.collect() }
    }

    /// The facts that a document of this shape must show.
    pub fn key_facts(&self) -> Vec<&FactId> {
        let sides = self.digest.disputes.iter().flat_map(|dispute| dispute.sides.clone());
        if self.request.shape == Shape::OnePager {
            let disputes = self.digest.disputes.iter().take(DISPUTES_IN_CONCLUSION);
            return disputes.flat_map(|dispute| &dispute.question.facts).collect();
        }
        // A source is drawn on, not copied out.
        let said = self.brief.current().filter(|fact| fact.section.is_none());
        sides.chain(said).map(|fact| &fact.id).collect()
    }

    /// Adds the key facts that the document leaves out, in the brief's own words.
    pub fn supplement(&self, document: &mut Document) {
        document.sections.retain(|section| !section.blocks.is_empty());
        self.supplement_with(document, self.key_facts());
    }

    /// Like [`Self::supplement`], and also brings back what was `cited` from a source. If no fact
    /// is left even so, rules write the document.
    pub(crate) fn restore(&self, document: &mut Document, cited: &HashSet<FactId>) {
        document.sections.retain(|section| !section.blocks.is_empty());
        let drawn_on = self.brief.current().filter(|fact| fact.section.is_some());
        let lost = drawn_on.map(|fact| &fact.id).filter(|id| cited.contains(*id));
        self.supplement_with(document, self.key_facts().into_iter().chain(lost).collect());
        if document.facts().next().is_none() && !self.brief.facts.is_empty() {
            document.sections.splice(..0, self.document().sections);
        }
    }

    pub(crate) fn supplement_with(&self, document: &mut Document, wanted: Vec<&FactId>) {
        let shown: HashSet<_> = document.facts().collect();
        let missing: HashSet<_> = wanted.into_iter().filter(|id| !shown.contains(id)).collect();
        if missing.is_empty() {
            return;
        }
        let bodies = parts(self.request.shape)
            .into_iter()
            .flat_map(|part| self.bodies(part, &|fact| missing.contains(&fact.id)));
        let id = (1..)
            .map(|n| format!("x{n}"))
            .find(|id| document.sections.iter().all(|section| section.id != *id));
        document.sections.extend(section(
            id.unwrap_or_default(),
            self.heading(Part::More),
            bodies.collect(),
        ));
    }

    /// Puts each process's diagram after the last block that speaks of it.
    pub(crate) fn place_diagrams(&self, document: &mut Document) {
        for (process, _) in self
            .processes()
            .into_iter()
            .filter(|_| self.request.deliverables.contains(&Deliverable::Diagram))
        {
            let speaks = |block: &Block| {
                block.body.texts().into_iter().flat_map(Text::facts).any(|id| *id == process.id)
            };
            let mut places =
                document.sections.iter_mut().rev().filter_map(|section| {
                    Some((section.blocks.iter().rposition(speaks)?, section))
                });
            if let Some((at, section)) = places.next() {
                let id = super::diagram::id_of(process);
                section.blocks.insert(
                    at + 1,
                    Block { id: format!("{}{id}", section.id), body: Body::Diagram(id) },
                );
            }
        }
    }

    pub(super) fn outline(&self) -> Vec<Topic> {
        let topic = |section: &Section| {
            let mut seen = HashSet::new();
            let facts =
                section.blocks.iter().flat_map(|block| block.body.texts()).flat_map(Text::facts);
            Topic {
                heading: section.heading.plain(self.brief),
                facts: facts.filter(|id| seen.insert(*id)).cloned().collect(),
            }
        };
        self.document().sections.iter().map(topic).collect()
    }

    pub(crate) fn heading(&self, part: Part) -> Text {
        self.text(&Phrase::Heading(part, self.request.shape))
    }

    pub(crate) fn word(&self, word: Word) -> Text {
        self.text(&Phrase::Word(word))
    }

    fn conclusion(&self) -> Vec<Body> {
        let one_pager = self.request.shape == Shape::OnePager;
        let highlights =
            self.digest.highlights(if one_pager { HIGHLIGHTS + 1 } else { HIGHLIGHTS });
        let mut points: Vec<Text> =
            highlights.iter().map(|fact| self.text(&Phrase::Headline(fact))).collect();
        let actions = self.digest.of_kind(Kind::Action);
        if !actions.is_empty() && !one_pager {
            points.push(self.assigned(&actions));
        }
        let disputes = self.digest.disputes.iter().take(DISPUTES_IN_CONCLUSION);
        let callouts =
            disputes.map(|dispute| Body::Callout(self.text(&Phrase::Unsettled(dispute))));
        bullets(points).into_iter().chain(callouts).collect()
    }

    fn bodies(&self, part: Part, wanted: Wanted) -> Vec<Body> {
        let pick = |facts: Vec<_>| {
            facts.into_iter().filter(|fact: &&Fact| wanted(fact)).collect::<Vec<_>>()
        };
        let statements = |kind| {
            bullets(
                pick(self.digest.of_kind(kind)).iter().map(|fact| self.statement(fact)).collect(),
            )
        };
        let (subject, value) =
            (|fact| Text::of(fact, Show::Subject), |fact| Text::of(fact, Show::Value));
        match part {
            Part::Decisions => statements(Kind::Decision).into_iter().collect(),
            Part::Requirements => statements(Kind::Requirement).into_iter().collect(),
            Part::Risks => statements(Kind::Risk).into_iter().collect(),
            Part::Figures => {
                let series = self
                    .digest
                    .series()
                    .into_iter()
                    .map(|series| (series.name.to_owned(), series.facts));
                let tables =
                    std::iter::once((self.label(&Phrase::Word(Word::Item)), self.digest.figures()))
                        .chain(series);
                let tables = tables.filter_map(|(name, facts)| {
                    let rows = pick(facts)
                        .into_iter()
                        .map(|fact| [subject(fact), value(fact), self.history(fact)]);
                    self.table(name, [Word::Value, Word::Note], rows.collect())
                });
                tables.collect()
            }
            Part::Timeline => {
                let rows = pick(self.digest.dates())
                    .into_iter()
                    .map(|date| [value(date), subject(date), self.date_note(date)]);
                self.table(
                    self.label(&Phrase::Word(Word::Date)),
                    [Word::Item, Word::Note],
                    rows.collect(),
                )
                .into_iter()
                .collect()
            }
            Part::Actions => {
                let unknown = || self.word(Word::NotInChat);
                let rows = pick(self.digest.of_kind(Kind::Action)).into_iter().map(|action| {
                    let owner = action
                        .owner
                        .as_ref()
                        .map_or_else(unknown, |_| Text::of(action, Show::Owner));
                    [
                        subject(action),
                        owner,
                        self.digest.deadline_of(action).map_or_else(unknown, value),
                    ]
                });
                self.table(
                    self.label(&Phrase::Word(Word::Task)),
                    [Word::Owner, Word::Deadline],
                    rows.collect(),
                )
                .into_iter()
                .collect()
            }
            Part::Process => pick(self.digest.of_kind(Kind::Process))
                .iter()
                .flat_map(|process| self.process(process))
                .collect(),
            Part::Open => {
                let disputes = self
                    .digest
                    .disputes
                    .iter()
                    .filter(|dispute| dispute.sides.iter().any(|side| wanted(side)));
                let asked = self.digest.unanswered().map(|question| self.unanswered(question));
                bullets(disputes.map(|dispute| self.dispute(dispute)).chain(asked).collect())
                    .into_iter()
                    .collect()
            }
            Part::Conclusion | Part::Points | Part::More | Part::Sources => Vec::new(),
        }
    }

    /// Leaves out a last column that has nothing in it.
    fn table(&self, first: String, rest: [Word; 2], rows: Vec<[Text; 3]>) -> Option<Body> {
        let columns = if rows.iter().all(|[.., last]| last.is_empty()) { 2 } else { 3 };
        let header = std::iter::once(first).chain(rest.map(|word| self.label(&Phrase::Word(word))));
        let rows: Vec<Vec<Text>> =
            rows.into_iter().map(|row| row.into_iter().take(columns).collect()).collect();
        (!rows.is_empty()).then(|| Body::Table { header: header.take(columns).collect(), rows })
    }

    /// What it replaced and why, or else only why.
    pub(super) fn history(&self, fact: &Fact) -> Text {
        match self.brief.former(fact) {
            Some(former) if former.value != fact.value => {
                self.text(&Phrase::Formerly { fact, former })
            }
            _ if fact.reason.as_ref().is_some_and(|reason| !fact.text.contains(reason)) => {
                Text::of(fact, Show::Reason)
            }
            _ => Text::default(),
        }
    }

    pub(super) fn date_note(&self, date: &Fact) -> Text {
        let owner = self.digest.action_due_on(date).filter(|action| action.owner.is_some());
        let owner = owner.map(|action| self.text(&Phrase::Owns(action)));
        self.joined(owner.into_iter().chain([self.history(date)]), Word::Comma)
    }

    pub(super) fn statement(&self, fact: &Fact) -> Text {
        self.joined([Text::of(fact, Show::Text), self.history(fact)], Word::Stop)
    }

    pub(super) fn joined(&self, texts: impl IntoIterator<Item = Text>, between: Word) -> Text {
        let texts = texts.into_iter().filter(|text| !text.is_empty());
        let join = |all: Text, next| {
            let ended = all.plain(self.brief).ends_with(['。', '.', '？', '?', '！', '!']);
            all.then(if ended { Text::words(" ") } else { self.word(between) }).then(next)
        };
        texts.reduce(join).unwrap_or_default()
    }

    pub(super) fn dispute(&self, dispute: &Dispute) -> Text {
        let open = self.text(&Phrase::StillOpen(dispute.sides[0]));
        self.joined(
            [open, self.text(&Phrase::Positions(dispute)), self.decider(dispute)],
            Word::Stop,
        )
    }

    pub(super) fn decider(&self, dispute: &Dispute) -> Text {
        let Some(name) = &dispute.question.decider else { return Text::default() };
        self.word(Word::DecidedBy).then(Text::words(name))
    }

    fn unanswered(&self, question: &Question) -> Text {
        let asker = question.sources.first().map(|source| format!(" ({})", source.sender));
        Text::words(&question.text).then(Text::words(asker.unwrap_or_default()))
    }

    pub(super) fn assigned(&self, actions: &[&Fact]) -> Text {
        let owned = actions.iter().filter(|action| action.owner.is_some()).count();
        let dated =
            actions.iter().filter(|action| self.digest.deadline_of(action).is_some()).count();
        let counted = self.text(&Phrase::Assigned { actions: actions.len(), owned, dated });
        actions
            .iter()
            .take(HIGHLIGHTS)
            .fold(counted, |text, action| text.then(Text::of(action, Show::Cite)))
    }

    pub(super) fn steps(&self, process: &Fact, flow: &Flow) -> Text {
        let branches = flow.steps.iter().filter(|step| step.decision).count();
        self.text(&Phrase::Steps { process, steps: flow.steps.len(), branches })
    }

    pub(super) fn process(&self, process: &Fact) -> Vec<Body> {
        let Some(flow) = &process.flow else {
            return vec![Body::Paragraph(self.statement(process))];
        };
        let drawn = self.request.deliverables.contains(&Deliverable::Diagram)
            && self.processes().iter().any(|(drawn, _)| drawn.id == process.id);
        let shown = if drawn {
            Body::Diagram(super::diagram::id_of(process))
        } else {
            Body::Steps(step_list(flow))
        };
        vec![Body::Paragraph(self.steps(process, flow)), shown]
    }
}

fn bullets(points: Vec<Text>) -> Option<Body> {
    (!points.is_empty()).then_some(Body::Bullets(points))
}

/// Each step, and where it leads unless that is simply the next one.
pub(crate) fn step_list(flow: &Flow) -> Vec<Text> {
    let line = |(at, step): (usize, &crate::facts::Step)| {
        let ways = flow
            .links
            .iter()
            .filter(|link| link.from == at && (link.label.is_some() || link.to != at + 1));
        let ways = ways.filter_map(|link| {
            let way = format!(
                "{} → {}",
                link.label.as_deref().unwrap_or_default(),
                flow.steps.get(link.to)?.label
            );
            Some(way.trim().to_owned())
        });
        let ways = ways.collect::<Vec<_>>().join("; ");
        Text::words(if ways.is_empty() {
            step.label.clone()
        } else {
            format!("{} ({ways})", step.label)
        })
    };
    flow.steps.iter().enumerate().map(line).collect()
}
