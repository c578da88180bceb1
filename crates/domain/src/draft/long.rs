//! Formulas over every row of a long table, such as `sum(Amount, Region=North)`.

use super::Corpus;
use super::formula::{OPERAND, size_of, tidied};
use super::operands::{Operands, is_constant};
use crate::language::figure::{Number, Unit, scales_in};
use crate::language::numerals::decimal;
use crate::language::patterns::{caseless, patterns};
use crate::material::LongTable;

patterns! { caseless:
    AGGREGATE = r"(sum|avg|average|min|max|count)\(((?:[^()]|\([^()]*\))*)\)";
}

/// `None` unless the formula draws on a long table that is cited. It fails with the part that names
/// nothing in it.
pub(super) fn tie(
    corpus: &Corpus,
    formula: &str,
    cited: &[usize],
    written: Option<&Number>,
) -> Option<Result<Operands, String>> {
    let tables: Vec<&LongTable> = cited.iter().filter_map(|at| corpus.tables.get(at)).collect();
    (!tables.is_empty() && AGGREGATE.is_match(formula)).then(|| over(&tables, formula, written))
}

fn over(
    tables: &[&LongTable],
    formula: &str,
    written: Option<&Number>,
) -> Result<Operands, String> {
    let rest = tidied(&AGGREGATE.replace_all(formula, "()"));
    let mut numbers = OPERAND.find_iter(&rest).map(|number| number.as_str());
    if let Some(number) = numbers.find(|number| !size_of(number).is_some_and(is_constant)) {
        return Err(number.to_owned());
    }
    let (mut expression, mut end, mut scales, mut is_share) = (String::new(), 0, Vec::new(), false);
    for found in AGGREGATE.captures_iter(formula) {
        let (call, function) = (found.get_match(), found[1].to_lowercase());
        let mut results = tables.iter().filter_map(|table| table.work_out(&function, &found[2]));
        let only = results.next().filter(|_| results.next().is_none()).ok_or(call.as_str())?;
        expression += &format!("{}({})", &formula[end..call.start()], decimal(only.result));
        scales.extend(only.heading.and_then(|heading| scales_in(heading).first().copied()));
        (end, is_share) = (call.end(), only.is_share);
    }
    expression += &formula[end..];
    // The writer has not seen the rows, so code gives the result wherever its scale is beyond doubt.
    let only_adds = !rest.contains(['*', '/', '^']);
    let sure = written.and_then(|written| match written.unit {
        Unit::Percent if only_adds => is_share.then_some(1.0),
        Unit::Percent if is_share => None,
        Unit::Percent => Some(if rest.contains("100") { 1.0 } else { 100.0 }),
        _ if scales.is_empty() && only_adds || written.is_bare() => Some(1.0),
        _ if only_adds => scales.iter().all(|scale| *scale == scales[0]).then(|| scales[0]),
        _ => None,
    });
    Ok(Operands {
        expression: tidied(&expression),
        facts: Vec::new(),
        scales,
        kept: Some(formula.replace('"', "'")),
        sure,
    })
}
