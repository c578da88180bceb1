//! Logging a person in with the chat platform's OAuth.

use async_trait::async_trait;
use domain::id::PersonId;

use crate::Result;

/// A person's tokens. They must never reach a log.
pub struct Grant {
    pub access_token: String,
    pub seconds: i64,
    /// It works once.
    pub refresh_token: Option<String>,
}

/// A link at which a person agrees, and the secret code with which to ask whether they have.
pub struct DeviceCode {
    pub url: String,
    pub code: String,
    pub interval_seconds: i64,
    pub seconds: i64,
}

pub enum Polled<T> {
    Granted(T),
    Pending,
    /// Pending, and asked too often.
    SlowDown,
    Refused,
    Expired,
}

#[async_trait]
pub trait Identity: Send + Sync {
    /// Where to send the browser. `verifier` stays here; only its hash goes along.
    async fn login_url(&self, back_to: &str, state: &str, verifier: &str) -> String;
    async fn redeem(&self, code: &str, back_to: &str, verifier: &str) -> Result<Grant>;
    /// A login that needs no address to come back to.
    async fn begin_device_login(&self) -> Result<DeviceCode>;
    async fn poll_device_login(&self, code: &str) -> Result<Polled<Grant>>;
    async fn refresh(&self, refresh_token: &str) -> Result<Grant>;
    /// The open id and the name.
    async fn person(&self, access_token: &str) -> Result<(PersonId, String)>;
}
