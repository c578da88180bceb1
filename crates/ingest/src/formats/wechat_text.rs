//! The text that WeFlow and WeChatMsg export: `2026-11-02 09:30:05 苏晚` after a blank line, above
//! each message. WeFlow puts the name in single quotes. A system line has no message below it.

use domain::language::patterns::{pattern, patterns};

use super::{Format, Input};
use crate::error::Problem;
use crate::pasted::line::{is_name, name_and_time};
use crate::raw::{RawChat, RawMessage};
use crate::time::Stamp;
use crate::{lines, wordless};

patterns! { pattern:
    HEAD = r"^([0-9]{4}[-/][0-9]{1,2}[-/][0-9]{1,2} +(?:[上下]午 ?)?[0-9]{1,2}:[0-9]{2}:[0-9]{2}(?: [AP]M)?) +(.+)$";
}

/// The time, and what follows it.
pub(super) fn head(line: &str) -> Option<[&str; 2]> {
    HEAD.captures(line).map(|found| found.extract().1)
}

fn is_quoted(name: &str) -> bool {
    name.starts_with('\'') && name.ends_with('\'')
}

pub(super) struct WeChatText;

impl Format for WeChatText {
    fn recognises(&self, input: &Input) -> bool {
        let Some([_, first]) = head(input.first_timed_line()) else { return false };
        if is_quoted(first) {
            return true;
        }
        // A heading in any other form shows that the text is pasted, and needs more judgement.
        let in_form = |line, after_blank| match (head(line), after_blank) {
            (Some(_), _) => Some(after_blank),
            (None, true) => name_and_time(line).map(|_| false),
            (None, false) => None,
        };
        let mut blocks = lines::blocks(input.text(), in_form).peekable();
        let has_message = blocks.peek().is_some_and(|block| !block.body.trim().is_empty());
        (wordless::is_system_line(first) || (is_name(first) && has_message))
            && blocks.skip(1).all(|block| block.head)
    }

    fn read(&self, input: &Input) -> Result<RawChat, Problem> {
        let has_quotes = head(input.first_timed_line()).is_some_and(|[_, name]| is_quoted(name));
        let is_sender =
            |name: &str| if has_quotes { is_quoted(name) } else { !name.contains([':', '：']) };
        let starts = |line, _| head(line).filter(|[_, name]| is_sender(name));
        let mut chat = RawChat::default();
        for lines::Block { place, head: [time, name], body } in lines::blocks(input.text(), starts)
        {
            let text = wordless::without_system_lines(body);
            let text = text.trim_start().trim_start_matches("[语音转文字]");
            let sender = chat.people.meet_written(name);
            chat.push(RawMessage::new(&place, &sender, Stamp::read(time, &place)?, text))?;
        }
        Ok(chat)
    }
}
