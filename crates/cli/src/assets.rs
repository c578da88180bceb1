//! The site's files, which `build.rs` builds and this binary carries.

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::routing::get;
use include_dir::{Dir, include_dir};

static SITE: Dir = include_dir!("$OUT_DIR/site/dist");

/// One route for each file, so that no request's path is ever looked up.
pub fn routes() -> Router {
    serve(Router::new(), &SITE)
}

fn serve(router: Router, folder: &'static Dir<'static>) -> Router {
    folder.files().fold(folder.dirs().fold(router, serve), |router, file| {
        let name = file.path().to_string_lossy();
        let headers = [(CONTENT_TYPE, content_type(&name)), (CACHE_CONTROL, caching(&name))];
        let path = if name == "index.html" { "/".to_owned() } else { format!("/{name}") };
        router.route(&path, get((headers, file.contents())))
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
