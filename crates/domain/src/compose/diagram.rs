//! Diagrams: the processes whose steps the chat spells out, or else what it does hold.

use std::collections::HashSet;

use super::phrase::{Part, Word};
use super::quotes::BETWEEN;
use super::{Composer, Phrase};
use crate::content::{Diagram, DiagramKind, Edge, Node, NodeShape, Show, Text};
use crate::facts::{Fact, Flow, Kind};
use crate::language::folded;
use crate::limits::DIAGRAM_NODES;
use crate::notice::Notice;

/// More than these no longer read as one picture. The document has them all.
const PROCESSES: usize = 4;
const DATES: usize = 12;
const ACTIONS: usize = 20;
const LEAVES: usize = 8;
const SPEAKERS: usize = 3;

pub(super) const HIGHLIGHTS: &str = "highlights";

pub(super) fn id_of(process: &Fact) -> String {
    format!("g{}", process.id)
}

fn node(fact: &Fact, prefix: &str, label: Show, detail: Text) -> Node {
    Node {
        id: format!("{prefix}{}", fact.id),
        shape: NodeShape::Step,
        label: Text::of(fact, label),
        detail,
        facts: vec![fact.id.clone()],
    }
}

fn edge(from: &Node, to: &Node) -> Edge {
    Edge { from: from.id.clone(), to: to.id.clone(), label: None }
}

impl<'a> Composer<'a> {
    pub fn diagrams(&self) -> (Vec<Diagram>, Option<Notice>) {
        let ask = folded(&self.request.text);
        let asks_for = |words: &[&str]| words.iter().any(|word| ask.contains(word));
        let wants_timeline = asks_for(&["时间线", "时间轴", "甘特", "timeline", "gantt"]);
        let wants_owners = asks_for(&["分工图", "who owns", "ownership"]);

        let flows = self
            .processes()
            .into_iter()
            .map(|(process, flow)| Diagram::of_flow(id_of(process), process, flow));
        let mut diagrams: Vec<_> = flows.collect();
        let instead = diagrams.is_empty() && !wants_timeline && !wants_owners;
        diagrams.extend((wants_timeline || instead).then(|| self.timeline()).flatten());
        diagrams.extend((wants_owners || instead).then(|| self.ownership()).flatten());
        let notice = match self.flows().any(|(_, flow)| flow.steps.len() > DIAGRAM_NODES) {
            true => Some(Notice::ProcessTooLong),
            false => (instead || diagrams.is_empty()).then_some(Notice::NoProcess),
        };
        if diagrams.is_empty() {
            diagrams.push(self.map());
        }
        (diagrams, notice)
    }

    fn flows(&self) -> impl Iterator<Item = (&'a Fact, &'a Flow)> {
        let processes = self.digest.of_kind(Kind::Process).into_iter();
        processes.filter_map(|process| Some((process, process.flow.as_ref()?)))
    }

    pub(super) fn processes(&self) -> Vec<(&'a Fact, &'a Flow)> {
        self.flows()
            .filter(|(_, flow)| (2..=DIAGRAM_NODES).contains(&flow.steps.len()))
            .take(PROCESSES)
            .collect()
    }

    fn timeline(&self) -> Option<Diagram> {
        let dates = self.digest.dates();
        let nodes: Vec<_> = dates
            .iter()
            .take(DATES)
            .map(|date| node(date, "t", Show::Value, Text::of(date, Show::Subject)))
            .collect();
        let edges = nodes.windows(2).map(|pair| edge(&pair[0], &pair[1])).collect();
        (nodes.len() >= 2).then(|| Diagram {
            id: "timeline".into(),
            kind: DiagramKind::Timeline,
            title: self.heading(Part::Timeline),
            nodes,
            edges,
            sketch: None,
        })
    }

    fn ownership(&self) -> Option<Diagram> {
        let owned =
            self.digest.of_kind(Kind::Action).into_iter().filter(|action| action.owner.is_some());
        let (mut people, mut work, mut edges) =
            (Vec::<(&Fact, Node)>::new(), Vec::new(), Vec::new());
        for action in owned.take(ACTIONS) {
            let at = people
                .iter()
                .position(|(first, _)| first.owner == action.owner)
                .unwrap_or_else(|| {
                    people.push((
                        action,
                        Node {
                            shape: NodeShape::Person,
                            ..node(action, "p", Show::Owner, Text::default())
                        },
                    ));
                    people.len() - 1
                });
            let due = self.digest.deadline_of(action).map(|date| Text::of(date, Show::Value));
            let task = node(action, "a", Show::Subject, due.unwrap_or_default());
            edges.push(edge(&people[at].1, &task));
            work.push(task);
        }
        let nodes: Vec<_> = people.into_iter().map(|(_, person)| person).chain(work).collect();
        (!nodes.is_empty()).then(|| Diagram {
            id: "owners".into(),
            kind: DiagramKind::Ownership,
            title: self.heading(Part::Actions),
            nodes,
            edges,
            sketch: None,
        })
    }

    /// The title, joined to the values that were said outright or else to the topics.
    fn map(&self) -> Diagram {
        let root = Node {
            id: "root".into(),
            shape: NodeShape::Step,
            label: Text::words(self.title()),
            detail: Text::default(),
            facts: Vec::new(),
        };
        let open = self.digest.disputes.iter().map(|dispute| Node {
            facts: dispute.question.facts.clone(),
            ..node(dispute.sides[0], "k", Show::Subject, self.text(&Phrase::Sides(dispute)))
        });
        let stated = self.digest.stated().into_iter();
        let stated = stated.map(|fact| node(fact, "k", Show::Subject, Text::of(fact, Show::Value)));
        let headed = |heading: &str, fact: &Fact, detail: &str| Node {
            label: Text::words(heading),
            ..node(fact, "c", Show::Subject, Text::words(detail))
        };
        // A quote that stood alone here could be one that a later quote overrules.
        let threads = self.threads().into_iter().map(|thread| {
            let mut seen = HashSet::new();
            let speakers = thread.quotes.iter().map(|quote| quote.speaker());
            let speakers: Vec<_> =
                speakers.filter(|name| seen.insert(*name)).take(SPEAKERS).collect();
            headed(&thread.heading, thread.quotes[0], &speakers.join(BETWEEN))
        });
        let chapters = self.chapters().into_iter();
        let chapters = chapters.map(|chapter| headed(&chapter.heading, chapter.facts[0], ""));
        let leaves: Vec<_> =
            open.chain(stated).chain(threads).chain(chapters).take(LEAVES).collect();
        let edges = leaves.iter().map(|leaf| edge(&root, leaf)).collect();
        Diagram {
            id: HIGHLIGHTS.into(),
            kind: DiagramKind::Architecture,
            title: self.word(Word::Overview),
            nodes: std::iter::once(root).chain(leaves).collect(),
            edges,
            sketch: None,
        }
    }
}
