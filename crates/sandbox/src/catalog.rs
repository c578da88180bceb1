//! The API as named methods, for an agent that does not speak HTTP.

use std::sync::LazyLock;

use axum::routing::MethodFilter;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::api::{Call, Route, routes};
use crate::gateway::Reply;
use crate::tenant::{MINUTE, new_id};
use crate::{Tenant, USER_SCOPES, scope};

#[derive(Debug, Serialize, Deserialize)]
pub struct Method {
    /// `area.verb`
    pub name: String,
    /// `METHOD path`, with the arguments that go into the path in braces.
    pub call: String,
    pub about: String,
    pub example: Map<String, Value>,
}

/// One call of a method.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Invocation {
    pub method: String,
    /// The acting user's name. A method that takes no person's token is called as the app anyway.
    #[serde(rename = "as")]
    pub person: Option<String>,
    /// Those of the path, and `query`, `body` and `file`.
    #[serde(default)]
    pub arguments: Map<String, Value>,
}

pub static METHODS: LazyLock<Vec<Method>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../catalog.json")).expect("a test reads the catalog")
});

fn parameter(segment: &str) -> Option<&str> {
    segment.strip_prefix('{')?.strip_suffix('}')
}

pub(crate) fn name_of(verb: &str, route: &str) -> Option<&'static str> {
    METHODS.iter().find(|method| method.is(verb, route)).map(|method| &*method.name)
}

/// A pattern for calls is free text, but a part that looks like a method's name must be one.
pub(crate) fn check_pattern(pattern: &str) -> Result<(), String> {
    let is_word = |word: &str| word.chars().all(|c| c.is_ascii_lowercase() || c == '_');
    let is_name = |name: &&str| {
        name.split_once('.').is_some_and(|(area, verb)| is_word(area) && is_word(verb))
    };
    let names = pattern.split('|').filter_map(|either| either.split(' ').next());
    names.filter(is_name).try_for_each(|name| Method::named(name).map(drop))
}

impl Method {
    pub fn named(name: &str) -> Result<&'static Self, String> {
        let found = METHODS.iter().find(|method| method.name == name);
        found.ok_or_else(|| format!("there is no method {name:?}; `sandbox catalog` lists them"))
    }

    /// Whether this is its name or its area.
    pub fn answers_to(&self, choice: &str) -> bool {
        self.name == choice || self.name.split('.').next() == Some(choice)
    }

    fn verb_and_path(&self) -> (&str, &str) {
        self.call.split_once(' ').unwrap_or_default()
    }

    fn is(&self, verb: &str, route: &str) -> bool {
        let (own_verb, path) = self.verb_and_path();
        let fixed = |segment| parameter(segment).is_none().then_some(segment);
        own_verb == verb && path.split('/').map(fixed).eq(route.split('/').map(fixed))
    }

    fn route(&self) -> Option<Route> {
        let verb = self.verb_and_path().0;
        let filter = MethodFilter::try_from(verb.parse::<axum::http::Method>().ok()?).ok()?;
        let mut all = routes().into_iter();
        all.find(|(own, route)| *own == filter && self.is(verb, route.path)).map(|(_, route)| route)
    }

    /// Whether it is called with the acting user's token and rights.
    pub fn takes_person(&self) -> bool {
        let needed = self.route().and_then(|route| route.scope);
        needed.is_some_and(|needed| {
            scope::in_a_persons_name(self.verb_and_path().0, needed).is_some()
        })
    }

    /// The JSON Schema of its arguments.
    pub fn schema(&self) -> Map<String, Value> {
        let required: Vec<_> = self.call.split('/').filter_map(parameter).collect();
        let typed = |name: &str, kind: &str| (name.to_owned(), json!({"type": kind}));
        let mut properties: Map<_, _> = required.iter().map(|name| typed(name, "string")).collect();
        properties.extend([typed("query", "object"), typed("body", "object")]);
        properties.extend(self.example.get("file").map(|_| typed("file", "string")));
        let fields = [
            ("type", json!("object")),
            ("properties", properties.into()),
            ("required", json!(required)),
        ];
        fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }

    fn request(&self, arguments: &Map<String, Value>) -> Result<Call, String> {
        let example = || format!("as in {}", Value::from(self.example.clone()));
        let schema = self.schema();
        let fits =
            |(name, value): &(&String, &Value)| match schema["properties"][name]["type"].as_str() {
                Some("string") => value.is_string(),
                Some(_) => value.is_object(),
                None => false,
            };
        if let Some((name, _)) = arguments.iter().find(|argument| !fits(argument)) {
            return Err(format!("{} takes no such {name:?}; call it {}", self.name, example()));
        }
        let given = |name: &str| {
            let value = arguments.get(name).and_then(Value::as_str);
            value.ok_or_else(|| format!("{} needs {name:?}, {}", self.name, example()))
        };
        let (verb, path) = self.verb_and_path();
        let segments = path.split('/').map(|segment| parameter(segment).map_or(Ok(segment), given));
        let mut in_path = path.split('/').filter_map(parameter).flat_map(given).map(str::to_owned);
        let query = arguments.get("query").and_then(Value::as_object).into_iter().flatten();
        let as_text =
            |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let file = BASE64_STANDARD.decode(given("file").unwrap_or_default());
        Ok(Call {
            method: verb.to_owned(),
            path: segments.collect::<Result<Vec<_>, _>>()?.join("/"),
            id: in_path.next().unwrap_or_default(),
            part: in_path.next().unwrap_or_default(),
            query: query.map(|(name, value)| (name.clone(), as_text(value))).collect(),
            token: None,
            body: arguments.get("body").cloned().unwrap_or_default(),
            file: file.map_err(|_| "file must be in base64")?,
            readable: true,
        })
    }
}

impl Tenant {
    /// Feishu's answer, in which `code` is 0 on success. An error means that no call was made.
    pub fn invoke(&mut self, invocation: &Invocation) -> Result<Value, String> {
        let method = Method::named(&invocation.method)?;
        let mut call = method.request(&invocation.arguments)?;
        call.token = Some(match invocation.person.as_deref() {
            Some(name) => self.token_for(name, method)?,
            None => self.app_token(),
        });
        let file = |field: &str, text: String| json!({"code": 0, "data": {field: text}});
        Ok(match self.take(method.route().as_ref(), &call) {
            Ok(Reply::Json(body)) => body,
            Ok(Reply::Bytes(bytes)) => match String::from_utf8(bytes) {
                Ok(text) => file("text", text),
                Err(other) => file("base64", BASE64_STANDARD.encode(other.as_bytes())),
            },
            Err(refused) => refused.body(),
        })
    }

    fn app_token(&mut self) -> String {
        let token = new_id("t-");
        self.tokens.insert(token.clone());
        token
    }

    /// Someone who has not logged in has given no token, so the app's is used.
    fn token_for(&mut self, name: &str, method: &Method) -> Result<String, String> {
        let person = self.people.iter().find(|person| person.name == name).cloned();
        let person = person.ok_or_else(|| format!("nobody here is called {name:?}"))?;
        let consents = self.logged_in.as_ref().is_none_or(|names| names.contains(&person.name));
        if !consents || !method.takes_person() {
            return Ok(self.app_token());
        }
        let granted = USER_SCOPES.map(|scope| (person.open_id.clone(), scope.to_owned()));
        self.hidden.consents.extend(granted);
        let (token, until) = (new_id("u-"), self.now() + MINUTE);
        self.hidden.user_tokens.insert(token.clone(), (person, until));
        Ok(token)
    }
}
