//! WebVTT and SRT captions. Teams names a speaker as `<v Name>`, and Zoom as `Name: text`.

use std::collections::HashMap;

use domain::language::patterns::{pattern, patterns};
use html_escape::decode_html_entities;
use jiff::SignedDuration;

use super::{Format, Input};
use crate::error::{Cause, Problem};
use crate::lines;
use crate::pasted::line::{is_label, is_name, reads_as_prose};
use crate::raw::{RawChat, RawMessage, one_line};
use crate::time::{Stamp, elapsed};

const UNKNOWN: &str = "Unknown speaker";
/// After a longer silence, or this much text, a new sentence is a new message.
const PAUSE: SignedDuration = SignedDuration::from_secs(2);
const TURN_BYTES: usize = 1000;

patterns! { pattern:
    VOICE = r"^(?:\.[^\s>]*)?\s+([^>]*)>";
    TAG = r"</?[a-zA-Z][^<>]*>|<[0-9:.]+>";
}

pub(super) struct Captions;

impl Format for Captions {
    fn recognises(&self, input: &Input) -> bool {
        input.first_lines(1).any(|line| line.starts_with("WEBVTT"))
            || input.first_lines(2).any(|line| timing(line).is_some())
    }

    fn read(&self, input: &Input) -> Result<RawChat, Problem> {
        let cues = || lines::blocks(input.text(), |line, _| line.contains("-->").then_some(line));
        let has_voices = input.text().contains("<v ") || input.text().contains("<v.");
        let mut turns: HashMap<String, usize> = HashMap::new();
        for cue in cues() {
            let text = shown(payload(cue.body));
            *turns.entry(prefix(&text).map_or("", |(name, _)| name).to_owned()).or_default() += 1;
        }
        let all_named = !turns.contains_key("");
        let is_speaker = |name: &str| {
            !has_voices && (all_named || !reads_as_prose(name) || turns.get(name) > Some(&1))
        };

        let mut chat = RawChat::default();
        let mut open: Option<(RawMessage, SignedDuration)> = None;
        for lines::Block { place, head, body } in cues() {
            let (start, end) =
                timing(head).ok_or_else(|| Cause::BadTime(head.into()).at(&place))?;
            for (name, text) in voices(payload(body)) {
                let named = prefix(&text).filter(|(name, _)| is_speaker(name));
                let (name, text) = named.unwrap_or((&name, &text));
                match &mut open {
                    Some((turn, ended)) if goes_on(turn, name, start - *ended) => {
                        join(&mut turn.text, text);
                        *ended = end;
                    }
                    _ => {
                        let name = if name.is_empty() { UNKNOWN } else { name };
                        let turn = RawMessage::new(&place, name, Stamp::default(), text);
                        open.replace((turn, end)).map_or(Ok(()), |(turn, _)| chat.push(turn))?;
                    }
                }
            }
        }
        open.map_or(Ok(()), |(turn, _)| chat.push(turn))?;
        Ok(chat)
    }
}

fn timing(line: &str) -> Option<(SignedDuration, SignedDuration)> {
    let (start, end) = line.split_once("-->")?;
    Some((elapsed(start.trim())?, elapsed(end.split_whitespace().next()?)?))
}

/// A blank line ends a cue. After it come comments, and the next cue's number.
fn payload(body: &str) -> &str {
    let lines = body.split_inclusive('\n').take_while(|line| !line.trim().is_empty());
    let text = &body[..lines.map(str::len).sum()];
    let unnumbered = text
        .trim_end()
        .rsplit_once('\n')
        .filter(|(_, last)| text == body && last.parse::<u32>().is_ok());
    unnumbered.map_or(text, |(text, _)| text)
}

/// Who says what in one cue. The name is empty where there is no `<v>`.
fn voices(payload: &str) -> impl Iterator<Item = (String, String)> {
    let spans = payload.split("<v").map(|span| match VOICE.captures(span) {
        Some(found) => (shown(&found[1]), shown(&span[found.get_match().end()..])),
        None => (String::new(), shown(span.trim_start_matches('>'))),
    });
    spans.filter(|(_, text)| !text.is_empty())
}

fn shown(marked: &str) -> String {
    let mut text = String::new();
    for line in decode_html_entities(&TAG.replace_all(marked, "")).lines() {
        join(&mut text, &one_line(line));
    }
    text
}

fn prefix(text: &str) -> Option<(&str, &str)> {
    let (name, words) = text.split_once([':', '：'])?;
    let in_clock = name.ends_with(|c: char| c.is_ascii_digit())
        && words.starts_with(|c: char| c.is_ascii_digit());
    let name = name.trim_start_matches(['>', ' ']).trim_end();
    (is_name(name) && !is_label(name) && !in_clock && !words.starts_with("//"))
        .then_some((name, words.trim()))
}

/// Cues are cut to fit the screen, often in the middle of a sentence.
fn goes_on(turn: &RawMessage, name: &str, silence: SignedDuration) -> bool {
    let is_unfinished = !turn.text.ends_with(['.', '?', '!', '。', '？', '！']);
    let (pause, room) =
        if is_unfinished { (5 * PAUSE, 4 * TURN_BYTES) } else { (PAUSE, TURN_BYTES) };
    (name.is_empty() || name == turn.sender) && silence <= pause && turn.text.len() < room
}

/// Chinese has no spaces between words, but two figures must not run together.
fn join(text: &mut String, more: &str) {
    let is_chinese = |c: char| matches!(c, '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}');
    if !text.is_empty() && !text.ends_with(is_chinese) && !more.starts_with(is_chinese) {
        text.push(' ');
    }
    text.push_str(more);
}
