//! The digest as slides: the cover, what is still open, what was said outright, and the quotes.

use super::digest::{Digest, Dispute};
use super::phrase::{Part, Word};
use super::quotes::attribution;
use super::wording::Wording;
use super::{Phrase, chapter_slides, diagram, document, evenly, outline, quotes};
use crate::content::{Item, Layout, Show, Slide, Text};
use crate::facts::{Fact, Flow, Kind};
use crate::request::Request;

/// Widths, in Chinese characters.
pub(super) const TITLE: f32 = 34.0;
const COVER_FACT: f32 = 11.0;
const TABLE_ROWS: usize = 6;

pub(super) fn slide(
    id: &str,
    layout: Layout,
    section: String,
    title: Text,
    items: Vec<Item>,
) -> Slide {
    Slide { section, title, items, ..Slide::new(id, layout) }
}

pub(super) fn item(fact: &Fact, label: Text, head: Text, detail: Text) -> Item {
    Item { facts: vec![fact.id.clone()], ..Item::of([label, head, detail]) }
}

pub(super) fn cover(wording: Wording, digest: &Digest, request: &Request) -> Slide {
    let open = digest.disputes.iter().take(1).map(|dispute| {
        disputed_item(dispute, wording.text(&Phrase::Sides(dispute)), Text::default())
    });
    let stated = digest.stated().into_iter().filter(|fact| fact.is_quantity());
    let stated = stated.map(|fact| {
        item(fact, Text::of(fact, Show::Subject), Text::of(fact, Show::Value), Text::default())
    });
    let fits = |item: &Item| wording.width(&item.head) <= COVER_FACT;
    let open: Vec<_> = open.filter(fits).collect();
    let items = stated.filter(fits).take(3 - open.len()).chain(open).collect();
    let (kind, title) =
        (wording.label(&Phrase::Word(Word::Digest)), Text::words(outline::title(wording, request)));
    Slide {
        notes: wording.word(Word::Notice),
        lead: Item { head: wording.word(Word::ShortNotice), ..Item::default() },
        ..slide("cover", Layout::Cover, kind, title, items)
    }
}

/// Every slide after the cover.
pub(super) fn body(wording: Wording, digest: &Digest, request: &Request) -> Vec<Slide> {
    let mut slides: Vec<_> = digest.disputes.iter().map(|open| open_slide(wording, open)).collect();
    slides.extend(stated_slides(wording, digest));
    let actions = digest.said(Kind::Action);
    let pages = evenly(&actions, *Layout::Actions.capacity().end());
    slides.extend(pages.into_iter().map(|page| self::actions(wording, page)));
    let processes =
        diagram::processes(digest).into_iter().filter(|(fact, _)| fact.section.is_none());
    slides.extend(processes.map(|(process, flow)| process_slide(wording, process, flow)));
    slides.extend(quotes::quote_slides(wording, digest));
    chapter_slides::with_chapters(wording, request, slides)
}

pub(super) fn page(
    wording: Wording,
    part: Part,
    layout: Layout,
    facts: &[&Fact],
    title: Text,
    items: Vec<Item>,
) -> Slide {
    let id = format!("{layout:?}-{}", facts[0].id).to_lowercase();
    let notes =
        wording.joined(facts.iter().map(|fact| document::statement(wording, fact)), Word::Stop);
    Slide { notes, ..slide(&id, layout, wording.heading(part).plain(wording.brief), title, items) }
}

/// A few figures stand large and dates stand on a line. Anything else is a table.
fn stated_slides(wording: Wording, digest: &Digest) -> Vec<Slide> {
    let mut rest = digest.stated();
    let mut dates = digest.dates();
    dates.retain(|date| date.normalized.is_some() && rest.iter().any(|fact| fact.id == date.id));
    if dates.len() < 2 {
        dates.clear();
    }
    rest.retain(|fact| dates.iter().all(|date| date.id != fact.id));
    let is_few = rest.iter().all(|fact| fact.is_quantity())
        && Layout::Figures.capacity().contains(&rest.len());
    let layout = if is_few { Layout::Figures } else { Layout::Table };
    let pages = evenly(&rest, TABLE_ROWS).into_iter().map(|page| values(wording, layout, page));
    let lines = evenly(&dates, *Layout::Timeline.capacity().end()).into_iter();
    pages.chain(lines.map(|page| values(wording, Layout::Timeline, page))).collect()
}

pub(super) fn values(wording: Wording, layout: Layout, facts: &[&Fact]) -> Slide {
    let row = |fact: &&Fact| {
        let was = document::replaced(wording.brief, fact)
            .map(|former| wording.text(&Phrase::Was(former)));
        let value =
            if layout == Layout::Table { Text::of(fact, Show::Value) } else { Text::default() };
        let said = if fact.is_ruled() { Text::of(fact, Show::Text) } else { attribution(fact) };
        item(fact, Text::of(fact, Show::Subject), value, was.unwrap_or(said))
    };
    let both = facts.get(1).map(|second| Phrase::Both(facts[0], second));
    let titles =
        both.into_iter().chain([Phrase::Headline(facts[0]), Phrase::Heading(Part::Stated)]);
    let title = wording.fitting(TITLE - 4.0, &titles.collect::<Vec<_>>());
    page(wording, Part::Stated, layout, facts, title, facts.iter().map(row).collect())
}

fn actions(wording: Wording, actions: &[&Fact]) -> Slide {
    let row = |action: &&Fact| {
        item(action, Text::default(), Text::of(action, Show::Subject), Text::default())
    };
    let title = wording.word(Word::WhoDoesWhat);
    page(wording, Part::Actions, Layout::Actions, actions, title, actions.iter().map(row).collect())
}

pub(super) fn process_slide(wording: Wording, process: &Fact, flow: &Flow) -> Slide {
    let title = document::steps(wording, process, flow);
    Slide {
        lead: Item { facts: vec![process.id.clone()], ..Item::default() },
        ..page(wording, Part::Process, Layout::Process, &[process], title, Vec::new())
    }
}

fn disputed_item(dispute: &Dispute, head: Text, detail: Text) -> Item {
    let label = Text::of(dispute.sides[0], Show::Subject);
    Item { facts: dispute.question.facts.clone(), ..Item::of([label, head, detail]) }
}

fn open_slide(wording: Wording, dispute: &Dispute) -> Slide {
    let first = dispute.sides[0];
    let title = wording.fitting(TITLE, &[Phrase::Unsettled(dispute), Phrase::StillOpen(first)]);
    let (id, section) = (format!("open-{}", first.id), wording.label(&Phrase::Heading(Part::Open)));
    let side = |side: &&Fact| {
        item(side, attribution(side), Text::of(side, Show::Value), Text::of(side, Show::Quote))
    };
    let fits = Layout::Decisions.capacity().contains(&dispute.sides.len());
    let sides = dispute.sides.iter().filter(|_| fits).map(side).collect();
    Slide {
        lead: disputed_item(
            dispute,
            Text::words(&dispute.question.text),
            document::decider(wording, dispute),
        ),
        notes: document::dispute(wording, dispute),
        ..slide(&id, Layout::Decisions, section, title, sides)
    }
}
