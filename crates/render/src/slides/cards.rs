//! Cards in a grid, and the bands that hold a slide's lead above or below them.

use domain::content::Item;

use super::frame::BODY;
use super::page::{Page, strong, widest};
use crate::columns::share;
use crate::palette::Color;
use crate::scene::{Anchor, Rect};
use crate::text::{Para, Rich, fit};

/// A card this tall has room for large type.
const ROOMY: f32 = 200.0;

pub struct Card {
    pub label: Rich,
    pub head: Rich,
    pub detail: Rich,
}

/// Up to three in one row, and more in two. The first is never wider than another.
pub fn grid(area: Rect, count: usize) -> Vec<Rect> {
    if count <= 3 {
        return area.columns(count, 24.0);
    }
    let rows = area.rows(2, 16.0).into_iter().zip([count.div_ceil(2), count / 2]);
    rows.flat_map(|(row, count)| row.columns(count, 16.0)).collect()
}

impl Page<'_> {
    pub fn card(&self, item: &Item) -> Card {
        let [label, head, detail] =
            [&item.label, &item.head, &item.detail].map(|text| self.view.rich(text));
        Card { label, head, detail }
    }

    pub fn cards(&mut self, area: Rect, cards: Vec<Card>) {
        if cards.len() > 4 && area.h < BODY.h {
            return self.list(area, &cards);
        }
        let places = grid(area, cards.len());
        let Some(&Rect { w, h, .. }) = places.first() else { return };
        let (label_size, head_size, detail_size, padding) = match (h >= ROOMY, w >= 400.0) {
            (true, _) if cards.len() == 1 => (24.0, 48.0, 24.0, (40.0, 20.0)),
            (true, true) => (20.0, 36.0, 22.0, (28.0, 20.0)),
            (true, false) => (18.0, 28.0, 20.0, (20.0, 16.0)),
            (false, _) => (16.0, 22.0, 16.0, (16.0, 8.0)),
        };
        let stack = |Card { label, head, detail }| {
            let (label, head) = if head.is_blank() { (head, label) } else { (label, head) };
            vec![
                Para::new(label, label_size, Color::Accent).down_to(14.0).bold().lines(1),
                strong(head, head_size).down_to(16.0).gap(head_size / 5.0).lines(3),
                Para::new(detail, detail_size, Color::Body).down_to(14.0).gap(head_size / 4.0),
            ]
        };
        for place in &places {
            self.scene.fill(*place, Color::Wash);
            self.scene.rule(*place, place.y, Color::Accent, 2.0);
        }
        let stacks: Vec<_> = cards.into_iter().map(stack).collect();
        let insides = places.iter().map(|place| place.inset(padding.0, padding.1));
        self.scene.texts_level(insides.collect(), &stacks);
    }

    /// Beside a band there is no room for five cards, so each becomes a line across the page.
    fn list(&mut self, area: Rect, cards: &[Card]) {
        let columns: [Vec<Para>; 3] = [
            cards
                .iter()
                .map(|it| Para::new(it.label.clone(), 16.0, Color::Accent).bold())
                .collect(),
            cards.iter().map(|it| strong(it.head.clone(), 18.0)).collect(),
            cards.iter().map(|it| Para::new(it.detail.clone(), 16.0, Color::Body)).collect(),
        ];
        let used: Vec<_> = columns.into_iter().filter(|column| widest(column) > 0.0).collect();
        let wanted: Vec<_> = used.iter().map(|column| widest(column) + 24.0).collect();
        let (bands, mut x) = (area.rows(cards.len(), 0.0), area.x);
        for (column, width) in used.into_iter().zip(share(area.w, &wanted)) {
            let stacks: Vec<_> = column.into_iter().map(|para| vec![para.down_to(14.0)]).collect();
            let cells = bands.iter().map(|band| Rect { x, w: width - 16.0, ..*band });
            self.scene.texts(cells, Anchor::Middle, &stacks);
            x += width;
        }
        for band in &bands {
            self.scene.rule(*band, band.bottom(), Color::Rule, 1.0);
        }
    }

    /// The lead as a dark band, no taller than `most`. Returns the room below it.
    pub fn banner(&mut self, most: f32) -> Rect {
        let lead = &self.slide.lead;
        let size = if most < BODY.h { 28.0 } else { 40.0 };
        let stack = [
            self.para(&lead.label, 14.0, Color::Glow).bold(),
            self.para(&lead.head, size, Color::White).down_to(18.0).bold().gap(4.0),
            self.para(&lead.detail, size * 0.6, Color::Mist).down_to(14.0).gap(size / 5.0),
        ];
        let text = fit(&stack, BODY.w - 48.0, most - 24.0);
        if text.is_empty() {
            return BODY;
        }
        let height = if most < BODY.h { (text.height() + 40.0).min(most) } else { BODY.h };
        let (band, rest) = BODY.split_top(height, 16.0);
        self.scene.fill(band, Color::Night);
        self.scene.text(band.inset(24.0, 12.0), Anchor::Middle, &stack);
        rest
    }
}
