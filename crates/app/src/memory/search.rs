//! Searching documents and remembered messages. It reads one bucket of the index for each term, and
//! the hits.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use domain::id::{ChatId, PersonId};
use domain::job::Mark;
use domain::memory::index::{self, Search};
use domain::memory::vectors;
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::{Value, json};

use super::knowledge::{Document, Knowledge, SIGNS, Signs, Stored, document_key, passage_key};
use super::messages::{Messages, Remembered};
use super::summaries::stamps_key;
use crate::chats::Rosters;
use crate::ports::{Expect, Item, Key, Write};
use crate::store::{Db, memory_item};
use crate::{Error, Result};

/// In one bucket: every document, and then the newest stretches of messages.
const SEGMENTS: usize = domain::limits::DOCUMENTS + 1000;
const READS_AT_ONCE: usize = 16;
/// How many passages are chosen by their signs, to be ranked by their vectors.
const CANDIDATES: usize = 24;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Segment {
    Document(String),
    Talk(String),
    /// Working memory, which is indexed anew for each search.
    Working,
}

pub struct Query<'a> {
    /// Groups and people. The caller answers for the audience.
    pub scopes: &'a [ChatId],
    pub words: &'a str,
    /// The model's name, and the words' embedding.
    pub vector: Option<(String, Vec<f32>)>,
    pub with_messages: bool,
    /// How many terms a hit must share with it.
    pub least: usize,
    pub most: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Hit {
    /// A document's title, or a sender's name.
    pub title: String,
    pub heading: String,
    pub text: String,
    pub url: Option<String>,
    /// For a message.
    pub mark: Option<Mark>,
    pub message_id: Option<String>,
    pub sent_at: Option<i64>,
    /// Who imported or said it.
    pub by: PersonId,
}

/// A scope's position, what was indexed, and the passage's number there.
type Place = ((usize, Segment), u16);

impl Hit {
    /// As a prompt shows it.
    pub(crate) fn record(&self) -> Value {
        json!({"knowledge": self.title, "section": self.heading, "text": self.text})
    }
}

fn bucket_prefix(bucket: u8) -> String {
    format!("term#{bucket:02}#")
}

pub(super) fn index_key(scope: &ChatId, bucket: u8, segment: &Segment) -> Key {
    let name = match segment {
        Segment::Document(id) => format!("d{id}"),
        Segment::Talk(name) => format!("t{name}"),
        Segment::Working => String::new(),
    };
    memory_item(scope, bucket_prefix(bucket) + &name)
}

fn segment_of(key: &Key) -> Segment {
    let name = key.sort.rsplit('#').next().unwrap_or_default();
    match name.split_at_checked(1) {
        Some(("d", id)) => Segment::Document(id.to_owned()),
        Some((_, name)) => Segment::Talk(name.to_owned()),
        None => Segment::Working,
    }
}

pub(super) fn index_writes<'a>(
    scope: &ChatId,
    segment: &Segment,
    texts: impl Iterator<Item = &'a str>,
    expires: Option<i64>,
) -> Vec<Write> {
    let write = |(bucket, bytes): (u8, Vec<u8>)| {
        let item = Item::new(index_key(scope, bucket, segment), &BASE64_STANDARD.encode(bytes));
        Item { expires, ..item }.put(Expect::Anything)
    };
    index::postings(texts).into_iter().map(write).collect()
}

fn bytes(base64: &str) -> Result<Vec<u8>> {
    BASE64_STANDARD.decode(base64).map_err(Error::fatal)
}

/// The best first.
pub async fn search(db: &Db, query: &Query<'_>) -> Result<Vec<Hit>> {
    let (mut search, mut passages, mut working) = (Search::new(query.words), 0, Vec::new());
    let mut reads = Vec::new();
    for (at, scope) in query.scopes.iter().enumerate() {
        let shelved = Knowledge(db).totals(scope).await?.0.passages;
        let talk =
            if query.with_messages { Messages(db).working(scope).await? } else { Vec::new() };
        let is_archived = query.with_messages && Messages(db).tally(scope).await?.0.archived_to > 0;
        for bucket in index::postings(talk.iter().map(|said| said.text.as_str())).values() {
            search.add(|| (at, Segment::Working), bucket);
        }
        // The archive's size is not counted, so a guess stands for it.
        passages += shelved + talk.len() * if is_archived { 5 } else { 1 };
        working.push(talk);
        let only = if query.with_messages { "" } else { "d" };
        let buckets = search.buckets().into_iter().filter(|_| shelved > 0 || is_archived);
        reads.extend(buckets.map(|bucket| (at, memory_item(scope, bucket_prefix(bucket) + only))));
    }
    let read = |(at, prefix): (usize, Key)| async move {
        Ok::<_, Error>((at, db.unexpired(&prefix, SEGMENTS).await?))
    };
    let mut buckets = stream::iter(reads).map(read).buffer_unordered(READS_AT_ONCE);
    while let Some((at, items)) = buckets.try_next().await? {
        for item in items {
            search.add(|| (at, segment_of(&item.key)), &bytes(&item.value::<String>()?)?);
        }
    }

    // Twice as many, since a message may have gone and left its place in the index.
    let places = index::fused([
        search.best(passages, query.least, 2 * query.most),
        nearest(db, query).await?,
    ]);
    let mut hits = Vec::new();
    for ((at, segment), number) in places {
        if hits.len() < query.most {
            hits.extend(hit(db, &query.scopes[at], &segment, number.into(), &working[at]).await?);
        }
    }
    Ok(hits)
}

async fn nearest(db: &Db, query: &Query<'_>) -> Result<Vec<Place>> {
    let Some((model, vector)) = &query.vector else { return Ok(Vec::new()) };
    let (wanted, mut candidates) = (vectors::signs(vector), Vec::new());
    for (at, scope) in query.scopes.iter().enumerate() {
        for item in db.unexpired(&memory_item(scope, SIGNS), domain::limits::DOCUMENTS).await? {
            let signs: Signs = item.value()?;
            let bits = bytes(&signs.bits)?;
            if signs.model == *model && bits.len() == signs.passages * wanted.len() {
                let id = &item.key.sort[SIGNS.len()..];
                let each = bits.chunks(wanted.len().max(1)).zip(0..=u16::MAX);
                candidates.extend(each.map(|(bits, number)| {
                    (vectors::distance(bits, &wanted), at, id.to_owned(), number)
                }));
                candidates.sort_unstable();
                candidates.truncate(CANDIDATES);
            }
        }
    }
    let mut ranked = Vec::new();
    for (_, at, id, number) in candidates {
        let stored =
            db.load::<Stored>(&passage_key(&query.scopes[at], &id, number.into())).await?.0;
        if let Some(rounded) = stored.and_then(|stored| stored.vector) {
            ranked.push((
                vectors::cosine(vector, &bytes(&rounded)?),
                ((at, Segment::Document(id)), number),
            ));
        }
    }
    ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let floor =
        ranked.first().map_or(0.0, |(best, _)| vectors::RELATED.max(best * vectors::NEAR_BEST));
    Ok(ranked
        .into_iter()
        .take(query.most)
        .filter(|(cosine, _)| *cosine >= floor)
        .map(|(_, place)| place)
        .collect())
}

async fn hit(
    db: &Db,
    scope: &ChatId,
    segment: &Segment,
    number: usize,
    working: &[Remembered],
) -> Result<Option<Hit>> {
    let db = &db;
    let mark = |stamp: i64| Mark { chat_id: scope.to_owned(), stamp };
    let said = match segment {
        Segment::Document(id) => {
            let stored = db.load::<Stored>(&passage_key(scope, id, number)).await?.0;
            let document = db.load::<Document>(&document_key(scope, id)).await?.0;
            return Ok(stored.zip(document).map(|(Stored { passage, .. }, document)| Hit {
                title: document.title,
                heading: passage.heading,
                text: passage.text,
                url: document.url,
                mark: None,
                message_id: None,
                sent_at: None,
                by: document.by,
            }));
        }
        Segment::Working => working.get(number).cloned(),
        Segment::Talk(name) => {
            let stamps = db.load::<Vec<i64>>(&stamps_key(scope, name)).await?.0.unwrap_or_default();
            let Some(stamp) = stamps.get(number) else { return Ok(None) };
            Messages(db).get(&mark(*stamp)).await?.map(|(said, _)| said)
        }
    };
    let Some(said) = said else { return Ok(None) };
    Ok(Some(Hit {
        title: Rosters(db).stored(scope).await?.names.remove(&said.sender_id).unwrap_or_default(),
        heading: String::new(),
        text: said.text,
        url: None,
        mark: Some(mark(said.stamp)),
        message_id: Some(said.id),
        sent_at: Some(said.at),
        by: said.sender_id,
    }))
}
