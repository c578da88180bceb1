//! The table of commands, which goes on in [`personal_command::TABLE`]. It feeds the parser, `/help`, and a test
//! that the docs are complete.

use std::sync::LazyLock;

use regex::Regex;

use crate::conversation::is_a_question;
use crate::language::patterns::pattern;
use crate::language::{Language, excerpt, narrow};
use crate::personal_command;
use crate::request::extras::{DEBATER, RESEARCHER, REVIEWER, SWARM, WRITER, without_call};
use crate::request::{self, ASK_CHARS};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Ask,
    CatchUp,
    Record,
    WriteUp,
    Plan,
    Research,
    Swarm,
    Debate,
    Writer,
    Status,
    Tasks,
    Quality,
    Add,
    Revise,
    Undo,
    Changes,
    Follow,
    Go,
    Pause,
    Retry,
    Quotes,
    Cancel,
    Archive,
    Assign,
    Accept,
    Decline,
    TakeOver,
    Ignore,
    OffersOff,
    OffersOn,
    ApprovalOn,
    ApprovalOff,
    Template,
    TemplateOff,
    Help,
    /// Of focus, drafts or the memory. Its text is the whole command.
    Personal(personal_command::Verb),
    /// Agreement and no more, which may answer an offer.
    Yes,
    Greet,
    Thank,
    /// Addressed to the bot, and none of the above.
    Unknown,
}

pub struct Row {
    pub verb: Verb,
    /// The first is the one that the help shows.
    pub slashes: &'static [&'static str],
    /// The same in plain words, as the help shows it in Chinese and in English.
    pub examples: [&'static str; 2],
    /// Matches folded words with courtesies and closing marks removed. `<it>` is the task or a
    /// deliverable, by any name.
    words: &'static str,
}

const fn row(
    verb: Verb,
    slashes: &'static [&'static str],
    examples: [&'static str; 2],
    words: &'static str,
) -> Row {
    Row { verb, slashes, examples, words }
}

/// The first row that matches wins, and a request for work is tried last. `/help` folds away the rows
/// from `Verb::Add` on.
#[rustfmt::skip]
pub const TABLE: &[Row] = &[
    row(Verb::Ask, &["ask"], ["上线定在哪天？", "When is the launch?"], ""),
    row(Verb::CatchUp, &["catchup"], ["我错过了什么", "What did I miss?"], "^(?:我错过了什么|what did i miss|catch me up)$"),
    row(Verb::Record, &["record"], ["群台账", "The group's record"], "^群?台账$|^(?:the )?group(?:'s)? record$"),
    row(Verb::WriteUp, &["pilot"], ["把今天的讨论整理成方案", "Write up today's talk as a plan"], ""),
    row(Verb::Plan, &["plan"], ["先出个PPT的提纲", "Outline a deck first"],
        "先.{0,8}(?:提纲|大纲)|(?:提纲|大纲).{0,6}(?:确认|看看|过目|先)|^(?:just |only )?outline |outline.{0,30}first|first.{0,20}outline"),
    row(Verb::Research, &["research", "researcher"], ["调研一下固态电池", "Research solid-state batteries"], RESEARCHER),
    row(Verb::Swarm, &["swarm"], ["多角度分析要不要自建仓库", "Several views on opening a warehouse"], SWARM),
    row(Verb::Status, &["status", "progress"], ["进度怎么样了", "How is it going?"],
        r"^(?:我的|现在|目前|查看|看看|看下|查下|查一下|什么|<it>的?)*进[度展](?:怎么样|怎样|如何|咋样|到哪儿?|呢)?了?$|^[^,]{0,10}(?:[做写弄画搞生成]+[好完]了[吗没]有?|到哪(?:一?步|儿)?了|还要多久|(?:做|写|弄)得怎么样了?)$|^<it>?(?:好了[吗没]有?|怎么样了)$|^(?:what(?:'s| is) the |any )?(?:status|progress|updates?|eta)(?: update| o[fn]<it>)?$|^how(?:'s| is| are)<it> (?:going|coming)(?: along)?$|^(?:is|are)(?: you|<it>) (?:done|ready|finished)(?: yet)?$"),
    row(Verb::Tasks, &["tasks"], ["我的任务", "My tasks"],
        "^(?:查看|看看|看下|列出)?(?:我的任务(?:列表|有哪些)?|任务列表|我有哪些任务)$|^(?:(?:list|show)(?: me)? |what are )?(?:my )?(?:tasks|task list)$"),
    row(Verb::Quality, &["quality"], ["质量报告", "Quality report"],
        "^(?:查看|看看|看下)?(?:质量|质检|审核|核对)(?:报告|结果|情况|怎么样|如何)?$|^(?:show )?(?:the )?(?:quality(?: report| check)?|review (?:findings|results?))$"),
    row(Verb::Add, &["add"], ["补充：预算改为70万", "Add: the budget is now 70k"],
        "^(?:补充(?:材料|资料|一下|一点|一条)?|追加|add(?: material)?|append) ?[:,\n]"),
    row(Verb::Revise, &["revise"], ["第3页改成表格", "Make slide 3 a table"], ""),
    row(Verb::Undo, &["undo"], ["撤销", "Undo"],
        "^(?:撤销|撤回|还原|回退)(?:刚才的?|上一?次的?|这次的?)?(?:修改|改动)?$|^(?:恢复|回|退回|改回|还原)到?[上前]一个?版本?$|^改回去$|^(?:undo|revert|roll ?back)(?: the last (?:change|edit|revision)|<it>)?$"),
    row(Verb::Changes, &["changes", "diff"], ["改了什么", "What changed?"],
        "^(?:[和跟与比][上前]一个?版本?相?比?,?|这一?版|刚才|都|有)*(?:[改变]了?(?:什么|啥|哪里|哪些)(?:地方|内容)?|(?:什么|哪些)(?:变化|改动|不同))$|^what(?:'s| has| did you)? (?:changed?|different)$|^show (?:me )?(?:the )?(?:changes|diff)$"),
    row(Verb::Follow, &["follow"], ["全部更新", "Update everything"],
        "^(?:全部更新|同步更[正新]|应用更正)$|^(?:update (?:everything|all)|apply (?:the )?corrections?)$"),
    row(Verb::Debate, &["debate", "debater", "debaters"], ["辩论一下推广预算", "Debate the marketing budget"], DEBATER),
    row(Verb::Writer, &["writer"], ["@撰稿人 写个方案", "@writer a plan"], WRITER),
    row(Verb::Quality, &["reviewer"], ["@审稿人", "@reviewer"], REVIEWER),
    row(Verb::Go, &["go", "resume", "confirm"], ["继续", "Go on"],
        r"^(?:继续|恢复|确认|开始)(?:生成|做|写|整理)?<it>?$|^就这样$|^[提大]纲(?:没问题|可以)?,?(?:确认|通过|没问题|可以|继续)$|^(?:go(?: on| ahead)?|continue|resume|confirm|start|proceed)<it>?$"),
    row(Verb::Pause, &["pause"], ["暂停", "Pause"],
        r"^先?<it>?先?(?:暂停|停一下|停下)(?:一下)?<it>?$|^pause<it>?$"),
    row(Verb::Retry, &["retry"], ["重试", "Retry"],
        r"^(?:重试|再试)(?:一次|一下|试)?<it>?$|^(?:retry<it>?|try again)$"),
    row(Verb::Quotes, &["quotes"], ["改用原话摘录", "Use quotes instead"],
        "^就?(?:改用|改成|换成|用|要|给我)?(?:原话|原文)?摘录$|^(?:use |give me |just )?(?:the |a )?(?:quotes|quoted digest|digest of quotes)(?: instead| only)?$"),
    row(Verb::Cancel, &["cancel"], ["取消", "Cancel"],
        r"^(?:取消|停止|终止)<it>?$|^(?:算了,?)?<it>?(?:不用做|别做|不做|取消)了?$|^(?:cancel|stop|abort)<it>?$"),
    row(Verb::Archive, &["archive"], ["归档", "Archive"],
        r"^把?<it>?(?:打包)?归档(?:一下)?<it>?$|^archive<it>?$"),
    row(Verb::Assign, &["assign"], ["把PPT交给 @某人", "Assign the deck to @someone"],
        r"^把?<it>?(?:指派|分配|转交|交|转|派)给? ?@|^(?:assign|hand|give|reassign)<it>?(?: over)?(?: to)? @"),
    row(Verb::Accept, &["accept"], ["接受", "Accept"], "^我?(?:接受|同意)(?:任务|指派|接手)?$|^(?:i )?(?:accept|agree|allow)(?: it)?$"),
    row(Verb::Decline, &["decline"], ["拒绝", "Decline"], "^我?(?:拒绝|不同意|不接)(?:任务|指派|接手)?$|^(?:i )?(?:decline|refuse|deny)(?: it)?$"),
    row(Verb::TakeOver, &["takeover"], ["我来接手", "I'll take over"],
        "^(?:我来|我要|申请)(?:接手|负责|接管)(?:这个任务)?$|^接手$|^(?:i'll |i will |let me )?take (?:it |this )?over$"),
    row(Verb::Ignore, &["ignore"], ["忽略这个话题", "Ignore this topic"], "^忽略(?:这个)?(?:话题|建议)?$|^ignore(?: it| this)?(?: topic| offer)?$"),
    row(Verb::OffersOff, &["offers off"], ["关闭主动建议", "Turn offers off"],
        "^(?:关闭|关掉|停止|不要|别)再?(?:主动)?(?:建议|提议|推荐)了?$|^(?:不要|别)再?主动.{0,4}$|^(?:turn |switch )?(?:(?:offer|suggestion)s off|off (?:offer|suggestion)s)$|^(?:stop|disable|no more) (?:offer|suggest)(?:s|ing|ions)$"),
    row(Verb::OffersOn, &["offers on"], ["开启主动建议", "Turn offers on"],
        "^(?:开启|打开|恢复)(?:主动)?(?:建议|提议|推荐)$|^(?:turn |switch )?(?:(?:offer|suggestion)s on|on (?:offer|suggestion)s)$|^enable (?:offer|suggestion)s$"),
    row(Verb::ApprovalOn, &["approval on"], ["开启提纲确认", "Turn outline approval on"],
        "^(?:开启|打开)[提大]纲(?:确认|审批)$|^(?:turn )?(?:(?:outline )?approval on|on outline approval)$"),
    row(Verb::ApprovalOff, &["approval off"], ["关闭提纲确认", "Turn outline approval off"],
        "^(?:关闭|关掉)[提大]纲(?:确认|审批)$|^(?:turn )?(?:(?:outline )?approval off|off outline approval)$"),
    row(Verb::TemplateOff, &["template off"], ["停用模板", "Stop using the template"],
        r"^(?:停用|关闭|关掉|取消|删除|删掉|移除|清除|去掉|停止使用|(?:以后)?(?:不要?|别)再?使?用)(?:这个|本群的?|群里?的?|我的)?(?:ppt ?)?模[板版]了?$|^(?:恢复|改回|换回|用回)默认的?(?:ppt ?)?(?:模[板版]|主题|样式)$|^(?:stop using|don't use|remove|drop|clear|turn off) (?:the |our |this |my )?(?:group(?:'s)? )?template(?: any ?more)?$|^(?:turn (?:the )?)?template off$"),
    row(Verb::Template, &["template"], ["把这个设为本群模板", "Use this as our template"],
        r"^(?:以后|今后)?的?(?:ppt ?)?[都就]?[把将用拿以]?(?:这[个份]?|它|此|刚才的?|上面的?)?(?:文件| ?pptx? ?)?(?:设置?[为成]?|作为?|[当用]?[做作]为?|当成?|为)(?:本群|这个群|群里?|我们?|咱们|默认|公司)*的?(?: ?ppt ?)?模[板版]$|^(?:以后|今后)?的?(?:ppt ?)?[都就]?(?:使?用|按|套用)(?:这[个份套]?|此)(?: ?ppt ?)?模[板版]$|^(?:use|set|make|save) (?:this|that|it)(?: file| deck| pptx?| one)?(?: as)?(?: the| our| my| this| a)?(?: group(?:'s)?| chat(?:'s)?| default| deck| slide| pptx?)* template(?: from now on| for (?:this|the|our) group)?$"),
    row(Verb::Help, &["help"], ["帮助", "Help"],
        "^(?:帮助|菜单|命令|使用说明|怎么用|你?(?:都|还)?[能会](?:做|干)(?:什么|啥)|你是谁)?$|^(?:help|commands|what can you do|who are you|how do i use you)$"),
];

impl Verb {
    /// It asks a role for work. The request reads the call for itself, so that stays in its words.
    pub fn calls_a_role(self) -> bool {
        matches!(self, Self::Research | Self::Swarm | Self::Debate | Self::Writer)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Command<'a> {
    pub verb: Verb,
    /// What the person wrote, less a slash command or a lead-in such as 补充：.
    pub text: &'a str,
    /// `None` for a bare slash command, which is the same in every language.
    pub language: Option<Language>,
}

const IT: &str = "(?: ?(?:这个|这份|那个|刚才的)?(?:任务|ppt|文档|方案|纪要|报告|流程图|图|画布|白板|演示文稿|幻灯片)| it| that| this| (?:the|this|my) [a-z]+)";

static WORDS: LazyLock<Vec<(Verb, Regex)>> = LazyLock::new(|| {
    let rows = TABLE.iter().filter(|row| !row.words.is_empty());
    let mut words: Vec<_> =
        rows.map(|row| (row.verb, pattern(&row.words.replace("<it>", IT)))).collect();
    // Its words can stand anywhere in a request, so it yields to the commands that are whole.
    // A role's call yields to it in turn, since the request still hears the call.
    words.sort_by_key(|(verb, _)| (verb.calls_a_role(), *verb == Verb::Plan));
    words
});
static COURTESIES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "^(?:请问?|麻烦你?|帮我|那|好的?,|ok,|please |pls |[ ,])+|(?:吧|啊|呀|哈|谢谢|please|thanks|[ ,.?!~。])+$",
    )
});
static GREETING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "^(?:你好|您好|嗨|哈[喽啰]|在吗|在不在|早|早安|(?:早上|上午|下午|晚上)好|hi|hello|hey|good (?:morning|afternoon|evening))(?: there)?$",
    )
});
static YES: LazyLock<Regex> = LazyLock::new(|| {
    pattern("^(?:好[的啊呀]?|可以|行|要|需要|嗯+|ok(?:ay)?|yes|yeah|yep|sure|do it)$")
});
static THANKS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:谢|多谢|感谢|辛苦|收到|thank|thx|(?:great|nice)(?-u:\b))|不错|很好|收到了|looks? (?:good|fine|great)",
    )
});
/// 整理得不错 has a verb of making, and asks for nothing.
static REMARK: LazyLock<Regex> =
    LazyLock::new(|| pattern("(?:整理|总结|生成|[做写画])[得的](?:不|很|真|挺|好|太|蛮|还|有点)"));
/// Questions about a deliverable name it too.
static ASKS_AFTER: LazyLock<Regex> = LazyLock::new(|| {
    pattern("^(?:where|is |did )|好了[吗没]|在哪|怎么样|打不开|can't open|cannot open")
});
/// An order in the form of a question.
static POLITELY: LazyLock<Regex> = LazyLock::new(|| {
    pattern("^(?:能不能|能否|能|可不可以|可以|can |could |would |will |how about )|帮[我忙]|给我")
});
static MAKING: LazyLock<Regex> = LazyLock::new(|| pattern(MAKE));
const MAKE: &str = r"[做写画转变弄]成|[做写画出来] ?(?:一?[个份下]|ppt|文档|方案|纪要|流程图)|整理|总结|汇总|梳理|归纳|生成|(?-u:\b)(?:make|draw|write|turn (?:this|it|that)|create|summari[sz]e)(?-u:\b)";

fn after_chars(text: &str, chars: usize) -> &str {
    let rest = text.char_indices().nth(chars).map_or("", |(at, _)| &text[at..]);
    rest.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, ':' | '：'))
}

impl<'a> Command<'a> {
    /// `text` is without the bot's mention. A message that is not `addressed` to the bot, by a
    /// mention, a reply or in private, needs a slash. `None` is an ordinary message.
    pub fn parse(text: &'a str, addressed: bool) -> Option<Self> {
        let text = text.trim();
        let slashed = text.starts_with(['/', '／']);
        if let Some(found) = (slashed || addressed).then(|| personal_command::find(text)).flatten()
        {
            return Some(Self {
                verb: Verb::Personal(found.verb),
                text,
                language: found.language(),
            });
        }
        if slashed {
            // Another bot in the group may own a command that we do not know.
            let unknown = Self { verb: Verb::Unknown, text, language: None };
            return Self::slashed(text).or(addressed.then_some(unknown));
        }
        addressed.then(|| Self::worded(text))
    }

    /// A reply to one of the bot's messages is often meant for the people around it, so only a clear
    /// command counts.
    pub fn in_reply(text: &'a str) -> Option<Self> {
        static ORDERS: LazyLock<Regex> = LazyLock::new(|| {
            pattern(&format!(
                "^(?:请|麻烦|帮我|再|据此|把[^,]{{0,20}}|please |can you |could you |now |also )*(?:{MAKE})"
            ))
        });
        let command = Self::parse(text, true)?;
        let clear = match command.verb {
            Verb::WriteUp | Verb::Plan => {
                ORDERS.is_match(request::own_words(&excerpt(command.text, ASK_CHARS)).trim())
            }
            Verb::Personal(
                personal_command::Verb::Why
                | personal_command::Verb::Draft
                | personal_command::Verb::Remind,
            ) => false,
            verb if verb.calls_a_role() => request::calls_a_role(command.text),
            verb => !matches!(verb, Verb::Greet | Verb::Thank | Verb::Ask | Verb::Unknown),
        };
        clear.then_some(command)
    }

    /// Whether code can be sure of it. Anything else goes to the model, if there is one. `whole` is
    /// all that was typed.
    pub fn is_exact(&self, whole: &str, private: bool) -> bool {
        whole.starts_with(['/', '／'])
            || match self.verb {
                Verb::Ask | Verb::WriteUp | Verb::Plan | Verb::Revise | Verb::Unknown => false,
                Verb::Status => whole.len() <= 9 || whole.starts_with("进度"),
                Verb::Thank => whole.len() <= 21,
                // Rules would miss a time such as "three days before the launch".
                Verb::Personal(personal_command::Verb::Remind) => false,
                // In a group it may be meant for the group.
                Verb::Personal(
                    personal_command::Verb::Report | personal_command::Verb::Overdue,
                ) => private,
                verb if verb.calls_a_role() => request::calls_a_role(whole),
                _ => true,
            }
    }

    fn new(verb: Verb, text: &'a str) -> Self {
        let plain = request::own_words(text);
        let wordless = plain.trim().is_empty() || request::is_bare_call(text);
        let language = (!wordless).then(|| Language::of(&without_call(&plain).replace("ppt", "")));
        Self { verb, text, language }
    }

    fn slashed(whole: &'a str) -> Option<Self> {
        let text = after_chars(whole, 1);
        let start: String = text.chars().take(20).map(|c| narrow(c).to_ascii_lowercase()).collect();
        let begins = |slash: &&&str| {
            start.strip_prefix(**slash).is_some_and(|rest| {
                !rest.starts_with(|c: char| c.is_ascii_alphanumeric() || "/_-".contains(c))
            })
        };
        let (row, slash) =
            TABLE.iter().find_map(|row| Some((row, row.slashes.iter().find(begins)?)))?;
        let text = after_chars(text, slash.len());
        let verb = if matches!(row.verb, Verb::WriteUp | Verb::Ask) && text.is_empty() {
            Verb::Help
        } else {
            row.verb
        };
        Some(Self::new(verb, if verb.calls_a_role() { whole } else { text }))
    }

    fn worded(text: &'a str) -> Self {
        let plain =
            request::own_words(&excerpt(request::split(text).0, ASK_CHARS)).replace('’', "'");
        let bare = COURTESIES.replace_all(&plain, "");
        // Marks and laughter are no call for help, though a bare mention is.
        let listed = WORDS.iter().find(|(_, words)| words.is_match(&bare));
        let remarks = REMARK.is_match(&plain);
        let asking = REMARK.replace_all(&plain, "");
        let comments = !MAKING.is_match(&asking);
        let verb = match listed.filter(|_| !bare.is_empty() || plain.is_empty()) {
            Some((Verb::Add, _)) => {
                let lead_in =
                    text.find([':', '：', ',', '，', '\n']).map_or(text, |at| &text[at..]);
                return Self { text: after_chars(lead_in, 1), ..Self::new(Verb::Add, text) };
            }
            Some((verb, _)) => *verb,
            None if GREETING.is_match(&bare) => Verb::Greet,
            None if YES.is_match(&bare) => Verb::Yes,
            None if crate::revise::is_instruction(text) => Verb::Revise,
            None if comments && (remarks || THANKS.is_match(&plain)) => Verb::Thank,
            None if request::wants_work(&asking) && comments && ASKS_AFTER.is_match(&plain) => {
                Verb::Status
            }
            None if comments && is_a_question(&plain) && !POLITELY.is_match(&plain) => Verb::Ask,
            None if request::wants_work(&asking) => Verb::WriteUp,
            None => Verb::Unknown,
        };
        Self::new(verb, text)
    }
}
