//! A figure's subject, value and sentence.

use super::mention::{Mention, PAST};
use crate::extract::asks::Want;
use crate::extract::cue::cues;
use crate::extract::ledger::{Claim, Standing};
use crate::extract::measure::Role;
use crate::extract::phrase;
use crate::extract::values::Form;
use crate::extract::wording::{Phrase, capitalized};
use crate::extract::words::Terms;
use crate::facts::{Fact, Kind};
use crate::language::Language;
use crate::limits::VALUE_CHARS;

cues! {
    /// Says which side of a thing is measured, and not which thing.
    ATTRIBUTE = r"日期|时间|截止|数量|时长|费用|价格|单价|报价|金额|目标|合计|总[计数]|\b(?:date|time|deadline|ddl|duration|cost|price|quote|amount|size|target|goal|total|count)\b";
    DATED = r"日子?$|期|时间|截止|节点|\b(?:date|time|deadline|ddl|due|day|freeze|live|by)\b";
    pub MONEY = r"[费价款金资薪租额]|预算|成本|收入|营收|利润|损失|补贴|流水|钱|签约|销售|\b(?:budget|costs?|price|fees?|rent|salary|revenue|sales|spend|deposit|bonus|gmv|quote)\b";
    COUNTED = r"[数量次]$|会员|用户|粉丝|人数|订单|播放|曝光|阅读|下载|日活|月活|客流|\b(?:users|followers|views|downloads|signups|subscribers|visitors|impressions|dau|mau|orders|members)\b";
    GRANTED = r"批[了下的]|拨了?|给了|\b(?:signed off|approved|allocated|set aside|to spend)\b";
    pub TOTAL = r"一共|总共|合计|共计|总计|加起来|\b(?:total|in all|all in|all up|altogether|comes to|adds up to)\b";
    TENTATIVE = r"吧|可以|想|打算|考虑|\b(?:would|could|might|thinking|let's|idea)\b";
    PLACE = r"^ (?:in|on|at) (?:the )?(?:office|site|home)\b|^(?:坐班|到岗|在家)";
    pub EACH = r"每[一-龥] ?$";
    TARGETED = r"目标|指标|\b(?:target|goal|kpi|quota)\b";
    /// Terms of payment and the like are part of the value.
    VALUE_PREFIX = r"(?:[月季年周]结|每[人天周月年]|人均|[日月年]均)$";
    BOUND_BEFORE = r"(?:至少|最多|不超过|不低于|不少于|大约|约|超过|低于|每[人天周月年]|\b(?:at least|at most|up to|about|around|roughly|under|over|above|below|by|before)) ?$";
    BOUND_AFTER = r"^ ?(?:[之以]?前|以[内上下]|左右|起|[不未]?含税|(?:per|an?) [a-z]+|each|max|all in)";
}

/// The terms by which two subjects are compared.
pub fn key(subject: &str) -> Terms {
    let thing = Terms::of(&ATTRIBUTE.replace_all(&subject.to_ascii_lowercase(), ","));
    match thing_of(subject) {
        _ if !thing.is_empty() => thing,
        word if !word.is_empty() => Terms::of_word(&word),
        _ => Terms::of(subject),
    }
}

pub fn is_bare_attribute(subject: &str) -> bool {
    ATTRIBUTE.replace_all(&subject.to_ascii_lowercase(), "").trim().is_empty()
}

/// The subject without the words that say which side of it is measured.
pub fn thing_of(subject: &str) -> String {
    let end =
        ATTRIBUTE.find(&subject.to_ascii_lowercase()).map_or(subject.len(), |word| word.start());
    subject[..end].trim().to_owned()
}

/// Joins 目标 or "last year" to the thing that it is said of.
pub fn qualified(mention: &Mention, thing: Option<&str>, word: &str) -> Option<String> {
    let past = PAST.is_match(&word.to_ascii_lowercase());
    let space = if mention.turn.language == Language::En { " " } else { "" };
    match thing {
        Some(thing) if thing.contains(word) || past && mention.measure.role != Role::Past => {
            Some(thing.to_owned())
        }
        Some(thing) if past && space.is_empty() => Some(format!("{word}{thing}")),
        Some(thing) => Some(format!("{thing}{space}{word}")),
        None => (!past).then(|| word.to_owned()),
    }
}

/// The subject that a unit gives by itself.
pub fn implied(mention: &Mention, want: Option<Want>) -> Option<String> {
    let shape = &mention.clause().shape;
    let each =
        EACH.find(&shape[..mention.reading.value.span.start]).map(|each| each.as_str().trim());
    let phrase = match mention.reading.form {
        Form::Money | Form::Scaled | Form::Bare if each.is_some() => Phrase::Cost(each?),
        Form::Money | Form::Scaled if GRANTED.is_match(shape) => Phrase::Budget,
        Form::Money | Form::Scaled if TOTAL.is_match(shape) => Phrase::Total,
        Form::Duration if !mention.opinion => Phrase::Length(""),
        _ if mention.measure.role == Role::Target => Phrase::Target(""),
        _ if mention.typed().ends_with('折') => Phrase::Discount,
        _ if mention.measure.counts_people() => Phrase::Headcount,
        _ if want == Some(Want::Number) => Phrase::Size,
        _ if want == Some(Want::Money) => Phrase::Cost(""),
        _ if mention.deadline => Phrase::Deadline(""),
        _ if want == Some(Want::When) => Phrase::Date(""),
        _ => return None,
    };
    Some(phrase.say(mention.turn.language))
}

/// Adds the word that makes a thing into a subject: 上线 and a day give 上线日期.
pub fn label(mention: &Mention, thing: &str, want: Option<Want>) -> String {
    let low = thing.to_ascii_lowercase();
    let language = if thing.is_ascii() { mention.turn.language } else { Language::Zh };
    let short = thing.chars().count() <= 6 && !thing.is_ascii()
        || language == Language::En && !thing.contains(' ');
    let phrase = match mention.reading.form {
        _ if thing.is_empty() => return String::new(),
        _ if mention.measure.role == Role::Target && !TARGETED.is_match(&low) => {
            Phrase::Target(thing)
        }
        _ if ATTRIBUTE.is_match(&low) => return thing.to_owned(),
        Form::Day | Form::Relative if DATED.is_match(&low) => return thing.to_owned(),
        Form::Day | Form::Relative if mention.deadline => Phrase::Deadline(thing),
        Form::Day | Form::Relative if short => Phrase::Date(thing),
        Form::Clock if short && language == Language::Zh => Phrase::Time(thing),
        Form::Duration if want == Some(Want::HowLong) && !thing.ends_with('期') => {
            Phrase::Length(thing)
        }
        Form::Count if want == Some(Want::Number) && short && !COUNTED.is_match(&low) => {
            Phrase::Quantity(thing)
        }
        _ if want == Some(Want::Money) && !MONEY.is_match(&low) => Phrase::Cost(thing),
        _ => return thing.to_owned(),
    };
    phrase.say(language)
}

/// `in_own_words` keeps the clause as the fact's sentence, where it names the subject itself.
pub fn claim<'a>(mention: &Mention<'a>, subject: &str, in_own_words: bool) -> Claim<'a> {
    let (clause, value) = (mention.clause(), &mention.reading.value);
    let (before, after) = (&clause.shape[..value.span.start], &clause.shape[value.span.end..]);
    let start = VALUE_PREFIX.find(before).map_or(value.span.start, |prefix| prefix.start());
    // A view is the figure together with what it is for: "3 days in office".
    let stance_end = phrase::first_span(clause, value.span.end..clause.text.len())
        .map(|phrase| phrase.end)
        .filter(|_| {
            mention.opinion && mention.reading.form == Form::Duration && PLACE.is_match(after)
        });
    let typed = Some(&clause.text[start..stance_end.unwrap_or(value.span.end)])
        .filter(|typed| typed.chars().count() <= VALUE_CHARS);
    let bounded = BOUND_BEFORE.find(before).map_or(start, |bound| bound.start())
        ..stance_end
            .unwrap_or(value.span.end + BOUND_AFTER.find(after).map_or(0, |bound| bound.end()));

    let subject = capitalized(subject);
    let alone = clause
        .values
        .iter()
        .filter(|reading| !reading.slight && reading.form != Form::Month)
        .count()
        <= 1;
    let own_words = phrase::statement(clause)
        .filter(|_| in_own_words && alone && !mention.proposed && mention.left.is_some());
    let text = own_words.unwrap_or_else(|| {
        Phrase::Pair(&subject, &clause.text[bounded]).say(mention.turn.language)
    });
    let mut fact =
        Fact::new(kind(mention, &subject), &subject, typed.unwrap_or(mention.typed()), &text);
    fact.normalized.clone_from(&value.normalized);
    fact.unit.clone_from(&value.unit);
    if fact.kind == Kind::Amount && fact.unit.is_none() && mention.turn.language == Language::Zh {
        fact.unit = Some("CNY".to_owned());
    }

    let mut claim = Claim::new(mention.turn, fact, mention.source());
    claim.terms = key(&subject);
    let mut measure = mention.measure.clone();
    if claim.fact.kind == Kind::Amount && measure.form == Form::Bare {
        measure.form = Form::Money;
    }
    claim.measure = Some(measure);
    claim.opinion = mention.opinion;
    (claim.tentative, claim.one_of_two) = (mention.turn.says(&TENTATIVE), mention.one_of_two);
    if mention.refused {
        claim.standing = Standing::Rejected;
    } else if mention.proposed {
        (claim.standing, claim.only_floated) = (Standing::Proposed, true);
    }
    claim
}

/// A number with no currency or measure word is money unless its subject is counted.
fn kind(mention: &Mention, subject: &str) -> Kind {
    let subject = subject.to_ascii_lowercase();
    match mention.reading.form {
        Form::Scaled if COUNTED.is_match(&subject) && !MONEY.is_match(&subject) => Kind::Metric,
        Form::Bare if MONEY.is_match(&subject) && !COUNTED.is_match(&subject) => Kind::Amount,
        Form::Bare
            if mention.turn.clauses[0].values.is_empty()
                && MONEY.is_match(&mention.turn.clauses[0].shape) =>
        {
            Kind::Amount
        }
        _ => mention.reading.value.kind,
    }
}

/// A new value for an earlier claim's subject.
pub fn successor<'a>(mention: &Mention<'a>, earlier: &Claim) -> Claim<'a> {
    let mut claim = claim(mention, &earlier.fact.subject, earlier.terms.within(&mention.terms));
    claim.context = Terms::union([&claim.context, &earlier.terms]);
    let Some((measure, old)) = claim.measure.as_mut().zip(earlier.measure.as_ref()) else {
        return claim;
    };
    measure.role = old.role;
    claim.fact.normalized = measure.adopt_month(old).or(claim.fact.normalized.take());
    if matches!(mention.measure.form, Form::Bare | Form::Scaled) {
        measure.form = mention.measure.form;
        claim.fact.kind = earlier.fact.kind;
        claim.fact.unit.clone_from(&earlier.fact.unit);
        if let Some(number) = measure.adopt(old) {
            claim.fact.normalized = Some(number);
        }
    }
    claim
}

pub fn deadline<'a>(mention: &Mention<'a>, action: &Claim) -> Claim<'a> {
    let Fact { subject, value, .. } = &action.fact;
    let work = if subject.contains(value) && (value.contains(' ') || subject.len() > 24) {
        value
    } else {
        subject
    };
    let mut claim = claim(mention, &Phrase::Deadline(work).say(action.language), false);
    (claim.standing, claim.only_floated, claim.is_deadline) = (Standing::Held, false, true);
    claim
}

pub fn rename(claim: &mut Claim, subject: &str) {
    claim.terms = key(subject);
    claim.fact.subject = capitalized(subject);
    claim.fact.text = Phrase::Pair(&claim.fact.subject, &claim.fact.value).say(claim.language);
}
