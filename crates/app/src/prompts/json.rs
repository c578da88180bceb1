//! Building a prompt. Our instructions come from `templates/prompts`; everything from outside goes
//! apart from them, as one JSON record a line.

use askama::Template;
use domain::language::Language;
use domain::request::Request;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use crate::Result;
use crate::guard::{Prompt, Question};

#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Picture,
    Intent,
    Research,
    Triage,
    Reply,
    Draft,
    Clarify,
    Report,
    Answer,
    Tools,
    Route,
    /// Added when the records hold notes or a skill.
    Notes,
    Reminder,
}

impl Purpose {
    fn words(self, language: Language, schema: &str) -> Result<String> {
        let words = match language {
            Language::Zh => Chinese { purpose: self, schema }.render(),
            Language::En => English { purpose: self, schema }.render(),
        };
        Ok(words?.trim().to_owned())
    }

    fn uses_placeholders(self) -> bool {
        matches!(self, Self::Tools | Self::Route)
    }

    /// Whether it is added to the instructions of another.
    fn is_a_rider(self) -> bool {
        matches!(self, Self::Notes | Self::Reminder)
    }
}

#[derive(Template)]
#[template(path = "prompts/zh/main.txt")]
struct Chinese<'a> {
    purpose: Purpose,
    schema: &'a str,
}

#[derive(Template)]
#[template(path = "prompts/en/main.txt")]
struct English<'a> {
    purpose: Purpose,
    schema: &'a str,
}

pub(super) fn on_notes(language: Language) -> Result<String> {
    Purpose::Notes.words(language, "")
}

/// One a line, without their empty fields.
pub(super) fn record_lines(records: impl IntoIterator<Item = Value>) -> String {
    let line = |mut record: Value| {
        if let Value::Object(fields) = &mut record {
            fields.retain(|_, value| {
                !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty())
            });
        }
        record.to_string()
    };
    records.into_iter().map(line).collect::<Vec<_>>().join("\n")
}

pub(crate) fn question<T: JsonSchema>(
    name: &'static str,
    purpose: Purpose,
    request: &Request,
    records: Vec<Value>,
) -> Result<Question> {
    // Some providers are weak on `$ref`, and the instructions already describe the fields.
    let settings = SchemaSettings::draft07()
        .with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None));
    let undescribed = schemars::transform::RecursiveTransform(|schema: &mut schemars::Schema| {
        for key in ["description", "title", "default", "format"] {
            schema.remove(key);
        }
    });
    let schema = settings
        .with_transform(undescribed)
        .into_generator()
        .into_root_schema_for::<T>()
        .to_value();
    let text = schema.to_string();
    let words = |purpose: Purpose| purpose.words(request.language, &text);
    let records = std::iter::once(json!({"request": request.text})).chain(records);
    let prompt = Prompt {
        purpose: name,
        instructions: words(purpose)?,
        data: record_lines(records),
        task: String::new(),
        schema: Some(schema),
        picture: None,
    };
    Ok(Question {
        prompt,
        reminder: words(Purpose::Reminder)?,
        on_notes: on_notes(request.language)?,
    })
}
