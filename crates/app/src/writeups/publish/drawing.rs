//! What the bot drew on a whiteboard. A node cannot be changed, only erased and drawn anew.

use domain::content::page::{Board, Connector, End, Shape};
use serde::{Deserialize, Serialize};

use crate::hash;
use crate::ports::{LiveNode, NodeLook};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Drawing {
    pub whiteboard: String,
    /// Each connector comes after its shapes.
    pub marks: Vec<Mark>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Mark {
    /// Of all that is drawn. A connector's covers its shapes, so it is redrawn with them.
    pub hash: String,
    pub look: NodeLook,
    /// The hashes of a connector's shapes.
    pub ends: Vec<String>,
    /// `None` while it is being drawn.
    pub node: Option<String>,
    pub being_erased: bool,
}

impl From<&Board> for Drawing {
    fn from(board: &Board) -> Self {
        let mark = |hash, look, ends| Mark { hash, look, ends, node: None, being_erased: false };
        let shape = |shape: &Shape| {
            let (origin, size) = (shape.origin, shape.size);
            let frame = [origin.0, origin.1, size.0, size.1].map(|length| length.round() as i32);
            let look = NodeLook { text: shape.text(), frame, fill: Some(shape.fill) };
            mark(hash::short(hash::text_of(shape)), look, Vec::new())
        };
        let shapes: Vec<Mark> = board.shapes.iter().map(shape).collect();
        let connector = |line: &Connector| {
            let ends = [line.from, line.to].map(|end| shapes[end.shape].hash.clone()).to_vec();
            let [from, to] = [line.from, line.to].map(|end| End { shape: 0, ..end });
            let hash = hash::short(hash::text_of(&(&ends, Connector { from, to, ..line.clone() })));
            mark(hash, NodeLook { text: line.label.clone(), ..NodeLook::default() }, ends)
        };
        let connectors: Vec<Mark> = board.connectors.iter().map(connector).collect();
        Self { whiteboard: String::new(), marks: [shapes, connectors].concat() }
    }
}

impl Drawing {
    pub fn empty(whiteboard: String) -> Self {
        Self { whiteboard, marks: Vec::new() }
    }

    pub fn words(&self) -> String {
        self.marks.iter().map(|mark| &*mark.look.text).collect()
    }

    pub fn node_of(&self, hash: &str) -> Option<String> {
        self.marks.iter().find(|mark| mark.hash == hash)?.node.clone()
    }

    /// Its marks that `other` has not.
    pub fn beyond<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Mark> {
        self.marks.iter().filter(|mark| other.marks.iter().all(|each| each.hash != mark.hash))
    }

    pub fn shows(&self, wanted: &Self) -> bool {
        self.marks.iter().all(|mark| mark.node.is_some() && !mark.being_erased)
            && self.beyond(wanted).chain(wanted.beyond(self)).next().is_none()
    }

    fn owns(&self, node: &LiveNode) -> bool {
        self.marks.iter().any(|mark| mark.node.as_ref() == Some(&node.id))
    }

    fn reads_as(&self, mark: &Mark, node: &LiveNode) -> bool {
        let ends = mark.ends.iter().map(|hash| self.node_of(hash));
        node.look == mark.look && ends.eq(node.ties.iter().cloned().map(Some))
    }

    /// Finds out what became of a call whose answer was never saved.
    pub fn settle(&mut self, live: &[LiveNode]) {
        for at in 0..self.marks.len() {
            let mark = &self.marks[at];
            let found = live.iter().find(|node| match &mark.node {
                Some(id) => node.id == *id,
                None => !self.owns(node) && self.reads_as(mark, node),
            });
            if mark.node.is_none() || mark.being_erased {
                self.marks[at].node = found.map(|node| node.id.clone());
                self.marks[at].being_erased = false;
            }
        }
        self.marks.retain(|mark| mark.node.is_some());
    }

    /// It stands as it was drawn, and nobody has tied anything of theirs to it.
    pub fn is_untouched(&self, mark: &Mark, live: &[LiveNode]) -> bool {
        let is_it = |id: &String| mark.node.as_ref() == Some(id);
        live.iter().any(|node| is_it(&node.id) && self.reads_as(mark, node))
            && !live.iter().any(|node| node.ties.iter().any(is_it) && !self.owns(node))
    }

    /// Whether becoming `wanted` would undo nothing that a person did.
    pub fn can_become(&self, wanted: &Self, live: &[LiveNode]) -> bool {
        let needed = wanted.beyond(self).flat_map(|mark| &mark.ends);
        self.beyond(wanted).all(|mark| self.is_untouched(mark, live))
            && needed
                .filter_map(|end| self.node_of(end))
                .all(|id| live.iter().any(|node| node.id == id))
    }

    pub fn is_all_there_is(&self, live: &[LiveNode]) -> bool {
        live.len() == self.marks.len()
            && self.marks.iter().all(|mark| self.is_untouched(mark, live))
    }
}
