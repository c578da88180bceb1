//! One API call: the token, the error in the body, and waiting out a throttle.

use std::time::{Duration, Instant};

use app::{Error, Result};
use domain::language::excerpt;
use domain::task::Cause;
use reqwest::{Method, RequestBuilder, Response, StatusCode, Url};
use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::Settings;
use super::trial::Recorded;

pub(super) const TIMEOUT: Duration = Duration::from_secs(25);
const REFRESH_EARLY: Duration = Duration::from_mins(10);
/// A longer throttle is left to the job or step, which waits without holding a process.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
const THROTTLE_TRIES: u32 = 3;

const BAD_TOKEN: [i64; 5] = [99_991_661, 99_991_663, 99_991_664, 99_991_665, 99_991_671];
const THROTTLED: [i64; 7] =
    [99_991_400, 90_217, 1_254_290, 230_020, 1_061_045, 1_063_006, 2_890_006];
const BAD_CREDENTIALS: [i64; 3] = [10_003, 10_014, 10_015];
const MISSING_SCOPE: [i64; 3] = [99_991_672, 99_991_679, 230_027];
const QUOTA_SPENT: i64 = 99_991_403;
/// A message still being sent, a card being clicked, Drive's own faults, access being changed, a
/// base still being computed, and a whiteboard that is not ready.
const BUSY: [i64; 7] =
    [230_049, 200_810, 1_061_001, 1_061_006, 1_066_002, 1_254_607, BOARD_NOT_READY];
const BOARD_NOT_READY: i64 = 4_003_101;
/// A whiteboard takes up to about 18 s to apply a change.
const BOARD_PAUSES: [u64; 7] = [250, 750, 2000, 3000, 4000, 5000, 5000];

/// The fix, where Feishu's own words name none.
fn advice(code: i64) -> Option<&'static str> {
    Some(match code {
        10_003 | 10_014 | 10_015 | 20_002 => "check FEISHU_APP_ID and FEISHU_APP_SECRET",
        230_013 | 20_010 => "add the person to the app's availability range, and publish a version",
        41_050 => "add the person to the app's contacts range",
        20_074 => "turn on the refreshing of user tokens in the app's security settings",
        232_033 => "for an external group, publish the app with external sharing turned on",
        231_203 => {
            "this group forbids copying its messages, so paste the text to the bot in private"
        }
        _ => return None,
    })
}

pub(super) struct Transport {
    pub http: reqwest::Client,
    pub settings: Settings,
    token: Mutex<Option<(String, Instant)>>,
    /// Only a trial keeps its calls.
    pub calls: Option<std::sync::Mutex<Vec<Recorded>>>,
}

pub(super) struct Fault {
    /// Feishu's code, or 0 where no answer had one.
    pub code: i64,
    error: Error,
    /// How long a throttle asks for.
    wait: Option<Duration>,
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        fault.error
    }
}

fn unreachable_service(error: reqwest::Error) -> Fault {
    Fault {
        code: 0,
        error: Error::transient(Cause::FeishuUnavailable, error.without_url()),
        wait: None,
    }
}

pub(crate) fn http_client(base_url: &Url) -> reqwest::ClientBuilder {
    let builder = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
    // Plain HTTP only ever leads to a sandbox, which no proxy can reach.
    if base_url.scheme() == "http" { builder.no_proxy() } else { builder }
}

impl Transport {
    pub fn new(settings: Settings) -> Result<Self> {
        let http =
            http_client(&settings.base_url).timeout(TIMEOUT).build().map_err(Error::fatal)?;
        Ok(Self { http, settings, token: Mutex::new(None), calls: None })
    }

    /// `path` is in segments, so that an id can never change the route.
    pub async fn call(
        &self,
        method: Method,
        path: &[&str],
        fill: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> std::result::Result<Value, Fault> {
        let answer = self.call_as(None, method.clone(), path, fill, json_in).await;
        if let Some(calls) = &self.calls {
            let outcome = answer.as_ref().map(Value::clone).map_err(|fault| fault.error.clone());
            calls.lock().expect("no holder panics").push(Recorded::new(method, path, outcome));
        }
        answer
    }

    /// With a person's token if one is given, and then never with the app's.
    pub async fn call_as<T, F: Future<Output = std::result::Result<T, Fault>>>(
        &self,
        person: Option<&str>,
        method: Method,
        path: &[&str],
        fill: impl Fn(RequestBuilder) -> RequestBuilder,
        read: impl Fn(Response) -> F,
    ) -> std::result::Result<T, Fault> {
        let (mut refused_token, mut throttles) = (None, 0);
        let mut board_pauses = BOARD_PAUSES.into_iter().map(Duration::from_millis);
        loop {
            let token = match person {
                Some(token) => token.to_owned(),
                None => self.token(refused_token.as_deref()).await?,
            };
            let request = fill(self.request(method.clone(), path).bearer_auth(&token));
            match read(request.send().await.map_err(unreachable_service)?).await {
                Err(fault) if BAD_TOKEN.contains(&fault.code) && refused_token.is_none() => {
                    refused_token = Some(token)
                }
                Err(Fault { wait: Some(wait), .. })
                    if wait <= LONGEST_WAIT && throttles < THROTTLE_TRIES =>
                {
                    throttles += 1;
                    tokio::time::sleep(wait).await;
                }
                Err(Fault { code: BOARD_NOT_READY, .. })
                    if let Some(pause) = board_pauses.next() =>
                {
                    tokio::time::sleep(pause).await
                }
                answer => return answer,
            }
        }
    }

    /// Without the app's token, and never repeated: a login code or a refresh token works once.
    pub async fn call_once(
        &self,
        method: Method,
        path: &[&str],
        fill: impl FnOnce(RequestBuilder) -> RequestBuilder,
    ) -> Result<Value> {
        Ok(send(fill(self.request(method, path))).await?)
    }

    pub fn url(&self, path: &[&str]) -> Url {
        let mut url = self.settings.base_url.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().push("open-apis").extend(path);
        }
        url
    }

    fn request(&self, method: Method, path: &[&str]) -> RequestBuilder {
        self.http.request(method, self.url(path))
    }

    async fn token(&self, refused: Option<&str>) -> std::result::Result<String, Fault> {
        let mut cached = self.token.lock().await;
        if let Some((token, _)) = cached
            .as_ref()
            .filter(|(token, until)| Instant::now() < *until && Some(&**token) != refused)
        {
            return Ok(token.clone());
        }
        let credentials =
            json!({"app_id": self.settings.app_id, "app_secret": self.settings.app_secret});
        let answer = send(
            self.request(Method::POST, &["auth", "v3", "tenant_access_token", "internal"])
                .json(&credentials),
        )
        .await?;
        let token = answer["tenant_access_token"].as_str().unwrap_or_default().to_owned();
        let lifetime = Duration::from_secs(answer["expire"].as_u64().unwrap_or_default());
        *cached = Some((token.clone(), Instant::now() + lifetime.saturating_sub(REFRESH_EARLY)));
        Ok(token)
    }
}

async fn send(request: RequestBuilder) -> std::result::Result<Value, Fault> {
    json_in(request.send().await.map_err(unreachable_service)?).await
}

/// A download is bytes on success and JSON on failure. `None` as soon as it passes `most` bytes.
pub(super) async fn bytes_in(
    mut response: Response,
    most: usize,
) -> std::result::Result<Option<Vec<u8>>, Fault> {
    if response.status() != StatusCode::OK {
        return json_in(response).await.map(|_| Some(Vec::new()));
    }
    let (mut bytes, announced) = (Vec::new(), response.content_length().unwrap_or(0) as usize);
    while announced.max(bytes.len()) <= most {
        match response.chunk().await.map_err(unreachable_service)? {
            Some(chunk) => bytes.extend_from_slice(&chunk),
            None => return Ok(Some(bytes)),
        }
    }
    Ok(None)
}

/// Success is `code == 0`. The status says little: errors come with 200, and throttles with 400.
pub(super) async fn json_in(response: Response) -> std::result::Result<Value, Fault> {
    let status = response.status();
    let header = |name: &str| {
        response.headers().get(name).and_then(|value| value.to_str().ok()).map(str::to_owned)
    };
    let (log_id, reset) = (header("x-tt-logid"), header("x-ogw-ratelimit-reset"));
    let body: Value = serde_json::from_slice(&response.bytes().await.map_err(unreachable_service)?)
        .unwrap_or_default();
    let code = body["code"].as_i64();
    if code == Some(0) {
        return Ok(body);
    }

    tracing::warn!(%status, code, log_id, "Feishu refused a call");
    let message = body["msg"].as_str().or(body["error_description"].as_str()).unwrap_or_default();
    let detail = match code.map(|code| (code, advice(code))) {
        None => format!("HTTP {status}"),
        Some((code, None)) => format!("{code}: {}", excerpt(message, 300)),
        Some((code, Some(advice))) => format!("{code}: {}; {advice}", excerpt(message, 80)),
    };
    let code = code.unwrap_or_default();
    let throttled = code != QUOTA_SPENT
        && (THROTTLED.contains(&code) || status == StatusCode::TOO_MANY_REQUESTS);
    let passing = throttled
        || code == 0
        || BUSY.contains(&code)
        || status.is_server_error()
        || message.contains("card action is lock");
    let error = match code {
        QUOTA_SPENT => Error::rejected(Cause::FeishuQuota, detail),
        _ if BAD_CREDENTIALS.contains(&code) || BAD_TOKEN.contains(&code) => {
            Error::rejected(Cause::FeishuCredentials, detail)
        }
        _ if MISSING_SCOPE.contains(&code) => Error::rejected(Cause::FeishuScope, detail),
        _ if passing => Error::transient(Cause::FeishuUnavailable, detail),
        _ => Error::rejected(Cause::FeishuRefused, detail),
    };
    let wait = throttled
        .then(|| Duration::from_secs(reset.and_then(|seconds| seconds.parse().ok()).unwrap_or(1)));
    Err(Fault { code, error, wait })
}
