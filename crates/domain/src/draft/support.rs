//! Which record, if any, supports a figure.

use super::Corpus;
use super::evidence::Mention;
use crate::language::figure::{Figure, Meaning, Number};
use crate::language::naming::likeness;

pub(super) enum Support<'a> {
    /// By the record's position.
    Said(usize, &'a Mention),
    /// True, but no fact: the day on which a message was sent, or a name with digits in it.
    Incidental,
}

/// Whether the words stand in the text, and not inside a longer number: 5% is not in 25%.
fn has_words(text: &str, words: &str) -> bool {
    let goes_on = |mut side: Box<dyn Iterator<Item = char> + '_>| match side.next() {
        Some('.' | ',') => side.next().is_some_and(|c| c.is_ascii_digit()),
        next => next.is_some_and(|c| c.is_ascii_digit() || "十百千万亿%月".contains(c)),
    };
    text.match_indices(words).any(|(at, _)| {
        !goes_on(Box::new(text[..at].chars().rev()))
            && !goes_on(Box::new(text[at + words.len()..].chars()))
    })
}

impl Corpus {
    /// Looks in the cited records. The writer may have filled in a unit or a month that they omit.
    pub(super) fn support_in(
        &self,
        figure: &Figure,
        words: &str,
        cited: &[usize],
    ) -> Option<Support<'_>> {
        let find = |meaning: &Meaning| {
            let stated =
                cited.iter().find_map(|at| Some(Support::Said(*at, self.states(*at, meaning)?)));
            let implied = || {
                cited
                    .iter()
                    .find_map(|at| Some(Support::Said(*at, self.implies(*at, meaning, cited)?)))
            };
            let sent = || {
                cited
                    .iter()
                    .any(|at| self.records[*at].was_sent(meaning))
                    .then_some(Support::Incidental)
            };
            stated.or_else(implied).or_else(sent)
        };
        let by_meaning = figure.meanings.split_first().and_then(|(first, rest)| {
            find(first).filter(|_| rest.iter().all(|meaning| find(meaning).is_some()))
        });
        by_meaning.or_else(|| {
            cited
                .iter()
                .any(|at| has_words(self.records[*at].text(), words))
                .then_some(Support::Incidental)
        })
    }

    /// The records that hold it, those most like the `sentence` first.
    pub(super) fn holders(&self, figure: &Figure, words: &str, sentence: &str) -> Vec<usize> {
        let holds = |at: &usize| {
            let record = &self.records[*at];
            let is_there = figure.meanings.first().is_some_and(|first| {
                self.states(*at, first).is_some()
                    || !record.cells.is_empty() && self.implies(*at, first, &[]).is_some()
            });
            is_there && self.support_in(figure, words, &[*at]).is_some()
                || has_words(record.text(), words)
        };
        let mut holders: Vec<_> = (0..self.records.len()).filter(holds).collect();
        holders.sort_by_cached_key(|at| {
            std::cmp::Reverse(likeness(self.records[*at].text(), sentence))
        });
        holders
    }

    pub(super) fn allows(&self, figure: &Figure, words: &str) -> bool {
        self.allowed.iter().any(|record| {
            let is_held = |meaning: &Meaning| {
                record.mentions().iter().any(|said| meaning.equals(&said.meaning))
            };
            !figure.meanings.is_empty() && figure.meanings.iter().all(is_held)
                || has_words(record.text(), words)
        })
    }

    /// Whether it is a day, or a time, at which someone spoke.
    pub(super) fn is_timestamp(&self, figure: &Figure) -> bool {
        !figure.meanings.is_empty()
            && self
                .records
                .iter()
                .any(|record| figure.meanings.iter().all(|meaning| record.was_sent(meaning)))
    }

    /// For digits that measure nothing, as in Q3, 2026年, step 2 and v3.8.
    pub(super) fn knows_name(&self, number: f64) -> bool {
        let mut records = self.records.iter().chain(&self.allowed);
        let (plain, digits) = (Meaning::Number(Number::plain(number)), number.to_string());
        if (1990.0..2100.0).contains(&number) {
            let is_near =
                self.time().is_some_and(|time| (f64::from(time.year()) - number).abs() <= 1.0);
            if is_near || records.clone().any(|record| record.text().contains(&digits)) {
                return true;
            }
        }
        number.fract() == 0.0 && number <= 12.0
            || records
                .any(|record| record.mentions().iter().any(|said| plain.equals(&said.meaning)))
    }
}
