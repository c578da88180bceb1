//! Messages as each form writes them, and the rules that all forms share.

use std::collections::HashMap;

use domain::chat::Message;
use domain::limits::{CHAT_FILE_BYTES, MESSAGES};
use jiff::civil::DateTime;

use crate::error::{Cause, Place, Problem};
use crate::fields::Field;
use crate::time::{self, Stamp};
use crate::{Options, file};

pub(crate) struct Draft {
    pub place: Place,
    pub id: Option<String>,
    pub sender: String,
    pub stamp: Stamp,
    pub text: String,
    pub reply_to: Option<String>,
}

#[derive(Default)]
pub(crate) struct Drafts {
    drafts: Vec<Draft>,
    bytes: u64,
}

impl Drafts {
    pub(crate) fn is_empty(&self) -> bool {
        self.drafts.is_empty()
    }

    /// Adds a message. One without text, such as a picture or a table's totals, is left out.
    pub(crate) fn push(&mut self, mut draft: Draft) -> Result<(), Problem> {
        draft.text = printable(&file::unix_line_ends(&draft.text)).trim().to_owned();
        // One person stays one sender, whichever kind of space a copy put in the name.
        draft.sender = printable(&draft.sender).split_whitespace().collect::<Vec<_>>().join(" ");
        if draft.text.is_empty() {
            return Ok(());
        }
        if draft.sender.is_empty() {
            return Err(Cause::NoSender.at(&draft.place));
        }
        if self.drafts.len() == MESSAGES {
            return Err(Cause::TooManyMessages.into());
        }
        // A small workbook can repeat one long string in every row.
        let ids = draft.id.iter().chain(&draft.reply_to);
        self.bytes += ids.chain([&draft.sender, &draft.text]).map(|s| s.len() as u64).sum::<u64>();
        if self.bytes > CHAT_FILE_BYTES {
            return Err(Cause::TooLarge.into());
        }
        self.drafts.push(draft);
        Ok(())
    }

    /// Adds a JSON object or a table row. `value` gives an empty string for an absent field.
    pub(crate) fn push_record<S: AsRef<str>>(
        &mut self,
        place: &Place,
        value: impl Fn(Field) -> Result<S, Cause>,
    ) -> Result<(), Problem> {
        let trimmed = |field| match value(field) {
            Ok(value) => Ok(value.as_ref().trim().to_owned()),
            Err(cause) => Err(cause.at(place)),
        };
        let optional = |field| trimmed(field).map(|v| Some(v).filter(|v| !means_nothing(v)));
        let stamp = |field| match optional(field)? {
            None => Ok(Stamp::default()),
            Some(written) => {
                Stamp::parse(&written).ok_or_else(|| Cause::BadTime((*written).into()).at(place))
            }
        };
        let text = trimmed(Field::Text)?;
        if text.is_empty() {
            return Ok(());
        }
        self.push(Draft {
            place: place.clone(),
            id: optional(Field::Id)?,
            sender: trimmed(Field::Sender)?,
            stamp: stamp(Field::Time)?.on(stamp(Field::Date)?),
            text,
            reply_to: optional(Field::ReplyTo)?,
        })
    }

    pub(crate) fn into_messages(self, options: &Options) -> Result<Vec<Message>, Problem> {
        if self.is_empty() {
            return Err(Cause::NoMessages.into());
        }
        let stamps: Vec<_> = self.drafts.iter().map(|d| (&d.stamp, &d.place)).collect();
        let times = time::resolve(&stamps, options)?;
        let taken = given_ids(&self.drafts)?;
        let newest_first = runs_backwards(times.iter().flatten().copied());
        let mut timed: Vec<_> = self.drafts.into_iter().zip(times).collect();
        if newest_first {
            timed.reverse();
        }
        let messages = timed.into_iter().zip(1..).map(|((draft, time), position)| Message {
            id: draft.id.unwrap_or_else(|| free_id(position, &taken)),
            sender: draft.sender,
            time,
            text: draft.text,
            reply_to: draft.reply_to,
        });
        Ok(messages.collect())
    }
}

/// Without control characters, which no XML deliverable can hold, and invisible marks from copying.
fn printable(text: &str) -> String {
    let invisible = ['\u{200b}', '\u{200e}', '\u{200f}', '\u{feff}'];
    text.replace(|c: char| (c.is_control() && c != '\n' && c != '\t') || invisible.contains(&c), "")
}

/// What spreadsheets and scripts write in place of an empty cell.
fn means_nothing(value: &str) -> bool {
    ["", "-", "--", "—", "无", "n/a", "#n/a", "na", "nan", "nat", "null", "none"]
        .iter()
        .any(|blank| value.eq_ignore_ascii_case(blank))
}

fn given_ids(drafts: &[Draft]) -> Result<HashMap<String, Place>, Problem> {
    let mut places = HashMap::new();
    for draft in drafts {
        if let Some(id) = &draft.id
            && let Some(first) = places.insert(id.clone(), draft.place.clone())
        {
            return Err(Cause::DuplicateId(id.as_str().into(), first).at(&draft.place));
        }
    }
    Ok(places)
}

fn free_id(position: usize, taken: &HashMap<String, Place>) -> String {
    let mut id = format!("m{position}");
    while taken.contains_key(&id) {
        id.push('b');
    }
    id
}

/// Decided by most steps, and never a sort: clocks in several zones must not shuffle a talk.
fn runs_backwards(times: impl Iterator<Item = DateTime> + Clone) -> bool {
    let steps = times.clone().zip(times.skip(1));
    steps.map(|(earlier, later)| later.cmp(&earlier) as i64).sum::<i64>() < 0
}
