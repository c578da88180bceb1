//! Any slide as a table.

use super::document::step_list;
use crate::content::{Item, Layout, Show, Slide, Text};
use crate::facts::Brief;

/// `None` for a slide with nothing that makes rows, or with too many.
pub(crate) fn as_table(brief: &Brief, slide: &Slide) -> Option<Slide> {
    if matches!(slide.layout, Layout::Table | Layout::Actions | Layout::Sources) {
        return Some(slide.clone());
    }
    if !slide.columns.is_empty() {
        let fits = Layout::Table.capacity().contains(&slide.items.len());
        return fits.then(|| Slide { layout: Layout::Table, ..slide.clone() });
    }
    let row = |item: &Item| {
        let fact = item.facts.first().and_then(|id| brief.fact(id));
        let value = fact.filter(|_| item.head.is_empty()).map(|fact| Text::of(fact, Show::Value));
        let more = if slide.layout == Layout::Features { Vec::new() } else { item.more.clone() };
        Item { head: value.unwrap_or_else(|| item.head.clone()), more, ..item.clone() }
    };
    let lead = slide.lead.facts.iter().filter_map(|id| brief.fact(id));
    let mut rows: Vec<Item> = Vec::new();
    for fact in lead.filter(|_| slide.layout != Layout::Timeline) {
        let of = |label, head| Item { facts: vec![fact.id.clone()], ..Item::of([label, head]) };
        match &fact.flow {
            Some(flow) => {
                let steps = step_list(flow).into_iter().zip(1..);
                rows.extend(steps.map(|(step, n): (_, u32)| of(Text::words(n.to_string()), step)));
            }
            None => rows.push(of(Text::of(fact, Show::Subject), Text::of(fact, Show::Value))),
        }
    }
    rows.extend(slide.items.iter().map(row));
    let is_body = !matches!(slide.layout, Layout::Cover | Layout::Section);
    (is_body && Layout::Table.capacity().contains(&rows.len())).then(|| Slide {
        layout: Layout::Table,
        lead: Item::default(),
        items: rows,
        ..slide.clone()
    })
}
