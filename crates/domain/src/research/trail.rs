//! What the research loop has searched and read, and which step may come next.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::query;
use crate::material::{Material, Unreadable};
use crate::notice::Notice;

const SEARCHES: usize = 6;
const PAGES: usize = 6;
/// Pages tried, whether or not they could be read.
const VISITS: usize = 12;
const PAGES_A_MOVE: usize = 3;

/// A researcher's next move. It names results by number, and so can never make up an address.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Move {
    pub action: Action,
    #[serde(default)]
    pub query: Option<String>,
    #[serde(default)]
    #[schemars(length(max = 3))]
    pub results: Vec<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Search,
    Read,
    Finish,
}

/// A [`Move`] that has been checked, with its query masked and its results as addresses.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ResearchStep {
    Search(String),
    Read(Vec<String>),
    Finish,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hit {
    pub title: String,
    pub url: String,
    pub snippet: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Trail {
    pub searches: Vec<Searched>,
    /// A result's number is its place here, from 1.
    pub hits: Vec<Hit>,
    pub visits: Vec<Visit>,
    /// What the search service said when it failed. It is not asked again.
    pub fault: Option<String>,
    /// A model was asked for a move, and gave none that could be made.
    pub fell_back: bool,
    pub done: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Searched {
    pub query: String,
    pub new_hits: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Visit {
    pub url: String,
    /// What was kept of it.
    pub page: Result<Material, Unreadable>,
}

impl Trail {
    pub fn pages(&self) -> usize {
        self.visits.iter().filter(|visit| visit.page.is_ok()).count()
    }

    pub fn visit_to(&self, url: &str) -> Option<&Visit> {
        self.visits.iter().find(|visit| visit.url == url)
    }

    fn may_search(&self, query: &str) -> bool {
        self.fault.is_none()
            && self.searches.len() < SEARCHES
            && self.searches.iter().all(|earlier| earlier.query != query)
    }

    pub fn is_full(&self) -> bool {
        self.pages() >= PAGES || self.visits.len() >= VISITS
    }

    pub fn found(&mut self, query: String, hits: Vec<Hit>) {
        let before = self.hits.len();
        for hit in hits {
            if self.hits.iter().all(|known| known.url != hit.url) {
                self.hits.push(hit);
            }
        }
        self.searches.push(Searched { query, new_hits: self.hits.len() - before });
    }

    /// The step for a move, if that is allowed. Finishing is not allowed before a page has been
    /// read.
    pub fn allow(&self, proposed: &Move) -> Option<ResearchStep> {
        match proposed.action {
            Action::Search => {
                let query = query(proposed.query.as_deref()?)?;
                self.may_search(&query).then_some(ResearchStep::Search(query))
            }
            Action::Read => self.reading(proposed.results.iter().copied(), PAGES),
            Action::Finish => (self.pages() > 0).then_some(ResearchStep::Finish),
        }
    }

    /// With no model: search for the topic, then read from the top until three pages are in.
    pub fn default_step(&self, topic: &str) -> ResearchStep {
        let search = || query(topic).filter(|query| self.pages() == 0 && self.may_search(query));
        let reading = self.reading(1..=self.hits.len(), PAGES_A_MOVE);
        reading.or_else(|| search().map(ResearchStep::Search)).unwrap_or(ResearchStep::Finish)
    }

    /// Those of the results that exist and have not been tried, until `enough` pages are in.
    fn reading(&self, results: impl Iterator<Item = usize>, enough: usize) -> Option<ResearchStep> {
        let mut urls: Vec<String> = Vec::new();
        for hit in results.filter_map(|number| self.hits.get(number.checked_sub(1)?)) {
            if self.visit_to(&hit.url).is_none() && !urls.contains(&hit.url) {
                urls.push(hit.url.clone());
            }
        }
        urls.truncate(PAGES_A_MOVE.min(enough.saturating_sub(self.pages())));
        (!urls.is_empty()).then_some(ResearchStep::Read(urls))
    }

    pub fn notices(&self) -> impl Iterator<Item = Notice> + use<> {
        let (searches, pages) = (self.searches.len(), self.pages());
        let failed = self.visits.len() - pages;
        let notices = [
            (searches > 0).then_some(Notice::Researched { searches, pages, failed }),
            self.fault.clone().map(|detail| Notice::SearchFailed { detail }),
            self.fell_back.then_some(Notice::RulesResearched),
        ];
        notices.into_iter().flatten()
    }
}
