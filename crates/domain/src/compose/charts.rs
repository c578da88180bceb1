//! A source's table as charts. Its shape picks them: time runs left to right, and an actual stands
//! beside its target.

use super::chapters::{Sheet, cell_text};
use super::phrase::{Part, Word};
use super::slides::TITLE;
use super::wording::Wording;
use super::{Phrase, document, evenly, slides};
use crate::content::{Exhibit, Item, Layout, Series, Show, Slide, Text};
use crate::facts::{Fact, Kind};
use crate::language::cells::is_total;
use crate::language::folded;

const CHARTS: usize = 4;
/// More periods than this make a line.
const MOST_COLUMNS: usize = 8;
/// Rows that are each a different measure do not compare, even in one unit.
const MEASURES: [&str; 5] = ["指标", "metric", "kpi", "measure", "indicator"];

fn is_period(subject: &str) -> bool {
    let names = [
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec", "mon",
        "tue", "wed", "thu", "fri", "sat", "sun",
    ];
    let plain = folded(subject);
    let is_number = |part: &str| part.parse::<u16>().is_ok();
    subject.contains(['月', '周', '季', '年'])
        || names.iter().any(|name| plain.starts_with(name))
        || plain
            .trim_start_matches("week ")
            .split(['-', '/', 'q', 'w', 'h', ' '])
            .filter(|part| !part.is_empty())
            .all(is_number)
}

fn size(cell: &Fact) -> f64 {
    cell.number().unwrap_or_default()
}

/// The cells of a column, if most are numbers in one unit.
fn numbers<'a>(sheet: &Sheet<'a>, name: &str) -> Option<Vec<&'a Fact>> {
    let mut cells = sheet.column(name);
    cells.retain(|cell| !is_total(&cell.subject));
    let filled = cells.len();
    cells.retain(|cell| cell.kind != Kind::Date && cell.number().is_some());
    let alike = cells.iter().all(|cell| cell.unit == cells[0].unit);
    (alike && cells.len() >= 2 && 2 * cells.len() > filled).then_some(cells)
}

fn name_of<'a>(column: &[&'a Fact]) -> &'a str {
    column[0].series.as_deref().unwrap_or_default()
}

pub(super) fn sheet_charts<'a>(wording: Wording<'a>, sheet: &Sheet<'a>) -> Vec<Slide> {
    if MEASURES.iter().any(|word| folded(sheet.axis).contains(word)) {
        return Vec::new();
    }
    let mut columns: Vec<_> =
        sheet.columns.iter().filter_map(|name| numbers(sheet, name)).collect();
    let Some(first) = columns.first() else { return Vec::new() };
    let is_time = first.iter().all(|cell| is_period(&cell.subject));
    let over_time = if first.len() > MOST_COLUMNS { Layout::Line } else { Layout::Columns };
    let mut charts = Vec::new();
    if let Some(at) = (1..columns.len()).find(|at| Series::names_a_target(name_of(&columns[*at]))) {
        let layouts = if is_time { vec![over_time] } else { vec![Layout::Bullet, Layout::Chart] };
        let pair = [columns[at - 1].clone(), columns[at].clone()];
        charts = layouts
            .into_iter()
            .find_map(|layout| self::charts(wording, sheet, layout, &pair))
            .unwrap_or_default();
        if !charts.is_empty() {
            columns.drain(at - 1..=at);
        }
    }
    columns.truncate(CHARTS);
    let together = (is_time && columns.len() >= 2)
        .then(|| self::charts(wording, sheet, Layout::Trends, &columns));
    charts.extend(together.flatten().unwrap_or_else(|| {
        let each = columns.iter_mut().filter_map(|column| {
            if is_time {
                return self::charts(wording, sheet, over_time, std::slice::from_ref(column));
            }
            // Categories read best by size, unless they are numbered.
            if !column.iter().all(|cell| cell.subject.contains(|c: char| c.is_ascii_digit())) {
                column.sort_by(|a, b| size(b).total_cmp(&size(a)));
            }
            let (column, is_share) = ([column.clone()], column[0].unit.as_deref() == Some("%"));
            let donut = self::charts(wording, sheet, Layout::Donut, &column).filter(|_| is_share);
            donut.or_else(|| self::charts(wording, sheet, Layout::Chart, &column))
        });
        each.flatten().collect()
    }));
    charts
}

/// The first column gives the rows and the title. `None` if the columns do not suit the layout.
fn charts(
    wording: Wording,
    sheet: &Sheet,
    layout: Layout,
    columns: &[Vec<&Fact>],
) -> Option<Vec<Slide>> {
    let row = |first: &&Fact| {
        let cells =
            columns.iter().map(|column| column.iter().find(|cell| cell.subject == first.subject));
        let values = cells.clone().map(|cell| cell.map(|cell| cell_text(cell)).unwrap_or_default());
        Item {
            facts: cells.flatten().map(|cell| cell.id.clone()).collect(),
            ..Item::of([Text::of(first, Show::Subject)].into_iter().chain(values))
        }
    };
    let chart = |cells: &[&Fact]| {
        let title = chart_title(wording, cells, cells.len() == columns[0].len());
        let corrected = cells.iter().find(|cell| wording.brief.former(cell).is_some());
        let detail = corrected.map(|cell| document::statement(wording, cell)).unwrap_or_default();
        let names = [sheet.axis].into_iter().chain(columns.iter().map(|column| name_of(column)));
        let slide = Slide {
            lead: Item { detail, ..Item::default() },
            columns: names.map(Text::words).collect(),
            ..slides::page(
                wording,
                Part::Stated,
                layout,
                cells,
                title,
                cells.iter().map(row).collect(),
            )
        };
        Exhibit::of(&slide, wording.brief).check(layout).is_ok().then_some(slide)
    };
    evenly(&columns[0], *layout.capacity().end()).into_iter().take(2).map(chart).collect()
}

/// "Highest" must hold for the whole column, so a page of a longer one does not say it.
fn chart_title(wording: Wording, cells: &[&Fact], is_whole: bool) -> Text {
    let by_size = |a: &&&Fact, b: &&&Fact| size(a).total_cmp(&size(b));
    let (first, last) = (cells[0], cells[cells.len() - 1]);
    let most = *cells.iter().max_by(by_size).unwrap_or(&first);
    let least = *cells.iter().min_by(by_size).unwrap_or(&first);
    let named = match name_of(cells) {
        "" => Text::default(),
        name => Text::words(name).then(wording.word(Word::Colon)),
    };
    let phrases =
        match is_whole && cells.iter().filter(|cell| size(cell) == size(most)).count() == 1 {
            true => [Phrase::Extremes { most, least }, Phrase::Leads(most)],
            false => [Phrase::Both(first, last), Phrase::Stated(most)],
        };
    let finding = wording.fitting(TITLE - wording.width(&named), &phrases);
    named.then(finding)
}
