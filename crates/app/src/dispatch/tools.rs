//! Telling a request to the office tools from any other, and finding what it points at.

use crate::chats::Rosters;
use domain::chat::Place;
use domain::command::{Command, Verb};
use domain::conversation::{Routed, is_a_question};
use domain::guard::personal::unnumbered;
use domain::id::{ChatId, PersonId};
use domain::language::folded;
use domain::limits::{ADDITION_CHARS, LINKS};
use domain::link::{Target, links_in};
use domain::personal_command;
use domain::personal_command::{Context, PersonalCommand};
use domain::request::{Window, deliverables_in};
use domain::task::{State, Task};
use domain::tools::{Object, ToolRequest, Topic, asks_for_tasks, names_a_table, topics};

use super::commands::{self, TARGET_WITHIN};
use super::read::Turn;
use crate::Result;
use crate::context::Caller;
use crate::ports::{Carried, HistoryQuery, Write};
use crate::tasks::{Listing, Tasks};
use crate::tools::{self, Questions};
use crate::wording::{PersonalText, Tools};

fn is_table(object: &Object) -> bool {
    match object {
        Object::Link(link) => {
            matches!(link.target, Target::Spreadsheet | Target::Base | Target::Wiki)
        }
        Object::Upload { name, .. } => {
            [".xlsx", ".csv", ".tsv"].iter().any(|end| name.to_lowercase().ends_with(end))
        }
        Object::Task(_) => false,
    }
}

/// What the quoted message holds. With none, the latest table that was uploaded here. A link that
/// is merely in the conversation is never opened, since the asker may see more of it than the
/// group.
async fn tables_around(turn: &Turn<'_>, since: Option<i64>) -> Result<Vec<Object>> {
    let (message, quoted) = (turn.message, Vec::from_iter(turn.quotes.clone()));
    // With the names given, the client does not list the members again.
    let roster =
        Rosters(&turn.bot.db).fresh(&*turn.bot.chat, turn.chat_id()).await.unwrap_or_default();
    let query = HistoryQuery {
        quoted: &quoted,
        names: &roster.names,
        ..HistoryQuery::until(&message.place, message.private, Window::JustNow, message.sent_at)
    };
    let carried = match turn.bot.chat.history(&query).await {
        Err(error) if !error.is_passing() => Vec::new(),
        history => history?.carried,
    };
    let is_meant = |held: &Carried| {
        quoted.iter().all(|id| *id == held.message_id) && Some(held.sent_at) > since
    };
    for held in carried.into_iter().rev().filter(is_meant) {
        let uploads = held.uploads.into_iter().filter_map(|upload| {
            Some(Object::Upload {
                message_id: held.message_id.clone(),
                key: upload.key,
                name: upload.name?,
            })
        });
        let links = held.links.into_iter().filter(|_| !quoted.is_empty()).map(Object::Link);
        let tables: Vec<_> = uploads.chain(links).filter(is_table).take(LINKS).collect();
        if !tables.is_empty() {
            return Ok(tables);
        }
    }
    Ok(Vec::new())
}

fn sender<'a>(turn: &'a Turn) -> &'a PersonId {
    &turn.message.sender_id
}

fn group<'a>(turn: &'a Turn) -> Option<&'a ChatId> {
    (!turn.message.private).then_some(turn.chat_id())
}

pub(super) async fn question(turn: &Turn<'_>) -> Result<Option<String>> {
    Questions(&turn.bot.db).open_question(sender(turn), group(turn)).await
}

/// For words that link to none. 把华东的销售额改成120 could be about a deliverable too, and goes to
/// whichever the asker dealt with last.
async fn tables_meant(turn: &Turn<'_>, text: &str, is_open: bool) -> Result<Vec<Object>> {
    if turn.quotes.is_some() {
        return tables_around(turn, None).await;
    }
    let is_clear = names_a_table(text) || matches!(turn.verb, Verb::Personal(_));
    let revises = !is_clear && turn.verb == Verb::Revise && deliverables_in(text).is_empty();
    if !(is_clear || is_open || revises) {
        return Ok(Vec::new());
    }
    let task =
        if revises { commands::target(turn).await?.filter(Task::takes_changes) } else { None };
    // An upload in private opens a task that only asks what to make, and has nothing to revise.
    let task = task.filter(|task| task.state != State::ContextPending || task.delivery.is_some());
    let thread = tools::thread(&turn.bot.db, sender(turn), group(turn)).await?;
    let thread = thread.filter(|thread| thread.topics.contains(&Topic::Table));
    let since = thread.as_ref().map(|thread| thread.at);
    if task.is_some_and(|task| since < Some(task.asked_at)) {
        return Ok(Vec::new());
    }
    let uploads = tables_around(turn, since).await?;
    Ok(thread.filter(|_| uploads.is_empty()).map_or(uploads, |thread| thread.objects))
}

/// For the tools that the model chose.
async fn request_on(turn: &Turn<'_>, text: &str, chosen: &[Topic]) -> Result<Option<ToolRequest>> {
    let links = links_in(text).filter(|link| link.target != Target::Task);
    let mut objects: Vec<_> = links.take(LINKS).map(Object::Link).collect();
    let thread = tools::thread(&turn.bot.db, sender(turn), group(turn)).await?;
    let thread = thread.filter(|thread| thread.topics.iter().any(|topic| chosen.contains(topic)));
    if objects.is_empty() && chosen.contains(&Topic::Table) {
        objects = tables_meant(turn, text, true).await?;
    }
    let (earlier, known) = thread.map(|thread| (thread.words, thread.objects)).unzip();
    if objects.is_empty() {
        objects = known.unwrap_or_default();
    }
    let mut topics = chosen.to_vec();
    let searches = topics.contains(&Topic::Wiki) && !topics.contains(&Topic::Document);
    topics.extend(searches.then_some(Topic::Document));
    Ok((!topics.is_empty()).then(|| ToolRequest {
        topics,
        objects,
        earlier,
        ..ToolRequest::default()
    }))
}

/// With no model. `None` if it is about none of the tools.
async fn request(turn: &Turn<'_>, text: &str, is_explicit: bool) -> Result<Option<ToolRequest>> {
    let (mut topics, plain) = (topics(text), folded(text));
    let links = links_in(text).filter(|link| link.target != Target::Task);
    let mut objects: Vec<_> = links.take(LINKS).map(Object::Link).collect();
    let is_open = is_explicit || matches!(turn.verb, Verb::Ask | Verb::Unknown);
    if is_open && !objects.is_empty() {
        topics.extend(
            [Topic::Table, Topic::Document]
                .into_iter()
                .filter(|topic| !topics.contains(topic))
                .collect::<Vec<_>>(),
        );
    }
    let mut earlier = None;
    if objects.is_empty() && topics.contains(&Topic::Table) {
        objects = tables_meant(turn, text, is_open).await?;
    }
    let is_text = |object: &Object| matches!(object, Object::Link(link) if !matches!(link.target, Target::Spreadsheet | Target::Base));
    let searches = topics.contains(&Topic::Wiki);
    // A wiki page is most often a document.
    let is_a_page =
        turn.verb == Verb::WriteUp && objects.iter().all(is_text) && !names_a_table(text);
    topics.retain(|topic| match topic {
        Topic::Table => !is_a_page && objects.iter().any(is_table),
        Topic::Document => searches || objects.iter().any(is_text),
        _ => true,
    });
    let is_write_up = match topics[..] {
        _ if turn.verb == Verb::Research => !topics.iter().any(Topic::is_personal),
        [Topic::Document] => !is_a_question(text),
        [Topic::Web] => true,
        _ => false,
    };
    if is_write_up && !is_open {
        return Ok(None);
    }
    let servers = turn.bot.defaults.policy.servers.iter();
    let named = servers.filter(|(_, server)| {
        (is_open || !topics.is_empty()) && server.cues.iter().any(|cue| plain.contains(cue))
    });
    topics.extend(named.map(|(name, _)| Topic::Server(name.clone())).collect::<Vec<_>>());
    let follows = topics.is_empty() && is_open && question(turn).await?.is_none();
    if follows && let Some(thread) = tools::thread(&turn.bot.db, sender(turn), group(turn)).await? {
        (topics, objects, earlier) = (thread.topics, thread.objects, Some(thread.words));
    }
    Ok((!topics.is_empty()).then(|| ToolRequest {
        topics,
        objects,
        earlier,
        ..ToolRequest::default()
    }))
}

/// `typed` is not masked. `None` leaves the message to the other commands.
pub(super) async fn use_tools(
    turn: &Turn<'_>,
    typed: &str,
    people: &[PersonId],
) -> Result<Option<Vec<Write>>> {
    let (message, bot) = (turn.message, turn.bot);
    let context = Context { people, now: bot.defaults.policy.wall_clock(bot.db.now()) };
    let (text, is_explicit) = match (turn.verb, PersonalCommand::read(typed, &context)) {
        (Verb::Personal(personal_command::Verb::Do), Some(Ok(PersonalCommand::Do(text)))) => {
            (text, true)
        }
        _ if matches!(turn.routed, Some(Routed::Tools(_))) => (typed.to_owned(), true),
        _ if turn.routed == Some(&Routed::Reply) => (typed.to_owned(), false),
        _ if matches!(
            turn.routed,
            Some(Routed::Write(_) | Routed::Revise(_) | Routed::Command(..))
        ) =>
        {
            return Ok(None);
        }
        (
            Verb::Unknown
            | Verb::Ask
            | Verb::WriteUp
            | Verb::Revise
            | Verb::Status
            | Verb::Research
            | Verb::Yes,
            _,
        ) if !["/pilot", "/ask"].iter().any(|slash| message.text.contains(slash))
            && !typed.starts_with(['/', '／'])
            && turn.replied_task.is_none()
            && !turn.is_a_source() =>
        {
            (typed.to_owned(), false)
        }
        _ => return Ok(None),
    };
    let person = &message.sender_id;
    if asks_for_tasks(&text) {
        let delivered = |task: &Task| task.delivery.is_some();
        let latest = Tasks(&bot.db)
            .list(Listing::Chat(turn.chat_id()), (1, TARGET_WITHIN), delivered)
            .await?
            .pop();
        if let Some(task) = latest {
            let mut caller = Caller::sender_of(bot, message).await?;
            tools::assign(&mut caller, &task.id).await?;
            return Ok(Some(caller.finish()));
        }
    }
    let request = match turn.routed {
        Some(Routed::Tools(topics)) => request_on(turn, &text, topics).await?,
        Some(Routed::Reply) => None,
        _ => request(turn, &text, is_explicit).await?,
    };
    // "Launch plan" is a subject, where "make a launch plan" is a new request.
    let could_answer = match turn.verb {
        Verb::Unknown | Verb::Yes => true,
        Verb::WriteUp => Command::in_reply(&text).is_none(),
        Verb::Revise => deliverables_in(&text).is_empty(),
        _ => false,
    };
    let question = if request.is_none() && could_answer { question(turn).await? } else { None };
    if request.is_none() && question.is_none() && !is_explicit {
        return Ok(None);
    }
    let mut caller = Caller::sender_of(bot, message).await?;

    match (request, question) {
        (_, Some(id)) => tools::take_answer(&mut caller, &id, &text).await?,
        (None, None) => caller.say(Tools::NoTopic.words(turn.language)),
        _ if text.chars().nth(ADDITION_CHARS).is_some() => caller.say(
            PersonalText::Flaw(personal_command::Flaw::TooLong(ADDITION_CHARS), "")
                .words(turn.language),
        ),
        (Some(mut request), None) => {
            caller.profile.language = turn.language;
            if message.private {
                caller.profile.private_chat = Some(message.place.chat_id.clone());
            } else if request.topics.iter().any(Topic::is_personal) {
                caller.say(PersonalText::AnsweredInPrivate.words(turn.language));
                (caller.place, caller.in_group) = (Place::of_person(person), false);
            }
            (request.words, request.people) = (vec![unnumbered(&text)], people.to_vec());
            bot.vault.mask(&caller.place.chat_id, request.words.iter_mut().collect()).await?;
            tools::keep_thread(&mut caller, &request, &text);
            tools::open_request(&mut caller, request)?
        }
    }
    Ok(Some(caller.finish()))
}
