//! What people keep in Feishu: documents, wiki pages, spreadsheets, bases and minutes.

use std::collections::HashMap;

use rand::distr::{Alphanumeric, SampleString};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Document, File, Message, Person, Sharing, Tenant};

#[derive(Debug, Clone, Default)]
pub struct Library {
    pub spreadsheets: HashMap<String, Spreadsheet>,
    pub bases: HashMap<String, Base>,
    pub minutes: HashMap<String, Minutes>,
    /// The `obj_type` and `obj_token` of each node.
    pub wiki: HashMap<String, (&'static str, String)>,
}

#[derive(Debug, Clone, Default)]
pub struct Spreadsheet {
    pub title: String,
    pub sheets: Vec<Sheet>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sheet {
    pub id: String,
    pub title: String,
    pub hidden: bool,
    /// Cells as the API gives them, or `{"formula", "result"}`. A merged range has its value in its first cell alone.
    pub rows: Vec<Vec<Value>>,
    /// First and last row, then first and last column, from 0.
    pub merges: Vec<[usize; 4]>,
}

#[derive(Debug, Clone, Default)]
pub struct Base {
    pub name: String,
    /// With advanced permissions, people may see different records.
    pub advanced: bool,
    pub tables: Vec<Table>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Table {
    pub id: String,
    pub name: String,
    /// As the API lists them.
    pub fields: Vec<Value>,
    /// Each record's `fields`.
    pub records: Vec<Value>,
}

#[derive(Debug, Clone, Default)]
pub struct Minutes {
    pub title: String,
    /// Speaker, `00:01:05.000`, words. With none it is still being transcribed.
    pub turns: Vec<[String; 3]>,
}

/// Something that a person has made.
#[derive(Debug, Clone)]
pub struct Made {
    pub token: String,
    pub url: String,
}

impl Tenant {
    /// A new token, which only `owner` can open.
    fn make(&mut self, owner: &Person, folder: &str, length: usize) -> Made {
        let token = Alphanumeric.sample_string(&mut rand::rng(), length);
        let grants = HashMap::from([(owner.open_id.clone(), "full_access".to_owned())]);
        self.sharing.insert(token.clone(), Sharing { grants, personal: true, link: None });
        Made { url: format!("{}/{folder}/{token}", self.origin), token }
    }

    /// # Panics
    /// If the Markdown is nested too deeply.
    pub fn write_document(&mut self, owner: &Person, title: &str, markdown: &str) -> Made {
        let made = self.make(owner, "docx", 27);
        self.documents.push(Document {
            id: made.token.clone(),
            title: title.to_owned(),
            url: made.url.clone(),
            revision: 1,
            blocks: crate::api::blocks_of(markdown).expect("Markdown of a usual depth"),
        });
        made
    }

    pub fn add_spreadsheet(&mut self, owner: &Person, spreadsheet: Spreadsheet) -> Made {
        let made = self.make(owner, "sheets", 27);
        self.library.spreadsheets.insert(made.token.clone(), spreadsheet);
        made
    }

    pub fn add_base(&mut self, owner: &Person, base: Base) -> Made {
        let made = self.make(owner, "base", 27);
        self.library.bases.insert(made.token.clone(), base);
        made
    }

    pub fn add_minutes(&mut self, owner: &Person, minutes: Minutes) -> Made {
        let made = self.make(owner, "minutes", 24);
        self.library.minutes.insert(made.token.clone(), minutes);
        made
    }

    /// A node for something of this `obj_type`. It has that thing's rights.
    pub fn add_to_wiki(&mut self, kind: &'static str, object: &Made) -> Made {
        let token = Alphanumeric.sample_string(&mut rand::rng(), 27);
        self.library.wiki.insert(token.clone(), (kind, object.token.clone()));
        Made { url: format!("{}/wiki/{token}", self.origin), token }
    }

    /// Lets a person, the bot or a chat's members view it.
    pub fn share(&mut self, made: &Made, with: &str) {
        let sharing = self.sharing.entry(made.token.clone()).or_default();
        sharing.grants.insert(with.to_owned(), "view".to_owned());
    }

    /// The message as one that carries this `file`, `image` or `audio`, and is not yet sent.
    pub fn carrying(&mut self, message: Message, kind: &str, file: File) -> Message {
        let key = crate::tenant::new_id(if kind == "image" { "img_v3_" } else { "file_v3_" });
        let content = match kind {
            "image" => json!({"image_key": key}),
            "audio" => json!({"file_key": key}),
            _ => json!({"file_key": key, "file_name": file.name}),
        };
        self.files.insert(key, file);
        Message { kind: kind.to_owned(), content, ..message }
    }
}
