//! How strongly a message speaks of an emergency. No one sign is enough: 挂了 may be a call that
//! ended, and 紧急 a joke.

use super::MessageContext;
use super::lexicon::*;
use super::reading::Reading;

/// The points at which a message is an emergency, may be one, or is not quite routine.
pub(super) const EMERGENCY: i32 = 5;
pub(super) const WORRY: i32 = 4;
pub(super) const UNEASE: i32 = 3;
/// From this length, a message has room for a cause and its effect.
pub(super) const STORY: usize = 18;

/// Someone may be hurt, which needs no other sign.
pub(super) fn is_danger(text: &Reading, context: &MessageContext) -> bool {
    let told_of = text.has(CALM | REPORT | TOMORROW | FAR) && !text.has(NOW | ONGOING);
    text.has(PERIL) && !text.has(JOKE) && !told_of && !is_figurative(text, context)
}

pub(super) fn points(text: &Reading, context: &MessageContext) -> i32 {
    signs(text) - leeway(text) - doubts(text, context) + i32::from(context.is_addressed())
}

fn signs(text: &Reading) -> i32 {
    let sign = |classes, points| when(text.has(classes), points);
    let odd = text.has(ODD) || text.has(NOT) && text.has(STAKE);
    let trouble = sign(PERIL | HARM, 3).max(sign(FAULT, 2)).max(when(odd, 1));
    let haste = sign(MINUTES, 3).max(sign(NOW, 2)).max(sign(SPAN, 1));
    let pressure = haste + sign(WAITING, 2) + sign(URGENT, 1);
    let under_way =
        text.has(ONGOING) || text.has(ALREADY) && (trouble + pressure > 0 || text.length >= STORY);
    let extent = sign(STAKE, 1) + sign(SCALE, 1) + when(under_way, 1) + when(text.troubles > 1, 1);
    trouble + pressure + extent
}

/// A stated deadline lowers the score. Emergencies name none, so having none raises it.
fn leeway(text: &Reading) -> i32 {
    let sign = |classes, points| when(text.has(classes), points);
    if text.has(SOON | DUE) && !text.has(MINUTES) {
        sign(ASK | QUESTION | DUE, 1) + sign(TOMORROW, 1) + when(!text.has(GRAVE), 1)
    } else {
        sign(LATER, 1) - 1
    }
}

fn doubts(text: &Reading, context: &MessageContext) -> i32 {
    let sign = |classes, points| when(text.has(classes), points);
    let denied = sign(CALM, 3) + sign(FAR, 3) + sign(DONE, 3);
    let routine = when(!text.has(NOW | MINUTES), sign(REPORT, 2)) + sign(REMOTE | THANKS, 1);
    let enquiry = when(!text.has(GRAVE | ODD | WAITING), sign(QUESTION, 1));
    let fun = sign(JOKE, 3) + when(is_figurative(text, context), 3);
    let company = if context.is_addressed() {
        when(text.is_play() && !text.has(TROUBLE), 1)
    } else {
        sign(NOTICE, 1) + when(text.is_play(), 2) + when(!text.has(GRAVE), sign(PLAY, 1))
    };
    denied + routine + enquiry + fun + company
}

/// 救命 is a cry for help, unless it is said to a group about a cake.
fn is_figurative(text: &Reading, context: &MessageContext) -> bool {
    let idle = text.has(PLAY) || !text.has(PERIL | STAKE | WORK | ONGOING | NOW);
    text.has(FIGURE) && idle && !context.is_addressed()
}

fn when(holds: bool, points: i32) -> i32 {
    if holds { points } else { 0 }
}
