//! A request, read whole.

use std::collections::BTreeMap;

use axum::RequestExt;
use axum::body::Bytes;
use axum::extract::{FromRequest, Multipart, Query, RawPathParams, Request};
use axum::http::header::{AUTHORIZATION, CONTENT_TYPE};
use serde_json::{Value, json};

use crate::refusal::{Refusal, invalid, valid};

const FORM_ENCODED: &str = "application/x-www-form-urlencoded";

#[derive(Default)]
pub(crate) struct Call {
    pub method: String,
    /// After `/open-apis`.
    pub path: String,
    /// The path's `{id}`.
    pub id: String,
    /// The path's `{part}`: a block or an element.
    pub part: String,
    pub query: BTreeMap<String, String>,
    pub token: Option<String>,
    /// Of a multipart form, its text fields, and null for `file`.
    pub body: Value,
    pub file: Vec<u8>,
    pub readable: bool,
}

impl Call {
    pub(crate) async fn read(mut request: Request) -> Self {
        let params = request.extract_parts::<RawPathParams>().await.ok();
        let param = |name| {
            params.iter().flatten().find(|(key, _)| *key == name).map(|(_, value)| value.to_owned())
        };
        let headers = request.headers().clone();
        let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
        let mut call = Self {
            method: request.method().to_string(),
            path: request.uri().path().to_owned(),
            id: param("id").unwrap_or_default(),
            part: param("part").unwrap_or_default(),
            query: Query::try_from_uri(request.uri()).map(|Query(query)| query).unwrap_or_default(),
            token: header(AUTHORIZATION)
                .and_then(|value| value.strip_prefix("Bearer "))
                .map(str::to_owned),
            ..Self::default()
        };
        call.readable = match header(CONTENT_TYPE) {
            Some(kind) if kind.starts_with("multipart/form-data") => call.read_form(request).await,
            Some(FORM_ENCODED) if call.path.starts_with("/authen/") => {
                call.read_pairs(request).await
            }
            Some(kind) if !kind.starts_with("application/json") => None,
            // The official Python SDK asks for its token with no Content-Type.
            _ => call.read_json(request).await,
        }
        .is_some();
        call
    }

    async fn read_json(&mut self, request: Request) -> Option<()> {
        let bytes = Bytes::from_request(request, &()).await.ok()?;
        if !bytes.is_empty() {
            self.body = serde_json::from_slice(&bytes).ok()?;
        }
        Some(())
    }

    async fn read_pairs(&mut self, request: Request) -> Option<()> {
        let bytes = Bytes::from_request(request, &()).await.ok()?;
        self.body = json!(serde_urlencoded::from_bytes::<BTreeMap<String, String>>(&bytes).ok()?);
        Some(())
    }

    async fn read_form(&mut self, request: Request) -> Option<()> {
        let mut form = Multipart::from_request(request, &()).await.ok()?;
        while let Some(field) = form.next_field().await.ok()? {
            let (name, bytes) = (field.name()?.to_owned(), field.bytes().await.ok()?);
            if name == "file" {
                (self.body[name], self.file) = (Value::Null, bytes.into());
            } else {
                self.body[name] = json!(str::from_utf8(&bytes).ok()?);
            }
        }
        Some(())
    }

    pub(crate) fn line(&self) -> String {
        format!("{} {}", self.method, self.path)
    }

    pub(super) fn param(&self, name: &str) -> Option<&str> {
        self.query.get(name).map(String::as_str)
    }

    pub(super) fn number(&self, name: &str) -> Result<Option<i64>, Refusal> {
        self.param(name).map(|text| text.parse().map_err(|_| invalid(name))).transpose()
    }

    /// A query parameter that is one of `allowed`, and the first of them if absent.
    pub(super) fn choice(
        &self,
        name: &str,
        allowed: &[&'static str],
    ) -> Result<&'static str, Refusal> {
        let given = self.param(name).unwrap_or(allowed[0]);
        allowed.iter().copied().find(|choice| *choice == given).ok_or_else(|| invalid(name))
    }

    /// A field of the body that must be a string, and not empty.
    pub(super) fn text(&self, name: &str) -> Result<&str, Refusal> {
        self.body[name].as_str().filter(|text| !text.is_empty()).ok_or_else(|| invalid(name))
    }

    /// A field of the body that may be absent, or a string of at most so many characters.
    pub(super) fn optional(&self, name: &str, most: usize) -> Result<Option<&str>, Refusal> {
        let text = self.body[name].as_str();
        valid(text.map_or(self.body[name].is_null(), |text| text.chars().count() <= most), name)?;
        Ok(text.filter(|text| !text.is_empty()))
    }

    /// The page of `all` that the call asks for.
    pub(super) fn page<T>(
        &self,
        all: &[T],
        usual: i64,
        most: i64,
        listed: impl Fn(&T) -> Value,
    ) -> Result<Value, Refusal> {
        let size = self.number("page_size")?.unwrap_or(usual);
        valid((1..=most).contains(&size), "page_size")?;
        let start = match self.param("page_token").filter(|token| !token.is_empty()) {
            Some(token) => token
                .strip_prefix("page_")
                .and_then(|start| start.parse().ok())
                .ok_or_else(|| invalid("page_token"))?,
            None => 0,
        };
        let items: Vec<_> = all.iter().skip(start).take(size as usize).map(listed).collect();
        let end = start + items.len();
        let mut page = json!({"items": items, "has_more": end < all.len()});
        if end < all.len() {
            page["page_token"] = json!(format!("page_{end}"));
        }
        Ok(page)
    }
}
