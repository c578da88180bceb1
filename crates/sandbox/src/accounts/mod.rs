//! Feishu's accounts host: the device flows that make an app and log a person in.

mod registration;

use std::collections::HashMap;

use askama::Template;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::Html;
use axum::routing::{get, post};
use axum::{Json, Router};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::address::Address;
use crate::refusal::{Refusal, oauth};
use crate::tenant::{MINUTE, new_id};
use crate::{Person, Sandbox, Tenant};

type Fields = HashMap<String, String>;

const CODE_LASTS: i64 = 10 * MINUTE;

/// A code that waits for someone to open its link.
pub(crate) struct Device {
    user_code: String,
    /// Those of a login. With none, it registers an app.
    scopes: Option<String>,
    until: i64,
    verdict: Verdict,
}

#[derive(Clone)]
enum Verdict {
    Pending,
    Refused,
    Agreed(Person),
}

#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<!doctype html><html lang="zh"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><title>沙盒授权 · Sandbox consent</title>
<style>:root{color-scheme:light dark}body{max-width:360px;margin:12vh auto;padding:0 16px;font:16px/1.6 sans-serif}
a{display:block;margin:8px 0;padding:10px 16px;border:1px solid #7f8aa0;border-radius:8px;color:inherit;text-decoration:none}</style>
<main>{% if is_answered %}<h1>可以关闭这个页面了</h1><p lang="en">You can close this page.</p>{% else %}
<h1>以谁的身份同意？</h1><p lang="en">This is an offline Feishu. Pick a person to agree as.</p>
{% for person in people %}<a href="?{{ query }}&amp;person={{ person.open_id }}">{{ person.name }}</a>{% endfor %}
<a href="?{{ query }}&amp;refuse=true">拒绝 · Refuse</a>{% endif %}</main></html>"#
)]
struct Page<'a> {
    people: &'a [Person],
    query: String,
    is_answered: bool,
}

pub(crate) fn routes() -> Router<Sandbox> {
    Router::new()
        .route("/oauth/v1/app/registration", post(registration::step))
        .route("/oauth/v1/device_authorization", post(begin_login))
        .route("/oauth/v1/device/verify", get(verify))
}

fn form(body: &str) -> Fields {
    serde_urlencoded::from_str(body).unwrap_or_default()
}

fn field<'a>(fields: &'a Fields, name: &str) -> &'a str {
    fields.get(name).map_or("", String::as_str)
}

impl Tenant {
    fn issue_code(&mut self, address: &Address, scopes: Option<String>) -> Value {
        let (code, user_code) = (new_id(""), new_id("")[..8].to_uppercase());
        let page = format!("http://{}/oauth/v1/device/verify", address.0);
        let answer = json!({
            "device_code": code, "user_code": user_code, "verification_uri": page,
            "verification_uri_complete": format!("{page}?user_code={user_code}"),
            "interval": 1, "expires_in": CODE_LASTS / 1000,
        });
        let until = self.now() + CODE_LASTS;
        self.hidden
            .devices
            .insert(code, Device { user_code, scopes, until, verdict: Verdict::Pending });
        answer
    }

    /// Who agreed, and to which scopes if it is a login. A code is redeemed once.
    pub(crate) fn redeem_device(
        &mut self,
        code: &str,
        is_login: bool,
    ) -> Result<(Person, String), Refusal> {
        let device =
            self.hidden.devices.get(code).filter(|device| device.scopes.is_some() == is_login);
        let device =
            device.ok_or_else(|| oauth("invalid_grant", "The device code is unknown or used."))?;
        match device.verdict.clone() {
            _ if device.until <= self.now() => {
                Err(oauth("expired_token", "The device code has expired."))
            }
            Verdict::Pending => {
                Err(oauth("authorization_pending", "The user has not answered yet."))
            }
            Verdict::Refused => Err(oauth("access_denied", "The user refused.")),
            Verdict::Agreed(person) => {
                let scopes = self.hidden.devices.remove(code).and_then(|device| device.scopes);
                Ok((person, scopes.unwrap_or_default()))
            }
        }
    }
}

async fn begin_login(
    State(sandbox): State<Sandbox>,
    address: Address,
    headers: HeaderMap,
    body: String,
) -> Result<Json<Value>, Refusal> {
    let (mut tenant, asked) = (sandbox.tenant(), form(&body));
    let basic = format!(
        "Basic {}",
        BASE64_STANDARD.encode(format!("{}:{}", tenant.app.id, tenant.app.secret))
    );
    if headers.get(header::AUTHORIZATION).is_none_or(|given| *given != basic)
        || field(&asked, "client_id") != tenant.app.id
    {
        return Err(oauth("invalid_client", "The client secret is invalid."));
    }
    let scopes = field(&asked, "scope");
    if !tenant.can_ask_for(scopes) {
        return Err(oauth("invalid_scope", "The app lacks a scope that it asks for."));
    }
    Ok(Json(tenant.issue_code(&address, Some(scopes.to_owned()))))
}

/// Like the login's page, it asks for no password.
async fn verify(
    State(sandbox): State<Sandbox>,
    Query(asked): Query<Fields>,
) -> Result<Html<String>, (StatusCode, &'static str)> {
    let mut tenant = sandbox.tenant();
    let verdict = match tenant.person_by_id(field(&asked, "person")) {
        Some(person) => Verdict::Agreed(person.clone()),
        None if asked.contains_key("refuse") => Verdict::Refused,
        None => Verdict::Pending,
    };
    let waits = |device: &Device| {
        device.user_code == field(&asked, "user_code") && matches!(device.verdict, Verdict::Pending)
    };
    let found = tenant
        .hidden
        .devices
        .iter()
        .find(|(_, device)| waits(device) && device.until > tenant.now());
    let (code, device) =
        found.ok_or((StatusCode::NOT_FOUND, "the code is unknown, used or expired"))?;
    let (code, is_answered) = (code.clone(), !matches!(verdict, Verdict::Pending));
    if device.scopes.is_none() && matches!(verdict, Verdict::Agreed(_)) {
        tenant.register(&asked).ok_or((StatusCode::BAD_REQUEST, "addons or clientID is wrong"))?;
    }
    tenant.hidden.devices.entry(code).and_modify(|device| device.verdict = verdict);
    let query = serde_urlencoded::to_string(&asked).unwrap_or_default();
    Ok(Html(Page { people: &tenant.people, query, is_answered }.to_string()))
}
