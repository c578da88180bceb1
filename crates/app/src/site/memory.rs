//! The workbench's Memory, Knowledge and Skills panels, and the page that a cited message opens.

use domain::guard::personal::{redact, redact_but_contacts};
use domain::id::ChatId;
use domain::job::Mark;
use domain::language::Language;
use domain::limits::NOTE_CHARS;
use domain::memory::notes::Level;
use domain::task::Refusal;

use super::personal::{self, views};
use super::sessions::Visitor;
use super::{Answer, Site};
use crate::Result;
use crate::chats::Rosters;
use crate::memory::{self, Allowed, Knowledge, Memory, Messages, Query, Summaries};
use crate::ports::{MINUTE, Write};
use crate::store::until_unraced;
use crate::wording::{Refused, Reply};

const SUMMARIES: usize = 10;
const HITS: usize = 10;
const GROUPS: usize = 8;
/// How many messages are shown on each side of a cited one, and how far off they may be.
const NEIGHBOURS: (usize, i64) = (3, 30 * MINUTE);

views! {
    pub struct Remembered {
        /// The broadest first.
        levels: Vec<NoteLevel>,
        working: usize,
        summaries: Vec<TalkSummary>,
        keep_days: u32,
    }

    struct NoteLevel {
        #[cfg_attr(feature = "openapi", schema(value_type = String))]
        level: Level,
        name: String,
        editable: bool,
        notes: Vec<KeptNote>,
    }

    struct KeptNote {
        id: String,
        text: String,
        at: i64,
        removable: bool,
        applies: bool,
    }

    struct TalkSummary {
        from: i64,
        to: i64,
        lines: Vec<SummaryLine>,
    }

    struct SummaryLine {
        text: String,
        source: String,
    }

    pub struct Documents {
        documents: Vec<KeptDocument>,
        refusal: Option<RefusedImport>,
    }

    struct RefusedImport {
        at: i64,
        text: String,
    }

    struct KeptDocument {
        id: String,
        title: String,
        url: Option<String>,
        passages: usize,
        at: i64,
        removable: bool,
    }

    pub struct Hits {
        hits: Vec<FoundPassage>,
    }

    struct FoundPassage {
        title: String,
        text: String,
        url: Option<String>,
        source: Option<String>,
    }

    pub struct Skills {
        skills: Vec<LearnedSkill>,
    }

    struct LearnedSkill {
        id: String,
        name: String,
        markdown: String,
        at: i64,
    }

    pub struct Conversation {
        group: String,
        messages: Vec<Remark>,
    }

    struct Remark {
        sender: String,
        text: String,
        at: i64,
        cited: bool,
    }
}

/// The memory of a visitor, or of a group that they are in.
pub struct Recollection<'a> {
    site: &'a Site,
    visitor: &'a Visitor,
    memory: Memory<'a>,
    language: Language,
}

/// `None` if they are not in that group.
pub async fn memory<'a>(
    site: &'a Site,
    visitor: &'a Visitor,
    group: Option<&'a ChatId>,
    language: Language,
) -> Result<Option<Recollection<'a>>> {
    let (db, chat, person) = (&site.db, &*site.chat, &visitor.id);
    if let Some(group) = group
        && !Rosters(db).is_member(chat, group, person).await?
    {
        return Ok(None);
    }
    let memory = Memory { db, chat, policy: &site.defaults.policy, person, group };
    Ok(Some(Recollection { site, visitor, memory, language }))
}

/// `None` both when it is gone and when it is not theirs to see.
pub async fn source(site: &Site, visitor: &Visitor, mark: &Mark) -> Result<Option<Conversation>> {
    let (db, (each_side, reach)) = (&site.db, NEIGHBOURS);
    if Messages(db).get(mark).await?.is_none()
        || !Rosters(db).is_member(&*site.chat, &mark.chat_id, &visitor.id).await?
    {
        return Ok(None);
    }
    let mut around =
        Messages(db).between(&mark.chat_id, mark.stamp - reach, mark.stamp + reach).await?;
    around.retain(|said| !said.held_only);
    let Some(at) = around.iter().position(|said| said.stamp == mark.stamp) else {
        return Ok(None);
    };
    let names = Rosters(db).stored(&mark.chat_id).await?.names;
    let remark = |said: memory::Remembered| Remark {
        sender: names.get(&said.sender_id).cloned().unwrap_or_default(),
        cited: said.stamp == mark.stamp,
        text: said.text,
        at: said.at,
    };
    let group =
        Rosters(db).groups(&*site.chat).await?.into_iter().find(|group| group.id == mark.chat_id);
    let messages = around.into_iter().take(at + each_side + 1).skip(at.saturating_sub(each_side));
    Ok(Some(Conversation {
        group: group.map(|group| group.name).unwrap_or_default(),
        messages: messages.map(remark).collect(),
    }))
}

impl Recollection<'_> {
    /// A note of their own for a group's output is said in that group, where it is seen.
    fn is_for_the_site(&self, level: Level) -> bool {
        self.memory.group.is_none() || level < Level::User
    }

    async fn commit<F: Future<Output = Allowed<Vec<Write>>>>(
        &self,
        change: impl Fn() -> F,
    ) -> Result<Answer<()>> {
        until_unraced(|| async {
            match change().await? {
                Ok(writes) => self.memory.db.commit(writes).await.map(Ok),
                Err(why) => Ok(Err(why.words(self.language))),
            }
        })
        .await
    }

    /// Typed words as they may be kept.
    async fn cleared(&self, text: &str, mask: fn(&str) -> String) -> Result<Answer<String>> {
        if text.trim().is_empty() {
            return Ok(Err(
                Reply::Refused { why: Refusal::Unanswered, owner: None }.words(self.language)
            ));
        }
        Ok(personal::objection(self.site, self.visitor, text, NOTE_CHARS, self.language)
            .await?
            .map(|()| mask(text.trim())))
    }

    pub async fn remembered(&self) -> Result<Remembered> {
        let (memory, mut levels) = (&self.memory, Vec::new());
        for layer in memory.layers().await? {
            let (may_add, is_in_charge) = memory.rights(&layer).await?;
            let notes = layer.notes.into_iter().map(|(note, applies)| KeptNote {
                removable: is_in_charge || note.by == memory.person,
                id: note.id,
                text: note.text,
                at: note.at,
                applies,
            });
            let editable = may_add && self.is_for_the_site(layer.level);
            levels.push(NoteLevel {
                level: layer.level,
                name: layer.name,
                editable,
                notes: notes.collect(),
            });
        }
        let line = |(text, stamps): (String, Vec<i64>)| {
            let source = Mark { chat_id: memory.scope(), stamp: *stamps.first()? }.to_string();
            Some(SummaryLine { text, source })
        };
        let summaries = Summaries(memory.db).latest(&memory.scope(), SUMMARIES).await?.into_iter();
        let summaries =
            summaries.filter(|summary| !summary.lines.is_empty()).map(|summary| TalkSummary {
                from: summary.from,
                to: summary.to,
                lines: summary.lines.into_iter().filter_map(line).collect(),
            });
        let working = Messages(memory.db).working(&memory.scope()).await?.len();
        Ok(Remembered {
            levels,
            working,
            summaries: summaries.collect(),
            keep_days: memory.policy.keep_days,
        })
    }

    pub async fn note(
        &self,
        level: Level,
        text: &str,
        replaces: Option<&str>,
    ) -> Result<Answer<()>> {
        let mask = if level >= Level::User { redact_but_contacts } else { redact };
        match self.cleared(text, mask).await? {
            Ok(_) if !self.is_for_the_site(level) => {
                Ok(Err(Refused::NoLevel(Level::Group).words(self.language)))
            }
            Ok(text) => self.commit(|| self.memory.note(level, vec![text.clone()], replaces)).await,
            Err(why) => Ok(Err(why)),
        }
    }

    pub async fn forget(&self, id: &str) -> Result<Answer<()>> {
        self.commit(|| async { Ok(self.memory.forget(id).await?.map(|(write, _)| vec![write])) })
            .await
    }

    pub async fn documents(&self) -> Result<Documents> {
        let (memory, is_in_charge) = (&self.memory, self.memory.is_in_charge().await?);
        let documents =
            Knowledge(memory.db).documents(&memory.scope()).await?.into_iter().map(|document| {
                KeptDocument {
                    removable: is_in_charge || document.by == memory.person,
                    id: document.id,
                    title: document.title,
                    url: document.url,
                    passages: document.passages,
                    at: document.at,
                }
            });
        let refusal =
            crate::memory::last_refusal(memory).await?.map(|(at, text)| RefusedImport { at, text });
        Ok(Documents { documents: documents.collect(), refusal })
    }

    /// By words alone: only a step calls a model.
    pub async fn search(&self, words: &str) -> Result<Hits> {
        let Memory { db, chat, person, group, .. } = self.memory;
        let mut scopes = vec![self.memory.scope()];
        if group.is_none() {
            scopes.extend(
                Rosters(db)
                    .groups_of(chat, person)
                    .await?
                    .into_iter()
                    .take(GROUPS)
                    .map(|group| group.id),
            );
        }
        let query = Query {
            scopes: &scopes,
            words,
            vector: None,
            with_messages: true,
            least: 2,
            most: HITS,
        };
        let hits = memory::search(db, &query).await?.into_iter().map(|hit| FoundPassage {
            title: if hit.heading.is_empty() {
                hit.title
            } else {
                format!("{} · {}", hit.title, hit.heading)
            },
            text: hit.text,
            url: hit.url,
            source: hit.mark.map(|mark| mark.to_string()),
        });
        Ok(Hits { hits: hits.collect() })
    }

    pub async fn discard(&self, id: &str) -> Result<Answer<()>> {
        Ok(self.memory.discard(id).await?.map(drop).map_err(|why| why.words(self.language)))
    }

    pub async fn skills(&self) -> Result<Skills> {
        let skills =
            memory::Skills(self.memory.db).of(&self.memory.scope()).await?.0.skills.into_iter();
        let skills = skills.map(|skill| LearnedSkill {
            id: skill.number.to_string(),
            markdown: skill.markdown(),
            at: skill.at,
            name: skill.name,
        });
        Ok(Skills { skills: skills.collect() })
    }

    /// With no text, it is deleted.
    pub async fn change_skill(&self, number: u32, markdown: Option<&str>) -> Result<Answer<()>> {
        let markdown = match markdown {
            Some(typed) => match self.cleared(typed, redact).await? {
                Ok(text) => Some(text),
                Err(why) => return Ok(Err(why)),
            },
            None => None,
        };
        self.commit(|| async {
            Ok(self
                .memory
                .change_skill(number, markdown.as_deref())
                .await?
                .map(|(writes, _)| writes))
        })
        .await
    }
}
