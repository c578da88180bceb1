//! Answering: by the model, checked as a write-up is, or else in quotes.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};

use domain::conversation::Quotes;
use domain::draft::{Answer, Corpus, Manner};
use domain::facts::Source;
use domain::guard::Audience;
use domain::task::Task;
use futures_util::future::try_join_all;
use serde_json::{Value, json};

use super::reading::{Origins, Reading};
use super::stream::Stream;
use crate::card::Card;
use crate::errand::{Run, Unaided};
use crate::guard::{Guard, Said};
use crate::jobs::{self, Work};
use crate::pilot::{Job, recall_key, room_for_material};
use crate::ports::{Watcher, Write};
use crate::wording::Conversation;
use crate::{Error, Result};

pub(super) enum Answered {
    With(Vec<Write>),
    AsksForAction,
    /// The model failed on words that rules may yet understand.
    Unusable,
}

impl Run<'_> {
    pub(super) async fn respond(&self, may_act: bool) -> Result<Answered> {
        let guard = self.ports.guard.as_ref().filter(|_| !self.task.quotes_only);
        let (tasks, asker) = (self.tasks().await?, self.asker().await?);
        let mut reading = self.read(&tasks, guard.is_some()).await?;
        let has_begun = AtomicBool::new(false);
        let answer = match guard {
            None if self.ports.guard.is_some() => Err(Unaided::Unusable),
            None => Err(Unaided::NoModel),
            Some(guard) => Unaided::sorted(
                self.written(guard, &mut reading, (&tasks, &asker), may_act, &has_begun).await,
            )?,
        };
        match answer {
            Ok((answer, _)) if answer.manner == Manner::Act => {
                if has_begun.load(Ordering::Relaxed) {
                    let emptied = self.answer_job(self.card(Vec::new()), true);
                    self.ports.ledger.store.commit(vec![emptied]).await?;
                }
                Ok(Answered::AsksForAction)
            }
            Ok((answer, is_abridged)) => {
                let mut cited: Vec<_> =
                    answer.cited.iter().map(|source| &source.message_id).collect();
                if answer.cited.iter().any(Source::is_material) {
                    cited.extend(&reading.behind_sources);
                }
                let words: Vec<_> = answer.lines.iter().map(|(words, _)| words.as_str()).collect();
                let card = self.answer_card(&answer, &reading, is_abridged);
                let mut writes =
                    self.sent(card, &words.join("\n"), &cited, &reading.origins).await?;
                writes.extend(self.record_if_behind(&reading).await?);
                Ok(Answered::With(writes))
            }
            Err(_) if may_act && !has_begun.load(Ordering::Relaxed) => Ok(Answered::Unusable),
            Err(why) => {
                let quotes =
                    Quotes::answering(&self.task.request.text, &reading.messages, asker.as_deref());
                let cited: Vec<_> = quotes.messages.iter().map(|message| &message.id).collect();
                let card = self.quotes_card(&quotes, &reading, why);
                self.sent(card, "", &cited, &reading.origins).await.map(Answered::With)
            }
        }
    }

    /// With whether the material had to be cut down. An answer that loses a sentence gets one more try.
    async fn written(
        &self,
        guard: &Guard,
        reading: &mut Reading,
        (tasks, asker): (&[Task], &Option<String>),
        may_act: bool,
        has_begun: &AtomicBool,
    ) -> Result<Option<(Answer, bool)>> {
        let (task, exchange) = (self.task, self.exchange().await?);
        let is_abridged =
            reading.fit(&task.request.text, room_for_material(guard.model_for(task).await?));
        let mut corpus = Corpus::new(&reading.messages, &reading.excerpts);
        let quoted = task.sources.quoted.first().and_then(|id| corpus.alias(id));
        let mut records: Vec<Value> = exchange.iter().map(|turn| turn.record(true)).collect();
        records.extend(tasks.iter().map(|task| json!({"task": task.name(), "state": task.state})));
        records.extend(reading.notices.iter().map(|notice| json!({"not_read": notice})));
        records.push(json!({
            "request": task.request.text, "asker": asker, "now": self.time_asked(), "replies_to": quoted,
        }));
        corpus.suppose(&task.request.text);
        self.time_asked().iter().for_each(|now| corpus.allow(now));

        let (listing, audience) = (corpus.listing(), Audience::Chat(task.place.chat_id.clone()));
        let stream = Stream { run: self, corpus: &corpus, has_begun };
        let streams = guard.lets_stream() && !task.unattended && !self.is_on_site();
        let ask = async |records: Vec<Value>, may_act: bool, streams: bool| {
            let watcher = streams.then_some(&stream as &dyn Watcher);
            let question =
                Job::Respond { may_act }.question(self.language(), &[&listing], records)?;
            let read = |said: &Said| {
                let answer = Answer::check(said.text(), &corpus);
                let answer = answer.filter(|answer| may_act || answer.manner != Manner::Act);
                Ok((answer.ok_or_else(|| "is no answer".to_owned())?, said.text().to_owned()))
            };
            guard.ask_watched(task, &audience, question, watcher, read).await
        };
        let Some((mut answer, reply)) = ask(records.clone(), may_act, streams).await? else {
            return Ok(None);
        };
        if !answer.problems.is_empty() {
            records.push(json!({"your_draft": reply}));
            records.extend(answer.problems.iter().map(|problem| {
                json!({"finding": problem.fault, "words": problem.words, "instead": problem.instead})
            }));
            match ask(records, false, false).await {
                Ok(Some((second, _))) if !second.lines.is_empty() => answer = second,
                Err(Error::Rejected(_) | Error::Transient(_)) | Ok(_) => {}
                Err(error) => return Err(error),
            }
        }
        Ok((answer.manner == Manner::Act || !answer.lines.is_empty())
            .then_some((answer, is_abridged)))
    }

    /// The answer can be taken back with any message that it cites.
    pub(super) async fn sent(
        &self,
        card: Card,
        words: &str,
        cited: &[&String],
        origins: &Origins,
    ) -> Result<Vec<Write>> {
        let (task, ledger) = (self.task, &self.ports.ledger);
        let (mut traces, mut speakers) = (Vec::new(), BTreeSet::from([&task.owner]));
        let mut messages = BTreeSet::from([(&task.place.chat_id, &task.place.message_id)]);
        for (id, (chat_id, sender)) in cited.iter().filter_map(|id| origins.get_key_value(*id)) {
            messages.insert((chat_id, id));
            traces.extend(
                (!sender.is_empty() && speakers.insert(sender)).then(|| self.drew_on(sender)),
            );
        }
        traces.extend(messages.iter().map(|(chat_id, id)| self.cites(chat_id, id)));
        ledger.commit_all(traces).await?;

        // A recall from now on finds those traces, and an earlier one has left its mark.
        let marks: Vec<_> = messages.iter().map(|(chat_id, id)| recall_key(chat_id, id)).collect();
        let found = try_join_all(marks.iter().map(|key| ledger.store.get(key))).await?;
        let (card, words) = match found.iter().any(Option::is_some) {
            true => (Card::plain(Conversation::TakenBack.words(self.language()), Vec::new()), None),
            false => (card, Some(words)),
        };
        Ok(match words {
            _ if self.is_on_site() => self.remembered_with(words, false, Some(card)).await?,
            Some(_) => {
                [self.remembered(words, false).await?, vec![self.answer_job(card, true)]].concat()
            }
            None => vec![self.answer_job(card, true)],
        })
    }

    /// A card that is not `is_whole` has more to come.
    pub(super) fn answer_job(&self, card: Card, is_whole: bool) -> Write {
        let (task, now) = (self.task, self.now());
        let (place, errand) = (task.place.clone(), task.id.clone());
        let work = Work::Answer { place, card, errand, is_whole };
        jobs::enqueue(&task.place.chat_id, &task.id, work, now, now)
    }
}
