//! Questions: they lend their subject to a bare answer, and stay open if none comes.

use super::clause::Clause;
use super::cue::cues;
use super::measure::Measure;
use super::phrase;
use super::reader::Reader;
use super::stance::{SUGGESTS, Stance};
use super::ties::Tie;
use super::turn::Turn;
use super::values::Form;
use super::wording::Phrase;
use super::words::Terms;
use super::work::{self, Work};
use crate::facts::Question;

const OPEN_ASKS: usize = 8;
const ANSWER_TURNS: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Want {
    When,
    HowLong,
    Money,
    Number,
    Who,
    /// A noun and a question mark: 账期呢, "First printing?".
    Topic,
    Other,
}

pub struct Ask<'a> {
    pub turn: &'a Turn<'a>,
    pub at: usize,
    pub want: Want,
    pub subject: Option<String>,
    /// The job that a "who" question offers.
    pub work: Option<Work>,
    pub answered: bool,
    /// Someone replied that they do not know.
    shrugged: bool,
}

cues! {
    WHEN = r"啥时|什么时[候间]|何时|几[号点]|哪天|周几|日期|时间|截止|\b(?:when|when's|what (?:date|time|day)|deadline|ddl|eta|date)\b";
    WHEN_DO_WE = r"\bwhen (?:do|can|will) we (?:\w+ly )?(\w{4,})$";
    HOW_LONG = r"多久|多长|几[天周]|几个[月小]|\bhow long\b";
    MONEY = r"多少钱|什么价|啥价|价格|费用|预算|钱|\b(?:how much|rate|cost|price|budget|damage)\b";
    NUMBER = r"多少|多大|几[个家人位台]|\b(?:how many|how big|numbers?|count)\b";
    /// Argument or chatter in the form of a question.
    RHETORICAL = r"咋办|怎么办|难道|不行吗|不是.*[吗么]|怎么解释|凭什么|为啥|为什么|在吗|有人|谁的|对吧|是吧|来着|谁.{1,4}啊$|
        \b(?:why|right|really|seriously|anyone|anybody|remember|what about|how about|how come|how (?:are|was|is|good|bad))\b";
    YES_OR_NO = r"是不是|有没有|谁|为啥|为什么|^(?:is|was|did|does|why|who)\b";
    SHRUG = r"不知道|不清楚|不确定|没问|还没[定回消]|说不好|待确认|得问|\b(?:no idea|not sure|don't know|dunno|no clue|haven't heard|unclear|good question|no word)\b";
}

impl Ask<'_> {
    pub fn takes(&self, measure: &Measure) -> bool {
        match self.want {
            Want::When => measure.is_date(),
            Want::HowLong => measure.form == Form::Duration,
            Want::Money => measure.is_money() || matches!(measure.form, Form::Bare | Form::Offer),
            Want::Number => !measure.is_date(),
            Want::Who => false,
            Want::Topic => true,
            Want::Other => {
                measure.form != Form::Relative && !YES_OR_NO.is_match(&self.clause().shape)
            }
        }
    }

    pub fn clause(&self) -> &Clause<'_> {
        &self.turn.clauses[self.at]
    }

    /// The question for the brief, if it is about work and nobody dealt with it.
    pub fn left_open(&self, tie: Tie) -> Option<Question> {
        let (clause, language) = (self.clause(), self.turn.language);
        let text = match &self.work {
            _ if self.answered
                || tie < Tie::Apart
                || RHETORICAL.is_match(&clause.shape)
                    && self.work.is_some()
                    && clause.is_chinese() =>
            {
                return None;
            }
            None if tie == Tie::Apart && !self.shrugged => return None,
            Some(work) => Phrase::Unowned(&work.subject).say(language),
            None if RHETORICAL.is_match(&clause.shape) || SUGGESTS.is_match(&clause.shape) => {
                return None;
            }
            None if clause.has_figures() || clause.terms.len() < 2 => return None,
            None => Phrase::Asks(&phrase::statement(clause)?).say(language),
        };
        let sources = vec![self.turn.quote(self.at, self.at)];
        Some(Question { text, facts: Vec::new(), decider: None, sources })
    }
}

impl<'a> Reader<'a> {
    pub fn read_ask(&mut self, turn: &'a Turn<'a>, at: usize) {
        let clause = &turn.clauses[at];
        let work = work::offered(turn, at);
        if !clause.asks && work.is_none() {
            return;
        }
        let wants = [
            (&HOW_LONG, Want::HowLong),
            (&WHEN, Want::When),
            (&MONEY, Want::Money),
            (&NUMBER, Want::Number),
        ];
        let want = match wants.iter().find(|(cue, _)| cue.is_match(&clause.shape)) {
            _ if work.is_some() => Want::Who,
            Some((_, want)) => *want,
            None if phrase::is_only_a_phrase(clause) => Want::Topic,
            None => Want::Other,
        };
        if want == Want::Other && self.ties[turn.index] == Tie::Chatter {
            return;
        }
        let heading =
            || phrase::heading(turn.clauses[..at].last().filter(|before| !before.ends_sentence)?);
        let verb = || WHEN_DO_WE.captures(&clause.shape).map(|found| found[1].to_owned());
        let subject = phrase::first(clause, clause.whole()).or_else(verb).or_else(heading);
        self.asks.push(Ask { turn, at, want, subject, work, answered: false, shrugged: false });
    }

    /// The questions that this turn may be answering, likeliest first.
    pub fn pending(&self, turn: &Turn) -> impl Iterator<Item = (usize, &Ask<'a>)> {
        let (index, replies_to) = (turn.index, turn.replies_to);
        self.asks.iter().enumerate().rev().take(OPEN_ASKS).filter(move |(_, ask)| {
            let age = index - ask.turn.index;
            match replies_to {
                Some(answered) => answered == ask.turn.index,
                None => age <= if ask.answered { 2 } else { ANSWER_TURNS },
            }
        })
    }

    /// A question counts as dealt with on slight evidence: a false open question misleads more
    /// than a missing one.
    pub fn note_answers(&mut self, turn: &Turn) {
        let terms: Terms = turn.terms();
        let shrugs = turn.says(&SHRUG);
        let states = turn.work().next().is_some_and(|(_, clause)| !clause.asks);
        let reacts = self.stance != Stance::Neutral;
        for ask in
            self.asks.iter_mut().rev().take(OPEN_ASKS).filter(|ask| ask.turn.index < turn.index)
        {
            let age = turn.index - ask.turn.index;
            let next =
                age == 1 && turn.replies_to.is_none() || turn.replies_to == Some(ask.turn.index);
            let on_topic = terms.touches(&ask.clause().terms);
            let by_other = ask.turn.speaker != turn.speaker;
            if shrugs && (next || on_topic) {
                ask.shrugged = true;
            } else if ask.work.is_none() && (states || reacts) {
                let replies = by_other && (next || age <= 3) && !ask.shrugged;
                ask.answered |= replies || on_topic && (by_other || !ask.shrugged);
            }
        }
    }
}
