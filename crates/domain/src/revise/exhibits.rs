//! Changing how a slide or a document's table is drawn, without changing what it says.

use crate::content::{Body, Content, Exhibit, Item, Layout, Needs, Slide, Text};
use crate::facts::Brief;
use crate::language::folded;

/// Each table as a slide with its block's id.
pub(super) fn in_document(content: &Content) -> Vec<Slide> {
    content
        .document
        .iter()
        .flat_map(|document| document.blocks())
        .filter_map(|block| block.body.as_slide(&block.id))
        .collect()
}

/// `None` if its rows do not suit that layout.
pub(super) fn redrawn(slide: &Slide, brief: &Brief, layout: Layout) -> Option<Slide> {
    let mut new = Slide { layout, ..slide.clone() };
    if slide.layout == Layout::Table && slide.columns.is_empty() {
        new.lead = Item::default();
    }
    let has_rows =
        slide.layout == Layout::Figures || !matches!(slide.layout.needs(), Needs::Items(_));
    (has_rows && Exhibit::of(&new, brief).check(layout).is_ok()).then_some(new)
}

/// `None` if no row and no column has that name.
pub(super) fn highlighted(slide: &Slide, brief: &Brief, name: &str) -> Option<Slide> {
    let is_it = |text: &Text| {
        let words = folded(&text.plain(brief));
        words.split(['(', '（']).next().is_some_and(|own| own.trim() == folded(name).trim())
    };
    let mut new = slide.clone();
    let names: Vec<&mut Text> = match slide.items.iter().any(|item| is_it(&item.label)) {
        true => new.items.iter_mut().map(|item| &mut item.label).collect(),
        false => new.columns.iter_mut().skip(1).collect(),
    };
    let is_found = names.iter().any(|own| is_it(own));
    for own in names {
        *own = if is_it(own) { own.highlighted(brief) } else { own.with_bold(false) };
    }
    is_found.then_some(new)
}

pub(super) fn redraw(content: &mut Content, brief: &Brief, id: &str, layout: Layout) -> Option<()> {
    change(content, id, |slide| redrawn(slide, brief, layout))
}

pub(super) fn highlight(content: &mut Content, brief: &Brief, id: &str, name: &str) -> Option<()> {
    change(content, id, |slide| highlighted(slide, brief, name))
}

fn change(
    content: &mut Content,
    id: &str,
    changed: impl Fn(&Slide) -> Option<Slide>,
) -> Option<()> {
    let mut slides = content.deck.iter_mut().flat_map(|deck| &mut deck.slides);
    if let Some(slide) = slides.find(|slide| slide.id == id) {
        *slide = changed(slide)?;
        return Some(());
    }
    let sections = content.document.iter_mut().flat_map(|document| &mut document.sections);
    let block = sections.flat_map(|section| &mut section.blocks).find(|block| block.id == id)?;
    let new = changed(&block.body.as_slide(id)?)?;
    let Body::Table { rows, chart, .. } = &mut block.body else { return None };
    *chart = Some(new.layout).filter(|layout| layout.is_chart());
    for (name, item) in rows.iter_mut().filter_map(|row| row.first_mut()).zip(new.items) {
        *name = item.label;
    }
    Some(())
}
