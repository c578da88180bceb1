//! Text pasted from Feishu or WeChat. Nothing marks where a message starts, so lines that look like
//! a start are collected first, and then judged against the habits of the whole text.

pub(crate) mod line;
mod starts;

use crate::error::{Cause, Place, Problem};
use crate::raw::{RawChat, RawMessage};
use crate::time::Stamp;
use crate::wordless;
use starts::{Candidates, DateLine, Start};

/// A title or a greeting may stand above the first message. More lines would be messages that get
/// lost.
const LINES_ABOVE_CHAT: usize = 5;

pub(crate) fn read(text: &str) -> Result<RawChat, Problem> {
    let (starts, dates) = Candidates::collect(text)?.choose(text);
    let above = starts.first().map_or(text, |first| &text[..first.offset]);
    let mut filled = above
        .lines()
        .zip(1..)
        .filter(|(line, _)| !line.trim().is_empty() && !wordless::is_system_line(line));
    if let Some((_, number)) = filled.next()
        && (starts.is_empty() || filled.count() >= LINES_ABOVE_CHAT)
    {
        return Err(Cause::NoSpeaker.at(&Place::Line(number)));
    }

    let mut chat = RawChat::default();
    let mut dates = dates.into_iter().peekable();
    let mut date = Stamp::default();
    let mut starts = starts.into_iter().peekable();
    while let Some(start) = starts.next() {
        while let Some(line) = dates.next_if(|line| line.span.start < start.text_offset) {
            date = line.stamp;
        }
        let end = starts.peek().map_or(text.len(), |next| next.offset);
        let stamp = start.head.stamp.clone().unwrap_or_default().on(date.clone());
        if start.head.stamp.as_ref().is_some_and(Stamp::has_day) {
            date = Stamp::default();
        }
        // A date line divides messages only where it stands last; elsewhere it is part of one.
        let mut body = &text[start.text_offset..end];
        while let Some(line) = dates.next_if(|line| line.span.start < end) {
            if closes(&line, &start, text, end) {
                body = &text[start.text_offset..line.span.start];
                date = line.stamp;
            }
        }
        // What follows a name on its own line is that person's, however it reads.
        let is_inline = !text[..start.text_offset].ends_with('\n');
        let (said, below) =
            body.split_at(if is_inline { body.find('\n').unwrap_or(body.len()) } else { 0 });
        let next = starts.peek().and_then(|next| next.head.stamp.as_ref()?.rank());
        let is_system = |line| {
            wordless::is_system_line(line) || (is_inline && falls_between(line, stamp.rank(), next))
        };
        let below = below.split_inclusive('\n').filter(|line| !is_system(line));
        let body: String = [said].into_iter().chain(below).collect();
        let sender = chat.people.meet_written(start.head.name);
        chat.push(RawMessage::new(&Place::Line(start.line), &sender, stamp, &body))?;
    }
    Ok(chat)
}

/// A line with no speaker, timed between two messages, is a system line whatever it says.
fn falls_between(line: &str, earlier: Option<i64>, later: Option<i64>) -> bool {
    let time = line::opening_time(line).and_then(|stamp| stamp.rank());
    let time = time.filter(|_| !line.contains(": ") && !line.contains('：'));
    matches!((earlier, time, later), (Some(earlier), Some(time), Some(later)) if (earlier..=later).contains(&time))
}

fn closes(date: &DateLine, start: &Start, text: &str, end: usize) -> bool {
    let is_blank = |part: &str| part.chars().all(char::is_whitespace);
    let is_the_answer = is_blank(&text[start.text_offset..date.span.start]);
    is_blank(&text[date.span.end..end]) && (date.ruled || (!is_the_answer && end < text.len()))
}
