//! A slide being drawn, and the small parts that layouts share.

use domain::content::{Item, Slide, Text};
use domain::facts::Fact;

use super::frame;
use crate::palette::Color;
use crate::scene::{Anchor, Panel, Rect, Scene};
use crate::text::{Align, Para, Rich};
use crate::view::{State, View};
use crate::wording::Label;

pub const TAG_HEIGHT: f32 = 24.0;

pub struct Page<'a> {
    pub view: &'a View<'a>,
    pub slide: &'a Slide,
    /// The items that the layout has room for.
    pub items: &'a [Item],
    pub scene: Scene,
}

impl<'a> Page<'a> {
    pub fn new(view: &'a View<'a>, slide: &'a Slide) -> Self {
        let room = slide.items.len().min(*slide.layout.capacity().end());
        let (items, left_out) = slide.items.split_at(room);
        let mut scene = frame::backdrop(slide.layout);
        let words =
            |item: &Item| item.texts().map(|text| view.plain(text)).join(" ").trim().to_owned();
        scene.cut.extend(left_out.iter().map(words));
        Self { view, slide, items, scene }
    }

    pub fn para(&self, text: &Text, size: f32, color: Color) -> Para {
        Para::new(self.view.rich(text), size, color)
    }

    pub fn label(&self, label: Label, size: f32, color: Color) -> Para {
        Para::new(self.view.say(label), size, color)
    }

    pub fn has(&self, text: &Text) -> bool {
        !self.view.rich(text).is_blank()
    }

    pub fn fact(&self, item: &Item) -> Option<&'a Fact> {
        self.view.brief.fact(item.all_facts().next()?)
    }

    pub fn state(&self, item: &Item) -> Option<State> {
        if item.facts.is_empty() {
            self.view.state(item.all_facts())
        } else {
            self.view.state(&item.facts)
        }
    }

    /// The state, unless it is plainly current.
    pub fn notable_state(&self, item: &Item) -> Option<State> {
        self.state(item).filter(|state| *state != State::Current)
    }

    /// An item's label, or else its fact's subject.
    pub fn name(&self, item: &Item) -> Rich {
        match self.fact(item) {
            Some(fact) if !self.has(&item.label) => fact.subject.as_str().into(),
            _ => self.view.rich(&item.label),
        }
    }

    fn tag_text(&self, state: State) -> Para {
        let color = if state == State::Disputed { Color::OnAmber } else { state.color() };
        self.label(Label::State(state), 12.0, color).bold().align(Align::Center)
    }

    pub fn tag_width(&self, state: State) -> f32 {
        (self.tag_text(state).width() + 16.0).max(56.0)
    }

    pub fn tag(&mut self, x: f32, y: f32, state: State) {
        let fill = match state {
            State::Disputed => Color::Amber,
            State::Superseded => Color::Wash,
            State::Current | State::Corrected => Color::Tint,
        };
        let rect = Rect::new(x, y, self.tag_width(state), TAG_HEIGHT);
        self.scene.add(Panel {
            fill: Some(fill),
            ..Panel::text(rect, Anchor::Middle, &[self.tag_text(state)])
        });
    }

    /// Puts a tag in the top right corner, and returns what is left of the width.
    pub fn corner_tag(&mut self, area: Rect, state: Option<State>) -> Rect {
        let Some(state) = state else { return area };
        let (rest, corner) = area.split_right(self.tag_width(state), 12.0);
        self.tag(corner.x, corner.y, state);
        rest
    }

    /// For a slide whose data is absent.
    pub fn nothing_to_show(&mut self) {
        let missing = self.label(Label::Missing, 28.0, Color::Muted).align(Align::Center);
        self.scene.add(Panel {
            fill: Some(Color::Wash),
            ..Panel::text(frame::BODY, Anchor::Middle, &[missing])
        });
    }
}

/// The width of the widest of these on one line.
pub fn widest<'p>(paras: impl IntoIterator<Item = &'p Para>) -> f32 {
    paras.into_iter().map(Para::width).fold(0.0, f32::max)
}

pub fn ordinal(position: usize) -> String {
    format!("{:02}", position + 1)
}
