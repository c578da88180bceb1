//! Evenly spaced dates on an axis. A correction gets an arrow and both quotes.

use domain::content::Item;
use domain::facts::{Fact, Status};

use super::frame::BODY;
use super::page::Page;
use super::values::dated;
use crate::palette::Color;
use crate::scene::{Anchor, Connector, Form, Panel, Rect, Side, Stroke};
use crate::text::{Align, Block, Para, Piece, Rich, fit_alike};
use crate::view::State;
use crate::wording::Label;

const DOT: f32 = 16.0;

pub fn draw(page: &mut Page) {
    if page.items.is_empty() {
        return page.nothing_to_show();
    }
    let lead = page.view.facts(&page.slide.lead.facts);
    let old = lead.iter().find(|fact| fact.status == Status::Superseded);
    let new = lead.iter().find(|fact| fact.status != Status::Superseded);
    match old.zip(new) {
        Some((old, new)) => corrected(page, old, new),
        None => plain(page),
    }
}

/// Dates stand above the axis, and a card hangs under each.
fn plain(page: &mut Page) {
    let columns = BODY.columns(page.items.len(), 16.0);
    let dates: Vec<_> = page.items.iter().map(|item| vec![date(page, item)]).collect();
    let size = if page.items.len() <= 3 { 22.0 } else { 18.0 };
    let card_text = |item: &Item| {
        let source = page
            .fact(item)
            .and_then(|fact| fact.sources.first().filter(|source| source.quote != fact.value));
        let quote = source.map(|source| page.view.quoted(&source.quote)).unwrap_or_default();
        let quote = Para::new(quote, 14.0, Color::Muted).gap(12.0).expendable();
        let is_short = quote.width() <= 2.6 * (columns[0].w - 28.0);
        caption(page, item, size).into_iter().chain(is_short.then_some(quote)).collect::<Vec<_>>()
    };
    let captions: Vec<_> = page.items.iter().map(card_text).collect();
    let tallest = |stacks, width, limit| {
        fit_alike(stacks, width, limit).iter().map(Block::height).fold(0.0, f32::max)
    };
    let above = tallest(&dates, columns[0].w, 88.0);
    let below = (tallest(&captions, columns[0].w - 28.0, 180.0) + 32.0).max(150.0);
    let top = BODY.y + (BODY.h - above - 56.0 - below) * 0.4;
    page.scene.texts(
        columns.iter().map(|column| Rect { y: top, h: above, ..*column }),
        Anchor::Bottom,
        &dates,
    );
    axis(page, &columns, top + above + 26.0);
    let cards: Vec<Rect> =
        columns.iter().map(|column| Rect { y: top + above + 56.0, h: below, ..*column }).collect();
    for (item, card) in page.items.iter().zip(&cards) {
        let fill = match page.state(item) {
            Some(State::Disputed) => Color::AmberWash,
            Some(State::Corrected) => Color::Tint,
            _ => Color::Wash,
        };
        page.scene.fill(*card, fill);
    }
    page.scene.texts(cards.iter().map(|card| card.inset(14.0, 15.0)), Anchor::Top, &captions);
}

fn corrected(page: &mut Page, old: &Fact, new: &Fact) {
    let columns = BODY.columns(page.items.len(), 16.0);
    let position = |fact: &Fact| {
        page.items.iter().position(|item| page.fact(item).is_some_and(|own| own.id == fact.id))
    };
    let moved = position(old).zip(position(new));
    let y = if moved.is_some() { 196.0 } else { 172.0 };
    let dots = axis(page, &columns, y);
    if let Some((from, to)) = moved {
        let (start, end, top) = (columns[from].x + DOT / 2.0, columns[to].x + DOT / 2.0, y - 44.0);
        let points = vec![(start, y - DOT / 2.0), (start, top), (end, top), (end, y - DOT / 2.0)];
        let glue = Some([(dots[from], Side::Top), (dots[to], Side::Top)]);
        let alt = crate::text::clean(&format!("{} → {}", old.value, new.value));
        page.scene.connect(Connector {
            points,
            stroke: Stroke::dashed(Color::Accent, 1.5),
            arrow: true,
            glue,
            alt,
        });
        let middle = (start + end) / 2.0;
        let width = 2.0 * (middle - BODY.x).min(BODY.right() - middle);
        let why = new.reason.clone().unwrap_or_else(|| page.view.say(Label::Correction));
        let why = Para::new(why, 16.0, Color::Accent)
            .down_to(14.0)
            .bold()
            .align(Align::Center)
            .expendable();
        page.scene.text(Rect::around((middle, top - 17.0), width, 24.0), Anchor::Bottom, &[why]);
    }
    let (upper, quotes) = BODY.split_bottom(108.0, 8.0);
    let stacks =
        page.items.iter().map(|item| [vec![date(page, item)], caption(page, item, 18.0)].concat());
    let stacks: Vec<_> = stacks.collect();
    let below = |column: &Rect| Rect { y: y + 20.0, h: upper.bottom() - y - 20.0, ..*column };
    page.scene.texts(columns.iter().map(below), Anchor::Top, &stacks);
    page.quote_cards(quotes, &[(old, Label::Quote), (new, Label::Correction)]);
}

/// Returns each dot's position in the scene.
fn axis(page: &mut Page, columns: &[Rect], y: f32) -> Vec<usize> {
    let last = columns.last().map_or(BODY.x, |column| column.x);
    let (past, future) = BODY.split_left(last - BODY.x + DOT / 2.0, 0.0);
    page.scene.rule(past, y, Color::Ink, 2.0);
    page.scene.rule(future, y, Color::Rule, 2.0);
    let dots = page.items.iter().zip(columns).map(|(item, column)| {
        let (fill, ring) = match page.state(item) {
            Some(State::Superseded) => (Color::Surface, Color::Control),
            Some(State::Corrected) => (Color::Accent, Color::Accent),
            Some(State::Disputed) => (Color::Amber, Color::Amber),
            _ => (Color::Ink, Color::Ink),
        };
        let dot = Panel::filled(Rect::new(column.x, y - DOT / 2.0, DOT, DOT), fill);
        page.scene.add(Panel { form: Form::Ellipse, stroke: Some(Stroke::solid(ring, 1.5)), ..dot })
    });
    dots.collect()
}

fn date(page: &Page, item: &Item) -> Para {
    let state = page.notable_state(item);
    let value = page.fact(item).map_or_else(|| page.view.say(Label::Missing).into(), dated);
    let date =
        Para::new(value, 36.0, state.map_or(Color::Ink, State::color)).down_to(20.0).lines(1);
    if state == Some(State::Superseded) { date } else { date.bold() }
}

fn caption(page: &Page, item: &Item, size: f32) -> Vec<Para> {
    let state = page.notable_state(item);
    let color = if state == Some(State::Superseded) { Color::Muted } else { Color::Ink };
    let word = state
        .map(|state| Rich::from(Piece::new(&page.view.say_state(&state)).color(state.color())));
    vec![
        Para::new(page.name(item), size, color).down_to(16.0).bold().gap(6.0).lines(3),
        page.para(&item.head, 16.0, Color::Body).gap(4.0),
        page.para(&item.detail, 16.0, Color::Body).down_to(14.0).gap(4.0),
        Para::new(word.unwrap_or_default(), 12.0, color).bold().gap(4.0),
    ]
}
