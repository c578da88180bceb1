//! The deck's body from the brief alone, each kind of fact in the layout that suits it.

use super::document::parts;
use super::phrase::{Part, Word};
use super::{Composer, Phrase, evenly};
use crate::content::{Item, Layout, Show, Slide, Text};
use crate::facts::{Fact, Flow, Kind};
use crate::language::folded;
use crate::limits::SLIDES;

/// Widths, in Chinese characters.
pub(super) const TITLE: f32 = 34.0;
const KEYWORD: f32 = 9.0;
const DETAIL: f32 = 36.0;
const LARGE_FIGURES: usize = 3;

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

/// A lone point makes a poor slide. Takes each out of its group and returns them together, with the
/// smallest other group if that leaves one alone. One that the summary shows needs no slide.
fn gather_strays<'a>(groups: &mut [Vec<&'a Fact>], summary: Option<&Slide>) -> Vec<&'a Fact> {
    let mut strays: Vec<_> =
        groups.iter_mut().filter(|group| group.len() == 1).flat_map(std::mem::take).collect();
    if let [only] = strays[..] {
        match groups.iter_mut().filter(|group| !group.is_empty()).min_by_key(|group| group.len()) {
            Some(smallest) => strays.splice(..0, std::mem::take(smallest)).for_each(drop),
            None if summary.is_some_and(|summary| summary.facts().any(|id| *id == only.id)) => {
                strays.clear()
            }
            None => {}
        }
    }
    strays
}

impl<'a> Composer<'a> {
    /// Every slide between the cover and the sources.
    pub(super) fn body(&self, spacing: Spacing) -> Vec<Slide> {
        if let Some(slides) = self.sourced_body(spacing) {
            return slides;
        }
        let summary = self.summary();
        let (weighed, decisions): (Vec<_>, Vec<_>) = self
            .digest
            .of_kind(Kind::Decision)
            .into_iter()
            .partition(|fact| self.was_weighed(fact));
        let mut worded =
            [decisions, self.digest.of_kind(Kind::Requirement), self.digest.of_kind(Kind::Risk)];
        let mut strays =
            gather_strays(&mut worded, summary.as_ref().filter(|_| spacing == Spacing::Full));
        let [decisions, requirements, risks] = &worded;
        // One page of large figures makes its point; a run of them makes none.
        let mut large = self.digest.figures();
        let crowded = large.len() > LARGE_FIGURES + 1 && spacing == Spacing::Full;
        let mut lesser = if crowded { large.split_off(LARGE_FIGURES) } else { Vec::new() };
        if crowded && strays.len() == 1 {
            strays.splice(..0, std::mem::take(&mut lesser));
        }

        let mut slides: Vec<_> = summary.into_iter().collect();
        for part in parts(self.request.shape) {
            let pages = |part,
                         facts: &[&'a Fact],
                         layout: Layout,
                         make: fn(&Self, Part, &[&'a Fact]) -> Slide| {
                let most = *layout.capacity().end();
                let each = if spacing == Spacing::Roomy { most.div_ceil(2).max(2) } else { most };
                let facts = self.weightiest(facts.to_vec(), SLIDES * each);
                evenly(&facts, each)
                    .into_iter()
                    .map(|page| make(self, part, page))
                    .collect::<Vec<_>>()
            };
            let points =
                |part, facts: &[&'a Fact]| pages(part, facts, Layout::Points, Self::points);
            slides.extend(match part {
                Part::Decisions => {
                    let choices = self
                        .weightiest(weighed.clone(), SLIDES)
                        .into_iter()
                        .filter_map(|fact| self.choice(fact));
                    choices.chain(points(part, decisions)).collect()
                }
                Part::Requirements => points(part, requirements),
                Part::Risks => points(part, risks),
                Part::Figures => {
                    let mut slides = pages(part, &large, Layout::Figures, Self::figures);
                    slides.extend(
                        self.digest
                            .series()
                            .iter()
                            .take(SLIDES)
                            .flat_map(|series| self.charts(series)),
                    );
                    slides.extend(if lesser.len() > LARGE_FIGURES {
                        points(part, &lesser)
                    } else {
                        pages(part, &lesser, Layout::Figures, Self::figures)
                    });
                    slides.extend(points(Part::Points, &strays));
                    slides
                }
                Part::Timeline => pages(part, &self.milestones(), Layout::Timeline, Self::dates),
                Part::Process => self.process_slides(),
                Part::Actions => {
                    pages(part, &self.digest.of_kind(Kind::Action), Layout::Actions, Self::actions)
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
                Part::Conclusion | Part::Points | Part::More | Part::Sources => Vec::new(),
            });
        }
        slides
    }

    pub(super) fn page(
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
    pub(super) fn finding_of(&self, part: Part, facts: &[&Fact]) -> Text {
        let mut ranked = facts.to_vec();
        ranked.sort_by_key(|fact| -self.digest.weight(&fact.id));
        let both = ranked.get(1).map(|second| Phrase::Both(ranked[0], second));
        let each = ranked.iter().map(|fact| Phrase::Headline(fact));
        let phrases: Vec<_> =
            both.into_iter().chain(each).chain([Phrase::Count(part, facts.len())]).collect();
        self.fitting(TITLE - 4.0, &phrases)
    }

    /// What there is to add to a subject and a value: history, or words that say more.
    pub(super) fn addition(&self, fact: &Fact) -> Option<Text> {
        let said = folded(&format!("{}{}", fact.subject, fact.value));
        let says_more = |words: &str| {
            let unsaid = folded(words)
                .split(|c: char| !c.is_alphanumeric())
                .filter(|word| !said.contains(word))
                .map(|word| {
                    if word.is_ascii() {
                        usize::from(word.len() > 3) * 2
                    } else {
                        word.chars().filter(|c| !said.contains(*c)).count()
                    }
                })
                .sum::<usize>();
            unsaid >= 3
        };
        let former = self.brief.former(fact).filter(|former| former.value != fact.value);
        let candidates = [
            Some(self.history(fact)),
            former.map(|former| self.text(&Phrase::Was(former))),
            says_more(&fact.text).then(|| Text::of(fact, Show::Text)),
            fact.sources
                .first()
                .filter(|source| says_more(&source.quote))
                .map(|_| self.text(&Phrase::Quoted(fact))),
        ];
        candidates.into_iter().flatten().find(|text| !text.is_empty() && self.width(text) <= DETAIL)
    }

    /// `quoted` says that the layout has room to show the quote by itself.
    pub(super) fn detail(&self, fact: &Fact, quoted: bool) -> Text {
        let is_quote = |text: &Text| *text == self.text(&Phrase::Quoted(fact));
        self.addition(fact).filter(|text| !(quoted && is_quote(text))).unwrap_or_default()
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
                    self.detail(fact, facts.len() <= 2),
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
        let processes = self.processes().into_iter();
        processes.map(|(process, flow)| self.process_slide(process, flow)).collect()
    }

    pub(super) fn process_slide(&self, process: &Fact, flow: &Flow) -> Slide {
        let title = self.steps(process, flow);
        Slide {
            lead: Item { facts: vec![process.id.clone()], ..Item::default() },
            ..self.page(Part::Process, Layout::Process, &[process], title, Vec::new())
        }
    }

    /// A decision that beat another option, where the chat has something to say of each.
    fn was_weighed(&self, fact: &Fact) -> bool {
        let said_apart = |former: &Fact| {
            former.sources.first().map(|source| &source.message_id)
                != fact.sources.first().map(|source| &source.message_id)
        };
        self.brief.former(fact).is_some_and(|former| {
            former.value != fact.value && (fact.reason.is_some() || said_apart(former))
        })
    }

    fn choice(&self, fact: &Fact) -> Option<Slide> {
        let former = self.brief.former(fact)?;
        let options = [(fact, Word::Chosen), (former, Word::SetAside)].map(|(option, label)| {
            item(option, self.word(label), Text::default(), Text::default())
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
