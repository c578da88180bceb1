//! The deck's body from the brief alone, each kind of fact in the layout that suits it.

use super::digest::Series;
use super::document::parts;
use super::phrase::{Part, Word};
use super::{Composer, Phrase, evenly};
use crate::content::{Item, Layout, Show, Slide, Text};
use crate::facts::{Fact, Kind};
use crate::language::folded;
use crate::limits::SLIDES;

/// Widths, in Chinese characters.
pub(super) const TITLE: f32 = 34.0;
const KEYWORD: f32 = 9.0;
const DETAIL: f32 = 36.0;

/// How full a slide is made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Spacing {
    Full,
    /// Half as much a slide, for a request that asks for more pages.
    Roomy,
}

pub(super) fn slide(
    id: &str,
    layout: Layout,
    section: String,
    title: Text,
    items: Vec<Item>,
) -> Slide {
    Slide {
        id: id.to_owned(),
        layout,
        section,
        title,
        lead: Item::default(),
        items,
        notes: Text::default(),
    }
}

pub(super) fn item(fact: &Fact, label: Text, head: Text, detail: Text) -> Item {
    Item { label, head, detail, facts: vec![fact.id.clone()] }
}

impl<'a> Composer<'a> {
    /// Every slide between the cover and the sources.
    pub(super) fn body(&self, spacing: Spacing) -> Vec<Slide> {
        let mut slides: Vec<_> = self.summary().into_iter().collect();
        for part in parts(self.request.shape) {
            let pages = |facts: Vec<&'a Fact>,
                         layout: Layout,
                         make: fn(&Self, Part, &[&'a Fact]) -> Slide| {
                let most = *layout.capacity().end();
                let each = if spacing == Spacing::Roomy { most.div_ceil(2).max(2) } else { most };
                let facts = self.weightiest(facts, SLIDES);
                evenly(&facts, each)
                    .into_iter()
                    .map(|page| make(self, part, page))
                    .collect::<Vec<_>>()
            };
            slides.extend(match part {
                Part::Decisions => {
                    let (weighed, plain) = self
                        .digest
                        .of_kind(Kind::Decision)
                        .into_iter()
                        .partition(|fact| self.was_weighed(fact));
                    let mut slides = pages(plain, Layout::Points, Self::points);
                    slides.extend(
                        self.weightiest(weighed, SLIDES)
                            .iter()
                            .filter_map(|fact| self.choice(fact)),
                    );
                    slides
                }
                Part::Requirements => {
                    pages(self.digest.of_kind(Kind::Requirement), Layout::Points, Self::points)
                }
                Part::Risks => pages(self.digest.of_kind(Kind::Risk), Layout::Points, Self::points),
                Part::Figures => {
                    let mut slides = pages(self.digest.figures(), Layout::Figures, Self::figures);
                    slides.extend(
                        self.digest
                            .series()
                            .iter()
                            .take(SLIDES)
                            .flat_map(|series| self.charts(series)),
                    );
                    slides
                }
                Part::Timeline => pages(self.digest.dates(), Layout::Timeline, Self::dates),
                Part::Process => self.process_slides(),
                Part::Actions => {
                    pages(self.digest.of_kind(Kind::Action), Layout::Actions, Self::actions)
                }
                Part::Open => {
                    let disputes = self
                        .digest
                        .disputes
                        .iter()
                        .take(SLIDES)
                        .filter(|_| spacing == Spacing::Roomy);
                    disputes
                        .filter_map(|dispute| self.sides_compared(dispute))
                        .chain(self.open_slides())
                        .collect()
                }
                Part::Conclusion | Part::More | Part::Sources => Vec::new(),
            });
        }
        slides
    }

    fn page(
        &self,
        part: Part,
        layout: Layout,
        facts: &[&Fact],
        title: Text,
        items: Vec<Item>,
    ) -> Slide {
        let id = format!("{layout:?}-{}", facts[0].id).to_lowercase();
        let notes = self.joined(facts.iter().map(|fact| self.statement(fact)), Word::Stop);
        Slide { notes, ..slide(&id, layout, self.heading(part).plain(self.brief), title, items) }
    }

    /// The weightiest of the facts, and the next if both fit.
    fn finding_of(&self, part: Part, facts: &[&Fact]) -> Text {
        let mut ranked = facts.to_vec();
        ranked.sort_by_key(|fact| -self.digest.weight(&fact.id));
        let both = ranked.get(1).map(|second| Phrase::Both(ranked[0], second));
        let each = ranked.iter().map(|fact| Phrase::Headline(fact));
        let phrases: Vec<_> =
            both.into_iter().chain(each).chain([Phrase::Count(part, facts.len())]).collect();
        self.fitting(TITLE - 4.0, &phrases)
    }

    /// What there is to add to a subject and a value: history, the fuller statement, or the speaker.
    pub(super) fn detail(&self, fact: &Fact) -> Text {
        let letters = |text: &str| folded(text).chars().filter(|c| c.is_alphanumeric()).count();
        let says_more = letters(&fact.text) > letters(&fact.subject) + letters(&fact.value) + 2;
        let former = self.brief.former(fact).filter(|former| former.value != fact.value);
        let candidates = [
            self.history(fact),
            former.map(|former| self.text(&Phrase::Was(former))).unwrap_or_default(),
            if says_more { Text::of(fact, Show::Text) } else { Text::default() },
        ];
        let fitting =
            candidates.into_iter().find(|text| !text.is_empty() && self.width(text) <= DETAIL);
        fitting.unwrap_or_else(|| self.text(&Phrase::SaidBy(fact)))
    }

    fn points(&self, part: Part, facts: &[&Fact]) -> Slide {
        let keyworded = facts.iter().all(|fact| {
            folded(&fact.subject) != folded(&fact.value)
                && self.width(&Text::of(fact, Show::Subject)) <= KEYWORD
        });
        let point = |fact: &&Fact| {
            if keyworded {
                return item(
                    fact,
                    Text::of(fact, Show::Subject),
                    Text::of(fact, Show::Value),
                    self.detail(fact),
                );
            }
            let history = Some(self.history(fact)).filter(|history| !history.is_empty());
            item(
                fact,
                Text::default(),
                Text::of(fact, Show::Text),
                history.unwrap_or_else(|| self.text(&Phrase::SaidBy(fact))),
            )
        };
        self.page(
            part,
            Layout::Points,
            facts,
            self.finding_of(part, facts),
            facts.iter().map(point).collect(),
        )
    }

    fn figures(&self, part: Part, facts: &[&Fact]) -> Slide {
        let figure = |fact: &&Fact| {
            item(fact, Text::of(fact, Show::Subject), Text::default(), self.detail(fact))
        };
        self.page(
            part,
            Layout::Figures,
            facts,
            self.finding_of(part, facts),
            facts.iter().map(figure).collect(),
        )
    }

    fn charts(&self, series: &Series) -> Vec<Slide> {
        let chart = |facts: &[&Fact]| {
            let by_size = |a: &&&Fact, b: &&&Fact| {
                a.number().unwrap_or_default().total_cmp(&b.number().unwrap_or_default())
            };
            let (most, least) = (*facts.iter().max_by(by_size)?, *facts.iter().min_by(by_size)?);
            let alone_on_top =
                facts.iter().filter(|fact| fact.number() == most.number()).count() == 1;
            let bars = facts.iter().map(|fact| {
                item(fact, Text::of(fact, Show::Subject), Text::default(), Text::default())
            });
            let (title, head) = if alone_on_top {
                (
                    self.fitting(TITLE, &[Phrase::Extremes { most, least }, Phrase::Leads(most)]),
                    self.text(&Phrase::Leads(most)),
                )
            } else {
                (self.finding_of(Part::Figures, facts), self.text(&Phrase::Stated(most)))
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
        evenly(&series.facts, *Layout::Chart.capacity().end())
            .into_iter()
            .filter_map(chart)
            .collect()
    }

    fn dates(&self, part: Part, dates: &[&Fact]) -> Slide {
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

    fn actions(&self, part: Part, actions: &[&Fact]) -> Slide {
        let row = |action: &&Fact| {
            let handed = self
                .brief
                .former(action)
                .filter(|former| former.owner.is_some() && former.owner != action.owner);
            let note = handed.map(|former| self.text(&Phrase::TakenOver(former)));
            item(action, Text::default(), Text::of(action, Show::Subject), note.unwrap_or_default())
        };
        self.page(
            part,
            Layout::Actions,
            actions,
            self.assigned(actions),
            actions.iter().map(row).collect(),
        )
    }

    fn process_slides(&self) -> Vec<Slide> {
        let drawn = self.processes().into_iter().map(|(process, flow)| Slide {
            lead: Item { facts: vec![process.id.clone()], ..Item::default() },
            ..self.page(
                Part::Process,
                Layout::Process,
                &[process],
                self.steps(process, flow),
                Vec::new(),
            )
        });
        drawn.collect()
    }

    /// A decision that beat another option, for a reason that the chat gives.
    fn was_weighed(&self, fact: &Fact) -> bool {
        fact.reason.is_some()
            && self.brief.former(fact).is_some_and(|former| former.value != fact.value)
    }

    fn choice(&self, fact: &Fact) -> Option<Slide> {
        let former = self.brief.former(fact)?;
        let options = [(fact, Word::Chosen), (former, Word::SetAside)].map(|(option, label)| {
            item(option, self.word(label), Text::default(), self.text(&Phrase::SaidBy(option)))
        });
        let title =
            self.fitting(TITLE, &[Phrase::ChoseOver { fact, former }, Phrase::Stated(fact)]);
        let lead = item(
            fact,
            Text::default(),
            self.text(&Phrase::Stated(fact)),
            Text::of(fact, Show::Reason),
        );
        Some(Slide {
            lead,
            ..self.page(Part::Decisions, Layout::Comparison, &[fact], title, options.to_vec())
        })
    }
}
