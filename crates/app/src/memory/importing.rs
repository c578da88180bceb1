//! The knowledge base's errands: taking a document in, and answering from what is there.

use domain::desk::Mark;
use domain::guard::personal::{redact, redact_but_contacts};
use domain::language::excerpt;
use domain::limits::LINKS;
use domain::link::Target;
use domain::material::{GivenSource, Material, PartBody, Unreadable};
use domain::memory::passages_of;
use domain::mentor::invents_no_number;
use domain::notice::Notice;
use domain::request::Window;
use domain::task::{Place, Pointer, Task};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Document, Hit, Memory, Query, Shelving, shelve, trace};
use crate::card::{Card, Part};
use crate::desk::person_item;
use crate::errand::Run;
use crate::guard::embed;
use crate::pilot::Steps;
use crate::ports::{Expect, HistoryQuery, Item, Key, MINUTE, Write};
use crate::prompts::{Purpose, question};
use crate::records::load;
use crate::wording::{Recall, Say};
use crate::{Error, Result, hash};

const TITLE_CHARS: usize = 40;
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

impl Steps {
    /// A group's task searches that group. A private one searches its owner's memory, and that of the
    /// group that it is about, or else of the groups that they are in.
    pub(crate) async fn recall(
        &self,
        task: &Task,
        words: &str,
        with_talk: bool,
        (least, most): (usize, usize),
    ) -> Result<Vec<Hit>> {
        let mut scopes = vec![task.scope().to_owned()];
        match &task.sources.group {
            // A message is stored without its sender's name.
            _ if !task.private && with_talk => {
                self.ledger.look_for(&*self.chat, task.scope(), &task.owner, 0).await?
            }
            _ if !task.private => {}
            Some(group) => scopes.push(group.id.clone()),
            None => {
                let groups = self.ledger.groups_of(&*self.chat, &task.owner).await?;
                scopes.extend(groups.into_iter().take(GROUPS).map(|group| group.id));
            }
        }
        let mut vector = None;
        for scope in &scopes {
            if vector.is_none() && self.ledger.totals(scope).await?.0.passages > 0 {
                // Words alone still find something when the endpoint is down.
                vector = Some(embed(self, task, vec![words.to_owned()]).await.ok().flatten());
            }
        }
        let vector = vector.flatten().and_then(|(model, mut all)| Some((model, all.pop()?)));
        self.ledger.search(&Query { scopes: &scopes, words, vector, with_talk, least, most }).await
    }
}

impl Run<'_> {
    /// Passages that bear on a text that is no query, so they must share more with it.
    pub async fn related(&self, text: &str) -> Result<Vec<Hit>> {
        self.ports.recall(self.task, text, false, (3, 3)).await
    }

    /// Its page on the site, or else its chat.
    pub fn link_to_message(&self, mark: &Mark) -> Option<String> {
        let page = self.task.site.as_ref().map(|site| format!("{site}/#/source/{mark}"));
        page.or_else(|| self.ports.chat.link(&mark.chat_id))
    }

    pub async fn search(&self, text: &str) -> Result<()> {
        let (language, mut hits) =
            (self.language(), self.ports.recall(self.task, text, true, (2, FOUND)).await?);
        // Documents first, and then the latest word on it, which may correct an earlier one.
        hits.sort_by_key(|hit| hit.sent_at.map(std::cmp::Reverse));
        if hits.is_empty() {
            return self
                .end(vec![
                    self.say(Recall::NothingFound { in_group: !self.task.private }.words(language)),
                ])
                .await;
        }
        let passage = |(hit, number): (&Hit, usize)| json!({"passage": number, "from": hit.title, "section": hit.heading, "text": hit.text});
        let records =
            [json!({"question": text})].into_iter().chain(hits.iter().zip(1..).map(passage));
        let asked =
            question::<Answer>("answer", Purpose::Answer, &self.task.request, records.collect())?;
        let answer = self.ask::<Answer>(asked).await?.ok().filter(|Answer { answer, sources }| {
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
            let when = hit.sent_at.map(|at| self.ports.policy.moment(at));
            let origin = [&hit.title, when.as_ref().unwrap_or(&hit.heading)].map(String::as_str);
            let origin: Vec<_> = origin.into_iter().filter(|part| !part.is_empty()).collect();
            let url = hit
                .mark
                .as_ref()
                .map_or_else(|| hit.url.clone(), |mark| self.link_to_message(mark));
            let links = url.map(|url| (Recall::Open.words(language), url)).into_iter().collect();
            parts.extend([
                Part::Cited { text: format!("[{number}] {}", origin.join(" · ")), links },
                Part::Text(excerpt(&hit.text, HIT_CHARS)),
            ]);
            // The model's saved reply may repeat their words.
            writes.push(trace::wrote(&hit.by, self.task));
        }
        writes.sort_by_key(|write| write.key().clone());
        writes.dedup_by_key(|write| write.key().clone());
        parts.push(Part::Note(Recall::FoundNote { answered: answer.is_some() }.words(language)));
        writes.push(self.show(Card {
            subtitle: Some(text.to_owned()),
            ..Card::plain(Recall::FoundTitle.words(language), parts)
        }));
        self.end(writes).await
    }

    /// The uploads, or else the words, of the message that was replied to.
    async fn quoted(&self, pointer: &Pointer) -> Result<Vec<GivenSource>> {
        let (task, ports) = (self.task, self.ports);
        let chat_id = match task.private {
            true => ports.ledger.desk(&task.owner).await?.0.private_chat.unwrap_or_default(),
            false => task.place.chat_id.clone(),
        };
        let query = HistoryQuery {
            place: &Place { chat_id, ..task.place.clone() },
            private: task.private,
            window: Some(Window::JustNow),
            asked_at: task.asked_at,
            until: task.asked_at,
            quoted: &pointer.messages,
            names: &Default::default(),
            spoken: &Default::default(),
        };
        let (history, mut offered) = (ports.chat.history(&query).await?, Vec::new());
        let office = ports.office.as_deref().ok_or_else(|| Error::fatal("no office suite"))?;
        for message in
            history.carried.iter().filter(|message| pointer.messages.contains(&message.message_id))
        {
            offered.extend(
                self.linked(&Pointer { links: message.links.clone(), ..pointer.clone() }).await?,
            );
            for upload in message.uploads.iter().take(LINKS) {
                let name =
                    upload.name.clone().unwrap_or_else(|| Say::Picture.words(self.language()));
                let read = match office.download(&message.message_id, upload).await? {
                    Ok(bytes) => ports.reader.read(&name, bytes).await,
                    Err(why) => Err(why),
                };
                offered.push(GivenSource::new(name, read));
            }
        }
        Ok(offered)
    }

    async fn linked(&self, pointer: &Pointer) -> Result<Vec<GivenSource>> {
        let mut offered = Vec::new();
        for (at, link) in pointer.links.iter().enumerate() {
            let read = match (self.ports.office.as_deref(), link.target) {
                _ if at >= LINKS => Err(Unreadable::TooMany),
                (None, _) | (_, Target::Other | Target::Task) => Err(Unreadable::Unsupported),
                (Some(office), _) => match self.ports.token_of(&pointer.by).await? {
                    Some(token) => office.read(link, &token, None).await?,
                    None => Err(Unreadable::NeedsLogin),
                },
            };
            offered.push(GivenSource::new(link.url.clone(), read));
        }
        Ok(offered)
    }

    pub async fn import(&self, text: &str) -> Result<()> {
        let mut offered = Vec::new();
        for pointer in &self.task.sources.pointed {
            offered.extend(if pointer.messages.is_empty() {
                self.linked(pointer).await?
            } else {
                self.quoted(pointer).await?
            });
        }
        if !text.is_empty() {
            let title = text.lines().next().unwrap_or_default().trim_start_matches(['#', ' ']);
            // In a chat each line stands alone, where Markdown would run them together.
            let body = text.split_once('\n').map_or(text, |(_, body)| body).lines();
            let lines = body
                .map(|line| format!("{line}{}", if line.starts_with('|') { "\n" } else { "\n\n" }));
            let read = self.ports.reader.read("pasted.md", String::from_iter(lines).into()).await;
            offered.push(GivenSource::new(
                title,
                read.map(|material| Material { name: title.to_owned(), ..material }),
            ));
        }
        let mut lines = Vec::new();
        for GivenSource { name, read, .. } in offered {
            match read {
                Ok(material) => lines.extend(self.take_in(material).await?),
                Err(reason) => {
                    lines.push(
                        Say::Notice(&Notice::SourceUnread { name: redact(&name), reason })
                            .words(self.language()),
                    );
                    lines.extend(
                        self.task.site.clone().filter(|_| reason == Unreadable::NeedsLogin),
                    );
                }
            }
        }
        lines.extend(lines.is_empty().then(|| Recall::NothingToImport.words(self.language())));
        let (task, answer) = (self.task, lines.join("\n"));
        let is_new =
            |document: &Document| document.by == task.owner && document.at >= task.asked_at;
        let is_refused = !self.ports.ledger.documents(task.scope()).await?.iter().any(is_new);
        let refusal = is_refused.then(|| refused(&task.owner, task.scope(), &answer, self.now()));
        self.end([self.say(answer)].into_iter().chain(refusal).collect()).await
    }

    /// Returns what to say of it.
    async fn take_in(&self, mut material: Material) -> Result<Vec<String>> {
        let (task, language) = (self.task, self.language());
        let abridged = material.abridge() | material.keep_cells(&mut 0);
        let mask = if task.private { redact_but_contacts } else { redact };
        material.texts().for_each(|text| *text = mask(text));
        let (name, withheld) =
            (excerpt(&redact(&material.name), TITLE_CHARS), material.withhold_instructions());
        let mut passages = passages_of(&material);
        passages
            .iter_mut()
            .filter(|passage| passage.heading == name)
            .for_each(|passage| passage.heading.clear());
        let count = passages.len();
        let notices = [
            abridged.then(|| Notice::SourceAbridged { name: name.clone() }),
            (withheld > 0)
                .then(|| Notice::SourceWithheld { name: name.clone(), passages: withheld }),
            (count == 0 && withheld == 0)
                .then(|| Notice::SourceUnread { name: name.clone(), reason: Unreadable::Empty }),
        ];
        let omissions = material.parts.iter().filter_map(|part| match part.body {
            PartBody::Omitted(omission) => {
                Some(Notice::SourceOmission { name: name.clone(), omission })
            }
            _ => None,
        });
        let notices: Vec<_> = notices.into_iter().flatten().chain(omissions).collect();
        let mut lines: Vec<_> =
            notices.iter().map(|notice| Say::Notice(notice).words(language)).collect();
        if count == 0 {
            return Ok(lines);
        }
        // The same link or title from the same person is a new version of it.
        let documents = self.ports.ledger.documents(task.scope()).await?;
        let is_it = |old: &Document| {
            old.by == task.owner
                && old.url == material.url
                && (old.url.is_some() || old.title == name && name == material.name)
        };
        let named =
            [task.owner.as_str(), material.url.as_ref().unwrap_or(&material.name), ""].join("\0");
        let id = documents
            .into_iter()
            .find(is_it)
            .map_or_else(|| hash::short(named)[..8].to_owned(), |old| old.id);
        let mut new = Shelving {
            id,
            title: name.clone(),
            url: material.url,
            by: task.owner.clone(),
            passages,
            embedded: None,
        };
        let embedded = embed(self.ports, task, new.texts()).await;
        lines.extend(embedded.is_err().then(|| Recall::NotEmbedded.words(language)));
        new.embedded = embedded.ok().flatten();
        let outcome = match shelve(&self.ports.ledger, task.scope(), new).await? {
            true => Recall::Imported { title: &name, passages: count, in_group: !task.private },
            false => Recall::Full(&name),
        };
        lines.insert(0, outcome.words(language));
        Ok(lines)
    }
}

fn refusal_key(person: &str, scope: &str) -> Key {
    person_item(person, format!("refusal#{scope}"))
}

/// Why an import took nothing in, for the page that waits for it.
pub(super) fn refused(person: &str, scope: &str, why: &str, now: i64) -> Write {
    Item::new(refusal_key(person, scope), &(now, why))
        .expiring(now + 10 * MINUTE)
        .put(Expect::Anything)
}

impl Memory<'_> {
    /// When their last import here was refused, and why.
    pub async fn refusal(&self) -> Result<Option<(i64, String)>> {
        Ok(load(&*self.ledger.store, &refusal_key(self.person, self.scope())).await?.0)
    }
}
