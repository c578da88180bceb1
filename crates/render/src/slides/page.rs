//! A slide being drawn, and the small parts that layouts share.

use domain::content::{Exhibit, Item, Slide, Text};
use domain::facts::{Fact, Status};

use super::frame::{self, Frame};
use crate::palette::Color;
use crate::scene::{Anchor, Panel, Rect, Scene};
use crate::text::{Align, Para, Rich};
use crate::view::View;
use crate::wording::Label;

pub struct Page<'a> {
    pub view: &'a View<'a>,
    pub slide: &'a Slide,
    /// The items that the layout has room for.
    pub items: &'a [Item],
    /// The same with their values put in.
    pub exhibit: Exhibit,
    /// Where the content goes.
    pub body: Rect,
    pub scene: Scene,
}

impl<'a> Page<'a> {
    pub fn new(view: &'a View<'a>, slide: &'a Slide, body: Rect) -> Self {
        let room = slide.items.len().min(*slide.layout.capacity().end());
        let (items, left_out) = slide.items.split_at(room);
        let mut exhibit = Exhibit::of(slide, view.brief);
        exhibit.rows.truncate(room);
        let scene = frame::backdrop(view, Frame::of(slide.layout));
        let mut page = Self { view, slide, items, exhibit, body, scene };
        page.leave_out(left_out);
        page
    }

    /// Reports items that there is no room for.
    pub fn leave_out(&mut self, items: &[Item]) {
        for item in items {
            let words: Vec<_> =
                item.texts().into_iter().map(|text| self.view.plain(text)).collect();
            self.scene.cut.push(words.join(" ").trim().to_owned());
        }
    }

    /// A column's heading and its cells.
    pub fn column(&self, at: usize) -> (String, Vec<String>) {
        (
            self.exhibit.columns[at].clone(),
            self.exhibit.column(at).into_iter().map(str::to_owned).collect(),
        )
    }

    /// Those that hold anything.
    pub fn columns_but(&self, taken: &[usize]) -> impl Iterator<Item = (String, Vec<String>)> {
        let others = (0..self.exhibit.columns.len())
            .filter(|at| !taken.contains(at))
            .map(|at| self.column(at));
        others.filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()))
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

    /// The first that is more than a quote.
    pub fn fact(&self, item: &Item) -> Option<&'a Fact> {
        self.view.facts(item.all_facts()).into_iter().find(|fact| fact.status != Status::Quoted)
    }

    /// An item's label, or else its fact's subject.
    pub fn name(&self, item: &Item) -> Rich {
        match self.fact(item) {
            Some(fact) if !self.has(&item.label) => fact.subject.as_str().into(),
            _ => self.view.rich(&item.label),
        }
    }

    /// For a slide whose data is absent.
    pub fn nothing_to_show(&mut self) {
        let missing = self.label(Label::Missing, 28.0, Color::Muted).align(Align::Center);
        self.scene.add(Panel {
            fill: Some(Color::Wash),
            ..Panel::text(self.body, Anchor::Middle, &[missing])
        });
    }
}

/// Bold, unless the writer made a part of it bold, which must then stand out.
pub fn strong(text: Rich, size: f32) -> Para {
    let has_emphasis = text.0.iter().any(|piece| piece.bold == Some(true));
    let para = Para::new(text, size, Color::Ink);
    if has_emphasis { para } else { para.bold() }
}

/// The width of the widest of these on one line.
pub fn widest<'p>(paras: impl IntoIterator<Item = &'p Para>) -> f32 {
    paras.into_iter().map(Para::width).fold(0.0, f32::max)
}

pub fn ordinal(position: usize) -> String {
    format!("{:02}", position + 1)
}
