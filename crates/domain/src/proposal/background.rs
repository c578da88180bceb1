//! What a model knows of a topic beyond the sources. It may hold no figure, and is marked as unsourced.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::compose::Composer;
use crate::content::Text;

const THEMES: usize = 5;
/// As many as fit one slide.
const POINTS: usize = 4;

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Background {
    #[schemars(length(max = 5))]
    pub themes: Vec<Theme>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Theme {
    pub heading: String,
    #[schemars(length(max = 4))]
    pub points: Vec<String>,
}

impl Composer<'_> {
    /// Less whatever fails the gates of review, as any date, figure or link does.
    pub fn background_from(&self, draft: Background) -> Vec<Theme> {
        let stands = |words: &String| {
            !words.trim().is_empty() && self.passes_review(vec![self.marked(Text::words(words))])
        };
        let theme = |Theme { heading, points }| {
            let points: Vec<_> = points.into_iter().filter(stands).take(POINTS).collect();
            (stands(&heading) && !points.is_empty()).then_some(Theme { heading, points })
        };
        draft.themes.into_iter().filter_map(theme).take(THEMES).collect()
    }
}
