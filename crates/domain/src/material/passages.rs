//! A material's passages, which facts cite, and the texts in it that the guard must see.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Locator, LongTable, Material, MaterialPart, Omission, PartBody};
use crate::chat::Message;
use crate::facts::Source;
use crate::guard::injection::{Verdict, screen};
use crate::limits::PART_BYTES;

/// A material's passages.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    pub name: String,
    pub title: String,
    pub passages: Vec<Passage>,
    /// For the notices that are given when it is made.
    #[serde(skip)]
    pub omissions: BTreeSet<Omission>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Passage {
    pub id: String,
    /// The heading above it.
    pub section: String,
    pub place: String,
    pub url: Option<String>,
    pub text: String,
    /// Empty for prose.
    pub cells: Vec<Cell>,
    /// Every row of the long table that it stands for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<LongTable>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    /// As in [`crate::facts::Fact`], like the next two.
    pub axis: String,
    pub subject: String,
    pub series: String,
    pub value: String,
    pub role: CellRole,
    pub place: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CellRole {
    Value,
    /// Its row is a piece of work, and this is who does it.
    Owner,
    /// It has more than one meaning as a value, and is taken as it is written.
    Words,
}

impl Material {
    /// Every text that may reach a model or a file.
    pub fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        let parts = self.parts.iter_mut().flat_map(|MaterialPart { at, body }| {
            let named = match at {
                Locator::Cell { sheet: name, .. } | Locator::Spoken { speaker: name, .. } => {
                    Some(name)
                }
                _ => None,
            };
            named.into_iter().chain(body.texts())
        });
        std::iter::once(&mut self.name).chain(parts)
    }

    /// Empties each text that tries to instruct the bot, and counts them.
    pub fn withhold_instructions(&mut self) -> usize {
        let blocked = self.texts().filter(|text| screen(text).verdict == Verdict::Block);
        blocked.map(String::clear).count()
    }
}

impl PartBody {
    pub(crate) fn texts(&mut self) -> Box<dyn Iterator<Item = &mut String> + Send + '_> {
        match self {
            Self::Heading(text) | Self::Text(text) => Box::new(std::iter::once(text)),
            Self::Table(rows) => Box::new(rows.iter_mut().flatten()),
            Self::Omitted(_) => Box::new(std::iter::empty()),
        }
    }
}

impl Excerpt {
    /// Keeps the passages that fit in `room` parts, and takes them off it. Returns whether there were more.
    pub fn fit(&mut self, room: &mut usize) -> bool {
        let all = self.passages.len();
        let fits = |passage: &&Passage| {
            // Each cell's fact quotes its whole row.
            let parts = passage.cells.len().max(1) * passage.text.len().div_ceil(PART_BYTES);
            room.checked_sub(parts).map(|left| *room = left).is_some()
        };
        let kept = self.passages.iter().take_while(fits).count();
        self.passages.truncate(kept);
        kept < all
    }

    /// Its prose, in the form that a model reads and quotes.
    pub fn messages(&self) -> Vec<Message> {
        let prose = self.passages.iter().filter(|passage| passage.cells.is_empty());
        let message = |passage: &Passage| Message {
            id: passage.id.clone(),
            sender: passage.section.clone(),
            time: None,
            text: passage.text.clone(),
            reply_to: None,
        };
        prose.map(message).collect()
    }

    pub(crate) fn source(&self, passage: &Passage, quote: &str) -> Source {
        Source {
            message_id: passage.id.clone(),
            quote: quote.to_owned(),
            sender: self.name.clone(),
            time: None,
            place: Some(passage.place.clone()),
            url: passage.url.clone(),
        }
    }
}
