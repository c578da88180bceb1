//! The page needs no login, so no other site may use it through the visitor's browser.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::Response;

use super::{Refused, refused};
use crate::Sandbox;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

fn sent<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    request.headers().get(name).map(|value| value.to_str().unwrap_or_default())
}

fn is_own(host: &str, origin: &str) -> bool {
    let address = host.trim_start_matches('[').trim_end_matches(']').parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost")
        || address.is_ok_and(|address| address.is_loopback())
        || origin.parse::<Uri>().is_ok_and(|origin| origin.host() == Some(host))
}

/// Another name for this machine would be another site's origin.
pub(super) async fn own_host(
    State(sandbox): State<Sandbox>,
    request: Request,
    next: Next,
) -> Result<Response, Refused> {
    let authority = sent(&request, "host").and_then(|host| host.parse::<Authority>().ok());
    if !authority.is_some_and(|authority| is_own(authority.host(), &sandbox.tenant().origin)) {
        return Err(refused(StatusCode::FORBIDDEN, "open the sandbox at the address it printed"));
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    Ok(response)
}

pub(super) async fn same_origin(request: Request, next: Next) -> Result<Response, Refused> {
    let own = sent(&request, "host").map(|host| format!("http://{host}"));
    if sent(&request, "origin").is_some_and(|origin| Some(origin) != own.as_deref())
        || sent(&request, "sec-fetch-site")
            .is_some_and(|site| !["same-origin", "none"].contains(&site))
    {
        return Err(refused(StatusCode::FORBIDDEN, "only the sandbox's own page may ask this"));
    }
    Ok(next.run(request).await)
}
