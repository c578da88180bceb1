//! Daily, weekly and monthly reports, from what the memory and write-ups have recorded of a person.

use crate::tools::Toolbox;
use domain::job::Mark;
use domain::language::excerpt;
use domain::link::links_in;
use domain::personal_drafts::{Line, Lines, Period, Section};
use domain::task::Task;
use serde_json::json;

use super::checks::{Draft, DraftKind};
use super::{actions, sources};
use crate::Result;
use crate::card::{Card, Part};
use crate::chats::Rosters;
use crate::context::{JobRun, Unaided};
use crate::memory::Messages;
use crate::people::Profiles;
use crate::ports::DAY;
use crate::prompts::{Purpose, question};
use crate::tasks::{Listing, Tasks};
use crate::wording::PersonalText;

/// The most records that a model is shown, and the most lines under one heading.
const RECORDS: usize = 200;
const LINES: usize = 8;
const TASKS: (usize, usize) = (20, 60);
pub(super) const RECORD_CHARS: usize = 300;
const QUOTE_CHARS: usize = 60;
const QUOTED: usize = 40;

pub(super) struct Record {
    pub at: i64,
    pub text: String,
    /// Where rules would put it.
    pub section: Option<Section>,
    pub origin: String,
    pub url: Option<String>,
}

/// With the names of the sources that could not be read.
async fn records(
    run: &JobRun<'_>,
    toolbox: &dyn Toolbox,
    from: i64,
    until: i64,
) -> Result<(Vec<Record>, Vec<String>)> {
    let (db, chat, person) = (&run.services.db, &*run.services.chat, &run.task.owner);
    let (language, mut shared) = (run.language(), Vec::new());
    let (mut records, unread) = sources::office_records(run, toolbox, from, until).await?;
    let groups = Rosters(db).groups_of(chat, person).await?;
    for group in &groups {
        let all = Messages(db).between(&group.id, from, until).await?;
        let name = Rosters(db).stored(&group.id).await?.names.remove(person).unwrap_or_default();
        for said in &all {
            shared.extend(links_in(&said.text).map(|link| (link, said.at, name.clone())));
        }
        for said in all.into_iter().filter(|said| said.sender_id == *person && !said.held_only) {
            let mark = Mark { chat_id: group.id.clone(), stamp: said.stamp };
            records.push(Record {
                at: said.at,
                section: Section::of(&said.text),
                text: excerpt(&said.text, RECORD_CHARS),
                origin: group.name.clone(),
                url: run.link_to_message(&mark),
            });
        }
    }
    records.extend(sources::minutes_records(run, shared).await?);
    let of_task = |task: &Task, text: PersonalText, section| Record {
        at: task.versions.first().map_or(task.asked_at, |first| first.at),
        text: text.words(language),
        section: Some(section),
        origin: "Pilot".to_owned(),
        url: run.link_to(task),
    };
    let is_then =
        |task: &Task| task.versions.first().is_some_and(|first| (from..=until).contains(&first.at));
    for task in Tasks(db)
        .list(Listing::Person(person), TASKS, |task| task.owner == *person && is_then(task))
        .await?
    {
        records.push(of_task(
            &task,
            PersonalText::Delivered(&excerpt(task.name(), QUOTE_CHARS)),
            Section::Result,
        ));
    }
    let (done, first_day) = (Profiles(db).get(person).await?.0.done, run.services.policy.day(from));
    for action in actions::actions(run, &groups).await? {
        if (is_then(&action.task) || action.due >= Some(first_day)) && action.task.asked_at <= until
        {
            let section = if done.contains(&action.id) { Section::Result } else { Section::Task };
            records.push(of_task(
                &action.task,
                PersonalText::Action { work: &action.work, due: action.due },
                section,
            ));
        }
    }
    // What rules see as work is kept first, and then the latest.
    records.sort_by_key(|record| (record.section.is_none(), std::cmp::Reverse(record.at)));
    records.truncate(RECORDS);
    records.sort_by_key(|record| record.at);
    Ok((records, unread))
}

/// The lines, and what must be said of how they were made.
async fn lines(run: &JobRun<'_>, records: &[Record]) -> Result<(Vec<Line>, String)> {
    let record = |(record, number): (&Record, usize)| {
        let day = run.services.policy.day(record.at);
        json!({"record": number, "day": day, "from": record.origin, "text": record.text})
    };
    let asked = question::<Lines>(
        "report",
        Purpose::Report,
        &run.task.request,
        records.iter().zip(1..).map(record).collect(),
    )?;
    let texts: Vec<_> = records.iter().map(|record| record.text.as_str()).collect();
    let written = run.ask::<Lines>(asked).await?.map(|lines| lines.checked(&texts));
    Ok(
        match written.and_then(|written| {
            if written.0.is_empty() { Err(Unaided::Unusable) } else { Ok(written) }
        }) {
            Ok((lines, dropped)) => {
                (lines, PersonalText::ReportByModel { dropped }.words(run.language()))
            }
            Err(why) => {
                let quote = |(record, number): (&Record, usize)| {
                    Some(Line::quoting(record.section?, &record.text, number))
                };
                let note =
                    PersonalText::ReportByRules(&why.words(run.language())).words(run.language());
                (records.iter().zip(1..).filter_map(quote).collect(), note)
            }
        },
    )
}

pub(crate) async fn report(run: &JobRun<'_>, toolbox: &dyn Toolbox, period: Period) -> Result<()> {
    let (policy, language) = (&run.services.policy, run.language());
    let (first, last) = period.days(policy.day(run.task.asked_at));
    let (records, unread) =
        records(run, toolbox, policy.instant(first.into()), policy.instant(last.into()) + DAY - 1)
            .await?;
    let (lines, note) =
        if records.is_empty() { Default::default() } else { lines(run, &records).await? };
    if lines.is_empty() {
        return run
            .end(vec![run.say(PersonalText::NothingRecorded(policy.keep_days).words(language))])
            .await;
    }

    let (mut parts, mut cited, mut left_out) = (Vec::new(), Vec::new(), 0);
    for section in Section::ALL {
        let own: Vec<_> = lines.iter().filter(|line| line.section == section).collect();
        let over = own.len().saturating_sub(LINES);
        left_out += over;
        parts.extend(
            (!own.is_empty())
                .then(|| Part::Heading(PersonalText::Section(section).words(language))),
        );
        for line in &own[over..] {
            let mut link = |source: &usize| {
                let at = cited.iter().position(|known| known == source).unwrap_or(cited.len());
                cited.extend((at == cited.len()).then_some(*source));
                Some((format!("[{}]", at + 1), records[source - 1].url.clone()?))
            };
            parts.push(Part::Cited {
                text: format!("· {}", line.text),
                links: line.sources.iter().filter_map(&mut link).collect(),
            });
        }
    }
    let quote = |(source, number): (&usize, usize)| {
        let Record { at, text, origin, .. } = &records[source - 1];
        (
            format!("[{number}]"),
            format!("{origin} · {} · {}", policy.moment(*at), excerpt(text, QUOTE_CHARS)),
        )
    };
    let quotes = Part::Entries(cited.iter().zip(1..).take(QUOTED).map(quote).collect());
    parts.push(Part::Panel { title: PersonalText::Sources.words(language), parts: vec![quotes] });
    parts.push(Part::Note(
        PersonalText::ReportNote { how: &note, left_out, unread: &unread }.words(language),
    ));
    let subtitle =
        Some(if first == last { first.to_string() } else { format!("{first} – {last}") });
    let card =
        Card { subtitle, ..Card::plain(PersonalText::ReportTitle(period).words(language), parts) };
    let draft = Draft::new(DraftKind::Report, &card.as_text(), run.now());
    let kept = draft.saved(&run.task.owner, &run.task.id, policy);
    run.end_with_profile(vec![run.show(card), kept], |profile| {
        profile.tally(policy, run.task.asked_at).reports += 1
    })
    .await
}
