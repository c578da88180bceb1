//! What cards show. The chat adapter turns them into the platform's JSON.

mod click;

pub(crate) use click::{
    ADDITION, ALL, ANSWER_FIELD, DISPUTES, FORM, GROUP, MATERIAL, OUTLINE, PART, PERSON, TOPIC,
    side_field, value_field, value_of,
};
pub use click::{Click, Fields, Op};

use domain::id::PersonId;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Card {
    pub tone: Tone,
    pub title: String,
    pub subtitle: Option<String>,
    pub parts: Vec<Part>,
    /// Its [`Part::Progress`] will be streamed.
    pub streaming: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    Working,
    Offering,
    /// It waits for a person.
    Asking,
    Done,
    Failed,
    Quiet,
    Plain,
}

/// Every string is shown as it is, never as markup.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Text(String),
    Heading(String),
    Note(String),
    /// Words that follow a person's name.
    Mention {
        open_id: PersonId,
        text: String,
    },
    Progress(String),
    /// Words, and then links: each a label and a web address.
    Cited {
        text: String,
        links: Vec<(String, String)>,
    },
    /// Lines that each begin with a term in bold.
    Entries(Vec<(String, String)>),
    /// Bars, each with its name.
    Chart(Vec<(String, f64)>),
    Rule,
    Buttons(Vec<Button>),
    /// A click in it carries the values of its controls. It cannot be inside anything else.
    Form(Vec<Part>),
    /// Folded until someone opens it.
    Panel {
        title: String,
        parts: Vec<Part>,
    },
    Input {
        name: String,
        hint: String,
        value: String,
        lines: bool,
    },
    Select {
        name: String,
        hint: String,
        options: Vec<Choice>,
    },
    Person {
        name: String,
        hint: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub label: String,
    pub value: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Button {
    pub label: String,
    pub primary: bool,
    pub does: Does,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Does {
    Click(Click),
    Open(String),
}

impl Button {
    pub(crate) fn open(label: String, url: String) -> Self {
        Self { label, primary: false, does: Does::Open(url) }
    }

    /// One that is about `subject`, and about no task.
    pub(crate) fn press(label: String, op: Op, subject: String) -> Self {
        let click = Click { op, task: subject, turn: 0, streaming: false };
        Self { label, primary: false, does: Does::Click(click) }
    }

    pub(crate) fn primary(self) -> Self {
        Self { primary: true, ..self }
    }
}

impl Part {
    fn texts(&mut self) -> Vec<&mut String> {
        match self {
            Self::Text(text) | Self::Heading(text) | Self::Note(text) => vec![text],
            Self::Mention { text, .. } | Self::Cited { text, .. } => vec![text],
            Self::Entries(entries) => {
                entries.iter_mut().flat_map(|(term, text)| [term, text]).collect()
            }
            Self::Chart(bars) => bars.iter_mut().map(|(name, _)| name).collect(),
            Self::Form(parts) | Self::Panel { parts, .. } => {
                parts.iter_mut().flat_map(Self::texts).collect()
            }
            _ => Vec::new(),
        }
    }

    fn lines(&self) -> Vec<String> {
        match self {
            Self::Text(text) | Self::Heading(text) | Self::Note(text) | Self::Progress(text) => {
                vec![text.clone()]
            }
            Self::Mention { text, .. } => vec![text.clone()],
            Self::Cited { text, links } => {
                vec![
                    links
                        .iter()
                        .fold(text.clone(), |line, (label, url)| format!("{line} {label} {url}")),
                ]
            }
            Self::Entries(entries) => {
                entries.iter().map(|(term, text)| format!("{term} {text}")).collect()
            }
            Self::Form(parts) => parts.iter().flat_map(Self::lines).collect(),
            Self::Buttons(buttons) => {
                let link = |button: &Button| match &button.does {
                    Does::Open(url) => Some(format!("{} {url}", button.label)),
                    Does::Click(_) => None,
                };
                buttons.iter().filter_map(link).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Card {
    pub(crate) fn plain(title: String, parts: Vec<Part>) -> Self {
        Self { tone: Tone::Plain, title, subtitle: None, parts, streaming: false }
    }

    /// Its words, but for those of its controls.
    pub(crate) fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        self.parts
            .iter_mut()
            .flat_map(Part::texts)
            .chain(&mut self.subtitle)
            .chain([&mut self.title])
    }

    /// For a chat that refuses the card itself.
    pub fn as_text(&self) -> String {
        let head = std::iter::once(&self.title).chain(&self.subtitle).cloned();
        head.chain(self.parts.iter().flat_map(Part::lines)).collect::<Vec<_>>().join("\n")
    }

    /// The text to stream, and the rest of the card.
    pub(crate) fn without_progress(&self) -> (Option<String>, Self) {
        let mut frame = self.clone();
        let text = frame.parts.iter_mut().find_map(|part| match part {
            Part::Progress(text) => Some(std::mem::take(text)),
            _ => None,
        });
        (text, frame)
    }
}
