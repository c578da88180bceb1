//! Doing one job.

use super::{happenings, read, template};
use crate::hash;
use crate::jobs::{self, Queued};
use crate::ports::{Item, Outgoing, Workflows};
use crate::wording::Reply;
use domain::chat::Place;
use domain::guard::rules::Point;
use domain::id::{PersonId, TaskId};
use domain::job::StepJob;
use domain::language::Language;
use domain::tools::Fault;

use super::personal;
use crate::card::Card;
use crate::chats::Rosters;
use crate::context::{Bot, Caller};
use crate::jobs::{Job, PersonalJob};
use crate::memory::Summaries;
use crate::ports::Write;
use crate::tasks::{self, Tasks};
use crate::wording::Tools;
use crate::writeups::{self, Removals};
use crate::{Result, assistant, erasure, focus, login, schedules, tools};

/// Returns what must be committed together with the job's removal.
pub(super) async fn perform(
    bot: &Bot,
    workflows: &dyn Workflows,
    item: &Item,
) -> Result<Vec<Write>> {
    let (db, queue) = (&bot.db, &jobs::chat_of(&item.key).unwrap_or_default());
    // The same each time that this job is tried.
    let key = &format!("job-{}", hash::short(&item.key.sort));
    let send =
        async |place, message| Ok(vec![bot.outbox().answer(&place, message, key, db.now()).await?]);
    let start = |job| {
        Tasks(db).opening(&tasks::for_job(
            key,
            &PersonId::default(),
            Place::of_chat(queue),
            job,
            db.now(),
        ))
    };
    let done = |()| Vec::new();
    match item.value::<Queued>()?.job {
        Job::Read(message) => read::read(bot, &message, None).await,
        Job::Routed { message, routed } => read::read(bot, &message, Some(&routed)).await,
        Job::Note { chat_id, happening } => happenings::note(bot, &chat_id, happening, key).await,
        Job::Reply { place, text } => send(place, Outgoing::Text(hooked(bot, text))).await,
        Job::Call { place, people, text } => {
            send(place, Outgoing::Call { people, text: hooked(bot, text) }).await
        }
        Job::Apologise { place, language } => {
            send(place, Outgoing::Text(Reply::GivenUp.words(language))).await
        }
        Job::Show { place, card } => {
            let card = hooked_card(bot, card);
            Ok(vec![bot.outbox().answer_by_card(&place, card, key, db.now()).await?.1])
        }
        Job::Answer { place, card, task, is_whole } => {
            assistant::show_answer(bot, &place, &hooked_card(bot, card), (&task, is_whole), key)
                .await
        }
        // A courtesy, which must not hold up the card.
        Job::React { message_id } => bot.chat.react(&message_id).await.or(Ok(())).map(done),
        Job::LearnAdmins { chat_id } => {
            Rosters(db).learn_admins(&*bot.chat, &chat_id).await.map(done)
        }
        Job::ShowCard { task } => show_card(bot, &task).await.map(done),
        Job::Start(cursor) => workflows.start(&cursor).await.map(done),
        Job::Adopt(adoption) => template::adopt(bot, adoption).await,
        Job::Watch { person, watcher } => focus::watch(bot, queue, person, watcher).await,
        Job::Unwatch { person, from, until, read_to } => {
            focus::unwatch(bot, queue, &person, (from, until), read_to).await
        }
        Job::Tell { stamp, people } => Ok(focus::tell(bot, queue, stamp, people)),
        Job::Settle { stamp, person, level } => {
            focus::settle(bot, queue, stamp, person, level).await
        }
        Job::Vote { poll, voter, option } => {
            assistant::count_vote(bot, queue, &poll, voter, option).await
        }
        Job::Compact => Summaries(db).compact(&*bot.chat, &bot.defaults.policy, queue).await,
        Job::Forget { person } => erasure::forget_as_drain(db, queue, &person).await,
        Job::Prune { task } => start(StepJob::Prune { task }),
        Job::Run(job) => match *job {
            StepJob::Forget { task } if !Removals(db).are_pending(&task).await? => Ok(Vec::new()),
            job => start(job),
        },
        Job::Login { task } => login::begin(bot, &queue.person(), task).await,
        Job::AwaitLogin => login::look(bot, &queue.person()).await,
        Job::AfterLogin { task } => login::go_on(bot, &queue.person(), &task, key).await,
        Job::Personal(job) => perform_for(bot, &queue.person(), *job, key).await,
    }
}

async fn perform_for(
    bot: &Bot,
    person: &PersonId,
    job: PersonalJob,
    key: &str,
) -> Result<Vec<Write>> {
    let mut caller = Caller::new(bot, person, Place::of_person(person), key).await?;
    match job {
        PersonalJob::Command { command, language, group } => {
            caller.profile.language = language.unwrap_or(caller.profile.language);
            if let Some(group) = group {
                (caller.place, caller.in_group) = (Place::of_chat(&group), true);
            }
            personal::carry_out(&mut caller, command).await?
        }
        PersonalJob::Alert(mark) => focus::alert(&mut caller, mark).await?,
        PersonalJob::Late(marks) => focus::tell_late(&mut caller, marks).await?,
        PersonalJob::EndFocus { from, waited } => focus::end(&mut caller, from, waited).await?,
        PersonalJob::Appointment { from, until, title } => {
            focus::keep_appointment(&mut caller, from, until, title).await?
        }
        PersonalJob::LookAtCalendar => focus::look_at_calendar(&mut caller, false)?,
        PersonalJob::Schedule(number) => schedules::ring(&mut caller, number).await?,
        PersonalJob::Request { group, text } => {
            schedules::request_from_site(&mut caller, &group, &text).await?
        }
        PersonalJob::Approval(id, news) => tools::hear_of_approval(&mut caller, &id, news).await?,
        PersonalJob::Tools(request) => tools::open_request(&mut caller, *request)?,
    }
    Ok(caller.finish())
}

fn vetoed(words: &str) -> String {
    Tools::Fault { fault: &Fault::Vetoed, unread: "", site: None }.words(Language::of(words))
}

fn hooked(bot: &Bot, mut text: String) -> String {
    let passes = bot.defaults.policy.rules.hook(Point::AfterReply, [&mut text]);
    if passes { text } else { vetoed(&text) }
}

fn hooked_card(bot: &Bot, mut card: Card) -> Card {
    let passes = bot.defaults.policy.rules.hook(Point::AfterReply, card.texts());
    if passes { card } else { Card::plain(vetoed(&card.title), Vec::new()) }
}

async fn show_card(bot: &Bot, id: &TaskId) -> Result<()> {
    let Some(task) = Tasks(&bot.db).get(id).await? else { return Ok(()) };
    // A refused click names the owner.
    if !task.private {
        Rosters(&bot.db).look_for(&*bot.chat, &task.place.chat_id, &task.owner, 0).await?;
    }
    writeups::show_card(&bot.outbox(), &task).await
}
