//! A message that reassigns a known action. The task's owner is asked before it counts.

use super::people::People;
use crate::chat::Message;
use crate::facts::{Fact, Kind, Source};
use crate::language::folded;
use crate::language::patterns::{cue, patterns};

patterns! { cue:
    HANDS = r"负责|接手|接管|接过|来接|我接|交给|转给|[转移]交|交接|改由|换成|换人|归[^纳档类还]|[来去][做写弄搞跟办]|给.{1,8}[做写弄]|
        \b(?:tak(?:e|es|ing|en)|took|hand(?:s|ing|ed)?|(?:re)?assign\w*|own(?:s|er|ing)?|goes to|in charge|will (?:do|handle|lead|write|run))\b";
    MYSELF = r"我来|我接|我负责|[给由归]我|换成我|\b(?:i'll|i will|i'm|i am|to me)\b";
    UNSURE = r"[?吗呢]|要不|能不能|是不是|可不可以|如果|要是|万一|除非|的话|建议|可能|考虑|还是|仍|
        [别不](?:要|用|能|会|再)?(?:交给|转给|换|改|归|接)|\b(?:if|unless|maybe|might|could|should|not|won't|don't|can't|still)\b";
}

pub fn may_hand_over(text: &str) -> bool {
    HANDS.is_match(&folded(text))
}

/// The action with its new owner as the value, if the message names exactly one person besides the
/// old owner.
pub fn hand_over(said: &Message, action: &Fact, members: &[&str]) -> Option<Fact> {
    let plain = folded(&said.text);
    if !HANDS.is_match(&plain) || UNSURE.is_match(&plain) {
        return None;
    }
    let owner = action.owner.as_deref();
    let people = People::named(members.iter().copied().chain(owner));
    let mut named: Vec<_> = people.find(&said.text).into_iter().map(|(_, name)| name).collect();
    named.extend(MYSELF.is_match(&plain).then_some(said.sender.as_str()));
    named.dedup();
    if named.len() > 1 {
        named.retain(|name| Some(*name) != owner);
    }
    let [taker] = named[..] else { return None };
    let source = Source::new(said, &said.text);
    Some(Fact {
        sources: vec![source],
        ..Fact::new(Kind::Action, &action.subject, taker, &said.text)
    })
}
