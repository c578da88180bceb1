//! A click on a card, which is decided at once.

use domain::desk::Order;
use domain::language::{Language, excerpt};
use domain::limits::ADDITION_CHARS;
use domain::office::ApprovalState;
use domain::task::{Event, Refusal};

use crate::card::{ANSWER_FIELD, Card, Click, Fields, Op};
use crate::jobs::PersonalJob;
use crate::people::Profiles;
use crate::store::Db;
use crate::tasks::{CLICK_SETTLES, Tasks};
use crate::tools::Approvals;
use crate::wording::{Mentor, Reply, Tools};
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
    by: String,
    click: Option<Click>,
    fields: &Fields,
) -> Result<ClickAnswer> {
    if let Some(order) = click.as_ref().and_then(|click| command_of(click, fields)) {
        return press(db, &by, order, fields).await;
    }
    let task = match &click {
        Some(click) => Tasks(db).get(&click.task).await?,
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
async fn press(db: &Db, by: &str, order: Option<Order>, fields: &Fields) -> Result<ClickAnswer> {
    let language = Profiles(db).get(by).await?.0.language;
    let refusal = match order {
        _ if fields.instruct_the_bot() => Reply::RequestRefused,
        None => Reply::Refused { why: Refusal::Unanswered, owner: None },
        Some(order) => {
            let (now, mut due) = (db.now(), db.now());
            if let Order::Decide(id, _) = &order {
                match Approvals(db).get(by, id).await?.map(|(approval, _)| approval.state_at(now)) {
                    Some(ApprovalState::Waiting) => due += CLICK_SETTLES,
                    Some(state) => {
                        return Ok(ClickAnswer::Refused(Tools::State(state).words(language)));
                    }
                    None => return Ok(ClickAnswer::Refused(Tools::NotYours.words(language))),
                }
            }
            let job = PersonalJob::Command { command: order, language: None, group: None }.job();
            db.commit(vec![job.due(by, now, due)]).await?;
            return Ok(ClickAnswer::Noted(Mentor::Pressed.words(language)));
        }
    };
    Ok(ClickAnswer::Refused(refusal.words(language)))
}

/// `None` for a click on a task's card. The inner `None` is a form that lacks what it needs.
fn command_of(click: &Click, fields: &Fields) -> Option<Option<Order>> {
    let subject = excerpt(&click.task, ADDITION_CHARS);
    Some(match click.op {
        Op::Raise | Op::Lower => {
            Some(Order::Feedback { message: subject, raise: click.op == Op::Raise })
        }
        Op::Unfocus => Some(Order::FocusOff),
        Op::Onboard => drafts::answers_in(fields).map(Order::Onboarded),
        Op::Done => Some(Order::Done(subject)),
        Op::Erase => subject.parse().ok().map(Order::Erased),
        Op::Approve | Op::Reject => Some(Order::Decide(subject, click.op == Op::Approve)),
        Op::Answer => fields
            .get(ANSWER_FIELD)
            .map(|words| Order::Answer(subject, excerpt(words, ADDITION_CHARS))),
        Op::Tasks => Some(Order::Assign(subject)),
        Op::Vote => Some(Order::Vote(subject)),
        _ => return None,
    })
}
