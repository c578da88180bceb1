//! Requirements and risks, kept only where the clause says them in full.

use super::cue::cues;
use super::ledger::Claim;
use super::phrase;
use super::reader::Reader;
use super::turn::Turn;
use super::wording::capitalized;
use crate::facts::{Fact, Kind};

cues! {
    pub(super) REQUIREMENT = r"必须|务必|不得|禁止|严禁|一律|一定要|不允许|不准|要求|都[要得]|不能[少省用有超低带放]|
        \b(?:must(?: not)?|(?:has|have|needs?) to (?:be|have|include|stay|meet|carry|show)|(?:is|are) (?:required|mandatory|not allowed|non-negotiable)|requires?)\b";
    pub(super) RISK = r"(?:最大的|主要|有个|还有个)?(?:风险|隐患)(?:点?是|在于|[:：])?|我?(?:比较|有点|最)?担心的?是?|就怕|万一|恐怕|可能会?(?:延|来不及|赶不上|不够|缺|断|超|影响|被)|
        \b(?:(?:the |one |main |biggest |big |only )*(?:risk|concern|worry|blocker)(?: here)?(?: is that| is|:)|(?:i'm )?(?:worried|concerned|nervous)(?: about| that)?|at risk|
        (?:might|may|could) (?:slip|not|be late|delay|fail|run out|miss|break))\b";
    /// Words of obligation that are as common in chatter.
    EVERYDAY = r"都[要得]|一定要";
    EFFECT = r"影响|导致|造成|耽误|拖|.不[完了上住动]";
    NO_RISK = r"[没无不别][有啥用]?(?:风险|担心)|\b(?:no|not|don't) ";
    INTRODUCES = r"风险|隐患|担心|就怕|risk(?: here)?(?: is|:)|concern|worr|blocker|nervous";
}

impl<'a> Reader<'a> {
    pub fn read_note(&mut self, turn: &'a Turn<'a>, at: usize) {
        let clause = &turn.clauses[at];
        let risk = RISK.find(&clause.shape).filter(|cue| {
            !NO_RISK.is_match(&clause.shape[..cue.end()]) || !INTRODUCES.is_match(cue.as_str())
        });
        let (kind, cue) = match (risk, REQUIREMENT.find(&clause.shape)) {
            _ if clause.asks || clause.terms.len() < 2 => return,
            (Some(cue), _) => (Kind::Risk, cue),
            (_, Some(cue)) => (Kind::Requirement, cue),
            _ => return,
        };
        let mut said = phrase::trimmed(clause);
        if INTRODUCES.is_match(cue.as_str()) && cue.start() <= said.start && cue.end() < said.end {
            said.start = said.end - clause.shape[cue.end()..said.end].trim_start().len();
        }
        let subject = phrase::last(clause, 0..cue.start()).or_else(|| {
            let effect = EFFECT.find(&clause.shape[cue.end()..]).filter(|verb| verb.start() > 0);
            phrase::first(
                clause,
                cue.end()..effect.map_or(clause.text.len(), |verb| cue.end() + verb.start()),
            )
        });
        let Some(subject) = subject.filter(|_| phrase::stands_alone(clause, said.clone())) else {
            return;
        };
        let text = &clause.text[said];
        let fact =
            Fact::new(kind, &capitalized(&subject), phrase::clipped(text), &capitalized(text));
        let mut claim = Claim::new(turn, fact, turn.quote(at, at));
        claim.tentative = EVERYDAY.is_match(cue.as_str());
        let repeated = self
            .ledger
            .about(kind, &claim.terms)
            .find(|(_, other)| other.fact.kind == kind && other.fact.text == claim.fact.text);
        match repeated.map(|(id, _)| id) {
            Some(id) => self.ledger.confirm(id, turn, turn.quote(at, at)),
            None => {
                claim.opinion = kind == Kind::Requirement;
                self.ledger.add(claim);
            }
        }
    }
}
