//! The tenant as a flat list of the things that an app can make or change.

use std::io::{Cursor, Read};
use std::sync::LazyLock;

use jiff::Timestamp;
use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Message, Person, Tenant};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Message,
    Toast,
    Buzz,
    File,
    Document,
    Board,
    Slides,
    Row,
    Record,
    Event,
    Todo,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Thing {
    pub kind: Kind,
    pub id: String,
    /// A group's id, a person's name for what is theirs alone, or the token of what holds it.
    #[serde(rename = "in")]
    pub place: String,
    pub text: String,
    pub readers: Vec<String>,
}

impl Thing {
    pub(crate) fn personal(kind: Kind, id: String, person: &str, text: String) -> Self {
        Self { kind, id, place: person.to_owned(), text, readers: vec![person.to_owned()] }
    }
}

fn names<'a>(people: impl IntoIterator<Item = &'a Person>) -> Vec<String> {
    people.into_iter().map(|person| person.name.clone()).collect()
}

/// In China, where the tenant is.
fn local_time(millis: i64) -> String {
    let time = Timestamp::from_millisecond(millis).unwrap_or_default();
    jiff::tz::offset(8).to_datetime(time).strftime("%Y-%m-%d %H:%M").to_string()
}

fn plain(cell: &Value) -> String {
    match cell {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// What is between the tags of every part of an Office file, or any other file as text.
fn words_in(bytes: &[u8]) -> String {
    let Ok(mut package) = zip::ZipArchive::new(Cursor::new(bytes)) else {
        return String::from_utf8_lossy(bytes).into_owned();
    };
    let parts = 0..package.len();
    let part = |at| {
        let mut markup = String::new();
        package.by_index(at).ok()?.read_to_string(&mut markup).ok().map(|_| markup)
    };
    let markup: String = parts.filter_map(part).collect();
    markup.split('<').filter_map(|piece| Some(piece.split_once('>')?.1)).collect()
}

impl Tenant {
    pub fn things(&self) -> Vec<Thing> {
        let sent = self.messages.iter().filter(|message| message.sender.is_none());
        let sent = sent.map(|message| self.as_thing(message));
        sent.chain(self.drawn_and_written()).chain(self.tables()).chain(self.personal()).collect()
    }

    /// Its text, and the words inside it if it is a file.
    pub fn words_of(&self, thing: &Thing) -> String {
        let bytes = match thing.kind {
            Kind::File => self
                .find_message(&thing.id)
                .and_then(|message| Some(&self.attachment(message)?.1.bytes)),
            Kind::Slides => {
                self.slides.iter().find(|deck| deck.id == thing.id).map(|deck| &deck.bytes)
            }
            _ => None,
        };
        bytes.map_or_else(
            || thing.text.clone(),
            |bytes| format!("{}\n{}", thing.text, words_in(bytes)),
        )
    }

    /// A group's id, or the name of the person whose chat with the bot it is.
    pub(crate) fn place_of(&self, chat_id: &str) -> String {
        let private = self.chats.get(chat_id).filter(|chat| chat.private);
        let person = private.and_then(|chat| chat.members.first());
        person.map_or(chat_id, |person| &person.name).to_owned()
    }

    fn as_thing(&self, message: &Message) -> Thing {
        static MENTION: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"<at [^>]*?(ou_\w+)[^>]*>[^<]*</at>").expect("a valid pattern")
        });
        let named = |found: &Captures| {
            format!("@{}", self.person_by_id(&found[1]).map_or(&found[1], |person| &person.name))
        };
        let (kind, text) = match self.attachment(message) {
            Some((_, file)) => (Kind::File, file.name.clone()),
            None => (Kind::Message, MENTION.replace_all(&message.shown(), named).into_owned()),
        };
        let members = self.chats.get(&message.chat_id).into_iter().flat_map(|chat| &chat.members);
        let (id, place) = (message.id.clone(), self.place_of(&message.chat_id));
        Thing { kind, id, place, text, readers: names(members) }
    }

    fn in_drive(&self, kind: Kind, token: &str, id: String, text: String) -> Thing {
        let readers = names(self.people.iter().filter(|person| self.can_open(person, token)));
        Thing { kind, id, place: token.to_owned(), text, readers }
    }

    fn drawn_and_written(&self) -> Vec<Thing> {
        let whole = |kind, id: &String, text| self.in_drive(kind, id, id.clone(), text);
        let documents = self.documents.iter().map(|document| {
            whole(Kind::Document, &document.id, format!("{}\n{}", document.title, document.text()))
        });
        let boards = self.boards.iter().map(|board| {
            let labels = board.nodes.iter().filter_map(|node| node["text"]["text"].as_str());
            let lines: Vec<_> = labels.chain(board.sources.iter().map(String::as_str)).collect();
            whole(Kind::Board, &board.id, lines.join("\n"))
        });
        let slides =
            self.slides.iter().map(|deck| whole(Kind::Slides, &deck.id, deck.title.clone()));
        documents.chain(boards).chain(slides).collect()
    }

    fn tables(&self) -> Vec<Thing> {
        let mut things = Vec::new();
        for (token, book) in &self.library.spreadsheets {
            for sheet in &book.sheets {
                things.extend(sheet.rows.iter().zip(1..).map(|(cells, row)| {
                    let text = cells.iter().map(plain).collect::<Vec<_>>().join(" | ");
                    self.in_drive(Kind::Row, token, format!("{token}/{}/{row}", sheet.id), text)
                }));
            }
        }
        for (token, base) in &self.library.bases {
            for table in &base.tables {
                things.extend(table.records.iter().enumerate().map(|(at, fields)| {
                    let fields = fields.as_object().into_iter().flatten();
                    let cells = fields.map(|(name, value)| format!("{name}: {}", plain(value)));
                    let text = cells.collect::<Vec<_>>().join(" | ");
                    self.in_drive(
                        Kind::Record,
                        token,
                        format!("{token}/{}/rec{at}", table.id),
                        text,
                    )
                }));
            }
        }
        things
    }

    fn personal(&self) -> Vec<Thing> {
        let events = self.appointments.iter().enumerate().map(|(at, event)| {
            let [from, until] = [event.from, event.until].map(local_time);
            let text = format!("{} | {from} | {until}", event.title);
            Thing::personal(Kind::Event, at.to_string(), &event.person.name, text)
        });
        let todos = self.todos.iter().enumerate().map(|(at, todo)| {
            let (readers, due) = (names(&todo.assignees), todo.due.map(local_time));
            let text = format!("{} | {}", todo.summary, due.unwrap_or_default());
            Thing { kind: Kind::Todo, id: at.to_string(), place: readers.join(", "), text, readers }
        });
        let buzzes = self.buzzes.iter().enumerate().filter_map(|(at, (message, person))| {
            let (text, person) = (self.find_message(message)?.shown(), self.person_by_id(person)?);
            Some(Thing::personal(Kind::Buzz, at.to_string(), &person.name, text))
        });
        events.chain(todos).chain(buzzes).collect()
    }
}
