//! The digest as a document: what is still open, what was said outright, and then the quotes.

use std::collections::HashSet;

use super::digest::{Digest, Dispute};
use super::phrase::{Part, Word};
use super::quotes::attribution;
use super::wording::Wording;
use super::{Phrase, Topic, chapters, diagram, quotes};
use crate::content::{Block, Body, Deliverable, Document, Section, Show, Text};
use crate::extract::notable_values;
use crate::facts::{Brief, Fact, Flow, Kind, Status};
use crate::request::{Request, Shape};

/// The quotes that fit one page beside what was said outright.
const ONE_PAGE: usize = 12;

type Wanted<'w> = &'w dyn Fn(&Fact) -> bool;

pub(super) fn section(id: String, heading: Text, bodies: Vec<Body>) -> Option<Section> {
    let block = |(at, body)| Block { id: format!("{id}b{}", at + 1), body };
    let blocks: Vec<_> = bodies.into_iter().enumerate().map(block).collect();
    (!blocks.is_empty()).then_some(Section { id, heading, blocks })
}

pub(super) fn document(wording: Wording, digest: &Digest, request: &Request) -> Document {
    let asserted =
        asserted(wording, digest, request, &|_| true).into_iter().filter_map(|(part, bodies)| {
            section(format!("{part:?}").to_lowercase(), wording.heading(part), bodies)
        });
    let sections = asserted
        .chain(quote_sections(wording, digest, request))
        .chain(chapters::chapter_sections(wording, digest, request));
    Document { sections: std::iter::once(notice(wording)).chain(sections).collect() }
}

/// Says that this is a digest, and how to get a written document.
pub(super) fn notice(wording: Wording) -> Section {
    let body = Body::Paragraph(wording.word(Word::Notice));
    Section::opening(vec![Block { id: "notice".into(), body }])
}

fn quote_sections(wording: Wording, digest: &Digest, request: &Request) -> Vec<Section> {
    let mut quotes = digest.quotes();
    if request.shape == Shape::OnePager && quotes.len() > ONE_PAGE {
        // The latest, since a later value may have replaced an earlier one.
        let all = quotes.len();
        quotes.sort_by_key(|quote| !notable_values(&quote.text).is_empty());
        let kept: HashSet<_> = quotes.iter().rev().take(ONE_PAGE).map(|kept| &kept.id).collect();
        let mut quotes = digest.quotes();
        quotes.retain(|quote| kept.contains(&quote.id));
        let more = Body::Paragraph(wording.text(&Phrase::LeftOut(all - ONE_PAGE)));
        let bodies = vec![Body::Bullets(quotes::quote_lines(wording, &quotes)), more];
        return section("quotes".into(), wording.heading(Part::Quotes), bodies)
            .into_iter()
            .collect();
    }
    let threads = quotes::threads(wording, digest).into_iter().filter_map(|thread| {
        let lines = Body::Bullets(quotes::quote_lines(wording, &thread.quotes));
        section(format!("q{}", thread.quotes[0].id), Text::words(thread.heading), vec![lines])
    });
    threads.collect()
}

pub(super) fn outline(wording: Wording, digest: &Digest, request: &Request) -> Vec<Topic> {
    let topic = |section: &Section| {
        let mut seen = HashSet::new();
        let facts =
            section.blocks.iter().flat_map(|block| block.body.texts()).flat_map(Text::facts);
        Topic {
            heading: section.heading.plain(wording.brief),
            facts: facts.filter(|id| seen.insert(*id)).cloned().collect(),
        }
    };
    document(wording, digest, request).sections.iter().skip(1).map(topic).collect()
}

pub(super) fn asserted(
    wording: Wording,
    digest: &Digest,
    request: &Request,
    wanted: Wanted,
) -> [(Part, Vec<Body>); 4] {
    let pick = |facts: Vec<_>| facts.into_iter().filter(|fact: &&Fact| wanted(fact));
    let disputes = digest.disputes.iter();
    let open = disputes.filter(|dispute| dispute.sides.iter().any(|side| wanted(side)));
    let open = open.flat_map(|dispute| {
        let sides = dispute.sides.iter().map(|side| quotes::quote(wording, &[side])).collect();
        [Body::Callout(wording.text(&Phrase::Unsettled(dispute))), Body::Bullets(sides)]
    });
    let stated = pick(digest.stated()).map(|fact| {
        let value = Text::of(fact, Show::Value).then(formerly(wording, fact));
        vec![Text::of(fact, Show::Subject), value, evidence(wording, fact)]
    });
    let actions = pick(digest.said(Kind::Action)).map(|action| {
        let owner = action.owner.as_ref().map(|_| Text::of(action, Show::Owner));
        let due = digest.deadline_of(action);
        let due = due.map(|date| Text::of(date, Show::Value).then(formerly(wording, date)));
        let cells =
            [Some(Text::of(action, Show::Subject)), owner, due, Some(evidence(wording, action))];
        cells.map(Option::unwrap_or_default).to_vec()
    });
    let processes =
        pick(digest.said(Kind::Process)).flat_map(|fact| process(wording, digest, request, fact));
    let columns = [Word::Task, Word::Owner, Word::Deadline, Word::Said];
    [
        (Part::Open, open.collect()),
        (Part::Stated, table(wording, &[Word::Item, Word::Value, Word::Said], stated.collect())),
        (Part::Actions, table(wording, &columns, actions.collect())),
        (Part::Process, processes.collect()),
    ]
}

/// Nothing if there are no rows. A column with nothing in it is left out.
fn table(wording: Wording, columns: &[Word], rows: Vec<Vec<Text>>) -> Vec<Body> {
    let used = (0..columns.len()).filter(|at| rows.iter().any(|row| !row[*at].is_empty()));
    let used: Vec<_> = used.collect();
    let header = used.iter().map(|at| wording.label(&Phrase::Word(columns[*at]))).collect();
    let cells = |row: Vec<Text>| used.iter().map(|at| row[*at].clone()).collect();
    let rows: Vec<Vec<Text>> = rows.into_iter().map(cells).collect();
    (!rows.is_empty()).then_some(Body::Table { header, rows, chart: None }).into_iter().collect()
}

/// The words behind an asserted fact. A ruling is worded by code, and is no quote.
fn evidence(wording: Wording, fact: &Fact) -> Text {
    if fact.is_ruled() {
        return Text::of(fact, Show::Text);
    }
    wording.joined([attribution(fact), Text::of(fact, Show::Quote)], Word::Colon)
}

/// The value that it replaced, if any.
pub(super) fn replaced<'a>(brief: &'a Brief, fact: &Fact) -> Option<&'a Fact> {
    brief.former(fact).filter(|former| former.value != fact.value)
}

fn formerly(wording: Wording, fact: &Fact) -> Text {
    replaced(wording.brief, fact)
        .map(|former| wording.text(&Phrase::Formerly(former)))
        .unwrap_or_default()
}

/// Any fact as one line.
pub(super) fn statement(wording: Wording, fact: &Fact) -> Text {
    if fact.status == Status::Quoted && !fact.sources.is_empty() {
        return quotes::quote(wording, &[fact]);
    }
    Text::of(fact, Show::Text).then(formerly(wording, fact))
}

pub(super) fn dispute(wording: Wording, dispute: &Dispute) -> Text {
    let open = wording.text(&Phrase::StillOpen(dispute.sides[0]));
    wording.joined(
        [open, wording.text(&Phrase::Positions(dispute)), decider(wording, dispute)],
        Word::Stop,
    )
}

pub(super) fn decider(wording: Wording, dispute: &Dispute) -> Text {
    let Some(name) = &dispute.question.decider else { return Text::default() };
    wording.word(Word::DecidedBy).then(Text::words(name))
}

pub(super) fn steps(wording: Wording, process: &Fact, flow: &Flow) -> Text {
    let branches = flow.steps.iter().filter(|step| step.decision).count();
    wording.text(&Phrase::Steps { process, steps: flow.steps.len(), branches })
}

pub(super) fn process(
    wording: Wording,
    digest: &Digest,
    request: &Request,
    process: &Fact,
) -> Vec<Body> {
    let Some(flow) = &process.flow else {
        return vec![Body::Paragraph(statement(wording, process))];
    };
    let drawn = request.deliverables.contains(&Deliverable::Diagram)
        && diagram::processes(digest).iter().any(|(drawn, _)| drawn.id == process.id);
    let shown = if drawn {
        Body::Diagram(super::diagram::id_of(process))
    } else {
        Body::Steps(step_list(flow))
    };
    vec![Body::Paragraph(steps(wording, process, flow)), shown]
}

/// Each step, and where it leads unless that is simply the next one.
pub(crate) fn step_list(flow: &Flow) -> Vec<Text> {
    let line = |(at, step): (usize, &crate::facts::Step)| {
        let ways = flow
            .links
            .iter()
            .filter(|link| link.from == at && (link.label.is_some() || link.to != at + 1));
        let ways = ways.filter_map(|link| {
            let way = format!(
                "{} → {}",
                link.label.as_deref().unwrap_or_default(),
                flow.steps.get(link.to)?.label
            );
            Some(way.trim().to_owned())
        });
        let ways = ways.collect::<Vec<_>>().join("; ");
        Text::words(if ways.is_empty() {
            step.label.clone()
        } else {
            format!("{} ({ways})", step.label)
        })
    };
    flow.steps.iter().enumerate().map(line).collect()
}
