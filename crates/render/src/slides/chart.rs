//! A bar chart, with its takeaway beside it.

use domain::content::Item;
use domain::facts::Fact;

use super::frame::BODY;
use super::page::{Page, TAG_HEIGHT, widest};
use crate::palette::Color;
use crate::scene::{Anchor, Bar, CELL_PADDING, Chart, Rect, Shape};
use crate::text::{Align, Para, fit, fit_alike};
use crate::view::State;
use crate::wording::Label;

struct Entry<'a> {
    item: &'a Item,
    fact: &'a Fact,
    number: f64,
}

pub fn draw(page: &mut Page) {
    let mut entries = Vec::new();
    for item in page.items {
        let fact = page.fact(item);
        match fact.zip(fact.and_then(Fact::number).filter(|number| number.is_finite())) {
            Some((fact, number)) => entries.push(Entry { item, fact, number }),
            None => page.scene.cut.push(page.name(item).plain()),
        }
    }
    if entries.is_empty() {
        return page.nothing_to_show();
    }
    let lead = &page.slide.lead;
    let mut area = BODY;
    if page.has(&lead.head) || page.has(&lead.detail) {
        let side;
        (area, side) = BODY.split_left(568.0, 24.0);
        takeaway(page, side, entries.iter().max_by(|a, b| a.number.total_cmp(&b.number)));
    }
    page.scene.rule(area, area.y, Color::Ink, 1.0);
    let (top, rect) = area.split_top(52.0, 4.0);
    page.scene.text(top, Anchor::Middle, &[page.para(&lead.label, 16.0, Color::Ink).bold()]);
    let chart = chart(page, &entries, rect);
    page.scene.cut.extend(
        chart
            .bars
            .iter()
            .flat_map(|bar| [&bar.label, &bar.value])
            .flat_map(|text| text.cut.clone()),
    );
    page.scene.shapes.push(Shape::Chart(chart));
}

fn chart(page: &Page, entries: &[Entry], rect: Rect) -> Chart {
    let least = entries.iter().map(|entry| entry.number).fold(0.0, f64::min);
    let most = entries.iter().map(|entry| entry.number).fold(0.0, f64::max);
    let color = |entry: &Entry, plain| if entry.number == most { Color::Accent } else { plain };
    let label = |entry: &Entry| {
        [Para::new(page.name(entry.item), 16.0, Color::Ink)
            .down_to(14.0)
            .align(Align::Right)
            .lines(1)]
    };
    let value = |entry: &Entry| {
        [Para::new(entry.fact.shown(), 24.0, color(entry, Color::Body))
            .down_to(14.0)
            .bold()
            .lines(1)]
    };
    let (labels, values): (Vec<_>, Vec<_>) =
        entries.iter().map(|entry| (label(entry), value(entry))).unzip();
    let label_width = widest(labels.iter().flatten()).min(176.0);
    let value_width = widest(values.iter().flatten()).min(140.0);
    let plot = rect.split_left(label_width + 2.0 * CELL_PADDING, 0.0).1;
    let band = plot.h / entries.len() as f32;
    let texts = fit_alike(&labels, label_width, band).into_iter().zip(fit_alike(
        &values,
        value_width,
        band,
    ));
    let bars = entries.iter().zip(texts).map(|(entry, (label, value))| Bar {
        label,
        number: entry.number,
        value,
        color: color(entry, Color::Control),
    });
    // The axis runs past the longest bar, to leave room for its value.
    let bar_share = f64::from(1.0 - (value_width + 2.0 * CELL_PADDING) / plot.w);
    let span = if most > least { (most - least) / bar_share } else { 1.0 };

    let name = page.view.plain(&page.slide.lead.label);
    let name = if name.is_empty() { page.view.plain(&page.slide.title) } else { name };
    let readings = entries
        .iter()
        .map(|entry| format!("{} {}", page.name(entry.item).plain(), entry.fact.shown()));
    let readings = readings.collect::<Vec<_>>().join(&page.view.say(Label::Semicolon));
    let alt = crate::text::clean(&format!("{name}{}{readings}", page.view.say(Label::Colon)));
    Chart { rect, plot, name, bars: bars.collect(), range: (least, least + span), alt }
}

/// Room left under it goes to the words behind the longest bar.
fn takeaway(page: &mut Page, area: Rect, longest: Option<&Entry>) {
    let lead = &page.slide.lead;
    let is_disputed =
        page.view.state(page.slide.parts().flat_map(Item::all_facts)) == Some(State::Disputed);
    page.scene.fill(area, if is_disputed { Color::AmberWash } else { Color::Wash });
    let mut inner = area.inset(24.0, 24.0);
    if is_disputed {
        let foot;
        (inner, foot) = inner.split_bottom(TAG_HEIGHT, 8.0);
        page.tag(foot.x, foot.y, State::Disputed);
    }
    let stack = [
        page.label(Label::Takeaway, 14.0, Color::Accent).bold(),
        page.para(&lead.head, 28.0, Color::Ink).down_to(20.0).bold().gap(10.0).lines(3),
        page.para(&lead.detail, 18.0, Color::Body).down_to(16.0).gap(16.0),
    ];
    let (upper, foot) = inner.split_bottom(72.0, 24.0);
    if let Some(entry) = longest.filter(|_| fit(&stack, inner.w, inner.h).height() <= upper.h) {
        page.quote_foot(entry.fact, foot);
        inner = upper;
    }
    page.scene.text(inner, Anchor::Top, &stack);
}
