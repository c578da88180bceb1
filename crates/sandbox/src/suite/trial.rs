//! Playing the people of one task.

use serde::Serialize;

use super::Task;
use super::task::{Click, Say, Step};
use crate::state::chosen;
use crate::tenant::MINUTE;
use crate::{Answer, App, File, Journal, Message, Sandbox, Tenant};

/// Monday 12 October 2026, 14:00 in China.
const START: i64 = 1_791_784_800_000;
const BETWEEN_STEPS: i64 = 1000;

pub struct Trial<'a> {
    pub task: &'a Task,
    pub sandbox: Sandbox,
}

/// What has just happened, for an agent that takes no callbacks.
#[derive(Debug, Default, Serialize)]
pub struct Turn {
    pub task: String,
    pub step: usize,
    /// Unix milliseconds.
    pub now: i64,
    /// `message`, `recall` or `time`
    pub happened: &'static str,
    pub who: Option<String>,
    pub open_id: Option<String>,
    pub chat_id: Option<String>,
    pub message_id: Option<String>,
    pub text: Option<String>,
}

impl Turn {
    fn of(happened: &'static str, message: &Message) -> Self {
        let mentions = message.mentions.iter().enumerate().rev();
        let text = mentions.fold(message.shown(), |text, (at, person)| {
            text.replace(&format!("@_user_{}", at + 1), &format!("@{}", person.name))
        });
        Self {
            happened,
            who: message.sender.as_ref().map(|person| person.name.clone()),
            open_id: message.sender.as_ref().map(|person| person.open_id.clone()),
            chat_id: Some(message.chat_id.clone()),
            message_id: Some(message.id.clone()),
            text: Some(text),
            ..Self::default()
        }
    }
}

fn heard(answer: reqwest::Result<Answer>) -> Result<(), String> {
    match answer.map_err(|error| error.to_string())? {
        Answer { problem: Some(problem), .. } => Err(problem),
        Answer { status: 200, .. } => Ok(()),
        Answer { status, .. } => Err(format!("the app answered with HTTP {status}")),
    }
}

impl Tenant {
    fn chat_for(&mut self, who: &str, group: Option<&str>) -> Result<String, String> {
        match group {
            Some(id) if self.chats.contains_key(id) => Ok(id.to_owned()),
            Some(id) => Err(format!("there is no chat {id:?}")),
            None => {
                let person = self.person(who);
                Ok(self.private_chat(&person))
            }
        }
    }

    fn known_message(&self, id: &str) -> Result<Message, String> {
        self.find_message(id).cloned().ok_or_else(|| format!("there is no message {id:?}"))
    }

    fn composed(&mut self, say: &Say) -> Result<Message, String> {
        let chat_id = self.chat_for(&say.who, say.group.as_deref())?;
        let words = if say.file_name.is_some() { "" } else { &say.text };
        let message = Message {
            id: chosen(say.id.clone(), "om_", |id| self.find_message(id).is_some())?,
            parent_id: say.reply_to.clone(),
            ..self.typed(&chat_id, &say.who, words, self.now())
        };
        Ok(match say.file_name.clone() {
            Some(name) => {
                self.carrying(message, "file", File { name, bytes: say.text.clone().into() })
            }
            None => message,
        })
    }

    /// A picker takes the value behind a label, or behind a person's name.
    fn filled(&self, card: &Message, control: &str, words: &str) -> String {
        let option = card.options(control).into_iter().find(|(label, _)| label.contains(words));
        let person = self.people.iter().find(|person| person.name == words);
        let value = option.map(|(_, value)| value).or(person.map(|person| person.open_id.clone()));
        value.unwrap_or_else(|| words.to_owned())
    }
}

impl<'a> Trial<'a> {
    /// The app is told nothing until its `callback_url` is set.
    pub fn begin(task: &'a Task) -> Result<Self, String> {
        let sandbox = Sandbox::new(App::new(String::new())).map_err(|error| error.to_string())?;
        {
            let mut tenant = sandbox.tenant();
            tenant.hidden.advanced = START - tenant.now();
            (tenant.journal, tenant.logged_in) = (Some(Journal::default()), Some(Vec::new()));
            for (at, state) in task.start.iter().enumerate() {
                let named = |error| format!("{}: start[{at}]: {error}", task.id);
                tenant.load(&state.to_string()).map_err(named)?;
            }
        }
        Ok(Self { task, sandbox })
    }

    /// Plays the next step, if there is one. The agent must have finished with the one before.
    pub async fn next(&self) -> Result<Option<Turn>, String> {
        let step = {
            let mut tenant = self.sandbox.tenant();
            tenant.advance(BETWEEN_STEPS);
            let journal = tenant.journal.get_or_insert_default();
            // Logging in is no part of the task.
            journal.records.retain(|record| record.turn > 0);
            journal.turn += 1;
            journal.turn
        };
        let Some(next) = self.task.conversation.get(step - 1) else { return Ok(None) };
        let turn = self.play(next).await.map_err(|why| format!("step {step}: {why}"))?;
        Ok(Some(Turn {
            task: self.task.id.clone(),
            step,
            now: self.sandbox.tenant().now(),
            ..turn
        }))
    }

    async fn play(&self, step: &Step) -> Result<Turn, String> {
        let (sandbox, time) = (&self.sandbox, Turn { happened: "time", ..Turn::default() });
        match step {
            Step::Say(say) => self.say(say).await,
            Step::Click(click) => self.click(click).await,
            Step::Forward { who, messages } => {
                let message = {
                    let mut tenant = sandbox.tenant();
                    let children = messages.iter().map(|id| tenant.known_message(id));
                    let children = children.collect::<Result<_, _>>()?;
                    let (chat_id, now) = (tenant.chat_for(who, None)?, tenant.now());
                    tenant.forward(&chat_id, who, children, now)
                };
                heard(sandbox.send(&message).await).map(|()| Turn::of("message", &message))
            }
            Step::Recall(id) => {
                let message = sandbox.tenant().known_message(id)?;
                heard(sandbox.recall(id).await)?;
                Ok(Turn { text: None, ..Turn::of("recall", &message) })
            }
            Step::Redeliver(id) => {
                let message = sandbox.tenant().known_message(id)?;
                heard(sandbox.deliver(&message).await).map(|()| Turn::of("message", &message))
            }
            Step::WaitMinutes(minutes) => {
                sandbox.tenant().advance(i64::from(*minutes) * MINUTE);
                Ok(time)
            }
            Step::Raise(flag) if sandbox.tenant().raise(flag) => Ok(time),
            Step::Raise(flag) => Err(format!("no fault waits for the flag {flag:?}")),
        }
    }

    async fn say(&self, say: &Say) -> Result<Turn, String> {
        let message = self.sandbox.tenant().composed(say)?;
        heard(self.sandbox.send(&message).await).map(|()| Turn::of("message", &message))
    }

    /// To an agent that takes no callbacks, the person types what they would have clicked.
    async fn click(&self, Click { who, group, button, form, .. }: &Click) -> Result<Turn, String> {
        if self.sandbox.tenant().app.callback_url.is_empty() {
            let words: Vec<_> = form.values().chain([button]).map(String::as_str).collect();
            let (who, group, text) = (who.clone(), group.clone(), words.join(", "));
            return self.say(&Say { who, group, text, ..Say::default() }).await;
        }
        let (person, card, values) = {
            let mut tenant = self.sandbox.tenant();
            let (person, chat_id) = (tenant.person(who), tenant.chat_for(who, group.as_deref())?);
            let cards = tenant.sent_by_bot(&chat_id).filter(|card| card.buttons().contains(button));
            let card = cards.last().ok_or_else(|| format!("no card has the button {button:?}"))?;
            let values = form.iter().map(|(name, words)| (name, tenant.filled(card, name, words)));
            (person, card.clone(), values.collect::<Vec<_>>())
        };
        let values: Vec<_> = values.iter().map(|(name, value)| (name.as_str(), &**value)).collect();
        heard(self.sandbox.submit(&person, &card, button, &values).await)?;
        Ok(Turn::default())
    }
}
