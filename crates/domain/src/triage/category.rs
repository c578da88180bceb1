//! What kind of message it is to one person, from how its classes of words combine.

use super::alarm::{self, EMERGENCY, STORY, UNEASE, WORRY};
use super::lexicon::*;
use super::reading::Reading;
use super::{MessageContext, SenderRole};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Category {
    /// Someone may be hurt.
    Danger,
    /// Harm is being done, or people are stuck, and minutes count.
    Emergency,
    /// More likely an emergency than not.
    Worry,
    /// Has some signs of an emergency, but may as well be routine.
    Concern,
    /// Wants something of the person by tomorrow.
    Request,
    /// May matter to the person, and does not say that it can wait.
    Unclear,
    /// Worth reading later.
    Note,
    /// Said to a group, with no sign of work or of play.
    Remark,
    Chatter,
    Advert,
}

/// Up to this length, a message says nothing unless a word in it does.
const BRIEF: usize = 6;
/// From this length, a message tells something.
const SENTENCE: usize = 13;
/// The most members of a group that works together.
const TEAM: u32 = 15;

pub(super) fn of(text: &Reading, context: &MessageContext) -> Category {
    if is_advert(text, context) {
        return Category::Advert;
    }
    if alarm::is_danger(text, context) {
        return Category::Danger;
    }
    match alarm::points(text, context) {
        EMERGENCY.. if text.has(TROUBLE | GRAVE | WAITING) => Category::Emergency,
        WORRY.. if !is_request(text, context) => worry(text),
        _ if context.is_addressed() => addressed(text, context),
        points if is_uneasy(text, context, points) => Category::Unclear,
        _ => overheard(text, context),
    }
}

fn is_advert(text: &Reading, context: &MessageContext) -> bool {
    let stranger = matches!(context.role, SenderRole::Unknown | SenderRole::Bot);
    let known = matches!(context.role, SenderRole::Superior | SenderRole::Vip | SenderRole::Peer);
    if text.has(PERIL | HARM) && text.selling < 2 || known && context.is_addressed() {
        return false;
    }
    text.has(PITCH) && !text.has(WORK)
        || text.selling >= if stranger { 2 } else { 3 }
        || text.selling == 1
            && context.role == SenderRole::Unknown
            && !text.has(WORK | TROUBLE | SOON)
}

/// Many emergencies have no word of alarm. They tell what is going on, and ask for nothing.
fn worry(text: &Reading) -> Category {
    let tells = text.length >= STORY && text.has(STAKE) && !text.has(ASK | QUESTION | NOTICE);
    let odd = text.has(ODD) && text.length >= SENTENCE;
    if text.has(TROUBLE | GRAVE) || text.has(WAITING) && !text.has(QUESTION) || odd || tells {
        Category::Worry
    } else {
        Category::Concern
    }
}

fn is_request(text: &Reading, context: &MessageContext) -> bool {
    let wants = text.has(ASK | QUESTION | DUE | WAITING);
    context.is_addressed() && wants && text.has(SOON) && !(text.has(DONE) && text.has(CALM))
}

/// A direct message or a mention. It is held back only if it says that it can wait.
fn addressed(text: &Reading, context: &MessageContext) -> Category {
    let pressing = text.has(TROUBLE | GRAVE | WAITING | URGENT);
    let brief = text.length < BRIEF && text.has(ACK | THANKS | PLAY) && !pressing;
    let fun =
        text.has(JOKE) && text.is_play() || context.role == SenderRole::Bot && text.has(LEISURE);
    let social = text.is_play() && !pressing && !text.has(ODD);
    if brief || text.length == 0 || fun && !text.has(ASK | HARM | FAULT | REPORT) {
        Category::Chatter
    } else if is_request(text, context) {
        Category::Request
    } else if text.has(CALM | FAR) || text.has(DONE) && !text.has(ASK) || social {
        Category::Note
    } else if context.role == SenderRole::Bot {
        let wants = text.has(ASK) && !text.has(LATER) || text.has(SOON) || pressing;
        if wants && !text.has(REPORT) || text.has(HARM) {
            Category::Unclear
        } else {
            Category::Note
        }
    } else if text.has(TOMORROW) || text.has(TODAY | DUE) && !text.has(THANKS | REPORT) {
        Category::Request
    } else if only_informs(text) {
        Category::Note
    } else {
        Category::Unclear
    }
}

fn only_informs(text: &Reading) -> bool {
    let wants = text.has(QUESTION | WAITING) || text.has(ASK) && text.has(REPORT | GREETING);
    let amiss = text.has(GRAVE) || text.has(FAULT | ODD | SCALE) && text.has(STAKE);
    text.has(THANKS | ACK | GREETING | LATER | REMOTE | REPORT) && !wants && !amiss
}

/// In a group, a few signs are enough if nothing speaks of routine, and fewer in a small one.
fn is_uneasy(text: &Reading, context: &MessageContext, points: i32) -> bool {
    let amiss = points >= UNEASE && text.has(STAKE | GRAVE | SPAN)
        || points >= UNEASE - 1 && text.has(TROUBLE | ODD) && is_about_team_work(text, context);
    amiss && !text.has(SOON | REPORT | REMOTE | NOTICE | PLAY)
}

/// In a small group, requests and whole sentences are mostly about work.
fn is_about_team_work(text: &Reading, context: &MessageContext) -> bool {
    let is_whole = text.length >= SENTENCE || text.has(ASK);
    context.members <= TEAM && is_whole && !text.to_someone
}

/// Said to a group, or to someone else in it.
fn overheard(text: &Reading, context: &MessageContext) -> Category {
    let broadcast = context.is_broadcast(text);
    let to_all =
        broadcast || text.has(EACH) || context.role == SenderRole::Superior && !text.to_someone;
    let due = text.has(TODAY) || text.has(TOMORROW) && text.has(DUE);
    let news = text.has(WORK | STAKE) && text.has(NOTICE | FAR | DONE | REPORT)
        || broadcast && text.has(NOTICE);
    let work = text.has(WORK | NOTICE | FAR | HARM) || text.has(STAKE) && !text.has(QUESTION);
    if text.is_play() || text.has(JOKE) || text.length <= BRIEF && !work {
        Category::Chatter
    } else if to_all && due && text.has(ASK | DUE) && !text.has(CALM | FAR | DONE) {
        Category::Request
    } else if text.has(PLAY | ACK) && !news {
        Category::Chatter
    } else if work || broadcast || is_about_team_work(text, context) {
        Category::Note
    } else {
        Category::Remark
    }
}
