//! A table's row as facts, one for each cell.

use crate::facts::{Fact, Kind, Source};
use crate::guard::personal::PLACEHOLDER;
use crate::language::patterns::{cue, patterns};
use crate::language::values::whole;
use crate::language::{excerpt as shortened, folded};
use crate::limits::VALUE_CHARS;
use crate::material::{Cell, CellRole, Excerpt, Passage};

patterns! { cue:
    MONEY = r"元|[$¥€£]|金额|预算|费用|成本|收入|销售额|利润|价|\b(?:usd|eur|cny|revenue|cost|budget|price|spend|profit)\b";
}

/// `first` is the position in the brief that the first of them will have.
pub(super) fn facts(excerpt: &Excerpt, row: &Passage, first: usize) -> Vec<Fact> {
    let shown = |cell: &&Cell| {
        !cell.subject.is_empty()
            && cell.value.contains(|c: char| c.is_alphanumeric() || "☐☑☒□✓✔✗✘√×".contains(c))
            && !PLACEHOLDER.is_match(&cell.value)
            && !PLACEHOLDER.is_match(&cell.subject)
    };
    let cells: Vec<&Cell> = row.cells.iter().filter(shown).collect();
    let cited = |cell: &&Cell| Fact {
        axis: Some(cell.axis.clone()),
        series: Some(cell.series.clone()),
        sources: vec![Source { place: Some(cell.place.clone()), ..excerpt.source(row, &row.text) }],
        ..fact(cell)
    };
    let mut facts: Vec<Fact> = cells.iter().map(cited).collect();
    // Of a start and an end, the end is the deadline.
    let due = facts.iter().rposition(|fact| fact.kind == Kind::Date);
    for action in facts.iter_mut().filter(|fact| fact.kind == Kind::Action) {
        action.due = due.map(|at| Fact::id_at(first + at));
    }
    facts
}

fn fact(cell: &Cell) -> Fact {
    let Cell { subject, series, value, .. } = cell;
    if cell.role == CellRole::Owner {
        let work = Fact::new(Kind::Action, subject, &shortened(subject, VALUE_CHARS), subject);
        return Fact { owner: Some(value.clone()), ..work };
    }
    let Some(read) = whole(value).filter(|_| cell.role != CellRole::Words) else {
        return Fact::new(Kind::Statement, subject, &shortened(value, VALUE_CHARS), value);
    };
    let is_money =
        read.kind == Kind::Metric && read.unit.is_none() && MONEY.is_match(&folded(series));
    let text = [&**subject, series, value].join(" ").replace("  ", " ");
    Fact {
        normalized: read.normalized,
        unit: read.unit,
        ..Fact::new(if is_money { Kind::Amount } else { read.kind.into() }, subject, value, &text)
    }
}
