//! The site's files, which `build.rs` builds and this binary carries.

use axum::Router;
use axum::body::Bytes;
use include_dir::{Dir, include_dir};

static SITE: Dir = include_dir!("$OUT_DIR/site/dist");

pub fn routes() -> Router {
    api::site::assets(files_in(&SITE))
}

fn files_in(folder: &'static Dir<'static>) -> Vec<(String, Bytes)> {
    let own = folder
        .files()
        .map(|file| (file.path().to_string_lossy().into_owned(), file.contents().into()));
    own.chain(folder.dirs().flat_map(files_in)).collect()
}
