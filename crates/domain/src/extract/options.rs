//! A shortlist of vendors or designs, from which one is picked by name, price or position.

use super::choices::decision;
use super::clause::Clause;
use super::cue::cues;
use super::figures::rename;
use super::ledger::{ClaimId, Standing};
use super::phrase;
use super::reader::Reader;
use super::stance::{DEFERS, OPINION, REJECTS, Stance, finds_fault};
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
    /// The words said of it when it was listed.
    traits: Terms,
    /// Its price, and other figures given with it.
    figures: Vec<ClaimId>,
}

cues! {
    LISTS = r"[两三几23]个?(?:家|拨|版|套|种|款|方案|选择|选项|地方|备选|候选)|备选|候选|比价|二选一|
        \b(?:options?|quotes|bids|candidates|choices|shortlist|vendors|suppliers|venues|either|two places|proposals)\b|\b(?:titles?|names?|themes?|venue):";
    PRICE_WORD = r"(?:的|那边|那家)?(?:单价|报价|价格|总价|每.|一[天晚年]|人均).*$";
    PAIR = r" ?(?:和|跟|还是|或者?|、) ?| (?:and|or|vs) ";
    PROPER_NAME = r"[a-z,:] ([A-Z][a-z]+(?: (?:and |of |& )?[A-Z][a-z]+)*)";
    PICKS = r"那就|就[它他这那用选定]|^就|[选定用订签]|还是给|^那?还是|\b(?:go with|going with|go for|book|pick|take|choose|use|it is$|sold|sign|let's do|wins|then$)";
    AWARDS = r"^(?:那|就|还是)*(?:[用选]|给.{2,6}做)|\b(?:go(?:ing)? with|go for|it is$)";
    CONTRAST = r"但|不过|就是|\b(?:but|or|whereas)\b";
    ACTS = r"下单|联系|签|订|\b(?:order|book|sign|deposit)\b";
    RULES_OUT = r"不考虑|不要|不行|不能用|排除|算了|\b(?:is out|are out|rules? out|no good|drop|forget|pass on)\b";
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
        let starts: Vec<usize> = named.iter().map(|(at, ..)| *at).collect();
        let mut entries = Vec::new();
        for (at, span, price) in named {
            let end = starts.iter().copied().find(|next| *next > at).unwrap_or(turn.clauses.len());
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
                traits: Terms::union(turn.clauses[at..end].iter().map(|clause| &clause.terms)),
                figures: price.into_iter().collect(),
            });
        }
        self.shortlist = Some(Shortlist {
            entries,
            announced: is_announced || turn.says(&CONTRAST),
            focus: None,
            touched: turn.index,
        });
    }

    /// Returns whether the clause picks from the shortlist.
    pub fn read_pick(&mut self, turn: &'a Turn<'a>, at: usize) -> bool {
        let clause = &turn.clauses[at];
        self.choose_between_prices(turn, clause);
        let Some(list) = &self.shortlist else { return false };
        let fresh = list.is_fresh(turn);
        if let Some(left) = list.left_after(clause).filter(|_| fresh) {
            self.pick(turn, at, left);
            return true;
        }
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
        // Whoever acts on one option, with no word against it, has chosen it.
        let acts_on = named.is_some()
            && turn.says(&ACTS)
            && !finds_fault(turn)
            && (list.announced || !clause.is_chinese());
        let picks = (PICKS.is_match(shape) || agreed || acts_on) && !doubts;
        if let Some(list) = &mut self.shortlist {
            (list.focus, list.touched) = (Some(meant), turn.index);
        }
        if picks {
            self.pick(turn, at, meant);
        }
        picks
    }

    /// Two like prices from two messages are rival offers, if someone then picks one by name.
    fn choose_between_prices(&mut self, turn: &Turn, clause: &Clause) {
        let figures = self.ledger.recent().filter(|(_, claim)| claim.measure.is_some());
        let Ok(offers) = <[_; 2]>::try_from(figures.take(2).collect::<Vec<_>>()) else { return };
        let [(_, later), (_, earlier)] = offers;
        let prices = later.measure.as_ref().zip(earlier.measure.as_ref());
        let rivals = prices
            .is_some_and(|(one, other)| one.is_money() && other.is_money() && one.near(other, 1.6))
            && later.replaces.is_empty()
            && (earlier.turn + 1..=earlier.turn + 2).contains(&later.turn)
            && (later.turn + 1..=later.turn + 3).contains(&turn.index);
        if !rivals || clause.asks || clause.has_figures() || !AWARDS.is_match(&clause.shape) {
            return;
        }
        let loser = match offers.map(|(_, offer)| clause.terms.touches(&offer.context)) {
            [true, false] => offers[1].0,
            [false, true] => offers[0].0,
            _ => return,
        };
        self.ledger[loser].stale = true;
    }

    fn pick(&mut self, turn: &Turn, at: usize, entry: usize) {
        let Some(list) = &self.shortlist else { return };
        let winner = list.entries[entry].choice;
        for loser in list.entries.iter().filter(|entry| entry.choice != winner) {
            self.ledger.supersede(winner, loser.choice);
            for figure in &loser.figures {
                self.ledger[*figure].standing = Standing::Superseded;
            }
        }
        // An earlier pick may have retired the winner's own price.
        for figure in &list.entries[entry].figures {
            if self.ledger.recent().all(|(_, claim)| !claim.replaces.contains(figure)) {
                (self.ledger[*figure].standing, self.ledger[*figure].called_for) =
                    (Standing::Held, true);
            }
        }
        self.ledger.confirm(winner, turn, turn.quote(at, at));
        if let Some(contest) = self.contest_of(winner) {
            self.settle(contest, winner);
        }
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

    /// The one of two that is left when the clause rules out the other, by name or by a trait.
    fn left_after(&self, clause: &Clause) -> Option<usize> {
        let [first, second] = &self.entries[..] else { return None };
        if clause.asks || clause.has_figures() || !RULES_OUT.is_match(&clause.shape) {
            return None;
        }
        match [first, second].map(|entry| entry.traits.touches(&clause.terms)) {
            [true, false] => Some(1),
            [false, true] => Some(0),
            _ => None,
        }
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
