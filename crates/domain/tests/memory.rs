use larkpilot_domain::material::{Locator, Material, MaterialPart, PartBody};
use larkpilot_domain::memory::index::{Search, postings};
use larkpilot_domain::memory::notes::{Level, Note, applying};
use larkpilot_domain::memory::passages_of;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// The positions of the hits, from only the buckets that the search asks for.
fn found(passages: &[&str], query: &str) -> Vec<u16> {
    let (index, mut search) = (postings(passages.iter().copied()), Search::new(query));
    for bytes in search.buckets().iter().filter_map(|bucket| index.get(bucket)) {
        search.add(|| (), bytes);
    }
    search.best(passages.len(), 2, usize::MAX).into_iter().map(|((), at)| at).collect()
}

#[test]
fn a_rare_term_outweighs_a_common_one_in_either_language() {
    let passages = [
        "公司报销流程见内网",
        "公司差旅报销的住宿上限是600元",
        "公司年会在12月",
        "Hotel expenses are limited to $200 a night",
    ];
    assert_eq!(found(&passages, "公司的住宿上限是多少？"), [1]);
    assert_eq!(found(&passages, "报销"), [0, 1]);
    assert_eq!(found(&passages, "What is the ＨＯＴＥＬ expense limit?"), [3]);
    assert!(found(&passages, "公司的期权怎么行权").is_empty() && found(&passages, "？").is_empty());
}

#[test]
fn the_index_of_a_passage_never_changes() {
    let index: Vec<_> = postings(["a1"].into_iter()).into_iter().collect();
    assert_eq!(index, [(37, vec![0x1c, 0x24, 0xb8, 0xa7, 0, 0, 1, 1])]);
}

#[test]
fn past_the_budget_the_broadest_notes_give_way() {
    let note = |text: String| Note {
        id: String::new(),
        text,
        by: Default::default(),
        at: 0,
        heard_in: None,
    };
    let notes = [
        "长".repeat(900),
        "语气：正式".into(),
        "10:00 开会".into(),
        "10:30 散会".into(),
        "语气: 轻松".into(),
        "短".repeat(900),
    ]
    .map(note);
    let levels = [Level::Group; 4].into_iter().chain([Level::User; 2]);
    assert_eq!(
        applying(&levels.zip(&notes).collect::<Vec<_>>()),
        [false, false, true, true, true, true]
    );
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

    #[test]
    fn passages_lose_no_character_and_stay_short(text in "(\\PC{0,250}(。|\\. |\n|)){0,5}") {
        let part = MaterialPart { at: Locator::Block { number: 1, id: None }, body: PartBody::Text(text.clone()) };
        let passages = passages_of(&Material { name: String::new(), url: None, parts: vec![part] });
        let joined: String = passages.iter().flat_map(|passage| passage.text.split_whitespace()).collect();
        prop_assert_eq!(joined, text.split_whitespace().collect::<String>());
        prop_assert!(passages.iter().all(|passage| passage.text.len() <= 600));
    }

    #[test]
    fn a_passage_is_found_by_its_own_words(passages in prop::collection::vec("[甲乙丙丁戊己庚辛]{2,20}", 1..20)) {
        let passages: Vec<_> = passages.iter().map(String::as_str).collect();
        prop_assert!(found(&passages, passages[0]).contains(&0));
    }
}
