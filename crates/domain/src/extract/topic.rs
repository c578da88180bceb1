//! What the talk is about, from the phrases that open it.

use super::cue::cues;
use super::phrase;
use super::turn::Turn;
use super::vocabulary::Vocabulary;
use super::wording::capitalized;
use super::words::Terms;

const OPENING_TURNS: usize = 4;

cues! {
    UNDERTAKING = r"方案|计划|项目|复盘|改版|活动|[展会节赛]$|上线|发布|申报|体系|筹备|搬迁|装修|改造|招[聘生]|培训|预算|开业|迁移|升级|
        \b(?:plan|planning|project|review|launch|migration|redesign|rollout|event|post-?mortem|retro|campaign|move|renovation|budget|offsite|audit|opening|release|festival|conference)\b";
    THE_MATTER_OF = r"^(?:的事|这件?事|那个事)";
    MEETING_WORD = r"(?: ?(?:sync|update|thread|recap|kickoff)|通知|的事.{0,3})$";
}

pub fn of(turns: &[Turn], vocabulary: &Vocabulary) -> Option<String> {
    let opening = turns.iter().filter(|turn| !turn.is_casual()).take(OPENING_TURNS).enumerate();
    let phrases = opening.flat_map(|(position, turn)| {
        turn.work().flat_map(move |(_, clause)| {
            let starts = clause.chunks(clause.whole()).into_iter();
            starts.filter_map(move |run| {
                let span = phrase::first_span(clause, run.start..clause.text.len())?;
                let announced = THE_MATTER_OF.is_match(&clause.shape[span.end..]);
                Some((position, announced, phrase::tidy(&clause.text[span])?))
            })
        })
    });
    let scored = phrases.enumerate().map(|(order, (position, announced, phrase))| {
        let phrase = MEETING_WORD.replace(&phrase, "").into_owned();
        let terms = Terms::of(&phrase);
        let recurs = terms.iter().map(|term| vocabulary.turns_with(term).min(3)).max().unwrap_or(0);
        let names_undertaking =
            UNDERTAKING.find_iter(&phrase.to_ascii_lowercase()).any(|word| word.start() > 0);
        let score = 4 * usize::from(names_undertaking || announced)
            + recurs
            + terms.len().min(3)
            + 3 * (OPENING_TURNS - position);
        (score, std::cmp::Reverse(order), phrase)
    });
    scored.filter(|(.., phrase)| !phrase.is_empty()).max().map(|(.., phrase)| capitalized(&phrase))
}
