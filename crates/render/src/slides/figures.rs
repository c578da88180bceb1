//! A hero figure with two beside it, two figures side by side, or one with its quotes.

use domain::content::Item;
use domain::facts::{Fact, Status};

use super::frame::BODY;
use super::page::{Page, widest};
use super::values::shares;
use crate::palette::Color;
use crate::scene::{Anchor, Rect};
use crate::text::{Para, Rich};
use crate::view::State;

pub fn draw(page: &mut Page) {
    let (left, right) = BODY.split_left(568.0, 24.0);
    match page.items {
        [] => page.nothing_to_show(),
        [only] => {
            let has_quotes = page.history_cards(only, right);
            heroes(page, page.items, if has_quotes { left } else { BODY });
        }
        [_, _] => heroes(page, page.items, BODY),
        items => {
            heroes(page, &items[..1], left);
            beside(page, &items[1..], right);
        }
    }
}

/// Panels of equal size. Only the first figure takes the accent.
fn heroes(page: &mut Page, items: &[Item], area: Rect) {
    let pairs: Vec<_> = items.iter().map(|item| pair(page, item)).collect();
    let has_foot = pairs.iter().any(Option::is_some) || page.items.len() > 1;
    let (mut bodies, mut stacks) = (Vec::new(), Vec::new());
    for (at, (item, panel)) in items.iter().zip(area.columns(items.len(), 24.0)).enumerate() {
        let is_disputed = page.state(item) == Some(State::Disputed);
        page.scene.fill(panel, if is_disputed { Color::AmberWash } else { Color::Wash });
        let (top, rest) = panel.inset(24.0, 20.0).split_top(46.0, 0.0);
        let top = page.corner_tag(top, page.notable_state(item));
        let name = Para::new(page.name(item), 20.0, Color::Ink).down_to(16.0).bold().lines(1);
        page.scene.text(top, Anchor::Top, &[name]);

        let (body, foot) = rest.split_bottom(if has_foot { 72.0 } else { 0.0 }, 22.0);
        match (&pairs[at], page.fact(item)) {
            (Some(pair), _) => bars(page, pair, foot),
            (None, Some(fact)) if has_foot && !is_disputed => page.quote_foot(fact, foot),
            _ => {}
        }
        let color = if at == 0 && !is_disputed { Color::Accent } else { Color::Ink };
        stacks.push(vec![
            page.figure(&page.sides(item), if items.len() == 1 { 144.0 } else { 112.0 }, color),
            page.para(&item.head, 20.0, Color::Ink).down_to(16.0).bold().gap(8.0),
            page.para(&item.detail, 18.0, Color::Body).down_to(16.0).gap(8.0),
        ]);
        bodies.push(body);
    }
    page.scene.texts_level(bodies, &stacks);
}

/// A figure and what it compares with: a second current figure, or else the one that it replaced.
fn pair<'a>(page: &Page<'a>, item: &Item) -> Option<Vec<(&'a Fact, f32)>> {
    let mut facts = page.view.facts(&item.facts);
    facts.retain(|fact| fact.status == Status::Current);
    if let [only] = facts[..] {
        facts.extend(page.view.brief.former(only));
    }
    let shares = shares(&facts).filter(|shares| shares.len() == 2)?;
    Some(facts.into_iter().zip(shares).collect())
}

/// The hero's own figure comes last, in the accent.
fn bars(page: &mut Page, pair: &[(&Fact, f32)], area: Rect) {
    let is_history = pair[1].0.status == Status::Superseded;
    let name = |(fact, _): &(&Fact, f32)| {
        let words = if is_history {
            page.view.say_state(&fact.status.into())
        } else {
            fact.subject.clone()
        };
        Para::new(words, 14.0, Color::Muted).down_to(12.0).lines(1)
    };
    let names: Vec<Para> = pair.iter().map(name).collect();
    let value = |at: usize, color| {
        let value = Rich::from(pair[at].0.shown()).struck_if(is_history && at == 1);
        Para::new(value, 20.0, color).down_to(14.0).bold().lines(1)
    };
    let values = [value(0, Color::Accent), value(1, Color::Muted)];
    let (name_width, value_width) =
        (widest(&names).min(area.w * 0.3), widest(&values).min(area.w * 0.3));
    for (band, (at, color)) in
        area.rows(2, 2.0).into_iter().zip([(1, Color::Control), (0, Color::Accent)])
    {
        let (name, track) = band.split_left(name_width, 16.0);
        let (bar, rest) =
            track.split_left(((track.w - value_width - 10.0) * pair[at].1).max(2.0), 10.0);
        page.scene.text(name, Anchor::Middle, &names[at..=at]);
        page.scene.fill(bar.inset(0.0, 4.0), color);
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
        let (top, body) = band.split_bottom(10.0, 0.0).0.split_top(44.0, 0.0);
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
