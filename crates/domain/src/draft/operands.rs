//! Finding the source of each number in a formula.

use regex::Captures;

use super::Corpus;
use super::evidence::{Mention, Record};
use super::facts::{Facts, Stated};
use super::formula::{OPERAND, size_of, tidied};
use super::sentence::subject_around;
use crate::facts::FactId;
use crate::language::figure::{Figure, Meaning, Number, Unit};
use crate::language::numerals::{close, decimal};
use crate::language::patterns::{caseless, patterns};
use crate::language::values::whole;
use crate::language::{figure, folded};
use crate::material::Cell;

/// Beside 1 to 12, what a formula may multiply or divide by with no source.
const CONSTANTS: [f64; 13] =
    [0.5, 24.0, 30.0, 52.0, 60.0, 100.0, 360.0, 365.0, 1e3, 3600.0, 1e4, 1e6, 1e8];

patterns! { caseless:
    AGGREGATE = r"(sum|avg|average|min|max)(?:\(((?:[^()]|\([^()]*\))*)\)|$)";
}

#[derive(Default)]
pub(super) struct Operands {
    pub expression: String,
    pub facts: Vec<Option<FactId>>,
    /// What their written digits are worth.
    pub scales: Vec<f64>,
    /// The formula to keep, where the expression has only what a long table gave for it.
    pub kept: Option<String>,
    /// The one factor that the result can take, where code's result overrules any that was written.
    pub sure: Option<f64>,
}

pub(super) fn is_constant(size: f64) -> bool {
    size.fract() == 0.0 && size <= 12.0 || CONSTANTS.contains(&size)
}

/// The numbers under one heading in the cited rows, or all their numbers if it names none. A
/// cell that has been corrected gives its new number.
fn column(corpus: &Corpus, facts: &Facts, name: &str, cited: &[usize]) -> Vec<f64> {
    let name = folded(name.trim());
    let rows = || cited.iter().map(|at| &corpus.records[*at]);
    let cells = || rows().flat_map(|row| &row.cells);
    let numbers = |is_meant: &dyn Fn(&Cell) -> bool| -> Vec<f64> {
        let meant = rows().flat_map(|row| {
            row.cells.iter().filter(|cell| is_meant(cell)).map(move |cell| (row, cell))
        });
        let number = |(row, cell): (&Record, &Cell)| {
            let written: f64 = whole(&cell.value)?.normalized?.parse().ok()?;
            Some(facts.corrected(&row.source.message_id, &cell.place, written).unwrap_or(written))
        };
        meant.filter_map(number).collect()
    };
    let exact = numbers(&|cell| folded(&cell.series) == name);
    let mut headings: Vec<_> =
        cells().map(|cell| folded(&cell.series)).filter(|own| own.contains(&name)).collect();
    headings.sort();
    headings.dedup();
    match &headings[..] {
        _ if !exact.is_empty() => exact,
        // Where periods run across, a heading is its cells' subject.
        [] => numbers(&|cell| folded(&cell.subject) == name),
        [only] => numbers(&|cell| folded(&cell.series) == *only),
        _ => Vec::new(),
    }
}

/// With each `sum(销售额)` spelled out as the cells that it adds.
fn expanded(corpus: &Corpus, facts: &Facts, formula: &str, cited: &[usize]) -> String {
    let spell = |found: &Captures| {
        let inner = found.get(2).map_or("", |inner| inner.as_str());
        let listed: Option<Vec<f64>> =
            inner.split(',').map(|each| each.trim().parse().ok()).collect();
        let numbers = listed.unwrap_or_else(|| column(corpus, facts, inner, cited));
        let sum = numbers
            .iter()
            .map(|number| format!("({})", decimal(*number)))
            .collect::<Vec<_>>()
            .join("+");
        let sum = if numbers.iter().any(|number| *number < 0.0) {
            sum
        } else {
            sum.replace(['(', ')'], "")
        };
        match &*found[1].to_lowercase() {
            _ if numbers.is_empty() => found[0].to_owned(),
            "sum" => format!("({sum})"),
            "min" => decimal(numbers.into_iter().fold(f64::MAX, f64::min)),
            "max" => decimal(numbers.into_iter().fold(f64::MIN, f64::max)),
            _ => format!("(({sum})/{})", numbers.len()),
        }
    };
    AGGREGATE.replace_all(formula, spell).into_owned()
}

/// What one unit of the operand is worth, if it is this number in some scale or unit.
fn worth(operand: f64, said: &Number, scales: &[f64]) -> Option<Vec<f64>> {
    let is = |size: f64| close(operand, size);
    match said.unit {
        _ if is(said.size) && said.is_bare() => Some([&[1.0], scales].concat()),
        _ if is(said.size) => Some(vec![1.0]),
        _ if is(said.digits()) => Some(vec![said.scale]),
        Unit::Percent if is(said.size / 100.0) => Some(vec![1.0]),
        Unit::Seconds(unit)
            if [60.0, 3600.0, 86_400.0, 2_629_800.0]
                .iter()
                .any(|other| is(said.size * unit / other)) =>
        {
            Some(vec![1.0])
        }
        _ if said.is_bare() => {
            [100.0].iter().chain(scales).any(|scale| is(said.size * scale)).then(|| vec![1.0])
        }
        _ => [1e3, 1e4, 1e6, 1e8]
            .into_iter()
            .find(|scale| is(said.size / scale))
            .map(|scale| vec![scale]),
    }
}

pub(super) struct OperandFinder<'a, 'f> {
    pub corpus: &'a Corpus,
    pub facts: &'f mut Facts<'a>,
    pub cited: &'f [usize],
    /// All that is cited around it, which may give a table its unit.
    pub near: &'f [usize],
    /// The formula and its own heading, folded. Of equal cells, it means the one that they name.
    pub names: &'f str,
}

impl<'a> OperandFinder<'a, '_> {
    /// Fails with the operand that nobody gave.
    pub fn tie(&mut self, formula: &str) -> Result<Operands, String> {
        let expression = tidied(&expanded(self.corpus, self.facts, formula, self.cited));
        let (mut tied, mut used, mut end, mut is_grounded) =
            (Operands::default(), Vec::new(), 0, false);
        for operand in OPERAND.find_iter(&expression) {
            let (before, after) = (
                expression[..operand.start()].trim_end(),
                expression[operand.end()..].trim_start(),
            );
            let (words, size) =
                (operand.as_str(), size_of(operand.as_str()).ok_or(operand.as_str())?);
            tied.expression += &expression[end..operand.start()];
            end = operand.end();
            let scales = before.ends_with(['*', '/', '^']) || after.starts_with(['*', '/']);
            // The 1 of a/b-1 and the 100 of a*100 are constants, whatever the messages hold.
            let is_idiom = words == "1" && expression.contains(['*', '/'])
                || words == "100" && before.ends_with('*');
            if !is_idiom && let Some((fact, scales)) = self.find(words, size, &mut used) {
                is_grounded = true;
                tied.scales.extend(scales);
                tied.facts.push(fact);
            } else if words == "1" || scales && is_constant(size) {
                tied.facts.push(None);
            } else {
                // 0.9 for a cut of 10%.
                let share = decimal((size - 1.0).abs());
                let found =
                    scales.then(|| self.find(&share, (size - 1.0).abs(), &mut used)).flatten();
                tied.facts.extend([None, found.filter(|_| size < 2.0).ok_or(words)?.0]);
                tied.expression += &format!("(1{}{share})", if size < 1.0 { '-' } else { '+' });
                continue;
            }
            tied.expression += words;
        }
        tied.expression += &expression[end..];
        if is_grounded { Ok(tied) } else { Err(expression) }
    }

    /// A figure that no operand has `used` comes first, so that two equal cells are two facts.
    fn find(
        &mut self,
        words: &str,
        size: f64,
        used: &mut Vec<&'a Mention>,
    ) -> Option<(Option<FactId>, Vec<f64>)> {
        let corpus = self.corpus;
        let when = words
            .contains(['-', ':'])
            .then(|| figure::written(words, None).pop()?.meanings.into_iter().next());
        let fits = |at: usize, said: &Meaning| match (&when, said) {
            (Some(when), _) => when
                .as_ref()
                .filter(|when| when.equals(said) || when.may_be(said, &[]))
                .map(|_| Vec::new()),
            (None, Meaning::Number(said)) => worth(size, said, &corpus.scales(at, self.near)),
            (None, _) => None,
        };
        let mentions = self
            .cited
            .iter()
            .flat_map(|at| corpus.records[*at].mentions().iter().map(|said| (*at, said)));
        let fitting = mentions.filter_map(|(at, said)| Some((at, said, fits(at, &said.meaning)?)));
        let rank = |(at, said, _): &(usize, &Mention, _)| {
            // 30 is also 3,000万 in millions, but 30万 is nearer.
            let is_rescaled = matches!(&said.meaning, Meaning::Number(own) if ![own.size, own.digits()].iter().any(|plain| close(size, *plain)) && own.unit != Unit::Percent);
            (
                corpus.records[*at].typed(said).is_none(),
                is_rescaled,
                used.iter().any(|other| std::ptr::eq(*other, *said)),
                !corpus.records[*at].heading_of(said).is_some_and(|own| self.names.contains(&own)),
            )
        };
        if let Some((at, said, scales)) = fitting.min_by_key(rank) {
            used.push(said);
            return Some((self.fact_of(at, said, words), scales));
        }
        if let Some(when) = when {
            let when = when?;
            let is_known = self.cited.iter().any(|at| corpus.records[*at].was_sent(&when))
                || corpus
                    .allowed
                    .iter()
                    .flat_map(|record| record.mentions())
                    .any(|said| when.equals(&said.meaning));
            return is_known.then(|| (None, Vec::new()));
        }
        let worth_of = |said: &Meaning| {
            if let Meaning::Number(said) = said { worth(size, said, &[]) } else { None }
        };
        let Some(computed) = self.facts.computed(|said| worth_of(said).is_some()) else {
            let mut supposed = corpus.question.iter().flat_map(|record| record.mentions());
            return supposed.find_map(|said| worth_of(&said.meaning)).map(|scales| (None, scales));
        };
        let scales = figure::written(computed.shown(), None)
            .pop()
            .and_then(|own| worth_of(own.meanings.first()?));
        Some((Some(computed.id.clone()), scales.unwrap_or_default()))
    }

    fn fact_of(&mut self, at: usize, said: &Mention, operand: &str) -> Option<FactId> {
        let record = &self.corpus.records[at];
        let words = record.typed(said).unwrap_or(operand);
        let read = figure::said(words, record.source.time).into_iter().next()?;
        let figure = Figure { meanings: vec![said.meaning.clone()], ..read };
        let quote = record.source_of(said).quote;
        let start = quote.find(words).map_or(0..0, |start| start..start + words.len());
        let subject = subject_around(&quote, &start);
        Some(self.facts.said(&Stated { figure: &figure, words, subject: &subject }, at, said))
    }
}
