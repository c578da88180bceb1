//! Reading server-sent events from one response, as they come.

use reqwest::Response;
use serde_json::Value;

use crate::eventually;

pub struct Events {
    response: Response,
    unread: Vec<u8>,
}

impl Events {
    pub fn new(response: Response) -> Self {
        assert_eq!(response.status(), 200);
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        Self { response, unread: Vec::new() }
    }

    /// The next event's data. The stream must not end first.
    pub async fn next(&mut self) -> Value {
        loop {
            while let Some(end) = self.unread.iter().position(|byte| *byte == b'\n') {
                let line: Vec<u8> = self.unread.drain(..=end).collect();
                if let Some(data) = line.strip_prefix(b"data: ") {
                    return serde_json::from_slice(data).unwrap();
                }
            }
            let chunk = eventually("an event", self.response.chunk()).await.unwrap();
            self.unread.extend(chunk.expect("the stream has ended"));
        }
    }
}
