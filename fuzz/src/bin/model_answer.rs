//! A provider's whole answer, which holds a reply or an error. The kind is its HTTP status.

#![no_main]

// The client's own reader, without its HTTP stack, of which it uses only the status code.
extern crate http as reqwest;
#[allow(dead_code)]
#[path = "../../../crates/model/src/response.rs"]
mod response;

use app::ports::Prompt;
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_target!(|input: &[u8]| {
    let Some((status, body)) = larkpilot_fuzz::kind_and_body(input) else { return };
    let Ok(status) = status.parse() else { return };
    let (instructions, data, schema, picture) = Default::default();
    let prompt = Prompt { purpose: "read", instructions, data, schema, picture };
    if let Ok(reply) = response::read(status, body, &prompt) {
        assert!(reply.usage.total().checked_mul(1_000_000).is_some(), "a day's calls add up");
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    larkpilot_fuzz::mutate(data, size, most, seed)
});
