//! A table as a layout reads it, and whether it suits that layout.

use jiff::civil::Date;

use super::series::{NoSeries, Series};
use super::{Body, Item, Layout, Needs, Show, Slide, Text};
use crate::facts::{Brief, Kind, Status};
use crate::language::cells::is_total;
use crate::language::figure::{self, Meaning};

/// A slide's or a document's table, with the values put in. Every row is as long as `columns`.
#[derive(Debug, Clone)]
pub struct Exhibit {
    /// They may be blank.
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// The days that each row names, in the order of its cells.
    days: Vec<Vec<(usize, Date)>>,
}

/// Why a table cannot be drawn in a layout. An editor is given the name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unsuited {
    TooFewRows,
    TooManyRows,
    NoColumnOfNumbers,
    MixedUnits,
    TooManySeries,
    NeedsActualAndPositiveTarget,
    HasGapsOrNegatives,
    DoesNotSum,
    StagesRise,
    NeedsDaysInOrder,
    NeedsHighMediumOrLow,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Low,
    Medium,
    High,
}

impl Level {
    pub fn read(cell: &str) -> Option<Self> {
        match cell.trim().trim_start_matches(['较', '很', '极']).to_lowercase().as_str() {
            "低" | "小" | "low" => Some(Self::Low),
            "中" | "中等" | "medium" | "moderate" => Some(Self::Medium),
            "高" | "大" | "high" => Some(Self::High),
            _ => None,
        }
    }
}

/// The days that a text gives, in order.
pub fn days_in(cell: &Text, brief: &Brief) -> Vec<Date> {
    let shown =
        cell.spans(brief).filter_map(|span| span.fact).filter(|(_, show)| *show != Show::Cite);
    let dates = shown.filter(|(fact, _)| fact.kind == Kind::Date);
    let linked: Vec<Date> =
        dates.filter_map(|(fact, _)| fact.normalized.as_deref()?.get(..10)?.parse().ok()).collect();
    let now = brief.facts.iter().filter_map(|fact| fact.sources.first()?.time).max();
    let meanings =
        figure::written(&cell.plain(brief), now).into_iter().flat_map(|figure| figure.meanings);
    let written = meanings
        .filter_map(|meaning| if let Meaning::Day(day) = meaning { Some(day.date) } else { None });
    // A fact knows its year.
    let known = |day: Date| {
        linked
            .iter()
            .copied()
            .find(|own| (own.month(), own.day()) == (day.month(), day.day()))
            .unwrap_or(day)
    };
    let mut days: Vec<_> = written.map(known).collect();
    days.dedup();
    if days.len() > linked.len() { days } else { linked }
}

impl Item {
    /// Its cells, where a blank name or value is its first fact's.
    pub fn filled(&self, brief: &Brief) -> Vec<Text> {
        let mut cells: Vec<Text> = self.texts().into_iter().cloned().collect();
        let fact = self.facts.first().and_then(|id| brief.fact(id));
        if let Some(fact) = fact.filter(|fact| fact.is_quantity() && fact.status != Status::Quoted)
        {
            for (cell, show) in cells.iter_mut().zip([Show::Subject, Show::Value]) {
                if cell.is_empty() {
                    *cell = Text::of(fact, show);
                }
            }
        }
        cells
    }
}

impl Exhibit {
    pub fn of(slide: &Slide, brief: &Brief) -> Self {
        let cells = |item: &Item| match slide.columns.len() {
            0 => item.filled(brief),
            width => (0..width).map(|at| item.cell(at).cloned().unwrap_or_default()).collect(),
        };
        let rows: Vec<Vec<Text>> = slide.items.iter().map(cells).collect();
        let width = rows.iter().map(Vec::len).fold(slide.columns.len(), usize::max);
        let plain = |texts: &[Text]| {
            (0..width)
                .map(|at| texts.get(at).map(|text| text.plain(brief)).unwrap_or_default())
                .collect()
        };
        let days = |row: &Vec<Text>| {
            let cells =
                row.iter().enumerate().skip(1).filter(|_| slide.layout.needs() == Needs::Dates);
            cells
                .filter_map(|(at, cell)| Some((at, *days_in(cell, brief).first()?)))
                .take(2)
                .collect()
        };
        Self {
            columns: plain(&slide.columns),
            days: rows.iter().map(days).collect(),
            rows: rows.iter().map(|row| plain(row)).collect(),
        }
    }

    pub fn names(&self) -> Vec<&str> {
        self.column(0)
    }

    pub fn column(&self, at: usize) -> Vec<&str> {
        self.rows.iter().map(|row| row.get(at).map_or("", String::as_str)).collect()
    }

    /// Without headings, only the second column is taken for numbers, and the third is a note.
    fn read_columns(&self) -> impl Iterator<Item = Result<Series, NoSeries>> {
        let is_headed = self.columns.iter().any(|name| !name.is_empty());
        let width = if is_headed { self.columns.len() } else { self.columns.len().min(2) };
        (1..width).map(|at| Series::read(&self.columns[at], at, &self.column(at)))
    }

    /// The columns that hold numbers.
    pub fn series(&self) -> Vec<Series> {
        self.read_columns().flatten().collect()
    }

    /// The first two series, as an actual and its target.
    pub fn against_target(&self) -> Option<(Series, Series)> {
        let mut series = self.series().into_iter();
        let (first, second) = series.next().zip(series.next())?;
        let pair = if first.is_target() && !second.is_target() {
            (second, first)
        } else {
            (first, second)
        };
        pair.0.compares_with(&pair.1).then_some(pair)
    }

    /// The row that totals the others, which is the last.
    pub fn total(&self) -> Option<usize> {
        self.rows
            .len()
            .checked_sub(1)
            .filter(|last| self.rows[*last].first().is_some_and(|name| is_total(name)))
    }

    /// Of a row of a schedule: one day or two, each with its column.
    pub fn days(&self, row: usize) -> &[(usize, Date)] {
        &self.days[row]
    }

    /// Of a row of risks: its likelihood and its impact.
    pub fn levels(&self, row: usize) -> Option<(Level, Level)> {
        let level = |at: usize| Level::read(self.rows[row].get(at)?);
        level(1).zip(level(2))
    }

    pub fn check(&self, layout: Layout) -> Result<(), Unsuited> {
        let require = |holds: bool, fault| if holds { Ok(()) } else { Err(fault) };
        let (count, capacity) = (self.rows.len(), layout.capacity());
        require(count >= *capacity.start(), Unsuited::TooFewRows)?;
        require(count <= *capacity.end(), Unsuited::TooManyRows)?;
        let numbers = || {
            let mixed = self.read_columns().any(|column| column == Err(NoSeries::MixedUnits));
            require(!mixed, Unsuited::MixedUnits)?;
            Some(self.series())
                .filter(|series| !series.is_empty())
                .ok_or(Unsuited::NoColumnOfNumbers)
        };
        let in_one_unit = |most: usize| {
            let series = numbers()?;
            require(series.iter().all(|own| own.compares_with(&series[0])), Unsuited::MixedUnits)?;
            require(series.len() <= most, Unsuited::TooManySeries).map(|()| series)
        };
        let whole = |series: &Series, least: f64| {
            let values = series.values.iter().map(|value| value.filter(|value| *value >= least));
            values.collect::<Option<Vec<f64>>>().ok_or(Unsuited::HasGapsOrNegatives)
        };
        // Each number may have been rounded.
        let sums_to = |series: &Series, parts: &[f64], total: f64| {
            let slack = series.notation.precision() * (parts.len() + 1) as f64 / 2.0;
            require((parts.iter().sum::<f64>() - total).abs() < slack, Unsuited::DoesNotSum)
        };
        match layout.needs() {
            Needs::Items(_) | Needs::Table => Ok(()),
            Needs::Series => in_one_unit(if layout == Layout::Line { 4 } else { 3 }).map(drop),
            Needs::Stacks => {
                let parts = in_one_unit(4)?;
                // A total or a target would be counted as one more part.
                let is_a_part = |own: &Series| !is_total(&own.name) && !own.is_target();
                require(parts.len() > 1 && parts.iter().all(is_a_part), Unsuited::DoesNotSum)?;
                // A dash is none. A part that is unknown, or was cut, would give a false total.
                let is_known = |own: &Series| {
                    let mut cells = own.values.iter().zip(self.column(own.column));
                    cells.all(|(value, cell)| {
                        value.map_or(matches!(cell.trim(), "-" | "–" | "—"), |part| part >= 0.0)
                    })
                };
                require(parts.iter().all(is_known), Unsuited::HasGapsOrNegatives)
            }
            Needs::Measures => require(numbers()?.len() <= 4, Unsuited::TooManySeries),
            Needs::Targets => {
                numbers()?;
                let (actual, target) =
                    self.against_target().ok_or(Unsuited::NeedsActualAndPositiveTarget)?;
                whole(&actual, 0.0)?;
                whole(&target, f64::MIN_POSITIVE)
                    .map(drop)
                    .or(Err(Unsuited::NeedsActualAndPositiveTarget))
            }
            Needs::Parts => {
                let series = numbers()?.remove(0);
                let mut parts = whole(&series, 0.0)?;
                let total =
                    self.total().and_then(|_| parts.pop()).or(series.is_percent().then_some(100.0));
                require(parts.iter().any(|part| *part > 0.0), Unsuited::DoesNotSum)?;
                total.map_or(Ok(()), |total| sums_to(&series, &parts, total))
            }
            Needs::Bridge => {
                let series = numbers()?.remove(0);
                let values = whole(&series, f64::MIN)?;
                sums_to(&series, &values[..count - 1], values[count - 1])
            }
            Needs::Stages => {
                let values = whole(&numbers()?[0], 0.0)?;
                require(values[0] > 0.0 && values.is_sorted_by(|a, b| a >= b), Unsuited::StagesRise)
            }
            Needs::Dates => {
                let is_dated = |days: &&Vec<_>| !days.is_empty();
                let in_order = self.days.iter().all(|days| days.is_sorted_by_key(|(_, day)| *day));
                require(
                    in_order && self.days.iter().filter(is_dated).count() >= 2,
                    Unsuited::NeedsDaysInOrder,
                )
            }
            Needs::Levels => require(
                (0..count).all(|row| self.levels(row).is_some()),
                Unsuited::NeedsHighMediumOrLow,
            ),
        }
    }
}

impl Body {
    /// A table as a slide, in the layout that it asks for.
    pub fn as_slide(&self, id: &str) -> Option<Slide> {
        let Self::Table { header, rows, chart } = self else { return None };
        Some(Slide {
            columns: header.iter().map(Text::words).collect(),
            items: rows.iter().cloned().map(Item::of).collect(),
            ..Slide::new(id, chart.unwrap_or(Layout::Table))
        })
    }

    /// A table as its chart. Columns that do not suit that are left out, from the right.
    pub fn charted(&self, brief: &Brief) -> Option<Slide> {
        let mut slide = self.as_slide("").filter(|slide| slide.layout.is_chart())?;
        while Exhibit::of(&slide, brief).check(slide.layout).is_err() {
            slide.columns.pop().filter(|_| slide.columns.len() >= 2)?;
        }
        let width = slide.columns.len();
        slide.items = slide
            .items
            .iter()
            .map(|item| Item::of(item.texts().into_iter().take(width).cloned()))
            .collect();
        Some(slide).filter(|_| width >= 2)
    }
}
