//! The memory's commands.

use domain::guard::personal::{redact, redact_but_contacts};
use domain::job::StepJob;
use domain::link::without_links;
use domain::memory::notes::Level;
use domain::personal_command::Verb;

use super::knowledge::Knowledge;
use super::messages::Messages;
use super::skills::Skills;
use super::summaries::Summaries;
use super::{Allowed, Memory, cards, importing};
use crate::Result;
use crate::context::Caller;
use crate::wording::{MemoryText, PersonalText};

const SUMMARIES: usize = 3;
/// Less than this beside a link is a remark on it, and no document.
const REMARK_CHARS: usize = 20;

pub(crate) fn of<'a>(caller: &'a Caller) -> Memory<'a> {
    Memory {
        db: &caller.bot.db,
        chat: &*caller.bot.chat,
        policy: caller.policy,
        person: caller.person,
        group: caller.in_group.then_some(&caller.place.chat_id),
    }
}

/// What was allowed. Of a refusal they are told.
fn allowed<T>(caller: &mut Caller, outcome: Allowed<T>) -> Result<Option<T>> {
    Ok(outcome?.map_err(|why| caller.say(why.words(caller.language()))).ok())
}

pub(crate) fn tell(caller: &mut Caller, say: MemoryText) {
    caller.say(say.words(caller.language()));
}

pub(crate) async fn remember(
    caller: &mut Caller<'_>,
    level: Option<Level>,
    text: String,
) -> Result<()> {
    if level == Some(Level::Department) {
        // The department is read from the stored settings, which this command may be the first to
        // fill.
        caller.save_profile().await?;
    }
    let level = level.unwrap_or(if caller.in_group { Level::Group } else { Level::User });
    let masked =
        ["[phone]", "[id]", "[card]", "[email]", "[secret]"].iter().any(|mark| text.contains(mark));
    let outcome = of(caller).note(level, vec![text], None).await;
    if let Some(writes) = allowed(caller, outcome)? {
        caller.writes.extend(writes);
        tell(
            caller,
            MemoryText::Noted {
                level,
                masked,
                in_group: caller.in_group,
                has_model: caller.policy.has_model,
            },
        );
    }
    Ok(())
}

pub(crate) async fn forget(caller: &mut Caller<'_>, words: &str) -> Result<()> {
    let outcome = of(caller).forget(words).await;
    if let Some((write, text)) = allowed(caller, outcome)? {
        caller.writes.push(write);
        tell(caller, MemoryText::Deleted(&domain::language::excerpt(&text, 60)));
    }
    Ok(())
}

pub(crate) async fn join_workspace(caller: &mut Caller<'_>, name: Option<String>) -> Result<()> {
    let outcome = of(caller).join_workspace(name.clone()).await;
    if let Some(write) = allowed(caller, outcome)? {
        caller.writes.push(write);
        tell(caller, MemoryText::Joined(name.as_deref()));
    }
    Ok(())
}

pub(crate) async fn show(caller: &mut Caller<'_>) -> Result<()> {
    caller.save_profile().await?;
    let (memory, db) = (of(caller), &caller.bot.db);
    let holdings = MemoryText::Holdings {
        working: match memory.group {
            Some(group) => Some(Messages(db).working(group).await?.len()),
            None => None,
        },
        documents: Knowledge(db).documents(&memory.scope()).await?.len(),
        skills: Skills(db).of(&memory.scope()).await?.0.skills.len(),
        keep_days: caller.policy.keep_days,
        has_model: caller.policy.has_model,
    };
    let (layers, summaries) =
        (memory.layers().await?, Summaries(db).latest(&memory.scope(), SUMMARIES).await?);
    caller.show(cards::context(caller.language(), &layers, &summaries, &holdings));
    Ok(())
}

/// Links are taken before the words are masked, which could mistake a token for a secret.
pub(crate) fn start_import(caller: &mut Caller, text: &str) -> Result<()> {
    let mut task = caller.task_for(StepJob::Import { text: String::new() });
    let quoted = Vec::from_iter(caller.quotes.clone());
    if without_links(text).trim().chars().count() <= REMARK_CHARS {
        task.sources.point(caller.person, text, if text.is_empty() { &quoted } else { &[] });
    }
    let is_address = text.starts_with("http") && !text.contains(char::is_whitespace);
    if task.sources.pointed.is_empty() && (text.is_empty() || is_address) {
        let flaw = PersonalText::Flaw(domain::personal_command::Flaw::Incomplete(Verb::Import), "");
        let why = flaw.words(caller.language());
        let refusal = importing::refused(caller.person, &of(caller).scope(), &why, caller.now);
        caller.writes.push(refusal);
        caller.say(why);
        return Ok(());
    } else if task.sources.pointed.is_empty() {
        task.job = Some(Box::new(StepJob::Import {
            text: if caller.in_group { redact(text) } else { redact_but_contacts(text) },
        }));
    }
    caller.open(&task)
}

pub(crate) async fn list_documents(caller: &mut Caller<'_>) -> Result<()> {
    let documents = Knowledge(&caller.bot.db).documents(&of(caller).scope()).await?;
    caller.show(cards::documents(caller.language(), &documents, caller.in_group));
    Ok(())
}

pub(crate) async fn discard(caller: &mut Caller<'_>, words: &str) -> Result<()> {
    let outcome = of(caller).discard(words).await;
    if let Some(title) = allowed(caller, outcome)? {
        tell(caller, MemoryText::Deleted(&title));
    }
    Ok(())
}

pub(crate) async fn list_skills(caller: &mut Caller<'_>) -> Result<()> {
    let skills = Skills(&caller.bot.db).of(&of(caller).scope()).await?.0.skills;
    caller.show(cards::skills(caller.language(), &skills));
    Ok(())
}

pub(crate) async fn change_skill(
    caller: &mut Caller<'_>,
    number: u32,
    markdown: Option<&str>,
) -> Result<()> {
    let outcome = of(caller).change_skill(number, markdown).await;
    if let Some((writes, skill)) = allowed(caller, outcome)? {
        caller.writes.extend(writes);
        match markdown {
            Some(_) => caller.show(cards::skills(caller.language(), &[skill])),
            None => tell(caller, MemoryText::Deleted(&skill.name)),
        }
    }
    Ok(())
}
