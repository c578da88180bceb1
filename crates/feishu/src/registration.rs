//! Making an app, or giving one more scopes, by a link that a person confirms in Feishu.

use std::io::Write;
use std::time::Duration;

use app::ports::{DeviceCode, Polled};
use app::{Error, Result};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::write::GzEncoder;
use reqwest::Url;
use serde_json::json;
use tokio::time::{Instant, sleep};

use crate::client::transport::http_client;
use crate::client::{Scopes, device};
use crate::event::text;

pub const EVENTS: [&str; 5] = [
    "im.message.receive_v1",
    "im.message.recalled_v1",
    "im.chat.member.bot.added_v1",
    "im.chat.member.bot.deleted_v1",
    "im.chat.access_event.bot_p2p_chat_entered_v1",
];
pub const CALLBACK: &str = "card.action.trigger";
const PATH: &str = "app/registration";

pub struct Registration {
    http: reqwest::Client,
    base_url: Url,
    device: DeviceCode,
    /// To show as a QR code.
    pub link: Url,
}

pub struct Registered {
    pub app_id: String,
    pub app_secret: String,
    /// Lark's, if that is where the person is.
    pub base_url: Url,
}

fn addons(mut scopes: Scopes) -> std::io::Result<String> {
    scopes.user.push("offline_access");
    let wanted = json!({
        // Feishu's template has scopes that the bot does not need.
        "preset": false,
        "scopes": scopes,
        "events": {"items": {"tenant": EVENTS}},
        "callbacks": {"items": [CALLBACK]},
    });
    let mut packed = GzEncoder::new(Vec::new(), Compression::best());
    packed.write_all(wanted.to_string().as_bytes())?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(packed.finish()?))
}

impl Registration {
    /// With an app's id, the scopes and the events are added to that app.
    pub async fn begin(base_url: Url, scopes: Scopes, app_id: Option<&str>) -> Result<Self> {
        let http = http_client(&base_url).build().map_err(Error::fatal)?;
        let fields = [
            ("action", "begin"),
            ("archetype", "PersonalAgent"),
            ("auth_method", "client_secret"),
            ("request_user_info", "open_id tenant_brand"),
        ];
        let answer =
            device::post_form(http.post(device::oauth_url(&base_url, PATH)), &fields).await?;
        let device = device::device_code(&answer)?;
        let mut link: Url = device.url.parse().map_err(Error::fatal)?;
        link.query_pairs_mut()
            .extend_pairs([("from", "sdk"), ("tp", "sdk"), ("source", "larkpilot")])
            .extend_pairs([app_id.map_or(("name", "LarkPilot"), |id| ("clientID", id))])
            .append_pair("addons", &addons(scopes).map_err(Error::fatal)?);
        Ok(Self { http, base_url, device, link })
    }

    /// Waits until the person has answered, or the link has expired.
    pub async fn outcome(mut self) -> Result<Polled<Registered>> {
        let seconds = |seconds: i64| Duration::from_secs(seconds.unsigned_abs());
        let (ends, mut pause) =
            (Instant::now() + seconds(self.device.seconds), seconds(self.device.interval_seconds));
        while Instant::now() < ends {
            sleep(pause).await;
            match self.poll().await {
                Ok(Polled::Pending) | Err(Error::Transient(_)) => {}
                Ok(Polled::SlowDown) => pause += seconds(5),
                outcome => return outcome,
            }
        }
        Ok(Polled::Expired)
    }

    async fn poll(&mut self) -> Result<Polled<Registered>> {
        let request = self.http.post(device::oauth_url(&self.base_url, PATH));
        let answer =
            device::post_form(request, &[("action", "poll"), ("device_code", &self.device.code)])
                .await?;
        let moves = answer["user_info"]["tenant_brand"] == "lark"
            && self.base_url.host_str() == Some("open.feishu.cn");
        if moves {
            self.base_url.set_host(Some("open.larksuite.com")).expect("a valid host");
        }
        match text(&answer["client_id"]).zip(text(&answer["client_secret"])) {
            Some((app_id, app_secret)) => Ok(Polled::Granted(Registered {
                app_id,
                app_secret,
                base_url: self.base_url.clone(),
            })),
            // Only Lark's own host gives a Lark app's secret.
            None if moves => Ok(Polled::Pending),
            None => device::ungranted(&answer),
        }
    }
}
