//! Phrases in a language, with a brief's values in them.

use super::phrase::{Part, Phrase, Word};
use crate::content::Text;
use crate::facts::Brief;
use crate::language::Language;

#[derive(Clone, Copy)]
pub(crate) struct Wording<'a> {
    pub brief: &'a Brief,
    pub language: Language,
}

impl Wording<'_> {
    pub fn text(self, phrase: &Phrase) -> Text {
        Text::parse(&phrase.markup(self.language))
    }

    pub fn label(self, phrase: &Phrase) -> String {
        self.text(phrase).plain(self.brief)
    }

    pub fn word(self, word: Word) -> Text {
        self.text(&Phrase::Word(word))
    }

    pub fn heading(self, part: Part) -> Text {
        self.text(&Phrase::Heading(part))
    }

    pub fn joined(self, texts: impl IntoIterator<Item = Text>, between: Word) -> Text {
        let texts = texts.into_iter().filter(|text| !text.is_empty());
        let join = |all: Text, next| {
            let ended = between != Word::Colon
                && all.plain(self.brief).ends_with(['。', '.', '？', '?', '！', '!']);
            all.then(if ended { Text::words(" ") } else { self.word(between) }).then(next)
        };
        texts.reduce(join).unwrap_or_default()
    }

    /// In Chinese characters; a Latin letter is a little over half of one.
    pub fn width(self, text: &Text) -> f32 {
        text.plain(self.brief).chars().map(|c| if c.is_ascii() { 0.56 } else { 1.0 }).sum()
    }

    /// The first phrase that is no wider than `width`, or else the last.
    pub fn fitting(self, width: f32, phrases: &[Phrase]) -> Text {
        let mut texts: Vec<Text> = phrases.iter().map(|phrase| self.text(phrase)).collect();
        let chosen = texts.iter().position(|text| self.width(text) <= width);
        texts.swap_remove(chosen.unwrap_or(phrases.len() - 1))
    }
}
