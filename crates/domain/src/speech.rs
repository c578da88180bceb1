//! Speech, in the one form that every recogniser takes.

use std::io::Cursor;

use hound::{SampleFormat, WavReader, WavSpec, WavWriter};

use crate::limits::VOICE_SECONDS;

pub const SAMPLE_RATE: u32 = 16_000;
pub const MOST_SAMPLES: usize = VOICE_SECONDS * SAMPLE_RATE as usize;
/// About -50 dB of full scale. Recognisers invent words for what never rises above it.
const AUDIBLE: u16 = 100;
const FORM: WavSpec = WavSpec {
    channels: 1,
    sample_rate: SAMPLE_RATE,
    bits_per_sample: 16,
    sample_format: SampleFormat::Int,
};

/// Mono, audible, and within the limit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Recording(Vec<i16>);

/// Why a voice message could not be turned into text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SpeechError {
    Silent,
    TooLong,
    Corrupt,
    /// Feishu would not give the message's sound.
    Unfetched,
    /// The recogniser wants a scope, a plan or a key.
    NotSetUp,
    Unavailable,
}

impl Recording {
    pub fn new(samples: Vec<i16>) -> Result<Self, SpeechError> {
        if samples.len() > MOST_SAMPLES {
            return Err(SpeechError::TooLong);
        }
        let audible = samples.iter().any(|sample| sample.unsigned_abs() > AUDIBLE);
        if audible { Ok(Self(samples)) } else { Err(SpeechError::Silent) }
    }

    pub fn from_wav(bytes: &[u8]) -> Result<Self, SpeechError> {
        let reader = WavReader::new(bytes).ok().filter(|reader| reader.spec() == FORM);
        let samples = reader.ok_or(SpeechError::Corrupt)?.into_samples().take(MOST_SAMPLES + 1);
        Self::new(samples.collect::<Result<_, _>>().map_err(|_| SpeechError::Corrupt)?)
    }

    /// Little-endian samples with no header.
    pub fn pcm(&self) -> Vec<u8> {
        self.0.iter().flat_map(|sample| sample.to_le_bytes()).collect()
    }

    pub fn wav(&self) -> Vec<u8> {
        let mut file = Cursor::new(Vec::new());
        let written = WavWriter::new(&mut file, FORM).and_then(|mut writer| {
            self.0.iter().try_for_each(|sample| writer.write_sample(*sample))?;
            writer.finalize()
        });
        written.expect("memory takes every write");
        file.into_inner()
    }
}
