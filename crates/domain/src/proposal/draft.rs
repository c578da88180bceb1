//! A model's draft of a document or deck, and its way into the content model.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::compose::{Composer, Word, evenly};
use crate::content::{
    Block, Body, Content, Deck, Document, Item, Layout, Run, Section, Show, Slide, Text,
};
use crate::extract::values::scan;
use crate::facts::{Fact, FactId, Kind, Status};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct DocumentDraft {
    #[schemars(length(min = 1, max = 12))]
    pub sections: Vec<SectionDraft>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct SectionDraft {
    pub heading: String,
    #[schemars(length(max = 8))]
    pub blocks: Vec<BlockDraft>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct BlockDraft {
    pub kind: BlockKind,
    /// The text of a paragraph or callout, the items of a list, or the header of a table.
    #[serde(default)]
    #[schemars(length(max = 20))]
    pub lines: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 40))]
    pub rows: Vec<Vec<String>>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum BlockKind {
    Paragraph,
    Callout,
    Bullets,
    Steps,
    Table,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct DeckDraft {
    pub subtitle: String,
    #[schemars(length(min = 1, max = 58))]
    pub slides: Vec<SlideDraft>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct SlideDraft {
    #[schemars(with = "String")]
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

/// Passages by id, as they are sent for repair and as they come back.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Rewrites {
    #[schemars(length(max = 60))]
    pub passages: Vec<Rewrite>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Rewrite {
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block: Option<BlockDraft>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slide: Option<SlideDraft>,
}

impl Composer<'_> {
    pub fn document_from(&self, draft: &DocumentDraft) -> Document {
        let section = |(at, draft): (usize, &SectionDraft)| {
            let id = format!("d{}", at + 1);
            let bodies = draft.blocks.iter().filter_map(|block| self.body_from(block));
            let blocks = bodies
                .enumerate()
                .map(|(at, body)| Block { id: format!("{id}b{}", at + 1), body })
                .collect();
            Section { heading: self.bound(&draft.heading), blocks, id }
        };
        let mut document =
            Document { sections: draft.sections.iter().enumerate().map(section).collect() };
        self.place_diagrams(&mut document);
        self.supplement(&mut document);
        document
    }

    pub fn deck_from(&self, draft: &DeckDraft) -> Deck {
        let mut cover = self.cover();
        if !draft.subtitle.trim().is_empty() {
            cover.lead.head = self.bound(&draft.subtitle);
        }
        let body = draft.slides.iter().filter(|slide| slide.layout != Layout::Cover).enumerate();
        let body = body.flat_map(|(at, slide)| self.slides_from(&format!("s{}", at + 1), slide));
        self.assemble(std::iter::once(cover).chain(body).collect())
    }

    /// Replaces the passages named in `failing`, and no others.
    pub fn rewrite(&self, content: &mut Content, failing: &HashSet<&str>, rewrites: &Rewrites) {
        let rewritten = |id: &str| {
            rewrites.passages.iter().find(|passage| passage.id == id && failing.contains(id))
        };
        for section in content.document.iter_mut().flat_map(|document| &mut document.sections) {
            if let Some(heading) =
                rewritten(&section.id).and_then(|passage| passage.block.as_ref()?.lines.first())
            {
                section.heading = self.bound(heading);
            }
            for block in &mut section.blocks {
                if let Some(body) =
                    rewritten(&block.id).and_then(|passage| self.body_from(passage.block.as_ref()?))
                {
                    block.body = body;
                }
            }
        }
        if let Some(deck) = &mut content.deck {
            let replaced = |slide: &Slide| match rewritten(&slide.id)
                .and_then(|passage| passage.slide.as_ref())
            {
                Some(draft) if slide.layout == Layout::Cover => {
                    vec![Slide {
                        lead: Item { head: self.bound(&draft.lead.head), ..Item::default() },
                        ..slide.clone()
                    }]
                }
                Some(draft) if draft.layout != Layout::Cover => self.slides_from(&slide.id, draft),
                _ => vec![slide.clone()],
            };
            *deck = self.assemble(deck.slides.iter().flat_map(replaced).collect());
        }
    }

    /// Reads markup, and turns a value that the model copied out into a reference to its fact.
    fn bound(&self, markup: &str) -> Text {
        let bind = |run: Run| {
            let Run::Words(words) = run else { return Text(vec![run]) };
            let (mut text, mut end) = (Text::default(), 0);
            for value in scan(&words, None)
                .into_iter()
                .filter(|value| words[value.span.clone()].contains(|c: char| c.is_ascii_digit()))
            {
                let mut holders =
                    self.brief.facts.iter().filter(|fact| fact.value == words[value.span.clone()]);
                if let (Some(fact), None) = (
                    holders.next().filter(|fact| fact.status != Status::Superseded),
                    holders.next(),
                ) {
                    text = text
                        .then(Text::words(&words[end..value.span.start]))
                        .then(Text::of(fact, Show::Value));
                    end = value.span.end;
                }
            }
            text.then(Text::words(&words[end..]))
        };
        Text::parse(markup.replace("**", "").trim())
            .0
            .into_iter()
            .map(bind)
            .fold(Text::default(), Text::then)
    }

    fn body_from(&self, draft: &BlockDraft) -> Option<Body> {
        let lines: Vec<Text> = draft
            .lines
            .iter()
            .map(|line| self.bound(line))
            .filter(|line| !line.is_empty())
            .collect();
        let run_on = || self.bound(&draft.lines.join(" "));
        let body = match draft.kind {
            BlockKind::Paragraph => Body::Paragraph(run_on()),
            BlockKind::Callout => Body::Callout(run_on()),
            BlockKind::Bullets => Body::Bullets(lines),
            BlockKind::Steps => Body::Steps(lines),
            BlockKind::Table => {
                let columns = draft.rows.iter().map(Vec::len).chain([draft.lines.len()]).max()?;
                let cell = |cells: &[String], at: usize| {
                    cells.get(at).map(|cell| self.bound(cell)).unwrap_or_default()
                };
                Body::Table {
                    header: (0..columns)
                        .map(|at| cell(&draft.lines, at).plain(self.brief))
                        .collect(),
                    rows: draft
                        .rows
                        .iter()
                        .map(|row| (0..columns).map(|at| cell(row, at)).collect())
                        .collect(),
                }
            }
        };
        body.texts().iter().any(|text| !text.is_empty()).then_some(body)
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
    fn slides_from(&self, id: &str, draft: &SlideDraft) -> Vec<Slide> {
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
                | Layout::Sources => true,
            }
    }
}

impl Rewrites {
    /// The passages with these ids, in the form that a model writes.
    pub fn of(content: &Content, ids: &HashSet<&str>) -> Self {
        let markup = |texts: &[Text]| texts.iter().map(Text::markup).collect();
        let block = |body: &Body| {
            let (kind, lines, rows) = match body {
                Body::Paragraph(text) => (BlockKind::Paragraph, vec![text.markup()], Vec::new()),
                Body::Callout(text) => (BlockKind::Callout, vec![text.markup()], Vec::new()),
                Body::Bullets(items) => (BlockKind::Bullets, markup(items), Vec::new()),
                Body::Steps(items) => (BlockKind::Steps, markup(items), Vec::new()),
                Body::Table { header, rows } => {
                    (BlockKind::Table, header.clone(), rows.iter().map(|row| markup(row)).collect())
                }
                Body::Diagram(_) => return None,
            };
            Some(BlockDraft { kind, lines, rows })
        };
        let item = |item: &Item| ItemDraft {
            label: item.label.markup(),
            head: item.head.markup(),
            detail: item.detail.markup(),
            facts: item.facts.clone(),
        };
        let mut passages = Vec::new();
        for section in content.document.iter().flat_map(|document| &document.sections) {
            passages.push(Rewrite {
                id: section.id.clone(),
                block: block(&Body::Paragraph(section.heading.clone())),
                slide: None,
            });
            passages.extend(section.blocks.iter().map(|each| Rewrite {
                id: each.id.clone(),
                block: block(&each.body),
                slide: None,
            }));
        }
        for slide in content.deck.iter().flat_map(|deck| &deck.slides) {
            let draft = SlideDraft {
                layout: slide.layout,
                section: slide.section.clone(),
                title: slide.title.markup(),
                lead: item(&slide.lead),
                items: slide.items.iter().map(item).collect(),
                notes: slide.notes.markup(),
            };
            passages.push(Rewrite { id: slide.id.clone(), block: None, slide: Some(draft) });
        }
        passages.retain(|passage| ids.contains(passage.id.as_str()));
        Self { passages }
    }
}
