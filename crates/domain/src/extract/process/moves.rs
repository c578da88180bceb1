//! The clauses of a telling as steps, checks and conditions.

use crate::extract::clause::Clause;
use crate::extract::cue::cues;
use crate::extract::phrase;
use crate::extract::wording::capitalized;

pub enum Move {
    Step(String),
    /// A step that asks something.
    Check(String),
    /// What follows happens in this case only.
    Case(Case),
    /// The cases are over, and what follows happens in all of them.
    Join,
    /// Returns to the earlier step that these words name.
    Back(String),
}

pub struct Case {
    /// Empty for "otherwise" and for a bare yes or no.
    pub condition: String,
    pub negative: bool,
}

cues! {
    SEPARATOR = r" ?(?:->|→|=>|➡|＞| > |、) ?|然后|接着|随后|(?:之后|以后|完后|后)(?:再|就|才能?)?|再|\b(?:and then|then|after that|followed by)\b";
    LEAD = r"^(?:[ :：\-]|\d[.、)）]|第[一二三四五六]步是?|首先|最后|先|再|就|才能?|都会?|则|直接|统一|那|还|的|由|
        (?:and|so|first|next|finally|lastly|we|they|you|it|it's|just|gets?|goes to|go to|does|do|there's|a|an|the|will|is|straight to)\b)+";
    TAIL = r"(?:[ 了吧啊哈呀]|就行|即可|就好|不用.*| first| and)+$";
    JOINS = r"^(?:最后|最终|不管|无论|(?:and )?(?:finally|lastly|either way|in both cases)\b)";
    CHECK = r"是不是|有没有|是否|要不要|能不能|\b(?:checks?|sees?|asks?|decides?) (?:if|whether)\b";
    CHINESE_CASE = r"^(?:(?:如果|要是|若|假如)(?<if>.+?)(?:的话|就|则|$)|(?<else>否则|不然|其[他余]的?)|
        (?<outcome>(?:[^ ]{0,9}?)(?:不?合格|不?通过|没问题|有问题|不?达标|没过|不过|过了|不行|失败|成功|异常|正常))(?:的话|了?就|了?再|的|则|都|直接|了)?|
        (?<bound>[^ ]{0,9}(?:以[内上下]|(?:[低高大小多少]于|超过)[^ 的就]{1,9}))(?:的话|的|就)?|(?<sort>(?:没有?|有|不|未)[^ 的]{1,5})的|(?<short>[^ 先]{1,8}?)(?:的话|就))";
    ENGLISH_CASE = r"^(?:and |but )?(?:(?<else>otherwise|if not|else|everyone else|anything else|the rest)\b|(?<yes>if so|if yes)\b|
        if (?:it|they) (?<verb>pass(?:es)?|match(?:es)?|fails?|works?|agrees?|accepts?|bounces?)\b|
        (?:if|when|unless) (?:it's |it is |it |they're |they |there's )?(?<if>.+?)(?: (?:then|we|they|you|it's|it (?:goes|gets|is|moves)|goes|go|send)\b|$))";
    /// Two ways in one clause, with no "if".
    SPLIT = r"^(?:then )?(?<some>[a-z ]+?) (?:gets?|do|does|go to|goes to) (?<theirs>.+) and (?:(?:every|any)(?:one|thing) else|the rest|others) (?<others>.+)";
    NEGATIVE = r"[不没未无]|失败|异常|有问题|\b(?:not|no|fails?|failed|rejected|skip|isn't|doesn't|don't)\b";
    BARE_ANSWER = r"^(?:是|有|要|能|不是|没有?|不要?|不能)$";
    RETURNS = r"退回|打回|驳回|返回|回到|重新|返工|重[做来测填提]|^回|\b(?:back|again|redo|resubmit\w*|retry|repeat|start over)\b";
    /// Finishing a step is no condition.
    DONE = r"完|好|后$";
    PASSED = r"^(?:过|好|完|行)了$";
    REMARK = r"^(?:一般|大概|这样|就这|整个|全程|注意|别|不能|不要)|^(?:that's|simple|easy|takes|usually|no exceptions|a no)\b";
}

/// Each part is a clause and the byte at which to start in it.
pub fn read<'a>(parts: impl Iterator<Item = (&'a Clause<'a>, usize)>, speaker: &str) -> Vec<Move> {
    let mut moves = Vec::new();
    for (clause, start) in parts {
        let rest = &clause.text[start..];
        let low = rest.to_ascii_lowercase();
        if clause.asks && !CHECK.is_match(&low) && !low.contains('哪') || REMARK.is_match(&low) {
            continue;
        }
        if let Some(split) = SPLIT.captures(&low) {
            let part = |name| split.name(name).map_or("", |part| &rest[part.range()]);
            moves.push(Move::Case(Case { condition: part("some").to_owned(), negative: false }));
            moves.extend(step(part("theirs"), speaker));
            moves.push(Move::Case(Case { condition: String::new(), negative: true }));
            moves.extend(step(part("others"), speaker));
            continue;
        }
        let after_step = !matches!(moves.last(), Some(Move::Case(_)));
        let goes_on =
            SEPARATOR.find(&low).is_some_and(|cue| low[..cue.start()].chars().count() <= 2);
        if JOINS.is_match(&low) || goes_on && after_step && case(rest, &low).is_none() {
            moves.push(Move::Join);
        }
        let mut from = 0;
        let cuts = SEPARATOR
            .find_iter(&low)
            .map(|cut| cut.range())
            .filter(|cut| !inside_word(&low, cut.clone()));
        for cut in cuts.chain(std::iter::once(low.len()..low.len())) {
            // The 过了 of 过了再… only says that the step before is over.
            if cut.start < low.len() && PASSED.is_match(&low[from..cut.start]) {
                from = cut.end;
                continue;
            }
            if let Some((case, end)) = case(&rest[from..cut.start], &low[from..cut.start]) {
                moves.push(Move::Case(case));
                from += end;
            }
            moves.extend(step(&rest[from..cut.start], speaker));
            from = cut.end;
        }
        if clause.ends_sentence {
            moves.push(Move::Join);
        }
    }
    moves
}

/// 后 in 售后 or 后台, and 再 in 再生.
fn inside_word(text: &str, cut: std::ops::Range<usize>) -> bool {
    text[..cut.start].ends_with(['售', '最', '前', '会', '课', '术'])
        || text[cut.end..].starts_with(['台', '端', '勤', '厨', '期', '续', '生'])
}

fn case(text: &str, low: &str) -> Option<(Case, usize)> {
    let found = ENGLISH_CASE.captures(low).or_else(|| CHINESE_CASE.captures(low))?;
    let condition = found.iter().skip(1).flatten().next()?;
    if found.name("short").is_some() && DONE.is_match(condition.as_str())
        || CHECK.is_match(low) && found.name("if").is_none()
    {
        return None;
    }
    let rest = &low[found.get(0)?.end()..];
    if found.name("outcome").is_some() && rest.starts_with(['后', '的', '率', '品', '单']) {
        return None;
    }
    let otherwise = found.name("else").is_some();
    let unnamed =
        otherwise || found.name("yes").is_some() || BARE_ANSWER.is_match(condition.as_str());
    let case = Case {
        condition: if unnamed {
            String::new()
        } else {
            phrase::clipped(&text[condition.range()]).to_owned()
        },
        negative: otherwise || NEGATIVE.is_match(condition.as_str()),
    };
    Some((case, if low.is_ascii() { condition.end() } else { found.get(0)?.end() }))
}

fn step(text: &str, speaker: &str) -> Option<Move> {
    let low = text.to_ascii_lowercase();
    let start = LEAD.find(&low).map_or(0, |lead| lead.end());
    let end = TAIL.find(&low[start..]).map_or(low.len(), |tail| start + tail.start());
    let label = text[start..end]
        .replace("我们", "")
        .replace("到我这", "交我")
        .replace("我这", "我")
        .replace('我', speaker)
        .replace(['先', '你'], "");
    let label = label.trim();
    let first_part =
        label.split_once(" and ").filter(|_| phrase::clipped(label).len() < label.len());
    let label = capitalized(phrase::clipped(first_part.map_or(label, |(part, _)| part)));
    match () {
        () if label.chars().count() < 2 || label.contains('[') => None,
        () if RETURNS.is_match(&low) => Some(Move::Back(label)),
        () if CHECK.is_match(&low) => Some(Move::Check(label)),
        () => Some(Move::Step(label)),
    }
}
