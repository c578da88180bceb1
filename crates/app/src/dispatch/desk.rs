//! Reading a command of Shield, Mentor or the memory.

use domain::chat::Incoming;
use domain::desk::{Flaw, Order, Setting, TABLE, Verb, names_person};
use domain::language::Language;

use super::Dispatcher;
use crate::desk::{Caller, Chore};
use crate::ports::Write;
use crate::wording::Mentor;
use crate::{Result, hash};

impl Dispatcher {
    /// What is personal is answered in private, wherever it was asked.
    pub(super) async fn take_order(
        &self,
        message: &Incoming,
        (verb, text): (Verb, &str),
        people: &[String],
        language: Option<Language>,
        quotes: Option<String>,
    ) -> Result<Vec<Write>> {
        let (person, key) =
            (&message.sender_id, format!("order-{}", hash::short(&message.place.message_id)));
        let mut caller = Caller::new(self, person, message.place.clone(), &key).await?;
        (caller.in_group, caller.quotes) = (!message.private, quotes);
        caller.desk.language = language.unwrap_or(caller.desk.language);
        if message.private {
            caller.desk.private_chat = Some(message.place.chat_id.clone());
        }
        let mut people = people.to_vec();
        // In private, a name may arrive as plain words.
        if people.is_empty() && matches!(verb, Verb::Whitelist | Verb::Unlist | Verb::Role) {
            let names = self.ledger.names_around(&*self.chat, person).await?;
            let typed: Vec<_> = names.iter().filter(|(_, name)| names_person(text, name)).collect();
            let is_whole =
                |name: &String| typed.iter().filter(|(_, other)| other.contains(name)).count() == 1;
            people.extend(
                typed.iter().filter(|(_, name)| is_whole(name)).map(|(id, _)| (*id).clone()),
            );
        }
        people.retain(|other| other != person);
        let setting = Setting { people: &people, now: caller.policy.wall_clock(caller.now) };
        match Order::read(text, &setting) {
            Some(Ok(order)) if message.private || order.is_of_the_chat() => {
                caller.obey(order).await?
            }
            Some(Ok(order)) => {
                caller
                    .writes
                    .push(Chore::Obey { order, language, group: None }.now(person, caller.now));
                caller.say(Mentor::AnsweredInPrivate.words(caller.language()));
            }
            Some(Err(flaw)) => {
                let row = TABLE.iter().find(|row| flaw == Flaw::Incomplete(row.verb));
                let example = row.map_or("", |row| row.examples[caller.language() as usize]);
                caller.say(Mentor::Flaw(flaw, example).words(caller.language()));
            }
            None => {}
        }
        Ok(caller.finish())
    }
}
