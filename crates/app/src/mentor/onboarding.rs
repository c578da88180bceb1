//! Five questions for a newcomer. The answers become their own notes, and the contact gets a role.

use std::collections::HashSet;

use domain::language::excerpt;

use domain::triage::SenderRole;

use crate::Result;
use crate::card::{Button, Card, Choice, Fields, Op, Part, Tone};
use crate::desk::Caller;
use crate::wording::Mentor;

const FIELDS: [&str; 5] = ["department", "contact", "pace", "style", "help"];
const CONTACT: usize = 1;
const COLLEAGUES: usize = 100;
const ANSWER_CHARS: usize = 200;

/// `None` if the form is empty.
pub(crate) fn answers_in(fields: &Fields) -> Option<[String; 5]> {
    let answers = FIELDS.map(|name| excerpt(fields.get(name).unwrap_or_default(), ANSWER_CHARS));
    answers.iter().any(|answer| !answer.is_empty()).then_some(answers)
}

impl Caller<'_> {
    /// Those of their smallest groups first. Feishu's own picker would offer only this chat's members.
    async fn colleagues(&self) -> Result<Vec<Choice>> {
        let (ledger, mut rosters) = (&self.bot.ledger, Vec::new());
        for group in ledger.groups_of(&*self.bot.chat, self.person).await? {
            rosters.push(ledger.roster(&group.id).await?.names);
        }
        rosters.sort_by_key(|names| names.len());
        let mut seen = HashSet::from([self.person.to_owned()]);
        let others = rosters.into_iter().flatten().filter(|(id, _)| seen.insert(id.clone()));
        Ok(others.take(COLLEAGUES).map(|(value, label)| Choice { label, value }).collect())
    }

    pub async fn onboard(&mut self) -> Result<()> {
        let (language, options) = (self.language(), self.colleagues().await?);
        let ask = |(at, name): (usize, &str)| {
            let (name, hint) = (name.to_owned(), Mentor::Hint(at).words(language));
            let control = match at {
                CONTACT => Part::Select { name, hint, options: options.clone() },
                _ => Part::Input { name, hint, value: String::new(), lines: false },
            };
            [Part::Heading(Mentor::Asks(at).words(language)), control]
        };
        let save =
            Button::press(Mentor::Save.words(language), Op::Onboard, "desk".to_owned()).primary();
        let asked = FIELDS.into_iter().enumerate();
        let form = asked
            .filter(|(at, _)| *at != CONTACT || !options.is_empty())
            .flat_map(ask)
            .chain([Part::Buttons(vec![save])]);
        let parts =
            vec![Part::Form(form.collect()), Part::Note(Mentor::OnboardingNote.words(language))];
        self.show(Card {
            tone: Tone::Asking,
            ..Card::plain(Mentor::OnboardingTitle.words(language), parts)
        });
        Ok(())
    }

    pub async fn take_answers(&mut self, mut answers: [String; 5]) -> Result<()> {
        let (language, contact) = (self.language(), std::mem::take(&mut answers[CONTACT]));
        if !contact.is_empty() {
            let names = self.bot.ledger.names_around(&*self.bot.chat, self.person).await?;
            answers[CONTACT] = names.get(&contact).cloned().unwrap_or_default();
            self.desk.circle.roles.entry(contact).or_insert(SenderRole::Vip);
        }
        let given = answers.iter().enumerate().filter(|(_, answer)| !answer.is_empty());
        let notes: Vec<_> =
            given.map(|(at, answer)| Mentor::Answer(at, answer).words(language)).collect();
        let words = match self.memory().note_answers(notes.clone()).await? {
            Ok(writes) => {
                self.writes.extend(writes);
                Mentor::Onboarded(&notes).words(language)
            }
            Err(why) => why.words(language),
        };
        self.say(words);
        Ok(())
    }
}
