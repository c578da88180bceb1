//! A click on a card, which is decided at once.

use domain::id::{PersonId, TaskId};
use domain::language::{Language, excerpt};
use domain::limits::ADDITION_CHARS;
use domain::personal_command::PersonalCommand;
use domain::task::{Event, Refusal};
use domain::tools::ApprovalState;

use crate::card::{ANSWER_FIELD, Card, Click, Fields, Op};
use crate::jobs::{Job, PersonalJob};
use crate::people::Profiles;
use crate::store::Db;
use crate::tasks::{CLICK_SETTLES, Tasks};
use crate::tools::Approvals;
use crate::wording::{LoginText, PersonalText, Reply, Tools};
use crate::{Result, drafts, writeups};

#[derive(Debug, Clone, PartialEq)]
pub enum ClickAnswer {
    Changed(Card),
    /// It took effect, and the card will follow.
    Noted(String),
    Refused(String),
}

pub async fn click(
    db: &Db,
    by: PersonId,
    click: Option<Click>,
    fields: &Fields,
) -> Result<ClickAnswer> {
    if let Some(command) = click.as_ref().and_then(|click| command_of(click, fields)) {
        return press(db, &by, command, fields).await;
    }
    if let Some(Click { op: Op::Login, task, .. }) = click {
        let task = TaskId::from(task);
        let language = Tasks(db).get(&task).await?.map(|task| task.request.language);
        db.commit(vec![Job::Login { task }.now(&by.chat(), db.now())]).await?;
        return Ok(ClickAnswer::Noted(
            LoginText::SentOnRequest.words(language.unwrap_or_default()),
        ));
    }
    let task = match &click {
        Some(click) => Tasks(db).get(&TaskId::from(&click.task)).await?,
        None => None,
    };
    let (Some(click), Some(task)) = (click, task) else {
        let gone = Reply::Refused { why: Refusal::Stale, owner: None };
        return Ok(ClickAnswer::Refused(gone.words(Language::default())));
    };
    let language = task.request.language;
    if fields.instruct_the_bot() {
        return Ok(ClickAnswer::Refused(Reply::RequestRefused.words(language)));
    }
    let Some(act) = click.op.act(fields) else {
        return Tasks(db)
            .explain(&task, Refusal::Unanswered, language)
            .await
            .map(ClickAnswer::Refused);
    };
    let by = Tasks(db).actor(&task, by).await?;
    let event = Event::Acted { by, turn: Some(click.turn), act };
    Ok(match Tasks(db).apply(&task.id, &event).await? {
        (task, Some(why)) => ClickAnswer::Refused(Tasks(db).explain(&task, why, language).await?),
        (task, None) => {
            let card = writeups::task_card(&task, false);
            if click.streaming {
                ClickAnswer::Noted(card.title)
            } else {
                ClickAnswer::Changed(card)
            }
        }
    })
}

/// It can change nothing but what is the clicker's own, and their queue carries it out.
async fn press(
    db: &Db,
    by: &PersonId,
    command: Option<PersonalCommand>,
    fields: &Fields,
) -> Result<ClickAnswer> {
    let language = Profiles(db).get(by).await?.0.language;
    let refusal = match command {
        _ if fields.instruct_the_bot() => Reply::RequestRefused,
        None => Reply::Refused { why: Refusal::Unanswered, owner: None },
        Some(command) => {
            let (now, mut due) = (db.now(), db.now());
            if let PersonalCommand::Decide(id, _) = &command {
                match Approvals(db).get(by, id).await?.map(|(approval, _)| approval.state_at(now)) {
                    Some(ApprovalState::Waiting) => due += CLICK_SETTLES,
                    Some(state) => {
                        return Ok(ClickAnswer::Refused(Tools::State(state).words(language)));
                    }
                    None => return Ok(ClickAnswer::Refused(Tools::NotYours.words(language))),
                }
            }
            let job = PersonalJob::Command { command, language: None, group: None }.job();
            db.commit(vec![job.due(&by.chat(), now, due)]).await?;
            return Ok(ClickAnswer::Noted(PersonalText::Pressed.words(language)));
        }
    };
    Ok(ClickAnswer::Refused(refusal.words(language)))
}

/// `None` for a click on a task's card. The inner `None` is a form that lacks what it needs.
fn command_of(click: &Click, fields: &Fields) -> Option<Option<PersonalCommand>> {
    let subject = excerpt(&click.task, ADDITION_CHARS);
    Some(match click.op {
        Op::Raise | Op::Lower => {
            Some(PersonalCommand::Feedback { message: subject, raise: click.op == Op::Raise })
        }
        Op::Unfocus => Some(PersonalCommand::FocusOff),
        Op::Onboard => drafts::answers_in(fields).map(PersonalCommand::Onboarded),
        Op::Done => Some(PersonalCommand::Done(subject)),
        Op::Erase => subject.parse().ok().map(PersonalCommand::Erased),
        Op::Approve | Op::Reject => Some(PersonalCommand::Decide(subject, click.op == Op::Approve)),
        Op::Answer => fields
            .get(ANSWER_FIELD)
            .map(|words| PersonalCommand::Answer(subject, excerpt(words, ADDITION_CHARS))),
        Op::Tasks => Some(PersonalCommand::Assign(subject.into())),
        Op::Vote => Some(PersonalCommand::Vote(subject)),
        Op::Confirm
        | Op::Proceed
        | Op::Add
        | Op::Assign
        | Op::Accept
        | Op::Decline
        | Op::Claim
        | Op::Allow
        | Op::Deny
        | Op::Pause
        | Op::Resume
        | Op::Digest
        | Op::Cancel
        | Op::Ignore
        | Op::Archive
        | Op::Deck
        | Op::Revise
        | Op::Follow
        | Op::Dismiss
        | Op::Undo
        | Op::Login => return None,
    })
}
