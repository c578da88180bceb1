//! A starting state, read from JSON.

mod belongings;

use belongings::{
    BaseEntry, DepartmentEntry, DocumentEntry, EventEntry, MinutesEntry, SpreadsheetEntry,
    TodoEntry,
};
use serde::Deserialize;

use crate::tenant::new_id;
use crate::{Chat, Fault, Message, Person, SCOPES, Tenant, USER_SCOPES};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct State {
    app: Option<Credentials>,
    people: Vec<PersonEntry>,
    chats: Vec<ChatEntry>,
    documents: Vec<DocumentEntry>,
    spreadsheets: Vec<SpreadsheetEntry>,
    bases: Vec<BaseEntry>,
    minutes: Vec<MinutesEntry>,
    departments: Vec<DepartmentEntry>,
    events: Vec<EventEntry>,
    todos: Vec<TodoEntry>,
    logged_in: Option<Vec<String>>,
    withheld_scopes: Vec<String>,
    faults: Vec<Fault>,
    rate_limits: bool,
    leak_check: bool,
    refuses_slides_import: bool,
    hides_sender_names: bool,
    slow_boards: bool,
    frame_bytes: Option<std::num::NonZeroUsize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Credentials {
    id: String,
    secret: String,
    verification_token: String,
    encrypt_key: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PersonEntry {
    name: String,
    open_id: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ChatEntry {
    id: Option<String>,
    name: String,
    private: bool,
    topics: bool,
    without_bot: bool,
    restricted: bool,
    members: Vec<String>,
    owner: Option<String>,
    managers: Vec<String>,
    messages: Vec<MessageEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MessageEntry {
    id: Option<String>,
    sender: String,
    text: String,
    /// Unix milliseconds.
    time: Option<i64>,
    reply_to: Option<String>,
    #[serde(default)]
    recalled: bool,
}

/// The given id if it is fit for use, or else a new one.
pub(crate) fn chosen(
    id: Option<String>,
    prefix: &str,
    taken: impl Fn(&str) -> bool,
) -> Result<String, String> {
    let is_plain = |id: &str| id.chars().all(|next| next.is_ascii_alphanumeric() || next == '_');
    match id {
        None => Ok(new_id(prefix)),
        Some(id) if !id.starts_with(prefix) || !is_plain(&id) => {
            Err(format!("the id {id:?} must be {prefix} and then letters, digits or _"))
        }
        Some(id) if taken(&id) => Err(format!("the id {id:?} is used twice")),
        Some(id) => Ok(id),
    }
}

impl Tenant {
    /// Adds what a state file describes. The error names the entry at fault.
    pub fn load(&mut self, json: &str) -> Result<(), String> {
        let state: State = serde_json::from_str(json).map_err(|error| error.to_string())?;
        if let Some(Credentials { id, secret, verification_token, encrypt_key }) = state.app {
            self.app =
                crate::App { id, secret, verification_token, encrypt_key, ..self.app.clone() };
        }
        self.load_each("people", state.people, Self::load_person)?;
        self.load_each("chats", state.chats, Self::load_chat)?;
        self.load_each("documents", state.documents, Self::load_document)?;
        self.load_each("spreadsheets", state.spreadsheets, Self::load_spreadsheet)?;
        self.load_each("bases", state.bases, Self::load_base)?;
        self.load_each("minutes", state.minutes, Self::load_minutes)?;
        self.load_each("departments", state.departments, Self::load_department)?;
        self.load_each("events", state.events, Self::load_event)?;
        self.load_each("todos", state.todos, Self::load_todo)?;
        let is_stranger = |name: &&String| self.people.iter().all(|person| person.name != **name);
        if let Some(name) = state.logged_in.iter().flatten().find(is_stranger) {
            return Err(format!("logged_in: there is no person {name:?}"));
        }
        self.logged_in = state.logged_in.or(self.logged_in.take());
        for name in state.withheld_scopes {
            let scope = SCOPES.into_iter().chain(USER_SCOPES).find(|scope| *scope == name);
            self.withheld_scopes.push(scope.ok_or_else(|| {
                format!(
                    "withheld_scopes: {name:?} is none of {}",
                    [&SCOPES[..], &USER_SCOPES].concat().join(", ")
                )
            })?);
        }
        if let Some(at) = state.faults.iter().position(|fault| !(200..600).contains(&fault.status))
        {
            return Err(format!("faults[{at}]: status must be from 200 to 599"));
        }
        self.load_each("faults", state.faults, |tenant, fault| {
            crate::catalog::check_pattern(&fault.call).map(|()| tenant.faults.push(fault))
        })?;
        self.rate_limits |= state.rate_limits;
        self.leak_check |= state.leak_check;
        self.refuses_slides_import |= state.refuses_slides_import;
        self.hides_sender_names |= state.hides_sender_names;
        if let Some(bytes) = state.frame_bytes {
            self.connections.frame_bytes = bytes.get();
        }
        self.slow_boards |= state.slow_boards;
        Ok(())
    }

    fn load_each<T>(
        &mut self,
        key: &str,
        entries: Vec<T>,
        load: impl Fn(&mut Self, T) -> Result<(), String>,
    ) -> Result<(), String> {
        entries.into_iter().enumerate().try_for_each(|(at, entry)| {
            load(self, entry).map_err(|error| format!("{key}[{at}]: {error}"))
        })
    }

    fn load_person(&mut self, PersonEntry { name, open_id }: PersonEntry) -> Result<(), String> {
        if self.people.iter().any(|person| person.name == name) {
            return Err(format!("the name {name:?} is used twice"));
        }
        let open_id = chosen(open_id, "ou_", |id| self.person_by_id(id).is_some())?;
        self.people.push(Person { open_id, name });
        Ok(())
    }

    fn load_chat(&mut self, entry: ChatEntry) -> Result<(), String> {
        let id = chosen(entry.id, "oc_", |id| self.chats.contains_key(id))?;
        let chat = Chat {
            name: entry.name,
            private: entry.private,
            topics: entry.topics,
            without_bot: entry.without_bot,
            restricted: entry.restricted,
            owner: entry.owner.as_ref().map(|name| self.person(name)),
            managers: entry.managers.iter().map(|name| self.person(name)).collect(),
            order: self.chats.len(),
            ..Chat::default()
        };
        self.chats.insert(id.clone(), chat);
        let senders = entry.messages.iter().map(|message| &message.sender);
        for name in entry.members.iter().chain(&entry.owner).chain(&entry.managers).chain(senders) {
            self.member(&id, name);
        }
        if entry.private && self.chats[&id].members.len() != 1 {
            return Err("a private chat has exactly one member".into());
        }
        let mut time = self.now() - 1000 * entry.messages.len() as i64;
        for (at, message) in entry.messages.into_iter().enumerate() {
            time = message.time.unwrap_or(time + 1000);
            self.load_message(&id, message, time)
                .map_err(|error| format!("messages[{at}]: {error}"))?;
        }
        Ok(())
    }

    fn load_message(
        &mut self,
        chat_id: &str,
        entry: MessageEntry,
        time: i64,
    ) -> Result<(), String> {
        if !(10_i64.pow(12)..10_i64.pow(13)).contains(&time) {
            return Err("time must be in Unix milliseconds, which have 13 digits".into());
        }
        let mut message = Message {
            id: chosen(entry.id, "om_", |id| self.find_message(id).is_some())?,
            recalled: entry.recalled,
            ..self.typed(chat_id, &entry.sender, &entry.text, time)
        };
        if let Some(id) = entry.reply_to {
            let parent = self.find_message(&id).filter(|parent| parent.chat_id == chat_id);
            let parent = parent
                .ok_or_else(|| format!("reply_to {id:?} is no earlier message of this chat"))?;
            (message.thread_id, message.parent_id) = (parent.thread_id.clone(), Some(id));
        }
        self.messages.push(message);
        Ok(())
    }
}
