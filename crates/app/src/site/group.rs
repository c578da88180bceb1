//! The workbench's Group panel: a person's questions about a group's conversation, and its running
//! record.

use domain::conversation::{EntryKind, EntryState};
use domain::guard::rules::Point;
use domain::id::ChatId;
use domain::job::Opening;
use domain::language::Language;
use domain::limits::NOTE_CHARS;
use domain::tools::Fault;

use super::personal::{self, views};
use super::sessions::Visitor;
use super::{Answer, Site, random_token};
use crate::Result;
use crate::assistant::{self, Records};
use crate::card::Part;
use crate::chats::Rosters;
use crate::jobs::PersonalJob;
use crate::store::until_unraced;
use crate::tasks::Tasks;
use crate::wording::{Conversation, Tools};

views! {
    pub struct Answers {
        /// The caller's last three, newest first, for 30 minutes.
        answers: Vec<Answered>,
    }

    struct Answered {
        id: String,
        question: String,
        /// A mark such as [1] names one of the sources.
        text: String,
        sources: Vec<String>,
        notes: Vec<String>,
        /// It asks for something to be done, and waits to be carried out.
        is_an_order: bool,
    }

    pub struct GroupRecord {
        /// When it last read the chat.
        updated_at: Option<i64>,
        /// False if no model is set.
        is_kept: bool,
        /// What is open comes first.
        entries: Vec<RecordEntry>,
    }

    struct RecordEntry {
        id: u32,
        /// action, question or decision.
        #[cfg_attr(feature = "openapi", schema(value_type = String))]
        kind: EntryKind,
        /// open, done or dropped. A decision that stands is open.
        #[cfg_attr(feature = "openapi", schema(value_type = String))]
        state: EntryState,
        text: String,
        owner: Option<String>,
        due: Option<String>,
        overdue: bool,
        sources: Vec<String>,
    }
}

/// A group, for one of its members.
pub struct Membership<'a> {
    site: &'a Site,
    visitor: &'a Visitor,
    group: &'a ChatId,
}

/// `None` if they are not in it.
pub async fn membership<'a>(
    site: &'a Site,
    visitor: &'a Visitor,
    group: &'a ChatId,
) -> Result<Option<Membership<'a>>> {
    let roster = Rosters(&site.db).for_member(&*site.chat, group, &visitor.id).await?;
    Ok(roster.map(|_| Membership { site, visitor, group }))
}

impl Answered {
    fn add(&mut self, part: Part) {
        match part {
            Part::Text(words) if self.text.is_empty() => self.text = words,
            Part::Text(words) => self.text = format!("{}\n{words}", self.text),
            Part::Cited { text, .. } => self.sources.push(text),
            Part::Note(words) => self.notes.push(words),
            Part::Panel { parts, .. } => parts.into_iter().for_each(|part| self.add(part)),
            _ => {}
        }
    }
}

impl Membership<'_> {
    async fn start(&self, words: &str, opening: Opening, language: Language) -> Result<Answer<()>> {
        let Self { site, visitor, group } = self;
        if let Err(why) = personal::objection(site, visitor, words, NOTE_CHARS, language).await? {
            return Ok(Err(why));
        }
        let (mut words, now) = (words.trim().to_owned(), site.db.now());
        site.vault.mask(group, vec![&mut words]).await?;
        let mut task =
            assistant::silent_task(&random_token(), group, &visitor.id, &words, opening, now);
        task.request.language = language;
        Tasks(&site.db).open(&site.defaults.on(task)).await.map(Ok)
    }

    pub async fn ask(&self, question: &str) -> Result<Answer<()>> {
        self.start(question, Opening::AnswerOrRoute, Language::of(question)).await
    }

    /// Carries out the order with this id, as if they had said these words to the bot in the group.
    pub async fn carry_out(&self, id: &str, words: &str) -> Result<Answer<()>> {
        let (Self { site, visitor, group }, language) = (self, Language::of(words));
        if let Err(why) = personal::objection(site, visitor, words, NOTE_CHARS, language).await? {
            return Ok(Err(why));
        }
        // The bot posts these words before it reads them.
        let (rules, mut text) = (&site.defaults.policy.rules, words.trim().to_owned());
        let passes = [Point::BeforeReply, Point::AfterReply]
            .into_iter()
            .all(|point| rules.hook(point, [&mut text]));
        if !passes || rules.denies(&text) {
            let fault = if passes { &Fault::Denied } else { &Fault::Vetoed };
            return Ok(Err(Tools::Fault { fault, unread: "", site: None }.words(language)));
        }
        until_unraced(|| async {
            let Some(sent) = assistant::order_sent(&site.db, group, &visitor.id, id).await? else {
                return Ok(Err(Conversation::NoSuchOrder.words(language)));
            };
            let job = PersonalJob::Request { group: ChatId::clone(group), text: text.clone() };
            site.db
                .commit(vec![sent, job.job().now(&visitor.id.chat(), site.db.now())])
                .await
                .map(Ok)
        })
        .await
    }

    pub async fn answers(&self) -> Result<Answers> {
        let turns = assistant::turns_of(&self.site.db, self.group, &self.visitor.id, true).await?;
        let answers = turns.into_iter().rev().filter_map(|turn| {
            let (text, sources, notes) = Default::default();
            let mut answered = Answered {
                id: turn.id,
                question: turn.request,
                text,
                sources,
                notes,
                is_an_order: turn.is_an_order,
            };
            let card = turn.card?;
            answered.notes.extend(card.parts.is_empty().then_some(card.title));
            card.parts.into_iter().for_each(|part| answered.add(part));
            Some(answered)
        });
        Ok(Answers { answers: answers.collect() })
    }

    pub async fn update_record(&self, language: Language) -> Result<Answer<()>> {
        if !self.site.defaults.policy.has_model {
            return Ok(Err(Conversation::RecordBehind(None).words(language)));
        }
        self.start("", Opening::Record, language).await
    }

    pub async fn record(&self) -> Result<GroupRecord> {
        let db = &self.site.db;
        let today = self.site.chat.wall_clock(db.now()).map(|now| now.date());
        let updated_at = Records(db).bookmark(self.group).await?.0.updated_at;
        let entries = Records(db).entries(self.group).await?.into_iter().map(|kept| kept.entry);
        let entries = entries.map(|entry| RecordEntry {
            overdue: today.is_some_and(|today| entry.is_overdue(today)),
            due: entry.due.map(|due| due.to_string()),
            sources: entry.sources.iter().map(assistant::attributed).collect(),
            id: entry.number,
            kind: entry.kind,
            state: entry.state,
            text: entry.text,
            owner: entry.owner,
        });
        Ok(GroupRecord {
            updated_at,
            is_kept: self.site.defaults.policy.has_model,
            entries: entries.collect(),
        })
    }

    /// Whether there is such an entry.
    pub async fn mark(&self, id: u32, state: EntryState) -> Result<bool> {
        Records(&self.site.db).mark(self.group, id, state).await
    }
}
