//! Measures side by side: each one's value, its change, and a small line of its course. Of two
//! highlighted periods, the first is what the change is from. Otherwise it is the period before.

use crate::text::Run;
use domain::content::{self, Notation};

use super::highlight::highlighted;
use super::page::Page;
use super::plot;
use super::values::large;
use crate::palette::Color;
use crate::scene::{Anchor, Datum, Plot, Rect, Series};
use crate::text::{Align, Para, clean};
use crate::wording::Label;

pub fn draw(page: &mut Page) {
    let (series, area) = (page.exhibit.series(), page.room("", &[]));
    let marks = highlighted(page);
    let marked = marks.iter().rposition(|is_marked| *is_marked);
    let (subject, places) = (plot::subject(page, &series), area.columns(series.len(), 28.0));
    let mut stacks = Vec::new();
    for (position, (own, place)) in series.iter().zip(&places).enumerate() {
        let now = marked
            .filter(|at| own.values[*at].is_some())
            .or(own.values.iter().rposition(Option::is_some));
        let (now, is_subject) = (now.unwrap_or_default(), position == subject);
        page.scene.rule(
            *place,
            place.y,
            if is_subject { Color::Accent } else { Color::Ink },
            if is_subject { 2.0 } else { 1.0 },
        );
        let earlier = || (0..now).filter(|at| own.values[*at].is_some());
        let before = earlier().find(|at| marks[*at]).or(earlier().next_back());
        stacks.push(figure(
            page,
            own,
            before,
            now,
            if is_subject { Color::Accent } else { Color::Ink },
        ));
        let rest = place.split_top(152.0, 4.0).1;
        course(page, own, now, rest, if is_subject { Color::Accent } else { Color::Control });
    }
    page.scene.texts(
        places.iter().map(|place| Rect { y: place.y + 10.0, h: 142.0, ..*place }),
        Anchor::Top,
        &stacks,
    );
}

fn figure(
    page: &Page,
    series: &content::Series,
    before: Option<usize>,
    now: usize,
    color: Color,
) -> Vec<Para> {
    let names = page.exhibit.names();
    let mut stack = vec![
        Para::new(format!("{} · {}", series.name, names[now]), 16.0, color)
            .down_to(12.0)
            .bold()
            .lines(1),
        large(&series.words[now], true, 52.0, color),
    ];

    if let Some((before, (was, is))) =
        before.and_then(|at| Some((at, series.values[at].zip(series.values[now])?)))
    {
        let change = match () {
            () if series.is_percent() => {
                let points = format!(" {}", page.view.say(Label::Points));
                Notation { suffix: points, ..series.notation.clone() }.write_signed(is - was)
            }
            () if was > 0.0 && is >= 0.0 => {
                Notation::percent(1).write_signed(100.0 * (is / was - 1.0))
            }
            () => series.notation.write_signed(is - was),
        };
        let arrow = if is > was {
            "▲ "
        } else if is < was {
            "▼ "
        } else {
            ""
        };
        stack
            .push(Para::new(format!("{arrow}{change}"), 18.0, color).down_to(14.0).bold().lines(1));
        stack.push(
            Para::new(
                page.view.say(Label::Against(names[before], &series.words[before])),
                14.0,
                Color::Muted,
            )
            .down_to(12.0)
            .gap(2.0)
            .lines(1),
        );
    }
    stack
}

fn course(page: &mut Page, series: &content::Series, now: usize, area: Rect, color: Color) {
    let (rect, foot) = area.split_bottom(22.0, 0.0);
    let mut chart = plot::blank(page, Plot::Line, rect, &series.notation);
    let (least, most) =
        (series.numbers().fold(f64::MAX, f64::min), series.numbers().fold(f64::MIN, f64::max));
    // A change of a few percent must not fill the height.
    let margin =
        ((most - least) * 0.12).max(most.abs() * 0.03).max(series.notation.precision() / 10.0);
    chart.range = (least - margin, most + margin);
    let is_roomy = plot::widest_value(std::slice::from_ref(series)) * 14.0 + 12.0 < chart.band(0).w;
    if is_roomy {
        chart.range = (least - 3.0 * margin, most + 3.0 * margin);
    }
    let datum = |(at, value): (usize, &Option<f64>)| Datum {
        value: *value,
        color: (at == now).then_some(color),
        label: value
            .filter(|_| is_roomy)
            .map(|_| Run::new(series.words[at].clone(), 14.0, at == now, Color::Body)),
        is_under: [at.checked_sub(1), Some(at + 1)]
            .into_iter()
            .filter_map(|other| *series.values.get(other?)?)
            .all(|other| Some(other) > *value),
    };
    chart.series = vec![Series {
        name: clean(&series.name),
        color: Some(color),
        data: series.values.iter().enumerate().map(datum).collect(),
    }];
    if is_roomy {
        let name = |name: &String| {
            vec![
                Para::new(name.clone(), 14.0, Color::Muted)
                    .down_to(11.0)
                    .lines(1)
                    .align(Align::Center),
            ]
        };
        let names: Vec<_> = chart.categories.iter().map(name).collect();
        if names.iter().all(|name| name[0].width() < chart.band(0).w) {
            page.scene.texts(foot.columns(names.len(), 0.0), Anchor::Middle, &names);
            return page.scene.chart(chart);
        }
    }
    let ends = [(chart.categories.first(), Align::Left), (chart.categories.last(), Align::Right)];
    let stacks = ends.map(|(name, align)| {
        vec![
            Para::new(name.cloned().unwrap_or_default(), 14.0, Color::Muted)
                .down_to(12.0)
                .align(align),
        ]
    });
    page.scene.texts(foot.columns(2, 4.0), Anchor::Middle, &stacks);
    page.scene.chart(chart);
}
