//! Bringing the deliverables in line with a brief that has changed.

use std::collections::HashSet;

use super::diff::{ShownLine, lines};
use super::{Reviser, merge};
use crate::compose::{Composer, Wording, as_table, formalize, made, supplement_deck};
use crate::content::{Content, Item, Layout, Run, Show, Slide, Text};
use crate::facts::{Brief, Fact, Kind, Status};
use crate::language::patterns::{pattern, patterns};
use crate::language::{excerpt, folded};
use crate::notice::Notice;

const FLAGS: usize = 5;
const FLAGGED_CHARS: usize = 60;

patterns! { pattern:
    /// Words that draw a conclusion from a value, or compare it.
    REASONS = r"因|所以|由于|为了|意味|比|超|[低高少多早晚]于|最|只[剩有]|还[剩有差]|不[到足够]|来得及|赶|避开|错过|之[前后]|提前|推迟|延|占|倍|增|降|(?-u:\b)(?:so|because|since|therefore|thus|means?|than|only|leav(?:es|ing)|left|ahead|behind|before|after|in time|miss(?:es)?|over|under|within|above|below|up|down|highest|lowest|most|least|earlier|later)(?-u:\b)";
}

impl Reviser<'_> {
    pub(super) fn change_facts(&mut self, change: impl FnOnce(&mut Brief)) {
        let old = self.brief.clone();
        change(&mut self.brief);
        if self.brief == old {
            return;
        }
        self.notices.extend(self.brief.follow_totals(&old));
        let composed = match self.by_rules {
            Some(_) => Some(self.compose_again(&old)),
            None => {
                self.brief.keep_spellings(&old);
                None
            }
        };
        self.notices.extend(self.brief.derive_again(&old));

        let changed: Vec<_> = old
            .listed()
            .filter(|was| was.status != Status::Superseded)
            .filter(|was| self.brief.fact(&was.id).is_some_and(|is| is.value != was.value))
            .collect();
        // An older version of the rules worded disputes in lines that the merge cannot match.
        let is_older = self.by_rules.is_some() && !self.is_digest();
        let was_disputed =
            |fact: &&Fact| old.fact(&fact.id).is_some_and(|was| was.status == Status::Disputed);
        let settled = self.brief.current().filter(|_| is_older).filter(was_disputed);
        let settled: Vec<_> = settled.map(|fact| fact.id.clone()).collect();
        super::removal::drop_lost(self, &old, &settled);
        self.follow_values(&changed);
        self.flag(&changed, composed.as_ref());
        let added = self.brief.current().filter(|fact| old.fact(&fact.id).is_none());
        let added: Vec<_> = added.map(|fact| &fact.id).chain(&settled).collect();
        if let Some(document) = self.content.document.as_mut().filter(|_| self.by_rules.is_some()) {
            Composer::new(&self.brief, &self.request).supplement(document, added);
        }
        if let Some(deck) = &mut self.content.deck {
            supplement_deck(
                Wording { brief: &self.brief, language: self.request.language },
                deck,
                &settled,
            );
        }
    }

    /// After several changes in a row, what only held between two of them is no news.
    pub(super) fn drop_passing_notices(&mut self) {
        if self.notices.is_empty() {
            return;
        }
        let shown = |line: ShownLine| excerpt(&line.plain(&self.brief), FLAGGED_CHARS);
        let shown: HashSet<_> = lines(&self.brief, &self.content).into_iter().map(shown).collect();
        let mut kept: Vec<Notice> = Vec::new();
        for mut notice in std::mem::take(&mut self.notices) {
            if let Notice::Recomputed { subject, old, .. } = &mut notice {
                let leads_to_it = |earlier: &mut Notice| matches!(earlier, Notice::Recomputed { subject: own, new, .. } if own == subject && new == old);
                let earlier = kept.extract_if(.., leads_to_it).next();
                if let Some(Notice::Recomputed { old: first, .. }) = earlier {
                    *old = first;
                }
            }
            match &notice {
                Notice::Recomputed { old, new, .. } if old == new => {}
                Notice::Recheck { words, .. } if !shown.contains(words) => {}
                _ => kept.push(notice),
            }
        }
        self.notices = kept;
    }

    fn is_digest(&self) -> bool {
        made(Wording { brief: &self.brief, language: self.request.language }, &self.content)
    }

    /// Composes from the old and the new brief, and merges in the difference. Returns the new
    /// composition.
    fn compose_again(&mut self, old: &Brief) -> Content {
        formalize(&mut self.brief, self.request.language);
        let (base, composed) = (self.composed(old), self.composed(&self.brief));
        let tables = self.untabulate(old, &base);
        self.content = merge(&base, &composed, &self.content);
        // Beside an older version's wording, a remark cannot be told from the line itself.
        if self.is_digest() {
            self.keep_remarks(old, &base);
        }
        for id in tables {
            self.tabulate(&id);
        }
        composed
    }

    /// The line of a dispute goes once it is settled. What someone typed beside it stays, by its subject.
    fn keep_remarks(&mut self, old: &Brief, base: &Content) {
        let is_disputed = |brief: &Brief, id: &String| {
            brief.fact(id).is_some_and(|fact| fact.status == Status::Disputed)
        };
        let is_settled = |id: &&String| is_disputed(old, id) && !is_disputed(&self.brief, id);
        let mut base = base.clone();
        let lines: Vec<_> = base
            .texts_mut()
            .into_iter()
            .filter_map(|text| {
                Some((text.plain(old), &old.fact(text.facts().find(is_settled)?)?.subject))
            })
            .collect();
        for text in self.content.texts_mut() {
            let now = text.plain(old);
            let held = lines.iter().filter(|(line, _)| now.contains(line));
            if let Some((line, subject)) = held.max_by_key(|(line, _)| line.len())
                && now != *line
                && line.contains(*subject)
                && text.facts().any(|id| is_settled(&id))
            {
                *text = Text::words(now.replace(line, subject));
            }
        }
    }

    /// Restores the layout of slides that were only turned into tables, so that they merge. Returns
    /// their ids.
    fn untabulate(&mut self, brief: &Brief, base: &Content) -> Vec<String> {
        let mut ids = Vec::new();
        let slides = self.content.deck.iter_mut().flat_map(|deck| &mut deck.slides);
        for slide in
            slides.filter(|slide| slide.layout == Layout::Table && slide.columns.is_empty())
        {
            let mut own =
                base.deck.iter().flat_map(|deck| &deck.slides).filter(|own| own.id == slide.id);
            let rows = |own: &Slide| Some(as_table(brief, own)?.items);
            if let Some(own) = own.find(|own| rows(own).is_some_and(|rows| rows == slide.items)) {
                (slide.layout, slide.lead, slide.items) =
                    (own.layout, own.lead.clone(), own.items.clone());
                ids.push(own.id.clone());
            }
        }
        ids
    }

    /// The deliverables with every part that rules composed built again from this brief.
    fn composed(&self, brief: &Brief) -> Content {
        let (composer, mut content) = (Composer::new(brief, &self.request), self.content.clone());
        if !content.diagrams.is_empty() {
            content.diagrams = composer.diagrams().0;
        }
        if let Some((plan, amendment)) = self.by_rules {
            let mut plan = plan.clone();
            plan.outline
                .iter_mut()
                .for_each(|topic| topic.facts.retain(|id| brief.fact(id).is_some()));
            content.document =
                content.document.map(|_| composer.document_by_rules(&plan, amendment));
            content.deck = content.deck.map(|_| composer.deck_by_rules(&plan, amendment));
        }
        content.joined()
    }

    /// Updates old values that were typed as plain text beside their fact's name or citation, and
    /// sorts timelines again.
    fn follow_values(&mut self, changed: &[&Fact]) {
        for (text, was) in self.content.texts_mut().into_iter().map(|text| (text, changed)) {
            for was in was {
                let named =
                    text.facts().any(|id| *id == was.id) || text.markup().contains(&was.subject);
                let rebound = |run: Run| match &run {
                    Run::Words(words) if named => match typed_out(words, &was.value) {
                        Some((before, after)) => Text::words(before)
                            .then(Text::of(was, Show::Value))
                            .then(Text::words(after)),
                        None => Text(vec![run]),
                    },
                    _ => Text(vec![run]),
                };
                *text = std::mem::take(&mut text.0)
                    .into_iter()
                    .map(rebound)
                    .fold(Text::default(), Text::then);
            }
        }
        for was in changed {
            let renamed = typed_out(&self.content.title, was.shown()).zip(self.brief.fact(&was.id));
            if let Some(((before, after), is)) = renamed.filter(|_| self.by_rules.is_none()) {
                self.content.title = format!("{before}{}{after}", is.shown());
            }
        }
        let brief = &self.brief;
        let slides = self.content.deck.iter_mut().flat_map(|deck| &mut deck.slides);
        for slide in slides.filter(|slide| slide.layout == Layout::Timeline) {
            let on_it = |was: &&&Fact| {
                was.kind == Kind::Date
                    && slide.items.iter().any(|item| item.facts.contains(&was.id))
            };
            let Some(moved) = changed.iter().find(on_it).and_then(|was| brief.fact(&was.id)) else {
                continue;
            };
            if slide.lead.facts.contains(&moved.id) {
                slide.lead.facts = moved
                    .supersedes
                    .last()
                    .map(|old| vec![old.clone(), moved.id.clone()])
                    .unwrap_or_default();
            }
            let day = |item: &Item| brief.fact(item.facts.first()?)?.normalized.clone();
            if slide.items.iter().all(|item| day(item).is_some()) {
                slide.items.sort_by_key(day);
            }
        }
    }

    /// Adds a notice for each sentence that reasons from a changed value, since code cannot tell
    /// whether it still holds.
    fn flag(&mut self, changed: &[&Fact], composed: Option<&Content>) {
        let own_words = |line: &ShownLine| -> String {
            let runs = line.texts.iter().flat_map(|text| &text.0);
            runs.filter_map(|run| {
                if let Run::Words(words) = run { Some(format!("{words} ")) } else { None }
            })
            .collect()
        };
        let by_rules = composed.iter().flat_map(|composed| lines(&self.brief, composed));
        let by_rules: HashSet<_> = by_rules.map(|line| own_words(&line)).collect();
        let doubted = |line: &ShownLine| {
            let words = own_words(line);
            let rests_on = |was: &&Fact| {
                let reasons = line
                    .facts()
                    .filter_map(|id| self.brief.fact(id))
                    .any(|fact| self.brief.base_of(fact).id == was.id)
                    && REASONS.is_match(&folded(&words));
                reasons || typed_out(&line.plain(&self.brief), was.shown()).is_some()
            };
            !by_rules.contains(&words) && changed.iter().any(rests_on)
        };
        let flag = |line: ShownLine| Notice::Recheck {
            words: excerpt(&line.plain(&self.brief), FLAGGED_CHARS),
            spot: line.spot,
        };
        let flags = lines(&self.brief, &self.content).into_iter().filter(doubted).map(flag);
        let flags: Vec<_> = flags.take(FLAGS).collect();
        self.notices.extend(flags);
    }
}

/// The words around `value`, where it is no part of a longer number.
fn typed_out<'a>(words: &'a str, value: &str) -> Option<(&'a str, &'a str)> {
    let in_number = |c: char| c.is_ascii_digit();
    let (before, after) = words.split_once(value).filter(|_| value.contains(in_number))?;
    (!before.ends_with(|c| in_number(c) || c == '.') && !after.starts_with(in_number))
        .then_some((before, after))
}
