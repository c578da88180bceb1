//! What a report draws on beyond the conversation: the calendar, Feishu tasks, sent mail, changes
//! that they approved, and what they said in minutes.

use crate::tools::Toolbox;
use domain::guard::personal::redact;
use domain::guard::rules::Risk;
use domain::language::{Language, excerpt};
use domain::limits::LINKS;
use domain::link::{Link, Target};
use domain::material::{Locator, PartBody};
use domain::personal_drafts::Section;
use domain::tools::{ApprovalState, Change, Difference, Fault, Line};
use serde_json::json;

use super::reports::{RECORD_CHARS, Record};
use crate::Result;
use crate::context::JobRun;
use crate::tools::{self, Approvals, Stop};
use crate::wording::Tools;

/// How many of a changed row's other cells say which row it was.
const NAMING_CELLS: usize = 2;

/// `Sales: Row 3 · Client: Acme; Amount 80 → 95`
fn in_a_line(change: &Change, language: Language) -> String {
    let (row, values) = change.row_and_values();
    let is_unchanged =
        |cell: &&str| values.iter().all(|it| !cell.contains(&format!("{}: ", it.label)));
    let cells = row.into_iter().flat_map(|row| row.new.split("; ")).filter(is_unchanged);
    let value = |Difference { label, old, new }: &Difference| {
        let old = old.as_ref().filter(|old| !old.is_empty()).map(|old| format!("{old} → "));
        format!("{} {}{new}", Tools::Label(label).words(language), old.unwrap_or_default())
    };
    let parts: Vec<_> =
        cells.take(NAMING_CELLS).map(str::to_owned).chain(values.iter().map(value)).collect();
    format!("{}: {}", change.target, parts.join("; "))
}

/// With the names of the sources that could not be read.
pub(super) async fn office_records(
    run: &JobRun<'_>,
    toolbox: &dyn Toolbox,
    from: i64,
    until: i64,
) -> Result<(Vec<Record>, Vec<String>)> {
    let (policy, until) = (&run.services.policy, until.min(run.now()));
    let [first, last] = [from, until].map(|at| policy.day(at).to_string());
    let sources = [
        ("calendar", "calendar_read", json!({"from": first, "until": last}), Section::Action),
        ("tasks", "task_list", json!({"completed": true}), Section::Result),
        ("tasks", "task_list", json!({}), Section::Task),
        ("mail", "mail_list", json!({"sent": true, "since": first}), Section::Action),
    ];
    let (mut records, mut unread) = (Vec::new(), Vec::new());
    for (source, tool, arguments, section) in sources {
        let origin = Tools::Label(source).words(run.language());
        let lines = match tools::consult(run, toolbox, tool, arguments).await {
            Ok(lines) => lines,
            Err(Stop::Fault(Fault::NoMailServer)) => continue,
            Err(_) => {
                unread.extend((!unread.contains(&origin)).then_some(origin));
                continue;
            }
        };
        records.extend(lines.into_iter().filter_map(|Line { text, url, at }| {
            let at = at.filter(|_| section != Section::Task).unwrap_or(until);
            let text = domain::guard::personal::unnumbered(&excerpt(&text, RECORD_CHARS));
            (from..=until).contains(&at).then(|| Record {
                at,
                text,
                section: Some(section),
                origin: origin.clone(),
                url,
            })
        }));
    }
    for approval in Approvals(&run.services.db).of(&run.task.owner).await? {
        if approval.state == ApprovalState::Done
            && approval.risk == Risk::Write
            && (from..=until).contains(&approval.at)
        {
            records.push(Record {
                at: approval.at,
                text: excerpt(&in_a_line(&approval.shown, run.language()), RECORD_CHARS),
                section: Some(Section::Action),
                origin: approval.title,
                url: run.task.site.as_ref().map(|site| format!("{site}/#/approvals")),
            });
        }
    }
    Ok((records, unread))
}

/// `shared` are the links in their groups' messages, each with its time and their own name there.
pub(super) async fn minutes_records(
    run: &JobRun<'_>,
    mut shared: Vec<(Link, i64, String)>,
) -> Result<Vec<Record>> {
    shared.retain(|(link, ..)| link.target == Target::Minutes);
    shared.sort_by(|(a, ..), (b, ..)| a.token.cmp(&b.token));
    shared.dedup_by(|(a, ..), (b, ..)| a.token == b.token);
    let mut records = Vec::new();
    for (link, at, name) in shared.into_iter().take(LINKS) {
        let token = run.services.token_of(&run.task.owner).await?;
        let (Some(office), Some(token)) = (run.services.office.as_deref(), token) else { break };
        let Ok(minutes) = office.read(&link, &token, None).await? else { continue };
        for part in minutes.parts {
            if let (Locator::Spoken { speaker, .. }, PartBody::Text(words)) = (part.at, part.body)
                && speaker == name
            {
                let (text, url) = (excerpt(&redact(&words), RECORD_CHARS), Some(link.url.clone()));
                records.push(Record {
                    at,
                    section: Section::of(&text),
                    text,
                    origin: redact(&minutes.name),
                    url,
                });
            }
        }
    }
    Ok(records)
}
