//! Finding passages for a task, and answering a search from them.

use domain::language::excerpt;
use domain::personal_drafts::invents_no_number;
use domain::task::Task;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::knowledge::Knowledge;
use super::search::{self, Hit, Query};
use crate::card::{Card, Part};
use crate::chats::Rosters;
use crate::context::{JobRun, Services};
use crate::prompts::{Purpose, question};
use crate::wording::MemoryText;
use crate::{Result, traces};

/// Of a person's groups, how many a private search covers. The most lately active come first.
pub(crate) const GROUPS: usize = 8;
const FOUND: usize = 5;
const HIT_CHARS: usize = 400;
const ANSWER_CHARS: usize = 600;

/// A model's reply.
#[derive(Deserialize, JsonSchema)]
struct Answer {
    answer: String,
    /// Positions among the passages, from 1.
    sources: Vec<usize>,
}

/// A group's task searches that group. A private one searches its owner's memory, and that of the
/// group that it is about, or else of the groups that they are in.
pub(crate) async fn find(
    services: &Services,
    task: &Task,
    words: &str,
    with_messages: bool,
    (least, most): (usize, usize),
) -> Result<Vec<Hit>> {
    let mut scopes = vec![task.scope()];
    match &task.sources.group {
        // A message is stored without its sender's name.
        _ if !task.private && with_messages => {
            Rosters(&services.db).look_for(&*services.chat, &task.scope(), &task.owner, 0).await?
        }
        _ if !task.private => {}
        Some(group) => scopes.push(group.id.clone()),
        None => {
            let groups = Rosters(&services.db).groups_of(&*services.chat, &task.owner).await?;
            scopes.extend(groups.into_iter().take(GROUPS).map(|group| group.id));
        }
    }
    let mut vector = None;
    for scope in &scopes {
        if vector.is_none() && Knowledge(&services.db).totals(scope).await?.0.passages > 0 {
            // Words alone still find something when the endpoint is down.
            vector = Some(services.embed(task, vec![words.to_owned()]).await.ok().flatten());
        }
    }
    let vector = vector.flatten().and_then(|(model, mut all)| Some((model, all.pop()?)));
    search::search(
        &services.db,
        &Query { scopes: &scopes, words, vector, with_messages, least, most },
    )
    .await
}

/// Passages that bear on a text that is no query, so they must share more with it.
pub(crate) async fn related(run: &JobRun<'_>, text: &str) -> Result<Vec<Hit>> {
    find(run.services, run.task, text, false, (3, 3)).await
}

pub(crate) async fn answer_search(run: &JobRun<'_>, text: &str) -> Result<()> {
    let (language, mut hits) =
        (run.language(), find(run.services, run.task, text, true, (2, FOUND)).await?);
    // Documents first, and then the latest word on it, which may correct an earlier one.
    hits.sort_by_key(|hit| hit.sent_at.map(std::cmp::Reverse));
    if hits.is_empty() {
        return run
            .end(vec![
                run.say(MemoryText::NothingFound { in_group: !run.task.private }.words(language)),
            ])
            .await;
    }
    let passage = |(hit, number): (&Hit, usize)| json!({"passage": number, "from": hit.title, "section": hit.heading, "text": hit.text});
    let records = [json!({"question": text})].into_iter().chain(hits.iter().zip(1..).map(passage));
    let asked =
        question::<Answer>("answer", Purpose::Answer, &run.task.request, records.collect())?;
    let answer = run.ask::<Answer>(asked).await?.ok().filter(|Answer { answer, sources }| {
        let cited: Option<Vec<_>> = sources
            .iter()
            .map(|number| Some(hits.get(number.checked_sub(1)?)?.text.as_str()))
            .collect();
        cited.is_some_and(|cited| {
            !cited.is_empty()
                && !answer.trim().is_empty()
                && invents_no_number(answer, &cited.join("\n"))
        })
    });

    let mut parts = Vec::new();
    if let Some(Answer { answer, sources }) = &answer {
        let marks: String =
            sources.iter().take(FOUND).map(|number| format!("[{number}]")).collect();
        parts.extend([
            Part::Text(format!("{} {marks}", excerpt(answer.trim(), ANSWER_CHARS))),
            Part::Rule,
        ]);
    }
    let mut writes = Vec::new();
    for (hit, number) in hits.iter().zip(1..) {
        let when = hit.sent_at.map(|at| run.services.policy.moment(at));
        let origin = [&hit.title, when.as_ref().unwrap_or(&hit.heading)].map(String::as_str);
        let origin: Vec<_> = origin.into_iter().filter(|part| !part.is_empty()).collect();
        let url =
            hit.mark.as_ref().map_or_else(|| hit.url.clone(), |mark| run.link_to_message(mark));
        let links = url.map(|url| (MemoryText::Open.words(language), url)).into_iter().collect();
        parts.extend([
            Part::Cited { text: format!("[{number}] {}", origin.join(" · ")), links },
            Part::Text(excerpt(&hit.text, HIT_CHARS)),
        ]);
        // The model's saved reply may repeat their words.
        writes.push(traces::wrote(&hit.by, run.task));
    }
    writes.sort_by_key(|write| write.key().clone());
    writes.dedup_by_key(|write| write.key().clone());
    parts.push(Part::Note(MemoryText::FoundNote { answered: answer.is_some() }.words(language)));
    writes.push(run.show(Card {
        subtitle: Some(text.to_owned()),
        ..Card::plain(MemoryText::FoundTitle.words(language), parts)
    }));
    run.end(writes).await
}
