//! Cutting a deck to the length asked for, whoever wrote it. A short deck is never padded.

use std::collections::{HashMap, HashSet};

use super::digest::Digest;
use super::phrase::Word;
use super::quotes::QUOTES;
use super::wording::Wording;
use super::{Phrase, slides};
use crate::content::{Deck, Layout, Slide};
use crate::facts::{Brief, FactId, Status};
use crate::limits::SLIDES;
use crate::notice::Notice;
use crate::request::Request;

/// The most slides in a deck whose length nobody named.
const USUAL_SLIDES: usize = 20;

pub(super) fn deck(wording: Wording, digest: &Digest, request: &Request) -> Deck {
    digest_deck(wording, digest, request, slides::body(wording, digest, request))
}

/// Its cover owns up to the quotes that found no room.
pub(super) fn digest_deck(
    wording: Wording,
    digest: &Digest,
    request: &Request,
    body: Vec<Slide>,
) -> Deck {
    let mut deck = assemble(wording, digest, request, body);
    let shown: HashSet<&FactId> = deck.slides.iter().flat_map(Slide::facts).collect();
    let left_out = digest.quotes().iter().filter(|quote| !shown.contains(&quote.id)).count();
    if left_out > 0 {
        let (cover, more) = (&mut deck.slides[0], wording.text(&Phrase::LeftOut(left_out)));
        cover.lead.head = wording.joined([cover.lead.head.clone(), more], Word::Stop);
    }
    deck
}

/// The cover, and as much of the body as the page count allows.
pub(super) fn assemble(
    wording: Wording,
    digest: &Digest,
    request: &Request,
    slides: Vec<Slide>,
) -> Deck {
    let (covers, mut body): (Vec<_>, Vec<_>) =
        slides.into_iter().partition(|slide| slide.layout == Layout::Cover);
    let cover =
        covers.into_iter().next().unwrap_or_else(|| slides::cover(wording, digest, request));
    trim(wording.brief, &mut body, body_slides(pages(request)));
    Deck { theme: request.theme, slides: std::iter::once(cover).chain(body).collect() }
}

pub(super) fn pages(request: &Request) -> usize {
    request.pages.unwrap_or(USUAL_SLIDES).min(SLIDES)
}

/// How many of a deck's pages are left beside the cover.
pub(super) fn body_slides(pages: usize) -> usize {
    pages.saturating_sub(1).max(1)
}

pub(super) fn page_notice(request: &Request, deck: &Deck) -> Option<Notice> {
    let (asked, made) = (request.pages?, deck.slides.len());
    match made.cmp(&asked) {
        std::cmp::Ordering::Less => Some(Notice::FewerPages { asked, made }),
        std::cmp::Ordering::Greater => Some(Notice::MorePages { asked, made }),
        std::cmp::Ordering::Equal => None,
    }
}

/// Drops what matters least. The first slide of each layout outranks a second of any.
pub(super) fn trim(brief: &Brief, body: &mut Vec<Slide>, room: usize) {
    let mut seen = HashMap::new();
    let mut priority = |slide: &Slide| {
        let disputed = slide
            .lead
            .facts
            .iter()
            .any(|id| brief.fact(id).is_some_and(|fact| fact.status == Status::Disputed));
        let (first, step) = match slide.layout {
            // Of quotes the later stay, since they may overrule the earlier.
            _ if slide.id.starts_with(QUOTES) => (0, -1),
            Layout::Summary => (300, 200),
            Layout::Decisions if disputed => (200, 30),
            layout if layout.is_chart() => (90, 15),
            Layout::Figures => (85, 40),
            Layout::Actions => (80, 35),
            Layout::Timeline => (75, 40),
            Layout::Points => (70, 20),
            Layout::Process => (65, 30),
            Layout::Cover | Layout::Section | Layout::Sources => (i32::MIN / 2, 0),
            Layout::Closing => (200, 100),
            _ => (70, 10),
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
