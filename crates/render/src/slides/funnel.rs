//! Stages as centred bars, beside what each keeps of the one before.

use domain::content::Notation;

use super::page::Page;
use super::{plot, table};
use crate::palette::Color;
use crate::scene::Plot;
use crate::wording::Label;

pub fn draw(page: &mut Page) {
    let series = page.exhibit.series().remove(0);
    let (area, values) = (page.room("", &[]), series.numbers().collect::<Vec<_>>());
    let steps = |words: &dyn Fn(f64, f64) -> String| {
        let later = values
            .windows(2)
            .map(|pair| if pair[0] > 0.0 { words(pair[0], pair[1]) } else { String::new() });
        std::iter::once(String::new()).chain(later).collect()
    };
    let rate =
        |was: f64, is: f64| Notation::percent(usize::from(is < was / 10.0)).write(100.0 * is / was);
    let mut columns =
        vec![page.column(series.column), (page.view.say(Label::Conversion), steps(&rate))];
    columns.extend(page.columns_but(&[0, series.column]));
    if columns.len() == 2 {
        columns
            .push((page.view.say(Label::Lost), steps(&|was, is| series.notation.write(was - is))));
    }
    let rect = table::beside_chart(page, area, columns);

    let mut chart = plot::blank(page, Plot::Bars { stacked: true }, rect, &series.notation);
    plot::label_beside(&mut chart);
    chart.plot.w -= 12.0;
    (chart.range, chart.bar_share) = ((0.0, values[0]), 0.74);
    chart.series = vec![
        plot::plain(page, " ", None, values.iter().map(|value| (values[0] - value) / 2.0)),
        plot::plain(page, &series.name, Some(Color::Pale), values),
    ];
    page.scene.chart(chart);
}
