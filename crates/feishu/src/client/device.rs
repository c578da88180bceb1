//! OAuth's device flow at Feishu's accounts host. It serves both a login and the making of an app.

use app::ports::{DeviceCode, Polled};
use app::{Error, Result};
use domain::language::excerpt;
use domain::task::Cause;
use reqwest::{RequestBuilder, Url, header};
use serde_json::Value;

use super::required;
use super::transport::TIMEOUT;

/// Any other host is a sandbox, which serves both.
pub(crate) fn accounts_host(mut url: Url) -> Url {
    let host = match url.host_str() {
        Some("open.feishu.cn") => "accounts.feishu.cn",
        Some("open.larksuite.com") => "accounts.larksuite.com",
        _ => return url,
    };
    url.set_host(Some(host)).expect("a valid host");
    url
}

pub(crate) fn oauth_url(base: &Url, path: &str) -> String {
    format!("{}/oauth/v1/{path}", accounts_host(base.clone()).as_str().trim_end_matches('/'))
}

/// The answer at any status, since waiting is an error too.
pub(crate) async fn post_form(request: RequestBuilder, fields: &[(&str, &str)]) -> Result<Value> {
    let down =
        |error: reqwest::Error| Error::transient(Cause::FeishuUnavailable, error.without_url());
    let body = serde_urlencoded::to_string(fields).map_err(Error::fatal)?;
    let request = request.header(header::CONTENT_TYPE, "application/x-www-form-urlencoded");
    let response = request.timeout(TIMEOUT).body(body).send().await.map_err(down)?;
    if response.status().is_server_error() {
        return Err(Error::transient(
            Cause::FeishuUnavailable,
            format!("HTTP {}", response.status()),
        ));
    }
    response.json().await.map_err(down)
}

fn refusal(answer: &Value) -> Error {
    let said =
        ["error", "error_description", "msg"].into_iter().filter_map(|name| answer[name].as_str());
    Error::rejected(Cause::FeishuRefused, excerpt(&said.collect::<Vec<_>>().join(": "), 300))
}

pub(crate) fn device_code(answer: &Value) -> Result<DeviceCode> {
    Ok(DeviceCode {
        code: required(&answer["device_code"], "code").map_err(|_| refusal(answer))?,
        url: required(&answer["verification_uri_complete"], "link")?,
        interval_seconds: answer["interval"]
            .as_i64()
            .filter(|seconds| (1..=60).contains(seconds))
            .unwrap_or(5),
        seconds: answer["expires_in"]
            .as_i64()
            .filter(|seconds| (1..=3600).contains(seconds))
            .unwrap_or(600),
    })
}

/// What an answer that grants nothing means.
pub(crate) fn ungranted<T>(answer: &Value) -> Result<Polled<T>> {
    match answer["error"].as_str() {
        Some("authorization_pending") => Ok(Polled::Pending),
        Some("slow_down") => Ok(Polled::SlowDown),
        Some("access_denied") => Ok(Polled::Refused),
        Some("expired_token" | "invalid_grant") => Ok(Polled::Expired),
        _ => Err(refusal(answer)),
    }
}
