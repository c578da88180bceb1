//! An open question with its sides at equal weight, and the gaps that the chat left.

use domain::facts::Fact;

use super::frame::BODY;
use super::page::{Page, TAG_HEIGHT};
use crate::palette::Color;
use crate::scene::{Anchor, Rect};
use crate::text::{Para, fit};
use crate::view::State;

const MOST_SIDES: usize = 4;

pub fn draw(page: &mut Page) {
    let lead = &page.slide.lead;
    let count = page.items.len();
    match (page.has(&lead.head) || !lead.facts.is_empty(), count) {
        (false, 0) => page.nothing_to_show(),
        (false, _) => gaps(page, BODY.columns(count, 24.0), 32.0),
        (true, 0) => question(page, BODY),
        (true, _) => {
            let (left, right) = BODY.split_left(568.0, 24.0);
            question(page, left);
            gaps(page, right.rows(count, 16.0), 20.0);
        }
    }
}

fn question(page: &mut Page, area: Rect) {
    let lead = &page.slide.lead;
    let mut sides = page.view.facts(&lead.facts);
    let left_out = sides.split_off(sides.len().min(MOST_SIDES));
    page.scene.cut.extend(left_out.iter().map(|side| side.text.clone()));
    page.scene.fill(area, Color::AmberWash);
    let mut inner = area.inset(24.0, 20.0);
    let decider =
        [page.para(&lead.detail, 20.0, Color::AmberText).down_to(16.0).bold().lines(1).gap(20.0)];
    if sides.is_empty() {
        let head = page.para(&lead.head, 36.0, Color::Ink).down_to(20.0).bold();
        return page.scene.text(inner, Anchor::Middle, &[&[head], &decider[..]].concat());
    }
    if page.has(&lead.detail) {
        let foot;
        (inner, foot) = inner.split_bottom(fit(&decider, inner.w, 44.0).height(), 14.0);
        page.scene.text(foot, Anchor::Middle, &decider);
    }
    page.tag(inner.x, inner.y, State::Disputed);
    let head = [page.para(&lead.head, 28.0, Color::Ink).down_to(20.0).bold().lines(1)];
    let below_tag = inner.split_top(TAG_HEIGHT, 10.0).1;
    let (top, cards) = below_tag.split_top(fit(&head, inner.w, 60.0).height(), 16.0);
    page.scene.text(top, Anchor::Top, &head);
    options(page, &sides, cards);
}

fn options(page: &mut Page, sides: &[&Fact], area: Rect) {
    let cards = area.columns(sides.len(), 16.0);
    for card in &cards {
        page.scene.fill(*card, Color::Surface);
        page.scene.rule(*card, card.y, Color::Amber, 3.0);
    }
    let stacks = sides.iter().map(|side| {
        let quote = side.sources.first().map(|source| page.view.quoted(&source.quote));
        vec![
            Para::new(side.speaker(), 16.0, Color::Ink).bold(),
            page.figure_among(sides, &[side], 64.0, Color::Ink).gap(2.0),
            Para::new(quote.unwrap_or_default(), 16.0, Color::Body)
                .down_to(14.0)
                .gap(6.0)
                .expendable(),
        ]
    });
    let stacks: Vec<_> = stacks.collect();
    page.scene.texts_level(cards.iter().map(|card| card.inset(16.0, 12.0)).collect(), &stacks);
}

fn gaps(page: &mut Page, cards: Vec<Rect>, size: f32) {
    cards.iter().for_each(|card| page.scene.fill(*card, Color::Wash));
    let stacks = page.items.iter().map(|item| {
        vec![
            page.para(&item.label, 14.0, Color::Muted).bold(),
            page.para(&item.head, size, Color::Ink).down_to(16.0).bold().gap(size / 3.0),
            page.para(&item.detail, size.min(24.0) - 4.0, Color::Accent)
                .down_to(16.0)
                .bold()
                .gap(size / 2.0),
        ]
    });
    let stacks: Vec<_> = stacks.collect();
    page.scene.texts(cards.iter().map(|card| card.inset(24.0, 12.0)), Anchor::Middle, &stacks);
}
