//! A text cut into sentences, so that citations can stand at the end of each.

use super::{Span, Text};
use crate::facts::Brief;
use crate::language::sentences::ends;

impl Text {
    /// Together they hold every character. A fact's words are never split, and a bare citation
    /// after a full stop belongs to the sentence before it.
    pub fn sentences<'a>(&'a self, brief: &'a Brief) -> Vec<Vec<Span<'a>>> {
        let spans = with_bold_values(self.spans(brief).collect());
        let whole: String = spans.iter().map(|span| span.text).collect();
        let (mut done, mut current) = (Vec::<Vec<Span>>::new(), Vec::<Span>::new());
        let mut ends = ends(&whole).peekable();
        let mut start = 0;
        for span in spans {
            let stop = start + span.text.len();
            let is_stray =
                span.text.is_empty() && current.iter().all(|span| span.text.trim().is_empty());
            if let Some(last) = done.last_mut().filter(|_| is_stray) {
                last.push(span);
                continue;
            }
            while let Some(end) = ends.next_if(|end| *end <= stop) {
                if span.fact.is_none() || end == stop {
                    current.push(Span { text: part(span.text, stop, start, end), ..span });
                    done.push(std::mem::take(&mut current));
                    start = end;
                }
            }
            if start < stop || span.text.is_empty() {
                current.push(Span { text: part(span.text, stop, start, stop), ..span });
            }
            start = stop;
        }
        done.extend((!current.is_empty()).then_some(current));
        done
    }
}

/// `from..to` of the whole text, out of a span that reaches to `stop`.
fn part(text: &str, stop: usize, from: usize, to: usize) -> &str {
    let offset = stop - text.len();
    &text[from - offset..to - offset]
}

/// A reference has no style of its own, so one within a bold phrase takes the phrase's.
fn with_bold_values(mut spans: Vec<Span>) -> Vec<Span> {
    for at in 0..spans.len() {
        let before = spans[..at].iter().rfind(|span| !span.text.is_empty());
        let after = spans[at + 1..].iter().find(|span| !span.text.is_empty());
        let goes_on = |c: char| c.is_whitespace() || c.is_alphanumeric();
        let is_within = before.is_some_and(|span| span.bold && span.text.ends_with(goes_on))
            || after.is_some_and(|span| span.bold);
        spans[at].bold |= spans[at].fact.is_some() && is_within;
    }
    spans
}
