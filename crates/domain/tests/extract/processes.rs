use crate::read;

/// The links of the one process in the talk, by their steps' labels.
fn links(talk: &str) -> Vec<String> {
    let flow = read(talk).facts.into_iter().find_map(|fact| fact.flow).expect("a process");
    let label = |at: usize| &flow.steps[at].label;
    let links = flow.links.iter().map(|link| {
        let answer = link.label.as_deref().unwrap_or_default();
        format!("{} -{answer}> {}", label(link.from), label(link.to))
    });
    links.collect()
}

#[test]
fn branches_part_and_join() {
    assert_eq!(
        links("甲> 先扫码，然后查是不是老用户，是的话合并余额，不是就发银卡，最后推券"),
        [
            "扫码 -> 查是不是老用户？",
            "查是不是老用户？ -是> 合并余额",
            "查是不是老用户？ -否> 发银卡",
            "发银卡 -> 推券",
            "合并余额 -> 推券",
        ]
    );
}

#[test]
fn a_failed_check_loops_back() {
    assert_eq!(
        links(
            "Ann> the process is: write the draft, then legal review. If it passes we publish, otherwise back to the draft"
        ),
        [
            "Write the draft -> Legal review",
            "Legal review -> Passes?",
            "Passes? -Yes> Publish",
            "Passes? -No> Back to the draft",
            "Back to the draft -> Write the draft",
        ]
    );
}

#[test]
fn a_telling_may_run_over_several_messages() {
    let talk = "甲> 报销流程：先填单 | 甲> 然后主管审批 | 甲> 最后财务打款";
    assert_eq!(links(talk), ["填单 -> 主管审批", "主管审批 -> 财务打款"]);
    assert_eq!(read(talk).facts[0].subject, "报销流程");
}

#[test]
fn a_plan_for_the_day_is_no_process() {
    let brief = read("甲> 我先去银行，然后回公司，再去仓库，最后回家");
    assert!(brief.facts.iter().all(|fact| fact.flow.is_none()));
}

#[test]
fn a_refusal_ends_its_way() {
    let links =
        links("甲> 收货流程：先过秤，再查检疫票，没问题就入冷库，有问题当场退回，最后库管签字");
    assert!(links.contains(&"入冷库 -> 库管签字".to_owned()), "{links:?}");
    assert!(links.iter().all(|link| !link.starts_with("当场退回")), "{links:?}");
}

#[test]
fn one_clause_may_hold_two_ways() {
    let links = links(
        "Ann> loop is: screen, then engineers get a pairing exercise and everyone else does a case study, then panel",
    );
    assert!(links.contains(&"Case study -> Panel".to_owned()), "{links:?}");
    assert!(links.contains(&"Pairing exercise -> Panel".to_owned()), "{links:?}");
}
