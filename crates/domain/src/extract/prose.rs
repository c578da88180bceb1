//! A document's sentences as facts. A sentence with several values gives a fact for each, and
//! their texts, in order, are the whole of it.

use std::collections::HashSet;
use std::ops::Range;

use super::cue::cues;
use super::notes::{REQUIREMENT, RISK};
use super::values::{self, Form, Value};
use crate::facts::{Fact, Flow, Kind, Link, Step};
use crate::guard::personal::PLACEHOLDER;
use crate::language::{capitalized, excerpt as shortened, folded};
use crate::limits::VALUE_CHARS;
use crate::material::{Excerpt, Passage};

/// The most sentences kept of one source.
const SENTENCES: usize = 300;
/// In bytes, so about 12 Chinese characters or five English words.
const SUBJECT_BYTES: usize = 36;

cues! {
    END = r#"[。！？；][”」）]?|\n|[a-z0-9%)”"][.!?] +[A-Z“"]|[A-Z][!?] +[A-Z]|[0-9][KMB]\. +[A-Z]"#;
    SHORTENED = r"\b(?:Mr|Mrs|Ms|Dr|No|St|vs|Inc|Co|Ltd|approx|e\.g|i\.e)\.$";
    MARKER = r"^(?:[•·▪●◦■□◆➢–\x{f0a7}\x{f0b7}] *|[-*] +|[(（]?\d{1,2}[、)）] *|\d{1,2}\. +)";
    CLAUSE_END = r"[，、]|[,;] ";
    ASIDE_END = r"[，、,;（）()]| [-–—] ";
    LEADS_IN = r"^(?:如|若|要是|(?:if|for|to|in case)\b)";
    LABEL = r"^([^:：，,]*[^:：，,0-9])(?:：|: )";
    ARROW = r" *(?:→|->|⇒) *";
    /// Leads to the value that now holds: from 12% to 18%.
    ARRIVES = r"(?:[到至]|\bto) ?$";
    OPENING = r"^(?:(?:其中|目前|当前|此外|同时|另外|预计|计划|将于|将在|将|并|而|但|于|在|前|起|的|我们|本次)|
        (?:and|but|while|the|our|its|we|a|an|with|on|by|in|of|for|from|at|is|are) )+ *";
    CLOSING = r"(?: *(?:[:：(（]|定于|定在|定为|将于|将在|预计|计划于|计划在|达到|控制在|不超过|不低于|不少于|超过|约为|提升|提高|增长|增加|下降|降低|减少|缩短|[升降增][至到]|已|[为是达约共于在从由至到有将需])|
        [ ](?:is|are|was|were|will|be|has|have|been|of|at|on|by|to|from|for|in|about|around|over|under|within|only|now|a|an|the|reached|totals?|stands|rose|grew|fell|dropped|set|planned|scheduled|due|expected))+$";
    /// Words that name no thing by themselves.
    VAGUE = r"^(?:同比|环比|较|比|占|共|总计|截至|截止|每|最|\b(?:up|down|it|this|that|which|there|as|we|they|an?|the|by|on|in|from|about|every|per)\b)|[的和与]$|\b(?:we|they|who|that)\b";
    RISKS = r"风险|挑战|\b(?:risks?|concerns|challenges)\b";
    DECIDED = r"决定|决议|\b(?:decided|agreed|approved)\b";
}

fn sentences(text: &str) -> Vec<&str> {
    let (mut found, mut start) = (Vec::new(), 0);
    for end in END.find_iter(text) {
        let end = end.as_str().find(' ').map_or(end.end(), |space| end.start() + space);
        let is_number = text[start..end].trim().trim_end_matches('.').parse::<u8>().is_ok();
        if !SHORTENED.is_match(&text[start..end]) && !is_number {
            found.push(&text[start..end]);
            start = end;
        }
    }
    let bare = found.into_iter().chain([&text[start..]]).map(|sentence| {
        let sentence = sentence.trim();
        let start = MARKER.find(sentence).map_or(0, |marker| marker.end());
        sentence[start..].trim_end_matches(['。', '；', ';', '.', '，', ','])
    });
    let says_something = |sentence: &&str| {
        let only_leads_in = sentence.ends_with([':', '：']) && figures(sentence).is_empty();
        sentence.chars().filter(|c| c.is_alphabetic()).count() >= 2 && !only_leads_in
    };
    let kept = bare.flat_map(without_personal_data).filter(says_something);
    kept.map(|sentence| sentence.trim_end_matches([':', '：'])).collect()
}

/// The parts of a sentence on either side of its clauses with a placeholder. A part must state
/// something by itself, which the 如有问题 before a phone number does not.
fn without_personal_data(sentence: &str) -> Vec<&str> {
    if !PLACEHOLDER.is_match(sentence) {
        return vec![sentence];
    }
    let values = figures(sentence);
    let breaks = ASIDE_END.find_iter(sentence).map(|end| end.range());
    let breaks = breaks.filter(|end| !values.iter().any(|value| value.span.contains(&end.start)));
    let (mut parts, mut part, mut start) = (Vec::new(), 0..0, 0);
    for end in breaks.chain(std::iter::once(sentence.len()..sentence.len())) {
        if PLACEHOLDER.is_match(&sentence[start..end.start]) {
            parts.push(std::mem::replace(&mut part, end.end..end.end));
        } else {
            part.end = end.start;
        }
        start = end.end;
    }
    let parts = parts.into_iter().chain([part]);
    let parts = parts.map(|part| sentence[part].trim_matches([' ', ',', '，', '、', ';']));
    let stands_alone = |part: &&str| {
        !figures(part).is_empty()
            || kind(part, "") != Kind::Statement && !LEADS_IN.is_match(&folded(part))
    };
    parts.filter(stands_alone).collect()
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
        ranked.into_iter().take(SENTENCES).map(|(_, at, nth)| (at, nth)).collect();
    for (at, sentences) in all.iter_mut().enumerate() {
        let mut positions = 0..;
        sentences.retain(|_| positions.next().is_some_and(|nth| kept.contains(&(at, nth))));
    }
    all
}

/// A document has no day to count 下周三 from, and a bare number is too often a name.
fn figures(text: &str) -> Vec<Value> {
    let readings = values::read(text, None).into_iter().filter(|reading| {
        !reading.slight
            && !matches!(reading.form, Form::Relative | Form::Month | Form::Bare | Form::Clock)
    });
    readings.map(|reading| reading.value).collect()
}

pub(super) fn facts(excerpt: &Excerpt, passage: &Passage, sentence: &str) -> Vec<Fact> {
    let label = LABEL.captures(sentence).and_then(|found| found.get(1));
    let label = label.filter(|label| label.len() <= SUBJECT_BYTES).map(|label| label.as_str());
    let plain = |kind| {
        let subject = label.unwrap_or(&passage.section);
        Fact::new(kind, subject, &shortened(sentence, VALUE_CHARS), sentence)
    };
    let facts = match (flow(sentence), pieces(sentence)) {
        (Some(flow), _) => vec![Fact { flow: Some(flow), ..plain(Kind::Process) }],
        (None, pieces) if pieces.is_empty() => vec![plain(kind(sentence, &passage.section))],
        (None, pieces) => {
            let valued = |(piece, clause): (Range<usize>, Range<usize>)| {
                quantity(&sentence[clause], &sentence[piece], &passage.section)
            };
            pieces.into_iter().filter_map(valued).collect()
        }
    };
    let cited = |fact| Fact { sources: vec![excerpt.source(passage, sentence)], ..fact };
    facts.into_iter().map(cited).collect()
}

fn kind(sentence: &str, section: &str) -> Kind {
    let sentence = folded(sentence);
    if RISKS.is_match(&folded(section)) || RISK.is_match(&sentence) {
        Kind::Risk
    } else if DECIDED.is_match(&sentence) {
        Kind::Decision
    } else if REQUIREMENT.is_match(&sentence) {
        Kind::Requirement
    } else {
        Kind::Statement
    }
}

/// 下单 → 发积分 → 兑换.
fn flow(sentence: &str) -> Option<Flow> {
    let chain = sentence.rsplit([':', '：']).next()?;
    let labels: Vec<&str> = ARROW.split(chain.trim()).collect();
    let is_step =
        |label: &&str| label.contains(char::is_alphabetic) && label.len() <= SUBJECT_BYTES;
    (labels.len() >= 3 && labels.iter().all(is_step)).then(|| Flow {
        architecture: false,
        steps: labels
            .iter()
            .map(|label| Step { label: (*label).to_owned(), decision: false })
            .collect(),
        links: (1..labels.len()).map(|to| Link { from: to - 1, to, label: None }).collect(),
    })
}

/// The sentence cut before each clause with a value but the first, each piece with that clause.
fn pieces(sentence: &str) -> Vec<(Range<usize>, Range<usize>)> {
    let whole = figures(sentence);
    let inside_a_value = |at: usize| whole.iter().any(|value| value.span.contains(&at));
    let ends = CLAUSE_END.find_iter(sentence).map(|end| end.range());
    let ends = ends.filter(|end| !inside_a_value(end.start));
    let (mut pieces, mut start) = (Vec::<(Range<usize>, Range<usize>)>::new(), 0);
    for end in ends.chain(std::iter::once(sentence.len()..sentence.len())) {
        let clause = start..end.start;
        match (figures(&sentence[clause.clone()]).is_empty(), pieces.last_mut()) {
            (true, Some((piece, _))) => piece.end = clause.end,
            (true, None) => {}
            (false, Some(_)) => pieces.push((clause.clone(), clause)),
            (false, None) => pieces.push((0..clause.end, clause)),
        }
        start = end.end;
    }
    pieces
}

fn quantity(clause: &str, text: &str, section: &str) -> Option<Fact> {
    let values = figures(clause);
    let arrived = values.iter().rfind(|value| ARRIVES.is_match(&clause[..value.span.start]));
    let figure = values.iter().find(|value| value.kind != Kind::Date);
    let value = arrived.filter(|value| value.kind != Kind::Date).or(figure).or(values.first())?;
    // A date before a figure only says when, and the figure's name follows it.
    let dated =
        values.iter().rfind(|date| date.kind == Kind::Date && date.span.end <= value.span.start);
    let from = dated.map_or(0, |date| date.span.end);
    let to = values.iter().find(|next| next.span.start >= from)?.span.start;
    let after = (value.kind == Kind::Date && values.len() == 1).then(|| &clause[value.span.end..]);
    let subject = name(&clause[from..to]).or_else(|| name(after?));
    let subject = subject.unwrap_or_else(|| section.to_owned());
    Some(Fact {
        normalized: value.normalized.clone(),
        unit: value.unit.clone(),
        ..Fact::new(value.kind, &subject, &clause[value.span.clone()], text)
    })
}

/// The words as the name of a thing, if they are short and plain enough to be one.
fn name(words: &str) -> Option<String> {
    let words = words.trim_matches([' ', ':', '：', '-', '–', '—']);
    let lower = words.to_ascii_lowercase();
    let start = OPENING.find(&lower).map_or(0, |opening| opening.end());
    let end = CLOSING.find(&lower).map_or(lower.len(), |closing| closing.start());
    let name = words.get(start..end)?.trim();
    let is_plain = !name.contains([':', '：']) && !VAGUE.is_match(&name.to_ascii_lowercase());
    (name.chars().count() >= 2 && name.len() <= SUBJECT_BYTES && is_plain)
        .then(|| capitalized(name))
}
