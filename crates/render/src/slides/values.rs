//! An item's value, and values set large: big digits with small units.

use domain::content::{Item, Show, Text};
use domain::facts::{Fact, Kind, Status};

use super::page::Page;
use crate::palette::Color;
use crate::text::{Para, Piece, Rich, font};
use crate::wording::Label;

const UNIT_SHARE: f32 = 0.45;
const SMALLEST: f32 = 20.0;

/// What an item shows large: its head, or else the value of its first fact.
pub struct Value<'a> {
    pub words: String,
    pub fact: Option<&'a Fact>,
    /// Whether the words are the fact's own, which no writer has put in context.
    pub is_bare: bool,
    /// The head, where that is not the value.
    pub caption: Rich,
}

impl Value<'_> {
    /// The caption and a detail as one line.
    pub fn described(&self, detail: Rich) -> Rich {
        let between = if self.caption.is_blank() || detail.is_blank() { "" } else { " · " };
        self.caption.clone().then(between).then(detail)
    }
}

/// A number with a short unit, unlike `Q3`, `remote` or a sentence that holds a digit.
pub fn is_figure(value: &str) -> bool {
    let words: String = value.chars().filter(|c| !c.is_ascii_digit()).collect();
    let mut pairs = value.chars().zip(value.chars().skip(1));
    let is_name = pairs.any(|(a, b)| a.is_ascii_alphabetic() && b.is_ascii_digit());
    words.len() < value.len() && !is_name && font::ems(&words, true) <= 8.0
}

fn figure(value: &str) -> Rich {
    let mut chars: Vec<char> = value.chars().collect();
    if let Some(sign @ '-') = chars.first_mut() {
        *sign = '−';
    }
    let is_digit = |at: usize| chars.get(at).is_some_and(char::is_ascii_digit);
    let is_large =
        |at: usize| is_digit(at) || (".,:/-−+$€£¥".contains(chars[at]) && is_digit(at + 1));
    let positions: Vec<usize> = (0..chars.len()).collect();
    let pieces = positions.chunk_by(|a, b| is_large(*a) == is_large(*b)).map(|run| {
        let piece = Piece::new(&run.iter().map(|at| chars[*at]).collect::<String>());
        if is_large(run[0]) { piece } else { piece.smaller(UNIT_SHARE, 16.0) }
    });
    pieces.collect()
}

/// As a figure of this size, or as words, which are smaller.
pub fn large(value: &str, as_figure: bool, size: f32, color: Color) -> Para {
    let para = if as_figure {
        Para::new(figure(value), size, color).lines(1)
    } else {
        Para::new(value, (size / 2.0).clamp(24.0, 44.0), color).lines(2)
    };
    para.down_to(SMALLEST).bold()
}

impl<'a> Page<'a> {
    /// The facts whose values a text prints.
    pub fn printed(&self, text: &Text) -> Vec<&'a Fact> {
        let ids = text.spans(self.view.brief).filter_map(|span| match span.fact {
            Some((fact, Show::Value | Show::Was)) => Some(&fact.id),
            _ => None,
        });
        self.view.facts(ids)
    }

    /// The facts that an item stands on and none of its texts prints. A quote is never among them.
    pub fn unprinted(&self, item: &Item) -> Vec<&'a Fact> {
        let printed: Vec<_> =
            item.texts().into_iter().flat_map(|text| self.printed(text)).collect();
        let mut facts = self.view.facts(&item.facts);
        facts.retain(|fact| {
            fact.status != Status::Quoted && printed.iter().all(|other| !is_same(fact, other))
        });
        facts
    }

    pub fn value(&self, item: &Item) -> Value<'a> {
        let (head, in_head) = (self.view.rich(&item.head), self.printed(&item.head));
        let first = self.view.facts(item.facts.first()).pop();
        let first = first.filter(|fact| fact.status != Status::Quoted);
        let is_missing_from_head = |fact: &Fact| {
            matches!(fact.kind, Kind::Amount | Kind::Metric | Kind::Date)
                && in_head.is_empty()
                && !head.plain().contains(|c: char| c.is_ascii_digit())
                && self.unprinted(item).contains(&fact)
        };
        match first.filter(|fact| head.is_blank() || is_missing_from_head(fact)) {
            Some(fact) => {
                Value { words: fact.shown().into(), fact: Some(fact), is_bare: true, caption: head }
            }
            None => Value {
                words: head.plain(),
                fact: in_head.first().copied().or(first),
                is_bare: false,
                caption: Rich::default(),
            },
        }
    }

    /// `80万 或 60万` for a bare value that is disputed.
    pub fn with_rivals(&self, value: &Value) -> String {
        let fact = value.fact.filter(|fact| value.is_bare && fact.status == Status::Disputed);
        let mut disputes = self.view.brief.disputes();
        let id = fact.map(|fact| fact.restates.as_ref().unwrap_or(&fact.id));
        match id.and_then(|id| disputes.find(|question| question.facts.contains(id))) {
            Some(question) => self.alternatives(&self.view.facts(&question.facts)),
            None => value.words.clone(),
        }
    }

    /// On a cover, which has room for a head or a value but not for both.
    pub fn key_fact(&self, item: &Item) -> Rich {
        if self.has(&item.head) {
            self.view.rich(&item.head)
        } else {
            self.with_rivals(&self.value(item)).into()
        }
    }

    pub fn alternatives(&self, sides: &[&Fact]) -> String {
        let values: Vec<_> = sides.iter().map(|side| side.shown()).collect();
        values.join(&format!(" {} ", self.view.say(Label::Or)))
    }

    /// Says so where one side of a dispute is shown bare.
    pub fn hedged(&self, words: Rich, bare: Option<&Fact>) -> Rich {
        if bare.is_none_or(|fact| fact.status != Status::Disputed) {
            return words;
        }
        let caveat = [Label::OpeningBracket, Label::Unsettled, Label::ClosingBracket];
        words.then(caveat.map(|label| self.view.say(label)).concat())
    }
}

/// One fact, or two spellings of one.
pub fn is_same(a: &Fact, b: &Fact) -> bool {
    a.restates.as_ref().unwrap_or(&a.id) == b.restates.as_ref().unwrap_or(&b.id)
}

/// Each fact's size against the largest, if they are positive numbers in one unit.
pub fn shares(facts: &[&Fact]) -> Option<Vec<f32>> {
    let unit = &facts.first()?.unit;
    let comparable =
        |fact: &&Fact| fact.number().filter(|n| n.is_finite() && *n > 0.0 && fact.unit == *unit);
    let numbers: Vec<f64> = facts.iter().map(comparable).collect::<Option<_>>()?;
    let largest = numbers.iter().copied().fold(0.0, f64::max);
    Some(numbers.iter().map(|number| (number / largest) as f32).collect())
}
