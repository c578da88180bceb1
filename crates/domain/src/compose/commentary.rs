//! A model's own voice in the deliverables. Code places it apart from the facts, and marks each claim
//! that cites none.

use askama::Template;

use super::Composer;
use super::phrase::Word;
use super::slides::slide;
use crate::content::{
    Block, Body, CONTENT_VERSION, Content, Deck, Document, Item, Layout, Run, Section, Slide, Text,
};
use crate::language::Language;
use crate::proposal::background::Theme;
use crate::proposal::debate::Stance;
use crate::request::Panel;
use crate::review;

/// How the ids of its sections and slides begin, by which a reviewer knows them.
pub(super) const DEBATE: &str = "debate";
const UNSOURCED: &str = "unsourced";

pub(super) enum Label<'a> {
    Heading(Panel),
    Stance(&'a Stance),
    StanceColumn,
    PointColumn,
    Motion,
    Silent,
    Verdict,
    OnlyAdvice,
    Colon,
    NoSource,
    Background,
    OnlyBackground,
}

#[derive(Template)]
#[template(path = "compose/commentary.zh.txt")]
struct Chinese<'a> {
    label: Label<'a>,
}

#[derive(Template)]
#[template(path = "compose/commentary.en.txt")]
struct English<'a> {
    label: Label<'a>,
}

pub(super) fn section(id: String, heading: Text, bodies: Vec<Body>) -> Section {
    let block = |(at, body)| Block { id: format!("{id}b{}", at + 1), body };
    Section { blocks: bodies.into_iter().enumerate().map(block).collect(), id, heading }
}

impl Composer<'_> {
    pub fn background_in_document(&self, themes: &[Theme], document: &mut Document) {
        document.sections.extend(themes.iter().enumerate().map(|(at, theme)| {
            let points = Body::Bullets(self.unsourced(theme).collect());
            section(format!("{UNSOURCED}{}", at + 1), Text::words(&theme.heading), vec![points])
        }));
    }

    pub fn background_in_deck(&self, themes: &[Theme], deck: &mut Deck) {
        let page = |(at, theme): (usize, &Theme)| {
            let items = self.unsourced(theme).map(|head| Item { head, ..Item::default() });
            let (id, title) = (format!("{UNSOURCED}{}", at + 1), Text::words(&theme.heading));
            let caveat = Text::words(self.name(Label::OnlyBackground));
            let said = std::iter::once(caveat).chain(theme.points.iter().map(Text::words));
            Slide {
                notes: self.joined(said, Word::Stop),
                ..slide(&id, Layout::Points, self.name(Label::Background), title, items.collect())
            }
        };
        self.insert(themes.iter().enumerate().map(page).collect(), deck);
    }

    /// The deck of a brief with no facts, whose cover has no finding to give.
    pub fn bare_deck(&self) -> Deck {
        let head = Text::words(self.name(Label::OnlyBackground));
        let lead = Item { head: head.clone(), ..Item::default() };
        Deck {
            theme: self.request.theme,
            slides: vec![Slide { lead, notes: head, ..self.cover() }],
        }
    }

    /// Puts slides before what is still open, and fits the deck to its length again.
    pub(super) fn insert(&self, pages: Vec<Slide>, deck: &mut Deck) {
        if pages.is_empty() {
            return;
        }
        let mut slides = std::mem::take(&mut deck.slides);
        let closes = |slide: &Slide| matches!(slide.layout, Layout::Decisions | Layout::Sources);
        let at = slides.iter().rposition(|slide| !closes(slide)).map_or(0, |at| at + 1);
        slides.splice(at..at, pages);
        *deck = self.assemble(slides);
    }

    fn unsourced(&self, theme: &Theme) -> impl Iterator<Item = Text> {
        theme.points.iter().map(|point| self.marked(Text::words(point.trim())))
    }

    /// A claim that cites no fact says so.
    pub(crate) fn marked(&self, claim: Text) -> Text {
        if claim.facts().next().is_some() {
            return claim;
        }
        claim.then(Text::words(self.name(Label::NoSource)))
    }

    /// Only commentary may go uncited, and only while it keeps its mark.
    pub(crate) fn owns_to_no_source(&self, passage: &str, claim: &[&Text]) -> bool {
        let is_mark = |run: &Run| matches!(run, Run::Words(words) if words.contains(self.name(Label::NoSource).trim()));
        [DEBATE, UNSOURCED].iter().any(|id| passage.starts_with(id))
            && claim.iter().flat_map(|text| &text.0).any(is_mark)
    }

    /// Whether these lines, as a block of commentary, pass what code checks.
    pub(crate) fn passes_review(&self, lines: Vec<Text>) -> bool {
        let section = section(DEBATE.into(), Text::default(), vec![Body::Bullets(lines)]);
        let content = Content {
            version: CONTENT_VERSION,
            language: self.request.language,
            title: String::new(),
            byline: String::new(),
            notices: Vec::new(),
            document: Some(Document { sections: vec![section] }),
            deck: None,
            diagrams: Vec::new(),
        };
        !review::check(self, &content, &[]).iter().any(|finding| finding.gate.bars())
    }

    pub(super) fn name(&self, label: Label) -> String {
        let words = match self.request.language {
            Language::Zh => Chinese { label }.to_string(),
            Language::En => English { label }.to_string(),
        };
        words.trim_matches('\n').to_owned()
    }
}
