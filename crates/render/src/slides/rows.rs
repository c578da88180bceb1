//! Any items as the rows of a native table.

use domain::content::Item;

use super::page::Page;
use super::table;
use crate::columns::Column;
use crate::text::font;
use crate::wording::Label;

const LONGEST_HEADING_EMS: f32 = 14.0;

/// The slide's table, under its own headings.
pub fn headed(page: &Page) -> Vec<Column> {
    let column = |(at, name)| {
        let cell = |item: &Item| item.cell(at).map(|text| page.view.rich(text)).unwrap_or_default();
        Column { heading: page.view.plain(name), cells: page.items.iter().map(cell).collect() }
    };
    page.slide.columns.iter().enumerate().map(column).collect()
}

pub fn draw(page: &mut Page) {
    let (view, items, lead) = (page.view, page.items, &page.slide.lead);
    if !page.slide.columns.is_empty() && !items.is_empty() {
        let area = page.room("", &[]);
        return table::draw(page, area, headed(page));
    }
    // With no headings, the lead names the columns, or else is the takeaway.
    let is_chart = page.slide.layout.is_chart();
    let cells = |at: usize| {
        let cell = move |item: &Item| {
            if is_chart { item.filled(view.brief).get(at).cloned() } else { item.cell(at).cloned() }
        };
        items.iter().map(move |item| view.rich(&cell(item).unwrap_or_default()))
    };
    let width = page.exhibit.columns.len();
    let used = (0..width).filter(|at| cells(*at).any(|cell| !cell.is_blank())).count();
    if used == 0 {
        return page.nothing_to_show();
    }
    let names = [&lead.label, &lead.head, &lead.detail].map(|text| view.plain(text));
    // A takeaway is a sentence or two, with no label.
    let is_short = |name: &String| font::ems(name, false) <= LONGEST_HEADING_EMS;
    let is_named = !is_chart
        && names.iter().filter(|name| !name.is_empty()).count() >= used.min(2)
        && (!names[0].is_empty() || names.iter().all(is_short));
    let (headings, area) = if is_named {
        (names, page.body)
    } else {
        ([Label::Item, Label::Content, Label::Note].map(|label| view.say(label)), page.takeaway())
    };
    let column = |at| Column {
        heading: headings.get(at).cloned().unwrap_or_default(),
        cells: cells(at).collect(),
    };
    table::draw(page, area, (0..width).map(column).collect());
}
