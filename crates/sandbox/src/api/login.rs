//! OAuth. The consent page asks for no password: whoever opens it picks a person.

use std::collections::HashMap;

use askama::Template;
use axum::extract::{Query, RawQuery, State};
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Redirect, Response};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use reqwest::Url;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{Answered, Call, data};
use crate::refusal::{ensure, refusal};
use crate::tenant::{MINUTE, new_id};
use crate::{Person, Sandbox, Tenant, USER_SCOPES};

const TOKEN_SECONDS: i64 = 7200;

pub(crate) struct Code {
    person: Person,
    asked: HashMap<String, String>,
    until: i64,
}

#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<!doctype html><html lang="zh"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><title>沙盒登录 · Sandbox login</title>
<style>:root{color-scheme:light dark}body{max-width:360px;margin:12vh auto;padding:0 16px;font:16px/1.6 sans-serif}
a{display:block;margin:8px 0;padding:10px 16px;border:1px solid #7f8aa0;border-radius:8px;color:inherit;text-decoration:none}</style>
<main><h1>以谁的身份登录？</h1><p lang="en">This is an offline Feishu. Pick a person to log in as.</p>
{% for person in people %}<a href="?{{ query }}&amp;person={{ person.open_id }}">{{ person.name }}</a>{% endfor %}</main></html>"#
)]
struct Consent<'a> {
    people: &'a [Person],
    query: &'a str,
}

impl Tenant {
    pub(crate) fn can_ask_for(&self, scopes: &str) -> bool {
        let is_known = |scope: &str| USER_SCOPES.contains(&scope) && self.grants(scope);
        scopes.split_whitespace().all(|scope| scope == "offline_access" || is_known(scope))
    }

    /// Returns the person, and whether they get a refresh token.
    fn consent(&mut self, person: Person, scopes: &str) -> (Person, bool) {
        let consents = scopes.split(' ').map(|scope| (person.open_id.clone(), scope.to_owned()));
        self.hidden.consents.extend(consents);
        (person, scopes.split(' ').any(|scope| scope == "offline_access"))
    }
}

pub(super) async fn authorize(
    State(sandbox): State<Sandbox>,
    RawQuery(query): RawQuery,
    Query(asked): Query<HashMap<String, String>>,
) -> Response {
    let mut tenant = sandbox.tenant();
    let field = |name: &str| asked.get(name).cloned().unwrap_or_default();
    let known = field("client_id") == tenant.app.id
        && field("response_type") == "code"
        && tenant.login_redirects.contains(&field("redirect_uri"));
    let Some(mut back) = Url::parse(&field("redirect_uri")).ok().filter(|_| known) else {
        return (StatusCode::BAD_REQUEST, "20029: unknown app, or redirect_uri is not registered")
            .into_response();
    };
    if !tenant.can_ask_for(&field("scope")) {
        return (StatusCode::BAD_REQUEST, "20027: the app lacks a scope that it asks for")
            .into_response();
    }
    let Some(person) = tenant.person_by_id(&field("person")).cloned() else {
        return Html(
            Consent { people: &tenant.people, query: &query.unwrap_or_default() }.to_string(),
        )
        .into_response();
    };
    let (code, until) = (new_id(""), tenant.now() + 5 * MINUTE);
    back.query_pairs_mut().append_pair("code", &code).append_pair("state", &field("state"));
    tenant.hidden.login_codes.insert(code, Code { person, asked, until });
    Redirect::to(back.as_str()).into_response()
}

pub(super) fn token(tenant: &mut Tenant, call: &Call) -> Answered {
    let known = call.body["client_id"] == *tenant.app.id
        && call.body["client_secret"] == *tenant.app.secret;
    if !known {
        return Err(refusal(20_002, "The client secret is invalid.").named("invalid_client"));
    }
    let (person, offline) = match call.text("grant_type")? {
        "authorization_code" => redeem(tenant, call)?,
        "urn:ietf:params:oauth:grant-type:device_code" => {
            let (person, scopes) = tenant.redeem_device(call.text("device_code")?, true)?;
            tenant.consent(person, &scopes)
        }
        "refresh_token" => {
            let person = tenant.refresh_tokens.remove(call.text("refresh_token")?);
            (person.ok_or_else(|| refusal(20_064, "the refresh token was used or revoked"))?, true)
        }
        _ => return Err(refusal(20_036, "unsupported_grant_type")),
    };
    let (access, until) = (new_id("u-"), tenant.now() + TOKEN_SECONDS * 1000);
    let mut answer = json!({"code": 0, "access_token": access, "expires_in": TOKEN_SECONDS, "token_type": "Bearer"});
    if offline {
        let refresh = new_id("ur-");
        answer["refresh_token"] = json!(refresh);
        tenant.refresh_tokens.insert(refresh, person.clone());
    }
    tenant.hidden.user_tokens.insert(access, (person, until));
    Ok(answer)
}

fn redeem(tenant: &mut Tenant, call: &Call) -> Result<(Person, bool), crate::refusal::Refusal> {
    let code = tenant
        .hidden
        .login_codes
        .remove(call.text("code")?)
        .filter(|code| code.until > tenant.now());
    let Code { person, asked, .. } =
        code.ok_or_else(|| refusal(20_003, "the code is unknown, used or expired"))?;
    let field = |name: &str| asked.get(name).map_or("", String::as_str);
    ensure(call.body["redirect_uri"] == field("redirect_uri"), 20_071, "redirect_uri differs")?;
    let verifier = call.body["code_verifier"].as_str().unwrap_or_default();
    let challenge = match field("code_challenge_method") {
        "S256" => BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(verifier)),
        _ => verifier.to_owned(),
    };
    let long_enough = verifier.is_empty() || (43..=128).contains(&verifier.len());
    ensure(
        long_enough && challenge == field("code_challenge"),
        20_049,
        "PKCE code challenge failed",
    )?;
    Ok(tenant.consent(person, field("scope")))
}

pub(super) fn user_info(tenant: &mut Tenant, call: &Call) -> Answered {
    let known = call.token.as_ref().and_then(|token| tenant.hidden.user_tokens.get(token));
    let (person, _) = known
        .filter(|(_, until)| *until > tenant.now())
        .ok_or_else(|| refusal(99_991_668, "Invalid access token for authorization"))?;
    data(json!({"open_id": person.open_id, "name": person.name}))
}
