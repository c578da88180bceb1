//! Reading a message: is it for the bot, and if so, what does it ask?

use domain::chat::{Incoming, Kind};
use domain::command::{Command, Verb};
use domain::conversation::Routed;
use domain::guard::injection::{Verdict, screen};
use domain::guard::rules::Point;
use domain::id::{ChatId, PersonId, TaskId};
use domain::language::Language;
use domain::limits::REQUESTS_PER_MINUTE;
use domain::link::without_links;
use domain::request::calls_a_role;
use domain::task::{Gap, State, Task};
use domain::tools::Fault;

use super::{commands, overhear, personal, routed, tools};
use crate::card::Card;
use crate::chats::Chats;
use crate::context::Bot;
use crate::jobs::{self, Job};
use crate::ports::Write;
use crate::tasks::{Listing, Tasks};
use crate::tools::Questions;
use crate::wording::{Reply, Tools};
use crate::{Result, rate, traces};

/// How many of a chat's newest tasks are searched for one that waits.
const PENDING_WITHIN: usize = 5;

/// A message to the bot, and what is known around it.
pub(super) struct Turn<'a> {
    pub bot: &'a Bot,
    pub message: &'a Incoming,
    pub verb: Verb,
    /// It only replies to the bot, and may be meant for the people around it.
    pub aside: bool,
    /// The command's words, masked.
    pub text: String,
    pub language: Language,
    /// The task whose card or file the message replies to.
    pub replied_task: Option<Task>,
    /// The person's message that it quotes.
    pub quotes: Option<String>,
    /// The first person whom it mentions.
    pub assignee: Option<PersonId>,
    /// What the model made of it, the second time that it is read.
    pub routed: Option<&'a Routed>,
}

impl Turn<'_> {
    /// A forward, an upload, or nothing but links.
    pub fn is_a_source(&self) -> bool {
        let only_links = !self.text.is_empty() && without_links(&self.text).trim().is_empty();
        only_links || matches!(self.message.kind, Kind::Forward | Kind::Attachment)
    }

    /// The sender's latest task here, if it waits for this.
    pub async fn pending(&self, waits_for: fn(&Gap) -> bool) -> Result<Option<Task>> {
        let waits = |task: &Task| {
            task.state == State::ContextPending
                && !task.is_unconfirmed()
                && task.gaps.iter().any(waits_for)
        };
        let is_theirs = |task: &Task| task.owner == self.message.sender_id;
        let latest = Tasks(&self.bot.db)
            .list(Listing::Chat(self.chat_id()), (1, PENDING_WITHIN), is_theirs)
            .await?
            .pop();
        Ok(latest.filter(waits))
    }

    pub fn chat_id(&self) -> &ChatId {
        &self.message.place.chat_id
    }

    pub fn job(&self, name: &str, work: Job) -> Write {
        let now = self.bot.db.now();
        let name = format!("{}#{name}", self.message.place.message_id);
        jobs::enqueue(self.chat_id(), &name, work, now, now)
    }

    pub fn reply(&self, what: &Reply) -> Vec<Write> {
        self.say(what.words(self.language))
    }

    pub fn say(&self, text: String) -> Vec<Write> {
        vec![self.job("reply", Job::Reply { place: self.message.place.clone(), text })]
    }

    pub fn show(&self, card: Card) -> Vec<Write> {
        vec![self.job("reply", Job::Show { place: self.message.place.clone(), card })]
    }
}

/// The command that the model heard in these words, and the task that it is about.
fn as_routed<'a>(
    typed: Command<'a>,
    routed: Option<&'a Routed>,
) -> (Command<'a>, Option<&'a TaskId>) {
    match routed {
        Some(Routed::Command(line, task)) => {
            let language = typed.language;
            (Command { language, ..Command::parse(line, true).unwrap_or(typed) }, task.as_ref())
        }
        Some(Routed::Write(_)) => (Command { verb: Verb::WriteUp, ..typed }, None),
        Some(Routed::Revise(task)) => (Command { verb: Verb::Revise, ..typed }, task.as_ref()),
        Some(Routed::Ruling(task, _)) => (Command { verb: Verb::Go, ..typed }, Some(task)),
        Some(Routed::ByRules | Routed::OnBehalf) | None => (typed, None),
        Some(_) => (Command { verb: Verb::Unknown, ..typed }, None),
    }
}

pub(super) async fn read(
    bot: &Bot,
    message: &Incoming,
    routed: Option<&Routed>,
) -> Result<Vec<Write>> {
    let (text, bot_id) = without_bot_mention(bot, message).await?;
    let parent = match &message.parent_id {
        Some(id) => bot.outbox().was_sent(id).await?,
        None => None,
    };
    // A role's name is typed as plain words. A real mention is of a person who has that name.
    let by_role = message.mentions.is_empty() && calls_a_role(&text);
    let is_taken_up = routed.is_some_and(|routed| *routed != Routed::ByRules);
    let named = bot_id.is_some() || message.private || by_role || is_taken_up;
    let is_for_the_model = bot.defaults.policy.has_model
        && message.kind == Kind::Words
        && routed.is_none_or(|routed| *routed == Routed::OnBehalf);
    let command = match message.kind {
        Kind::Words => Command::parse(&text, named)
            .or_else(|| parent.as_ref().and_then(|_| Command::in_reply(&text))),
        Kind::Forward | Kind::Voice | Kind::Attachment if message.private => {
            Some(Command { verb: Verb::Unknown, text: "", language: None })
        }
        Kind::Voice if parent.is_some() => {
            Some(Command { verb: Verb::Unknown, text: "", language: None })
        }
        _ => None,
    };
    let (person, group) = (&message.sender_id, Some(&message.place.chat_id));
    let could_answer = command.is_none() && message.kind == Kind::Words && parent == Some(None);
    let command =
        match could_answer && Questions(&bot.db).open_question(person, group).await?.is_some() {
            true => Some(Command { verb: Verb::Unknown, text: text.trim(), language: None }),
            false => command,
        };
    // In a thread the parent is only its first message, and all the rest is people's messages.
    let may_be_meant =
        parent.is_some() && message.mentions.is_empty() && message.place.thread_id.is_none();
    let command = command.or_else(|| {
        let command = Command::parse(&text, true).filter(|_| is_for_the_model && may_be_meant);
        command.filter(|command| !command.is_exact(&text, message.private))
    });
    let Some(command) = command else { return overhear::overhear(bot, message).await };
    let is_for_the_model = is_for_the_model && !command.is_exact(&text, message.private);
    let (Command { verb, text, language }, about) = as_routed(command, routed);

    let aside = !named && !message.text.starts_with(['/', '／']);
    let (rules, mut text) = (&bot.defaults.policy.rules, text.to_owned());
    let barred = match rules.hook(Point::BeforeReply, [&mut text]) {
        true => rules.denies(&text).then_some(Fault::Denied),
        false => Some(Fault::Vetoed),
    };
    let typed = text.clone();
    // Such a command masks its own words, once it has read them.
    if !matches!(verb, Verb::Personal(_)) {
        bot.vault.mask(&message.place.chat_id, vec![&mut text]).await?;
    }
    let typed_language = language;
    let replied_task = match about.or(parent.as_ref().and_then(Option::as_ref)) {
        Some(task) => Tasks(&bot.db).get(task).await?,
        None => None,
    };
    let language = match language {
        Some(language) => language,
        None => usual_language(bot, &message.place.chat_id).await?,
    };
    // In a thread the parent is only its first message, which is read with the rest.
    let quoted = parent.is_none() && message.place.thread_id.is_none();
    let quotes = message.parent_id.clone().filter(|_| quoted);
    let people: Vec<_> =
        message.mentions.iter().filter(|id| Some(*id) != bot_id.as_ref()).cloned().collect();
    let assignee = people.first().cloned();
    let until = bot.defaults.policy.kept_until(bot.db.now());
    let trace = (!matches!(verb, Verb::Personal(_)) && !text.is_empty())
        .then(|| traces::command(&message.place, &text, until));
    let turn =
        Turn { bot, message, verb, aside, text, language, replied_task, quotes, assignee, routed };

    let (count, counted) = match routed {
        None => rate::count(&bot.db, &message.sender_id)
            .await
            .map(|(count, write)| (count, Some(write)))?,
        Some(_) => (0, None),
    };
    let mut writes = match count {
        // Saying so once is enough; answering a flood would join it.
        _ if count > REQUESTS_PER_MINUTE + 1 => Vec::new(),
        _ if count > REQUESTS_PER_MINUTE => turn.reply(&Reply::TooManyRequests),
        _ if screen(&turn.text).verdict == Verdict::Block => turn.reply(&Reply::RequestRefused),
        _ => match (barred, verb) {
            (Some(fault), _) => {
                turn.say(Tools::Fault { fault: &fault, unread: "", site: None }.words(language))
            }
            _ if is_for_the_model && !turn.is_a_source() => {
                routed::consult_the_model(&turn, &typed).await?
            }
            _ if let Some(writes) = routed::arrange(&turn).await? => writes,
            _ if let Some(writes) = tools::use_tools(&turn, &typed, &people).await? => writes,
            (_, Verb::Personal(verb)) => {
                personal::take(
                    bot,
                    message,
                    (verb, &turn.text),
                    &people,
                    typed_language,
                    turn.quotes.clone(),
                )
                .await?
            }
            _ => commands::carry_out(&turn).await?,
        },
    };
    writes.extend(counted);
    writes.extend(trace);
    Ok(writes)
}

/// The bot is known by its id. Its name can change, and a person can share it.
async fn without_bot_mention(bot: &Bot, message: &Incoming) -> Result<(String, Option<PersonId>)> {
    if !message.possible_bots.is_empty() {
        let bot_id = bot.chat.bot_id().await?;
        if let Some(bot) = message.possible_bots.iter().find(|mention| mention.open_id == bot_id) {
            return Ok((
                message.text.replacen(&format!("@{}", bot.name), "", 1).trim().to_owned(),
                Some(bot_id),
            ));
        }
    }
    Ok((message.text.clone(), None))
}

/// For a message with no words to judge by: that of the latest messages, or else of the latest
/// task.
async fn usual_language(bot: &Bot, chat_id: &ChatId) -> Result<Language> {
    let talk: String =
        Chats(&bot.db).recent(chat_id).await?.0.into_iter().map(|heard| heard.text).collect();
    if !talk.is_empty() {
        return Ok(Language::of(&talk));
    }
    let latest = Tasks(&bot.db).list(Listing::Chat(chat_id), (1, 1), |_| true).await?;
    Ok(latest.first().map(|task| task.request.language).unwrap_or_default())
}
