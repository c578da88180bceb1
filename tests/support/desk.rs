//! Shield, Mentor and the memory, which must go the same way on every back end. Each conversation has
//! people of its own, since what is kept of a person outlasts a group.

use std::sync::atomic::Ordering;

use futures_util::future::join_all;
use sandbox::{Message, Sandbox};
use serde_json::json;

use crate::{Browser, Group, SITE, ScriptedModel};

/// With the sender as a peer in a small group and `@` before the first: P0, P2 and P3.
pub const OUTAGE: &str = "线上支付全挂了，客户在投诉，马上看一下";
pub const NEWS: &str = "下个月的排期表我放到共享盘了，有空看看";
pub const CHATTER: &str = "哈哈哈中午吃火锅吗";

impl Group {
    /// A group whose messages are sent now.
    pub fn of(sandbox: &Sandbox, name: &str, members: &[&str]) -> Self {
        let group = Self::new(sandbox);
        group.time.store(sandbox.tenant().now(), Ordering::Relaxed);
        group.chat(|chat| chat.name = name.to_owned());
        members.iter().for_each(|member| drop(group.member(member)));
        group
    }

    /// A message of the bot's, once it shows these words.
    pub async fn heard(&self, words: &str) -> Message {
        self.bot_message(words, |message| message.shown().contains(words)).await
    }

    /// All that the bot has shown here, once the jobs so far are done.
    pub async fn all_shown(&self) -> String {
        self.transcript().await.iter().map(Message::shown).collect::<Vec<_>>().join("\n")
    }

    /// What the bot answers.
    pub async fn answer(&self, sender: &str, text: &str) -> String {
        self.ask(sender, text).await.shown()
    }
}

/// The addresses of the markdown links in a text.
pub fn links_in(text: &str) -> Vec<&str> {
    text.split("](").skip(1).filter_map(|rest| rest.split(')').next()).collect()
}

/// `time_passes` brings the end of a minute, however that back end does.
pub async fn focus_tells_a_p0_once_and_brings_the_rest_at_its_end(
    sandbox: &Sandbox,
    time_passes: impl AsyncFnOnce(&Group),
) {
    let group = Group::of(sandbox, "支付项目", &["林夏", "高远"]);
    let (elsewhere, desk) = (Group::of(sandbox, "法务", &["高远"]), group.private("林夏"));
    let started = desk.answer("林夏", "专注 1 分钟 写季度方案").await;
    assert!(started.contains("支付项目") && started.contains("不能替你静音"), "{started}");
    assert!(!started.contains("法务"));

    let outage = group.typed("高远", &format!("@林夏 {OUTAGE}"));
    group.remember(outage.clone());
    join_all((0..4).map(|_| sandbox.deliver(&outage))).await;
    group.say("高远", NEWS).await;
    group.say("高远", CHATTER).await;
    elsewhere.say("高远", "合同系统全挂了，马上处理").await;
    let alert = desk.card("紧急 (P0)").await.shown();
    assert!(alert.contains(OUTAGE) && alert.contains("紧急状况") && alert.contains("不会替你发出"));
    assert!(group.transcript().await.is_empty(), "nothing is said in the group");
    assert!(!desk.all_shown().await.contains("排期表"), "that one is held");

    time_passes(&desk).await;
    let recovery = desk.card("专注结束").await.shown();
    for shown in [
        "写季度方案",
        "P0 有 1 条，P1 有 0 条，P2 有 1 条，P3 有 1 条",
        NEWS,
        "委婉",
        "中性",
        "直接",
    ] {
        assert!(recovery.contains(shown), "{shown} in {recovery}");
    }
    let all = desk.all_shown().await;
    assert_eq!((all.matches("紧急 (P0)").count(), all.matches("专注结束").count()), (1, 1));
    assert!(!all.contains("火锅") && !all.contains("合同系统"));
}

/// The records of the last prompt that a task's request brings.
async fn prompt_for(group: &Group, sender: &str, model: &ScriptedModel) -> String {
    let request = group.say(sender, "/pilot 写个方案").await;
    let is_delivery = |card: &Message| {
        card.parent_id.as_ref() == Some(&request.id) && card.colour() == Some("green")
    };
    group.bot_message("a delivery", is_delivery).await;
    model.requests().last().unwrap()["messages"][1]["content"].as_str().unwrap().to_owned()
}

pub async fn a_group_note_changes_the_next_prompt_and_a_user_note_overrides_it(
    sandbox: &Sandbox,
    model: &ScriptedModel,
) {
    let group = Group::of(sandbox, "增长", &["苏晴", "何川"]);
    group.earlier(&[("苏晴", "场地费用是3万元"), ("何川", "彩排日期定在12月3日")]);
    assert!(group.answer("苏晴", "@LarkPilot 记住：语气：庄重正式").await.contains("本群笔记"));
    assert!(group.answer("何川", "@LarkPilot 个人记住：语气：轻松活泼").await.contains("个人笔记"));
    group.private("何川").ask("何川", "记住：我正在悄悄找工作").await;

    let theirs = prompt_for(&group, "苏晴", model).await;
    assert!(theirs.contains("庄重正式") && !theirs.contains("轻松活泼"), "{theirs}");
    let his = prompt_for(&group, "何川", model).await;
    assert!(his.contains("轻松活泼") && !his.contains("庄重正式"), "{his}");
    let shown = group.answer("何川", "@LarkPilot 记忆").await;
    assert!(shown.contains("庄重正式（不生效") && !shown.contains("找工作"), "{shown}");
    assert!(!json!(model.requests()).to_string().contains("找工作"));
}

pub async fn every_line_of_a_weekly_report_opens_its_source(sandbox: &Sandbox, origin: &str) {
    let group = Group::of(sandbox, "结算项目", &["唐宁", "罗一"]);
    let work = [
        "对账接口最近经常超时，客户有投诉",
        "重试逻辑我来写，下周三前给",
        "今天排查了连接池的配置",
        "对账耗时从40秒降到了6秒",
    ];
    for text in work {
        group.say("唐宁", text).await;
        group.say("罗一", "发票模块已经上线了").await;
    }
    for idle in [CHATTER, "年底的销售目标定了没", "下周团建大家想去哪"] {
        group.say("唐宁", idle).await;
    }
    assert!(group.answer("唐宁", "@LarkPilot 写周报").await.contains("单聊"));

    let report = group.private("唐宁").card("周报（草稿）").await.shown();
    assert!(report.contains("都是原话") && !report.contains("发票") && !report.contains("火锅"));
    let lines: Vec<_> = report.lines().filter(|line| line.starts_with('·')).collect();
    assert_eq!(lines.len(), work.len(), "{report}");
    let owner = Browser::logged_in(origin, sandbox, "唐宁").await;
    let stranger = Browser::logged_in(origin, sandbox, "局外人").await;
    for (line, said) in lines.into_iter().zip(work) {
        let path = links_in(line)[0].replace(&format!("{SITE}/#/source/"), "/api/sources/");
        let source = owner.json(&path).await;
        let mut messages = source["messages"].as_array().unwrap().iter();
        let cited = messages.find(|message| message["cited"] == true).unwrap();
        assert!(line.contains(said) && cited["text"] == said, "{line} opens {cited}");
        assert_eq!(stranger.get(&path).await.status(), 404);
    }
}

/// `everything` gives all that the store and the blobs hold, as text.
pub async fn after_deletion_none_of_their_text_is_stored(
    sandbox: &Sandbox,
    origin: &str,
    everything: impl AsyncFn() -> String,
) {
    let group = Group::of(sandbox, "年会", &["韩梅", "孟舟"]);
    let (desk, other) = (group.private("韩梅"), group.private("孟舟"));
    let theirs =
        ["琥珀厅", "鲸落", "青鸾", "玳瑁", "朱鹮", "琉璃", "珊瑚", "麒麟", "翡翠", "凤凰", "貔貅"];
    other.ask("孟舟", "专注开").await;
    other.ask("孟舟", "记住：署名用白鹭").await;
    group.say("孟舟", "彩排日期定在12月3日，在梧桐厅").await;
    group.say("韩梅", "琥珀厅的场地费用是3万元").await;
    group.say("韩梅", "@孟舟 鲸落系统全挂了，客户在投诉，马上看一下").await;
    other.card("鲸落").await;
    group.ask("韩梅", "@LarkPilot 记住：主题色用青鸾蓝").await;
    group.ask("韩梅", "@LarkPilot 导入文档：玳瑁手册\n入场要带工牌。").await;
    for order in [
        "专注 90 分钟 写朱鹮计划",
        "记住：署名用琉璃",
        "导入文档：珊瑚笔记\n这是我自己的备忘。",
        "帮我看老板：麒麟项目要延期了",
        "任务确认：把翡翠方案弄一下",
        "明天下午3点提醒我给凤凰打电话",
    ] {
        desk.ask("韩梅", order).await;
    }
    group.say("孟舟", "/pilot 写个方案").await;
    group.delivered().await;
    let request = group.say("韩梅", "/pilot 做一份貔貅PPT").await;
    let is_hers = |card: &Message| {
        card.parent_id.as_ref() == Some(&request.id) && card.colour() == Some("green")
    };
    group.bot_message("her deck", is_hers).await;
    let browser = Browser::logged_in(origin, sandbox, "韩梅").await;

    let asked = desk.ask("韩梅", "删除我的数据").await;
    let before = everything().await;
    assert!(theirs.iter().all(|words| before.contains(words)), "asking deletes nothing");
    desk.click("韩梅", &asked, "确认删除").await;
    let done = desk.heard("已删除你的数据").await.shown();
    assert!(done.contains("你的 1 个任务") && done.contains("留在飞书里"), "{done}");
    group.heard("这个任务用到了对方的话").await;
    group.transcript().await;

    let after = everything().await;
    let left: Vec<_> = theirs.iter().filter(|words| after.contains(*words)).collect();
    assert!(left.is_empty(), "{left:?}");
    assert!(after.contains("梧桐厅") && after.contains("白鹭"), "what others said stays");
    let task = format!("/api/tasks/{}", app::store::task_id(&request.id));
    assert!(browser.get(&task).await.status().is_client_error());
}
