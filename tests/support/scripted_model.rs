//! An OpenAI-compatible server that says what a test tells it to.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::sync::watch;

/// From a prompt's records and the number of earlier calls with its purpose, to the reply's text.
type Answer = Arc<dyn Fn(&[Value], usize) -> String + Send + Sync>;

#[derive(Clone)]
pub struct ScriptedModel {
    pub url: String,
    script: Arc<Script>,
}

#[derive(Default)]
struct Script {
    answers: Mutex<HashMap<String, Answer>>,
    requests: watch::Sender<Vec<Value>>,
    /// The status to refuse every call with.
    refusal: Mutex<Option<u16>>,
    /// The purpose whose calls wait.
    held: watch::Sender<Option<String>>,
}

fn purpose_of(request: &Value) -> &str {
    request["response_format"]["json_schema"]["name"].as_str().unwrap()
}

async fn complete(
    State(script): State<Arc<Script>>,
    Json(request): Json<Value>,
) -> (StatusCode, Json<Value>) {
    let purpose = purpose_of(&request);
    let earlier =
        script.requests.borrow().iter().filter(|other| purpose_of(other) == purpose).count();
    script.requests.send_modify(|requests| requests.push(request.clone()));
    script.held.subscribe().wait_for(|held| held.as_deref() != Some(purpose)).await.unwrap();
    if let Some(status) = *script.refusal.lock().unwrap() {
        return (
            StatusCode::from_u16(status).unwrap(),
            Json(json!({"error": {"message": "Incorrect API key provided"}})),
        );
    }
    // With a picture, the parts of the message stand for the records.
    let content = &request["messages"][1]["content"];
    let records: Vec<Value> = content.as_array().cloned().unwrap_or_else(|| {
        content.as_str().unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    });
    let answer = script.answers.lock().unwrap().get(purpose).cloned();
    let content = answer.map(|answer| answer(&records, earlier)).unwrap_or_default();
    let usage = json!({"prompt_tokens": 100, "completion_tokens": 10});
    (
        StatusCode::OK,
        Json(
            json!({"choices": [{"message": {"content": content}, "finish_reason": "stop"}], "usage": usage}),
        ),
    )
}

impl ScriptedModel {
    /// Until it is told otherwise, it answers everything with empty content.
    pub async fn start() -> Self {
        Self::start_on(0).await
    }

    pub async fn start_on(port: u16) -> Self {
        let script = Arc::new(Script::default());
        let origin = crate::serve_on(
            port,
            Router::new()
                .route("/v1/chat/completions", axum::routing::post(complete))
                .with_state(script.clone()),
        )
        .await;
        Self { url: format!("{origin}/v1"), script }
    }

    pub fn answers(
        &self,
        purpose: &str,
        answer: impl Fn(&[Value], usize) -> String + Send + Sync + 'static,
    ) {
        self.script.answers.lock().unwrap().insert(purpose.to_owned(), Arc::new(answer));
    }

    pub fn says(&self, purpose: &str, reply: Value) {
        self.answers(purpose, move |_, _| reply.to_string());
    }

    pub fn refuses(&self, status: Option<u16>) {
        *self.script.refusal.lock().unwrap() = status;
    }

    pub fn holds(&self, purpose: Option<&str>) {
        self.script.held.send_replace(purpose.map(str::to_owned));
    }

    pub async fn asked(&self, purpose: &str) {
        let mut requests = self.script.requests.subscribe();
        crate::eventually(
            purpose,
            requests.wait_for(|all| all.iter().any(|request| purpose_of(request) == purpose)),
        )
        .await
        .unwrap();
    }

    pub fn requests(&self) -> Vec<Value> {
        self.script.requests.borrow().clone()
    }

    /// The purpose of every call so far, sorted.
    pub fn calls(&self) -> Vec<String> {
        let mut calls: Vec<_> =
            self.requests().iter().map(|request| purpose_of(request).to_owned()).collect();
        calls.sort();
        calls
    }

    /// Every answer is empty again, so rules do the work.
    pub fn knows_nothing(&self) {
        self.script.answers.lock().unwrap().clear();
    }

    /// Forgets the calls so far, and answers for [`crate::LAUNCH`] as a good model would.
    pub fn knows_the_launch(&self) {
        self.script.requests.send_replace(Vec::new());
        self.says("read", Self::launch_reading());
        self.says(
            "document",
            Self::launch_document("上线改到{f4}（原定{f1.was}），复购率目标是{f5}。"),
        );
        self.says("deck", Self::launch_deck("上线改到{f4}"));
        self.says("review", json!({"findings": []}));
    }

    pub fn launch_reading() -> Value {
        let fact = |id: &str,
                    kind: &str,
                    subject: &str,
                    value: &str,
                    status: &str,
                    message: &str,
                    quote: &str| {
            json!({"id": id, "kind": kind, "subject": subject, "value": value, "text": quote, "status": status, "sources": [{"message": message, "quote": quote}]})
        };
        let mut facts = [
            fact("f1", "date", "上线日期", "11月15日", "superseded", "m1", "上线日期定在11月15日"),
            fact("f2", "amount", "推广预算", "80万", "disputed", "m2", "推广预算要80万"),
            fact("f3", "amount", "推广预算", "60万", "disputed", "m3", "推广预算只能给60万"),
            fact("f4", "date", "上线日期", "11月22日", "current", "m5", "上线日期改到11月22日"),
            fact("f5", "metric", "复购率目标", "25%", "current", "m6", "复购率目标25%"),
            fact("f6", "action", "埋点方案", "埋点方案", "current", "m7", "埋点方案我来写"),
        ];
        facts[3]["supersedes"] = json!(["f1"]);
        facts[5]["owner"] = json!("陈晨");
        json!({"topic": "会员上线", "facts": facts, "questions": [{"text": "推广预算定多少？", "facts": ["f2", "f3"]}]})
    }

    pub fn launch_document(opening: &str) -> Value {
        json!({"sections": [{"heading": "结论", "blocks": [
            {"kind": "paragraph", "lines": [opening]},
            {"kind": "callout", "lines": ["推广预算是{f2}还是{f3}，还没有定。"]},
            {"kind": "bullets", "lines": ["{f6.subject}由{f6.owner}牵头。"]},
        ]}]})
    }

    pub fn launch_deck(title: &str) -> Value {
        json!({"subtitle": "日期已定，只差预算", "slides": [
            {"layout": "figures", "section": "目标", "title": title, "notes": "先讲日期。",
             "items": [{"label": "上线日期", "facts": ["f4"]}, {"label": "复购率目标", "facts": ["f5"]}]},
            {"layout": "actions", "section": "分工", "title": "埋点有人牵头", "items": [{"head": "{f6.subject}", "facts": ["f6"]}]},
        ]})
    }
}
