//! A divider: this section's number and line, beside the list of all sections.

use super::page::{Page, ordinal};
use crate::palette::Color;
use crate::scene::{Anchor, Rect};
use crate::text::Para;

pub fn draw(page: &mut Page) {
    let items = page.items;
    let current = items.iter().position(|item| page.view.plain(&item.label) == page.slide.section);
    if let Some(at) = current {
        let number = Para::new(ordinal(at), 144.0, Color::Glow);
        page.scene.text(Rect::new(48.0, 60.0, 552.0, 180.0), Anchor::Top, &[number]);
    }
    let line = page.para(&page.slide.lead.head, 20.0, Color::Mist).down_to(16.0);
    page.scene.text(Rect::new(48.0, 432.0, 552.0, 60.0), Anchor::Top, &[line]);

    let height = (120.0 * items.len() as f32).min(432.0);
    let bands = Rect::around((796.0, 270.0), 232.0, height).rows(items.len(), 0.0);
    let mut stacks = Vec::new();
    for (at, (item, band)) in items.iter().zip(&bands).enumerate() {
        let is_current = current == Some(at);
        let (color, rule, weight) = if is_current {
            (Color::White, Color::White, 2.0)
        } else {
            (Color::Glow, Color::NightRule, 1.0)
        };
        page.scene.rule(*band, band.y, rule, weight);
        let number = Para::new(ordinal(at), 14.0, color).bold();
        page.scene.text(Rect::new(band.x, band.y + 12.0, 28.0, 28.0), Anchor::Middle, &[number]);
        let name = page.para(&item.label, 20.0, color).down_to(16.0).lines(1);
        let note = page.para(&item.detail, 14.0, color).gap(4.0).expendable();
        stacks.push(vec![if is_current { name.bold() } else { name }, note]);
    }
    let texts = bands.iter().map(|band| band.split_left(32.0, 0.0).1.split_top(12.0, 0.0).1);
    page.scene.texts(texts, Anchor::Top, &stacks);
}
