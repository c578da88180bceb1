//! The word classes, and the lists in `words/` that fill them. See [`classes`] for their format.
//! Here `#` also stands for any number, and a final `*` for any ending.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input, MatchKind};

use super::normalize::normalized;
pub(super) use crate::language::classes::Classes;
use crate::language::classes::{self, classes};

classes! {
    /// Danger to life or to a building: 起火, "ambulance".
    PERIL
    /// Grave whatever it happens to: 泄露, "outage".
    HARM
    /// As grave as what it happens to: 挂了, "wrong".
    FAULT
    /// A word of alarm that is as often a figure of speech: 救命, "on fire".
    FIGURE
    /// Surprise, or a thing suffered: 居然, 被, "somehow".
    ODD
    /// What it is costly to harm: 线上, "payroll".
    STAKE
    /// 全部, "thousands".
    SCALE
    /// 还在, "keeps".
    ONGOING
    /// The same, but only beside other signs: 已经, "since".
    ALREADY
    /// Someone cannot go on without the reader: 就差你, "where are you".
    WAITING
    /// Puts harm in a test, a lesson, the past or a supposition: 演练, "last week".
    REMOTE
    DONE
    /// Tells of something done for the reader, or offers a thought: 放你桌上, "letting you know".
    REPORT
    ASK QUESTION ME
    /// Turns a notice into a request to every reader: 每人.
    EACH
    /// Claims urgency, which proves little: 紧急.
    URGENT
    /// 马上, "right away".
    NOW
    /// Something happens in minutes: 分钟后, "about to".
    MINUTES
    /// Speaks of minutes, seconds or this moment: 现在.
    SPAN
    TODAY TOMORROW
    /// Makes a time a deadline: 截止, "due".
    DUE
    /// Within the week.
    LATER
    /// Next week or after.
    FAR
    /// Says that it can wait: 不急, "FYI".
    CALM
    NOT
    /// Before a word in -ing, makes it ongoing.
    BE
    /// Ends a clause.
    BREAK
    JOKE LEISURE GREETING
    /// 收到, "got it".
    ACK
    THANKS
    /// A seller's word, which work uses too: 限时, "free".
    ADVERT
    /// A word that only sellers and canvassers use: 砍一刀, "for sale".
    PITCH
    /// Tells of a change or an arrangement: 改到, "posted".
    NOTICE
    WORK
}

pub(super) const TROUBLE: Classes = PERIL | HARM | FAULT;
pub(super) const GRAVE: Classes = PERIL | HARM | NOW | MINUTES;
pub(super) const SOON: Classes = TODAY | TOMORROW;
pub(super) const PLAY: Classes = JOKE | LEISURE | GREETING;

struct Lexicon {
    finder: AhoCorasick,
    classes: Vec<Classes>,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let lists = [
        include_str!("words/harm.txt"),
        include_str!("words/asks.txt"),
        include_str!("words/small-talk.txt"),
        include_str!("words/work.txt"),
    ];
    let mut words = BTreeMap::<String, Classes>::new();
    for (word, classes) in classes::entries(&lists, NAMES) {
        *words.entry(entry(&word)).or_default() |= classes;
    }
    // A full automaton would search faster, but takes too long to build after a cold start.
    let finder = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .kind(Some(AhoCorasickKind::ContiguousNFA))
        .prefilter(false)
        .build(words.keys())
        .expect("the lists are constant and tested");
    Lexicon { finder, classes: words.into_values().collect() }
});

fn entry(word: &str) -> String {
    let mut entry = normalized(&word.trim_end_matches('*').replace('#', "0"));
    if word.ends_with('*') {
        entry.pop();
    }
    entry
}

/// The known words of a text that is already [`normalized`], in order.
pub(super) fn words(text: &str) -> impl Iterator<Item = (Range<usize>, Classes)> {
    let Lexicon { finder, classes } = &*LEXICON;
    let (mut from, mut end) = (0, 0);
    std::iter::from_fn(move || {
        loop {
            let found = finder.find(Input::new(text).range(from..))?;
            let word = classes[found.pattern()];
            // A weak word may share its end with the next: the 都没 of 都没事 must not hide 没事.
            let weak = word != 0 && word & !(SCALE | ONGOING | ALREADY | ODD | STAKE) == 0;
            from = if weak { found.start() + 1 } else { found.end() };
            if found.end() > end {
                end = found.end();
                return Some((found.range(), word));
            }
        }
    })
}
