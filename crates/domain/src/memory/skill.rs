//! A way of working, learned from three similar tasks: their outline and preferences, never their facts.

use askama::Template;
use serde::{Deserialize, Serialize};

use super::terms::likeness;
use crate::compose::{Amendment, Heading};
use crate::content::{Deliverable, Theme};
use crate::facts::Brief;
use crate::id::{PersonId, TaskId};
use crate::language::patterns::{caseless, patterns};
use crate::language::{Language, excerpt, folded};
use crate::limits::{SLIDES, VALUE_CHARS};
use crate::request::Request;
use crate::task::Task;

const SIMILAR: f32 = 0.4;
const LEARNED_FROM: usize = 3;
const REQUEST_CHARS: usize = 200;

/// What a skill can learn from one delivered task.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Precedent {
    pub task: TaskId,
    pub by: PersonId,
    request: String,
    deliverables: Vec<Deliverable>,
    headings: Vec<Heading>,
    pages: Option<usize>,
    theme: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Skill {
    pub number: u32,
    pub name: String,
    /// Those whose requests it was learned from, or who have edited it.
    pub authors: Vec<PersonId>,
    pub at: i64,
    requests: Vec<String>,
    deliverables: Vec<Deliverable>,
    language: Language,
    headings: Vec<Heading>,
    pages: Option<usize>,
    theme: Option<String>,
    /// Whatever else someone has written into it, for the model.
    advice: String,
}

#[derive(Template)]
#[template(path = "compose/skill.md", escape = "none")]
struct Markdown<'a> {
    skill: &'a Skill,
    chinese: bool,
}

/// Whether a heading says something of this one task.
fn states_a_fact(heading: &str, brief: &Brief) -> bool {
    let plain = folded(heading);
    let holds = |words: &str| words.chars().count() > 1 && plain.contains(&folded(words));
    plain.contains(char::is_numeric)
        || brief.facts.iter().any(|fact| {
            let names = fact.owner.iter().chain(fact.sources.iter().map(|source| &source.sender));
            (fact.value != fact.subject && holds(&fact.value))
                || names.map(String::as_str).any(holds)
        })
}

impl Precedent {
    /// `outline` is as it was delivered.
    pub fn of(task: &Task, brief: &Brief, outline: impl Iterator<Item = String>) -> Self {
        let amended = task.decisions.outline.iter().flat_map(|amendment| &amendment.kept);
        let heading = |text: String| {
            let kept = amended.clone().find(|kept| kept.text == text).cloned();
            kept.unwrap_or(Heading { was: Some(text.clone()), text })
        };
        let is_general = |heading: &Heading| {
            heading.was.iter().chain([&heading.text]).all(|text| !states_a_fact(text, brief))
        };
        let theme = task.request.theme.name().filter(|_| task.request.theme != Theme::default());
        Self {
            task: task.id.clone(),
            by: task.owner.clone(),
            request: excerpt(&task.request.text, REQUEST_CHARS),
            deliverables: task.request.deliverables.clone(),
            headings: outline.map(heading).filter(is_general).collect(),
            pages: task.request.pages,
            theme,
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        self.deliverables == other.deliverables
            && likeness(&self.request, &other.request) >= SIMILAR
    }
}

/// The longest run of words, with no digit in it, that all of them hold.
fn shared_words(requests: &[String]) -> String {
    let first: Vec<char> = requests[0].chars().collect();
    let runs = (0..first.len()).flat_map(|from| {
        let runs = (from + 1..=first.len().min(from + VALUE_CHARS)).map(move |to| from..to);
        let runs = runs.map(|range| String::from_iter(&first[range]));
        let is_shared = |run: &String| {
            !run.contains(char::is_numeric) && requests.iter().all(|request| request.contains(run))
        };
        runs.take_while(is_shared).last()
    });
    let longest = runs.max_by_key(String::len).unwrap_or_default();
    longest.trim_matches(|c: char| !c.is_alphanumeric()).trim_start_matches('的').to_owned()
}

fn agreed<T: PartialEq>(values: impl Iterator<Item = Option<T>>) -> Option<T> {
    let mut values: Vec<T> = values.flatten().collect();
    let at = values
        .iter()
        .position(|value| values.iter().filter(|other| *other == value).count() > 1)?;
    Some(values.swap_remove(at))
}

patterns! { caseless:
    SETTING = r"^(?:[-*•] *)?(?:(?<name>name)|(?<pages>页数|pages)|(?<theme>主题|theme)|description) *[:：] *(?<value>.*)$";
    NUMBERED = r"^[0-9]{1,2}[.．、)]";
}

impl Skill {
    /// If the newest of the precedents is the third of a kind, takes those three out and learns from them.
    pub fn learn(precedents: &mut Vec<Precedent>, number: u32, at: i64) -> Option<Self> {
        let newest = precedents.last()?.clone();
        let is_alike = |precedent: &Precedent| precedent.is_like(&newest);
        if precedents.iter().filter(|precedent| is_alike(precedent)).count() < LEARNED_FROM {
            return None;
        }
        let mut alike: Vec<_> =
            precedents.extract_if(.., |precedent| is_alike(precedent)).collect();
        alike.reverse();
        let mut headings: Vec<Heading> = Vec::new();
        for heading in alike.iter().flat_map(|precedent| &precedent.headings) {
            let holders = alike.iter().filter(|other| other.headings.contains(heading)).count();
            headings.extend((holders > 1 && !headings.contains(heading)).then(|| heading.clone()));
        }
        let requests: Vec<_> = alike.iter().map(|precedent| precedent.request.clone()).collect();
        Some(Self {
            number,
            name: shared_words(&requests),
            authors: alike.iter().map(|precedent| precedent.by.clone()).collect(),
            at,
            language: Language::of(&newest.request),
            requests,
            deliverables: newest.deliverables,
            headings,
            pages: agreed(alike.iter().map(|precedent| precedent.pages)),
            theme: agreed(alike.iter().map(|precedent| precedent.theme.clone())),
            advice: String::new(),
        })
    }

    /// How well it suits a request, if well enough.
    pub fn fit(&self, request: &Request) -> Option<f32> {
        let words = excerpt(&request.text, REQUEST_CHARS);
        let best = self.requests.iter().map(|known| likeness(known, &words)).fold(0.0, f32::max);
        (best >= SIMILAR && self.deliverables == request.deliverables).then_some(best)
    }

    /// Sets the task's length, theme and outline. What the request itself names comes first.
    pub fn apply_to(&self, task: &mut Task) {
        let request = &mut task.request;
        let has_deck = request.deliverables.contains(&Deliverable::Deck);
        request.pages = request.pages.or(self.pages.filter(|_| has_deck));
        let theme = self.theme.as_deref().and_then(Theme::named);
        if let (Theme::Indigo, Some(theme)) = (request.theme, theme) {
            request.theme = theme;
        }
        if !self.headings.is_empty() {
            let shown = self.headings.iter().filter_map(|heading| heading.was.clone()).collect();
            task.decisions.outline = Some(Amendment { shown, kept: self.headings.clone() });
        }
        task.skill = Some((self.name.clone(), self.markdown()));
    }

    /// Its `SKILL.md`.
    pub fn markdown(&self) -> String {
        Markdown { skill: self, chinese: self.language == Language::Zh }
            .to_string()
            .trim()
            .to_owned()
    }

    /// Numbered lines are the outline, as on a task's card. With none, the outline stays.
    pub fn edit(&mut self, markdown: &str, by: &PersonId) {
        let (mut outline, mut advice) = (Vec::new(), Vec::new());
        (self.pages, self.theme) = (None, None);
        for line in markdown.lines().map(str::trim) {
            match SETTING.captures(line) {
                Some(found) if found.name("name").is_some() && !found["value"].is_empty() => {
                    self.name = excerpt(&found["value"], VALUE_CHARS)
                }
                Some(found) if found.name("pages").is_some() => {
                    self.pages =
                        found["value"].parse().ok().filter(|pages| (1..=SLIDES).contains(pages))
                }
                Some(found) if found.name("theme").is_some() => {
                    let theme = folded(&found["value"]);
                    self.theme = Theme::named(&theme).and_then(Theme::name);
                }
                None if NUMBERED.is_match(line) => outline.push(line),
                None if !line.is_empty() && line != "---" && !line.starts_with('#') => {
                    advice.push(line)
                }
                _ => {}
            }
        }
        if !outline.is_empty() {
            let shown: Vec<_> = self.headings.iter().map(|heading| heading.text.clone()).collect();
            let earlier = Amendment { shown: Vec::new(), kept: std::mem::take(&mut self.headings) };
            let kept = Heading::read(&outline.join("\n"), &shown);
            self.headings = earlier.then(Amendment { shown, kept }).kept;
        }
        self.advice = advice.join("\n");
        self.authors.push(by.to_owned());
        self.authors.dedup();
    }
}
