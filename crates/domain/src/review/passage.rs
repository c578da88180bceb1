//! The unit of review: a heading, a block or a slide.

use crate::content::{Body, Content, Item, Layout, Show, Slide, Span, Text};
use crate::facts::{Brief, FactId};

pub struct Passage<'a> {
    pub id: &'a str,
    /// What each must carry a citation: a paragraph, a list item, a row, an item of a slide.
    pub(super) claims: Vec<Vec<&'a Text>>,
    /// Headings, titles, notes and the like.
    pub(super) captions: Vec<Text>,
    pub(super) slide: Option<&'a Slide>,
}

impl<'a> Passage<'a> {
    pub fn all(content: &'a Content) -> Vec<Self> {
        let mut passages = Vec::new();
        for section in content.document.iter().flat_map(|document| &document.sections) {
            passages.push(Self {
                id: &section.id,
                claims: Vec::new(),
                captions: vec![section.heading.clone()],
                slide: None,
            });
            passages
                .extend(section.blocks.iter().map(|block| Self::of_block(&block.id, &block.body)));
        }
        // Dividers and sources hold nothing of their own, and are made anew after every change.
        let slides = content.deck.iter().flat_map(|deck| &deck.slides);
        passages.extend(
            slides
                .filter(|slide| !matches!(slide.layout, Layout::Section | Layout::Sources))
                .map(Self::of_slide),
        );
        passages
    }

    fn of_block(id: &'a str, body: &'a Body) -> Self {
        let (claims, captions) = match body {
            Body::Table { header, rows } => (
                rows.iter().map(|row| row.iter().collect()).collect(),
                header.iter().map(Text::words).collect(),
            ),
            Body::Steps(steps) => (vec![steps.iter().collect()], Vec::new()),
            body => (body.texts().into_iter().map(|text| vec![text]).collect(), Vec::new()),
        };
        Self { id, claims, captions, slide: None }
    }

    fn of_slide(slide: &'a Slide) -> Self {
        let framing = [&slide.title, &slide.notes].into_iter().chain(slide.lead.texts()).cloned();
        Self {
            id: &slide.id,
            claims: slide.items.iter().map(|item| item.texts().to_vec()).collect(),
            captions: framing.chain([Text::words(&slide.section)]).collect(),
            slide: Some(slide),
        }
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &Text> {
        self.captions.iter().chain(self.claims.iter().flatten().copied())
    }

    pub(super) fn items(&self) -> impl Iterator<Item = &'a Item> {
        self.slide.into_iter().flat_map(Slide::parts)
    }

    pub fn facts(&self) -> impl Iterator<Item = &FactId> {
        self.items().flat_map(|item| &item.facts).chain(self.texts().flat_map(Text::facts))
    }

    /// As a reader would see it, with history between `~~`.
    pub fn plain(&self, brief: &Brief) -> String {
        let span = |span: Span| match span.fact {
            Some((_, Show::Was)) => format!("~~{}~~", span.text),
            _ => span.text.to_owned(),
        };
        let line = |texts: Vec<&Text>| {
            let texts = texts.into_iter().filter(|text| !text.is_empty());
            texts
                .map(|text| text.spans(brief).map(span).collect())
                .collect::<Vec<String>>()
                .join(" | ")
        };
        let Some(slide) = self.slide else {
            let rows = self.claims.iter().map(|claim| line(claim.clone()));
            let lines = std::iter::once(line(self.captions.iter().collect())).chain(rows);
            return lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
        };
        // A layout draws values of an item's facts beside its words.
        let item = |item: &Item| {
            let facts = item.facts.iter().filter_map(|id| brief.fact(id));
            let values = facts.map(|fact| format!(" [{}: {}]", fact.id, fact.value));
            line(item.texts().to_vec()) + &values.collect::<String>()
        };
        let parts = [
            ("section", slide.section.clone()),
            ("title", line(vec![&slide.title])),
            ("lead", item(&slide.lead)),
        ];
        let parts = parts
            .into_iter()
            .chain(slide.items.iter().map(|each| ("item", item(each))))
            .chain([("notes", line(vec![&slide.notes]))])
            .filter(|(_, words)| !words.is_empty());
        parts
            .map(|(part, words)| format!("{part}: {}", words.trim()))
            .collect::<Vec<_>>()
            .join("\n")
    }

    pub fn layout(&self) -> Option<Layout> {
        self.slide.map(|slide| slide.layout)
    }
}
