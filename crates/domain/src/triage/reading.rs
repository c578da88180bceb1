//! What a message's words say, whoever reads them.

use super::lexicon::*;
use super::normalize::normalized;
use crate::language::is_han;

/// How many bytes may lie between a word and the one it bears on: one Han character, or "so".
const REACH: usize = 4;
const EVERYONE: [&str; 5] = ["@所有人", "@全体成员", "@ all ", "@ everyone ", "@ channel "];

/// All the work on a message's text, done once and shared by everyone in focus.
#[derive(Debug, Clone, PartialEq)]
pub struct Reading {
    pub(super) normalized: String,
    /// Without those that are negated, settled or remote.
    classes: Classes,
    /// Han characters, and two for each Latin word, outside of stickers such as `[赞]`.
    pub(super) length: usize,
    /// How many of its words are a seller's.
    pub(super) selling: usize,
    /// How many of its clauses tell of trouble.
    pub(super) troubles: usize,
    pub(super) to_everyone: bool,
    /// It opens by mentioning someone.
    pub(super) to_someone: bool,
}

impl Reading {
    /// Reads at most the first 2000 characters.
    pub fn of(text: &str) -> Self {
        let normalized = normalized(text);
        let (mut classes, mut clause, mut selling, mut troubles) = (0, 0, 0, 0);
        let (mut before, mut end) = (0, 0);
        for (place, word) in words(&normalized).chain([(0..0, BREAK)]) {
            let adjacent = place.start.saturating_sub(end) <= REACH;
            let word = if adjacent { after(before, word) } else { word };
            if word & BE != 0 && is_gerund(&normalized[place.end..]) {
                clause |= ONGOING;
            }
            (before, end) = (word, place.end);
            selling += usize::from(word & ADVERT != 0);
            clause |= word;
            if word & BREAK != 0 {
                troubles += usize::from(clause & TROUBLE != 0);
                classes = joined(classes, std::mem::take(&mut clause));
            }
        }
        let to_everyone = EVERYONE.iter().any(|all| normalized.starts_with(all));
        let to_someone = !to_everyone && normalized.starts_with('@');
        let length = length(&normalized);
        Self { normalized, classes, length, selling, troubles, to_everyone, to_someone }
    }

    /// Whether it has any of these classes.
    pub(super) fn has(&self, classes: Classes) -> bool {
        self.classes & classes != 0
    }

    /// Talk of leisure, with nothing of work in it.
    pub(super) fn is_play(&self) -> bool {
        self.has(PLAY) && !self.has(WORK | STAKE | NOTICE | HARM)
    }
}

fn is_gerund(rest: &str) -> bool {
    rest.split(' ').nth(1).is_some_and(|next| next.ends_with("ing") && !next.ends_with("thing"))
}

/// What a word means straight after another.
fn after(before: Classes, word: Classes) -> Classes {
    if before & NOT != 0 {
        if word & (URGENT | NOW) != 0 {
            return CALM;
        }
        if word & DONE != 0 {
            return FAULT | ONGOING;
        }
        return word & !(TROUBLE | SCALE | TODAY | WAITING | ACK | THANKS);
    }
    // 我马上改 promises haste, and asks for none.
    if before & ME != 0 && word & NOW != 0 {
        return word & !NOW;
    }
    // The 下午 of 下周三下午 is not today's.
    if before & (FAR | LATER | TOMORROW) != 0 && word & TODAY != 0 {
        return before;
    }
    word
}

/// The classes of the text so far, with one more clause. A later "fixed" or "broken" overrides an
/// earlier one.
fn joined(earlier: Classes, mut clause: Classes) -> Classes {
    const ALARM: Classes = TROUBLE | URGENT | ONGOING | SCALE;
    if clause & REMOTE != 0 && clause & ONGOING == 0 {
        clause &= !(PERIL | HARM | STAKE | NOW);
    }
    if clause & QUESTION != 0 {
        clause &= !DONE;
    }
    if clause & DONE != 0 {
        (earlier | clause) & !ALARM
    } else if clause & TROUBLE != 0 {
        earlier & !DONE | clause
    } else {
        earlier | clause
    }
}

fn length(normalized: &str) -> usize {
    let (mut length, mut sticker) = (0, None);
    for c in normalized.chars() {
        match c {
            '[' => sticker = Some(length),
            ']' => length = sticker.take().filter(|start| length - start <= 4).unwrap_or(length),
            _ => length += usize::from(c == ' ' || is_han(c)),
        }
    }
    length
}
