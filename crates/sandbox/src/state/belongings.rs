//! The state file's documents, tables, minutes, departments, calendars and tasks.

use std::collections::HashMap;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::chosen;
use crate::{
    Appointment, Base, Department, Document, Minutes, Sharing, Sheet, Spreadsheet, Table, Tenant,
    Todo,
};

type Loaded = Result<(), String>;

/// Viewers and editors are people's names, the bot's name, or groups' ids.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct InDrive<T> {
    id: String,
    title: String,
    owner: String,
    #[serde(default)]
    viewers: Vec<String>,
    #[serde(default)]
    editors: Vec<String>,
    /// The token of a wiki node that shows it.
    wiki: Option<String>,
    content: T,
}

pub(super) type DocumentEntry = InDrive<String>;
pub(super) type SpreadsheetEntry = InDrive<Vec<Sheet>>;
pub(super) type BaseEntry = InDrive<Vec<Table>>;
pub(super) type MinutesEntry = InDrive<Vec<[String; 3]>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DepartmentEntry {
    id: Option<String>,
    name: String,
    leader: String,
    members: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EventEntry {
    person: String,
    title: String,
    from: Timestamp,
    until: Timestamp,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TodoEntry {
    person: String,
    summary: String,
    due: Option<Timestamp>,
    completed: Option<Timestamp>,
}

impl Tenant {
    /// Gives it its rights and its wiki node.
    fn admit_to_drive<T>(&mut self, kind: &'static str, entry: &InDrive<T>) -> Loaded {
        chosen(Some(entry.id.clone()), "", |id| self.sharing.contains_key(id))?;
        let viewers = entry.viewers.iter().map(|who| (who, "view"));
        let editors = entry.editors.iter().map(|who| (who, "edit"));
        let mut grants = HashMap::new();
        for (who, right) in viewers.chain(editors).chain([(&entry.owner, "full_access")]) {
            let id = match who {
                _ if self.chats.contains_key(who) => who.clone(),
                _ if who.starts_with("oc_") => return Err(format!("there is no chat {who:?}")),
                _ if *who == self.app.bot.name => self.app.bot.open_id.clone(),
                _ => self.person(who).open_id,
            };
            grants.insert(id, right.to_owned());
        }
        self.sharing.insert(entry.id.clone(), Sharing { grants, link: None, personal: true });
        if entry.wiki.is_some() {
            let node = chosen(entry.wiki.clone(), "", |id| self.library.wiki.contains_key(id))?;
            self.library.wiki.insert(node, (kind, entry.id.clone()));
        }
        Ok(())
    }

    pub(super) fn load_document(&mut self, entry: DocumentEntry) -> Loaded {
        self.admit_to_drive("docx", &entry)?;
        let blocks =
            crate::api::blocks_of(&entry.content).map_err(|_| "it is nested too deeply")?;
        let url = format!("{}/docx/{}", self.origin, entry.id);
        self.documents.push(Document {
            id: entry.id,
            title: entry.title,
            url,
            revision: 1,
            blocks,
        });
        Ok(())
    }

    pub(super) fn load_spreadsheet(&mut self, entry: SpreadsheetEntry) -> Loaded {
        self.admit_to_drive("sheet", &entry)?;
        let spreadsheet = Spreadsheet { title: entry.title, sheets: entry.content };
        self.library.spreadsheets.insert(entry.id, spreadsheet);
        Ok(())
    }

    pub(super) fn load_base(&mut self, entry: BaseEntry) -> Loaded {
        self.admit_to_drive("bitable", &entry)?;
        let mut records = entry.content.iter().flat_map(|table| &table.records);
        if !records.all(Value::is_object) {
            return Err("a record is an object of field names and values".into());
        }
        let base = Base { name: entry.title, advanced: false, tables: entry.content };
        self.library.bases.insert(entry.id, base);
        Ok(())
    }

    pub(super) fn load_minutes(&mut self, entry: MinutesEntry) -> Loaded {
        self.admit_to_drive("minutes", &entry)?;
        self.library.minutes.insert(entry.id, Minutes { title: entry.title, turns: entry.content });
        Ok(())
    }

    pub(super) fn load_department(&mut self, entry: DepartmentEntry) -> Loaded {
        let id = chosen(entry.id, "od_", |id| self.departments.iter().any(|other| other.id == id))?;
        let leader = self.person(&entry.leader);
        let members = entry.members.iter().map(|name| self.person(name)).collect();
        self.departments.push(Department { id, name: entry.name, leader, members });
        Ok(())
    }

    pub(super) fn load_event(&mut self, entry: EventEntry) -> Loaded {
        let [from, until] = [entry.from, entry.until].map(Timestamp::as_millisecond);
        if until <= from {
            return Err("until must be later than from".into());
        }
        let person = self.person(&entry.person);
        self.appointments.push(Appointment { person, title: entry.title, from, until });
        Ok(())
    }

    pub(super) fn load_todo(&mut self, entry: TodoEntry) -> Loaded {
        let [due, completed_at] =
            [entry.due, entry.completed].map(|time| time.map(Timestamp::as_millisecond));
        let assignees = vec![self.person(&entry.person)];
        self.todos.push(Todo { summary: entry.summary, assignees, due, completed_at });
        Ok(())
    }
}
