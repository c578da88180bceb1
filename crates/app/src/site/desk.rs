//! The workbench's Focus and Drafts panels. A change is an order in the person's queue, as from the chat.

use domain::desk::{Flaw, Order};
use domain::guard::injection::{Verdict, screen};
use domain::language::Language;
use domain::limits::REQUESTS_PER_MINUTE;
use domain::mentor::{Clarity, Tone};
use domain::triage::{Level, Scores, SenderRole};

use super::{Answer, Site, Visitor};
use crate::Result;
use crate::desk::Chore;
use crate::mentor::{Draft, Kind};
use crate::shield::{Held, counts};
use crate::wording::{Mentor, Reply};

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
        kind: Kind,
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
        let elements = draft.elements.iter().map(|element| Mentor::Element(*element));
        let missing = elements.chain(draft.aspects.iter().map(|aspect| Mentor::Aspect(*aspect)));
        let version = |(tone, text)| Wording { tone: Mentor::Tone(tone).words(language), text };
        Self {
            id: crate::hash::short(format!("{}{}", draft.at, draft.text)),
            missing: missing.map(|name| name.words(language)).collect(),
            versions: Tone::ALL
                .into_iter()
                .zip(draft.versions.into_iter().flatten())
                .map(version)
                .collect(),
            vagueness: (draft.kind == Kind::Clarification)
                .then(|| Clarity::lacking(&draft.aspects).vagueness()),
            at: draft.at,
            kind: draft.kind,
            text: draft.text,
            questions: draft.questions,
            by_model: draft.by_model,
        }
    }
}

impl Site {
    pub async fn focus(&self, visitor: &Visitor, language: Language) -> Result<Focus> {
        let (desk, chat) = (self.ledger.desk(&visitor.id).await?.0, &*self.chat);
        let (minutes_today, mut held) =
            self.ledger.held_today(chat, &self.defaults.policy, &visitor.id, &desk).await?;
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
        let people = desk.circle.people();
        let names = if people.is_empty() {
            Default::default()
        } else {
            self.ledger.names_around(chat, &visitor.id).await?
        };
        let contact = |id: &String| Contact {
            id: id.clone(),
            name: names.get(id).cloned().unwrap_or_default(),
            whitelisted: desk.circle.whitelist.contains(id),
            role: desk.circle.roles.get(id).copied(),
        };
        Ok(Focus {
            session: desk.session.as_ref().map(|session| FocusSession {
                from: session.from,
                until: session.until,
                working_on: session.working_on.clone(),
                groups: session.groups.iter().map(|group| group.name.clone()).collect(),
            }),
            minutes_today,
            counts: counts(&held).into(),
            messages: held.iter().filter(|held| held.level() < Level::P3).map(judged).collect(),
            people: people.into_iter().map(contact).collect(),
            buzz: desk.buzz,
            push: desk.push.is_some(),
            calendar: desk.calendar,
        })
    }

    pub async fn drafts(&self, visitor: &Visitor, language: Language) -> Result<Drafts> {
        let (desk, drafts) =
            (self.ledger.desk(&visitor.id).await?.0, self.ledger.drafts(&visitor.id).await?);
        let schedules = desk.schedules.iter().map(|schedule| Scheduled {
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
        &self,
        visitor: &Visitor,
        text: &str,
        most: usize,
        language: Language,
    ) -> Result<Answer<()>> {
        Ok(Err(match self.count_request(visitor).await? {
            count if count > REQUESTS_PER_MINUTE => Reply::TooManyRequests.words(language),
            _ if text.chars().nth(most).is_some() => {
                Mentor::Flaw(Flaw::TooLong(most), "").words(language)
            }
            _ if screen(text).verdict == Verdict::Block => Reply::RequestRefused.words(language),
            _ => return Ok(Ok(())),
        }))
    }

    /// The caller has checked that the visitor is in the group. The answer comes in the chat.
    pub async fn order(
        &self,
        visitor: &Visitor,
        mut order: Order,
        group: Option<String>,
        language: Language,
    ) -> Result<Answer<()>> {
        if let Some(flaw) = order.flaw() {
            return Ok(Err(Mentor::Flaw(flaw, "…").words(language)));
        }
        let words: String = order.texts().into_iter().map(|text| text.as_str()).collect();
        let allowed = self.objection(visitor, &words, usize::MAX, language).await?;
        if allowed.is_ok() {
            let chore = Chore::Obey { order, language: Some(language), group };
            self.ledger.store.commit(vec![chore.now(&visitor.id, self.ledger.clock.now())]).await?;
        }
        Ok(allowed)
    }
}
