//! Amounts, percentages, durations and counts.

use regex::Captures;

use crate::language::numerals;
use crate::language::patterns::{cue, patterns};
use crate::language::values::{Form, Value, around, inside_a_code};
use crate::language::vocabulary::{DECIMAL, NUMERALS};
use crate::language::words::is_function_word;

patterns! { cue:
    NUMBER = format!(r"(?<sign>(?:us|hk)?\$|[￥¥€£]|百分之|\b(?:usd|rmb|cny|eur|gbp|net) ?)?
        (?:(?<digits>{DECIMAL})(?<range>[kw]?[-~–]\$?{DECIMAL})?
        (?:多? ?(?<scale>千万|百万|[万亿千]|(?:k|w|m|mn|mil|million|bn|b|billion|thousand|grand)\b))?|
        (?<words>[零{NUMERALS}百千万亿]+(?:点[零一二三四五六七八九]+)?|半|
        \b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fifteen|twenty)\b)(?:多?(?<large>[万亿]))?)");
    OFFER = r"满 ?\d+元? ?[减送返] ?\d+元?|买[一二两三\d]+送[一二两三\d]+|\d+(?:积?分|元|块)[抵积换兑返送]\d+(?:积?分|元|块)?";
    UNIT = r"^[多余+]? ?(?:(?<percent>%|个百分点|个点|percent\b|pct\b)|(?<tenths>折|成)|
        (?<currency>美元|美金|刀|欧元|英镑|日元|港币|元|块钱?|(?:dollars?|bucks|usd|euros?|eur|quid|gbp|rmb|cny|yuan)\b)|
        (?<duration>个?工作日|个半?月|个半?小时|个?星期|小时|分钟|毫秒|秒|天|周|年|晚|日|-?(?:(?:business |working )?days?|
        weeks?|wks?|months?|years?|yrs?|hours?|hrs?|h|minutes?|mins?|seconds?|secs?|ms|s|nights?)\b)|
        (?<measure>个人|人次|人天|平方?米?|公里|公斤|千[瓦克米]|毫升|毫米|厘米|课时|[个人位名家台件只条本份张套箱单次场页辆间桌瓶
        袋盒包吨斤克升米亩度倍期批款门节篇首支根棵株头户座席床层组队班轮例项笔杯把片卷柜票站岁字分星集道种类所架版拨艘栋方口处颗盆罐桶趟副双幅册匹捆束盏扇部幢枚届堂锅笼壶筐篮垄㎡℃]|
        (?:kg|g|km|cm|mm|ml|l|gb|tb|mb|kwh?|mw|x|sqm|sq ?ft|ft|lbs?|oz|qps|rps|pcs)\b))";
    /// Words that only begin like a unit.
    NO_UNIT = r"^ ?(?:晚上|年级|日[常期]|周[一二三四五六日末]|分别|位置|台账|项目|期间|本来|只[能有是要]|包[含括邮]|成[本交功]|单价|场地|批准|套餐|天猫|支[付持出]|条件|道具|首[付发批期]|所以|方[案式便向面]|处理|口[径碑味]|双[方人十]|部[门分署]|篮球)";
    /// The 2 of 3块2.
    CENTS = r"^([1-9]|[二三四五六七八九])(?:(毛)|[^0-9个件斤]|$)";
    APIECE = r"^一[斤个件人位晚天年份张台套]";
    RATE = r"^ ?/ ?(?:[a-z]{1,6}\b|小时|[人月年天晚件个台吨斤平次位间桌份套米单])";
    NOUN = r"^[ -](?<first>[a-z][-a-z]+)(?: (?<second>[a-z]{2,}[a-rt-z]s|people|staff))?\b";
    NO_NOUN = r"^(?:last|next|total|flat|due|overall|even|sharp|today|\w+ly|\w{3,}[a-df-z]ed|works|starts?)$";
    /// A number after one of these is a name or a rank.
    LABEL_BEFORE = r"(?:[第周]|星期|\b(?:top|room|floor|level|phase|step|option|tier|version|hall|gate|
        building|sprint|week|day|round|stage|page|slide|line|bay|route|grade|plan|ios|android|
        windows|iphone|iso|table|site|zone|lot|dock|ward|track|wave|batch) |^\+)$";
    LABEL_AFTER = r"^(?:号|楼|年级|[a-z]|[.、)）] ?[^0-9 ])";
}

pub fn starts_with_unit(text: &str) -> bool {
    text.starts_with(['万', '亿', '千', 'k', 'w', 'm'])
        || UNIT.is_match(text) && !NO_UNIT.is_match(text)
}

pub fn find(text: &str) -> Vec<Value> {
    let mut found: Vec<_> =
        OFFER.find_iter(text).map(|offer| Value::new(offer.range(), Form::Offer, None)).collect();
    let text = super::blank(text, found.iter().map(|offer| offer.span.clone()));
    let mut read_to = 0;
    for groups in NUMBER.captures_iter(&text) {
        if let Some(value) = quantity(&text, &groups).filter(|r| r.span.start >= read_to) {
            read_to = value.span.end;
            found.push(value);
        }
    }
    found
}

fn quantity(text: &str, groups: &Captures) -> Option<Value> {
    let group = |name| groups.name(name).map(|group| group.as_str());
    let mut span = groups.get(0)?.range();
    let (before, _) = around(text, &span);
    let mut scale = group("scale").or(group("large")).map_or(1.0, numerals::scale);
    // The 千 of 千瓦 belongs to the unit.
    if group("scale") == Some("千") && text[span.end..].starts_with(['瓦', '克', '米']) {
        (scale, span.end) = (1.0, span.end - '千'.len_utf8());
    }
    let mut number = numerals::parse(group("digits").or(group("words"))?)? * scale;
    if scale > 1.0
        && let Some(tenths) = trailing_digit(&text[span.end..])
    {
        number += tenths * scale / 10.0;
        span.end += 1;
    }
    if inside_a_code(text, &span) || number >= 1e15 {
        return None;
    }

    let (_, after) = around(text, &span);
    let sign = group("sign").map(str::trim);
    let measured = UNIT.captures(after).filter(|_| !NO_UNIT.is_match(after)).and_then(|unit| {
        let kinds = ["percent", "tenths", "currency", "duration", "measure"];
        let (kind, word) = kinds.iter().find_map(|kind| Some((*kind, unit.name(kind)?)))?;
        Some((kind, word.as_str().trim_start_matches('-'), word.end()))
    });
    let (form, unit, length) = match (sign, measured) {
        (Some("百分之"), _) => (Form::Percent, Some("%"), 0),
        (Some("net"), _) if scale == 1.0 => (Form::Duration, Some("days"), 0),
        (Some("net"), _) => (Form::Scaled, None, 0),
        (_, Some(("currency", word, length))) => (Form::Money, Some(currency(word)), length),
        (Some(sign), _) => (Form::Money, Some(currency(sign)), 0),
        _ if LABEL_BEFORE.is_match(before) && (before.ends_with('第') || measured.is_none()) => {
            return None;
        }
        (_, Some(("percent", _, length))) => (Form::Percent, Some("%"), length),
        (_, Some(("tenths", word, length))) => (Form::Percent, Some(word), length),
        (_, Some(("duration", "年", _))) if number > 1900.0 => return None,
        (_, Some(("duration", word, length))) => (Form::Duration, Some(word), length),
        (_, Some((_, word, length))) => (Form::Count, Some(word), length),
        _ if scale == 1.0 && LABEL_AFTER.is_match(after) => return None,
        _ => match counted_noun(after).filter(|noun| scale == 1.0 || noun.ends_with('s')) {
            Some(noun) => (Form::Count, Some(noun), noun.len() + 1),
            None if scale > 1.0 || group("words").is_some() && number >= 1000.0 => {
                (Form::Scaled, None, 0)
            }
            None => (Form::Bare, None, 0),
        },
    };
    let spelled = group("words").is_some();
    if spelled && group("words") == Some("半") && before.ends_with(['上', '下', '前', '后']) {
        return None;
    }
    // 双十一 is a festival.
    if spelled && (form == Form::Bare && number < 100.0 || number == 0.0 || before.ends_with('双'))
    {
        return None;
    }
    span.end += length;
    if text[span.clone()].ends_with('块')
        && let Some(cents) = CENTS.captures(&text[span.end..])
    {
        number += numerals::parse(&cents[1])? / 10.0;
        span.end += cents.get(2).or(cents.get(1))?.end();
    }
    span.end += RATE.find(&text[span.end..]).map_or(0, |rate| rate.end());
    if form == Form::Money {
        span.end += APIECE.find(&text[span.end..]).map_or(0, |rate| rate.end());
    }
    if unit.is_some_and(|unit| unit.contains('半')) {
        number += 0.5;
    }

    let normalized = group("range").is_none().then(|| numerals::decimal(number));
    let mut value = Value::new(span, form, normalized);
    value.unit = unit.map(|unit| unit.replace('半', ""));
    value.slight = spelled && number <= 10.0 && unit != Some("折");
    Some(value)
}

/// The 2 of 1万2.
fn trailing_digit(after: &str) -> Option<f64> {
    let mut chars = after.chars();
    let digit = chars.next()?.to_digit(10)?;
    (!chars.next().is_some_and(|c| c.is_ascii_digit())).then_some(f64::from(digit))
}

/// English has no measure words, so "hires" or "new users" is the unit.
fn counted_noun(after: &str) -> Option<&str> {
    let words = NOUN.captures(after)?;
    let first = words
        .name("first")
        .filter(|word| !is_function_word(word.as_str()) && !NO_NOUN.is_match(word.as_str()))?;
    let second = words
        .name("second")
        .filter(|word| !first.as_str().ends_with('s') && !is_function_word(word.as_str()));
    Some(&after[first.start()..second.unwrap_or(first).end()])
}

fn currency(word: &str) -> &'static str {
    match word {
        "$" | "us$" | "usd" | "美元" | "美金" | "刀" | "dollar" | "dollars" | "bucks" => "USD",
        "€" | "eur" | "euro" | "euros" | "欧元" => "EUR",
        "£" | "gbp" | "quid" | "英镑" => "GBP",
        "hk$" | "港币" => "HKD",
        "日元" => "JPY",
        _ => "CNY",
    }
}
