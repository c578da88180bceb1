//! What differs between two versions, line by line as a reader sees them.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::content::{Block, Body, Content, Item, Layout, Show, Slide, Text};
use crate::facts::{Brief, FactId};
use crate::language::excerpt;
use crate::language::patterns::{pattern, patterns};
use crate::language::values::scan;
use crate::review::Spot;

/// `before` is empty for what is new, and `after` for what is gone.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    pub spot: Spot,
    pub before: String,
    pub after: String,
    /// The other places where the same change was made.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<Spot>,
}

/// A heading, a list item, a row, an item of a slide, or a node.
pub(super) struct ShownLine<'a> {
    pub spot: Spot,
    /// The id of the block, slide or diagram that it is in.
    pub unit: &'a str,
    pub texts: Vec<&'a Text>,
    /// Facts whose values a layout draws beside the words.
    pub drawn: &'a [FactId],
}

impl ShownLine<'_> {
    pub fn facts(&self) -> impl Iterator<Item = &FactId> {
        self.drawn.iter().chain(self.texts.iter().flat_map(|text| text.facts()))
    }

    pub fn plain(&self, brief: &Brief) -> String {
        let mut parts: Vec<_> = self.texts.iter().map(|text| text.plain(brief)).collect();
        let facts = self.drawn.iter().filter_map(|id| brief.fact(id));
        for fact in facts
            .flat_map(|fact| [Some(fact), fact.due.as_ref().and_then(|id| brief.fact(id))])
            .flatten()
        {
            let value = Text::of(fact, Show::Value).plain(brief);
            if fact.normalized.is_some() && parts.iter().all(|part| !part.contains(&value)) {
                parts.push(value);
            }
        }
        parts.retain(|part| !part.is_empty());
        parts.join(" · ")
    }
}

pub(super) fn lines<'a>(brief: &Brief, content: &'a Content) -> Vec<ShownLine<'a>> {
    let mut lines = Vec::new();
    let mut add = |spot: &Spot, unit: &'a str, texts: Vec<&'a Text>, drawn: &'a [FactId]| {
        lines.push(ShownLine { spot: spot.clone(), unit, texts, drawn })
    };
    for section in content.document.iter().flat_map(|document| &document.sections) {
        let spot = Spot::Section(section.heading.plain(brief));
        add(&spot, &section.id, vec![&section.heading], &[]);
        for block in &section.blocks {
            let rows: Vec<Vec<&Text>> = match &block.body {
                Body::Table { rows, .. } => rows.iter().map(|row| row.iter().collect()).collect(),
                body => body.texts().into_iter().map(|text| vec![text]).collect(),
            };
            rows.into_iter().for_each(|row| add(&spot, &block.id, row, &[]));
        }
    }
    let slides = content.deck.iter().flat_map(|deck| &deck.slides).zip(1..);
    for (slide, number) in slides.filter(|(slide, _)| slide.layout != Layout::Sources) {
        add(&Spot::Slide(number), &slide.id, vec![&slide.title], &[]);
        add(&Spot::Slide(number), &slide.id, slide.columns.iter().collect(), &[]);
        for item @ Item { facts, .. } in slide.parts() {
            add(&Spot::Slide(number), &slide.id, item.texts(), facts);
        }
        add(&Spot::Notes(number), &slide.id, vec![&slide.notes], &[]);
    }
    for diagram in &content.diagrams {
        let spot = Spot::Diagram(diagram.title.plain(brief));
        for node in &diagram.nodes {
            add(&spot, &diagram.id, node.texts().to_vec(), &[]);
        }
    }
    lines
}

/// Line by line, less the speaker's notes.
pub fn as_read(brief: &Brief, content: &Content) -> Vec<String> {
    let shown =
        lines(brief, content).into_iter().filter(|line| !matches!(line.spot, Spot::Notes(_)));
    shown.map(|line| line.plain(brief)).filter(|words| !words.is_empty()).collect()
}

pub fn differences(old: (&Brief, &Content), new: (&Brief, &Content)) -> Vec<Difference> {
    let [before, after] = [old, new].map(|(brief, content)| {
        let read = |line: ShownLine<'_>| (line.unit.to_owned(), line.plain(brief), line.spot);
        let lines = lines(brief, content).into_iter().map(read);
        lines.filter(|(_, words, _)| !words.is_empty()).collect::<Vec<_>>()
    });
    // A line that only moved within its deliverable has not changed.
    let key =
        |(_, words, spot): &(String, String, Spot)| (std::mem::discriminant(spot), words.clone());
    let unmatched = |own: &[(String, String, Spot)], other: &[(String, String, Spot)]| {
        let in_place: HashSet<_> = other.iter().map(|line| (&line.0, key(line))).collect();
        let own_places: HashSet<_> = own.iter().map(|line| (&line.0, key(line))).collect();
        let mut spare: HashMap<_, usize> = HashMap::new();
        for line in other.iter().filter(|line| !own_places.contains(&(&line.0, key(line)))) {
            *spare.entry(key(line)).or_default() += 1;
        }
        let mut moved = |line| spare.get_mut(&key(line)).filter(|n| **n > 0).map(|n| *n -= 1);
        let left = own.iter().filter(|line| !in_place.contains(&(&line.0, key(line))));
        left.filter(|line| moved(*line).is_none()).cloned().collect::<Vec<_>>()
    };
    let mut gone = unmatched(&before, &after);
    let mut found = frame(old.1, new.1, new.0);
    for line in unmatched(&after, &before) {
        let replaced = gone.iter().position(|old| old.0 == line.0 && key(old).0 == key(&line).0);
        let before = replaced.map(|at| gone.remove(at).1).unwrap_or_default();
        found.push(Difference::new(line.2, before, line.1));
    }
    let removed = |(_, before, spot)| Difference::new(spot, before, String::new());
    found.extend(gone.into_iter().map(removed));
    found.sort_by_key(|difference| matches!(difference.spot, Spot::Notes(_)));
    found
}

/// Changes of title, theme, order and layout, which no single line shows.
fn frame(old: &Content, new: &Content, brief: &Brief) -> Vec<Difference> {
    let reordered = |ids: fn(&Content) -> Vec<&String>| {
        let (old, new) = (ids(old), ids(new));
        !old.iter().filter(|id| new.contains(id)).eq(new.iter().filter(|id| old.contains(id)))
    };
    let theme = |content: &Content| content.deck.as_ref().map(|deck| deck.theme);
    let slides =
        reordered(|of| of.deck.iter().flat_map(|deck| &deck.slides).map(|s| &s.id).collect());
    let sections =
        reordered(|of| of.document.iter().flat_map(|doc| &doc.sections).map(|s| &s.id).collect());
    let mut spots = Vec::new();
    spots.extend((theme(old) != theme(new)).then_some(Spot::Theme));
    spots.extend(slides.then_some(Spot::SlideOrder));
    spots.extend(sections.then_some(Spot::SectionOrder));
    for (slide, number) in new.deck.iter().flat_map(|deck| &deck.slides).zip(1..) {
        let mut earlier = old.deck.iter().flat_map(|deck| &deck.slides);
        let look = |slide: &Slide| {
            let rows = slide.items.iter().map(Item::is_highlighted);
            let marks = rows.chain(slide.columns.iter().map(Text::is_bold)).enumerate();
            (slide.layout, marks.filter(|(_, is_marked)| *is_marked).collect::<Vec<_>>())
        };
        let relaid = earlier.any(|was| was.id == slide.id && look(was) != look(slide));
        spots.extend(relaid.then_some(Spot::Slide(number)));
    }
    let look = |body: &Body| match body {
        Body::Table { rows, chart: Some(chart), .. } => {
            Some((*chart, rows.iter().position(|row| row.first().is_some_and(Text::is_bold))))
        }
        _ => None,
    };
    for section in new.document.iter().flat_map(|document| &document.sections) {
        let is_redrawn = |block: &Block| {
            let mut earlier = old.document.iter().flat_map(|document| document.blocks());
            earlier.any(|was| was.id == block.id && look(&was.body) != look(&block.body))
        };
        spots.extend(
            section
                .blocks
                .iter()
                .any(is_redrawn)
                .then(|| Spot::Section(section.heading.plain(brief))),
        );
    }
    for diagram in &new.diagrams {
        let redrawn = old
            .diagrams
            .iter()
            .any(|was| was.id == diagram.id && was.figures() != diagram.figures());
        spots.extend(redrawn.then(|| Spot::Diagram(diagram.title.plain(brief))));
    }
    let bare = |spot| Difference::new(spot, String::new(), String::new());
    let title = Difference::new(Spot::Title, old.title.clone(), new.title.clone());
    (old.title != new.title)
        .then_some(title)
        .into_iter()
        .chain(spots.into_iter().map(bare))
        .collect()
}

/// One entry for each change, however many lines show it.
pub fn condensed(all: Vec<Difference>) -> Vec<Difference> {
    let (mut kept, mut positions) = (Vec::<Difference>::new(), HashMap::new());
    for difference in all {
        let at = *positions.entry(difference.essence()).or_insert(kept.len());
        match kept.get_mut(at).filter(|_| difference.before != difference.after) {
            Some(first)
                if first.spot == difference.spot || first.also.contains(&difference.spot) => {}
            Some(first) => first.also.push(difference.spot),
            None => kept.push(difference),
        }
    }
    kept
}

impl Difference {
    fn new(spot: Spot, before: String, after: String) -> Self {
        Self { spot, before, after, also: Vec::new() }
    }

    /// What identifies the change: the new values or, if no value changed, both lines.
    fn essence(&self) -> [Vec<String>; 2] {
        // A digest says when each quote was sent.
        patterns! { pattern:
            SENT = "[0-9]{2}-[0-9]{2} [0-9]{2}:[0-9]{2}";
        }
        let values = |line: &String| -> Vec<String> {
            let line = SENT.replace_all(line, "");
            scan(&line, None).into_iter().map(|value| line[value.span].to_owned()).collect()
        };
        let (old, mut new) = (values(&self.before), values(&self.after));
        new.retain(|value| !old.contains(value));
        new.sort();
        new.dedup();
        match new.is_empty() || old.is_empty() {
            true => [vec![self.before.clone()], vec![self.after.clone()]],
            false => [Vec::new(), new],
        }
    }

    /// Both sides cut to about this many characters, from just before they part.
    #[must_use]
    pub fn brief(self, chars: usize) -> Self {
        let shared =
            self.before.chars().zip(self.after.chars()).take_while(|(a, b)| a == b).count();
        let skipped = if shared > chars / 2 { shared - chars / 3 } else { 0 };
        let cut = |text: &str| {
            let rest = excerpt(&text.chars().skip(skipped).collect::<String>(), chars);
            if skipped > 0 { format!("…{rest}") } else { rest }
        };
        Self { before: cut(&self.before), after: cut(&self.after), ..self }
    }
}
