//! Moving shapes that were laid out for one area into another.

use super::{Form, Point, Rect, Scene, Shape};
use crate::text::Block;

const SMALLEST_TEXT: f32 = 9.0;

impl Scene {
    /// Lines stay broken where they were. Text shrinks with the tighter side, and takes up `slack` of
    /// its old share of the width at most.
    pub fn refit(&mut self, first: usize, from: Rect, to: Rect, slack: f32) {
        let (across, down) = (to.w / from.w, to.h / from.h);
        let zoom = (across * slack).min(down).min(1.0);
        let point = |(x, y): Point| (to.x + (x - from.x) * across, to.y + (y - from.y) * down);
        let rect =
            |old: Rect| Rect::between(point((old.x, old.y)), point((old.right(), old.bottom())));
        for shape in &mut self.shapes[first..] {
            match shape {
                Shape::Panel(panel) => {
                    let (old, new, round) = (panel.rect, rect(panel.rect), across.min(down));
                    panel.rect = match panel.form {
                        Form::Ellipse | Form::Diamond => {
                            Rect::around(new.center(), old.w * round, old.h * round)
                        }
                        _ => new,
                    };
                    panel.padding = (panel.padding.0 * across, panel.padding.1 * down);
                    resize(&mut panel.text, zoom);
                }
                Shape::Connector(connector) => {
                    connector.points.iter_mut().for_each(|each| *each = point(*each));
                }
                Shape::Table(table) => {
                    (table.rect, table.padding) = (rect(table.rect), table.padding * across);
                    table.columns.iter_mut().for_each(|width| *width *= across);
                    for row in &mut table.rows {
                        row.height *= down;
                        row.cells.iter_mut().for_each(|cell| resize(cell, zoom));
                    }
                }
                Shape::Picture(place, _) | Shape::Icon(place, ..) => {
                    let round = across.min(down);
                    *place = Rect::around(rect(*place).center(), place.w * round, place.h * round);
                }
                Shape::Chart(chart) => {
                    (chart.rect, chart.plot) = (rect(chart.rect), rect(chart.plot));
                    chart.labels.iter_mut().for_each(|label| resize(label, zoom));
                    chart.text_size = sized(chart.text_size, zoom);
                    let data = chart.series.iter_mut().flat_map(|series| &mut series.data);
                    data.filter_map(|datum| datum.label.as_mut())
                        .for_each(|run| run.size = sized(run.size, zoom));
                }
            }
        }
    }
}

/// To half points, which is what people can choose when they edit.
fn sized(size: f32, zoom: f32) -> f32 {
    ((size * zoom * 2.0).floor() / 2.0).max(SMALLEST_TEXT)
}

fn resize(block: &mut Block, zoom: f32) {
    for para in &mut block.paras {
        (para.size, para.leading) = (sized(para.size, zoom), para.leading * zoom);
        (para.gap, para.indent) = (para.gap * zoom, para.indent * zoom);
        let runs = para.lines.iter_mut().flat_map(|line| &mut line.0);
        runs.for_each(|run| run.size = sized(run.size, zoom));
    }
}
