//! Logging a person in: with PKCE on the site, and by the device flow from a card.

use std::time::{Duration, Instant};

use app::Result;
use app::ports::{DeviceCode, Grant, Identity, Polled};
use async_trait::async_trait;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use domain::id::PersonId;
use reqwest::Method;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Client, device, required};
use crate::event::text;

/// Without it there is no refresh token.
const SCOPE: &str = "offline_access";
const TOKEN_PATH: [&str; 4] = ["authen", "v2", "oauth", "token"];

/// Anyone can begin a login, so Feishu is asked for the scopes only this often.
const SCOPES_LAST: Duration = Duration::from_mins(1);
/// A login without them cannot read in its person's name, so a failure is soon forgotten.
const FAILURE_LASTS: Duration = Duration::from_secs(2);

impl Client {
    async fn recent_login_scopes(&self) -> Vec<&'static str> {
        let mut known = self.known_scopes.lock().await;
        if let Some((scopes, _)) = known.as_ref().filter(|(_, until)| Instant::now() < *until) {
            return scopes.clone();
        }
        let (scopes, lasts) = match self.login_scopes().await {
            Ok(scopes) => (scopes, SCOPES_LAST),
            Err(_) => (Vec::new(), FAILURE_LASTS),
        };
        *known = Some((scopes.clone(), Instant::now() + lasts));
        scopes
    }

    async fn grant(&self, mut body: Value) -> Result<Grant> {
        let settings = &self.transport.settings;
        (body["client_id"], body["client_secret"]) =
            (json!(settings.app_id), json!(settings.app_secret));
        let answer = self
            .transport
            .call_once(Method::POST, &TOKEN_PATH, |request| request.json(&body))
            .await?;
        grant_in(&answer)
    }
}

fn grant_in(answer: &Value) -> Result<Grant> {
    Ok(Grant {
        access_token: required(&answer["access_token"], "access token")?,
        seconds: answer["expires_in"].as_i64().unwrap_or_default(),
        refresh_token: text(&answer["refresh_token"]),
    })
}

#[async_trait]
impl Identity for Client {
    async fn login_url(&self, back_to: &str, state: &str, verifier: &str) -> String {
        // Asking for a scope that the app lacks would bar the login itself.
        let reading = self.recent_login_scopes().await;
        let scope = [&[SCOPE], &reading[..]].concat().join(" ");
        let mut url = device::accounts_host(self.transport.url(&["authen", "v1", "authorize"]));
        url.query_pairs_mut().extend_pairs([
            ("client_id", self.transport.settings.app_id.as_str()),
            ("response_type", "code"),
            ("redirect_uri", back_to),
            ("scope", &scope),
            ("state", state),
            ("code_challenge", &BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(verifier))),
            ("code_challenge_method", "S256"),
        ]);
        url.into()
    }

    async fn redeem(&self, code: &str, back_to: &str, verifier: &str) -> Result<Grant> {
        self.grant(json!({"grant_type": "authorization_code", "code": code, "redirect_uri": back_to, "code_verifier": verifier})).await
    }

    async fn begin_device_login(&self) -> Result<DeviceCode> {
        let (settings, scope) =
            (&self.transport.settings, [vec![SCOPE], self.login_scopes().await?].concat());
        let request =
            self.transport.http.post(device::oauth_url(&settings.base_url, "device_authorization"));
        let request = request.basic_auth(&settings.app_id, Some(&settings.app_secret));
        let fields = [("client_id", &*settings.app_id), ("scope", &scope.join(" "))];
        device::device_code(&device::post_form(request, &fields).await?)
    }

    async fn poll_device_login(&self, code: &str) -> Result<Polled<Grant>> {
        let fields = [
            ("grant_type", "urn:ietf:params:oauth:grant-type:device_code"),
            ("device_code", code),
            ("client_id", &self.transport.settings.app_id),
            ("client_secret", &self.transport.settings.app_secret),
        ];
        let answer =
            device::post_form(self.transport.http.post(self.transport.url(&TOKEN_PATH)), &fields)
                .await?;
        grant_in(&answer).map(Polled::Granted).or_else(|_| device::ungranted(&answer))
    }

    async fn refresh(&self, refresh_token: &str) -> Result<Grant> {
        self.grant(json!({"grant_type": "refresh_token", "refresh_token": refresh_token})).await
    }

    async fn person(&self, access_token: &str) -> Result<(PersonId, String)> {
        let path = ["authen", "v1", "user_info"];
        let answer = self
            .transport
            .call_once(Method::GET, &path, |request| request.bearer_auth(access_token))
            .await?;
        Ok((
            required(&answer["data"]["open_id"], "open id")?.into(),
            text(&answer["data"]["name"]).unwrap_or_default(),
        ))
    }
}
