//! The deliverables for people outside the chat: what it established, without who said what and when.

use std::collections::HashSet;

use super::quotes::BETWEEN;
use super::{Phrase, Word};
use crate::content::{Body, Content, Layout, Run, Show, Slide, Text};
use crate::facts::Brief;

struct Speakers<'a>(HashSet<&'a str>);

impl<'a> Speakers<'a> {
    fn of(brief: &'a Brief) -> Self {
        let sources = brief.facts.iter().flat_map(|fact| &fact.sources);
        let said = sources.filter(|source| !source.is_material() && !source.sender.is_empty());
        Self(said.map(|source| &*source.sender).collect())
    }

    /// Whether it holds a speaker's name with a time, or is nothing but a message's words.
    fn quoted_in(&self, text: &Text) -> bool {
        let words = text.markup();
        let is_attribution = |(at, _): (usize, &str)| {
            words[at + BETWEEN.len()..].starts_with(|c: char| c.is_ascii_digit())
                && self.0.iter().any(|name| words[..at].ends_with(name))
        };
        matches!(text.0[..], [Run::Fact { show: Show::Quote, .. }])
            || words.match_indices(BETWEEN).any(is_attribution)
    }

    fn listed_in(&self, text: &Text) -> bool {
        text.markup().split(BETWEEN).all(|name| self.0.contains(name))
    }

    /// Whether the slide is still worth showing.
    fn leave(&self, slide: &mut Slide) -> bool {
        let before = slide.items.len();
        // A row of quotes has its speaker as the label, and no value.
        slide.items.retain(|item| !(item.head.is_empty() && self.quoted_in(&item.label)));
        slide.layout != Layout::Sources && (before == 0 || !slide.items.is_empty())
    }
}

fn drop_empty_columns(header: &mut Vec<String>, rows: &mut [Vec<Text>], columns: &[usize]) {
    for &at in columns.iter().rev() {
        if rows.iter().all(|row| row.get(at).is_none_or(Text::is_empty)) {
            header.remove(at);
            rows.iter_mut().filter(|row| at < row.len()).for_each(|row| drop(row.remove(at)));
        }
    }
}

impl Content {
    /// Without the chat's quotes, their speakers and the slides of sources.
    #[must_use]
    pub fn unquoted(mut self, brief: &Brief) -> Self {
        let (speakers, language) = (Speakers::of(brief), self.language);
        let blank = |text: &mut Text| {
            if speakers.quoted_in(text) {
                *text = Text::default();
            }
        };
        let say = |word| Text::words(Phrase::Word(word).markup(language));
        let notices = [say(Word::Notice), say(Word::ShortNotice)];
        for section in self.document.iter_mut().flat_map(|document| &mut document.sections) {
            let had_blocks = !section.blocks.is_empty();
            section.blocks.retain_mut(|block| {
                if let Body::Table { header, rows, .. } = &mut block.body {
                    let quotes = |at: &usize| {
                        rows.iter().filter_map(|row| row.get(*at)).any(|it| speakers.quoted_in(it))
                    };
                    let columns: Vec<_> = (0..header.len()).filter(quotes).collect();
                    rows.iter_mut().flatten().for_each(blank);
                    drop_empty_columns(header, rows, &columns);
                }
                block.body.texts_mut().into_iter().for_each(blank);
                block.body.retain(|texts| texts.iter().any(|text| !text.is_empty()))
            });
            if had_blocks && section.blocks.is_empty() {
                section.heading = Text::default();
            }
        }
        if let Some(deck) = &mut self.deck {
            deck.slides.retain_mut(|slide| speakers.leave(slide));
        }
        // A digest's map lists who spoke on each topic.
        let maps =
            self.diagrams.iter_mut().filter(|diagram| diagram.id == super::diagram::HIGHLIGHTS);
        for diagram in maps {
            for node in diagram.nodes.iter_mut().filter(|node| speakers.listed_in(&node.detail)) {
                node.detail = Text::default();
            }
        }
        for text in self.texts_mut() {
            blank(text);
            if notices.contains(text) {
                *text = say(Word::Unquoted);
            }
        }
        self.tidied()
    }
}
