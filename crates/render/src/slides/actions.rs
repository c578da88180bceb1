//! Who does what by when, as a native table.

use domain::content::Item;
use domain::facts::Fact;

use super::frame::BODY;
use super::page::Page;
use super::table::{self, Column, HEADER_HEIGHT};
use super::values::dated;
use crate::palette::Color;
use crate::text::{Para, Piece, Rich};
use crate::view::State;
use crate::wording::Label;

/// With this few rows, the rest of the page shows what was said.
const FEW_ROWS: usize = 2;

pub fn draw(page: &mut Page) {
    let items = page.items;
    if items.is_empty() {
        return page.nothing_to_show();
    }
    let column = |heading, limit, cell: fn(&Page, &Item) -> Para| Column {
        heading,
        limit,
        cells: items.iter().map(|item| cell(page, item)).collect(),
    };
    // A column that is mostly empty looks unfinished, so rare notes follow their tasks.
    let mut columns =
        if 2 * items.iter().filter(|item| page.has(&item.detail)).count() > items.len() {
            vec![column(Label::Task, None, task), column(Label::Note, None, note)]
        } else {
            vec![column(Label::Task, None, task_with_note)]
        };
    columns.push(column(Label::Owner, Some(160.0), owner));
    columns.push(column(Label::Due, Some(170.0), deadline));
    columns.push(column(Label::Status, Some(100.0), status));

    let mut area = BODY;
    let facts =
        items.iter().filter_map(|item| page.fact(item)).filter(|fact| !fact.sources.is_empty());
    let quotes: Vec<_> = facts.map(|fact| (fact, Label::Quote)).collect();
    if items.len() <= FEW_ROWS && !quotes.is_empty() {
        let below;
        (area, below) = BODY.split_top(HEADER_HEIGHT + 72.0 + 52.0 * items.len() as f32, 24.0);
        page.quote_cards(below, &quotes);
    }
    let disputed: Vec<bool> = items.iter().map(|item| is_disputed(page, item)).collect();
    table::draw(page, area, &columns, &disputed);
}

fn due<'a>(page: &Page<'a>, item: &Item) -> Option<&'a Fact> {
    page.view.brief.fact(page.fact(item)?.due.as_ref()?)
}

fn is_disputed(page: &Page, item: &Item) -> bool {
    [page.state(item), due(page, item).map(State::of)].contains(&Some(State::Disputed))
}

fn task(page: &Page, item: &Item) -> Para {
    task_and(page, item, Rich::default())
}

fn task_with_note(page: &Page, item: &Item) -> Para {
    let note = Rich::from(if page.has(&item.detail) { "　" } else { "" })
        .then(page.view.rich(&item.detail));
    let quiet = |piece: Piece| piece.bold(false).color(Color::Body).smaller(0.75, 14.0);
    task_and(page, item, note.0.into_iter().map(quiet).collect())
}

fn task_and(page: &Page, item: &Item, more: Rich) -> Para {
    let task = if page.has(&item.head) { page.view.rich(&item.head) } else { page.name(item) };
    Para::new(task.then(more), 20.0, Color::Ink).down_to(14.0).bold().lines(2)
}

fn note(page: &Page, item: &Item) -> Para {
    page.para(&item.detail, 16.0, Color::Body).down_to(14.0)
}

fn missing(page: &Page, item: &Item) -> Para {
    let from_source = page.fact(item).is_some_and(|fact| fact.section.is_some());
    page.label(if from_source { Label::Unstated } else { Label::Missing }, 16.0, Color::Muted)
        .down_to(14.0)
        .lines(1)
}

fn short(text: impl Into<Rich>, color: Color) -> Para {
    Para::new(text, 18.0, color).down_to(14.0).lines(1)
}

fn owner(page: &Page, item: &Item) -> Para {
    let owner = page
        .fact(item)
        .and_then(|fact| fact.owner.as_deref())
        .filter(|name| !name.trim().is_empty());
    owner.map_or_else(|| missing(page, item), |name| short(name, Color::Ink))
}

fn deadline(page: &Page, item: &Item) -> Para {
    due(page, item).map_or_else(
        || missing(page, item),
        |date| short(dated(date), State::of(date).color()).bold(),
    )
}

fn status(page: &Page, item: &Item) -> Para {
    let word = |label, color| page.label(label, 14.0, color);
    match due(page, item) {
        _ if is_disputed(page, item) => {
            word(Label::State(State::Disputed), Color::AmberText).bold()
        }
        Some(_) => word(Label::Scheduled, Color::Accent).bold(),
        None => word(Label::Unscheduled, Color::Muted),
    }
}
