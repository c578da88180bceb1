//! Words to the bot, read as a command, a request, an order and an instruction to revise.

#![no_main]

use std::sync::LazyLock;

use domain::command::Command;
use domain::extract;
use domain::personal_command::{Context, PersonalCommand};
use domain::request::{self, Request};
use domain::revise;
use domain::tools;
use larkpilot_fuzz::work::{NOW, Work, instruction, talk};
use libfuzzer_sys::fuzz_target;

static DELIVERED: LazyLock<Work> = LazyLock::new(|| {
    Work::of(extract::brief(&talk(
        "上线日期定在11月22日\n推广预算60万\n复购率目标25%\n埋点方案我来写，10月30日前给\n\
         上线流程：提测 → 验收 → 全量\nMarketing budget is $40k\nThe launch date is March 3",
    )))
});

fuzz_target!(|input: &[u8]| {
    let words = &larkpilot_fuzz::text(input);
    assert!(Command::parse(words, true).is_some(), "what is said to the bot gets an answer");
    Command::parse(words, false);
    Command::in_reply(words);
    tools::topics(words);
    request::material_in(words);
    let mut request = Request::parse(words);
    request.amend(words);
    assert!(!request.deliverables.is_empty());

    let setting = Context { people: &["ou_1".into()], now: NOW };
    if let Some(Ok(PersonalCommand::Remind(when, _))) = PersonalCommand::read(words, &setting) {
        assert!(when.next(NOW).is_none_or(|next| next >= NOW));
    }

    revise::is_instruction(words);
    revise::without_format_requests(words);
    let mut changed = false;
    let revised = DELIVERED.revised(|reviser| {
        let understood = reviser.understand(words);
        for (clause, edits) in understood.edits {
            changed |= reviser.apply(&edits, &instruction(&clause)) < edits.len();
        }
        for clause in understood.rest {
            changed |= domain::revise::absorb(reviser, &clause, &instruction(&clause));
        }
    });
    if changed {
        revised.review();
    }
});
