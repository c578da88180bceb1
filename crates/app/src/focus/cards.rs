//! The cards of focus: an alert, the recovery card, the digest and an explanation.

use domain::id::{ChatId, PersonId};
use domain::language::{Language, excerpt};
use domain::personal_drafts::Tone as Manner;
use domain::task::Task;
use domain::triage::Level;

use super::held::{Held, counts};
use crate::Result;
use crate::card::{Button, Card, Op, Part, Tone};
use crate::chats::Rosters;
use crate::people::FocusSession;
use crate::ports::{Chat, MINUTE};
use crate::settings::Policy;
use crate::store::Db;
use crate::tasks::{Listing, Tasks};
use crate::wording::{FocusText, PersonalText};

/// With these a card stays under Feishu's 30 KB.
const PER_CARD: usize = 20;
const LISTED_CHARS: usize = 100;
const ALERT_CHARS: usize = 600;
const REPLY_CHARS: usize = 400;
/// Past this many cards, the rest are counted and left to the site.
const CARDS: usize = 15;
const OFFERS: usize = 3;

pub(super) struct Cards<'a> {
    pub chat: &'a dyn Chat,
    pub policy: &'a Policy,
    pub language: Language,
}

pub(super) struct Recovery<'a> {
    session: &'a FocusSession,
    /// The most pressing first.
    held: Vec<Held>,
    /// What the bot offered meanwhile, with its group's name.
    offers: Vec<(Task, &'a str)>,
}

impl<'a> Recovery<'a> {
    pub async fn of(
        db: &Db,
        chat: &dyn Chat,
        person: &PersonId,
        session: &'a FocusSession,
        mut held: Vec<Held>,
    ) -> Result<Self> {
        let is_open = |task: &Task| {
            let is_new = task.offer.as_ref().is_some_and(|offer| offer.at >= session.from);
            is_new && task.is_unconfirmed() && !task.state.is_final()
        };
        let mut offers = Vec::new();
        for group in &session.groups {
            let tasks = Tasks(db).list(Listing::Chat(&group.id), (OFFERS, OFFERS), is_open).await?;
            if !tasks.is_empty() && Rosters(db).is_member(chat, &group.id, person).await? {
                offers.extend(tasks.into_iter().map(|task| (task, group.name.as_str())));
            }
        }
        offers.truncate(OFFERS);
        held.retain(|held| session.read_to.get(&held.mark.chat_id) >= Some(&held.mark.stamp));
        held.sort_by(Held::by_weight);
        Ok(Self { session, held, offers })
    }

    /// The one to draft replies to.
    pub fn top(&self) -> Option<&Held> {
        self.held.first().filter(|held| held.level() < Level::P3)
    }
}

impl Cards<'_> {
    fn words(&self, say: FocusText) -> String {
        say.words(self.language)
    }

    fn open(&self, chat_id: &ChatId) -> Option<Button> {
        Some(Button::open(self.words(FocusText::OpenChat), self.chat.link(chat_id)?))
    }

    fn origin(&self, held: &Held) -> String {
        let hour = self.policy.hour(held.at);
        let parts = [&held.sender, &held.group, &hour].map(String::as_str);
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
    }

    fn text(&self, held: &Held, chars: usize) -> String {
        if held.text.is_empty() {
            self.words(FocusText::Wordless)
        } else {
            excerpt(&held.text, chars)
        }
    }

    fn feedback(&self, held: &Held) -> Vec<Button> {
        let button = |(op, raise)| {
            Button::press(self.words(FocusText::Misjudged { raise }), op, held.mark.to_string())
        };
        let choices = [
            (held.level() > Level::P0).then_some((Op::Raise, true)),
            (held.level() < Level::P3).then_some((Op::Lower, false)),
        ];
        choices.into_iter().flatten().map(button).collect()
    }

    fn replies(&self, held: &Held, drafted: Option<&[String; 3]>, tones: &[Manner]) -> [Part; 2] {
        let line = |tone: &Manner| {
            let stock = || self.words(FocusText::StockReply(*tone, held.level()));
            let reply =
                drafted.map_or_else(stock, |drafts| excerpt(&drafts[*tone as usize], REPLY_CHARS));
            (PersonalText::Tone(*tone).words(self.language), reply)
        };
        let note = self.words(FocusText::RepliesNote { stock: drafted.is_none() });
        [Part::Entries(tones.iter().map(line).collect()), Part::Note(note)]
    }

    pub fn alert(&self, held: &Held, flurry: bool, drafted: Option<&[String; 3]>) -> Card {
        let is_urgent = held.level() == Level::P0;
        let mut parts =
            vec![Part::Text(self.text(held, ALERT_CHARS)), Part::Note(held.reason(self.language))];
        if is_urgent {
            parts.push(Part::Heading(self.words(FocusText::Replies(&held.sender))));
            parts.extend(self.replies(held, drafted, &[Manner::Neutral]));
        }
        let mut buttons: Vec<_> =
            self.open(&held.mark.chat_id).map(Button::primary).into_iter().collect();
        buttons.extend(self.feedback(held));
        if flurry {
            parts.push(Part::Text(self.words(FocusText::Flurry)));
            buttons.push(Button::press(
                self.words(FocusText::EndFocus),
                Op::Unfocus,
                String::new(),
            ));
        }
        parts.push(Part::Buttons(buttons));
        Card {
            tone: if is_urgent { Tone::Failed } else { Tone::Working },
            subtitle: Some(format!("{} · {}", held.group, self.policy.hour(held.at))),
            ..Card::plain(self.words(FocusText::AlertTitle(held.level(), &held.sender)), parts)
        }
    }

    /// `held` is sorted by level.
    fn list(&self, held: &[Held]) -> Vec<Part> {
        let mut parts = Vec::new();
        for level in held.chunk_by(|a, b| a.level() == b.level()) {
            parts.push(Part::Heading(self.words(FocusText::Level(level[0].level()))));
            for held in level {
                parts.push(Part::Text(self.text(held, LISTED_CHARS)));
                parts.push(Part::Note(format!(
                    "{} · {}",
                    self.origin(held),
                    held.reason(self.language)
                )));
            }
        }
        parts
    }

    /// One card, and further ones for a long list. P3 is only counted.
    fn paged(&self, title: &str, before: Vec<Part>, held: &[Held], after: Vec<Part>) -> Vec<Card> {
        let listed = &held[..held.partition_point(|held| held.level() < Level::P3)];
        let mut pages = listed.chunks(PER_CARD).take(CARDS).map(|page| self.list(page));
        let mut first = [before, pages.next().unwrap_or_default()].concat();
        let unlisted = listed.len().saturating_sub(PER_CARD * CARDS);
        first.extend(
            (listed.len() > PER_CARD)
                .then(|| Part::Note(self.words(FocusText::GoesOn { unlisted }))),
        );
        first.extend(after);
        let more = pages
            .enumerate()
            .map(|(at, parts)| Card::plain(format!("{title} ({})", at + 2), parts));
        [Card::plain(title.to_owned(), first)].into_iter().chain(more).collect()
    }

    pub fn recovery(&self, recovery: &Recovery, drafted: Option<&[String; 3]>) -> Vec<Card> {
        let Recovery { session, held, offers } = recovery;
        let summary = FocusText::Recovered {
            minutes: (session.until - session.from + MINUTE / 2) / MINUTE,
            working_on: &session.working_on,
            counts: counts(held),
        };
        let mut after = Vec::new();
        if let Some(top) = recovery.top() {
            after.extend([Part::Rule, Part::Heading(self.words(FocusText::Replies(&top.sender)))]);
            after.extend(self.replies(top, drafted, &Manner::ALL));
            after.extend(self.open(&top.mark.chat_id).map(|button| Part::Buttons(vec![button])));
        }
        if !offers.is_empty() {
            after.extend([Part::Rule, Part::Heading(self.words(FocusText::Noticed))]);
        }
        for (task, group) in offers {
            after.push(Part::Text(
                self.words(FocusText::Offer { name: &excerpt(task.name(), LISTED_CHARS), group }),
            ));
            after.extend(self.open(&task.place.chat_id).map(|button| Part::Buttons(vec![button])));
        }
        self.paged(
            &self.words(FocusText::RecoveryTitle),
            vec![Part::Text(self.words(summary))],
            held,
            after,
        )
    }

    pub fn digest(&self, minutes: i64, mut held: Vec<Held>) -> Vec<Card> {
        held.sort_by(Held::by_weight);
        let summary = Part::Text(self.words(FocusText::Digest { minutes, counts: counts(&held) }));
        self.paged(&self.words(FocusText::DigestTitle), vec![summary], &held, Vec::new())
    }

    pub fn late(&self, held: &[Held]) -> Vec<Card> {
        let mut cards = self.paged(&self.words(FocusText::LateTitle), Vec::new(), held, Vec::new());
        cards.retain(|card| !card.parts.is_empty());
        cards
    }

    pub fn explanation(&self, held: &[Held]) -> Card {
        let explain = |held: &Held| {
            [
                Part::Heading(format!("{:?} · {}", held.level(), self.origin(held))),
                Part::Text(self.text(held, LISTED_CHARS)),
                Part::Note(held.reason(self.language)),
                Part::Note(self.words(FocusText::Scores(&held.verdict.triage))),
                Part::Buttons(self.feedback(held)),
                Part::Rule,
            ]
        };
        let note = Part::Note(self.words(FocusText::Lines(self.policy.lines)));
        Card::plain(
            self.words(FocusText::WhyTitle),
            held.iter().flat_map(explain).chain([note]).collect(),
        )
    }
}
