//! A debate as a section of the document, a slide of the deck and a few lines of the card.

use super::commentary::{DEBATE, Label, section};
use super::slides::slide;
use super::{Composer, Word};
use crate::content::{Body, Deck, Document, Item, Layout, Show, Slide, Text};
use crate::facts::FactId;
use crate::proposal::debate::{Debate, Motion, Stance, View};

impl Composer<'_> {
    /// Adds the section after the conclusion.
    pub fn debate_in_document(&self, debate: &Debate, document: &mut Document) {
        let Some(debate) = self.as_it_stands(debate) else { return };
        let row = |view: &View| {
            let points = view.points.iter().cloned();
            vec![self.stance(&view.stance), self.joined(points, Word::Comma)]
        };
        // A point may favour one side of a dispute only where the table shows them all.
        let sides = self.all_sides(&debate.motion);
        let has_sides = debate.views.iter().any(|view| matches!(view.stance, Stance::Side(_)));
        let motion = (!sides.is_empty() && !has_sides)
            .then(|| vec![Text::words(self.name(Label::Motion)), sides.clone()]);
        let rows = motion.into_iter().chain(debate.views.iter().map(row)).collect();
        let header = [Label::StanceColumn, Label::PointColumn].map(|label| self.name(label));
        let mut bodies = vec![Body::Table { header: header.into(), rows }];
        if !debate.verdict.is_empty() {
            let verdict = self.labelled(Text::words(self.name(Label::Verdict)), &debate.verdict);
            let motion = (!sides.is_empty())
                .then(|| self.labelled(Text::words(self.name(Label::Motion)), &sides));
            let said = motion.into_iter().chain([verdict, self.only_advice()]);
            bodies.push(Body::Callout(self.joined(said, Word::Stop)));
        }
        let section = section(DEBATE.into(), self.debate_heading(&debate), bodies);
        document.sections.insert(document.sections.len().min(1), section);
    }

    pub fn debate_in_deck(&self, debate: &Debate, deck: &mut Deck) {
        let Some(debate) = self.as_it_stands(debate) else { return };
        let item = |label, head: &Text, detail| Item {
            label,
            head: head.clone(),
            detail,
            facts: Vec::new(),
        };
        let view = |view: &View| {
            let second = view.points.get(1).cloned().unwrap_or_default();
            item(self.stance(&view.stance), &view.points[0], second)
        };
        let verdict = (!debate.verdict.is_empty()).then(|| {
            item(Text::words(self.name(Label::Verdict)), &debate.verdict, self.only_advice())
        });
        let items = debate.views.iter().map(view).chain(verdict).collect();
        let sides = self.all_sides(&debate.motion);
        let said = std::iter::once(sides).chain(self.lines(&debate));
        let (section, title) =
            (self.name(Label::Heading(debate.panel)), self.debate_heading(&debate));
        let page = Slide {
            notes: self.joined(said, Word::Stop),
            ..slide(DEBATE, Layout::Points, section, title, items)
        };
        self.insert(vec![page], deck);
    }

    pub fn debate_in_words(&self, debate: &Debate) -> Vec<String> {
        let lines = self.as_it_stands(debate).map(|debate| self.lines(&debate));
        lines.iter().flatten().map(|line| line.plain(self.brief)).collect()
    }

    /// Each side of a dispute, the losers struck through once it is settled.
    pub(crate) fn sides_of(&self, motion: &Motion) -> Vec<Text> {
        let Motion::Dispute(sides) = motion else { return Vec::new() };
        sides.iter().map(|side| self.side(side)).collect()
    }

    fn all_sides(&self, motion: &Motion) -> Text {
        self.joined(self.sides_of(motion), Word::ListComma)
    }

    fn lines(&self, debate: &Debate) -> Vec<Text> {
        let view = |view: &View| {
            let points = self.joined(view.points.iter().cloned(), Word::Comma);
            self.labelled(self.stance(&view.stance), &points)
        };
        let verdict = (!debate.verdict.is_empty())
            .then(|| self.labelled(Text::words(self.name(Label::Verdict)), &debate.verdict));
        debate.views.iter().map(view).chain(verdict).collect()
    }

    /// Every view that is left has a point.
    fn as_it_stands(&self, debate: &Debate) -> Option<Debate> {
        let update = |point: &Text| {
            self.brought_up_to_date(point).filter(|point| self.stands(&debate.motion, point))
        };
        let view = |view: &View| {
            let mut points: Vec<_> = view.points.iter().filter_map(update).collect();
            // A side of a dispute is never left out.
            if points.is_empty() && matches!(view.stance, Stance::Side(_)) {
                points.push(Text::words(self.name(Label::Silent)));
            }
            (!points.is_empty()).then(|| View { stance: view.stance.clone(), points })
        };
        let views: Vec<_> = debate.views.iter().filter_map(view).collect();
        let verdict = update(&debate.verdict).unwrap_or_default();
        (views.len() > 1).then(|| Debate { views, verdict, ..debate.clone() })
    }

    fn debate_heading(&self, debate: &Debate) -> Text {
        let name = Text::words(self.name(Label::Heading(debate.panel)));
        match debate.motion.facts().first().and_then(|id| self.brief.fact(id)) {
            Some(fact) => self.labelled(name, &Text::of(fact, Show::Subject)),
            None => name,
        }
    }

    fn labelled(&self, label: Text, words: &Text) -> Text {
        label.then(Text::words(self.name(Label::Colon))).then(words.clone())
    }

    fn only_advice(&self) -> Text {
        Text::words(self.name(Label::OnlyAdvice))
    }

    fn side(&self, id: &FactId) -> Text {
        let value = self.brief.fact(id).map(|fact| Text::of(fact, Show::Value));
        value.and_then(|value| self.brought_up_to_date(&value)).unwrap_or_default()
    }

    fn stance(&self, stance: &Stance) -> Text {
        match stance {
            Stance::Side(id) => self.side(id),
            _ => Text::words(self.name(Label::Stance(stance))),
        }
    }
}
