//! The slides that speak for the whole brief: the cover, the summary and what is still open.

use super::digest::Dispute;
use super::phrase::{Part, Word};
use super::slides::{TITLE, item, slide};
use super::{Composer, Phrase};
use crate::content::{Item, Layout, Show, Slide, Text};
use crate::facts::{Fact, Kind};
use crate::request::Shape;

/// Widths, in Chinese characters.
const COVER_FACT: f32 = 11.0;
const SUBTITLE: f32 = 34.0;
const PANEL: f32 = 22.0;
const ROW_DETAIL: f32 = 26.0;

impl Composer<'_> {
    pub fn cover(&self) -> Slide {
        let open = self.digest.disputes.iter().take(1).map(|dispute| {
            self.disputed_item(dispute, self.text(&Phrase::Sides(dispute)), Text::default())
        });
        let settled = self.digest.highlights(8).into_iter().filter(|fact| fact.is_quantity());
        let settled = settled.map(|fact| {
            item(fact, Text::of(fact, Show::Subject), Text::of(fact, Show::Value), Text::default())
        });
        let fits = |item: &Item| self.width(&item.head) <= COVER_FACT;
        let open: Vec<_> = open.filter(fits).collect();
        let items = settled.filter(fits).take(3 - open.len()).chain(open).collect();
        let sourced = self.sourced_subtitle();
        let kind = match self.request.shape {
            Shape::Report if sourced.is_some() => Phrase::Word(Word::Briefing),
            shape => Phrase::Shape(shape),
        };
        let finding = sourced.unwrap_or_else(|| self.finding(SUBTITLE));
        Slide {
            notes: self.joined([Text::words(self.title()), finding.clone()], Word::Stop),
            lead: Item { head: finding, ..Item::default() },
            ..slide("cover", Layout::Cover, self.label(&kind), Text::words(self.title()), items)
        }
    }

    /// The whole brief in one line.
    fn finding(&self, width: f32) -> Text {
        let highlights = self.digest.highlights(3);
        let open = self.digest.disputes.first().map(|dispute| dispute.sides[0]);
        let mut phrases = Vec::new();
        if let Some(open) = open {
            phrases.extend(highlights.iter().map(|fact| Phrase::SettledExcept { fact, open }));
            phrases.push(Phrase::StillOpen(open));
        } else if let [first, rest @ ..] = &highlights[..] {
            phrases.extend(rest.iter().map(|second| Phrase::Both(first, second)));
            phrases.extend(highlights.iter().map(|fact| Phrase::Headline(fact)));
        }
        phrases.push(Phrase::Count(Part::More, self.digest.ranked.len()));
        self.fitting(width, &phrases)
    }

    pub(super) fn summary(&self) -> Option<Slide> {
        let dispute = self.digest.disputes.first();
        let actions = self.digest.of_kind(Kind::Action);
        let mut highlights = self
            .digest
            .highlights(5 - usize::from(dispute.is_some()) - usize::from(!actions.is_empty()));
        let lead = match dispute {
            Some(dispute) => Item {
                label: self.word(Word::DecisionNeeded),
                head: self.fitting(
                    PANEL,
                    &[Phrase::ToSettle(dispute), Phrase::Word(Word::DecisionNeeded)],
                ),
                detail: self.text(&Phrase::Positions(dispute)),
                facts: dispute.question.facts.clone(),
            },
            None if highlights.len() >= 3 => {
                let first = highlights.remove(0);
                item(
                    first,
                    self.word(Word::Takeaway),
                    Text::of(first, Show::Subject),
                    self.history(first),
                )
            }
            None => return None,
        };
        let mut rows: Vec<_> = highlights.iter().map(|fact| self.summary_row(fact)).collect();
        if !actions.is_empty() {
            let all = actions.iter().map(|action| Text::of(action, Show::Subject));
            let lists = (1..=actions.len().min(6))
                .rev()
                .map(|count| self.joined(all.clone().take(count), Word::ListComma));
            let detail =
                lists.into_iter().find(|list| self.width(list) <= ROW_DETAIL).unwrap_or_default();
            rows.push(Item {
                label: self.heading(Part::Actions),
                head: self.assigned(&actions),
                detail,
                facts: Vec::new(),
            });
        }
        let said = highlights.iter().map(|fact| self.statement(fact));
        let notes = self.joined(
            dispute.map(|dispute| self.dispute(dispute)).into_iter().chain(said),
            Word::Stop,
        );
        let section = self.heading(Part::Conclusion).plain(self.brief);
        (!rows.is_empty()).then(|| Slide {
            lead,
            notes,
            ..slide("summary", Layout::Summary, section, self.finding(TITLE), rows)
        })
    }

    fn summary_row(&self, fact: &Fact) -> Item {
        let detail = self.addition(fact).filter(|detail| self.width(detail) <= ROW_DETAIL);
        item(
            fact,
            self.text(&Phrase::KindOf(fact.kind)),
            self.text(&Phrase::Stated(fact)),
            detail.unwrap_or_default(),
        )
    }

    fn disputed_item(&self, dispute: &Dispute, head: Text, detail: Text) -> Item {
        Item {
            label: Text::of(dispute.sides[0], Show::Subject),
            head,
            detail,
            facts: dispute.question.facts.clone(),
        }
    }

    /// One slide for each dispute. The first also lists what else is missing.
    pub(crate) fn open_slides(&self) -> Vec<Slide> {
        let section = self.heading(Part::Open).plain(self.brief);
        let asked = self.digest.unanswered().map(|question| Item {
            label: self.word(Word::Unanswered),
            head: Text::words(&question.text),
            detail: Text::words(question.sources.first().map_or("", |source| &source.sender)),
            facts: Vec::new(),
        });
        let mut gaps: Vec<_> = asked.filter(|gap| self.width(&gap.head) <= PANEL).take(2).collect();
        if self.digest.disputes.is_empty() {
            let title = self.text(&Phrase::Count(Part::Open, gaps.len()));
            let notes = self.joined(gaps.iter().map(|gap| gap.head.clone()), Word::Stop);
            return (gaps.len() == 2)
                .then(|| Slide { notes, ..slide("open", Layout::Decisions, section, title, gaps) })
                .into_iter()
                .collect();
        }
        let undated =
            self.digest.of_kind(Kind::Action).into_iter().filter(|action| {
                action.owner.is_some() && self.digest.deadline_of(action).is_none()
            });
        let undated = undated.map(|action| {
            item(
                action,
                self.word(Word::NotInChat),
                self.text(&Phrase::WhenDue(action)),
                self.text(&Phrase::Owns(action)),
            )
        });
        gaps.extend(undated.filter(|gap| self.width(&gap.head) <= PANEL).take(2 - gaps.len()));
        let open = |dispute: &Dispute| {
            let first = dispute.sides[0];
            let title =
                self.fitting(TITLE, &[Phrase::Unsettled(dispute), Phrase::StillOpen(first)]);
            Slide {
                lead: self.disputed_item(
                    dispute,
                    Text::words(&dispute.question.text),
                    self.decider(dispute),
                ),
                notes: self.dispute(dispute),
                ..slide(
                    &format!("open-{}", first.id),
                    Layout::Decisions,
                    section.clone(),
                    title,
                    std::mem::take(&mut gaps),
                )
            }
        };
        self.digest.disputes.iter().take(crate::limits::SLIDES).map(open).collect()
    }

    /// The two sides next to each other, each in its speaker's words.
    pub(super) fn sides_compared(&self, dispute: &Dispute) -> Option<Slide> {
        let [first, _] = dispute.sides[..] else { return None };
        let option = |side: &&Fact| {
            item(side, Text::of(side, Show::Owner), Text::default(), Text::of(side, Show::Text))
        };
        let title = self.fitting(TITLE, &[Phrase::Positions(dispute), Phrase::StillOpen(first)]);
        let section = self.heading(Part::Open).plain(self.brief);
        Some(Slide {
            lead: self.disputed_item(
                dispute,
                self.text(&Phrase::StillOpen(first)),
                self.word(Word::BothKept),
            ),
            notes: self.dispute(dispute),
            ..slide(
                &format!("sides-{}", first.id),
                Layout::Comparison,
                section,
                title,
                dispute.sides.iter().map(option).collect(),
            )
        })
    }
}
