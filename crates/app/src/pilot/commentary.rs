//! Putting the debate and the unsourced background into a drafted deliverable.

use domain::compose::Composer;
use domain::content::{Deliverable, Document};

use super::artifacts::{Draft, Planned};

impl Planned {
    pub fn add_commentary(&self, composer: &Composer, draft: &mut Draft) {
        match draft {
            Draft::Document(document) => {
                self.debate.iter().for_each(|debate| composer.debate_in_document(debate, document));
                composer.background_in_document(&self.background, document);
            }
            Draft::Deck(deck) => {
                self.debate.iter().for_each(|debate| composer.debate_in_deck(debate, deck));
                composer.background_in_deck(&self.background, deck);
            }
            Draft::Diagrams(_) => {}
        }
    }
}

/// With no facts there is nothing for a writer to do, and the commentary is the whole of it.
pub(super) fn empty_draft(composer: &Composer, deliverable: Deliverable) -> Option<Draft> {
    match deliverable {
        Deliverable::Document => Some(Draft::Document(Document { sections: Vec::new() })),
        Deliverable::Deck => Some(Draft::Deck(composer.bare_deck())),
        Deliverable::Diagram => None,
    }
}
