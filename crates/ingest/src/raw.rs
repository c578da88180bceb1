//! Messages as a format reads them, and the clean-up that all formats share.

use std::collections::HashMap;

use app::ports::History;
use domain::chat::Message;
use domain::language::single_spaced;
use domain::limits::{CHAT_FILE_BYTES, MESSAGES};
use jiff::civil::DateTime;

use crate::error::{Cause, Place, Problem};
use crate::fields::Field;
use crate::people::People;
use crate::quotes::Earlier;
use crate::time::{self, Stamp};
use crate::wordless::{self, MessageKind};
use crate::{Options, file};

pub(crate) struct RawMessage {
    pub place: Place,
    pub id: Option<String>,
    /// A name, or an account that [`People`] has the name of by the end of the file.
    pub sender: String,
    pub stamp: Stamp,
    pub text: String,
    pub reply_to: Option<String>,
}

impl RawMessage {
    pub(crate) fn new(place: &Place, sender: &str, stamp: Stamp, text: &str) -> Self {
        let (place, sender, text) = (place.clone(), sender.to_owned(), text.to_owned());
        Self { place, id: None, sender, stamp, text, reply_to: None }
    }

    /// With the ids that the file gives. An empty one is none.
    pub(crate) fn with_ids(self, id: String, reply_to: String) -> Self {
        let given = |id: String| Some(id).filter(|id| !id.is_empty());
        Self { id: given(id), reply_to: given(reply_to), ..self }
    }
}

#[derive(Default)]
pub(crate) struct RawChat {
    messages: Vec<RawMessage>,
    bytes: u64,
    /// The times of lines that are no messages. They too show the order of day and month.
    other_times: Vec<(Stamp, Place)>,
    pub people: People,
    /// Messages without words, such as pictures.
    pub unread: usize,
    /// Messages that the file points to and does not hold.
    pub absent: usize,
    /// The format never puts a two-digit year first.
    pub is_year_last: bool,
    /// They are known to be oldest first, whatever their times suggest.
    pub is_in_order: bool,
}

impl RawChat {
    pub(crate) fn is_empty(&self) -> bool {
        self.messages.is_empty()
    }

    /// Adds a message. One without text, such as a picture or a table's totals, is left out.
    pub(crate) fn push(&mut self, mut raw: RawMessage) -> Result<(), Problem> {
        raw.text = printable(&file::unix_line_ends(&raw.text)).trim().to_owned();
        // One person stays one sender, whichever kind of space a copy put in the name.
        raw.sender = one_line(&raw.sender);
        let is_placeholder = wordless::is_placeholder(&raw.text);
        self.unread += usize::from(is_placeholder);
        if raw.text.is_empty() || is_placeholder || wordless::is_system_sender(&raw.sender) {
            self.pass_over(raw.stamp, raw.place);
            return Ok(());
        }
        if raw.sender.is_empty() {
            return Err(Cause::NoSender.at(&raw.place));
        }
        if self.messages.len() == MESSAGES {
            return Err(Cause::TooManyMessages.into());
        }
        // A small workbook can repeat one long string in every row.
        let ids = raw.id.iter().chain(&raw.reply_to);
        self.bytes += ids.chain([&raw.sender, &raw.text]).map(|s| s.len() as u64).sum::<u64>();
        if self.bytes > CHAT_FILE_BYTES {
            return Err(Cause::TooLarge.into());
        }
        self.messages.push(raw);
        Ok(())
    }

    /// Adds a message of a format that says what kind each one is.
    pub(crate) fn push_as(&mut self, kind: MessageKind, raw: RawMessage) -> Result<(), Problem> {
        match kind {
            MessageKind::Words if !raw.text.trim().is_empty() => return self.push(raw),
            MessageKind::Words | MessageKind::Attachment => self.unread += 1,
            MessageKind::System => {}
        }
        self.pass_over(raw.stamp, raw.place);
        Ok(())
    }

    fn pass_over(&mut self, stamp: Stamp, place: Place) {
        if self.other_times.len() < MESSAGES {
            self.other_times.push((stamp, place));
        }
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
            Some(written) => Stamp::read(&written, place),
        };
        let text = trimmed(Field::Text)?;
        if text.is_empty()
            || trimmed(Field::Kind).is_ok_and(|kind| MessageKind::of(&kind) == MessageKind::System)
        {
            return Ok(());
        }
        self.push(RawMessage {
            place: place.clone(),
            id: optional(Field::Id)?,
            sender: trimmed(Field::Sender)?,
            stamp: stamp(Field::Time)?.on(stamp(Field::Date)?),
            text,
            reply_to: optional(Field::ReplyTo)?,
        })
    }

    pub(crate) fn into_history(mut self, options: &Options) -> Result<History, Problem> {
        let stamps: Vec<_> = self.messages.iter().map(|d| (&d.stamp, &d.place)).collect();
        let others = self.other_times.iter().map(|(stamp, place)| (stamp, place));
        let dated: Vec<_> = others.chain(stamps.iter().copied()).collect();
        let order = time::date_order(&dated, options.date_order, self.is_year_last)?;
        let times = time::resolve(&stamps, order, options.utc_offset);
        let taken = given_ids(&self.messages)?;
        self.people.name_senders(&mut self.messages);
        let mut earlier = Earlier::among(self.messages.iter().map(|raw| raw.sender.clone()));
        let newest_first = !self.is_in_order && runs_backwards(times.iter().flatten().copied());
        let mut timed: Vec<_> = self.messages.into_iter().zip(times).collect();
        if newest_first {
            timed.reverse();
        }
        for (RawMessage { id, sender, text, reply_to, .. }, time) in timed {
            let id = id.unwrap_or_else(|| free_id(earlier.messages.len() + 1, &taken));
            earlier.add(Message { id, sender, time, text, reply_to });
        }
        if earlier.messages.is_empty() {
            return Err(Cause::NoMessages.into());
        }
        let (messages, unfetched) = (earlier.messages, self.absent + earlier.absent);
        Ok(History { messages, unread: self.unread, unfetched, ..History::default() })
    }
}

/// Without control characters, which no XML deliverable can hold, and invisible marks from copying.
pub(crate) fn printable(text: &str) -> String {
    let is_invisible = |c| {
        matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.replace(|c: char| (c.is_control() && c != '\n' && c != '\t') || is_invisible(c), "")
}

pub(crate) fn one_line(text: &str) -> String {
    single_spaced(&printable(text))
}

/// What spreadsheets and scripts write in place of an empty cell.
fn means_nothing(value: &str) -> bool {
    ["", "-", "--", "—", "无", "n/a", "#n/a", "na", "nan", "nat", "null", "none"]
        .iter()
        .any(|blank| value.eq_ignore_ascii_case(blank))
}

fn given_ids(messages: &[RawMessage]) -> Result<HashMap<String, Place>, Problem> {
    let mut places = HashMap::new();
    for raw in messages {
        if let Some(id) = &raw.id
            && let Some(first) = places.insert(id.clone(), raw.place.clone())
        {
            return Err(Cause::DuplicateId(id.as_str().into(), first).at(&raw.place));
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

/// Whether most times are earlier than the one before. Messages are never sorted, since clocks in
/// several zones would shuffle them.
fn runs_backwards(times: impl Iterator<Item = DateTime> + Clone) -> bool {
    let steps = times.clone().zip(times.skip(1));
    steps.map(|(earlier, later)| later.cmp(&earlier) as i64).sum::<i64>() < 0
}
