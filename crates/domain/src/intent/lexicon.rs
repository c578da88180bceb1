//! The word classes, and the lists in `words/` that fill them. See [`classes`] for their format.

use std::collections::HashMap;
use std::sync::LazyLock;

pub(super) use crate::language::classes::Classes;
use crate::language::classes::{self, classes};

classes! {
    DOCUMENT DECK DIAGRAM
    /// A noun that always means a deliverable: PPT, "flowchart".
    ARTEFACT
    /// A noun that means one only in messages about work: 图, "plan".
    LOOSE
    /// A loose noun that means one unless the chat is about leisure: 方案.
    FORMAL
    /// A stand-in that needs a purpose to mean one: 东西, "something".
    THING
    /// Describes a deliverable without naming it: 书面, "boxes and arrows".
    SHAPE
    /// A verb that makes anything: 弄, "prepare".
    MAKE
    /// A verb that makes text or a drawing: 汇总, "write up".
    COMPOSE
    GERUND
    /// A need, which can take a noun: 得, "need".
    WANT
    /// A request, which takes a verb: 麻烦, "can someone".
    PLEASE
    /// In a question, makes it a request: 能, "could".
    MODAL
    /// A noun that is a verb before an object or a particle: 总结, "document".
    VERBAL
    /// A request, after the verb: 吧, "would help".
    URGE
    /// Straight after a verb, makes it an imperative: 一下, 出来.
    SOFTENER
    /// Marks a noun as new: 一份, "a".
    INDEFINITE
    /// Marks a noun as known to both: 那个, "the".
    DEFINITE
    INTO HAVE
    /// Not there yet: 还没, "haven't".
    LACK
    /// Nothing at all: 空手, "nothing to show".
    EMPTY
    /// What a lacking thing has not had: 动, "started".
    START
    /// Straight after a verb, makes it a report: 了, 过, 的.
    ASPECT
    /// Straight after a verb, says that it is finished: 完了.
    FINISH
    DONE NOT
    /// Negates only the very next word: 不, "no".
    UN
    /// Calls a thing off: 算了, "never mind".
    DROP
    /// Speech in place of writing: 口头.
    ORAL
    LATER
    /// Someone is at it, or takes it on: 正在, "I'll".
    BUSY
    /// Straight before a verb, the same: 在, 会, 我.
    DOER
    /// Long ago: 以前, "used to".
    PAST
    /// Another time, or every time, which a true request may mention too: 昨天, 天天.
    HABIT
    JOKE
    /// Laughter or complaint, which a true request may come with: 哈哈, "ugh".
    COMPLAINT
    IF
    /// A party whose work is not the group's: 隔壁组, "their own".
    OUTSIDER
    US
    /// What is done to a file that exists, or a part of one: 打印, "link".
    HANDLE
    /// Asks for information: 怎么, "where".
    ASK
    LEISURE
    /// Work that yields no deliverable: 代码, "ticket".
    OTHER_WORK
    /// An event that calls for a deliverable: 答辩, "pitch".
    OCCASION
    AUDIENCE
    /// What an audience does with a deliverable: 看, "read".
    USE
    /// A trouble that a deliverable would end: 说不清, "confusing".
    CONFUSION
    /// What a deliverable holds: 结论, "pros and cons".
    CONTENT
    WORK
    /// Points to the chat or to material: 刚才, "this thread".
    SOURCE
    TIME
    /// Leads to a topic: 关于, "about".
    ABOUT
    /// Grammar that is no part of a topic.
    FILLER
    /// Opens a new clause: 但是, "but".
    TURN
    /// Has its other classes only as the end of a compound: the 会 of 招商会, the 总 of 王总.
    SUFFIX
    /// After a number, the size of a deliverable: 页, "pages".
    PAGE
    NUMBER LINK
}

pub(super) const FORM: Classes = DOCUMENT | DECK | DIAGRAM;
pub(super) const NOUN: Classes = ARTEFACT | LOOSE;
pub(super) const VERB: Classes = MAKE | COMPOSE;
pub(super) const OBJECT: Classes = NOUN | THING | SHAPE;
pub(super) const SERIOUS: Classes = CONTENT | AUDIENCE | OCCASION | WORK | SOURCE | CONFUSION;

const LISTS: [&str; 4] = [
    include_str!("words/deliverables.txt"),
    include_str!("words/grammar.txt"),
    include_str!("words/work.txt"),
    include_str!("words/elsewhere.txt"),
];

static WORDS: LazyLock<HashMap<String, Classes>> = LazyLock::new(|| {
    let mut words = HashMap::new();
    for (word, classes) in classes::entries(&LISTS, NAMES) {
        if word.contains("n't") {
            *words.entry(word.replace('\'', "")).or_default() |= classes;
        }
        *words.entry(word).or_default() |= classes;
    }
    words
});

/// The classes of a lower-case word or phrase. An English plural or possessive has those of its stem.
pub(super) fn classes_of(word: &str) -> Option<Classes> {
    let singular =
        || word.strip_suffix("'s").or(word.strip_suffix('s')).filter(|stem| stem.len() > 2);
    WORDS.get(word).or_else(|| WORDS.get(singular()?)).copied()
}
