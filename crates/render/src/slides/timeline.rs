//! Evenly spaced dates on an axis, which runs down the page when they are many.

use domain::content::Item;
use domain::facts::{Kind, Status};

use super::cards::Card;
use super::highlight::bold_rows;
use super::page::{Page, widest};
use crate::palette::Color;
use crate::scene::{Anchor, Form, Panel, Point, Rect, Stroke};
use crate::text::{Block, Para, Rich, fit_alike};

const DOT: f32 = 14.0;
const MOST_ACROSS: usize = 4;

struct Event {
    date: Rich,
    name: Rich,
    detail: Rich,
    color: Color,
}

pub fn draw(page: &mut Page) {
    if page.items.is_empty() {
        return page.nothing_to_show();
    }
    let area = page.takeaway();
    let mut events: Vec<_> = page.items.iter().map(|item| event(page, item)).collect();
    let marks = bold_rows(page);
    for (event, _) in
        events.iter_mut().zip(&marks).filter(|(_, own)| !**own && marks.contains(&true))
    {
        event.color = Color::Muted;
    }
    if (3..=MOST_ACROSS).contains(&events.len()) {
        across(page, &events, area)
    } else {
        down(page, &events, area)
    }
}

fn event(page: &Page, item: &Item) -> Event {
    let is_dated = |text| page.printed(text).iter().any(|fact| fact.kind == Kind::Date);
    let Card { label, head, detail } = page.card(item);
    if is_dated(&item.label) && !is_dated(&item.head) {
        return Event { date: label, name: head, detail, color: Color::Accent };
    }
    let value = page.value(item);
    let bare = value.fact.filter(|_| value.is_bare);
    let is_old = bare.is_some_and(|fact| fact.status == Status::Superseded);
    Event {
        date: value.words.as_str().into(),
        name: page.hedged(page.name(item), bare),
        detail: value.described(detail),
        color: if is_old { Color::Muted } else { Color::Accent },
    }
}

impl Event {
    fn date(&self, size: f32) -> Vec<Para> {
        vec![Para::new(self.date.clone(), size, self.color).down_to(16.0).bold().lines(1)]
    }

    fn name(&self, size: f32) -> Para {
        Para::new(self.name.clone(), size, Color::Ink).down_to(16.0).bold().lines(2)
    }

    fn detail(&self, size: f32) -> Para {
        Para::new(self.detail.clone(), size, Color::Body).down_to(14.0).gap(8.0)
    }

    fn dot(&self, page: &mut Page, center: Point) {
        let dot = Panel::filled(Rect::around(center, DOT, DOT), self.color);
        page.scene.add(Panel { form: Form::Ellipse, ..dot });
    }
}

/// Dates stand above the axis, and what happens hangs under it.
fn across(page: &mut Page, events: &[Event], area: Rect) {
    let columns = area.columns(events.len(), 20.0);
    let size = if events.len() < MOST_ACROSS { 26.0 } else { 22.0 };
    let dates: Vec<_> = events.iter().map(|event| event.date(size * 1.5)).collect();
    let captions: Vec<_> =
        events.iter().map(|event| vec![event.name(size), event.detail(size * 0.77)]).collect();
    let tallest = |stacks, width, limit| {
        fit_alike(stacks, width, limit).iter().map(Block::height).fold(0.0, f32::max)
    };
    let above = tallest(&dates, columns[0].w, 64.0);
    let room = area.h - above - 64.0;
    let below = (tallest(&captions, columns[0].w - 24.0, room) + 24.0).min(room);
    let top = area.y + (room - below) * 0.45;
    page.scene.texts(
        columns.iter().map(|column| Rect { y: top, h: above, ..*column }),
        Anchor::Bottom,
        &dates,
    );
    let axis = top + above + 24.0;
    page.scene.rule(area, axis, Color::Pale, 2.0);
    for (event, column) in events.iter().zip(&columns) {
        let x = column.x + DOT / 2.0;
        page.scene.line((x, axis), (x, axis + 40.0 + below), Stroke::solid(Color::Rule, 1.0));
        event.dot(page, (x, axis));
    }
    let places = columns
        .iter()
        .map(|column| Rect::new(column.x + 24.0, axis + 40.0, column.w - 24.0, below));
    page.scene.texts(places, Anchor::Top, &captions);
}

fn down(page: &mut Page, events: &[Event], area: Rect) {
    let bands = area.rows(events.len(), 0.0);
    let dates: Vec<_> = events.iter().map(|event| event.date(24.0)).collect();
    let names: Vec<_> = events.iter().map(|event| vec![event.name(20.0)]).collect();
    let details: Vec<_> = events.iter().map(|event| vec![event.detail(18.0)]).collect();
    let date_width = widest(dates.iter().flatten()).clamp(96.0, 200.0);
    let axis = area.x + date_width + 24.0;
    let room = area.right() - axis - 28.0;
    let name_width = if events.iter().all(|event| event.detail.is_blank()) {
        room
    } else {
        let spare = room - 28.0 - widest(details.iter().flatten()) * 1.06;
        (widest(names.iter().flatten()) * 1.06).clamp(96.0, spare.max(240.0))
    };
    page.scene.line((axis, area.y), (axis, area.bottom()), Stroke::solid(Color::Pale, 2.0));
    let texts: Vec<_> =
        bands.iter().map(|band| Rect { x: axis + 28.0, w: room, ..*band }).collect();
    for (event, text) in events.iter().zip(&texts) {
        event.dot(page, (axis, text.center().1));
        page.scene.rule(*text, text.bottom(), Color::Rule, 1.0);
    }
    let split = |text: &Rect| text.inset(0.0, 3.0).split_left(name_width, 28.0);
    let lefts = bands.iter().map(|band| Rect { w: date_width, ..*band });
    page.scene.texts(lefts, Anchor::Middle, &dates);
    page.scene.texts(texts.iter().map(|text| split(text).0), Anchor::Middle, &names);
    page.scene.texts(texts.iter().map(|text| split(text).1), Anchor::Middle, &details);
}
