//! The optional stages on a task's card.

use super::Part;
use super::task::Sketch;
use crate::wording::{Label, Say};

impl Sketch<'_> {
    pub fn stages_asked(&self) -> Option<Part> {
        let stages = self.task.request.extras.stages();
        let shown = !stages.is_empty() && self.task.sources.inherited.is_none();
        shown.then(|| self.note(&Label::Stages(&stages)))
    }

    pub fn stages_done(&self) -> impl Iterator<Item = Part> {
        let notices = self.task.preview.iter().flat_map(|preview| &preview.stages);
        notices.map(|notice| Part::Note(Say::Notice(notice).words(self.task.request.language)))
    }

    /// Its lines hold values as they were when it was held, so they go once anything may have changed.
    pub fn debate(&self) -> Vec<Part> {
        let task = self.task;
        let ruled = task.decisions.rulings.iter().any(|ruling| ruling.value.is_some());
        let lines = task.preview.as_ref().map(|preview| preview.debate.join("\n"));
        match lines.filter(|lines| !lines.is_empty() && !ruled && task.revision == 1) {
            Some(lines) => vec![self.heading(&Label::Views), Part::Text(lines)],
            None => Vec::new(),
        }
    }
}
