//! The client against a scripted server that plays each provider's faults.

use std::collections::VecDeque;
use std::convert::Infallible;

use app::guard::{Answer, Usage};
use axum::body::Body;
use axum::extract::State;
use axum::response::Response;
use axum::{Json, Router};
use domain::task::Delay;
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use super::*;

mod limits;
mod providers;
mod streams;
mod waiting;

enum Line {
    Says(u16, String),
    KeepsAliveForever,
    /// Sends these, and then hangs with the connection open.
    Hangs(String),
    /// One byte at a time.
    Trickles(String),
    RetryAfter(u64),
}

#[derive(Default)]
struct Script {
    lines: Mutex<VecDeque<Line>>,
    requests: Mutex<Vec<Value>>,
}

async fn play(State(script): State<Arc<Script>>, Json(request): Json<Value>) -> Response {
    script.requests.lock().unwrap().push(request);
    let line = script.lines.lock().unwrap().pop_front();
    match line.expect("the script has a line for every request") {
        Line::Says(status, body) => Response::builder().status(status).body(body.into()).unwrap(),
        Line::Hangs(start) => {
            let body = stream::iter([Ok::<_, Infallible>(start)]).chain(stream::pending());
            Response::new(Body::from_stream(body))
        }
        Line::Trickles(body) => {
            Response::new(Body::from_stream(stream::iter(body.into_bytes()).then(async |byte| {
                tokio::task::yield_now().await;
                Ok::<_, Infallible>(vec![byte])
            })))
        }
        Line::RetryAfter(seconds) => {
            let response = Response::builder().status(429).header("retry-after", seconds);
            response.body(Body::empty()).unwrap()
        }
        Line::KeepsAliveForever => {
            Response::new(Body::from_stream(stream::repeat(()).then(async |()| {
                tokio::time::sleep(Duration::from_millis(10)).await;
                Ok::<_, Infallible>("\n")
            })))
        }
    }
}

async fn serve(provider: Provider, lines: impl IntoIterator<Item = Line>) -> (Client, Arc<Script>) {
    let script =
        Arc::new(Script { lines: Mutex::new(lines.into_iter().collect()), ..Script::default() });
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/v1", listener.local_addr().unwrap()).parse().unwrap();
    let routes = Router::new()
        .route("/v1/chat/completions", axum::routing::post(play))
        .route("/api/generate", axum::routing::post("{}"))
        .route(
            "/api/ps",
            axum::routing::get(r#"{"models": [{"name": "m:latest", "context_length": 16000}]}"#),
        )
        .with_state(script.clone());
    tokio::spawn(axum::serve(listener, routes).into_future());
    let key = Some("right-key".into());
    let settings = Settings {
        url,
        model: "m".into(),
        picture_model: Some("seeing".into()),
        key,
        provider,
        context_tokens: 64_000,
        deadline: Duration::from_secs(60),
        slow_after: Duration::from_secs(60),
        pause: Duration::ZERO,
    };
    (Client::new(settings).unwrap(), script)
}

fn db() -> Db {
    Db::new(Arc::new(local::SqliteStore::in_memory().unwrap()), Arc::new(app::ports::SystemClock))
}

/// The client as it is with these further settings.
fn set(client: Client, db: &Db, settings: &[(&str, &str)]) -> Result<Client> {
    let find = |name: &str| {
        settings.iter().find(|(known, _)| *known == name).map(|(_, value)| value.to_string())
    };
    client.tuned(Source(&find), db)?.with_others(Source(&find), db)
}

fn prompt() -> Prompt {
    Prompt {
        purpose: "read",
        instructions: "Reply in json".into(),
        data: "hello".into(),
        task: String::new(),
        schema: Some(json!({"type": "object"})),
        picture: None,
    }
}

fn body(content: &str, finish_reason: &str) -> Value {
    json!({"choices": [{"message": {"content": content}, "finish_reason": finish_reason}], "usage": {"prompt_tokens": 7, "completion_tokens": 3}})
}

fn says(status: u16, body: Value) -> Line {
    Line::Says(status, body.to_string())
}

fn fine() -> Line {
    says(200, body(r#"{"a":1}"#, "stop"))
}

fn error(status: u16, code: &str, message: &str) -> Line {
    says(status, json!({"error": {"code": code, "message": message}}))
}

fn minimax(code: i64) -> Line {
    says(200, json!({"choices": null, "base_resp": {"status_code": code, "status_msg": "no"}}))
}

async fn outcome(provider: Provider, lines: impl IntoIterator<Item = Line>) -> Result<Answer> {
    let (client, script) = serve(provider, lines).await;
    let reply = client.answer(&prompt(), None).await;
    assert!(script.lines.lock().unwrap().is_empty(), "the client stopped early");
    reply.map(|reply| reply.answer)
}

fn usable() -> Result<Answer> {
    Ok(Answer::Text(r#"{"a":1}"#.into()))
}

#[tokio::test]
async fn each_preset_sends_what_its_provider_takes() {
    for (name, format, extra) in [
        ("doubao", json!("json_schema"), "thinking"),
        ("DeepSeek", json!("json_object"), "max_tokens"),
        ("minimax", Value::Null, "max_tokens"),
        ("kimi", json!("json_schema"), "max_tokens"),
        ("qwen", json!("json_object"), "enable_thinking"),
    ] {
        let provider: Provider = name.parse().unwrap();
        assert_eq!(Provider::at(&provider.base_url().unwrap()), provider);
        let (client, script) = serve(provider, [fine()]).await;
        assert_eq!(
            client.answer(&prompt(), None).await.unwrap().usage,
            Usage { prompt_tokens: 7, completion_tokens: 3 }
        );
        let request = &script.requests.lock().unwrap()[0];
        assert_eq!(request["response_format"]["type"], format, "{name}");
        assert!(request.get(extra).is_some() && request.get("temperature").is_none(), "{name}");
    }
}

#[tokio::test]
async fn a_format_that_the_picture_model_refuses_is_still_asked_of_the_other() {
    let (client, script) = serve(Provider::Other, [error(400, "", "no"), fine(), fine()]).await;
    let picture = Prompt { picture: Some("data:image/png;base64,".into()), ..prompt() };
    for prompt in [picture, prompt()] {
        client.answer(&prompt, None).await.unwrap();
    }
    let asked = |request: &Value| json!([request["model"], request["response_format"]["type"]]);
    assert_eq!(
        script.requests.lock().unwrap().iter().map(asked).collect::<Value>(),
        json!([["seeing", "json_schema"], ["seeing", "json_object"], ["m", "json_schema"]])
    );
}

#[tokio::test]
async fn d2_a_refused_response_format_is_loosened_and_remembered() {
    let refusal =
        || error(400, "invalid_request_error", "This response_format type is unavailable now");
    let (client, script) = serve(Provider::Other, [refusal(), refusal(), fine(), fine()]).await;
    for _ in 0..2 {
        assert_eq!(client.answer(&prompt(), None).await.map(|reply| reply.answer), usable());
    }
    let formats: Vec<_> = script
        .requests
        .lock()
        .unwrap()
        .iter()
        .map(|request| request["response_format"]["type"].clone())
        .collect();
    assert_eq!(formats, [json!("json_schema"), json!("json_object"), Value::Null, Value::Null]);
}

#[tokio::test]
async fn the_answer_is_found_behind_reasoning_fences_and_blank_lines() {
    for line in [
        says(200, body("<think>maybe {\"a\":2}</think>\n{\"a\":1}", "stop")),
        says(200, body("```json\n{\"a\":1}\n```", "a_new_reason")),
        Line::Says(200, format!("\n\n\n{}", body(r#"{"a":1}"#, "stop"))),
    ] {
        assert_eq!(outcome(Provider::MiniMax, [line]).await, usable());
    }
}

#[tokio::test]
async fn empty_cut_off_and_filtered_replies_are_never_a_success() {
    for (line, why) in [
        (says(200, body("", "stop")), "holds no JSON object"),
        (says(200, body("<think>so far {\"a\":1}", "stop")), "holds no JSON object"),
        (says(200, body(r#"{"a":1}"#, "length")), "cut off"),
        (says(200, body(r#"{"a":1}"#, "content_filter")), "filtered"),
        (error(400, "data_inspection_failed", "inappropriate"), "filtered"),
        (minimax(1027), "filtered"),
        (error(422, "", "input new_sensitive (1026)"), "filtered"),
    ] {
        assert_eq!(outcome(Provider::Other, [line]).await, Ok(Answer::Unusable(why.into())));
    }
}

#[tokio::test]
async fn passing_faults_are_tried_again() {
    for line in [
        error(429, "rate_limit_reached_error", "max concurrency: 1"),
        Line::Says(502, "<html>Bad Gateway</html>".into()),
        says(200, body("", "insufficient_system_resource")),
        minimax(1002),
    ] {
        assert_eq!(outcome(Provider::Other, [line, fine()]).await, usable());
    }
}

#[tokio::test]
async fn lasting_faults_name_their_cause_at_once_and_hide_the_key() {
    for (line, cause) in [
        (error(401, "invalid_api_key", "right-key is not valid"), Cause::ModelKey),
        (minimax(1004), Cause::ModelKey),
        (error(402, "", "Insufficient Balance"), Cause::ModelQuota),
        (error(429, "exceeded_current_quota_error", "suspended"), Cause::ModelQuota),
        (error(403, "AccountOverdueError", "pay"), Cause::ModelQuota),
        (minimax(1008), Cause::ModelQuota),
        (error(404, "model_not_found", "no such model"), Cause::ModelRefused),
    ] {
        let Err(Error::Rejected(failure)) = outcome(Provider::Other, [line]).await else {
            panic!("{cause:?} was not final")
        };
        assert_eq!(failure.cause, cause);
        assert!(!failure.detail.contains("right-key"));
    }
}

#[tokio::test]
async fn keep_alive_lines_do_not_outlast_the_deadline() {
    let (mut client, _) = serve(Provider::DeepSeek, [Line::KeepsAliveForever]).await;
    client.settings.deadline = Duration::from_millis(200);
    assert_eq!(
        client.answer(&prompt(), None).await,
        Err(Error::transient(Cause::ModelUnavailable, "no answer within 0 s"))
    );
}

#[tokio::test]
async fn a_provider_that_stays_down_is_left_alone() {
    let (client, script) = serve(Provider::Other, (0..15).map(|_| error(503, "", "down"))).await;
    for _ in 0..8 {
        assert!(client.answer(&prompt(), None).await.unwrap_err().is_passing());
    }
    assert_eq!(script.requests.lock().unwrap().len(), 15);
}

#[tokio::test]
async fn tokens_are_estimated_when_the_server_counts_none() {
    let (client, _) =
        serve(Provider::Other, [says(200, json!({"choices": [{"message": {"content": "{}"}}]}))])
            .await;
    assert_eq!(
        client.answer(&prompt(), None).await.unwrap().usage,
        Usage { prompt_tokens: 7, completion_tokens: 1 }
    );
}

#[tokio::test]
async fn tokens_are_estimated_when_the_servers_count_is_absurd() {
    let mut answer = body("{}", "stop");
    answer["usage"]["prompt_tokens"] = json!(u64::MAX);
    let (client, _) = serve(Provider::Other, [says(200, answer)]).await;
    assert_eq!(client.answer(&prompt(), None).await.unwrap().usage.total(), 7 + 3);
}

#[tokio::test]
async fn a_field_that_the_server_refuses_by_name_is_left_out_from_then_on() {
    for (provider, refusal, field) in [
        (Provider::Qwen, "The enable_thinking parameter is restricted to True", "enable_thinking"),
        (Provider::Doubao, "`max_tokens` must be at most 12288", "max_tokens"),
        (Provider::Other, "Unknown parameter: 'stream_options'", "stream_options"),
        (Provider::Other, "stream is not supported", "stream_options"),
    ] {
        let (client, script) = serve(provider, [error(400, "", refusal), fine(), fine()]).await;
        for _ in 0..2 {
            client.answer(&prompt(), None).await.unwrap();
        }
        let requests = script.requests.lock().unwrap();
        let sent: Vec<_> = requests.iter().map(|request| request.get(field).is_some()).collect();
        assert_eq!(sent, [true, false, false], "{field}");
        assert_eq!(requests[2]["response_format"], requests[0]["response_format"]);
    }
}

#[tokio::test]
async fn qwens_limit_of_tokens_a_minute_is_no_spent_balance() {
    let throttle = error(429, "insufficient_quota", "Allocated quota exceeded");
    assert_eq!(outcome(Provider::Qwen, [throttle, fine()]).await, usable());
}

#[test]
fn the_context_size_is_the_presets_unless_it_is_set() {
    let client = |context: Option<&str>| {
        Client::from_source(
            Source(&|name| match name {
                "LARKPILOT_MODEL" => Some("m".into()),
                "LARKPILOT_MODEL_PROVIDER" => Some("kimi".into()),
                "LARKPILOT_MODEL_CONTEXT" => context.map(str::to_owned),
                "LARKPILOT_MODELS" => Some(
                    json!({"small": {"provider": "qwen", "model": "m", "context": 9000}})
                        .to_string(),
                ),
                _ => None,
            }),
            &db(),
        )
        .map(Option::unwrap)
    };
    assert_eq!(client(None).unwrap().context_tokens(), 256_000);
    assert_eq!(client(Some("32000")).unwrap().context_tokens(), 32_000);
    assert_eq!(client(None).unwrap().others()["small"].context_tokens(), 9000);
    for wrong in ["128", "128k"] {
        assert!(client(Some(wrong)).err().unwrap().to_string().contains("LARKPILOT_MODEL_CONTEXT"));
    }
}
