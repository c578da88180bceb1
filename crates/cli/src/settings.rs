//! Settings that several commands share.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use app::guard::Budget;
use app::ports::Model;
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::Offset;
use model::{Provider, Url};

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub struct ModelArgs {
    /// The model's name at its provider
    #[arg(long, env = "LARKPILOT_MODEL", value_name = "NAME")]
    model: Option<String>,
    /// An OpenAI-compatible endpoint, up to /v1 or the like
    #[arg(long, env = "LARKPILOT_MODEL_URL", value_name = "URL", hide_env_values = true)]
    model_url: Option<String>,
    /// A preset, in place of the URL: doubao, deepseek, minimax, kimi or qwen
    #[arg(long, env = "LARKPILOT_MODEL_PROVIDER", value_name = "NAME")]
    model_provider: Option<String>,
    /// The provider's API key
    #[arg(long, env = "LARKPILOT_MODEL_KEY", value_name = "KEY", hide_env_values = true)]
    model_key: Option<String>,
    /// The longest that one call may take, with its retries
    #[arg(long, env = "LARKPILOT_MODEL_DEADLINE", value_name = "SECONDS", default_value_t = 240, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    model_deadline: u64,
    /// The most tokens that one task may spend
    #[arg(long, env = "LARKPILOT_TASK_TOKENS", value_name = "N", default_value_t = 500_000)]
    task_tokens: u64,
    /// The most tokens that all tasks may spend in a day
    #[arg(long, env = "LARKPILOT_DAY_TOKENS", value_name = "N", default_value_t = 5_000_000)]
    day_tokens: u64,
}

#[derive(clap::Args)]
pub struct ZoneArgs {
    /// The group's time zone, for times that carry none
    #[arg(long, env = "LARKPILOT_UTC_OFFSET", value_name = "+HH:MM", default_value = "+08:00", allow_hyphen_values = true, value_parser = offset)]
    pub utc_offset: Offset,
}

fn offset(text: &str) -> Result<Offset> {
    let zone = DateTimeParser::new().parse_time_zone(text).and_then(|zone| zone.to_fixed_offset());
    zone.ok().context("write it like +08:00 or -05:00")
}

/// A setting left blank in `.env` is not set.
pub fn given(setting: &Option<String>) -> Option<&str> {
    setting.as_deref().map(str::trim).filter(|value| !value.is_empty())
}

pub fn web_address(text: &str, setting: &str) -> Result<Url> {
    let url = text.parse::<Url>().ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.with_context(|| format!("{setting} must be a URL that starts with https:// or http://"))
}

impl ModelArgs {
    pub fn budget(&self) -> Budget {
        Budget { per_task: self.task_tokens, per_day: self.day_tokens }
    }

    /// Half a setting is an error: quietly going without the model would hide it.
    pub fn client(&self) -> Result<Option<Arc<dyn Model>>> {
        let preset = given(&self.model_provider).map(str::parse::<Provider>).transpose();
        let preset = preset.map_err(anyhow::Error::msg).context("LARKPILOT_MODEL_PROVIDER")?;
        let url = given(&self.model_url)
            .map(|url| web_address(url, "LARKPILOT_MODEL_URL"))
            .transpose()?;
        let (model, key) = (given(&self.model), given(&self.model_key));
        let Some(url) = url.or_else(|| preset?.base_url()) else {
            ensure!(
                model.or(key).is_none(),
                "a model or key is set, but neither LARKPILOT_MODEL_URL nor LARKPILOT_MODEL_PROVIDER"
            );
            return Ok(None);
        };
        let Some(model) = model else {
            bail!("a model endpoint is set, but not LARKPILOT_MODEL, the model's name")
        };
        ensure!(
            key.is_none_or(|key| key.chars().all(|c| c.is_ascii_graphic())),
            "LARKPILOT_MODEL_KEY has a space or a character that no key has"
        );
        let client = model::Client::new(model::Settings {
            provider: preset.unwrap_or_else(|| Provider::at(&url)),
            url,
            model: model.to_owned(),
            key: key.map(str::to_owned),
            deadline: Duration::from_secs(self.model_deadline),
            pause: Duration::from_secs(1),
        })?;
        Ok(Some(Arc::new(client)))
    }
}
