//! Nothing leaves its box or its page, and nothing covers anything else.

use domain::content::{DiagramKind, Layout, Text};
use domain::facts::Kind;
use domain::language::Language;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::build::{NO_ITEMS, Sample, flow};
use super::{chinese, english, extremes, written};
use crate::draw::Mark;
use crate::scene::{CELL_PADDING, Plot, Rect, Role, Scene, Shape};
use crate::text::Block;
use crate::view::View;
use crate::{diagram, misfits, slides};

pub fn scenes(sample: &Sample) -> Vec<Scene> {
    slides::scenes(
        &View::new(&sample.brief, &sample.content),
        sample.content.deck.as_ref().unwrap(),
    )
}

fn assert_fits(text: &Block, area: Rect, cut: &[String]) {
    assert!(
        text.is_empty() || (text.width() <= area.w && text.height() <= area.h + 0.01),
        "{:?} overflows {area:?}",
        text.plain()
    );
    let least = if cut.is_empty() { 11.0 } else { 8.0 };
    assert!(
        text.lines().flat_map(|line| &line.0).all(|run| run.size >= least),
        "{:?} is too small",
        text.plain()
    );
}

pub fn assert_tidy(scene: &Scene) {
    let page = Rect::new(0.0, 0.0, scene.width, scene.height);
    let mut taken: Vec<Rect> = Vec::new();
    for shape in &scene.shapes {
        let rect = match shape {
            Shape::Panel(panel) if panel.text.is_empty() => continue,
            Shape::Panel(panel) => {
                assert_fits(&panel.text, panel.text_area(), &scene.cut);
                if panel.role == Role::Annotation {
                    assert!(page.contains(panel.rect), "{shape:?} leaves the page");
                    continue;
                }
                panel.rect
            }
            Shape::Table(table) => {
                for row in &table.rows {
                    let area =
                        |width: &f32| Rect::new(0.0, 0.0, width - 2.0 * CELL_PADDING, row.height);
                    row.cells
                        .iter()
                        .zip(&table.columns)
                        .for_each(|(cell, width)| assert_fits(cell, area(width), &scene.cut));
                }
                table.rect
            }
            Shape::Chart(chart) => {
                assert!(
                    chart.rect.contains(chart.plot) && chart.plot.w > 0.0 && chart.plot.h > 0.0,
                    "{chart:?}"
                );
                let data = chart.series.iter().flat_map(|series| &series.data);
                let stack = |at: usize| {
                    chart.series.iter().filter_map(|series| series.data[at].value).sum()
                };
                // An axis that is cut off holds each stack, though not each of its parts.
                let values: Vec<f64> = match chart.is_stacked() && chart.range.0 > 0.0 {
                    true => (0..chart.categories.len()).map(stack).collect(),
                    false => data.filter_map(|datum| datum.value).collect(),
                };
                let is_within = |value: f64| {
                    chart.kind == Plot::Donut || (chart.range.0..=chart.range.1).contains(&value)
                };
                assert!(
                    chart.range.0 < chart.range.1 && values.into_iter().all(is_within),
                    "{chart:?}"
                );
                chart.rect
            }
            Shape::Picture(rect, _) | Shape::Icon(rect, ..) => *rect,
            Shape::Connector(line) => {
                assert!(
                    line.points.iter().all(|point| page.contains(Rect::around(*point, 0.0, 0.0))),
                    "{line:?}"
                );
                continue;
            }
        };
        assert!(page.contains(rect), "{shape:?} leaves the page");
        assert!(!taken.iter().any(|other| other.overlaps(rect)), "{shape:?} overlaps");
        taken.push(rect);
    }
}

#[test]
fn ordinary_decks_fit_without_a_cut() {
    for sample in [chinese::sample(), english::sample(), written::chinese(), written::english()] {
        scenes(&sample).iter().for_each(assert_tidy);
        assert_eq!(misfits(&sample.brief, &sample.content), []);
    }
}

#[test]
fn no_text_however_long_or_short_breaks_a_layout() {
    let long = [
        "会员满60减15，11月22日上线。".repeat(12),
        "Internationalisation takes 3 days. ".repeat(9),
        "W".repeat(90),
    ];
    for words in ["", "好", extremes::MARKUP].into_iter().chain(long.iter().map(String::as_str)) {
        scenes(&extremes::sample(words)).iter().for_each(assert_tidy);
    }
}

#[test]
fn d5_too_much_text_is_cut_and_reported_and_nothing_overlaps() {
    let mut sample = Sample::new(Language::Zh, "复盘", "");
    let (title, bullet) = ("会员增长复盘".repeat(10), "会员复购率持续提升了".repeat(4));
    sample.slide(Layout::Points, "", &title, "", &vec![format!("|{bullet}"); 9]);
    sample.slide(Layout::Points, "", &title.repeat(2), "", &["|短"]);
    let scenes = scenes(&sample);
    scenes.iter().for_each(assert_tidy);
    assert_eq!(scenes.len(), 2);
    let cuts: Vec<_> = misfits(&sample.brief, &sample.content)
        .into_iter()
        .map(|misfit| (misfit.slide, misfit.text))
        .collect();
    assert_eq!(
        cuts,
        [vec![("s1".into(), bullet); 3], vec![("s2".into(), title.repeat(2))]].concat()
    );
}

/// A chain of 2 to 14 steps, with a few more links that go anywhere.
fn any_process() -> impl Strategy<Value = Sample> {
    let steps =
        prop::collection::vec("([审批发货退款]{2,10}|[A-Z][a-z]{2,9}( [a-z]{2,8})?)[?]?", 2..=14);
    let extra = prop::collection::vec((0..14_usize, 0..14_usize, "(是|否|no|not approved|)"), 0..5);
    (steps, extra).prop_map(|(steps, extra)| {
        let count = steps.len();
        let mut links: Vec<_> = (1..count).map(|at| (at - 1, at, "")).collect();
        links.extend(
            extra.iter().map(|(from, to, label)| (from % count, to % count, label.as_str())),
        );
        let mut sample = Sample::new(Language::Zh, "流程", "");
        sample.fact(Kind::Process, "流程|流程|李娜|流程").flow = flow(&steps.join("|"), &links);
        sample.slide(Layout::Process, "", "流程", "|||f1", NO_ITEMS);
        sample.flow_diagram("f1");
        sample
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_diagram_has_no_overlapping_nodes_or_labels(mut sample in any_process()) {
        for kind in [DiagramKind::Flow, DiagramKind::Ownership] {
            sample.content.diagrams[0].kind = kind;
            let scene = diagram::graph::scene(&View::new(&sample.brief, &sample.content), &sample.content.diagrams[0]);
            assert_tidy(&scene);
            prop_assert!(scene.cut.is_empty());
        }
    }

    #[test]
    fn a_connector_joins_its_boxes_and_crosses_none(sample in any_process()) {
        let scene = &scenes(&sample)[0];
        assert_tidy(scene);
        let boxes = scene.shapes.iter().map(|shape| match shape {
            Shape::Panel(panel) if panel.stroke.is_some() => Some(panel.rect),
            _ => None,
        });
        let boxes: Vec<Option<Rect>> = boxes.collect();
        for shape in &scene.shapes {
            let Shape::Connector(line) = shape else { continue };
            let ends = line.glue.unwrap().map(|(at, side)| boxes[at].unwrap().port(side));
            prop_assert_eq!(ends, [line.points[0], *line.points.last().unwrap()]);
            prop_assert!(line.points.len() <= 6);
            for segment in line.points.windows(2).map(|pair| Rect::between(pair[0], pair[1])) {
                prop_assert!(!boxes.iter().flatten().any(|rect| rect.inset(1.0, 1.0).overlaps(segment.inset(-0.5, -0.5))));
            }
        }
    }
}

#[test]
fn seventy_typed_characters_are_shown_whole_in_any_place_of_an_ordinary_slide() {
    let typed = format!("{}末🚀", "会员复购率持续提升了".repeat(7));
    let shown = |sample: &Sample| -> String {
        let marks = crate::draw::Drawing::of(&scenes(sample)[0]).marks.into_iter();
        let words =
            |mark| if let Mark::Text { line, .. } = mark { line.plain() } else { String::new() };
        marks.map(words).collect()
    };
    let (mut sample, mut cut) = (written::chinese(), Vec::new());
    for mut slide in sample.content.deck.clone().unwrap().slides {
        for at in 0..slide.texts_mut().len() {
            let mut own = slide.clone();
            if std::mem::replace(own.texts_mut()[at], Text::words(&typed)).is_empty() {
                continue;
            }
            sample.content.deck.as_mut().unwrap().slides = vec![own];
            let shown = shown(&sample);
            cut.extend(
                (shown.contains("会员复购率持续") && !shown.contains("末🚀"))
                    .then_some((slide.layout, at)),
            );
        }
    }
    assert_eq!(cut, []);
}
