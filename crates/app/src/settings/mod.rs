//! Reading settings by name, wherever they are kept: flags, the environment, or a secret.

mod defaults;
mod policy;
mod services;

pub use defaults::TaskDefaults;
pub use policy::Policy;
pub use services::{MailServer, MailServers, Server};

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::Offset;
use serde::de::DeserializeOwned;
use url::Url;

use crate::{Error, Result};

/// Errors name the setting and never its value, which may be secret.
#[derive(Clone, Copy)]
pub struct Source<'a>(pub &'a (dyn Fn(&str) -> Option<String> + Sync));

impl Source<'_> {
    /// A setting left blank is not set.
    pub fn optional(self, name: &str) -> Option<String> {
        self.0(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
    }

    pub fn required(self, name: &str) -> Result<String> {
        self.optional(name).ok_or_else(|| {
            Error::fatal(format!("{name} is not set; .env.example lists the settings"))
        })
    }

    pub fn parsed<T: FromStr<Err: Display>>(self, name: &str) -> Result<Option<T>> {
        self.optional(name)
            .map(|value| value.parse().map_err(|error| Error::fatal(format!("{name}: {error}"))))
            .transpose()
    }

    /// A JSON object of things by their names, which are taken in lower case.
    pub fn named<T: DeserializeOwned>(self, name: &str) -> Result<BTreeMap<String, T>> {
        let json = self.optional(name).unwrap_or_else(|| "{}".to_owned());
        let named: BTreeMap<String, T> = serde_json::from_str(&json).map_err(|error| {
            Error::fatal(format!(
                "{name} is wrong at column {}; .env.example shows its form",
                error.column()
            ))
        })?;
        Ok(named.into_iter().map(|(name, thing)| (name.to_lowercase(), thing)).collect())
    }

    pub fn web_address(self, name: &str) -> Result<Option<Url>> {
        let web = |text: String| {
            text.parse::<Url>().ok().filter(|url| matches!(url.scheme(), "http" | "https"))
        };
        let wrong =
            || Error::fatal(format!("{name} must be a URL that starts with https:// or http://"));
        self.optional(name).map(|text| web(text).ok_or_else(wrong)).transpose()
    }

    pub fn utc_offset(self) -> Result<Offset> {
        let text = self.optional("LARKPILOT_UTC_OFFSET").unwrap_or_else(|| "+08:00".to_owned());
        let offset =
            DateTimeParser::new().parse_time_zone(&text).and_then(|zone| zone.to_fixed_offset());
        offset.map_err(|_| {
            Error::fatal("LARKPILOT_UTC_OFFSET (--utc-offset) must be like +08:00 or -05:00")
        })
    }
}
