//! The body of a request, in the form that the server is known to take.

use app::guard::Prompt;
use domain::language::Language;
use serde_json::{Map, Value, json};

use crate::provider::Mode;
use crate::{Settings, text};

/// It starts from the provider's preset, and gets plainer with each refusal.
#[derive(Clone)]
pub(crate) struct Dialect {
    mode: Mode,
    /// The fields that a request can do without.
    optional: Map<String, Value>,
    given: Map<String, Value>,
}

/// `stream_options` is refused without `stream`.
fn goes_with(field: &str, other: &str) -> bool {
    field == other || (field, other) == ("stream_options", "stream")
}

impl Dialect {
    /// The operator's own fields are in `given`, so no refusal drops one.
    pub fn of(settings: &Settings, given: Map<String, Value>) -> Self {
        let provider = settings.provider;
        let preset = provider.extra_fields(&settings.model);
        let mut optional = preset.as_object().cloned().unwrap_or_default();
        optional.insert("stream_options".into(), json!({"include_usage": true}));
        optional.insert("stream".into(), json!(true));
        optional.retain(|field, _| !given.keys().any(|name| goes_with(field, name)));
        let given = given.into_iter().filter(|(_, value)| !value.is_null()).collect();
        Self { mode: provider.first_mode(), optional, given }
    }

    /// Drops the field that a refusal names, or else loosens the format. False with nothing left to try.
    pub fn give_way(&mut self, refusal: &str, prompt: &Prompt) -> bool {
        let names = |field: &str| {
            refusal.split(|c: char| !c.is_ascii_alphabetic() && c != '_').any(|word| word == field)
        };
        let looser = self.mode.looser().filter(|_| prompt.schema.is_some());
        let named = self.optional.keys().find(|field| names(field)).cloned();
        match (named, looser) {
            (Some(field), _) if looser.is_none() || !names("response_format") => {
                self.optional.retain(|other, _| !goes_with(other, &field));
            }
            (_, Some(looser)) => self.mode = looser,
            // A model may refuse one of the preset's fields without naming it.
            _ if self.optional.keys().any(|field| !goes_with(field, "stream")) => {
                self.optional.retain(|field, _| goes_with(field, "stream"))
            }
            _ => return false,
        }
        true
    }

    /// `written` is the start of a reply that is to be continued. It comes last, so that every
    /// request with the same instructions and records begins with the same bytes.
    pub fn body(&self, settings: &Settings, prompt: &Prompt, written: &str) -> Value {
        let (model, content) = match &prompt.picture {
            Some(url) => (
                json!(settings.picture_model),
                json!([{"type": "text", "text": prompt.user_message()}, {"type": "image_url", "image_url": {"url": url}}]),
            ),
            None => (json!(settings.model), json!(prompt.user_message())),
        };
        let mut messages = vec![
            json!({"role": "system", "content": prompt.instructions}),
            json!({"role": "user", "content": content}),
        ];
        if !written.is_empty() {
            let go_on = text::request_to_continue(Language::of(&prompt.instructions));
            messages.push(json!({"role": "assistant", "content": written}));
            messages.push(json!({"role": "user", "content": go_on}));
        }
        let mut body: Value = self.optional.clone().into_iter().chain(self.given.clone()).collect();
        body["model"] = model;
        body["messages"] = messages.into();
        match (&prompt.schema, self.mode) {
            (Some(schema), Mode::Schema) => {
                body["response_format"] = json!({"type": "json_schema", "json_schema": {"name": prompt.purpose, "schema": schema}});
            }
            (Some(_), Mode::Object) => body["response_format"] = json!({"type": "json_object"}),
            (None, _) | (_, Mode::PromptOnly) => {}
        }
        body
    }
}
