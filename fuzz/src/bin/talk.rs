//! Lines of talk, through the rules that find a wish and the facts, to the three deliverables.

#![no_main]

use larkpilot_fuzz::work::{Work, assert_quotes_are_true, talk};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|input: &[u8]| {
    let messages = talk(&larkpilot_fuzz::text(input));
    domain::intent::judge(&messages);
    let brief = domain::extract::brief(&messages);
    assert_quotes_are_true(&brief, &messages);
    if brief.current().next().is_some() {
        Work::of(brief).review();
    }
});
