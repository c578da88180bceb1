//! A sentence in which a person plainly takes, or is given, a named piece of work.

use std::ops::Range;

use super::sentence::Sentence;
use super::statement::{QUALIFIED, fact_of};
use crate::facts::{Fact, Kind};
use crate::language::capitalized;
use crate::language::patterns::{cue, patterns};
use crate::language::words::name;
use crate::limits::VALUE_CHARS;

const VERBS: &str = "(?:负责|整理|准备|跟进|对接|安排|起草|把关|处理|[写做出弄搞排收跟盯画办借买订发拍约找查审核测跑])";

patterns! { cue:
    CHINESE = format!(r"^(?:那么?|另外)?(?:
        (?<a>[^\x01-\x03]+?)(?:由?我来{VERBS}?|由?我负责|我<when>前?[给交]| ?(?:改?由)?<who> ?(?:你?来?负责|[来去]{VERBS})|(?:归|交给) ?<who>)|
        (?:我来{VERBS}|我负责|<who> ?你?来?负责)(?<b>[^\x01-\x03]+?)|
        <who> ?(?<c>[^\x01-\x03]+?)你来?负责)[吧哈了]?$");
    ENGLISH = r"^(?:ok |and |so )?(?:i'll|i will|i shall|<who> will) (?<work>(?<verb>[a-z]+) (?:the|our|a) (?<name>[-a-z ]+?))(?: by <when>)?$";
    OWNS = r"^<who> (?:owns|you own) the (?<name>[-a-z ]+)$";
    NO_WORK = r"^(?:be|have|see|let|miss|need|leave|skip|try|give|take|get|use|say|tell|ask)$";
    DEADLINE = r"<when> ?(?:之?前|[给交]|完成)|\bby <when>";
}

pub struct Assignment {
    pub action: Fact,
    pub due: Option<Fact>,
}

/// A sentence with any value other than one deadline gives none, and is quoted instead.
pub fn read(said: &Sentence) -> Vec<Assignment> {
    if said.asks || QUALIFIED.is_match(&said.shape.replace("\x02之前", "")) {
        return Vec::new();
    }
    let found: Vec<_> = said.clauses().iter().filter_map(|clause| taken(said, clause)).collect();
    let date = match &said.values[..] {
        [] => None,
        [date] if found.len() == 1 && DEADLINE.is_match(&said.shape) => Some(date),
        _ => return Vec::new(),
    };
    let assignment = |(work, owner): (&str, &str)| {
        let action = Fact::new(Kind::Action, &capitalized(work), work, said.text);
        let due = date.map(|date| fact_of(&action.subject, said, date, said.text));
        Assignment { action: Fact { owner: Some(owner.to_owned()), ..action }, due }
    };
    found.into_iter().map(assignment).collect()
}

/// The work as typed, and its owner.
fn taken<'a>(said: &'a Sentence, clause: &Range<usize>) -> Option<(&'a str, &'a str)> {
    let (shape, text) = (&said.shape[clause.clone()], said.text.get(clause.clone())?);
    let found = [&CHINESE, &ENGLISH, &OWNS].iter().find_map(|form| form.captures(shape))?;
    let part = |group: &str| text.get(found.name(group)?.range());
    let named = ["a", "b", "c", "name"].into_iter().find_map(part)?;
    name(named)?;
    if found.name("verb").is_some_and(|verb| NO_WORK.is_match(verb.as_str())) {
        return None;
    }
    let person = said.people.iter().find(|(span, _)| clause.contains(&span.start));
    let work = part("work").unwrap_or(named);
    (work.chars().count() <= VALUE_CHARS)
        .then(|| (work, person.map_or(said.speaker(), |(_, name)| name)))
}
