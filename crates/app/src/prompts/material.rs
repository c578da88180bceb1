//! The prompts that show a model the material. It comes first, byte for byte the same in each, so
//! that a provider's cache serves it. The words are in `templates/prompts/*/work`.

use crate::guard::{Guard, ReplyText};
use askama::Template;
use domain::chat::Place;
use domain::draft::Edits;
use domain::id::PersonId;
use domain::language::Language;
use domain::request::Request;
use domain::task::Task;
use serde_json::Value;

use super::json::{on_notes, record_lines};
use crate::Result;
use crate::guard::{Model, Prompt, Question};

/// The most of a model's context that is kept for the instructions, the drafts and the reply.
const RESERVED_TOKENS: u64 = 32_000;
/// As [`crate::ports::Usage::estimate`] counts.
const TOKEN_BYTES: u64 = 3;

/// In bytes.
pub(crate) fn room_for_material(model: &dyn Model) -> usize {
    let context = model.context_tokens();
    ((context - RESERVED_TOKENS.min(context * 2 / 5)) * TOKEN_BYTES) as usize
}

#[derive(Clone, Copy)]
pub(crate) enum Assignment {
    /// The instructions that every assignment shares.
    Rules,
    Reminder,
    Read {
        /// Notes on one part of a long chat.
        part: bool,
        outline: bool,
    },
    Document {
        /// The writer may add general knowledge, marked as having no source.
        general: bool,
        /// A diagram was asked for too, and goes where the text speaks of it.
        draws: bool,
    },
    Deck {
        general: bool,
        pages: Option<usize>,
    },
    Diagram,
    /// With whether the work has slides.
    Edit(Editing, bool),
    Outline,
    Compare,
    Argue,
    Verdict,
    Judge,
    /// Changes to a group's running record.
    Record,
    /// The time that a request means by naming something in the chat.
    Time,
    /// With whether it may say that the words ask for an action.
    Respond {
        may_act: bool,
    },
}

/// Why the editor is called.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Editing {
    Draft,
    /// Only for what code found.
    Findings,
    Instruction,
    /// Values have changed under the text.
    Changes,
    /// The material was read again.
    Material,
}

#[derive(Template)]
#[template(path = "prompts/zh/work/main.txt")]
struct Chinese {
    job: Assignment,
}

#[derive(Template)]
#[template(path = "prompts/en/work/main.txt")]
struct English {
    job: Assignment,
}

impl Assignment {
    /// As the audit names it.
    fn name(self) -> &'static str {
        match self {
            Self::Rules | Self::Reminder => "",
            Self::Read { part: true, .. } => "notes",
            Self::Read { .. } => "read",
            Self::Document { .. } => "document",
            Self::Deck { .. } => "deck",
            Self::Diagram => "diagram",
            Self::Edit(Editing::Instruction, _) => "revise",
            Self::Edit(..) => "edit",
            Self::Outline => "outline",
            Self::Compare => "compare",
            Self::Argue => "argue",
            Self::Verdict => "verdict",
            Self::Judge => "judge",
            Self::Record => "record",
            Self::Time => "time",
            Self::Respond { .. } => "respond",
        }
    }

    fn words(self, language: Language) -> Result<String> {
        let words = match language {
            Language::Zh => Chinese { job: self }.render(),
            Language::En => English { job: self }.render(),
        };
        Ok(words?.trim().to_owned())
    }

    pub fn question(
        self,
        language: Language,
        material: &[&str],
        records: Vec<Value>,
    ) -> Result<Question> {
        let records = record_lines(records);
        let parts =
            material.iter().copied().chain([records.as_str()]).filter(|part| !part.is_empty());
        let prompt = Prompt {
            purpose: self.name(),
            instructions: Self::Rules.words(language)?,
            data: parts.collect::<Vec<_>>().join("\n"),
            task: format!("<task name=\"{}\">\n{}\n</task>", self.name(), self.words(language)?),
            schema: None,
            picture: None,
        };
        Ok(Question {
            prompt,
            reminder: Self::Reminder.words(language)?,
            on_notes: on_notes(language)?,
        })
    }
}

/// Whether the model gives a usable answer to a real prompt of the least cost: an edit of one true sentence.
pub async fn probe(guard: &Guard) -> Result<bool> {
    let task = Task::new(
        "probe".into(),
        PersonId::default(),
        Place::of_chat(&"probe".into()),
        Request::parse("probe"),
        0,
    );
    let work = "<work>\n@ b1\nAll is well.\n</work>";
    let question = Assignment::Edit(Editing::Findings, false).question(
        task.request.language,
        &[work],
        Vec::new(),
    )?;
    let read =
        |said: &ReplyText| Edits::read(said.text(), false).ok_or_else(|| "is no edit".to_owned());
    Ok(guard.ask_for(&task, &task.audience(), question, read).await?.is_some())
}
