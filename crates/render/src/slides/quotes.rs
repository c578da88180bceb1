//! The chat's own words, which fill the room that a sparse slide leaves.

use domain::content::Item;
use domain::facts::{Fact, Status};

use super::page::Page;
use crate::palette::Color;
use crate::scene::{Anchor, Rect};
use crate::text::{Para, Piece, Rich};
use crate::view::who_and_when;
use crate::wording::Label;

impl Page<'_> {
    /// The message behind a fact: who and when, over its words.
    pub fn quote(&self, fact: &Fact, label: Label, size: f32) -> Vec<Para> {
        let Some(source) = fact.sources.first() else { return Vec::new() };
        let (color, words) = match (label, fact.status) {
            (Label::Correction, _) => (Color::Accent, Color::Ink),
            (_, Status::Superseded) => (Color::Muted, Color::Muted),
            _ => (Color::Muted, Color::Body),
        };
        let heading = Rich::from(Piece::new(&self.view.say(label)).bold(true))
            .then("　")
            .then(Piece { whole: true, ..Piece::new(&who_and_when(source)) });
        vec![
            Para::new(heading, 14.0, color).expendable(),
            Para::new(self.view.quoted(&source.quote), size, words)
                .down_to(16.0)
                .gap(6.0)
                .expendable(),
        ]
    }

    /// Cards side by side, each with a fact's quote.
    pub fn quote_cards(&mut self, area: Rect, quotes: &[(&Fact, Label)]) {
        let cards = area.columns(quotes.len(), 24.0);
        for (card, (_, label)) in cards.iter().zip(quotes) {
            self.scene.fill(
                *card,
                if matches!(label, Label::Correction) { Color::Tint } else { Color::Wash },
            );
        }
        let stacks: Vec<_> =
            quotes.iter().map(|(fact, label)| self.quote(fact, *label, 20.0)).collect();
        self.scene.texts(cards.iter().map(|card| card.inset(24.0, 12.0)), Anchor::Middle, &stacks);
    }

    /// A quote under a rule, at the bottom of a panel.
    pub fn quote_foot(&mut self, fact: &Fact, area: Rect) {
        if !fact.sources.is_empty() {
            self.scene.rule(area, area.y - 10.0, Color::Rule, 1.0);
            self.scene.text(area, Anchor::Top, &self.quote(fact, Label::Quote, 16.0));
        }
    }

    /// A column of cards: both sides of a dispute, a correction under what it replaced, or the one
    /// quote. Returns whether there was any.
    pub fn history_cards(&mut self, item: &Item, area: Rect) -> bool {
        let mut quoted: Vec<_> =
            self.sides(item).into_iter().take(2).map(|side| (side, Label::Quote)).collect();
        if let [(fact, _)] = quoted[..]
            && let Some(former) = self.view.brief.former(fact)
        {
            quoted = vec![(former, Label::Quote), (fact, Label::Correction)];
        }
        quoted.retain(|(fact, _)| !fact.sources.is_empty());
        for (card, quote) in area.rows(quoted.len(), 16.0).into_iter().zip(&quoted) {
            self.quote_cards(card, &[*quote]);
        }
        !quoted.is_empty()
    }
}
