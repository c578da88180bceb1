//! The grammar of choosing: how firmly one clause puts a thing forward.

use std::ops::Range;

use super::clause::Clause;
use super::cue::cues;
use super::phrase;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Force {
    Decided,
    /// 用X or "use X": a decision only in answer to a question or a proposal.
    Told,
    /// 首页就X: a decision only if X was put forward before.
    Named,
    Opinion,
    Proposal,
}

cues! {
    DECIDED = r"(?:就[用定选按叫走去放在]|[定选][在为用]|改[用成为走在]|换[成到用]|统一[用走按]|采用|决定[用做]?|确定[用是为]|敲定|最终[选用定]|^那就[用选定按])|
        \b(?:(?:let's|we'll|we will|we're|we are) (?:just )?(?:go with|going with|use|using|stick with|sticking with|switch to|switching to|go for|book|pick|call it|hold it at)|
        ^(?:ok |so |then )?(?:go|going|sticking|switching) (?:with|to)|decided (?:on|to)|settled on|decision(?: is|:))";
    ATTRIBUTE = r"(?:地点|场地|地址|主题|名字|名称|口号|根因|原因|供应商|平台|渠道|颜色|主色|风格|型号|版本|编号|位号|代号|形式|方式|路线|酒店|讲师|嘉宾|主持人?|材质|方案)
        (?<zh>就是|是|就叫|叫|定了?|选|用|在|[:：]|\b)|
        \b(?:venue|location|theme|name|title|tagline|root cause|cause|vendor|supplier|platform|colou?r|format|speaker|host|room|booth|codename|model|carrier|contractor|caterer)(?<en> is| was| will be|:)";
    TOLD = r"^(?:那|就|先|还是|直接|我们|咱们)*(?:[用选报走按定]|放在?)|^那就|^(?:just )?(?:use|book|pick)\b";
    NAMES_CHOICE = r"[用选定就]";
    OPINION = r"我(?:们|这边|个人)?(?:还是|更|比较)?(?:觉得|认为|看是|主张|倾向于?|建议|坚持|想[用要做选]|的意[思见]是|支持|偏向|投)(?:应该|还是|是|用|选|要|得)*|还是(?:应该|得|要)[用选]?|应该[用选走]|
        \b(?:i(?: still| really| strongly)? (?:want|prefer|vote(?: for)?|say|favou?r|think (?:we should(?: use| go with| do)?|it's|it was|it should be))|
        i'd (?:still |much |really )?(?:go with|go for|rather(?: use| do| have| go with)?|prefer|say|keep|use|pick)|my vote(?: is|'s)(?: for)?|i'm (?:leaning(?: towards?)?|for)|
        (?:needs? to|should) (?:be|stay)|we should(?: use| go with| do)?)\b";
    PROPOSAL = r"^(?:那|我们|咱们?)*(?:要不|不如|建议|提议|可以考虑|能不能)(?:要|干脆|就|我们|咱们?|直接|也|用|做|选|搞)*|[放用选在去](?<tail>[^ ]{2,}(?:怎么样|咋样|如何|行不行?|行吗|可以吗))|
        \b(?:how about|what about|what if we|why not|why don't we|should we|shall we|could we|we could|any chance of|i was thinking|thinking)(?: of| about| just)?(?: use| do| go with| try| buy| get| add| hire)?\b";
    ASKED_CHOICE = r"(?:[放定选]在?|用)(?<tail>[^ 吗没了多几呢]{2,})$";
    INSTEAD = r"^那..+呢$";
    NO_CHOICE = r"^[^ ]?[了不没]|^(?:可以|可能|[能会挺很太还有])|^ ?(?:<when>|<figure>|<who>|[我你他这那它]|(?:that|this|it|you|i|we|not)\b)";
    THIS_TIME = r"^这[次期回版](?:应该|还是|得|要)*";
    pub WHICH = r"哪|什么|啥|还是|\b(?:which|where|what|or)\b";
    IT_IS = r" it is(?: then)?$|^(?<short>[a-z-]+(?: [a-z-]+){0,2}) then$";
}

/// How firmly the clause puts a choice, the subject that it names, and the thing chosen.
pub fn parse(clause: &Clause) -> Option<(Force, Option<String>, Range<usize>)> {
    let shape = clause.shape.as_str();
    if let Some(found) = IT_IS.captures(shape).filter(|_| !clause.asks) {
        let (force, end) = found
            .name("short")
            .map_or((Force::Decided, found.get(0)?.start()), |name| (Force::Told, name.end()));
        return Some((force, None, phrase::first_span(clause, 0..end)?));
    }
    let proposal = || {
        let found = PROPOSAL.captures(shape).or_else(|| {
            ASKED_CHOICE.captures(shape).filter(|_| clause.asks && !WHICH.is_match(shape))
        })?;
        let cue = found.get(0)?;
        Some((
            Force::Proposal,
            cue.start()..found.name("tail").map_or(cue.end(), |tail| tail.start()),
        ))
    };
    let attribute = || {
        let found = ATTRIBUTE.captures(shape)?;
        // After a colon may come a whole sentence about the thing.
        if found[0].ends_with([':', '：'])
            && clause.chunks(found.get(0)?.end()..shape.len()).len() > 1
        {
            return None;
        }
        // "The room is full" describes the room, and only a name says which it is.
        let named =
            clause.text[found.get(0)?.end()..].contains(|c: char| !c.is_lowercase() && c != ' ');
        if found.name("en").is_some()
            && !named
            && ["room", "speaker", "host", "venue"].iter().any(|word| found[0].starts_with(word))
        {
            return None;
        }
        Some((Force::Decided, found.name("zh").or(found.name("en"))?.range()))
    };
    let plain = |force, cue: &regex::Regex| Some((force, cue.find(shape)?.range()));
    let (force, cue) = proposal()
        .or_else(|| plain(Force::Opinion, &OPINION))
        .or_else(|| plain(Force::Decided, &DECIDED))
        .or_else(attribute)
        .or_else(|| plain(Force::Told, &TOLD))
        .or_else(|| plain(Force::Named, &NAMES_CHOICE))?;
    let splits_word = clause.chunks(clause.whole()).iter().any(|run| {
        run.start < cue.end && cue.end <= run.end && matches!(force, Force::Told | Force::Named)
    });
    let negated = shape[..cue.start].ends_with(['不', '别', '没']);
    if splits_word
        || negated
        || clause.asks && force != Force::Proposal
        || NO_CHOICE.is_match(THIS_TIME.replace(&shape[cue.end..], "").as_ref())
    {
        return None;
    }
    let mut value = phrase::first_span(clause, cue.end..shape.len())?;
    let mut subject = phrase::last(clause, 0..cue.start);
    if let Some(purpose) = shape[value.clone()].find(" for ") {
        subject = subject.or_else(|| phrase::first(clause, value.start + purpose..value.end));
        value.end = value.start + purpose;
    } else if force == Force::Opinion && !clause.has_figures() {
        // A view is all that its holder goes on to say.
        let end = shape[value.start..].find(" or ").map_or(shape.len(), |at| value.start + at);
        value.end = clause.chunks(value.start..end).pop().map_or(value.end, |run| run.end);
    }
    // "Hand it all to Larkmoor Search" puts forward the name.
    let proper = |run: &Range<usize>| clause.text[run.clone()].starts_with(char::is_uppercase);
    if force == Force::Proposal
        && let Some(name) = clause.chunks(cue.end..shape.len()).into_iter().find(proper)
    {
        value = name;
    }
    Some((force, subject, value))
}

/// A name and a question mark, such as "Midnight Garden?", or 那X呢 after a no.
pub fn floated(
    clause: &Clause,
    after_refusal: bool,
) -> Option<(Force, Option<String>, Range<usize>)> {
    if after_refusal && INSTEAD.is_match(&clause.shape) {
        return Some((Force::Proposal, None, phrase::first_span(clause, clause.whole())?));
    }
    let name = phrase::first_span(clause, clause.whole())
        .filter(|name| clause.asks && *name == phrase::trimmed(clause))?;
    let words = || clause.text[name.clone()].split(' ');
    (words().count() > 1 && words().all(|word| word.starts_with(char::is_uppercase))).then_some((
        Force::Proposal,
        None,
        name,
    ))
}
