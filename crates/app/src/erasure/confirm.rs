//! Asking before a person's data is deleted.

use domain::job::StepJob;
use domain::language::{Language, excerpt};

use super::holdings::{self, Holdings};
use crate::card::{Button, Card, Op, Part, Tone};
use crate::context::Caller;
use crate::ports::MINUTE;
use crate::wording::MemoryText;
use crate::{Result, memory};

const TASKS: usize = 20;
const NAME_CHARS: usize = 40;
const CONFIRM_WITHIN: i64 = 10 * MINUTE;

fn card(language: Language, holdings: &Holdings, now: i64) -> Card {
    let confirm =
        Button::press(MemoryText::Confirm.words(language), Op::Erase, now.to_string()).primary();
    let names = holdings.own.iter().take(TASKS).map(|task| excerpt(task.name(), NAME_CHARS));
    let (own, shared) = (holdings.own.len(), holdings.shared.len());
    let parts = vec![
        Part::Text(MemoryText::WillErase.words(language)),
        Part::Text(
            MemoryText::TasksToErase { own, names: &names.collect::<Vec<_>>(), shared }
                .words(language),
        ),
        Part::Text(MemoryText::Remains.words(language)),
        Part::Buttons(vec![confirm]),
        Part::Note(MemoryText::ConfirmNote.words(language)),
    ];
    Card { tone: Tone::Asking, ..Card::plain(MemoryText::ErasureTitle.words(language), parts) }
}

pub(crate) async fn ask_to_confirm(caller: &mut Caller<'_>) -> Result<()> {
    let holdings = holdings::of(&caller.bot.db, caller.person).await?;
    caller.profile.erasable = Some(caller.now);
    caller.show(card(caller.language(), &holdings, caller.now));
    Ok(())
}

pub(crate) fn confirm(caller: &mut Caller, asked_at: i64) -> Result<()> {
    match caller.profile.erasable.take_if(|shown| *shown == asked_at) {
        Some(_) if caller.now - asked_at < CONFIRM_WITHIN => caller.start_job(StepJob::Erase)?,
        _ => memory::tell(caller, MemoryText::ConfirmationLapsed),
    }
    Ok(())
}
