//! The site's files, which the deployer puts beside this binary, so that a stack needs no CloudFront.

use axum::Router;
use lambda_http::Error;
use walkdir::WalkDir;

pub fn routes() -> Result<Router, Error> {
    let (folder, mut files) = (std::env::current_exe()?.with_file_name("site"), Vec::new());
    for entry in WalkDir::new(&folder).into_iter().flatten().filter(|entry| entry.path().is_file())
    {
        let name = entry.path().strip_prefix(&folder)?.to_string_lossy().into_owned();
        files.push((name, std::fs::read(entry.path())?.into()));
    }
    Ok(api::site::assets(files))
}
