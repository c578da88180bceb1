//! Jobs for focus: a model's view of a doubtful level, its drafts of a reply, and a push.

use domain::guard::rules::Point;
use domain::job::{Mark, Shown};
use domain::language::excerpt;
use domain::personal_drafts::Versions;
use domain::triage::Level;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::cards::{Cards, Recovery};
use super::held::{self, Held};
use crate::context::JobRun;
use crate::drafts::{Draft, DraftKind};
use crate::jobs::Job;
use crate::people::{Profile, Profiles};
use crate::prompts::{Purpose, question};
use crate::wording::FocusText;
use crate::{Result, memory, traces};

const PUSHED_CHARS: usize = 120;

/// A model's reply.
#[derive(Deserialize, JsonSchema)]
struct Ruling {
    level: Level,
}

fn record(held: &Held, profile: &Profile) -> Value {
    let session = profile.sessions().find(|session| session.from == held.verdict.session);
    json!({
        "message": held.text, "sender": held.sender, "role": profile.circle.roles.get(&held.sender_id),
        "group": held.group, "signs": held.verdict.triage.reasons,
        "working_on": session.map(|session| &session.working_on),
    })
}

async fn held_message(run: &JobRun<'_>, mark: &Mark) -> Result<Option<(Held, Profile)>> {
    let (db, person) = (&run.services.db, &run.task.owner);
    let profile = Profiles(db).get(person).await?.0;
    Ok(held::held(db, &*run.services.chat, person, &profile, mark)
        .await?
        .map(|held| (held, profile)))
}

/// The model chooses between the two levels at the line, and no other.
pub(crate) async fn arbitrate(run: &JobRun<'_>, mark: &Mark) -> Result<()> {
    let mut level = None;
    if let Some((held, profile)) = held_message(run, mark).await? {
        let mut levels: Vec<_> =
            held.verdict.triage.near.into_iter().chain([held.level()]).collect();
        levels.sort();
        let records = vec![record(&held, &profile), json!({"levels": levels})];
        let asked = question::<Ruling>("triage", Purpose::Triage, &run.task.request, records)?;
        let ruling = run.ask::<Ruling>(asked).await?;
        level = ruling.ok().map(|ruling| ruling.level).filter(|level| levels.contains(level));
    }
    let job = Job::Settle { stamp: mark.stamp, person: run.task.owner.clone(), level };
    run.end(vec![job.now(&mark.chat_id, run.now())]).await
}

async fn replies(run: &JobRun<'_>, held: &Held, profile: &Profile) -> Result<Option<[String; 3]>> {
    let mut records = vec![record(held, profile)];
    records.extend(memory::related(run, &held.text).await?.iter().map(|hit| hit.record()));
    let given = Value::from(records.clone()).to_string();
    let asked = question::<Versions>("reply", Purpose::Reply, &run.task.request, records)?;
    Ok(run.ask::<Versions>(asked).await?.ok().and_then(|versions| versions.checked(&given)))
}

/// The card went at once with stock replies, which stay if the model gives none.
pub(crate) async fn suggest(run: &JobRun<'_>, card_id: &str, shown: &Shown) -> Result<()> {
    let (services, person) = (run.services, &run.task.owner);
    let cards = Cards { chat: &*services.chat, policy: &services.policy, language: run.language() };
    let profile = Profiles(&services.db).get(person).await?.0;
    let mut drafted = None;
    match shown {
        Shown::Alert { mark, flurry } => {
            if let Some((held, _)) = held_message(run, mark).await?
                && let Some(replies) = replies(run, &held, &profile).await?
            {
                drafted = Some((cards.alert(&held, *flurry, Some(&replies)), replies, held));
            }
        }
        Shown::Recovery { from } => {
            for session in profile.past.iter().filter(|session| session.from == *from) {
                let held = held::held_in(&services.db, &*services.chat, person, session).await?.0;
                let recovery =
                    Recovery::of(&services.db, &*services.chat, person, session, held).await?;
                if let Some(top) = recovery.top()
                    && let Some(replies) = replies(run, top, &profile).await?
                {
                    drafted = Some((
                        cards.recovery(&recovery, Some(&replies)).remove(0),
                        replies,
                        top.clone(),
                    ));
                }
            }
        }
    }
    let Some((card, versions, held)) = drafted else { return run.end(Vec::new()).await };
    services.chat.update_card(card_id, &card).await?;
    let draft = Draft { versions: Some(versions), ..Draft::new(DraftKind::Reply, "", run.now()) };
    // A reply can repeat its message, so it goes when that message's sender deletes their data.
    let kept = draft.saved(person, &run.task.id, &services.policy);
    let expires = services.policy.kept_until(run.now());
    let traces = [
        traces::copied(&held.sender_id, kept.key(), expires),
        traces::wrote(&held.sender_id, run.task),
        traces::drafted(&held.mark, kept.key(), expires),
    ];
    run.end([kept].into_iter().chain(traces).collect()).await
}

pub(crate) async fn push(run: &JobRun<'_>, mark: &Mark) -> Result<()> {
    let Some((mut held, Profile { push: Some(sealed), .. })) = held_message(run, mark).await?
    else {
        return run.end(Vec::new()).await;
    };
    if !run.services.policy.rules.hook(Point::BeforeUrgent, [&mut held.text]) {
        return run.end(Vec::new()).await;
    }
    let address = run.services.vault.open(&run.task.owner, &sealed)?;
    let title = FocusText::AlertTitle(held.level(), &held.sender).words(run.language());
    let browser = run.services.browser(&run.task.id);
    let pushed = browser.push(&address, &title, &excerpt(&held.text, PUSHED_CHARS)).await?;
    let complaint =
        pushed.err().map(|why| run.say(FocusText::PushFailed(why).words(run.language())));
    run.end(complaint.into_iter().collect()).await
}
