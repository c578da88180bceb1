//! One person's command or job. All that it changes is committed with its job's removal.

use crate::hash;
use domain::chat::Incoming;
use domain::chat::Place;
use domain::id::PersonId;
use domain::job::StepJob;
use domain::language::Language;
use domain::task::Task;

use super::bot::Bot;
use crate::Result;
use crate::card::Card;
use crate::jobs::{self, Job};
use crate::people::{Profile, Profiles};
use crate::ports::{Expect, Write};
use crate::settings::Policy;
use crate::store::encode;
use crate::tasks::{self, Tasks};

pub(crate) struct Caller<'a> {
    pub bot: &'a Bot,
    pub policy: &'a Policy,
    pub person: &'a PersonId,
    /// Where the answer goes.
    pub place: Place,
    /// That place is a group.
    pub in_group: bool,
    /// The message that the order quotes.
    pub quotes: Option<String>,
    /// The same each time that this order is tried.
    pub key: String,
    pub now: i64,
    pub profile: Profile,
    pub writes: Vec<Write>,
    found: (String, Expect),
}

impl<'a> Caller<'a> {
    pub async fn new(bot: &'a Bot, person: &'a PersonId, place: Place, key: &str) -> Result<Self> {
        let (profile, expect) = Profiles(&bot.db).get(person).await?;
        Ok(Self {
            bot,
            policy: &bot.defaults.policy,
            person,
            place,
            in_group: false,
            quotes: None,
            key: key.to_owned(),
            now: bot.db.now(),
            found: (encode(&profile), expect),
            profile,
            writes: Vec::new(),
        })
    }

    /// The sender of a message, who is answered where they wrote it.
    pub async fn sender_of(bot: &'a Bot, message: &'a Incoming) -> Result<Self> {
        let key = format!("order-{}", hash::short(&message.place.message_id));
        let caller = Self::new(bot, &message.sender_id, message.place.clone(), &key).await?;
        Ok(Self { in_group: !message.private, ..caller })
    }

    pub fn finish(mut self) -> Vec<Write> {
        let (before, expect) = self.found;
        self.writes.extend(
            (encode(&self.profile) != before).then(|| self.profile.saved(self.person, expect)),
        );
        self.writes
    }

    /// Now, for an order that goes on to read it from the store.
    pub async fn save_profile(&mut self) -> Result<()> {
        if encode(&self.profile) != self.found.0 {
            self.bot.db.commit(vec![self.profile.saved(self.person, self.found.1)]).await?;
            let (profile, expect) = Profiles(&self.bot.db).get(self.person).await?;
            (self.found, self.profile) = ((encode(&profile), expect), profile);
        }
        Ok(())
    }

    pub fn language(&self) -> Language {
        self.profile.language
    }

    fn answer(&mut self, work: Job) {
        let name = format!("{}#{}", self.key, self.writes.len());
        self.writes.push(jobs::enqueue(&self.place.chat_id, &name, work, self.now, self.now));
    }

    pub fn say(&mut self, text: String) {
        self.answer(Job::Reply { place: self.place.clone(), text });
    }

    pub fn show(&mut self, card: Card) {
        self.answer(Job::Show { place: self.place.clone(), card });
    }

    /// For a card that is changed or buzzed afterwards. Returns its id.
    pub async fn send_now(&mut self, card: Card) -> Result<String> {
        let (id, sent) =
            self.bot.outbox().answer_by_card(&self.place, card, &self.key, self.now).await?;
        self.writes.push(sent);
        Ok(id)
    }

    pub fn task_for(&self, job: StepJob) -> Task {
        let name = format!("{}#{}", self.key, self.writes.len());
        let mut task = tasks::for_job(&name, self.person, self.place.clone(), job, self.now);
        (task.request.language, task.private) = (self.language(), !self.in_group);
        self.bot.defaults.on(task)
    }

    pub fn open(&mut self, task: &Task) -> Result<()> {
        self.writes.extend(Tasks(&self.bot.db).opening(task)?);
        Ok(())
    }

    pub fn start_job(&mut self, job: StepJob) -> Result<()> {
        self.open(&self.task_for(job))
    }
}
