//! Five questions for a newcomer. The answers become their own notes, and the contact gets a role.

use domain::language::excerpt;
use domain::memory::notes::Level;
use domain::triage::Role;

use crate::Result;
use crate::card::{Button, Card, Fields, Op, Part, Tone};
use crate::desk::Caller;
use crate::wording::Mentor;

const FIELDS: [&str; 5] = ["department", "contact", "pace", "style", "help"];
const CONTACT: usize = 1;
const ANSWER_CHARS: usize = 200;

/// `None` if the form is empty.
pub(crate) fn answers_in(fields: &Fields) -> Option<[String; 5]> {
    let answers = FIELDS.map(|name| excerpt(fields.get(name).unwrap_or_default(), ANSWER_CHARS));
    answers.iter().any(|answer| !answer.is_empty()).then_some(answers)
}

impl Caller<'_> {
    pub fn onboard(&mut self) {
        let language = self.language();
        let ask = |(at, name): (usize, &str)| {
            let (name, hint) = (name.to_owned(), Mentor::Hint(at).words(language));
            let control = match at {
                CONTACT => Part::Person { name, hint },
                _ => Part::Input { name, hint, value: String::new(), lines: false },
            };
            [Part::Heading(Mentor::Asks(at).words(language)), control]
        };
        let save =
            Button::press(Mentor::Save.words(language), Op::Onboard, "desk".to_owned()).primary();
        let form = FIELDS.into_iter().enumerate().flat_map(ask).chain([Part::Buttons(vec![save])]);
        let parts =
            vec![Part::Form(form.collect()), Part::Note(Mentor::OnboardingNote.words(language))];
        self.show(Card {
            tone: Tone::Asking,
            ..Card::plain(Mentor::OnboardingTitle.words(language), parts)
        });
    }

    pub async fn take_answers(&mut self, mut answers: [String; 5]) -> Result<()> {
        let (language, contact) = (self.language(), std::mem::take(&mut answers[CONTACT]));
        if !contact.is_empty() {
            let names = self.bot.ledger.names_around(&*self.bot.chat, self.person).await?;
            answers[CONTACT] = names.get(&contact).cloned().unwrap_or_default();
            self.desk.circle.roles.entry(contact).or_insert(Role::Vip);
        }
        let given = answers.iter().enumerate().filter(|(_, answer)| !answer.is_empty());
        let notes: Vec<_> =
            given.map(|(at, answer)| Mentor::Answer(at, answer).words(language)).collect();
        let words = match self.memory().note(Level::User, notes.clone(), None).await? {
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
