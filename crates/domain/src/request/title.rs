//! The name that a request gives the work: 会员上线方案 in 把这两天聊的整理成会员上线方案.

use crate::language::capitalized;
use crate::language::patterns::{caseless, patterns};
use crate::language::vocabulary::{DECK, DOCUMENT, NUMERALS};

const MAX_CHARS: usize = 40;

patterns! { caseless:
    /// A title given outright: in book marks, or after a word that announces it.
    GIVEN = r#"《([^》]{2,40})》|(?:(?:标题|题目|名字)(?:就叫|叫做?|是|为|用|写|[:：])+|(?-u:\b)(?:called|titled|named|title:))\s*(?:[「“"']([^」”"']{2,40})|([^，。,;；\n《]{2,40}?)(?:[，。,;；\n]| with | and |$))"#;
    /// What the chat was about: 把换供应商的事, 关于年会的, "about the office move".
    ABOUT = r"(?:把|将|关于)(?:今天|昨天|刚才|本周|这周|群里|我们|咱们|关于|的)*([^，。,]{2,16}?)(?:的事情?|这件事|的讨论|的情况|的内容|的(?:ppt|文档|方案|报告)|整理|做成|写成)|(?-u:\b)(?:about|on|for|of) (?:the|our) ([a-z0-9 -]{3,40}?)(?:[,.;]| with | and | for | please|$)";
    /// What to make of it.
    PRODUCT = r"(?:(?:整理|总结|汇总|梳理|做|写|生|转|变|画)成|(?:整理|起草|准备|做|写|出|来|画|要)(?:一[份个张下]|份|个)|起草|(?-u:\b)(?:into|make|write(?: up)?|draft|create|prepare|build|give me|need|want|put together)(?: me| us)? (?:an?|the|our) )(?:一[份个张])?([^，。,.;；：:！？!?\n]+)";
    TAIL = format!(r"(?:的|(?-u:\b))?(?:{DECK}|文档|三件套|docx?(?-u:\b)|document|diagram|flow ?chart).*|(?:和|以及|还有|加上|、|并|再|给|发| and | with | for | about | on | of | from | plus | please| by ).*|[吧呗哈呀啊]$|图$");
    HEAD = format!(r"^(?:[^的]{{0,8}}[看用]的|(?:[0-9{NUMERALS}百到至~-]+ ?[页张]纸?|简短|简单|完整|正式|详细|深色|绿色|主题|风格|英文版?|左右|以内)的?|(?:short|quick|simple|detailed|full|dark|green|theme|[a-z0-9-]+[- ](?:slides?|pages?))(?: |$)| )+");
    GENERIC = format!(r"^(?:(?:会议|汇报|项目|工作|meeting |project )?(?:{DOCUMENT})|汇报|流程|架构)?$");
    NAMES_THE_CHAT = r"^(?:这|那|上面|以上|今天|昨天|刚才|本周|群|我们|咱们|大家|它)|聊|讨论|消息|^(?:boss|team|board|chat|thread|discussion|meeting|exec|client)";
    NAMES_A_DOCUMENT = format!("(?:{DOCUMENT})$");
}

fn given_in(text: &str) -> Option<String> {
    let given = GIVEN.captures(text)?;
    given.iter().skip(1).flatten().next().map(|title| title.as_str().trim().to_owned())
}

/// Whether the title was pieced together from the request, which neither gives it outright nor
/// names a document so, as 整理成会员上线方案 does.
pub(super) fn is_inferred(text: &str, title: &str) -> bool {
    let is_typed = text.to_lowercase().contains(&title.to_lowercase());
    named_in(text).as_deref() == Some(title)
        && given_in(text).is_none()
        && !(is_typed && NAMES_A_DOCUMENT.is_match(title))
}

pub(super) fn named_in(text: &str) -> Option<String> {
    if let Some(given) = given_in(text) {
        return Some(given);
    }
    let product = PRODUCT.captures(text).map_or_else(String::new, |found| {
        TAIL.replace(&HEAD.replace(found[1].trim(), ""), "").trim().to_owned()
    });
    let about = ABOUT
        .captures_iter(text)
        .filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str().trim()))
        .find(|about| !NAMES_THE_CHAT.is_match(about));
    let title = match about {
        _ if !GENERIC.is_match(&product) && !product.starts_with("关于") => product,
        Some(about) if GENERIC.is_match(&product) && !about.ends_with(&product) => {
            let gap = if about.is_ascii() { " " } else { "" };
            format!("{about}{gap}{}", product.trim_end_matches("材料"))
        }
        Some(about) => about.to_owned(),
        None => return None,
    };
    (2..=MAX_CHARS).contains(&title.chars().count()).then(|| capitalized(title.trim()))
}
