//! Puts in order the messages of a service whose pages overlap and come in any order.

use std::collections::HashSet;

use domain::limits::MESSAGES;

use crate::error::{Cause, Problem};
use crate::raw::{RawChat, RawMessage};

#[derive(Default)]
pub(crate) struct Timeline {
    /// Each is a message and those that came inside it, with numbers that rise with time.
    groups: Vec<Vec<(i64, RawMessage)>>,
    seen: HashSet<(String, i64, String)>,
    count: usize,
    /// The order to assume where the times cannot tell.
    pub is_newest_first: bool,
}

impl Timeline {
    /// An exact repeat counts once.
    pub(crate) fn add(
        &mut self,
        group: impl IntoIterator<Item = (i64, RawMessage)>,
    ) -> Result<(), Problem> {
        let is_new = |(rank, raw): &(i64, RawMessage)| {
            raw.id.clone().is_none_or(|id| self.seen.insert((id, *rank, raw.text.clone())))
        };
        let group: Vec<_> = group.into_iter().filter(is_new).collect();
        self.count += group.len();
        if self.count > MESSAGES {
            return Err(Cause::TooManyMessages.into());
        }
        if !group.is_empty() {
            self.groups.push(group);
        }
        Ok(())
    }

    pub(crate) fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        self.groups.iter_mut().flatten().map(|(_, raw)| &mut raw.text)
    }

    pub(crate) fn add_to(mut self, mut chat: RawChat) -> Result<RawChat, Problem> {
        drop(self.seen);
        // Reversing first keeps messages of the same moment in order.
        let [first, last] = [self.groups.first(), self.groups.last()].map(|g| g.map(|g| g[0].0));
        if first > last || (first == last && self.is_newest_first) {
            self.groups.reverse();
        }
        let mut ranked: Vec<_> = self.groups.into_iter().flatten().collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().try_for_each(|(_, raw)| chat.push(raw))?;
        chat.is_in_order = true;
        Ok(chat)
    }
}
