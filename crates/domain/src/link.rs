//! Links to what is kept in Feishu, and to earlier tasks. None is ever opened: only its token is used.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};

use crate::language::patterns::pattern;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub target: Target,
    pub token: String,
    /// The one sheet or table that is meant, and that table's view.
    pub tab: Option<String>,
    pub view: Option<String>,
    /// Without its fragment, and what its query says of the sender.
    pub url: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Document,
    Wiki,
    Spreadsheet,
    Base,
    Minutes,
    /// Slides, a mind map, a file in Drive, or a document of the old kind.
    Other,
    Task,
}

/// Loopback is where a sandbox runs. Rich text gives a link as `[label](url)`.
static LINK: LazyLock<Regex> = LazyLock::new(|| {
    let host = r"(?:[A-Za-z0-9-]+\.)*(?:feishu\.cn|feishu\.net|larksuite\.com|larkoffice\.com)|(?:127\.0\.0\.1|localhost):[0-9]+(?:/sandbox)?";
    let feishu = format!(
        r"(?<url>https?://(?:{host})/(?<folder>docx|wiki|sheets|base|minutes|docs|slides|mindnotes|file)/(?<token>[A-Za-z0-9]{{20,40}}))(?-u:\b)/?(?:\?(?<query>[A-Za-z0-9_=&%.-]*))?(?:#[A-Za-z0-9_-]*)?"
    );
    let task = r"(?<page>https?://[A-Za-z0-9.:-]+/#/t/(?<task>t[0-9a-f]{20}))(?:/[a-z0-9]+)*";
    pattern(&format!(r"(?:\[[^\[\]\n]{{0,200}}\]\()?(?:{feishu}|{task})\)?"))
});

impl Link {
    fn read(found: &Captures) -> Self {
        let part = |name| found.name(name).map_or("", |part| part.as_str());
        if !part("task").is_empty() {
            let (token, url) = (part("task").to_owned(), part("page").to_owned());
            return Self { target: Target::Task, token, tab: None, view: None, url };
        }
        let target = match part("folder") {
            "docx" => Target::Document,
            "wiki" => Target::Wiki,
            "sheets" => Target::Spreadsheet,
            "base" => Target::Base,
            "minutes" => Target::Minutes,
            _ => Target::Other,
        };
        let pairs = part("query").split('&').filter_map(|pair| pair.split_once('='));
        let kept: Vec<_> = pairs
            .map(|(name, value)| (name, value.trim_end_matches('.')))
            .filter(|(name, value)| ["sheet", "table", "view"].contains(name) && !value.is_empty())
            .collect();
        let value =
            |wanted| kept.iter().find(|(name, _)| *name == wanted).map(|pair| pair.1.into());
        let query: Vec<_> = kept.iter().map(|(name, value)| format!("{name}={value}")).collect();
        Self {
            target,
            token: part("token").to_owned(),
            tab: value("sheet").or_else(|| value("table")),
            view: value("view"),
            url: format!("{}?{}", part("url"), query.join("&")).trim_end_matches('?').to_owned(),
        }
    }
}

pub fn links_in(text: &str) -> impl Iterator<Item = Link> {
    LINK.captures_iter(text).map(|found| Link::read(&found))
}

/// The person's own words. A link's letters, such as `docx` or `minutes`, ask for nothing.
pub fn without_links(text: &str) -> Cow<'_, str> {
    LINK.replace_all(text, " ")
}
