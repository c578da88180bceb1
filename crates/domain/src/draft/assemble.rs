//! Putting checked passages together as content.

use std::collections::HashSet;

use super::manuscript::{Passage, Piece};
use crate::content::{
    Block, Body, Content, Deck, Deliverable, Document, Layout, Section, Slide, Text, Theme,
};
use crate::facts::{Brief, FactId};
use crate::limits::SLIDES;

pub(super) fn assembled(pieces: Vec<(&Passage, Piece)>, frame: &Content, brief: &Brief) -> Content {
    let has = |deliverable| pieces.iter().any(|(passage, _)| passage.deliverable == deliverable);
    let (has_document, has_deck) = (has(Deliverable::Document), has(Deliverable::Deck));
    let (mut sections, mut slides, mut diagrams) =
        (vec![Section::opening(Vec::new())], Vec::new(), Vec::new());
    let (mut title, mut above) = (None, Text::default());
    for (Passage { id, deliverable, .. }, piece) in pieces {
        let in_document = *deliverable == Deliverable::Document;
        let bodies = match piece {
            Piece::Title(words) => {
                title = title.or(Some(words).filter(|words| !words.is_empty()));
                continue;
            }
            Piece::Heading(heading) => {
                above = heading.clone();
                sections.extend((in_document && !heading.is_empty()).then(|| Section {
                    id: id.clone(),
                    heading,
                    blocks: Vec::new(),
                }));
                continue;
            }
            Piece::Slides(pages) => {
                slides.extend(pages);
                continue;
            }
            Piece::Diagram(mut diagram) => {
                if diagram.title.is_empty() {
                    diagram.title = if above.is_empty() {
                        Text::words(title.as_ref().unwrap_or(&frame.title))
                    } else {
                        above.clone()
                    };
                }
                let body = Body::Diagram(diagram.id.clone());
                diagrams.push(diagram);
                vec![body]
            }
            Piece::Blocks(bodies) => bodies,
        };
        let block = |(at, body)| Block {
            id: if at == 0 { id.clone() } else { format!("{id}-{}", at + 1) },
            body,
        };
        if let Some(section) = sections.last_mut().filter(|_| in_document) {
            section.blocks.extend(bodies.into_iter().enumerate().map(block));
        }
    }
    // A heading that someone typed over nothing stays.
    let was_bare = |id: &String| {
        frame
            .document
            .iter()
            .flat_map(|document| &document.sections)
            .any(|own| own.id == *id && own.blocks.is_empty())
    };
    sections.retain(|section| !section.blocks.is_empty() || was_bare(&section.id));
    slides.truncate(SLIDES);
    let cover = slides
        .iter()
        .find(|slide: &&Slide| slide.layout == Layout::Cover)
        .map(|cover| cover.title.plain(brief));
    let title =
        title.or(cover.filter(|words| !words.is_empty())).unwrap_or_else(|| frame.title.clone());
    slides
        .iter_mut()
        .filter(|slide| slide.title.is_empty())
        .for_each(|slide| slide.title = Text::words(&title));
    let theme = frame.deck.as_ref().map_or(Theme::default(), |deck| deck.theme);
    let content = Content {
        title,
        document: has_document.then_some(Document { sections }),
        deck: has_deck.then_some(Deck { theme, slides }),
        diagrams,
        ..frame.clone()
    };
    with_own_ids(content).joined()
}

/// A passage that splits again may name its further part as an earlier split did.
fn with_own_ids(mut content: Content) -> Content {
    let blocks = content
        .document
        .iter_mut()
        .flat_map(|document| &mut document.sections)
        .flat_map(|section| &mut section.blocks);
    let slides = content.deck.iter_mut().flat_map(|deck| &mut deck.slides);
    let lists: [Vec<&mut String>; 2] =
        [blocks.map(|block| &mut block.id).collect(), slides.map(|slide| &mut slide.id).collect()];
    for ids in lists {
        let mut seen = HashSet::new();
        for id in ids {
            while !seen.insert(id.clone()) {
                *id += "-1";
            }
        }
    }
    content
}

/// What was added for a sentence that is gone must not linger, since its subject is that sentence's words.
pub(super) fn drop_unused(brief: &mut Brief, before: &Brief, content: &Content) {
    let nodes =
        content.diagrams.iter().flat_map(|diagram| &diagram.nodes).flat_map(|node| node.texts());
    let mut waiting: Vec<&FactId> = content.facts().chain(nodes.flat_map(Text::facts)).collect();
    let mut used = HashSet::new();
    while let Some(id) = waiting.pop() {
        if let Some(fact) = brief.fact(id).filter(|_| used.insert(id.clone())) {
            waiting.extend(&fact.restates);
            waiting
                .extend(fact.formula.iter().flat_map(|formula| formula.operands.iter().flatten()));
        }
    }
    brief.facts.retain(|fact| {
        used.contains(&fact.id) || !fact.is_derived() && before.fact(&fact.id).is_some()
    });
}
