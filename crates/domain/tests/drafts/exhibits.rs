use larkpilot_domain::compose::Composer;
use larkpilot_domain::content::{Body, Exhibit, Layout, Slide};
use larkpilot_domain::draft::{Checked, Corpus, Draft, Manuscript};
use larkpilot_domain::edit::{Edit, Op};
use larkpilot_domain::facts::SourceKind;
use larkpilot_domain::facts::{Brief, Source};
use larkpilot_domain::language::Language;
use larkpilot_domain::material::{Locator, Material, MaterialPart, PartBody};
use larkpilot_domain::request::Request;
use larkpilot_domain::review::Fault;
use larkpilot_domain::revise::Reviser;

use crate::{check, corpus, frame};

const COLUMNS: &str = r#"## 8月勉强达标 {columns: 业绩}
销售额与目标
| 月份 | 实际 | 目标 |
|-|-|-|
| 7月[](s1.1) | 210 | 220 |
| **8月**[](s1.2) | 225 | 220 |
| 9月[](s1.3) | 248 | 240 |
- 合计 | [683万元](s1.1-s1.3 "sum(销售额)")
> 增长在加快。
"#;

fn first(checked: &Checked) -> &Slide {
    &checked.content.deck.as_ref().unwrap().slides[0]
}

fn table(slide: &Slide, brief: &Brief) -> Vec<String> {
    let exhibit = Exhibit::of(slide, brief);
    std::iter::once(&exhibit.columns).chain(&exhibit.rows).map(|row| row.join(" ")).collect()
}

fn highlights(slide: &Slide) -> Vec<bool> {
    slide.items.iter().map(|item| item.is_highlighted()).collect()
}

/// The work after an instruction that code must understand by itself.
fn revised(markdown: &str, instruction: &str) -> Reviser<'static> {
    let Checked { brief, content, .. } = check(markdown);
    let mut work = Reviser {
        brief,
        content,
        request: Request::parse("做PPT"),
        by_rules: None,
        notices: Vec::new(),
    };
    let understood = work.understand(instruction);
    assert_eq!(understood.rest, [""; 0]);
    let source = Source {
        message_id: SourceKind::Instruction.id(1),
        quote: instruction.into(),
        ..Source::default()
    };
    for (_, edits) in understood.edits {
        assert_eq!(work.apply(&edits, &source), 0);
    }
    work
}

#[test]
fn an_exhibit_has_its_name_table_highlight_aside_and_takeaway() {
    let checked = check(COLUMNS);
    let (slide, brief) = (first(&checked), &checked.brief);
    assert_eq!((slide.layout, &checked.problems[..]), (Layout::Columns, &[][..]));
    assert_eq!(
        table(slide, brief),
        ["月份 实际 目标", "7月 210 220", "8月 225 220", "9月 248 240"]
    );
    assert_eq!(highlights(slide), [false, true, false]);
    assert!(slide.items.iter().all(|item| item.head.facts().count() == 1));
    let said =
        [&slide.lead.label, &slide.lead.head, &slide.aside[0].head].map(|text| text.plain(brief));
    assert_eq!(said, ["销售额与目标", "增长在加快。", "683万元"]);
}

#[test]
fn an_exhibit_printed_as_a_draft_checks_to_the_same() {
    let lanes = "## 流程 {swimlane}\n```mermaid\nflowchart TD\nsubgraph 研发\nA[\"提测[](m4)\"]\nend\nsubgraph ops[\"运维\"]\nB[\"上线\"]\nend\nA --> B\n```";
    for markdown in [COLUMNS, "# 题\n\nData: s1.1-s1.3 | 销售额 | **9月** {line}", lanes] {
        let (first, corpus) = (check(markdown), corpus());
        let printed = Manuscript::of(&first.content, &first.brief, &corpus);
        let again = printed.clone().unchecked().check(&corpus, &first.brief, &first.content);
        assert_eq!(
            (again.content, again.problems),
            (first.content, first.problems),
            "{}",
            printed.listing()
        );
    }
    let flow = check(lanes).brief.facts.into_iter().find_map(|fact| fact.flow).unwrap();
    assert_eq!(
        Vec::from_iter(flow.steps.into_iter().filter_map(|step| step.lane)),
        ["研发", "运维"]
    );
}

#[test]
fn data_that_does_not_suit_its_exhibit_is_reported_and_becomes_a_table() {
    for (layout, rows, why) in [
        (
            "line",
            "月份|销售额|毛利率\n|-|-|-|\n|7月[](s1.1)|210|38%\n|8月[](s1.2)|225|37%",
            "mixed_units",
        ),
        ("bars", "月份|销售额(万元)|新客(家)\n|-|-|-|\n|甲|1|2\n|乙|3|4", "mixed_units"),
        ("columns", "项|甲|乙|丙|丁\n|-|-|-|-|-|\n|东|1|2|3|4\n|西|1|2|3|4", "too_many_series"),
        ("donut", "项|数\n|-|-|\n|东|2\n|西|3\n|合计|9", "does_not_sum"),
        ("donut", "项|占比\n|-|-|\n|东|[25%](m5)\n|西|[38%](s1.1)", "does_not_sum"),
        ("waterfall", "项|数\n|-|-|\n|期初|2\n|新增|3\n|期末|9", "does_not_sum"),
        ("funnel", "项|数\n|-|-|\n|到店|2\n|付款|3", "stages_rise"),
        ("bullet", "项|实际\n|-|-|\n|东|2\n|西|3", "needs_actual_and_positive_target"),
        (
            "gantt",
            "任务|开始|结束\n|-|-|-|\n|甲|[11月22日](m4)|[10月21日](m6)\n|乙|10月21日|",
            "needs_days_in_order",
        ),
        ("risks", "风险|可能性|影响\n|-|-|-|\n|延期|说不好|高", "needs_high_medium_or_low"),
    ] {
        let checked = check(&format!("## 题 {{{layout}}}\n|{rows}"));
        let found: Vec<_> = checked
            .problems
            .iter()
            .map(|problem| (problem.fault, problem.instead.as_deref()))
            .collect();
        assert_eq!(
            (found, first(&checked).layout),
            (vec![(Fault::Unsuited, Some(why))], Layout::Table),
            "{rows}"
        );
    }
}

#[test]
fn a_source_feeds_an_exhibit_by_range_and_total() {
    let checked = check("## 题 {bullet}\nData: s1.2-s1.3 | 销售额, 目标 | 合计 | **9月**");
    assert_eq!(checked.problems, []);
    let expected = ["月份 销售额(万元) 目标(万元)", "8月 225 220", "9月 248 240", "合计 473 460"];
    assert_eq!(table(first(&checked), &checked.brief), expected);
    assert_eq!(highlights(first(&checked)), [false, true, false]);
    let unknown = check("## 题 {bars}\nData: s1.1-s1.3 | 利润").problems;
    assert_eq!((unknown[0].fault, unknown[0].instead.as_deref()), (Fault::Formula, Some("利润 ?")));
}

#[test]
fn a_title_that_repeats_is_reported() {
    let problems = check("## 同一句话 {points}\n- 甲\n\n## 同一句话 {points}\n- 乙").problems;
    assert_eq!(
        Vec::from_iter(problems.iter().map(|problem| (problem.fault, &*problem.passage))),
        [(Fault::Repeated, "p2")]
    );
}

#[test]
fn words_change_an_exhibits_layout_and_highlight() {
    let work = revised(COLUMNS, "换成折线图，突出9月");
    let slide = &work.content.deck.unwrap().slides[0];
    assert_eq!((slide.layout, highlights(slide)), (Layout::Line, vec![false, false, true]));

    let work = revised("# 题\n\nData: s1.1-s1.3 | 销售额 {line}", "make it a bar chart");
    let document = work.content.document.unwrap();
    assert!(matches!(
        document.blocks().next().unwrap().body,
        Body::Table { chart: Some(Layout::Chart), .. }
    ));

    // The stages of a funnel cannot rise, so this one is left to an editor.
    assert_eq!(revised(COLUMNS, "突出7月").understand("第1页换成漏斗图").rest.len(), 1);
}

#[test]
fn a_correction_redraws_an_exhibit() {
    let mut work = revised(COLUMNS, "突出9月");
    let cell =
        work.content.deck.as_ref().unwrap().slides[0].items[2].head.facts().next().unwrap().clone();
    let source =
        Source {
            message_id: "om_late".into(), quote: "9月其实是260".into(), ..Source::default()
        };
    assert_eq!(work.apply(&[Edit::new(Op::Value, &cell, "260")], &source), 0);
    let slide = &work.content.deck.as_ref().unwrap().slides[0];
    assert_eq!(Exhibit::of(slide, &work.brief).series()[0].values[2], Some(260.0));
    assert_eq!(slide.aside[0].head.plain(&work.brief), "695万元");
}

#[test]
fn a_cut_takeaway_leaves_the_exhibits_name_and_a_signed_result_stands() {
    let rows =
        "|项|数|\n|-|-|\n|7月[](s1.1)|210|\n|增长|[+38](s1.1,s1.3 \"248-210\")|\n|9月[](s1.3)|248|";
    let checked = check(&format!("## 题 {{waterfall}}\n销售额\n{rows}\n> 多赚了777万。"));
    assert_eq!(Vec::from_iter(checked.problems.iter().map(|problem| &*problem.words)), ["777万"]);
    assert_eq!(
        (first(&checked).layout, &*first(&checked).lead.label.plain(&checked.brief)),
        (Layout::Waterfall, "销售额")
    );
}

#[test]
fn a_source_feeds_an_exhibit_by_group_however_long_it_is() {
    for (count, ids, expected) in
        [(4, "s1.1-s1.4", ["华东 40", "华南 60"]), (400, "s1.1", ["华东 400000", "华南 402000"])]
    {
        let row = |at: usize| {
            vec![["华南", "华东"][at % 2].to_owned(), format!("店{at}"), (10 * at).to_string()]
        };
        let rows = [["区域", "门店", "销量"].map(String::from).to_vec()]
            .into_iter()
            .chain((1..=count).map(row));
        let part = MaterialPart {
            at: Locator::Cell { sheet: "销售".into(), row: 1, column: 1 },
            body: PartBody::Table(rows.collect()),
        };
        let sheet = Material { name: "sales.xlsx".into(), url: None, parts: vec![part] };
        let corpus = Corpus::new(&[], &[sheet.excerpt(1, Language::Zh)]);
        let draft = Draft::new(&format!("## 题 {{bars}}\nData: {ids} | 销量 | by 区域"));
        let checked =
            Manuscript::new(&[draft]).check(&corpus, &Brief::new(Vec::new(), Vec::new()), &frame());
        assert_eq!(checked.problems, []);
        assert_eq!(table(first(&checked), &checked.brief)[1..], expected);
    }
}

#[test]
fn with_no_model_a_tables_shape_picks_its_charts() {
    let charts = |csv: &str| {
        let rows = csv.lines().map(|row| row.split(',').map(str::to_owned).collect()).collect();
        let part = MaterialPart {
            at: Locator::Cell { sheet: "表".into(), row: 1, column: 1 },
            body: PartBody::Table(rows),
        };
        let sheet = Material { name: "a.xlsx".into(), url: None, parts: vec![part] };
        let brief = larkpilot_domain::extract::source_brief(&sheet.excerpt(1, Language::Zh));
        let deck = Composer::new(&brief, &Request::parse("做PPT")).deck();
        Vec::from_iter(
            deck.slides[1..].iter().map(|slide| (slide.layout, table(slide, &brief)[1].clone())),
        )
    };
    let months = charts("月份,销售额,目标,新客,毛利率\n7月,210,220,31,38%\n8月,225,230,35,37%");
    assert_eq!(
        months,
        [(Layout::Columns, "7月 210 220".into()), (Layout::Trends, "7月 31 38%".into())]
    );
    assert_eq!(
        charts("区域,实际,目标\n华东,20,30\n华南,50,40"),
        [(Layout::Bullet, "华东 20 30".into())]
    );
    assert_eq!(charts("渠道,占比\n门店,30%\n线上,70%"), [(Layout::Donut, "线上 70%".into())]);
    assert_eq!(charts("区域,退货率\n华东,3%\n华南,7%"), [(Layout::Chart, "华南 7%".into())]);
}

#[test]
fn a_mind_map_hangs_each_line_from_the_one_indented_less() {
    let Checked { brief, content, .. } = check(
        "# 题\n```mermaid\nmindmap\n  root((上线))\n    排期\n      [11月22日](m4)上线\n    预算\n```",
    );
    let flow = content.diagrams[0].flow(&brief);
    let links = flow
        .links
        .iter()
        .map(|link| format!("{}>{}", flow.steps[link.from].label, flow.steps[link.to].label));
    assert_eq!(links.collect::<Vec<_>>(), ["上线>排期", "排期>11月22日上线", "上线>预算"]);
}

#[test]
fn a_line_over_a_timeline_is_no_event_on_it() {
    let checked =
        check("## 一小时恢复 {timeline}\n均为北京时间\n- [14:02](m9) | 告警\n- [15:10](m9) | 恢复");
    let slide = first(&checked);
    assert_eq!((slide.layout, slide.items.len()), (Layout::Timeline, 2));
    assert_eq!(slide.lead.head.plain(&checked.brief), "均为北京时间");
}

#[test]
fn a_bold_step_is_highlighted_and_stays_so_when_printed() {
    let checked = check(
        "## 根因\n```mermaid\nflowchart TD\nA[\"发版\"] --> B[\"**缺少索引**\"]\n```\n\n## 完 {points}\n- 甲",
    );
    let marks = |checked: &Checked| {
        let flow = checked.brief.facts.iter().find_map(|fact| fact.flow.as_ref()).unwrap();
        flow.steps.iter().map(|step| step.highlighted).collect::<Vec<_>>()
    };
    assert_eq!(marks(&checked), [false, true]);
    let printed = Manuscript::of(&checked.content, &checked.brief, &corpus()).drafts();
    assert_eq!(marks(&check(&printed[0].markdown)), [false, true]);
}
