//! Turning slides into a deck of the length asked for, whoever wrote them.

use std::collections::{HashMap, HashSet};

use super::phrase::{Part, Word};
use super::slides::{Spacing, item, slide};
use super::{Composer, evenly};
use crate::content::{Deck, Item, Layout, Slide, Text};
use crate::facts::{Fact, FactId, Status};
use crate::limits::SLIDES;
use crate::task::Notice;

/// The most slides in a deck whose length nobody named, and the most of them that list sources.
const USUAL_SLIDES: usize = 20;
const USUAL_SOURCE_SLIDES: usize = 2;
/// A shorter deck has no page to spare for sources, and a shorter body none for dividers.
const SOURCES_FROM: usize = 5;
const DIVIDERS_FROM: usize = 10;

impl Composer<'_> {
    pub fn deck(&self) -> Deck {
        let assembled = |spacing| {
            self.assemble(std::iter::once(self.cover()).chain(self.body(spacing)).collect())
        };
        let full = assembled(Spacing::Full);
        if self.request.pages > Some(full.slides.len()) { assembled(Spacing::Roomy) } else { full }
    }

    /// Keeps the cover and the body, adds any open dispute that is missing, fits the page count,
    /// and makes the dividers and sources anew.
    pub fn assemble(&self, slides: Vec<Slide>) -> Deck {
        let (covers, mut body): (Vec<_>, Vec<_>) = slides
            .into_iter()
            .filter(|slide| !matches!(slide.layout, Layout::Section | Layout::Sources))
            .partition(|slide| slide.layout == Layout::Cover);
        let cover = covers.into_iter().next().unwrap_or_else(|| self.cover());
        let pages = self.pages();
        let room = Self::body_slides(pages);

        add_unshown(
            &mut body,
            self.open_slides().into_iter().filter(|slide| !slide.lead.facts.is_empty()),
            usize::MAX,
        );
        if self.request.pages.is_some() || body.is_empty() {
            add_unshown(&mut body, self.body(Spacing::Full), room);
        }
        let overflows = body.len() > room;
        self.trim(&mut body, room);
        if overflows {
            // Slides are being dropped anyway, so a long deck gives up a few more for its dividers.
            let mut shorter = body.clone();
            self.trim(&mut shorter, room.saturating_sub(section_openers(&body).len()));
            if shorter.len() + section_openers(&shorter).len() == room {
                body = shorter;
            }
        }

        let quoted = self.quoted(&cover, &body);
        let spare = pages.saturating_sub(1 + body.len());
        let most = if self.request.pages.is_some() {
            USUAL_SOURCE_SLIDES + 1
        } else {
            USUAL_SOURCE_SLIDES
        };
        let dividers =
            Some(section_openers(&body).len()).filter(|count| *count < spare).unwrap_or(0);
        let sources = self.sources(quoted, (spare - dividers).min(most));
        let body = if dividers > 0 { divided(&body) } else { body };
        Deck {
            theme: self.request.theme,
            slides: std::iter::once(cover).chain(body).chain(sources).collect(),
        }
    }

    /// Like [`Self::assemble`], and also brings back the facts of slides that were taken out.
    pub(crate) fn refill(&self, mut slides: Vec<Slide>) -> Deck {
        slides.retain(|slide| !matches!(slide.layout, Layout::Section | Layout::Sources));
        add_unshown(&mut slides, self.body(Spacing::Full), usize::MAX);
        self.assemble(slides)
    }

    /// Lists the sources anew on the pages that the deck has for them, or on fewer.
    pub fn relist_sources(&self, deck: &mut Deck) {
        let is_sources = |slide: &Slide| slide.layout == Layout::Sources;
        let Some(at) = deck.slides.iter().position(is_sources) else { return };
        let old: Vec<_> = deck.slides.extract_if(.., |slide| is_sources(slide)).collect();
        let quoted = deck.slides.split_first().map(|(cover, body)| self.quoted(cover, body));
        let pages = self.sources(quoted.unwrap_or_default(), old.len()).into_iter().zip(old);
        deck.slides.splice(at..at, pages.map(|(new, old)| Slide { items: new.items, ..old }));
    }

    pub(super) fn pages(&self) -> usize {
        self.request.pages.unwrap_or(USUAL_SLIDES).min(SLIDES)
    }

    /// How many of a deck's pages are left beside the cover and the sources.
    pub fn body_slides(pages: usize) -> usize {
        pages.saturating_sub(1 + usize::from(pages >= SOURCES_FROM)).max(1)
    }

    pub fn page_notice(&self, deck: &Deck) -> Option<Notice> {
        let (asked, made) = (self.request.pages?, deck.slides.len());
        match made.cmp(&asked) {
            std::cmp::Ordering::Less => Some(Notice::FewerPages { asked, made }),
            std::cmp::Ordering::Greater => Some(Notice::MorePages { asked, made }),
            std::cmp::Ordering::Equal => None,
        }
    }

    /// Drops what matters least. The first slide of each layout outranks a second of any.
    pub(super) fn trim(&self, body: &mut Vec<Slide>, room: usize) {
        let mut seen = HashMap::new();
        let mut priority = |slide: &Slide| {
            let disputed =
                slide.lead.facts.iter().any(|id| {
                    self.brief.fact(id).is_some_and(|fact| fact.status == Status::Disputed)
                });
            let (first, step) = match slide.layout {
                Layout::Summary => (300, 200),
                _ if slide.id == super::commentary::DEBATE => (250, 0),
                Layout::Decisions if disputed => (200, 30),
                Layout::Chart => (90, 15),
                Layout::Figures => (85, 40),
                Layout::Actions => (80, 35),
                Layout::Timeline => (75, 40),
                Layout::Points => (70, 20),
                Layout::Process => (65, 30),
                _ => (40, 20),
            };
            let earlier = seen.entry(slide.layout as u8).or_insert(0);
            *earlier += 1;
            first - step * (*earlier - 1)
        };
        let mut order: Vec<(i32, usize)> =
            body.iter().enumerate().map(|(at, slide)| (-priority(slide), at)).collect();
        order.sort_unstable();
        let kept: HashSet<usize> = order.into_iter().take(room).map(|(_, at)| at).collect();
        let mut positions = 0..;
        body.retain(|_| positions.next().is_some_and(|at| kept.contains(&at)));
    }

    /// One fact for each message that the slides rest on, in the order of the chat.
    fn quoted(&self, cover: &Slide, body: &[Slide]) -> Vec<&Fact> {
        let shown: HashSet<&FactId> = body.iter().chain([cover]).flat_map(Slide::facts).collect();
        let mut messages = HashSet::new();
        let mut facts: Vec<&Fact> =
            self.brief.facts.iter().filter(|fact| shown.contains(&fact.id)).collect();
        facts.retain(|fact| {
            fact.sources.first().is_some_and(|source| messages.insert(&source.message_id))
        });
        facts.sort_by_key(|fact| fact.sources[0].time);
        facts
    }

    fn sources(&self, quoted: Vec<&Fact>, pages: usize) -> Vec<Slide> {
        let each = *Layout::Sources.capacity().end();
        let title = self.word(if quoted.len() > pages * each {
            Word::MainSources
        } else if quoted.iter().any(|fact| fact.section.is_some()) {
            Word::AllPlaces
        } else {
            Word::AllSources
        });
        let listed = self.weightiest(quoted, pages * each);
        let page = |(at, facts): (usize, &[&Fact])| {
            let rows = facts
                .iter()
                .map(|fact| item(fact, Text::default(), Text::default(), Text::default()));
            let title = if at == 0 {
                title.clone()
            } else {
                title.clone().then(self.word(Word::Continued))
            };
            let section = self.heading(Part::Sources).plain(self.brief);
            Slide {
                notes: self.word(Word::SourcesNote),
                ..slide(
                    &format!("sources-{}", at + 1),
                    Layout::Sources,
                    section,
                    title,
                    rows.collect(),
                )
            }
        };
        evenly(&listed, each).into_iter().enumerate().map(page).collect()
    }
}

/// Adds each slide that shows a fact which only the cover or the summary shows so far.
fn add_unshown(body: &mut Vec<Slide>, candidates: impl IntoIterator<Item = Slide>, room: usize) {
    let in_full =
        body.iter().filter(|slide| !matches!(slide.layout, Layout::Cover | Layout::Summary));
    let mut shown: HashSet<FactId> = in_full.flat_map(Slide::facts).cloned().collect();
    for slide in candidates.into_iter().filter(|slide| slide.layout != Layout::Summary) {
        let about = if slide.lead.facts.is_empty() {
            slide.items.iter().flat_map(|item| &item.facts).collect()
        } else {
            Vec::from_iter(&slide.lead.facts)
        };
        if body.len() < room
            && about.iter().any(|id| !shown.contains(*id))
            && body.iter().all(|other| other.id != slide.id)
        {
            shown.extend(slide.facts().cloned());
            // What is still open stays last.
            let last = body
                .iter()
                .rposition(|other| other.layout != Layout::Decisions)
                .map_or(0, |at| at + 1);
            body.insert(if slide.layout == Layout::Decisions { body.len() } else { last }, slide);
        }
    }
}

/// The first slide of each section of several, if the deck is long enough for dividers.
fn section_openers(body: &[Slide]) -> Vec<&Slide> {
    let runs = body.chunk_by(|a, b| a.section == b.section);
    let openers: Vec<_> = runs
        .filter(|run| run.len() >= 2 && !run[0].section.is_empty())
        .map(|run| &run[0])
        .collect();
    let worth_it =
        body.len() >= DIVIDERS_FROM && Layout::Section.capacity().contains(&openers.len());
    if worth_it { openers } else { Vec::new() }
}

fn divided(body: &[Slide]) -> Vec<Slide> {
    let long = section_openers(body);
    let contents: Vec<Item> = long
        .iter()
        .map(|first| Item { label: Text::words(&first.section), ..Item::default() })
        .collect();
    let divider = |first: &Slide| Slide {
        lead: Item { head: first.title.clone(), ..Item::default() },
        notes: first.title.clone(),
        ..slide(
            &format!("section-{}", first.id),
            Layout::Section,
            first.section.clone(),
            Text::words(&first.section),
            contents.clone(),
        )
    };
    let with_divider = |slide: &Slide| {
        let opens = long.iter().any(|first| first.id == slide.id);
        opens.then(|| divider(slide)).into_iter().chain([slide.clone()])
    };
    body.iter().flat_map(with_divider).collect()
}
