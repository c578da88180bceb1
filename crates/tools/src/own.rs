//! One of our own tools is a type: its fields are its arguments, and its doc comments tell a model of them.

use std::marker::PhantomData;
use std::sync::Arc;

use app::tools::{Api, Attempt, Gate, Prepared, Spec, Tool};
use async_trait::async_trait;
use domain::guard::rules::{Permission, Risk};
use domain::language::folded;
use domain::link::without_links;
use domain::tools::{Fault, Finding, Topic};
use regex::Regex;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// The most lines that a tool gives back.
pub const LINES: usize = 50;

#[async_trait]
pub trait Own: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    const NAME: &str;
    /// In Chinese and in English.
    const TITLE: [&str; 2];
    const TOPIC: Topic;
    const RISK: Risk;
    const PERMISSION: Permission;
    const APIS: &[Api];

    fn guess(_gate: &Gate, _words: &str) -> Option<Value> {
        None
    }

    async fn prepare(self, gate: &Gate) -> Attempt<Prepared>;

    async fn commit(_gate: &Gate, _plan: Value) -> Attempt<Finding> {
        Err(Fault::OffTheList.into())
    }
}

struct Typed<T>(Spec, PhantomData<T>);

pub fn tool<T: Own>() -> Arc<dyn Tool> {
    let settings = schemars::generate::SchemaSettings::draft07()
        .with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None));
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema.insert("additionalProperties".to_owned(), false.into());
    let spec = Spec {
        name: T::NAME.to_owned(),
        title: T::TITLE.map(str::to_owned),
        topic: T::TOPIC,
        risk: T::RISK,
        permission: T::PERMISSION,
        apis: T::APIS,
        schema: schema.to_value(),
    };
    Arc::new(Typed::<T>(spec, PhantomData))
}

pub fn parsed<T: DeserializeOwned>(value: Value) -> Attempt<T> {
    Ok(serde_json::from_value(value).map_err(|error| Fault::Invalid(error.to_string()))?)
}

/// The pattern's groups in a request, less its links and its closing marks.
pub fn said<const N: usize>(pattern: &str, words: &str) -> Option<[String; N]> {
    let words = without_links(words);
    let words = words.trim().trim_end_matches(['。', '.', '？', '?', '！', '!', '吧', ' ']);
    let found = Regex::new(&format!("(?i){pattern}")).ok()?.captures(words)?;
    Some(std::array::from_fn(|at| {
        found.get(at + 1).map_or("", |part| part.as_str().trim()).to_owned()
    }))
}

pub fn is_same(a: &str, b: &str) -> bool {
    folded(a.trim()) == folded(b.trim())
}

pub fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

#[async_trait]
impl<T: Own> Tool for Typed<T> {
    fn spec(&self) -> &Spec {
        &self.0
    }

    fn guess(&self, gate: &Gate, words: &str) -> Option<Value> {
        T::guess(gate, words)
    }

    async fn prepare(&self, gate: &Gate, arguments: Value) -> Attempt<Prepared> {
        parsed::<T>(arguments)?.prepare(gate).await
    }

    async fn commit(&self, gate: &Gate, plan: Value) -> Attempt<Finding> {
        T::commit(gate, plan).await
    }
}
