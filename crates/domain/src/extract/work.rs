//! The grammar of commitments: who is to do what, as one clause says it.

use std::ops::Range;

use super::clause::Clause;
use super::cue::cues;
use super::phrase;
use super::turn::Turn;
use super::words::is_function_word;

#[derive(Debug, Clone)]
pub struct Work {
    pub subject: String,
    /// What is worked on, without the verb.
    pub thing: String,
    /// The verb phrase, where it says more than the subject.
    pub doing: Option<String>,
    /// The first clause that names it.
    pub from: usize,
}

impl Work {
    pub fn named(subject: String, from: usize) -> Self {
        Self { thing: subject.clone(), subject, doing: None, from }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Actor<'a> {
    Speaker,
    Addressee,
    Named(&'a str),
}

pub struct Commitment<'a> {
    pub actor: Actor<'a>,
    /// `None` for 我来 or "I'll take it", which lean on the talk before.
    pub work: Option<Work>,
    /// Worded as taking something over.
    pub takes_over: bool,
}

const ADVERBS: &str = "(?:[姐哥]|这边|那边|们组|们这边|自己|<when>|[之以]?[前内]|下班前|也|就|先|再|会|要|得|可以|能|还是|接着|继续|顺便|顺手|马上|尽快|一起|一并|
    直接|回头|待会儿?|等下|晚点|稍后|这就|现在|抓紧|赶紧|帮忙|帮[我你他她]|给[你大][们家]?|麻烦|记得|务必|辛苦|请|都|统一|亲自|专心|重新?|[上下]午|晚上| )*";
const VERBS: &str = "负责|牵头|跟进|对接|联系|整理|准备|安排|处理|落实|协调|统计|汇总|起草|更新|提交|确认|核对|核实|采购|通知|设计|制作|检查|排查|梳理|完成|
    输出|申请|沟通|组织|测试|修改|补充|收集|评估|调研|培训|部署|配置|打印|预[订约定]|盘点|审核|录入|拍摄|剪辑|翻译|校对|搞定|主持|认领|把关|开发|优化|下单|报销|联络|布置|验收|
    [做写弄搞出跟盯交发改排订买找拟画补加催约谈整办管包接拉建查修测跑拍剪印寄送带录配搭审签报理列备领换装抓顶开]|[一-龥]一下";
const ENGLISH_VERBS: &str = "do|take|own|handle|cover|write|draft|send|book|call|email|order|update|prepare|prep|set|sort|chase|check|fix|build|make|get|
    put|pull|run|review|finish|organi[sz]e|arrange|schedule|confirm|contact|follow|look|create|file|submit|print|collect|ask|talk|reach|pick|draw|lead";

cues! {
    CHINESE = format!(r"(?<actor><who> ?你?|我|你){ADVERBS}(?:(?<light>来|去){ADVERBS})?(?<verb>把|{VERBS})?");
    /// The speaker or a member is the object here, or the deed is done, doubted or only thought.
    NOT_THE_ACTOR = r"[给找打问跟和等替帮让叫催发诉比对像听按]$|[^需还]要$|(?:^|[^还])是$";
    /// Words that only begin like a verb of work.
    NO_VERB = r"^(?:建议|发现|理解|出差|出门|补充|改天|办法|包括|接受|开[玩心始车会]|报个?名|[看想说问等]一下|跟[你您大]|带[娃孩])";
    NOT_A_PLEDGE = r"^(?:的|[^ ]?[了过](?:$|[^解一])|[我你他她]$|[他她]|不|错|觉|现|[^ ]?不[了到完动])|^[^就]{0,8}[^就行好来去]了$|已经|的时候|了吗|了没|怎么|为什么";
    HANDED_TO = r"(?:归|交给|转给|分给|派给|留给|(?<gives>给)|[:：] ?)(?<actor><who>|我|你)(?:来|负责|做|跟|管|了|吧|好了)*(?<tag>行不行?|行吗|可以吗|好不好)?$|都?是(?<whose>我|你|<who>)的[活事]?$|(?<all>我)[都全]?包了$";
    VOLUNTEERS = r"^(?:那|那就|还是|这个|这块)?(?:我|我吧|我来吧?|我可以|我报名|算我的?|我[替帮代](?:你|他|她|<who>).{0,2})(?: ?<when>[之以]?前?)?$|
        ^(?:ok |sure |yeah |fine )?(?:me|mine|me i guess|i can|i will|i'll|i am|i could|on it|i'm on it|that's me|that'd be me|i got (?:it|this)|leave it (?:to|with) me|give it to me|happy to)(?: then| i guess)?$";
    TAKES_OVER = r"接[手下过吧]?|[替代][你他她我]|给我|转给|交给|换|\b(?:take|taking|cover|pick (?:\w+ )?up|instead|grab|hand)\b";
    ORDERED = format!(r"^(?:<who> ?)?(?:(?:麻烦|请|记得|帮忙|辛苦|能不能|能|可以){ADVERBS}(?<verb>把|{VERBS})|{ADVERBS}(?<bare>把|负责))");
    DELIVER_BY = r"(?:<when>|\w)[之以]?前(?:给|交|出|发|完成|搞定|弄好|$)|<when>(?:给我|交)|\bby <when>";
    /// Words that only begin with a light verb.
    COMPOUND = r"^(?:出[库货口品]|整[改体车]|跟[单拍车]|[包接管])";
    WITH_SOMEONE = r"^(?:跟|找|联系|催|约|通知)$";
    LIGHT_VERB = r"^(?:负责|牵头|完成|搞定|认领|输出|[做弄搞出整管包接把跟盯]|do|doing|take|taking|own|owns|handle|handles|cover|takes|on|got|grab|sort|owe)$";
    ENGLISH = format!(r"(?:\b(?<me>i'll|i will|i can|i shall|i'm going to|i'm gonna|let me|i'm happy to|happy to|^will)|
        (?<you>(?:<who> |\b)(?:can|could|will|would) (?:you|u)|\byou(?:'ll| could)|\b(?:need|want) you to|^(?:<who>:? )?(?:please|pls))|
        (?<actor><who>)(?:'ll| will| is going to| to| can| should| needs to| is gonna))
        (?: (?:also|just|then|still|go|please|pls|try to|try and|quickly|probably|definitely|happily))* (?<verb>[a-z-]+)|
        (?:\b(?<i>i|i'm|i've)|(?<name><who>)(?: is|'s)?|\b(?<u>you|you're))(?: still| also)? (?<owns>owns?|takes?|taking|handles?|handling|on|doing|owe)\b|
        ^(?<told><who>):? (?<order>{ENGLISH_VERBS})\b");
    NO_DEED = r"^(?:be|see|think|say|live|try|admit|bet|know|need|miss|not|never|wait|stop|leave|let|come|join|believe|tell|only|hear|feel|imagine|
        guess|survive|pass|stay|agree|decide|shut|allow|accept|eat|cry|die|we|you|i|it|that|the|a|this|they|there|barely|hardly|understand|remember|explain|mean|drop|defer|settle|lose|raise|text|defend|spare|justify|afford)$";
    NO_JOB = r"^ (?:call|earlies|nights|lates|shift|duty|leave|holiday|vacation|my way|the (?:way|road|train|bus|fence)|mute|board|pto|a (?:call|train|flight|look)|that back|it back|your|site|it to|this to|that to)\b";
    BELONGS = r"(?:(?: is|'s| are)? (?:(?<me>mine|on me|with me|from me)|(?<you>yours|on you))|(?: (?:is|are) (?:on|with)| goes to| go to| stays with|:| ->| →) (?<actor><who>)|(?: is| are) (?<whose><who>)'s)(?: now| then| too)?(?: by <when>)?$";
    PRONOUN_OBJECT = r"^ (?:it|them|(?:that|this|those)(?: one| on| over|$))\b";
    /// Where the object of an English verb ends.
    OBJECT_END = r" (?:by|before|on|until|for|from|this|at|due)? ?<when>|\b(?:if|when|once|after|before|while|as soon|asap|the (?:week|day)|then|too|instead|though|tho|now|first|later|please|pls|off your|over from|for (?:you|me|us)|no problem)\b|<who>$|\(";
    WHO_CHINESE = format!(r"谁{ADVERBS}(?:有空|在)?(?:(?:来|去)(?<verb>{VERBS})?|(?<bare>把|own|{VERBS}))|(?:得|要|需要)(?:有|找)个?人(?<need>{VERBS})?|还?没人(?<none>{VERBS})");
    NO_OFFER = r"谁要|去年|上次|都没人";
    WHO_ENGLISH = r"\b(?:who(?:'s| is| can| will| wants to| could|(?<bare>))(?: going to| gonna)?|(?:can|could) (?:someone|somebody|anyone)(?: else)?|
        (?:someone|somebody) (?:needs|has|should|must)(?: to)?|need (?:someone|somebody|a volunteer) to|any (?:volunteers|takers)) (?<verb>[a-z]+)";
}

pub fn commitment<'a>(turn: &Turn<'a>, at: usize) -> Option<Commitment<'a>> {
    let clause = &turn.clauses[at];
    let (actor, work) = if VOLUNTEERS.is_match(&clause.shape) {
        (Actor::Speaker, None)
    } else {
        english(turn, at).or_else(|| chinese(turn, at)).or_else(|| order(turn, at))?
    };
    Some(Commitment { actor, work, takes_over: TAKES_OVER.is_match(&clause.shape) })
}

/// The job in 谁来写 or "who's booking the room".
pub fn offered(turn: &Turn, at: usize) -> Option<Work> {
    let clause = &turn.clauses[at];
    if let Some(found) = WHO_CHINESE.captures(&clause.shape) {
        let cue = found.get(0)?.range();
        let verb =
            found.iter().skip(1).flatten().next().map_or(cue.end..cue.end, |verb| verb.range());
        let done =
            NOT_A_PLEDGE.is_match(&clause.shape[cue.end..]) || NO_OFFER.is_match(&clause.shape);
        return chinese_work(turn, at, cue.start, verb).filter(|_| !done);
    }
    let found = WHO_ENGLISH.captures(&clause.shape)?;
    let verb = found
        .name("verb")
        .filter(|verb| found.name("bare").is_none() || verb.as_str().ends_with('s'))?;
    let past = verb.as_str().ends_with("ed")
        || matches!(verb.as_str(), "was" | "left" | "said" | "took" | "has" | "else" | "in");
    let work =
        english_work(clause, at, verb.range()).or_else(|| heading(turn, at)).filter(|_| !past)?;
    if verb.as_str().ends_with(['g', 's']) || verb.as_str() == "for" {
        let subject = phrase::first(clause, verb.end()..clause.text.len()).unwrap_or(work.subject);
        return Some(Work::named(subject, work.from));
    }
    Some(work)
}

fn actor_at<'a>(clause: &Clause<'a>, at: usize) -> Actor<'a> {
    match clause.names.iter().find(|(span, _)| span.start == at) {
        Some((_, name)) => Actor::Named(name),
        None if clause.text[at..].starts_with('我') => Actor::Speaker,
        None => Actor::Addressee,
    }
}

fn chinese<'a>(turn: &Turn<'a>, at: usize) -> Option<(Actor<'a>, Option<Work>)> {
    let clause = &turn.clauses[at];
    if let Some(found) = HANDED_TO.captures(&clause.shape) {
        let (cue, actor) =
            (found.get(0)?, ["actor", "whose", "all"].iter().find_map(|group| found.name(group))?);
        // 周五给我 asks for delivery, and 给我吧 takes the job.
        let bare = !actor.as_str().starts_with('\x01')
            && actor.end() == cue.end()
            && !clause.shape.starts_with('那');
        let delivers = found.name("gives").is_some() && (bare || clause.shape.contains('\x02'));
        if !delivers && (!clause.asks || found.name("tag").is_some()) {
            return Some((
                actor_at(clause, actor.start()),
                chinese_work(turn, at, cue.start(), cue.end()..cue.end()),
            ));
        }
    }
    CHINESE.captures_iter(&clause.shape).find_map(|found| {
        let (cue, actor) = (found.get(0)?, found.name("actor")?);
        let verb = found.name("verb").map(|verb| verb.range());
        let verb = verb.or_else(|| found.name("light").map(|_| cue.end()..cue.end()))?;
        let actor = actor_at(clause, actor.start());
        let (before, after) = (&clause.shape[..cue.start()], &clause.shape[cue.end()..]);
        let delegated = before.ends_with(['让', '叫', '请']) && actor != Actor::Speaker;
        let requested = !clause.asks
            || actor != Actor::Speaker
                && (cue.as_str().contains(['能', '帮', '可']) || after.contains(['行', '可']));
        let pledged = requested
            && !NO_VERB.is_match(&clause.shape[verb.start..])
            && (delegated || !NOT_THE_ACTOR.is_match(before))
            && (!NOT_A_PLEDGE.is_match(after) || cue.as_str().ends_with("你把"));
        pledged.then(|| (actor, chinese_work(turn, at, cue.start(), verb)))
    })
}

/// Chinese puts the work before its doer (合同我来拟) or after the verb (我来拟合同).
fn chinese_work(turn: &Turn, at: usize, actor: usize, verb: Range<usize>) -> Option<Work> {
    let clause = &turn.clauses[at];
    let dated = clause.shape[verb.end..].starts_with(" \x02");
    let mut object = phrase::first_span(clause, verb.end..clause.text.len()).filter(|_| !dated);
    // 跟酒店确认舞台尺寸 names the other party first, and the work last.
    if let Some(object) =
        object.as_mut().filter(|_| WITH_SOMEONE.is_match(&clause.shape[verb.clone()]))
    {
        let end =
            clause.chunks(object.end..clause.text.len()).pop().map_or(object.end, |run| run.end);
        if end - verb.start <= 36
            && phrase::stands_alone(clause, verb.start..end)
            && !clause.shape[verb.start..end].contains('\x02')
        {
            object.end = end;
        }
    }
    let light = verb.is_empty() || LIGHT_VERB.is_match(&clause.shape[verb.clone()]);
    let doing = object.clone().map(|object| {
        let joined = object.start == verb.end
            && clause.chunks(verb.start..object.end).first() == Some(&(verb.start..object.end));
        let keeps_verb = !light
            || clause.shape[verb.clone()] == *"跟" && object.start == verb.end
            || joined && COMPOUND.is_match(&clause.shape[verb.start..]);
        let verb = if keeps_verb { &clause.text[verb.clone()] } else { "" };
        format!("{verb}{}", &clause.text[object])
    });
    let topic = phrase::last(clause, 0..actor).map(|subject| Work::named(subject, at));
    let leans_on_heading = object.is_none() || clause.shape[verb.clone()].starts_with(['找', '跟']);
    match (topic.or_else(|| heading(turn, at).filter(|_| leans_on_heading)), doing) {
        (Some(topic), Some(doing)) if !verb.is_empty() => {
            Some(Work { doing: Some(format!("{}，{doing}", topic.subject)), ..topic })
        }
        (Some(topic), _) => Some(topic),
        (None, doing) => Some(Work::named(phrase::tidy(&doing?)?, at)),
    }
}

/// The topic that an earlier clause of the sentence sets.
fn heading(turn: &Turn, at: usize) -> Option<Work> {
    let before = turn.work().rev().filter(|(from, clause)| *from < at && !clause.terms.is_empty());
    let (from, clause) = before.take(1).find(|(from, clause)| at - from <= 2 && !clause.asks)?;
    let span = phrase::first_span(clause, clause.whole())?;
    let only_names = phrase::trimmed(clause).len() <= span.len() + 9;
    Some(Work::named(phrase::heading(clause).filter(|_| only_names)?, from))
}

/// An order to someone just named: "@Ana 麻烦订场地", "冉涛 带教计划 月底前".
fn order<'a>(turn: &Turn<'a>, at: usize) -> Option<(Actor<'a>, Option<Work>)> {
    let clause = &turn.clauses[at];
    let calls = |clause: &Clause| clause.shape.trim_matches('\x01').is_empty();
    let called =
        at.checked_sub(1).map(|before| &turn.clauses[before]).filter(|before| calls(before));
    // "Mei does the index, Josh the sales sheet" leaves out the second verb.
    let assigns =
        |before: &Clause| ENGLISH.is_match(&before.shape) || before.shape.contains("负责");
    let gapped =
        clause.shape.starts_with('\x01') && turn.clauses[..at].iter().rev().take(3).any(assigns);
    let addressed = clause.shape.starts_with('\x01')
        && clause.shape.trim_start_matches('\x01').starts_with([' ', ':', '：']);
    let caller = called.or(Some(clause).filter(|_| gapped || addressed))?;
    let actor = Actor::Named(caller.names.first()?.1);
    if let Some(verb) =
        ORDERED.captures(&clause.shape).and_then(|found| found.iter().skip(1).flatten().next())
    {
        return Some((actor, chinese_work(turn, at, 0, verb.range())));
    }
    let terse = (gapped || clause.shape.ends_with("please") && called.is_some())
        && !clause.has_figures()
        && clause.chunks(clause.whole()).len() <= 2;
    let dated = turn.clauses[at..].iter().take(2).any(|clause| DELIVER_BY.is_match(&clause.shape));
    let subject =
        phrase::first(clause, clause.whole()).filter(|_| (dated || terse) && !clause.asks)?;
    Some((actor, Some(Work::named(subject.trim_end_matches('前').to_owned(), at))))
}

fn english<'a>(turn: &Turn<'a>, at: usize) -> Option<(Actor<'a>, Option<Work>)> {
    let clause = &turn.clauses[at];
    let actor = |found: &regex::Captures| match () {
        () if found.name("me").or(found.name("i")).is_some() => Actor::Speaker,
        () => ["actor", "name", "told", "whose"]
            .iter()
            .find_map(|group| found.name(group))
            .map_or(Actor::Addressee, |name| actor_at(clause, name.start())),
    };
    if let Some(found) = BELONGS.captures(&clause.shape).filter(|_| !clause.asks) {
        let subject = phrase::last(clause, 0..found.get(0)?.start());
        return Some((actor(&found), subject.map(|subject| Work::named(subject, at))));
    }
    let found = ENGLISH.captures(&clause.shape)?;
    let verb = ["verb", "owns", "order"].iter().find_map(|group| found.name(group))?;
    let actor = actor(&found);
    let conditional = clause.shape.starts_with("if ") || clause.asks && actor == Actor::Speaker;
    let offers_figure = clause.shape[verb.end()..].trim_start().starts_with(['\x02', '\x03'])
        && LIGHT_VERB.is_match(verb.as_str());
    let idle = NO_DEED.is_match(verb.as_str())
        || LIGHT_VERB.is_match(verb.as_str()) && NO_JOB.is_match(&clause.shape[verb.end()..]);
    let negated = clause.shape[..verb.start()].ends_with("t ")
        && clause.shape[..verb.start()].contains("n't");
    (!conditional && !offers_figure && !idle && !negated)
        .then(|| (actor, english_work(clause, at, verb.range()).or_else(|| heading(turn, at))))
}

fn english_work(clause: &Clause, at: usize, verb: Range<usize>) -> Option<Work> {
    if PRONOUN_OBJECT.is_match(&clause.shape[verb.end..]) {
        return None;
    }
    let end = OBJECT_END
        .find(&clause.shape[verb.end..])
        .map_or(clause.text.len(), |end| verb.end + end.start());
    let any_noun = || clause.chunks(verb.end..end).into_iter().next();
    let object = phrase::first_span(clause, verb.end..end).or_else(any_noun)?;
    let named = clause.text[object.clone()].to_owned();
    let last = clause.chunks(verb.end..end).pop().map_or(object.end, |run| run.end);
    let between = clause.shape[verb.end..object.start].split_whitespace();
    let plain = |words: &str| {
        !words.split(' ').any(|word| {
            matches!(word, "it" | "them" | "you" | "me" | "my" | "your" | "that" | "this")
        })
    };
    let phrase = |end: usize| {
        Some(&clause.text[verb.start..end]).filter(|_| plain(&clause.shape[verb.start..end]))
    };
    let owns = LIGHT_VERB.is_match(&clause.shape[verb.clone()]);
    let whole = phrase(object.end).filter(|phrase| {
        !owns
            && !phrase.starts_with("put the")
            && !phrase.starts_with("get the")
            && phrase.len() <= 40
            && between.clone().all(is_function_word)
    });
    let says_more = last > object.end
        && matches!(&clause.shape[verb.clone()], "do" | "handle" | "take" | "own" | "cover");
    let doing = phrase(last).or(whole).filter(|_| !owns || says_more);
    let work = Work { doing: doing.map(str::to_owned), ..Work::named(named, at) };
    Some(Work { subject: whole.map_or(work.subject, str::to_owned), ..work })
}
