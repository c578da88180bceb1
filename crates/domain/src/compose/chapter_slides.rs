//! A source's sections as slides: prose as points, figures as charts, schedules as timelines.

use super::chapters::{Chapter, Sheet, cell_text, paragraphs, sentences};
use super::phrase::{Part, Word};
use super::slides::{TITLE, item, slide};
use super::wording::Wording;
use super::{assemble, chapters, charts, evenly, slides};
use crate::content::{Item, Layout, Show, Slide, Text};
use crate::facts::{Fact, Kind};
use crate::request::Request;

/// Widths, in Chinese characters.
const KEYWORD: f32 = 12.0;
const SHORT: f32 = 26.0;
const LINE: f32 = 46.0;
const LONGEST: f32 = 130.0;

fn ids(facts: &[&Fact]) -> Vec<String> {
    facts.iter().map(|fact| fact.id.clone()).collect()
}

/// The conversation's slides and then the sources', within the page count.
pub(super) fn with_chapters(
    wording: Wording,
    request: &Request,
    mut talk: Vec<Slide>,
) -> Vec<Slide> {
    let (chapters, room) =
        (chapters::chapters(wording, request), assemble::body_slides(assemble::pages(request)));
    if !chapters.is_empty() {
        assemble::trim(
            wording.brief,
            &mut talk,
            room.saturating_sub(chapters.len()).max(room.div_ceil(2)),
        );
        talk.extend(within(wording, &chapters, room.saturating_sub(talk.len())));
    }
    talk
}

/// As many as fit the width.
fn headings(wording: Wording, chapters: &[Chapter], width: f32) -> Text {
    let listed = |count: usize| {
        let each = chapters[..count].iter().map(|chapter| Text::words(&chapter.heading));
        each.reduce(|all, next| all.then(Text::words(" · ")).then(next)).unwrap_or_default()
    };
    let mut lists = (2..=chapters.len().min(8)).rev().map(listed);
    lists.find(|list| wording.width(list) <= width).unwrap_or_else(|| listed(1))
}

/// A section in one line.
pub(super) fn gist<'a>(wording: Wording<'a>, chapter: &Chapter<'a>) -> Text {
    let prose: Vec<_> = chapter.facts.iter().copied().filter(|f| f.axis.is_none()).collect();
    let said: Vec<_> =
        sentences(&prose).into_iter().map(|said| chapters::sentence(wording, said)).collect();
    let short = said.iter().find(|text| wording.width(text) <= 2.0 * LINE).or(said.first());
    let charted = || {
        let sheet = chapter.runs().find_map(Sheet::of)?;
        let chart =
            charts::sheet_charts(wording, &sheet).into_iter().next().map(|chart| chart.title);
        let rows = sheet.rows.iter().take(4).map(|row| Text::of(row[0], Show::Subject));
        Some(chart.unwrap_or_else(|| wording.joined(rows, Word::ListComma)))
    };
    short.cloned().or_else(charted).unwrap_or_default()
}

/// Every section gets a slide before any gets a second. With too few pages, they share.
fn within<'a>(wording: Wording<'a>, chapters: &[Chapter<'a>], room: usize) -> Vec<Slide> {
    let mut each: Vec<Vec<Slide>> =
        chapters.iter().map(|chapter| chapter_slides(wording, chapter)).collect();
    if chapters.len() > room {
        return shared(wording, chapters, each, room);
    }
    let mut ranked = Vec::new();
    for (chapter, slides) in each.iter().enumerate() {
        let mut order: Vec<usize> = (0..slides.len()).collect();
        let first_chart = slides.iter().position(|slide| slide.layout.is_chart());
        order.sort_by_key(|at| Some(*at) != first_chart);
        ranked.extend(order.into_iter().enumerate().map(|(rank, at)| (rank, chapter, at)));
    }
    ranked.sort_unstable();
    let mut dropped = ranked.split_off(room.min(ranked.len()));
    dropped.sort_unstable_by_key(|(_, _, at)| std::cmp::Reverse(*at));
    for (_, chapter, at) in dropped {
        each[chapter].remove(at);
    }
    each.into_iter().flatten().collect()
}

/// Neighbours share a slide, those with the least to show first.
fn shared<'a>(
    wording: Wording<'a>,
    chapters: &[Chapter<'a>],
    each: Vec<Vec<Slide>>,
    room: usize,
) -> Vec<Slide> {
    let most = *Layout::Points.capacity().end();
    let chart = |at: usize| each[at].iter().find(|slide| slide.layout.is_chart());
    let worth = |at: usize| chapters[at].facts.len() + if chart(at).is_some() { 100 } else { 0 };
    let mut groups: Vec<_> = (0..chapters.len().min(room * most)).map(|at| at..at + 1).collect();
    while groups.len() > room {
        let pairs = (1..groups.len()).map(|at| (at, groups[at - 1].start..groups[at].end));
        let fitting = pairs.filter(|(_, both)| both.len() <= most);
        let Some((at, both)) =
            fitting.min_by_key(|(_, both)| both.clone().map(worth).sum::<usize>())
        else {
            let held = groups.last().map_or(0, |last| last.end);
            groups = (0..room).map(|page| held * page / room..held * (page + 1) / room).collect();
            break;
        };
        groups[at - 1] = both;
        groups.remove(at);
    }
    let page = |group: std::ops::Range<usize>| {
        if group.len() == 1 {
            return chart(group.start).or(each[group.start].first()).cloned();
        }
        let group = &chapters[group];
        let point = |chapter: &Chapter<'a>| {
            let (head, detail) = (Text::words(&chapter.heading), gist(wording, chapter));
            Item { facts: detail.facts().cloned().collect(), head, detail, ..Item::default() }
        };
        let items: Vec<Item> = group.iter().map(point).collect();
        let id = format!("points-{}", group[0].facts[0].id);
        let notes = wording.joined(items.iter().map(|item| item.detail.clone()), Word::Stop);
        let title = headings(wording, group, TITLE);
        Some(Slide { notes, ..slide(&id, Layout::Points, String::new(), title, items) })
    };
    groups.into_iter().filter_map(page).collect()
}

fn chapter_slides<'a>(wording: Wording<'a>, chapter: &Chapter<'a>) -> Vec<Slide> {
    let (mut prose, mut drawn) = (Vec::new(), Vec::new());
    for run in chapter.runs() {
        match (Sheet::of(run), &run[0].flow) {
            (Some(sheet), _) => drawn.extend(sheet_slides(wording, &sheet)),
            (None, Some(flow)) if flow.steps.len() >= 2 => {
                drawn.push(slides::process_slide(wording, run[0], flow));
            }
            _ => prose.extend(run),
        }
    }
    let text = chapters::prose(wording, &prose);
    // A line beside a table says what the table means, and makes a poor slide alone.
    let told = match drawn.first_mut().filter(|_| !prose.is_empty()) {
        Some(first) if first.layout.is_chart() && wording.width(&text) <= 1.6 * LINE => {
            first.notes = wording.joined([text.clone(), first.notes.clone()], Word::Stop);
            first.lead.detail = text;
            Vec::new()
        }
        Some(first) if sentences(&prose).len() == 1 && wording.width(&text) <= TITLE => {
            first.title = text;
            Vec::new()
        }
        _ => prose_slides(wording, &prose),
    };
    let mut slides: Vec<Slide> = told.into_iter().chain(drawn).collect();
    for (at, slide) in slides.iter_mut().filter(|slide| slide.title.is_empty()).enumerate() {
        let more = if at > 0 { wording.word(Word::Continued) } else { Text::default() };
        slide.title = Text::words(&chapter.heading).then(more);
    }
    slides.iter_mut().for_each(|slide| slide.section.clone_from(&chapter.heading));
    slides
}

/// Untitled, like those of [`sheet_slides`] but for charts.
fn pages_of(wording: Wording, layout: Layout, each: usize, items: &[Item]) -> Vec<Slide> {
    let page = |items: &[Item]| {
        let facts = items.iter().flat_map(|item| &item.facts);
        let facts: Vec<_> = facts.filter_map(|id| wording.brief.fact(id)).collect();
        slides::page(wording, Part::Quotes, layout, &facts, Text::default(), items.to_vec())
    };
    evenly(items, each.min(*layout.capacity().end())).into_iter().map(page).collect()
}

fn prose_slides<'a>(wording: Wording<'a>, facts: &[&'a Fact]) -> Vec<Slide> {
    let (paragraphs, all) = (paragraphs(facts), sentences(facts));
    let is_terse = |kinds: &[Kind]| {
        facts.len() >= 2
            && facts.len() == all.len()
            && facts.iter().all(|fact| {
                kinds.contains(&fact.kind)
                    && fact.stands_alone()
                    && wording.width(&Text::of(fact, Show::Text)) <= SHORT
            })
    };
    let figure =
        |fact: &&Fact| item(fact, Text::of(fact, Show::Subject), Text::default(), Text::default());
    if is_terse(&[Kind::Date]) {
        return pages_of(
            wording,
            Layout::Timeline,
            5,
            &facts.iter().map(figure).collect::<Vec<_>>(),
        );
    }
    if is_terse(&[Kind::Amount, Kind::Metric]) && facts.len() <= 3 {
        // The sentence may say more than the number does: at most, or up from.
        let said = |fact| Item { detail: Text::of(fact, Show::Text), ..figure(&fact) };
        let items: Vec<_> = facts.iter().copied().map(said).collect();
        return pages_of(wording, Layout::Figures, 3, &items);
    }
    let by_sentence = paragraphs.len() < 3;
    let point = |facts: &&[&Fact]| {
        let said = sentences(facts);
        let head = chapters::sentence(wording, said[0]);
        let rest = (2..=said.len().min(4))
            .rev()
            .map(|count| chapters::prose(wording, &said[1..count].concat()));
        let mut rest =
            rest.filter(|rest| wording.width(rest) <= LINE && wording.width(&head) <= LINE);
        Item { detail: rest.next().unwrap_or_default(), head, facts: ids(facts), ..Item::default() }
    };
    let mut items: Vec<Item> =
        if by_sentence { &all } else { &paragraphs }.iter().map(point).collect();
    if items.iter().any(|item| wording.width(&item.head) <= LONGEST) {
        items.retain(|item| wording.width(&item.head) <= LONGEST);
    }
    let mut slides = pages_of(wording, Layout::Points, 4, &items);
    for slide in &mut slides {
        let told = slide.items.iter().flat_map(|item| &item.facts);
        slide.notes = chapters::prose(
            wording,
            &told.filter_map(|id| wording.brief.fact(id)).collect::<Vec<_>>(),
        );
    }
    slides
}

fn sheet_slides<'a>(wording: Wording<'a>, sheet: &Sheet<'a>) -> Vec<Slide> {
    let in_every_row = |kind| -> Option<Vec<&Fact>> {
        let of_kind = |row: &Vec<&'a Fact>| row.iter().copied().find(|cell| cell.kind == kind);
        sheet.rows.iter().map(of_kind).collect()
    };
    // The other cells of its row, as many as fit the width.
    let beside = |row: &[&Fact], shown: &[Option<&String>], width| {
        let others = row.iter().filter(|cell| !shown.contains(&Some(&cell.id)));
        let named = |cell: &&Fact| match cell.series.as_deref().filter(|name| !name.is_empty()) {
            Some(name) if row.len() > 1 => {
                Text::words(name).then(wording.word(Word::Colon)).then(cell_text(cell))
            }
            _ => cell_text(cell),
        };
        others.map(named).fold(Text::default(), |all, next| {
            let gap = Text::words(if all.is_empty() { "" } else { " · " });
            Some(all.clone().then(gap).then(next))
                .filter(|longer| wording.width(longer) <= width)
                .unwrap_or(all)
        })
    };
    let rows = |facts: Vec<&Fact>, make: &dyn Fn(&Fact, Text) -> Item| -> Vec<Item> {
        let row = |(fact, row): (&Fact, &Vec<&Fact>)| {
            make(fact, beside(row, &[Some(&fact.id), fact.due.as_ref()], SHORT))
        };
        facts.into_iter().zip(&sheet.rows).map(row).collect()
    };
    let charts = charts::sheet_charts(wording, sheet);
    if !charts.is_empty() {
        return charts;
    }
    if let Some(actions) = in_every_row(Kind::Action) {
        let work =
            |fact: &Fact, note| item(fact, Text::default(), Text::of(fact, Show::Subject), note);
        return pages_of(wording, Layout::Actions, 6, &rows(actions, &work));
    }
    if let Some(dates) = in_every_row(Kind::Date).filter(|dates| dates.len() >= 2) {
        let event =
            |fact: &Fact, note| item(fact, Text::of(fact, Show::Subject), Text::default(), note);
        return pages_of(wording, Layout::Timeline, 5, &rows(dates, &event));
    }
    let label = |row: &Vec<&Fact>| Text::of(row[0], Show::Subject);
    let keyworded = sheet.rows.iter().all(|row| wording.width(&label(row)) <= KEYWORD);
    let point = |row: &Vec<&Fact>| {
        let all = beside(row, &[], 2.0 * LINE - SHORT);
        let all = if all.is_empty() { cell_text(row[0]) } else { all };
        let (label, head, detail) = match (keyworded, row.len()) {
            (true, 1) => (label(row), all, Text::default()),
            (true, _) => (label(row), Text::default(), all),
            (false, _) => (Text::default(), label(row), all),
        };
        Item { facts: ids(row), ..Item::of([label, head, detail]) }
    };
    pages_of(wording, Layout::Points, 4, &sheet.rows.iter().map(point).collect::<Vec<_>>())
}
