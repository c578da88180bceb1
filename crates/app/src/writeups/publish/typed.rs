//! The words of a Feishu block as people left them, and their way into a text or a table.

use domain::content::Text;
use domain::content::page::Tone;
use domain::facts::Brief;

use super::held::{self, Held, HeldLine};
use super::pairing::Bigrams;
use crate::ports::{BlockKind, LiveBlock};

/// Below this, a row of the copy is not the one that was published.
const ALIKE: f32 = 0.3;

#[derive(Clone)]
pub(super) struct Typed {
    pub text: Text,
    /// How it is recorded from now on.
    pub line: HeldLine,
}

impl Typed {
    pub fn of(block: &LiveBlock) -> Self {
        let words = block.line.iter().filter(|words| !words.is_citation());
        let text = words.fold(Text::default(), |text, words| {
            text.then(if words.bold { Text::bold(&words.text) } else { Text::words(&words.text) })
        });
        let mut line = HeldLine::new(&block.id, &block.line);
        let is_styled = block
            .line
            .iter()
            .any(|words| words.struck || words.tone != Tone::Plain && !words.is_citation());
        if block.embellished || is_styled {
            line.hash.clear();
        }
        Self { text: text.joined(), line }
    }

    /// A cell's paragraphs run on.
    pub fn of_cell(cell: &LiveBlock) -> Self {
        let mut all = cell.children.iter().map(Self::of);
        let mut whole = all.next().unwrap_or_else(|| Self::of(cell));
        for more in all.filter(|more| !more.text.is_empty()) {
            whole.text = whole.text.then(Text::words(" ")).then(more.text).joined();
            (whole.line.words, whole.line.hash) = (whole.text.markup(), String::new());
        }
        whole
    }

    /// Whether it has a change that the copy can hold: other words, or other words in bold.
    pub fn differs_from(&self, held: &HeldLine) -> bool {
        self.line.words != held.words || !self.line.hash.is_empty() && self.line.hash != held.hash
    }

    /// `None` if `text` was changed in the same place.
    pub fn over(&self, text: &Text, held: &HeldLine, brief: &Brief) -> Option<Text> {
        live::retyped(text, &held.words, &self.text, brief)
    }
}

pub(super) fn cells(table: &LiveBlock) -> Vec<Vec<Typed>> {
    let BlockKind::Table { columns } = table.kind else { return Vec::new() };
    table
        .children
        .chunks(columns.max(1))
        .map(|row| row.iter().map(Typed::of_cell).collect())
        .collect()
}

/// A table of the copy, the header first, beside how it was published.
pub(super) struct Table<'a> {
    pub rows: &'a mut Vec<Vec<Text>>,
    pub held: &'a Held,
    pub brief: &'a Brief,
}

impl Table<'_> {
    /// For each published row, its position in the copy.
    fn published_rows(&self) -> Vec<Option<usize>> {
        let words = |row: &Vec<Text>| {
            row.iter().map(|cell| cell.plain(self.brief)).collect::<Vec<_>>().join("\n")
        };
        let own: Vec<_> = self.rows.iter().map(|row| Bigrams::of(&words(row))).collect();
        let published = self.held.lines.chunks(self.held.columns);
        let mut pairs = Vec::new();
        for (from, row) in published.clone().enumerate().skip(1) {
            let row = Bigrams::of(&held::words(row));
            let each =
                own.iter().enumerate().skip(1).map(|(to, own)| (row.likeness(own), from, to));
            pairs.extend(each.filter(|(likeness, ..)| *likeness >= ALIKE));
        }
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut places = vec![None; published.len()];
        for (_, from, to) in std::iter::once((1.0, 0, 0)).chain(pairs) {
            if places[from].is_none() && !places.contains(&Some(to)) {
                places[from] = Some(to);
            }
        }
        places
    }

    /// For each published column, its position in the copy. A page leaves sparse columns out.
    fn published_columns(&self) -> Vec<Option<usize>> {
        let (header, mut next) = (&self.rows[0], 0);
        let place = |line: &HeldLine| {
            let named = (next..header.len()).find(|at| header[*at].markup() == line.words);
            let at = named
                .or((header.len() == self.held.columns && next < header.len()).then_some(next))?;
            next = at + 1;
            Some(at)
        };
        self.held.lines.iter().take(self.held.columns).map(place).collect()
    }

    /// Takes in the cells, rows and columns that people changed, added or deleted.
    pub fn take(&mut self, now: &[Vec<Typed>]) {
        let (held, brief) = (self.held, self.brief);
        let (rows, columns) = (self.published_rows(), self.published_columns());
        let was = |cell: &Typed| held.lines.iter().position(|line| line.block == cell.line.block);
        let width = now.first().map_or(0, Vec::len);
        let column_was =
            |at: usize| now.iter().find_map(|row| Some(was(row.get(at)?)? % held.columns));
        let row_was =
            |row: &Vec<Typed>| row.iter().find_map(|cell| Some(was(cell)? / held.columns));

        let kept_columns: Vec<_> = (0..width).map(column_was).collect();
        let kept_rows: Vec<_> = now.iter().map(row_was).collect();
        let across = order(&kept_columns, &columns, self.rows[0].len());
        let down = order(&kept_rows, &rows, self.rows.len());
        let cell = |row: &Place, column: &Place| {
            let own = row.own.zip(column.own).and_then(|(row, column)| self.rows[row].get(column));
            let typed = row.now.zip(column.now).and_then(|(row, column)| now[row].get(column));
            let (Some(own), Some(typed)) = (own, typed) else {
                return own.or(typed.map(|typed| &typed.text)).cloned().unwrap_or_default();
            };
            let blank = HeldLine::default();
            let published = row
                .now
                .and_then(|at| kept_rows[at])
                .zip(column.now.and_then(|at| kept_columns[at]));
            let line = published
                .and_then(|(row, column)| held.lines.get(row * held.columns + column))
                .unwrap_or(&blank);
            match typed.differs_from(line) {
                true => typed.over(own, line, brief).unwrap_or_else(|| {
                    own.clone().then(Text::words(" / ")).then(typed.text.clone())
                }),
                false => own.clone(),
            }
        };
        // What the copy has dropped stays out, unless people have worked on it since.
        let is_worked_on =
            |cell: &Typed| was(cell).is_none_or(|at| cell.line.words != held.lines[at].words);
        let is_wanted = |place: &&Place, cells: Vec<&Typed>| {
            place.own.is_some() || cells.into_iter().any(is_worked_on)
        };
        let down: Vec<_> = down
            .iter()
            .filter(|row| is_wanted(row, row.now.iter().flat_map(|at| &now[*at]).collect()))
            .collect();
        let across: Vec<_> = across
            .iter()
            .filter(|column| {
                is_wanted(column, now.iter().filter_map(|row| row.get(column.now?)).collect())
            })
            .collect();
        let merged: Vec<Vec<Text>> = down
            .iter()
            .map(|row| across.iter().map(|column| cell(row, column)).collect())
            .collect();
        if !merged.is_empty() {
            *self.rows = merged;
        }
    }
}

/// A row or a column of the merged table: its position in Feishu, and in the copy.
struct Place {
    now: Option<usize>,
    own: Option<usize>,
}

/// Feishu's rows or columns, with those of the copy that were never published. `kept` gives the
/// published position of each of Feishu's, and `places` the copy's position of each published one.
fn order(kept: &[Option<usize>], places: &[Option<usize>], count: usize) -> Vec<Place> {
    let place = |(at, was): (usize, &Option<usize>)| Place {
        now: Some(at),
        own: was.and_then(|was| *places.get(was)?),
    };
    let mut order: Vec<_> = kept.iter().enumerate().map(place).collect();
    let mut next = 0;
    for own in 0..count {
        if let Some(at) = order.iter().position(|place| place.own == Some(own)) {
            next = at + 1;
        } else if !places.contains(&Some(own)) {
            order.insert(next, Place { now: None, own: Some(own) });
            next += 1;
        }
    }
    order
}
