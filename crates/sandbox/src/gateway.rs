//! What every API call passes first: the log, the token, injected faults, the scope and the rate.

use std::io::Write;

use axum::Json;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::json;

use crate::api::{Call, Route, Serves};
use crate::refusal::{Refusal, ensure, refusal};
use crate::{Sandbox, Tenant};

/// Makes the next calls of one kind fail.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fault {
    /// Part of `METHOD path`.
    pub call: String,
    pub times: usize,
    pub status: u16,
    pub code: i64,
    /// The call takes effect all the same, as when only its answer is lost.
    #[serde(default)]
    pub after_effect: bool,
}

pub(crate) async fn pass(sandbox: Sandbox, route: Option<Route>, request: Request) -> Response {
    let call = Call::read(request).await;
    let response = {
        let mut tenant = sandbox.tenant();
        match (tenant.record(&call), route) {
            (Err(error), _) => refusal(-1, format!("cannot write the sandbox's log: {error}"))
                .status(500)
                .into_response(),
            (_, None) => (StatusCode::NOT_FOUND, "404 page not found").into_response(),
            (_, Some(route)) => tenant.answer(&route, &call).into_response(),
        }
    };
    sandbox.0.calls.send_replace(());
    response
}

impl Tenant {
    fn record(&mut self, call: &Call) -> std::io::Result<()> {
        self.calls.push(call.line());
        let Some(log) = &self.log else { return Ok(()) };
        let mut body = call.body.clone();
        for field in ["app_secret", "client_secret", "refresh_token"] {
            body.get_mut(field).into_iter().for_each(|secret| *secret = json!("[secret]"));
        }
        let entry = json!({"method": call.method, "path": format!("/open-apis{}", call.path), "query": call.query, "body": body});
        // One write, so that the lines of several processes do not mix.
        std::fs::File::options()
            .create(true)
            .append(true)
            .open(log)?
            .write_all(format!("{entry}\n").as_bytes())
    }

    fn answer(&mut self, route: &Route, call: &Call) -> Result<Response, Refusal> {
        match self.caller(call) {
            _ if call.path.starts_with("/auth") => {}
            Some(_) => self.admit_person(call, route.scope)?,
            None => self.authenticate(call)?,
        }
        let line = call.line();
        let Some(fault) =
            self.faults.iter_mut().find(|fault| fault.times > 0 && line.contains(&fault.call))
        else {
            return self.perform(route, call);
        };
        fault.times -= 1;
        let injected = refusal(fault.code, "injected fault").status(fault.status);
        if fault.after_effect {
            let _lost = self.perform(route, call);
        }
        Err(injected.header("x-ogw-ratelimit-reset", 0))
    }

    fn authenticate(&self, call: &Call) -> Result<(), Refusal> {
        let token = call
            .token
            .as_ref()
            .ok_or_else(|| refusal(99_991_661, "Missing access token for authorization"))?;
        let expired = self.hidden.token_expiry.get(token).is_some_and(|end| *end <= self.now());
        ensure(
            self.tokens.contains(token) && !expired,
            99_991_663,
            "Invalid access token for authorization",
        )
    }

    fn perform(&mut self, route: &Route, call: &Call) -> Result<Response, Refusal> {
        if let Some(scope) = route.scope.filter(|_| self.caller(call).is_none()) {
            self.require(scope, 99_991_672)?;
        }
        for rate in route.rates {
            self.throttle(&format!("{} {}", call.method, route.path), *rate)?;
        }
        ensure(
            call.readable,
            9499,
            "Bad Request: the body is malformed, too large, or of another Content-Type",
        )?;
        match route.serves {
            Serves::Json(handle) => Ok(Json(handle(self, call)?).into_response()),
            Serves::File(handle) => Ok(handle(self, call)?.into_response()),
        }
    }
}
