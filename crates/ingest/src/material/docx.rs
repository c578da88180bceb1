//! Word documents, as they read with tracked changes accepted and hidden text off.

use std::collections::{HashMap, HashSet};

use domain::material::{Omission, Unreadable};
use roxmltree::Node;

use super::drawing::{self, Links};
use super::grid::{Written, written_rows};
use super::package::{Element, Package, is_on, parse};
use super::runs::{RunStyle, RunText, Runs, drawn};
use super::text::{could_be_heading, numbered_level};
use super::{COLUMNS, Outcome, Parts, chart};

/// How far a style is followed to those that it is based on.
const STYLE_DEPTH: usize = 10;
/// What is anchored in a paragraph, and is no part of its line.
const ANCHORED: [&str; 7] =
    ["txbxContent", "chart", "relIds", "pic", "OLEObject", "oMath", "altChunk"];

#[derive(Clone, Copy, PartialEq)]
enum ParagraphRole {
    Heading(u8),
    /// A line of the table of contents, or a caption.
    Skipped,
}

/// By id.
struct Styles<'a>(HashMap<&'a str, Node<'a, 'a>>);

pub(super) fn read(package: &mut Package, main: &str, parts: &mut Parts) -> Outcome {
    let links = package.links(main)?;
    let mut part = |kind: &str| {
        package.related(main, kind).map(|text| text.unwrap_or_else(|| "<none/>".to_owned()))
    };
    let (styles, notes) = (part("styles")?, [part("footnotes")?, part("endnotes")?]);
    let (styles, text) = (parse(&styles)?, package.text(main)?);
    let listed = styles.root_element().all("style");
    let styles =
        Styles(listed.filter_map(|style| Some((style.value("styleId")?, style))).collect());
    let document = parse(&text)?;
    let body = document.root_element().at(&["body"]).ok_or(Unreadable::Corrupt)?;
    read_body(body, &styles, package, &links, parts)?;
    for (text, name) in notes.iter().zip(["footnoteReference", "endnoteReference"]) {
        let marks = styles.shown(body, &[name]);
        let cited: HashSet<_> = marks.into_iter().filter_map(|mark| mark.value("id")).collect();
        let notes = parse(text)?;
        for note in notes.root_element().children() {
            if note.value("id").is_some_and(|id| cited.contains(id)) {
                parts.block(None, &styles.run_text(note).text)?;
            }
        }
    }
    let has_pictures = || body.descendants().any(|node| node.name() == "blip");
    if parts.all.is_empty() && has_pictures() { Err(Unreadable::Scanned) } else { Ok(()) }
}

/// What is anchored in a block is read after it.
fn read_body<'a>(
    body: Node<'a, 'a>,
    styles: &Styles,
    package: &mut Package,
    links: &Links,
    parts: &mut Parts,
) -> Outcome {
    let mut unseen = within(body, &["p", "tbl", "altChunk"]);
    let is_styled =
        unseen.iter().any(|p| matches!(styles.role(*p), Some(ParagraphRole::Heading(1..))));
    unseen.reverse();
    while let Some(node) = unseen.pop() {
        match node.name() {
            "p" => read_paragraph(node, styles, is_styled, parts)?,
            "tbl" => {
                let rows = within(node, &["tr"]).into_iter().filter(|row| !is_deleted(*row));
                let rows = written_rows(rows.map(|row| cells(row, styles)).collect(), parts)?;
                parts.table(parts.next_block(), rows);
            }
            "chart" => chart::read(node, package, links, &Parts::next_block, parts)?,
            "relIds" => {
                let lines = drawing::diagram(node, package, links, parts)?;
                lines.iter().try_for_each(|line| parts.block(None, line))?;
            }
            "oMath" if !is_one_line(node) => parts.omit(Omission::Objects),
            _ => drawing::note_unread(node, parts.last_block(), package, links, parts),
        }
        unseen.extend(match node.name() {
            "p" | "tbl" => styles.shown(node, &ANCHORED).into_iter().rev(),
            "txbxContent" => within(node, &["p", "tbl"]).into_iter().rev(),
            _ => continue,
        });
    }
    Ok(())
}

fn read_paragraph(paragraph: Node, styles: &Styles, is_styled: bool, parts: &mut Parts) -> Outcome {
    let text = styles.line(paragraph).run_text().text;
    // Many people make a heading by hand: a short line, numbered or in bold.
    let by_hand = || {
        let is_boxed = paragraph.ancestors().any(|above| above.name() == "txbxContent");
        let is_bold = could_be_heading(&text) && !is_boxed && is_bold(paragraph);
        let bold = is_bold.then_some(!parts.all.is_empty());
        match is_styled {
            true => bold.filter(|later| !later).map(u8::from),
            false => numbered_level(&text).or(bold.map(u8::from)),
        }
    };
    let level = match styles.role(paragraph) {
        Some(ParagraphRole::Skipped) => return Ok(()),
        Some(ParagraphRole::Heading(level)) => Some(level),
        None => by_hand(),
    };
    parts.block(level, &text)
}

/// The outermost elements of these names, through content controls and insertions.
fn within<'a>(node: Node<'a, 'a>, names: &[&str]) -> Vec<Node<'a, 'a>> {
    let (mut found, mut unseen) = (Vec::new(), node.children().rev().collect::<Vec<_>>());
    while let Some(node) = unseen.pop() {
        match node.name() {
            name if names.contains(&name) => found.push(node),
            "del" | "moveFrom" | "Fallback" | "pPr" | "rt" | "txbxContent" => {}
            "oMath" if !is_one_line(node) => {}
            _ => unseen.extend(node.children().rev()),
        }
    }
    found
}

/// An equation with a fraction or a root would read as another.
fn is_one_line(equation: Node) -> bool {
    equation.children().all(|part| matches!(part.name(), "" | "r" | "sSup" | "sSub"))
}

fn is_deleted(row: Node) -> bool {
    row.at(&["trPr", "del"]).is_some()
}

fn is_bold(paragraph: Node) -> bool {
    let is_blank = |run: Node| run.all("t").all(|t| t.text().unwrap_or_default().trim().is_empty());
    within(paragraph, &["r"]).into_iter().all(|run| is_on(run.at(&["rPr", "b"])) || is_blank(run))
}

fn outline_level(holder: Node) -> Option<ParagraphRole> {
    let level: u8 = holder.at(&["pPr", "outlineLvl"])?.value("val")?.parse().ok()?;
    (level < 9).then(|| ParagraphRole::Heading(level + 1))
}

impl Styles<'_> {
    /// The ids of styles vary with the language, and the built-in names do not.
    fn role(&self, paragraph: Node) -> Option<ParagraphRole> {
        outline_level(paragraph).or_else(|| {
            let style = *self.0.get(paragraph.at(&["pPr", "pStyle"])?.value("val")?)?;
            let name = style.at(&["name"])?.value("val")?.to_lowercase();
            match name.strip_prefix("heading ").and_then(|level| level.parse().ok()) {
                Some(level) => Some(ParagraphRole::Heading(level)),
                None if name == "title" => Some(ParagraphRole::Heading(0)),
                None if name.starts_with("toc") || name == "caption" => {
                    Some(ParagraphRole::Skipped)
                }
                None => outline_level(style),
            }
        })
    }

    /// Reads a property of the run: its own, or else its style's, or else its paragraph's style's.
    fn property<T>(&self, run: Node, name: &'static str, read: fn(Node) -> T) -> Option<T> {
        let named = |holder: Option<Node>| self.0.get(holder?.value("val")?).copied();
        let paragraph = run.ancestors().find(|above| above.name() == "p");
        let own = [run.at(&["rPr", "rStyle"]), paragraph.and_then(|p| p.at(&["pPr", "pStyle"]))];
        let mut styles = own.into_iter().flat_map(|own| {
            std::iter::successors(named(own), |style| named(style.at(&["basedOn"])))
                .take(STYLE_DEPTH)
        });
        let inherited = || styles.find_map(|style| style.at(&["rPr", name])).map(read);
        run.at(&["rPr", name]).map(read).or_else(inherited)
    }

    fn has(&self, run: Node, name: &'static str) -> bool {
        self.property(run, name, |set| is_on(Some(set))) == Some(true)
    }

    fn setting(&self, run: Node) -> RunStyle {
        let height = self.property(run, "vertAlign", |set| RunStyle::new(false, set.value("val")));
        match run.parent().map(Element::name) {
            _ if self.has(run, "strike") || self.has(run, "dstrike") => RunStyle::Struck,
            Some("sup") => RunStyle::Raised,
            Some("sub") => RunStyle::Lowered,
            _ => height.unwrap_or_default(),
        }
    }

    /// Those that are in no hidden run.
    fn shown<'n>(&self, node: Node<'n, 'n>, names: &[&str]) -> Vec<Node<'n, 'n>> {
        let mut found = within(node, names);
        found.retain(|each| {
            !each.ancestors().any(|above| above.name() == "r" && self.has(above, "vanish"))
        });
        found
    }

    fn add_line(&self, paragraph: Node, runs: &mut Runs) {
        let names = ["t", "tab", "ptab", "br", "cr", "noBreakHyphen", "sym", "checkBox", "graphic"];
        for piece in self.shown(paragraph, &names) {
            let run = piece.ancestors().find(|above| above.name() == "r").unwrap_or(piece);
            let font = run.at(&["rPr", "rFonts"]).and_then(|fonts| fonts.value("ascii"));
            let font = piece.value("font").or(font).unwrap_or_default();
            let text = match piece.name() {
                "t" => piece.text().unwrap_or_default().chars().map(|c| drawn(font, c)).collect(),
                "sym" => {
                    let code =
                        piece.value("char").and_then(|hex| u32::from_str_radix(hex, 16).ok());
                    drawn(font, code.and_then(char::from_u32).unwrap_or(' ')).into()
                }
                "checkBox" => {
                    let is_ticked = is_on(piece.at(&["checked"]).or(piece.at(&["default"])));
                    if is_ticked { "☑" } else { "☐" }.to_owned()
                }
                "noBreakHyphen" => "-".to_owned(),
                "br" | "cr" => "\n".to_owned(),
                "graphic" => continue,
                _ => " ".to_owned(),
            };
            runs.push(&text, self.setting(run));
        }
    }

    fn line(&self, paragraph: Node) -> Runs {
        let mut runs = Runs::default();
        self.add_line(paragraph, &mut runs);
        runs
    }

    /// All the paragraphs of a cell or a note.
    fn run_text(&self, holder: Node) -> RunText {
        let mut runs = Runs::default();
        for paragraph in within(holder, &["p"]) {
            self.add_line(paragraph, &mut runs);
            runs.push("\n", RunStyle::Plain);
        }
        runs.run_text()
    }
}

fn cells(row: Node, styles: &Styles) -> Vec<Written> {
    let count = |node: Node, path: &[&'static str]| -> Option<usize> {
        Some(node.at(path)?.value("val")?.parse::<usize>().ok()?.min(COLUMNS))
    };
    let before = count(row, &["trPr", "gridBefore"]).unwrap_or(0);
    let mut cells = vec![Written::Own(RunText::default()); before];
    for cell in within(row, &["tc"]).into_iter().take(COLUMNS + 1) {
        let goes_on =
            |name| cell.at(&["tcPr", name]).is_some_and(|m| m.value("val") != Some("restart"));
        let (first, further) = match () {
            () if goes_on("vMerge") => (Written::WithAbove, Written::WithAbove),
            () if goes_on("hMerge") => (Written::WithLeft, Written::WithLeft),
            () => (Written::Own(styles.run_text(cell)), Written::WithLeft),
        };
        let span = count(cell, &["tcPr", "gridSpan"]).unwrap_or(1);
        cells.push(first);
        cells.extend(std::iter::repeat_n(further, span.saturating_sub(1)));
    }
    cells
}
