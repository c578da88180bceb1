//! A membership launch in every layout.

use domain::content::{Body, Diagram, DiagramKind, Edge, Layout, Node, NodeShape, Text};
use domain::facts::Kind;
use domain::language::Language;

use super::build::{NO_ITEMS, Sample, flow, item, table, texts};

pub fn sample() -> Sample {
    let mut s = Sample::new(
        Language::Zh,
        "星河会员 2.0",
        "整理自星河会员项目群 10-12 的 20 条消息 · LarkPilot",
    );
    s.content.notices.push("未使用模型：文字摘自群聊原话。".into());
    facts(&mut s);
    deck(&mut s);
    document(&mut s);
    s
}

fn facts(s: &mut Sample) {
    s.figure("当前复购率|18%|李娜|现在月复购率 18%", 18.0, "%");
    s.figure("目标复购率|25%|李娜|目标是月复购率从 18% 提到 25%。", 25.0, "%");
    s.fact(Kind::Date, "上线日期|11月15日|李娜|上线先定 11月15日。");
    s.fact(Kind::Date, "上线日期|11月22日|陈晨|支付对接延期，改到 11月22日。");
    s.correct("支付对接延期");
    s.figure("预算|80万|赵磊|预算要 80万：投放 50万，积分 20万，研发 10万。", 8e5, "CNY");
    s.figure("预算|60万|财务|预算只能给 60万，等周总定。", 6e5, "CNY");
    s.dispute("会员 2.0 的预算定多少？", "周总");
    s.figure("投放|50万|赵磊|投放 50万", 5e5, "CNY");
    s.figure("积分|20万|赵磊|积分 20万", 2e5, "CNY");
    s.figure("研发|10万|赵磊|研发 10万", 1e5, "CNY");
    s.fact(Kind::Date, "埋点方案交付|10月30日|陈晨|10月30日前出埋点方案");
    s.fact(Kind::Action, "埋点方案|埋点方案|陈晨|埋点方案我来出 👍").due = Some("f10".into());
    s.fact(Kind::Action, "积分商城|积分商城|李娜|我负责积分商城");
    s.fact(Kind::Action, "投放|投放|王喆|投放我来");
    s.fact(Kind::Process, "积分闭环|下单→召回|李娜|链路：下单→发积分→积分商城兑换→召回推送。")
        .flow = flow(
        "下单|发积分|积分商城兑换|召回推送",
        &[(0, 1, ""), (1, 2, ""), (2, 3, ""), (3, 0, "再次下单")],
    );
    s.fact(Kind::Process, "退款流程|退款|陈晨|退款先看是否发货，超过500元要主管审批").flow = flow(
        "用户申请退款|是否已发货？|仓库确认收到退货|金额超过500元？|主管审批|财务打款|通知用户",
        &[
            (0, 1, ""),
            (1, 2, "是"),
            (1, 3, "否"),
            (2, 3, ""),
            (3, 4, "是"),
            (3, 5, "否"),
            (4, 5, "通过"),
            (4, 0, "驳回"),
            (5, 6, ""),
        ],
    );
}

fn deck(s: &mut Sample) {
    let (goals, plan, open) = ("目标与节奏", "方案与分工", "待决事项");
    let key_facts = ["月复购率目标|{f1} → {f2}", "上线日期|{f4}", "预算|{f5} 或 {f6}"];
    s.slide(
        Layout::Cover,
        "项目评审",
        "星河会员 2.0",
        "|目标与上线日期已定，预算待周总拍板",
        &key_facts,
    );
    let findings = [
        "目标|月复购率从 {f1} 提到 {f2}|以积分兑换和召回推送带动复购|f2",
        "上线|{f4}上线|支付对接延期，原定 {f3.was}|f4",
        "分工|三项工作各有负责人|李娜管积分商城，王喆管投放，陈晨出埋点方案|f11 f12 f13",
        "预算|{f5}还是 {f6}，尚无结论|赵磊提出 {f5}，财务主张 {f6}|f5 f6",
    ];
    let ask = "需要的决定|请周总确定预算|赵磊与财务意见不一，两种说法都予以保留。|f5 f6";
    s.slide(Layout::Summary, "摘要", "目标、日期与分工已定，只差预算拍板", ask, &findings);
    let figures = [
        "月复购率目标|||f2 f1",
        "上线日期||原定 {f3.was}，因支付对接延期|f4",
        "预算||赵磊与财务意见不一，待周总拍板|f5 f6",
    ];
    s.slide(Layout::Figures, goals, "月复购率要提到 {f2}，{f4}上线", "", &figures);
    let takeaway = "赵磊方案的预算构成|预算的大头在投放|投放 {f7}，积分 {f8}，研发 {f9}。";
    s.slide(
        Layout::Chart,
        goals,
        "{f5}方案里，投放比积分与研发加起来还多",
        takeaway,
        &["投放|||f7", "积分|||f8", "研发|||f9"],
    );
    let dates = ["埋点方案交付||陈晨|f10", "原定上线|||f3", "会员 2.0 上线|||f4"];
    s.slide(Layout::Timeline, goals, "支付对接延期，上线改到 {f4}", "|||f3 f4", &dates);
    s.slide(Layout::Process, plan, "四步闭环：用积分把一次下单引向下一次", "|||f14", NO_ITEMS);
    s.slide(Layout::Process, plan, "大额退款要经主管审批", "|||f15", NO_ITEMS);
    let options = ["赵磊的方案|||f5 f7 f8 f9", "财务的意见|||f6"];
    s.slide(
        Layout::Comparison,
        plan,
        "预算有两种意见",
        "|待周总拍板。|在此之前，两个数字都不作为结论。",
        &options,
    );
    let tasks = [
        "|埋点方案|为复购数据的跟踪做准备|f11",
        "|积分商城|承接会员的积分兑换|f12",
        "|投放||f13",
        "|确定预算|赵磊提 {f5}，财务主张 {f6}|f5",
    ];
    s.slide(Layout::Actions, plan, "四项待办里，只有埋点方案定了期限", "", &tasks);
    let points = [
        "积分商城|让积分有处可用|下单即发积分，会员到商城兑换。李娜负责。|f12",
        "投放|把会员 2.0 推到用户面前|金额随预算结论确定。王喆负责。|f13",
        "埋点|让复购变化看得见|方案在 {f10}前交付。陈晨负责。|f11",
    ];
    s.slide(Layout::Points, plan, "提升复购靠三件事：商城、投放、埋点", "", &points);
    let sections = [
        "目标与节奏||目标、预算构成、上线日期",
        "方案与分工||积分闭环、两种意见、待办",
        "待决事项||预算结论、待补的期限",
    ];
    s.slide(
        Layout::Section,
        open,
        "还差一个决定：预算定多少",
        "|{f5}还是 {f6}，等周总拍板",
        &sections,
    );
    let gaps = [
        "群聊未提及|积分商城何时完成？|请李娜补充|f12",
        "群聊未提及|投放何时开始？|请王喆补充|f13",
    ];
    s.slide(
        Layout::Decisions,
        open,
        "请周总确定预算；另有两项期限待补",
        "|会员 2.0 的预算定多少？|决定人：周总|f5 f6",
        &gaps,
    );
    s.slide(
        Layout::Sources,
        "来源",
        "每条结论都能追溯到群里的原话",
        "",
        &[2, 3, 4, 5, 6, 11, 14].map(|n| format!("|||f{n}")),
    );
    s.slide(Layout::Figures, goals, "只有一个数字", "", &["上线日期||因支付对接延期|f4"]);
    s.slide(Layout::Points, plan, "两件事", "", &points[..2]);
    s.slide(Layout::Actions, plan, "一项待办", "", &["|埋点方案||f11"]);
}

fn document(s: &mut Sample) {
    let conclusion = Text::parse(
        "星河会员 2.0 要把月复购率从 {f1} 提到 {f2}。因支付对接延期，上线改到 {f4}，原定的 {f3.was}不再有效。",
    );
    s.section(
        "结论",
        vec![
            Body::Paragraph(conclusion),
            Body::Callout(Text::parse("预算待周总拍板：赵磊提出 {f5}，财务主张 {f6}。")),
        ],
    );
    s.section("预算构成", vec![Body::Bullets(texts("投放 {f7}|积分 {f8}|研发 {f9}"))]);
    let (cycle, refunds) = (s.flow_diagram("f14"), s.flow_diagram("f15"));
    s.section("积分带动下一次下单", vec![Body::Steps(texts("下单{f14.cite}|发积分|兑换")), cycle]);
    s.section(
        "分工",
        vec![table(
            "事项|负责人|期限",
            &["{f11.subject}|{f11.owner}|{f10}", "{f12.subject}|{f12.owner}|群聊未提及"],
        )],
    );
    s.section("退款", vec![refunds]);
    let dates = ["{f10}||埋点方案交付|f10", "{f3.was}||原定上线|f3", "{f4}||上线|f4"];
    s.content.diagrams.push(diagram(DiagramKind::Timeline, "关键日期", &dates, &[(0, 1), (1, 2)]));
    let work = ["陈晨", "埋点方案||{f10}|f11", "支付对接|||f4", "李娜", "积分商城|||f12"];
    s.content.diagrams.push(diagram(
        DiagramKind::Ownership,
        "谁负责什么",
        &work,
        &[(0, 1), (0, 2), (3, 4)],
    ));
}

/// A node with no facts is a person.
fn diagram(kind: DiagramKind, title: &str, nodes: &[&str], edges: &[(usize, usize)]) -> Diagram {
    let nodes = nodes.iter().map(|fields| item(fields)).enumerate().map(|(at, item)| Node {
        lane: None,
        id: at.to_string(),
        shape: if item.facts.is_empty() { NodeShape::Person } else { NodeShape::Step },
        label: item.label,
        detail: item.detail,
        facts: item.facts,
    });
    let edges = edges.iter().map(|(from, to)| Edge {
        from: from.to_string(),
        to: to.to_string(),
        label: None,
    });
    Diagram {
        id: format!("{kind:?}"),
        kind,
        title: Text::words(title),
        nodes: nodes.collect(),
        edges: edges.collect(),
        sketch: None,
    }
}
