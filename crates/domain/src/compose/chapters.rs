//! What sources say, under their own headings and in their own order.

use super::digest::Digest;
use super::document::section;
use super::phrase::Word;
use super::quotes::emphasised;
use super::wording::Wording;
use super::{Phrase, chapter_slides, charts, document, outline};
use crate::content::{Body, Section, Show, Text};
use crate::facts::{Fact, Kind, Status};
use crate::request::{Request, Shape};

/// The sections that a one-pager sums up.
const ONE_PAGE: usize = 8;

pub(super) struct Chapter<'a> {
    pub heading: String,
    pub facts: Vec<&'a Fact>,
}

/// A table put together again from its cells.
pub(super) struct Sheet<'a> {
    pub axis: &'a str,
    pub columns: Vec<&'a str>,
    /// None is empty.
    pub rows: Vec<Vec<&'a Fact>>,
}

fn series(fact: &Fact) -> &str {
    fact.series.as_deref().unwrap_or_default()
}

impl<'a> Chapter<'a> {
    /// Runs of prose, and each table or process by itself.
    pub fn runs(&self) -> impl Iterator<Item = &[&'a Fact]> {
        self.facts.chunk_by(|a, b| a.table() == b.table() && a.flow.is_none() && b.flow.is_none())
    }
}

pub(super) fn paragraphs<'f, 'a>(facts: &'f [&'a Fact]) -> Vec<&'f [&'a Fact]> {
    let passage = |fact: &'a Fact| fact.sources.first().map(|source| &source.message_id);
    facts.chunk_by(|a, b| passage(a) == passage(b)).collect()
}

pub(super) fn sentences<'f, 'a>(facts: &'f [&'a Fact]) -> Vec<&'f [&'a Fact]> {
    facts.chunk_by(|a, b| a.sources.first() == b.sources.first()).collect()
}

impl<'a> Sheet<'a> {
    pub fn of(cells: &[&'a Fact]) -> Option<Self> {
        let axis = cells.first()?.axis.as_deref()?;
        let mut sheet = Self { axis, columns: Vec::new(), rows: Vec::new() };
        for cell in cells {
            if !sheet.columns.contains(&series(cell)) {
                sheet.columns.push(series(cell));
            }
            match sheet.rows.iter_mut().find(|row| row[0].subject == cell.subject) {
                Some(row) => row.push(cell),
                None => sheet.rows.push(vec![cell]),
            }
        }
        Some(sheet)
    }

    pub fn column(&self, name: &str) -> Vec<&'a Fact> {
        self.rows.iter().flatten().copied().filter(|cell| series(cell) == name).collect()
    }
}

/// What stood in the cell.
pub(super) fn cell_text(cell: &Fact) -> Text {
    match cell.kind {
        Kind::Action => Text::of(cell, Show::Owner),
        _ if cell.is_quantity() => Text::of(cell, Show::Value),
        _ => Text::of(cell, Show::Text),
    }
}

pub(super) fn chapters<'a>(wording: Wording<'a>, request: &Request) -> Vec<Chapter<'a>> {
    let stands = |fact: &&Fact| matches!(fact.status, Status::Current | Status::Quoted);
    let facts: Vec<_> =
        wording.brief.listed().filter(|fact| fact.section.is_some()).filter(stands).collect();
    let chapter = |facts: &[&'a Fact]| {
        let own =
            facts[0].section.clone().filter(|heading| *heading != outline::title(wording, request));
        let heading = own.unwrap_or_else(|| wording.label(&Phrase::Word(Word::Overview)));
        Chapter { heading, facts: facts.to_vec() }
    };
    facts
        .chunk_by(|a, b| a.section == b.section && a.speaker() == b.speaker())
        .map(chapter)
        .collect()
}

/// The facts of one sentence, with the marks that stood between them.
pub(super) fn sentence(wording: Wording, facts: &[&Fact]) -> Text {
    if let [quote] = facts
        && quote.status == Status::Quoted
    {
        return emphasised(&quote.text).then(Text::of(quote, Show::Cite));
    }
    let mut text = Text::of(facts[0], Show::Text);
    for pair in facts.windows(2) {
        let quote = pair[0].sources.first().map_or("", |source| &source.quote);
        let rest = quote.split_once(&pair[0].text).map_or("", |(_, rest)| rest);
        let mark = ["，", "、", ", ", "; "].into_iter().find(|mark| rest.starts_with(mark));
        let mark = mark.map_or_else(|| wording.word(Word::Comma), Text::words);
        text = text.then(mark).then(Text::of(pair[1], Show::Text));
    }
    text
}

pub(super) fn prose(wording: Wording, facts: &[&Fact]) -> Text {
    wording.joined(sentences(facts).into_iter().map(|said| sentence(wording, said)), Word::Stop)
}

pub(super) fn chapter_sections<'a>(
    wording: Wording<'a>,
    digest: &Digest<'a>,
    request: &Request,
) -> Vec<Section> {
    let chapters = chapters(wording, request);
    if request.shape == Shape::OnePager && !chapters.is_empty() {
        let line = |chapter: &Chapter<'a>| {
            let heading = Text::words(&chapter.heading).then(wording.word(Word::Colon));
            heading.then(chapter_slides::gist(wording, chapter))
        };
        let lines = vec![Body::Bullets(chapters.iter().take(ONE_PAGE).map(line).collect())];
        return section("c1".into(), wording.word(Word::Overview), lines).into_iter().collect();
    }
    let sections = chapters.iter().enumerate().filter_map(|(at, chapter)| {
        let bodies =
            chapter.runs().flat_map(|run| run_bodies(wording, digest, request, run)).collect();
        section(format!("c{}", at + 1), Text::words(&chapter.heading), bodies)
    });
    sections.collect()
}

fn run_bodies<'a>(
    wording: Wording<'a>,
    digest: &Digest<'a>,
    request: &Request,
    run: &[&'a Fact],
) -> Vec<Body> {
    if let Some(sheet) = Sheet::of(run) {
        return vec![sheet_body(wording, &sheet)];
    }
    if run[0].flow.is_some() {
        return document::process(wording, digest, request, run[0]);
    }
    let paragraphs = paragraphs(run);
    let is_line = |paragraph: &[&Fact]| sentences(paragraph).len() == 1;
    let alike = paragraphs.chunk_by(|a, b| is_line(a) && is_line(b));
    let body = |lines: &[&[&Fact]]| match lines {
        [only] => Body::Paragraph(prose(wording, only)),
        _ => Body::Bullets(lines.iter().map(|line| prose(wording, line)).collect()),
    };
    alike.map(body).collect()
}

fn sheet_body<'a>(wording: Wording<'a>, sheet: &Sheet<'a>) -> Body {
    let named = |name: &str, word| match name {
        "" => wording.label(&Phrase::Word(word)),
        name => name.to_owned(),
    };
    let columns = sheet.columns.iter().map(|name| named(name, Word::Value));
    let row = |cells: &Vec<&Fact>| {
        let under = |name: &&str| cells.iter().find(|cell| series(cell) == *name);
        let values = sheet.columns.iter().map(|name| under(name).map(|cell| cell_text(cell)));
        let values = values.map(Option::unwrap_or_default);
        std::iter::once(Text::of(cells[0], Show::Subject)).chain(values).collect()
    };
    Body::Table {
        header: std::iter::once(named(sheet.axis, Word::Item)).chain(columns).collect(),
        rows: sheet.rows.iter().map(row).collect(),
        chart: charts::sheet_charts(wording, sheet).first().map(|slide| slide.layout),
    }
}
