//! The demo's invented group, and its conversation moved to the present.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use jiff::civil::Date;
use jiff::{SignedDuration, Span, Timestamp};
use regex::{Captures, Regex};
use sandbox::{Message, Sandbox};
use serde::Deserialize;

use crate::offline::UTC_OFFSET;

const SAMPLE: &str = include_str!("../../../../tests/cases/chats/membership-launch.chat.json");
const GROUP: &str = "会员项目群";
/// In the tenant and in no group, to show who cannot open a document.
const OUTSIDER: &str = "周远";
const REQUEST: &str = "@LarkPilot 把今天聊的整理成会员上线方案，再出一份给老板看的PPT和开卡流程图";

#[derive(Deserialize)]
struct Sample {
    messages: Vec<Line>,
}

#[derive(Deserialize)]
struct Line {
    id: String,
    sender: String,
    time: Timestamp,
    text: String,
    reply_to: Option<String>,
}

/// Sends the sample's messages and then the request, which it returns.
pub async fn play(sandbox: &Sandbox) -> Result<Message> {
    let lines = serde_json::from_str::<Sample>(SAMPLE)?.messages;
    let last = lines.last().context("the sample is empty")?;
    note!(
        "An offline Feishu plays {} messages of an invented group chat. Then {} asks:\n  {REQUEST}\n",
        lines.len(),
        last.sender
    );
    let chat_id = found_group(sandbox, &last.sender);
    let now = Timestamp::now();
    let day_of = |time| UTC_OFFSET.to_datetime(time).date();
    let (then, today) = (day_of(last.time), day_of(now));

    let mut sent = HashMap::new();
    for (line, time) in lines.iter().zip(times_today(now, lines.len() as i32)?) {
        let text = with_dates_moved(&line.text, then.year(), today - then)?;
        let mut message =
            sandbox.tenant().typed(&chat_id, &line.sender, &text, time.as_millisecond());
        message.parent_id = line.reply_to.as_ref().and_then(|id| sent.get(id).cloned());
        send(sandbox, &message).await?;
        sent.insert(&line.id, message.id);
    }
    let request = sandbox.tenant().typed(&chat_id, &last.sender, REQUEST, now.as_millisecond());
    send(sandbox, &request).await?;
    sandbox.tenant().person(OUTSIDER);
    Ok(request)
}

fn found_group(sandbox: &Sandbox, owner: &str) -> String {
    let mut tenant = sandbox.tenant();
    let id = tenant.open_chat(false);
    let owner = tenant.member(&id, owner);
    let chat = tenant.chats.entry(id.clone()).or_default();
    (chat.name, chat.owner) = (GROUP.to_owned(), Some(owner));
    id
}

async fn send(sandbox: &Sandbox, message: &Message) -> Result<()> {
    let answer = sandbox.send(message).await?;
    ensure!(answer.status == 200, "the callback answered {}", answer.status);
    Ok(())
}

/// A minute apart up to `now`, or closer if that is what keeps them all in today.
fn times_today(now: Timestamp, count: i32) -> Result<impl Iterator<Item = Timestamp>> {
    let midnight = UTC_OFFSET.to_timestamp(UTC_OFFSET.to_datetime(now).start_of_day())?;
    let gap = (now.duration_since(midnight) / count).min(SignedDuration::from_mins(1));
    Ok((1..=count).rev().map(move |before| now - gap * before))
}

/// The deadlines move with the conversation, or they would lie in its past.
fn with_dates_moved(text: &str, year: i16, by: Span) -> Result<String> {
    let moved = |found: &Captures| {
        let (_, [month, day]) = found.extract();
        let date = Date::new(year, month.parse().ok()?, day.parse().ok()?).ok()? + by;
        Some(format!("{}月{}日", date.month(), date.day()))
    };
    let dates = Regex::new(r"(\d+)月(\d+)日|(\d\d)\.(\d\d)")?;
    let text = dates.replace_all(text, |found: &Captures| moved(found).unwrap_or(found[0].into()));
    Ok(text.into_owned())
}

#[cfg(test)]
mod tests {
    use jiff::ToSpan;

    use super::*;

    #[test]
    fn dates_move_and_other_numbers_stay() {
        let moved = with_dates_moved("11月9日改到11.23，会员4.5w，单价19.99", 2026, 60.days());
        assert_eq!(moved.unwrap(), "1月8日改到1月22日，会员4.5w，单价19.99");
    }

    #[test]
    fn just_after_midnight_the_talk_is_still_todays() {
        let time = |text: &str| text.parse::<Timestamp>().unwrap();
        let now = time("2027-03-01T00:02:00+08:00");
        let times: Vec<_> = times_today(now, 52).unwrap().collect();
        assert!(times.is_sorted() && times.len() == 52);
        assert!(times[0] >= time("2027-03-01T00:00:00+08:00") && times[51] < now);
    }
}
