//! A column of a table as numbers. They are read from the words shown, so an edit or a correction redraws a chart.

use crate::language::figure;
use crate::language::numerals::{DIGITS, number_in};

/// What may stand before a number without making it a sentence.
const HEDGES: [&str; 7] = ["", "+", "约", "~", "≈", "about", "around"];
/// The most bytes after it: 元/月, "a year".
const LONGEST_TAIL: usize = 12;
const GAPS: [&str; 7] = ["", "n/a", "na", "tbd", "无", "暂无", "待定"];

#[derive(Debug, Clone, PartialEq)]
pub struct Series {
    pub name: String,
    /// Its position in the table.
    pub column: usize,
    /// In full: 120,000 for 12万. `None` is a gap.
    pub values: Vec<Option<f64>>,
    /// Each value as it was written.
    pub words: Vec<String>,
    pub notation: Notation,
    unit: Option<String>,
}

/// How a column writes its numbers, so that what code works out from them looks the same.
#[derive(Debug, Clone, PartialEq)]
pub struct Notation {
    pub prefix: String,
    pub suffix: String,
    /// What one written unit is worth: 10,000 in 12万.
    pub scale: f64,
    pub decimals: usize,
    pub is_grouped: bool,
}

struct Quantity {
    size: f64,
    unit: Option<String>,
    notation: Notation,
}

pub fn is_gap(cell: &str) -> bool {
    GAPS.contains(&&*cell.trim_matches([' ', '-', '–', '—', '/']).to_lowercase())
}

/// Whether the cell is one number, with at most a unit.
pub fn is_number(cell: &str) -> bool {
    Quantity::read(cell).is_some()
}

impl Quantity {
    fn read(cell: &str) -> Option<Self> {
        let cell = cell.trim();
        let unsigned = cell.trim_start_matches(['-', '−']);
        let sign = if unsigned.len() < cell.len() { -1.0 } else { 1.0 };
        let digits = DIGITS.find(unsigned)?;
        let (before, after) = (&unsigned[..digits.start()], &unsigned[digits.end()..]);
        // Alone, 2000 is no year and 3.5 no day.
        let (size, scale, unit) = if matches!(before, "" | "+") && matches!(after, "" | "%") {
            (number_in(digits.as_str())?, 1.0, (after == "%").then(|| "%".to_owned()))
        } else {
            let [figure] = <[_; 1]>::try_from(figure::written(unsigned, None)).ok()?;
            let hedge = unsigned[..figure.span.start].trim().to_lowercase();
            let is_alone =
                HEDGES.contains(&&*hedge) && unsigned.len() - figure.span.end <= LONGEST_TAIL;
            let number = figure.number().filter(|_| is_alone && figure.meanings.len() == 1)?;
            // "1 store" and "2 stores" are in one unit.
            let unit = figure.value.unit.as_ref().map(|unit| unit.trim_end_matches('s').to_owned());
            (number.size, number.scale, unit)
        };
        let unhedged = HEDGES.iter().rev().find_map(|hedge| before.strip_prefix(hedge));
        let notation = Notation {
            prefix: unhedged.unwrap_or(before).trim_start().to_owned(),
            suffix: after.to_owned(),
            scale,
            decimals: digits.as_str().split_once('.').map_or(0, |(_, rest)| rest.len()),
            is_grouped: digits.as_str().contains(','),
        };
        size.is_finite().then_some(Self { size: sign * size, unit, notation })
    }
}

impl Notation {
    pub fn percent(decimals: usize) -> Self {
        Self { prefix: String::new(), suffix: "%".into(), scale: 1.0, decimals, is_grouped: false }
    }

    pub fn write(&self, size: f64) -> String {
        // Formatting alone would round a half to the even digit.
        let rounded = (size.abs() / self.precision()).round() * self.precision();
        let digits = format!("{:.*}", self.decimals, rounded / self.scale);
        let is_negative = size < 0.0 && digits.contains(|c| ('1'..='9').contains(&c));
        let mut grouped = digits.clone();
        let whole = digits.find('.').unwrap_or(digits.len());
        for at in (1..whole).rev().filter(|at| self.is_grouped && (whole - at).is_multiple_of(3)) {
            grouped.insert(at, ',');
        }
        format!("{}{}{grouped}{}", if is_negative { "−" } else { "" }, self.prefix, self.suffix)
    }

    /// With its sign, as a change is.
    pub fn write_signed(&self, size: f64) -> String {
        let is_rise = size >= self.precision() / 2.0;
        format!("{}{}", if is_rise { "+" } else { "" }, self.write(size))
    }

    /// What its last digit is worth.
    pub fn precision(&self) -> f64 {
        self.scale / 10_f64.powi(self.decimals as i32)
    }

    fn is_bare(&self) -> bool {
        self.prefix.is_empty() && self.suffix.is_empty()
    }
}

/// Why a column is no series.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum NoSeries {
    Words,
    MixedUnits,
}

impl Series {
    pub(crate) fn read(name: &str, column: usize, cells: &[&str]) -> Result<Self, NoSeries> {
        let read = |cell: &&str| match is_gap(cell) {
            true => Ok(None),
            false => Quantity::read(cell).map(Some).ok_or(NoSeries::Words),
        };
        let quantities: Vec<_> = cells.iter().map(read).collect::<Result<_, _>>()?;
        let all = || quantities.iter().flatten();
        let model =
            all().find(|own| !own.notation.is_bare()).or(all().next()).ok_or(NoSeries::Words)?;
        let unit = all().find_map(|own| own.unit.clone());
        if all().any(|own| own.unit.is_some() && own.unit != unit) {
            return Err(NoSeries::MixedUnits);
        }
        // A 300 typed among 210万 and 248万 is in 万, and an 8000 is not.
        let size = |own: &Quantity| {
            let distance = |size: f64| (size / model.size).abs().ln().abs();
            let scaled = own.size * model.notation.scale;
            if own.notation.is_bare() && distance(scaled) < distance(own.size) {
                scaled
            } else {
                own.size
            }
        };
        let finest = all().map(|own| own.notation.precision()).fold(f64::MAX, f64::min);
        let is_alike = |own: &Quantity| own.notation.scale == model.notation.scale;
        let decimals = match all().all(|own| is_alike(own) || own.notation.is_bare()) {
            true => all().map(|own| own.notation.decimals).max().unwrap_or(0),
            false => ((model.notation.scale / finest).log10().ceil() as usize).min(2),
        };
        let words = |(cell, own): (&&str, &Option<Quantity>)| {
            own.as_ref().map_or("", |_| cell.trim()).to_owned()
        };
        Ok(Self {
            name: name.to_owned(),
            column,
            values: quantities.iter().map(|own| own.as_ref().map(size)).collect(),
            words: cells.iter().zip(&quantities).map(words).collect(),
            notation: Notation {
                decimals,
                is_grouped: all().any(|own| own.notation.is_grouped),
                ..model.notation.clone()
            },
            unit,
        })
    }

    /// The 万元 of 销售额（万元）.
    pub fn heading_unit(&self) -> Option<&str> {
        let (_, rest) = self.name.strip_suffix([')', '）'])?.rsplit_once(['(', '（'])?;
        Some(rest.trim())
    }

    pub fn is_percent(&self) -> bool {
        self.unit.as_deref().or(self.heading_unit()) == Some("%")
    }

    /// Whether the two can share an axis, as far as their cells and headings tell.
    pub fn compares_with(&self, other: &Self) -> bool {
        let headings = self.heading_unit().zip(other.heading_unit());
        self.unit == other.unit
            && self.is_percent() == other.is_percent()
            && self.notation.is_bare() == other.notation.is_bare()
            && headings.is_none_or(|(own, other)| own == other)
    }

    /// Whether it is what another column is held against.
    pub fn is_target(&self) -> bool {
        Self::names_a_target(&self.name)
    }

    pub(crate) fn names_a_target(heading: &str) -> bool {
        let name = heading.to_lowercase();
        let words = ["目标", "预算", "计划", "target", "budget", "plan", "goal", "quota"];
        words.iter().any(|word| name.contains(word))
    }

    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        self.values.iter().flatten().copied()
    }
}
