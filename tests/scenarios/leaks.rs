//! Watches every scenario for personal data in a model's request, a log line or an audit entry.

use std::sync::{Arc, Mutex, Once};

use domain::guard::personal;
use support::ScriptedModel;

/// What the scenarios type, in case the masker itself is blind to one.
const TYPED: [&str; 6] =
    ["13800001234", "13900005678", "@corp.example", "@evil.example", "mail-secret", "ou_"];

static LOGGED: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// It judges when its bot is dropped.
pub struct Watch {
    model: Option<ScriptedModel>,
    pub audit: Arc<Mutex<Vec<String>>>,
}

struct Log;

pub fn leak_in(text: &str) -> Option<&str> {
    // A hash or an id can hold any run of digits, and is longer than any person's number.
    let is_in_hex = |at: usize, end: usize| {
        let is_hex = |c: &char| c.is_ascii_hexdigit();
        let before = text[..at].chars().rev().take_while(is_hex).count();
        let around = before + text[end..].chars().take_while(is_hex).count();
        (around > 0 && around + end - at >= 20) || text[..at - before].ends_with(r#""call":""#)
    };
    let found =
        personal::find(text).into_iter().find(|found| !is_in_hex(found.span.start, found.span.end));
    found
        .map(|found| &text[found.span])
        .or_else(|| TYPED.into_iter().find(|typed| text.contains(typed)))
}

impl std::io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let line = String::from_utf8_lossy(bytes);
        LOGGED.lock().unwrap().extend(leak_in(&line).map(|_| line.to_string()));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

impl Watch {
    pub fn new(model: Option<ScriptedModel>) -> Self {
        static LOGGING: Once = Once::new();
        LOGGING.call_once(|| tracing_subscriber::fmt().with_writer(|| Log).without_time().init());
        Self { model, audit: Arc::default() }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let requests = self.model.iter().flat_map(ScriptedModel::requests);
        let messages = requests.flat_map(|mut request| {
            request["messages"].as_array_mut().map(std::mem::take).unwrap_or_default()
        });
        let mut texts: Vec<_> =
            messages.filter_map(|message| Some(message["content"].as_str()?.to_owned())).collect();
        texts.append(&mut self.audit.lock().unwrap());
        texts.append(&mut LOGGED.lock().unwrap());
        for text in texts.iter().filter(|_| !std::thread::panicking()) {
            assert_eq!(leak_in(text), None, "in {}", domain::language::excerpt(text, 2000));
        }
    }
}

#[test]
#[should_panic(expected = "139 0000 6352")]
fn the_watch_fails_a_scenario_that_leaks() {
    Watch::new(None).audit.lock().unwrap().push("打139 0000 6352".into());
}
