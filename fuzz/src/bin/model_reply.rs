//! A model's reply, parsed, verified and made into deliverables. The kind is the call's purpose.

#![no_main]

use std::sync::LazyLock;

use domain::compose::Composer;
use domain::facts::Brief;
use domain::proposal::claims::verify;
use domain::proposal::draft::Rewrites;
use domain::proposal::merge;
use domain::revise::Edits;
use larkpilot_fuzz::work::{LAUNCH, Work, assert_quotes_are_true, instruction};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use serde::de::DeserializeOwned;

static BY_RULES: LazyLock<Brief> = LazyLock::new(|| domain::extract::brief(&LAUNCH));
static RECORDED: LazyLock<Work> = LazyLock::new(|| {
    let reading = parsed(include_bytes!("../../../tests/fixtures/model-run/read.json")).unwrap();
    Work::of(verify(&reading, &LAUNCH, &BY_RULES).brief)
});

fn parsed<T: DeserializeOwned>(body: &[u8]) -> Option<T> {
    serde_json::from_slice(body).ok()
}

fn work(purpose: &str, body: &[u8]) -> Option<Work> {
    let composer = Composer::new(&RECORDED.brief, &RECORDED.request);
    let mut work = RECORDED.clone();
    match purpose {
        "read" => {
            let brief = verify(&parsed(body)?, &LAUNCH, &BY_RULES).brief;
            assert_quotes_are_true(&brief, &LAUNCH);
            brief.current().next()?;
            work = Work::of(brief);
        }
        "merge" => {
            merge::apply(&mut work.brief, &parsed(body)?);
            work = Work::of(work.brief);
        }
        "document" => work.content.document = Some(composer.document_from(&parsed(body)?)?),
        "deck" => work.content.deck = Some(composer.deck_from(&parsed(body)?)?),
        "repair" => {
            let rewrites: Rewrites = parsed(body)?;
            let failing = rewrites.passages.iter().map(|passage| &*passage.id).collect();
            composer.rewrite(&mut work.content, &failing, &rewrites);
        }
        "revise" => {
            let Edits { edits, .. } = parsed(body)?;
            let said: Vec<_> = edits.iter().map(|edit| &*edit.text).collect();
            work = work.revised(|reviser| _ = reviser.apply(&edits, &instruction(&said.join(" "))));
        }
        _ => return None,
    }
    Some(work)
}

fuzz_target!(|input: &[u8]| {
    let Some((kind, body)) = larkpilot_fuzz::kind_and_body(input) else { return };
    if let Some(work) = work(kind, body) {
        work.review();
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    larkpilot_fuzz::mutate(data, size, most, seed)
});
