//! What every API call passes first: the log, the token, injected faults, the scope and the rate.

use std::io::Write;

use axum::Json;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use crate::api::{Call, Route, Serves};
use crate::refusal::{Refusal, ensure, refusal};
use crate::{Sandbox, Tenant, catalog};

pub(crate) enum Reply {
    Json(Value),
    Bytes(Vec<u8>),
}

pub(crate) async fn pass(sandbox: Sandbox, route: Option<Route>, request: Request) -> Response {
    let call = Call::read(request).await;
    let outcome = sandbox.tenant().take(route.as_ref(), &call);
    sandbox.0.calls.send_replace(());
    match outcome {
        Ok(Reply::Json(body)) => Json(body).into_response(),
        Ok(Reply::Bytes(bytes)) => bytes.into_response(),
        Err(_) if route.is_none() => (StatusCode::NOT_FOUND, "404 page not found").into_response(),
        Err(refused) => refused.into_response(),
    }
}

impl Tenant {
    pub(crate) fn take(&mut self, route: Option<&Route>, call: &Call) -> Result<Reply, Refusal> {
        self.write_log(call).map_err(|error| {
            refusal(-1, format!("cannot write the sandbox's log: {error}")).status(500)
        })?;
        let name = route.and_then(|route| catalog::name_of(&call.method, route.path));
        self.journalled(call, name, |tenant| {
            tenant.answer(route.ok_or_else(|| refusal(404, "no such route"))?, name, call)
        })
    }

    fn write_log(&mut self, call: &Call) -> std::io::Result<()> {
        self.calls.push(call.line());
        let Some(log) = &self.log else { return Ok(()) };
        let mut body = call.body.clone();
        for field in ["app_secret", "client_secret", "refresh_token", "device_code"] {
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

    fn answer(&mut self, route: &Route, name: Option<&str>, call: &Call) -> Result<Reply, Refusal> {
        match self.caller(call) {
            _ if call.path.starts_with("/auth") => {}
            Some(_) => self.admit_person(call, route.scope)?,
            None => self.authenticate(call)?,
        }
        let Some(fault) = self.fault_for(&call.line(), name) else {
            return self.perform(route, call);
        };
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

    fn perform(&mut self, route: &Route, call: &Call) -> Result<Reply, Refusal> {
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
            Serves::Json(handle) => handle(self, call).map(Reply::Json),
            Serves::File(handle) => handle(self, call).map(Reply::Bytes),
        }
    }
}
