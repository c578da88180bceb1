//! A knowledge base: its documents, each cut into passages and indexed.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use domain::id::{ChatId, PersonId};
use domain::language::folded;
use domain::limits::{DOCUMENTS, PASSAGES};
use domain::memory::{Passage, index, vectors};
use serde::{Deserialize, Serialize};

use super::search::{Segment, index_key, index_writes};
use super::{Allowed, Memory};
use crate::ports::{Expect, Item, Key, Write};
use crate::store::{Db, memory_item, until_unraced};
use crate::wording::Refused;
use crate::{Result, traces};

pub(super) const SIGNS: &str = "signs#";
const DOCUMENT: &str = "document#";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Document {
    pub id: String,
    pub title: String,
    pub url: Option<String>,
    pub by: PersonId,
    pub at: i64,
    pub passages: usize,
    /// False while it is being written or removed, and if that was cut off.
    pub whole: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    pub passage: Passage,
    /// In base64, a byte for each dimension.
    pub vector: Option<String>,
}

/// A bit for each dimension of each of a document's passages, in base64.
#[derive(Serialize, Deserialize)]
pub(super) struct Signs {
    pub model: String,
    pub passages: usize,
    pub bits: String,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Totals {
    documents: usize,
    pub passages: usize,
}

/// A document on its way into a knowledge base. Its words are masked.
pub struct NewDocument {
    /// One with the same id is replaced.
    pub id: String,
    pub title: String,
    pub url: Option<String>,
    pub by: PersonId,
    pub passages: Vec<Passage>,
    /// The model's name, and a vector for each passage.
    pub embedded: Option<(String, Vec<Vec<f32>>)>,
}

pub(super) fn document_key(scope: &ChatId, id: &str) -> Key {
    memory_item(scope, format!("{DOCUMENT}{id}"))
}

pub(super) fn passage_key(scope: &ChatId, id: &str, number: usize) -> Key {
    memory_item(scope, format!("passage#{id}#{number:05}"))
}

impl NewDocument {
    /// A passage is also found by its title and its heading.
    pub(super) fn texts(&self) -> Vec<String> {
        let text =
            |passage: &Passage| format!("{}\n{}\n{}", self.title, passage.heading, passage.text);
        self.passages.iter().map(text).collect()
    }
}

/// Adds a document to a group's or a person's knowledge base. False if that is full.
pub async fn add_document(db: &Db, scope: &ChatId, new: NewDocument) -> Result<bool> {
    let (texts, id) = (new.texts(), new.id.as_str());
    let NewDocument { title, url, by, passages, .. } = &new;
    let document = Document {
        id: id.to_owned(),
        title: title.clone(),
        url: url.clone(),
        by: by.clone(),
        at: db.now(),
        passages: passages.len(),
        whole: false,
    };
    // What it replaces stays if there is no room for the new one.
    let old = db.load::<Document>(&document_key(scope, id)).await?.0;
    if Knowledge(db).totals(scope).await?.0.passages + passages.len()
        > PASSAGES + old.map_or(0, |old| old.passages)
    {
        return Ok(false);
    }
    Knowledge(db).discard(scope, id).await?;
    // It is listed first, so that whatever is written of it can be found and removed.
    let listed = until_unraced(|| async {
        let (Totals { documents, passages }, expect) = Knowledge(db).totals(scope).await?;
        let totals = Totals { documents: documents + 1, passages: passages + document.passages };
        if totals.documents > DOCUMENTS || totals.passages > PASSAGES {
            return Ok(false);
        }
        let writes = vec![
            Item::new(memory_item(scope, "totals"), &totals).put(expect),
            Item::new(document_key(scope, id), &document).put(Expect::Absent),
            traces::chat(by, scope),
        ];
        db.commit(writes).await.map(|()| true)
    });
    if !listed.await? {
        return Ok(false);
    }
    let stored = |(number, passage): (usize, &Passage)| {
        let vector = new
            .embedded
            .as_ref()
            .map(|(_, all)| BASE64_STANDARD.encode(vectors::rounded(&all[number])));
        Item::new(passage_key(scope, id, number), &Stored { passage: passage.clone(), vector })
            .put(Expect::Anything)
    };
    let mut writes: Vec<_> = passages.iter().enumerate().map(stored).collect();
    writes.extend(index_writes(
        scope,
        &Segment::Document(id.to_owned()),
        texts.iter().map(String::as_str),
        None,
    ));
    writes.extend(new.embedded.as_ref().map(|(model, all)| {
        let bits = BASE64_STANDARD
            .encode(all.iter().flat_map(|vector| vectors::signs(vector)).collect::<Vec<_>>());
        let signs = Signs { model: model.clone(), passages: all.len(), bits };
        Item::new(memory_item(scope, format!("{SIGNS}{id}")), &signs).put(Expect::Anything)
    }));
    writes.push(
        Item::new(document_key(scope, id), &Document { whole: true, ..document })
            .put(Expect::Anything),
    );
    db.commit_all(writes).await.map(|()| true)
}

/// The documents of each knowledge base.
pub(crate) struct Knowledge<'a>(pub &'a Db);

impl Knowledge<'_> {
    pub(super) async fn totals(&self, scope: &ChatId) -> Result<(Totals, Expect)> {
        let (totals, expect) = self.0.load(&memory_item(scope, "totals")).await?;
        Ok((totals.unwrap_or_default(), expect))
    }

    /// Newest first.
    pub(crate) async fn documents(&self, scope: &ChatId) -> Result<Vec<Document>> {
        let items = self.0.unexpired(&document_key(scope, ""), DOCUMENTS).await?;
        let mut documents = items.iter().map(Item::value).collect::<Result<Vec<Document>>>()?;
        documents.sort_by_key(|document| std::cmp::Reverse(document.at));
        Ok(documents)
    }

    pub(crate) async fn discard(&self, scope: &ChatId, id: &str) -> Result<()> {
        let key = document_key(scope, id);
        let Some(document) = self.0.load::<Document>(&key).await?.0 else { return Ok(()) };
        let signs = memory_item(scope, format!("{SIGNS}{id}"));
        // A large item's parts go only with an item that was read.
        self.0.get(&signs).await?;
        let segment = Segment::Document(id.to_owned());
        let keys = (0..index::BUCKETS).map(|bucket| index_key(scope, bucket, &segment));
        let keys = keys
            .chain((0..document.passages).map(|number| passage_key(scope, id, number)))
            .chain([signs]);
        let broken = Item::new(key.clone(), &Document { whole: false, ..document.clone() })
            .put(Expect::Anything);
        self.0.commit_all([broken].into_iter().chain(keys.map(Write::delete)).collect()).await?;
        until_unraced(|| async {
            let Some(item) = self.0.get(&key).await? else { return Ok(()) };
            let (Totals { documents, passages }, expect) = self.totals(scope).await?;
            let totals = Totals {
                documents: documents.saturating_sub(1),
                passages: passages.saturating_sub(document.passages),
            };
            let totals = Item::new(memory_item(scope, "totals"), &totals).put(expect);
            self.0
                .commit(vec![totals, Write::Delete(item.key, Expect::Version(item.version))])
                .await
        })
        .await
    }
}

impl Memory<'_> {
    /// By its id, or by words that only its title holds. Returns that title.
    pub async fn discard(&self, words: &str) -> Allowed<String> {
        let documents = Knowledge(self.db).documents(&self.scope()).await?;
        let named = documents.iter().map(|document| (document, &document.id, &document.title));
        let document = match the_one(named, words) {
            Ok(document) => document,
            Err(why) => return Ok(Err(why)),
        };
        if document.by != self.person && !self.is_in_charge().await? {
            return Ok(Err(Refused::NotTheirs));
        }
        Knowledge(self.db).discard(&self.scope(), &document.id).await?;
        Ok(Ok(document.title.clone()))
    }
}

/// Of things with an id and a text, the one that some words mean.
pub(super) fn the_one<'a, T>(
    things: impl Iterator<Item = (T, &'a String, &'a String)>,
    words: &str,
) -> std::result::Result<T, Refused> {
    let words = folded(words.trim().trim_matches(['#', '《', '》', '“', '”', '"', '。']));
    let found = things.filter(|(_, id, text)| **id == words || folded(text).contains(&words));
    let (exact, rest): (Vec<_>, Vec<_>) =
        found.partition(|(_, id, text)| **id == words || folded(text) == words);
    let mut found = if exact.is_empty() { rest } else { exact };
    match (found.pop(), found.len()) {
        (Some((one, ..)), 0) if !words.is_empty() => Ok(one),
        (Some(_), others) if others > 0 => Err(Refused::Several(others + 1)),
        _ => Err(Refused::NoSuch),
    }
}
