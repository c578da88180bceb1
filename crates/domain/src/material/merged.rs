//! The markers that a grid holds for merged cells, and for rows that its reader left out.

use crate::language::cells::{is_figure, is_period};

const WITH_ABOVE: &str = "↥";
const WITH_LEFT: &str = "↤";
/// The only cell of a hidden or struck-out row. Unlike a blank row, it ends no table.
pub const LEFT_OUT: &str = "\t";

/// What the further cells of a merged cell hold. Words go in each, and a figure counts only once.
pub struct Merged<'a> {
    text: &'a str,
    is_figure: bool,
}

impl<'a> Merged<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, is_figure: is_figure(text) && !is_period(text) }
    }

    /// For the cell so many rows under its first, and so many columns further.
    pub fn at(&self, lower: usize, further: usize) -> &'a str {
        match (lower, further) {
            (1.., _) if self.is_figure => WITH_ABOVE,
            (_, 1..) if self.is_figure => WITH_LEFT,
            _ => self.text,
        }
    }
}

pub(super) fn is_below(cell: &str) -> bool {
    cell == WITH_ABOVE
}

pub(super) fn is_beside(cell: &str) -> bool {
    cell == WITH_LEFT
}

/// Whether the cell holds anything of its own.
pub(crate) fn is_filled(cell: &str) -> bool {
    !(cell.trim().is_empty() || is_below(cell) || is_beside(cell))
}
