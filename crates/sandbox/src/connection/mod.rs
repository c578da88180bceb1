//! The long connection: an app opens a WebSocket, and gets its events and clicks over it.

mod frame;
mod socket;

use std::collections::{HashMap, HashSet};

use axum::Json;
use axum::extract::{Query, Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;

use crate::address::Address;
use crate::tenant::new_id;
use crate::{Answer, Sandbox};

const SERVICE: i32 = 33_554_678;
const MOST_CONNECTIONS: usize = 50;

pub struct Connections {
    /// A longer delivery goes in parts of this size, last part first.
    pub frame_bytes: usize,
    pub ping_seconds: u64,
    /// How many were ever opened. From the first on, nothing goes to the callback URL.
    pub opened: usize,
    pub pings: usize,
    /// How often an app asked for one with wrong credentials.
    pub refused: usize,
    tickets: HashSet<String>,
    open: Vec<mpsc::UnboundedSender<Order>>,
}

enum Order {
    Deliver(Value, oneshot::Sender<Answer>),
    FallSilent,
}

impl Default for Connections {
    fn default() -> Self {
        let (tickets, open) = Default::default();
        Self {
            frame_bytes: 64 * 1024,
            ping_seconds: 90,
            opened: 0,
            pings: 0,
            refused: 0,
            tickets,
            open,
        }
    }
}

impl Connections {
    pub fn open(&self) -> usize {
        self.open.iter().filter(|orders| !orders.is_closed()).count()
    }

    pub fn drop_all(&mut self) {
        self.open.clear();
    }

    /// As when a network forgets them: the app is told nothing, and hears nothing more.
    pub fn silence_all(&mut self) {
        for orders in self.open.drain(..) {
            orders.send(Order::FallSilent).unwrap_or_default();
        }
    }

    fn config(&self) -> Value {
        json!({"PingInterval": self.ping_seconds, "ReconnectNonce": 0, "ReconnectInterval": 1, "ReconnectCount": -1})
    }
}

impl Sandbox {
    /// To one of the open connections, at random. The status is 503 if none answers.
    pub(crate) async fn push(&self, event: Value) -> Answer {
        let (answerer, answer) = oneshot::channel();
        let order = Order::Deliver(event, answerer);
        {
            let open = &mut self.tenant().connections.open;
            open.retain(|orders| !orders.is_closed());
            match open.len() {
                0 => drop(order),
                count => open[rand::random_range(0..count)].send(order).unwrap_or_default(),
            }
        }
        answer.await.unwrap_or(Answer { status: 503, ..Answer::undelivered() })
    }
}

pub(crate) async fn endpoint(
    State(sandbox): State<Sandbox>,
    address: Address,
    body: String,
) -> Json<Value> {
    let (mut tenant, asked) =
        (sandbox.tenant(), serde_json::from_str::<Value>(&body).unwrap_or_default());
    if asked["AppID"] != *tenant.app.id || asked["AppSecret"] != *tenant.app.secret {
        tenant.connections.refused += 1;
        sandbox.0.calls.send_replace(());
        return Json(json!({"code": 1_000_040_345, "msg": "app_id or app_secret is invalid"}));
    }
    let (ticket, device) = (new_id(""), rand::random::<u32>());
    let url = format!(
        "ws://{}/callback/ws?device_id={device}&service_id={SERVICE}&ticket={ticket}",
        address.0
    );
    tenant.connections.tickets.insert(ticket);
    Json(
        json!({"code": 0, "msg": "", "data": {"URL": url, "ClientConfig": tenant.connections.config()}}),
    )
}

pub(crate) async fn upgrade(
    State(sandbox): State<Sandbox>,
    Query(query): Query<HashMap<String, String>>,
    request: Request,
) -> Response {
    let refused = |status, why| {
        (StatusCode::BAD_REQUEST, [("handshake-status", status), ("handshake-msg", why)])
    };
    let connections = &mut sandbox.tenant().connections;
    let is_expected = query.get("ticket").is_some_and(|ticket| connections.tickets.remove(ticket));
    let Some(key) = request.headers().get(header::SEC_WEBSOCKET_KEY).filter(|_| is_expected) else {
        return refused("403", "the ticket is unknown or used").into_response();
    };
    if connections.open() >= MOST_CONNECTIONS {
        let code = [("handshake-autherrcode", "1000040350")];
        return (StatusCode::BAD_REQUEST, code, refused("514", "too many connections").1)
            .into_response();
    }
    let accept = [(header::SEC_WEBSOCKET_ACCEPT, derive_accept_key(key.as_bytes()))];
    let (orders, received) = mpsc::unbounded_channel();
    connections.open.push(orders);
    connections.opened += 1;
    tokio::spawn(socket::serve(sandbox.clone(), hyper::upgrade::on(request), received));
    let switch = [(header::CONNECTION, "upgrade"), (header::UPGRADE, "websocket")];
    (StatusCode::SWITCHING_PROTOCOLS, switch, accept).into_response()
}
