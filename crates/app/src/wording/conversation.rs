//! What the bot says around an answer, a group's record, a reminder, a poll or a file that it passes on.

use askama::Template;
use domain::conversation::{Entry, EntryKind, EntryState};
use domain::language::Language;

use super::worded;

pub enum Conversation<'a> {
    /// The question that `/catchup` stands for, with the words after it.
    WhatDidIMiss(&'a str),
    Sources(usize),
    Open,
    General,
    Cut,
    Abridged,
    /// With why the model gave no answer, if there is one.
    Quoted(Option<&'a str>),
    NothingDone,
    NothingFound {
        is_a_catch_up: bool,
    },
    Writing,
    TakenBack,
    Record,
    RecordChanged,
    RecordPage,
    Kind(EntryKind),
    Entry {
        entry: &'a Entry,
        is_overdue: bool,
    },
    EmptyRecord,
    MoreEntries(usize),
    /// With why the model did not update it, if there is one.
    RecordBehind(Option<&'a str>),
    WhoIs(&'a str),
    WhenAndWhat,
    WhichOptions,
    NothingDelivered,
    NoSuchFile(&'a str),
    NotInGroup(&'a str),
    SentBy {
        asker: &'a str,
        title: &'a str,
        links: &'a [&'a str],
    },
    Sent,
    Reminder {
        asker: &'a str,
        text: &'a str,
    },
    OnSchedule(&'a str),
    FromSite {
        asker: &'a str,
        text: &'a str,
    },
    /// On the site, for words that ask for something to be done.
    IsAnOrder,
    OrderSent,
    NoSuchOrder,
    /// With its votes.
    Option(&'a str, usize),
    Voted(usize),
}

worded!(Conversation, "bot/conversation.zh.txt", "bot/conversation.en.txt");
