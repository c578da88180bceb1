//! The text files that Zoom saves: a meeting's chat, and its live captions.

use std::sync::LazyLock;

use domain::language::patterns::pattern;
use regex::{Captures, Regex};

use super::{Format, Input};
use crate::error::Problem;
use crate::lines;
use crate::raw::{RawChat, RawMessage};
use crate::time::Stamp;

static HEADS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    let time = r"(?<time>(?:[0-9]{4}-[0-9]{2}-[0-9]{2} )?[0-9]{2}:[0-9]{2}:[0-9]{2})";
    [
        format!(r"^{time}\s+From\s+(?<name>[^:]+?)(?:\s+[Tt]o\s+[^:]+)?\s*:(?<text>.*)$"),
        format!(r"^{time}\t(?<name>[^:\t]+):\t(?<text>.*)$"),
        format!(r"^\[(?<name>[^\]]+)\] {time}$"),
    ]
    .map(|head| pattern(&head))
});

fn head(line: &str) -> Option<Captures<'_>> {
    HEADS.iter().find_map(|head| head.captures(line))
}

pub(super) struct Zoom;

impl Format for Zoom {
    fn recognises(&self, input: &Input) -> bool {
        input.first_lines(1).any(|line| head(line).is_some())
    }

    fn read(&self, input: &Input) -> Result<RawChat, Problem> {
        let mut chat = RawChat::default();
        for lines::Block { place, head, body } in lines::blocks(input.text(), |line, _| head(line))
        {
            let first = head.name("text").map_or("", |text| text.as_str());
            let text =
                lines::filled(first).chain(lines::filled(body)).collect::<Vec<_>>().join("\n");
            let is_reaction = text.starts_with("Reacted to \"")
                || (text.starts_with("Removed a ") && text.contains(" reaction from \""));
            if !is_reaction {
                let stamp = Stamp::read(&head["time"], &place)?;
                chat.push(RawMessage::new(&place, &head["name"], stamp, &text))?;
            }
        }
        Ok(chat)
    }
}
