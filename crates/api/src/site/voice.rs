//! Turning the microphone's recording into words.

use app::site::Dictated;
use app::wording::Reply;
use axum::Json;
use axum::body::{Body, to_bytes};
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use domain::language::Language;
use domain::speech::{MOST_SAMPLES, SpeechError};
use serde::Serialize;
use utoipa::ToSchema;

use super::Shared;
use super::login::Caller;
use super::problem::{Outcome, Problem};

/// Two bytes a sample, and room for any header.
const WAV_BYTES: usize = 2 * MOST_SAMPLES + 16 * 1024;

#[derive(Serialize, ToSchema)]
pub struct Heard {
    text: String,
}

/// The words in a 16 kHz mono 16-bit WAV of at most 60 seconds. Nothing is kept or started. An error
/// is worded in the language of Accept-Language.
#[utoipa::path(post, path = "/api/voice", request_body(content = [u8], content_type = "audio/wav"), responses((status = 200, body = Heard), (status = 400, body = Problem), (status = 413, body = Problem), (status = 422, body = Problem), (status = 429, body = Problem), (status = 503, body = Problem)))]
pub async fn hear(
    State(shared): State<Shared>,
    caller: Caller,
    headers: HeaderMap,
    body: Body,
) -> Outcome<Json<Heard>> {
    let dictated = match to_bytes(body, WAV_BYTES).await {
        Ok(wav) => app::site::dictation(&shared.site, &caller.visitor, &wav).await?,
        Err(_) => Dictated::Unheard(SpeechError::TooLong),
    };
    let (status, reply) = match dictated {
        Dictated::Words(text) => return Ok(Json(Heard { text })),
        Dictated::TooOften => (StatusCode::TOO_MANY_REQUESTS, Reply::TooManyRequests),
        Dictated::Unheard(why) => {
            let status = match why {
                SpeechError::Corrupt => StatusCode::BAD_REQUEST,
                SpeechError::TooLong => StatusCode::PAYLOAD_TOO_LARGE,
                SpeechError::Silent => StatusCode::UNPROCESSABLE_ENTITY,
                _ => StatusCode::SERVICE_UNAVAILABLE,
            };
            (status, Reply::Unheard(why))
        }
    };
    let chinese =
        headers.get(header::ACCEPT_LANGUAGE).is_some_and(|wish| wish.as_bytes().starts_with(b"zh"));
    Err(Problem::new(status, reply.words(if chinese { Language::Zh } else { Language::En })))
}
