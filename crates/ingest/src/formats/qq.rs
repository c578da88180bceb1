//! The text that QQ's message manager exports: a banner, then `2026-11-02 9:30:05 苏晚(10001)` above
//! each message.

use super::wechat_text::head;
use super::{Format, Input};
use crate::error::{Cause, Problem};
use crate::people::account_and_name;
use crate::raw::{RawChat, RawMessage};
use crate::time::Stamp;
use crate::{lines, wordless};

const CHAT: &str = "消息对象:";
const SYSTEM_ACCOUNTS: [&str; 2] = ["10000", "1000000"];
/// Everyone who writes anonymously has this one.
const ANONYMOUS: &str = "80000000";

pub(super) struct Qq;

impl Format for Qq {
    fn recognises(&self, input: &Input) -> bool {
        let is_banner =
            |line: &str| line.starts_with("消息记录（此消息记录为") || line.starts_with(CHAT);
        let has_account = |[_, who]: [&str; 2]| {
            !who.contains([':', '：']) && account_and_name(who).0.parse::<u64>().is_ok()
        };
        input.first_lines(6).any(is_banner)
            || input.first_lines(1).filter_map(head).any(has_account)
    }

    fn read(&self, input: &Input) -> Result<RawChat, Problem> {
        let mut chats =
            input.text().split("=\n").filter_map(|part| part.strip_prefix(CHAT)?.lines().next());
        if let (Some(first), Some(second)) = (chats.next(), chats.next()) {
            return Err(Cause::SeveralChats(first.into(), second.into()).into());
        }
        // A chat between two people gives no accounts.
        let starts = |line, after_blank| {
            head(line).filter(|[_, who]| after_blank || !account_and_name(who).0.is_empty())
        };
        let mut chat = RawChat::default();
        for lines::Block { place, head: [time, who], body } in lines::blocks(input.text(), starts) {
            let sender = match account_and_name(who) {
                (account, _) if SYSTEM_ACCOUNTS.contains(&account) => continue,
                (ANONYMOUS, name) if !name.is_empty() => name.to_owned(),
                (account, name) => chat.people.meet(account, name),
            };
            let text = wordless::without_system_lines(body);
            chat.push(RawMessage::new(&place, &sender, Stamp::read(time, &place)?, &text))?;
        }
        Ok(chat)
    }
}
