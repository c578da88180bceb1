//! One open connection.

use std::collections::HashMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use prost::Message as _;
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::Role;

use super::Order;
use super::frame::Frame;
use crate::tenant::new_id;
use crate::{Answer, Sandbox};

pub(super) async fn serve(sandbox: Sandbox, upgrade: OnUpgrade, orders: UnboundedReceiver<Order>) {
    sandbox.0.calls.send_replace(());
    converse(&sandbox, upgrade, orders).await;
    sandbox.0.calls.send_replace(());
}

/// Ends when either side closes, or the app sends what is no frame.
async fn converse(
    sandbox: &Sandbox,
    upgrade: OnUpgrade,
    mut orders: UnboundedReceiver<Order>,
) -> Option<()> {
    let stream = TokioIo::new(upgrade.await.ok()?);
    let mut socket = WebSocketStream::from_raw_socket(stream, Role::Server, None).await;
    let mut awaited = HashMap::new();
    loop {
        let frames = tokio::select! {
            order = orders.recv() => match order? {
                Order::Deliver(event, answerer) => {
                    let id = new_id("");
                    let frames = parts(&id, &event, sandbox.tenant().connections.frame_bytes);
                    awaited.insert(id, answerer);
                    frames
                }
                Order::FallSilent => break,
            },
            message = socket.next() => {
                let Message::Binary(bytes) = message?.ok()? else { continue };
                let frame = Frame::decode(bytes).ok()?;
                if let Some(answerer) = awaited.remove(frame.get("message_id")) {
                    answerer.send(answer_in(&frame)).unwrap_or_default();
                }
                Vec::from_iter((frame.method == 0 && frame.get("type") == "ping").then(|| pong(sandbox)))
            }
        };
        for frame in frames {
            socket.send(Message::binary(frame.encode_to_vec())).await.ok()?;
        }
    }
    drop(awaited);
    while socket.next().await?.is_ok() {}
    None
}

fn pong(sandbox: &Sandbox) -> Frame {
    let connections = &mut sandbox.tenant().connections;
    connections.pings += 1;
    sandbox.0.calls.send_replace(());
    Frame::new(0, &[("type", "pong")], connections.config().to_string().as_bytes())
}

fn parts(id: &str, event: &Value, size: usize) -> Vec<Frame> {
    let payload = event.to_string();
    let chunks = payload.as_bytes().chunks(size.max(1));
    let sum = chunks.len().to_string();
    let frame = |(seq, chunk): (usize, &[u8])| {
        let headers = [
            ("type", "event"),
            ("message_id", id),
            ("sum", &sum),
            ("seq", &seq.to_string()),
            ("trace_id", id),
        ];
        Frame::new(1, &headers, chunk)
    };
    chunks.enumerate().rev().map(frame).collect()
}

/// As a webhook's answer would be.
fn answer_in(frame: &Frame) -> Answer {
    let said: Value = serde_json::from_slice(frame.payload()).unwrap_or_default();
    let decoded = |data| serde_json::from_slice(&BASE64_STANDARD.decode(data).ok()?).ok();
    let is_whole = frame.method == 1 && !frame.get("biz_rt").is_empty();
    Answer {
        status: said["code"].as_u64().filter(|_| is_whole).map_or(502, |code| code as u16),
        body: said["data"].as_str().map_or(json!({}), |data| decoded(data).unwrap_or_default()),
        delivered: true,
        problem: None,
    }
}
