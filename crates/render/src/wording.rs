//! The fixed words of every file. The words themselves are in `templates/render/labels.*.txt`.

use askama::Template;
use domain::content::{DiagramKind, Level};
use domain::facts::Kind;
use domain::language::Language;

use jiff::civil::Date;

use crate::slides::frame::Frame;
use crate::view::State;

#[derive(Debug, Clone, Copy)]
pub enum Label<'a> {
    State(State),
    Kind(Kind),
    Frame(Frame),
    Level(Level),
    Day(Date),
    Month(Date),
    Gap,
    /// An earlier period, and its value.
    Against(&'a str, &'a str),
    Attainment,
    Share,
    Total,
    Conversion,
    Lost,
    Target,
    /// Of a percentage.
    Points,
    Likelihood,
    Impact,
    ToDecide,
    NextSteps,
    Diagram(DiagramKind),
    Sources,
    SourceLine(&'a str),
    Chat,
    /// The same, as a slide names it to outsiders.
    Discussion,
    AddedLater,
    Quoted(&'a str),
    /// In place of a quote, on a public page.
    Withheld,
    /// In place of a speaker, on a public page.
    Member,
    Version(u32),
    Outdated,
    Missing,
    Or,
    Comma,
    Semicolon,
    Colon,
    OpeningBracket,
    ClosingBracket,
    Takeaway,
    Suggestion,
    /// Under a disputed value in a diagram.
    Unsettled,
    Formula,
    Operands,
    Decider,
    Task,
    Item,
    Content,
    Note,
    Owner,
    Due,
    Number,
    Origin,
    Place,
    Unstated,
    Pages,
    Notices,
    Brief,
    Facts,
    OpenQuestions,
    Replaces,
    Reason,
    Document,
    Deck,
    Diagrams,
    Downloads,
    SpeakerNotes,
    TitlePrompt,
    TextPrompt,
}

#[derive(Template)]
#[template(path = "render/labels.zh.txt")]
struct Chinese<'a> {
    label: Label<'a>,
}

#[derive(Template)]
#[template(path = "render/labels.en.txt")]
struct English<'a> {
    label: Label<'a>,
}

impl Label<'_> {
    pub fn words(self, language: Language) -> String {
        let line = match language {
            Language::Zh => Chinese { label: self }.to_string(),
            Language::En => English { label: self }.to_string(),
        };
        line.trim_matches(['\r', '\n']).to_owned()
    }
}
