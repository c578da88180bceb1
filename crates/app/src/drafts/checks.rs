//! Checking a message before it is sent, and a task before it is begun.

use crate::people::MonthlyCounts;
use domain::id::PersonId;
use domain::language::excerpt;
use domain::personal_drafts::{
    Aspect, Clarity, Element, Queries, Reader, Review, Tone, invents_no_number, is_harsh,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Result;
use crate::card::{Card, Part};
use crate::context::{JobRun, Unaided};
use crate::memory::{self, Hit};
use crate::ports::{Expect, Item, Write};
use crate::prompts::{Purpose, question};
use crate::settings::Policy;
use crate::store::{Db, memory_item, newest_first};
use crate::wording::PersonalText;

const DRAFT: &str = "draft#";
const LISTED: usize = 30;
const QUESTION_CHARS: usize = 150;
const RELATED_CHARS: usize = 120;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum DraftKind {
    Draft,
    Clarification,
    Reply,
    Report,
}

/// As the workbench lists it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Draft {
    pub kind: DraftKind,
    pub at: i64,
    pub text: String,
    pub elements: Vec<Element>,
    pub aspects: Vec<Aspect>,
    pub versions: Option<[String; 3]>,
    pub questions: Vec<String>,
    pub by_model: bool,
}

impl Draft {
    pub fn new(kind: DraftKind, text: &str, at: i64) -> Self {
        let (elements, aspects, questions) = Default::default();
        Self {
            kind,
            at,
            text: text.to_owned(),
            elements,
            aspects,
            versions: None,
            questions,
            by_model: true,
        }
    }

    pub fn saved(&self, person: &PersonId, id: &str, policy: &Policy) -> Write {
        let key = memory_item(&person.chat(), format!("{DRAFT}{}#{id}", newest_first(self.at)));
        Item::new(key, self).expiring(policy.kept_until(self.at)).put(Expect::Anything)
    }
}

/// Newest first.
pub(crate) async fn of(db: &Db, person: &PersonId) -> Result<Vec<Draft>> {
    let items = db.unexpired(&memory_item(&person.chat(), DRAFT), LISTED).await?;
    items.iter().map(Item::value).collect()
}

fn words(run: &JobRun, say: PersonalText) -> String {
    say.words(run.language())
}

/// The records of a prompt, and the passages among them.
async fn with_knowledge(
    run: &JobRun<'_>,
    text: &str,
    first: Value,
) -> Result<(Vec<Value>, Vec<Hit>)> {
    let related = memory::related(run, text).await?;
    Ok(([first].into_iter().chain(related.iter().map(Hit::record)).collect(), related))
}

fn closing(run: &JobRun, related: &[Hit], note: String) -> Vec<Part> {
    let entry = |hit: &Hit| (hit.title.clone(), excerpt(&hit.text, RELATED_CHARS));
    let parts = vec![Part::Entries(related.iter().map(entry).collect())];
    let panel = (!related.is_empty())
        .then(|| Part::Panel { title: words(run, PersonalText::Related), parts });
    panel.into_iter().chain([Part::Note(note)]).collect()
}

pub(crate) async fn review_draft(
    run: &JobRun<'_>,
    text: &str,
    reader: Option<Reader>,
) -> Result<()> {
    let (records, related) =
        with_knowledge(run, text, json!({"draft": text, "reader": reader})).await?;
    let given = Value::from(records.clone()).to_string();
    let asked = question::<Review>("draft", Purpose::Draft, &run.task.request, records)?;
    let reviewed = run.ask::<Review>(asked).await?.and_then(|Review { missing, versions }| {
        Ok((missing, versions.checked(&given).ok_or(Unaided::Unusable)?))
    });
    let mut draft =
        Draft { by_model: reviewed.is_ok(), ..Draft::new(DraftKind::Draft, text, run.now()) };
    let unaided = reviewed.as_ref().err().map(|why| why.words(run.language()));
    match reviewed {
        Ok((missing, versions)) => {
            draft.elements =
                Element::ALL.into_iter().filter(|element| missing.contains(element)).collect();
            draft.versions = Some(versions);
        }
        Err(_) => draft.elements = Element::missing_from(text),
    }

    let advice = |element: &Element| {
        (
            words(run, PersonalText::Element(*element)),
            words(run, PersonalText::Advice(*element, reader)),
        )
    };
    let mut parts = match draft.elements.is_empty() {
        true => vec![Part::Text(words(run, PersonalText::NothingMissing))],
        false => vec![
            Part::Heading(words(run, PersonalText::Missing)),
            Part::Entries(draft.elements.iter().map(advice).collect()),
        ],
    };
    let harsh = is_harsh(text);
    parts.extend((!harsh.is_empty()).then(|| Part::Text(words(run, PersonalText::Harsh(&harsh)))));
    for (tone, version) in Tone::ALL.into_iter().zip(draft.versions.iter().flatten()) {
        parts.extend([
            Part::Rule,
            Part::Heading(words(run, PersonalText::Tone(tone))),
            Part::Text(version.clone()),
        ]);
    }
    parts.extend(closing(run, &related, words(run, PersonalText::DraftNote(unaided.as_deref()))));
    let card = Card::plain(words(run, PersonalText::DraftTitle(reader)), parts);
    let policy = &run.services.policy;
    let writes = vec![run.show(card), draft.saved(&run.task.owner, &run.task.id, policy)];
    run.end_with_profile(writes, |profile| count(profile.tally(policy, draft.at), &draft)).await
}

pub(crate) async fn clarify(run: &JobRun<'_>, text: &str) -> Result<()> {
    let (records, related) = with_knowledge(run, text, json!({"task": text})).await?;
    let given = Value::from(records.clone()).to_string();
    let asked = question::<Queries>("clarify", Purpose::Clarify, &run.task.request, records)?;
    let queries = run.ask::<Queries>(asked).await?;
    let clarity = queries
        .as_ref()
        .map_or_else(|_| Clarity::of(text), |queries| Clarity::lacking(&queries.missing));
    let own = queries.iter().flat_map(|queries| &queries.questions).map(|question| question.trim());
    let mut own =
        own.filter(|question| !question.is_empty() && invents_no_number(question, &given));
    let ask = |aspect: &Aspect| {
        own.next().map_or_else(
            || words(run, PersonalText::Question(*aspect)),
            |own| excerpt(own, QUESTION_CHARS),
        )
    };
    let draft = Draft {
        questions: clarity.to_ask().iter().map(ask).collect(),
        aspects: clarity.missing.clone(),
        by_model: queries.is_ok(),
        ..Draft::new(DraftKind::Clarification, text, run.now())
    };

    let mut parts = vec![Part::Text(words(run, PersonalText::Vagueness(&clarity)))];
    if !draft.questions.is_empty() {
        let numbered = draft
            .questions
            .iter()
            .zip(1..)
            .map(|(question, number)| (format!("{number}."), question.clone()));
        parts.extend([
            Part::Heading(words(run, PersonalText::AskFirst)),
            Part::Entries(numbered.collect()),
        ]);
    }
    let unaided = queries.err().map(|why| why.words(run.language()));
    parts.extend(closing(run, &related, words(run, PersonalText::ClarifyNote(unaided.as_deref()))));
    let card = Card::plain(words(run, PersonalText::ClarifyTitle), parts);
    let policy = &run.services.policy;
    let writes = vec![run.show(card), draft.saved(&run.task.owner, &run.task.id, policy)];
    run.end_with_profile(writes, |profile| count(profile.tally(policy, draft.at), &draft)).await
}

fn count(counts: &mut MonthlyCounts, draft: &Draft) {
    let is_a_draft = draft.kind == DraftKind::Draft;
    *if is_a_draft { &mut counts.drafts } else { &mut counts.clarifications } += 1;
    draft.elements.iter().for_each(|element| counts.elements[*element as usize] += 1);
    draft.aspects.iter().for_each(|aspect| counts.aspects[*aspect as usize] += 1);
}
