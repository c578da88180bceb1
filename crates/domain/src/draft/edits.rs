//! An editor's reply: directives that each begin with `@@`, or `OK`.

use std::ops::Range;

use super::manuscript::Passage;
use super::{Draft, Manuscript};
use crate::content::Deliverable;
use crate::edit::{Edit, Op};

#[derive(Debug, Default)]
pub struct Edits {
    changes: Vec<Change>,
    /// Changes to the brief and to the look, which code makes.
    pub settings: Vec<Edit>,
    /// Why a part of an instruction was not carried out.
    pub refusals: Vec<String>,
}

#[derive(Debug)]
struct Change {
    /// Handles such as `b3`, `b3-b7` and `deck`.
    target: String,
    action: Action,
}

#[derive(Debug)]
enum Action {
    Fix { old: String, new: String },
    Replace(String),
    After(String),
    Delete,
    MoveAfter(String),
}

/// Each `-` line is words to find, and the `+` line under it what they become. A table's further rows
/// may come with no mark.
fn fixes(body: &[&str]) -> Vec<Action> {
    let mut runs: Vec<(char, Vec<&str>)> = Vec::new();
    for line in body {
        let words = line.get(1..).map(|rest| rest.strip_prefix(' ').unwrap_or(rest));
        match (line.chars().next().zip(words), runs.last_mut()) {
            (Some(('|', _)), Some((_, run))) => run.push(line),
            (Some((mark, words)), Some((last, run))) if mark == *last => run.push(words),
            (Some((mark @ ('-' | '+'), words)), _) => runs.push((mark, vec![words])),
            _ => runs.push((' ', Vec::new())),
        }
    }
    runs.retain(|(mark, _)| *mark != ' ');
    let fix = |(at, (mark, old)): (usize, &(char, Vec<&str>))| {
        let new = runs.get(at + 1).filter(|(mark, _)| *mark == '+').map(|(_, new)| new.join("\n"));
        (*mark == '-').then(|| Action::Fix { old: old.join("\n"), new: new.unwrap_or_default() })
    };
    runs.iter().enumerate().filter_map(fix).collect()
}

impl Edits {
    /// `None` for a reply that is neither. Of one that `is_cut` off, the last directive is left out.
    pub fn read(reply: &str, is_cut: bool) -> Option<Self> {
        let mut lines: Vec<_> = reply.trim().lines().collect();
        if lines.first().is_some_and(|first| first.starts_with("```")) {
            lines.remove(0);
            lines.pop_if(|last| last.trim() == "```");
        }
        let mut parts: Vec<_> = lines
            .chunk_by(|_, next| !next.starts_with("@@"))
            .filter(|part| part[0].starts_with("@@"))
            .collect();
        parts.pop_if(|_| is_cut);
        let mut edits = Self::default();
        let understood = parts.into_iter().filter(|part| edits.add(part[0], &part[1..])).count();
        let approves = lines.iter().any(|line| {
            line.trim_matches(|c: char| !c.is_alphanumeric()).eq_ignore_ascii_case("ok")
        });
        (understood > 0 || approves).then_some(edits)
    }

    fn add(&mut self, directive: &str, body: &[&str]) -> bool {
        let directive = directive.trim_matches(['@', ' ']);
        let (verb, rest) = directive.split_once(' ').unwrap_or((directive, ""));
        let (first, words) = rest.trim().split_once(' ').unwrap_or((rest.trim(), ""));
        let text = body.join("\n").trim().to_owned();
        let mut change =
            |target: &str, action| self.changes.push(Change { target: target.to_owned(), action });
        let mut set =
            |op, id: &str, words: &str| self.settings.push(Edit::new(op, id, words.trim()));
        match &*verb.to_lowercase() {
            "fix" => fixes(body).into_iter().for_each(|fix| change(first, fix)),
            "replace" if !text.is_empty() => change(first, Action::Replace(text)),
            "after" if !text.is_empty() => change(first, Action::After(text)),
            "delete" => rest
                .split([' ', ','])
                .filter(|target| !target.is_empty())
                .for_each(|target| change(target, Action::Delete)),
            "move" => change(
                first,
                Action::MoveAfter(words.rsplit(' ').next().unwrap_or_default().to_owned()),
            ),
            "value" => set(Op::Value, first, words),
            "raise" => set(Op::Raise, first, words),
            "lower" => set(Op::Lower, first, words),
            "owner" => set(Op::Assign, first, words),
            "theme" => set(Op::Theme, "", first),
            "cannot" => self.refusals.push(format!("{rest} {text}").trim().to_owned()),
            _ => return false,
        }
        true
    }

    pub fn changes_text(&self) -> bool {
        !self.changes.is_empty()
    }
}

impl Manuscript {
    /// Returns how many changes named no passage, or words that are not there.
    pub fn apply(&mut self, edits: &Edits) -> usize {
        let missed = edits.changes.iter().filter(|change| self.change(change).is_none()).count();
        self.passages.retain(|passage| !passage.markdown.is_empty());
        self.renumber();
        missed
    }

    fn span(&self, target: &str) -> Option<Range<usize>> {
        let names = |passage: &Passage, name: &str| {
            let whole = match passage.deliverable {
                Deliverable::Document => "document",
                Deliverable::Deck => "deck",
                Deliverable::Diagram => "diagram",
            };
            passage.handle == name && !name.is_empty() || whole == name
        };
        let (first, last) = target.split_once(['-', '–']).unwrap_or((target, target));
        let start = self.passages.iter().position(|passage| names(passage, first))?;
        let end = self.passages.iter().rposition(|passage| names(passage, last))?;
        (start <= end && self.passages[start].deliverable == self.passages[end].deliverable)
            .then_some(start..end + 1)
    }

    fn change(&mut self, Change { target, action }: &Change) -> Option<()> {
        if let Action::Fix { old, new } = action {
            let holds = |at: &usize| {
                !old.trim().is_empty() && self.passages[*at].markdown.contains(old.trim())
            };
            let at = self.span(target).unwrap_or_default().find(holds).or_else(|| {
                let mut all = (0..self.passages.len()).filter(holds);
                all.next().filter(|_| all.next().is_none())
            })?;
            let markdown = &self.passages[at].markdown;
            // Taking out a whole row must leave no blank line, which would end its table.
            let line = format!("\n{}", old.trim());
            let fixed = match new.trim() {
                "" if markdown.contains(&format!("{line}\n")) => markdown.replacen(&line, "", 1),
                new => markdown.replacen(old.trim(), new, 1),
            };
            self.rewrite(at..at + 1, &fixed);
            return Some(());
        }
        let span = self.span(target)?;
        let deliverable = self.passages[span.start].deliverable;
        match action {
            Action::Replace(markdown) => self.rewrite(span, markdown),
            Action::After(markdown) => {
                let added = self.passages[span.end..]
                    .iter()
                    .take_while(|next| next.handle.is_empty())
                    .count();
                let new = self.fresh(deliverable, markdown);
                self.passages.splice(span.end + added..span.end + added, new);
            }
            Action::MoveAfter(anchor) => {
                let to = self
                    .span(anchor)
                    .filter(|to| self.passages[to.start].deliverable == deliverable)?
                    .end;
                if to <= span.start {
                    self.passages[to..span.end].rotate_right(span.len());
                } else if to > span.end {
                    self.passages[span.start..to].rotate_left(span.len());
                }
            }
            Action::Delete | Action::Fix { .. } => {
                self.passages[span].iter_mut().for_each(Passage::clear)
            }
        }
        Some(())
    }

    fn fresh(&self, deliverable: Deliverable, markdown: &str) -> Vec<Passage> {
        // An editor may repeat the handles that it was shown.
        let is_handle =
            |line: &&str| line.strip_prefix("@ ").is_some_and(|handle| handle.len() <= 5);
        let markdown = markdown
            .lines()
            .map(|line| if is_handle(&line) { "" } else { line })
            .collect::<Vec<_>>()
            .join("\n");
        let ids =
            (1..).map(|number: usize| format!("r{number}")).filter(|id| self.handle(id).is_none());
        let passage = |(markdown, id)| Passage {
            id,
            handle: String::new(),
            deliverable,
            markdown,
            delivered: None,
            is_changed: true,
        };
        Draft { deliverable, markdown }.passages().into_iter().zip(ids).map(passage).collect()
    }

    /// What reads as before stays as it is, and the first new passage of a single one takes its place.
    fn rewrite(&mut self, span: Range<usize>, markdown: &str) {
        let mut new = self.fresh(self.passages[span.start].deliverable, markdown);
        let mut old = self.passages[span.clone()].to_vec();
        for passage in &mut new {
            if let Some(at) = old.iter().position(|old| old.markdown == passage.markdown) {
                *passage = old.remove(at);
            }
        }
        let successor = new.iter_mut().find(|passage| passage.handle.is_empty());
        if let (Some(successor), 1, [only]) = (successor, span.len(), &old[..]) {
            *successor = Passage {
                markdown: std::mem::take(&mut successor.markdown),
                is_changed: true,
                ..only.clone()
            };
            old.clear();
        }
        old.iter_mut().for_each(Passage::clear);
        self.passages.splice(span, new.into_iter().chain(old));
    }
}

impl Passage {
    /// It keeps its handle until all the edits are made, since a later one may name it.
    fn clear(&mut self) {
        (self.markdown, self.delivered) = (String::new(), None);
    }
}
