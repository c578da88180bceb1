//! A task's deliverables as one Yjs document: the live copy that people edit together.
//!
//! [`Live`] reads it as [`Content`], checks a browser's update, and writes the bot's own changes as
//! the smallest update it can, so that they merge with whatever people typed meanwhile.

mod canvas;
mod document;
mod fields;
mod forgetting;
mod letters;
mod rescue;
mod retype;
mod slides;
mod tree;
mod typists;

use domain::content::page::Entry;
use domain::content::page::{Element, Page};
use domain::content::{Content, Document};
use domain::facts::Brief;
use domain::limits::{DIAGRAM_NODES, EDIT_BYTES, LIVE_BYTES, SLIDES};
pub use retype::retyped;
pub use typists::typist_of;
use yrs::updates::decoder::Decode;
use yrs::{
    Any, Doc, IdSet, Map, MapRef, OffsetKind, Options, Out, ReadTxn, StateVector, Transact,
    TransactionMut, Update, XmlFragmentRef,
};

const ROOTS: [&str; 5] = ["document", "slides", "canvas", "images", "front"];
const TITLE: &str = "title";
/// yrs decodes and deletes nested values by recursion. These bound how deep an update can lead it.
const STACK_BYTES: usize = 256 * 1024 * 1024;
const NESTING_TAGS: [u8; 2] = [117, 118];
const MOST_NESTINGS: usize = 50_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Refused {
    #[error("the update is malformed, or holds something that the editors do not make")]
    Malformed,
    #[error("the update is larger than {} KiB", EDIT_BYTES / 1024)]
    UpdateTooLarge,
    #[error("the live copy would pass {} MiB, {SLIDES} slides or {DIAGRAM_NODES} nodes in a diagram", LIVE_BYTES >> 20)]
    Full,
    #[error("the update builds on edits that the server does not have")]
    Ahead,
}

pub struct Live {
    doc: Doc,
    document: XmlFragmentRef,
    slides: MapRef,
    canvas: MapRef,
    images: MapRef,
    /// The title, once someone has changed it.
    front: MapRef,
}

impl Live {
    /// `updates` have been accepted before.
    pub fn open(updates: &[Vec<u8>]) -> Result<Self, Refused> {
        let doc =
            Doc::with_options(Options { offset_kind: OffsetKind::Utf16, ..Options::default() });
        let [document, slides, canvas, images, front] = ROOTS;
        let live = Self {
            document: doc.get_or_insert_xml_fragment(document),
            slides: doc.get_or_insert_map(slides),
            canvas: doc.get_or_insert_map(canvas),
            images: doc.get_or_insert_map(images),
            front: doc.get_or_insert_map(front),
            doc,
        };
        for update in updates {
            live.apply(update)?;
        }
        Ok(live)
    }

    /// The first update. `boards` is the page of the diagrams alone, for their layout.
    pub fn seed(brief: &Brief, content: &Content, boards: &Page) -> Result<Vec<u8>, Refused> {
        let live = Self::open(&[])?;
        live.revise_with(brief, content, &boards.entries)?;
        Ok(live.state())
    }

    /// What a browser's update adds to the document, or `None` if it adds nothing.
    pub fn accept(updates: &[Vec<u8>], update: &[u8]) -> Result<Option<Vec<u8>>, Refused> {
        let nestings = || update.iter().filter(|byte| NESTING_TAGS.contains(byte)).count();
        if update.len() > EDIT_BYTES || nestings() > MOST_NESTINGS {
            return Err(Refused::UpdateTooLarge);
        }
        let check = || {
            let live = Self::open(updates)?;
            let frames = slides::frames(&live.doc.transact(), &live.slides);
            let added = live.add(updates, update)?;
            live.check(&frames).map(|()| added)
        };
        // A thread of its own also keeps a panic of the decoder from the server.
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            let checking =
                thread.spawn_scoped(scope, check).map_err(|_| Refused::UpdateTooLarge)?;
            checking.join().unwrap_or(Err(Refused::Malformed))
        })
    }

    /// The bot's update, with the words that were typed since into what it deletes.
    pub fn completed(updates: &[Vec<u8>], update: &[u8]) -> Result<Vec<u8>, Refused> {
        let live = Self::open(updates)?;
        let unseen = live.apply(update)?.1;
        live.with_rescued(updates, update.to_vec(), &unseen)
    }

    fn with_rescued(
        &self,
        updates: &[Vec<u8>],
        update: Vec<u8>,
        unseen: &IdSet,
    ) -> Result<Vec<u8>, Refused> {
        if unseen.is_empty() {
            return Ok(update);
        }
        let rescued = self.rescue(&Self::open(updates)?, unseen)?;
        yrs::merge_updates_v1([update, rescued]).map_err(|_| Refused::Malformed)
    }

    /// Also returns what the update deleted without naming it, which its author never saw.
    fn apply(&self, update: &[u8]) -> Result<(TransactionMut<'_>, IdSet), Refused> {
        let update = Update::decode_v1(update).map_err(|_| Refused::Malformed)?;
        let named = update.delete_set().clone();
        let mut txn = self.doc.transact_mut();
        txn.apply_update(update).map_err(|_| Refused::Malformed)?;
        // What was made and deleted in one update is gone after this, and is never stored.
        txn.commit();
        let unseen = txn.delete_set().diff(&named);
        Ok((txn, unseen))
    }

    /// Applies a browser's update, and returns what it added.
    fn add(&self, updates: &[Vec<u8>], update: &[u8]) -> Result<Option<Vec<u8>>, Refused> {
        let (txn, unseen) = self.apply(update)?;
        // yrs takes in what follows a gap in one editor's edits, but leaves it out of the update.
        let held = txn.state_vector();
        if txn.after_state().iter().any(|(editor, clock)| *clock > held.get(editor)) {
            return Err(Refused::Ahead);
        }
        let changed = !txn.insert_set().is_empty() || !txn.delete_set().is_empty();
        let added = changed.then(|| txn.encode_update_v1());
        drop(txn);
        added.map(|added| self.with_rescued(updates, added, &unseen)).transpose()
    }

    fn check(&self, frames: &slides::Frames) -> Result<(), Refused> {
        let txn = self.doc.transact();
        if txn.has_missing_updates() {
            return Err(Refused::Ahead);
        }
        if txn.root_refs().any(|(name, _)| !ROOTS.contains(&name))
            || slides::frames(&txn, &self.slides) != *frames
        {
            return Err(Refused::Malformed);
        }
        document::read(&tree::read(&txn, &self.document)?)?;
        let mut values = self.images.iter(&txn).chain(self.front.iter(&txn));
        values.try_for_each(|(_, value)| tree::plain(value).map(drop))?;
        let is_full = slides::read(&txn, &self.slides)?.len() > SLIDES
            || canvas::most_nodes(&txn, &self.canvas)? > DIAGRAM_NODES
            || txn.encode_state_as_update_v1(&StateVector::default()).len() > LIVE_BYTES;
        if is_full { Err(Refused::Full) } else { Ok(()) }
    }

    /// The whole document as one update.
    pub fn state(&self) -> Vec<u8> {
        self.doc.transact().encode_state_as_update_v1(&StateVector::default())
    }

    /// `version` gives what nobody edits here, such as the theme and which deliverables exist.
    pub fn content(&self, brief: &Brief, version: &Content) -> Result<Content, Refused> {
        let (txn, mut content) = (self.doc.transact(), version.clone());
        if let Some(Out::Any(Any::String(title))) = self.front.get(&txn, TITLE) {
            content.title = title.to_string();
        }
        if let Some(document) = &mut content.document {
            *document = document::read(&tree::read(&txn, &self.document)?)?;
        }
        if let Some(deck) = &mut content.deck {
            match slides::read(&txn, &self.slides)? {
                // Two people can each remove what the other left, and a deck needs a page.
                slides if slides.is_empty() => deck.slides.truncate(1),
                slides => deck.slides = slides,
            }
        }
        for diagram in &mut content.diagrams {
            canvas::read(&txn, [&self.canvas, &self.images], brief, diagram)?;
        }
        content.follow_sketches(version, brief);
        Ok(content)
    }

    /// Changes these two alone, and returns the update that does so.
    pub fn rewrite(
        &self,
        title: Option<&str>,
        document: Option<&Document>,
    ) -> Result<Vec<u8>, Refused> {
        let mut txn = self.doc.transact_mut();
        if let Some(title) = title {
            fields::set(&mut txn, &self.front, TITLE, title.into());
        }
        if let Some(document) = document {
            tree::write(&mut txn, &self.document, &document::nodes(document))?;
        }
        Ok(txn.encode_update_v1())
    }

    /// Makes the document read as `content`, and returns the update that does so.
    pub fn revise(&self, brief: &Brief, content: &Content) -> Result<Vec<u8>, Refused> {
        self.revise_with(brief, content, &[])
    }

    /// The same, with layouts for its diagrams among `boards`.
    pub fn revise_with(
        &self,
        brief: &Brief,
        content: &Content,
        boards: &[Entry],
    ) -> Result<Vec<u8>, Refused> {
        let mut txn = self.doc.transact_mut();
        self.front.remove(&mut txn, TITLE);
        if let Some(document) = &content.document {
            tree::write(&mut txn, &self.document, &document::nodes(document))?;
        }
        if let Some(deck) = &content.deck {
            slides::write(&mut txn, &self.slides, &deck.slides)?;
        }
        for diagram in &content.diagrams {
            let board = boards.iter().find_map(|entry| match &entry.element {
                Element::Board(board) if entry.id == diagram.id => Some(board),
                _ => None,
            });
            canvas::write(&mut txn, &self.canvas, brief, diagram, board)?;
        }
        Ok(txn.encode_update_v1())
    }
}
