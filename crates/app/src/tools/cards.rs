//! The tools' cards: an answer, a question and an approval.

use domain::id::PersonId;
use domain::language::{Language, excerpt};
use domain::material::Unreadable;
use domain::notice::Notice;
use domain::tools::{ApprovalState, Difference, Fault, Finding, Object, ToolRequest, Totals};

use super::approvals::Approval;
use super::questions::{OPTIONS, Wanted};
use crate::card::{ANSWER_FIELD, Button, Card, Choice, Op, Part, Tone};
use crate::settings::Policy;
use crate::wording::{MemoryText, Say, Tools};

/// With these a card stays under Feishu's 30 KB.
const LINES: usize = 20;
const LINE_CHARS: usize = 200;
const ANSWER_CHARS: usize = 1500;
const OPTION_CHARS: usize = 80;
const MADE: (usize, usize) = (15, 80);

pub(crate) struct Cards<'a> {
    pub policy: &'a Policy,
    pub language: Language,
    pub site: Option<&'a str>,
}

/// With commas, and at most two decimals.
fn amount(number: f64, unit: &str) -> String {
    let digits = format!("{:.2}", number.abs());
    let (whole, decimals) = digits.split_once('.').unwrap_or_default();
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let size = format!("{}.{decimals}", groups.join(","));
    let (sign, size) = (if number < 0.0 { "-" } else { "" }, size.trim_end_matches(".00"));
    if ["$", "€", "£"].contains(&unit) {
        format!("{sign}{unit}{size}")
    } else {
        format!("{sign}{size}{unit}")
    }
}

impl Cards<'_> {
    fn words(&self, say: Tools) -> String {
        say.words(self.language)
    }

    pub fn fault(&self, fault: &Fault) -> String {
        let unread = match fault {
            Fault::Unread(
                reason @ (Unreadable::Encrypted
                | Unreadable::Corrupt
                | Unreadable::Garbled
                | Unreadable::Empty),
            ) => Say::Notice(&Notice::SourceUnread {
                name: self.words(Tools::TheFile),
                reason: *reason,
            })
            .words(self.language),
            _ => String::new(),
        };
        self.words(Tools::Fault { fault, unread: &unread, site: self.site })
    }

    fn totals(&self, totals: &Totals) -> Vec<Part> {
        let name =
            |name: &String| if name.is_empty() { self.words(Tools::Blank) } else { name.clone() };
        let mut bars: Vec<_> =
            totals.groups.iter().map(|(group, sum)| (name(group), *sum)).collect();
        bars.extend(
            (totals.others > 0)
                .then(|| (self.words(Tools::Others(totals.others)), totals.others_sum)),
        );
        let entries =
            bars.iter().map(|(group, sum)| (group.clone(), amount(*sum, &totals.unit))).collect();
        vec![
            Part::Heading(self.words(Tools::TotalsTitle(totals))),
            Part::Chart(bars),
            Part::Entries(entries),
            Part::Note(self.words(Tools::TotalsNote(totals, &amount(totals.sum, &totals.unit)))),
        ]
    }

    fn lines(&self, finding: &Finding, (most, chars): (usize, usize)) -> Vec<Part> {
        let line = |line: &domain::tools::Line| {
            let at = line.at.map(|at| self.policy.moment(at) + " · ").unwrap_or_default();
            let links = line
                .url
                .iter()
                .map(|url| (MemoryText::Open.words(self.language), url.clone()))
                .collect();
            match at + &excerpt(&line.text, chars) {
                text if line.url.is_none() => Part::Text(text),
                text => Part::Cited { text, links },
            }
        };
        let more = finding.more + finding.lines.len().saturating_sub(most);
        let more = (more > 0).then(|| Part::Note(self.words(Tools::More(more))));
        finding.lines.iter().take(most).map(line).chain(more).collect()
    }

    /// Whatever a model says, code says what was changed.
    pub fn answer(&self, request: &ToolRequest, words: Option<String>, private: bool) -> Card {
        // A group may have no right to what a link holds, beyond the answer that was asked for.
        let shows_inputs =
            private || !request.objects.iter().any(|object| matches!(object, Object::Link(_)));
        let mut parts =
            Vec::from_iter(words.iter().map(|words| Part::Text(excerpt(words, ANSWER_CHARS))));
        let (found, totals) = (
            request.findings().next_back(),
            request.findings().rev().find_map(|found| found.totals.as_ref()),
        );
        parts.extend(totals.into_iter().flat_map(|totals| self.totals(totals)));
        match found
            .filter(|found| found.totals.is_none())
            .map(|found| self.lines(found, (LINES, LINE_CHARS)))
        {
            Some(lines) if lines.is_empty() && words.is_none() => {
                parts.push(Part::Text(self.words(Tools::NothingFound)))
            }
            Some(lines) if words.is_none() => parts.extend(lines),
            Some(lines) if !lines.is_empty() && shows_inputs => {
                parts.push(Part::Panel { title: self.words(Tools::Grounds), parts: lines })
            }
            _ => {}
        }
        parts.push(Part::Note(self.words(Tools::Written(&request.written))));
        let title = found
            .map(|found| excerpt(&found.title, OPTION_CHARS))
            .filter(|title| !title.is_empty());
        Card::plain(title.unwrap_or_else(|| self.words(Tools::AnswerTitle)), parts)
    }

    pub(super) fn question(&self, id: &str, wanted: &Wanted) -> Card {
        let (name, hint) = (ANSWER_FIELD.to_owned(), self.words(Tools::Answer));
        let (mut parts, control) = match wanted {
            Wanted::Words(words) => (
                vec![Part::Text(excerpt(words, ANSWER_CHARS))],
                Part::Input { name, hint, value: String::new(), lines: false },
            ),
            Wanted::Pick(_, all) => {
                let numbered = || all.iter().zip(1..=OPTIONS);
                let choice = |(words, number): (&String, usize)| Choice {
                    label: format!("{number}. {}", excerpt(words, OPTION_CHARS)),
                    value: number.to_string(),
                };
                let entries = numbered()
                    .map(|(words, number)| (format!("{number}."), excerpt(words, LINE_CHARS)));
                let parts = vec![
                    Part::Text(self.words(Tools::Several(all.len()))),
                    Part::Entries(entries.collect()),
                ];
                (parts, Part::Select { name, hint, options: numbered().map(choice).collect() })
            }
        };
        let send = Button::press(self.words(Tools::Answer), Op::Answer, id.to_owned()).primary();
        parts.extend([
            Part::Form(vec![control, Part::Buttons(vec![send])]),
            Part::Note(self.words(Tools::AnswerNote)),
        ]);
        Card { tone: Tone::Asking, ..Card::plain(self.words(Tools::QuestionTitle), parts) }
    }

    pub fn approval(&self, approval: &Approval, person: &PersonId, now: i64) -> Card {
        let Approval { id, state, shown, .. } = approval;
        let value =
            |text: &String| if text.is_empty() { self.words(Tools::Blank) } else { text.clone() };
        let difference = |Difference { label, old, new }: &Difference| {
            let old = old.as_ref().map(|old| format!("{} → ", value(old))).unwrap_or_default();
            Part::Text(format!("{}: {old}{}", self.words(Tools::Label(label)), value(new)))
        };
        let standing = Tools::Standing {
            state: *state,
            queued: approval.is_queued(now),
            until: &self.policy.hour(approval.lapses_at()),
        };
        let standing = self.words(standing) + &approval.why;
        let mut parts = vec![match approval.private {
            true => Part::Text(standing),
            false => Part::Mention { open_id: person.to_owned(), text: standing },
        }];
        parts.extend([Part::Rule, Part::Heading(shown.target.clone())]);
        parts.extend(shown.diff.iter().map(difference));
        parts.extend((!approval.made.lines.is_empty()).then_some(Part::Rule));
        parts.extend(self.lines(&approval.made, MADE));
        if *state == ApprovalState::Waiting {
            let press = |say, op| Button::press(self.words(say), op, id.clone());
            let mut buttons = vec![
                press(Tools::Approve, Op::Approve).primary(),
                press(Tools::Decline, Op::Reject),
            ];
            buttons.extend(self.site.map(|site| {
                Button::open(self.words(Tools::SeeWhole), format!("{site}/#/approvals"))
            }));
            parts.push(Part::Buttons(buttons));
        }
        let tone = match state {
            ApprovalState::Waiting | ApprovalState::Uncertain => Tone::Asking,
            ApprovalState::Approved | ApprovalState::Running => Tone::Working,
            ApprovalState::Done => Tone::Done,
            ApprovalState::Failed => Tone::Failed,
            ApprovalState::Shown
            | ApprovalState::Declined
            | ApprovalState::Lapsed
            | ApprovalState::Void => Tone::Quiet,
        };
        Card {
            tone,
            ..Card::plain(
                format!("{} · {}", self.words(Tools::State(*state)), approval.title),
                parts,
            )
        }
    }
}
