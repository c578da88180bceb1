//! Where each citation comes from, with the slides that rely on it. The quotes are in the notes.

use std::collections::HashMap;

use domain::content::Layout;
use domain::facts::Status;

use super::frame::BODY;
use super::page::Page;
use super::table;
use crate::columns::Column;
use crate::text::Rich;
use crate::view::Reference;
use crate::wording::Label;

const MOST_PAGES: usize = 3;
const HEADINGS: [Label; 5] =
    [Label::Number, Label::Item, Label::Origin, Label::Place, Label::Pages];

pub fn draw(page: &mut Page) {
    let (view, pages) = (page.view, pages_by_citation(page));
    let rows = page.items.iter().filter_map(|item| {
        let fact = view.brief.fact(item.all_facts().next()?)?;
        let citation = view.citations.of_source(fact.sources.first()?)?;
        let Reference { number, time, url, .. } = Reference::new(citation);
        let origin = [view.origin_name(citation.source), url.unwrap_or_default()].join(" ");
        let subject = if fact.status == Status::Quoted { "" } else { &fact.subject };
        let pages = pages.get(&number).map(|all| all[..all.len().min(MOST_PAGES)].join(", "));
        Some([number.to_string(), subject.into(), origin, time, pages.unwrap_or_default()])
    });
    let rows: Vec<[String; 5]> = rows.collect();
    if rows.is_empty() {
        return page.nothing_to_show();
    }
    let column = |(label, at): (Label, usize)| Column {
        heading: view.say(label),
        cells: rows.iter().map(|row| Rich::from(row[at].trim())).collect(),
    };
    // A long name or address is shortened by design.
    let reported = page.scene.cut.len();
    table::draw(page, BODY, HEADINGS.into_iter().zip(0..).map(column).collect());
    page.scene.cut.truncate(reported);
}

fn pages_by_citation(page: &Page) -> HashMap<usize, Vec<String>> {
    let mut pages: HashMap<usize, Vec<String>> = HashMap::new();
    for (at, slide) in page.view.content.deck.iter().flat_map(|deck| &deck.slides).enumerate() {
        if !matches!(slide.layout, Layout::Cover | Layout::Sources) {
            for number in page.view.numbers(slide.facts()) {
                pages.entry(number).or_default().push((at + 1).to_string());
            }
        }
    }
    pages
}
