//! Errors, as JSON for programs and as a plain page for people.

use askama::Template;
use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

pub type Outcome<T> = Result<T, Problem>;

#[derive(Debug, Serialize, ToSchema)]
pub struct Problem {
    #[serde(skip)]
    status: StatusCode,
    error: String,
}

impl Problem {
    pub fn new(status: StatusCode, error: impl Into<String>) -> Self {
        Self { status, error: error.into() }
    }

    pub fn not_found() -> Self {
        Self::new(StatusCode::NOT_FOUND, "not found")
    }

    pub fn refused(why: String) -> Self {
        Self::new(StatusCode::CONFLICT, why)
    }
}

impl From<app::Error> for Problem {
    fn from(error: app::Error) -> Self {
        tracing::error!(%error, "a request to the site failed");
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable; try again")
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.status, Json(self)).into_response()
    }
}

/// It says nothing of what may be behind the link.
#[derive(Template)]
#[template(path = "site/dead-end.html")]
pub enum DeadEnd {
    Link,
    Login,
}

impl IntoResponse for DeadEnd {
    fn into_response(self) -> Response {
        let status = match self {
            Self::Link => StatusCode::NOT_FOUND,
            Self::Login => StatusCode::BAD_REQUEST,
        };
        (status, [(header::CONTENT_SECURITY_POLICY, super::INERT)], Html(self.to_string()))
            .into_response()
    }
}
