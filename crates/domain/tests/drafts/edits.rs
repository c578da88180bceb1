use larkpilot_domain::draft::{Checked, Edits, Manuscript};

use crate::{check, corpus, words};

const DELIVERED: &str = "# 题\n\n目标[25%](m5)。\n\n## 事项\n\n- 甲\n- 乙\n- 丙\n\n结尾。";

/// With how many changes found no place.
fn edited(reply: &str, is_cut: bool) -> (String, usize) {
    let (Checked { brief, content, .. }, corpus) = (check(DELIVERED), corpus());
    let mut manuscript = Manuscript::of(&content, &brief, &corpus);
    let missed = manuscript.apply(&Edits::read(reply, is_cut).unwrap());
    let checked = manuscript.check(&corpus, &brief, &content);
    (words(&checked.brief, &checked.content).replace('\n', " "), missed)
}

#[test]
fn each_directive_changes_what_it_names_and_nothing_else() {
    for (reply, result) in [
        ("OK", "目标25%。 甲 乙 丙 结尾。"),
        ("@@ fix b2\n- 目标\n+ 复购率目标", "复购率目标25%。 甲 乙 丙 结尾。"),
        ("@@ fix b4\n- - 乙\n+", "目标25%。 甲 丙 结尾。"),
        ("@@ replace b5\n一。\n\n二。\n@@ after b5\n三。", "目标25%。 甲 乙 丙 一。 二。 三。"),
        ("@@ delete b3-b4\n@@ after b4\n补。", "目标25%。 补。 结尾。"),
        ("@@ move b5 after b2", "目标25%。 结尾。 甲 乙 丙"),
        ("```\n@@ replace document\n# 新\n\n只剩[25%](m5)。\n```", "只剩25%。"),
    ] {
        assert_eq!(edited(reply, false), (result.into(), 0), "{reply}");
    }
}

#[test]
fn one_bad_directive_costs_only_itself() {
    let reply = "@@ fix b2\n- 没有这句\n+ 啊\n@@ replace b99\n啊\n@@ delete b5";
    assert_eq!(edited(reply, false), ("目标25%。 甲 乙 丙".into(), 2));
    assert_eq!(edited("@@ delete b5\n@@ replace b4\n- 半", true).0, "目标25%。 甲 乙 丙");
}

#[test]
fn a_change_that_fails_the_checks_leaves_the_delivered_words() {
    assert_eq!(edited("@@ replace b2\n目标370万。", false).0, "目标25%。 甲 乙 丙 结尾。");
}

#[test]
fn chatter_is_no_reply() {
    assert!(Edits::read("I looked it over, and here are my thoughts.", false).is_none());
}

#[test]
fn a_fix_may_bring_a_whole_table() {
    let reply = "@@ fix b5\n- 结尾。\n+ | 项 | 值 |\n|-|-|\n| 目标 | [25%](m5) |";
    assert_eq!(edited(reply, false), ("目标25%。 甲 乙 丙 目标 25%".into(), 0));
}
