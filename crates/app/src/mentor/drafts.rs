//! Checking a message before it is sent, and a task before it is begun.

use domain::language::excerpt;
use domain::mentor::{
    Aspect, Clarity, Element, Queries, Reader, Review, Tone, invents_no_number, is_harsh,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::card::{Card, Part};
use crate::errand::{Run, Unaided};
use crate::index::newest_first;
use crate::memory::{Hit, memory_item};
use crate::policy::Policy;
use crate::ports::{Expect, Item, Write};
use crate::prompts::{Purpose, question};
use crate::wording::Mentor;
use crate::{Ledger, Result};

const DRAFT: &str = "draft#";
const LISTED: usize = 30;
const QUESTION_CHARS: usize = 150;
const RELATED_CHARS: usize = 120;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Draft,
    Clarification,
    Reply,
    Report,
}

/// As the workbench lists it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Draft {
    pub kind: Kind,
    pub at: i64,
    pub text: String,
    pub elements: Vec<Element>,
    pub aspects: Vec<Aspect>,
    pub versions: Option<[String; 3]>,
    pub questions: Vec<String>,
    pub by_model: bool,
}

impl Draft {
    pub fn new(kind: Kind, text: &str, at: i64) -> Self {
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

    pub fn saved(&self, person: &str, id: &str, policy: &Policy) -> Write {
        let key = memory_item(person, format!("{DRAFT}{}#{id}", newest_first(self.at)));
        Item::new(key, self).expiring(policy.kept_until(self.at)).put(Expect::Anything)
    }
}

impl Ledger {
    /// Newest first.
    pub(crate) async fn drafts(&self, person: &str) -> Result<Vec<Draft>> {
        let items = self.unexpired(&memory_item(person, DRAFT), LISTED).await?;
        items.iter().map(Item::value).collect()
    }
}

impl Run<'_> {
    fn words(&self, say: Mentor) -> String {
        say.words(self.language())
    }

    /// The records of a prompt, and the passages among them.
    async fn with_knowledge(&self, text: &str, first: Value) -> Result<(Vec<Value>, Vec<Hit>)> {
        let related = self.related(text).await?;
        Ok(([first].into_iter().chain(related.iter().map(Hit::record)).collect(), related))
    }

    fn closing(&self, related: &[Hit], note: String) -> Vec<Part> {
        let entry = |hit: &Hit| (hit.title.clone(), excerpt(&hit.text, RELATED_CHARS));
        let parts = vec![Part::Entries(related.iter().map(entry).collect())];
        let panel = (!related.is_empty())
            .then(|| Part::Panel { title: self.words(Mentor::Related), parts });
        panel.into_iter().chain([Part::Note(note)]).collect()
    }

    pub async fn review_draft(&self, text: &str, reader: Option<Reader>) -> Result<()> {
        let (records, related) =
            self.with_knowledge(text, json!({"draft": text, "reader": reader})).await?;
        let given = Value::from(records.clone()).to_string();
        let asked = question::<Review>("draft", Purpose::Draft, &self.task.request, records)?;
        let reviewed = self.ask::<Review>(asked).await?.and_then(|Review { missing, versions }| {
            Ok((missing, versions.checked(&given).ok_or(Unaided::Unusable)?))
        });
        let mut draft =
            Draft { by_model: reviewed.is_ok(), ..Draft::new(Kind::Draft, text, self.now()) };
        let unaided = reviewed.as_ref().err().map(|why| why.words(self.language()));
        match reviewed {
            Ok((missing, versions)) => {
                draft.elements =
                    Element::ALL.into_iter().filter(|element| missing.contains(element)).collect();
                draft.versions = Some(versions);
            }
            Err(_) => draft.elements = Element::missing_from(text),
        }

        let advice = |element: &Element| {
            (self.words(Mentor::Element(*element)), self.words(Mentor::Advice(*element, reader)))
        };
        let mut parts = match draft.elements.is_empty() {
            true => vec![Part::Text(self.words(Mentor::NothingMissing))],
            false => vec![
                Part::Heading(self.words(Mentor::Missing)),
                Part::Entries(draft.elements.iter().map(advice).collect()),
            ],
        };
        let harsh = is_harsh(text);
        parts.extend((!harsh.is_empty()).then(|| Part::Text(self.words(Mentor::Harsh(&harsh)))));
        for (tone, version) in Tone::ALL.into_iter().zip(draft.versions.iter().flatten()) {
            parts.extend([
                Part::Rule,
                Part::Heading(self.words(Mentor::Tone(tone))),
                Part::Text(version.clone()),
            ]);
        }
        parts.extend(self.closing(&related, self.words(Mentor::DraftNote(unaided.as_deref()))));
        let card = Card::plain(self.words(Mentor::DraftTitle(reader)), parts);
        let policy = &self.ports.policy;
        let writes = vec![self.show(card), draft.saved(&self.task.owner, &self.task.id, policy)];
        self.end_at_desk(writes, |desk| desk.tally(policy, draft.at).count(&draft)).await
    }

    pub async fn clarify(&self, text: &str) -> Result<()> {
        let (records, related) = self.with_knowledge(text, json!({"task": text})).await?;
        let given = Value::from(records.clone()).to_string();
        let asked = question::<Queries>("clarify", Purpose::Clarify, &self.task.request, records)?;
        let queries = self.ask::<Queries>(asked).await?;
        let clarity = queries
            .as_ref()
            .map_or_else(|_| Clarity::of(text), |queries| Clarity::lacking(&queries.missing));
        let own =
            queries.iter().flat_map(|queries| &queries.questions).map(|question| question.trim());
        let mut own =
            own.filter(|question| !question.is_empty() && invents_no_number(question, &given));
        let ask = |aspect: &Aspect| {
            own.next().map_or_else(
                || self.words(Mentor::Question(*aspect)),
                |own| excerpt(own, QUESTION_CHARS),
            )
        };
        let draft = Draft {
            questions: clarity.to_ask().iter().map(ask).collect(),
            aspects: clarity.missing.clone(),
            by_model: queries.is_ok(),
            ..Draft::new(Kind::Clarification, text, self.now())
        };

        let mut parts = vec![Part::Text(self.words(Mentor::Vagueness(&clarity)))];
        if !draft.questions.is_empty() {
            let numbered = draft
                .questions
                .iter()
                .zip(1..)
                .map(|(question, number)| (format!("{number}."), question.clone()));
            parts.extend([
                Part::Heading(self.words(Mentor::AskFirst)),
                Part::Entries(numbered.collect()),
            ]);
        }
        let unaided = queries.err().map(|why| why.words(self.language()));
        parts.extend(self.closing(&related, self.words(Mentor::ClarifyNote(unaided.as_deref()))));
        let card = Card::plain(self.words(Mentor::ClarifyTitle), parts);
        let policy = &self.ports.policy;
        let writes = vec![self.show(card), draft.saved(&self.task.owner, &self.task.id, policy)];
        self.end_at_desk(writes, |desk| desk.tally(policy, draft.at).count(&draft)).await
    }
}
