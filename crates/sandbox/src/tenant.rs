//! The sandbox's state.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use serde_json::Value;

use crate::accounts::Device;
use crate::api::{Code, Entity, Import};
use crate::{
    Appointment, Board, Chat, Connections, Department, Document, Fault, File, Journal, Library,
    Message, Person, Sharing, Slides, Todo, Utterance,
};

pub(crate) const MINUTE: i64 = 60_000;
/// How long a card can be clicked and updated.
pub(crate) const CARD_LIFE: i64 = 14 * 24 * 60 * MINUTE;

#[derive(Debug, Clone)]
pub struct App {
    pub id: String,
    pub secret: String,
    pub verification_token: String,
    pub encrypt_key: String,
    pub bot: Person,
    /// With none, the app is told nothing.
    pub callback_url: String,
}

pub struct Tenant {
    pub app: App,
    pub connections: Connections,
    /// The events and callbacks that the app is sent. `None` is all.
    pub subscribed: Option<Vec<String>>,
    pub people: Vec<Person>,
    pub chats: HashMap<String, Chat>,
    /// In the order sent.
    pub messages: Vec<Message>,
    /// The bot's reactions, as message id and emoji.
    pub reactions: Vec<(String, String)>,
    /// The messages that were made urgent, each with an open id.
    pub buzzes: Vec<(String, String)>,
    pub departments: Vec<Department>,
    pub appointments: Vec<Appointment>,
    pub todos: Vec<Todo>,
    pub files: HashMap<String, File>,
    pub documents: Vec<Document>,
    pub boards: Vec<Board>,
    pub slides: Vec<Slides>,
    pub library: Library,
    /// All that the recogniser can hear. Of two that sound alike, the later counts.
    pub utterances: Vec<Utterance>,
    /// By the token of a document or of slides.
    pub sharing: HashMap<String, Sharing>,
    /// What the URLs of documents and slides start with.
    pub origin: String,
    pub tokens: HashSet<String>,
    /// The message that each idempotency key made.
    pub uuids: HashMap<String, String>,
    pub withheld_scopes: Vec<&'static str>,
    pub rate_limits: bool,
    /// Refuses a message that shows a phone number or an e-mail address.
    pub leak_check: bool,
    pub refuses_slides_import: bool,
    /// Ignores `with_sender_name`, which the SDK has and the documentation lacks.
    pub hides_sender_names: bool,
    /// A whiteboard refuses the first call after it is made or changed.
    pub slow_boards: bool,
    /// The open ids of those outside the app's availability range.
    pub out_of_range: Vec<String>,
    /// The redirect URLs entered in the app's console.
    pub login_redirects: Vec<String>,
    /// Those that are neither used nor revoked.
    pub refresh_tokens: HashMap<String, Person>,
    pub faults: Vec<Fault>,
    /// Every call, as `METHOD path`.
    pub calls: Vec<String>,
    /// The file that gets a line of JSON for each call.
    pub log: Option<PathBuf>,
    /// Set it to have each call kept with what it changed, which takes time in a large tenant.
    pub journal: Option<Journal>,
    /// The only people in whose name a catalog method may be called. `None` is everybody.
    pub logged_in: Option<Vec<String>>,
    pub(crate) hidden: Hidden,
}

/// What Feishu remembers and no person sees.
#[derive(Default)]
pub(crate) struct Hidden {
    pub advanced: i64,
    pub login_codes: HashMap<String, Code>,
    pub devices: HashMap<String, Device>,
    pub user_tokens: HashMap<String, (Person, i64)>,
    /// Each open id with each scope that its person has consented to.
    pub consents: HashSet<(String, String)>,
    pub token_expiry: HashMap<String, i64>,
    /// When each of the bot's messages was sent, by the tenant's clock.
    pub sent_at: HashMap<String, i64>,
    pub edits: HashMap<String, usize>,
    /// The message of each click that awaits its answer.
    pub open_clicks: Vec<String>,
    pub entities: HashMap<String, Entity>,
    /// The `file_type` of each upload.
    pub file_types: HashMap<String, String>,
    pub medias: HashMap<String, File>,
    pub imports: HashMap<String, Import>,
    /// By board, so that no id is given twice.
    pub nodes_drawn: HashMap<String, usize>,
    /// The boards that have refused a call since their last change.
    pub settled_boards: HashSet<String>,
    /// The first answer, by document or board and `client_token`.
    pub answers: HashMap<(String, String), Value>,
    /// Times of recent calls, by subject and length of the window.
    pub windows: HashMap<(String, i64), Vec<i64>>,
}

pub(crate) fn new_id(prefix: &str) -> String {
    format!("{prefix}{}", hex::encode(rand::random::<[u8; 16]>()))
}

/// Tokens of documents and blocks have 27 characters.
pub(crate) fn new_token(prefix: &str) -> String {
    new_id(prefix)[..27].to_owned()
}

impl App {
    /// An app with fresh credentials.
    pub fn new(callback_url: String) -> Self {
        Self {
            // The official Node client takes no other length.
            id: new_id("cli_")[..20].to_owned(),
            secret: new_id(""),
            verification_token: new_id(""),
            encrypt_key: new_id(""),
            bot: Person::named("LarkPilot"),
            callback_url,
        }
    }
}

impl Tenant {
    pub(crate) fn new(app: App) -> Self {
        let log = std::env::var_os("LARKPILOT_SANDBOX_LOG").filter(|path| !path.is_empty());
        Self {
            app,
            connections: Connections::default(),
            subscribed: None,
            people: Vec::new(),
            chats: HashMap::new(),
            messages: Vec::new(),
            reactions: Vec::new(),
            buzzes: Vec::new(),
            departments: Vec::new(),
            appointments: Vec::new(),
            todos: Vec::new(),
            files: HashMap::new(),
            documents: Vec::new(),
            boards: Vec::new(),
            slides: Vec::new(),
            library: Library::default(),
            utterances: Vec::new(),
            sharing: HashMap::new(),
            origin: "https://example.feishu.cn".into(),
            tokens: HashSet::new(),
            uuids: HashMap::new(),
            withheld_scopes: Vec::new(),
            rate_limits: false,
            leak_check: false,
            refuses_slides_import: false,
            hides_sender_names: false,
            slow_boards: false,
            out_of_range: Vec::new(),
            login_redirects: Vec::new(),
            refresh_tokens: HashMap::new(),
            faults: Vec::new(),
            calls: Vec::new(),
            log: log.map(PathBuf::from),
            journal: None,
            logged_in: None,
            hidden: Hidden::default(),
        }
    }

    /// Unix milliseconds: the machine's clock, plus every `advance`.
    pub fn now(&self) -> i64 {
        std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64
            + self.hidden.advanced
    }

    /// Ages tokens, idempotency keys, cards, streams and rate windows.
    pub fn advance(&mut self, millis: i64) {
        self.hidden.advanced += millis;
        self.end_overdue_streams();
    }

    /// Milliseconds since the bot sent this message.
    pub(crate) fn age(&self, message_id: &str) -> i64 {
        self.hidden.sent_at.get(message_id).map_or(0, |sent| self.now() - sent)
    }
}
