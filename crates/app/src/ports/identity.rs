//! Logging a person in with the chat platform's OAuth.

use async_trait::async_trait;

use crate::Result;

/// A person's tokens. They must never reach a log.
pub struct Grant {
    pub access_token: String,
    pub seconds: i64,
    /// It works once.
    pub refresh_token: Option<String>,
}

#[async_trait]
pub trait Identity: Send + Sync {
    /// Where to send the browser. `verifier` stays here; only its hash goes along.
    async fn login_url(&self, back_to: &str, state: &str, verifier: &str) -> String;
    async fn redeem(&self, code: &str, back_to: &str, verifier: &str) -> Result<Grant>;
    async fn refresh(&self, refresh_token: &str) -> Result<Grant>;
    /// The open id and the name.
    async fn person(&self, access_token: &str) -> Result<(String, String)>;
}
