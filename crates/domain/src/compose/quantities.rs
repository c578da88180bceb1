//! The slides that show numbers and dates: large figures, charts and timelines.

use super::digest::Series;
use super::phrase::{Part, Word};
use super::slides::{TITLE, item};
use super::{Composer, Phrase, evenly};
use crate::content::{Item, Layout, Show, Slide, Text};
use crate::facts::Fact;
use crate::language::folded;

fn is_period(subject: &str) -> bool {
    let names = [
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec", "mon",
        "tue", "wed", "thu", "fri", "sat", "sun",
    ];
    subject.contains(['月', '周', '季', '年'])
        || names.iter().any(|name| folded(subject).starts_with(name))
}

impl<'a> Composer<'a> {
    pub(super) fn figures(&self, part: Part, facts: &[&Fact]) -> Slide {
        let mut facts = facts.to_vec();
        facts.sort_by_key(|fact| self.digest.baseline_of(fact).is_none());
        let facts = &facts[..];
        let figure = |fact: &&Fact| {
            item(
                fact,
                Text::of(fact, Show::Subject),
                Text::default(),
                self.detail(fact, fact.id == facts[0].id),
            )
        };
        let mut items: Vec<_> = facts.iter().map(figure).collect();
        let mut title = self.finding_of(part, facts);
        if let Some(baseline) = self.digest.baseline_of(facts[0]) {
            items.retain(|item| item.facts[0] != baseline.id);
            items[0].facts.push(baseline.id.clone());
            title = self.fitting(
                TITLE,
                &[Phrase::Towards { baseline, target: facts[0] }, Phrase::Headline(facts[0])],
            );
        }
        self.page(part, Layout::Figures, facts, title, items)
    }

    pub(super) fn charts(&self, series: &Series) -> Vec<Slide> {
        let chart = |facts: &[&Fact]| {
            let by_size = |a: &&&Fact, b: &&&Fact| {
                a.number().unwrap_or_default().total_cmp(&b.number().unwrap_or_default())
            };
            let (most, least) = (*facts.iter().max_by(by_size)?, *facts.iter().min_by(by_size)?);
            // "Highest" must hold for the whole series, so a page of a longer one does not say it.
            let alone_on_top = facts.len() == series.facts.len()
                && facts.iter().filter(|fact| fact.number() == most.number()).count() == 1;
            let bars = facts.iter().map(|fact| {
                item(fact, Text::of(fact, Show::Subject), Text::default(), Text::default())
            });
            let (title, head) = if alone_on_top {
                (
                    self.fitting(TITLE, &[Phrase::Extremes { most, least }, Phrase::Leads(most)]),
                    self.text(&Phrase::Leads(most)),
                )
            } else {
                (
                    self.fitting(
                        TITLE,
                        &[Phrase::Both(facts[0], facts[facts.len() - 1]), Phrase::Stated(most)],
                    ),
                    self.text(&Phrase::Stated(most)),
                )
            };
            let corrected = facts.iter().find(|fact| self.brief.former(fact).is_some());
            let detail = match corrected {
                Some(fact) => self
                    .joined([self.text(&Phrase::Headline(fact)), self.history(fact)], Word::Comma),
                None => self.joined(
                    [most, least].map(|fact| self.text(&Phrase::Stated(fact))),
                    Word::Comma,
                ),
            };
            let lead = Item { label: Text::words(series.name), head, detail, facts: Vec::new() };
            Some(Slide {
                lead,
                ..self.page(Part::Figures, Layout::Chart, facts, title, bars.collect())
            })
        };
        // Months and quarters keep their order; other categories read best by size.
        let mut facts = series.facts.clone();
        if !facts.iter().all(|fact| {
            fact.subject.contains(|c: char| c.is_ascii_digit()) || is_period(&fact.subject)
        }) {
            facts.sort_by(|a, b| {
                b.number().unwrap_or_default().total_cmp(&a.number().unwrap_or_default())
            });
        }
        evenly(&facts, *Layout::Chart.capacity().end()).into_iter().filter_map(chart).collect()
    }

    /// The dates for the timeline. Where they overflow a page, deadlines stay with their actions.
    pub(super) fn milestones(&self) -> Vec<&'a Fact> {
        let all = self.digest.dates();
        let events: Vec<_> =
            all.iter().copied().filter(|date| self.digest.action_due_on(date).is_none()).collect();
        if all.len() > *Layout::Timeline.capacity().end() && events.len() >= 2 {
            events
        } else {
            all
        }
    }

    pub(super) fn dates(&self, part: Part, dates: &[&Fact]) -> Slide {
        if dates.len() == 1 {
            return self.figures(part, dates);
        }
        let point = |date: &&Fact| {
            let owner = self.digest.action_due_on(date).filter(|action| action.owner.is_some());
            let note = match (self.brief.former(date), owner) {
                (Some(former), _) => self.text(&Phrase::Was(former)),
                (None, Some(action)) => self.text(&Phrase::Owns(action)),
                (None, None) => Text::default(),
            };
            item(date, Text::of(date, Show::Subject), Text::default(), note)
        };
        let moved = dates
            .iter()
            .find_map(|date| Some(vec![self.brief.former(date)?.id.clone(), date.id.clone()]));
        let lead = Item { facts: moved.unwrap_or_default(), ..Item::default() };
        Slide {
            lead,
            ..self.page(
                part,
                Layout::Timeline,
                dates,
                self.finding_of(part, dates),
                dates.iter().map(point).collect(),
            )
        }
    }
}
