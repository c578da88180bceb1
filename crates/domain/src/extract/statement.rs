//! A clause that names a thing and gives its value, and says nothing else.

use std::ops::Range;

use super::sentence::Annotated;
use crate::facts::{Fact, Kind};
use crate::language::patterns::{cue, patterns};
use crate::language::values::{Form, Value};
use crate::language::words::{chunks, name};

const CHANGES: &str =
    "(?:改[到为成在]|换成|(?:推迟|延期|延后|提前|提高|[推延挪加降涨砍减])到|[上下]?调整?[到成为])";

patterns! { cue:
    /// Everything before the value.
    NAMING = format!(r"^(?:那么?|所以|另外|目前|现在|把|(?:更正|补充|更新)一?下?[:：]?|(?<view>我(?:觉得|认为|建议)|i think )|
        (?:ok|so|and|fyi|btw|actually|correction|update|then|the|our|a)[:,]? |(?<verb>(?:(?:let's|should we|can we|shall we|we) )?(?:move|push|change)d? (?:the|our) ))*
        (?<name>[^\x01-\x03]*?) ?(?:
        (?<change>(?:要不要|能不能|已经?|[再又就也])?(?:从 ?[\x02\x03]+ ?)?{CHANGES}|
        \b(?:is now|are now|(?:(?:has|have|is|was|got) )?(?:been )?(?:moved|changed|pushed|slipped|raised|cut|dropped)(?: back| up)? (?:from [\x02\x03]+ )?to))|
        (?<settled>(?:就|已经?|最终|正式)?(?:定[在为于]|确定为)|\bis (?:set|confirmed) (?:for|at))|
        (?<proposed>我?(?:建议|觉得|想报|坚持|还是坚持)|应该是|只能给到?|最多给?|\bshould be)|
        (?<to>\bto)|
        (?<link>[:：]|[是为要]|需要|[先暂]?定|\b(?:is on|is|are|will be|costs?))|
        ) ?$");
    /// Everything after it.
    ENDING = r"^(?:[ 了哈啦哦吧吗!！?？]|now|instead|\[[^\]]*\])*$";
    /// A name with one of these endings is a measure, and needs no verb before its value.
    MEASURE = r"(?:预算|目标|费用?|价格?|成本|[率额金]|日期|时间|时长|人数|数量|门槛|工期|期限|房租|上限|
        \b(?:budget|target|price|cost|fee|date|deadline|rent|rate|headcount))$";
    CHOICE = format!(r"^(?:那|把)?(?<name>.+?)(?:就?定[在为]|(?<change>{CHANGES}))(?<value>.+?)了?$");
    /// Words that make a whole sentence less than a plain statement.
    pub QUALIFIED = r"如果|要是|万一|假如|假设|除非|的话|可能|也许|大概|估计|好像|听说|据说|或者|要不[^要]|不如|去年|上次|原来|原定|本来|之前|以前|但|不过|开玩笑|
        \b(?:if|unless|suppose|assuming|maybe|might|probably|perhaps|apparently|or|but|either|last (?:year|time)|originally|kidding|lol)\b";
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    Plain,
    /// 定为, "is set for".
    Settled,
    /// 改到, "moved to".
    Changed,
    /// One person's view: 我建议, "should be".
    Proposed,
}

pub struct Statement {
    /// Its subject is empty for a change that names nothing.
    pub fact: Fact,
    pub manner: Manner,
    /// `None` for a value in words.
    pub form: Option<Form>,
    pub clause: Range<usize>,
}

pub fn read(said: &Annotated) -> Vec<Statement> {
    if QUALIFIED.is_match(&said.shape) {
        return Vec::new();
    }
    let statement = |clause: Range<usize>| {
        let last = said.values_in(&clause).next_back();
        last.map_or_else(|| choice(said, &clause), |value| figure(said, &clause, value))
    };
    said.clauses().into_iter().filter_map(statement).collect()
}

pub fn fact_of(subject: &str, said: &Annotated, value: &Value, text: &str) -> Fact {
    Fact {
        normalized: value.normalized.clone(),
        unit: value.unit.clone(),
        ..Fact::new(value.kind.into(), subject, &said.text[value.span.clone()], text)
    }
}

fn figure(said: &Annotated, clause: &Range<usize>, value: &Value) -> Option<Statement> {
    let span = &value.span;
    let found = NAMING.captures(&said.shape[clause.start..span.start])?;
    let has = |group| found.name(group).is_some();
    let (before, named) = (said.text.get(clause.start..span.start)?, found.name("name")?);
    let is_measure = MEASURE.is_match(named.as_str());
    let manner = match found.name("link") {
        _ if has("to") != has("verb") => return None,
        _ if has("view") || has("proposed") => Manner::Proposed,
        _ if has("change") || has("to") => Manner::Changed,
        _ if has("settled") => Manner::Settled,
        // The 定 of 规定 is part of the name, and no verb.
        Some(_) if chunks(before).iter().any(|run| run.end == named.end()) => Manner::Plain,
        None if is_measure => Manner::Plain,
        _ => return None,
    };
    let is_spelled_out =
        said.text[span.clone()].chars().all(|c| c.is_ascii_alphabetic() || c == ' ');
    let is_vague = match value.form {
        Form::Bare | Form::Month => !is_measure,
        Form::Relative => !is_measure && manner == Manner::Plain,
        _ => is_spelled_out,
    };
    if is_vague || !ENDING.is_match(said.shape.get(span.end..clause.end)?) {
        return None;
    }
    let subject = match before.get(named.range())? {
        "" | "it" | "that" if manner == Manner::Changed => String::new(),
        words => name(words)?,
    };
    let fact = fact_of(&subject, said, value, said.text.get(clause.clone())?);
    Some(Statement { fact, manner, form: Some(value.form), clause: clause.clone() })
}

/// 发布会地点定在上海.
fn choice(said: &Annotated, clause: &Range<usize>) -> Option<Statement> {
    let (found, text) =
        (CHOICE.captures(&said.shape[clause.clone()])?, said.text.get(clause.clone())?);
    let part = |group| text.get(found.name(group)?.range());
    let value = part("value").filter(|value| name(value).is_some())?;
    Some(Statement {
        fact: Fact::new(Kind::Decision, &name(part("name")?)?, value, text),
        manner: if found.name("change").is_some() { Manner::Changed } else { Manner::Settled },
        form: None,
        clause: clause.clone(),
    })
}
