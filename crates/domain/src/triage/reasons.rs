//! Why a message got its level, in terms that a person understands.

use super::category::Category;
use super::lexicon::*;
use super::reading::Reading;
use super::{MessageContext, Reason, Scores, SenderRole};

const MOST: usize = 4;

/// What decided the level comes first, then what the text says, then who sent it and where.
pub(super) fn of(
    text: &Reading,
    context: &MessageContext,
    category: Category,
    scores: &Scores,
    shifted: bool,
) -> Vec<Reason> {
    let grave = matches!(category, Category::Danger | Category::Emergency | Category::Worry);
    let wanted = matches!(category, Category::Concern | Category::Request | Category::Unclear);
    let held = matches!(category, Category::Note | Category::Remark);
    let matters = grave || wanted;
    let for_others = text.to_someone && !context.is_addressed();
    let is_plain = held && !for_others && !text.has(DONE | CALM | FAR | LATER);
    let is_open_call = text.has(ASK | QUESTION) && !context.is_addressed();
    let harm = grave && text.has(PERIL | HARM | FAULT);
    let due_now = matters && text.has(NOW | MINUTES);
    let reasons = [
        (context.whitelisted, Reason::Whitelisted),
        (shifted, Reason::Feedback),
        (category == Category::Advert, Reason::Advert),
        (category == Category::Chatter, Reason::SmallTalk),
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
        (!grave && context.is_broadcast(text), Reason::Broadcast),
        (!grave && context.role == SenderRole::Bot, Reason::FromBot),
        (matters && context.role == SenderRole::Superior, Reason::Superior),
        (matters && context.role == SenderRole::Vip, Reason::Vip),
        (matters && context.mentioned && !context.direct, Reason::Mentioned),
        (matters && context.direct, Reason::Direct),
        ((matters || held) && scores.relevance > 0.0, Reason::Relevant),
    ];
    let holding = reasons.into_iter().filter_map(|(holds, reason)| holds.then_some(reason));
    let reasons: Vec<_> = holding.take(MOST).collect();
    if reasons.is_empty() { vec![Reason::Informs] } else { reasons }
}
