//! Finding which of a task's words go, and which are other people's.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use domain::facts::{Brief, Source, SourceKind};
use domain::guard::personal::PLACEHOLDER;
use domain::id::PersonId;
use domain::material::Excerpt;
use domain::revise::Erasure;
use domain::task::{Act, Choice, Event, Task};
use serde_json::json;

use super::records::sources_in;
use super::{Copied, Removal, Subject};
use crate::chats::Rosters;
use crate::store::{decode_file, task_prefix};
use crate::tasks::{LogEntry, Tasks};
use crate::writeups::artifacts::{Artifact, Chunk, Final, Gathered, Planned};
use crate::writeups::speakers::{Brought, Speakers, Typed};
use crate::{Result, hash};

/// With these a mark for another task stays within one item of the store.
const STATEMENTS: usize = 1000;

pub(super) struct Survey {
    pub loss: Erasure,
    /// Every blob of the task.
    pub paths: Vec<String>,
    /// Who is being erased.
    pub person: Option<PersonId>,
    /// The times of the acts whose words go.
    pub acts: BTreeSet<i64>,
    pub takes_request: bool,
    pub names_sealed_values: bool,
    /// The facts that go, as another task would have copied them.
    statements: BTreeSet<String>,
    cited: BTreeSet<String>,
}

/// Words of the task, by what becomes of them.
#[derive(Default)]
struct Sorted {
    going: Vec<String>,
    kept: Vec<String>,
}

impl Sorted {
    fn add(&mut self, goes: bool, words: impl IntoIterator<Item = String>) {
        let side = if goes { &mut self.going } else { &mut self.kept };
        side.extend(words.into_iter().filter(|words| !words.is_empty()));
    }
}

pub(super) fn is<T: Artifact>(path: &str) -> bool {
    let name = path.rsplit('/').next().and_then(|name| name.strip_prefix(T::NAME));
    name.is_some_and(|rest| rest.starts_with('-'))
}

/// What its actor typed.
fn words_of(act: &Act) -> Vec<String> {
    match act {
        Act::Confirm(answers) => {
            let request = answers.request.as_ref().map(|request| request.text.clone());
            [request, answers.topic.clone(), answers.material.clone()]
                .into_iter()
                .flatten()
                .collect()
        }
        Act::Proceed { choices, .. } => {
            let typed = |choice: &Choice| {
                if let Choice::Typed(value) = choice { Some(value.clone()) } else { None }
            };
            choices.iter().filter_map(typed).collect()
        }
        Act::Rule { sides, value, .. } if sides.contains(value) => Vec::new(),
        Act::Add(words) | Act::Revise(words) | Act::Rule { value: words, .. } => {
            vec![words.clone()]
        }
        _ => Vec::new(),
    }
}

/// The owner, unless the task has changed hands.
fn asker<'a>(task: &'a Task, log: &'a [LogEntry]) -> &'a PersonId {
    let handed_on = log.iter().find_map(|entry| match &entry.event {
        Event::Acted { by, act: Act::Assign(_) | Act::Allow, .. } => Some(&by.id),
        _ => None,
    });
    handed_on.unwrap_or(&task.owner)
}

impl Survey {
    pub fn copied(&self, task: &Task) -> Copied {
        Copied {
            name: task.name().to_owned(),
            ids: self.cited.iter().cloned().collect(),
            files: self.loss.files.iter().cloned().collect(),
            statements: self.statements.iter().take(STATEMENTS).cloned().collect(),
            is_retracted: self.loss.is_retracted,
        }
    }
}

impl Removal<'_> {
    /// In every attempt.
    pub(super) async fn all<T: Artifact>(&self, paths: &[String]) -> Result<Vec<(String, T)>> {
        let mut all = Vec::new();
        for path in paths.iter().filter(|path| is::<T>(path)) {
            if let Some(bytes) = self.services.blobs.get(path).await? {
                all.push((path.clone(), decode_file(path, &bytes)?));
            }
        }
        Ok(all)
    }

    /// `None` if the task holds nothing of the subject's.
    pub(super) async fn survey(&self, subject: &Subject) -> Result<Option<Survey>> {
        let (task, db) = (self.task, &self.services.db);
        let paths = self.services.blobs.list(&task_prefix(&task.id)).await?;
        let log = Tasks(db).log(&task.id).await?;
        let plans =
            self.all::<Planned>(&paths).await?.into_iter().map(|(_, planned)| planned.brief);
        let mut briefs: Vec<Brief> = plans.collect();
        briefs.extend(self.all::<Final>(&paths).await?.into_iter().map(|(_, result)| result.brief));
        let mut sources = sources_in(&json!([task, log]));
        sources.extend(briefs.iter().flat_map(Brief::sources).cloned());
        for (_, Gathered { pictures, .. }) in self.all(&paths).await? {
            sources.extend(pictures.iter().flat_map(|offer| offer.sources()).cloned());
        }
        let excerpts = self.all::<Excerpt>(&paths).await?;

        let person = if let Subject::Person(person) = subject { Some(person) } else { None };
        let mut loss = self.sources_of(subject, &paths, &sources, &excerpts).await?;
        let mut words = Sorted::default();
        let acts = self.acts_of(subject, &log, &mut loss, &mut words);
        let takes_request = match subject {
            Subject::Message { id, .. } => *id == task.place.message_id,
            _ => person.is_some_and(|person| person == asker(task, &log)),
        };
        words.add(takes_request, [task.request.text.clone()]);
        // An offer keeps the implied request in its log.
        for entry in log.iter().filter(|_| takes_request) {
            if let Event::Considered { suggestion: Some(suggestion), .. } = &entry.event {
                words.add(true, suggestion.voiced.iter().map(|(_, request)| request.text.clone()));
            }
        }
        for (_, Chunk(messages)) in self.all(&paths).await? {
            for message in messages {
                let goes = loss.takes_id(&message.id);
                words.add(goes, [message.text]);
                words.add(false, (!goes).then_some(message.sender));
            }
        }
        for (_, excerpt) in excerpts {
            for passage in excerpt.passages {
                words.add(
                    loss.files.contains(&excerpt.name) || loss.takes_id(&passage.id),
                    [passage.text],
                );
            }
        }
        let taken = sources.iter().filter(|source| loss.takes(source));
        let cited = taken.clone().map(|source| source.message_id.clone()).collect();
        words.add(true, taken.map(|source| source.quote.clone()));
        for (typist, typed) in self.typed(&paths).await? {
            if Some(&typist) == person { loss.typed.extend(typed) } else { words.add(false, typed) }
        }
        if words.going.is_empty() && loss.typed.is_empty() && !takes_request {
            return Ok(None);
        }

        let mut statements = BTreeSet::new();
        for brief in &briefs {
            let gone = loss.facts_in(brief);
            let facts = brief.facts.iter().filter(|fact| gone.contains(&fact.id));
            statements.extend(
                facts.flat_map(|fact| [fact.text.clone(), domain::material::restated(brief, fact)]),
            );
            let asked = brief
                .questions
                .iter()
                .filter(|open| open.sources.iter().any(|source| loss.takes(source)));
            statements.extend(asked.map(|question| question.text.clone()));
        }
        let names_sealed_values = words.going.iter().any(|words| PLACEHOLDER.is_match(words));
        loss.learn(words.going, words.kept, &briefs);
        let person = person.cloned();
        Ok(Some(Survey {
            loss,
            paths,
            person,
            acts,
            takes_request,
            names_sealed_values,
            statements,
            cited,
        }))
    }

    /// The subject's messages and files.
    async fn sources_of(
        &self,
        subject: &Subject,
        paths: &[String],
        cited: &[Source],
        excerpts: &[(String, Excerpt)],
    ) -> Result<Erasure> {
        let mut loss = Erasure::default();
        match subject {
            Subject::Message { id, .. } => {
                (loss.ids, loss.is_retracted) = ([id.clone()].into(), true)
            }
            Subject::Person(person) => self.sent_by(person, paths, cited, &mut loss).await?,
            Subject::Copied(copied) => {
                // The numbers of passages and additions are each task's own, unless it inherited them.
                let inherits = self.task.sources.inherited.is_some();
                let is_shared =
                    |id: &&String| inherits || SourceKind::of(id) == SourceKind::Message;
                loss.ids.extend(copied.ids.iter().filter(is_shared).cloned());
                loss.files.extend(copied.files.iter().cloned());
                loss.is_retracted = copied.is_retracted;
                let is_theirs = |text: &str| {
                    copied.statements.iter().any(|gone| {
                        !gone.is_empty() && (text.contains(gone) || gone.contains(text))
                    })
                };
                let drawn_on = excerpts.iter().filter(|(_, excerpt)| excerpt.name == copied.name);
                let passages = drawn_on.flat_map(|(_, excerpt)| &excerpt.passages);
                let passages = passages.map(|passage| (&passage.id, &passage.text));
                let quotes = cited
                    .iter()
                    .filter(|source| source.is_material() && source.sender == copied.name);
                let quotes = quotes.map(|source| (&source.message_id, &source.quote));
                loss.ids.extend(
                    passages
                        .chain(quotes)
                        .filter(|(_, text)| is_theirs(text))
                        .map(|(id, _)| id.clone()),
                );
            }
        }
        for (_, Brought(brought)) in self.all(paths).await? {
            let is_theirs = |by: &String| {
                loss.ids.contains(by)
                    || matches!(subject, Subject::Person(person) if **person == **by)
            };
            let names: Vec<_> =
                brought.into_iter().filter(|(by, _)| is_theirs(by)).map(|(_, name)| name).collect();
            loss.files.extend(names);
        }
        Ok(loss)
    }

    async fn sent_by(
        &self,
        person: &PersonId,
        paths: &[String],
        cited: &[Source],
        loss: &mut Erasure,
    ) -> Result<()> {
        let (mut others, mut uploaders) = (HashSet::new(), BTreeSet::new());
        for (_, Speakers(speakers)) in self.all(paths).await? {
            for (speaker, mut ids) in speakers {
                // Older tasks noted only that someone had sent a file.
                if ids.extract_if(.., |id| SourceKind::of(id) == SourceKind::Passage).count() > 0 {
                    uploaders.insert(speaker.clone());
                }
                if speaker == person { loss.ids.extend(ids) } else { others.extend(ids) }
            }
        }
        if uploaders.len() == 1 && uploaders.contains(person) {
            let origins = self
                .all::<Gathered>(paths)
                .await?
                .into_iter()
                .flat_map(|(_, gathered)| gathered.sources);
            loss.files
                .extend(origins.filter(|origin| origin.url.is_none()).map(|origin| origin.name));
        }
        // A correction comes after the gathering, and carries only its sender's name.
        let (task, db) = (self.task, &self.services.db);
        let chat_id = task.sources.group.as_ref().map_or(&task.place.chat_id, |group| &group.id);
        let mut roster = match Rosters(db).fresh(&*self.services.chat, chat_id).await {
            Ok(roster) => roster,
            Err(_) => Rosters(db).stored(chat_id).await?,
        };
        let name = roster.names.remove(person);
        let is_theirs = |source: &&Source| {
            Some(&source.sender) == name.as_ref()
                && source.kind() == SourceKind::Message
                && !others.contains(&source.message_id)
        };
        loss.ids.extend(cited.iter().filter(is_theirs).map(|source| source.message_id.clone()));
        Ok(())
    }

    /// Their instructions, additions and typed rulings. Returns the times of those.
    fn acts_of(
        &self,
        subject: &Subject,
        log: &[LogEntry],
        loss: &mut Erasure,
        words: &mut Sorted,
    ) -> BTreeSet<i64> {
        let is_theirs = |by: &PersonId, typed: &[String]| match subject {
            Subject::Person(person) => person == by && !typed.is_empty(),
            Subject::Message { order, .. } => {
                typed.iter().any(|words| Some(hash::short(words.trim())) == *order)
            }
            Subject::Copied(_) => false,
        };
        let mut acts = BTreeSet::new();
        for entry in log {
            if let Event::Acted { by, act, .. } = &entry.event {
                let typed = words_of(act);
                let goes = is_theirs(&by.id, &typed);
                acts.extend(goes.then_some(entry.at));
                words.add(goes, typed);
            }
        }
        loss.ids.extend(acts.iter().map(|at| SourceKind::Instruction.id(at)));
        for (addition, number) in self.task.sources.additions.iter().zip(1..) {
            let goes = is_theirs(&addition.by, std::slice::from_ref(&addition.text));
            acts.extend(goes.then_some(addition.at));
            loss.ids.extend(goes.then(|| SourceKind::Addition.id(number)));
            words.add(goes, [addition.text.clone()]);
        }
        for (ruling, number) in self.task.decisions.rulings.iter().zip(1..) {
            let is_typed = ruling.value.as_ref().is_some_and(|value| !ruling.sides.contains(value));
            let goes = is_typed && acts.contains(&ruling.at);
            loss.ids.extend(goes.then(|| SourceKind::Ruling.id(number)));
        }
        acts
    }

    /// By person. An editor types a paragraph's end anew when it is split, so the bot's own words do not count.
    async fn typed(&self, paths: &[String]) -> Result<BTreeMap<PersonId, Vec<String>>> {
        let reader = self.reader();
        let mut all = reader.edits().typed().await?;
        for (person, typed) in
            self.all(paths).await?.into_iter().flat_map(|(_, Typed(typed))| typed)
        {
            all.entry(person).or_default().extend(typed);
        }
        if let Some(first) = self.task.versions.first().filter(|_| !all.is_empty()) {
            let Final { brief, mut edition, .. } = reader.result(first).await?;
            let own: String =
                edition.content.texts_mut().iter().map(|text| text.plain(&brief)).collect();
            all.values_mut().for_each(|typed| typed.retain(|words| !own.contains(words)));
        }
        Ok(all)
    }
}
