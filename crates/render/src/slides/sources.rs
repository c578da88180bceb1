//! The cited messages, with the slides that rely on each.

use std::collections::HashMap;

use domain::content::{Deck, Layout};

use super::frame::BODY;
use super::page::Page;
use super::table::{self, Column, HEADER_HEIGHT};
use crate::palette::Color;
use crate::scene::Rect;
use crate::text::{Para, Piece, Rich};
use crate::view::{Reference, State};
use crate::wording::Label;

const MOST_PAGES: usize = 3;
const TALLEST_ROW: f32 = 81.0;

pub fn draw(page: &mut Page, deck: &Deck) {
    let view = page.view;
    let cited = page
        .items
        .iter()
        .filter_map(|item| view.citations.of_source(page.fact(item)?.sources.first()?));
    let cited: Vec<_> = cited.collect();
    let (who, when) = match cited.iter().any(|citation| citation.source.is_material()) {
        true => ((Label::Origin, 176.0), (Label::Place, 136.0)),
        false => ((Label::Sender, 144.0), (Label::Time, 96.0)),
    };
    let sources: Vec<Reference> = cited.into_iter().map(Reference::new).collect();
    if sources.is_empty() {
        return page.nothing_to_show();
    }
    let pages = pages_by_citation(page, deck);
    let size = if sources.len() <= 7 { 16.0 } else { 14.0 };
    let column = |heading, limit, cell: &dyn Fn(&Reference) -> Para| Column {
        heading,
        limit,
        cells: sources.iter().map(|source| cell(source).down_to(14.0).expendable()).collect(),
    };
    let mut columns = vec![
        column(Label::Number, Some(48.0), &|source| {
            Para::new(source.number.to_string(), 14.0, Color::Accent).bold()
        }),
        column(who.0, Some(who.1), &|source| {
            Para::new(source.sender.as_str(), size, Color::Ink).bold().lines(1)
        }),
        column(when.0, Some(when.1), &|source| Para::new(source.time.as_str(), 14.0, Color::Muted)),
        column(Label::Quote, None, &|source| {
            let is_old = source.state == State::Superseded;
            let address =
                source.url.as_ref().map(|url| Piece::new(&format!("{url} ")).color(Color::Muted));
            let quote = Rich::from(source.quote.as_str()).struck_if(is_old);
            let quote = address.map(Rich::from).unwrap_or_default().then(quote);
            Para::new(quote, size, if is_old { Color::Muted } else { Color::Ink })
        }),
        column(Label::Status, Some(96.0), &|source| {
            page.label(Label::State(source.state), 14.0, source.state.color()).bold()
        }),
        column(Label::Pages, Some(76.0), &|source| {
            let numbers = pages
                .get(&source.number)
                .map(|numbers| numbers[..numbers.len().min(MOST_PAGES)].join(", "));
            Para::new(numbers.unwrap_or_else(|| "–".to_owned()), 14.0, Color::Muted)
        }),
    ];
    if sources.iter().all(|source| source.time.is_empty()) {
        columns.retain(|column| !matches!(column.heading, Label::Time));
    }
    let disputed: Vec<bool> =
        sources.iter().map(|source| source.state == State::Disputed).collect();
    let height = (HEADER_HEIGHT + TALLEST_ROW * sources.len() as f32).min(BODY.h);
    table::draw(page, Rect { h: height, ..BODY }, &columns, &disputed);
}

fn pages_by_citation(page: &Page, deck: &Deck) -> HashMap<usize, Vec<String>> {
    let mut pages: HashMap<usize, Vec<String>> = HashMap::new();
    for (at, slide) in deck.slides.iter().enumerate() {
        if !matches!(slide.layout, Layout::Cover | Layout::Sources) {
            for number in page.view.numbers(slide.facts()) {
                pages.entry(number).or_default().push((at + 1).to_string());
            }
        }
    }
    pages
}
