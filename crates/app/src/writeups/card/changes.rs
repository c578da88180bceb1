//! The parts of a card that tell of changes: noticed, waiting and made.

use domain::language::{Language, excerpt};
use domain::notice::Notice;
use domain::task::{Delivery, Task};

use super::TaskCard;
use crate::card::{Op, Part};
use crate::wording::{Revision, Say};

const QUOTE_CHARS: usize = 80;

/// How the latest version differs from the one before.
pub(crate) fn changes_made(language: Language, delivery: &Delivery) -> Vec<Part> {
    let entries = delivery.changes.iter().map(|change| {
        (Revision::places(change, language), Revision::Difference(change).words(language))
    });
    let more = Revision::MoreChanges(delivery.more_changes).words(language);
    let entries = (!delivery.changes.is_empty()).then(|| Part::Entries(entries.collect()));
    entries.into_iter().chain((delivery.more_changes > 0).then_some(Part::Note(more))).collect()
}

/// Why the last revision made no version, if it made none.
pub fn fruitless(task: &Task, language: Language) -> Option<String> {
    let why = |notice: &Notice| Say::Notice(notice).words(language);
    let reasons = task.changes.fruitless.as_ref()?.iter().map(why);
    let lines: Vec<_> =
        std::iter::once(Revision::Unchanged.words(language)).chain(reasons).collect();
    Some(lines.join("\n"))
}

impl TaskCard<'_> {
    fn tell(&self, what: &Revision) -> String {
        what.words(self.task.request.language)
    }

    pub fn corrections(&self) -> Vec<Part> {
        let noticed = &self.task.changes.noticed;
        if noticed.is_empty() || !self.task.takes_changes() {
            return Vec::new();
        }
        let mut parts = vec![self.to_owner(self.tell(&Revision::Noticed))];
        for correction in noticed {
            parts.push(Part::Heading(self.tell(&Revision::Correction(correction))));
            let said = correction.new_value().and_then(|new| new.sources.first());
            parts.extend(said.map(|source| {
                let quote = excerpt(&source.quote, QUOTE_CHARS);
                Part::Text(self.tell(&Revision::Said { by: &source.sender, quote: &quote }))
            }));
            let spots = correction.spots.iter().map(|spot| self.tell(&Revision::Spot(spot)));
            let spots: Vec<_> = spots.collect();
            parts.extend(
                (!spots.is_empty()).then(|| Part::Note(self.tell(&Revision::Affects(&spots)))),
            );
        }
        parts.extend([self.buttons(&[Op::Follow, Op::Dismiss]), Part::Rule]);
        parts
    }

    pub fn waiting(&self) -> Vec<Part> {
        let line = |words| {
            let (words, at_once) = (&excerpt(words, QUOTE_CHARS), self.task.changes.in_place);
            Part::Note(self.tell(&Revision::Waiting { words, at_once }))
        };
        self.task.changes.instructions().map(line).collect()
    }

    pub fn changed(&self, delivery: &Delivery) -> Vec<Part> {
        let (task, language) = (self.task, self.task.request.language);
        let mut parts: Vec<_> = fruitless(task, language).map(Part::Text).into_iter().collect();
        if let Some(version) = task.versions.last().filter(|_| !delivery.changes.is_empty()) {
            parts.push(Part::Heading(self.tell(&Revision::Version(version))));
            parts.extend(changes_made(language, delivery));
        }
        parts
    }
}
