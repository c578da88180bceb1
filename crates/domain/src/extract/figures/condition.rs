//! A value that would hold only if something happened, or that only might.

use super::mention::Mention;
use super::naming;
use crate::extract::clause::Clause;
use crate::extract::cue::cues;
use crate::extract::reader::Reader;
use crate::extract::stance::DIGRESSES;
use crate::extract::words::Terms;

/// How many clauses back a condition still governs a value.
const REACH: usize = 2;

cues! {
    SUPPOSES = r"如果|(?:^|[^主只需重首次])要是|万一|假如|假设|假使|倘若|一旦|^若[^干]|
        ^(?:(?:but|and|so|then|ok|only) )*(?:if|in case|in the event|assuming|suppose|supposing|should (?:it|there))\b";
    /// Politeness in the form of a condition, or one whose consequence is only to get in touch.
    FORMALITY = r"没有?(?:别的|其他|什么|啥)?(?:意见|异议|问题)|[不没]人?反对|没[记看算]错|(?:可以|方便|[这那]样)的话|找我|联系我|告诉我|[跟和]我说|
        \b(?:no objections?|(?:nobody|no one) (?:objects|minds)|if (?:so|possible|you ask me|i (?:remember|recall)|that's (?:ok|okay|fine))|(?:you|anyone) missed|let me know|ping me|(?:check|see|ask|know|sure|confirm) if)\b";
    /// A condition that the chat itself can meet, by saying yes.
    pub ASKS_ASSENT = r"(?:大家|你们|各位)都?(?:同意|觉得(?:行|可以)|认可)|\bif (?:everyone|everybody|you(?: all)?|we all) agrees?\b";
    IF_AFTER = r"(?:^| )(?<even>even )?(?:if|in case|provided|assuming)\b";
    /// Tells what would happen, where a quote on terms ("$42 if we sign") tells what is.
    OUTCOME = r"[改推挪延调变换涨降加减砍增提][到至成为]|推迟|延期|顺延|提前|可能|也许|恐怕|就得|
        \b(?:might|may|could|would|will|go(?:es)? (?:up|down|to)|(?:rise|move|slip|change|become|drop|increase)s?|push(?:es)?|raise|cut)\b|['’](?:ll|d)\b";
    PREDICATE = r"[不没超够]";
    MIGHT_CHANGE = r"(?:(?:^|[^尽不])可能|也许|或许|说不定|没准|搞不好).{0,12}(?:[改推挪延调变换涨降加减砍增提][到至成为]|推迟|延期|延后|顺延|提前)|
        \b(?:might|may|could) (?:(?:well|still|also|have to|need to|be|get) )*(?:go (?:up|down|to)|(?:ris|mov|chang|becom|increas|rais)ed?|slip|drop(?:ped)?|push(?:ed)?|cut|delay(?:ed)?)\b";
}

/// 可能要改成 foresees a change and makes none.
pub(super) fn is_hedged(mention: &Mention) -> bool {
    MIGHT_CHANGE.is_match(&mention.clause().shape[..mention.reading.value.span.start])
}

impl Reader<'_> {
    pub(super) fn is_conditional(&self, mention: &Mention) -> bool {
        let (clauses, own) = (&mention.turn.clauses, mention.clause());
        let span = &mention.reading.value.span;
        let has_outcome = OUTCOME.is_match(&own.shape);
        let sets_one = |words: &str| {
            let led_in = words.split_once("的话").map(|(lead, _)| lead);
            !FORMALITY.is_match(words)
                && (SUPPOSES.is_match(words)
                    || has_outcome && led_in.is_some_and(|lead| !self.is_topic(lead)))
        };
        let follows = |words: &str| {
            IF_AFTER.captures(words).is_some_and(|found| found.name("even").is_none())
                && !FORMALITY.is_match(words)
        };
        let governing = clauses[..mention.at].iter().rev().take(REACH);
        let mut governing = governing.take_while(|clause| {
            !(clause.ends_sentence
                || FORMALITY.is_match(&clause.shape)
                || DIGRESSES.is_match(&own.shape))
        });
        // A condition that ends the sentence has no consequence but the one before it.
        let closing = |next: &Clause| {
            !own.ends_sentence
                && (next.ends_sentence || mention.at + 2 == clauses.len())
                && !next.has_figures()
                && sets_one(&next.shape)
        };
        sets_one(&own.shape[..span.start])
            || governing.any(|clause| sets_one(&clause.shape))
            || has_outcome
                && (follows(&own.shape[span.end..])
                    || clauses.get(mention.at + 1).is_some_and(closing))
    }

    /// 预算的话 is "as for the budget", and 下雨的话 is "if it rains".
    fn is_topic(&self, lead: &str) -> bool {
        let terms = Terms::of(lead);
        let known = || {
            let mut figures = self.ledger.recent().filter(|(_, claim)| claim.measure.is_some());
            figures.any(|(_, claim)| terms.resembles(&claim.terms))
        };
        !PREDICATE.is_match(lead) && (naming::is_bare_attribute(lead) || known())
    }
}
