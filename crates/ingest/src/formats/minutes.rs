//! Feishu Minutes (妙记) as text, and transcripts like it. `苏晚 35:10` above a turn is a place in the
//! recording, and the first line, `2026年11月2日 上午 9:30|1小时 3分钟`, says when that began.

use std::collections::HashSet;

use jiff::SignedDuration;

use super::{Format, Input};
use crate::error::{Cause, Problem};
use crate::lines::{self, Block};
use crate::pasted::line::{is_label, is_name, reads_as_prose};
use crate::raw::{RawChat, RawMessage};
use crate::time::{Stamp, elapsed};
use crate::wordless;

const TITLES: [&str; 4] = ["文字记录", "文字記錄", "Transcript", "Transcription"];
const LINES_ABOVE: usize = 8;

pub(super) struct Minutes;

impl Format for Minutes {
    fn recognises(&self, input: &Input) -> bool {
        let has_title = input.first_lines(LINES_ABOVE).any(is_title);
        let has_turn = input.first_lines(LINES_ABOVE).any(|line| head(line).is_some());
        (start(input).is_some() && (has_title || has_turn))
            || (has_turn && (has_title || runs_past_clocks(input.text())))
    }

    fn read(&self, input: &Input) -> Result<RawChat, Problem> {
        let start = start(input).unwrap_or_default();
        let mut chat = RawChat::default();
        for Block { place, head, body } in turns(input.text()) {
            let text = wordless::without_system_lines(body);
            chat.push(RawMessage::new(&place, head.name, start.after(head.at), &text))?;
        }
        if chat.is_empty() { Err(Cause::NoTurns.into()) } else { Ok(chat) }
    }
}

fn is_title(line: &str) -> bool {
    TITLES.contains(&line.trim_end_matches([':', '：']))
}

fn start(input: &Input) -> Option<Stamp> {
    input.first_lines(3).find_map(|line| {
        let (start, length) = line.split_once(['|', '｜'])?;
        let unit = length.trim().trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ');
        let is_length =
            unit.starts_with(['小', '分', '秒', 'h', 'm', 's']) && !unit.contains(['|', ':', '：']);
        Stamp::parse(start).filter(|start| is_length && start.has_day())
    })
}

struct Head<'a> {
    name: &'a str,
    at: SignedDuration,
    is_clock: bool,
}

fn head(line: &str) -> Option<Head<'_>> {
    let (name, written) = line.rsplit_once(char::is_whitespace)?;
    let (name, at) = (name.trim(), elapsed(written)?);
    // In `苏晚 2026-11-02 09:30` and `苏晚 下午 2:05` the time has more to it.
    let last_word = name.rsplit(char::is_whitespace).next()?;
    let is_dated = last_word.parse::<u16>().is_err()
        && Stamp::parse(&format!("{last_word} 1:00")).is_some_and(|_| last_word != name);
    (is_name(name) && !is_dated).then(|| Head {
        name,
        at,
        is_clock: Stamp::parse(written).is_some(),
    })
}

/// A spoken line can end in a time too, so a new name must stand where the others do.
fn turns(text: &str) -> impl Iterator<Item = Block<'_, Head<'_>>> {
    let all = lines::blocks(text, |line, after_blank| head(line).map(|_| after_blank));
    let is_spaced = all.skip(1).map(|block| if block.head { 1 } else { -1 }).sum::<i64>() > 0;
    let (mut speakers, mut latest) = (HashSet::new(), SignedDuration::ZERO);
    lines::blocks(text, move |line, after_blank| {
        let head = head(line)?;
        let in_form =
            if is_spaced { after_blank } else { head.at >= latest && !reads_as_prose(head.name) };
        if !(speakers.is_empty()
            || speakers.contains(head.name)
            || (in_form && !is_label(head.name)))
        {
            return None;
        }
        speakers.insert(head.name);
        latest = head.at;
        Some(head)
    })
}

/// With no header, only a time such as `35:10` tells a transcript from a pasted chat.
fn runs_past_clocks(text: &str) -> bool {
    let spoken = || turns(text).filter(|turn| !turn.body.trim().is_empty()).map(|turn| turn.head);
    spoken().any(|head| !head.is_clock) && spoken().map(|head| head.at).is_sorted()
}
