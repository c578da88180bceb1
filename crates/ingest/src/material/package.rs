//! The ZIP of XML parts that DOCX, PPTX and XLSX share.

use std::collections::HashMap;
use std::io::{Cursor, Read};
use std::ops::Range;

use domain::material::Unreadable;
use roxmltree::{Document, Node, ParsingOptions};
use zip::ZipArchive;

use super::Outcome;
use crate::archive::{Archive, is_within_limit};

pub(crate) const WORKBOOK: &str = "xl/workbook.xml";
const NODES: u32 = 3_000_000;

pub(crate) struct Package<'a>(Archive<'a>);

pub(crate) struct Relation {
    pub id: String,
    /// The address that names its type.
    pub relation: String,
    pub target: String,
    pub is_external: bool,
}

impl Relation {
    pub fn kind(&self) -> &str {
        self.relation.rsplit('/').next().unwrap_or_default()
    }
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Outcome<Self> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| Unreadable::Corrupt)?;
        if archive.by_index_raw(0).is_ok_and(|first| first.encrypted()) {
            return Err(Unreadable::Encrypted);
        }
        match is_within_limit(&mut archive) {
            Ok(true) => Ok(Self(archive)),
            Ok(false) => Err(Unreadable::TooLarge),
            Err(_) => Err(Unreadable::Corrupt),
        }
    }

    pub fn has(&self, part: &str) -> bool {
        self.0.index_for_name(part).is_some()
    }

    pub fn text(&mut self, part: &str) -> Outcome<String> {
        let part = self.0.by_name(part).map_err(|_| Unreadable::Corrupt)?;
        std::io::read_to_string(part).map_err(|_| Unreadable::Corrupt)
    }

    pub fn bytes(&mut self, part: &str) -> Outcome<Vec<u8>> {
        let (mut part, mut bytes) =
            (self.0.by_name(part).map_err(|_| Unreadable::Corrupt)?, Vec::new());
        part.read_to_end(&mut bytes).map_err(|_| Unreadable::Corrupt)?;
        Ok(bytes)
    }

    pub fn main_part(&mut self) -> Outcome<String> {
        let mut parts = self.links("")?.into_values();
        parts
            .find(|part| part.starts_with("word/") || part.starts_with("ppt/"))
            .ok_or(Unreadable::Unsupported)
    }

    /// The parts that one refers to, by relationship id.
    pub fn links(&mut self, part: &str) -> Outcome<HashMap<String, String>> {
        Ok(self.relations(part)?.into_iter().map(|link| (link.id, link.target)).collect())
    }

    /// The text of the first part of this kind that `part` refers to.
    pub fn related(&mut self, part: &str, kind: &str) -> Outcome<Option<String>> {
        let relations = self.relations(part)?;
        let link = relations.iter().find(|link| link.kind() == kind && self.has(&link.target));
        link.map(|link| self.text(&link.target)).transpose()
    }

    pub fn relations(&mut self, part: &str) -> Outcome<Vec<Relation>> {
        let (folder, name) = part.rsplit_once('/').unwrap_or(("", part));
        let list = resolved(folder, &format!("_rels/{name}.rels"));
        if !self.has(&list) {
            return Ok(Vec::new());
        }
        let text = self.text(&list)?;
        let list = parse(&text)?;
        let links = list.descendants().filter_map(|link| {
            Some(Relation {
                id: link.attribute("Id")?.to_owned(),
                relation: link.attribute("Type").unwrap_or_default().to_owned(),
                target: resolved(folder, link.attribute("Target")?),
                is_external: link.attribute("TargetMode") == Some("External"),
            })
        });
        Ok(links.collect())
    }
}

fn resolved(folder: &str, target: &str) -> String {
    let start = if target.starts_with('/') { "" } else { folder };
    let mut path = Vec::new();
    for step in start.split('/').chain(target.split('/')) {
        match step {
            "" | "." => {}
            ".." => path.truncate(path.len().saturating_sub(1)),
            step => path.push(step),
        }
    }
    path.join("/")
}

/// A DTD is refused, so no entity expands.
pub(crate) fn parse(text: &str) -> Outcome<Document<'_>> {
    let options = ParsingOptions { nodes_limit: NODES, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| match error {
        roxmltree::Error::NodesLimitReached => Unreadable::TooLarge,
        _ => Unreadable::Corrupt,
    })
}

/// A stretch of a part's XML, and what takes its place.
pub(crate) type Splice = (Range<usize>, String);

/// A splice inside a stretch that another replaces is dropped.
pub(crate) fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut edited, mut done) = (String::with_capacity(text.len()), 0);
    for (range, new) in splices {
        if range.start >= done {
            edited.extend([&text[done..range.start], &new]);
            done = range.end;
        }
    }
    edited + &text[done..]
}

/// Whether a switch such as `<b/>` or `<strike val="1"/>` is there and on.
pub(super) fn is_on(switch: Option<Node>) -> bool {
    switch.is_some_and(|switch| is_true(switch.value("val").or(Some("1"))))
}

pub(super) fn is_true(value: Option<&str>) -> bool {
    matches!(value, Some("1" | "true" | "on"))
}

/// By local names, since strict and transitional files differ only in their namespaces.
pub(crate) trait Element<'a>: Sized {
    fn name(self) -> &'a str;
    fn all(self, name: &'static str) -> impl Iterator<Item = Self>;
    fn at(self, path: &[&'static str]) -> Option<Self>;
    fn value(self, attribute: &str) -> Option<&'a str>;
}

impl<'a> Element<'a> for Node<'a, 'a> {
    fn name(self) -> &'a str {
        self.tag_name().name()
    }

    fn all(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    fn at(self, path: &[&'static str]) -> Option<Self> {
        path.iter().try_fold(self, |node, name| node.all(name).next())
    }

    /// Of `id` and `r:id`, the one with a namespace.
    fn value(self, attribute: &str) -> Option<&'a str> {
        let named = self.attributes().filter(|each| each.name() == attribute);
        named.max_by_key(|each| each.namespace().is_some()).map(|each| each.value())
    }
}
