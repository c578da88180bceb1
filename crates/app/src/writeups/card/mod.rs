//! A task's one card, in each state.

mod changes;
mod posting;
mod questions;
mod team;

pub(crate) use changes::changes_made;
pub use changes::fruitless;
pub(crate) use posting::{blank_earlier_cards, instructed_at, show_card};

use domain::content::{Deliverable, Format};
use domain::id::PersonId;
use domain::language::excerpt;
use domain::notice::Notice;
use domain::stage::{Role, Workflow};
use domain::task::{Cause, Delivery, Link, State, Task};

use crate::card::{Button, Card, Click, Does, Op, Part, Tone};
use crate::wording::{Label, LoginText, Revision, Say, Tools, say};

/// Characters of a request or an error that a card repeats.
const EXCERPT: usize = 200;
const SUBTITLE: usize = 40;

pub(super) struct TaskCard<'a> {
    pub task: &'a Task,
    streaming: bool,
}

/// `may_stream` is false where this drawing cannot be streamed to.
pub(crate) fn task_card(task: &Task, may_stream: bool) -> Card {
    let streaming = may_stream && task.streams && task.state.is_working();
    let sketch = TaskCard { task, streaming };
    let (tone, mut parts) = match (task.state, &task.delivery) {
        (State::Suggested | State::Assigned, _) => (Tone::Offering, sketch.offer()),
        (State::ContextPending, _) => (Tone::Asking, sketch.questions()),
        (State::WaitingForUser, _) => (Tone::Asking, sketch.plan()),
        (State::Delivered | State::Archiving | State::Archived, Some(delivery)) => {
            (Tone::Done, sketch.delivered(delivery))
        }
        (State::Failed, _) => (Tone::Failed, sketch.failed()),
        (State::Paused, _) => (Tone::Quiet, sketch.paused()),
        (State::Ignored, _) => (Tone::Quiet, vec![sketch.note(&Label::IgnoredTopic)]),
        (State::Cancelled, _) => (Tone::Quiet, Vec::new()),
        _ => (Tone::Working, sketch.working()),
    };
    parts.splice(..0, sketch.corrections());
    parts.extend(sketch.waiting());
    if let Some(earlier) = task.delivery.as_ref().filter(|_| tone != Tone::Done) {
        parts.extend(
            sketch
                .links(earlier)
                .map(|links| [sketch.note(&Label::Earlier), links])
                .into_iter()
                .flatten(),
        );
    }
    if !task.state.is_final() {
        parts.extend(sketch.team());
    }
    parts.extend(sketch.footer());
    let named = task.name() != task.request.text;
    let corrected = task.state == State::Delivered && !task.changes.noticed.is_empty();
    Card {
        tone: if corrected { Tone::Asking } else { tone },
        title: sketch.label(&Label::Title(task)),
        subtitle: named.then(|| excerpt(task.name(), SUBTITLE)),
        parts,
        streaming,
    }
}

/// A short message beside the card, since redrawing a card notifies nobody.
pub(crate) struct Call {
    /// The same for as long as the reason is.
    pub occasion: String,
    /// The same occasion can come again, as when someone who declined is asked once more.
    pub recurs: bool,
    pub people: Vec<PersonId>,
    pub text: String,
}

fn call_out(task: &Task) -> Vec<Call> {
    let words = |label: &Label| label.words(task.request.language);
    let mut calls = Vec::new();
    if matches!(
        task.state,
        State::ContextPending | State::WaitingForUser | State::Delivered | State::Failed
    ) {
        let parts = task.team.parts.iter().filter(|_| task.state == State::Delivered);
        let mut people = vec![task.owner.clone()];
        people.extend(parts.map(|charge| charge.person.clone()));
        people.sort();
        people.dedup();
        let attempt = if task.state == State::Delivered { 0 } else { task.attempt };
        let fruitless = changes::fruitless(task, task.request.language);
        let (occasion, text) = match fruitless.filter(|_| task.state == State::Delivered) {
            Some(why) => (format!("unchanged {} {}", task.revision, task.attempt), why),
            None => (
                format!("{:?} {} {attempt}", task.state, task.revision),
                words(&Label::CallOwner(task)),
            ),
        };
        calls.push(Call { occasion, recurs: false, people, text });
    }
    for charge in task.team.asked.iter().filter(|_| !task.state.is_final()) {
        let occasion = format!("asked {} {:?}", charge.person, charge.part);
        let text = words(&Label::CallAssignee(charge.part));
        calls.push(Call { occasion, recurs: true, people: vec![charge.person.clone()], text });
    }
    if let Some(claimant) = task.team.claimant.as_ref().filter(|_| !task.state.is_final()) {
        let (occasion, people) = (format!("claimed {claimant}"), vec![task.owner.clone()]);
        calls.push(Call { occasion, recurs: true, people, text: words(&Label::CallConsent) });
    }
    calls
}

impl TaskCard<'_> {
    pub fn label(&self, label: &Label) -> String {
        label.words(self.task.request.language)
    }

    fn say(&self, what: &Say) -> String {
        say(self.task.request.language, what)
    }

    pub fn note(&self, label: &Label) -> Part {
        Part::Note(self.label(label))
    }

    pub fn heading(&self, label: &Label) -> Part {
        Part::Heading(self.label(label))
    }

    pub fn to_owner(&self, text: String) -> Part {
        Part::Mention { open_id: self.task.owner.clone(), text }
    }

    pub fn button(&self, op: Op) -> Button {
        let Self { task, streaming } = *self;
        let click = Click { op, task: task.id.to_string(), turn: task.turn, streaming };
        Button { label: self.label(&Label::Op(op, task)), primary: false, does: Does::Click(click) }
    }

    /// The first is the one that is expected.
    pub fn buttons(&self, ops: &[Op]) -> Part {
        let button = |(at, op): (usize, &Op)| Button { primary: at == 0, ..self.button(*op) };
        Part::Buttons(ops.iter().enumerate().map(button).collect())
    }

    fn offer(&self) -> Vec<Part> {
        let mut parts = vec![
            self.to_owner(self.label(&Label::Offer(self.task))),
            self.buttons(&[Op::Confirm, Op::Ignore]),
        ];
        parts.extend(self.details());
        parts
    }

    pub fn details(&self) -> Option<Part> {
        let offer = self.task.offer.as_ref().filter(|_| self.task.is_unconfirmed())?;
        let parts =
            vec![Part::Text(self.label(&Label::OfferDetails(offer))), self.note(&Label::OffSwitch)];
        Some(Part::Panel { title: self.label(&Label::Details), parts })
    }

    fn working(&self) -> Vec<Part> {
        let task = self.task;
        let making = match task.changes.in_place {
            true => Revision::UnderWay.words(task.request.language),
            false => self.label(&Label::Making(&task.request.deliverables)),
        };
        let mut parts = vec![Part::Text(making)];
        parts.extend(self.stages_asked());
        if let Some(now) = task.role().filter(|_| task.streams) {
            // Each text begins with the last, which is what lets Feishu animate it.
            let lines = Role::ALL.into_iter().filter(|role| *role <= now);
            let lines: Vec<_> = lines.map(|role| self.label(&Label::Role(role))).collect();
            parts.push(Part::Progress(lines.join(" ✓\n")));
        }
        parts.extend(task.delay.map(|delay| Part::Text(self.label(&Label::Delay(delay)))));
        let digest = task.can_fall_back_to_digest().then_some(Op::Digest);
        parts.extend(digest.map(|_| self.note(&Label::DigestOffer)));
        let buttons = digest.into_iter().chain([Op::Pause, Op::Cancel]).map(|op| self.button(op));
        parts.push(Part::Buttons(buttons.chain(self.page()).collect()));
        parts
    }

    fn page(&self) -> Option<Button> {
        let url = format!("{}/#/t/{}", self.task.site.as_ref()?, self.task.id);
        Some(Button { label: self.label(&Label::OnTheSite), primary: false, does: Does::Open(url) })
    }

    fn login(&self) -> Vec<Part> {
        let (task, label) = (self.task, self.label(&Label::LogIn));
        let failed = task.state == State::Failed;
        let button = match &task.site {
            Some(site) => Button::open(label, format!("{site}/auth/login")),
            None => Button::press(label, Op::Login, task.id.to_string()),
        };
        let note = match failed && task.site.is_none() {
            true => Part::Note(LoginText::Sent.words(task.request.language)),
            false => self.note(&Label::AfterLogin { failed }),
        };
        vec![note, Part::Buttons(vec![button])]
    }

    fn paused(&self) -> Vec<Part> {
        vec![Part::Text(self.label(&Label::Paused)), self.buttons(&[Op::Resume, Op::Cancel])]
    }

    fn failed(&self) -> Vec<Part> {
        let mut parts = Vec::new();
        if let Some(failure) = &self.task.failure {
            parts.push(self.to_owner(self.say(&Say::Cause(failure.cause))));
            let detail = excerpt(&failure.detail, EXCERPT);
            parts.extend(
                (!detail.is_empty() && !failure.cause.is_the_servers())
                    .then_some(Part::Note(detail)),
            );
            if failure.cause == Cause::NeedsLogin {
                parts.extend(self.login());
            }
        }
        let digest = self.task.can_fall_back_to_digest().then_some(Op::Digest);
        parts.extend(digest.map(|_| self.note(&Label::DigestOffer)));
        let cancel = (self.task.workflow != Workflow::Assist).then_some(Op::Cancel);
        let ops: Vec<_> = [Some(Op::Resume), digest, cancel].into_iter().flatten().collect();
        parts.push(self.buttons(&ops));
        parts
    }

    fn links(&self, delivery: &Delivery) -> Option<Part> {
        let link = |link: &Link| Button {
            label: self.label(&Label::Open(link.deliverable)),
            primary: false,
            does: Does::Open(link.url.clone()),
        };
        let links: Vec<_> = delivery.links.iter().map(link).map(Button::primary).collect();
        (!links.is_empty()).then_some(Part::Buttons(links))
    }

    fn delivered(&self, delivery: &Delivery) -> Vec<Part> {
        let task = self.task;
        let mut parts = vec![self.to_owner(self.say(&Say::Findings(delivery)))];
        parts.extend(self.links(delivery));
        let drawn = task.request.deliverables.contains(&Deliverable::Diagram)
            && !delivery.files.contains(&Format::DiagramSvg);
        if drawn && delivery.links.iter().any(|link| link.deliverable == Deliverable::Document) {
            parts.push(self.note(&Label::BoardInside));
        }
        if !delivery.files.is_empty() {
            let file = |format: &Format| self.say(&Say::File(*format));
            let files: Vec<_> = delivery.files.iter().map(file).collect();
            parts.push(Part::Text(self.label(&Label::Sent(&files))));
        }
        parts.extend(self.changed(delivery));
        parts.extend(self.debate());
        if !delivery.next_steps.is_empty() {
            parts.push(self.heading(&Label::NextSteps));
            parts.push(Part::Text(self.label(&Label::Steps(&delivery.next_steps))));
            let assign = Button::press(
                Tools::Assign.words(task.request.language),
                Op::Tasks,
                task.id.to_string(),
            );
            parts.push(Part::Buttons(vec![assign]));
        }
        parts.push(Part::Rule);
        let notices = delivery.notices.iter().map(|notice| self.say(&Say::Notice(notice)));
        parts.extend(notices.map(Part::Note));
        if delivery.notices.iter().any(Notice::asks_for_login) {
            parts.extend(self.login());
        }
        let deck =
            task.can_make_deck().then_some(Op::Deck).filter(|_| task.state != State::Archiving);
        let open = task.undone().map(|_| Op::Undo).into_iter().chain([Op::Archive]);
        let ops = deck.into_iter().chain(open.filter(|_| task.state == State::Delivered));
        let buttons: Vec<_> =
            self.page().into_iter().chain(ops.map(|op| self.button(op))).collect();
        parts.extend((!buttons.is_empty()).then_some(Part::Buttons(buttons)));
        parts
    }

    fn footer(&self) -> Option<Part> {
        let task = self.task;
        let asked = excerpt(&task.request.text, EXCERPT);
        // An offer was asked for by nobody, and does not quote those it overheard.
        let asked = Some(asked.as_str()).filter(|asked| !asked.is_empty() && task.offer.is_none());
        let took = task
            .versions
            .last()
            .map(|version| version.at - task.started_at)
            .filter(|took| *took >= 0);
        let footer =
            self.label(&Label::Footer { task, asked, seconds: took.map(|took| took / 1000 + 1) });
        (!footer.is_empty()).then_some(Part::Note(footer))
    }
}
