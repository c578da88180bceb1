//! Applying edits to named facts, sections, blocks, slides and nodes.

use std::collections::HashSet;

use super::{Reviser, exhibits};
use crate::compose::{Phrase, Wording, as_table};
use crate::content::{Block, Body, Layout, Run, Section, Show, Slide, Text, Theme};
use crate::edit::{Edit, Op};
use crate::facts::{Brief, Fact, Kind, Source, Status};
use crate::language::figure::{self, Figure, Number, Unit};
use crate::language::folded;
use crate::language::naming::likeness;
use crate::language::numerals::close;
use crate::language::values::names_no_day;
use crate::limits::VALUE_CHARS;
use crate::notice::Notice;
use crate::ruling::typed;

fn moved<T>(list: &mut Vec<T>, id_of: fn(&T) -> &String, id: &str, after: &str) -> Option<()> {
    let from = list.iter().position(|each| id_of(each) == id)?;
    let to = match after {
        "" => 0,
        _ => list.iter().position(|each| id_of(each) == after)? + 1,
    };
    let taken = list.remove(from);
    list.insert(to - usize::from(to > from), taken);
    Some(())
}

impl Reviser<'_> {
    /// `source` is the instruction. Returns how many edits could not be made.
    pub fn apply(&mut self, edits: &[Edit], source: &Source) -> usize {
        self.refused(edits, source).len()
    }

    /// As [`Self::apply`], returning those edits.
    pub fn refused<'e>(&mut self, edits: &'e [Edit], source: &Source) -> Vec<&'e Edit> {
        let before = self.brief.clone();
        let refused =
            edits.iter().filter(|edit| self.edit(edit, source, &before).is_none()).collect();
        self.drop_passing_notices();
        refused
    }

    /// Whether a value or two have moved by this much since `before`, as their total then does, or it
    /// is such a move times a known share or count, or the instruction gives two values this far apart.
    fn is_a_known_step(&self, words: &str, source: &Source, before: &Brief) -> bool {
        let sizes = |text: &str| -> Vec<f64> {
            let figures = figure::written(text, None);
            figures
                .iter()
                .filter_map(Figure::number)
                .flat_map(|number| [number.size, number.digits()])
                .collect()
        };
        let taken = |was: &Fact| Some(self.brief.fact(&was.id)?.number()? - was.number()?);
        let said = sizes(&source.quote);
        let apart = said.iter().flat_map(|one| said.iter().map(move |other| one - other));
        let steps = sizes(words);
        let moves: Vec<_> =
            before.current().filter_map(taken).filter(|size| *size != 0.0).collect();
        let sums = moves
            .iter()
            .enumerate()
            .flat_map(|(at, one)| moves[..at].iter().map(move |other| one + other));
        let factor = |fact: &Fact| match figure::number_of(fact.shown())? {
            Number { unit: Unit::Percent, size, .. } => Some(size / 100.0),
            Number { unit: Unit::Money(_), .. } => None,
            count => Some(count.size),
        };
        let factors = before.current().filter(|fact| fact.is_quantity()).filter_map(factor);
        let parts = factors.flat_map(|factor| moves.iter().map(move |size| size * factor));
        moves
            .iter()
            .copied()
            .chain(sums)
            .chain(parts)
            .chain(apart)
            .any(|size| steps.iter().any(|step| close(size.abs(), *step)))
    }

    fn edit(&mut self, edit: &Edit, source: &Source, before: &Brief) -> Option<()> {
        let (id, text) = (edit.id.as_str(), edit.text.trim());
        match edit.op {
            Op::Value | Op::Raise | Op::Lower | Op::Assign => {
                // Only what the instruction itself holds, or what follows from it, is believed.
                let fits = (1..=VALUE_CHARS).contains(&text.chars().count());
                let follows = matches!(edit.op, Op::Raise | Op::Lower)
                    && self.is_a_known_step(text, source, before);
                (fits && (follows || folded(&source.quote).contains(&folded(text))))
                    .then_some(())?;
                match edit.op {
                    Op::Assign => self.assign(id, text, source),
                    Op::Value => self.set_value(id, text, source),
                    _ => self.step(edit, source, before),
                }
            }
            Op::Section => self.add_section(text, source),
            Op::Delete => self.delete(id),
            Op::Move => self
                .slides()
                .and_then(|slides| moved(slides, |slide| &slide.id, id, text))
                .or_else(|| {
                    // The opening has no heading, so it stays first.
                    let sections = self.sections()?;
                    let opens = sections.first()?.id == Section::OPENING;
                    let after = if text.is_empty() && opens { Section::OPENING } else { text };
                    moved(sections, |section| &section.id, id, after)
                }),
            Op::Rename => self.rename(id, text),
            Op::Table => self.tabulate(id),
            Op::Chart => exhibits::redraw(&mut self.content, &self.brief, id, Layout::named(text)?),
            Op::Highlight => exhibits::highlight(&mut self.content, &self.brief, id, text),
            Op::Pages => {
                let slides = self.slides()?.clone();
                self.request.pages = Some(text.parse().ok().filter(|pages| *pages >= 2)?);
                let deck = self.composer().assemble(slides);
                self.notices.extend(self.composer().page_notice(&deck));
                self.content.deck = Some(deck);
                Some(())
            }
            Op::Theme => {
                let theme = Theme::named(text)?;
                (self.content.deck.as_mut()?.theme, self.request.theme) = (theme, theme);
                Some(())
            }
        }
    }

    fn slides(&mut self) -> Option<&mut Vec<Slide>> {
        Some(&mut self.content.deck.as_mut()?.slides)
    }

    fn sections(&mut self) -> Option<&mut Vec<Section>> {
        Some(&mut self.content.document.as_mut()?.sections)
    }

    fn new_id(&self) -> String {
        let sections = self.content.document.iter().flat_map(|document| &document.sections);
        let blocks = sections.flat_map(|each| each.blocks.iter().map(|b| &b.id).chain([&each.id]));
        let slides = self.content.deck.iter().flat_map(|deck| &deck.slides).map(|slide| &slide.id);
        let used: HashSet<_> = blocks.chain(slides).collect();
        (1..).map(|n| format!("r{n}")).find(|id| !used.contains(id)).unwrap_or_default()
    }

    fn assign(&mut self, id: &str, owner: &str, source: &Source) -> Option<()> {
        let is_meant = |fact: &Fact| fact.id == id && fact.kind == Kind::Action;
        let at = self.brief.facts.iter().position(is_meant)?;
        self.change_facts(|brief| brief.facts[at].hand_to(owner, std::slice::from_ref(source)));
        Some(())
    }

    pub(super) fn set_value(&mut self, id: &str, words: &str, source: &Source) -> Option<()> {
        self.change_value(id, words, source, |old| {
            let value = old.completed(words);
            old.takes(&value).then(|| typed(old, &value, source))
        })
    }

    /// It is taken from the value as it was `before`, so a total that has followed its part does not
    /// take it again.
    fn step(&mut self, edit: &Edit, source: &Source, before: &Brief) -> Option<()> {
        let words = edit.text.trim();
        self.change_value(&edit.id, words, source, |old| {
            let from = before.fact(&old.id).unwrap_or(old);
            let (value, normalized) = from.stepped(words, edit.op == Op::Raise)?;
            Some(Fact { normalized: Some(normalized), ..typed(old, &value, source) })
        })
    }

    fn change_value(
        &mut self,
        id: &str,
        words: &str,
        source: &Source,
        change: impl FnOnce(&Fact) -> Option<Fact>,
    ) -> Option<()> {
        let old = self
            .brief
            .fact(id)
            .map(|fact| self.brief.base_of(fact))
            .filter(|fact| fact.has_value() && !names_no_day(words))?;
        let id = &old.id.clone();
        let mut new = Fact { id: id.clone(), sources: vec![source.clone()], ..change(old)? };
        if old.value == new.value && old.status == Status::Current {
            return Some(());
        }
        let alone = Brief::new(vec![new.clone()], Vec::new());
        new.text =
            Wording { brief: &alone, language: self.request.language }.label(&Phrase::Stated(&new));
        self.change_facts(|brief| brief.replace(id, new));
        Some(())
    }

    fn add_section(&mut self, text: &str, source: &Source) -> Option<()> {
        self.sections()?;
        let (id, (heading, said)) =
            (self.new_id(), text.split_once([':', '：']).unwrap_or((text, "")));
        let (heading, body) =
            (Text::words(heading.trim()), self.lines_on(heading.trim(), said.trim(), source)?);
        let sections = self.sections()?;
        let block = Block { id: format!("{id}b1"), body };
        match sections.iter_mut().find(|section| section.heading == heading) {
            Some(section) if section.blocks.iter().any(|other| other.body == block.body) => {}
            Some(section) => section.blocks.push(Block { id, ..block }),
            None => sections.push(Section { id, heading, blocks: vec![block] }),
        }
        Some(())
    }

    /// What the instruction says under the heading, or else what the brief has on it.
    fn lines_on(&mut self, heading: &str, said: &str, source: &Source) -> Option<Body> {
        let is_risks = ["风险", "risk"].iter().any(|word| folded(heading).contains(word));
        let kind = if is_risks { Kind::Risk } else { Kind::Statement };
        let on_it =
            |fact: &&Fact| (is_risks && fact.kind == kind) || likeness(heading, &fact.text) > 0;
        let lines: Vec<_> = match source.quote.contains(said) && !said.is_empty() {
            true => {
                let fact =
                    Fact { sources: vec![source.clone()], ..Fact::new(kind, heading, "", said) };
                vec![Text(vec![Run::Fact { fact: self.brief.add(fact), show: Show::Text }])]
            }
            false => {
                self.brief.current().filter(on_it).map(|fact| Text::of(fact, Show::Text)).collect()
            }
        };
        if lines.is_empty() {
            self.notices.push(Notice::EmptySections { headings: vec![heading.to_owned()] });
        }
        (!lines.is_empty()).then_some(Body::Bullets(lines))
    }

    fn delete(&mut self, id: &str) -> Option<()> {
        let before = self.content.clone();
        if let Some(sections) = self.sections() {
            sections.retain(|section| section.id != id);
            sections.iter_mut().for_each(|section| section.blocks.retain(|block| block.id != id));
        }
        if let Some(slides) = self.slides().filter(|slides| slides.len() > 1) {
            slides.retain(|slide| slide.id != id);
        }
        for diagram in &mut self.content.diagrams {
            diagram.remove(id);
        }
        (self.content != before).then_some(())
    }

    fn rename(&mut self, id: &str, words: &str) -> Option<()> {
        let name = Some(Text::words(words)).filter(|name| !name.is_empty())?;
        let Self { content, brief, request, .. } = self;
        let slides = content.deck.iter_mut().flat_map(|deck| &mut deck.slides);
        if id.is_empty() {
            content.title = name.plain(brief);
            request.title = Some(content.title.clone());
            slides
                .filter(|slide| slide.layout == Layout::Cover)
                .for_each(|cover| cover.title = name.clone());
            return Some(());
        }
        let sections = content.document.iter_mut().flat_map(|document| &mut document.sections);
        let nodes = content.diagrams.iter_mut().flat_map(|diagram| &mut diagram.nodes);
        let mut names = (sections.map(|each| (&each.id, &mut each.heading)))
            .chain(slides.map(|each| (&each.id, &mut each.title)))
            .chain(nodes.map(|each| (&each.id, &mut each.label)));
        *names.find(|(own, _)| *own == id)?.1 = name;
        Some(())
    }

    pub(super) fn tabulate(&mut self, id: &str) -> Option<()> {
        let at = self.slides()?.iter().position(|slide| slide.id == id)?;
        let table = as_table(&self.brief, &self.content.deck.as_ref()?.slides[at])?;
        self.slides()?[at] = table;
        Some(())
    }
}
