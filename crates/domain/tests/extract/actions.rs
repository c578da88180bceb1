use crate::{check, read};

#[test]
fn owners_are_found_under_their_nicknames() {
    check(&[
        ("覃亮> 在 | 邝总> 合同小覃先拟着", "合同=覃亮"),
        ("鲁思琪> 在 | 简晓岚> 思琪你把预热海报出了", "预热海报=鲁思琪"),
        ("雷建平> 在 | 邝总> 验厂交给老雷", "验厂=雷建平"),
        ("Jonah Pell> hi | Ann> Jonah, can you handle the rubric", "Rubric=Jonah Pell"),
    ]);
}

#[test]
fn a_short_answer_takes_the_offered_job() {
    check(&[
        ("甲> 文献综述谁来 | 乙> 我来", "文献综述=乙"),
        ("Ann> who's writing the job descriptions | Bob> me i guess", "Job descriptions=Bob"),
        ("甲> 谁去拿奶茶 | 乙> 我来", ""),
    ]);
}

#[test]
fn deeds_and_opinions_are_no_actions() {
    check(&[("甲> 合同我发过了", ""), ("甲> 这个我建议再看看", ""), ("Ann> I'll be late", "")]);
}

#[test]
fn a_hand_over_keeps_the_deadline() {
    let brief = read("甲> 选品我来，11月3日前 | 甲> 选品我顾不上了 | 乙> 给我吧");
    let taken = brief.facts.last().unwrap();
    assert_eq!((taken.subject.as_str(), taken.owner.as_deref()), ("选品", Some("乙")));
    assert_eq!(taken.supersedes, ["f1"]);
    let due = brief.fact(taken.due.as_ref().unwrap()).unwrap();
    assert_eq!(due.normalized.as_deref(), Some("2026-11-03"));
}

#[test]
fn a_job_that_nobody_takes_is_an_open_question() {
    assert_eq!(read("甲> 会场布置谁来负责").questions[0].text, "会场布置由谁负责？");
}
