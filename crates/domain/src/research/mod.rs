//! Research: whether a request needs it, what may be sent out as a query, and what was found.

mod trail;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
pub use trail::{Action, Hit, Move, ResearchStep, Searched, Trail, Visit};

use crate::chat::Message;
use crate::extract;
use crate::guard::personal::{PLACEHOLDER, mask, redact};
use crate::language::patterns::{pattern, patterns};
use crate::language::terms::{han_pairs, latin_words};
use crate::language::{Language, folded};
use crate::limits::QUERY_CHARS;
use crate::material::{Material, MaterialPart, PartBody};
use crate::request::{Panel, Request, without_links};

/// A chat longer than this is assumed to hold something on any title.
const SHORT_CHAT: usize = 20;
/// What is kept of a page that a search found.
const PAGE_BYTES: usize = 8_000;
const PAGE_PARTS: usize = 12;
/// Less than this is a date line or a counter.
const SENTENCE_BYTES: usize = 40;

/// What a task looks for beyond the chat.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inquiry {
    /// `None` where research was asked for with no word of what to look for.
    pub topic: Option<String>,
    /// The chat is about something else, so the topic is all there is to go on.
    pub alone: bool,
}

/// What a request could be written from.
pub struct AvailableInput<'a> {
    pub messages: &'a [Message],
    /// The asker chose material, as with a file, a forward or pasted lines.
    pub has_material: bool,
    pub can_search: bool,
}

impl Inquiry {
    /// `None` for a request that the chat and the material answer.
    pub fn of(
        request: &Request,
        AvailableInput { messages, has_material, can_search }: AvailableInput,
    ) -> Option<Self> {
        let extras = &request.extras;
        let topic = extras.topic.as_ref().or(request.title.as_ref());
        let means_talk = extras.means_talk || request.window.is_some();
        let alone =
            !has_material && !means_talk && topic.is_some_and(|topic| !covers(messages, topic));
        // A title may only be a name for the chat's subject, so it alone does not replace the chat
        // with a search.
        let is_bare_topic = || {
            extras.panel == Some(Panel::Swarm)
                || (extras.topic.is_some() && can_search)
                || (messages.len() <= SHORT_CHAT && extract::brief(messages).facts.is_empty())
        };
        let wanted =
            extras.research.unwrap_or_else(|| alone && extras.links.is_empty() && is_bare_topic());
        wanted.then(|| Self { topic: topic.cloned(), alone })
    }
}

/// Whether the messages are about the topic. Those in another language are assumed to be.
fn covers(messages: &[Message], topic: &str) -> bool {
    let said =
        folded(&messages.iter().map(|message| &*message.text).collect::<Vec<_>>().join("\n"));
    let is_phrase = Language::of(topic) == Language::Zh || topic.contains(' ');
    let foreign = is_phrase && Language::of(&said) != Language::of(topic);
    !said.is_empty() && (foreign || mentions(&said, topic))
}

/// Whether folded text holds a third of the topic's terms.
pub(crate) fn mentions(text: &str, topic: &str) -> bool {
    let terms = terms(topic);
    3 * terms.iter().filter(|term| text.contains(*term)).count() >= terms.len()
}

/// Latin words and pairs of Han characters, less those that any topic could have.
fn terms(topic: &str) -> BTreeSet<String> {
    patterns! { pattern:
        EMPTY = r"要不要|该不该|是不是|是否|应该|到底|还是|多少|怎么样?|如何|什么|方案|报告|[的了和与及该给吗呢]|(?-u:\b)(?:the|an?|and|or|of|for|to|in|on|is|are|be|it|we|should|whether|how|what|much|plan|report)(?-u:\b)";
    }
    let plain = folded(topic);
    let plain = EMPTY.replace_all(&plain, " ");
    let words = latin_words(&plain).filter(|word| word.len() > 1);
    let singular = words.map(|word| word.strip_suffix('s').unwrap_or(word));
    singular.chain(han_pairs(&plain)).map(str::to_owned).collect()
}

/// Words as they may leave the tenant: with no personal data, mention or link, and none of the
/// prefixes by which a search engine takes orders. `None` if nothing is left.
pub fn query(words: &str) -> Option<String> {
    let masked = mask(&without_links(words));
    let bare = PLACEHOLDER.replace_all(&masked, " ");
    let kept = bare
        .split_whitespace()
        .filter_map(|word| word.split(['@', '＠']).next())
        .map(|word| word.trim_start_matches(['!', ':', '<']))
        .filter(|word| !word.is_empty());
    let query: String = kept.collect::<Vec<_>>().join(" ").chars().take(QUERY_CHARS).collect();
    query.contains(char::is_alphanumeric).then_some(query)
}

/// A page that a search found, cut to the parts that say most about `topic`, in their own order and
/// under their own headings. `None` if no part bears on it.
pub fn focused(mut page: Material, topic: &str) -> Option<Material> {
    let terms = terms(topic);
    let shared = |words: &str| terms.iter().filter(|term| words.contains(*term)).count();
    let titled = shared(&folded(&page.name)) > 0;
    let mut heading = None;
    let mut ranked = Vec::new();
    for (at, part) in page.parts.iter().enumerate() {
        if matches!(part.body, PartBody::Heading(_)) {
            heading = Some(at);
            continue;
        }
        let words = folded(&words_of(part));
        // On a page about the topic, a sentence with a figure need not name it.
        let is_finding =
            titled && words.len() >= SENTENCE_BYTES && words.contains(|c: char| c.is_ascii_digit());
        let weight = 2 * shared(&words) + usize::from(is_finding);
        if weight > 0 && words.len() <= PAGE_BYTES {
            ranked.push((std::cmp::Reverse(weight), at, heading, words.len()));
        }
    }
    ranked.sort_unstable();
    let (mut room, mut kept) = (PAGE_BYTES, BTreeSet::new());
    for (_, at, heading, bytes) in ranked.into_iter().take(PAGE_PARTS) {
        if let Some(left) = room.checked_sub(bytes) {
            room = left;
            kept.extend(heading.into_iter().chain([at]));
        }
    }
    let parts = page.parts.into_iter().enumerate().filter(|(at, _)| kept.contains(at));
    page.parts = parts.map(|(_, part)| part).collect();
    (!page.parts.is_empty()).then_some(page)
}

/// A page as it may be stored: with no personal data, and no way back to any.
pub fn redacted(mut page: Material) -> Material {
    let words = page.parts.iter_mut().flat_map(|part| part.body.texts());
    words.chain([&mut page.name]).for_each(|words| *words = redact(words));
    page
}

pub fn words_of(part: &MaterialPart) -> String {
    match &part.body {
        PartBody::Heading(words) | PartBody::Text(words) => words.clone(),
        PartBody::Table(rows) => {
            rows.iter().map(|row| row.join(" ")).collect::<Vec<_>>().join("\n")
        }
        PartBody::Omitted(_) => String::new(),
    }
}
