//! What every API call passes first: the log, injected faults and the token.

use axum::Json;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::Sandbox;

/// Makes the next calls of one kind fail.
#[derive(Debug, Clone)]
pub struct Fault {
    /// Part of `METHOD path`.
    pub call: String,
    pub times: usize,
    pub status: u16,
    pub code: i64,
    /// The call takes effect all the same, as when only its answer is lost.
    pub after_effect: bool,
}

pub(crate) struct Refusal {
    status: StatusCode,
    code: i64,
    message: String,
}

/// Most errors of the IM API come with HTTP 400.
pub(crate) fn refusal(code: i64, message: impl Into<String>) -> Refusal {
    Refusal { status: StatusCode::BAD_REQUEST, code, message: message.into() }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let headers = [("x-tt-logid", "sandbox"), ("x-ogw-ratelimit-reset", "0")];
        (self.status, headers, Json(json!({"code": self.code, "msg": self.message})))
            .into_response()
    }
}

pub(crate) async fn pass(State(sandbox): State<Sandbox>, request: Request, next: Next) -> Response {
    let call = format!("{} {}", request.method(), request.uri().path());
    let token = request
        .headers()
        .get("authorization")
        .and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
    let (fault, token_fault) = {
        let mut tenant = sandbox.tenant();
        tenant.calls.push(call.clone());
        let fault = tenant
            .faults
            .iter_mut()
            .find(|fault| fault.times > 0 && call.contains(&fault.call))
            .map(|fault| {
                fault.times -= 1;
                fault.clone()
            });
        let token_fault = match token {
            _ if call.contains("/auth/") => None,
            None => Some(refusal(99_991_661, "Missing access token for authorization")),
            Some(token) => (!tenant.tokens.contains(token))
                .then(|| refusal(99_991_663, "Invalid access token for authorization")),
        };
        (fault, token_fault)
    };
    let response = match (fault, token_fault) {
        (_, Some(refusal)) => refusal.into_response(),
        (Some(fault), None) => {
            if fault.after_effect {
                next.run(request).await;
            }
            let status =
                StatusCode::from_u16(fault.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
            Refusal { status, ..refusal(fault.code, "injected fault") }.into_response()
        }
        (None, None) => next.run(request).await,
    };
    sandbox.0.calls.send_replace(());
    response
}
