//! Diagrams as pictures and as Mermaid.

mod board;
mod gantt;
pub mod graph;
mod mermaid;
mod placement;
pub mod sketch;

use askama::Template;
use domain::content::Diagram;
use domain::content::DiagramKind;

pub use self::board::board;
pub use self::mermaid::mermaid;
use crate::RenderError;
use crate::draw::Drawing;
use crate::draw::svg::Svg;
use crate::palette::Color;
use crate::scene::{Anchor, Rect, Scene};
use crate::text::{Para, fit};
use crate::view::View;
use crate::wording::Label;

const MARGIN: f32 = 40.0;
const NARROWEST: f32 = 640.0;

/// The graph alone, for a document that gives it a caption.
pub fn drawing(view: &View, diagram: &Diagram) -> Drawing {
    let lay_out = if diagram.figures().is_empty() { graph::scene } else { sketch::scene };
    Drawing::of(&lay_out(view, diagram))
}

/// The title, then every link in words, for readers who cannot see the picture.
pub fn description(view: &View, diagram: &Diagram) -> String {
    let labels: Vec<String> = diagram.nodes.iter().map(|node| view.plain(&node.label)).collect();
    let links = graph::links(diagram)
        .into_iter()
        .map(|link| format!("{} → {}", labels[link.from], labels[link.to]))
        .chain(sketch::remarks(view, diagram));
    let tasks = diagram.nodes.iter().zip(&labels).filter(|_| diagram.kind == DiagramKind::Gantt);
    let links =
        links.chain(tasks.map(|(node, label)| format!("{label} {}", view.plain(&node.detail))));
    let links = links.collect::<Vec<_>>().join(&view.say(Label::Semicolon));
    format!("{}{}{links}", view.plain(&diagram.title), view.say(Label::Colon))
}

/// All diagrams on one sheet, each under its title and over its source line.
pub fn svg(view: &View, diagrams: &[Diagram]) -> Result<String, RenderError> {
    let graphs: Vec<Drawing> = diagrams.iter().map(|diagram| drawing(view, diagram)).collect();
    let width = graphs.iter().map(|graph| graph.width).fold(NARROWEST, f32::max);
    let mut sheet = Scene::new(width + 2.0 * MARGIN, MARGIN, Color::Surface);
    let write = |sheet: &mut Scene, paras: &[Para], space_after: f32| {
        let area = Rect::new(MARGIN, sheet.height, width, fit(paras, width, f32::MAX).height());
        sheet.text(area, Anchor::Top, paras);
        sheet.height += area.h + space_after;
        area
    };
    let mut origins = Vec::new();
    for (diagram, graph) in diagrams.iter().zip(&graphs) {
        let kind = Some(view.say(Label::Diagram(diagram.kind)))
            .filter(|kind| *kind != view.plain(&diagram.title));
        let heading = [
            Para::new(kind.unwrap_or_default(), 12.0, Color::Accent).bold(),
            Para::new(view.rich(&diagram.title), 24.0, Color::Ink).bold().gap(4.0),
        ];
        write(&mut sheet, &heading, 16.0);
        origins.push((MARGIN + (width - graph.width) / 2.0, sheet.height));
        sheet.height += graph.height + 16.0;
        let sources = view.source_line(&view.citations.of_facts(diagram.facts()));
        let area = write(&mut sheet, &[Para::new(sources, 12.0, Color::Muted)], 36.0);
        sheet.rule(area, area.bottom() + 16.0, Color::Rule, 1.0);
    }
    write(&mut sheet, &[Para::new(view.byline(), 12.0, Color::Muted)], MARGIN - 12.0);

    let mut drawing = Drawing::of(&sheet);
    graphs.into_iter().zip(origins).for_each(|(graph, origin)| drawing.place(graph, origin, 1.0));
    Ok(Svg { drawing, theme: view.paper_theme(), title: view.title(), locale: view.locale() }
        .render()?)
}
