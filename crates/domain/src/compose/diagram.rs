//! Diagrams: the processes whose steps the chat spells out, or else what it does hold.

use std::collections::HashSet;

use super::digest::Digest;
use super::phrase::{Part, Word};
use super::quotes::BETWEEN;
use super::wording::Wording;
use super::{Phrase, chapters, outline, quotes};
use crate::content::{Diagram, DiagramKind, Edge, Node, NodeShape, Show, Text};
use crate::facts::{Fact, Flow, Kind};
use crate::language::folded;
use crate::limits::DIAGRAM_NODES;
use crate::notice::Notice;
use crate::request::Request;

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
        lane: None,
        facts: vec![fact.id.clone()],
    }
}

fn edge(from: &Node, to: &Node) -> Edge {
    Edge { from: from.id.clone(), to: to.id.clone(), label: None }
}

pub(super) fn diagrams(
    wording: Wording,
    digest: &Digest,
    request: &Request,
) -> (Vec<Diagram>, Option<Notice>) {
    let ask = folded(&request.text);
    let asks_for = |words: &[&str]| words.iter().any(|word| ask.contains(word));
    let wants_timeline = asks_for(&["时间线", "时间轴", "甘特", "timeline", "gantt"]);
    let wants_owners = asks_for(&["分工图", "who owns", "ownership"]);

    let flows = processes(digest)
        .into_iter()
        .map(|(process, flow)| Diagram::of_flow(id_of(process), process, flow));
    let mut diagrams: Vec<_> = flows.collect();
    let instead = diagrams.is_empty() && !wants_timeline && !wants_owners;
    diagrams.extend((wants_timeline || instead).then(|| timeline(wording, digest)).flatten());
    diagrams.extend((wants_owners || instead).then(|| ownership(wording, digest)).flatten());
    let notice = match self::flows(digest).any(|(_, flow)| flow.steps.len() > DIAGRAM_NODES) {
        true => Some(Notice::ProcessTooLong),
        false => (instead || diagrams.is_empty()).then_some(Notice::NoProcess),
    };
    if diagrams.is_empty() {
        diagrams.push(map(wording, digest, request));
    }
    (diagrams, notice)
}

fn flows<'a>(digest: &Digest<'a>) -> impl Iterator<Item = (&'a Fact, &'a Flow)> {
    let processes = digest.of_kind(Kind::Process).into_iter();
    processes.filter_map(|process| Some((process, process.flow.as_ref()?)))
}

pub(super) fn processes<'a>(digest: &Digest<'a>) -> Vec<(&'a Fact, &'a Flow)> {
    flows(digest)
        .filter(|(_, flow)| (2..=DIAGRAM_NODES).contains(&flow.steps.len()))
        .take(PROCESSES)
        .collect()
}

fn timeline(wording: Wording, digest: &Digest) -> Option<Diagram> {
    let dates = digest.dates();
    let nodes: Vec<_> = dates
        .iter()
        .take(DATES)
        .map(|date| node(date, "t", Show::Value, Text::of(date, Show::Subject)))
        .collect();
    let edges = nodes.windows(2).map(|pair| edge(&pair[0], &pair[1])).collect();
    (nodes.len() >= 2).then(|| Diagram {
        id: "timeline".into(),
        kind: DiagramKind::Timeline,
        title: wording.heading(Part::Timeline),
        nodes,
        edges,
        sketch: None,
    })
}

fn ownership(wording: Wording, digest: &Digest) -> Option<Diagram> {
    let owned = digest.of_kind(Kind::Action).into_iter().filter(|action| action.owner.is_some());
    let (mut people, mut work, mut edges) = (Vec::<(&Fact, Node)>::new(), Vec::new(), Vec::new());
    for action in owned.take(ACTIONS) {
        let at =
            people.iter().position(|(first, _)| first.owner == action.owner).unwrap_or_else(|| {
                people.push((
                    action,
                    Node {
                        shape: NodeShape::Person,
                        ..node(action, "p", Show::Owner, Text::default())
                    },
                ));
                people.len() - 1
            });
        let due = digest.deadline_of(action).map(|date| Text::of(date, Show::Value));
        let task = node(action, "a", Show::Subject, due.unwrap_or_default());
        edges.push(edge(&people[at].1, &task));
        work.push(task);
    }
    let nodes: Vec<_> = people.into_iter().map(|(_, person)| person).chain(work).collect();
    (!nodes.is_empty()).then(|| Diagram {
        id: "owners".into(),
        kind: DiagramKind::Ownership,
        title: wording.heading(Part::Actions),
        nodes,
        edges,
        sketch: None,
    })
}

/// The title, joined to the values that were said outright or else to the topics.
fn map(wording: Wording, digest: &Digest, request: &Request) -> Diagram {
    let root = Node {
        id: "root".into(),
        shape: NodeShape::Step,
        label: Text::words(outline::title(wording, request)),
        detail: Text::default(),
        lane: None,
        facts: Vec::new(),
    };
    let open = digest.disputes.iter().map(|dispute| Node {
        facts: dispute.question.facts.clone(),
        ..node(dispute.sides[0], "k", Show::Subject, wording.text(&Phrase::Sides(dispute)))
    });
    let stated = digest.stated().into_iter();
    let stated = stated.map(|fact| node(fact, "k", Show::Subject, Text::of(fact, Show::Value)));
    let headed = |heading: &str, fact: &Fact, detail: &str| Node {
        label: Text::words(heading),
        ..node(fact, "c", Show::Subject, Text::words(detail))
    };
    // A quote that stood alone here could be one that a later quote overrules.
    let threads = quotes::threads(wording, digest).into_iter().map(|thread| {
        let mut seen = HashSet::new();
        let speakers = thread.quotes.iter().map(|quote| quote.speaker());
        let speakers: Vec<_> = speakers.filter(|name| seen.insert(*name)).take(SPEAKERS).collect();
        headed(&thread.heading, thread.quotes[0], &speakers.join(BETWEEN))
    });
    let chapters = chapters::chapters(wording, request).into_iter();
    let chapters = chapters.map(|chapter| headed(&chapter.heading, chapter.facts[0], ""));
    let leaves: Vec<_> = open.chain(stated).chain(threads).chain(chapters).take(LEAVES).collect();
    let edges = leaves.iter().map(|leaf| edge(&root, leaf)).collect();
    Diagram {
        id: HIGHLIGHTS.into(),
        kind: DiagramKind::Architecture,
        title: wording.word(Word::Overview),
        nodes: std::iter::once(root).chain(leaves).collect(),
        edges,
        sketch: None,
    }
}
