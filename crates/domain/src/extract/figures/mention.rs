//! One value in its clause, with what the words beside it say of it.

use std::ops::Range;

use super::naming::{self, MONEY};
use crate::extract::clause::Clause;
use crate::extract::cue::cues;
use crate::extract::measure::{Measure, Role};
use crate::extract::phrase;
use crate::extract::reasons::OBSTACLE;
use crate::extract::stance::{OPINION, RULES, SUGGESTS};
use crate::extract::turn::Turn;
use crate::extract::values::{Form, Reading};
use crate::extract::words::Terms;
use crate::facts::{Kind, Source};

#[derive(Clone)]
pub struct Mention<'a> {
    pub turn: &'a Turn<'a>,
    pub at: usize,
    pub reading: &'a Reading,
    pub measure: Measure,
    /// The noun phrases before and after it.
    pub left: Option<String>,
    pub right: Option<String>,
    pub terms: Terms,
    pub proposed: bool,
    /// Offered as "A or B".
    pub one_of_two: bool,
    /// Its own message goes on to turn it down.
    pub refused: bool,
    pub opinion: bool,
    /// Put against a value that the speaker says they disagree with.
    pub dissents: bool,
    /// It would hold only if something happened, so it changes nothing that stands.
    pub conditional: bool,
    /// Its message says that something changed.
    pub changes: bool,
    /// Named only as the old or wrong value.
    pub withdrawn: bool,
    /// The same clause goes on to give another value of its sort.
    pub has_successor: bool,
    pub deadline: bool,
}

cues! {
    pub CHANGE = r"改[到成为在]|改了|[推挪延调移][到至成]|推迟|延期|延后|顺延|提前[到至]|往[后前]|换[成到]|(?:放宽|收紧|延长|缩短|提高|降低|增加|减少)[到至为]|变成|[降涨加减砍压缩提增扩][到至成]|调整|更正|纠正|[说看记写算打报]错|
        错了|不对|应该是|其实是|实际|最[新终后]|谈[到下]|重新?[算报核]|漏[了算]|又[加多少来]|那就|只剩|为准|最[快早]|新的?[价报]|不好意思|抱歉|应[为是]|跟着变|优惠|又[谈磨砍降涨问]|[涨降]了|确认了|
        \b(?:mov(?:e|ed|es|ing)|push(?:ed|es|ing)?|slip(?:ped|s|ping)?|bump(?:ed|ing)?|chang(?:e|ed|ing)|revised?|updated?|correction|actually|sorry|typo|
        misread|my bad|i meant?|scratch that|make (?:it|that)|now|instead|(?:up|down) to|dropp?(?:ed)?|cut|rais(?:e|ed)|resched\w+|postponed|delayed|
        brought forward|turns out|final|new|recount\w*|wrong|came (?:back|in|down)|negotiated|discount|(?:up|down) (?:a bit|again)|adds|trimmed|reduced|increased|extended|added|double.?counted|sooner|earlier|later|good catch|earliest|best (?:they|we|i) can|then$)\b";
    OLD_BEFORE = r"(?:不是|而非|原[来定先本价计][划]?[是的说定]*|之前[说是的定报]+|本来[是说定]*|以为[是有]?|别[按用写]|\b(?:not|instead of|rather than|was|originally|previously|
        i had|i thought(?: it was)?|forget|ignore|scratch|(?:up|down) from)(?: the| on)?)[ (（]*$";
    OLD_AFTER = r"^ ?(?:那个|的)?(?:作废|不算|取消|是错|是旧|不对|不行|来不及|赶不上|肯定不|(?:is|was) (?:wrong|off|out|gone|old|a typo)|(?:won't|doesn't) work)";
    FROM = r"(?:从|由|\bfrom) ?$";
    CHANGED_TO = r"^ ?(?:[改推挪延调换变移砍缩]|提前|顺延)|^ ?(?:->|→)";
    GROWS_TO = r"^ ?(?:[提涨升增降减压加做拉]\S{0,2}[到至]|(?:up |down )?to\b)";
    pub TARGET = r"目标|指标|力争|要[做达]到|冲[到刺]|希望.{0,6}到|\b(?:i'd like|target|goal|aim(?:ing)?|kpi|quota)\b";
    pub PAST = r"去年|往年|前年|上[一个]?(?:次|届|期|回|季度?|月|年|批)|同期|现在这|现有|隔壁|周边|市面|市场价|别人|别的|别家|竞品|对手|同行|\b(?:last (?:year|time|quarter|month|season|round)|previous|(?:the old|current) (?:one|price|rate|supplier|vendor|\w+ (?:is|was))|competitors?|the other)\b";
    ROUGH = r"粗|估|开价|计划|预计|大概|大约|左右|差不多|初步|暂[定按]|先[按定]|争取|好像|听说|\b(?:about|around|roughly|approx|ish|estimate|ballpark|guess|maybe|pencil\w*|tentative\w*|starting point|so far)\b|~";
    DEADLINE_BEFORE = r"(?:最[晚迟]|截止[到是]?|\b(?:by|before|due|due on|no later than)(?: the)?) ?$";
    DEADLINE_AFTER = r"^ ?(?:[之以]?前|[之以]?内|截止|下班前|给[我你到]|交)";
    /// A step up or down from a value, which is no value of the subject.
    DIFFERENCE = r"(?:[多少差超省晚早贵][了花]?|便宜了?|往[后前]|推迟|延期|提前|\b(?:extra|another|saves?|saving|over by)) ?$";
    DIFFERENCE_AFTER = r"^不[能去来]|^ (?:more|less|(?:over|under)(?:$| budget)|late|early|ago|cheaper|extra|short|behind)\b";
    OR = r"^ ?(?:or|或者?|还是)(?: the)? ?$";
    DISMISSED = r"(?:\bpass|算了|不考虑|太贵了?|no thanks)$";
    PART_OF = r"^其中(..+?)的?(?:有|是|占|为|约)* ?$";
    PRONOUN = r"\b(?:it|them)\b";
    TOLD_OF_PEOPLE = r"^(?:(?:and|so|but|ok|then) )*(?:i|we|they|he|she|you|it|that|let)(?:'s|'ll|'re|'ve|'d)?\b|
        \b(?:can|replied|says|said|offered)\b|那就是? ?$|同意|答应";
    /// Names where a figure comes from, and not what it is.
    ACCORDING_TO = r"^[按照据][^ ]{2,4}(?:是|来|算|上)+ ?$";
    MOVES_IT = r" (?:it|them|that)(?: up| down| back)? (?:to|by|for|at) $";
    /// Word from outside, which usually revises something.
    NEWS = r"来电|回[电函话复]|刚[说通回接看和跟问]|批复|松口|答应|^then we|\b(?:just (?:called|emailed|heard|in)|rang|replied|(?:got|heard) back|bad news|heads up)\b";
    HEARSAY = r"听说|据说|\b(?:rumou?r|supposedly|(?:that|it)(?:['’]d| would))\b";
    COMPARED_WITH = r"\b(?:vs|versus|compared (?:to|with)|against) ?$";
    /// "90 days is 27k" restates one value by another.
    EQUATES = r"^ (?:is|are|means|=)(?: (?:almost|about|nearly|like))? $";
    CONDITION = r"<figure>的话|^(?:如果|要是|万一|假如|假设)|^(?:if|unless|imagine|suppose|even)\b";
    RESTORES = r"改回|还是[按用]|恢复|换回|维持|\b(?:back to|revert|stick with|keep|after all)\b";
    /// What follows the value is its own phrase only when it comes straight after.
    ATTACHED = r"^(?: ?(?:[之以]?[前后内]|的|是|为|要|就|正式|当天|必须|得|才|能|开始|左右|用[于在来]|给|做)* ?| (?:for|on|of|in|is|is for|as|to) (?:the |our |a )?)$";
}

pub fn all<'a>(turn: &'a Turn<'a>, at: usize) -> Vec<Mention<'a>> {
    let clause = &turn.clauses[at];
    if CONDITION.is_match(&clause.shape) && clause.values.iter().all(|r| r.form != Form::Percent) {
        return Vec::new();
    }
    // A month or a day beside a figure says whose figure it is.
    let has_number = clause.values.iter().any(|r| r.value.kind != Kind::Date && !r.slight);
    let labels =
        |reading: &Reading| has_number && matches!(reading.form, Form::Month | Form::Relative);
    let readings: Vec<_> = clause.values.iter().filter(|reading| !labels(reading)).collect();
    let mut mentions: Vec<Mention> = Vec::new();
    for (position, reading) in readings.iter().enumerate() {
        let firm = |other: &&&Reading| !other.slight;
        let start =
            readings[..position].iter().rfind(firm).map_or(0, |before| before.value.span.end);
        let next = readings[position + 1..].iter().find(firm);
        let end = next.map_or(clause.text.len(), |after| after.value.span.start);
        let mut mention = read(turn, at, reading, start..end);
        mention.has_successor = next.is_some_and(|next| next.value.kind == reading.value.kind);
        let before = &clause.shape[start..reading.value.span.start];
        let after = &clause.shape[reading.value.span.end..end];
        let grows = GROWS_TO.is_match(after) && mention.has_successor;
        let is_trend = grows
            && reading.value.kind != Kind::Date
            && (reading.form == Form::Percent || TARGET.is_match(&clause.shape));
        mention.withdrawn = OLD_BEFORE.is_match(before)
            && !clause.asks
            && (mention.has_successor
                || !before.trim_end().ends_with("was")
                || mention.left.is_none())
            || OLD_AFTER.is_match(after)
            || mention.has_successor && CHANGED_TO.is_match(after)
            || grows
                && FROM.is_match(before)
                && !is_trend
                && (mention.changes || reading.value.kind != Kind::Date);
        if is_trend {
            mention.measure.role = Role::Past;
        }
        if let Some(previous) =
            mentions.last().filter(|previous| previous.has_successor && mention.left.is_none())
            && (previous.withdrawn || mention.one_of_two || previous.measure.role == Role::Past)
        {
            mention.left.clone_from(&previous.left);
            mention.terms = previous.terms.clone();
        }
        let difference = DIFFERENCE.is_match(before)
            && !before.ends_with("最多")
            && !before.ends_with("至少")
            && !before.ends_with("差不多")
            && !before.contains('最');
        let restates = start > 0 && EQUATES.is_match(before);
        if !(difference || DIFFERENCE_AFTER.is_match(after) || restates) {
            mentions.push(mention);
        }
    }
    mentions
}

/// `reach` runs from the previous value to the next.
fn read<'a>(
    turn: &'a Turn<'a>,
    at: usize,
    reading: &'a Reading,
    reach: Range<usize>,
) -> Mention<'a> {
    let clause = &turn.clauses[at];
    let span = &reading.value.span;
    let (before, after) =
        (&clause.shape[reach.start..span.start], &clause.shape[span.end..reach.end]);
    let month = clause.values.iter().find(|label| {
        label.form == Form::Month
            && reach.start <= label.value.span.start
            && label.value.span.end <= span.start
    });
    let part = PART_OF.captures(before).and_then(|found| found.get(1));
    let part = part.and_then(|part| phrase::tidy(&clause.text[reach.start..][part.range()]));
    let left = match (month, part.or_else(|| phrase::last(clause, reach.start..span.start))) {
        (Some(month), left) => {
            Some(clause.text[month.value.span.clone()].to_owned() + &left.unwrap_or_default())
        }
        (None, left) => left,
    };
    // In "the printer put it up to $900", the printer is not what costs $900.
    let left = left.filter(|_| !MOVES_IT.is_match(before) && !ACCORDING_TO.is_match(before));
    // Between two values, a phrase belongs to the one that has none before it.
    let leads_next = reach.end < clause.text.len() && left.is_some();
    let right = phrase::first_span(clause, span.end..reach.end)
        .filter(|phrase| {
            let dates_verb =
                reading.value.kind == Kind::Date && clause.is_chinese() && left.is_none();
            !leads_next && (dates_verb || ATTACHED.is_match(&clause.shape[span.end..phrase.start]))
        })
        .and_then(|phrase| phrase::tidy(&clause.text[phrase]));
    let role = match () {
        () if PAST.is_match(&clause.shape[reach.clone()]) && !before.contains('按')
            || COMPARED_WITH.is_match(before) =>
        {
            Role::Past
        }
        () if TARGET.is_match(&clause.shape) && reading.value.kind != Kind::Date => Role::Target,
        () => Role::Plain,
    };
    let typed = &clause.text[span.clone()];
    // What follows a suggestion in its message is part of the pitch.
    let pitched = turn.clauses[..=at].iter().rev().take(3).enumerate().any(|(back, earlier)| {
        let runs_on = back == 1 && !earlier.ends_sentence;
        let unnamed = left.is_none() || TOLD_OF_PEOPLE.is_match(before);
        SUGGESTS.is_match(&earlier.shape)
            && (back == 0 || runs_on || unnamed && !earlier.has_figures())
    });
    let tagged = turn.clauses.get(at + 1).is_some_and(|next| {
        !clause.ends_sentence
            && next.asks
            && next.terms.len() <= 1
            && next.values.is_empty()
            && SUGGESTS.is_match(&next.shape)
    });
    let one_of_two = reach.start > 0 && OR.is_match(before)
        || reach.end < clause.text.len() && OR.is_match(after);
    let mut mention = Mention {
        turn,
        at,
        reading,
        measure: Measure::new(reading, typed, role, ROUGH.is_match(&clause.shape)),
        left,
        right,
        terms: Terms::default(),
        proposed: clause.asks || one_of_two || HEARSAY.is_match(before) || pitched || tagged,
        one_of_two,
        refused: turn.clauses[at..].iter().take(2).any(|clause| DISMISSED.is_match(&clause.shape)),
        opinion: OPINION.is_match(&clause.shape),
        dissents: false,
        conditional: false,
        changes: turn.says(&CHANGE) || turn.says(&NEWS),
        withdrawn: false,
        has_successor: false,
        deadline: DEADLINE_BEFORE.is_match(before) || DEADLINE_AFTER.is_match(after),
    };
    let named = [mention.subject(), mention.counted().map(str::to_owned)];
    mention.terms = Terms::union(&named.map(|phrase| naming::key(&phrase.unwrap_or_default())));
    mention
}

impl<'a> Mention<'a> {
    pub fn clause(&self) -> &'a Clause<'a> {
        &self.turn.clauses[self.at]
    }

    pub fn typed(&self) -> &'a str {
        &self.clause().text[self.reading.value.span.clone()]
    }

    pub fn source(&self) -> Source {
        self.turn.quote(self.at, self.at)
    }

    /// The noun that an English number counts.
    pub fn counted(&self) -> Option<&'a str> {
        let unit =
            self.reading.value.unit.as_ref().filter(|unit| unit.is_ascii() && unit.len() > 3)?;
        let typed = self.typed();
        typed
            .get(typed.len().checked_sub(unit.len())?..)
            .filter(|_| self.reading.form == Form::Count)
    }

    /// What the clause itself says the value is about.
    pub fn subject(&self) -> Option<String> {
        let short = |phrase: &str| phrase.chars().count() <= 4;
        match (self.left.as_deref(), self.right.as_deref()) {
            (Some(left), Some(right)) if naming::is_bare_attribute(left) && !left.is_ascii() => {
                Some(format!("{right}{left}"))
            }
            // Chinese puts a date between the thing and its verb, and a count before its noun.
            (Some(left), Some(right))
                if !right.is_ascii()
                    && short(right)
                    && left.len() <= 18
                    && (self.measure.is_date()
                        || self.reading.form == Form::Count
                        || MONEY.is_match(right) && !MONEY.is_match(left)) =>
            {
                Some(format!("{left}{right}"))
            }
            (left, right) => left.or(self.counted()).or(right).map(str::to_owned),
        }
    }

    /// A noun of its own clause is its subject. What follows "we" is a verb or its object,
    /// and what comes before "can" or "says" is a party.
    pub fn is_named(&self) -> bool {
        let before = &self.clause().shape[..self.reading.value.span.start];
        self.left.is_some() && !TOLD_OF_PEOPLE.is_match(before)
    }

    /// Its own clause says that it is wrong or will not do, and not merely what it once was.
    pub fn is_blamed(&self) -> bool {
        let (shape, span) = (&self.clause().shape, &self.reading.value.span);
        OLD_AFTER.is_match(&shape[span.end..])
            || self.withdrawn && !shape[..span.start].trim_end().ends_with("was")
    }

    pub fn is_past(&self) -> bool {
        let today = self.turn.message.time.map(|time| time.date().to_string());
        self.reading.value.normalized.as_ref().zip(today).is_some_and(|(day, today)| *day < today)
    }

    /// A date that its clause, or the next, finds fault with.
    pub fn is_troubled(&self) -> bool {
        let next = self.turn.clauses.get(self.at + 1).filter(|next| next.values.is_empty());
        self.measure.is_date()
            && next
                .into_iter()
                .chain([self.clause()])
                .any(|clause| OBSTACLE.is_match(&clause.shape))
    }

    /// Its clause speaks of "it" or "them", so its subject was named before.
    pub fn refers_back(&self) -> bool {
        PRONOUN.is_match(&self.clause().shape[..self.reading.value.span.start])
    }

    /// Brings an old value back on purpose.
    pub fn restores(&self) -> bool {
        RESTORES.is_match(&self.clause().shape)
            || RULES.is_match(&self.clause().shape) && !self.is_aside()
    }

    /// Speaks of the value without standing for it: "the 80 was without tax".
    pub fn is_aside(&self) -> bool {
        self.changes && !RULES.is_match(&self.clause().shape) || self.measure.role == Role::Past
    }
}
