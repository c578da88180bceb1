//! Five questions for a newcomer. The answers become their own notes, and the contact gets a role.

use std::collections::HashSet;

use domain::id::PersonId;
use domain::language::excerpt;
use domain::triage::SenderRole;

use crate::card::{Button, Card, Choice, Fields, Op, Part, Tone};
use crate::chats::Rosters;
use crate::context::Caller;
use crate::wording::PersonalText;
use crate::{Result, memory};

const FIELDS: [&str; 5] = ["department", "contact", "pace", "style", "help"];
const CONTACT: usize = 1;
const COLLEAGUES: usize = 100;
const ANSWER_CHARS: usize = 200;

/// `None` if the form is empty.
pub(crate) fn answers_in(fields: &Fields) -> Option<[String; 5]> {
    let answers = FIELDS.map(|name| excerpt(fields.get(name).unwrap_or_default(), ANSWER_CHARS));
    answers.iter().any(|answer| !answer.is_empty()).then_some(answers)
}

/// Those of their smallest groups first. Feishu's own picker would offer only this chat's members.
async fn colleagues(caller: &Caller<'_>) -> Result<Vec<Choice>> {
    let (db, mut rosters) = (&caller.bot.db, Vec::new());
    for group in Rosters(db).groups_of(&*caller.bot.chat, caller.person).await? {
        rosters.push(Rosters(db).stored(&group.id).await?.names);
    }
    rosters.sort_by_key(|names| names.len());
    let mut seen = HashSet::from([caller.person.to_owned()]);
    let others = rosters.into_iter().flatten().filter(|(id, _)| seen.insert(id.clone()));
    Ok(others.take(COLLEAGUES).map(|(id, label)| Choice { label, value: id.into() }).collect())
}

pub(crate) async fn onboard(caller: &mut Caller<'_>) -> Result<()> {
    let (language, options) = (caller.language(), colleagues(caller).await?);
    let ask = |(at, name): (usize, &str)| {
        let (name, hint) = (name.to_owned(), PersonalText::Hint(at).words(language));
        let control = match at {
            CONTACT => Part::Select { name, hint, options: options.clone() },
            _ => Part::Input { name, hint, value: String::new(), lines: false },
        };
        [Part::Heading(PersonalText::Asks(at).words(language)), control]
    };
    let save =
        Button::press(PersonalText::Save.words(language), Op::Onboard, "desk".to_owned()).primary();
    let asked = FIELDS.into_iter().enumerate();
    let form = asked
        .filter(|(at, _)| *at != CONTACT || !options.is_empty())
        .flat_map(ask)
        .chain([Part::Buttons(vec![save])]);
    let parts =
        vec![Part::Form(form.collect()), Part::Note(PersonalText::OnboardingNote.words(language))];
    caller.show(Card {
        tone: Tone::Asking,
        ..Card::plain(PersonalText::OnboardingTitle.words(language), parts)
    });
    Ok(())
}

pub(crate) async fn take_answers(caller: &mut Caller<'_>, mut answers: [String; 5]) -> Result<()> {
    let (language, contact) =
        (caller.language(), PersonId::from(std::mem::take(&mut answers[CONTACT])));
    if !contact.is_empty() {
        let names = Rosters(&caller.bot.db).names_around(&*caller.bot.chat, caller.person).await?;
        answers[CONTACT] = names.get(&contact).cloned().unwrap_or_default();
        caller.profile.circle.roles.entry(contact).or_insert(SenderRole::Vip);
    }
    let given = answers.iter().enumerate().filter(|(_, answer)| !answer.is_empty());
    let notes: Vec<_> =
        given.map(|(at, answer)| PersonalText::Answer(at, answer).words(language)).collect();
    let words = match memory::of(caller).note_answers(notes.clone()).await? {
        Ok(writes) => {
            caller.writes.extend(writes);
            PersonalText::Onboarded(&notes).words(language)
        }
        Err(why) => why.words(language),
    };
    caller.say(words);
    Ok(())
}
