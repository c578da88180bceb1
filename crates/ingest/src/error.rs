//! What went wrong, where, and how to put it right.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use domain::limits::{CHAT_FILE_BYTES, INFLATED_BYTES, MESSAGES};

const MIB: u64 = 1024 * 1024;
const FORMS: &str = "JSON, JSON Lines, CSV, XLSX, VTT or text";

/// Reads `FILE, PLACE: CAUSE. FIX.`
#[derive(Debug)]
pub struct ChatFileError {
    path: PathBuf,
    problem: Problem,
}

impl ChatFileError {
    pub(crate) fn new(path: &Path, problem: Problem) -> Self {
        Self { path: path.to_owned(), problem }
    }
}

impl fmt::Display for ChatFileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        if let Some(place) = &self.problem.place {
            write!(f, ", {place}")?;
        }
        write!(f, ": {}", self.problem.cause)
    }
}

impl std::error::Error for ChatFileError {}

#[derive(Debug)]
pub(crate) struct Problem {
    place: Option<Place>,
    cause: Box<Cause>,
}

impl From<Cause> for Problem {
    fn from(cause: Cause) -> Self {
        Self { place: None, cause: Box::new(cause) }
    }
}

/// Every number counts from 1, as editors and spreadsheets do.
#[derive(Debug, Clone, derive_more::Display)]
pub(crate) enum Place {
    #[display("line {_0}")]
    Line(usize),
    #[display("line {line}, column {column}")]
    Column { line: usize, column: usize },
    #[display("message {number} (line {line})")]
    Message { number: usize, line: usize },
    #[display("sheet {sheet:?}, row {row}")]
    Row { sheet: Arc<str>, row: usize },
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error("there is no such file. Check the path.")]
    Missing,
    #[error("this is a folder. Name one chat file in it.")]
    Folder,
    #[error("the file cannot be read: {0}. Check the path and its permissions.")]
    Unreadable(std::io::Error),
    #[error("the file is empty. Export or paste the chat into it.")]
    Empty,
    #[error("this is {0}, not a chat file. Save the chat as {FORMS}.")]
    OtherKind(&'static str),

    #[error("the chat is over the limit of {} MiB. Export a shorter period.", CHAT_FILE_BYTES / MIB)]
    TooLarge,
    #[error("the chat is over the limit of {MESSAGES} messages. Export a shorter period.")]
    TooManyMessages,
    #[error(
        "the workbook inflates past the limit of {} MiB. Save only the chat's sheet, as CSV.",
        INFLATED_BYTES / MIB
    )]
    InflatesTooFar,

    #[error("{0:?} is not an encoding. Give --encoding a name such as gbk, big5 or utf-16le.")]
    UnknownEncoding(Excerpt),
    #[error(
        "the bytes are not valid {0}. Save the file as UTF-8, or name its encoding \
         (Chinese Excel saves GBK: --encoding gbk)."
    )]
    Undecodable(&'static str),
    #[error(
        "there is a NUL byte, so this is not plain text. Save the file as UTF-8, or if it is \
         UTF-16 pass --encoding utf-16le."
    )]
    NulByte,

    #[error("the JSON is malformed: {0}. Correct it there, or export the chat again.")]
    BrokenJson(String),
    #[error(
        "this is not a message or a list of messages. Write \
         {{\"messages\":[{{\"sender\":…,\"time\":…,\"text\":…}}]}}."
    )]
    NotAMessage,
    #[error("{0:?} holds neither text nor a number. Write its value as a string.")]
    NotText(Excerpt),
    #[error("the Feishu message is malformed: {0}. Save it as Feishu sent it.")]
    BrokenFeishuMessage(String),
    #[error("this is an error from Feishu, code {0}, not a history page. Fetch the page again.")]
    FeishuRefusal(Excerpt),
    #[error("this Feishu event is encrypted. Save the decrypted event.")]
    Encrypted,

    #[error("the workbook is damaged: {0}. Save it again as XLSX or CSV.")]
    BrokenWorkbook(String),
    #[error("the sheets {0:?} and {1:?} both hold a chat. Keep one, or join them.")]
    TwoChats(String, String),
    #[error("the export holds several chats, such as {0:?} and {1:?}. Export or keep only one.")]
    SeveralChats(Excerpt, Excerpt),
    #[error("the archive is damaged: {0}. Unpack it and name the chat file, or export it again.")]
    BrokenArchive(String),
    #[error(
        "no header row names a sender and a text column. Add one, such as sender,time,text or \
         发送人,时间,内容."
    )]
    NoHeader,
    #[error(
        "the header has {expected} cells and this row has {found}. Put text that holds the \
         separator or a line break in double quotes."
    )]
    RaggedRow { found: usize, expected: usize },
    #[error("a double quote is never closed. Close it, and write a quote inside text as \"\".")]
    OpenQuote,

    #[error(
        "no message starts here. Write a line with the name and time above each message, or \
         `name: text`."
    )]
    NoSpeaker,
    #[error("the transcript has no speakers with times. Export it again with both.")]
    NoTurns,
    #[error("there are no messages with text. Export a period in which people wrote.")]
    NoMessages,
    #[error("the message has no sender. Fill in `sender` (发送人).")]
    NoSender,
    #[error("the message has no text. Fill in `text` (内容).")]
    NoText,
    #[error("the id {0:?} is also used at {1}. Give each message its own id, or give none.")]
    DuplicateId(Excerpt, Place),
    #[error("{0:?} is not a date or time. Write it like 2026-11-22 14:30, or leave it empty.")]
    BadTime(Excerpt),
    #[error("the date {0:?} can be read in more than one way. Pass --date-order {1}.")]
    AmbiguousDate(Excerpt, String),
    #[error(
        "the date {0:?} does not fit the order {1}. Check --date-order, and write all dates in \
         one order."
    )]
    DateAgainstOrder(Excerpt, String),
}

impl Cause {
    pub(crate) fn at(self, place: &Place) -> Problem {
        Problem { place: Some(place.clone()), cause: Box::new(self) }
    }
}

/// A value from the file, cut to a length that suits an error message.
#[derive(derive_more::Debug, derive_more::Display)]
#[debug("{_0:?}")]
pub(crate) struct Excerpt(String);

impl From<&str> for Excerpt {
    fn from(value: &str) -> Self {
        Self(match value.char_indices().nth(60) {
            Some((end, _)) => format!("{}…", &value[..end]),
            None => value.to_owned(),
        })
    }
}
