//! Why a message got its level, in terms that a person understands.

use super::gist::Gist;
use super::lexicon::*;
use super::reading::Reading;
use super::{Reason, Role, Scores, Setting};

const MOST: usize = 4;

/// What decided the level comes first, then what the text says, then who sent it and where.
pub(super) fn of(
    text: &Reading,
    setting: &Setting,
    gist: Gist,
    scores: &Scores,
    shifted: bool,
) -> Vec<Reason> {
    let grave = matches!(gist, Gist::Danger | Gist::Emergency | Gist::Worry);
    let wanted = matches!(gist, Gist::Concern | Gist::Request | Gist::Unclear);
    let held = matches!(gist, Gist::Note | Gist::Remark);
    let matters = grave || wanted;
    let for_others = text.to_someone && !setting.is_addressed();
    let is_plain = held && !for_others && !text.has(DONE | CALM | FAR | LATER);
    let is_open_call = text.has(ASK | QUESTION) && !setting.is_addressed();
    let harm = grave && text.has(PERIL | HARM | FAULT);
    let due_now = matters && text.has(NOW | MINUTES);
    let reasons = [
        (setting.whitelisted, Reason::Whitelisted),
        (shifted, Reason::Feedback),
        (gist == Gist::Advert, Reason::Advert),
        (gist == Gist::Chatter, Reason::SmallTalk),
        (harm, Reason::Emergency),
        (matters && text.has(WAITING), Reason::Waiting),
        (due_now, Reason::DueNow),
        (matters && text.has(ASK | QUESTION), Reason::AsksYou),
        (wanted && !due_now && text.has(TODAY | TOMORROW), Reason::DueToday),
        (held && text.has(DONE), Reason::Resolved),
        (held && !text.has(DONE) && text.has(CALM | FAR | LATER), Reason::NotUrgent),
        (held && for_others, Reason::ForOthers),
        (is_plain && is_open_call, Reason::Unnamed),
        (is_plain && !is_open_call, Reason::Informs),
        (!grave && setting.is_broadcast(text), Reason::Broadcast),
        (!grave && setting.role == Role::Bot, Reason::FromBot),
        (matters && setting.role == Role::Superior, Reason::Superior),
        (matters && setting.role == Role::Vip, Reason::Vip),
        (matters && setting.mentioned && !setting.direct, Reason::Mentioned),
        (matters && setting.direct, Reason::Direct),
        ((matters || held) && scores.relevance > 0.0, Reason::Relevant),
    ];
    let holding = reasons.into_iter().filter_map(|(holds, reason)| holds.then_some(reason));
    let reasons: Vec<_> = holding.take(MOST).collect();
    if reasons.is_empty() { vec![Reason::Informs] } else { reasons }
}
