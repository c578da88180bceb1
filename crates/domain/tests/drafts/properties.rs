use larkpilot_domain::draft::{Checked, Draft, Edits, Manuscript, Reading};
use larkpilot_domain::review::Fault;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::formats::{DECK, DIAGRAM, DOCUMENT};
use crate::{brief, check, corpus, frame, read};

const MARKUP: &str = r#"(\[|\]\(|\)|m[0-9]{1,2}|s1\.[1-4]|"| |\n|\n\n|## |- |\||\*\*|> |\{chart\}|```mermaid\n|-->|sum\(|[-+*/,.。:]|[0-9]{1,3}|万|%|月|日|was|@@ (fix|replace|move|delete) b[1-4]\n|\PC){0,24}"#;

/// A sample draft with some markup put in at any place.
fn damaged() -> impl Strategy<Value = String> {
    (prop::sample::select(vec![DOCUMENT, DECK, DIAGRAM]), any::<prop::sample::Index>(), MARKUP)
        .prop_map(|(draft, at, words)| {
            let at = draft.floor_char_boundary(at.index(draft.len()));
            format!("{}{words}{}", &draft[..at], &draft[at..])
        })
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..Config::default() })]

    #[test]
    fn whatever_was_written_every_reference_leads_to_a_fact(draft in damaged(), reply in MARKUP) {
        let (mut manuscript, corpus) = (Manuscript::new(&[Draft::new(&draft)]), corpus());
        Edits::read(&reply, false).map(|edits| manuscript.apply(&edits));
        Reading::of(&reply, &corpus);
        let Checked { brief, content, .. } = manuscript.check(&corpus, &brief(), &frame());
        prop_assert!(content.facts().all(|id| brief.fact(id).is_some()));
    }

    #[test]
    fn an_invented_amount_never_stands(draft in damaged(), at in any::<prop::sample::Index>(), link in "(m[0-9]|m7 \"96000-78500\")?") {
        let at = draft.floor_char_boundary(at.index(draft.len()));
        let Checked { brief, content, .. } = check(&format!("{} [4711万]({link}) {}", &draft[..at], &draft[at..]));
        prop_assert!(!serde_json::to_string(&(brief, content)).unwrap().contains("4711"));
    }

    #[test]
    fn a_true_result_stands_and_a_false_one_never_does(
        [a, b, c] in [0..3_usize, 0..3_usize, 0..3_usize], first in 0..4_usize, second in 0..4_usize, off in 1..500_u32,
    ) {
        let [a, b, c] = [a, b, c].map(|at| [210.0_f64, 225.0, 248.0][at]);
        let work = |x: f64, op: usize, y: f64| [x + y, x - y, x * y, x / y][op];
        let result = if second > 1 && first < 2 { work(a, first, work(b, second, c)) } else { work(work(a, first, b), second, c) };
        let formula = format!("{a}{}{b}{}{c}", ["+", "-", "*", "/"][first], ["+", "-", "*", "/"][second]);
        let written = |size: f64| read(&format!("结果是[{size:.3}](s1.1-s1.3 \"{formula}\")。"));
        let truth = format!("结果是{:.3}。", result.abs());
        prop_assert_eq!(written(result.abs()), (truth.clone(), vec![]));
        let (words, faults) = written(result.abs() + f64::from(off));
        prop_assert!(words == truth && faults == [Fault::Recomputed] || words.is_empty() && faults == [Fault::Formula], "{words}");
    }
}
