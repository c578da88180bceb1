//! What exports list among the messages that nobody typed: system lines, and stand-ins for pictures.

use std::sync::LazyLock;

use domain::language::patterns::{pattern, patterns};
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum MessageKind {
    Words,
    /// A picture, a file or the like. It is counted in a notice.
    Attachment,
    System,
}

impl MessageKind {
    /// From the names and numbers that WeChat's exporters give to kinds.
    pub(crate) fn of(name: &str) -> Self {
        let name = name.trim().nfkc().collect::<String>().to_lowercase();
        // A spreadsheet may have saved 1 as 1.0.
        let name = name.parse::<f64>().map_or(name, |number| number.to_string());
        match name.trim_end_matches("消息") {
            "" | "1" | "text" | "quote" | "文本" | "文字" | "引用" | "群公告" => {
                Self::Words
            }
            "10000" | "10002" | "system" | "系统" | "撤回" | "拍一拍" => Self::System,
            _ => Self::Attachment,
        }
    }
}

const LONGEST_LINE_BYTES: usize = 600;

patterns! { pattern:
    /// `[图片]`, `[文件] 报价.pdf`, `[语音] 12"`; not `[强]`, which is an answer.
    PLACEHOLDER = r#"(?x)^(?:\[(?:
            图片|圖片|照片|视频|影片|语音|語音|文件|表情包?|动画表情|贴图|名片|红包|微信红包|转账|小程序|位置|链接
            |音乐|音乐分享|聊天记录|转发的聊天记录|语音通话|视频通话|通话|其他
            |[Ii]mage|[Pp]hoto|[Vv]ideo|[Vv]oice|[Aa]udio|[Ff]ile|[Ss]ticker|[Mm]edia
        )(?:消息)?(?:(?:[:：]|\ -\ )[^\]\n]*)?\]
        \ *(?:[0-9]+(?:s|秒|"|”|'')|[^\s，。,]+\.[a-zA-Z][a-zA-Z0-9]{1,3})?\s*)+$"#;
}

/// No name here holds a comma or a colon, so a sentence that ends the same way is not taken for one.
static SYSTEM_LINE: LazyLock<Regex> = LazyLock::new(|| {
    let source = r#"(?x)^(?:\[?(?:[0-9][-0-9/.年月日]+\ +)?[0-9]{1,2}:[0-9:]{2,5}\]?\ +)?(?:
          \[系统(?:消息|提示)\].*
        | NAME撤回了一条(?:成员)?消息(?:\ *重新编辑|，.{0,12})?
        | (?:此|该)?消息已撤回
        | NAME(?:加入|退出|离开)了(?:群聊|本群|此群)
        | NAME\ 邀请\ NAME加入(?:群聊|此群|本群)(?:，新成员.*)?
        | NAME通过(?:扫描)?NAME二维码加入群聊
        | NAME(?:移出了|被移出)群聊
        | NAME修改群名(?:称)?为\ *["“].*
        | (?:["“]NAME["”]|我)\ *拍了拍\ *(?:["“].*|我|自己)
        | NAME\ 拍了拍\ NAME
        | (?:你|["“]NAME["”])领取了NAME红包
        | NAME与群里其他人都不是(?:微信)?朋友关系.*
        | [-—\ ]*以[上下][是为](?:历史消息|新消息|打招呼的内容)[-—\ ]*
        | PERSON\ (?:recalled\ a\ message|(?:joined|left)\ the\ (?:group\ chat|group|chat|meeting))
        | PERSON\ invited\ PERSON(?:(?:,|\ and)\ PERSON)*\ to\ (?:the|this)\ (?:group\ chat|group|chat)
        | PERSON\ (?:started|stopped)\ transcription
        )[.。]?$"#;
    let person = r#"(?:"[^"]+"|\p{Lu}[-'.\p{L}]+(?:\ \p{Lu}[-'.\p{L}]*)*)"#;
    pattern(&source.replace("NAME", "[^:：，。,？?！!]+").replace("PERSON", person))
});

patterns! { pattern:
    /// What shows that a person is telling of it: `已经有300人加入了群聊`.
    TOLD = "欢迎|已经|刚刚|刚才|昨天|今天|[0-9多几十百千万两些][人位个名]|^(?:We|They|He|She|Everyone) ";
}

pub(crate) fn is_placeholder(text: &str) -> bool {
    text.starts_with('[') && PLACEHOLDER.is_match(text)
}

pub(crate) fn is_system_sender(name: &str) -> bool {
    matches!(name, "系统消息" | "系统提示")
}

pub(crate) fn is_system_line(line: &str) -> bool {
    let line = line.trim();
    line.len() <= LONGEST_LINE_BYTES && SYSTEM_LINE.is_match(line) && !TOLD.is_match(line)
}

pub(crate) fn without_system_lines(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !is_system_line(line)).collect()
}
