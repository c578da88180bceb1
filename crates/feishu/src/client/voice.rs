//! Voice messages, which are Ogg Opus, and Feishu's recogniser, which takes only PCM.

use std::io::Cursor;

use app::Result;
use app::ports::Recogniser;
use async_trait::async_trait;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use domain::speech::{MOST_SAMPLES, Recording, SAMPLE_RATE, SpeechError};
use ogg::PacketReader;
use opus_decoder::OpusDecoder;
use reqwest::Method;
use serde_json::json;

use super::Client;
use crate::event::text;

/// Ogg Opus counts time at 48 kHz, whatever the rate at which it is played.
const TICKS_PER_SAMPLE: usize = 48_000 / SAMPLE_RATE as usize;

pub(super) fn decode(ogg: &[u8]) -> std::result::Result<Recording, SpeechError> {
    let mut reader = PacketReader::new(Cursor::new(ogg));
    let packets = std::iter::from_fn(|| reader.read_packet().transpose());
    let packets = packets.collect::<std::result::Result<Vec<_>, _>>().unwrap_or_default();
    // The second packet holds the comments.
    let [head, _, sound @ ..] = &packets[..] else { return Err(SpeechError::Corrupt) };
    let (Some(&[_, 1 | 2, low, high, ..]), Some(last)) =
        (head.data.strip_prefix(b"OpusHead"), sound.last())
    else {
        return Err(SpeechError::Corrupt);
    };
    let start = usize::from(u16::from_le_bytes([low, high])) / TICKS_PER_SAMPLE;
    let end = last.absgp_page() as usize / TICKS_PER_SAMPLE;
    if end > start + MOST_SAMPLES {
        return Err(SpeechError::TooLong);
    }
    let mut decoder = OpusDecoder::new(SAMPLE_RATE, 1).map_err(|_| SpeechError::Corrupt)?;
    let (mut samples, mut frame) = (Vec::new(), vec![0; decoder.max_frame_size_per_channel()]);
    for packet in sound {
        if samples.len() >= end {
            break;
        }
        let decoded = decoder.decode(&packet.data, &mut frame, false);
        samples.extend_from_slice(&frame[..decoded.map_err(|_| SpeechError::Corrupt)?]);
    }
    Recording::new(samples.into_iter().take(end).skip(start).collect())
}

#[async_trait]
impl Recogniser for Client {
    async fn recognise(&self, recording: &Recording) -> Result<String> {
        let id = hex::encode(rand::random::<[u8; 8]>());
        let body = json!({
            "speech": {"speech": BASE64_STANDARD.encode(recording.pcm())},
            "config": {"file_id": id, "format": "pcm", "engine_type": "16k_auto"},
        });
        let path = ["speech_to_text", "v1", "speech", "file_recognize"];
        let answer =
            self.transport.call(Method::POST, &path, |request| request.json(&body)).await?;
        Ok(text(&answer["data"]["recognition_text"]).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const OPUS: &[u8] = include_bytes!("../../../../tests/fixtures/voice/request.opus");

    #[test]
    fn a_recording_is_as_long_as_libopus_makes_it() {
        let reference = include_bytes!("../../../../tests/fixtures/voice/request.wav");
        let lengths =
            [decode(OPUS), Recording::from_wav(reference)].map(|sound| sound.unwrap().pcm().len());
        assert!(lengths[0].abs_diff(lengths[1]) <= 2, "{lengths:?}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(7), ..Default::default() })]

        #[test]
        fn a_changed_byte_is_noticed(at in 0..OPUS.len(), change in 1..=255_u8) {
            let mut damaged = OPUS.to_vec();
            damaged[at] ^= change;
            prop_assert_eq!(decode(&damaged), Err(SpeechError::Corrupt));
        }
    }
}
