//! Facts' values set large: big digits with small units.

use domain::content::Item;
use domain::facts::{Fact, Kind, Status};

use super::page::Page;
use crate::palette::Color;
use crate::text::{Para, Piece, Rich, font};
use crate::wording::Label;

const UNIT_SHARE: f32 = 0.45;
const WORDS_SHARE: f32 = 0.6;
const SMALLEST: f32 = 20.0;

/// A number with a short unit, unlike `Q3`, `remote` or a sentence that holds a digit.
fn is_figure(value: &str) -> bool {
    let words: String = value.chars().filter(|c| !c.is_ascii_digit()).collect();
    let mut pairs = value.chars().zip(value.chars().skip(1));
    let is_name = pairs.any(|(a, b)| a.is_ascii_alphabetic() && b.is_ascii_digit());
    words.len() < value.len() && !is_name && font::ems(&words, true) <= 8.0
}

/// A value at full size, on one line if it is short.
pub fn plain(value: &str) -> Rich {
    Piece { whole: font::ems(value, true) <= 8.0, ..Piece::new(value) }.into()
}

fn words(value: &str) -> Rich {
    plain(value).0.into_iter().map(|piece| piece.smaller(WORDS_SHARE, SMALLEST)).collect()
}

fn figure(value: &str) -> Rich {
    let chars: Vec<char> = value.chars().collect();
    let is_digit = |at: usize| chars.get(at).is_some_and(char::is_ascii_digit);
    let is_large = |at: usize| is_digit(at) || (".,:/-+".contains(chars[at]) && is_digit(at + 1));
    let positions: Vec<usize> = (0..chars.len()).collect();
    let pieces = positions.chunk_by(|a, b| is_large(*a) == is_large(*b)).map(|run| {
        let piece = Piece::new(&run.iter().map(|at| chars[*at]).collect::<String>());
        if is_large(run[0]) { piece } else { piece.smaller(UNIT_SHARE, SMALLEST) }
    });
    pieces.collect()
}

impl<'a> Page<'a> {
    /// An item's first fact, or every side of it when it is disputed.
    pub fn sides(&self, item: &Item) -> Vec<&'a Fact> {
        let Some(first) = self.fact(item) else { return Vec::new() };
        if first.status != Status::Disputed {
            return vec![first];
        }
        let dispute =
            self.view.brief.disputes().find(|question| question.facts.contains(&first.id));
        let mut sides = self.view.facts(dispute.map_or(&item.facts, |question| &question.facts));
        sides.retain(|side| side.status == Status::Disputed);
        if sides.is_empty() { vec![first] } else { sides }
    }

    /// `80万 或 60万`, with `show` setting each value.
    pub fn alternatives(&self, sides: &[&Fact], or: Color, show: impl Fn(&str) -> Rich) -> Rich {
        let between = Piece::new(&format!(" {} ", self.view.say(Label::Or)))
            .bold(false)
            .color(or)
            .smaller(0.4, 16.0);
        let values = sides
            .iter()
            .map(|side| show(side.shown()).struck_if(side.status == Status::Superseded));
        let joined = values.reduce(|all, next| all.then(between.clone()).then(next));
        joined.unwrap_or_else(|| {
            Piece::new(&self.view.say(Label::Missing)).color(or).smaller(0.4, 16.0).into()
        })
    }

    pub fn figure(&self, sides: &[&Fact], size: f32, color: Color) -> Para {
        self.figure_among(sides, sides, size, color)
    }

    /// Options have equal weight: if one of `peers` is words, all are set as words.
    pub fn figure_among(&self, peers: &[&Fact], sides: &[&Fact], size: f32, color: Color) -> Para {
        let is_wordy = peers.iter().any(|peer| !is_figure(peer.shown()));
        let value = self.alternatives(sides, Color::Muted, if is_wordy { words } else { figure });
        Para::new(value, size, color).down_to(SMALLEST).bold().lines(if is_wordy { 2 } else { 1 })
    }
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

/// A date as typed. Words such as 下周三 mean little a week later, so their day follows them.
pub fn dated(date: &Fact) -> Rich {
    let is_bare_day = date.value.ends_with(['号', '日']) && !date.value.contains('月');
    let is_relative = is_bare_day || !date.value.contains(|c: char| c.is_ascii_digit());
    let day = date
        .normalized
        .as_deref()
        .and_then(|iso| iso.get(5..10))
        .filter(|_| is_relative && date.kind == Kind::Date);
    let day = day.map(|day| {
        Piece::new(&format!(" {day}")).bold(false).color(Color::Muted).smaller(0.5, 14.0)
    });
    Rich::from(date.value.as_str())
        .struck_if(date.status == Status::Superseded)
        .then(day.unwrap_or_default())
}
