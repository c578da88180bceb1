//! Reaching into MiniStack, which asks for no signature.

use std::fs;
use std::io::Write;
use std::time::Duration;

use axum::body::Bytes;
use axum::http::{HeaderMap, Method, Uri};
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Emulator {
    http: reqwest::Client,
    origin: String,
    stack: String,
}

pub fn setting(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set: the emulator is not running"))
}

pub fn output(name: &str) -> String {
    serde_json::from_str::<Value>(&setting("OUTPUTS")).unwrap()[name].as_str().unwrap().to_owned()
}

impl Emulator {
    pub fn new() -> Self {
        let origin = setting("AWS_ENDPOINT_URL");
        assert!(origin.starts_with("http://127.0.0.1:"));
        Self {
            http: reqwest::Client::builder()
                .no_proxy()
                .redirect(reqwest::redirect::Policy::none())
                .build()
                .unwrap(),
            origin,
            stack: setting("STACK"),
        }
    }

    /// The function URL's host looks like AWS's own, so a relay on loopback stands in front of it.
    pub async fn relay_to(&self, output_name: &str) -> String {
        let (emulator, url) = (self.clone(), reqwest::Url::parse(&output(output_name)).unwrap());
        let relay = async move |method: Method, uri: Uri, mut headers: HeaderMap, body: Bytes| {
            headers.insert("host", url.authority().parse().unwrap());
            let request = emulator.http.request(method, format!("{}{uri}", emulator.origin));
            let response = request.headers(headers).body(body).send().await.unwrap();
            (response.status(), response.headers().clone(), response.bytes().await.unwrap())
        };
        support::serve(axum::Router::new().fallback(relay)).await
    }

    pub async fn call(&self, target: &str, body: Value) -> Value {
        let request = self
            .http
            .post(&self.origin)
            .header("x-amz-target", target)
            .header("content-type", "application/x-amz-json-1.0");
        request
            .body(body.to_string())
            .send()
            .await
            .unwrap()
            .error_for_status()
            .unwrap()
            .json()
            .await
            .unwrap()
    }

    pub async fn invoke(&self, function: &str, event: Value) {
        let url =
            format!("{}/2015-03-31/functions/{}-{function}/invocations", self.origin, self.stack);
        self.http.post(url).json(&event).send().await.unwrap().error_for_status().unwrap();
    }

    pub async fn execution(&self, task: &str, workflow: &str) -> Value {
        let arn = format!(
            "arn:aws:states:us-east-1:000000000000:execution:{}-{workflow}:{task}-r1-a1-{workflow}",
            self.stack
        );
        self.call("AWSStepFunctions.DescribeExecution", json!({"executionArn": arn})).await
    }

    pub async fn ended(&self, execution: &Value) -> Value {
        support::eventually("the execution's end", async {
            loop {
                match self
                    .call(
                        "AWSStepFunctions.DescribeExecution",
                        json!({"executionArn": execution["executionArn"]}),
                    )
                    .await["status"]
                    .take()
                {
                    status if status == "RUNNING" => {
                        tokio::time::sleep(Duration::from_millis(200)).await
                    }
                    status => return status,
                }
            }
        })
        .await
    }

    /// Kills every process of one of this stack's functions, and returns how many there were.
    pub fn kill(&self, function: &str) -> usize {
        let ours = format!("AWS_LAMBDA_FUNCTION_NAME={}-{function}\0", self.stack);
        let processes = fs::read_dir("/proc").unwrap().flatten();
        let running = processes.filter(|process| {
            fs::read_to_string(process.path().join("environ"))
                .is_ok_and(|environment| environment.contains(&ours))
        });
        running
            .filter(|process| {
                std::process::Command::new("sh")
                    .args(["-c", "kill -9 $0"])
                    .arg(process.file_name())
                    .status()
                    .unwrap()
                    .success()
            })
            .count()
    }

    /// Waits until the functions have made no call for a few seconds.
    pub async fn quiet(&self) {
        let recorded = || fs::metadata(setting("CALLS")).unwrap().len();
        let mut before = 0;
        while std::mem::replace(&mut before, recorded()) != before {
            tokio::time::sleep(Duration::from_secs(3)).await;
        }
    }

    /// Starts or ends a stretch of the recorded calls, for `cost.py`.
    pub fn mark(&self, name: &str, mut counts: Value) {
        counts["mark"] = json!(name);
        let mut calls = fs::File::options().append(true).open(setting("CALLS")).unwrap();
        calls.write_all(format!("{counts}\n").as_bytes()).unwrap();
    }
}
