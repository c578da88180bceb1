//! The plan as the owner is shown it, and as their decisions then change it.

use domain::compose::{Composer, formalize};
use domain::facts::{Brief, Fact, Kind, Question, Source, SourceKind, Status};
use domain::id::PersonId;
use domain::language::excerpt;
use domain::notice::Notice;
use domain::ruling::Ruling;
use domain::task::{Dispute, Preview, Side};

use super::artifacts::{Gathered, PLAN, Planned};
use super::panel;
use super::plan::sections;
use super::reader::TaskReader;
use super::step::Step;
use crate::Result;
use crate::card::DISPUTES;
use crate::chats::Rosters;
use crate::wording::Say;

const QUOTE_CHARS: usize = 80;
const SIDES: usize = 5;
/// With their numbers they must fit one input of a card, which holds 1,000 characters.
const HEADINGS: usize = 16;
const HEADING_CHARS: usize = 50;

pub(super) async fn decided(reader: &TaskReader<'_>, planned: Planned) -> Result<Planned> {
    let mut planned = settled(reader, planned).await?;
    if let Some(amendment) = reader.task.decisions.outline.as_ref().filter(|_| planned.is_written) {
        planned.plan.outline = sections(amendment.kept.iter().map(|heading| heading.text.clone()));
    } else if let (Some(amendment), None) = (&reader.task.decisions.outline, planned.ruled) {
        let headings = amendment.apply(&mut planned.brief, &mut planned.plan);
        planned
            .notices
            .extend((!headings.is_empty()).then_some(Notice::EmptySections { headings }));
    }
    Ok(planned)
}

/// Words that someone gave the bot, as a source to cite.
pub(super) async fn said_by(
    reader: &TaskReader<'_>,
    person: &PersonId,
    at: i64,
    message_id: String,
    quote: String,
) -> Result<Source> {
    let name = Rosters(reader.db).stored(&reader.task.place.chat_id).await?.names.remove(person);
    let sender = name.unwrap_or_else(|| Say::Owner.words(reader.task.request.language));
    Ok(Source { message_id, quote, sender, time: reader.chat.wall_clock(at), ..Source::default() })
}

/// The ruling at this position among the task's, as a source to cite.
pub(super) async fn ruled(reader: &TaskReader<'_>, at: usize, ruling: &Ruling) -> Result<Source> {
    let (subject, value) = (&*ruling.subject, ruling.value.as_deref().unwrap_or_default());
    let quote = Say::Ruled { subject, value }.words(reader.task.request.language);
    said_by(reader, &ruling.by, ruling.at, SourceKind::Ruling.id(at + 1), quote).await
}

async fn settled(reader: &TaskReader<'_>, mut planned: Planned) -> Result<Planned> {
    let (task, language) = (&reader.task, reader.task.request.language);
    let rulings = task.decisions.rulings.iter().enumerate().skip(planned.ruled.unwrap_or(0));
    if rulings.clone().all(|(_, ruling)| ruling.value.is_none()) {
        return Ok(planned);
    }
    for (at, ruling) in rulings {
        let (subject, value) = (&*ruling.subject, ruling.value.as_deref().unwrap_or_default());
        let source = ruled(reader, at, ruling).await?;
        let statement = Say::Settled { subject, value }.words(language);
        let Some((winner, sides)) = planned.brief.settle(ruling, &statement, source) else {
            continue;
        };
        for topic in &mut planned.plan.outline {
            let held = topic.facts.iter().any(|id| sides.contains(id));
            topic.facts.extend((held && !topic.facts.contains(&winner)).then(|| winner.clone()));
        }
    }
    if !planned.is_written {
        formalize(&mut planned.brief, language);
    }
    if planned.usual_outline {
        planned.plan.outline =
            Composer::new(&planned.brief, &task.request).plan(Vec::new()).outline;
    }
    Ok(planned)
}

/// What every stage after Plan works from.
pub(super) async fn planned(step: &Step<'_>) -> Result<Planned> {
    decided(&step.reader(), step.artifacts.load(PLAN).await?).await
}

pub(super) async fn preview(step: &Step<'_>, gathered: &Gathered) -> Result<Preview> {
    let Planned { brief, plan, notices, debate, .. } = planned(step).await?;
    let rulings = &step.task.decisions.rulings;
    let open = brief
        .disputes()
        .filter(|dispute| !rulings.iter().any(|ruling| brief.is_ruled_by(dispute, ruling)));
    let mut disputes: Vec<_> = open.filter_map(|question| dispute(&brief, question)).collect();
    let more_disputes = disputes.split_off(disputes.len().min(DISPUTES)).len();
    let loose =
        |fact: &&Fact| fact.kind == Kind::Action && (fact.owner.is_none() || fact.due.is_none());
    let unread = gathered.notices.iter().find_map(|notice| match notice {
        Notice::Unread { messages } => Some(*messages),
        _ => None,
    });
    let headings = plan.outline.into_iter().map(|topic| topic.heading);
    Ok(Preview {
        title: plan.title,
        messages: gathered.messages,
        facts: brief.listed().filter(|fact| fact.status != Status::Superseded).count(),
        period: gathered.days(),
        unread: unread.unwrap_or_default(),
        loose_actions: brief.current().filter(loose).count(),
        outline: headings
            .filter(|heading| heading.chars().count() <= HEADING_CHARS)
            .take(HEADINGS)
            .collect(),
        disputes,
        more_disputes,
        stages: notices.into_iter().filter(Notice::is_of_a_stage).collect(),
        debate: debate
            .iter()
            .flat_map(|debate| panel::debate_in_words(debate, &brief, step.task.request.language))
            .collect(),
    })
}

fn dispute(brief: &Brief, question: &Question) -> Option<Dispute> {
    let sides = brief.sides(question);
    let side = |fact: &&Fact| Side {
        value: fact.shown().to_owned(),
        speaker: fact.speaker().to_owned(),
        quote: excerpt(fact.sources.first().map_or("", |source| &source.quote), QUOTE_CHARS),
    };
    Some(Dispute {
        subject: sides.first()?.subject.clone(),
        sides: sides.iter().take(SIDES).map(side).collect(),
    })
}
