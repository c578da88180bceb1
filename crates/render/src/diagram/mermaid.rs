//! Diagrams as one Mermaid flowchart. Several become its subgraphs. A schedule alone is a Gantt chart.

use askama::Template;
use domain::content::{Diagram, DiagramKind, Node, NodeShape, days_in};
use jiff::civil::Date;

use super::graph::{Link, caveat, links};
use crate::RenderError;
use crate::text::clean;
use crate::view::View;

#[derive(Template)]
#[template(path = "render/diagram.mmd", escape = "none")]
struct Mermaid<'a> {
    view: &'a View<'a>,
    diagrams: &'a [Diagram],
}

#[derive(Template)]
#[template(path = "render/gantt.mmd", escape = "none")]
struct Gantt<'a> {
    view: &'a View<'a>,
    diagram: &'a Diagram,
}

impl Gantt<'_> {
    /// This syntax has no escapes. Tasks are numbered, lest a name be taken for a keyword.
    fn words(&self, text: &str) -> String {
        let wide = |c: char| match ":;#%<>".contains(c) {
            true => char::from_u32(u32::from(c) + 0xFEE0).unwrap_or(' '),
            false => c,
        };
        clean(text).chars().map(wide).collect()
    }

    /// The first day, and the day after the last.
    fn days(&self, node: &Node) -> Option<(Date, Option<Date>)> {
        let days = days_in(&node.detail, self.view.brief);
        let first = *days.first()?;
        Some((
            first,
            days.get(1).filter(|last| **last > first).and_then(|last| last.tomorrow().ok()),
        ))
    }
}

pub fn mermaid(view: &View, diagrams: &[Diagram]) -> Result<String, RenderError> {
    if let [diagram @ Diagram { kind: DiagramKind::Gantt, .. }] = diagrams {
        let gantt = Gantt { view, diagram };
        if diagram.nodes.iter().all(|node| gantt.days(node).is_some()) {
            return Ok(gantt.render()? + "\n");
        }
    }
    Ok(Mermaid { view, diagrams }.render()? + "\n")
}

impl Mermaid<'_> {
    fn direction(&self, diagram: &Diagram) -> &'static str {
        if diagram.kind.is_tree() || diagram.nodes.len() <= 5 { "LR" } else { "TB" }
    }

    fn links<'d>(&self, diagram: &'d Diagram) -> Vec<Link<'d>> {
        links(diagram)
    }

    /// Each with the positions of its nodes.
    fn lanes<'d>(&self, diagram: &'d Diagram) -> Vec<(&'d str, Vec<usize>)> {
        let mut lanes: Vec<(&str, Vec<usize>)> = Vec::new();
        for (name, at) in
            diagram.nodes.iter().zip(0..).filter_map(|(node, at)| Some((node.lane.as_deref()?, at)))
        {
            match lanes.iter_mut().find(|(own, _)| *own == name) {
                Some((_, nodes)) => nodes.push(at),
                None => lanes.push((name, vec![at])),
            }
        }
        lanes
    }

    fn remarks(&self, diagram: &Diagram) -> Vec<String> {
        super::sketch::remarks(self.view, diagram)
    }

    fn label(&self, node: &Node) -> String {
        let word = caveat(self.view, node);
        let lines =
            [self.view.plain(&node.label), self.view.plain(&node.detail)].into_iter().chain(word);
        let lines: Vec<String> =
            lines.filter(|line| !line.is_empty()).map(|line| self.escape(&line)).collect();
        if lines.is_empty() { " ".to_owned() } else { lines.join("<br/>") }
    }

    /// Entity codes for what would end a string, or start HTML, Markdown, a directive or a formula.
    fn escape(&self, text: &str) -> String {
        let mut escaped = String::new();
        for c in clean(text).chars() {
            let is_doubled = matches!(c, '%' | '$') && escaped.ends_with(c);
            if is_doubled || "\"#&<>`\\|*_{}".contains(c) {
                escaped.push_str(&format!("#{};", u32::from(c)));
            } else {
                escaped.push(c);
            }
        }
        escaped
    }
}
