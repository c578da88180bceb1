//! A diagram as nodes and edges. Renderers lay it out.

use serde::{Deserialize, Serialize};

use super::{Sketch, Text};
use crate::facts::{Brief, Fact, FactId, Flow, Link, Step};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Diagram {
    pub id: String,
    pub kind: DiagramKind,
    pub title: Text,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// `None` until someone works on its canvas.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sketch: Option<Sketch>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DiagramKind {
    Flow,
    Architecture,
    /// Dates in order, each joined to the next.
    Timeline,
    /// People, each joined to their work.
    Ownership,
    /// A subject, its topics and what was said under each.
    MindMap,
    /// Tasks, each with its first and last day as its detail.
    Gantt,
}

impl DiagramKind {
    /// Whether its lines join a thing to its parts, and so have no arrows.
    pub fn is_tree(self) -> bool {
        matches!(self, Self::Ownership | Self::MindMap)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub id: String,
    pub shape: NodeShape,
    pub label: Text,
    pub detail: Text,
    /// Who does it, or the layer that it is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lane: Option<String>,
    pub facts: Vec<FactId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NodeShape {
    Step,
    Decision,
    Person,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    pub from: String,
    pub to: String,
    pub label: Option<String>,
}

impl Node {
    pub fn texts(&self) -> [&Text; 2] {
        [&self.label, &self.detail]
    }
}

impl Diagram {
    pub fn of_flow(id: String, process: &Fact, flow: &Flow) -> Self {
        let node_id = |position: usize| format!("{id}n{}", position + 1);
        let nodes = flow.steps.iter().enumerate().map(|(position, step)| Node {
            id: node_id(position),
            shape: if step.decision { NodeShape::Decision } else { NodeShape::Step },
            label: Text::words(&step.label).with_bold(step.highlighted),
            detail: Text::default(),
            lane: step.lane.clone(),
            facts: vec![process.id.clone()],
        });
        let edges = flow.links.iter().map(|link| Edge {
            from: node_id(link.from),
            to: node_id(link.to),
            label: link.label.clone(),
        });
        Self {
            kind: if flow.architecture { DiagramKind::Architecture } else { DiagramKind::Flow },
            title: Text::of(process, super::Show::Subject),
            nodes: nodes.collect(),
            edges: edges.collect(),
            sketch: None,
            id,
        }
    }

    pub fn flow(&self, brief: &Brief) -> Flow {
        let step = |node: &Node| {
            let label = node.texts().map(|text| text.plain(brief)).join(" ").trim().to_owned();
            Step {
                label,
                decision: node.shape == NodeShape::Decision,
                lane: node.lane.clone(),
                highlighted: node.label.is_bold(),
            }
        };
        let at = |id: &String| self.nodes.iter().position(|node| node.id == *id);
        let links = self.edges.iter().filter_map(|edge| {
            Some(Link { from: at(&edge.from)?, to: at(&edge.to)?, label: edge.label.clone() })
        });
        Flow {
            architecture: self.kind == DiagramKind::Architecture,
            steps: self.nodes.iter().map(step).collect(),
            links: links.collect(),
        }
    }

    /// Takes a node out, and joins what led to it to what followed it.
    pub fn remove(&mut self, node: &str) {
        self.nodes.retain(|other| other.id != node);
        let (into, out): (Vec<_>, Vec<_>) = (self.edges)
            .extract_if(.., |edge| edge.from == node || edge.to == node)
            .partition(|edge| edge.to == node);
        if let [next] = &out[..] {
            self.edges.extend(into.into_iter().map(|edge| Edge { to: next.to.clone(), ..edge }));
        }
    }

    pub fn facts(&self) -> impl Iterator<Item = &FactId> {
        self.title.facts().chain(self.nodes.iter().flat_map(|node| &node.facts))
    }
}
