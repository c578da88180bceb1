//! The records of the write-ups' prompts that do not show the whole material.

use domain::chat::Message;
use domain::language::excerpt;
use domain::request::Request;
use domain::research::{Hit, Move, Searched, Trail, words_of};
use domain::task::Assessment;
use serde_json::json;

use crate::Result;
use crate::guard::{Question, Transcript};
use crate::prompts::{Purpose, question};

/// Enough of a page to tell what is still missing.
const OPENING_CHARS: usize = 500;

/// The request's words are left out, so that a later reading of the task finds the same reply.
pub(super) fn picture(request: &Request, address: String) -> Result<Question> {
    let bare = Request { text: String::new(), ..request.clone() };
    let mut question = question::<Transcript>("picture", Purpose::Picture, &bare, Vec::new())?;
    question.prompt.picture = Some(address);
    Ok(question)
}

pub(super) fn intent(request: &Request, messages: &[Message]) -> Result<Question> {
    let record = |(message, number): (&Message, usize)| json!({"message": format!("m{number}"), "sender": message.sender, "text": message.text});
    question::<Assessment>(
        "intent",
        Purpose::Intent,
        request,
        messages.iter().zip(1..).map(record).collect(),
    )
}

/// The researcher reads pages and writes queries, so it never sees the conversation: a page that
/// talks it round has nothing to draw out of it.
pub(super) fn research(
    request: &Request,
    topic: &str,
    trail: &Trail,
    steps_left: u32,
) -> Result<Question> {
    let search =
        |searched: &Searched| json!({"searched": searched.query, "new_results": searched.new_hits});
    let result = |(at, hit): (usize, &Hit)| {
        let page = trail.visit_to(&hit.url).map(|visit| visit.page.as_ref());
        let read = page.and_then(std::result::Result::ok).map(|page| {
            excerpt(&page.parts.iter().map(words_of).collect::<Vec<_>>().join(" "), OPENING_CHARS)
        });
        let unreadable = page.and_then(std::result::Result::err);
        json!({"result": at + 1, "title": hit.title, "url": hit.url, "snippet": hit.snippet, "read": read, "unreadable": unreadable})
    };
    let state = json!({"topic": topic, "steps_left": steps_left, "search_failed": trail.fault});
    let records = std::iter::once(state)
        .chain(trail.searches.iter().map(search))
        .chain(trail.hits.iter().enumerate().map(result));
    let text = request.text.lines().next().unwrap_or_default().to_owned();
    let asked = Request { text, ..request.clone() };
    question::<Move>("research", Purpose::Research, &asked, records.collect())
}
