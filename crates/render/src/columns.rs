//! A table's columns: leaving out the mostly empty ones, and sharing the width among the rest.

use crate::text::{Piece, Rich, font};
use crate::view::View;
use crate::wording::Label;

#[derive(Clone)]
pub struct Column {
    pub heading: String,
    pub cells: Vec<Rich>,
}

impl Column {
    pub fn of_words((heading, cells): (String, Vec<String>)) -> Self {
        Self { heading, cells: cells.into_iter().map(Rich::from).collect() }
    }

    fn ems(&self) -> f32 {
        self.cells.iter().map(|cell| font::ems(&cell.words(), false)).sum()
    }
}

/// What such a column holds moves, under its heading, to the wordiest column that stays. The first
/// column names the rows, so it goes only if it is empty, and a table is not folded down to one.
pub fn fold(view: &View, mut columns: Vec<Column>) -> Vec<Column> {
    let gaps = [view.say(Label::Missing), view.say(Label::Unstated)];
    let is_filled = |cell: &&Rich| {
        let words = cell.words();
        !words.trim_matches([' ', '-', '–', '—']).is_empty() && !gaps.contains(&words)
    };
    for at in (0..columns.len()).rev() {
        let cells = &columns[at].cells;
        let filled = cells.iter().filter(is_filled).count();
        let is_sparse = at > 0 && columns.len() > 2 && 2 * filled < cells.len();
        if columns.len() == 1 || filled > 0 && !is_sparse {
            continue;
        }
        let Column { heading, cells } = columns.remove(at);
        let stays = |(at, column): &(usize, &mut Column)| {
            *at == 0 || 2 * column.cells.iter().filter(is_filled).count() >= column.cells.len()
        };
        let hosts = columns.iter_mut().enumerate().filter(stays).map(|(_, column)| column);
        let Some(host) = hosts.max_by(|a, b| a.ems().total_cmp(&b.ems())) else { continue };
        for (cell, own) in cells.into_iter().zip(&mut host.cells) {
            if is_filled(&&cell) {
                own.0.extend(aside(view, &heading, cell).0);
            } else if own.0.iter().all(|piece| piece.cite.is_none()) {
                own.0.extend(cell.0.into_iter().filter(|piece| piece.cite.is_some()));
            }
        }
    }
    columns
}

fn aside(view: &View, heading: &str, cell: Rich) -> Rich {
    let colon = if heading.is_empty() { String::new() } else { view.say(Label::Colon) };
    let opening = format!("{}{heading}{colon}", view.say(Label::OpeningBracket));
    let whole = Rich::from(opening).then(cell).then(view.say(Label::ClosingBracket));
    whole.0.into_iter().map(|piece| Piece { bold: piece.bold.or(Some(false)), ..piece }).collect()
}

/// Narrow columns get all that they want, and the wide ones share the rest.
pub fn share(total: f32, wanted: &[f32]) -> Vec<f32> {
    let fair = total / wanted.len() as f32;
    let all: f32 = wanted.iter().sum();
    let narrow: f32 = wanted.iter().filter(|width| **width <= fair).sum();
    let wide: f32 = wanted.iter().filter(|width| **width > fair).map(|width| width.sqrt()).sum();
    let share = |width: &f32| match *width {
        width if all <= total => width + (total - all) / wanted.len() as f32,
        width if width <= fair => width,
        width => (total - narrow) * width.sqrt() / wide,
    };
    wanted.iter().map(share).collect()
}
