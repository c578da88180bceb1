//! Which slides of three decks are the same slide.
//!
//! Ids cannot tell: a slide is named after its first fact, and a new reading numbers facts afresh.

use std::collections::HashSet;

use crate::content::{Item, Layout, Slide};

/// The base and our deck, with the ids that their deck uses. Ours loses the items of the slides
/// that they removed.
pub(super) fn aligned([base, ours, theirs]: [&[Slide]; 3]) -> [Vec<Slide>; 2] {
    let base = renamed(base, theirs, &[]);
    let mut ours = renamed(ours, &base, theirs);
    let is_removed = |slide: &&Slide| theirs.iter().all(|kept| kept.id != slide.id);
    let removed: Vec<_> = base.iter().filter(is_removed).collect();
    ours.retain_mut(|slide| {
        let holds = |of: &Slide, item: &Item| {
            !item.facts.is_empty() && of.items.iter().any(|own| own.facts == item.facts)
        };
        // Pages break elsewhere once a fact comes or goes, so such an item may turn up on another.
        let returns = |item: &&Item| {
            removed.iter().any(|gone| gone.section == slide.section && holds(gone, item))
                && !base.iter().any(|was| was.id == slide.id && holds(was, item))
        };
        let left: Vec<_> = slide.items.iter().filter(|item| !returns(item)).cloned().collect();
        let is_emptied = left.is_empty() && !slide.items.is_empty();
        if slide.layout.capacity().contains(&left.len()) {
            slide.items = left;
        }
        !is_emptied
    });
    [base, ours]
}

/// From 0 to 1. `None` if one cannot be a later state of the other.
fn likeness(old: &Slide, new: &Slide) -> Option<f32> {
    let is_cover = |slide: &Slide| slide.layout == Layout::Cover;
    if is_cover(old) || is_cover(new) {
        return (old.layout == new.layout).then_some(1.0);
    }
    let [was, is] = [old, new].map(|slide| slide.facts().collect::<HashSet<_>>());
    let (shared, fewer) = (was.intersection(&is).count(), was.len().min(is.len()));
    let is_kin = old.id == new.id || old.layout == new.layout || old.section == new.section;
    if is_kin && shared > 0 && 2 * shared >= fewer {
        return Some(shared as f32 / was.union(&is).count() as f32);
    }
    let has_its_title = old.title == new.title && old.layout == new.layout;
    (has_its_title && (fewer == 0 || old.id == new.id) || old.id == new.id && fewer == 0)
        .then_some(0.0)
}

/// Each takes the id of the slide in `known` that it continues, or else one that is free.
fn renamed(slides: &[Slide], known: &[Slide], others: &[Slide]) -> Vec<Slide> {
    let mut pairs = Vec::new();
    for (at, new) in slides.iter().enumerate() {
        let pair = |old: &Slide| Some((likeness(old, new)?, old.id == new.id, at, old.id.clone()));
        pairs.extend(known.iter().filter_map(pair));
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
    let mut ids = vec![None; slides.len()];
    for (.., at, id) in pairs {
        if ids[at].is_none() && !ids.iter().flatten().any(|taken| *taken == id) {
            ids[at] = Some(id);
        }
    }
    let mut taken: HashSet<_> = known.iter().map(|slide| slide.id.clone()).collect();
    // One that only they have may be this very slide, added by both.
    let is_another =
        |own: &Slide, other: &Slide| other.id == own.id && likeness(other, own).is_none();
    let rename = |(slide, id): (&Slide, Option<String>)| {
        let mut slide = slide.clone();
        match id {
            Some(id) => slide.id = id,
            None => {
                while others.iter().any(|other| is_another(&slide, other))
                    || !taken.insert(slide.id.clone())
                {
                    slide.id.push('+');
                }
            }
        }
        slide
    };
    slides.iter().zip(ids).map(rename).collect()
}
