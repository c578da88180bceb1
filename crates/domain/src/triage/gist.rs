//! What kind of message it is to one person, from how its classes of words combine.

use super::alarm::{self, EMERGENCY, STORY, UNEASE, WORRY};
use super::lexicon::*;
use super::reading::Reading;
use super::{Role, Setting};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Gist {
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

pub(super) fn of(text: &Reading, setting: &Setting) -> Gist {
    if is_advert(text, setting) {
        return Gist::Advert;
    }
    if alarm::is_danger(text, setting) {
        return Gist::Danger;
    }
    match alarm::points(text, setting) {
        EMERGENCY.. if text.has(TROUBLE | GRAVE | WAITING) => Gist::Emergency,
        WORRY.. if !is_request(text, setting) => worry(text),
        _ if setting.is_addressed() => addressed(text, setting),
        points if is_uneasy(text, setting, points) => Gist::Unclear,
        _ => overheard(text, setting),
    }
}

fn is_advert(text: &Reading, setting: &Setting) -> bool {
    let stranger = matches!(setting.role, Role::Unknown | Role::Bot);
    let known = matches!(setting.role, Role::Superior | Role::Vip | Role::Peer);
    if text.has(PERIL | HARM) && text.selling < 2 || known && setting.is_addressed() {
        return false;
    }
    text.has(PITCH) && !text.has(WORK)
        || text.selling >= if stranger { 2 } else { 3 }
        || text.selling == 1 && setting.role == Role::Unknown && !text.has(WORK | TROUBLE | SOON)
}

/// Many emergencies have no word of alarm. They tell what is going on, and ask for nothing.
fn worry(text: &Reading) -> Gist {
    let tells = text.length >= STORY && text.has(STAKE) && !text.has(ASK | QUESTION | NOTICE);
    let odd = text.has(ODD) && text.length >= SENTENCE;
    if text.has(TROUBLE | GRAVE) || text.has(WAITING) && !text.has(QUESTION) || odd || tells {
        Gist::Worry
    } else {
        Gist::Concern
    }
}

fn is_request(text: &Reading, setting: &Setting) -> bool {
    let wants = text.has(ASK | QUESTION | DUE | WAITING);
    setting.is_addressed() && wants && text.has(SOON) && !(text.has(DONE) && text.has(CALM))
}

/// A direct message or a mention. It is held only if it gives a reason to.
fn addressed(text: &Reading, setting: &Setting) -> Gist {
    let pressing = text.has(TROUBLE | GRAVE | WAITING | URGENT);
    let brief = text.length < BRIEF && text.has(ACK | THANKS | PLAY) && !pressing;
    let fun = text.has(JOKE) && text.is_play() || setting.role == Role::Bot && text.has(LEISURE);
    let social = text.is_play() && !pressing && !text.has(ODD);
    if brief || text.length == 0 || fun && !text.has(ASK | HARM | FAULT | REPORT) {
        Gist::Chatter
    } else if is_request(text, setting) {
        Gist::Request
    } else if text.has(CALM | FAR) || text.has(DONE) && !text.has(ASK) || social {
        Gist::Note
    } else if setting.role == Role::Bot {
        let wants = text.has(ASK) && !text.has(LATER) || text.has(SOON) || pressing;
        if wants && !text.has(REPORT) || text.has(HARM) { Gist::Unclear } else { Gist::Note }
    } else if text.has(TOMORROW) || text.has(TODAY | DUE) && !text.has(THANKS | REPORT) {
        Gist::Request
    } else if only_informs(text) {
        Gist::Note
    } else {
        Gist::Unclear
    }
}

fn only_informs(text: &Reading) -> bool {
    let wants = text.has(QUESTION | WAITING) || text.has(ASK) && text.has(REPORT | GREETING);
    let amiss = text.has(GRAVE) || text.has(FAULT | ODD | SCALE) && text.has(STAKE);
    text.has(THANKS | ACK | GREETING | LATER | REMOTE | REPORT) && !wants && !amiss
}

/// In a group, a few signs are enough if nothing speaks of routine, and fewer in a small one.
fn is_uneasy(text: &Reading, setting: &Setting, points: i32) -> bool {
    let amiss = points >= UNEASE && text.has(STAKE | GRAVE | SPAN)
        || points >= UNEASE - 1 && text.has(TROUBLE | ODD) && is_team_talk(text, setting);
    amiss && !text.has(SOON | REPORT | REMOTE | NOTICE | PLAY)
}

/// In a small group, requests and whole sentences are mostly about work.
fn is_team_talk(text: &Reading, setting: &Setting) -> bool {
    let is_whole = text.length >= SENTENCE || text.has(ASK);
    setting.members <= TEAM && is_whole && !text.to_someone
}

/// Said to a group, or to someone else in it.
fn overheard(text: &Reading, setting: &Setting) -> Gist {
    let broadcast = setting.is_broadcast(text);
    let to_all = broadcast || text.has(EACH) || setting.role == Role::Superior && !text.to_someone;
    let due = text.has(TODAY) || text.has(TOMORROW) && text.has(DUE);
    let news = text.has(WORK | STAKE) && text.has(NOTICE | FAR | DONE | REPORT)
        || broadcast && text.has(NOTICE);
    let work = text.has(WORK | NOTICE | FAR | HARM) || text.has(STAKE) && !text.has(QUESTION);
    if text.is_play() || text.has(JOKE) || text.length <= BRIEF && !work {
        Gist::Chatter
    } else if to_all && due && text.has(ASK | DUE) && !text.has(CALM | FAR | DONE) {
        Gist::Request
    } else if text.has(PLAY | ACK) && !news {
        Gist::Chatter
    } else if work || broadcast || is_team_talk(text, setting) {
        Gist::Note
    } else {
        Gist::Remark
    }
}
