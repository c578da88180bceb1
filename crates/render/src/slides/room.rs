//! What stands around an exhibit: its name and legend above, and key figures and the takeaway beside or below.

use domain::content::{Item, Text};

use super::page::Page;
use super::values::{is_figure, large};
use crate::palette::Color;
use crate::scene::{Anchor, Panel, Rect, Role};
use crate::text::{Align, Para, Piece, Rich, fit};
use crate::wording::Label;

const ASIDE_WIDTH: f32 = 188.0;
const MOST_FIGURES: usize = 3;
const NAME_HEIGHT: f32 = 26.0;

impl Page<'_> {
    /// Draws all of that, and returns what is left for the exhibit. `unnamed` is its name if the slide gives none.
    pub fn room(&mut self, unnamed: &str, legend: &[(String, Color)]) -> Rect {
        let mut area = if self.slide.aside.is_empty() { self.strip(None) } else { self.aside() };
        let name = Some(self.view.rich(&self.slide.lead.label)).filter(|name| !name.is_blank());
        let name = Para::new(name.unwrap_or_else(|| unnamed.into()), 16.0, Color::Ink)
            .down_to(14.0)
            .bold();
        let key =
            |(name, color): &(String, Color)| [Piece::new("　■ ").color(*color), Piece::new(name)];
        let keys = Para::new(legend.iter().flat_map(key).collect::<Rich>(), 14.0, Color::Body);
        let keys = keys.down_to(12.0).align(Align::Right);
        if !fit(&[name.clone(), keys.clone()], f32::MAX, f32::MAX).is_empty() {
            let top;
            (top, area) = area.split_top(NAME_HEIGHT, 6.0);
            let (left, right) = top.split_left(top.w - keys.width().min(top.w * 0.6), 0.0);
            self.scene.text(left, Anchor::Middle, &[name]);
            self.scene.text(right, Anchor::Middle, &[keys]);
        }
        area
    }

    /// For a layout whose content needs no name: the whole lead as a line under it. Returns the room above.
    pub fn takeaway(&mut self) -> Rect {
        self.strip(Some(&self.slide.lead.label))
    }

    fn so_what(&self) -> Rich {
        let Item { head, detail, .. } = &self.slide.lead;
        let (head, detail) = (self.view.rich(head), self.view.rich(detail));
        if head.is_blank() || detail.is_blank() {
            return head.then(detail);
        }
        head.0.into_iter().map(|piece| piece.bold(true)).collect::<Rich>().then("　").then(detail)
    }

    pub fn strip(&mut self, label: Option<&Text>) -> Rect {
        let (label, words) =
            (label.map(|label| self.view.plain(label)).unwrap_or_default(), self.so_what());
        if label.is_empty() && words.is_blank() {
            return self.body;
        }
        let label = if label.is_empty() { self.view.say(Label::Takeaway) } else { label };
        let words =
            Rich::from(Piece::new(&label).bold(true).color(Color::Accent)).then("　").then(words);
        let words = [Para::new(words, 17.0, Color::Ink).down_to(14.0)];
        let (rest, band) =
            self.body.split_bottom(fit(&words, self.body.w, 48.0).height().max(28.0), 12.0);
        self.scene.add(Panel { role: Role::Takeaway, ..Panel::text(band, Anchor::Middle, &words) });
        rest
    }

    fn aside(&mut self) -> Rect {
        let (area, side) = self.body.split_left(self.body.w - ASIDE_WIDTH - 32.0, 32.0);
        let (figures, left_out) =
            self.slide.aside.split_at(self.slide.aside.len().min(MOST_FIGURES));
        self.leave_out(left_out);
        let figure = |(at, item): (usize, &Item)| {
            let (value, color) =
                (self.view.plain(&item.head), if at == 0 { Color::Accent } else { Color::Ink });
            let value = match is_figure(&value) {
                true => large(&value, true, 40.0, color),
                false => self.para(&item.head, 18.0, Color::Ink).down_to(14.0).bold(),
            };
            let note = |text| self.para(text, 14.0, Color::Body).down_to(12.0).gap(2.0);
            vec![value, note(&item.label), note(&item.detail)]
        };
        let mut stacks: Vec<_> = figures.iter().enumerate().map(figure).collect();
        let words = self.so_what();
        if !words.is_blank() {
            let label = self.label(Label::Takeaway, 14.0, Color::Accent).bold();
            stacks.push(vec![label, Para::new(words, 16.0, Color::Ink).down_to(14.0).gap(6.0)]);
        }
        // Each takes what it needs, and an equal part of what is spare.
        let needs: Vec<f32> =
            stacks.iter().map(|stack| fit(stack, side.w, side.h).height() + 16.0).collect();
        let (needed, mut rest) = (needs.iter().sum::<f32>(), side);
        for (at, (stack, need)) in stacks.iter().zip(&needs).enumerate() {
            let spare = ((side.h - needed) / needs.len() as f32).max(0.0);
            let band;
            (band, rest) = rest.split_top(need * (side.h / needed).min(1.0) + spare, 0.0);
            self.scene.rule(band, band.y, if at == 0 { Color::Ink } else { Color::Rule }, 1.0);
            self.scene.text(band.inset(0.0, 4.0), Anchor::Middle, stack);
        }
        area
    }
}
