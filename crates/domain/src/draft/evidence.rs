//! One thing that a draft can cite, and the figures that it holds.

use std::ops::Range;
use std::sync::OnceLock;

use jiff::civil::{Date, DateTime};
use regex::Captures;
use text2num::{Language, replace_numbers_in_text};

use crate::facts::{Kind, Source};
use crate::language::calendar::month_number;
use crate::language::figure::{Day, Figure, Meaning, Number};
use crate::language::naming::likeness;
use crate::language::numerals::{DIGITS, number_in};
use crate::language::patterns::{pattern, patterns};
use crate::language::values::Form;
use crate::language::vocabulary::SHORT_MONTHS;
use crate::language::{figure, folded, numerals, sentences};
use crate::material::Cell;

/// A message up to this long is quoted whole.
const QUOTE_CHARS: usize = 160;

patterns! { pattern:
    SPELLED = concat!(
        "(?<year>[零〇一二三四五六七八九]{4})年|(?<plus>(?: and)? a half(?-u:\\b))|(?<half>一半|half)|(?<dimes>[一二两三四五六七八九])毛",
        r"|(?-u:\b)an? (?<one>hour|day|week|month|year|hundred|thousand|million)",
    );
    /// 12.3 and 3/12 may be dates, and speech has "twelve fifty" or "twelve euro fifty" for 12.50.
    PAIR = r"(?-u:\b)([0-9]{1,2})([-./ ]| (?:euro|dollar|pound)s? )([0-9]{1,2})(?-u:\b)";
    YEAR_MONTH = r"(?-u:\b)20[0-9]{2}[-/.](0?[1-9]|1[0-2])(?-u:\b)";
    MONTH_NAME = format!(r"(?-u:\b)(?:{SHORT_MONTHS})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?(?-u:\b)");
}

/// A message, a passage of a source, or words given to the bot.
pub(super) struct Record {
    /// What a draft calls it.
    pub alias: String,
    /// With its whole text as the quote.
    pub source: Source,
    /// The message that it answers, or the heading above it.
    pub context: Option<String>,
    pub cells: Vec<Cell>,
    mentions: OnceLock<Vec<Mention>>,
}

/// One date or number in a record.
pub(super) struct Mention {
    pub meaning: Meaning,
    /// `None` where it is spelled out in words.
    typed: Option<Range<usize>>,
    sentence: Range<usize>,
}

/// The words with English numbers, and years read digit by digit, in digits.
pub(super) fn in_digits(text: &str) -> String {
    let plain = folded(text);
    let spelled = SPELLED.replace_all(&plain, |found: &Captures| {
        match (found.name("year"), found.name("one")) {
            (Some(year), _) => {
                let digit = |c| numerals::digit(c).unwrap_or(0);
                year.as_str().chars().map(|c| digit(c).to_string()).collect::<String>() + "年"
            }
            _ if found.name("plus").is_some() => " point five".to_owned(),
            (_, Some(unit)) => format!("one {}", unit.as_str()),
            _ => match found.name("dimes").and_then(|dimes| numerals::parse(dimes.as_str())) {
                Some(dimes) => format!(" 0.{dimes}元"),
                None => " 50% ".to_owned(),
            },
        }
    });
    replace_numbers_in_text(&spelled, &Language::english(), 0.0)
}

/// What else the digits and names of a sentence may mean, beside its `figures`.
fn other_meanings(text: &str, figures: &[Figure], at: Option<DateTime>) -> Vec<Meaning> {
    let is_read = |start| figures.iter().any(|figure| figure.span.contains(&start));
    let loose = DIGITS.find_iter(text).filter(|digits| !is_read(digits.start()));
    let number = |digits: &str| Some(Meaning::Number(Number::plain(number_in(digits)?)));
    let mut meanings: Vec<_> = loose.filter_map(|digits| number(digits.as_str())).collect();
    for pair in PAIR.captures_iter(text) {
        let (first, mark, second) = (&pair[1], &pair[2], &pair[3]);
        let day = |month: &str, day: &str| {
            let year = at.map_or(2024, DateTime::year);
            let date = Date::new(year, month.parse().ok()?, day.parse().ok()?).ok()?;
            Some(Meaning::Day(Day { date, names_year: false, names_month: true, is_dated: false }))
        };
        meanings.extend(
            match &mark[..1] {
                " " => [number(&format!("{first}.{second}")), None],
                "." => [day(first, second), number(&pair[0])],
                _ => [day(first, second), day(second, first)],
            }
            .into_iter()
            .flatten(),
        );
    }
    let months = MONTH_NAME.find_iter(text).filter_map(|name| month_number(name.as_str()));
    let numbered = YEAR_MONTH.captures_iter(text).filter_map(|found| found[1].parse().ok());
    meanings.extend(months.chain(numbered).map(Meaning::Month));
    meanings
}

impl Record {
    pub fn new(alias: String, source: Source, context: Option<String>, cells: Vec<Cell>) -> Self {
        Self { alias, source, context, cells, mentions: OnceLock::new() }
    }

    pub fn text(&self) -> &str {
        &self.source.quote
    }

    fn sentences(&self) -> impl Iterator<Item = Range<usize>> {
        let text = self.text();
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let mut ends: Vec<_> = sentences::ends(text).chain(breaks).chain([text.len()]).collect();
        ends.sort_unstable();
        ends.into_iter()
            .scan(0, |start, end| Some(std::mem::replace(start, end)..end))
            .filter(|range| !range.is_empty())
    }

    pub fn mentions(&self) -> &[Mention] {
        self.mentions.get_or_init(|| {
            let at = self.source.time;
            let mut mentions = Vec::new();
            let typed = figure::said(self.text(), at);
            for sentence in self.sentences() {
                let mention =
                    |meaning, typed| Mention { meaning, typed, sentence: sentence.clone() };
                let words = &self.text()[sentence.clone()];
                let converted = in_digits(words);
                let spelled = figure::said(&converted, at);
                for figure in typed.iter().filter(|figure| sentence.contains(&figure.span.start)) {
                    // The "five euros" of "twenty five euros" is no figure.
                    let is_word = self.text()[figure.span.clone()]
                        .bytes()
                        .all(|c| c.is_ascii() && !c.is_ascii_digit());
                    if !is_word || figure.value.kind == Kind::Date {
                        let each = figure.meanings.iter().cloned();
                        mentions.extend(
                            each.map(|meaning| mention(meaning, Some(figure.span.clone()))),
                        );
                    }
                }
                let others = other_meanings(&converted, &spelled, at);
                // "A second" and "the first" are read as days of the month.
                let is_ordinal =
                    |figure: &Figure| figure.value.form == Form::Day && !figure.is_distinctive();
                let spelled = spelled
                    .into_iter()
                    .filter(|figure| !is_ordinal(figure) || figure.span.len() > 7);
                let meanings = spelled.flat_map(|figure| figure.meanings).chain(others);
                mentions.extend(meanings.map(|meaning| mention(meaning, None)));
            }
            mentions
        })
    }

    /// Whether it was sent on that day, or at that time.
    pub fn was_sent(&self, meaning: &Meaning) -> bool {
        self.source.time.is_some_and(|at| {
            let day = Day { date: at.date(), names_year: true, names_month: true, is_dated: true };
            meaning.equals(&Meaning::Day(day))
                || meaning.equals(&Meaning::Clock { hour: at.hour(), minute: at.minute() })
        })
    }

    /// As it was typed, if it was typed in digits.
    pub fn typed(&self, mention: &Mention) -> Option<&str> {
        Some(&self.text()[mention.typed.clone()?])
    }

    /// Cited for one of its figures.
    pub fn source_of(&self, mention: &Mention) -> Source {
        let mut source = self.quoting(mention.sentence.clone(), mention.typed.clone());
        if let Some(cell) = self.cell_of(mention) {
            source.place = Some(cell.place.clone());
        }
        source
    }

    /// Cited for a claim, by the sentence that is most like it.
    pub fn source_for(&self, claim: &str) -> Source {
        let sentences: Vec<_> = self.sentences().collect();
        let like = |sentence: &Range<usize>| likeness(&self.text()[sentence.clone()], claim);
        self.quoting(sentences.into_iter().rev().max_by_key(like).unwrap_or_default(), None)
    }

    /// A row's text names its cells in order, each before its value.
    pub fn cell_of(&self, mention: &Mention) -> Option<&Cell> {
        let before = self.text()[..mention.typed.as_ref()?.start].matches(" · ").count();
        self.cells.get(before.checked_sub(1)?)
    }

    /// Of a row's equal cells, the one under the heading that `subject` ends with.
    pub fn under<'r>(&'r self, subject: &str, first: &'r Mention) -> &'r Mention {
        if self.cells.is_empty() {
            return first;
        }
        let subject = folded(subject);
        let is_meant = |mention: &&Mention| {
            mention.meaning.equals(&first.meaning)
                && self.heading_of(mention).is_some_and(|own| subject.ends_with(&own))
        };
        self.mentions().iter().find(is_meant).unwrap_or(first)
    }

    /// Folded.
    pub fn heading_of(&self, mention: &Mention) -> Option<String> {
        Some(folded(&self.as_written(self.cell_of(mention)?).series)).filter(|own| !own.is_empty())
    }

    /// With its row as the subject and its heading as the series. A table whose periods run across
    /// is kept the other way round, but a writer sees its rows.
    pub fn as_written(&self, cell: &Cell) -> Cell {
        let mut cell = cell.clone();
        if self.cells.len() > 1 && self.cells.iter().all(|other| other.series == cell.series) {
            std::mem::swap(&mut cell.subject, &mut cell.series);
            cell.axis.clear();
        }
        cell
    }

    fn quoting(&self, sentence: Range<usize>, figure: Option<Range<usize>>) -> Source {
        let text = self.text();
        let is_short = text.chars().nth(QUOTE_CHARS).is_none() || !self.cells.is_empty();
        let range = match figure.unwrap_or(sentence.start..sentence.start) {
            _ if is_short => 0..text.len(),
            // Speech can run on for pages with no stop.
            around => {
                let start = sentence.start.max(around.start.saturating_sub(2 * QUOTE_CHARS));
                let end = sentence.end.min(around.end + 3 * QUOTE_CHARS).max(around.end);
                text.ceil_char_boundary(start)..text.floor_char_boundary(end)
            }
        };
        Source { quote: text[range].trim().to_owned(), ..self.source.clone() }
    }
}
