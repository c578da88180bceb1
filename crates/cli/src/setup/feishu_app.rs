//! The Feishu app: taking one that exists, or making one by QR code.

use anyhow::{Context, Result, bail};
use app::ports::{Chat, Polled};
use app::settings::Source;
use feishu::client::{Client, Scopes, Settings};
use feishu::registration::Registration;
use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};

use super::{env_file, prompt};
use crate::progress::in_words;
use crate::settings::FeishuArgs;

const ID: &str = "FEISHU_APP_ID";
const SECRET: &str = "FEISHU_APP_SECRET";
const BASE_URL: &str = "FEISHU_BASE_URL";
const BY_HAND: &str =
    "make an app in the developer console, and set FEISHU_APP_ID and FEISHU_APP_SECRET";

/// Whether there is an app already, in the settings or from the person at the terminal.
pub fn is_given(args: &mut FeishuArgs) -> Result<bool> {
    let [id, secret] = [ID, SECRET].map(|name| Source(&|name| args.get(name)).optional(name));
    let id = match id {
        Some(id) => Some(id),
        None => prompt::line("The App ID of an app that you have, or Enter to make one")?,
    };
    let Some(id) = id else { return Ok(false) };
    let secret = match secret {
        Some(secret) => secret,
        None => prompt::secret("Its App Secret")?.context(
            "FEISHU_APP_SECRET is not set; set it, or add --new-app to make another app",
        )?,
    };
    args.set(ID, id);
    args.set(SECRET, secret);
    Ok(true)
}

/// The app's settings if Feishu takes them, and the wanted scopes that it lacks.
pub async fn check(args: &FeishuArgs, wanted: &Scopes) -> Result<(Settings, Scopes)> {
    let settings = Settings::from_source(Source(&|name| args.get(name)))?;
    let client = Client::new(settings.clone())?;
    client.bot_id().await.map_err(in_words).with_context(|| {
        format!(
            "the app cannot be used; check its secret and its Bot capability at {}, and for Lark its --base-url",
            settings.console("baseinfo")
        )
    })?;
    Ok((settings, client.lacking(wanted.clone()).await.map_err(in_words)?))
}

/// Makes an app, or adds scopes to the one named.
pub async fn register(args: &mut FeishuArgs, scopes: Scopes, app_id: Option<&str>) -> Result<()> {
    let base_url = Settings::base_url(Source(&|name| args.get(name)))?;
    let failed = |error| {
        in_words(error).context(format!("no app can be made by QR code; try again, or {BY_HAND}"))
    };
    let registration =
        Registration::begin(base_url.clone(), scopes, app_id).await.map_err(failed)?;
    note!("{}", qr_code(registration.link.as_str())?);
    let purpose = if app_id.is_some() { "add the scopes" } else { "make the app" };
    show!("To {purpose}, scan the code with Feishu or Lark, or open {}", registration.link);
    let app = match registration.outcome().await.map_err(failed)? {
        Polled::Granted(app) => app,
        Polled::Refused => bail!(
            "the request was refused in Feishu; run `larkpilot setup` again and agree, or ask an administrator to {BY_HAND}"
        ),
        _ => bail!("the QR code has expired; run `larkpilot setup` again for a new one"),
    };
    args.set(ID, app.app_id);
    args.set(SECRET, app.app_secret);
    if app.base_url != base_url {
        args.set(BASE_URL, app.base_url.into());
    }
    // At once, so that no later fault loses the secret.
    env_file::save(&[ID, SECRET, BASE_URL], |name| args.get(name))
}

fn qr_code(link: &str) -> Result<String> {
    let code = QrCode::with_error_correction_level(link, EcLevel::L)?;
    // A terminal draws light on dark, so the characters stand for the light modules.
    let drawn = code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    let columns = drawn.lines().next().unwrap_or_default().chars().count();
    Ok(format!("{drawn}\nThe code needs a terminal of {columns} columns."))
}
