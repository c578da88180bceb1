//! Opening a task for a request, and working out which talk it means.

use domain::command::Verb;
use domain::content::Deliverable;
use domain::conversation::Routed;
use domain::language::folded;
use domain::link::links_in;
use domain::request::{self, Request};
use domain::task::{Act, Answers, Gap, Group, State, Task};

use super::read::Turn;
use crate::jobs::Work;
use crate::ports::{MINUTE, Write};
use crate::room::Recent;
use crate::{Result, task_id};

/// A forward and the words about it come within this of each other.
const ONE_SITTING: i64 = 30 * MINUTE;
/// Less than this under a request is a wish about the result, and no material.
const MATERIAL_CHARS: usize = 20;

impl Turn<'_> {
    pub async fn request(&self) -> Result<Vec<Write>> {
        let (message, ledger) = (self.message, &self.bot.ledger);
        let id = task_id(&message.place.message_id);
        if ledger.task(&id).await?.is_some() {
            return Ok(Vec::new());
        }
        let wordless = self.text.is_empty() || self.is_a_source();
        let mut request = Request::parse(if wordless { "" } else { &self.text });
        if wordless || request::is_bare_call(&self.text) {
            request.language = self.language;
        }
        if let Some(Routed::Write(deliverables)) = self.routed
            && !deliverables.is_empty()
        {
            request.deliverables =
                Deliverable::ALL.into_iter().filter(|made| deliverables.contains(made)).collect();
        }
        let room = ledger.room(self.chat_id()).await?;
        request.apply_template(room.template.as_ref());
        let itself = self.is_a_source().then(|| message.place.message_id.clone());
        let quoted: Vec<_> = itself.into_iter().chain(self.quotes.clone()).collect();
        if let Some(answered) = self.answer_pending(&request, &quoted).await? {
            return Ok(answered);
        }

        let mut task = Task::new(
            id,
            message.sender_id.clone(),
            message.place.clone(),
            request,
            message.sent_at,
        );
        let delivered = |task: &&Task| matches!(task.state, State::Delivered | State::Archived);
        let pasted = request::split(&self.text).1.trim().chars().count() > MATERIAL_CHARS;
        let linked = self.is_a_source() || links_in(&message.text).next().is_some();
        let asked = &task.request;
        let sourced = linked || asked.earlier_work().is_some() || !asked.extras.links.is_empty();
        let alone = (sourced && !asked.wants_chat_too()) || asked.extras.stands_alone();
        let anew = linked || pasted || asked.window.is_some() || asked.extras.needs_new_reading();
        match self.answers.as_ref().filter(delivered) {
            Some(earlier) if !anew => task = task.following(earlier),
            _ if message.private && quoted.is_empty() && !pasted && !alone => {
                self.choose_group(&mut task).await?
            }
            _ => task.sources.quoted.clone_from(&quoted),
        }
        task.sources.point(&message.sender_id, &message.text, &quoted);
        if wordless && self.verb != Verb::Plan {
            task.gaps.push(Gap::Form);
        }
        task.private = message.private;
        task = self.bot.defaults.on(task);
        // Again, since a task that follows another has taken that one's.
        task.request.apply_template(room.template.as_ref());
        task.stops_at_plan = self.verb == Verb::Plan || room.approves_outlines;
        if task.sources.inherited.is_none() {
            ledger.teach(&mut task).await?;
        }
        tracing::info!(task = task.id, message_id = message.place.message_id, "task opened");

        let reaction =
            self.job("react", Work::React { message_id: message.place.message_id.clone() });
        // Whatever wish the last messages held has now been put to the bot.
        let mut writes = vec![reaction, Recent::forgotten(self.chat_id())];
        writes.extend(ledger.opening(&task)?);
        Ok(writes)
    }

    /// A request after a forward says what to make of it, and a forward gives a deaf task its talk.
    async fn answer_pending(
        &self,
        request: &Request,
        quoted: &[String],
    ) -> Result<Option<Vec<Write>>> {
        if self.verb == Verb::Plan {
            return Ok(None);
        }
        let lately = |task: &Task| self.message.sent_at - task.asked_at < ONE_SITTING;
        let forwarded = self.pending(|gap| *gap == Gap::Form).await?.filter(lately);
        let pending = match (quoted, forwarded) {
            ([source], Some(task)) if self.is_a_source() => {
                return self.act(&task, Act::Attach(source.clone()), Verb::Add).await.map(Some);
            }
            ([], forwarded) => forwarded.filter(|_| request.window.is_none()),
            _ => self.pending(|gap| matches!(gap, Gap::Scope(_) | Gap::Group(_))).await?,
        };
        let Some(task) = pending else { return Ok(None) };
        let request = Some(Box::new(request.clone())).filter(|request| !request.text.is_empty());
        let answers = Answers {
            deliverables: request
                .as_ref()
                .map(|request| request.deliverables.clone())
                .unwrap_or_default(),
            chat: Some(self.chat_id().to_owned()),
            quoted: quoted.to_vec(),
            request,
            ..Answers::default()
        };
        self.act(&task, Act::Confirm(answers), Verb::Go).await.map(Some)
    }

    async fn choose_group(&self, task: &mut Task) -> Result<()> {
        let groups = self.bot.ledger.groups(&*self.bot.chat).await?;
        let words = folded(&self.text);
        let is_named =
            |group: &&Group| group.name.chars().count() > 2 && words.contains(&folded(&group.name));
        let named = self.of_sender(groups.iter().filter(is_named).cloned().collect()).await?;
        match <[Group; 1]>::try_from(named) {
            Ok([group]) => task.sources.group = Some(group),
            Err(_) => task.gaps.push(Gap::Group(self.of_sender(groups).await?)),
        }
        Ok(())
    }

    /// An old list of members will do to offer a group, since Gather asks again before it reads.
    async fn of_sender(&self, groups: Vec<Group>) -> Result<Vec<Group>> {
        let (ledger, sender) = (&self.bot.ledger, &self.message.sender_id);
        let mut theirs = Vec::new();
        for group in groups {
            let mut roster = ledger.roster(&group.id).await?;
            if !roster.names.contains_key(sender) {
                roster = match ledger.fresh_roster(&*self.bot.chat, &group.id).await {
                    Err(error) if !error.is_passing() => continue,
                    roster => roster?,
                };
            }
            theirs.extend(roster.names.contains_key(sender).then_some(group));
        }
        Ok(theirs)
    }
}
