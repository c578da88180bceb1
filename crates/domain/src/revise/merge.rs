//! Three-way merge of deliverables. Where both sides changed one thing, people's change stands.

use std::collections::HashMap;
use std::hash::Hash;

use crate::content::{
    Block, Body, Content, Deck, Diagram, Document, Item, Layout, Section, Slide, Text,
};

/// Applies our changes to `base` and their changes to it together.
pub fn merge(base: &Content, ours: &Content, theirs: &Content) -> Content {
    let [base, ours, theirs] = [base, ours, theirs].map(|content| content.clone().joined());
    let document = match (&base.document, &ours.document, &theirs.document) {
        (Some(b), Some(o), Some(t)) => {
            let all = [b, o, t].map(|document| &document.sections[..]);
            let mut sections = keyed(all, |each| each.id.clone(), section);
            sections.iter_mut().for_each(|section| keep_only_theirs(section, b, o));
            Some(Document { sections })
        }
        _ => pick([&base.document, &ours.document, &theirs.document]),
    };
    let deck = match (&base.deck, &ours.deck, &theirs.deck) {
        (Some(b), Some(o), Some(t)) => Some(deck([b, o, t])),
        _ => pick([&base.deck, &ours.deck, &theirs.deck]),
    };
    let all = [&base, &ours, &theirs];
    let diagrams = keyed(all.map(|each| &each.diagrams[..]), |each| each.id.clone(), diagram);
    Content { title: pick(all.map(|each| &each.title)), document, deck, diagrams, ..ours.clone() }
}

/// A block that we dropped and they edited stays, but only with the lines that they edited.
fn keep_only_theirs(section: &mut Section, base: &Document, ours: &Document) {
    section.blocks.retain_mut(|block| {
        let was = base.blocks().find(|was| was.id == block.id);
        let Some(was) = was.filter(|was| ours.blocks().all(|kept| kept.id != was.id)) else {
            return true;
        };
        let old = was.body.texts();
        was != block && block.body.retain(|line| line.iter().any(|text| !old.contains(&text)))
    });
}

fn pick<T: Clone + PartialEq>([base, ours, theirs]: [&T; 3]) -> T {
    if theirs == base { ours } else { theirs }.clone()
}

/// Merges lists whose members have keys. `both` merges a member that both sides changed.
fn keyed<T: Clone + PartialEq, K: Clone + Eq + Hash>(
    lists: [&[T]; 3],
    key: impl Fn(&T) -> K,
    both: impl Fn([&T; 3]) -> T,
) -> Vec<T> {
    let keys = lists.map(|list| {
        let mut seen = HashMap::new();
        let numbered =
            |each| (key(each), *seen.entry(key(each)).and_modify(|n| *n += 1).or_insert(0));
        list.iter().map(numbered).collect::<Vec<(K, usize)>>()
    });
    let [base, ours, theirs]: [HashMap<_, _>; 3] =
        [0, 1, 2].map(|side| keys[side].iter().zip(lists[side]).collect());
    let they_reordered = !keys[2]
        .iter()
        .filter(|key| base.contains_key(key))
        .eq(keys[0].iter().filter(|key| theirs.contains_key(key)));
    let (leading, other) = if they_reordered { (2, 1) } else { (1, 2) };
    let mut order: Vec<_> = keys[leading].iter().collect();
    let mut next = 0;
    for key in &keys[other] {
        next = 1 + order.iter().position(|placed| *placed == key).unwrap_or_else(|| {
            order.insert(next, key);
            next
        });
    }
    let merged = |key| match (base.get(key), ours.get(key), theirs.get(key)) {
        (Some(b), Some(o), Some(t)) if b != o && b != t => Some(both([b, o, t])),
        (Some(b), o, Some(t)) if b == t => o.map(|o| T::clone(o)),
        (_, _, Some(t)) => Some(T::clone(t)),
        (Some(_), _, None) => None,
        (None, o, None) => o.map(|o| T::clone(o)),
    };
    order.into_iter().filter_map(merged).collect()
}

/// A line's key is the first fact that it refers to, which survives rewording.
fn about(texts: &[Text]) -> String {
    let first = texts.iter().flat_map(Text::facts).next().cloned();
    first.unwrap_or_else(|| texts.iter().map(Text::markup).collect())
}

fn section(all: [&Section; 3]) -> Section {
    Section {
        id: all[2].id.clone(),
        heading: pick(all.map(|each| &each.heading)),
        blocks: keyed(all.map(|each| &each.blocks[..]), |each| each.id.clone(), block),
    }
}

fn block(all: [&Block; 3]) -> Block {
    let lines = |all| keyed(all, |line| about(std::slice::from_ref(line)), pick);
    let body = match all.map(|each| &each.body) {
        [Body::Bullets(b), Body::Bullets(o), Body::Bullets(t)] => Body::Bullets(lines([b, o, t])),
        [Body::Steps(b), Body::Steps(o), Body::Steps(t)] => Body::Steps(lines([b, o, t])),
        [
            Body::Table { header: bh, rows: b, chart: bc },
            Body::Table { header: oh, rows: o, chart: oc },
            Body::Table { header: th, rows: t, chart: tc },
        ] => table([bh, oh, th], [b, o, t], pick([bc, oc, tc])),
        [.., theirs] => theirs.clone(),
    };
    Block { id: all[2].id.clone(), body }
}

fn cells<T: Clone + Default + PartialEq>(all: [&Vec<T>; 3]) -> Vec<T> {
    let blank = T::default();
    let width = all[1].len().max(all[2].len());
    (0..width).map(|at| pick(all.map(|row| row.get(at).unwrap_or(&blank)))).collect()
}

fn table(headers: [&Vec<String>; 3], rows: [&[Vec<Text>]; 3], chart: Option<Layout>) -> Body {
    let (mut header, mut rows) = (cells(headers), keyed(rows, |row| about(row), cells));
    let filled = |row: &Vec<Text>| row.iter().rposition(|cell| !cell.is_empty());
    let named = header.iter().rposition(|name| !name.is_empty());
    let width = rows.iter().filter_map(filled).chain(named).max().unwrap_or(0) + 1;
    header.resize(width, String::new());
    rows.iter_mut().for_each(|row| row.resize(width, Text::default()));
    Body::Table { header, rows, chart }
}

fn deck([base, ours, theirs]: [&Deck; 3]) -> Deck {
    let [was, new] = super::slides::aligned([base, ours, theirs].map(|deck| &deck.slides[..]));
    Deck {
        theme: pick([&base.theme, &ours.theme, &theirs.theme]),
        slides: keyed([&was, &new, &theirs.slides], |each| each.id.clone(), slide),
    }
}

fn slide(all @ [base, ours, theirs]: [&Slide; 3]) -> Slide {
    let key = |item: &Item| item.all_facts().next().cloned().unwrap_or(item.label.markup());
    let items = keyed(all.map(|each| &each.items[..]), key, item);
    let one_layout = base.layout == ours.layout && base.layout == theirs.layout;
    // Under the same headings the cells mean the same, whichever layout draws them.
    let one_table =
        !base.columns.is_empty() && all.iter().all(|each| each.columns.len() == base.columns.len());
    let layout = pick(all.map(|each| &each.layout));
    let is_alike = one_table || one_layout && all.iter().all(|each| each.columns.is_empty());
    let body = match is_alike && layout.capacity().contains(&items.len()) {
        true => Slide {
            layout,
            lead: item(all.map(|each| &each.lead)),
            columns: cells(all.map(|each| &each.columns)),
            items,
            aside: keyed(all.map(|each| &each.aside[..]), key, item),
            ..theirs.clone()
        },
        false
            if theirs.layout == base.layout
                && theirs.columns == base.columns
                && theirs.parts().eq(base.parts()) =>
        {
            ours.clone()
        }
        false => theirs.clone(),
    };
    Slide {
        section: pick(all.map(|each| &each.section)),
        title: pick(all.map(|each| &each.title)),
        notes: pick(all.map(|each| &each.notes)),
        ..body
    }
}

fn item(all: [&Item; 3]) -> Item {
    Item {
        label: pick(all.map(|each| &each.label)),
        head: pick(all.map(|each| &each.head)),
        detail: pick(all.map(|each| &each.detail)),
        more: cells(all.map(|each| &each.more)),
        facts: pick(all.map(|each| &each.facts)),
    }
}

fn diagram(all: [&Diagram; 3]) -> Diagram {
    let nodes = keyed(all.map(|each| &each.nodes[..]), |node| node.id.clone(), pick);
    let mut edges =
        keyed(all.map(|each| &each.edges[..]), |edge| (edge.from.clone(), edge.to.clone()), pick);
    let exists = |id: &String| nodes.iter().any(|node| node.id == *id);
    edges.retain(|edge| exists(&edge.from) && exists(&edge.to));
    Diagram { title: pick(all.map(|each| &each.title)), nodes, edges, ..all[2].clone() }
}
