//! A chart on a whiteboard, which has only boxes and the lines between them.

use domain::content::page::{Board, Connector, End, Outline, Shape, Words};
use domain::content::{Exhibit, Layout, Slide};

use crate::palette::Color;
use crate::scene::{self, Chart, Plot, Rect};
use crate::slides;
use crate::view::View;

/// A whiteboard sets its text larger, and pads it.
const ZOOM: f32 = 1.6;
const LABEL_HEIGHT: f32 = 20.0;

/// What cannot be made of boxes is drawn as bars. `None` if its rows do not suit those.
pub fn board(view: &View, slide: &Slide) -> Option<Board> {
    let is_boxes = matches!(slide.layout, Layout::Columns | Layout::Line | Layout::Waterfall);
    let slide =
        Slide { layout: if is_boxes { slide.layout } else { Layout::Chart }, ..slide.clone() };
    Exhibit::of(&slide, view.brief).check(slide.layout).ok()?;
    let mut drawer = Drawer { view, board: Board { shapes: Vec::new(), connectors: Vec::new() } };
    for shape in &slides::exhibit(view, &slide).shapes {
        match shape {
            scene::Shape::Chart(chart) => drawer.chart(chart),
            // A board's text has one colour, so a legend gives way to the names that `chart` sets.
            scene::Shape::Panel(panel) if !panel.text.plain().contains('■') => {
                let ink = panel.text.lines().flat_map(|line| &line.0).next().map(|run| run.color);
                drawer.label(panel.rect, &panel.text.plain(), ink.unwrap_or(Color::Ink));
            }
            _ => {}
        }
    }
    Some(drawer.board)
}

struct Drawer<'a> {
    view: &'a View<'a>,
    board: Board,
}

impl Drawer<'_> {
    fn add(&mut self, outline: Outline, rect: Rect, fill: Color, words: &str, ink: Color) -> usize {
        let rgb = |color: Color| color.rgb(self.view.paper_theme());
        self.board.shapes.push(Shape {
            outline,
            origin: (rect.x * ZOOM, rect.y * ZOOM),
            size: ((rect.w * ZOOM).max(2.0), (rect.h * ZOOM).max(2.0)),
            lines: vec![vec![Words { text: words.to_owned(), ..Words::default() }]],
            fill: rgb(fill),
            border: rgb(fill),
            ink: rgb(ink),
        });
        self.board.shapes.len() - 1
    }

    fn label(&mut self, rect: Rect, words: &str, ink: Color) {
        if !words.is_empty() {
            self.add(Outline::Rectangle, rect, Color::Surface, words, ink);
        }
    }

    fn chart(&mut self, chart: &Chart) {
        let (rect, plot) = (chart.rect, chart.plot);
        for (at, label) in chart.labels.iter().enumerate() {
            let band = chart.band(at);
            let place = match chart.is_sideways() {
                true => Rect { x: rect.x, w: plot.x - rect.x - 2.0, ..band },
                false => Rect::around(
                    (band.center().0, plot.bottom() + 18.0),
                    band.w.max(label.width() + 12.0),
                    28.0,
                ),
            };
            self.label(place, &label.plain(), Color::Body);
        }
        let shown = || chart.series.iter().filter_map(|series| Some((&series.name, series.color?)));
        for (at, (name, color)) in
            shown().enumerate().filter(|_| !chart.is_stacked() && chart.series.len() > 1)
        {
            let ink =
                if matches!(color, Color::Pale | Color::Rule) { Color::Ink } else { Color::White };
            self.add(
                Outline::Rectangle,
                Rect::new(rect.x + 128.0 * at as f32, 2.0, 120.0, 24.0),
                color,
                name,
                ink,
            );
        }
        (0..chart.series.len()).for_each(|series| self.series(chart, series));
    }

    fn series(&mut self, chart: &Chart, position: usize) {
        let (series, mut last) = (&chart.series[position], None);
        for (at, datum) in series.data.iter().enumerate() {
            let before = last.take();
            let (Some(value), Some(color)) = (datum.value, datum.color.or(series.color)) else {
                continue;
            };
            let (outline, rect) = match chart.bar(position, at).filter(|_| chart.kind != Plot::Line)
            {
                Some(bar) => (Outline::Rectangle, bar),
                None => (Outline::Pill, Rect::around(chart.point(at, value), 9.0, 9.0)),
            };
            if let Some(run) = &datum.label {
                let ((x, y), width) = (rect.center(), run.width() / ZOOM + 14.0);
                let (across, down) =
                    ((rect.w + width) / 2.0 + 1.0, (rect.h + LABEL_HEIGHT) / 2.0 + 1.0);
                let way = if datum.is_under || value < 0.0 && chart.kind != Plot::Line {
                    -1.0
                } else {
                    1.0
                };
                let center =
                    if chart.is_sideways() { (x + way * across, y) } else { (x, y - way * down) };
                self.label(Rect::around(center, width, LABEL_HEIGHT), &run.text, run.color);
            }
            if chart.is_stacked() && value == 0.0 {
                continue;
            }
            let shape = self.add(outline, rect, color, "", color);
            last = (chart.kind == Plot::Line).then_some(shape);
            self.board.connectors.extend(before.map(|from| Connector {
                from: End { shape: from, at: (1.0, 0.5) },
                to: End { shape, at: (0.0, 0.5) },
                straight: true,
                label: String::new(),
                color: series.color.unwrap_or(color).rgb(self.view.paper_theme()),
                dashed: false,
                arrow: false,
            }));
        }
    }
}
