//! Joining a delivery that comes in several frames, in any order.

use std::collections::{BTreeMap, VecDeque};

use domain::limits::CALLBACK_BYTES;

use super::frame::Frame;

const MOST_PARTS: usize = 4096;
/// Feishu sends a delivery again if it is not answered, so the oldest can be forgotten.
const MOST_UNFINISHED: usize = 32;

#[derive(Default)]
pub(super) struct Parts(VecDeque<(String, BTreeMap<usize, Vec<u8>>)>);

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Joined {
    Whole(Vec<u8>),
    Unfinished,
    /// Too large, or wrongly numbered.
    Refused,
}

impl Parts {
    pub fn add(&mut self, frame: &Frame) -> Joined {
        let number =
            |name, absent| frame.header(name).map_or(Some(absent), |text| text.parse().ok());
        let (Some(sum @ 1..=MOST_PARTS), Some(seq)) = (number("sum", 1), number("seq", 0)) else {
            return Joined::Refused;
        };
        let id = frame.header("message_id").unwrap_or_default();
        let begun =
            self.0.iter().position(|(known, _)| known == id).and_then(|at| self.0.remove(at));
        let (id, mut parts) = begun.unwrap_or_else(|| (id.to_owned(), BTreeMap::new()));
        parts.insert(seq, frame.payload().to_vec());
        if parts.keys().any(|seq| *seq >= sum)
            || parts.values().map(Vec::len).sum::<usize>() > CALLBACK_BYTES
        {
            return Joined::Refused;
        }
        if parts.len() == sum {
            return Joined::Whole(parts.into_values().flatten().collect());
        }
        self.0.push_front((id, parts));
        self.0.truncate(MOST_UNFINISHED);
        Joined::Unfinished
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use prost::Message;

    use super::*;

    fn part(id: &str, sum: usize, seq: usize, bytes: &[u8]) -> Frame {
        let mut frame = Frame::default().with("message_id", id).with("sum", sum).with("seq", seq);
        frame.payload = Some(bytes.to_vec());
        frame
    }

    #[test]
    fn a_delivery_that_is_too_large_or_misnumbered_is_refused() {
        let (mut parts, half) = (Parts::default(), vec![0; CALLBACK_BYTES / 2 + 1]);
        assert_eq!(parts.add(&part("a", 3, 0, &half)), Joined::Unfinished);
        for wrong in [
            part("a", 3, 1, &half),
            part("b", 2, 2, b""),
            part("c", 0, 0, b""),
            part("d", usize::MAX, 0, b""),
        ] {
            assert_eq!(parts.add(&wrong), Joined::Refused);
        }
        assert!(parts.0.is_empty());
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

        #[test]
        fn two_deliveries_are_joined_however_their_parts_mix(order in Just(Vec::from_iter(0..8_usize)).prop_shuffle()) {
            let (texts, mut parts, mut whole) = (["上线日期", "推广预算"], Parts::default(), Vec::new());
            for at in order {
                let (text, seq) = (texts[at % 2], at / 2);
                // The cuts fall inside characters.
                let cut = [0, 1, 5, 7, 12];
                if let Joined::Whole(bytes) = parts.add(&part(text, 4, seq, &text.as_bytes()[cut[seq]..cut[seq + 1]])) {
                    whole.push(String::from_utf8(bytes).unwrap());
                }
            }
            whole.sort();
            prop_assert_eq!(whole, texts);
        }

        #[test]
        fn damaged_frames_are_never_hoarded(changes in prop::collection::vec(any::<(u8, u8)>(), 0..200)) {
            let mut parts = Parts::default();
            for (at, byte) in changes {
                let mut bytes = part(&at.to_string(), 3, 1, b"{}").encode_to_vec();
                let at = usize::from(at) % bytes.len();
                bytes[at] = byte;
                Frame::decode(&*bytes).iter().for_each(|frame| drop(parts.add(frame)));
            }
            prop_assert!(parts.0.len() <= MOST_UNFINISHED);
        }
    }
}
