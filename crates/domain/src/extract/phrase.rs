//! Noun phrases and statements, cut from a clause so that they read well alone.

use std::ops::Range;

use super::clause::Clause;
use super::cue::cues;
use super::wording::capitalized;
use super::words::is_function_word;
use crate::language::is_han;
use crate::limits::VALUE_CHARS;

/// The widest subject, counting a Chinese character as three.
const SUBJECT_BYTES: usize = 42;

cues! {
    /// What may stand between two runs of one noun phrase.
    CONNECTOR = r"^(?: ?[的和与及、+] ?|'s | (?:and|&|go|goes) | (?:of|for|per|on|in) (?:the |our |a )?)$";
    OBLIQUE = r" (?:at|from|with|in|on|after|during|is|are|was|were|be)(?: (?:the|that|this|our|a))? $";
    OPENS_ASIDE = r"^(?:and |so |but )?(?:with|without|after|at|for|including|plus) (?:the |that )?$";
    PRONOUN = r"^(?: in| out)? (?:it|it's|that|that's|we|we're|i)\b";
    /// A party that states a figure, and is not what the figure is about.
    SPEAKER = r"^(?:施工队|队伍|供[货应]商|厂家|房东|甲方|物业)(?:那边)?(?:要 ?<figure>|<when>)|^(?:vendors?|suppliers?|clients?|agency|landlord|sales|marketing|legal|management|hr|hq)
        (?: (?:just|has|have|now))* (?:came|says?|said|wants?|quoted|offered|asked|thinks?|can|will|agreed|is \w+ with)\b";
    MODAL = r"^(?: (?:could|can|will|would|should|must|only|just|also|now|still|has to|needs to|is going to))+ $";
    REPORTED = r"(?:说|通知|回复|反馈|告诉我|\b(?:said|says|told me|confirmed|heard))[:：]?";
    /// Runs that qualify a value and name nothing.
    QUALIFIER = r"^(?:[含未]税|税[前后]|包邮|出头|整整|以上|[之以]?[前后内]|[上下中]午|[早晚]上|老板|领导|老师|同学|兄弟|朋友们?|
        消息|[坏]消息|问题|结果|结论|办法|数据|数字|原因|样子|地方|口径|时间[上线]|每[人个天月周年]|人均|[月季]结|finance|board|[前后]面|一半|一[堆次趟声波把轮眼些]|两[家个版种]|三[家个版种]|
        annuali[sz]ed|vat|tax|flat|even|apiece|team|news|good news|bad news|number|numbers|figure|point|starting point|idea|
        question|problem|issue|answer|people say|next|last|first|second|new|old|real|final|official|morning|afternoon|time being|
        sharp|worst case|best case|today's|bad|wrong|true|hard|firm|tight|high|low|early|late|long|big|small|free|days|weeks|case|standard|average|平均|\w{3,}[a-df-z]ed|\w{5,}ly|lots?|split|difference|catch|chance)$";
    LEADING_SCRAP = r"^(?:(?:(?:new|final|actual|real|rough|latest|revised|confirmed|official|correct) )+|[\d.、]+[ .、]|时间上 ?|计划(?:于|在)?)";
    TRAILING_SCRAP = r"(?: (?:\w{3,}[a-df-z]ed|\w{4,}ly|due|first|next|last|starts?|opens?|closes?|ends?|begins?|arrives?|charges?|
        lasts?|holds?|fits?|seats|total)|之前|以后|['’]s|得|[就先再才都也还])$";
    OPENING_FILLER = r"^(?:(?:那么|那就|那|嗯+|哦+|啊|好的|对了|另外|还有|然后|所以|但是?|不过|而且|其实|反正|话说|就是|顺便|提醒下?|注意|我觉得|我看|
        我感觉|我们|咱们|大家|[-*•·]|\d[.、)）]|(?:ok|okay|so|and|but|also|btw|fyi|oh|well|yeah|yes|yep|right|actually|honestly|just|then|
        anyway|plus|because|i think|i guess|heads up|reminder|update|correction|note|ps|wait|hey)\b)[ :：]*)+";
    CLOSING_FILLER = r"(?:[吧哈啊呀哦呗嘛啦哟咯呢~ :：]|就行了?|就好了?|\b(?:lol|haha|tho|though|btw|fyi|tbh|imo|i think|i guess|then|please|pls|thanks))+$";
    /// Words that mean nothing away from the talk.
    DEICTIC = r"[我你您咱俺他她它这那刚]|人家|对方|\[|\b(?:i|i'm|i'd|i'll|i've|me|my|you|your|you're|he|she|him|her|they|they're|them|their|
        it|it's|that|that's|this|those|these|there|here|sorry|ugh|lol)\b";
}

fn named_chunks(clause: &Clause, part: Range<usize>) -> Vec<Range<usize>> {
    let mut runs = clause.chunks(part);
    runs.retain(|run| {
        !QUALIFIER.is_match(&clause.shape[run.clone()])
            && !SPEAKER.is_match(&clause.shape[run.start..])
    });
    runs
}

/// The noun phrase that ends nearest to the end of `part`: what a following value is about.
pub fn last(clause: &Clause, mut part: Range<usize>) -> Option<String> {
    let report = REPORTED.find_iter(&clause.shape[part.clone()]).last();
    if let Some(report) =
        report.filter(|report| !clause.shape[part.start + report.end()..].starts_with('明'))
    {
        let (speaker, said) =
            (part.start..part.start + report.start(), part.start + report.end()..part.end);
        // 桌数新娘说26桌 puts the topic before a two-character speaker.
        let topic = named_chunks(clause, speaker)
            .pop()
            .map(|run| &clause.text[run])
            .filter(|run| !run.is_ascii() && run.chars().count() == 4);
        if let Some(topic) = topic.filter(|_| named_chunks(clause, said.clone()).is_empty()) {
            return tidy(&topic.chars().take(2).collect::<String>());
        }
        part = said;
    }
    let mut runs = named_chunks(clause, part);
    // In "files are due at the printer", the last noun is not what the clause is about.
    while let [.., before, last] = &runs[..]
        && OBLIQUE.is_match(&clause.shape[before.end..last.start])
        && !connects(clause, before, last)
    {
        runs.pop();
    }
    let mut span = runs.last()?.clone();
    // "With the discount it comes to $90" is about "it".
    if OPENS_ASIDE.is_match(&clause.shape[..span.start])
        && PRONOUN.is_match(&clause.shape[span.end..])
    {
        return None;
    }
    let mut earlier = runs.iter().rev().skip(1).peekable();
    while let Some(run) = earlier.next_if(|run| connects(clause, run, &span)) {
        span.start = run.start;
    }
    let head = &clause.text[span.clone()];
    // "Recruitment could start" is one subject, but for its modal.
    if let Some(doer) =
        earlier.peek().filter(|run| MODAL.is_match(&clause.shape[run.end..span.start]))
    {
        return tidy(&format!("{} {head}", &clause.text[(*doer).clone()]));
    }
    let earlier =
        earlier.next().filter(|run| !clause.text[run.end..span.start].contains([':', '：']));
    // Two characters often only finish a phrase that a function word cut: 金卡就按门槛.
    match earlier.map(|run| &clause.text[run.clone()]) {
        Some(topic) if head.chars().count() <= 2 && head.contains(is_han) && topic.len() <= 18 => {
            tidy(&format!("{topic}{head}"))
        }
        _ => tidy(head),
    }
}

/// The noun phrase that starts nearest to the start of `part`.
pub fn first(clause: &Clause, part: Range<usize>) -> Option<String> {
    tidy(&clause.text[first_span(clause, part)?])
}

pub fn first_span(clause: &Clause, part: Range<usize>) -> Option<Range<usize>> {
    let mut runs = named_chunks(clause, part).into_iter().peekable();
    let mut span = runs.next()?;
    while let Some(run) = runs.next_if(|run| connects(clause, &span, run)) {
        span.end = run.end;
    }
    Some(span)
}

fn connects(clause: &Clause, left: &Range<usize>, right: &Range<usize>) -> bool {
    right.end - left.start <= SUBJECT_BYTES
        && CONNECTOR.is_match(&clause.shape[left.end..right.start])
}

/// The clause's one noun phrase, if it only names a topic: 会员协议, "re the venue".
pub fn heading(clause: &Clause) -> Option<String> {
    let span = first_span(clause, clause.whole()).filter(|_| !clause.has_figures())?;
    let alone = named_chunks(clause, span.end..clause.text.len()).is_empty();
    tidy(&clause.text[span]).filter(|_| alone)
}

/// Whether the clause holds nothing but one noun phrase and particles.
pub fn is_only_a_phrase(clause: &Clause) -> bool {
    const ARTICLE: usize = "the ".len();
    let said = trimmed(clause);
    first_span(clause, said.clone()).is_some_and(|span| said.len() <= span.len() + ARTICLE)
}

pub fn tidy(phrase: &str) -> Option<String> {
    let low = phrase.to_ascii_lowercase();
    let start = LEADING_SCRAP.find(&low).map_or(0, |scrap| scrap.end());
    let end = TRAILING_SCRAP.find(&low[start..]).map_or(low.len(), |scrap| start + scrap.start());
    let phrase = phrase[start..end].trim();
    let fits = phrase.chars().nth(1).is_some()
        && !QUALIFIER.is_match(&phrase.to_ascii_lowercase())
        && phrase.len() <= SUBJECT_BYTES + 6;
    (fits && phrase.contains(char::is_alphabetic)).then(|| phrase.to_owned())
}

/// The clause without the fillers at either end.
pub fn trimmed(clause: &Clause) -> Range<usize> {
    let start = OPENING_FILLER.find(&clause.shape).map_or(0, |filler| filler.end());
    let rest = &clause.shape[start..];
    start..start + CLOSING_FILLER.find(rest).map_or(rest.len(), |filler| filler.start())
}

/// The clause as a statement, unless it leans on the talk around it.
pub fn statement(clause: &Clause) -> Option<String> {
    let span = trimmed(clause);
    stands_alone(clause, span.clone()).then(|| capitalized(&clause.text[span]))
}

pub fn stands_alone(clause: &Clause, part: Range<usize>) -> bool {
    !part.is_empty() && !DEICTIC.is_match(&clause.shape[part])
}

/// As much of the text as a value may hold, in whole words.
pub fn clipped(text: &str) -> &str {
    let Some((end, _)) = text.char_indices().nth(VALUE_CHARS) else { return text };
    let mut words = text[..end].rsplit_once(' ').map_or(&text[..end], |(words, _)| words);
    while let Some((rest, _)) =
        words.rsplit_once(' ').filter(|(_, last)| last.len() <= 4 && is_function_word(last))
    {
        words = rest;
    }
    words
}
