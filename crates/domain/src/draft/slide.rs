//! A slide: a heading with its layout, a takeaway, items and notes.

use std::sync::LazyLock;

use regex::Regex;

use super::Checker;
use super::line::Line;
use super::markdown::{self, Node};
use crate::compose::evenly;
use crate::content::{Item, Layout, Show, Slide, Text};
use crate::facts::{Brief, Fact, Kind};
use crate::language::patterns::{caseless, pattern};

/// `{chart}` or `{chart: Sales}` ends a slide's heading.
pub(super) static LAYOUT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m) *\{ *([A-Za-z]+) *(?:[:：] *([^{}\n]*))?\} *$"));
static NOTES: LazyLock<Regex> = LazyLock::new(|| {
    caseless(r"(?m)^[> ]*(?:\*\*)?(?:(?:speaker )?notes?|备注|讲稿)(?:\*\*)?[:：](?:\*\*)?")
});

/// A slide as it was written.
#[derive(Default)]
struct Sketch {
    title: Line,
    is_cover: bool,
    layout: Option<Layout>,
    section: Line,
    lead: Vec<Line>,
    header: Vec<Line>,
    rows: Vec<Vec<Line>>,
    diagram: Option<Line>,
    notes: Line,
}

/// Each line is a block of its own, but for a table's rows and a diagram's.
fn spaced(markdown: &str) -> String {
    let (mut spaced, mut is_fenced, mut was_row) = (String::new(), false, false);
    for line in markdown.lines() {
        let is_row = line.trim_start().starts_with('|');
        spaced += if is_fenced || is_row && was_row { "\n" } else { "\n\n" };
        spaced += line;
        is_fenced ^= line.trim_start().starts_with("```");
        was_row = is_row;
    }
    spaced
}

/// `label | head | detail`, or `**label**: head`, or only a head.
fn cells(line: &Line) -> Vec<Line> {
    let cells = line.split('|');
    match line
        .bold
        .first()
        .filter(|label| cells.len() == 1 && label.start == 0 && label.end < line.text.len())
    {
        Some(label) => {
            let marks = [':', '：', ' ', '—', '-'];
            let rest = line.text[label.end..].trim_start_matches(marks).len();
            vec![
                Line::plain(line.text[label.clone()].trim_end_matches(marks)),
                line.slice(line.text.len() - rest..line.text.len()),
            ]
        }
        None if cells.len() == 1 => vec![Line::default(), line.clone()],
        None => cells,
    }
}

/// Exactly three cells. Further columns join the last, each under its heading.
fn three(row: &[Line], header: &[Line]) -> Vec<Line> {
    let named = |(at, cell): (usize, &Line)| match header.get(at) {
        Some(name) if row.len() > 3 && !cell.is_empty() => Line::joined([name, cell], ": "),
        _ => cell.clone(),
    };
    let rest: Vec<_> = row.iter().enumerate().skip(2).map(named).collect();
    let cell = |at: usize| row.get(at).cloned().unwrap_or_default();
    vec![cell(0), cell(1), Line::joined(&rest, " · ")]
}

impl Sketch {
    fn of(markdown: &str) -> Self {
        let (body, notes) = NOTES
            .find(markdown)
            .map_or((markdown, ""), |at| (&markdown[..at.start()], &markdown[at.end()..]));
        let mut sketch = Self::default();
        for node in markdown::parse(&spaced(body)) {
            match node {
                Node::Heading(level, line) if sketch.title.is_empty() => sketch.head(level, &line),
                Node::Paragraph(line) if sketch.is_cover && sketch.lead.is_empty() => {
                    sketch.lead = vec![Line::default(), line]
                }
                Node::Heading(_, line) | Node::Paragraph(line) => sketch.rows.push(cells(&line)),
                Node::Quote(lines) => lines
                    .iter()
                    .filter(|line| !line.text.starts_with("[!"))
                    .for_each(|line| sketch.add_lead(line)),
                Node::List { items, .. } => sketch.rows.extend(items.iter().map(cells)),
                Node::Table(mut rows) if !rows.is_empty() => {
                    sketch.header = rows.remove(0);
                    sketch.rows.extend(rows);
                }
                Node::Table(_) => {}
                Node::Mermaid(code) => sketch.diagram = Some(code),
            }
        }
        for node in markdown::parse(notes.trim()) {
            match node {
                Node::Heading(_, line) | Node::Paragraph(line) => sketch.notes.push(" ", &line),
                Node::List { items, .. } | Node::Quote(items) => {
                    sketch.notes.push(" ", &Line::joined(&items, " "))
                }
                Node::Table(_) | Node::Mermaid(_) => {}
            }
        }
        sketch
    }

    fn head(&mut self, level: usize, line: &Line) {
        (self.title, self.is_cover) = (line.clone(), level == 1);
        let Some(found) = LAYOUT.captures(&line.text) else { return };
        self.title = line.slice(0..found.get_match().start());
        self.section = Line::plain(found.get(2).map_or("", |section| section.as_str().trim()));
        self.layout = Some(match &*found[1].to_lowercase() {
            "summary" => Layout::Summary,
            "figures" => Layout::Figures,
            "chart" => Layout::Chart,
            "timeline" => Layout::Timeline,
            "comparison" => Layout::Comparison,
            "table" | "actions" => Layout::Table,
            _ => Layout::Points,
        });
    }

    fn add_lead(&mut self, line: &Line) {
        let mut cells = line.split('|');
        if cells.len() < 3 && self.lead.is_empty() {
            cells.insert(0, Line::default());
        }
        self.lead.extend(cells);
    }
}

/// The fact of a cell that holds one figure.
fn value_in<'b>(cell: &'b Text, brief: &'b Brief) -> Option<&'b Fact> {
    let facts = cell.spans(brief).filter_map(|span| span.fact);
    let mut values = facts.filter(|(fact, show)| *show != Show::Cite && fact.is_quantity());
    Some(values.next().filter(|_| values.next().is_none())?.0)
}

/// Bars are numbers in one unit.
fn suits(slide: &Slide, brief: &Brief) -> bool {
    let unit = |item: &Item| {
        let fact = value_in(&item.head, brief).filter(|fact| fact.number().is_some())?;
        Some(
            fact.unit
                .clone()
                .filter(|unit| !unit.chars().all(|c| c.is_ascii_lowercase() || c == ' ')),
        )
    };
    let units: Option<Vec<_>> = slide.items.iter().map(unit).collect();
    let is_comparable = units.is_some_and(|units| units.windows(2).all(|pair| pair[0] == pair[1]));
    match slide.layout {
        Layout::Chart if !is_comparable => false,
        Layout::Chart | Layout::Timeline | Layout::Comparison => {
            slide.layout.capacity().contains(&slide.items.len())
        }
        _ => true,
    }
}

/// A takeaway that has no place on its slide opens the notes.
fn said(takeaway: &Item, notes: Text) -> Text {
    let texts = takeaway.texts().into_iter().rev().filter(|text| !text.is_empty());
    texts.fold(notes, |notes, text| text.clone().then(Text::words(" ")).then(notes))
}

impl Checker<'_> {
    /// Items that do not suit their layout become a table, and too many become further slides.
    pub(super) fn slides(&mut self, id: &str, markdown: &str) -> Vec<Slide> {
        let sketch = Sketch::of(markdown);
        self.counts = vec![sketch.rows.len()];
        let rows = sketch.rows.iter().map(|row| three(row, &sketch.header));
        let rows: Vec<_> = [vec![sketch.title.clone()], three(&sketch.lead, &[])]
            .into_iter()
            .chain(rows)
            .collect();
        let mut checked = self.rows(&rows, &sketch.header).into_iter();
        let item = |cells: Vec<Text>| {
            let [label, head, detail] = <[Text; 3]>::try_from(cells).unwrap_or_default();
            Item { label, head, detail, facts: Vec::new() }
        };
        let title = checked.next().flatten().and_then(|mut cells| cells.pop()).unwrap_or_default();
        let mut slide = Slide {
            id: id.to_owned(),
            layout: sketch.layout.unwrap_or(if sketch.header.is_empty() {
                Layout::Points
            } else {
                Layout::Table
            }),
            section: self.plain(&sketch.section),
            title,
            lead: checked.next().flatten().map(item).unwrap_or_default(),
            items: checked.flatten().map(item).collect(),
            notes: self.line(&sketch.notes),
        };
        if sketch.is_cover {
            slide.layout = Layout::Cover;
            slide.items.truncate(*Layout::Cover.capacity().end());
            return vec![slide];
        } else if slide.title.is_empty() {
            slide.title = Text::words(&slide.section);
        }
        let process = sketch.diagram.as_ref().and_then(|code| self.process(&slide, code));
        if let Some(process) = &process {
            if slide.items.is_empty() {
                return vec![process.clone()];
            }
            slide.id += "-1";
        }
        let header: Vec<_> = sketch.header.iter().map(|name| self.plain(name)).collect();
        process.into_iter().chain(self.laid_out(slide, &header)).collect()
    }

    fn process(&mut self, slide: &Slide, code: &Line) -> Option<Slide> {
        let diagram = self.diagram("", code)?;
        let brief = &self.facts.brief;
        let cited =
            diagram.facts().chain(slide.facts()).filter_map(|id| brief.fact(id)?.sources.first());
        let mut sources: Vec<_> = cited.cloned().collect();
        sources.dedup_by(|a, b| a.message_id == b.message_id);
        let name = slide.title.plain(brief);
        let process = Fact {
            flow: Some(diagram.flow(brief)),
            sources,
            ..Fact::new(Kind::Process, &name, "", &name)
        };
        let known = brief.current().find(|own| own.flow == process.flow).map(|own| own.id.clone());
        let facts = vec![known.unwrap_or_else(|| self.facts.add(process))];
        let (lead, notes) =
            (Item { facts, ..Item::default() }, said(&slide.lead, slide.notes.clone()));
        Some(Slide { layout: Layout::Process, lead, items: Vec::new(), notes, ..slide.clone() })
    }

    fn laid_out(&self, mut slide: Slide, header: &[String]) -> Vec<Slide> {
        let brief = &self.facts.brief;
        let is_date = |cell| value_in(cell, brief).is_some_and(|fact| fact.kind == Kind::Date);
        if !suits(&slide, brief) {
            slide.layout = if header.is_empty() && slide.items.len() <= 4 {
                Layout::Points
            } else {
                Layout::Table
            };
        } else if slide.layout == Layout::Timeline
            && !slide.items.iter().all(|item| is_date(&item.head))
        {
            slide.items.iter_mut().for_each(|item| std::mem::swap(&mut item.label, &mut item.head));
        }
        let name = |at: usize| {
            Text::words(
                header.get(at).filter(|_| at < 2 || header.len() == 3).map_or("", String::as_str),
            )
        };
        match slide.layout {
            Layout::Table if !header.is_empty() => {
                let names =
                    Item { label: name(0), head: name(1), detail: name(2), facts: Vec::new() };
                slide.notes = said(&std::mem::replace(&mut slide.lead, names), slide.notes);
            }
            Layout::Table => slide.lead.label = Text::default(),
            Layout::Chart if slide.lead.label.is_empty() => slide.lead.label = name(1),
            _ => {}
        }
        let page = |(at, items): (usize, &[Item])| match at {
            0 => Slide { items: items.to_vec(), ..slide.clone() },
            _ => Slide {
                id: format!("{}-{}", slide.id, at + 1),
                items: items.to_vec(),
                notes: Text::default(),
                ..slide.clone()
            },
        };
        evenly(&slide.items, *slide.layout.capacity().end())
            .into_iter()
            .enumerate()
            .map(page)
            .collect()
    }
}
