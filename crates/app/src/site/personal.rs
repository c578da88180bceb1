//! The workbench's Focus and Drafts panels. A change is an order in the person's queue, as from the chat.

use crate::rate;
use domain::guard::injection::{Verdict, screen};
use domain::id::{ChatId, PersonId};
use domain::language::Language;
use domain::limits::REQUESTS_PER_MINUTE;
use domain::personal_command::{Flaw, PersonalCommand};
use domain::personal_drafts::{Clarity, Tone};
use domain::triage::{Level, Scores, SenderRole};

use super::sessions::Visitor;
use super::{Answer, Site};
use crate::chats::Rosters;
use crate::drafts::{self, Draft, DraftKind};
use crate::focus::{self, Held, counts};
use crate::jobs::PersonalJob;
use crate::people::Profiles;
use crate::wording::{PersonalText, Reply};
use crate::{Result, hash};

/// The types that the site's API gives out as they are.
macro_rules! views {
    ($($view:item)*) => {$(
        #[derive(serde::Serialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        $view
    )*};
}
pub(super) use views;

views! {
    pub struct Focus {
        session: Option<FocusSession>,
        minutes_today: i64,
        /// P0 to P3.
        counts: Vec<usize>,
        /// Today's, the most pressing first, without P3.
        messages: Vec<Judged>,
        people: Vec<Contact>,
        buzz: bool,
        push: bool,
        calendar: bool,
    }

    struct FocusSession {
        from: i64,
        until: i64,
        working_on: String,
        groups: Vec<String>,
    }

    struct Judged {
        id: String,
        #[cfg_attr(feature = "openapi", schema(value_type = String))]
        level: Level,
        sender: String,
        group: String,
        text: String,
        at: i64,
        reason: String,
        total: f32,
        #[cfg_attr(feature = "openapi", schema(value_type = std::collections::HashMap<String, f32>))]
        scores: Scores,
        arbitrated: bool,
    }

    struct Contact {
        id: String,
        name: String,
        whitelisted: bool,
        #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
        role: Option<SenderRole>,
    }

    pub struct Drafts {
        drafts: Vec<Drafted>,
        schedules: Vec<Scheduled>,
    }

    struct Drafted {
        id: String,
        at: i64,
        #[cfg_attr(feature = "openapi", schema(value_type = String))]
        kind: DraftKind,
        text: String,
        missing: Vec<String>,
        versions: Vec<Wording>,
        questions: Vec<String>,
        vagueness: Option<f32>,
        by_model: bool,
    }

    struct Wording {
        tone: String,
        text: String,
    }

    struct Scheduled {
        id: String,
        words: String,
        next_at: i64,
    }
}

impl Drafted {
    fn of(draft: Draft, language: Language) -> Self {
        let elements = draft.elements.iter().map(|element| PersonalText::Element(*element));
        let missing =
            elements.chain(draft.aspects.iter().map(|aspect| PersonalText::Aspect(*aspect)));
        let version =
            |(tone, text)| Wording { tone: PersonalText::Tone(tone).words(language), text };
        Self {
            id: hash::short(format!("{}{}", draft.at, draft.text)),
            missing: missing.map(|name| name.words(language)).collect(),
            versions: Tone::ALL
                .into_iter()
                .zip(draft.versions.into_iter().flatten())
                .map(version)
                .collect(),
            vagueness: (draft.kind == DraftKind::Clarification)
                .then(|| Clarity::lacking(&draft.aspects).vagueness()),
            at: draft.at,
            kind: draft.kind,
            text: draft.text,
            questions: draft.questions,
            by_model: draft.by_model,
        }
    }
}

pub async fn focus(site: &Site, visitor: &Visitor, language: Language) -> Result<Focus> {
    let (profile, chat) = (Profiles(&site.db).get(&visitor.id).await?.0, &*site.chat);
    let (minutes_today, mut held) =
        focus::held_today(&site.db, chat, &site.defaults.policy, &visitor.id, &profile).await?;
    held.sort_by(Held::by_weight);
    let judged = |held: &Held| Judged {
        id: held.mark.to_string(),
        level: held.level(),
        sender: held.sender.clone(),
        group: held.group.clone(),
        text: held.text.clone(),
        at: held.at,
        reason: held.reason(language),
        total: held.verdict.triage.total,
        scores: held.verdict.triage.scores,
        arbitrated: held.verdict.arbitrated,
    };
    let people = profile.circle.people();
    let names = if people.is_empty() {
        Default::default()
    } else {
        Rosters(&site.db).names_around(chat, &visitor.id).await?
    };
    let contact = |id: &PersonId| Contact {
        id: id.to_string(),
        name: names.get(id).cloned().unwrap_or_default(),
        whitelisted: profile.circle.whitelist.contains(id),
        role: profile.circle.roles.get(id).copied(),
    };
    Ok(Focus {
        session: profile.session.as_ref().map(|session| FocusSession {
            from: session.from,
            until: session.until,
            working_on: session.working_on.clone(),
            groups: session.groups.iter().map(|group| group.name.clone()).collect(),
        }),
        minutes_today,
        counts: counts(&held).into(),
        messages: held.iter().filter(|held| held.level() < Level::P3).map(judged).collect(),
        people: people.into_iter().map(contact).collect(),
        buzz: profile.buzz,
        push: profile.push.is_some(),
        calendar: profile.calendar,
    })
}

pub async fn drafts(site: &Site, visitor: &Visitor, language: Language) -> Result<Drafts> {
    let (profile, drafts) =
        (Profiles(&site.db).get(&visitor.id).await?.0, drafts::of(&site.db, &visitor.id).await?);
    let schedules = profile.schedules.iter().map(|schedule| Scheduled {
        id: schedule.number.to_string(),
        words: schedule.words(language),
        next_at: schedule.next_at,
    });
    Ok(Drafts {
        drafts: drafts.into_iter().map(|draft| Drafted::of(draft, language)).collect(),
        schedules: schedules.collect(),
    })
}

/// Why typed words cannot be taken, if they cannot. It counts against the person's rate.
pub(super) async fn objection(
    site: &Site,
    visitor: &Visitor,
    text: &str,
    most: usize,
    language: Language,
) -> Result<Answer<()>> {
    Ok(Err(match rate::take(&site.db, &visitor.id).await? {
        count if count > REQUESTS_PER_MINUTE => Reply::TooManyRequests.words(language),
        _ if text.chars().nth(most).is_some() => {
            PersonalText::Flaw(Flaw::TooLong(most), "").words(language)
        }
        _ if screen(text).verdict == Verdict::Block => Reply::RequestRefused.words(language),
        _ => return Ok(Ok(())),
    }))
}

/// The caller has checked that the visitor is in the group. The answer comes in the chat.
pub async fn send_command(
    site: &Site,
    visitor: &Visitor,
    mut command: PersonalCommand,
    group: Option<ChatId>,
    language: Language,
) -> Result<Answer<()>> {
    if let Some(flaw) = command.flaw() {
        return Ok(Err(PersonalText::Flaw(flaw, "…").words(language)));
    }
    let words: String = command.texts().into_iter().map(|text| text.as_str()).collect();
    let allowed = objection(site, visitor, &words, usize::MAX, language).await?;
    if allowed.is_ok() {
        let job = PersonalJob::Command { command, language: Some(language), group }.job();
        site.db.commit(vec![job.now(&visitor.id.chat(), site.db.now())]).await?;
    }
    Ok(allowed)
}
