//! Parallel points side by side, each under its icon.

use domain::content::Item;

use super::page::{Page, ordinal, strong};
use crate::palette::Color;
use crate::scene::{Anchor, Form, Icon, Panel, Rect, Shape, Stroke};
use crate::text::{Align, Block, Para, fit_alike};

const BADGE: f32 = 84.0;

pub fn draw(page: &mut Page) {
    let (items, area) = (page.items, page.takeaway());
    let (places, size) =
        (area.columns(items.len(), 40.0), if items.len() < 4 { 24.0 } else { 20.0 });
    let head = |item: &Item| {
        vec![
            page.para(&item.label, 16.0, Color::Accent).down_to(14.0).bold(),
            strong(page.view.rich(&item.head), size).down_to(16.0).gap(6.0).lines(2),
        ]
    };
    let detail =
        |item: &Item| vec![page.para(&item.detail, size * 0.5 + 7.0, Color::Body).down_to(14.0)];
    let (heads, details): (Vec<_>, Vec<_>) =
        items.iter().map(|item| (head(item), detail(item))).unzip();
    let Some(first) = places.first() else { return page.nothing_to_show() };
    let tallest = |stacks: &[Vec<Para>], most| {
        fit_alike(stacks, first.w, most).iter().map(Block::height).fold(0.0, f32::max)
    };
    let room = area.h - BADGE - 32.0;
    let above = tallest(&heads, room * 0.5);
    let top = area.y + (room - above - tallest(&details, room - above)) * 0.4;
    for (at, (item, place)) in items.iter().zip(&places).enumerate() {
        let badge = Rect::new(place.x, top, BADGE, BADGE);
        let icon =
            item.more.first().and_then(|name| Icon::named(&page.view.plain(name).to_lowercase()));
        let number = Para::new(
            if icon.is_some() { String::new() } else { ordinal(at) },
            30.0,
            Color::Accent,
        );
        let number = Panel::text(badge, Anchor::Middle, &[number.bold().align(Align::Center)]);
        page.scene.add(Panel { form: Form::Ellipse, fill: Some(Color::Tint), ..number });
        page.scene
            .shapes
            .extend(icon.map(|icon| Shape::Icon(badge.inset(19.0, 19.0), icon, Color::Accent)));
        if at > 0 {
            page.scene.line(
                (place.x - 20.0, area.y + 12.0),
                (place.x - 20.0, area.bottom() - 12.0),
                Stroke::solid(Color::Rule, 1.0),
            );
        }
    }
    let (y, under) = (top + BADGE + 20.0, top + BADGE + 32.0 + above);
    page.scene.texts(
        places.iter().map(|place| Rect { y, h: above, ..*place }),
        Anchor::Top,
        &heads,
    );
    page.scene.texts(
        places.iter().map(|place| Rect { y: under, h: area.bottom() - under, ..*place }),
        Anchor::Top,
        &details,
    );
}
