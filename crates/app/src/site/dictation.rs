//! The chat box's microphone.

use crate::rate;
use domain::limits::REQUESTS_PER_MINUTE;
use domain::speech::{Recording, SpeechError};

use super::Site;
use super::sessions::Visitor;
use crate::{Result, voice};

pub enum Dictated {
    Words(String),
    Unheard(SpeechError),
    TooOften,
}

/// The words go back to the speaker, and nothing is kept.
pub async fn dictation(site: &Site, visitor: &Visitor, wav: &[u8]) -> Result<Dictated> {
    if rate::take(&site.db, &visitor.id).await? > REQUESTS_PER_MINUTE {
        return Ok(Dictated::TooOften);
    }
    let heard = match Recording::from_wav(wav) {
        Ok(recording) => voice::words_in(&*site.recogniser, &recording).await?,
        Err(why) => Err(why),
    };
    Ok(heard.map_or_else(Dictated::Unheard, Dictated::Words))
}
