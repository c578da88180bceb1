//! A chart as marks.

use std::f64::consts::{FRAC_PI_2, TAU};

use kurbo::{Arc, PathEl};

use super::shapes::rounded;
use super::{Drawing, Mark};
use crate::palette::Color;
use crate::scene::{Anchor, CELL_PADDING, Chart, Plot, Point, Rect, Series, Step, Stroke};
use crate::text::{Align, Line, Run};

const LABEL_GAP: f32 = 6.0;

impl Drawing {
    pub(super) fn chart(&mut self, chart: &Chart) {
        let plot = chart.plot;
        for value in chart.grid() {
            let y = chart.along(value);
            self.marks.push(Mark::rule(
                (plot.x, y),
                (plot.right(), y),
                Stroke::solid(Color::Rule, 0.75),
            ));
            let run =
                Run::new(chart.grid_notation().write(value), chart.text_size, false, Color::Muted);
            self.label((plot.x - LABEL_GAP, y), Align::Right, &run);
        }
        match chart.kind {
            Plot::Bars { .. } | Plot::Columns { .. } => self.bars(chart),
            Plot::Line => chart.series.iter().for_each(|series| self.polyline(chart, series)),
            Plot::Donut => self.donut(chart),
        }
        for (at, label) in chart.labels.iter().enumerate() {
            let band = chart.band(at);
            if chart.is_sideways() {
                let place =
                    Rect { x: chart.rect.x, w: plot.x - chart.rect.x - CELL_PADDING, ..band };
                self.text(label, place, Anchor::Middle);
            } else {
                self.text(label, Rect { y: plot.bottom() + LABEL_GAP, ..band }, Anchor::Top);
            }
        }
    }

    /// Centred on that height.
    fn label(&mut self, (x, y): Point, align: Align, run: &Run) {
        self.marks.push(Mark::Text {
            at: (x, y + run.size * 0.37),
            align,
            line: Line(vec![run.clone()]),
        });
    }

    fn bars(&mut self, chart: &Chart) {
        for (position, series) in chart.series.iter().enumerate() {
            for (at, datum) in series.data.iter().enumerate() {
                let Some((bar, color)) = chart.bar(position, at).zip(datum.color.or(series.color))
                else {
                    continue;
                };
                self.marks.push(Mark::block(bar, color));
                let Some(run) = &datum.label else { continue };
                let ((x, y), reach) = (bar.center(), LABEL_GAP + run.size / 2.0);
                let (place, align) = match (chart.is_sideways(), datum.value < Some(0.0)) {
                    _ if chart.is_stacked() => ((x, y), Align::Center),
                    (true, false) => ((bar.right() + LABEL_GAP, y), Align::Left),
                    (true, true) => ((bar.x - LABEL_GAP, y), Align::Right),
                    (false, false) => ((x, bar.y - reach), Align::Center),
                    (false, true) => ((x, bar.bottom() + reach), Align::Center),
                };
                self.label(place, align, run);
            }
        }
        let (plot, zero, axis) =
            (chart.plot, chart.along(chart.range.0.max(0.0)), Stroke::solid(Color::Control, 1.0));
        match chart.kind {
            Plot::Bars { stacked: true } => {}
            Plot::Bars { .. } => {
                self.marks.push(Mark::rule((zero, plot.y), (zero, plot.bottom()), axis))
            }
            _ => self.marks.push(Mark::rule((plot.x, zero), (plot.right(), zero), axis)),
        }
    }

    fn polyline(&mut self, chart: &Chart, series: &Series) {
        let points =
            series.data.iter().enumerate().map(|(at, datum)| Some(chart.point(at, datum.value?)));
        let points: Vec<Option<Point>> = points.collect();
        let step = |(at, point): (usize, &Option<Point>)| match points[..at].last() {
            Some(Some(_)) => point.map(Step::Line),
            _ => point.map(Step::Move),
        };
        let steps = points.iter().enumerate().filter_map(step).collect();
        self.marks.push(Mark::Path {
            steps,
            fill: None,
            stroke: series.color.map(|color| {
                if chart.is_limit(series) {
                    Stroke::dashed(color, 1.5)
                } else {
                    Stroke::solid(color, 2.5)
                }
            }),
        });
        for (datum, (x, y)) in
            series.data.iter().zip(points).filter_map(|(datum, point)| Some((datum, point?)))
        {
            if datum.color.is_some() {
                let steps = rounded(Rect::around((x, y), 9.0, 9.0), (4.5, 4.5));
                self.marks.push(Mark::Path { steps, fill: datum.color, stroke: None });
            }
            if let Some(run) = &datum.label {
                let reach = LABEL_GAP + 3.0 + run.size / 2.0;
                self.label(
                    (x, if datum.is_under { y + reach } else { y - reach }),
                    Align::Center,
                    run,
                );
            }
        }
    }

    /// Clockwise from the top.
    fn donut(&mut self, chart: &Chart) {
        let data = || chart.series.iter().flat_map(|series| &series.data);
        let total: f64 = data().filter_map(|datum| datum.value).sum();
        let (center, outer) = (chart.plot.center(), chart.plot.w.min(chart.plot.h) / 2.0);
        let on = |radius: f32, angle: f64| {
            (center.0 + radius * angle.cos() as f32, center.1 + radius * angle.sin() as f32)
        };
        let arc = |radius: f32, start: f64, sweep: f64| {
            let (middle, radius) = ((f64::from(center.0), f64::from(center.1)), f64::from(radius));
            Arc::new(middle, (radius, radius), start, sweep, 0.0).append_iter(0.05).filter_map(
                |element| match element {
                    PathEl::CurveTo(first, second, to) => {
                        Some(Step::Curve([first, second, to].map(|at| (at.x as f32, at.y as f32))))
                    }
                    _ => None,
                },
            )
        };
        let (mut start, inner) = (-FRAC_PI_2, outer * Chart::HOLE);
        for datum in data().filter(|datum| datum.value > Some(0.0)) {
            let sweep = TAU * datum.value.unwrap_or_default() / total;
            let mut steps = vec![Step::Move(on(outer, start))];
            steps.extend(arc(outer, start, sweep).chain([Step::Line(on(inner, start + sweep))]));
            steps.extend(arc(inner, start + sweep, -sweep).chain([Step::Close]));
            self.marks.push(Mark::Path {
                steps,
                fill: datum.color,
                stroke: Some(Stroke::solid(Color::Surface, 2.0)),
            });
            if let Some(run) = &datum.label {
                self.label(on(inner.midpoint(outer), start + sweep / 2.0), Align::Center, run);
            }
            start += sweep;
        }
    }
}
