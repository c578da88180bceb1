//! Figures that an instruction moves by a step, in a sheet that leaves its unit to the chat.

use larkpilot_domain::chat::Message;
use larkpilot_domain::draft::{Checked, Corpus, Draft, Manuscript};
use larkpilot_domain::edit::{Edit, Op};
use larkpilot_domain::facts::{Brief, Source, SourceKind};
use larkpilot_domain::language::Language;
use larkpilot_domain::material::{Locator, Material, MaterialPart, PartBody};
use larkpilot_domain::notice::Notice;
use larkpilot_domain::request::Request;
use larkpilot_domain::review::Fault;
use larkpilot_domain::revise::Reviser;

use crate::{frame, words};

fn said() -> Source {
    let quote = "华北9月漏记了30万，副本的报价改为9万".into();
    Source { message_id: SourceKind::Instruction.id(1), quote, ..Source::default() }
}

fn corpus() -> Corpus {
    let talk = [
        "表里的单位是万元",
        "Q3营收2,940万，目标3,000万",
        "副本7.8万，一共要18.2万",
        "门店总数600",
        "The sheet is in thousands",
    ];
    let filler = ["好的"; 12];
    let message = |(text, number): (&&str, u8)| Message {
        id: format!("m{number}"),
        sender: "林薇".into(),
        time: None,
        text: (*text).into(),
        reply_to: None,
    };
    let sheet = |number, rows: &[&str]| {
        let rows = rows.iter().map(|row| row.split(',').map(str::to_owned).collect()).collect();
        let at = Locator::Cell { sheet: "q3".into(), row: 1, column: 1 };
        let parts = vec![MaterialPart { at, body: PartBody::Table(rows) }];
        Material { name: "q3.csv".into(), url: None, parts }.excerpt(number, Language::Zh)
    };
    let sheets = [
        sheet(1, &["月份,华东,华北", "2026-08,5000,160", "2026-09,450,150", "2026-10,70,70"]),
        sheet(2, &["Part,Q2,Q3,Q4,Total", "Hardware,100,120,20,240", "Software,60,60,30,150"]),
    ];
    let messages: Vec<_> = talk.iter().chain(&filler).zip(1..).map(message).collect();
    let mut corpus = Corpus::new(&messages, &sheets);
    corpus.add(&said());
    corpus
}

fn check(markdown: &str, brief: &Brief) -> Checked {
    Manuscript::new(&[Draft::new(markdown)]).check(&corpus(), brief, &frame())
}

fn faults(markdown: &str, brief: &Brief) -> Vec<Fault> {
    check(markdown, brief).problems.iter().map(|problem| problem.fault).collect()
}

/// With how many of the edits were refused.
fn revised(markdown: &str, edits: &[(Op, &str, &str)]) -> (Reviser<'static>, usize) {
    let Checked { brief, content, problems, .. } =
        check(markdown, &Brief::new(Vec::new(), Vec::new()));
    assert_eq!(problems, []);
    let edit = |(op, old, by): &(Op, &str, &str)| {
        Edit::new(*op, &brief.listed().find(|fact| fact.shown() == *old).unwrap().id, by)
    };
    let (edits, request) = (Vec::from_iter(edits.iter().map(edit)), Request::parse("方案"));
    let mut work = Reviser { brief, content, request, by_rules: None, notices: Vec::new() };
    let refused = work.apply(&edits, &said());
    (work, refused)
}

fn shown(markdown: &str, edits: &[(Op, &str, &str)]) -> (String, usize) {
    let (work, refused) = revised(markdown, edits);
    (words(&work.brief, &work.content), refused)
}

#[test]
fn a_sheet_takes_its_unit_from_a_message_that_is_linked_with_it() {
    let none = Brief::new(Vec::new(), Vec::new());
    let linked = r#"9月华东[450万元](s1.2,m1)，合计[600万元](s1.2,m1 "450+150")。"#;
    assert_eq!(faults(linked, &none), []);
    assert_eq!(faults(r#"It is [$120k](s2.1,m5), or [$180k](s2.1,s2.2,m5 "120+60")."#, &none), []);
    // As it is printed for an editor.
    assert_eq!(faults(r#"合计[600万元](s1.2 "450+150")[](m1)。"#, &none), []);
    assert_eq!(faults(r#"合计[600万元](s1.2 "450+150")。"#, &none), [Fault::Formula]);
    assert_eq!(faults(r#"合计[600亿元](s1.2,m1 "450+150")。"#, &none), [Fault::Formula]);
}

#[test]
fn a_step_is_taken_in_the_cells_own_scale_or_not_at_all() {
    let raised = |cell, link| shown(&format!("是[{cell}]({link})。"), &[(Op::Raise, cell, "30万")]);
    assert_eq!(raised("150", "s1.2"), ("是180。".into(), 0));
    assert_eq!(raised("5000", "s1.1"), ("是5000。".into(), 1));
}

#[test]
fn a_formula_that_adds_the_step_itself_does_not_get_it_twice() {
    let draft =
        r#"营收[2,940万](m2)，完成[99%](m2,n1 "(2940+30)/3000")，差[60万](m2 "3000-2940")。"#;
    let raised = shown(draft, &[(Op::Raise, "2,940万", "30万")]);
    assert_eq!(raised, ("营收2,970万，完成99%，差30万。".into(), 0));
}

#[test]
fn a_value_that_code_raised_can_be_cited_and_computed_with() {
    let (work, _) = revised("营收[2,940万](m2)。", &[(Op::Raise, "2,940万", "30万")]);
    let draft = r#"营收[2,970万](n1)，完成[99%](n1,m2 "2970/3000")。"#;
    assert_eq!(faults(draft, &work.brief), []);
    assert_eq!(faults("营收[2,980万](n1)。", &work.brief), [Fault::Unsourced]);
}

#[test]
fn a_total_may_move_by_as_much_as_its_part_and_by_nothing_else() {
    let draft = "副本[7.8万](m3)。申请[18.2万](m3)。";
    let with = |step| shown(draft, &[(Op::Value, "7.8万", "9万"), (Op::Raise, "18.2万", step)]);
    assert_eq!(with("1.2万"), ("副本9万。申请19.4万。".into(), 0));
    assert_eq!(with("2万"), ("副本9万。申请18.2万。".into(), 1));
}

#[test]
fn a_total_follows_all_its_parts_once_and_never_a_chance_few() {
    let parts = "华东[450](s1.2)，华北[150](s1.2)。总额[600](m4)。";
    let (part, total) = ((Op::Raise, "150", "30万"), (Op::Raise, "600", "30万"));
    for edits in [&[part][..], &[part, total], &[total, part]] {
        assert_eq!(shown(parts, edits), ("华东450，华北180。总额630。".into(), 0));
    }
    let among_others = format!("{parts}另有[160](s1.1)。");
    assert_eq!(shown(&among_others, &[part]).0, "华东450，华北180。总额600。另有160。");
}

#[test]
fn equal_cells_of_a_row_are_corrected_apart() {
    let table = "| 月份 | 华东 | 华北 |\n|-|-|-|\n| 10月 | [70](s1.3) | [70](s1.3) |";
    let (work, _) = revised(table, &[(Op::Raise, "70", "30万")]);
    assert_eq!(words(&work.brief, &work.content), "10月\n100\n70");
}

#[test]
fn a_result_that_changes_twice_is_reported_once() {
    let draft = r#"华东[450](s1.2)，华北[150](s1.2)，合计[600](s1.2 "450+150")。"#;
    let (work, _) = revised(draft, &[(Op::Raise, "450", "30万"), (Op::Raise, "150", "30万")]);
    let changes = work.notices.iter().filter_map(|notice| match notice {
        Notice::Recomputed { old, new, .. } => Some(format!("{old} → {new}")),
        _ => None,
    });
    assert_eq!(changes.collect::<Vec<_>>(), ["600 → 660"]);
}

#[test]
fn a_table_whose_periods_run_across_is_named_by_its_headings_too() {
    let table = "Data: s2.1-s2.2 | Q2, Q3, Total\n\nQ3合计[180](s2.1-s2.2 \"sum(Q3)\")。";
    let (words, _) = shown(table, &[(Op::Raise, "60", "30万")]);
    assert_eq!(words.replace('\n', " "), "Hardware 100 120 240 Software 90 60 150 Q3合计180。");
}

#[test]
fn a_corrected_cell_counts_in_a_new_sum_and_may_be_given_its_unit() {
    let (work, _) = revised("华北[150](s1.2)。", &[(Op::Raise, "150", "30万")]);
    let draft = r#"9月是[180万元](n1)，两个月共[340](s1.1-s1.2,n1 "sum(华北)")。"#;
    assert_eq!(faults(draft, &work.brief), []);
}
