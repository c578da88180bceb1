//! Decisions that are no figure: things chosen, proposed, argued for or ruled out.

use std::ops::Range;

use super::asks::Want;
use super::clause::Clause;
use super::contests::Heat;
use super::cue::cues;
use super::ledger::{Claim, ClaimId, Standing};
use super::reader::Reader;
use super::stance::{DEFERS, REJECTS, Stance};
use super::turn::Turn;
use super::wording::{Phrase, capitalized};
use super::words::Terms;
use super::{phrase, reasons};
use crate::facts::{Fact, Kind};

const RIVAL_TURNS: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Force {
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
    PROPOSAL = r"^(?:那|我们|咱们?)*(?:要不|不如|建议|提议|可以考虑|能不能)(?:要|干脆|就|我们|咱们?|直接|也|用|做|选|搞)*|[放用选在去](?<tail>[^ ]{2,12}(?:怎么样|咋样|如何|行不行?|行吗|可以吗))|
        \b(?:how about|what about|what if we|why not|why don't we|should we|shall we|could we|we could|i was thinking|thinking)(?: of| about| just)?(?: use| do| go with| try)?\b";
    RULED_OUT = r"(?:先|暂时?|这[期次版]|就|都|也)*(?<zh>不[做搞办加]了?|不考虑了?|砍掉|取消了?)$|\b(?<en>out of scope|off the table|cancelled|canceled|dropped)$";
    NO_CHOICE = r"^[^ ]?[了不没]|^(?:可以|可能|[能会挺很太还有])|^ ?(?:<when>|<figure>|<who>|[我你他这那它]|(?:that|this|it|you|i|we|not)\b)";
    THIS_TIME = r"^这[次期回版](?:应该|还是|得|要)*";
    WHICH = r"哪|什么|啥|还是|\b(?:which|where|what|or)\b";
    IT_IS = r" it is(?: then)?$|^(?<short>[a-z-]+(?: [a-z-]+){0,2}) then$";
}

impl<'a> Reader<'a> {
    /// Returns whether the clause states or proposes a decision.
    pub fn read_choice(&mut self, turn: &'a Turn<'a>, at: usize, has_figure: bool) -> bool {
        let clause = &turn.clauses[at];
        if DEFERS.is_match(&clause.shape) || self.read_ruled_out(turn, at) {
            return true;
        }
        let Some((force, subject, value)) =
            parse(clause).or_else(|| floated(clause)).filter(|_| !has_figure)
        else {
            return false;
        };
        let terms = Terms::of(&clause.text[value.clone()]);
        if let Some(same) = self.same_choice(&terms) {
            self.restate(turn, at, same, force, subject);
            return true;
        }
        let rival = self.rival_choice(turn, subject.as_deref(), force);
        let asked = self.pending(turn).find(|(_, ask)| {
            matches!(ask.want, Want::Other | Want::Topic)
                && ask.turn.index < turn.index
                && WHICH.is_match(&ask.turn.clauses[ask.at].shape)
        });
        let asked = asked.and_then(|(_, ask)| ask.subject.clone());
        let answers = asked.is_some()
            || rival.is_some_and(|id| self.ledger[id].standing == Standing::Rejected)
            || turn.says(&REJECTS);
        if force == Force::Named
            || force == Force::Told && (!answers || value.end + " then".len() < clause.text.len())
        {
            return false;
        }
        let inherited = rival.map(|id| self.ledger[id].fact.subject.clone());
        let in_own_words = subject.is_some() && force == Force::Decided;
        let subject = subject.or(asked).or(inherited).or_else(|| {
            phrase::heading(&turn.clauses[at.checked_sub(1)?]).filter(|_| !turn.says(&REJECTS))
        });
        let mut claim = decision(turn, at, subject.as_deref(), value);
        if let Some(statement) = phrase::statement(clause).filter(|_| in_own_words) {
            claim.fact.text = statement;
        }
        (claim.opinion, claim.rival, claim.standing) =
            (force == Force::Opinion, rival, Standing::Proposed);
        let id = self.ledger.add(claim);
        match (force, rival) {
            (Force::Decided | Force::Told, _) => self.decide(turn, at, id),
            (Force::Opinion, Some(rival))
                if self.ledger[rival].speaker != turn.speaker && self.ledger[rival].is_live() =>
            {
                self.open_contest(rival, id, Heat::Quiet)
            }
            _ => {}
        }
        true
    }

    fn decide(&mut self, turn: &Turn, at: usize, id: ClaimId) {
        let contest = self.contest_of(id).or_else(|| self.contest_of(self.ledger[id].rival?));
        self.ledger.accept(id);
        if let Some(contest) = contest {
            self.settle(contest, id);
        }
        if self.ledger[id].turn == turn.index {
            reasons::attach(&mut self.ledger[id].fact, turn, at);
        }
    }

    fn same_choice(&self, value: &Terms) -> Option<ClaimId> {
        let mut choices =
            self.ledger.recent().filter(|(_, claim)| claim.fact.kind == Kind::Decision);
        let same = choices.find(|(_, claim)| {
            let other = Terms::of(&claim.fact.value);
            value.within(&other) || other.within(value)
        });
        same.map(|(id, _)| id)
    }

    fn restate(
        &mut self,
        turn: &Turn,
        at: usize,
        id: ClaimId,
        force: Force,
        subject: Option<String>,
    ) {
        self.ledger.confirm(id, turn, turn.quote(at, at));
        match (force, self.contest_of(id)) {
            (Force::Decided | Force::Told | Force::Named, _) => {
                if let Some(subject) = subject {
                    super::figures::rename(&mut self.ledger[id], &subject);
                }
                self.decide(turn, at, id);
            }
            (Force::Opinion, Some(contest)) => self.argue(contest, turn),
            _ => {}
        }
    }

    /// The choice with the same subject, or the one just put forward.
    fn rival_choice(&self, turn: &Turn, subject: Option<&str>, force: Force) -> Option<ClaimId> {
        let terms = Terms::of(subject.unwrap_or_default());
        let mut choices = self.ledger.about(Kind::Decision, &terms).filter(|(id, claim)| {
            claim.fact.kind == Kind::Decision
                && claim.standing != Standing::Superseded
                && claim.turn < turn.index
                && !self.is_shortlisted(*id)
        });
        let rival = choices.find(|(_, claim)| {
            let nearby =
                turn.index - claim.touched <= RIVAL_TURNS && claim.standing != Standing::Held;
            let opposed = force == Force::Opinion && claim.speaker != turn.speaker;
            terms.within(&claim.terms) || nearby && (terms.is_empty() || opposed)
        });
        rival.map(|(id, _)| id)
    }

    /// "付费的不做", or a plain 不做 in answer to a question.
    fn read_ruled_out(&mut self, turn: &'a Turn<'a>, at: usize) -> bool {
        let clause = &turn.clauses[at];
        let Some(found) =
            RULED_OUT.captures(&clause.shape).filter(|_| !clause.asks && !clause.has_figures())
        else {
            return false;
        };
        let Some((cue, verdict)) = found.get(0).zip(found.name("zh").or(found.name("en"))) else {
            return false;
        };
        let local = phrase::last(clause, 0..cue.start());
        let proposal = self.ledger.recent().find(|(_, claim)| {
            let named = local
                .as_ref()
                .is_none_or(|local| Terms::of(local).touches(&Terms::of(&claim.fact.value)));
            claim.fact.kind == Kind::Decision
                && claim.standing != Standing::Superseded
                && turn.index - claim.touched <= RIVAL_TURNS
                && named
                && (local.is_some() || claim.standing == Standing::Rejected)
        });
        let (refused, proposed) =
            proposal.map(|(id, claim)| (id, claim.fact.value.clone())).unzip();
        let asked = self
            .pending(turn)
            .next()
            .filter(|_| self.stance == Stance::Rejects)
            .and_then(|(_, ask)| ask.subject.clone());
        let Some(subject) = proposed.or(local).or(asked) else { return false };
        if let Some(refused) = refused {
            self.ledger[refused].standing = Standing::Rejected;
        }
        let mut claim = decision(turn, at, Some(&subject), verdict.range());
        reasons::attach(&mut claim.fact, turn, at);
        self.ledger.add(claim);
        true
    }
}

/// How firmly the clause puts a choice, the subject that it names, and the thing chosen.
fn parse(clause: &Clause) -> Option<(Force, Option<String>, Range<usize>)> {
    let shape = clause.shape.as_str();
    if let Some(found) = IT_IS.captures(shape).filter(|_| !clause.asks) {
        let (force, end) = found
            .name("short")
            .map_or((Force::Decided, found.get(0)?.start()), |name| (Force::Told, name.end()));
        return Some((force, None, phrase::first_span(clause, 0..end)?));
    }
    let proposal = || {
        let found = PROPOSAL.captures(shape)?;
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

/// A name and a question mark, such as "Midnight Garden?".
fn floated(clause: &Clause) -> Option<(Force, Option<String>, Range<usize>)> {
    let name = phrase::first_span(clause, clause.whole())
        .filter(|name| clause.asks && *name == phrase::trimmed(clause))?;
    let words = || clause.text[name.clone()].split(' ');
    (words().count() > 1 && words().all(|word| word.starts_with(char::is_uppercase))).then_some((
        Force::Proposal,
        None,
        name,
    ))
}

pub fn decision<'a>(
    turn: &Turn<'a>,
    at: usize,
    subject: Option<&str>,
    value: Range<usize>,
) -> Claim<'a> {
    let value = phrase::clipped(&turn.clauses[at].text[value]);
    let subject = subject.map_or_else(|| Phrase::Choice.say(turn.language), capitalized);
    let text = Phrase::Pair(&subject, value).say(turn.language);
    Claim::new(turn, Fact::new(Kind::Decision, &subject, value, &text), turn.quote(at, at))
}
