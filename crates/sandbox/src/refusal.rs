//! How the API says no.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

#[derive(Debug)]
pub(crate) struct Refusal {
    status: u16,
    code: i64,
    message: String,
    headers: Vec<(&'static str, i64)>,
    /// OAuth's name for it.
    error: Option<&'static str>,
}

/// Most errors come with HTTP 400.
pub(crate) fn refusal(code: i64, message: impl Into<String>) -> Refusal {
    Refusal { status: 400, code, message: message.into(), headers: Vec::new(), error: None }
}

pub(crate) fn oauth(error: &'static str, description: &str) -> Refusal {
    refusal(20_094, description).named(error)
}

pub(crate) fn invalid(field: &str) -> Refusal {
    refusal(99_992_402, format!("field validation failed: {field}"))
}

pub(crate) fn ensure(holds: bool, code: i64, message: &str) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(refusal(code, message)) }
}

pub(crate) fn valid(holds: bool, field: &str) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(invalid(field)) }
}

impl Refusal {
    pub(crate) fn body(&self) -> Value {
        match self.error {
            Some(error) => {
                json!({"code": self.code, "error": error, "error_description": self.message})
            }
            None => json!({"code": self.code, "msg": self.message}),
        }
    }

    pub(crate) fn named(self, error: &'static str) -> Self {
        Self { error: Some(error), ..self }
    }

    pub(crate) fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    pub(crate) fn header(mut self, name: &'static str, value: i64) -> Self {
        self.headers.push((name, value));
        self
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let body = Json(self.body());
        let mut response = (status, [("x-tt-logid", "sandbox")], body).into_response();
        for (name, value) in self.headers {
            response.headers_mut().insert(name, value.into());
        }
        response
    }
}
