//! What comes over the long connection: frames, each after its length.

#![no_main]

// The client's own readers, which its crate keeps private.
#[allow(dead_code)]
#[path = "../../../crates/feishu/src/connection/frame.rs"]
mod frame;
#[path = "../../../crates/feishu/src/connection/parts.rs"]
mod parts;

use std::time::Duration;

use domain::limits::CALLBACK_BYTES;
use frame::Frame;
use libfuzzer_sys::fuzz_target;
use parts::{Joined, Parts};
use prost::Message;

fuzz_target!(|input: &[u8]| {
    let (mut parts, mut rest) = (Parts::default(), input);
    while let Ok(frame) = Frame::decode_length_delimited(&mut rest) {
        if let Joined::Whole(delivery) = parts.add(&frame) {
            assert!(delivery.len() <= CALLBACK_BYTES);
            let answer = frame.answered(None, Duration::ZERO);
            assert!(Frame::decode(&*answer.encode_to_vec()).is_ok_and(|read| read == answer));
        }
    }
});
