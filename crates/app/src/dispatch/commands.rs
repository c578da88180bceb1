//! Carrying out a command.

use domain::chat::Kind;
use domain::command::Verb;
use domain::conversation::Routed;
use domain::job::{Opening, StepJob};
use domain::language::excerpt;
use domain::limits::ADDITION_CHARS;
use domain::personal_command::says_to_repeat;
use domain::request::{Request, deliverables_in};
use domain::task::{Act, Answers, Charge, Event, Gap, Refusal, State, Task, Team};

use super::read::Turn;
use super::{replies, request, revision, routed, template};
use crate::Result;
use crate::chats::{ChatSettings, Chats, Recent};
use crate::ports::Write;
use crate::tasks::{Listing, Tasks};
use crate::wording::{Label, Reply, Say};

const LISTED: usize = 8;
/// How far back a list looks for its eight, and a command for its task.
const LISTED_WITHIN: usize = 60;
pub(super) const TARGET_WITHIN: usize = 10;
const NAME_CHARS: usize = 30;

pub(super) async fn carry_out(turn: &Turn<'_>) -> Result<Vec<Write>> {
    match turn.verb {
        Verb::WriteUp if is_an_unread_schedule(turn) => Ok(turn.reply(&Reply::ScheduleNeedsModel)),
        Verb::WriteUp | Verb::Plan | Verb::Debate | Verb::Writer => request::request(turn).await,
        Verb::Ask | Verb::CatchUp => routed::converse(turn, Opening::Answer).await,
        Verb::Record if turn.message.private => Ok(turn.reply(&Reply::OnlyInGroups)),
        Verb::Record => routed::converse(turn, Opening::Record).await,
        Verb::Research | Verb::Swarm if lacks_topic(turn) => Ok(turn.reply(&Reply::NeedsTopic)),
        Verb::Research | Verb::Swarm => request::request(turn).await,
        Verb::Help | Verb::Unknown if points_at_material(turn) => request::request(turn).await,
        Verb::Help => Ok(turn.show(replies::help(turn.language))),
        Verb::Greet => Ok(turn.reply(&Reply::Greeting)),
        Verb::Thank => Ok(turn.reply(&Reply::Thanked)),
        Verb::Yes => match target(turn).await?.filter(|task| suits(turn, task)) {
            Some(offer) => act(turn, &offer, Act::Confirm(Answers::default()), Verb::Go).await,
            None => Ok(Vec::new()),
        },
        Verb::Unknown => other_words(turn).await,
        Verb::Revise => revision::revise(turn).await,
        Verb::Tasks => list(turn).await,
        Verb::OffersOff => set(turn, |settings| settings.offers_off = true).await,
        Verb::OffersOn => set(turn, |settings| settings.offers_off = false).await,
        Verb::ApprovalOn => set(turn, |settings| settings.approves_outlines = true).await,
        Verb::ApprovalOff => set(turn, |settings| settings.approves_outlines = false).await,
        Verb::Template => template::take_template(turn).await,
        Verb::TemplateOff => template::drop_template(turn).await,
        // Dispatch has read it already.
        Verb::Personal(_) => Ok(Vec::new()),
        Verb::Status
        | Verb::Quality
        | Verb::Add
        | Verb::Undo
        | Verb::Changes
        | Verb::Follow
        | Verb::Go
        | Verb::Pause
        | Verb::Retry
        | Verb::Quotes
        | Verb::Cancel
        | Verb::Archive
        | Verb::Assign
        | Verb::Accept
        | Verb::Decline
        | Verb::TakeOver
        | Verb::Ignore => match target(turn).await? {
            None if turn.aside => Ok(Vec::new()),
            None => Ok(turn.reply(&Reply::NoTask)),
            Some(task) => about(turn, &task).await,
        },
    }
}

/// Rules would make it once, now. A slash command means just that.
fn is_an_unread_schedule(turn: &Turn) -> bool {
    matches!(turn.routed, None | Some(Routed::ByRules))
        && !turn.message.text.contains("/pilot")
        && says_to_repeat(domain::request::split(&turn.text).0)
}

fn lacks_topic(turn: &Turn) -> bool {
    let extras = Request::parse(&turn.text).extras;
    extras.stands_alone() && extras.topic.is_none() && extras.links.is_empty()
}

/// A source with no words about it, or a bare mention under someone's message.
fn points_at_material(turn: &Turn) -> bool {
    turn.is_a_source()
        || (turn.quotes.is_some() && turn.message.kind == Kind::Words && turn.text.is_empty())
}

async fn other_words(turn: &Turn<'_>) -> Result<Vec<Write>> {
    if turn.message.kind == Kind::Voice {
        let listen = StepJob::Listen(Box::new(turn.message.clone()));
        return Tasks(&turn.bot.db).opening(&crate::tasks::for_message(
            turn.message,
            "voice",
            listen,
            turn.language,
        ));
    }
    if turn.text.starts_with(['/', '／']) || !turn.text.contains(char::is_alphanumeric) {
        return Ok(turn.reply(&Reply::NotUnderstood));
    }
    match turn.pending(Gap::wants_material).await? {
        Some(task) => act(turn, &task, Act::Add(turn.text.clone()), Verb::Add).await,
        None => routed::converse(turn, Opening::Answer).await,
    }
}

pub(super) async fn set(turn: &Turn<'_>, change: impl Fn(&mut ChatSettings)) -> Result<Vec<Write>> {
    let mut settings = Chats(&turn.bot.db).settings(turn.chat_id()).await?;
    change(&mut settings);
    let mut writes = turn.reply(&Reply::Done(turn.verb));
    writes.push(settings.saved(turn.chat_id()));
    writes.extend(settings.offers_off.then(|| Recent::forgotten(turn.chat_id())));
    Ok(writes)
}

/// A group sees only its own tasks.
async fn list(turn: &Turn<'_>) -> Result<Vec<Write>> {
    let (person, private) = (&turn.message.sender_id, turn.message.private);
    let listed = |task: &Task| {
        (private || task.place.chat_id == turn.chat_id())
            && task.state != State::Ignored
            && task.people().any(|other| other == person)
    };
    let tasks =
        Tasks(&turn.bot.db).list(Listing::Person(person), (LISTED, LISTED_WITHIN), listed).await?;
    Ok(turn.show(replies::tasks(turn.language, &tasks, private)))
}

/// The task replied to. Else the latest that the command suits, the sender's own and this
/// thread's coming first.
pub(super) async fn target(turn: &Turn<'_>) -> Result<Option<Task>> {
    if turn.replied_task.is_some() {
        return Ok(turn.replied_task.clone());
    }
    let person = &turn.message.sender_id;
    let listing =
        if turn.message.private { Listing::Person(person) } else { Listing::Chat(turn.chat_id()) };
    let concerns = |task: &Task| task.people().any(|other| other == person);
    // Text is masked for one chat, and must not be added to another's task.
    let reachable = |task: &Task| {
        task.place.chat_id == turn.chat_id()
            || (concerns(task) && !matches!(turn.verb, Verb::Add | Verb::Revise))
    };
    let tasks =
        Tasks(&turn.bot.db).list(listing, (TARGET_WITHIN, TARGET_WITHIN), reachable).await?;
    let rank = |task: &Task| {
        let in_thread = task.place.thread_id == turn.message.place.thread_id;
        std::cmp::Reverse((suits(turn, task), in_thread, concerns(task)))
    };
    Ok(tasks.into_iter().min_by_key(rank))
}

fn suits(turn: &Turn, task: &Task) -> bool {
    let state = task.state;
    match turn.verb {
        Verb::Status => !task.is_unconfirmed(),
        Verb::Quality | Verb::Changes | Verb::Undo => task.delivery.is_some(),
        Verb::Revise => task.takes_changes(),
        Verb::Follow => !task.changes.noticed.is_empty(),
        Verb::Yes => state == State::Suggested && task.owner == turn.message.sender_id,
        Verb::Pause => state.is_working(),
        Verb::Retry => state == State::Failed,
        Verb::Quotes => task.can_fall_back_to_digest(),
        Verb::Archive => state == State::Delivered,
        Verb::Ignore => task.is_unconfirmed() && !state.is_final(),
        Verb::Go => !state.is_running() && state.moves().contains(&State::Cancelled),
        Verb::Cancel => state.moves().contains(&State::Cancelled),
        Verb::Accept | Verb::Decline => {
            task.is_asked_of(&turn.message.sender_id) || task.team.claimant.is_some()
        }
        _ => !state.is_final(),
    }
}

async fn about(turn: &Turn<'_>, task: &Task) -> Result<Vec<Write>> {
    let assigned = task.is_asked_of(&turn.message.sender_id) || task.team.claimant.is_none();
    let act = match (turn.verb, task.state) {
        (Verb::Quality, _) => {
            return Ok(match &task.delivery {
                Some(delivery) => turn.show(replies::quality(turn.language, task, delivery)),
                None => turn.reply(&Reply::NotReviewed),
            });
        }
        (Verb::Changes, _) => return Ok(turn.show(replies::changes(turn.language, task))),
        (Verb::Undo, _) => Act::Undo,
        (Verb::Follow, _) => Act::Follow,
        (Verb::Add, _) if turn.text.chars().count() > ADDITION_CHARS => {
            return refuse(turn, task, Refusal::TooManyAdditions).await;
        }
        (Verb::Add, _) => Act::Add(turn.text.clone()),
        (Verb::Go, State::WaitingForUser) => {
            let answers =
                if let Some(Routed::Ruling(_, all)) = turn.routed { &all[..] } else { &[] };
            match task.preview.as_ref().and_then(|preview| preview.choices(answers)) {
                Some(choices) => Act::Proceed { choices, outline: None },
                None => return refuse(turn, task, Refusal::Unanswered).await,
            }
        }
        (Verb::Go, State::Paused | State::Failed) | (Verb::Retry, _) => Act::Resume,
        (Verb::Go, _) => Act::Confirm(Answers::default()),
        (Verb::Quotes, _) => Act::Digest,
        (Verb::Pause, _) => Act::Pause,
        (Verb::Cancel, _) => Act::Cancel,
        (Verb::Archive, _) => Act::Archive,
        (Verb::Assign, _) => match charge(turn) {
            Some(charge) => Act::Assign(charge),
            None => return refuse(turn, task, Refusal::Unanswered).await,
        },
        (Verb::Accept, State::Suggested) if task.team == Team::default() => {
            Act::Confirm(Answers::default())
        }
        (Verb::Accept, _) if assigned => Act::Accept,
        (Verb::Accept, _) => Act::Allow,
        (Verb::Decline, _) if assigned => Act::Decline,
        (Verb::Decline, _) => Act::Deny,
        (Verb::TakeOver, _) => Act::Claim,
        (Verb::Ignore, _) => Act::Ignore,
        (Verb::Status, _) => return Ok(status(turn, task)),
        (verb, _) => return Err(crate::Error::fatal(format!("{verb:?} has no act"))),
    };
    self::act(turn, task, act, turn.verb).await
}

fn charge(turn: &Turn) -> Option<Charge> {
    let before_name = turn.text.split('@').next().unwrap_or_default();
    let part = <[_; 1]>::try_from(deliverables_in(before_name)).ok().map(|[part]| part);
    Some(Charge { person: turn.assignee.clone()?, part })
}

fn status(turn: &Turn, task: &Task) -> Vec<Write> {
    let stage = task.stage.filter(|_| task.state.is_working());
    let stage = stage.map(|stage| Say::Stage(stage).words(turn.language));
    let mut text = Reply::Status {
        task,
        name: &excerpt(task.name(), NAME_CHARS),
        state: &Label::Title(task).words(turn.language),
        stage: stage.as_deref(),
    }
    .words(turn.language);
    if let Some(failure) = task.failure.as_ref().filter(|_| task.state == State::Failed) {
        text = format!("{text}\n{}", Say::Cause(failure.cause).words(turn.language));
    }
    if let Some(delay) = task.delay {
        text = format!("{text}\n{}", Label::Delay(delay).words(turn.language));
    }
    for link in task.delivery.iter().flat_map(|delivery| &delivery.links) {
        text = format!("{text}\n{}", link.url);
    }
    turn.say(text)
}

/// The act is committed with the job's removal, so a job that runs twice acts once.
pub(super) async fn act(
    turn: &Turn<'_>,
    task: &Task,
    act: Act,
    told_as: Verb,
) -> Result<Vec<Write>> {
    let db = &turn.bot.db;
    let by = Tasks(db).actor(task, turn.message.sender_id.clone()).await?;
    match Tasks(db).decide(&task.id, &Event::Acted { by, turn: None, act }).await? {
        (_, Ok(writes)) => Ok([writes, turn.reply(&Reply::Done(told_as))].concat()),
        (task, Err(why)) => refuse(turn, &task, why).await,
    }
}

async fn refuse(turn: &Turn<'_>, task: &Task, why: Refusal) -> Result<Vec<Write>> {
    if turn.aside {
        return Ok(Vec::new());
    }
    Ok(turn.say(Tasks(&turn.bot.db).explain(task, why, turn.language).await?))
}
