//! Small talk on any topic: a message that nothing ties to the work.

use super::clause::Clause;
use super::cue::cues;
use super::small_talk::{serious, weighty};
use super::turn::Turn;
use super::vocabulary::Vocabulary;
use super::words::Terms;
use crate::guard::personal::PLACEHOLDER;
use crate::language::Language;

/// Chatter gets replies too, so words shared within this many turns tie nothing.
const EXCHANGE_TURNS: usize = 2;
/// In a shorter chat few words come back, so sharing none says nothing.
const FEWEST_TURNS: usize = 12;

cues! {
    /// The speaker's own life, an appeal to the room, or a joke.
    CHATTY = r"我们?家|我的|我[表堂小大老]?[哥姐弟妹爸妈舅姨叔侄]|我(?:朋友|同学|室友|对象|邻居)|昨[晚天]|今早|周末|刚才|谁[把的捡拿看见有知家想]|有没?有?人|你们|好[香看吃玩美困累]|死了|哈哈|hh|
        \b(?:my|mine|any(?:one|body)|some(?:one|body)|last night|this morning|weekend|just saw|lol|haha|omg|who (?:left|took|ate|has|else))\b|
        \[[^\]-]+\]|[😀-🙄🤣🥲🥹🤦]";
    FIRST_PERSON = r"我[^们]|\b(?:i|i'm|i've|me)\b";
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    /// Chatty, and in words that the rest of the chat hardly uses.
    Chatter,
    /// A story, or something of the speaker's own, in words that nobody else uses.
    Anecdote,
    /// Shares no words with the rest of the chat.
    Apart,
    Work,
}

pub fn all(turns: &[Turn], vocabulary: &Vocabulary) -> Vec<Tie> {
    let telling = turns.len() >= FEWEST_TURNS;
    let tie = |turn| match of(turn, vocabulary) {
        Tie::Anecdote | Tie::Apart if !telling => Tie::Work,
        tie => tie,
    };
    turns.iter().map(tie).collect()
}

fn of(turn: &Turn, vocabulary: &Vocabulary) -> Tie {
    // 我的电话是… beside a fact does not make the message a personal one.
    let gives_details =
        |clause: &Clause| PLACEHOLDER.is_match(clause.text) && !clause.has_figures();
    let telling = || turn.work().map(|(_, clause)| clause).filter(|clause| !gives_details(clause));
    let mut text = turn.message.text.to_ascii_lowercase();
    for clause in turn.clauses.iter().rev().filter(|clause| gives_details(clause)) {
        text.replace_range(clause.span.clone(), "");
    }
    let terms = Terms::union(telling().map(|clause| &clause.terms));
    let shared = terms
        .iter()
        .filter(|term| vocabulary.is_used_beyond(*term, turn.index, EXCHANGE_TURNS))
        .count();
    if terms.is_empty() || shared * 3 >= terms.len() {
        return Tie::Work;
    }
    let grave = turn.work().any(|(_, clause)| serious(clause) || weighty(clause));
    let chatty = CHATTY.is_match(&text);
    let personal = telling().any(|clause| FIRST_PERSON.is_match(&clause.shape));
    let apart = shared * 5 < terms.len();
    // A report gives a figure few words, or gives several figures.
    let words = if turn.language == Language::Zh { 5 } else { 3 };
    let figures = turn.work().flat_map(|(_, clause)| &clause.values);
    let (firm, slight): (Vec<_>, Vec<_>) = figures.partition(|reading| !reading.slight);
    let lone = firm.len() == 1 || firm.is_empty() && !slight.is_empty();
    let tells_a_story = terms.len() >= words && lone;
    match () {
        () if grave && !(chatty && shared == 0 && personal) => Tie::Work,
        () if chatty => Tie::Chatter,
        () if apart && (tells_a_story || personal) => Tie::Anecdote,
        () if apart => Tie::Apart,
        () => Tie::Work,
    }
}
