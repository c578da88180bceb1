//! A diagram, drafted as a Mermaid flowchart, mind map, timeline or Gantt chart.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::Checker;
use super::line::Line;
use crate::content::{Diagram, DiagramKind, Edge, Node, NodeShape, Text};
use crate::language::patterns::pattern;
use crate::limits::DIAGRAM_NODES;

static TITLE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^title:? +"?(.*?)"?$"#));
static IGNORED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:---|%%|(?:flowchart|graph|timeline|gantt|dateFormat|axisFormat|excludes|mindmap|direction|class|classDef|style|linkStyle|click)(?: |;?$))",
    )
});
static SUBGRAPH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^(?:subgraph|section) +(?:\w+ *\[)?"?(.*?)"?\]?;?$"#));
/// A line of a mind map: its words, within any shape.
static BRANCH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^(?:[A-Za-z0-9_]*[\[({]+"?(.+?)"?[\])}]+|"?(.+?)"?)$"#));
/// A node with its label, or what joins two.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"(?<arrow>(?:--|==|-\.) +"?(?<on>[^>|]+?)"? *(?:-->|==>|\.->)|<?(?:-\.+-|-{2,}|={2,})>?)(?: *\|"?(?<label>[^|]*?)"?\|)?"#,
        r#"|(?<id>\w+)(?:(?<open>[\[({]+)(?:"(?<quoted>[^"]*)"|(?<bare>[^\])}]*))[\])}]+)?(?::::\w+)?"#,
    ))
});

#[derive(Default)]
struct Sketch {
    title: Line,
    /// By key, with a label and a detail.
    nodes: Vec<(String, NodeShape, Vec<Line>)>,
    edges: Vec<(String, String, Line)>,
    /// The subgraphs that are open, and the one in which each node was labelled or first named.
    open: Vec<Line>,
    lanes: HashMap<String, Line>,
    /// In a mind map, the way from the root to the last node: each one's indent and key.
    trail: Vec<(usize, String)>,
}

impl Sketch {
    fn node(&mut self, key: &str, shape: NodeShape, label: Option<Line>) {
        if let Some(lane) =
            self.open.last().filter(|_| label.is_some() || !self.lanes.contains_key(key))
        {
            self.lanes.insert(key.to_owned(), lane.clone());
        }
        let parts = |label: &Line| {
            let at = label.text.find("<br");
            let end = at.and_then(|at| Some(at + label.text[at..].find('>')? + 1));
            match at.zip(end) {
                Some((at, end)) => {
                    vec![label.slice(0..at).trimmed(), label.slice(end..label.text.len()).trimmed()]
                }
                None => vec![label.trimmed(), Line::default()],
            }
        };
        match (self.nodes.iter_mut().find(|(own, ..)| own == key), label) {
            (Some(known), Some(label)) => (known.1, known.2) = (shape, parts(&label)),
            (Some(_), None) => {}
            (None, label) => self.nodes.push((
                key.to_owned(),
                shape,
                parts(&label.unwrap_or_else(|| Line::plain(key))),
            )),
        }
    }

    fn flow(&mut self, line: &Line) {
        let (mut from, mut group, mut label) = (Vec::new(), Vec::<String>::new(), Line::default());
        for token in TOKEN.captures_iter(&line.text) {
            let part = |names: [&str; 2]| {
                names.iter().find_map(|name| token.name(name)).map(|part| line.slice(part.range()))
            };
            let Some(key) = token.name("id").map(|key| key.as_str()) else {
                (from, label) =
                    (std::mem::take(&mut group), part(["label", "on"]).unwrap_or_default());
                continue;
            };
            let shape = match token.name("open").map(|open| open.as_str()) {
                Some("{") => NodeShape::Decision,
                Some("((") => NodeShape::Person,
                _ => NodeShape::Step,
            };
            self.node(key, shape, part(["quoted", "bare"]));
            self.edges
                .extend(from.iter().map(|from| (from.clone(), key.to_owned(), label.clone())));
            group.push(key.to_owned());
        }
    }

    /// A line of a mind map hangs from the last one that is indented less.
    fn branch(&mut self, line: &Line, indent: usize) {
        let Some(words) =
            BRANCH.captures(&line.text).and_then(|found| found.get(1).or(found.get(2)))
        else {
            return;
        };
        let key = format!("n{}", self.nodes.len() + 1);
        self.trail.retain(|(own, _)| *own < indent);
        let parent = self.trail.last().map(|(_, parent)| parent.clone());
        self.node(
            &key,
            if parent.is_some() { NodeShape::Step } else { NodeShape::Person },
            Some(line.slice(words.range())),
        );
        self.edges.extend(parent.map(|parent| (parent, key.clone(), Line::default())));
        self.trail.push((indent, key));
    }

    fn task(&mut self, line: &Line) {
        let key = format!("n{}", self.nodes.len() + 1);
        self.event(line);
        self.edges.clear();
        self.lanes.extend(self.open.last().map(|lane| (key, lane.clone())));
    }

    fn event(&mut self, line: &Line) {
        let Some(at) = line.text.find(" : ").map(|at| at + 1).or_else(|| line.text.find(':'))
        else {
            return;
        };
        let key = format!("n{}", self.nodes.len() + 1);
        self.edges.extend(
            self.nodes.last().map(|(last, ..)| (last.clone(), key.clone(), Line::default())),
        );
        let parts = [0..at, at + 1..line.text.len()].map(|range| line.slice(range).trimmed());
        self.nodes.push((key, NodeShape::Step, parts.into()));
    }
}

impl Checker<'_> {
    /// `None` if it has no node, or more than a diagram may.
    pub(super) fn diagram(&mut self, id: &str, code: &Line) -> Option<Diagram> {
        let (lines, mut sketch) = (code.split('\n'), Sketch::default());
        let says = |words: &str| lines.iter().any(|line| line.text.starts_with(words));
        let kind = match () {
            () if says("timeline") => DiagramKind::Timeline,
            () if says("gantt") => DiagramKind::Gantt,
            () if says("mindmap") || says("%% mindmap") => DiagramKind::MindMap,
            () if !says("flowchart") && !says("graph") => return None,
            () if says("%% architecture") => DiagramKind::Architecture,
            () if says("%% owners") => DiagramKind::Ownership,
            () => DiagramKind::Flow,
        };
        let indents = code.text.split('\n').map(|line| line.len() - line.trim_start().len());
        for (line, indent) in
            lines.iter().zip(indents).filter(|(line, _)| !IGNORED.is_match(&line.text))
        {
            let named = |by: &Regex| Some(line.slice(by.captures(&line.text)?.get(1)?.range()));
            match named(&TITLE) {
                Some(title) => sketch.title = title,
                None if let Some(lane) = named(&SUBGRAPH) => sketch.open.push(lane),
                None if matches!(line.text.trim_end_matches(';'), "end" | "subgraph") => {
                    drop(sketch.open.pop())
                }
                None if says("mindmap") => sketch.branch(line, indent),
                None if kind == DiagramKind::Timeline => sketch.event(line),
                None if kind == DiagramKind::Gantt => sketch.task(line),
                None => sketch.flow(line),
            }
            if sketch.nodes.len() > DIAGRAM_NODES || sketch.edges.len() > DIAGRAM_NODES * 4 {
                return None;
            }
        }
        let rows: Vec<_> = sketch.nodes.iter().map(|(.., parts)| parts.clone()).collect();
        let mut diagram = Diagram {
            id: id.to_owned(),
            kind,
            title: self.line(&sketch.title),
            nodes: Vec::new(),
            edges: Vec::new(),
            sketch: None,
        };
        for (from, to, label) in &sketch.edges {
            let label = Some(self.plain(label)).filter(|label| !label.is_empty());
            diagram.edges.push(Edge {
                from: format!("{id}{from}"),
                to: format!("{id}{to}"),
                label,
            });
        }
        for ((key, shape, parts), texts) in sketch.nodes.iter().zip(self.rows(&rows, &[])) {
            // A node outlives its detail.
            let texts = texts.unwrap_or_else(|| vec![self.line(&parts[0]), Text::default()]);
            let (id, facts) =
                (format!("{id}{key}"), texts.iter().flat_map(Text::facts).cloned().collect());
            match <[Text; 2]>::try_from(texts) {
                Ok([label, detail]) if !label.is_empty() => {
                    let lane = sketch
                        .lanes
                        .get(key)
                        .map(|lane| self.plain(lane))
                        .filter(|lane| !lane.is_empty());
                    diagram.nodes.push(Node { id, shape: *shape, label, detail, lane, facts })
                }
                _ => diagram.remove(&id),
            }
        }
        (!diagram.nodes.is_empty()).then_some(diagram)
    }
}
