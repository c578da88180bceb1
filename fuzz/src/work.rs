//! Talk and what is made of it, and what must hold of both whatever the input was.

use std::sync::LazyLock;

use domain::chat::Message;
use domain::compose::{Composer, formalize};
use domain::content::{CONTENT_VERSION, Content};
use domain::facts::{Brief, Source};
use domain::limits::{DIAGRAM_NODES, SLIDES};
use domain::request::Request;
use domain::revise::Reviser;
use jiff::civil::{DateTime, date};

pub const NOW: DateTime = date(2026, 10, 12).at(14, 0, 0, 0);

/// The chat that the recorded replies in `tests/fixtures/model-run` are about.
pub static LAUNCH: LazyLock<Vec<Message>> = LazyLock::new(|| {
    let path =
        concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/cases/chats/membership-launch.chat.json");
    ingest::read_chat(path.as_ref(), &options()).unwrap().messages
});

pub fn options() -> ingest::Options {
    ingest::Options { encoding: None, date_order: None, utc_offset: jiff::tz::offset(8) }
}

/// Each line as a message of one of three people.
pub fn talk(lines: &str) -> Vec<Message> {
    let message = |(at, text): (usize, &str)| Message {
        id: format!("m{at}"),
        sender: ["李娜", "Bo", "周总"][at % 3].into(),
        time: Some(NOW),
        text: text.into(),
        reply_to: None,
    };
    lines.lines().enumerate().map(message).collect()
}

pub fn instruction(words: &str) -> Source {
    let message_id = domain::facts::SourceKind::Instruction.id("1");
    Source { message_id, quote: words.into(), time: Some(NOW), ..Source::default() }
}

pub fn assert_quotes_are_true(brief: &Brief, messages: &[Message]) {
    for source in brief.facts.iter().flat_map(|fact| &fact.sources) {
        let cited = messages.iter().find(|message| message.id == source.message_id);
        assert!(cited.unwrap().text.contains(&source.quote), "{source:?}");
    }
}

#[derive(Clone)]
pub struct Work {
    pub brief: Brief,
    pub content: Content,
    pub request: Request,
}

impl Work {
    /// All three deliverables, by the rules.
    pub fn of(mut brief: Brief) -> Self {
        static REQUEST: LazyLock<Request> = LazyLock::new(|| Request::parse("三件套"));
        formalize(&mut brief, REQUEST.language);
        let composer = Composer::new(&brief, &REQUEST);
        let content = Content {
            version: CONTENT_VERSION,
            language: REQUEST.language,
            title: composer.title(),
            byline: String::new(),
            notices: Vec::new(),
            document: Some(composer.document()),
            deck: Some(composer.deck()),
            diagrams: composer.diagrams().0,
        };
        Self { content: content.joined(), brief, request: REQUEST.clone() }
    }

    pub fn revised(&self, revise: impl FnOnce(&mut Reviser)) -> Self {
        let Self { brief, content, request } = self.clone();
        let mut reviser = Reviser { brief, content, request, by_rules: None, notices: Vec::new() };
        revise(&mut reviser);
        Self { brief: reviser.brief, content: reviser.content, request: reviser.request }
    }

    /// It must be within the limits, and fit to be stored.
    pub fn review(self) {
        assert!(self.content.facts().all(|id| self.brief.fact(id).is_some()));
        assert!(self.content.deck.iter().all(|deck| deck.slides.len() <= SLIDES));
        assert!(self.content.diagrams.iter().all(|diagram| diagram.nodes.len() <= DIAGRAM_NODES));
        let stored = serde_json::to_vec(&(&self.brief, &self.content)).unwrap();
        serde_json::from_slice::<(Brief, Content)>(&stored).unwrap();
    }
}
