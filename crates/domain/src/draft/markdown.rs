//! Reading a draft's Markdown, with the slips that writers make in links and bold words.

use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use regex::{Captures, Regex};

use super::line::{Line, Link};
use crate::language::is_han;
use crate::language::patterns::{pattern, patterns};

/// Links and bold words pass through the parser as these marks. CommonMark would refuse a space
/// between a link's ids, and `**结论：**` before a Chinese word.
const BOLD: char = '\u{e000}';
const OPEN: char = '\u{e001}';
const NUMBER: char = '\u{e002}';
const CLOSE: char = '\u{e003}';

static LINK: LazyLock<Regex> = LazyLock::new(|| {
    let id = r"(?:[mn][0-9]+|s[0-9]+\.[0-9]+)";
    let ids = format!("{id}(?:[-–,，、] ?{id})*");
    let link = r#"\[(?<words>(?:[^\[\]\\\n]|\\.)*)\][(（](?<ids>[^()（）"“”'\n]*)(?:["“”'](?<title>[^"“”'\n]*)["“”'])? *[)）]"#;
    let bare = format!(r" ?[\[(（【](?<bare>{ids})[\])）】]");
    pattern(&format!(r"(?<escaped>\\.)|{link}|{bare}|\*\*"))
});
patterns! { pattern:
    ADDRESS = "^(?:[a-z]+:|www\\.|/)";
}

pub(super) enum Node {
    Heading(usize, Line),
    Paragraph(Line),
    Quote(Vec<Line>),
    List {
        ordered: bool,
        items: Vec<Line>,
    },
    /// The first row is the header.
    Table(Vec<Vec<Line>>),
    Mermaid(Line),
}

/// Only a draft's very start can be front matter. Further down, `---` is a rule.
fn parser(markdown: &str) -> Parser<'_> {
    let mut options = Options::ENABLE_TABLES;
    options.set(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS, markdown.starts_with("---"));
    Parser::new_ext(markdown, options)
}

/// The top-level blocks, each as it was written.
pub(super) fn blocks(markdown: &str) -> Vec<&str> {
    let (mut blocks, mut depth) = (Vec::new(), 0_usize);
    for (event, range) in parser(markdown).into_offset_iter() {
        match event {
            Event::Start(tag) => {
                let is_shown = depth == 0 && !matches!(tag, Tag::MetadataBlock(_));
                blocks.extend(is_shown.then(|| markdown[range].trim_end()));
                depth += 1;
            }
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    blocks
}

fn marked(markdown: &str, links: &mut Vec<Link>) -> String {
    let markdown = markdown.replace([BOLD, OPEN, NUMBER, CLOSE], "");
    let mark = |found: &Captures| {
        let part = |name| found.name(name).map_or("", |part| part.as_str());
        let (words, ids) = (part("words").replace("**", &BOLD.to_string()), part("ids").trim());
        if found.name("escaped").is_some() {
            return found[0].to_owned();
        } else if &found[0] == "**" {
            return BOLD.to_string();
        } else if ADDRESS.is_match(ids) {
            return if words.is_empty() || words == ids {
                ids.to_owned()
            } else {
                format!("{words} ({ids})")
            };
        } else if !ids.is_empty() && !ids.contains(|c: char| c.is_ascii_digit()) {
            return found[0].to_owned();
        }
        let history = part("title").trim().strip_prefix("was");
        let formula = history.unwrap_or(part("title")).trim();
        let computes =
            formula.contains(|c: char| c.is_ascii_digit() || c == '(') || formula == "sum";
        links.push(Link {
            span: 0..0,
            ids: format!("{ids}{}", part("bare")),
            formula: computes.then(|| formula.to_owned()),
            is_history: history.is_some(),
        });
        format!("{OPEN}{words}{NUMBER}{}{CLOSE}", links.len() - 1)
    };
    LINK.replace_all(&markdown, mark).into_owned()
}

fn unmarked(marked: &str, links: &[Link]) -> Line {
    let (mut line, mut bold, mut opened) = (Line::default(), None, 0);
    let mut chars = marked.chars();
    while let Some(c) = chars.next() {
        let at = line.text.len();
        match c {
            BOLD => match bold.take() {
                Some(start) => line.bold.push(start..at),
                None => bold = Some(at),
            },
            OPEN => opened = at,
            NUMBER => {
                let number: String = chars.by_ref().take_while(|c| *c != CLOSE).collect();
                let link = number.parse().ok().and_then(|number: usize| links.get(number));
                line.links.extend(link.map(|link| Link { span: opened..at, ..link.clone() }));
                opened = at;
            }
            c if c.is_control() && c != '\n' => line.text.push(' '),
            c => line.text.push(c),
        }
    }
    line.trimmed()
}

/// The lines that a block's events add up to.
#[derive(Default)]
struct Gathered {
    rows: Vec<Vec<String>>,
    lines: Vec<String>,
    open: String,
    /// Whether the last line of the source has just ended.
    broke: bool,
}

impl Gathered {
    /// Nobody wraps Chinese by hand, and a line that opens in bold is a line of its own.
    fn add(&mut self, words: &str) {
        if std::mem::take(&mut self.broke) {
            let is_own = words.starts_with(BOLD) || self.open.chars().any(is_han);
            self.open.push(if is_own { '\n' } else { ' ' });
        }
        self.open.push_str(words);
    }

    fn end_line(&mut self) {
        self.broke = false;
        if !self.open.trim().is_empty() {
            self.lines.push(std::mem::take(&mut self.open));
        }
    }
}

pub(super) fn parse(markdown: &str) -> Vec<Node> {
    let mut links = Vec::new();
    let marked = marked(markdown, &mut links);
    let (mut nodes, mut tags, mut block) = (Vec::new(), Vec::new(), Gathered::default());
    for event in parser(&marked) {
        match event {
            Event::Start(tag) => {
                if matches!(tag, Tag::Item) {
                    block.end_line();
                }
                tags.push(tag);
            }
            Event::Text(words) | Event::Code(words) => block.add(&words),
            Event::Html(html) | Event::InlineHtml(html) if html.starts_with("<!--") => {}
            Event::InlineHtml(html) if html.starts_with("<br") => block.open.push('\n'),
            Event::Html(html) | Event::InlineHtml(html) => block.add(&html),
            Event::SoftBreak => block.broke = true,
            Event::HardBreak => block.open.push('\n'),
            Event::End(end) => {
                match end {
                    TagEnd::TableCell => block.lines.push(std::mem::take(&mut block.open)),
                    TagEnd::TableHead | TagEnd::TableRow => {
                        block.rows.push(std::mem::take(&mut block.lines))
                    }
                    TagEnd::Item | TagEnd::Paragraph => block.end_line(),
                    _ => {}
                }
                if let Some(tag) = tags.pop().filter(|_| tags.is_empty()) {
                    block.end_line();
                    nodes.extend(nodes_of(&tag, &std::mem::take(&mut block), &links));
                }
            }
            _ => {}
        }
    }
    nodes
}

fn nodes_of(tag: &Tag, block: &Gathered, links: &[Link]) -> Vec<Node> {
    let flat = |words: &String| unmarked(&words.replace('\n', " "), links);
    let lines = || block.lines.iter().map(flat);
    let each = || block.lines.iter().flat_map(|words| unmarked(words, links).split('\n'));
    vec![match tag {
        Tag::Heading { level, .. } => {
            Node::Heading(*level as usize, lines().next().unwrap_or_default())
        }
        Tag::BlockQuote(_) => Node::Quote(each().collect()),
        Tag::List(first) => Node::List { ordered: first.is_some(), items: lines().collect() },
        Tag::Table(_) => {
            Node::Table(block.rows.iter().map(|row| row.iter().map(flat).collect()).collect())
        }
        Tag::CodeBlock(CodeBlockKind::Fenced(language)) if language.trim() == "mermaid" => {
            Node::Mermaid(unmarked(&block.lines.concat(), links))
        }
        _ => return each().filter(|line| !line.is_empty()).map(Node::Paragraph).collect(),
    }]
}
