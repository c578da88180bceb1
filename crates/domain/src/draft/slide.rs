//! A slide: a heading with its layout, a list or a table, a takeaway and notes.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::line::Line;
use super::markdown::{self, Node};
use super::{Checker, Problem};
use crate::compose::evenly;
use crate::content::{Exhibit, Item, Layout, Needs, Show, Slide, Text};
use crate::facts::{Brief, Fact, FactId, Kind};
use crate::language::patterns::{caseless, pattern};
use crate::review::Fault;

/// `{chart}` or `{chart: Sales}` ends a slide's heading.
pub(super) static LAYOUT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m) *\{ *([A-Za-z]+) *(?:[:：] *([^{}\n]*))?\} *$"));
static NOTES: LazyLock<Regex> = LazyLock::new(|| {
    caseless(r"(?m)^[> ]*(?:\*\*)?(?:(?:speaker )?notes?|备注|讲稿)(?:\*\*)?[:：](?:\*\*)?")
});

static PICTURE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^[-> ]*!\[([^\n]*)\][(（]([^()（）\n]+)[)）] *$"));

const MOST_COLUMNS: usize = 8;
const FEWEST_ROWS: usize = 3;

/// A slide as it was written.
#[derive(Default)]
struct Sketch {
    title: Line,
    is_cover: bool,
    layout: Option<Layout>,
    section: Line,
    lead: Vec<Line>,
    paragraphs: Vec<Line>,
    /// The paragraphs too, in their places.
    list: Vec<Vec<Line>>,
    header: Vec<Line>,
    rows: Vec<Vec<Line>>,
    diagram: Option<Line>,
    /// Its description and its name.
    picture: Option<(Line, String)>,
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

/// At most `most` cells. Further ones join the last, each under its heading.
fn narrowed(row: &[Line], header: &[Line], most: usize) -> Vec<Line> {
    let named = |(at, cell): (usize, &Line)| match header.get(at) {
        Some(name) if !cell.is_empty() => Line::joined([name, cell], ": "),
        _ => cell.clone(),
    };
    if row.len() <= most {
        return row.to_vec();
    }
    let rest: Vec<_> = row.iter().enumerate().skip(most - 1).map(named).collect();
    [&row[..most - 1], &[Line::joined(&rest, " · ")]].concat()
}

/// The words before a closing `{layout}`, and that layout.
pub(super) fn marked_layout(line: &Line) -> (Line, Option<Layout>) {
    let Some(found) = LAYOUT.captures(&line.text) else { return (line.clone(), None) };
    (line.slice(0..found.get_match().start()), Layout::named(&found[1]))
}

fn is_bold(line: &Line) -> bool {
    !line.text.is_empty()
        && line.bold.iter().map(|span| span.len()).sum::<usize>() == line.text.len()
}

/// Each title and each sentence of a list that an earlier slide has. A summary may repeat.
pub(super) fn repeats(slides: &[Slide], brief: &Brief) -> Vec<Problem> {
    const SHORTEST: usize = 24;
    let (mut seen, mut problems) = (HashMap::new(), Vec::new());
    for slide in
        slides.iter().filter(|slide| !matches!(slide.layout, Layout::Cover | Layout::Summary))
    {
        let points = slide.items.iter().filter(|_| slide.columns.is_empty()).chain([&slide.lead]);
        let points =
            points.map(|item| item.head.plain(brief)).filter(|words| words.len() >= SHORTEST);
        // A passage that goes on over several slides keeps its title.
        let passage = slide.id.split('-').next();
        for words in points.chain([slide.title.plain(brief)]) {
            if *seen.entry(words.clone()).or_insert(passage) != passage {
                problems.push(Problem {
                    passage: slide.id.clone(),
                    ..Problem::new(Fault::Repeated, &words)
                });
            }
        }
    }
    problems
}

/// Each list or table that would leave its page half empty.
pub fn sparse(slides: &[Slide]) -> impl Iterator<Item = Problem> {
    let is_sparse = |slide: &&Slide| {
        let is_plain = matches!(
            slide.layout,
            Layout::Points | Layout::Table | Layout::Status | Layout::Closing
        );
        is_plain && slide.items.len() + slide.aside.len() < FEWEST_ROWS
    };
    let problem =
        |slide: &Slide| Problem { passage: slide.id.clone(), ..Problem::new(Fault::Sparse, "") };
    slides.iter().filter(is_sparse).map(problem)
}

impl Sketch {
    fn of(markdown: &str) -> Self {
        let (body, notes) = NOTES
            .find(markdown)
            .map_or((markdown, ""), |at| (&markdown[..at.start()], &markdown[at.end()..]));
        let picture = PICTURE.captures(body).map(|found| {
            let described = match markdown::parse(&found[1]).pop() {
                Some(Node::Paragraph(line)) => line,
                _ => Line::default(),
            };
            (described, found[2].trim().to_owned())
        });
        let mut sketch = Self { picture, ..Self::default() };
        for node in markdown::parse(&spaced(&PICTURE.replace_all(body, ""))) {
            match node {
                Node::Heading(level, line) if sketch.title.is_empty() => sketch.head(level, &line),
                Node::Paragraph(line) if sketch.is_cover && sketch.lead.is_empty() => {
                    sketch.lead = vec![Line::default(), line]
                }
                Node::Heading(_, line) | Node::Paragraph(line) => {
                    sketch.list.push(cells(&line));
                    sketch.paragraphs.push(line);
                }
                Node::Quote(lines) => lines
                    .iter()
                    .filter(|line| !line.text.starts_with("[!"))
                    .for_each(|line| sketch.add_lead(line)),
                Node::List { items, .. } => sketch.list.extend(items.iter().map(cells)),
                Node::Table(mut rows) if rows.first().is_some_and(|header| !header.is_empty()) => {
                    sketch.header = rows.remove(0);
                    sketch.header[0] = marked_layout(&sketch.header[0]).0;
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
        self.layout = Layout::named(&found[1]).filter(|layout| *layout != Layout::Process);
    }

    fn layout(&self) -> Layout {
        match self.layout {
            _ if self.is_cover => Layout::Cover,
            None | Some(Layout::Points | Layout::Picture) if self.picture.is_some() => {
                Layout::Picture
            }
            Some(Layout::Picture) => Layout::Points,
            Some(layout) => layout,
            None if self.header.is_empty() => Layout::Points,
            None => Layout::Table,
        }
    }

    /// Returns what stands beside the rows. A line over a table names it, and a list beside one is its
    /// aside. A layout for lists takes both as its items.
    fn sort_out(&mut self) -> Vec<Vec<Line>> {
        let mut list = std::mem::take(&mut self.list);
        self.lead.resize(self.lead.len().max(3), Line::default());
        if let Some(name) =
            self.paragraphs.first().filter(|_| !self.header.is_empty() && self.lead[0].is_empty())
        {
            list.retain(|item| *item != cells(name));
            self.lead[0] = Line { bold: Vec::new(), ..name.clone() };
        }
        self.take_caption(&mut list);
        let most = match self.layout().needs() {
            Needs::Items(most) => most,
            _ if self.header.is_empty() => MOST_COLUMNS,
            _ => {
                self.rows =
                    self.rows.iter().map(|row| narrowed(row, &self.header, MOST_COLUMNS)).collect();
                if self.header.len() > MOST_COLUMNS {
                    self.header.splice(MOST_COLUMNS - 1.., [Line::default()]);
                }
                self.lead = narrowed(&self.lead, &[], 3);
                return list.iter().map(|item| narrowed(item, &[], 3)).collect();
            }
        };
        let rows = self.rows.iter().map(|row| narrowed(row, &self.header, most));
        self.rows = list.iter().map(|item| narrowed(item, &[], most)).chain(rows).collect();
        self.lead = narrowed(&self.lead, &[], if most == MOST_COLUMNS { 3 } else { most });
        Vec::new()
    }

    /// A line over a drawn list is none of its items, so it joins the takeaway.
    fn take_caption(&mut self, list: &mut Vec<Vec<Line>>) {
        let layout = self.layout();
        let is_drawn = matches!(layout.needs(), Needs::Items(_))
            && !matches!(layout, Layout::Cover | Layout::Points | Layout::Picture);
        if let [caption] = &self.paragraphs[..]
            && is_drawn
            && list.len() > 2
            && !caption.text.contains('|')
            && list[0] == cells(caption)
        {
            list.remove(0);
            let last = self.lead.iter().rposition(|cell| !cell.is_empty()).unwrap_or(1);
            self.lead[last].push(" ", caption);
        }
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

impl Checker<'_> {
    /// Items that do not suit their layout become a table, and too many become further slides.
    pub(super) fn slides(&mut self, id: &str, markdown: &str) -> Vec<Slide> {
        let mut sketch = Sketch::of(markdown);
        let (aside, layout) = (sketch.sort_out(), sketch.layout());
        self.counts = vec![sketch.rows.len(), aside.len(), sketch.header.len().saturating_sub(1)];
        self.counts.retain(|count| *count > 0);
        let is_list = matches!(layout.needs(), Needs::Items(_));
        if let Some((described, _)) = sketch.picture.as_ref().filter(|_| layout == Layout::Picture)
        {
            sketch.lead[0] = described.clone();
        }
        // An exhibit's name outlives its takeaway.
        let name = if is_list { Line::default() } else { std::mem::take(&mut sketch.lead[0]) };
        let opening = [vec![sketch.title.clone()], vec![name], sketch.lead.clone()];
        let mut checked = self
            .mixed_rows(&[(&opening, &[]), (&sketch.rows, &sketch.header), (&aside, &[])])
            .into_iter();
        let [title, name] = [(); 2].map(|()| {
            checked.next().flatten().and_then(|mut cells| cells.pop()).unwrap_or_default()
        });
        let mut lead = checked.next().flatten().map(Item::of).unwrap_or_default();
        if !is_list {
            lead.label = name;
        }
        let rows = sketch.rows.iter().zip(checked.by_ref());
        let items =
            rows.filter_map(|(written, cells)| Some(self.item(layout, written, cells?))).collect();
        let mut slide = Slide {
            section: self.plain(&sketch.section),
            title,
            lead,
            columns: sketch
                .header
                .iter()
                .filter(|_| !is_list)
                .map(|name| self.line(name))
                .collect(),
            items,
            aside: checked.flatten().map(Item::of).collect(),
            notes: self.line(&sketch.notes),
            ..Slide::new(id, layout)
        };
        if let Some((_, name)) =
            sketch.picture.filter(|_| matches!(layout, Layout::Picture | Layout::Cover))
        {
            slide.lead.facts.extend(self.picture(&name));
            if slide.lead.facts.is_empty() && !slide.drop_picture() {
                return Vec::new();
            }
        }
        if sketch.is_cover {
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
        process.into_iter().chain(self.laid_out(slide)).collect()
    }

    /// By its own name, or by its file's.
    fn picture(&mut self, name: &str) -> Option<FactId> {
        let is_named = |fact: &&Fact| {
            fact.picture.is_some() && (fact.subject == name || fact.speaker() == name)
        };
        if let Some(known) = self.facts.brief.facts.iter().find(is_named) {
            return Some(known.id.clone());
        }
        let offered = self.corpus.pictures.iter().find(is_named);
        self.problems.extend(offered.is_none().then(|| Problem::new(Fault::NoSuchMessage, name)));
        Some(self.facts.add(offered?.clone()))
    }

    /// A reference has no style, so bold that was written on one moves to the row's name.
    fn item(&self, layout: Layout, written: &[Line], cells: Vec<Text>) -> Item {
        let mut item = Item::of(cells);
        if written.iter().take(2).any(is_bold) && !item.is_highlighted() {
            let name = if layout == Layout::Timeline { &mut item.head } else { &mut item.label };
            *name = name.highlighted(&self.facts.brief);
        }
        item
    }

    /// Reports a table that cannot be drawn in its layout.
    pub(super) fn suits(&mut self, slide: &Slide) -> bool {
        let Err(why) = Exhibit::of(slide, &self.facts.brief).check(slide.layout) else {
            return true;
        };
        let (name, why) = (slide.layout.names().first().unwrap_or(&""), serde_json::json!(why));
        self.problems
            .push(Problem::new(Fault::Unsuited, name).instead(why.as_str().unwrap_or_default()));
        false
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
        let lead = Item { facts, ..slide.lead.clone() };
        Some(Slide {
            section: slide.section.clone(),
            title: slide.title.clone(),
            lead,
            notes: slide.notes.clone(),
            ..Slide::new(&slide.id, Layout::Process)
        })
    }

    fn laid_out(&mut self, mut slide: Slide) -> Vec<Slide> {
        if slide.layout == Layout::Picture && slide.items.is_empty() {
            return vec![slide];
        } else if slide.items.is_empty() {
            (slide.items, slide.columns) = (std::mem::take(&mut slide.aside), Vec::new());
        }
        let suits = match slide.layout {
            layout if layout.is_chart() => self.suits(&slide),
            Layout::Timeline | Layout::Comparison => {
                slide.layout.capacity().contains(&slide.items.len())
            }
            layout => slide.items.len() >= *layout.capacity().start(),
        };
        let brief = &self.facts.brief;
        let is_date = |cell| value_in(cell, brief).is_some_and(|fact| fact.kind == Kind::Date);
        if slide.layout == Layout::Features && !suits {
            slide.layout = Layout::Points;
            slide.items.iter_mut().for_each(|item| item.more.clear());
        } else if !suits {
            let is_short =
                slide.items.len() <= 4 && slide.items.iter().all(|item| item.more.is_empty());
            slide.layout =
                if slide.columns.is_empty() && is_short { Layout::Points } else { Layout::Table };
        } else if slide.layout == Layout::Timeline
            && !slide.items.iter().all(|item| is_date(&item.head))
        {
            slide.items.iter_mut().for_each(|item| std::mem::swap(&mut item.label, &mut item.head));
        }
        // With no headings, a table's lead would be taken for them.
        if slide.layout == Layout::Table && slide.columns.is_empty() {
            slide.lead.label = Text::default();
        }
        let page = |(at, items): (usize, &[Item])| match at {
            0 => Slide { items: items.to_vec(), ..slide.clone() },
            _ => Slide {
                id: format!("{}-{}", slide.id, at + 1),
                items: items.to_vec(),
                aside: Vec::new(),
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
