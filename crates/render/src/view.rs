//! What every file reads: the content, the brief behind it, and the citation numbers.

use domain::content::{Citation, Citations, Content, Show, Span, Text, Theme};
use domain::facts::{Brief, Fact, FactId, Source, Status};
use domain::language::Language;

use crate::text::{Piece, Rich, clean, font};
use crate::wording::Label;

/// A value or a name up to this many ems wide stays on one line.
const WHOLE_EMS: f32 = 8.0;

pub struct View<'a> {
    pub brief: &'a Brief,
    pub content: &'a Content,
    pub citations: Citations<'a>,
    pub theme: Theme,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Current,
    Corrected,
    Disputed,
    Superseded,
    Quoted,
}

/// A cited message, as the evidence view prints it.
pub struct Reference {
    pub number: usize,
    pub sender: String,
    /// When it was said, or where it stands in its source.
    pub time: String,
    pub url: Option<String>,
    pub quote: String,
    pub state: State,
}

impl From<Status> for State {
    fn from(status: Status) -> Self {
        match status {
            Status::Current => Self::Current,
            Status::Quoted => Self::Quoted,
            Status::Disputed => Self::Disputed,
            Status::Superseded => Self::Superseded,
        }
    }
}

impl State {
    pub fn of(fact: &Fact) -> Self {
        match fact.status {
            Status::Current if !fact.supersedes.is_empty() => Self::Corrected,
            status => status.into(),
        }
    }
}

impl<'a> View<'a> {
    pub fn new(brief: &'a Brief, content: &'a Content) -> Self {
        let theme = content.deck.as_ref().map(|deck| deck.theme).unwrap_or_default();
        Self { brief, content, citations: Citations::new(brief, content), theme }
    }

    pub fn say(&self, label: Label) -> String {
        label.words(self.content.language)
    }

    pub fn say_state(&self, state: &State) -> String {
        self.say(Label::State(*state))
    }

    pub fn quoted(&self, quote: &str) -> String {
        self.say(Label::Quoted(&clean(quote)))
    }

    pub fn locale(&self) -> &'static str {
        match self.content.language {
            Language::Zh => "zh-CN",
            Language::En => "en-US",
        }
    }

    /// Documents and diagrams are made for paper, so they stay light under a dark deck.
    pub fn paper_theme(&self) -> Theme {
        if matches!(self.theme, Theme::Dark | Theme::Paper | Theme::Own(_)) {
            Theme::Indigo
        } else {
            self.theme
        }
    }

    pub fn title(&self) -> String {
        clean(&self.content.title)
    }

    pub fn byline(&self) -> String {
        clean(&self.content.byline)
    }

    pub fn notices(&self) -> Vec<String> {
        self.content.notices.iter().map(|notice| clean(notice)).collect()
    }

    pub fn plain(&self, text: &Text) -> String {
        clean(&text.plain(self.brief))
    }

    /// As the writer set it, with no sign of any value's state.
    pub fn rich(&self, text: &Text) -> Rich {
        text.sentences(self.brief).iter().flatten().map(piece).collect()
    }

    pub fn facts<'i>(&self, ids: impl IntoIterator<Item = &'i FactId>) -> Vec<&'a Fact> {
        ids.into_iter().filter_map(|id| self.brief.fact(id)).collect()
    }

    pub fn is_disputed<'i>(&self, ids: impl IntoIterator<Item = &'i FactId>) -> bool {
        self.facts(ids).iter().any(|fact| fact.status == Status::Disputed)
    }

    pub fn numbers<'i>(&self, ids: impl IntoIterator<Item = &'i FactId>) -> Vec<usize> {
        self.citations.of_facts(ids).iter().map(|citation| citation.number).collect()
    }
}

pub fn piece(span: &Span) -> Piece {
    let is_value = matches!(span.fact, Some((_, Show::Value | Show::Was | Show::Owner)));
    let whole = is_value && font::ems(span.text, true) <= WHOLE_EMS;
    Piece { whole, bold: span.bold.then_some(true), ..Piece::new(span.text) }
}

impl Reference {
    pub fn new(citation: &Citation) -> Self {
        Self {
            number: citation.number,
            sender: clean(&citation.source.sender),
            time: citation.place().map_or_else(|| time_of(citation.source), |place| clean(&place)),
            url: citation.source.url.as_deref().map(clean),
            quote: clean(&citation.quotes.join(" … ")),
            state: citation.status.into(),
        }
    }

    pub fn who_and_when(&self) -> String {
        format!("{} {}", self.sender, self.time).trim().to_owned()
    }
}

/// Or its place, in a source other than the chat. Empty for a message with no time.
pub fn time_of(source: &Source) -> String {
    let time = source.time.map(|time| time.strftime("%m-%d %H:%M").to_string());
    time.or_else(|| source.place.as_deref().map(clean)).unwrap_or_default()
}

pub fn who_and_when(source: &Source) -> String {
    clean(format!("{} {}", source.sender, time_of(source)).trim())
}
