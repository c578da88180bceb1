//! The static site's routes, for a process that serves those too.

use axum::Router;
use axum::body::Bytes;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::routing::get;

/// One route for each file, so that no request's path is ever looked up.
pub fn assets(files: impl IntoIterator<Item = (String, Bytes)>) -> Router {
    files.into_iter().fold(Router::new(), |router, (name, bytes)| {
        let headers = [(CONTENT_TYPE, content_type(&name)), (CACHE_CONTROL, caching(&name))];
        let path = if name == "index.html" { "/".to_owned() } else { format!("/{name}") };
        router.route(&path, get((headers, bytes)))
    })
}

fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("woff2") => "font/woff2",
        Some("webmanifest") => "application/manifest+json",
        _ => "application/octet-stream",
    }
}

/// The names under `assets/` hold a hash of their content.
fn caching(name: &str) -> &'static str {
    if name.starts_with("assets/") { "public, max-age=31536000, immutable" } else { "no-cache" }
}
