//! CardKit: cards that are objects of their own, and can stream.

use app::Result;
use app::card::Card;
use app::ports::CardChange;
use reqwest::Method;
use serde_json::{Value, json};

use super::transport::Fault;
use super::{Client, card_content, required};
use crate::card::{PROGRESS, escaped};

const ALREADY_APPLIED: i64 = 300_317;

fn as_data(card: &Card) -> Result<Value> {
    Ok(json!({"type": "card_json", "data": card_content(card)?}))
}

impl Client {
    pub(super) async fn create_entity(&self, card: &Card) -> Result<String> {
        let body = as_data(card)?;
        let answer = self
            .transport
            .call(Method::POST, &["cardkit", "v1", "cards"], |request| request.json(&body))
            .await?;
        required(&answer["data"]["card_id"], "card id")
    }

    pub(super) async fn change_entity(
        &self,
        id: &str,
        sequence: u64,
        change: CardChange<'_>,
    ) -> Result<()> {
        let (method, rest, mut body): (_, &[&str], _) = match change {
            CardChange::Stream(text) => {
                (Method::PUT, &["elements", PROGRESS, "content"], json!({"content": escaped(text)}))
            }
            CardChange::EndStream => {
                let settings = json!({"config": {"streaming_mode": false}}).to_string();
                (Method::PATCH, &["settings"], json!({"settings": settings}))
            }
            CardChange::Replace(card) => (Method::PUT, &[], json!({"card": as_data(card)?})),
        };
        body["sequence"] = sequence.into();
        let path = [&["cardkit", "v1", "cards", id], rest].concat();
        match self.transport.call(method, &path, |request| request.json(&body)).await {
            Ok(_) | Err(Fault { code: ALREADY_APPLIED, .. }) => Ok(()),
            Err(fault) => Err(fault.into()),
        }
    }
}
