//! Cards that belong to no task: the help, the welcome, the task list and the review's findings.

use domain::command::{Row, TABLE, Verb};
use domain::language::{Language, excerpt};
use domain::personal_command;
use domain::personal_command::HelpGroup;
use domain::task::{Delivery, Task};

use crate::card::{Button, Card, Does, Part};
use crate::wording::{Label, PersonalText, Reply, Revision, Say, say};
use crate::writeups;

const NAME_CHARS: usize = 30;

pub(super) fn help(language: Language) -> Card {
    let line = |row: &Row| {
        let text = Reply::Command(row, row.examples[language as usize]).words(language);
        (format!("/{}", row.slashes[0]), text)
    };
    let (first, rest) =
        TABLE.split_at(TABLE.iter().position(|row| row.verb == Verb::Add).unwrap_or(0));
    let lines = |rows: &[Row]| Part::Entries(rows.iter().map(line).collect());
    let panel = |group: HelpGroup| {
        let entry = |row: &personal_command::Row| {
            (
                format!("/{}", row.slash),
                PersonalText::Command(row.verb, row.examples[language as usize]).words(language),
            )
        };
        let entries = Part::Entries(
            personal_command::TABLE.iter().filter(|row| row.group == group).map(entry).collect(),
        );
        let words = PersonalText::HelpGroup(group).words(language);
        let (title, note) = words.split_once('\n').unwrap_or((&words, ""));
        Part::Panel { title: title.to_owned(), parts: vec![Part::Text(note.to_owned()), entries] }
    };
    let parts = vec![
        Part::Text(Reply::Introduction.words(language)),
        lines(first),
        Part::Panel { title: Reply::MoreCommands.words(language), parts: vec![lines(rest)] },
        panel(HelpGroup::Focus),
        panel(HelpGroup::Drafts),
        panel(HelpGroup::Memory),
        panel(HelpGroup::Tools),
        Part::Note(Reply::HowToAddress.words(language)),
    ];
    Card::plain(Reply::HelpTitle.words(language), parts)
}

pub(super) fn welcome(language: Language, private: bool, missing: &[&str]) -> Card {
    let mut parts = vec![
        Part::Text(Reply::Introduction.words(language)),
        Part::Text(Reply::Welcome { private }.words(language)),
    ];
    parts.extend(
        (!missing.is_empty()).then(|| Part::Note(Reply::MissingScopes(missing).words(language))),
    );
    Card::plain(Reply::WelcomeTitle.words(language), parts)
}

pub(super) fn tasks(language: Language, tasks: &[Task], private: bool) -> Card {
    let mut parts = Vec::new();
    for task in tasks {
        let (name, state) = (excerpt(task.name(), NAME_CHARS), Label::Title(task).words(language));
        parts.push(Part::Text(Reply::TaskLine { name: &name, state: &state }.words(language)));
        let links = task.delivery.iter().flat_map(|delivery| &delivery.links).map(|link| Button {
            label: Label::Open(link.deliverable).words(language),
            primary: false,
            does: Does::Open(link.url.clone()),
        });
        let links: Vec<_> = links.collect();
        parts.extend((!links.is_empty()).then_some(Part::Buttons(links)));
    }
    parts.push(Part::Note(Reply::TasksNote { private, none: tasks.is_empty() }.words(language)));
    Card::plain(Reply::TasksTitle.words(language), parts)
}

pub(super) fn quality(language: Language, task: &Task, delivery: &Delivery) -> Card {
    let gates = delivery.gates.iter().map(|gate| Reply::Gate(gate).words(language));
    let mut parts = vec![Part::Text(gates.collect::<Vec<_>>().join("\n"))];
    parts.extend(
        delivery.notices.iter().map(|notice| Part::Note(say(language, &Say::Notice(notice)))),
    );
    let subtitle = Some(excerpt(task.name(), NAME_CHARS));
    Card { subtitle, ..Card::plain(Reply::QualityTitle.words(language), parts) }
}

pub(super) fn changes(language: Language, task: &Task) -> Card {
    let made = task.delivery.iter().flat_map(|delivery| writeups::changes_made(language, delivery));
    let mut parts: Vec<_> = made.collect();
    parts.extend(parts.is_empty().then(|| Part::Text(Revision::NoChanges.words(language))));
    let title = match task.versions.last() {
        Some(version) => Revision::Version(version).words(language),
        None => Label::Title(task).words(language),
    };
    Card { subtitle: Some(excerpt(task.name(), NAME_CHARS)), ..Card::plain(title, parts) }
}
