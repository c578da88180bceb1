//! Which lines start a message.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use domain::limits::MESSAGES;

use super::line::{self, Head};
use crate::error::Cause;
use crate::time::Stamp;
use crate::wordless;

/// Bounds memory, with room for every message to hold several lines that look like starts.
const MOST_CANDIDATES: usize = 10 * MESSAGES;

pub(super) struct Start<'a> {
    pub head: Head<'a>,
    pub line: usize,
    pub offset: usize,
    pub text_offset: usize,
    after_blank: bool,
    /// Indented, or under a line that ends in a colon.
    listed: bool,
}

pub(super) struct DateLine {
    pub stamp: Stamp,
    pub span: Range<usize>,
    pub ruled: bool,
}

#[derive(Default)]
pub(super) struct Candidates<'a> {
    /// The name and time, on one line or on two, above the message.
    headings: Vec<Start<'a>>,
    /// `name: text`.
    inline: Vec<Start<'a>>,
    dates: Vec<DateLine>,
}

#[derive(Clone, Copy)]
struct PastedLine<'a> {
    text: &'a str,
    number: usize,
    offset: usize,
    after_blank: bool,
    listed: bool,
}

impl<'a> PastedLine<'a> {
    fn start(self, head: Head<'a>, text_offset: usize) -> Start<'a> {
        let Self { number, offset, after_blank, listed, .. } = self;
        Start { head, line: number, offset, text_offset, after_blank, listed }
    }
}

impl<'a> Candidates<'a> {
    pub(super) fn collect(text: &'a str) -> Result<Self, Cause> {
        let mut found = Self::default();
        let mut above: Option<PastedLine> = None;
        let mut end = 0;
        for (text, number) in text.split_inclusive('\n').zip(1..) {
            let offset = end;
            end += text.len();
            if text.trim().is_empty() {
                above = None;
                continue;
            }
            if wordless::is_system_line(text) {
                continue;
            }
            let listed = text.starts_with(char::is_whitespace)
                || above.is_some_and(|above| above.text.trim_end().ends_with([':', '：']));
            let line = PastedLine { text, number, offset, after_blank: above.is_none(), listed };
            found.consider(line, above);
            if found.headings.len() + found.inline.len() + found.dates.len() > MOST_CANDIDATES {
                return Err(Cause::TooManyMessages);
            }
            above = Some(line);
        }
        Ok(found)
    }

    fn consider(&mut self, this: PastedLine<'a>, above: Option<PastedLine<'a>>) {
        let end = this.offset + this.text.len();
        if let Some(stamp) = line::clock_time(this.text) {
            if let Some(above) = above.filter(|above| line::is_name(above.text.trim())) {
                let head = Head { name: above.text.trim(), stamp: Some(stamp), time_first: false };
                self.headings.push(above.start(head, end));
            }
        } else if let Some(head) = line::name_and_time(this.text) {
            self.headings.push(this.start(head, end));
        } else if let Some((head, text)) = line::name_and_colon(this.text) {
            self.inline.push(this.start(head, this.offset + text));
        }
        if (this.after_blank || !this.text.starts_with(char::is_alphanumeric))
            && let Some((stamp, ruled)) = line::date_line(this.text)
            && (ruled || this.after_blank)
        {
            self.dates.push(DateLine { stamp, span: this.offset..end, ruled });
        }
    }

    /// A text has one style. Lines in the other style are parts of its messages.
    pub(super) fn choose(self, text: &str) -> (Vec<Start<'a>>, Vec<DateLine>) {
        let headings = true_headings(self.headings, text);
        let inline = true_inline(self.inline);
        let first_line = |starts: &[Start]| starts.first().map_or(usize::MAX, |start| start.line);
        // A lone heading above `name: text` lines is a title with the time of export.
        let headings_lead = headings.len() > 1 && first_line(&headings) < first_line(&inline);
        let use_headings = headings_lead || headings.len() >= inline.len();
        (if use_headings { headings } else { inline }, self.dates)
    }
}

fn most(starts: &[Start], test: impl Fn(&Start) -> bool) -> bool {
    2 * starts.iter().filter(|start| test(start)).count() > starts.len()
}

/// Whether a blank line sets messages apart. The first has nothing above it, and does not count.
fn spaced(starts: &[Start]) -> bool {
    most(starts.get(1..).unwrap_or_default(), |start| start.after_blank)
}

/// `彩排 15:00` looks like a heading. A name counts once it heads a message as the others do.
fn true_headings<'a>(mut starts: Vec<Start<'a>>, text: &str) -> Vec<Start<'a>> {
    let dated = |start: &Start| start.head.stamp.as_ref().is_some_and(Stamp::has_day);
    starts.retain(|start| (start.after_blank && dated(start)) || !line::is_label(start.head.name));
    let mut turns: HashMap<&str, usize> = HashMap::new();
    starts.iter().for_each(|start| *turns.entry(start.head.name).or_default() += 1);
    let recurs = |start: &Start| turns[start.head.name] > 1;
    let typical = starts.iter().find(|start| recurs(start)).or(starts.first());
    let time_first = typical.is_some_and(|start| start.head.time_first);
    starts.retain(|start| start.head.time_first == time_first);

    let (spaced, mostly_dated) = (spaced(&starts), most(&starts, dated));
    // Chat apps leave the date off today's messages, which come last.
    let last_dated = starts.iter().rposition(dated);
    let mut speakers = HashSet::new();
    let mut text_offset = None;
    for (index, start) in starts.iter().enumerate() {
        let dated_alike = dated(start) || !mostly_dated || Some(index) > last_dated;
        let in_form = if spaced && index > 0 { start.after_blank } else { dated_alike };
        let is_first_line_of_text = text_offset == Some(start.offset);
        let is_prose = !recurs(start) && !dated(start) && line::reads_as_prose(start.head.name);
        if in_form && !is_first_line_of_text && !is_prose {
            speakers.insert(start.head.name);
        }
        if speakers.contains(start.head.name) {
            text_offset = Some(start.text_offset);
        }
    }
    starts.retain(|start| speakers.contains(start.head.name));

    // A name that occurs once, with no text under it, is the last line of someone's message.
    let mut end = text.len();
    starts.reverse();
    starts.retain(|start| {
        let said = text.get(start.text_offset..end).unwrap_or_default();
        let speaks = recurs(start) || said.contains(|c: char| !c.is_whitespace());
        if speaks {
            end = start.offset;
        }
        speaks
    });
    starts.reverse();
    starts
}

/// `预算：50万` looks like a start. Times settle it; without them, the name and its company do.
fn true_inline(mut starts: Vec<Start>) -> Vec<Start> {
    let timed = |start: &Start| start.head.stamp.is_some();
    starts.retain(|start| timed(start) || !line::is_label(start.head.name));
    if starts.first().is_some_and(timed) || most(&starts, timed) {
        starts.retain(timed);
        return starts;
    }
    let spaced = spaced(&starts);
    let all_listed = most(&starts, |start| start.listed);
    let mut turns: HashMap<&str, usize> = HashMap::new();
    let mut speakers = HashSet::new();
    for (index, start) in starts.iter().enumerate() {
        let name = start.head.name;
        let in_form = if spaced { start.after_blank } else { all_listed || !start.listed };
        if in_form || index == 0 {
            let turns = turns.entry(name).or_default();
            *turns += 1;
            if *turns > 1 || index == 0 || !line::reads_as_prose(name) {
                speakers.insert(name);
            }
        }
    }
    starts.retain(|start| speakers.contains(start.head.name));
    starts
}
