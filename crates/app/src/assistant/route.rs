//! The router. It sees the asker's words and nothing that anyone else has written but names.

use std::collections::BTreeMap;

use domain::command::{Command, TABLE, Verb};
use domain::conversation::{Action, Route, Routed};
use domain::draft::Corpus;
use domain::guard::personal::{redact, unnumbered};
use domain::id::PersonId;
use domain::language::{excerpt, folded};
use domain::limits::NOTE_CHARS;
use domain::personal_command;
use domain::task::{Gap, State, Task};
use domain::tools::Topic;
use jiff::civil::{Date, DateTime};
use serde_json::{Value, json};

use super::answer::{self, Answered};
use super::{exchange, reading, sharing};
use crate::Result;
use crate::chats::Rosters;
use crate::context::{JobRun, Unaided};
use crate::guard::ReplyText;
use crate::people::Profiles;
use crate::ports::Write;
use crate::prompts::{Assignment, Purpose, question, room_for_material};
use crate::tools::{self, Questions};
use crate::wording::{Conversation, PersonalText, Reply};

const TITLE_CHARS: usize = 30;
/// In a larger group, only those whom the words name are listed.
const MEMBERS: usize = 60;
const OPTIONS: std::ops::RangeInclusive<usize> = 2..=10;
const OPTION_CHARS: usize = 40;

/// Names by open id.
type People = BTreeMap<PersonId, String>;

/// Those that a router may give. It has actions of its own for the rest, or must leave them to be typed.
fn is_offered(verb: Verb) -> bool {
    use personal_command::Verb::{Do, Push, Remind};
    !matches!(verb, Verb::Ask | Verb::CatchUp | Verb::WriteUp | Verb::Revise | Verb::Unknown)
        && !matches!(verb, Verb::Personal(Do | Remind | Push))
}

pub(super) async fn route(run: &JobRun<'_>) -> Result<Vec<Write>> {
    let (tasks, people) = (super::tasks(run).await?, people(run).await?);
    let records = situation(run, &tasks, &people).await?;
    let asked = question::<Route>("route", Purpose::Route, &run.task.request, records)?;
    let Ok(mut route) = run.ask::<Route>(asked).await? else {
        return super::hand_back(run, Routed::ByRules).await;
    };
    if route.look_up_time && matches!(route.action, Action::Remind | Action::Schedule) {
        match time_meant(run).await? {
            Some((at, until)) => {
                route.at = at.to_string();
                route.until = until.map_or(route.until, |day| day.to_string());
            }
            None => {
                return ask_back(run, Conversation::WhenAndWhat.words(run.language())).await;
            }
        }
    }
    let task = route.task.and_then(|number| tasks.get(number.checked_sub(1)?));
    let (id, text) = (task.map(|task| task.id.clone()), excerpt(route.text.trim(), NOTE_CHARS));
    let named = match named(run, &route.people, &people).await? {
        Err(name) if matches!(route.action, Action::Remind | Action::Share) => {
            return ask_back(run, Conversation::WhoIs(&name).words(run.language())).await;
        }
        named => named.unwrap_or_default(),
    };
    let delivered = task.into_iter().chain(&tasks).find(|task| !task.versions.is_empty());
    let plain = |words: &str| redact(&unnumbered(words));
    let days = route.days();
    let routed = match (route.action, route.when()) {
        (Action::Ask, _) if !text.is_empty() => return ask_back(run, redact(&text)).await,
        (Action::Ignore, _) => Routed::ByRules,
        (Action::Write, _) => Routed::Write(route.deliverables),
        (Action::Revise, _) => Routed::Revise(id),
        (Action::Export | Action::Share, _) => {
            return sharing::hand_over(run, delivered, &route.deliverables, &text, &named).await;
        }
        (Action::Tools, _) => Routed::Tools(topics(run, &route.tools)),
        (Action::Reply, _) => match task.filter(|task| task.state == State::WaitingForUser) {
            Some(task) => Routed::Ruling(task.id.clone(), route.options),
            None => Routed::Reply,
        },
        (Action::Remind, Ok(when)) if !text.is_empty() => Routed::Remind {
            when,
            days,
            people: named,
            text: plain(text.trim_end_matches(['。', '.'])),
            replaces: route.replaces,
        },
        (Action::Schedule, Ok(Some(when))) if !text.is_empty() => {
            Routed::Schedule { when, days, text: plain(&text), replaces: route.replaces }
        }
        (Action::Remind | Action::Schedule, _) => {
            return ask_back(run, Conversation::WhenAndWhat.words(run.language())).await;
        }
        (Action::Poll, _) if OPTIONS.contains(&route.options.len()) => {
            let option = |words: &String| plain(&excerpt(words, OPTION_CHARS));
            Routed::Poll(plain(&text), route.options.iter().map(option).collect())
        }
        (Action::Poll, _) => {
            return ask_back(run, Conversation::WhichOptions.words(run.language())).await;
        }
        (Action::Command, _)
            if Command::parse(&text, false).is_some_and(|command| is_offered(command.verb)) =>
        {
            Routed::Command(text, id)
        }
        (Action::Answer | Action::Ask | Action::Command, _) => {
            return match answer::respond(run, false).await? {
                Answered::With(writes) => Ok(writes),
                _ => super::hand_back(run, Routed::ByRules).await,
            };
        }
    };
    let mut writes = super::hand_back(run, routed.clone()).await?;
    if routed != Routed::ByRules {
        writes.extend(exchange::remembered(run, None, false).await?);
    }
    Ok(writes)
}

/// For "the day before the party". This call sees the chat, so only times are taken from its reply.
async fn time_meant(run: &JobRun<'_>) -> Result<Option<(DateTime, Option<Date>)>> {
    let Some(guard) = &run.services.guard else { return Ok(None) };
    let (task, mut reading) = (run.task, reading::read(run, &[], false).await?);
    reading.fit(&task.request.text, room_for_material(guard.model_for(task).await?));
    let mut records: Vec<_> =
        exchange::exchange(run).await?.iter().map(|turn| turn.record(false)).collect();
    records.push(json!({"request": task.request.text, "now": super::time_asked(run)}));
    let listing = Corpus::new(&reading.messages, &[]).listing();
    let question = Assignment::Time.question(run.language(), &[&listing], records)?;
    let read = |said: &ReplyText| {
        let mut words = said.text().split_whitespace();
        let at = words.next().and_then(|at| at.parse().ok());
        Ok(at.map(|at| (at, words.next().and_then(|day| day.parse().ok()))))
    };
    let audience = task.audience();
    Ok(Unaided::sorted(guard.ask_for(task, &audience, question, read).await)?.ok().flatten())
}

async fn ask_back(run: &JobRun<'_>, words: String) -> Result<Vec<Write>> {
    let remembered = exchange::remembered(run, Some(&words), true).await?;
    Ok([remembered, vec![run.say(words)]].concat())
}

async fn people(run: &JobRun<'_>) -> Result<People> {
    let (db, chat, task) = (&run.services.db, &*run.services.chat, run.task);
    let mut people = Rosters(db).fresh(chat, &task.place.chat_id).await?.names;
    if task.private {
        people.extend(Rosters(db).names_around(chat, &task.owner).await?);
    }
    Ok(people)
}

/// Their open ids, or the first name that is not just one person's.
async fn named(
    run: &JobRun<'_>,
    names: &[String],
    people: &People,
) -> Result<std::result::Result<Vec<PersonId>, String>> {
    let mentioned = super::message(run).await?.mentions;
    let id = |name: &String| {
        let wanted = folded(name.trim_start_matches('@'));
        let bearers = people.iter().filter(|(_, known)| folded(known) == wanted);
        let ids: Vec<_> = bearers.map(|(id, _)| id).collect();
        let only = ids.first().filter(|_| ids.len() == 1);
        let meant = only.or(ids.iter().find(|id| mentioned.contains(id)));
        meant.map(|id| (*id).clone()).ok_or_else(|| excerpt(name, TITLE_CHARS))
    };
    Ok(names.iter().map(id).collect())
}

fn topics(run: &JobRun, names: &[String]) -> Vec<Topic> {
    let servers = run.services.policy.servers.keys();
    let servers = servers.map(|name| (name.as_str(), Topic::Server(name.clone())));
    let all = Topic::OWN.into_iter().chain(servers);
    all.filter(|(name, _)| names.iter().any(|wanted| wanted == name))
        .map(|(_, topic)| topic)
        .collect()
}

fn commands(run: &JobRun) -> Vec<Value> {
    let language = run.language();
    let of_tasks = TABLE.iter().filter(|row| is_offered(row.verb)).map(|row| {
        (row.slashes[0], Reply::Command(row, row.examples[language as usize]).words(language))
    });
    let personal = personal_command::TABLE
        .iter()
        .filter(|row| is_offered(Verb::Personal(row.verb)))
        .map(|row| {
            (
                row.slash,
                PersonalText::Command(row.verb, row.examples[language as usize]).words(language),
            )
        });
    let record = |(slash, does)| json!({"command": format!("/{slash}"), "does": does});
    of_tasks.chain(personal).map(record).collect()
}

async fn situation(run: &JobRun<'_>, tasks: &[Task], people: &People) -> Result<Vec<Value>> {
    let Task { owner, private, place, request, .. } = run.task;
    let (db, group) = (&run.services.db, (!private).then_some(&place.chat_id));
    let is_listed = |name: &&String| people.len() <= MEMBERS || request.text.contains(*name);
    let replied_to = super::replied_to(run).await?;
    let mut records = vec![json!({
        "asker": people.get(owner), "now": super::time_asked(run),
        "chat": if *private { "private" } else { "group" },
        "replies_to": match &replied_to {
            Some(Some(_)) => Some("task 1"),
            Some(None) => Some("the bot"),
            None => run.task.sources.quoted.first().map(|_| "a person"),
        },
        "members": people.values().filter(is_listed).collect::<Vec<_>>(),
    })];
    records.extend(tasks.iter().zip(1..).map(|(task, number)| {
        let waiting_for = match task.state {
            State::ContextPending if task.gaps.iter().any(Gap::wants_material) => Some("material"),
            State::ContextPending => Some("what to make"),
            State::WaitingForUser if task.stops_at_plan => Some("approval of its outline"),
            State::WaitingForUser => Some("a ruling"),
            _ => None,
        };
        json!({
            "task": number, "title": excerpt(task.name(), TITLE_CHARS), "state": task.state,
            "deliverables": task.request.deliverables, "owner": people.get(&task.owner),
            "waiting_for": waiting_for.filter(|_| task.owner == *owner),
        })
    }));
    records
        .extend(exchange::exchange(run).await?.iter().map(|turn| turn.record(turn.is_a_question)));
    for own in Profiles(db).get(owner).await?.0.schedules {
        let is_known_here = *private || own.is_in(&place.chat_id);
        let next = run.services.policy.moment(own.next_at);
        let words = is_known_here.then(|| own.words(run.language()));
        records.push(json!({"schedule": own.number, "next": next, "is": words}));
    }
    let asked = Questions(db).question_asked(owner, group).await?;
    records.extend(asked.map(|words| json!({"open_question": words})));
    let thread = tools::thread(db, owner, group).await?;
    records.extend(thread.map(|last| json!({"earlier_tools": last.topics, "for": last.words})));
    let servers = run.services.policy.servers.iter();
    records.extend(servers.map(|(name, server)| json!({"tools": name, "about": server.cues})));
    Ok([records, commands(run)].concat())
}
