//! Each slide as a scene of 960 × 540 points. A layout is one file here, and one line in `domain::layouts!`.

mod actions;
mod bars;
mod bullet;
mod cards;
mod closing;
mod columns;
mod comparison;
mod cover;
mod decisions;
mod donut;
mod features;
mod figures;
pub mod frame;
mod funnel;
mod gantt;
mod highlight;
mod layers;
mod line;
mod options;
mod page;
mod picture;
mod plot;
mod points;
pub mod process;
mod risks;
mod room;
mod rows;
mod section;
mod sources;
mod stacked;
mod status;
mod style;
mod summary;
mod table;
pub mod templated;
mod timeline;
mod trends;
mod values;
mod waterfall;

use std::collections::HashSet;

use domain::content::{Deck, Layout, Slide};

use self::page::Page;
use crate::RenderError;
use crate::draw::Drawing;
use crate::draw::pdf::{self, Bookmark};
use crate::palette::Color;
use crate::scene::{Rect, Scene};
use crate::view::{Reference, State, View};
use crate::wording::Label;

/// Speaker notes quote this many sources at most.
const NOTED_SOURCES: usize = 40;

pub fn scenes(view: &View, deck: &Deck) -> Vec<Scene> {
    deck.slides.iter().enumerate().map(|(at, slide)| scene(view, slide, at + 1)).collect()
}

pub fn scene(view: &View, slide: &Slide, number: usize) -> Scene {
    let mut page = Page::new(view, slide, frame::BODY);
    if let Some(look) = view.theme.look() {
        templated::draw(&mut page, look, number, content);
    } else {
        frame::heading(&mut page);
        content(&mut page);
        frame::footer(&mut page, number);
        picture::logo(&mut page);
    }
    page.scene
}

/// A chart by itself, for a document.
pub fn exhibit(view: &View, slide: &Slide) -> Scene {
    let rows = 44.0 * slide.items.len() as f32 + 48.0;
    let height = match slide.layout {
        Layout::Chart | Layout::Bullet | Layout::Funnel | Layout::Gantt => rows.min(440.0),
        _ => 310.0,
    };
    let mut page = Page::new(view, slide, Rect::new(2.0, 2.0, 696.0, height));
    page.scene = Scene::new(700.0, height + 4.0, Color::Surface);
    content(&mut page);
    page.scene
}

macro_rules! drawers {
    ($($(#[$doc:meta])* $layout:ident: $module:ident, $rows:expr, $needs:expr, $names:expr;)*) => {
        fn drawer(layout: Layout) -> fn(&mut Page) {
            match layout { $(Layout::$layout => $module::draw,)* }
        }
    };
}
domain::layouts!(drawers);

/// An edit or a correction can leave a chart with rows that do not suit it. They are then a table.
fn content(page: &mut Page) {
    let layout = page.slide.layout;
    let suits = !layout.is_chart() || page.exhibit.check(layout).is_ok();
    drawer(if suits { layout } else { Layout::Table })(page);
}

/// What to say, then the evidence: formulas, corrections and quotes, a paragraph each.
pub fn notes(view: &View, slide: &Slide) -> Vec<String> {
    let said = if slide.notes.is_empty() { &slide.title } else { &slide.notes };
    let mut notes: Vec<String> = said.plain(view.brief).lines().map(crate::text::clean).collect();
    if slide.layout == Layout::Cover {
        notes.push(view.byline());
        notes.extend(view.notices());
    }
    let mut seen = HashSet::new();
    let facts = view.facts(slide.facts()).into_iter().filter(|fact| seen.insert(&fact.id));
    for fact in facts.filter(|fact| fact.formula.is_some() || !fact.supersedes.is_empty()) {
        let value = [crate::text::clean(fact.shown()), view.say_state(&State::of(fact))];
        notes.push([&value[..], &view.particulars(fact)].concat().join(" · "));
    }
    let citations = view.citations.of_facts(slide.facts());
    if !citations.is_empty() {
        notes.push(view.say(Label::SourceLine("")));
    }
    notes.extend(citations.into_iter().take(NOTED_SOURCES).map(Reference::new).map(|source| {
        let (state, quote) = (view.say_state(&source.state), view.quoted(&source.quote));
        format!("[{}] {} · {state} {quote}", source.number, source.who_and_when())
    }));
    notes
}

pub fn pdf(view: &View, deck: &Deck) -> Result<Vec<u8>, RenderError> {
    let pages: Vec<Drawing> = scenes(view, deck).iter().map(Drawing::of).collect();
    let titles = deck.slides.iter().map(|slide| view.plain(&slide.title)).enumerate();
    let bookmarks = titles.map(|(page, title)| Bookmark { title, page, y: 0.0 });
    pdf::write(view, deck.theme, &pages, bookmarks.collect())
}
