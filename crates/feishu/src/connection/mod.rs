//! The long connection: events and clicks over a WebSocket that the app opens, so it needs no public address.

mod frame;
mod pace;
mod parts;
mod session;

use std::convert::Infallible;
use std::time::Duration;

use app::{Error, Result};
use domain::language::excerpt;
use domain::task::Cause;
use pace::Pace;
use reqwest::{StatusCode, Upgraded, Url, header};
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout};
use tokio_tungstenite::tungstenite::handshake::client::generate_key;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;

use crate::callback::Callback;
use crate::client::Settings;
use crate::client::transport::http_client;

const OPENS_WITHIN: Duration = Duration::from_secs(25);
const BUSY: [i64; 2] = [1, 1_000_040_343];
const WRONG_HOST: i64 = 1_000_040_351;

pub struct Connection {
    settings: Settings,
    http: reqwest::Client,
    pace: Pace,
    is_open: watch::Sender<bool>,
}

/// The address holds the connection's credentials, so no error names it.
fn unreachable(error: reqwest::Error) -> Error {
    Error::transient(Cause::FeishuUnavailable, error.without_url())
}

fn failed(detail: impl ToString) -> Error {
    Error::transient(Cause::FeishuUnavailable, detail)
}

impl Connection {
    pub fn new(settings: Settings) -> Result<Self> {
        let http = http_client(&settings.base_url).http1_only().build().map_err(Error::fatal)?;
        Ok(Self { settings, http, pace: Pace::default(), is_open: watch::Sender::new(false) })
    }

    pub fn is_open(&self) -> watch::Receiver<bool> {
        self.is_open.subscribe()
    }

    /// Whether Feishu would let the app connect. It opens nothing, so a running bot loses no event to it.
    pub async fn check(&mut self) -> Result<()> {
        self.endpoint().await.map(drop)
    }

    /// Connects again for ever. It ends only if Feishu refuses the app before it has ever connected.
    /// `receive` gives what a webhook would answer, or `None` to have the event sent again.
    pub async fn run<F>(mut self, receive: impl Fn(Callback) -> F) -> Result<Infallible>
    where
        F: Future<Output = Option<Value>> + Send + 'static,
    {
        let mut has_opened = false;
        loop {
            let opening = timeout(OPENS_WITHIN, self.open()).await;
            let pause = match opening.unwrap_or_else(|_| Err(failed("no answer"))) {
                Ok((stream, service)) => {
                    let began = Instant::now();
                    has_opened = true;
                    self.is_open.send_replace(true);
                    let Err(why) = session::run(stream, service, &mut self.pace, &receive).await;
                    self.is_open.send_replace(false);
                    tracing::warn!(why, "the connection to Feishu ended, and will be opened again");
                    // One that ends at once must not be opened in a tight loop.
                    let rest = Duration::from_secs(1).saturating_sub(began.elapsed());
                    self.pace.jitter.mul_f64(rand::random()).max(rest)
                }
                Err(error) if !error.is_passing() && !has_opened => return Err(error),
                Err(error) => {
                    tracing::warn!(%error, "cannot connect to Feishu, and will try again");
                    self.pace.retry
                }
            };
            sleep(pause).await;
        }
    }

    async fn endpoint(&mut self) -> Result<Url> {
        let Settings { base_url, app_id, app_secret, .. } = &self.settings;
        let url = format!("{}/callback/ws/endpoint", base_url.as_str().trim_end_matches('/'));
        let request = self.http.post(url).header("locale", "en").timeout(OPENS_WITHIN);
        let response =
            request.json(&json!({"AppID": app_id, "AppSecret": app_secret})).send().await;
        let response =
            response.and_then(|response| response.error_for_status()).map_err(unreachable)?;
        let answer: Value = response.json().await.map_err(unreachable)?;
        let said = format!(
            "{}: {}",
            answer["code"],
            excerpt(answer["msg"].as_str().unwrap_or_default(), 200)
        );
        let refused =
            |fix| Err(Error::rejected(Cause::FeishuCredentials, format!("{said}; {fix}")));
        match answer["code"].as_i64() {
            Some(0) => self.pace.follow(&answer["data"]["ClientConfig"]),
            Some(WRONG_HOST) => {
                return refused("for Lark, set FEISHU_BASE_URL=https://open.larksuite.com");
            }
            Some(code) if !BUSY.contains(&code) => {
                return refused("check FEISHU_APP_ID and FEISHU_APP_SECRET");
            }
            _ => return Err(failed(said)),
        }
        // The upgrade is an HTTP request, so it has the same certificates and proxy as every other.
        let url = answer["data"]["URL"].as_str().and_then(|url| url.strip_prefix("ws"));
        url.and_then(|rest| format!("http{rest}").parse().ok())
            .ok_or_else(|| failed("the answer has no address"))
    }

    /// The stream, and the service that its pings name.
    async fn open(&mut self) -> Result<(Upgraded, i32)> {
        let (url, key) = (self.endpoint().await?, generate_key());
        let service = url
            .query_pairs()
            .find(|(name, _)| name == "service_id")
            .and_then(|(_, id)| id.parse().ok());
        let request = self
            .http
            .get(url)
            .header(header::CONNECTION, "Upgrade")
            .header(header::UPGRADE, "websocket")
            .header(header::SEC_WEBSOCKET_VERSION, "13")
            .header(header::SEC_WEBSOCKET_KEY, &key);
        let response = request.send().await.map_err(unreachable)?;
        let said = |name| {
            response.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
        };
        if response.status() != StatusCode::SWITCHING_PROTOCOLS
            || said("sec-websocket-accept") != derive_accept_key(key.as_bytes())
        {
            let why =
                ["handshake-status", "handshake-autherrcode", "handshake-msg"].map(said).join(" ");
            return Err(failed(format!("HTTP {} {}", response.status(), why.trim())));
        }
        Ok((response.upgrade().await.map_err(unreachable)?, service.unwrap_or_default()))
    }
}
