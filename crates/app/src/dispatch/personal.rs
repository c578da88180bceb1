//! Reading and carrying out a command about a person's own settings, or about the memory.

use domain::chat::Incoming;
use domain::desk::{Errand, Flaw, Order, Setting, TABLE, Verb, names_person};
use domain::guard::personal::{redact, redact_but_contacts};
use domain::language::Language;
use domain::memory::notes::Level;

use crate::chats::Rosters;
use crate::context::{Bot, Caller};
use crate::jobs::PersonalJob;
use crate::ports::Write;
use crate::wording::Mentor;
use crate::{Result, assistant, drafts, erasure, focus, hash, memory, schedules, tools};

pub(super) async fn carry_out(caller: &mut Caller<'_>, mut order: Order) -> Result<()> {
    let is_their_own = match &order {
        Order::Remember { level: Some(level), .. } => *level >= Level::User,
        Order::Remember { .. } | Order::Search(_) | Order::Forget(_) => !caller.in_group,
        _ => false,
    };
    let mask = if is_their_own { redact_but_contacts } else { redact };
    order.texts().into_iter().for_each(|text| *text = mask(text));
    if !caller.in_group {
        caller.desk.look_up(&*caller.bot.chat, caller.person, caller.now).await;
    }
    match order {
        Order::Focus { minutes, working_on } => focus::start(caller, minutes, working_on).await?,
        Order::FocusOff => focus::stop(caller),
        Order::FocusStatus => focus::status(caller).await?,
        Order::Whitelist(people) => focus::rank(caller, people, None).await?,
        Order::Role(people, role) => focus::rank(caller, people, Some(role)).await?,
        Order::Unlist(people) => focus::unlist(caller, &people).await?,
        Order::People => focus::list_people(caller).await?,
        Order::Digest => focus::digest(caller).await?,
        Order::Why(words) => focus::explain(caller, &words).await?,
        Order::Feedback { message, raise } => focus::take_feedback(caller, &message, raise).await?,
        Order::Buzz(on) => focus::set_buzz(caller, on),
        Order::Push(address) => focus::set_push(caller, address)?,
        Order::Calendar(on) => focus::set_calendar(caller, on)?,
        Order::Draft { text, reader } => caller.send_on(Errand::Draft { text, reader })?,
        Order::Clarify(text) => caller.send_on(Errand::Clarify { text })?,
        Order::Report(period) => caller.send_on(Errand::Report(period))?,
        Order::Growth => caller.send_on(Errand::Growth)?,
        Order::Overdue => caller.send_on(Errand::Overdue { quiet: false })?,
        Order::Done(action) => drafts::mark_done(caller, action),
        Order::Onboard => drafts::onboard(caller).await?,
        Order::Onboarded(answers) => drafts::take_answers(caller, answers).await?,
        Order::Remind(when, duty) => schedules::add(caller, when, duty),
        Order::Schedules => schedules::list(caller),
        Order::Unschedule(number) => schedules::cancel(caller, number),
        Order::Remember { level, text } => memory::remember(caller, level, text).await?,
        Order::Forget(words) => memory::forget(caller, &words).await?,
        Order::Context => memory::show(caller).await?,
        Order::Workspace(name) => memory::join_workspace(caller, name).await?,
        Order::Import(text) => memory::start_import(caller, &text)?,
        Order::Search(text) => caller.send_on(Errand::Search { text })?,
        Order::Documents => memory::list_documents(caller).await?,
        Order::Discard(words) => memory::discard(caller, &words).await?,
        Order::Skills => memory::list_skills(caller).await?,
        Order::EditSkill(number, markdown) => {
            memory::change_skill(caller, number, Some(&markdown)).await?
        }
        Order::DropSkill(number) => memory::change_skill(caller, number, None).await?,
        Order::Erase => erasure::ask_to_confirm(caller).await?,
        Order::Erased(asked_at) => erasure::confirm(caller, asked_at)?,
        Order::Vote(choice) => assistant::vote(caller, &choice),
        Order::Do(_) => {}
        Order::Approvals => tools::list_approvals(caller).await?,
        Order::Toolbox => caller.send_on(Errand::Toolbox)?,
        Order::Model(name) => tools::choose_model(caller, name).await?,
        Order::Decide(id, yes) => tools::decide(caller, &id, yes).await?,
        Order::Answer(id, words) => tools::take_answer(caller, &id, &words).await?,
        Order::Assign(task) => tools::assign(caller, &task).await?,
    }
    Ok(())
}

/// What is personal is answered in private, wherever it was asked.
pub(super) async fn take(
    bot: &Bot,
    message: &Incoming,
    (verb, text): (Verb, &str),
    people: &[String],
    language: Option<Language>,
    quotes: Option<String>,
) -> Result<Vec<Write>> {
    let (person, key) =
        (&message.sender_id, format!("order-{}", hash::short(&message.place.message_id)));
    let mut caller = Caller::new(bot, person, message.place.clone(), &key).await?;
    (caller.in_group, caller.quotes) = (!message.private, quotes);
    caller.desk.language = language.unwrap_or(caller.desk.language);
    if message.private {
        caller.desk.private_chat = Some(message.place.chat_id.clone());
    }
    let mut people = people.to_vec();
    // In private, a name may arrive as plain words.
    if people.is_empty() && matches!(verb, Verb::Whitelist | Verb::Unlist | Verb::Role) {
        let names = Rosters(&bot.db).names_around(&*bot.chat, person).await?;
        let typed: Vec<_> = names.iter().filter(|(_, name)| names_person(text, name)).collect();
        let is_whole =
            |name: &String| typed.iter().filter(|(_, other)| other.contains(name)).count() == 1;
        people.extend(typed.iter().filter(|(_, name)| is_whole(name)).map(|(id, _)| (*id).clone()));
    }
    people.retain(|other| other != person);
    let setting = Setting { people: &people, now: caller.policy.wall_clock(caller.now) };
    match Order::read(text, &setting) {
        Some(Ok(order)) if message.private || order.is_of_the_chat() => {
            carry_out(&mut caller, order).await?
        }
        Some(Ok(order)) => {
            caller.writes.push(
                PersonalJob::Command { command: order, language, group: None }
                    .job()
                    .now(person, caller.now),
            );
            caller.say(Mentor::AnsweredInPrivate.words(caller.language()));
        }
        Some(Err(flaw)) => {
            let row = TABLE.iter().find(|row| flaw == Flaw::Incomplete(row.verb));
            let example = row.map_or("", |row| row.examples[caller.language() as usize]);
            caller.say(Mentor::Flaw(flaw, example).words(caller.language()));
        }
        None => {}
    }
    Ok(caller.finish())
}
