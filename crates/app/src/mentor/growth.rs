//! The growth record: counts by month, and on request a document that only its owner can open.

use domain::content::page::{Element, Entry, Line, Table, Words};
use domain::language::excerpt;
use domain::mentor::{self, Aspect};
use domain::task::Task;
use serde::{Deserialize, Serialize};

use super::{Draft, Kind};
use crate::desk::Desk;
use crate::errand::Run;
use crate::ledger::task_item;
use crate::policy::Policy;
use crate::ports::{Editor, Expect, Item, Resource};
use crate::records::load;
use crate::wording::Mentor;
use crate::{Error, Listing, Result, errand};

const MONTHS: usize = 24;
const TASKS: (usize, usize) = (20, 60);
const NAME_CHARS: usize = 60;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Tally {
    drafts: u32,
    /// How many of those lacked each element.
    elements: [u32; 4],
    clarifications: u32,
    aspects: [u32; 4],
    pub reports: u32,
    pub focus_minutes: u32,
}

impl Desk {
    pub fn tally(&mut self, policy: &Policy, at: i64) -> &mut Tally {
        if self.growth.len() > MONTHS {
            self.growth.pop_first();
        }
        self.growth.entry(policy.day(at).strftime("%Y-%m").to_string()).or_default()
    }
}

impl Tally {
    pub fn count(&mut self, draft: &Draft) {
        *if draft.kind == Kind::Draft { &mut self.drafts } else { &mut self.clarifications } += 1;
        draft.elements.iter().for_each(|element| self.elements[*element as usize] += 1);
        draft.aspects.iter().for_each(|aspect| self.aspects[*aspect as usize] += 1);
    }
}

fn line(text: String) -> Line {
    vec![Words { text, ..Words::default() }]
}

/// The position that was counted most often, and its count.
fn commonest(counts: impl Iterator<Item = [u32; 4]>) -> Option<(usize, u32)> {
    let sums = counts.fold([0; 4], |sums, counts| std::array::from_fn(|at| sums[at] + counts[at]));
    sums.into_iter().enumerate().rev().max_by_key(|(_, sum)| *sum).filter(|(_, sum)| *sum > 0)
}

impl Run<'_> {
    fn growth_page(&self, desk: &Desk, tasks: &[Task]) -> Vec<Element> {
        let words = |say: Mentor| line(say.words(self.language()));
        let months = || desk.growth.values();
        let mut page = Vec::new();
        if !desk.growth.is_empty() {
            let row = |(month, tally): (&String, &Tally)| {
                let Tally { drafts, clarifications, reports, focus_minutes, .. } = tally;
                let counts =
                    [drafts, &tally.elements.iter().sum(), clarifications, reports, focus_minutes]
                        .map(u32::to_string);
                [month.clone()].into_iter().chain(counts).map(line).collect()
            };
            let header = (0..6).map(|column| words(Mentor::Column(column))).collect();
            let rows = [header].into_iter().chain(desk.growth.iter().map(row)).collect();
            page.push(Element::Heading(words(Mentor::ByMonth)));
            page.push(Element::Table(Table { shares: vec![1.0 / 6.0; 6], rows }));
        }
        let element = commonest(months().map(|tally| tally.elements)).map(|(at, times)| {
            let (element, of) =
                (mentor::Element::ALL[at], months().map(|tally| tally.drafts).sum());
            words(Mentor::OftenLeftOut { element, times, of })
        });
        let aspect = commonest(months().map(|tally| tally.aspects)).map(|(at, times)| {
            let (aspect, of) = (Aspect::ALL[at], months().map(|tally| tally.clarifications).sum());
            words(Mentor::OftenOpen { aspect, times, of })
        });
        let habits: Vec<_> = element.into_iter().chain(aspect).map(Element::Bullet).collect();
        page.extend((!habits.is_empty()).then(|| Element::Heading(words(Mentor::Habits))));
        page.extend(habits);
        page.extend((!tasks.is_empty()).then(|| Element::Heading(words(Mentor::Deliveries))));
        let delivery = |task: &Task| {
            format!("{} {}", self.ports.policy.day(task.asked_at), excerpt(task.name(), NAME_CHARS))
        };
        page.extend(tasks.iter().map(delivery).map(line).map(Element::Bullet));
        page
    }

    pub async fn write_growth(&self) -> Result<()> {
        let (ledger, task, language) = (&self.ports.ledger, self.task, self.language());
        let is_theirs = |other: &Task| other.owner == task.owner && !other.versions.is_empty();
        let tasks = ledger.tasks(Listing::Person(&task.owner), TASKS, is_theirs).await?;
        let page = self.growth_page(&ledger.desk(&task.owner).await?.0, &tasks);
        if page.is_empty() {
            return self.end(vec![self.say(Mentor::NoGrowth.words(language))]).await;
        }
        let office = self.ports.office.as_deref().ok_or_else(|| Error::fatal("no office suite"))?;
        let receipt = task_item(&task.id, "receipt#document");
        let document = match load::<String>(&*ledger.store, &receipt).await?.0 {
            Some(made) => made,
            None => {
                let title =
                    Mentor::GrowthTitle(self.ports.policy.day(task.asked_at)).words(language);
                let made = office.create_document(&title).await?;
                let saved = Item::new(receipt, &made).expiring(self.now() + errand::KEPT);
                ledger.store.commit(vec![saved.put(Expect::Absent)]).await.map(|()| made)?
            }
        };
        let entries =
            page.into_iter().enumerate().map(|(at, element)| Entry { id: at.to_string(), element });
        let mut at = 0;
        for batch in office.batches(entries.collect()) {
            at += office.insert(&document, at, &batch, &format!("{}-{at}", task.id)).await?.len();
        }
        office.grant(Resource::Document(&document), Editor::Person(&task.owner)).await?;
        let url = office.document_url(&document).await?;
        self.end(vec![self.say(Mentor::Growth(&url).words(language))]).await
    }
}
