//! Numbered rows. One or two points stand in panels instead.

use domain::content::Item;
use domain::facts::Fact;

use super::frame::BODY;
use super::page::{Page, TAG_HEIGHT, ordinal, widest};
use crate::palette::Color;
use crate::scene::{Anchor, Rect};
use crate::text::Para;
use crate::view::State;

pub fn draw(page: &mut Page) {
    match page.items.len() {
        0 => page.nothing_to_show(),
        2 if page.items.iter().any(|item| is_long(page, item)) => rows(page),
        1 | 2 => panels(page),
        _ => rows(page),
    }
}

/// Too long for half a page.
fn is_long(page: &Page, item: &Item) -> bool {
    page.para(&item.head, 24.0, Color::Ink).bold().width() > BODY.w
}

fn statement(page: &Page, item: &Item, size: f32) -> Vec<Para> {
    let detail_size = if page.has(&item.head) { (size - 4.0).min(20.0) } else { size.min(24.0) };
    vec![
        page.para(&item.head, size, Color::Ink).down_to(16.0).bold().gap(8.0),
        page.para(&item.detail, detail_size, Color::Body).down_to(16.0).gap(6.0),
    ]
}

fn rows(page: &mut Page) {
    let items = page.items;
    let bands = BODY.rows(items.len(), 0.0);
    let has_text = items.iter().any(|item| page.has(&item.head) || page.has(&item.detail));
    let has_labels = items.iter().any(|item| page.has(&item.label));
    let tags = items.iter().filter_map(|item| page.notable_state(item));
    let tag_room = tags.map(|state| page.tag_width(state) + 16.0).fold(0.0, f32::max);

    let keyword =
        |item: &Item| vec![page.para(&item.label, 32.0, Color::Ink).down_to(20.0).bold().lines(1)];
    let keywords: Vec<_> = items.iter().map(keyword).collect();
    let room = BODY.w - 88.0 - tag_room;
    let (keyword_width, gap) = match (has_labels, has_text) {
        (false, _) => (0.0, 0.0),
        (true, true) => (widest(keywords.iter().flatten()).clamp(120.0, 240.0), 36.0),
        (true, false) => (room, 0.0),
    };
    let size =
        if has_labels && items.iter().any(|item| page.has(&item.detail)) { 20.0 } else { 22.0 };
    let statements: Vec<_> = items.iter().map(|item| statement(page, item, size)).collect();

    page.scene.rule(BODY, BODY.y, Color::Ink, 1.0);
    for (at, (item, band)) in items.iter().zip(&bands).enumerate() {
        page.scene.text(
            Rect { w: 72.0, ..*band },
            Anchor::Middle,
            &[Para::new(ordinal(at), 48.0, Color::Accent)],
        );
        page.corner_tag(band.inset(0.0, (band.h - TAG_HEIGHT) / 2.0), page.notable_state(item));
        page.scene.rule(*band, band.bottom(), Color::Rule, 1.0);
    }
    let split = |band: &Rect| {
        Rect { x: band.x + 88.0, w: room, ..band.inset(0.0, 5.0) }.split_left(keyword_width, gap)
    };
    page.scene.texts(bands.iter().map(|band| split(band).0), Anchor::Middle, &keywords);
    page.scene.texts(bands.iter().map(|band| split(band).1), Anchor::Middle, &statements);
}

fn panels(page: &mut Page) {
    let items = page.items;
    let (left, right) = BODY.split_left(568.0, 24.0);
    let is_pair = items.len() > 1;
    let has_cards =
        !is_pair && unsaid(page, &items[0]).is_some() && page.history_cards(&items[0], right);
    let has_feet = is_pair && items.iter().any(|item| unsaid(page, item).is_some());
    let area = if has_cards { left } else { BODY };
    let mut bodies = Vec::new();
    for (at, (item, panel)) in items.iter().zip(area.columns(items.len(), 24.0)).enumerate() {
        let state = page.notable_state(item);
        let is_disputed = state == Some(State::Disputed);
        page.scene.fill(panel, if is_disputed { Color::AmberWash } else { Color::Wash });
        page.scene.rule(
            panel,
            panel.y,
            if is_disputed { Color::Amber } else { Color::Accent },
            3.0,
        );
        let (top, rest) =
            panel.inset(24.0, 20.0).split_top(if is_pair { 36.0 } else { TAG_HEIGHT }, 0.0);
        let top = page.corner_tag(top, state);
        if is_pair {
            page.scene.text(top, Anchor::Top, &[Para::new(ordinal(at), 28.0, Color::Accent)]);
        }
        let (body, foot) = rest.split_bottom(if has_feet { 72.0 } else { 0.0 }, 20.0);
        if let Some(fact) = unsaid(page, item).filter(|_| has_feet) {
            page.quote_foot(fact, foot);
        }
        bodies.push(body);
    }
    let stacks = items.iter().map(|item| {
        let size = if is_pair { 40.0 } else { 48.0 };
        let keyword = match page.has(&item.head) {
            true => page.para(&item.label, 24.0, Color::Accent).down_to(16.0),
            false => page.para(&item.label, size, Color::Ink).down_to(20.0),
        };
        vec![
            keyword.bold().lines(1),
            page.para(&item.head, size, Color::Ink).down_to(20.0).bold().gap(8.0).lines(3),
            page.para(&item.detail, 20.0, Color::Body).down_to(16.0).gap(10.0),
        ]
    });
    let stacks: Vec<_> = stacks.collect();
    page.scene.texts_level(bodies, &stacks);
}

/// The item's fact, unless its quote is a sentence that the item already shows.
fn unsaid<'a>(page: &Page<'a>, item: &Item) -> Option<&'a Fact> {
    let fact = page.fact(item)?;
    let quote = fact.sources.first()?.quote.trim_end_matches(|c: char| !c.is_alphanumeric());
    let is_said = item.texts().iter().any(|text| page.view.plain(text).contains(quote));
    (!is_said || quote.chars().count() < 10).then_some(fact)
}
