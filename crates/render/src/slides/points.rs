//! A numbered list in the body's placeholder, spaced to fill the page.

use domain::content::Item;

use super::page::Page;
use crate::palette::Color;
use crate::scene::{Anchor, Panel, Rect, Role};
use crate::text::{Para, Piece, Rich, fit};

const INDENT: f32 = 44.0;
const WIDEST_GAP: f32 = 64.0;

pub fn draw(page: &mut Page) {
    let items = page.items;
    if items.is_empty() {
        return page.nothing_to_show();
    }
    let area = page.takeaway();
    let size = match items.len() {
        ..=2 => 30.0,
        3 => 25.0,
        4 => 22.0,
        _ => 20.0,
    };
    list(page, area, size);
}

pub(super) fn list(page: &mut Page, area: Rect, size: f32) {
    let items = page.items;
    let point = |(item, number): (&Item, usize)| {
        let [label, head, detail] =
            [&item.label, &item.head, &item.detail].map(|text| page.view.rich(text));
        let (head, detail) =
            if head.is_blank() && label.is_blank() { (detail, head) } else { (head, detail) };
        // Bold, unless the writer made a part of it bold, which must then stand out.
        let has_emphasis = head.0.iter().any(|piece| piece.bold == Some(true));
        let head: Rich = head
            .0
            .into_iter()
            .map(|piece| Piece { bold: piece.bold.or(Some(!has_emphasis)), ..piece })
            .collect();
        let between = if label.is_blank() || head.is_blank() { "" } else { "　" };
        let label: Rich =
            label.0.into_iter().map(|piece| piece.bold(true).color(Color::Accent)).collect();
        [
            Para::new(label.then(between).then(head), size, Color::Ink)
                .down_to(16.0)
                .gap(10.0)
                .numbered(number),
            Para::new(detail, (size * 0.76).max(16.0), Color::Body).down_to(14.0).gap(4.0),
        ]
    };
    let paras: Vec<_> =
        items.iter().zip(1..).flat_map(point).map(|para| para.indent(INDENT)).collect();
    let mut text = fit(&paras, area.w, area.h - 8.0);
    let spare = ((area.h - text.height()) / items.len() as f32).min(WIDEST_GAP).floor();
    text.paras
        .iter_mut()
        .skip(1)
        .filter(|para| para.number.is_some())
        .for_each(|para| para.gap += spare);
    // Office may wrap a long line elsewhere, and a rule would then cross it.
    if text.paras.iter().all(|para| para.lines.len() == 1) {
        let mut y = area.center().1 - text.height() / 2.0;
        for para in &text.paras {
            if para.number > Some(1) {
                page.scene.rule(area, y + para.gap / 2.0, Color::Rule, 1.0);
            }
            y += para.gap + para.leading;
        }
    }
    page.scene.add(Panel {
        rect: area,
        text,
        anchor: Anchor::Middle,
        role: Role::Body,
        ..Panel::default()
    });
}
