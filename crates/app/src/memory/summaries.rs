//! Working memory's oldest messages become a summary, and join the index. Rules do it, so it costs no tokens.

use domain::chat::Message;
use domain::extract;
use domain::facts::{Fact, Status};
use domain::id::ChatId;
use domain::language::excerpt;
use domain::memory::index::BUCKETS;
use serde::{Deserialize, Serialize};

use super::messages::{Messages, Remembered, STRETCH, WORKING};
use super::search::{Segment, index_key, index_writes};
use crate::Result;
use crate::chats::Rosters;
use crate::ports::{Chat, Expect, Item, Key, Write};
use crate::settings::Policy;
use crate::store::{Db, memory_item, newest_first};

const SUMMARY: &str = "summary#";
const LINES: usize = 12;
const LINE_CHARS: usize = 100;

#[derive(Serialize, Deserialize)]
pub(crate) struct Summary {
    /// The stamps of its first message and its last.
    pub from: i64,
    pub to: i64,
    /// Each with the stamps of its sources.
    pub lines: Vec<(String, Vec<i64>)>,
}

/// The stamps of a stretch's messages, in the order in which the index numbers them.
pub(super) fn stamps_key(chat_id: &ChatId, name: &str) -> Key {
    memory_item(chat_id, format!("stamps#{name}"))
}

fn summary_key(chat_id: &ChatId, name: &str) -> Key {
    memory_item(chat_id, format!("{SUMMARY}{name}"))
}

/// The summaries of each group's older messages.
pub(crate) struct Summaries<'a>(pub &'a Db);

impl Summaries<'_> {
    /// Newest first.
    pub(crate) async fn latest(&self, chat_id: &ChatId, most: usize) -> Result<Vec<Summary>> {
        self.0.unexpired(&summary_key(chat_id, ""), most).await?.iter().map(Item::value).collect()
    }

    pub(crate) async fn compact(
        &self,
        chat: &dyn Chat,
        policy: &Policy,
        chat_id: &ChatId,
    ) -> Result<Vec<Write>> {
        let (mut tally, expect) = Messages(self.0).tally(chat_id).await?;
        let mut stretch =
            Messages(self.0).between(chat_id, tally.archived_to + 1, i64::MAX).await?;
        // Some may have expired or been recalled since they were counted.
        tally.working = stretch.len();
        stretch.truncate(if stretch.len() > WORKING {
            (stretch.len() - WORKING).min(4 * STRETCH)
        } else {
            0
        });
        tally.working -= stretch.len();
        tally.archived_to = stretch.last().map_or(tally.archived_to, |last| last.stamp);
        stretch.retain(|said| !said.held_only);
        let Some(first) = stretch.first() else { return Ok(vec![tally.saved(chat_id, expect)]) };

        let names = match Rosters(self.0).fresh(chat, chat_id).await {
            Err(error) if !error.is_passing() => Default::default(),
            roster => roster?.names,
        };
        let message = |said: &Remembered| Message {
            id: said.stamp.to_string(),
            sender: names.get(&said.sender_id).cloned().unwrap_or_default(),
            time: Some(policy.wall_clock(said.at)),
            text: said.text.clone(),
            reply_to: None,
        };
        let brief = extract::brief(&stretch.iter().map(message).collect::<Vec<_>>());
        let line = |fact: &Fact| {
            let sources = fact.sources.iter().filter_map(|source| source.message_id.parse().ok());
            (excerpt(&fact.text, LINE_CHARS), sources.collect())
        };
        let mut lines: Vec<(String, _)> =
            brief.facts.iter().filter(|fact| fact.status != Status::Superseded).map(line).collect();
        lines.dedup_by(|a, b| a.0 == b.0);
        lines.drain(..lines.len().saturating_sub(LINES));
        let summary = Summary { from: first.stamp, to: tally.archived_to, lines };
        // The summary must not outlast its sources, and the index must last as long as any of them.
        let (name, last) = (newest_first(first.stamp), policy.kept_until(tally.archived_to));
        let texts = stretch.iter().map(|said| said.text.as_str());
        let mut writes = index_writes(chat_id, &Segment::Talk(name.clone()), texts, Some(last));
        let stamps: Vec<_> = stretch.iter().map(|said| said.stamp).collect();
        let stamps = Item::new(stamps_key(chat_id, &name), &stamps).expiring(last);
        let summary = Item::new(summary_key(chat_id, &name), &summary)
            .expiring(policy.kept_until(first.stamp));
        writes.extend([
            stamps.put(Expect::Anything),
            summary.put(Expect::Anything),
            tally.saved(chat_id, expect),
        ]);
        Ok(writes)
    }

    /// Indexes each stretch that held one of these messages again, with a gap in its place.
    pub(crate) async fn drop_from_index(&self, chat_id: &ChatId, gone: &[i64]) -> Result<()> {
        if gone.is_empty() {
            return Ok(());
        }
        let (prefix, is_gone) =
            (stamps_key(chat_id, ""), |stamp: &i64| gone.binary_search(stamp).is_ok());
        for item in self.0.list(&prefix.partition, &prefix.sort, usize::MAX).await? {
            let stamps: Vec<i64> = item.value()?;
            if !stamps.iter().any(is_gone) {
                continue;
            }
            let stretch =
                Messages(self.0).between(chat_id, stamps[0], stamps[stamps.len() - 1]).await?;
            let text = |stamp: &i64| {
                let said = stretch.iter().find(|said| said.stamp == *stamp && !is_gone(stamp));
                said.map_or("", |said| &said.text)
            };
            let segment = Segment::Talk(item.key.sort[prefix.sort.len()..].to_owned());
            let mut writes = index_writes(chat_id, &segment, stamps.iter().map(text), item.expires);
            let emptied: Vec<_> = (0..BUCKETS)
                .map(|bucket| index_key(chat_id, bucket, &segment))
                .filter(|key| writes.iter().all(|write| write.key() != key))
                .collect();
            writes.extend(emptied.into_iter().map(Write::delete));
            self.0.commit_all(writes).await?;
        }
        Ok(())
    }

    pub(crate) async fn drop_lines(&self, chat_id: &ChatId, gone: &[i64]) -> Result<()> {
        if gone.is_empty() {
            return Ok(());
        }
        let prefix = summary_key(chat_id, "");
        for item in self.0.list(&prefix.partition, &prefix.sort, usize::MAX).await? {
            let mut summary: Summary = item.value()?;
            let cites = |(_, sources): &mut (String, Vec<i64>)| {
                sources.iter().any(|stamp| gone.binary_search(stamp).is_ok())
            };
            if summary.lines.extract_if(.., cites).count() > 0 {
                self.0.commit(vec![item.replaced_by(&summary)]).await?;
            }
        }
        Ok(())
    }
}
