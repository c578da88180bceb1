//! The growth record: counts by month, and on request a document that only its owner can open.

use domain::content::page::{Element, Entry, Line, Table, Words};
use domain::language::excerpt;
use domain::personal_drafts;
use domain::personal_drafts::Aspect;
use domain::task::Task;

use crate::context::JobRun;
use crate::people::{MonthlyCounts, Profile, Profiles};
use crate::ports::{Editor, Expect, Item, Resource};
use crate::store::task_item;
use crate::tasks::{Listing, Tasks};
use crate::wording::PersonalText;
use crate::{Error, Result, jobs};

const TASKS: (usize, usize) = (20, 60);
const NAME_CHARS: usize = 60;

fn line(text: String) -> Line {
    vec![Words { text, ..Words::default() }]
}

/// The position that was counted most often, and its count.
fn commonest(counts: impl Iterator<Item = [u32; 4]>) -> Option<(usize, u32)> {
    let sums = counts.fold([0; 4], |sums, counts| std::array::from_fn(|at| sums[at] + counts[at]));
    sums.into_iter().enumerate().rev().max_by_key(|(_, sum)| *sum).filter(|(_, sum)| *sum > 0)
}

fn growth_page(run: &JobRun, profile: &Profile, tasks: &[Task]) -> Vec<Element> {
    let words = |say: PersonalText| line(say.words(run.language()));
    let months = || profile.growth.values();
    let mut page = Vec::new();
    if !profile.growth.is_empty() {
        let row = |(month, tally): (&String, &MonthlyCounts)| {
            let MonthlyCounts { drafts, clarifications, reports, focus_minutes, .. } = tally;
            let counts =
                [drafts, &tally.elements.iter().sum(), clarifications, reports, focus_minutes]
                    .map(u32::to_string);
            [month.clone()].into_iter().chain(counts).map(line).collect()
        };
        let header = (0..6).map(|column| words(PersonalText::Column(column))).collect();
        let rows = [header].into_iter().chain(profile.growth.iter().map(row)).collect();
        page.push(Element::Heading(words(PersonalText::ByMonth)));
        page.push(Element::Table(Table { shares: vec![1.0 / 6.0; 6], rows }));
    }
    let element = commonest(months().map(|tally| tally.elements)).map(|(at, times)| {
        let (element, of) =
            (personal_drafts::Element::ALL[at], months().map(|tally| tally.drafts).sum());
        words(PersonalText::OftenLeftOut { element, times, of })
    });
    let aspect = commonest(months().map(|tally| tally.aspects)).map(|(at, times)| {
        let (aspect, of) = (Aspect::ALL[at], months().map(|tally| tally.clarifications).sum());
        words(PersonalText::OftenOpen { aspect, times, of })
    });
    let habits: Vec<_> = element.into_iter().chain(aspect).map(Element::Bullet).collect();
    page.extend((!habits.is_empty()).then(|| Element::Heading(words(PersonalText::Habits))));
    page.extend(habits);
    page.extend((!tasks.is_empty()).then(|| Element::Heading(words(PersonalText::Deliveries))));
    let delivery = |task: &Task| {
        format!("{} {}", run.services.policy.day(task.asked_at), excerpt(task.name(), NAME_CHARS))
    };
    page.extend(tasks.iter().map(delivery).map(line).map(Element::Bullet));
    page
}

pub(crate) async fn write_growth(run: &JobRun<'_>) -> Result<()> {
    let (db, task, language) = (&run.services.db, run.task, run.language());
    let is_theirs = |other: &Task| other.owner == task.owner && !other.versions.is_empty();
    let tasks = Tasks(db).list(Listing::Person(&task.owner), TASKS, is_theirs).await?;
    let page = growth_page(run, &Profiles(db).get(&task.owner).await?.0, &tasks);
    if page.is_empty() {
        return run.end(vec![run.say(PersonalText::NoGrowth.words(language))]).await;
    }
    let office = run.services.office.as_deref().ok_or_else(|| Error::fatal("no office suite"))?;
    let receipt = task_item(&task.id, "receipt#document");
    let document = match db.load::<String>(&receipt).await?.0 {
        Some(made) => made,
        None => {
            let title =
                PersonalText::GrowthTitle(run.services.policy.day(task.asked_at)).words(language);
            let made = office.create_document(&title).await?;
            let saved = Item::new(receipt, &made).expiring(run.now() + jobs::STEP_JOB_LASTS);
            db.commit(vec![saved.put(Expect::Absent)]).await.map(|()| made)?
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
    run.end(vec![run.say(PersonalText::Growth(&url).words(language))]).await
}
