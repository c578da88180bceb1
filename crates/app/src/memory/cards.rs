//! The memory's cards.

use domain::language::{Language, excerpt};
use domain::memory::skill::Skill;

use super::knowledge::Document;
use super::summaries::Summary;
use crate::card::{Card, Part};
use crate::notes::Layer;
use crate::wording::MemoryText;

/// With these a card stays under Feishu's 30 KB. The site shows everything whole.
const NOTES: usize = 8;
const NOTE_CHARS: usize = 120;
const DOCUMENTS: usize = 30;
const SKILLS: usize = 5;

pub(super) fn context(
    language: Language,
    layers: &[Layer],
    summaries: &[Summary],
    holdings: &MemoryText,
) -> Card {
    let mut parts = Vec::new();
    for Layer { level, name, notes, .. } in layers.iter().filter(|layer| !layer.notes.is_empty()) {
        let more = notes.len().saturating_sub(NOTES);
        let entries = notes[more..].iter().map(|(note, applies)| {
            let text =
                MemoryText::Note { text: &excerpt(&note.text, NOTE_CHARS), applies: *applies };
            (note.id.clone(), text.words(language))
        });
        parts.extend([
            Part::Heading(MemoryText::Level(*level, name).words(language)),
            Part::Entries(entries.collect()),
        ]);
        parts.extend((more > 0).then(|| Part::Note(MemoryText::More(more).words(language))));
    }
    parts.extend(parts.is_empty().then(|| Part::Text(MemoryText::NoNotes.words(language))));
    let lines = summaries
        .iter()
        .rev()
        .flat_map(|summary| &summary.lines)
        .map(|(line, _)| format!("· {line}"));
    let lines = lines.collect::<Vec<_>>().join("\n");
    parts.extend((!lines.is_empty()).then(|| Part::Panel {
        title: MemoryText::Summaries.words(language),
        parts: vec![Part::Text(lines)],
    }));
    parts.push(Part::Note(holdings.words(language)));
    Card::plain(MemoryText::ContextTitle.words(language), parts)
}

pub(super) fn documents(language: Language, documents: &[Document], in_group: bool) -> Card {
    let entry = |document: &Document| {
        let Document { title, passages, whole, .. } = document;
        (
            document.id.clone(),
            MemoryText::Document { title, passages: *passages, whole: *whole }.words(language),
        )
    };
    let list = Part::Entries(documents.iter().take(DOCUMENTS).map(entry).collect());
    let mut parts = Vec::from_iter((!documents.is_empty()).then_some(list));
    parts.extend(
        (documents.len() > DOCUMENTS)
            .then(|| Part::Note(MemoryText::More(documents.len() - DOCUMENTS).words(language))),
    );
    parts.push(Part::Note(
        MemoryText::DocumentsNote { none: documents.is_empty(), in_group }.words(language),
    ));
    Card::plain(MemoryText::DocumentsTitle.words(language), parts)
}

pub(super) fn skills(language: Language, skills: &[Skill]) -> Card {
    let more = skills.len().saturating_sub(SKILLS);
    let show = |skill: &Skill| {
        let markdown = skill.markdown();
        let body = markdown.split_once("\n---\n").map_or(&*markdown, |(_, body)| body.trim());
        [Part::Heading(format!("{}. {}", skill.number, skill.name)), Part::Text(body.to_owned())]
    };
    let mut parts: Vec<_> = skills[more..].iter().flat_map(show).collect();
    parts.extend((more > 0).then(|| Part::Note(MemoryText::More(more).words(language))));
    parts.push(Part::Note(MemoryText::SkillsNote { none: skills.is_empty() }.words(language)));
    Card::plain(MemoryText::SkillsTitle.words(language), parts)
}
