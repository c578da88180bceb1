//! One open connection: its pings, and its deliveries, each of which is answered as soon as it is done.

use std::convert::Infallible;

use domain::limits::CALLBACK_BYTES;
use futures_util::{SinkExt, StreamExt};
use prost::Message as _;
use reqwest::Upgraded;
use serde_json::Value;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use super::frame::Frame;
use super::pace::Pace;
use super::parts::{Joined, Parts};
use crate::callback::Callback;
use crate::event;

/// Beyond this many, a delivery is refused, and Feishu sends it again later.
const DELIVERIES_AT_ONCE: usize = 1024;

/// Returns why it ended.
pub(super) async fn run<F: Future<Output = Option<Value>> + Send + 'static>(
    stream: Upgraded,
    service: i32,
    pace: &mut Pace,
    receive: &impl Fn(Callback) -> F,
) -> Result<Infallible, String> {
    let config = WebSocketConfig::default().max_message_size(Some(8 * CALLBACK_BYTES));
    let mut socket = WebSocketStream::from_raw_socket(stream, Role::Client, Some(config)).await;
    let (mut parts, mut answers) = (Parts::default(), JoinSet::new());
    let (mut next_ping, mut dead_at) = (Instant::now(), None);
    loop {
        let outgoing = tokio::select! {
            // What has arrived is read before the line is taken for dead.
            biased;
            Some(Ok(answer)) = answers.join_next() => answer,
            message = socket.next() => {
                let message = message.ok_or("Feishu closed it")?.map_err(|error| error.to_string())?;
                dead_at = None;
                let Message::Binary(bytes) = message else { continue };
                let Ok(frame) = Frame::decode(bytes) else { continue };
                match frame.header("type") {
                    Some("pong") => pace.follow(&serde_json::from_slice(frame.payload()).unwrap_or_default()),
                    Some("event") => match parts.add(&frame) {
                        Joined::Unfinished => {}
                        Joined::Whole(payload) if answers.len() < DELIVERIES_AT_ONCE => {
                            // The connection is the app's own, so what comes over it needs no proof.
                            let payload = serde_json::from_slice(&payload).ok();
                            answers.spawn(answer(frame, payload.map(|payload| receive(event::read(&payload)))));
                        }
                        Joined::Whole(_) | Joined::Refused => {
                            tracing::warn!("refused a delivery that is too large, misnumbered, or one too many");
                            answers.spawn(answer(frame, None::<F>));
                        }
                    },
                    _ => {}
                }
                continue;
            }
            () = sleep_until(dead_at.unwrap_or(next_ping)) => {
                if dead_at.is_some() {
                    return Err("a ping got no answer".into());
                }
                next_ping = Instant::now() + pace.ping;
                dead_at = Some(Instant::now() + pace.pong_within());
                Frame::ping(service)
            }
        };
        let sent =
            timeout(pace.pong_within(), socket.send(Message::binary(outgoing.encode_to_vec())));
        sent.await.map_err(|_| "a frame could not be sent")?.map_err(|error| error.to_string())?;
    }
}

async fn answer(frame: Frame, work: Option<impl Future<Output = Option<Value>>>) -> Frame {
    let began = Instant::now();
    let body = match work {
        Some(work) => work.await,
        None => None,
    };
    frame.answered(body, began.elapsed())
}
