//! Content as a draft again, for an editor to read or a person to change.

use super::Corpus;
use crate::content::{Body, Diagram, DiagramKind, Item, Layout, NodeShape, Run, Show, Slide, Text};
use crate::facts::{Brief, Fact, Status};

/// The most records that one link names, unless a formula needs more.
const IDS: usize = 3;

pub(super) struct Printer<'a> {
    pub brief: &'a Brief,
    pub corpus: &'a Corpus,
}

pub(super) fn escaped(words: &str) -> String {
    let mut escaped = String::new();
    for c in words.chars() {
        escaped.extend("\\*[]|`<".contains(c).then_some('\\'));
        escaped.push(if c == '\n' { ' ' } else { c });
    }
    escaped
}

pub(super) fn table(header: &[String], rows: &[Vec<String>]) -> String {
    let rule = vec!["-".to_owned(); header.len()];
    let lines = [header, &rule].into_iter().chain(rows.iter().map(Vec::as_slice));
    lines.map(|cells| format!("| {} |", cells.join(" | "))).collect::<Vec<_>>().join("\n")
}

/// A layout that only code makes is printed as the nearest that a writer can ask for.
fn name_of(layout: Layout) -> &'static str {
    let nearest =
        if matches!(layout, Layout::Actions | Layout::Sources) { "table" } else { "points" };
    layout.names().first().unwrap_or(&nearest)
}

fn list(rows: &[Vec<String>]) -> String {
    let item =
        |cells: &Vec<String>| format!("- {}", cells.join(" | ").trim_end_matches([' ', '|']));
    rows.iter().map(item).collect::<Vec<_>>().join("\n")
}

impl Printer<'_> {
    fn ids(&self, fact: &Fact) -> String {
        let mut ids: Vec<_> = fact
            .sources
            .iter()
            .filter_map(|source| self.corpus.alias(&source.message_id))
            .collect();
        ids.dedup();
        let formula = self.brief.base_of(fact).formula.as_ref();
        ids.truncate(if formula.is_some() { usize::MAX } else { IDS });
        ids.join(",")
    }

    fn reference(&self, fact: &Fact, show: Show) -> String {
        let (words, ids) = (escaped(&Text::of(fact, show).plain(self.brief)), self.ids(fact));
        let formula = self.brief.base_of(fact).formula.as_ref();
        let is_old =
            |id: &String| self.brief.fact(id).is_some_and(|fact| fact.status == Status::Superseded);
        let is_history = show == Show::Was
            || formula.is_some_and(|formula| formula.operands.iter().flatten().any(is_old));
        let title =
            [is_history.then_some("was"), formula.map(|formula| formula.expression.as_str())];
        let title = title.into_iter().flatten().collect::<Vec<_>>().join(" ");
        match show {
            _ if ids.is_empty() => words,
            Show::Value | Show::Was if !title.is_empty() => format!("[{words}]({ids} \"{title}\")"),
            Show::Value | Show::Owner => format!("[{words}]({ids})"),
            _ => format!("{words}[]({ids})"),
        }
    }

    pub fn text(&self, text: &Text) -> String {
        let mut printed = String::new();
        for run in text.joined().0 {
            let words = match &run {
                Run::Words(words) => escaped(words),
                Run::Bold { bold } => format!("**{}**", escaped(bold)),
                Run::Fact { fact, show } => self
                    .brief
                    .fact(fact)
                    .map(|fact| self.reference(fact, *show))
                    .unwrap_or_default(),
            };
            // Citations in a row are one link.
            let follows_one = printed.rsplit_once("[](").is_some_and(|(_, ids)| {
                ids.find(')') == ids.len().checked_sub(1) && !ids.is_empty()
            });
            match words.strip_prefix("[](").filter(|_| follows_one) {
                Some(ids) => printed.replace_range(printed.len() - 1.., &format!(",{ids}")),
                None => printed += &words,
            }
        }
        printed
    }

    /// A diagram is a passage of its own.
    pub fn body(&self, body: &Body) -> String {
        let list = |mark: &str, items: &[Text]| {
            items
                .iter()
                .map(|item| format!("{mark} {}", self.text(item)))
                .collect::<Vec<_>>()
                .join("\n")
        };
        match body {
            Body::Paragraph(text) => self.text(text),
            Body::Subheading(text) => format!("### {}", self.text(text)),
            Body::Callout(text) => format!("> {}", self.text(text)),
            Body::Suggestion(text) => format!("> [!TIP]\n> {}", self.text(text)),
            Body::Bullets(items) => list("-", items),
            Body::Steps(items) => list("1.", items),
            Body::Table { header, rows, chart } => {
                let rows: Vec<_> = rows
                    .iter()
                    .map(|row| row.iter().map(|cell| self.text(cell)).collect())
                    .collect();
                let mut header: Vec<_> = header.iter().map(|name| escaped(name)).collect();
                if let Some((first, chart)) = header.first_mut().zip(*chart) {
                    *first += &format!(" {{{}}}", name_of(chart));
                }
                table(&header, &rows)
            }
            Body::Diagram(_) => String::new(),
        }
    }

    pub fn diagram(&self, diagram: &Diagram) -> String {
        // Mermaid has no escapes, and a quotation mark ends a label.
        let words =
            |text: &Text| self.text(text).replace('\\', "").replace(" \"", " “").replace('"', "”");
        let key = |id: &str| {
            let own = id.strip_prefix(&diagram.id).filter(|own| !own.is_empty()).unwrap_or(id);
            own.replace(|c: char| !c.is_alphanumeric(), "_")
        };
        let mut lines = vec!["```mermaid".to_owned()];
        if !diagram.title.is_empty() {
            lines.push(format!("---\ntitle: {}\n---", words(&diagram.title)));
        }
        lines.push(
            match diagram.kind {
                DiagramKind::Timeline => "timeline",
                DiagramKind::Gantt => "gantt",
                DiagramKind::Flow => "flowchart TD",
                DiagramKind::Architecture => "flowchart TD\n%% architecture",
                DiagramKind::Ownership => "flowchart LR\n%% owners",
                DiagramKind::MindMap => "flowchart LR\n%% mindmap",
            }
            .to_owned(),
        );
        for node in &diagram.nodes {
            let (label, detail) = (words(&node.label), words(&node.detail));
            let both =
                if detail.is_empty() { label.clone() } else { format!("{label}<br>{detail}") };
            lines.extend(
                node.lane.iter().map(|lane| format!("subgraph \"{}\"", words(&Text::words(lane)))),
            );
            lines.push(match node.shape {
                _ if matches!(diagram.kind, DiagramKind::Timeline | DiagramKind::Gantt) => {
                    format!("{label} : {detail}")
                }
                NodeShape::Step => format!("{}[\"{both}\"]", key(&node.id)),
                NodeShape::Decision => format!("{}{{\"{both}\"}}", key(&node.id)),
                NodeShape::Person => format!("{}((\"{both}\"))", key(&node.id)),
            });
            lines.extend(node.lane.iter().map(|_| "end".to_owned()));
        }
        for edge in diagram
            .edges
            .iter()
            .filter(|_| !matches!(diagram.kind, DiagramKind::Timeline | DiagramKind::Gantt))
        {
            let label = edge.label.as_ref().map(|label| format!("|{label}|")).unwrap_or_default();
            lines.push(format!("{} -->{label} {}", key(&edge.from), key(&edge.to)));
        }
        lines.join("\n") + "\n```"
    }

    pub fn slide(&self, slide: &Slide) -> String {
        let (layout, lead) = (slide.layout, &slide.lead);
        let name = name_of(layout);
        let section =
            if slide.section.is_empty() { String::new() } else { format!(": {}", slide.section) };
        let mut parts = vec![match layout {
            Layout::Cover => format!("# {}\n\n{}", self.text(&slide.title), self.text(&lead.head)),
            _ => format!("## {} {{{name}{section}}}", self.text(&slide.title)),
        }];
        let mut lead = lead.clone();
        if let Some(picture) = slide.picture(self.brief) {
            parts.push(format!(
                "![{}]({})",
                self.text(&std::mem::take(&mut lead.label)),
                picture.name
            ));
        }
        // As a writer names a table. A name that Markdown could misread stays in the takeaway's line.
        let name = self.text(&lead.label);
        if !slide.columns.is_empty() && name.starts_with(char::is_alphabetic) {
            parts.push(name);
            lead.label = Text::default();
        }
        let lead = &lead;
        let rows: Vec<_> = slide.items.iter().map(|item| self.cells(layout, item)).collect();
        let has_lead = lead.texts().iter().any(|text| !text.is_empty());
        let cells = |item: &Item| match item
            .texts()
            .into_iter()
            .map(|text| self.text(text))
            .collect::<Vec<_>>()
        {
            cells if cells.iter().filter(|cell| !cell.is_empty()).eq([&cells[1]]) => {
                cells[1].replace("\\|", "｜")
            }
            cells => cells.join(" | "),
        };
        let takeaway = (has_lead && layout != Layout::Cover).then(|| format!("> {}", cells(lead)));
        let process = lead
            .facts
            .first()
            .and_then(|id| self.brief.fact(id))
            .and_then(|fact| Some((fact, fact.flow.as_ref()?)));
        if let Some((fact, flow)) = process {
            let mut diagram =
                Diagram { title: Text::default(), ..Diagram::of_flow(String::new(), fact, flow) };
            diagram
                .nodes
                .iter_mut()
                .take(1)
                .for_each(|first| first.label.0.extend(Text::of(fact, Show::Cite).0));
            parts.extend(takeaway.into_iter().chain([self.diagram(&diagram)]));
        } else if !slide.columns.is_empty() {
            let header: Vec<_> = slide.columns.iter().map(|name| self.text(name)).collect();
            let rows: Vec<_> =
                rows.iter().map(|row| row[..header.len().min(row.len())].to_vec()).collect();
            let aside: Vec<_> = slide.aside.iter().map(|item| self.cells(layout, item)).collect();
            parts.extend([table(&header, &rows), list(&aside)].into_iter().chain(takeaway));
        } else if layout == Layout::Table && !lead.label.is_empty() {
            parts.push(table(&self.cells(layout, lead), &rows));
        } else {
            parts.extend(takeaway.into_iter().chain([list(&rows)]));
        }
        parts.extend(
            (!slide.notes.is_empty()).then(|| format!("Notes: {}", self.text(&slide.notes))),
        );
        parts.retain(|part| !part.is_empty());
        parts.join("\n\n").trim_end().to_owned()
    }

    /// With the values that the layout draws from the item's facts.
    fn cells(&self, layout: Layout, item: &Item) -> Vec<String> {
        let cell = |text: &Text| self.text(text).replace("\\|", "｜");
        let [mut label, mut head, detail] = [&item.label, &item.head, &item.detail].map(cell);
        let fact = item.facts.first().and_then(|id| self.brief.fact(id));
        match fact {
            Some(fact) if layout == Layout::Actions => {
                let due = fact
                    .due
                    .as_deref()
                    .and_then(|id| self.brief.fact(id))
                    .map(|due| self.reference(due, Show::Value));
                let owner = fact.owner.as_ref().map(|_| self.reference(fact, Show::Owner));
                return vec![
                    head,
                    owner.unwrap_or_default(),
                    due.into_iter().chain([detail]).collect::<Vec<_>>().join(" "),
                ];
            }
            Some(fact) if head.is_empty() => head = self.reference(fact, Show::Value),
            Some(fact) if item.head.facts().next().is_none() => {
                head += &self.reference(fact, Show::Cite)
            }
            _ => {}
        }
        if layout == Layout::Timeline {
            std::mem::swap(&mut label, &mut head);
        }
        [label, head, detail].into_iter().chain(item.more.iter().map(cell)).collect()
    }
}
