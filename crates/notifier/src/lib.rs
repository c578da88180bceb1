//! Sends the relay its notices. None is tried twice, and none can fail its caller.

use std::time::Duration;

use app::ports::{Clock, Key, SystemClock};
use app::relay::Relay;
use app::{Error, Result};
use futures_util::future::join_all;
use reqwest::header::CONTENT_LENGTH;

const TIMEOUT: Duration = Duration::from_secs(2);

pub struct Notifier {
    relay: Relay,
    http: reqwest::Client,
}

impl Notifier {
    pub fn new(relay: Relay) -> Result<Self> {
        let builder =
            reqwest::Client::builder().timeout(TIMEOUT).redirect(reqwest::redirect::Policy::none());
        // Plain HTTP only ever leads to a relay on this machine, which no proxy can reach.
        let builder =
            if relay.origin().starts_with("http:") { builder.no_proxy() } else { builder };
        Ok(Self { http: builder.build().map_err(Error::fatal)?, relay })
    }

    pub async fn announce(&self, written: &[Key]) {
        let notices = self.relay.notices(written, SystemClock.now());
        join_all(notices.into_iter().map(|notice| self.send(notice))).await;
    }

    async fn send(&self, notice: String) {
        let sent = self.http.post(notice).header(CONTENT_LENGTH, 0).send().await;
        if let Err(error) = sent.and_then(reqwest::Response::error_for_status) {
            tracing::warn!(error = %error.without_url(), "the relay missed a notice; check its address and its key");
        }
    }
}
