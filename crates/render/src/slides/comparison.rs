//! Two options of equal weight, the rows that they differ in, and a verdict.

use domain::content::Item;
use domain::facts::Fact;

use super::frame::BODY;
use super::page::{Page, TAG_HEIGHT};
use super::values::shares;
use crate::palette::Color;
use crate::scene::{Anchor, Rect};
use crate::text::{Para, Piece, Rich, fit};
use crate::view::State;
use crate::wording::Label;

const MOST_ROWS: usize = 3;
const ROW_HEIGHT: f32 = 44.0;

pub fn draw(page: &mut Page) {
    if page.items.is_empty() {
        return page.nothing_to_show();
    }
    let area = verdict(page);
    let subjects = row_subjects(page);
    let (names, options) = area.split_left(if subjects.is_empty() { 0.0 } else { 148.0 }, 0.0);
    let cards = options.columns(page.items.len(), 24.0);
    for (item, card) in page.items.iter().zip(&cards) {
        page.scene.fill(*card, Color::Wash);
        let color = match page.state(item) {
            Some(State::Disputed) => Color::Amber,
            Some(State::Superseded) => Color::Control,
            _ => Color::Accent,
        };
        page.scene.rule(*card, card.y, color, 3.0);
    }
    let (top, table) = area.split_bottom(ROW_HEIGHT * subjects.len() as f32, 0.0);
    let tops: Vec<Rect> =
        cards.iter().map(|card| Rect { h: top.h, ..*card }.inset(24.0, 12.0)).collect();
    headline(page, tops, subjects.is_empty());
    if let Some(fact) = page.fact(&page.items[0]).filter(|_| !subjects.is_empty()) {
        let subject = Para::new(fact.subject.as_str(), 16.0, Color::Ink).bold();
        page.scene.text(Rect { w: names.w - 12.0, ..top }, Anchor::Middle, &[subject]);
    }
    for (subject, band) in subjects.iter().zip(table.rows(subjects.len(), 0.0)) {
        page.scene.rule(band, band.y, Color::Rule, 1.0);
        let name = Para::new(*subject, 16.0, Color::Body).down_to(14.0).lines(1);
        page.scene.text(Rect { w: names.w - 12.0, ..band }, Anchor::Middle, &[name]);
        for (item, card) in page.items.iter().zip(&cards) {
            let value = match further(page, item).find(|fact| fact.subject == *subject) {
                Some(fact) => {
                    Para::new(fact.shown(), 20.0, Color::Ink).down_to(14.0).bold().lines(1)
                }
                None => page.label(Label::Missing, 16.0, Color::Muted),
            };
            page.scene.text(
                Rect { x: card.x, w: card.w, ..band }.inset(24.0, 0.0),
                Anchor::Middle,
                &[value],
            );
        }
    }
}

fn further<'a>(page: &Page<'a>, item: &Item) -> impl Iterator<Item = &'a Fact> + use<'a> {
    page.view.facts(&item.facts).into_iter().skip(1)
}

fn row_subjects<'a>(page: &mut Page<'a>) -> Vec<&'a str> {
    let mut subjects: Vec<&str> = Vec::new();
    let facts: Vec<&Fact> = page.items.iter().flat_map(|item| further(page, item)).collect();
    for fact in facts {
        match (subjects.contains(&fact.subject.as_str()), subjects.len() < MOST_ROWS) {
            (true, _) => {}
            (false, true) => subjects.push(&fact.subject),
            (false, false) => page.scene.cut.push(fact.text.clone()),
        }
    }
    subjects
}

/// Each option's name, value and bar. With no rows below, there is room for its quote.
fn headline(page: &mut Page, mut areas: Vec<Rect>, is_roomy: bool) {
    let facts: Vec<&Fact> = page.items.iter().filter_map(|item| page.fact(item)).collect();
    let shares = shares(&facts).filter(|shares| shares.len() == areas.len());
    for (area, share) in areas.iter_mut().zip(shares.into_iter().flatten()) {
        let track;
        (*area, track) = area.split_bottom(if is_roomy { 22.0 } else { 10.0 }, 4.0);
        page.scene.fill(Rect { w: (track.w * share).max(2.0), h: 10.0, ..track }, Color::Control);
    }
    let stacks = page.items.iter().map(|item| {
        let fact = page.fact(item);
        let is_old = page.state(item) == Some(State::Superseded);
        let mut stack = vec![
            Para::new(page.name(item), if is_roomy { 20.0 } else { 16.0 }, Color::Ink)
                .down_to(16.0)
                .bold(),
            page.figure_among(
                &facts,
                fact.as_slice(),
                if is_roomy { 80.0 } else { 64.0 },
                if is_old { Color::Muted } else { Color::Ink },
            ),
            page.para(&item.head, 16.0, Color::Ink).bold().gap(4.0),
            page.para(&item.detail, 16.0, Color::Body).down_to(14.0).gap(4.0),
        ];
        if let Some(fact) = fact.filter(|_| is_roomy && !page.has(&item.detail)) {
            stack.extend(
                page.quote(fact, Label::Quote, 16.0).into_iter().map(|para| para.gap(10.0)),
            );
        }
        stack
    });
    let stacks: Vec<_> = stacks.collect();
    page.scene.texts_level(areas, &stacks);
}

/// Returns the room above it.
fn verdict(page: &mut Page) -> Rect {
    let lead = &page.slide.lead;
    let head: Rich =
        page.view.rich(&lead.head).0.into_iter().map(|piece| piece.bold(true)).collect();
    let between = if head.is_blank() { "" } else { "　" };
    let words = head.then(Piece::new(between)).then(page.view.rich(&lead.detail));
    if words.is_blank() {
        return BODY;
    }
    let state = page.view.state(page.items.iter().filter_map(|item| item.facts.first()));
    let tag = state.filter(|state| *state != State::Current);
    let indent = tag.map_or(0.0, |state| page.tag_width(state) + 24.0);
    let words = [Para::new(words, 16.0, Color::Ink)];
    let height = fit(&words, BODY.w - 48.0 - indent, 44.0).height();
    let (rest, band) = BODY.split_bottom((height + 16.0).max(56.0), 16.0);
    page.scene
        .fill(band, if tag == Some(State::Disputed) { Color::AmberWash } else { Color::Tint });
    if let Some(state) = tag {
        page.tag(band.x + 24.0, band.center().1 - TAG_HEIGHT / 2.0, state);
    }
    page.scene.text(band.inset(24.0, 6.0).split_left(indent, 0.0).1, Anchor::Middle, &words);
    rest
}
