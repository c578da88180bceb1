//! Bringing what people did in the Feishu document into the live copy.
//!
//! The record of the document says how each block read when the two last agreed. Only a difference
//! from that is taken, and the record then moves on, so that no edit is taken or published twice.

use std::collections::HashSet;

use domain::content::page::{BYLINE, Page, plain};
use domain::content::{Content, Document, Text};
use domain::facts::Brief;
use domain::notice::Notice;

use super::held::{Held, HeldLine, Kind, Live};
use super::journal::{Journal, Published};
use super::native::refusal_as_obstacle;
use super::pairing::{pair, staying};
use super::passages::{self, Passage};
use super::typed::{Table, Typed, cells};
use crate::jobs::{self, Job};
use crate::ports::{BlockKind, LiveBlock, Office};
use crate::store::{encode, until_unraced};
use crate::wording::Say;
use crate::writeups::edits::{self, Update};
use crate::writeups::reader::TaskReader;
use crate::{Error, Result, hash};

/// For anyone but a run, which does it at its own time: its version would lack what came in later.
pub async fn take_in<F: Future<Output = Result<Page>>>(
    reader: &TaskReader<'_>,
    office: &dyn Office,
    lay_out: impl Fn(Brief, Content) -> F,
) -> Result<()> {
    if reader.task.state.is_mid_run() { Ok(()) } else { take_in_now(reader, office, lay_out).await }
}

/// Does nothing if there is no document, or Feishu refuses to show it.
pub(crate) async fn take_in_now<F: Future<Output = Result<Page>>>(
    reader: &TaskReader<'_>,
    office: &dyn Office,
    lay_out: impl Fn(Brief, Content) -> F,
) -> Result<()> {
    until_unraced(|| async {
        let (journal, published) = Journal::open(reader.db, reader.task).await?;
        let Some(mut published) = published else { return Ok(()) };
        let Ok(Some(page)) = refusal_as_obstacle(office.live_page(&published.document).await)?
        else {
            return Ok(());
        };
        let (Some(held), Some((brief, version))) =
            (reader.opened(0, &lay_out).await?, reader.latest().await?)
        else {
            return Ok(());
        };
        published.settle(&Live::new(&page));
        let recorded = encode(&published);
        let copy = edits::open(&held.updates)?;
        let content = copy.content(&brief, &version).map_err(Error::fatal)?;
        let title = retitled(&mut published, &page);
        let mut left = Vec::new();
        let document = content
            .document
            .as_ref()
            .map(|document| Intake::run(&mut published, &page, document, &brief));
        left_behind(&page, &published, document.is_some(), &mut left);
        // A run reads the whiteboards when it comes to draw.
        if !reader.task.state.is_running() {
            left.extend(redrawn_boards(office, &published).await?);
        }
        left.retain(|block| !published.told.contains(block));
        published.told.extend_from_slice(&left);
        if encode(&published) == recorded {
            return Ok(());
        }

        let mut writes = vec![journal.write(&published)];
        let document = document.filter(|document| content.document.as_ref() != Some(document));
        if title.is_some() || document.is_some() {
            let update = copy.rewrite(title.as_deref(), document.as_ref()).map_err(Error::fatal)?;
            writes.extend(reader.edits().adding(Update::of(&update)).await?);
        }
        if !left.is_empty() {
            let notice = Notice::OnlyInFeishu { title: content.title, blocks: left.len() };
            let (place, now) = (reader.task.place.clone(), reader.db.now());
            let text = Say::Notice(&notice).words(reader.task.request.language);
            let (name, chat) =
                (format!("{}#{}", reader.task.id, left[0]), &reader.task.place.chat_id);
            writes.push(jobs::enqueue(chat, &name, Job::Reply { place, text }, now, now));
        }
        reader.db.commit(writes).await
    })
    .await
}

fn retitled(published: &mut Published, page: &LiveBlock) -> Option<String> {
    let title = plain(&page.line);
    (title != published.title.words && !title.trim().is_empty()).then(|| {
        published.title = HeldLine::new(&page.id, &page.line);
        title.trim().to_owned()
    })
}

/// The whiteboards that people have worked on.
async fn redrawn_boards(office: &dyn Office, published: &Published) -> Result<Vec<String>> {
    let mut boards = Vec::new();
    for held in published.entries.iter().filter(|held| !published.told.contains(&held.block)) {
        let Some(mut drawing) = held.drawing.clone() else { continue };
        if let Ok(nodes) = refusal_as_obstacle(office.live_nodes(&drawing.whiteboard).await)? {
            drawing.settle(&nodes);
            boards.extend((!drawing.is_all_there_is(&nodes)).then(|| held.block.clone()));
        }
    }
    Ok(boards)
}

/// The blocks that people added or changed and that the copy has no place for.
fn left_behind(
    parent: &LiveBlock,
    published: &Published,
    has_document: bool,
    left: &mut Vec<String>,
) {
    for block in &parent.children {
        let is_left = match published.position(&block.id).map(|at| &published.entries[at]) {
            Some(held) => {
                held.columns == 1
                    && !block.line.is_empty()
                    && held.words() != Typed::of(block).line.words
            }
            None => {
                block.kind == BlockKind::Embedded
                    || !has_document
                        && parent.id == published.document
                        && !plain(&block.line).trim().is_empty()
            }
        };
        left.extend(is_left.then(|| block.id.clone()));
        left_behind(block, published, has_document, left);
    }
}

/// Whether it shows a passage of the document, and not what a page adds to that.
fn is_passage(held: &Held) -> bool {
    let (first, rest) = held.entry.split_once('.').unwrap_or((&held.entry, ""));
    ![BYLINE, "notice", "sources", "source"].contains(&first)
        && !rest.ends_with("caption")
        && !rest.ends_with("heading")
        && !rest.ends_with("chart")
}

struct Intake<'a> {
    brief: &'a Brief,
    live: Live<'a>,
    /// The copy's passages. `None` once deleted.
    passages: Vec<Option<Passage>>,
    /// What goes before each of them, and after the last.
    added: Vec<Vec<Passage>>,
    /// The record, each entry with its passage.
    entries: Vec<(Held, Option<usize>)>,
    /// Texts that left their place, and keep their references if they turn up in another.
    cut: Vec<Text>,
    /// Where the next new block goes: among the passages, and in the record.
    next: (usize, usize),
}

impl<'a> Intake<'a> {
    fn run(
        published: &mut Published,
        page: &'a LiveBlock,
        document: &Document,
        brief: &'a Brief,
    ) -> Document {
        let own = passages::of(document);
        let mut places = vec![None; published.entries.len()];
        let shown: Vec<_> =
            (0..places.len()).filter(|at| is_passage(&published.entries[*at])).collect();
        let entries: Vec<_> = shown.iter().map(|at| published.entries[*at].clone()).collect();
        for ((at, held), pair) in
            shown.iter().zip(&entries).zip(pair(&passages::held(&own, brief), &entries))
        {
            // A long table is published in parts.
            let is_whole = |table: &Passage| {
                (held.kind, table.kind) == (Kind::Table, Kind::Table)
                    && held.entry.starts_with(&table.id)
            };
            places[*at] = pair.map(|pair| pair.old).or_else(|| own.iter().position(is_whole));
        }
        let top: Vec<_> =
            page.children.iter().filter_map(|block| published.position(&block.id)).collect();
        let in_order = staying(&published.entries, &top);
        let moved: HashSet<_> = top.into_iter().filter(|at| !in_order.contains(at)).collect();

        let mut intake = Self {
            brief,
            live: Live::new(page),
            added: vec![Vec::new(); own.len() + 1],
            passages: own.into_iter().map(Some).collect(),
            entries: Vec::new(),
            cut: Vec::new(),
            next: (0, 0),
        };
        for (at, (held, place)) in published.entries.drain(..).zip(places).enumerate() {
            let is_gone = intake.live.get(&held.block).is_none()
                || held.kind != Kind::Table
                    && held.lines.iter().any(|line| intake.live.get(&line.block).is_none());
            match is_passage(&held) && held.kind != Kind::Board && (is_gone || moved.contains(&at))
            {
                true => intake.delete(&held, place),
                false => intake.entries.push((held, place)),
            }
        }
        intake.visit(page);
        let Self { passages, added, entries, .. } = intake;
        published.entries = entries.into_iter().map(|(held, _)| held).collect();
        let own = passages.into_iter().chain([None]);
        passages::document(
            added.into_iter().zip(own).flat_map(|(added, own)| added.into_iter().chain(own)),
        )
    }

    /// Whatever the site has added to it since stays.
    fn delete(&mut self, held: &Held, place: Option<usize>) {
        let Some(slot) = place.map(|at| &mut self.passages[at]) else { return };
        let Some(passage) = slot else { return };
        let (words, brief) = (held.words(), self.brief);
        let header = usize::from(passage.kind == Kind::Table);
        let was_shown =
            |row: &mut Vec<Text>| row.iter().all(|text| words.contains(&text.plain(brief)));
        self.cut.extend(passage.rows.extract_if(header.., was_shown).flatten());
        if passage.rows.len() == header {
            *slot = None;
        }
    }

    fn visit(&mut self, parent: &LiveBlock) {
        for block in &parent.children {
            let is_line =
                |(held, _): &(Held, _)| held.lines.iter().any(|line| line.block == block.id);
            if let Some(at) = self.entries.iter().position(|(held, _)| held.block == block.id) {
                self.next = (self.entries[at].1.map_or(self.next.0, |place| place + 1), at + 1);
                if is_passage(&self.entries[at].0) {
                    self.change(at, block);
                }
            } else if !self.entries.iter().any(is_line) {
                self.add(block, parent);
            }
            if !matches!(block.kind, BlockKind::Table { .. }) {
                self.visit(block);
            }
        }
    }

    fn change(&mut self, at: usize, block: &LiveBlock) {
        let (held, place) = self.entries[at].clone();
        let line = |line: &HeldLine| Some(vec![Typed::of(self.live.get(&line.block)?)]);
        let now: Vec<_> = match held.kind {
            Kind::Table => cells(block),
            _ => held.lines.iter().filter_map(line).collect(),
        };
        let all = || now.iter().flatten();
        let is_same = |(typed, line): (&Typed, &HeldLine)| {
            typed.line.block == line.block && !typed.differs_from(line)
        };
        if now.is_empty()
            || all().count() == held.lines.len() && all().zip(&held.lines).all(is_same)
        {
            return;
        }
        let is_taken = match place.and_then(|place| self.passages[place].as_mut()) {
            Some(table) if held.kind == Kind::Table => {
                Table { rows: &mut table.rows, held: &held, brief: self.brief }.take(&now);
                true
            }
            Some(passage) => {
                let own = &mut passage.rows[0][0];
                now[0][0].over(own, &held.lines[0], self.brief).map(|text| *own = text).is_some()
            }
            None => false,
        };
        // Where the site has deleted the passage, or changed the same words, both versions stand.
        if !is_taken {
            self.place(block, held.kind, &now);
        }
        let recorded = |typed: &Typed| {
            let was = held.lines.iter().find(|line| is_same((typed, line)));
            was.unwrap_or(&typed.line).clone()
        };
        let record = &mut self.entries[at].0;
        (record.columns, record.lines) = (now[0].len(), all().map(recorded).collect());
    }

    fn add(&mut self, block: &LiveBlock, parent: &LiveBlock) {
        let (kind, now) = match block.kind {
            BlockKind::Table { .. } => (Kind::Table, cells(block)),
            kind => {
                let kind = match kind {
                    BlockKind::Heading => Kind::Heading,
                    BlockKind::Subheading => Kind::Subheading,
                    BlockKind::Bullet => Kind::Bullet,
                    BlockKind::Step => Kind::Step,
                    _ if parent.kind == BlockKind::Callout => Kind::Callout,
                    _ => Kind::Paragraph,
                };
                (kind, vec![vec![Typed::of(block)]])
            }
        };
        if now.iter().flatten().all(|typed| typed.line.words.trim().is_empty()) {
            return;
        }
        let entry = self.place(block, kind, &now);
        let (columns, lines) =
            (now[0].len(), now.into_iter().flatten().map(|typed| typed.line).collect());
        let held = Held { entry, kind, block: block.id.clone(), columns, lines, drawing: None };
        self.entries.insert(self.next.1, (held, None));
        self.next.1 += 1;
    }

    /// Adds a passage to the copy, and returns its id.
    fn place(&mut self, block: &LiveBlock, kind: Kind, now: &[Vec<Typed>]) -> String {
        let at = self.next.0;
        let before =
            self.added[at].last().or_else(|| self.passages[..at].iter().flatten().next_back());
        let list = before
            .filter(|before| before.kind == kind && matches!(kind, Kind::Bullet | Kind::Step));
        let id = list
            .map_or_else(|| format!("typed-{}", hash::short(&block.id)), |list| list.id.clone());
        let text = |typed: &Typed| {
            let cut = self.cut.iter().find(|text| text.plain(self.brief) == typed.line.words);
            cut.unwrap_or(&typed.text).clone()
        };
        let mut rows: Vec<Vec<_>> = now.iter().map(|row| row.iter().map(text).collect()).collect();
        // A table that is all header would not be shown.
        if kind == Kind::Table && rows.len() == 1 {
            rows.insert(0, vec![Text::default(); rows[0].len()]);
        }
        self.added[at].push(Passage { id: id.clone(), kind, rows, chart: None });
        id
    }
}
