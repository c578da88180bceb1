//! A picture on a slide. It is a fact, so that it goes when its message is recalled or erased.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    /// What a draft calls it: `img1`, `img2`, …
    pub name: String,
    pub image: Image,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Image {
    /// A picture is fetched only once a slide has it. `nth` is its place among those inside a file.
    Unfetched { file: Holder, nth: Option<usize> },
    /// A `data:` URL.
    Fetched(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holder {
    /// In the message that is the fact's source.
    Upload { key: String, is_file: bool },
    /// By its position among the files that came with the request.
    File(usize),
}

impl Picture {
    pub fn url(&self) -> Option<&str> {
        if let Image::Fetched(url) = &self.image { Some(url) } else { None }
    }
}
