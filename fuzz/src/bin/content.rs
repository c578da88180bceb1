//! A message's content of any type, and the screening and masking that its words meet first.

#![no_main]

use domain::guard::{injection, personal};
use feishu::content::{self, Mention};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_target!(|input: &[u8]| {
    let Some((kind, body)) = larkpilot_fuzz::kind_and_body(input) else { return };
    let body = larkpilot_fuzz::text(body);
    let mentions = [("@_user_1", "_user_10"), ("@_user_10", "周舟"), ("", "")]
        .map(|(key, name)| Mention { key: key.into(), open_id: "ou_1".into(), name: name.into() });
    content::uploads(kind, &body);
    let Some(words) = content::read(kind, &body, &mentions) else { return };
    assert!(!words.is_empty());
    injection::screen(&words);
    personal::unnumbered(&personal::mask(&words));
    personal::redact(&words);
    domain::link::links_in(&words).for_each(drop);
    feishu::card::escaped(&words);
});

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    larkpilot_fuzz::mutate(data, size, most, seed)
});
