//! Reading and carrying out a command about a person's own settings, or about the memory.

use domain::chat::Incoming;
use domain::guard::personal::{redact, redact_but_contacts};
use domain::id::PersonId;
use domain::job::StepJob;
use domain::language::Language;
use domain::memory::notes::Level;
use domain::personal_command::{Context, Flaw, PersonalCommand, TABLE, Verb, names_person};

use crate::chats::Rosters;
use crate::context::{Bot, Caller};
use crate::jobs::PersonalJob;
use crate::ports::Write;
use crate::wording::PersonalText;
use crate::{Result, assistant, drafts, erasure, focus, memory, schedules, tools};

pub(super) async fn carry_out(caller: &mut Caller<'_>, mut command: PersonalCommand) -> Result<()> {
    let is_their_own = match &command {
        PersonalCommand::Remember { level: Some(level), .. } => *level >= Level::User,
        PersonalCommand::Remember { .. }
        | PersonalCommand::Search(_)
        | PersonalCommand::Forget(_) => !caller.in_group,
        _ => false,
    };
    let mask = if is_their_own { redact_but_contacts } else { redact };
    command.texts().into_iter().for_each(|text| *text = mask(text));
    if !caller.in_group {
        caller.profile.look_up(&*caller.bot.chat, caller.person, caller.now).await;
    }
    match command {
        PersonalCommand::Focus { minutes, working_on } => {
            focus::start(caller, minutes, working_on).await?
        }
        PersonalCommand::FocusOff => focus::stop(caller),
        PersonalCommand::FocusStatus => focus::status(caller).await?,
        PersonalCommand::Whitelist(people) => focus::rank(caller, people, None).await?,
        PersonalCommand::Role(people, role) => focus::rank(caller, people, Some(role)).await?,
        PersonalCommand::Unlist(people) => focus::unlist(caller, &people).await?,
        PersonalCommand::People => focus::list_people(caller).await?,
        PersonalCommand::Digest => focus::digest(caller).await?,
        PersonalCommand::Why(words) => focus::explain(caller, &words).await?,
        PersonalCommand::Feedback { message, raise } => {
            focus::take_feedback(caller, &message, raise).await?
        }
        PersonalCommand::Buzz(on) => focus::set_buzz(caller, on),
        PersonalCommand::Push(address) => focus::set_push(caller, address)?,
        PersonalCommand::Calendar(on) => focus::set_calendar(caller, on)?,
        PersonalCommand::Draft { text, reader } => {
            caller.start_job(StepJob::Draft { text, reader })?
        }
        PersonalCommand::Clarify(text) => caller.start_job(StepJob::Clarify { text })?,
        PersonalCommand::Report(period) => caller.start_job(StepJob::Report(period))?,
        PersonalCommand::Growth => caller.start_job(StepJob::Growth)?,
        PersonalCommand::Overdue => caller.start_job(StepJob::Overdue { quiet: false })?,
        PersonalCommand::Done(action) => drafts::mark_done(caller, action),
        PersonalCommand::Onboard => drafts::onboard(caller).await?,
        PersonalCommand::Onboarded(answers) => drafts::take_answers(caller, answers).await?,
        PersonalCommand::Remind(when, duty) => schedules::set(caller, None, when, None, duty),
        PersonalCommand::Schedules => schedules::list(caller).await?,
        PersonalCommand::Unschedule(number) => schedules::cancel(caller, number),
        PersonalCommand::Remember { level, text } => memory::remember(caller, level, text).await?,
        PersonalCommand::Forget(words) => memory::forget(caller, &words).await?,
        PersonalCommand::Context => memory::show(caller).await?,
        PersonalCommand::Workspace(name) => memory::join_workspace(caller, name).await?,
        PersonalCommand::Import(text) => memory::start_import(caller, &text)?,
        PersonalCommand::Search(text) => caller.start_job(StepJob::Search { text })?,
        PersonalCommand::Documents => memory::list_documents(caller).await?,
        PersonalCommand::Discard(words) => memory::discard(caller, &words).await?,
        PersonalCommand::Skills => memory::list_skills(caller).await?,
        PersonalCommand::EditSkill(number, markdown) => {
            memory::change_skill(caller, number, Some(&markdown)).await?
        }
        PersonalCommand::DropSkill(number) => memory::change_skill(caller, number, None).await?,
        PersonalCommand::Erase => erasure::ask_to_confirm(caller).await?,
        PersonalCommand::Erased(asked_at) => erasure::confirm(caller, asked_at)?,
        PersonalCommand::Vote(choice) => assistant::vote(caller, &choice),
        PersonalCommand::Do(_) => {}
        PersonalCommand::Approvals => tools::list_approvals(caller).await?,
        PersonalCommand::Toolbox => caller.start_job(StepJob::Toolbox)?,
        PersonalCommand::Model(name) => tools::choose_model(caller, name).await?,
        PersonalCommand::Decide(id, yes) => tools::decide(caller, &id, yes).await?,
        PersonalCommand::Answer(id, words) => tools::take_answer(caller, &id, &words).await?,
        PersonalCommand::Assign(task) => tools::assign(caller, &task).await?,
    }
    Ok(())
}

/// What is personal is answered in private, wherever it was asked.
pub(super) async fn take(
    bot: &Bot,
    message: &Incoming,
    (verb, text): (Verb, &str),
    people: &[PersonId],
    language: Option<Language>,
    quotes: Option<String>,
) -> Result<Vec<Write>> {
    let person = &message.sender_id;
    let mut caller = Caller::sender_of(bot, message).await?;
    caller.quotes = quotes;
    caller.profile.language = language.unwrap_or(caller.profile.language);
    if message.private {
        caller.profile.private_chat = Some(message.place.chat_id.clone());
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
    let context = Context { people: &people, now: caller.policy.wall_clock(caller.now) };
    match PersonalCommand::read(text, &context) {
        Some(Ok(command)) if message.private || is_of_the_group(&caller, &command) => {
            carry_out(&mut caller, command).await?
        }
        Some(Ok(command)) => {
            caller.writes.push(
                PersonalJob::Command { command, language, group: None }
                    .job()
                    .now(&person.chat(), caller.now),
            );
            caller.say(PersonalText::AnsweredInPrivate.words(caller.language()));
        }
        Some(Err(flaw)) => {
            let row = TABLE.iter().find(|row| flaw == Flaw::Incomplete(row.verb));
            let example = row.map_or("", |row| row.examples[caller.language() as usize]);
            caller.say(PersonalText::Flaw(flaw, example).words(caller.language()));
        }
        None => {}
    }
    Ok(caller.finish())
}

/// Whether it is answered in the group where it was typed.
fn is_of_the_group(caller: &Caller, command: &PersonalCommand) -> bool {
    let mut elsewhere =
        caller.profile.schedules.iter().filter(|own| !own.is_in(&caller.place.chat_id));
    match command {
        PersonalCommand::Schedules => true,
        PersonalCommand::Unschedule(number) => elsewhere.all(|own| own.number != *number),
        command => command.is_of_the_chat(),
    }
}
