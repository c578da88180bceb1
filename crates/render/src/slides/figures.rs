//! One hero figure, and up to two beside it.

use domain::content::Item;
use domain::facts::{Fact, Status};

use super::frame::BODY;
use super::page::{Page, widest};
use super::values::shares;
use crate::palette::Color;
use crate::scene::{Anchor, Rect};
use crate::text::Para;
use crate::view::State;
use crate::wording::Label;

pub fn draw(page: &mut Page) {
    let Some((first, others)) = page.items.split_first() else { return page.nothing_to_show() };
    let (left, right) = BODY.split_left(568.0, 24.0);
    let quoted = page.fact(first).filter(|fact| !fact.sources.is_empty());
    hero(page, first, if others.is_empty() && quoted.is_none() { BODY } else { left });
    if !others.is_empty() {
        beside(page, others, right);
    } else if quoted.is_some() {
        quotes(page, first, right);
    }
}

fn hero(page: &mut Page, item: &Item, area: Rect) {
    let is_disputed = page.state(item) == Some(State::Disputed);
    page.scene.fill(area, if is_disputed { Color::AmberWash } else { Color::Wash });
    let (top, mut rest) = area.inset(24.0, 24.0).split_top(48.0, 0.0);
    let top = page.corner_tag(top, page.notable_state(item));
    let name = Para::new(page.name(item), 20.0, Color::Ink).down_to(16.0).bold().lines(1);
    page.scene.text(top, Anchor::Top, &[name]);

    let mut pair = page.view.facts(&item.facts);
    pair.retain(|fact| fact.status == Status::Current);
    if let Some(shares) = shares(&pair).filter(|shares| shares.len() == 2) {
        let foot;
        (rest, foot) = rest.split_bottom(84.0, 12.0);
        bars(page, &pair, &shares, foot);
    }
    let stack = [
        page.figure(&page.sides(item), 144.0, if is_disputed { Color::Ink } else { Color::Accent }),
        page.para(&item.head, 20.0, Color::Ink).down_to(16.0).bold().gap(4.0),
        page.para(&item.detail, 20.0, Color::Body).down_to(16.0).gap(4.0),
    ];
    page.scene.text(rest, Anchor::Middle, &stack);
}

/// The hero's own figure comes last, in the accent.
fn bars(page: &mut Page, pair: &[&Fact], shares: &[f32], area: Rect) {
    let names: Vec<_> =
        pair.iter().map(|fact| Para::new(fact.subject.as_str(), 14.0, Color::Muted)).collect();
    let value = |at: usize, color| {
        Para::new(pair[at].value.as_str(), 20.0, color).down_to(14.0).bold().lines(1)
    };
    let values = [value(0, Color::Accent), value(1, Color::Body)];
    let (name_width, value_width) = (widest(&names).min(160.0), widest(&values).min(150.0));
    for (band, (at, color)) in
        area.rows(2, 4.0).into_iter().zip([(1, Color::Control), (0, Color::Accent)])
    {
        let (name, track) = band.split_left(name_width, 16.0);
        let (bar, rest) =
            track.split_left(((track.w - value_width - 10.0) * shares[at]).max(2.0), 10.0);
        page.scene.text(name, Anchor::Middle, &names[at..=at]);
        page.scene.fill(bar.inset(0.0, 5.0), color);
        page.scene.text(rest, Anchor::Middle, &values[at..=at]);
    }
}

fn beside(page: &mut Page, items: &[Item], area: Rect) {
    let mut stacks = Vec::new();
    let mut bodies = Vec::new();
    for (at, (item, band)) in items.iter().zip(area.rows(items.len(), 0.0)).enumerate() {
        let state = page.notable_state(item);
        let (color, weight) = match state {
            Some(State::Disputed) => (Color::Amber, 3.0),
            _ => (if at == 0 { Color::Ink } else { Color::Rule }, 1.0),
        };
        page.scene.rule(band, band.y, color, weight);
        let (top, body) = band.inset(0.0, 4.0).split_top(44.0, 0.0);
        let width = page.corner_tag(top.inset(0.0, 10.0), state).w;
        let name = Para::new(page.name(item), 16.0, Color::Ink).bold();
        page.scene.text(Rect { w: width, ..top }, Anchor::Middle, &[name]);
        stacks.push(vec![
            page.figure(&page.sides(item), 64.0, Color::Ink),
            page.para(&item.head, 16.0, Color::Ink).bold().gap(2.0),
            page.para(&item.detail, 16.0, Color::Body).gap(2.0),
        ]);
        bodies.push(body);
    }
    // A wordy value must not shrink the number next to it.
    bodies
        .into_iter()
        .zip(&stacks)
        .for_each(|(body, stack)| page.scene.text(body, Anchor::Middle, stack));
    page.scene.rule(area, area.bottom(), Color::Rule, 1.0);
}

/// A lone figure shares its page with the words that it came from.
fn quotes(page: &mut Page, item: &Item, area: Rect) {
    let mut quoted: Vec<_> =
        page.sides(item).into_iter().take(2).map(|side| (side, Label::Quote)).collect();
    if let [(fact, _)] = quoted[..]
        && let Some(former) = page.view.brief.former(fact)
    {
        quoted = vec![(former, Label::Quote), (fact, Label::Correction)];
    }
    for (card, quote) in area.rows(quoted.len(), 16.0).into_iter().zip(quoted) {
        page.quote_cards(card, &[quote]);
    }
}
