//! The cards of an answer and of a group's record.

use domain::conversation::is_a_question;
use domain::conversation::{Entry, EntryKind, EntryState, Quotes};
use domain::draft::{Answer, Manner};
use domain::facts::Source;
use domain::language::excerpt;
use domain::language::folded;
use domain::notice::Notice;
use domain::task::Cause;

use super::entries::Kept;
use super::reading::Reading;
use super::record;
use crate::card::{Button, Card, Part};
use crate::context::{JobRun, Unaided};
use crate::wording::{Conversation, Say};

const TITLE_CHARS: usize = 40;
const REMARK_BYTES: usize = 60;
const QUOTE_CHARS: usize = 160;
const SHOWN_OF_A_KIND: usize = 15;

pub(crate) fn attributed(source: &Source) -> String {
    let time = source.time.map(|time| time.strftime("%m-%d %R").to_string());
    let label = [Some(source.sender.clone()), time.or(source.place.clone())];
    let label = label.into_iter().flatten().collect::<Vec<_>>().join(" ");
    format!("{label}: {}", excerpt(&source.quote, QUOTE_CHARS))
}

fn marked(answer: &Answer) -> Part {
    let line = |(words, marks): &(String, Vec<usize>)| {
        let marks = marks.iter().filter(|_| answer.manner != Manner::Text);
        marks.fold(words.clone(), |line, at| format!("{line}[{}]", at + 1))
    };
    Part::Text(answer.lines.iter().map(line).collect::<Vec<_>>().join("\n"))
}

pub(super) fn card(run: &JobRun, parts: Vec<Part>) -> Card {
    let asked = run.task.request.text.lines().next().unwrap_or_default();
    Card::plain(excerpt(asked, TITLE_CHARS), parts)
}

pub(super) fn unfinished_card(run: &JobRun, answer: &Answer) -> Card {
    card(run, vec![marked(answer), Part::Note(Conversation::Writing.words(run.language()))])
}

pub(super) fn answer_card(
    run: &JobRun,
    answer: &Answer,
    reading: &Reading,
    is_abridged: bool,
) -> Card {
    let language = run.language();
    let mut parts = vec![marked(answer)];
    parts.extend((!answer.chart.is_empty()).then(|| Part::Chart(answer.chart.clone())));
    let source = |(source, number): (&Source, usize)| {
        let chat = reading
            .origins
            .get(&source.message_id)
            .filter(|(chat, _)| *chat != run.task.place.chat_id);
        let url = source.url.clone().or_else(|| run.services.chat.link(&chat?.0));
        let links = url.map(|url| (Conversation::Open.words(language), url));
        Part::Cited {
            text: format!("[{number}] {}", attributed(source)),
            links: Vec::from_iter(links),
        }
    };
    if !answer.sources.is_empty() {
        let title = Conversation::Sources(answer.sources.len()).words(language);
        parts.push(Part::Panel {
            title,
            parts: answer.sources.iter().zip(1..).map(source).collect(),
        });
    }
    // A greeting claims nothing.
    let is_a_remark = matches!(&answer.lines[..], [(words, _)] if words.len() <= REMARK_BYTES && !words.contains(char::is_numeric));
    let notes = [
        (answer.manner == Manner::General && !is_a_remark).then_some(Conversation::General),
        (!answer.problems.is_empty()).then_some(Conversation::Cut),
        is_abridged.then_some(Conversation::Abridged),
    ];
    parts.extend(notes.into_iter().flatten().map(|note| Part::Note(note.words(language))));
    parts.extend(unread(run, reading));
    card(run, parts)
}

pub(super) fn quotes_card(run: &JobRun, quotes: &Quotes, reading: &Reading, why: Unaided) -> Card {
    let language = run.language();
    let quote = |message: &domain::chat::Message| {
        Part::Text(attributed(&Source::new(message, &message.text)))
    };
    let mut parts: Vec<_> = quotes.messages.iter().map(quote).collect();
    if parts.is_empty() {
        parts.push(Part::Text(
            Conversation::NothingFound { is_a_catch_up: quotes.is_a_catch_up }.words(language),
        ));
    }
    let cause = cause_of(run, why);
    parts.push(Part::Note(Conversation::Quoted(cause.as_deref()).words(language)));
    if cause.is_none() && !quotes.is_a_catch_up && !is_a_question(&folded(&run.task.request.text)) {
        parts.insert(0, Part::Text(Conversation::NothingDone.words(language)));
    }
    parts.extend(unread(run, reading));
    card(run, parts)
}

fn cause_of(run: &JobRun, why: Unaided) -> Option<String> {
    let cause = match why {
        Unaided::NoModel => return None,
        Unaided::Unusable => Cause::ModelUnusable,
        Unaided::Failed(cause) => cause,
    };
    Some(Say::Cause(cause).words(run.language()))
}

/// What the asker pointed at and did not get, and a chat that could not be heard.
fn unread(run: &JobRun, reading: &Reading) -> Vec<Part> {
    let is_pointed_at = !run.task.sources.pointed.is_empty() || run.task.unattended;
    let matters = |notice: &&Notice| is_pointed_at || matches!(notice, Notice::Unheard { .. });
    let note = |notice| Part::Note(Say::Notice(notice).words(run.language()));
    let notices = reading.notices.iter().filter(matters);
    let needs_login = run.task.site.is_none() && notices.clone().any(Notice::asks_for_login);
    notices.map(note).chain(needs_login.then(|| run.login_button())).collect()
}

/// With the entries that it shows.
pub(super) fn record_card<'a>(
    run: &JobRun,
    record: &'a [Kept],
    unaided: Option<Unaided>,
) -> (Card, Vec<&'a Entry>) {
    let language = run.language();
    let today = run.services.chat.wall_clock(run.now()).map(|now| now.date());
    let is_just_changed =
        |entry: &Entry| entry.sources.iter().any(|own| own.message_id == run.task.place.message_id);
    // Words that change it are answered with that change alone.
    let is_a_change = record.iter().any(|kept| is_just_changed(&kept.entry));
    let (mut parts, mut shown, mut left_out) = (Vec::new(), Vec::new(), 0);
    for kind in [EntryKind::Action, EntryKind::Question, EntryKind::Decision] {
        let is_listed = |entry: &&Entry| {
            let stands = entry.state == EntryState::Open
                || kind == EntryKind::Action && entry.state == EntryState::Done;
            entry.kind == kind && if is_a_change { is_just_changed(entry) } else { stands }
        };
        let mut own: Vec<_> = record.iter().map(|kept| &kept.entry).filter(is_listed).collect();
        left_out += own.len().saturating_sub(SHOWN_OF_A_KIND);
        own.truncate(SHOWN_OF_A_KIND);
        let line = |entry: &&Entry| {
            let is_overdue = today.is_some_and(|today| entry.is_overdue(today));
            format!("• {}", Conversation::Entry { entry, is_overdue }.words(language))
        };
        if !own.is_empty() {
            parts.push(Part::Heading(Conversation::Kind(kind).words(language)));
            parts.push(Part::Text(own.iter().map(line).collect::<Vec<_>>().join("\n")));
        }
        shown.extend(own);
    }
    let cause = unaided.and_then(|why| cause_of(run, why));
    let notes = [
        (shown.is_empty() && unaided.is_none()).then_some(Conversation::EmptyRecord),
        (left_out > 0).then_some(Conversation::MoreEntries(left_out)),
        unaided.map(|_| Conversation::RecordBehind(cause.as_deref())),
    ];
    parts.extend(notes.into_iter().flatten().map(|note| Part::Note(note.words(language))));
    let open =
        |page| Part::Buttons(vec![Button::open(Conversation::RecordPage.words(language), page)]);
    parts.extend(record::record_page(run).filter(|_| !shown.is_empty()).map(open));
    let title = if is_a_change { Conversation::RecordChanged } else { Conversation::Record };
    (Card::plain(title.words(language), parts), shown)
}
