//! The one message of the long connection. It is proto2, so its first four fields are written even when zero.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

const CONTROL: i32 = 0;

#[derive(Clone, PartialEq, prost::Message)]
pub(super) struct Frame {
    #[prost(uint64, required, tag = "1")]
    seq_id: u64,
    #[prost(uint64, required, tag = "2")]
    log_id: u64,
    #[prost(int32, required, tag = "3")]
    service: i32,
    #[prost(int32, required, tag = "4")]
    method: i32,
    #[prost(message, repeated, tag = "5")]
    headers: Vec<Header>,
    #[prost(string, optional, tag = "6")]
    payload_encoding: Option<String>,
    #[prost(string, optional, tag = "7")]
    payload_type: Option<String>,
    #[prost(bytes = "vec", optional, tag = "8")]
    pub payload: Option<Vec<u8>>,
    #[prost(string, optional, tag = "9")]
    log_id_new: Option<String>,
}

#[derive(Clone, PartialEq, prost::Message)]
struct Header {
    #[prost(string, required, tag = "1")]
    key: String,
    #[prost(string, required, tag = "2")]
    value: String,
}

impl Frame {
    pub fn ping(service: i32) -> Self {
        Self { service, method: CONTROL, ..Self::default() }.with("type", "ping")
    }

    pub fn with(mut self, key: &str, value: impl ToString) -> Self {
        self.headers.push(Header { key: key.to_owned(), value: value.to_string() });
        self
    }

    pub fn header(&self, key: &str) -> Option<&str> {
        self.headers.iter().find(|header| header.key == key).map(|header| &*header.value)
    }

    /// `body` is what a webhook would answer. With none, Feishu sends an event again.
    pub fn answered(self, body: Option<Value>, took: Duration) -> Self {
        let payload = match body {
            None => json!({"code": 500}),
            Some(body) if body == json!({}) => json!({"code": 200}),
            Some(body) => json!({"code": 200, "data": BASE64_STANDARD.encode(body.to_string())}),
        };
        Self { payload: Some(payload.to_string().into()), ..self }.with("biz_rt", took.as_millis())
    }
}

#[cfg(test)]
mod tests {
    use prost::Message;

    use super::*;

    #[test]
    fn a_ping_has_the_bytes_that_the_official_clients_send() {
        let sent = "0800100018f681801020002a0c0a0474797065120470696e67";
        assert_eq!(hex::encode(Frame::ping(33_554_678).encode_to_vec()), sent);
    }
}
