//! How much of its own target each row has reached, beside the numbers.

use domain::content::Notation;

use super::page::Page;
use super::{plot, table};
use crate::palette::Color;
use crate::scene::{Anchor, Plot, Rect, Stroke};
use crate::text::{Align, Para};
use crate::wording::Label;

pub fn draw(page: &mut Page) {
    let Some((actual, target)) = page.exhibit.against_target() else { return };
    let area = page.room("", &[]);
    let pairs: Vec<_> = actual.numbers().zip(target.numbers()).collect();
    let shares: Vec<f64> = pairs.iter().map(|(actual, target)| 100.0 * actual / target).collect();
    // 99.6% is a miss, and must not read as 100%.
    let percent =
        Notation::percent(usize::from(shares.iter().any(|share| (99.5..100.0).contains(share))));
    let mut columns = vec![
        (
            page.view.say(Label::Attainment),
            shares.iter().map(|share| percent.write(*share)).collect(),
        ),
        page.column(actual.column),
        page.column(target.column),
        (
            page.view.say(Label::Gap),
            pairs.iter().map(|(is, wanted)| actual.notation.write_signed(is - wanted)).collect(),
        ),
    ];
    columns.extend(page.columns_but(&[0, actual.column, target.column]));
    let rect = table::beside_chart(page, area, columns);

    let mut chart = plot::blank(page, Plot::Bars { stacked: false }, rect, &percent);
    plot::label_beside(&mut chart);
    chart.range = (0.0, shares.iter().copied().fold(110.0, f64::max) * 1.04);
    chart.bar_share = (24.0 / chart.band(0).h).min(0.5);
    chart.series =
        vec![plot::plain(page, &page.view.say(Label::Attainment), Some(Color::Control), shares)];
    if let Some(total) = page.exhibit.total() {
        chart.series[0].data[total].color.get_or_insert(Color::Ink);
    }
    let x = chart.along(100.0);
    page.scene.chart(chart);
    page.scene.line((x, rect.y), (x, rect.bottom()), Stroke::solid(Color::Ink, 1.5));
    let label = Para::new(format!("{} 100%", page.view.say(Label::Target)), 14.0, Color::Ink)
        .bold()
        .align(Align::Center);
    let place =
        Rect::new((x - 50.0).min(rect.right() - 100.0).max(rect.x), area.y, 100.0, rect.y - area.y);
    page.scene.text(place, Anchor::Middle, &[label]);
}
