//! Which deliverables a request names, and which it turns down.

use std::sync::LazyLock;

use regex::Regex;

use crate::content::Deliverable;
use crate::language::patterns::{pattern, patterns};
use crate::language::vocabulary::{DECK, DIAGRAM, DOCUMENT};

patterns! { pattern:
    FORMS = format!("(?<deck>{DECK})|(?<diagram>{DIAGRAM})|(?<document>{DOCUMENT})s?");
    /// Group 1 is a word that makes it a preference and no refusal: 不要太长, "don't forget".
    NEGATOR = r"(?:不要|不用|不需要|不做|无需|(?:^|[^分区特级类个识告])别|(?-u:\b)(?:no|not|without|skip|don['’]?t|instead of)(?-u:\b)) ?(超过|多于|少于|太|很|忘|漏|more|longer|fewer|less|later|too|forget)?";
    FRESH_CLAUSE = r"[,;.。!?\n]|只|而是|改成|就做|就写|的|(?-u:\b)(?:just|only|but)(?-u:\b)";
    DECLINED = r"^ ?(?:就|先|暂时)*(?:不用|不要|不需要|不做|免了|算了|下[次周]再说)[了做写画]*(?:$|[,;.。! ])";
    NEXT_PART = "[,;.。]| (?:and|with|plus|into|as|then) ";
}

/// Whether the words between `before` and `after` are turned down.
pub(super) fn is_refused(before: &str, after: &str) -> bool {
    let clause = FRESH_CLAUSE.split(before).last().unwrap_or_default();
    NEGATOR.captures_iter(clause).any(|found| found.get(1).is_none()) || DECLINED.is_match(after)
}

/// The deliverables that the words ask for. In 销售复盘PPT and "a deck about the plan", the document
/// word only says what the deck is about.
pub(super) fn named(plain: &str) -> Vec<Deliverable> {
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let all = ["三件套", "全套", "all three"].iter().any(|word| plain.contains(word));
    let (mut wanted, mut refused) = (Vec::new(), Vec::new());
    for form in FORMS.captures_iter(plain) {
        let word = form.get_match();
        let (before, after) = (&plain[..word.start()], &plain[word.end()..]);
        let inside_word = (word.as_str().starts_with(is_letter) && before.ends_with(is_letter))
            || (word.as_str().ends_with(is_letter)
                && after.strip_prefix('s').unwrap_or(after).starts_with(is_letter));
        let meant: &[Deliverable] = match (form.name("deck"), form.name("diagram")) {
            _ if inside_word || super::sources::is_read_from(before) => &[],
            (Some(_), _) => &[Deliverable::Deck],
            (_, Some(_)) => &[Deliverable::Diagram],
            _ if is_topic(before, after) => &[],
            _ if word.as_str() == "材料" && before.ends_with("汇报") => {
                &[Deliverable::Document, Deliverable::Deck]
            }
            _ => &[Deliverable::Document],
        };
        if is_refused(before, after) { &mut refused } else { &mut wanted }
            .extend(meant.iter().copied());
    }
    // Beside another form, a timeline is a part of it.
    if wanted.is_empty() && ["timeline", "时间线", "时间轴"].iter().any(|word| plain.contains(word))
    {
        wanted.push(Deliverable::Diagram);
    }
    let asked = |deliverable: &Deliverable| {
        wanted.contains(deliverable) || (all && !refused.contains(deliverable))
    };
    Deliverable::ALL.into_iter().filter(asked).collect()
}

fn is_topic(before: &str, after: &str) -> bool {
    static FOLLOWS: LazyLock<Regex> = LazyLock::new(|| {
        let form = format!("(?:{DECK}|{DIAGRAM}|{DOCUMENT})");
        pattern(&format!(
            r"^ ?(?:(?:的|汇报|评审|会|用的|review )* ?{form}|(?:一下)?(?:做成|整理成|转成|变成|画成|改成|成|into |as an? ))"
        ))
    });
    let words = NEXT_PART.split(before).last().unwrap_or_default();
    let introduces_topic =
        [" about ", " on ", " of ", " for ", " from "].iter().any(|word| words.contains(word));
    FOLLOWS.is_match(after) || (introduces_topic && FORMS.is_match(words))
}
