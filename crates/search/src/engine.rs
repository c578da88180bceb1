//! The three search APIs.

use std::time::Duration;

use app::Error;
use app::settings::Source;
use domain::language::excerpt;
use domain::research::Hit;
use reqwest::{RequestBuilder, StatusCode};
use serde_json::{Value, json};
use url::Url;

use crate::bounded;

const RESULTS: usize = 8;
const TITLE_CHARS: usize = 100;
const SNIPPET_CHARS: usize = 300;
const URL_BYTES: usize = 2000;
const REPLY_BYTES: usize = 2 * 1024 * 1024;
const PATIENCE: Duration = Duration::from_secs(20);
const PAUSE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Provider {
    Bocha,
    Tavily,
    Searxng,
}

pub(crate) struct Engine {
    provider: Provider,
    endpoint: Url,
    key: Option<String>,
    http: reqwest::Client,
}

impl Engine {
    pub fn from_source(source: Source) -> app::Result<Option<Self>> {
        let (key, base) =
            (source.optional("LARKPILOT_SEARCH_KEY"), source.web_address("LARKPILOT_SEARCH_URL")?);
        let name = source.optional("LARKPILOT_SEARCH").map(|name| name.to_lowercase());
        let (provider, usual, path) = match name.as_deref() {
            None if key.is_none() && base.is_none() => return Ok(None),
            Some("bocha") => (Provider::Bocha, Some("https://api.bochaai.com"), "v1/web-search"),
            Some("tavily") => (Provider::Tavily, Some("https://api.tavily.com"), "search"),
            Some("searxng") => (Provider::Searxng, None, "search"),
            _ => {
                return Err(Error::fatal(
                    "LARKPILOT_SEARCH (--search) must be bocha, tavily or searxng",
                ));
            }
        };
        if provider != Provider::Searxng {
            source.required("LARKPILOT_SEARCH_KEY")?;
        }
        let base = match (base, usual) {
            (Some(base), _) => base.into(),
            (None, Some(usual)) => usual.to_owned(),
            (None, None) => source.required("LARKPILOT_SEARCH_URL")?,
        };
        let endpoint: Url =
            format!("{}/{path}", base.trim_end_matches('/')).parse().map_err(Error::fatal)?;
        let http = reqwest::Client::builder()
            .timeout(PATIENCE)
            .redirect(reqwest::redirect::Policy::none());
        // Plain HTTP means a server nearby, which no proxy can reach.
        let http = if endpoint.scheme() == "http" { http.no_proxy() } else { http };
        Ok(Some(Self { provider, endpoint, key, http: http.build().map_err(Error::fatal)? }))
    }

    pub fn name(&self) -> &'static str {
        match self.provider {
            Provider::Bocha => "Bocha",
            Provider::Tavily => "Tavily",
            Provider::Searxng => "SearXNG",
        }
    }

    /// An error names the service and the status, and never holds the query or the key.
    pub async fn search(&self, query: &str) -> Result<Vec<Hit>, String> {
        let passing = |status: StatusCode| {
            status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS
        };
        let mut answer = self.request(query).send().await;
        if answer.as_ref().map_or(true, |response| passing(response.status())) {
            tokio::time::sleep(PAUSE).await;
            answer = self.request(query).send().await;
        }
        let response = answer.map_err(|_| format!("{}: no answer", self.name()))?;
        if !response.status().is_success() {
            return Err(self.refusal(response.status().as_u16()));
        }
        let body = bounded(response, REPLY_BYTES).await.unwrap_or_default();
        let reply = serde_json::from_slice(&body).unwrap_or_default();
        self.hits(&reply).ok_or_else(|| format!("{}: the reply is no list of results", self.name()))
    }

    fn request(&self, query: &str) -> RequestBuilder {
        let (http, endpoint) = (&self.http, self.endpoint.clone());
        let request = match self.provider {
            Provider::Bocha => http.post(endpoint).json(&json!({"query": query, "count": RESULTS})),
            Provider::Tavily => {
                http.post(endpoint).json(&json!({"query": query, "max_results": RESULTS}))
            }
            Provider::Searxng => http.get(endpoint).query(&[("q", query), ("format", "json")]),
        };
        match &self.key {
            Some(key) => request.bearer_auth(key),
            None => request,
        }
    }

    fn refusal(&self, status: u16) -> String {
        let hint = match (self.provider, status) {
            (Provider::Searxng, 403) => "; add json to search.formats in its settings.yml",
            (_, 401) => "; check LARKPILOT_SEARCH_KEY",
            _ => "",
        };
        format!("{}: HTTP {status}{hint}", self.name())
    }

    fn hits(&self, reply: &Value) -> Option<Vec<Hit>> {
        let (results, title, snippet) = match self.provider {
            // With nothing found, Bocha may leave the list out.
            Provider::Bocha if reply["code"] == 200 && reply["data"]["webPages"].is_null() => {
                return Some(Vec::new());
            }
            Provider::Bocha => (&reply["data"]["webPages"]["value"], "name", "snippet"),
            Provider::Tavily | Provider::Searxng => (&reply["results"], "title", "content"),
        };
        let hit = |result: &Value| {
            let words =
                |field: &str, chars| excerpt(result[field].as_str().unwrap_or_default(), chars);
            let url = result["url"].as_str().filter(|url| url.len() <= URL_BYTES)?.to_owned();
            Some(Hit {
                title: words(title, TITLE_CHARS),
                url,
                snippet: words(snippet, SNIPPET_CHARS),
            })
        };
        Some(results.as_array()?.iter().filter_map(hit).take(RESULTS).collect())
    }
}
