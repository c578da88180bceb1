//! Finding the figures in one sentence of a draft.

use std::ops::Range;

use text2num::{Language, replace_numbers_in_text};

use super::facts::Facts;
use super::line::{Line, Link};
use super::{Corpus, Problem, hazard};
use crate::language::figure;
use crate::language::figure::{Figure, Meaning, Number, Unit};
use crate::language::numerals::{DIGITS, close, decimal, number_in};
use crate::review::Fault;

/// The figures that can be tied to a fact. Other digits and number words with no source are `problems`.
pub(super) fn find(
    line: &Line,
    corpus: &Corpus,
    facts: &Facts,
    problems: &mut Vec<Problem>,
) -> Vec<Figure> {
    let text = hazard::without_addresses(&line.text);
    let mut figures = figure::written(&text, corpus.time());
    // In 262/[260](m4) only the link tells the second number from a code.
    for link in &line.links {
        if figures.iter().all(|figure| !overlap(&figure.span, &link.span)) {
            let own = figure::written(&text[link.span.clone()], corpus.time()).into_iter();
            let moved =
                |span: &Range<usize>| span.start + link.span.start..span.end + link.span.start;
            figures.extend(own.map(|figure| Figure { span: moved(&figure.span), ..figure }));
        }
    }
    figures.sort_by_key(|figure| figure.span.start);
    let is_read = |start| figures.iter().any(|figure| figure.span.contains(&start));
    let names = DIGITS
        .find_iter(&text)
        .filter(|digits| !is_read(digits.start()))
        .map(|digits| digits.as_str());
    let is_known = |number| {
        let plain = Meaning::Number(Number::plain(number));
        corpus.knows_name(number) || facts.computed(|result| plain.may_be(result, &[])).is_some()
    };
    let unknown: Vec<_> = names.filter(|digits| !number_in(digits).is_some_and(is_known)).collect();
    problems.extend(unknown.into_iter().map(|digits| Problem::new(Fault::Unsourced, digits)));

    let converted = replace_numbers_in_text(&text, &Language::english(), 0.0);
    if converted != text {
        let spelled = figure::written(&converted, None);
        let same = |one: &Figure, other: &Figure| {
            one.number().zip(other.number()).is_some_and(|(a, b)| close(a.size, b.size))
        };
        // The "five euros" of "twenty five euros" is no figure.
        let is_word = |figure: &Figure| {
            figure.number().is_some()
                && text[figure.span.clone()].bytes().all(|c| c.is_ascii() && !c.is_ascii_digit())
        };
        figures
            .retain(|figure| !is_word(figure) || spelled.iter().any(|other| same(figure, other)));
        for figure in spelled.iter().filter(|own| figures.iter().all(|other| !same(own, other))) {
            let words = &converted[figure.span.clone()];
            let is_large = figure
                .number()
                .is_some_and(|number| number.size > 12.0 && number.size.log10().fract() != 0.0);
            if is_large
                && !text.contains(words)
                && !corpus.allows(figure, words)
                && corpus.holders(figure, words, "").is_empty()
            {
                problems.push(Problem::new(Fault::Unsourced, words));
            }
        }
    }
    join_durations(line, &mut figures);
    figures
}

/// 1小时8分钟 is one result.
fn join_durations(line: &Line, figures: &mut Vec<Figure>) {
    figures.dedup_by(|next, first| {
        let computed = |link: &Link| {
            link.formula.is_some()
                && overlap(&link.span, &first.span)
                && overlap(&link.span, &next.span)
        };
        let (
            Some(Number { size: large, unit: Unit::Seconds(each), .. }),
            Some(small @ Number { unit: Unit::Seconds(unit), .. }),
        ) = (first.number(), next.number())
        else {
            return false;
        };
        if each <= unit || !line.links.iter().any(computed) {
            return false;
        }
        let total = Number { size: large * each / unit + small.size, ..small.clone() };
        first.value = next.value.clone();
        first.value.normalized = Some(decimal(total.size));
        (first.span.end, first.meanings) = (next.span.end, vec![Meaning::Number(total)]);
        true
    });
}

pub(super) fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}
