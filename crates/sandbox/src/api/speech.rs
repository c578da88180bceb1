//! The recogniser. It knows no language: it hears the words of a known utterance that sounds alike.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::json;

use super::{Answered, Call, data};
use crate::Tenant;
use crate::refusal::{ensure, refusal};

const INVALID: i64 = 1_040_101;
const RATE: usize = 16_000;
/// How far, as a share of its loudness, a sound may stray from an utterance.
const TOLERANCE: f64 = 0.2;

#[derive(Debug, Clone)]
pub struct Utterance {
    /// 16 kHz mono, in 16-bit little-endian samples.
    pub pcm: Vec<u8>,
    pub words: String,
}

/// The loudness of each tenth of a second.
fn envelope(pcm: &[u8]) -> Vec<f64> {
    let loudness = |window: &[u8]| {
        let samples = window.as_chunks().0.iter().map(|pair| f64::from(i16::from_le_bytes(*pair)));
        samples.map(|sample| sample * sample).sum::<f64>().sqrt()
    };
    pcm.chunks(2 * RATE / 10).map(loudness).collect()
}

fn sounds_alike(heard: &[f64], known: &[f64]) -> bool {
    let error: f64 = heard.iter().zip(known).map(|(a, b)| (a - b).powi(2)).sum();
    let whole: f64 = known.iter().map(|loudness| loudness * loudness).sum();
    heard.len().abs_diff(known.len()) <= 1 && error.sqrt() < TOLERANCE * whole.sqrt()
}

pub(super) fn recognise(tenant: &mut Tenant, call: &Call) -> Answered {
    let config = &call.body["config"];
    let id = config["file_id"].as_str().unwrap_or_default();
    let named = id.len() == 16 && id.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_');
    let configured = named && config["format"] == "pcm" && config["engine_type"] == "16k_auto";
    ensure(configured, INVALID, "invalid param: config")?;
    let pcm =
        call.body["speech"]["speech"].as_str().and_then(|text| BASE64_STANDARD.decode(text).ok());
    let pcm = pcm.ok_or_else(|| refusal(INVALID, "invalid param: speech"))?;
    let bare = !pcm.starts_with(b"OggS") && !pcm.starts_with(b"RIFF") && pcm.len() % 2 == 0;
    let fits = (1..=60 * RATE * 2).contains(&pcm.len());
    ensure(bare && fits, INVALID, "invalid param: speech is not PCM of at most 60 s")?;
    let heard = envelope(&pcm);
    let known = tenant.utterances.iter().rfind(|known| sounds_alike(&heard, &envelope(&known.pcm)));
    data(json!({"recognition_text": known.map_or("", |known| &known.words)}))
}
