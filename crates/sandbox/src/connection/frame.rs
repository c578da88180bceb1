//! The long connection's protobuf messages.

#[derive(Clone, PartialEq, prost::Message)]
pub(super) struct Frame {
    #[prost(uint64, required, tag = "1")]
    pub seq_id: u64,
    #[prost(uint64, required, tag = "2")]
    pub log_id: u64,
    #[prost(int32, required, tag = "3")]
    pub service: i32,
    /// 0 for control, and 1 for data.
    #[prost(int32, required, tag = "4")]
    pub method: i32,
    #[prost(message, repeated, tag = "5")]
    pub headers: Vec<Pair>,
    #[prost(bytes = "vec", optional, tag = "8")]
    pub payload: Option<Vec<u8>>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub(super) struct Pair {
    #[prost(string, required, tag = "1")]
    pub key: String,
    #[prost(string, required, tag = "2")]
    pub value: String,
}

impl Frame {
    pub fn new(method: i32, headers: &[(&str, &str)], payload: &[u8]) -> Self {
        let pair =
            |(key, value): &(&str, &str)| Pair { key: (*key).into(), value: (*value).into() };
        Self {
            seq_id: rand::random::<u32>().into(),
            log_id: rand::random::<u32>().into(),
            service: super::SERVICE,
            method,
            headers: headers.iter().map(pair).collect(),
            payload: Some(payload.to_vec()),
        }
    }

    pub fn get(&self, key: &str) -> &str {
        self.headers.iter().find(|pair| pair.key == key).map_or("", |pair| &pair.value)
    }
}
