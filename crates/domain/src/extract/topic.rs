//! What the talk is about, from the phrases that open it.

use std::collections::HashMap;

use super::cue::cues;
use super::phrase;
use super::turn::Turn;
use super::wording::capitalized;
use super::words::Terms;

const OPENING_TURNS: usize = 4;

cues! {
    UNDERTAKING = r"方案|计划|项目|复盘|改版|活动|[展会节赛]$|上线|发布|申报|体系|筹备|搬迁|装修|改造|招[聘生]|培训|预算|开业|迁移|升级|
        \b(?:plan|planning|project|review|launch|migration|redesign|rollout|event|post-?mortem|retro|campaign|move|renovation|budget|offsite|audit|opening|release|festival|conference)\b";
    MEETING_WORD = r"(?: ?(?:sync|update|thread|recap|kickoff)|通知|的事)$";
}

pub fn of(turns: &[Turn]) -> Option<String> {
    let mut mentions: HashMap<u64, usize> = HashMap::new();
    for turn in turns {
        turn.terms().iter().for_each(|term| *mentions.entry(term).or_default() += 1);
    }
    let opening = turns.iter().filter(|turn| !turn.is_casual()).take(OPENING_TURNS).enumerate();
    let phrases = opening.flat_map(|(position, turn)| {
        turn.work().flat_map(move |(_, clause)| {
            let starts = clause.chunks(clause.whole()).into_iter();
            starts.filter_map(move |run| {
                Some((position, phrase::first(clause, run.start..clause.text.len())?))
            })
        })
    });
    let scored = phrases.enumerate().map(|(order, (position, phrase))| {
        let phrase = MEETING_WORD.replace(&phrase, "").into_owned();
        let terms = Terms::of(&phrase);
        let recurs = terms
            .iter()
            .filter_map(|term| mentions.get(&term))
            .max()
            .map_or(0, |count| (*count).min(3));
        let score = 4 * usize::from(UNDERTAKING.is_match(&phrase.to_ascii_lowercase()))
            + recurs
            + terms.len().min(3)
            + 2 * (OPENING_TURNS - position);
        (score, std::cmp::Reverse(order), phrase)
    });
    scored.filter(|(.., phrase)| !phrase.is_empty()).max().map(|(.., phrase)| capitalized(&phrase))
}
