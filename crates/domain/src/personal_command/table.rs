//! The part of the command table that is not about a task.

use std::sync::LazyLock;

use regex::Regex;

use crate::language::patterns::pattern;
use crate::language::words::is_function_word;
use crate::language::{Language, folded, is_han, narrow};
use crate::link::without_links;
use crate::request::wants_work;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Focus,
    FocusOff,
    FocusStatus,
    Whitelist,
    Unlist,
    People,
    Role,
    Digest,
    Why,
    Buzz,
    Push,
    Calendar,
    Draft,
    Clarify,
    Report,
    Onboard,
    Growth,
    Remind,
    Schedules,
    Unschedule,
    Overdue,
    Remember,
    Forget,
    Context,
    Workspace,
    Import,
    Search,
    Documents,
    Discard,
    Skills,
    EditSkill,
    DropSkill,
    Erase,
    Do,
    Approvals,
    Toolbox,
    Model,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HelpGroup {
    Focus,
    Drafts,
    Memory,
    Tools,
}

pub struct Row {
    pub verb: Verb,
    pub group: HelpGroup,
    pub slash: &'static str,
    /// In plain words, in Chinese and in English.
    pub examples: [&'static str; 2],
    /// Matches the start of the folded words. What follows the match, or begins at `<rest>`, is the
    /// command's own text. `<.>` is the end of the message, and `<:>` a colon, a line break or the end.
    /// `<names>` is one or more people in plain words.
    words: &'static str,
}

const fn row(
    group: HelpGroup,
    verb: Verb,
    slash: &'static str,
    examples: [&'static str; 2],
    words: &'static str,
) -> Row {
    Row { verb, group, slash, examples, words }
}

#[rustfmt::skip]
pub const TABLE: &[Row] = {
    use HelpGroup::{Memory, Drafts, Tools, Focus};
    &[
    row(Focus, Verb::Focus, "focus", ["专注 90 分钟 写方案", "Focus for 90 minutes on the plan"],
        r"(?:开启|开始|进入|打开|我要|我想|start |enter |turn on |i (?:need|want|have) to |let me )?(?:专注(?:模式)?|勿扰模式|focus(?: mode)?) ?(?:(?:开启?|开始|on)?<.>|(?:开启?|开始)? ?(?:for )?<rest>(?:[:,]|-?\d|[半一二两三四五六七八九十百]+个?半?[分小钟天]|(?:an?|half an) hour))|专注开 "),
    row(Focus, Verb::FocusOff, "focus off", ["专注关", "End focus"],
        "(?:(?:关闭|关掉|结束|退出|停止|取消)专注(?:模式)?|专注(?:模式)? ?(?:关闭?|结束)|(?:end|stop|exit|leave|turn off) focus(?:ing| mode)?|focus(?: mode)? off)<.>"),
    row(Focus, Verb::FocusStatus, "focus status", ["状态", "Focus status"],
        "(?:(?:查看|我的|当前|专注)*状态|还剩多[久少](?:时间|分钟)?|focus status|am i in focus)<.>"),
    row(Focus, Verb::People, "whitelist list", ["白名单列表", "Show my whitelist"],
        "(?:(?:查看|我的)*白名单(?:列表|有谁)?|(?:(?:show|list) )?(?:my |the )?whitelist(?: list)?)<.>"),
    row(Focus, Verb::Unlist, "whitelist remove", ["移除白名单 @某人", "Remove @someone from my whitelist"],
        "(?:移除|移出|删除|取消)白名单|白名单 ?(?:移除|删除)|把 ?@.{1,80}移[出除]白名单<.>|[把将] ?<rest><names> ?(?:移[出除]白名单|从白名单[里中]?(?:移[出除]|删[掉除]|去掉))<.>|从白名单[里中]?(?:移[出除]|删[掉除]|去掉)|unwhitelist |whitelist (?:remove|delete) |(?:remove|delete|drop|take) <rest>(?:@.{1,80}|<names>) (?:from|off) (?:of )?(?:my |the )?whitelist<.>"),
    row(Focus, Verb::Whitelist, "whitelist", ["白名单 @某人", "Whitelist @someone"],
        "(?:添加|加入|加)?白名单(?: ?添加)?(?:[ :]|<rest>@)|把 ?@.{1,80}加[入到进]?白名单<.>|(?:[把将] ?<rest><names> ?(?:添?加|放)[入到进]?|添?加 ?<rest><names> ?[到进入])(?:我的)?白名单[里中]?<.>|whitelist @|whitelist(?: add)?:? <rest><names><.>|(?:add|put) <rest>(?:@.{1,80}|<names>) (?:to|on) (?:my |the )?whitelist<.>"),
    row(Focus, Verb::Role, "role", ["我的上级 @某人", "My manager is @someone"],
        "我的(?:上级|老板|领导|客户|重要联系人|同事)是?[ :]*(?:@|$)|我的(?:上级|老板|领导)是[^,]{2,4}<.>|我的(?:上级|老板|领导|客户|重要联系人|同事)是[ :]*<rest><names><.>|my (?:manager|boss|client|customer|vip|peer|colleague)(?:(?: is)?[ :]*@|(?: is|:) <rest><names><.>)"),
    row(Focus, Verb::Digest, "digest", ["日报", "Daily digest"],
        "(?:(?:查看|今日|今天的?|专注|消息)*(?:日报|摘要)|(?:daily |today's )?digest)<.>"),
    row(Focus, Verb::Why, "why", ["为什么", "Why?"], "(?:为什么|为啥|why)(?:<.>|<:>)"),
    row(Focus, Verb::Buzz, "buzz", ["开启加急", "Turn buzz on"],
        "(?:(?:开启|打开|关闭|关掉)加急|加急[开关]|(?:turn )?buzz o(?:n|ff))<.>"),
    row(Focus, Verb::Push, "push", ["推送到 https://…", "Push to https://…"],
        "(?:推送到|推送地址|push to)[ :]*<rest>(?:http|[!-~]*$)|(?:(?:关闭|关掉|取消)推送|(?:turn )?push off)<.>"),
    row(Focus, Verb::Calendar, "calendar", ["开启日历专注", "Turn calendar focus on"],
        "(?:(?:开启|打开|关闭|关掉)日[历程]专注|日[历程]专注[开关]|(?:turn )?calendar focus o(?:n|ff))<.>"),
    row(Drafts, Verb::Draft, "draft", ["帮我看老板：…", "Check this for my boss: …"],
        "(?:看看|看一?下|润色(?:一?下)?)(?:这[句段]话|这条消息)?(?:怎么[说回改写])? ?[:\n]|看(?:看|一?下)?(?:发?给)?(?:老板|上级|领导|同事|下属)的?<:>|(?:check|review|polish) (?:this|my)(?: message| draft)?(?: (?:for|to) (?:my|a) (?:boss|manager|colleague|peer|report))? ?[:\n]"),
    row(Drafts, Verb::Clarify, "clarify", ["任务确认：…", "Clarify: …"],
        "(?:任务确认|任务澄清|澄清任务|clarify(?: this| the)?(?: task)?)<:>|确认任务 ?:"),
    row(Drafts, Verb::Report, "report", ["写周报", "Write my weekly report"],
        "(?:(?:写|生成|出)(?:一?[个份下])?(?:我的|本周的?|这周的?|本月的?|今天的?|上周的?|上个?月的?)*[日周月]报|(?:我的|上周|上个?月)?[周月]报|(?:write |draft )?(?:my )?(?:daily|weekly|monthly) report(?: for last (?:week|month))?)<.>"),
    row(Drafts, Verb::Onboard, "onboard", ["开启新人模式", "Start onboarding"],
        "(?:(?:开启|打开|进入)?新人模式|(?:start )?onboarding|i'm new here)<.>"),
    row(Drafts, Verb::Growth, "growth", ["成长档案", "My growth record"],
        "(?:(?:生成|查看|我的)*成长(?:档案|记录)|(?:show )?(?:my )?growth record)<.>"),
    row(Drafts, Verb::Schedules, "schedules", ["定时列表", "My schedules"],
        "(?:(?:查看|我的)*(?:定时|提醒)(?:任务)?列表|我的(?:定时(?:任务)?|提醒)|(?:list |show )?(?:my )?(?:schedules|reminders))<.>"),
    row(Drafts, Verb::Unschedule, "unschedule", ["取消定时 1", "Cancel schedule 1"],
        "(?:取消|删除)(?:定时(?:任务)?|提醒)|(?:cancel|delete|remove) (?:schedule|reminder)"),
    row(Drafts, Verb::Remind, "remind", ["每周五 17:00 写周报", "Remind me tomorrow at 9am to call Li"],
        "<rest>(?:提醒我|remind me |[^,\n]{1,24}提醒我|(?:定时)?(?:每个?(?:天|日|工作日|周|星期|月)|(?:every|each) )[^\n]{0,30}(?:[日周月]报|逾期(?:事项|任务|提醒)?|report|digest|overdue(?: actions)?|remind me[^\n]*)<.>)"),
    row(Drafts, Verb::Overdue, "overdue", ["逾期事项", "What is overdue?"],
        "(?:(?:查看|我的)*逾期(?:事项|任务|待办)?|what(?:'s| is) overdue|(?:my )?overdue(?: actions)?)<.>"),
    row(Memory, Verb::Remember, "remember", ["记住：金额一律用万元", "Remember: amounts are in USD"],
        "(?:全?公司|企业|工作区|部门|本群|群|个人|本次|这次)?(?:记住|记一下)(?:我的?)? ?[:,\n]|(?:企业|工作区|部门|本群|群|个人|会话)(?:记忆|笔记) ?:|remember(?: for (?:the |this |my )?(?:company|enterprise|workspace|department|group|me|now|session))? ?[:\n]|记住<rest>(?:我[^们]|以后)|remember that "),
    row(Memory, Verb::Forget, "forget", ["忘记：万元", "Forget: USD"], "(?:忘记|忘掉|删除记忆|forget)<:>|删除记忆 "),
    row(Memory, Verb::Context, "context", ["记忆", "What do you remember?"],
        "(?:(?:查看|我的|本群的?)*记忆|你记得什么|what do you remember|(?:show )?(?:my )?(?:memory|context))<.>"),
    row(Memory, Verb::Workspace, "workspace", ["加入工作区：增长", "Join workspace: Growth"],
        "(?:本群)?加入工作区|退出工作区<.>|join workspace|leave (?:the )?workspace<.>"),
    row(Memory, Verb::Import, "import", ["导入文档：…", "Import document: …"],
        "(?:导入 ?(?:文档|wiki|知识库?|文件)|加入知识库|import (?:this|(?:the )?(?:document|doc|wiki|file)))(?:<:>| ?<rest>http)"),
    row(Memory, Verb::Documents, "knowledge list", ["知识库列表", "List knowledge"],
        "(?:(?:查看|我的)*知识库(?:列表)?|(?:list|show) (?:the |my )?knowledge(?: base)?)<.>"),
    row(Memory, Verb::Discard, "knowledge delete", ["删除知识：报销制度", "Delete knowledge: expenses"],
        "(?:删除知识库?(?:文档)?|delete knowledge)(?:<:>| )|删除文档 ?:"),
    row(Memory, Verb::Search, "knowledge", ["查询知识：报销上限", "Search knowledge: expense limit"],
        "(?:(?:查询|搜索|查)(?:知识库?|记忆)|search (?:the )?(?:knowledge(?: base)?|memory))(?:<:>| )"),
    row(Memory, Verb::EditSkill, "skills edit", ["修改技能 1 …", "Edit skill 1 …"], "(?:修改|编辑)技能 ?<rest>\\d|edit skill <rest>\\d"),
    row(Memory, Verb::DropSkill, "skills delete", ["删除技能 1", "Delete skill 1"], "删除技能 ?<rest>(?:\\d|$)|(?:delete|remove) skill ?<rest>(?:\\d|$)"),
    row(Memory, Verb::Skills, "skills", ["技能列表", "List skills"],
        "(?:(?:查看|我的)*技能(?:列表)?|(?:list |show )?(?:my )?skills)<.>"),
    row(Memory, Verb::Erase, "erase", ["删除我的数据", "Delete my data"],
        "(?:(?:删除|清除|清空|删掉)我的(?:所有|全部)?数据|(?:delete|erase) (?:all )?my data)<.>"),
    row(Tools, Verb::Do, "do", ["用工具：按地区汇总销售额", "Use tools: total sales by region"], "(?:使?用工具|use tools)<:>"),
    row(Tools, Verb::Approvals, "approvals", ["待审批", "My approvals"],
        "(?:(?:查看|我的)*(?:待审批|待批准|审批列表)|我的审批|(?:list |show )?(?:my |pending )*approvals)<.>"),
    row(Tools, Verb::Toolbox, "mcp", ["工具列表", "List tools"], "(?:(?:查看)?工具列表|有哪些工具|(?:list |show )?(?:the )?tools)<.>"),
    row(Tools, Verb::Model, "model", ["切换模型 kimi", "Switch model to kimi"],
        "(?:切换|换|使用)模型[到为成]?|(?:当前|查看)模型<.>|模型列表<.>|(?:switch|change) (?:the )?model(?: to)?(?: |<.>)|which model<.>"),
    ]
};

const NAMES: &str = "<name>(?:(?:,? and |, ?| & | ?[、和] ?)<name>)*";
const NAME: &str = r"(?:[一-龥]{2,4}|[a-zà-ÿ][a-zà-ÿ'-]*(?: [a-zà-ÿ][a-zà-ÿ'-]*)?)";

/// No command's words are longer.
const READ_CHARS: usize = 300;

/// A command, cut where its own text begins.
pub(crate) struct Found<'a> {
    pub verb: Verb,
    /// The words that named it, folded. Empty for a slash command.
    pub head: String,
    pub rest: &'a str,
}

impl Found<'_> {
    /// As in "My manager is away" and "Whitelist policy doc".
    fn takes_words_for_a_name(&self) -> bool {
        let plain = matches!(self.verb, Verb::Whitelist | Verb::Role)
            && self.head.is_ascii()
            && !self.head.contains('@');
        let first = self.rest.split([' ', '.', ',']).next().unwrap_or_default();
        let is_common = first.starts_with(char::is_lowercase)
            && (is_function_word(first) || self.verb == Verb::Role && first.ends_with("ing"));
        plain && (is_common || wants_work(&folded(self.rest)))
    }

    /// `None` for a slash with a word or two, as in `/buzz on`, which is the same in every language.
    pub fn language(&self) -> Option<Language> {
        let own = |text: &str| without_links(text).split('@').next().unwrap_or_default().to_owned();
        let (head, rest) = (own(&self.head), own(self.rest));
        let words = if head.contains(char::is_alphabetic) { head } else { rest };
        let is_telling =
            !self.head.is_empty() || words.contains(is_han) || words.split_whitespace().count() > 2;
        is_telling.then(|| Language::of(&words))
    }
}

static WORDS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let compile = |row: &Row| {
        let words = row
            .words
            .replace("<names>", &NAMES.replace("<name>", NAME))
            .replace("<.>", "(?:[ ,.?!~。吧啊呀]|谢谢|please)*$")
            .replace("<:>", " ?(?:[:\n]|[.。]?$)");
        // A row can have several such marks, and a group's name must be unique.
        let words = words.replace("<rest>", "()");
        pattern(&format!("^(?:请|麻烦你?|帮我|please |[ ,])*?(?:{words})"))
    };
    TABLE.iter().map(compile).collect()
});

pub(crate) fn find(text: &str) -> Option<Found<'_>> {
    let unslashed = text.strip_prefix(['/', '／']);
    let text = unslashed.unwrap_or(text).trim();
    // One character for each, so that a place in it is a place in the text.
    let plain: String = text
        .chars()
        .take(READ_CHARS)
        .map(|c| if c == '’' { '\'' } else { narrow(c).to_ascii_lowercase() })
        .collect();
    let from = |at: usize| {
        let start = text.char_indices().nth(plain[..at].chars().count());
        let rest = start.map_or("", |(at, _)| &text[at..]);
        rest.trim_start_matches(|c: char| c.is_whitespace() || ":：,，".contains(c))
    };
    let named = |row: &&Row| {
        let ends = |rest: &str| {
            !rest.starts_with(|c: char| c.is_ascii_alphanumeric() || "/_-".contains(c))
        };
        unslashed.is_some() && plain.strip_prefix(row.slash).is_some_and(ends)
    };
    if let Some(row) = TABLE.iter().filter(named).max_by_key(|row| row.slash.len()) {
        return Some(Found { verb: row.verb, head: String::new(), rest: from(row.slash.len()) });
    }
    TABLE.iter().zip(&*WORDS).find_map(|(row, words)| {
        let found = words.captures(&plain)?;
        let end = found.iter().skip(1).flatten().next().unwrap_or(found.get_match()).end();
        let found = Found { verb: row.verb, head: found[0].to_owned(), rest: from(end) };
        (!found.takes_words_for_a_name()).then_some(found)
    })
}

/// Whether a command names this person in plain words. Li is not in "whitelist" or in "Lisa".
pub fn names_person(text: &str, name: &str) -> bool {
    let (text, name) = (folded(text), folded(name));
    let is_letter = |c: char| c.is_ascii_alphanumeric();
    let is_whole = |(at, _): (usize, &str)| {
        !(name.starts_with(is_letter) && text[..at].ends_with(is_letter)
            || name.ends_with(is_letter) && text[at + name.len()..].starts_with(is_letter))
    };
    !name.is_empty() && text.match_indices(&name).any(is_whole)
}
