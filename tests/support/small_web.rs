//! A search service and a few pages, on one loopback port. It answers as Bocha, Tavily and SearXNG do.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::extract::{Query, State};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use serde_json::{Value, json};

const KEY: &str = "search-key";

type Page = (StatusCode, [(&'static str, String); 1], Vec<u8>);

#[derive(Clone)]
pub struct SmallWeb {
    pub origin: String,
    site: Arc<Mutex<Site>>,
}

#[derive(Default)]
struct Site {
    pages: HashMap<String, Page>,
    results: Vec<String>,
    queries: Vec<String>,
    visits: Vec<String>,
}

async fn answer(
    State(site): State<Arc<Mutex<Site>>>,
    Query(parameters): Query<HashMap<String, String>>,
    (method, uri, headers): (Method, Uri, HeaderMap),
    body: String,
) -> Response {
    let mut site = site.lock().unwrap();
    let body: Value = serde_json::from_str(&body).unwrap_or_default();
    let has_key = headers.get("authorization").is_some_and(|key| *key == format!("Bearer {KEY}"));
    let list = |title: &str, snippet: &str| -> Vec<Value> {
        site.results
            .iter()
            .map(|url| json!({"url": url, title: "A result", snippet: "…"}))
            .collect()
    };
    let (query, reply) = match (method.as_str(), uri.path()) {
        ("POST", "/v1/web-search" | "/search") if !has_key => {
            return StatusCode::UNAUTHORIZED.into_response();
        }
        ("POST", "/v1/web-search") => (
            body["query"].as_str(),
            json!({"code": 200, "data": {"webPages": {"value": list("name", "snippet")}}}),
        ),
        ("POST", "/search") => {
            (body["query"].as_str(), json!({"results": list("title", "content")}))
        }
        ("GET", "/search") if parameters.get("format").is_some_and(|format| format == "json") => {
            (parameters.get("q").map(String::as_str), json!({"results": list("title", "content")}))
        }
        (_, path) => {
            assert!(!has_key, "the search key went to a page");
            site.visits.push(path.to_owned());
            return site.pages.get(path).cloned().ok_or(StatusCode::NOT_FOUND).into_response();
        }
    };
    site.queries.push(query.unwrap().to_owned());
    Json(reply).into_response()
}

impl SmallWeb {
    pub async fn start() -> Self {
        let site = Arc::<Mutex<Site>>::default();
        let origin = crate::serve(Router::new().fallback(answer).with_state(site.clone())).await;
        Self { origin, site }
    }

    /// Its search finds two pages on solid-state batteries, and one that is gone.
    pub async fn about_batteries() -> Self {
        let web = Self::start().await;
        let density = web.page(
            "/density",
            "固态电池进展",
            "<h2>性能</h2><p>固态电池的能量密度达到400Wh/kg。</p><p>欢迎订阅本站。</p>",
        );
        let market = web.page(
            "/market",
            "电池市场观察",
            "<p>固态电池市场规模为120亿元，垂询13900005678。</p>",
        );
        web.finds(&[&density, &format!("{}/gone", web.origin), &market]);
        web
    }

    /// The settings that make it the search service, and let its pages be read.
    pub fn settings(&self, service: &str) -> HashMap<&'static str, String> {
        HashMap::from([
            ("LARKPILOT_SEARCH", service.to_owned()),
            ("LARKPILOT_SEARCH_URL", self.origin.clone()),
            ("LARKPILOT_SEARCH_KEY", KEY.to_owned()),
            ("LARKPILOT_PAGE_ORIGINS", self.origin.clone()),
        ])
    }

    pub fn page(&self, path: &str, title: &str, body: &str) -> String {
        let markup = format!("<!doctype html><title>{title}</title><body>{body}</body>");
        self.file(path, "text/html; charset=utf-8", markup.into_bytes())
    }

    pub fn file(&self, path: &str, kind: &str, bytes: Vec<u8>) -> String {
        let page = (StatusCode::OK, [("content-type", kind.to_owned())], bytes);
        self.site.lock().unwrap().pages.insert(path.to_owned(), page);
        format!("{}{path}", self.origin)
    }

    pub fn redirect(&self, path: &str, to: &str) -> String {
        let page = (StatusCode::FOUND, [("location", to.to_owned())], Vec::new());
        self.site.lock().unwrap().pages.insert(path.to_owned(), page);
        format!("{}{path}", self.origin)
    }

    pub fn finds(&self, urls: &[&str]) {
        self.site.lock().unwrap().results = urls.iter().map(|url| (*url).to_owned()).collect();
    }

    pub fn queries(&self) -> Vec<String> {
        self.site.lock().unwrap().queries.clone()
    }

    /// Waits until anything has been asked for or pushed.
    pub async fn pushed(&self) {
        while self.visits().is_empty() {
            tokio::time::sleep(std::time::Duration::from_millis(10)).await;
        }
    }

    /// The paths of the pages asked for, sorted.
    pub fn visits(&self) -> Vec<String> {
        let mut visits = self.site.lock().unwrap().visits.clone();
        visits.sort();
        visits
    }
}
