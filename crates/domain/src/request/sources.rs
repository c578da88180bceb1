//! What a request says of its sources: an earlier task, and whether the chat is meant as well.

use super::{Request, own_words};
use crate::content::Deliverable;
use crate::language::patterns::{pattern, patterns};
use crate::language::vocabulary::{DECK, DOCUMENT};

patterns! { pattern:
    /// The last group is a word that makes it the chat or the meeting about that work.
    EARLIER = format!(r"(?:(?:上次|上回|上一[份个版])(?:[做写]|整理|生成)?(?:的|那[个份])?|之前(?:[做写]|整理|生成)的|(?-u:\b)(?:the|our|my|your) (?:last|previous|earlier) ) ?(?:(?<deck>{DECK})|{DOCUMENT})(?<chat>的?(?:讨论|评审|会)| (?:discussion|review|meeting))?");
    CHAT_TOO = r"讨论|群|聊|消息|大家|我们说|参[考照见]|结合|加上|补充|附上|一起|一样|更新|基础上|(?-u:\b)(?:discuss|chat|thread|conversation|messages|talk|also|too(?-u:\b)|as well|along with|see(?-u:\b)|refer|update|like(?-u:\b) the)";
    /// 根据这个文档 and "from this report" name what is to be read, and not what is to be made.
    READS_FROM = r"(?:(?:根据|基于|依据|按照?|参[考照]|结合|照着|用) ?(?:这[个份篇些]?|那[个份篇]|上[次回]的?|附件[里中]?的)|(?:from|based on|using|turn|convert|see) (?:this|that|these|the (?:last|previous|attached)) )$";
    KNOWLEDGE = "(?:结合|参考|根据|基于|查|用|from |using |with )?(?:the |our |my )?(?:知识库[里中]?的?(?:关于)?|knowledge base)";
}

pub(super) fn is_read_from(before: &str) -> bool {
    READS_FROM.is_match(before)
}

impl Request {
    /// If it names the knowledge base: its other words, to search that with.
    pub fn subject_in_knowledge(&self) -> Option<String> {
        let plain = own_words(&self.text);
        KNOWLEDGE.is_match(&plain).then(|| KNOWLEDGE.replace_all(&plain, " ").into_owned())
    }

    /// The form of the earlier work that it names, as 上次的方案 does.
    pub fn earlier_work(&self) -> Option<Deliverable> {
        let plain = own_words(&self.text);
        let found = EARLIER.captures_iter(&plain).find(|found| found.name("chat").is_none())?;
        Some(found.name("deck").map_or(Deliverable::Document, |_| Deliverable::Deck))
    }

    /// For a request that points at a source: whether that is to be read beside the chat, or alone.
    pub fn wants_chat_too(&self) -> bool {
        self.window.is_some() || CHAT_TOO.is_match(&own_words(&self.text))
    }
}
