//! The deck: each slide a map of its place, its frame and its texts.

use std::collections::{BTreeMap, HashMap};

use domain::content::{Item, Layout, Slide, Text};
use domain::facts::FactId;
use domain::limits::TABLE_COLUMNS;
use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag, capture_diff_slices};
use yrs::{Any, Map, MapRef, Out, ReadTxn, TransactionMut, XmlFragmentPrelim};

use crate::Refused;
use crate::fields::{entry, set};
use crate::tree::{self, paragraph};

const FRAME: &str = "frame";
const ORDER: &str = "order";
pub const REMOVED: &str = "removed";

/// All of a slide but its texts. Only the bot writes it, so no edit can break a layout.
#[derive(Serialize, Deserialize)]
struct Frame {
    layout: Layout,
    section: String,
    /// The lead's, then each item's, and then those of the aside.
    facts: Vec<Vec<FactId>>,
    /// In the same order, how many cells each has beyond three.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    more: Vec<usize>,
    #[serde(default, skip_serializing_if = "is_zero")]
    columns: usize,
    #[serde(default, skip_serializing_if = "is_zero")]
    aside: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Frame {
    fn of(slide: &Slide) -> Self {
        let more: Vec<_> = slide.parts().map(|item| item.more.len()).collect();
        Self {
            layout: slide.layout,
            section: slide.section.clone(),
            facts: slide.parts().map(|item| item.facts.clone()).collect(),
            more: if more.iter().all(is_zero) { Vec::new() } else { more },
            columns: slide.columns.len(),
            aside: slide.aside.len(),
        }
    }

    /// With every text empty.
    fn slide(self, id: &str) -> Slide {
        let blanks = |count: usize| vec![Text::default(); count.min(TABLE_COLUMNS)];
        let more = self.more.into_iter().chain(std::iter::repeat(0));
        let mut parts = self.facts.into_iter().zip(more).map(|(facts, more)| Item {
            facts,
            more: blanks(more),
            ..Item::default()
        });
        let (lead, mut items) = (parts.next().unwrap_or_default(), parts.collect::<Vec<_>>());
        let aside = items.split_off(items.len().saturating_sub(self.aside));
        Slide {
            section: self.section,
            lead,
            columns: blanks(self.columns),
            items,
            aside,
            ..Slide::new(id, self.layout)
        }
    }
}

pub type Frames = BTreeMap<String, Option<Out>>;

pub fn frames(txn: &impl ReadTxn, slides: &MapRef) -> Frames {
    let frame = |slide: Out| slide.cast::<MapRef>().ok()?.get(txn, FRAME);
    slides.iter(txn).map(|(id, slide)| (id.to_owned(), frame(slide))).collect()
}

/// Each with its name, and whether it has a place even while it is empty, as a table's cell does.
fn texts(slide: &mut Slide) -> Vec<(String, bool, &mut Text)> {
    let mut texts =
        vec![("title".into(), true, &mut slide.title), ("notes".into(), true, &mut slide.notes)];
    let width = slide.columns.len();
    let items = slide.items.iter_mut().enumerate().map(|(at, item)| (at.to_string(), width, item));
    let aside =
        slide.aside.iter_mut().enumerate().map(|(at, item)| (format!("aside{at}"), 0, item));
    for (name, width, item) in
        std::iter::once(("lead".to_owned(), 0, &mut slide.lead)).chain(items).chain(aside)
    {
        for (at, text) in item.texts_mut().into_iter().enumerate() {
            let part = ["label", "head", "detail"]
                .get(at)
                .map_or(at.to_string(), |part| (*part).to_owned());
            texts.push((format!("{name}.{part}"), at < width, text));
        }
    }
    texts.extend(
        slide
            .columns
            .iter_mut()
            .enumerate()
            .map(|(at, name)| (format!("columns.{at}"), true, name)),
    );
    texts
}

pub fn read(txn: &impl ReadTxn, slides: &MapRef) -> Result<Vec<Slide>, Refused> {
    Ok(ordered(txn, slides)?.into_iter().map(|(_, slide)| slide).collect())
}

fn ordered(txn: &impl ReadTxn, slides: &MapRef) -> Result<Vec<(f64, Slide)>, Refused> {
    let mut shown = Vec::new();
    for (id, fields) in slides.iter(txn) {
        let Out::YMap(fields) = fields else { return Err(Refused::Malformed) };
        let (mut plain, mut written) = (HashMap::new(), HashMap::new());
        for (name, value) in fields.iter(txn) {
            match value {
                Out::YXmlFragment(text) => {
                    drop(written.insert(name, tree::text(&tree::read(txn, &text)?)?))
                }
                value => drop(plain.insert(name, tree::plain(value)?)),
            }
        }
        let (Some(Any::String(frame)), Some(Any::Number(order))) =
            (plain.get(FRAME), plain.get(ORDER))
        else {
            return Err(Refused::Malformed);
        };
        let frame: Frame = serde_json::from_str(frame).map_err(|_| Refused::Malformed)?;
        let mut slide = frame.slide(id);
        for (name, _, text) in texts(&mut slide) {
            *text = written.remove(name.as_str()).unwrap_or_default();
        }
        if plain.get(REMOVED) != Some(&Any::Bool(true)) {
            shown.push((order.as_f64().unwrap_or_default(), slide));
        }
    }
    shown.sort_by(|(a, first), (b, second)| a.total_cmp(b).then(first.id.cmp(&second.id)));
    Ok(shown)
}

pub fn write(txn: &mut TransactionMut, slides: &MapRef, wanted: &[Slide]) -> Result<(), Refused> {
    let held = ordered(txn, slides)?;
    for (_, gone) in held.iter().filter(|(_, old)| wanted.iter().all(|new| new.id != old.id)) {
        let fields = entry(txn, slides, &gone.id);
        set(txn, &fields, REMOVED, true.into());
    }
    for (slide, order) in wanted.iter().zip(orders(&held, wanted)) {
        let fields = entry(txn, slides, &slide.id);
        let frame = serde_json::to_string(&Frame::of(slide)).map_err(|_| Refused::Malformed)?;
        for (name, value) in
            [(FRAME, frame.into()), (ORDER, order.into()), (REMOVED, Any::from(false))]
        {
            set(txn, &fields, name, value);
        }
        let mut slide = slide.clone();
        let texts = texts(&mut slide);
        let is_spare =
            |name: &&str| name.contains('.') && texts.iter().all(|(used, ..)| used != name);
        for spare in fields.keys(txn).filter(is_spare).map(str::to_owned).collect::<Vec<_>>() {
            fields.remove(txn, &spare);
        }
        for (name, is_kept, text) in texts {
            let fragment = match fields.get(txn, &name) {
                Some(Out::YXmlFragment(fragment)) => fragment,
                _ if text.is_empty() && !is_kept => continue,
                _ => fields.insert(txn, name, XmlFragmentPrelim::default()),
            };
            tree::write(txn, &fragment, &[paragraph(text)])?;
        }
    }
    Ok(())
}

/// As many slides as can keep their number, so that a person's move made meanwhile still holds.
fn orders(held: &[(f64, Slide)], wanted: &[Slide]) -> Vec<f64> {
    let old: Vec<_> = held.iter().map(|(_, slide)| &slide.id).collect();
    let new: Vec<_> = wanted.iter().map(|slide| &slide.id).collect();
    let mut kept = vec![None; wanted.len()];
    for operation in capture_diff_slices(Algorithm::Myers, &old, &new) {
        if let (DiffTag::Equal, from, to) = operation.as_tag_tuple() {
            from.zip(to).for_each(|(from, to)| kept[to] = Some(held[from].0));
        }
    }
    let mut orders: Vec<f64> = Vec::new();
    for (at, own) in kept.iter().enumerate() {
        let before = orders.last().copied();
        let after = kept[at..].iter().flatten().copied().find(|next| Some(*next) > before);
        orders.push(match (own.filter(|own| Some(*own) > before), before, after) {
            (Some(own), ..) => own,
            (None, Some(before), Some(after)) => before.midpoint(after),
            (None, None, Some(after)) => after - 1.0,
            (None, before, None) => before.unwrap_or_default() + 1.0,
        });
    }
    orders
}
