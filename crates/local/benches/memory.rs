//! Times triage by rules and a search of 10,000 passages. Exits 1 when either misses its target.
//!
//! `cargo bench -p larkpilot-local`

use std::hint::black_box;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use app::memory::{NewDocument, Query, add_document};
use app::ports::SystemClock;
use app::store::Db;
use domain::memory::Passage;
use domain::triage::{MessageContext, Reading, Thresholds, triage};
use serde_json::Value;

const PASSAGES: usize = 10_000;
const QUERIES: usize = 200;

/// The median and the 99th percentile.
fn spread(mut times: Vec<Duration>) -> (Duration, Duration) {
    times.sort();
    (times[times.len() / 2], times[times.len() * 99 / 100])
}

fn time_triage(messages: &[String]) -> (Duration, Duration) {
    let setting = MessageContext {
        members: 20,
        working_on: "写第三季度的支付方案",
        ..MessageContext::default()
    };
    let time = |text: &String| {
        let began = Instant::now();
        black_box(triage(&Reading::of(black_box(text)), &setting, Thresholds::default()));
        began.elapsed()
    };
    spread(messages.iter().cycle().take(200 * messages.len()).map(time).collect())
}

/// Passages of eight messages each. So few words make every term common, which is the slow case.
async fn time_search(messages: &[String], documents: usize) -> (Duration, Duration) {
    let folder = tempfile::tempdir().unwrap();
    let store = Arc::new(larkpilot_local::DataFolder::open(folder.path()).unwrap().store);
    let db = Db::new(store, Arc::new(SystemClock));
    let passage = |n: usize| {
        let text = (1..=8).map(|step| &*messages[(n * step + n / messages.len()) % messages.len()]);
        Passage { heading: String::new(), text: text.collect() }
    };
    for document in 0..documents {
        let (id, by) = (document.to_string(), "ou_1".to_owned());
        let passages = (document..PASSAGES).step_by(documents).map(passage).collect();
        let new = NewDocument {
            title: id.clone(),
            id,
            url: None,
            by: by.into(),
            passages,
            embedded: None,
        };
        assert!(add_document(&db, &"oc_1".into(), new).await.unwrap());
    }
    let mut times = Vec::new();
    for words in messages.iter().filter(|text| text.len() > 30).take(QUERIES) {
        let scopes = &["oc_1".into()];
        let query = Query { scopes, words, vector: None, with_messages: true, least: 2, most: 5 };
        let began = Instant::now();
        assert!(!app::memory::search(&db, &query).await.unwrap().is_empty());
        times.push(began.elapsed());
    }
    spread(times)
}

#[tokio::main]
async fn main() -> ExitCode {
    // `cargo test --all-targets` runs this too, and must not time anything.
    if !std::env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let case = |line| serde_json::from_str::<Value>(line).unwrap()["text"].as_str().unwrap().into();
    let messages: Vec<String> =
        include_str!("../../../tests/cases/triage.jsonl").lines().map(case).collect();
    let mut results =
        vec![("triage by rules".to_owned(), time_triage(&messages), Duration::from_micros(20))];
    for documents in [100, 1000] {
        let name = format!("search of {PASSAGES} passages in {documents} documents");
        results.push((name, time_search(&messages, documents).await, Duration::from_millis(50)));
    }
    let mut exit = ExitCode::SUCCESS;
    for (name, (median, slowest), target) in results {
        let verdict = if median < target { "met   " } else { "MISSED" };
        println!(
            "{verdict} {name}: median {median:.1?}, 99% under {slowest:.1?}; target {target:?}"
        );
        if median >= target {
            exit = ExitCode::FAILURE;
        }
    }
    exit
}
