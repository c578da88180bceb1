//! Each kind of shape as marks.

use super::{Drawing, Mark, Step};
use crate::palette::Color;
use crate::scene::{Anchor, Connector, Form, Icon, Panel, Point, Rect, Shape, Stroke, Table};
use crate::text::{Align, Block, Line, Run};

/// How far along a quarter circle's tangents its Bézier handles lie.
const KAPPA: f32 = 0.5523;
const CORNER_RADIUS: f32 = 10.0;
const ARROW_LENGTH: f32 = 8.0;

impl Drawing {
    pub(super) fn shape(&mut self, shape: &Shape) {
        match shape {
            Shape::Panel(panel) => self.panel(panel),
            Shape::Connector(connector) => self.connector(connector),
            Shape::Table(table) => self.table(table),
            Shape::Chart(chart) => self.chart(chart),
            Shape::Icon(rect, icon, color) => self.icon(*rect, icon, *color),
            Shape::Picture(rect, picture) => {
                self.marks.push(Mark::Picture { rect: *rect, picture: picture.clone() })
            }
        }
    }

    fn panel(&mut self, panel: &Panel) {
        let rect = panel.rect;
        if panel.fill.is_some() || panel.stroke.is_some() {
            let steps = match panel.form {
                Form::Rectangle => rounded(rect, (0.0, 0.0)),
                Form::Ellipse => rounded(rect, (rect.w / 2.0, rect.h / 2.0)),
                Form::Pill => rounded(rect, (rect.h.min(rect.w) / 2.0, rect.h.min(rect.w) / 2.0)),
                Form::Decision | Form::Diamond => {
                    let corners =
                        panel.corners().into_iter().map(|(x, y)| (rect.x + x, rect.y + y));
                    polygon(&corners.collect::<Vec<_>>())
                }
            };
            self.marks.push(Mark::Path { steps, fill: panel.fill, stroke: panel.stroke });
        }
        self.text(&panel.text, panel.text_area(), panel.anchor);
    }

    pub(super) fn text(&mut self, block: &Block, area: Rect, anchor: Anchor) {
        let mut y = match anchor {
            Anchor::Top => area.y,
            Anchor::Middle => area.center().1 - block.height() / 2.0,
            Anchor::Bottom => area.bottom() - block.height(),
        };
        for para in &block.paras {
            let x = match para.align {
                Align::Left => area.x + para.indent,
                Align::Center => area.center().0,
                Align::Right => area.right(),
            };
            y += para.gap;
            if let Some(number) = para.number {
                let run = Run::new(format!("{number}."), para.size, true, Color::Accent);
                self.marks.push(Mark::Text {
                    at: (area.x, y + para.ascent()),
                    align: Align::Left,
                    line: Line(vec![run]),
                });
            }
            for line in &para.lines {
                let at = (x, y + para.ascent());
                self.marks.push(Mark::Text { at, align: para.align, line: line.clone() });
                y += para.leading;
            }
        }
    }

    fn connector(&mut self, connector: &Connector) {
        let points = &connector.points[..];
        let [.., before, tip] = *points else { return };
        let mut steps = vec![Step::Move(points[0])];
        for bend in points.windows(3) {
            let radius =
                CORNER_RADIUS.min(distance(bend[0], bend[1]).min(distance(bend[1], bend[2])) / 2.0);
            steps.push(Step::Line(toward(bend[1], bend[0], radius)));
            steps.push(Step::Curve([bend[1], bend[1], toward(bend[1], bend[2], radius)]));
        }
        let base = toward(tip, before, ARROW_LENGTH);
        steps.push(Step::Line(if connector.arrow { base } else { tip }));
        self.marks.push(Mark::Path { steps, fill: None, stroke: Some(connector.stroke) });
        if connector.arrow {
            let (dx, dy) = ((tip.1 - base.1) / 2.0, (base.0 - tip.0) / 2.0);
            let steps = polygon(&[tip, (base.0 + dx, base.1 + dy), (base.0 - dx, base.1 - dy)]);
            self.marks.push(Mark::Path { steps, fill: Some(connector.stroke.color), stroke: None });
        }
    }

    fn table(&mut self, table: &Table) {
        let mut rules = Vec::new();
        let mut rest = table.rect;
        for row in &table.rows {
            let mut band;
            (band, rest) = rest.split_top(row.height, 0.0);
            rules.push(Mark::rule((band.x, rest.y), (band.right(), rest.y), row.rule));
            for ((cell, fill), width) in row.cells.iter().zip(&row.fills).zip(&table.columns) {
                let area;
                (area, band) = band.split_left(*width, 0.0);
                // Without the overlap, a viewer shows a hairline between two cells.
                self.marks.extend(fill.map(|fill| Mark::block(area.inset(-0.3, 0.0), fill)));
                self.text(cell, area.inset(table.padding, 0.0), Anchor::Middle);
            }
        }
        self.marks.extend(rules);
    }

    fn icon(&mut self, rect: Rect, icon: &Icon, color: Color) {
        let steps = icon.steps.clone();
        let mark =
            Mark::Path { steps, fill: None, stroke: Some(Stroke::solid(color, Icon::STROKE)) };
        self.marks.push(mark.moved((rect.x, rect.y), rect.w / Icon::SIZE));
    }
}

fn distance(a: Point, b: Point) -> f32 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

fn toward(from: Point, to: Point, length: f32) -> Point {
    let share = length / distance(from, to).max(0.01);
    (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
}

fn polygon(corners: &[Point]) -> Vec<Step> {
    let sides = corners[1..].iter().copied().map(Step::Line);
    [Step::Move(corners[0])].into_iter().chain(sides).chain([Step::Close]).collect()
}

pub(super) fn rounded(rect: Rect, (rx, ry): Point) -> Vec<Step> {
    let (left, top, right, bottom) = (rect.x, rect.y, rect.right(), rect.bottom());
    if rx == 0.0 {
        return polygon(&[(left, top), (right, top), (right, bottom), (left, bottom)]);
    }
    let corners = [
        ((right - rx, top), (right, top), (right, top + ry)),
        ((right, bottom - ry), (right, bottom), (right - rx, bottom)),
        ((left + rx, bottom), (left, bottom), (left, bottom - ry)),
        ((left, top + ry), (left, top), (left + rx, top)),
    ];
    let mut steps = vec![Step::Move((left + rx, top))];
    for (from, corner, to) in corners {
        let handle = |end: Point| toward(end, corner, distance(end, corner) * KAPPA);
        steps.extend([Step::Line(from), Step::Curve([handle(from), handle(to), to])]);
    }
    steps.push(Step::Close);
    steps
}
