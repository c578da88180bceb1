//! Diagrams as one Mermaid flowchart. Several become its subgraphs.

use askama::Template;
use domain::content::{Diagram, Node, NodeShape};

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

pub fn mermaid(view: &View, diagrams: &[Diagram]) -> Result<String, RenderError> {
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
