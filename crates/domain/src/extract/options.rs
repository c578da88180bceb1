//! A shortlist of vendors or designs, from which one is picked by name, price or position.

use super::choices::decision;
use super::clause::Clause;
use super::cue::cues;
use super::figures::rename;
use super::ledger::{ClaimId, Standing};
use super::phrase;
use super::reader::Reader;
use super::stance::{DEFERS, OPINION, REJECTS, Stance};
use super::turn::Turn;
use super::wording::Phrase;
use super::words::Terms;

/// How many turns a shortlist stays in mind after it was last spoken of.
const SHORTLIST_TURNS: usize = 14;

pub struct Shortlist {
    entries: Vec<Entry>,
    announced: bool,
    /// The entry that "it" means.
    focus: Option<usize>,
    touched: usize,
}

struct Entry {
    choice: ClaimId,
    name: Terms,
    /// Its price, and other figures given with it.
    figures: Vec<ClaimId>,
}

cues! {
    LISTS = r"[两三几23]个?(?:家|拨|版|套|种|款|方案|选择|选项|地方|备选|候选)|备选|候选|比价|二选一|
        \b(?:options?|quotes|bids|candidates|choices|shortlist|vendors|suppliers|venues|either|two places|proposals)\b|\b(?:titles?|names?|themes?|venue):";
    PRICE_WORD = r"(?:的|那边|那家)?(?:单价|报价|价格|总价|每.|一[天晚年]|人均).*$";
    PAIR = r" ?(?:和|跟|还是|或者?|、) ?| (?:and|or|vs) ";
    PROPER_NAME = r"[a-z,:] ([A-Z][a-z]+(?: (?:and |of |& )?[A-Z][a-z]+)*)";
    PICKS = r"那就|就[它他这那用选定]|^就|[选定用订签]|还是给|\b(?:go with|going with|go for|book|pick|take|choose|use|it is$|sold|sign|let's do|wins|then$)";
    FIRST = r"前面?[那一]|前者|第一|\b(?:first one|the first|former|option (?:a|1))\b";
    SECOND = r"后面?[那一]|后者|第二|\b(?:second one|the second|latter|option (?:b|2))\b";
    CHEAP = r"便宜|低的|\bcheap";
    DEAR = r"贵[的那点]|\b(?:pricier|dearer|expensive one)\b";
    IT = r"就[它他这那]|\b(?:book|go with|take|sign) (?:it|them|that)\b";
}

impl<'a> Reader<'a> {
    pub fn is_shortlisted(&self, id: ClaimId) -> bool {
        self.shortlist
            .as_ref()
            .is_some_and(|list| list.entries.iter().any(|entry| entry.choice == id))
    }

    /// Opens a shortlist from the claims that this turn has added, from `first_claim` on.
    pub fn read_shortlist(&mut self, turn: &'a Turn<'a>, first_claim: ClaimId) {
        let announced = std::iter::once(turn).chain(self.earlier(turn, 1)).find_map(|turn| {
            turn.work().find_map(|(_, clause)| {
                let cue = LISTS.find(&clause.text.to_ascii_lowercase())?.range();
                Some(
                    phrase::first(
                        clause,
                        0..if clause.text[cue.clone()].ends_with(':') {
                            cue.end
                        } else {
                            cue.start
                        },
                    )
                    .or_else(|| {
                        phrase::first(clause, cue.end..clause.text.len())
                            .filter(|_| !clause.has_figures())
                    }),
                )
            })
        });
        let (is_announced, subject) = (announced.is_some(), announced.flatten());
        let prices: Vec<_> = (first_claim..self.ledger.claims.len())
            .filter(|id| {
                self.ledger[*id].measure.as_ref().is_some_and(|measure| measure.is_money())
            })
            .collect();
        let mut named: Vec<_> = prices
            .iter()
            .filter_map(|price| {
                let fact = &self.ledger[*price].fact;
                let name = PRICE_WORD.replace(&fact.subject, "").to_ascii_lowercase();
                let (at, start) =
                    turn.work().find_map(|(at, clause)| Some((at, clause.shape.find(&name)?)))?;
                (!name.is_empty()).then(|| (at, start..start + name.len(), Some(*price)))
            })
            .collect();
        // Two like prices may be a shortlist unannounced, which only a later pick confirms.
        let price = |at: usize| self.ledger[prices[at]].measure.as_ref();
        let two_alike = named.len() == 2
            && price(0).zip(price(1)).is_some_and(|(one, other)| one.near(other, 2.0));
        if !is_announced
            && (!two_alike || self.shortlist.as_ref().is_some_and(|list| list.is_fresh(turn)))
        {
            return;
        }
        if named.len() < 2 {
            let names = turn.work().filter_map(|(at, clause)| {
                Some((at, PROPER_NAME.captures(&clause.masked)?.get(1)?.range(), None))
            });
            named = names.collect();
        }
        if named.len() < 2 {
            let pair = turn
                .work()
                .find_map(|(at, clause)| Some(pair(clause)?.map(|span| (at, span, None))));
            named = pair
                .filter(|_| turn.says(&LISTS) || !turn.clauses.iter().any(Clause::has_figures))
                .into_iter()
                .flatten()
                .collect();
        }
        if !(2..=4).contains(&named.len()) {
            return;
        }
        let mut entries = Vec::new();
        for (at, span, price) in named {
            let name = &turn.clauses[at].text[span.clone()];
            if let Some(price) = price.filter(|price| {
                is_announced && self.ledger[*price].fact.subject.len() == name.len()
            }) {
                rename(&mut self.ledger[price], &Phrase::Quote(name).say(turn.language));
            }
            let mut claim = decision(turn, at, subject.as_deref(), span);
            claim.standing = Standing::Proposed;
            entries.push(Entry {
                choice: self.ledger.add(claim),
                name: Terms::of(name),
                figures: price.into_iter().collect(),
            });
        }
        self.shortlist =
            Some(Shortlist { entries, announced: is_announced, focus: None, touched: turn.index });
    }

    /// Returns whether the clause picks from the shortlist.
    pub fn read_pick(&mut self, turn: &'a Turn<'a>, at: usize) -> bool {
        let clause = &turn.clauses[at];
        let Some(list) = &self.shortlist else { return false };
        let fresh = list.is_fresh(turn);
        let named = list
            .named(&clause.terms)
            .filter(|_| !clause.has_figures() && (fresh || list.announced));
        let Some(meant) = named.or_else(|| self.described(list, clause).filter(|_| fresh)) else {
            return false;
        };
        let shape = &clause.shape;
        let echoed = named.is_some()
            && clause.terms.within(&list.entries[meant].name)
            && phrase::is_only_a_phrase(clause);
        let agreed = echoed || self.stance == Stance::Concedes && clause.terms.len() <= 2;
        let doubts =
            clause.asks || REJECTS.is_match(shape) || OPINION.is_match(shape) || turn.says(&DEFERS);
        let picks = (PICKS.is_match(shape) || agreed) && !doubts;
        let Some(list) = &mut self.shortlist else { return false };
        (list.focus, list.touched) = (Some(meant), turn.index);
        let winner = list.entries[meant].choice;
        if !picks {
            return false;
        }
        for loser in list.entries.iter().filter(|entry| entry.choice != winner) {
            self.ledger.supersede(winner, loser.choice);
            loser
                .figures
                .iter()
                .for_each(|figure| self.ledger[*figure].standing = Standing::Superseded);
        }
        self.ledger.confirm(winner, turn, turn.quote(at, at));
        if let Some(contest) = self.contest_of(winner) {
            self.settle(contest, winner);
        }
        true
    }

    fn described(&self, list: &Shortlist, clause: &Clause) -> Option<usize> {
        let prices = list.entries.iter().enumerate().filter_map(|(at, entry)| {
            Some((at, self.ledger[*entry.figures.first()?].fact.number()?))
        });
        let text = clause.text.to_ascii_lowercase();
        match () {
            () if FIRST.is_match(&text) => Some(0),
            () if SECOND.is_match(&text) => Some(1),
            () if CHEAP.is_match(&text) => {
                prices.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
            }
            () if DEAR.is_match(&text) => {
                prices.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
            }
            () => list.focus.filter(|_| IT.is_match(&text)),
        }
    }
}

impl Shortlist {
    fn is_fresh(&self, turn: &Turn) -> bool {
        turn.index - self.touched
            <= if self.announced { SHORTLIST_TURNS } else { SHORTLIST_TURNS / 3 }
    }

    /// The entry whose name the terms share most with, if only one does.
    fn named(&self, terms: &Terms) -> Option<usize> {
        let shared = |entry: &Entry| entry.name.shared(terms);
        let (at, best) = self.entries.iter().enumerate().max_by_key(|(_, entry)| shared(entry))?;
        let ties = self.entries.iter().filter(|entry| shared(entry) == shared(best)).count();
        (ties == 1).then_some(at)
    }
}

/// The two names in "A 和 B" or "A or B".
fn pair(clause: &Clause) -> Option<[std::ops::Range<usize>; 2]> {
    let joint = PAIR.find(&clause.shape)?;
    let first = clause.chunks(0..joint.start()).pop().filter(|run| run.end == joint.start())?;
    let second = clause.chunks(joint.end()..clause.text.len()).into_iter().next()?;
    Some([first, second])
}
