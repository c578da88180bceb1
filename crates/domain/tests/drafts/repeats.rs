//! Figures that look alike, and are not the same fact.

use jiff::civil::date;
use larkpilot_domain::chat::Message;
use larkpilot_domain::draft::{Checked, Corpus, Draft, Manuscript, Reading};
use larkpilot_domain::edit::{Edit, Op};
use larkpilot_domain::facts::Source;
use larkpilot_domain::request::Request;
use larkpilot_domain::review::Fault;
use larkpilot_domain::revise::Reviser;

use crate::{frame, words};

const TALK: [&str; 15] = [
    "备用金留15万，联调5月12日结束，5月15日切仓",
    "输送线原来说4月16日好",
    "WMS 4月16日开发完，联调得等输送线",
    "输送线改到4月30日，涨的6万从备用金出",
    "一次性搬，停发3天",
    "Tickets: Oct 4,100, Mar 6,800. First response: Oct 3.1, Mar 9.2",
    "不良率：2点5%，3点19%，5点71%，3点20分停线",
    "到店温度合格率1月98%",
    "顺达去年合格率98%",
    "设备240万，预备费按5%算25万，一起要525万",
    "场地费50万，停电4天，培训4天",
    "场地费改成60万，运费5万，停电改5天，培训改6天",
    "明天下午3点30万达广场集合，发布会定在Nov 22,300人参加",
    "21:40跳机，02:14才发现",
    "买12台，每台4.8万，连安装一起61万",
];
const READING: &str = "date | 输送线完工 | 4月16日 | m2 | replaced
date | 输送线完工 | 4月30日 | m4
amount | 备用金 | 15万 | m1 | replaced
decision | 备用金 | 出6万 | m4
amount | 场地费 | 50万 | m11 | replaced
amount | 场地费 | 60万 | m12
metric | 停电时间 | 4天 | m11 | replaced
metric | 停电时间 | 5天 | m12
metric | 培训时长 | 4天 | m11 | replaced
metric | 培训时长 | 6天 | m12";

fn check(markdown: &str) -> Checked {
    let message = |(text, number): (&&str, i8)| Message {
        id: format!("om_{number}"),
        sender: "宋佳".into(),
        time: Some(date(2027, 3, 2).at(9, number, 0, 0)),
        text: (*text).into(),
        reply_to: None,
    };
    let corpus = Corpus::new(&TALK.iter().zip(1..).map(message).collect::<Vec<_>>(), &[]);
    let brief = Reading::of(READING, &corpus).unwrap().brief;
    Manuscript::new(&[Draft::new(markdown)]).check(&corpus, &brief, &frame())
}

fn faults(markdown: &str) -> Vec<Fault> {
    check(markdown).problems.iter().map(|problem| problem.fault).collect()
}

/// The instruction gives the value of the first edit, and an editor has worked out the rest.
fn revised(markdown: &str, edits: &[(Op, &str, &str)]) -> String {
    let Checked { brief, content, .. } = check(markdown);
    let id = |shown: &str| brief.listed().find(|fact| fact.shown() == shown).unwrap().id.clone();
    let said = Source {
        message_id: "instruction-1".into(),
        quote: format!("改成{}", edits[0].2),
        ..Source::default()
    };
    let edits: Vec<_> =
        edits.iter().map(|(op, old, text)| Edit::new(*op, &id(old), text)).collect();
    let request = Request::parse("方案");
    let mut work = Reviser { brief, content, request, by_rules: None, notices: Vec::new() };
    assert_eq!(work.apply(&edits, &said), 0);
    words(&work.brief, &work.content)
}

#[test]
fn a_repeat_with_no_link_is_tied_to_the_fact_that_it_speaks_of() {
    let Checked { brief, content, .. } = check(
        r#"## 排期 {table}
| 任务 | 说明 | 负责人 |
|-|-|-|
| 搬迁 | 停发[3天](m5) | 宋佳 |
> 结束后距切仓只有[3天](m1 "2027-05-15-2027-05-12")。

## 待定 {decisions}
| 时间 | 事项 | 负责人 |
|-|-|-|
| 本周 | 测算 | 宋佳 |
- 方式 | 一次搬完 | 权衡停发3天的罚款"#,
    );
    let repeat = &content.deck.unwrap().slides[1].aside[0].detail;
    let fact = brief.fact(repeat.facts().next().unwrap()).unwrap();
    assert_eq!((&*fact.sources[0].message_id, &fact.formula), ("om_5", &None));
}

#[test]
fn another_things_date_is_not_taken_for_the_one_that_was_replaced() {
    assert_eq!(faults("系统开发到[4月16日](m3)。"), []);
    assert_eq!(faults("输送线[4月16日](m3)完工。"), [Fault::Replaced]);
}

#[test]
fn an_old_value_and_its_step_give_the_new_one() {
    assert_eq!(faults(r#"备用金只剩[9万](m1,m4 "15-6")。"#), []);
    assert_eq!(faults(r#"两个仓共[30万](m1,m4 "15*2")。"#), [Fault::Replaced]);
    assert_eq!(faults(r#"连运费共[55万](m11,m12 "50+5")。"#), [Fault::Replaced]);
}

#[test]
fn a_months_figure_is_no_date() {
    assert_eq!(
        faults(
            r#"Tickets are up [66%](m6 "6800/4100-1"), and replies take [6.1](m6 "9.2-3.1") more."#
        ),
        []
    );
}

#[test]
fn a_cell_that_is_cut_is_named_by_its_row() {
    let Checked { problems, .. } = check("| 项目 | 金额 |\n|-|-|\n| 招聘 | [77万](m1) |");
    assert_eq!(problems[0].sentence, "招聘 · 77万");
}

#[test]
fn an_hours_figure_is_not_its_minutes() {
    assert_eq!(faults("[3点](m7)升到[19%](m7)，[5点](m7)到[71%](m7)，[3点20分](m7)停线。"), []);
}

#[test]
fn an_equal_share_of_another_thing_is_a_fact_of_its_own() {
    let Checked { brief, .. } = check("到店温度合格率是[98%](m8)。顺达去年合格率[98%](m9)。");
    assert_eq!(brief.facts.iter().filter(|fact| fact.shown() == "98%").count(), 2);
}

#[test]
fn a_reserve_moves_by_its_share_and_the_total_by_both() {
    let draft = "设备[240万](m10)，预备费按[5%](m10)是[25万](m10)，一起要[525万](m10)。";
    let edits = [
        (Op::Value, "240万", "224万"),
        (Op::Lower, "25万", "0.8万"),
        (Op::Lower, "525万", "16.8万"),
    ];
    assert_eq!(revised(draft, &edits), "设备224万，预备费按5%是24.2万，一起要508.2万。");
}

#[test]
fn a_total_moves_by_its_price_times_its_count() {
    let draft = "[12台](m15)，每台[4.8万](m15)，连安装[61万](m15)。";
    let edits = [(Op::Value, "4.8万", "4.6万"), (Op::Lower, "61万", "2.4万")];
    assert_eq!(revised(draft, &edits), "12台，每台4.6万，连安装58.6万。");
}

#[test]
fn a_span_may_cross_midnight_and_a_festival_is_no_count() {
    assert_eq!(faults(r#"双十一所在的那晚，过了[274分钟](m14 "02:14+24*60-21:40")才发现。"#), []);
}

#[test]
fn a_repeat_that_could_be_of_two_replaced_values_is_cut() {
    assert_eq!(faults("仓库要关门4天。"), [Fault::Replaced]);
}

#[test]
fn a_time_or_a_day_keeps_its_digits_whatever_follows() {
    assert_eq!(faults("[15:30](m13)集合，发布会在[11月22日](m13)。"), []);
}
