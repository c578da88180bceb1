//! Plain text, and telling a heading by its words where nothing marks it.

use domain::language::patterns::{pattern, patterns};
use domain::language::vocabulary::ORDINALS;

use super::{Outcome, Parts};

const HEADING_BYTES: usize = 72;
/// A line this long may have been wrapped.
const WRAPPED_CHARS: usize = 30;

patterns! { pattern:
    NUMBERED = format!("^(?:([{ORDINALS}]+、|第[{ORDINALS}]+(?:章|部分))|[(（][{ORDINALS}]+[)）])");
    ITEM = r"^(?:[•·▪●◦■◆➢\u{f0a7}\u{f0b7}]|[-*–] |[(（]?[0-9]{1,2}(?:[、)）]|\. ))";
}

pub(super) fn could_be_heading(line: &str) -> bool {
    let line = line.trim();
    (1..=HEADING_BYTES).contains(&line.len())
        && !line.contains(['\n', '。', '，', '；'])
        && !line.ends_with(['.', ',', ';'])
}

/// 一、背景 and （二）范围.
pub(super) fn numbered_level(line: &str) -> Option<u8> {
    let found = NUMBERED.captures(line.trim()).filter(|_| could_be_heading(line))?;
    Some(if found.get(1).is_some() { 1 } else { 2 })
}

pub(super) fn is_item(line: &str) -> bool {
    ITEM.is_match(line)
}

/// Adds the next line of a wrapped paragraph. Chinese has no space between words.
pub(super) fn unwrap(paragraph: &mut String, line: &str) {
    let is_wide = |c: char| c >= '\u{2e80}';
    let is_broken = paragraph.ends_with('-') && line.starts_with(|c: char| c.is_ascii_lowercase());
    if !(paragraph.is_empty()
        || paragraph.ends_with(is_wide)
        || line.starts_with(is_wide)
        || is_broken)
    {
        paragraph.push(' ');
    }
    paragraph.push_str(line);
}

pub(super) fn read(text: &str, parts: &mut Parts) -> Outcome {
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let blocks: Vec<&[&str]> =
        lines.split(|line| line.is_empty()).filter(|b| !b.is_empty()).collect();
    for (at, block) in blocks.iter().enumerate() {
        let mut paragraph = String::new();
        for (nth, line) in block.iter().enumerate() {
            let is_last = at + 1 == blocks.len() && block.len() == 1;
            let is_plain =
                !is_item(line) && !line.contains([':', '：']) && line.len() <= HEADING_BYTES / 2;
            let opens = nth == 0 && !is_last && is_plain && could_be_heading(line);
            let level = numbered_level(line).or(opens.then_some(u8::from(at > 0)));
            unwrap(&mut paragraph, line);
            let goes_on = block.get(nth + 1).is_some_and(|next| {
                let ended = line.ends_with(['。', '.', '！', '!', '？', '?', '；', ':', '：']);
                let is_new = is_item(next) || numbered_level(next).is_some();
                !ended && !is_new && level.is_none() && line.chars().count() >= WRAPPED_CHARS
            });
            if !goes_on {
                parts.block(level, &std::mem::take(&mut paragraph))?;
            }
        }
    }
    Ok(())
}
