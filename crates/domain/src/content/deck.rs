//! The deck. One slide here is one page: content is split before it reaches a renderer.

use serde::{Deserialize, Serialize};

use super::{Layout, Text, Theme};
use crate::facts::{Brief, FactId};
use crate::picture::Picture;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Deck {
    pub theme: Theme,
    pub slides: Vec<Slide>,
}

/// Every layout has the same parts, so checking, correcting and editing a slide need not know which
/// it has. Any text but the title may be empty.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Slide {
    pub id: String,
    pub layout: Layout,
    /// The small label above the title.
    pub section: String,
    /// States the finding.
    pub title: Text,
    /// `label` names the exhibit, and `head` and `detail` say what follows from it.
    pub lead: Item,
    /// The headings over the items' cells. A list has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<Text>,
    pub items: Vec<Item>,
    /// What stands beside a table, such as a key figure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aside: Vec<Item>,
    pub notes: Text,
}

/// A row of cells, of which the first three have names.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub label: Text,
    pub head: Text,
    pub detail: Text,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more: Vec<Text>,
    /// The facts that it stands on. They give its citations, and its value if `head` does not.
    pub facts: Vec<FactId>,
}

impl Item {
    pub fn of(cells: impl IntoIterator<Item = Text>) -> Self {
        let mut cells = cells.into_iter();
        let [label, head, detail] = [(); 3].map(|()| cells.next().unwrap_or_default());
        Self { label, head, detail, more: cells.collect(), facts: Vec::new() }
    }

    pub fn cell(&self, at: usize) -> Option<&Text> {
        self.texts().get(at).copied()
    }

    pub fn texts(&self) -> Vec<&Text> {
        [&self.label, &self.head, &self.detail].into_iter().chain(&self.more).collect()
    }

    pub fn texts_mut(&mut self) -> Vec<&mut Text> {
        [&mut self.label, &mut self.head, &mut self.detail]
            .into_iter()
            .chain(&mut self.more)
            .collect()
    }

    pub fn all_facts(&self) -> impl Iterator<Item = &FactId> {
        self.facts.iter().chain(self.texts().into_iter().flat_map(Text::facts))
    }

    /// A row is highlighted by setting its name in bold.
    pub fn is_highlighted(&self) -> bool {
        self.label.is_bold() || self.head.is_bold()
    }
}

impl Slide {
    /// With nothing on it.
    pub fn new(id: &str, layout: Layout) -> Self {
        let (section, title, lead, columns, items, aside, notes) = Default::default();
        Self { id: id.to_owned(), layout, section, title, lead, columns, items, aside, notes }
    }

    /// How long its notes take to say, at four Chinese characters or 14 letters a second, with time
    /// to look at each item. In steps of five.
    pub fn seconds(&self, brief: &Brief) -> u32 {
        let said = self.title.plain(brief) + &self.notes.plain(brief);
        let speaking: f32 =
            said.chars().map(|c| if c.is_ascii() { 1.0 / 14.0 } else { 0.25 }).sum();
        let looking = if self.layout == Layout::Sources { 0 } else { 5 * self.items.len() };
        ((speaking + looking as f32) / 5.0).ceil().max(1.0) as u32 * 5
    }

    pub fn picture<'b>(&self, brief: &'b Brief) -> Option<&'b Picture> {
        self.lead.facts.iter().find_map(|id| brief.fact(id)?.picture.as_ref())
    }

    /// Its points stay. Says whether anything does.
    pub fn drop_picture(&mut self) -> bool {
        self.lead.facts.clear();
        if self.layout == Layout::Picture {
            (self.layout, self.lead.label) = (Layout::Points, Text::default());
        }
        self.layout == Layout::Cover || !self.items.is_empty()
    }

    pub fn parts(&self) -> impl Iterator<Item = &Item> {
        std::iter::once(&self.lead).chain(&self.items).chain(&self.aside)
    }

    pub fn parts_mut(&mut self) -> impl Iterator<Item = &mut Item> {
        std::iter::once(&mut self.lead).chain(&mut self.items).chain(&mut self.aside)
    }

    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        let parts = self.parts().flat_map(Item::texts);
        [&self.title, &self.notes].into_iter().chain(parts).chain(&self.columns)
    }

    pub fn texts_mut(&mut self) -> Vec<&mut Text> {
        let parts = std::iter::once(&mut self.lead).chain(&mut self.items).chain(&mut self.aside);
        let parts = parts.flat_map(Item::texts_mut);
        [&mut self.title, &mut self.notes]
            .into_iter()
            .chain(parts)
            .chain(&mut self.columns)
            .collect()
    }

    pub fn facts(&self) -> impl Iterator<Item = &FactId> {
        self.parts().flat_map(|item| &item.facts).chain(self.texts().flat_map(Text::facts))
    }
}
