//! A process whose steps are spelled out: with arrows, as a numbered list, or one after another.

use crate::facts::{Fact, Flow, Kind, Link, Step};
use crate::guard::personal::PLACEHOLDER;
use crate::language::capitalized;
use crate::language::patterns::{cue, patterns};
use crate::language::values::whole;
use crate::limits::{DIAGRAM_NODES, VALUE_CHARS};

const FEWEST_STEPS: usize = 3;
/// About 20 Chinese characters, or ten English words.
const STEP_BYTES: usize = 60;

patterns! { cue:
    ANNOUNCED = r"(?s)^(?:the |our )?(?<name>[^:：，,。\n]*?(?:流程|步骤|顺序|\b(?:process|flow|workflow|steps|procedure|runbook)))
        (?:(?:是这样的?|如下|是| is| are)[:：，]?|[:：])\s*(?<steps>.+)";
    LABELLED = r"^(?:(?<name>[^:：]+)[:：] ?)?(?<steps>[^:：\n]+)$";
    ARROW = r" *(?:→|->|=>|⇒) *";
    NUMBER = r"(?:^|\s+)\d{1,2}[.、)）] *";
    NEXT = r"[，,；;。.] ?(?:然后再?|再|接着|随后|最后|(?:and )?(?:then|finally|lastly) )";
    FIRST = r"^(?:首?先|first,? )";
    /// A branch is not drawn, since the words seldom say where each way leads.
    BRANCH = r"如果|要是|否则|的话|是不是|[?？]|\b(?:if|otherwise|unless|else)\b";
}

pub fn read(text: &str) -> Option<Fact> {
    let low = text.to_ascii_lowercase();
    if BRANCH.is_match(&low) || PLACEHOLDER.is_match(text) {
        return None;
    }
    let announced = ANNOUNCED.captures(&low);
    let marks = if announced.is_some() { &[&ARROW, &NUMBER, &NEXT][..] } else { &[&ARROW] };
    let found = announced.or_else(|| LABELLED.captures(&low))?;
    let steps = found.name("steps")?;
    let start = steps.start() + FIRST.find(steps.as_str()).map_or(0, |first| first.end());
    let told = text[start..].trim_end_matches(['。', '.', ' ', '\n']);
    let mark = marks.iter().find(|mark| mark.is_match(told))?;
    let labels: Vec<&str> = mark.split(told).filter(|label| !label.is_empty()).collect();
    let is_step = |label: &&str| {
        label.contains(char::is_alphabetic)
            && label.len() <= STEP_BYTES
            && !label.contains(['，', ',', '。', '\n'])
            && whole(label).is_none()
    };
    if labels.len() < FEWEST_STEPS || !labels.iter().all(is_step) {
        return None;
    }
    // One step past the limit shows that the process is too long to draw.
    let steps = labels.iter().take(DIAGRAM_NODES + 1);
    let steps: Vec<_> = steps
        .map(|label| Step {
            label: capitalized(label),
            decision: false,
            lane: None,
            highlighted: false,
        })
        .collect();
    let links = (1..steps.len()).map(|to| Link { from: to - 1, to, label: None }).collect();
    let value: String = told.chars().take(VALUE_CHARS).collect();
    let name = found.name("name").map(|name| text[name.range()].trim());
    let name = name.filter(|name| (1..=VALUE_CHARS).contains(&name.chars().count()));
    Some(Fact {
        flow: Some(Flow { architecture: false, steps, links }),
        ..Fact::new(Kind::Process, &capitalized(name.unwrap_or(&value)), &value, text)
    })
}
