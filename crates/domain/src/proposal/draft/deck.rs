//! A drafted deck, and the pages that code makes of it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::compose::{Composer, Word, evenly};
use crate::content::{Deck, Item, Layout, Run, Show, Slide, Text};
use crate::facts::{Fact, FactId, Kind, Status};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct DeckDraft {
    pub subtitle: String,
    #[schemars(length(min = 1, max = 58))]
    pub slides: Vec<SlideDraft>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct SlideDraft {
    /// The schema leaves out the layouts that code makes.
    #[schemars(with = "String", extend("enum" = [
        "summary", "figures", "chart", "timeline", "process", "comparison", "actions", "points", "decisions", "table"
    ]))]
    pub layout: Layout,
    #[serde(default)]
    pub section: String,
    pub title: String,
    #[serde(default)]
    pub lead: ItemDraft,
    #[serde(default)]
    #[schemars(length(max = 12))]
    pub items: Vec<ItemDraft>,
    #[serde(default)]
    pub notes: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ItemDraft {
    pub label: String,
    pub head: String,
    pub detail: String,
    pub facts: Vec<FactId>,
}

impl Composer<'_> {
    /// `None` for a draft with nothing in it.
    pub fn deck_from(&self, draft: &DeckDraft) -> Option<Deck> {
        draft.slides.iter().find(|slide| slide.layout != Layout::Cover)?;
        let mut cover = self.cover();
        if !draft.subtitle.trim().is_empty() {
            cover.lead.head = self.bound(&draft.subtitle);
        }
        let body = draft.slides.iter().filter(|slide| slide.layout != Layout::Cover).enumerate();
        let body = body.flat_map(|(at, slide)| self.slides_from(&format!("s{}", at + 1), slide));
        Some(self.assemble(std::iter::once(cover).chain(body).collect()))
    }

    fn item_from(&self, draft: &ItemDraft) -> Item {
        Item {
            label: self.bound(&draft.label),
            head: self.bound(&draft.head),
            detail: self.bound(&draft.detail),
            facts: draft.facts.clone(),
        }
    }

    /// Code lays out pages: a layout that the facts do not suit becomes points, and too many items
    /// become more slides.
    pub(crate) fn slides_from(&self, id: &str, draft: &SlideDraft) -> Vec<Slide> {
        let with_facts = |draft| {
            let item = self.item_from(draft);
            let first = item.all_facts().find(|id| {
                self.brief.fact(id).is_none_or(|fact| fact.status != Status::Superseded)
            });
            if item.facts.is_empty() {
                Item { facts: first.into_iter().cloned().collect(), ..item.clone() }
            } else {
                item
            }
        };
        let mut items: Vec<Item> = draft.items.iter().map(with_facts).collect();
        let title = self.bound(&draft.title);
        let mut slide = Slide {
            id: id.to_owned(),
            layout: draft.layout,
            section: self.bound(&draft.section).plain(self.brief),
            notes: if draft.notes.trim().is_empty() {
                title.clone()
            } else {
                self.bound(&draft.notes)
            },
            title,
            lead: self.item_from(&draft.lead),
            items: Vec::new(),
        };
        if !self.suits(&slide, &items) {
            slide.layout = Layout::Points;
            items.extend(items.is_empty().then(|| with_facts(&draft.lead)));
            slide.lead = Item::default();
            for item in items.iter_mut().filter(|item| item.head.is_empty()) {
                item.head = Text(
                    item.facts
                        .iter()
                        .take(1)
                        .map(|fact| Run::Fact { fact: fact.clone(), show: Show::Value })
                        .collect(),
                );
            }
        }
        if items.is_empty() || slide.layout == Layout::Process {
            return vec![slide];
        }
        let page = |(at, items): (usize, &[Item])| match at {
            0 => Slide { items: items.to_vec(), ..slide.clone() },
            _ => Slide {
                id: format!("{id}-{}", at + 1),
                title: slide.title.clone().then(self.word(Word::Continued)),
                items: items.to_vec(),
                ..slide.clone()
            },
        };
        evenly(&items, *slide.layout.capacity().end()).into_iter().enumerate().map(page).collect()
    }

    fn suits(&self, slide: &Slide, items: &[Item]) -> bool {
        let first = |item: &Item| self.brief.fact(item.facts.first()?);
        let all =
            |test: &dyn Fn(&Fact) -> bool| items.iter().all(|item| first(item).is_some_and(test));
        items.len() >= *slide.layout.capacity().start()
            && match slide.layout {
                Layout::Figures => all(&Fact::is_quantity),
                Layout::Chart => all(&|fact| {
                    fact.number().is_some()
                        && Some(&fact.unit) == first(&items[0]).map(|first| &first.unit)
                }),
                Layout::Timeline => all(&|fact| fact.kind == Kind::Date),
                Layout::Actions => all(&|fact| fact.kind == Kind::Action),
                Layout::Comparison => items.len() == 2 && all(&|_| true),
                Layout::Process => first(&slide.lead).is_some_and(|fact| fact.flow.is_some()),
                Layout::Decisions => !items.is_empty() || first(&slide.lead).is_some(),
                Layout::Cover
                | Layout::Summary
                | Layout::Points
                | Layout::Section
                | Layout::Sources
                | Layout::Table => true,
            }
    }
}
