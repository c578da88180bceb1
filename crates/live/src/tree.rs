//! An editor's XML as plain values, and changing it into another tree with the least disturbance.

use std::collections::BTreeMap;

use domain::content::{Run, Text};
use serde_json::{Value, json};
use similar::{Algorithm, DiffTag, capture_diff_slices};
use yrs::{
    Any, Out, ReadTxn, TransactionMut, Xml, XmlElementPrelim, XmlFragment, XmlFragmentRef, XmlOut,
    XmlTextPrelim,
};

use crate::Refused;
use crate::letters::{self, Letter, letters};

/// A fact in a paragraph in a cell of a row of a table.
const DEEPEST: usize = 5;
pub const PARAGRAPH: &str = "paragraph";
/// The attribute of a table that names the layout it is drawn in.
pub const CHART: &str = "chart";
const FACT: &str = "fact";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node {
    Text(Vec<Letter>),
    Element(Element),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Element {
    pub tag: String,
    /// Those that are strings. An editor may keep others, which are left alone.
    pub attributes: BTreeMap<String, String>,
    pub children: Vec<Node>,
}

pub fn element(tag: &str, attributes: &[(&str, &str)], children: Vec<Node>) -> Node {
    let attributes = attributes.iter().map(|(name, value)| ((*name).into(), (*value).into()));
    Node::Element(Element { tag: tag.into(), attributes: attributes.collect(), children })
}

pub fn paragraph(text: &Text) -> Node {
    element(PARAGRAPH, &[], inline(text))
}

pub fn inline(text: &Text) -> Vec<Node> {
    let mut nodes = Vec::new();
    for run in text.joined().0 {
        let more: Vec<Letter> = match run {
            Run::Words(words) => letters(&words, false).collect(),
            Run::Bold { bold } => letters(&bold, true).collect(),
            Run::Fact { fact, show } => {
                let show = json!(show);
                let attributes = [(FACT, &*fact), ("show", show.as_str().unwrap_or_default())];
                nodes.push(element(FACT, &attributes, Vec::new()));
                continue;
            }
        };
        match nodes.last_mut() {
            Some(Node::Text(held)) => held.extend(more),
            _ => nodes.push(Node::Text(more)),
        }
    }
    nodes
}

/// Inline nodes, or paragraphs of them, which run on.
pub fn text(nodes: &[Node]) -> Result<Text, Refused> {
    let mut whole = Text::default();
    for node in nodes {
        let more = match node {
            Node::Text(held) => letters::text(held),
            Node::Element(Element { tag, attributes, .. }) if tag == FACT => {
                let run = serde_json::from_value(Value::from_iter(attributes.clone()));
                Text(vec![run.map_err(|_| Refused::Malformed)?])
            }
            Node::Element(Element { tag, children, .. }) if tag == PARAGRAPH => {
                let more = text(children)?;
                Text::words(if whole.is_empty() || more.is_empty() { "" } else { " " }).then(more)
            }
            Node::Element(_) => return Err(Refused::Malformed),
        };
        whole = whole.then(more);
    }
    Ok(whole.joined())
}

pub fn read(txn: &impl ReadTxn, parent: &XmlFragmentRef) -> Result<Vec<Node>, Refused> {
    read_within(txn, parent, DEEPEST)
}

fn read_within(
    txn: &impl ReadTxn,
    parent: &XmlFragmentRef,
    depth: usize,
) -> Result<Vec<Node>, Refused> {
    let node = |child: XmlOut| match child {
        XmlOut::Text(text) => Ok(Node::Text(letters::read(txn, &text))),
        XmlOut::Element(child) if depth > 0 => {
            let mut attributes = BTreeMap::new();
            for (name, value) in child.attributes(txn) {
                if let Any::String(value) = plain(value)? {
                    attributes.insert(name.to_owned(), value.to_string());
                }
            }
            let children = read_within(txn, child.as_ref(), depth - 1)?;
            Ok(Node::Element(Element { tag: child.tag().to_string(), attributes, children }))
        }
        _ => Err(Refused::Malformed),
    };
    parent.children(txn).map(node).collect()
}

/// A value that is not shared, and no deeper than any that an editor makes.
pub fn plain(value: Out) -> Result<Any, Refused> {
    fn is_within(value: &Any, depth: usize) -> bool {
        match value {
            Any::Array(items) => depth > 0 && items.iter().all(|item| is_within(item, depth - 1)),
            Any::Map(fields) => depth > 0 && fields.values().all(|item| is_within(item, depth - 1)),
            _ => true,
        }
    }
    match value {
        Out::Any(value) if is_within(&value, DEEPEST) => Ok(value),
        _ => Err(Refused::Malformed),
    }
}

impl Node {
    /// Nodes with one key are the same node, however their content differs.
    fn key(&self) -> (&str, Option<&String>, Option<&Self>) {
        match self {
            Self::Element(Element { tag, attributes, .. }) if attributes.contains_key("id") => {
                (tag, attributes.get("id"), None)
            }
            node => ("", None, Some(node)),
        }
    }

    /// Whether `other` can be made from this one in place. A block with an id of its own stays itself.
    fn can_become(&self, other: &Self, wanted: &[Self]) -> bool {
        match (self, other) {
            (Self::Text(_), Self::Text(_)) => true,
            (Self::Element(old), Self::Element(new)) => {
                let has_twin = wanted.iter().any(|node| node.key() == self.key());
                let is_renamed = has_twin && old.children == new.children;
                old.tag == new.tag && (!old.attributes.contains_key("id") || is_renamed)
            }
            _ => false,
        }
    }
}

pub fn write(
    txn: &mut TransactionMut,
    parent: &XmlFragmentRef,
    wanted: &[Node],
) -> Result<(), Refused> {
    let held = read(txn, parent)?;
    let old_keys: Vec<_> = held.iter().map(Node::key).collect();
    let new_keys: Vec<_> = wanted.iter().map(Node::key).collect();
    let mut at = 0;
    for operation in capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys) {
        let (tag, old, new) = operation.as_tag_tuple();
        let mut new = wanted[new].iter().peekable();
        for node in &held[old] {
            // A text is emptied and never removed: someone may be typing in it.
            let emptied = matches!(node, Node::Text(_)).then(|| Node::Text(Vec::new()));
            let next = new.next_if(|next| tag == DiffTag::Equal || node.can_become(next, wanted));
            match next.or(emptied.as_ref()) {
                Some(next) => {
                    change(txn, parent.get(txn, at), node, next)?;
                    at += 1;
                }
                None => parent.remove(txn, at),
            }
        }
        for node in new {
            insert(txn, parent, at, node);
            at += 1;
        }
    }
    Ok(())
}

fn change(
    txn: &mut TransactionMut,
    place: Option<XmlOut>,
    old: &Node,
    new: &Node,
) -> Result<(), Refused> {
    match (place, old, new) {
        _ if old == new => {}
        (Some(XmlOut::Text(text)), Node::Text(old), Node::Text(new)) => {
            letters::write(txn, &text, old, new);
        }
        (Some(XmlOut::Element(place)), Node::Element(old), Node::Element(new)) => {
            for (name, value) in &new.attributes {
                if old.attributes.get(name) != Some(value) {
                    place.insert_attribute(txn, name.as_str(), value.as_str());
                }
            }
            if old.attributes.contains_key(CHART) && !new.attributes.contains_key(CHART) {
                place.remove_attribute(txn, &CHART);
            }
            write(txn, place.as_ref(), &new.children)?;
        }
        _ => return Err(Refused::Malformed),
    }
    Ok(())
}

pub fn insert(txn: &mut TransactionMut, parent: &XmlFragmentRef, at: u32, node: &Node) {
    match node {
        Node::Text(new) => {
            let made = parent.insert(txn, at, XmlTextPrelim::new(""));
            letters::write(txn, &made, &[], new);
        }
        Node::Element(Element { tag, attributes, children }) => {
            let made = parent.insert(txn, at, XmlElementPrelim::empty(tag.as_str()));
            for (name, value) in attributes {
                made.insert_attribute(txn, name.as_str(), value.as_str());
            }
            for (child, at) in children.iter().zip(0..) {
                insert(txn, made.as_ref(), at, child);
            }
        }
    }
}
