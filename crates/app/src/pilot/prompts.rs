//! The records that each of Pilot's prompts is given.

mod roles;

use std::collections::{HashMap, HashSet};

use domain::chat::Message;
use domain::compose::{Composer, Plan};
use domain::content::Layout;
use domain::facts::{Brief, Fact, FactId, Status};
use domain::limits::SLIDES;
use domain::proposal::claims::{Reading, alias};
use domain::proposal::draft::{DeckDraft, DocumentDraft, Rewrites};
use domain::proposal::merge::Merging;
use domain::request::Request;
use domain::review::{Finding, Opinion, Passage};
use domain::revise::{Edits, Reviser};
use domain::task::Assessment;
pub(super) use roles::{argue, background, compare, outline, research, verdict};
use serde_json::{Value, json};

use crate::Result;
use crate::guard::{Question, Transcript};
use crate::prompts::{Purpose, question};

/// The most facts that one prompt shows. Code adds the rest to the document itself.
const FACTS: usize = 300;

pub(super) fn read(
    request: &Request,
    messages: &[Message],
    hints: &Brief,
    whole: bool,
) -> Result<Question> {
    let aliases: HashMap<&str, String> =
        messages.iter().enumerate().map(|(at, message)| (message.id.as_str(), alias(at))).collect();
    let message = |(at, message): (usize, &Message)| {
        let time = message.time.map(|time| time.strftime("%F %a %R").to_string());
        let reply_to = message.reply_to.as_deref().and_then(|id| aliases.get(id));
        json!({"message": alias(at), "sender": message.sender, "time": time, "reply_to": reply_to, "text": message.text})
    };
    let hint = |fact: &Fact| {
        let from = fact.sources.first().and_then(|source| aliases.get(source.message_id.as_str()));
        json!({"hint": fact.kind, "subject": fact.subject, "value": fact.value, "status": fact.status, "owner": fact.owner, "from": from})
    };
    let records = messages.iter().enumerate().map(message).chain(hints.facts.iter().map(hint));
    question::<Reading>("read", Purpose::Read { whole }, request, records.collect())
}

/// A passage's sender is the heading above it.
pub(super) fn read_source(request: &Request, title: &str, prose: &[Message]) -> Result<Question> {
    let passage = |(at, passage): (usize, &Message)| json!({"message": alias(at), "section": passage.sender, "text": passage.text});
    let records =
        std::iter::once(json!({"source": title})).chain(prose.iter().enumerate().map(passage));
    question::<Reading>("read", Purpose::ReadSource, request, records.collect())
}

/// The request's words are left out, so that a later reading of the task finds the same reply.
pub(super) fn picture(request: &Request, address: String) -> Result<Question> {
    let bare = Request { text: String::new(), ..request.clone() };
    let mut question = question::<Transcript>("picture", Purpose::Picture, &bare, Vec::new())?;
    question.prompt.picture = Some(address);
    Ok(question)
}

pub(super) fn intent(request: &Request, messages: &[Message]) -> Result<Question> {
    let record = |(at, message): (usize, &Message)| json!({"message": alias(at), "sender": message.sender, "text": message.text});
    question::<Assessment>(
        "intent",
        Purpose::Intent,
        request,
        messages.iter().enumerate().map(record).collect(),
    )
}

fn fact_record(fact: &Fact) -> Value {
    let quotes: Vec<_> = fact
        .sources
        .iter()
        .take(4)
        .map(|source| format!("{}: {}", source.sender, source.quote))
        .collect();
    let steps = fact
        .flow
        .as_ref()
        .map(|flow| flow.steps.iter().map(|step| &step.label).collect::<Vec<_>>());
    json!({
        "fact": fact.id, "kind": fact.kind, "subject": fact.subject, "value": fact.value, "status": fact.status,
        "text": fact.text, "day": fact.normalized.as_ref().filter(|_| fact.number().is_none()), "unit": fact.unit,
        "owner": fact.owner, "due": fact.due, "reason": fact.reason, "series": fact.series,
        "supersedes": fact.supersedes, "steps": steps, "quotes": quotes,
    })
}

/// The weightiest facts with what they replaced, in the order of the chat, and the open questions.
fn brief_records(composer: &Composer) -> Vec<Value> {
    let sides = composer.digest.disputes.iter().flat_map(|dispute| &dispute.sides);
    let chosen = sides.chain(&composer.digest.ranked).take(FACTS);
    let ids: HashSet<&FactId> = chosen
        .flat_map(|fact| [Some(&fact.id), fact.supersedes.last(), fact.due.as_ref()])
        .flatten()
        .collect();
    let facts = composer.brief.facts.iter().filter(|fact| ids.contains(&fact.id)).map(fact_record);
    let questions = composer.brief.questions.iter().take(FACTS / 10);
    facts
        .chain(questions.map(
            |open| json!({"question": open.text, "sides": open.facts, "decider": open.decider}),
        ))
        .collect()
}

pub(super) fn merge(composer: &Composer) -> Result<Question> {
    let standing = composer.brief.facts.iter().filter(|fact| fact.status != Status::Superseded);
    // The cells of a table share subjects, and correct nothing.
    let standing = standing.filter(|fact| fact.axis.is_none());
    let record = |fact: &Fact| json!({"fact": fact.id, "kind": fact.kind, "subject": fact.subject, "text": fact.text, "status": fact.status, "by": fact.speaker()});
    let mut records: Vec<_> = standing.rev().take(FACTS * 3).map(record).collect();
    records.reverse();
    question::<Merging>("merge", Purpose::Merge, composer.request, records)
}

fn writing_records(composer: &Composer, plan: &Plan) -> Vec<Value> {
    let outline = plan.outline.iter().map(|topic| json!({"outline": topic.heading, "facts": topic.facts.iter().take(FACTS / 5).collect::<Vec<_>>()}));
    std::iter::once(json!({"title": plan.title}))
        .chain(outline)
        .chain(brief_records(composer))
        .collect()
}

pub(super) fn document(composer: &Composer, plan: &Plan) -> Result<Question> {
    let request = composer.request;
    question::<DocumentDraft>(
        "document",
        Purpose::Document(request.shape),
        request,
        writing_records(composer, plan),
    )
}

pub(super) fn deck(composer: &Composer, plan: &Plan) -> Result<Question> {
    let slides = composer.request.pages.map(|pages| Composer::body_slides(pages.min(SLIDES)));
    question::<DeckDraft>(
        "deck",
        Purpose::Deck { slides },
        composer.request,
        writing_records(composer, plan),
    )
}

pub(super) fn review(composer: &Composer, passages: &[Passage]) -> Result<Question> {
    let passage = |passage: &Passage| {
        let mut seen = HashSet::new();
        let cites: Vec<_> = passage.facts().filter(|id| seen.insert(*id)).collect();
        let text = Some(passage.plain(composer.brief)).filter(|text| !text.is_empty())?;
        Some(
            json!({"passage": passage.id, "layout": passage.layout(), "text": text, "cites": cites}),
        )
    };
    // The longest are code's own lists of facts, which hold nothing to judge.
    let written =
        passages.iter().filter(|passage| passage.facts().count() <= FACTS).filter_map(passage);
    question::<Opinion>(
        "review",
        Purpose::Review,
        composer.request,
        brief_records(composer).into_iter().chain(written).collect(),
    )
}

pub(super) fn repair(
    composer: &Composer,
    failing: &Rewrites,
    findings: &[Finding],
    round: u32,
) -> Result<Question> {
    let mut records = brief_records(composer);
    for passage in &failing.passages {
        let problems: Vec<_> = findings
            .iter()
            .filter(|finding| finding.passage == passage.id)
            .map(|finding| &finding.problem)
            .collect();
        records.push(json!({"id": passage.id, "block": passage.block, "slide": passage.slide, "problems": problems, "try": round + 1}));
    }
    question::<Rewrites>("repair", Purpose::Repair, composer.request, records)
}

/// The instruction stands where the request does, as the one record that may be obeyed.
pub(super) fn revise(reviser: &Reviser, instruction: &str) -> Result<Question> {
    let (brief, content) = (&reviser.brief, &reviser.content);
    let slides = content.deck.as_ref().map_or(&[][..], |deck| &deck.slides);
    let passages = Passage::all(content);
    let written = passages.iter().filter(|passage| passage.layout() != Some(Layout::Sources));
    let mut records = brief_records(&reviser.composer());
    records.push(json!({"title": content.title}));
    let mut sections = content.document.iter().flat_map(|document| &document.sections).peekable();
    for passage in Rewrites::of(content, &written.map(|passage| passage.id).collect()).passages {
        let page = slides.iter().position(|slide| slide.id == passage.id).map(|at| at + 1);
        records.push(match sections.next_if(|section| section.id == passage.id) {
            Some(section) => json!({"id": section.id, "heading": section.heading.markup()}),
            None => json!({"id": passage.id, "page": page, "block": passage.block, "slide": passage.slide}),
        });
    }
    let nodes = content.diagrams.iter().flat_map(|diagram| &diagram.nodes);
    records.extend(nodes.map(|node| json!({"id": node.id, "node": node.label.plain(brief)})));
    let request = Request { text: instruction.to_owned(), ..reviser.request.clone() };
    question::<Edits>("revise", Purpose::Revise, &request, records)
}
