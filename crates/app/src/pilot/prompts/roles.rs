//! The prompts of the optional stages. Each role is shown only what it needs.

use domain::compose::{Composer, Topic};
use domain::content::Text;
use domain::language::excerpt;
use domain::proposal::background::Background;
use domain::proposal::debate::{Argument, Judgement, Motion, Stance, View};
use domain::proposal::outlines::{Angle, OutlineDraft, Pick};
use domain::request::Request;
use domain::research::{Hit, Move, Searched, Trail, words_of};
use serde_json::{Value, json};

use super::{Purpose, brief_records, question};
use crate::Result;
use crate::guard::Question;

/// Enough of a page to tell what is still missing.
const OPENING_CHARS: usize = 500;

/// The researcher reads pages and writes queries, so it never sees the talk: a page that talks it
/// round has nothing to draw out of it.
pub fn research(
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

fn with_brief(composer: &Composer, records: impl IntoIterator<Item = Value>) -> Vec<Value> {
    brief_records(composer).into_iter().chain(records).collect()
}

pub fn background(composer: &Composer) -> Result<Question> {
    let records = brief_records(composer);
    question::<Background>("background", Purpose::Background, composer.request, records)
}

pub fn outline(composer: &Composer, angle: Angle) -> Result<Question> {
    let records = with_brief(composer, [json!({"angle": angle})]);
    question::<OutlineDraft>("outline", Purpose::Outline, composer.request, records)
}

pub fn compare(composer: &Composer, outlines: &[Vec<Topic>]) -> Result<Question> {
    let record = |(at, sections)| json!({"candidate": at + 1, "sections": sections});
    let records = with_brief(composer, outlines.iter().enumerate().map(record));
    question::<Pick>("compare", Purpose::Compare, composer.request, records)
}

fn motion_record(composer: &Composer, motion: &Motion) -> Value {
    match motion {
        Motion::Asked => json!({"motion": composer.request.extras.topic}),
        _ => json!({"motion": motion}),
    }
}

pub fn argue(composer: &Composer, motion: &Motion, stance: &Stance) -> Result<Question> {
    let records =
        with_brief(composer, [motion_record(composer, motion), json!({"stance": stance})]);
    question::<Argument>("argue", Purpose::Argue, composer.request, records)
}

pub fn verdict(composer: &Composer, motion: &Motion, views: &[View]) -> Result<Question> {
    let view = |view: &View| {
        let points: Vec<_> = view.points.iter().map(Text::markup).collect();
        json!({"view": view.stance, "points": points})
    };
    let records = std::iter::once(motion_record(composer, motion)).chain(views.iter().map(view));
    question::<Judgement>(
        "verdict",
        Purpose::Verdict,
        composer.request,
        with_brief(composer, records),
    )
}
