//! Cutting a document into passages that can each answer a question.

use serde::{Deserialize, Serialize};

use crate::language::excerpt;
use crate::material::{Material, PartBody, is_filled};

/// About 200 Chinese characters, or 100 English words.
const BYTES: usize = 600;
const HEADING_CHARS: usize = 60;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Passage {
    /// The nearest heading above it.
    pub heading: String,
    pub text: String,
}

/// A row reads alone when each cell has its column's name.
fn rows(table: &[Vec<String>]) -> Vec<String> {
    let filled = |row: &Vec<String>| {
        let cells: std::collections::HashSet<_> =
            row.iter().filter(|cell| !cell.is_empty()).collect();
        cells.len()
    };
    let header = table.iter().position(|row| filled(row) > 1).filter(|at| at + 1 < table.len());
    let line = |(at, row): (usize, &Vec<String>)| {
        let names = header.filter(|header| at > *header).map_or(&[][..], |header| &table[header]);
        let cells = row.iter().enumerate().filter(|(_, cell)| is_filled(cell));
        let named = cells.map(|(column, cell)| match names.get(column) {
            Some(name) if !name.is_empty() => format!("{name}: {cell}"),
            _ => cell.clone(),
        });
        named.collect::<Vec<_>>().join("; ")
    };
    table.iter().enumerate().filter(|(at, _)| Some(*at) != header).map(line).collect()
}

fn pieces(line: &str) -> impl Iterator<Item = &str> {
    line.split_inclusive(['。', '！', '？', '；', '\n'])
        .flat_map(|part| part.split_inclusive(". "))
        .flat_map(|mut rest| {
            std::iter::from_fn(move || {
                let piece;
                (piece, rest) = rest.split_at(rest.floor_char_boundary(BYTES));
                Some(piece).filter(|piece| !piece.is_empty())
            })
        })
}

pub fn passages_of(material: &Material) -> Vec<Passage> {
    let (mut passages, mut heading): (Vec<Passage>, _) = (Vec::new(), String::new());
    for part in &material.parts {
        let lines = match &part.body {
            PartBody::Heading(text) => {
                heading = excerpt(text, HEADING_CHARS);
                continue;
            }
            PartBody::Text(text) => vec![text.clone()],
            PartBody::Table(table) => rows(table),
            PartBody::Omitted(_) => continue,
        };
        for line in lines.iter().filter(|line| !line.trim().is_empty()) {
            for piece in pieces(&format!("{}\n", line.trim())) {
                match passages.last_mut() {
                    Some(last)
                        if last.heading == heading && last.text.len() + piece.len() <= BYTES =>
                    {
                        last.text.push_str(piece)
                    }
                    _ => {
                        passages.push(Passage { heading: heading.clone(), text: piece.to_owned() })
                    }
                }
            }
        }
    }
    passages.iter_mut().for_each(|passage| passage.text = passage.text.trim().to_owned());
    passages.retain(|passage| !passage.text.is_empty());
    passages
}
