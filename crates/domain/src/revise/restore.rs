//! Taking back the passages of a revision that failed review.

use std::collections::HashSet;

use crate::content::Content;

/// Gives each of these passages the words that it had `before`, and drops one that is new.
pub fn restore(content: &mut Content, before: &Content, ids: &HashSet<&str>) {
    let sections = || before.document.iter().flat_map(|document| &document.sections);
    if let Some(document) = &mut content.document {
        document.sections.retain_mut(|section| {
            let blocks = || sections().flat_map(|section| &section.blocks);
            put_back(&mut section.blocks, blocks, |block| &block.id, ids);
            let barred = ids.contains(section.id.as_str());
            let Some(old) = sections().find(|old| old.id == section.id) else {
                return !barred && !section.blocks.is_empty();
            };
            if barred {
                section.heading = old.heading.clone();
            }
            true
        });
    }
    if let Some(deck) = &mut content.deck {
        let slides = || before.deck.iter().flat_map(|deck| &deck.slides);
        put_back(&mut deck.slides, slides, |slide| &slide.id, ids);
    }
}

fn put_back<'a, T: Clone + 'a, I: Iterator<Item = &'a T>>(
    list: &mut Vec<T>,
    old: impl Fn() -> I,
    id: fn(&T) -> &String,
    ids: &HashSet<&str>,
) {
    let kept = |each: T| match ids.contains(id(&each).as_str()) {
        true => old().find(|old| id(old) == id(&each)).cloned(),
        false => Some(each),
    };
    *list = std::mem::take(list).into_iter().filter_map(kept).collect();
}
