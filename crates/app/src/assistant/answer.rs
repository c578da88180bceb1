//! Answering: by the model, checked as a write-up is, or else in quotes.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};

use domain::conversation::Quotes;
use domain::draft::{Answer, Corpus, Manner};
use domain::facts::Source;
use domain::task::Task;
use futures_util::future::try_join_all;
use serde_json::{Value, json};

use super::reading::{self, Origins, Reading};
use super::stream::Stream;
use super::{cards, exchange, record};
use crate::card::Card;
use crate::chats::recall_key;
use crate::context::{JobRun, Unaided};
use crate::guard::{Guard, ReplyText, Watcher};
use crate::ports::Write;
use crate::prompts::{Assignment, room_for_material};
use crate::wording::Conversation;
use crate::{Error, Result, jobs};

pub(super) enum Answered {
    With(Vec<Write>),
    AsksForAction,
    /// The model failed on words that rules may yet understand.
    Unusable,
}

pub(super) async fn respond(run: &JobRun<'_>, may_act: bool) -> Result<Answered> {
    let guard = run.services.guard.as_ref().filter(|_| !run.task.quotes_only);
    let (tasks, asker) = (super::tasks(run).await?, super::asker(run).await?);
    let mut reading = reading::read(run, &tasks, guard.is_some()).await?;
    let has_begun = AtomicBool::new(false);
    let answer = match guard {
        None if run.services.guard.is_some() => Err(Unaided::Unusable),
        None => Err(Unaided::NoModel),
        Some(guard) => Unaided::sorted(
            written(run, guard, &mut reading, (&tasks, &asker), may_act, &has_begun).await,
        )?,
    };
    match answer {
        Ok((answer, _)) if answer.manner == Manner::Act => {
            if has_begun.load(Ordering::Relaxed) {
                let emptied = answer_job(run, cards::card(run, Vec::new()), true);
                run.services.db.commit(vec![emptied]).await?;
            }
            Ok(Answered::AsksForAction)
        }
        Ok((answer, is_abridged)) => {
            let mut cited: Vec<_> = answer.cited.iter().map(|source| &source.message_id).collect();
            if answer.cited.iter().any(Source::is_material) {
                cited.extend(&reading.behind_sources);
            }
            let words: Vec<_> = answer.lines.iter().map(|(words, _)| words.as_str()).collect();
            let card = cards::answer_card(run, &answer, &reading, is_abridged);
            let mut writes = sent(run, card, &words.join("\n"), &cited, &reading.origins).await?;
            writes.extend(record::record_if_behind(run, &reading).await?);
            Ok(Answered::With(writes))
        }
        Err(_) if may_act && !super::is_on_site(run) && !has_begun.load(Ordering::Relaxed) => {
            Ok(Answered::Unusable)
        }
        Err(why) => {
            let quotes =
                Quotes::answering(&run.task.request.text, &reading.messages, asker.as_deref());
            let cited: Vec<_> = quotes.messages.iter().map(|message| &message.id).collect();
            let card = cards::quotes_card(run, &quotes, &reading, why);
            sent(run, card, "", &cited, &reading.origins).await.map(Answered::With)
        }
    }
}

/// With whether the material had to be cut down. An answer that loses a sentence gets one more try.
async fn written(
    run: &JobRun<'_>,
    guard: &Guard,
    reading: &mut Reading,
    (tasks, asker): (&[Task], &Option<String>),
    may_act: bool,
    has_begun: &AtomicBool,
) -> Result<Option<(Answer, bool)>> {
    let (task, exchange) = (run.task, exchange::exchange(run).await?);
    let is_abridged =
        reading.fit(&task.request.text, room_for_material(guard.model_for(task).await?));
    let mut corpus = Corpus::new(&reading.messages, &reading.excerpts);
    let quoted = task.sources.quoted.first().and_then(|id| corpus.alias(id));
    let mut records: Vec<Value> = exchange.iter().map(|turn| turn.record(true)).collect();
    records.extend(match &reading.replied_answer {
        Some(words) => Some(json!({"replies_to_your": words})),
        None => {
            exchange::just_told_another(run).await?.map(|words| json!({"just_told_another": words}))
        }
    });
    records.extend(tasks.iter().map(|task| json!({"task": task.name(), "state": task.state})));
    records.extend(reading.notices.iter().map(|notice| json!({"not_read": notice})));
    records.push(json!({
            "request": task.request.text, "asker": asker, "now": super::time_asked(run), "replies_to": quoted,
        }));
    corpus.suppose(&task.request.text);
    super::time_asked(run).iter().for_each(|now| corpus.allow(now));

    let (listing, audience) = (corpus.listing(), task.audience());
    let stream = Stream { run, corpus: &corpus, has_begun };
    let streams = guard.lets_stream() && !task.unattended && !super::is_on_site(run);
    let ask = async |records: Vec<Value>, may_act: bool, streams: bool| {
        let watcher = streams.then_some(&stream as &dyn Watcher);
        let question =
            Assignment::Respond { may_act }.question(run.language(), &[&listing], records)?;
        let read = |said: &ReplyText| {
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
    Ok((answer.manner == Manner::Act || !answer.lines.is_empty()).then_some((answer, is_abridged)))
}

/// The answer can be taken back with any message that it cites.
pub(super) async fn sent(
    run: &JobRun<'_>,
    card: Card,
    words: &str,
    cited: &[&String],
    origins: &Origins,
) -> Result<Vec<Write>> {
    let (task, db) = (run.task, &run.services.db);
    let (mut traces, mut speakers) = (Vec::new(), BTreeSet::from([&task.owner]));
    let mut messages = BTreeSet::from([(&task.place.chat_id, &task.place.message_id)]);
    for (id, (chat_id, sender)) in cited.iter().filter_map(|id| origins.get_key_value(*id)) {
        messages.insert((chat_id, id));
        traces.extend(
            (!sender.is_empty() && speakers.insert(sender)).then(|| exchange::drew_on(run, sender)),
        );
    }
    traces.extend(messages.iter().map(|(chat_id, id)| exchange::cites(run, chat_id, id)));
    db.commit_all(traces).await?;

    // A recall from now on finds those traces, and an earlier one has left its mark.
    let marks: Vec<_> = messages.iter().map(|(chat_id, id)| recall_key(chat_id, id)).collect();
    let found = try_join_all(marks.iter().map(|key| db.get(key))).await?;
    let (card, words) = match found.iter().any(Option::is_some) {
        true => (Card::plain(Conversation::TakenBack.words(run.language()), Vec::new()), None),
        false => (card, Some(words)),
    };
    Ok(match words {
        _ if super::is_on_site(run) => exchange::remembered_with_card(run, words, card).await?,
        Some(_) => {
            [exchange::remembered(run, words, false).await?, vec![answer_job(run, card, true)]]
                .concat()
        }
        None => vec![answer_job(run, card, true)],
    })
}

/// A card that is not `is_whole` has more to come.
pub(super) fn answer_job(run: &JobRun, card: Card, is_whole: bool) -> Write {
    let (task, now) = (run.task, run.now());
    let (place, job) = (task.place.clone(), task.id.clone());
    let work = jobs::Job::Answer { place, card, task: job, is_whole };
    jobs::enqueue(&task.place.chat_id, &task.id, work, now, now)
}
