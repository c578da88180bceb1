//! A document's sentences as facts. A sentence that states values outright gives a fact for each,
//! and their texts, in order, are the whole of it. Any other is quoted.

use std::collections::HashSet;

use super::process;
use super::sentence::{self, Annotated, notable_values, quoted};
use super::statement::{self, Manner};
use crate::facts::Fact;
use crate::guard::personal::PLACEHOLDER;
use crate::language::patterns::{cue, patterns};
use crate::language::values;
use crate::language::values::Form;
use crate::limits::SOURCE_SENTENCES;
use crate::material::{Excerpt, Passage};

patterns! { cue:
    /// A lead-in such as "For questions call", which says nothing once the number is masked.
    LEADS_IN = r"^(?:如|若|要是|有[事问疑]|(?:if|for|to|in case)\b)";
}

fn sentences(text: &str) -> Vec<&str> {
    let says_something = |sentence: &&str| {
        let leads_in = sentence.ends_with([':', '：'])
            || PLACEHOLDER.is_match(text) && LEADS_IN.is_match(&sentence.to_ascii_lowercase());
        // 36% says something, and a page's number does not.
        let is_figure = || values::whole(sentence).is_some() && sentence.parse::<u8>().is_err();
        (sentence.chars().filter(|c| c.is_alphabetic()).count() >= 2 || is_figure())
            && !(leads_in && notable_values(sentence).is_empty())
    };
    let all = sentence::spans(text).into_iter().map(|span| &text[span]);
    all.filter(says_something).map(|sentence| sentence.trim_end_matches([':', '：'])).collect()
}

/// Whether a digest leaves some of its sentences out.
pub fn is_quoted_in_part(excerpt: &Excerpt) -> bool {
    let prose = excerpt.passages.iter().filter(|passage| passage.cells.is_empty());
    prose.flat_map(|passage| sentences(&passage.text)).nth(SOURCE_SENTENCES).is_some()
}

/// Each passage's sentences. A long source keeps what opens its sections and paragraphs.
pub(super) fn chosen(excerpt: &Excerpt) -> Vec<Vec<&str>> {
    let passages = excerpt.passages.iter();
    let mut all: Vec<Vec<&str>> = passages
        .map(|passage| if passage.cells.is_empty() { sentences(&passage.text) } else { Vec::new() })
        .collect();
    let (mut ranked, mut depth) = (Vec::new(), 0);
    for (at, sentences) in all.iter().enumerate() {
        let goes_on = at > 0 && excerpt.passages[at - 1].section == excerpt.passages[at].section;
        depth = if goes_on { depth + 1 } else { 0 };
        ranked.extend(sentences.iter().enumerate().map(|(nth, sentence)| {
            let later = if sentence.contains(|c: char| c.is_ascii_digit()) { nth } else { 4 * nth };
            (depth + later, at, nth)
        }));
    }
    ranked.sort_unstable();
    let kept: HashSet<_> =
        ranked.into_iter().take(SOURCE_SENTENCES).map(|(_, at, nth)| (at, nth)).collect();
    for (at, sentences) in all.iter_mut().enumerate() {
        let mut positions = 0..;
        sentences.retain(|_| positions.next().is_some_and(|nth| kept.contains(&(at, nth))));
    }
    all
}

pub(super) fn facts(excerpt: &Excerpt, passage: &Passage, sentence: &str) -> Vec<Fact> {
    let mut facts = process::read(sentence).map_or_else(|| stated(sentence), |fact| vec![fact]);
    if facts.is_empty() {
        facts.push(quoted(&passage.section, sentence));
    }
    let cited = |fact| Fact { sources: vec![excerpt.source(passage, sentence)], ..fact };
    facts.into_iter().map(cited).collect()
}

fn stated(sentence: &str) -> Vec<Fact> {
    let mut values = values::scan(sentence, None);
    // A document has no day to count 下周三 from.
    values.retain(|value| !value.slight && value.form != Form::Relative);
    let mut found = statement::read(&Annotated::new(sentence, values, Vec::new()));
    found.retain(|each| each.manner != Manner::Proposed && !each.fact.subject.is_empty());
    let starts: Vec<usize> = found.iter().skip(1).map(|each| each.clause.start).collect();
    let ends = starts.iter().copied().chain([sentence.len()]);
    let pieces = std::iter::once(0).chain(starts.iter().copied()).zip(ends);
    let with_text = |(each, (start, end)): (statement::Statement, (usize, usize))| Fact {
        text: sentence[start..end].trim_end_matches(['，', ',', ';', ' ']).to_owned(),
        ..each.fact
    };
    found.into_iter().zip(pieces).map(with_text).collect()
}
