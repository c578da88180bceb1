//! The operator's settings for focus, drafts, the memory, the tools and the guard.

use std::collections::BTreeMap;

use domain::guard::rules::Rules;
use domain::id::PersonId;
use domain::limits::FOCUS_MINUTES;
use domain::triage::Thresholds;
use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;

use super::Source;
use super::services::{self, MailServers, Server};
use crate::ports::DAY;
use crate::{Error, Result};

#[derive(Debug, Clone)]
pub struct Policy {
    pub lines: Thresholds,
    pub focus_minutes: u32,
    /// How long messages, summaries and drafts are kept.
    pub keep_days: u32,
    /// For one person in a day.
    pub unasked_drafts: u32,
    /// The open ids of those who may write the enterprise's notes.
    pub admins: Vec<PersonId>,
    pub offset: Offset,
    /// Dispatch has no model, and must know whether a step would.
    pub has_model: bool,
    /// The names of those that a chat can switch to.
    pub models: Vec<String>,
    pub rules: Rules,
    pub mail: Option<MailServers>,
    pub servers: BTreeMap<String, Server>,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            lines: Thresholds::default(),
            focus_minutes: 30,
            keep_days: 30,
            unasked_drafts: 3,
            admins: Vec::new(),
            offset: Offset::constant(8),
            has_model: false,
            models: Vec::new(),
            rules: Rules::default(),
            mail: None,
            servers: BTreeMap::new(),
        }
    }
}

fn lines(text: &str) -> Result<Thresholds> {
    let numbers: Option<Vec<f32>> = text.split(',').map(|line| line.trim().parse().ok()).collect();
    match numbers.as_deref() {
        Some(&[p0, p1, p2]) if 1.0 >= p0 && p0 > p1 && p1 > p2 && p2 >= 0.0 => {
            Ok(Thresholds { p0, p1, p2 })
        }
        _ => Err(Error::fatal(
            "LARKPILOT_TRIAGE_LINES must be three falling numbers from 1 to 0, as in 0.55,0.38,0.24",
        )),
    }
}

impl Policy {
    pub fn from_source(source: Source) -> Result<Self> {
        let usual = Self::default();
        let within = |name: &str, usual: u32, most: u32| match source.parsed(name)?.unwrap_or(usual)
        {
            number if (1..=most).contains(&number) => Ok(number),
            _ => Err(Error::fatal(format!("{name} must be from 1 to {most}"))),
        };
        let admins = source.optional("LARKPILOT_ADMINS").unwrap_or_default();
        let admins: Vec<_> = admins.split([',', ' ']).filter(|id| !id.is_empty()).collect();
        if admins.iter().any(|id| !id.starts_with("ou_")) {
            return Err(Error::fatal("LARKPILOT_ADMINS must list open ids, which start with ou_"));
        }
        Ok(Self {
            lines: source
                .optional("LARKPILOT_TRIAGE_LINES")
                .map_or(Ok(usual.lines), |text| lines(&text))?,
            focus_minutes: within("LARKPILOT_FOCUS_MINUTES", usual.focus_minutes, FOCUS_MINUTES)?,
            keep_days: within("LARKPILOT_KEEP_DAYS", usual.keep_days, 366)?,
            unasked_drafts: source
                .parsed("LARKPILOT_UNASKED_DRAFTS")?
                .unwrap_or(usual.unasked_drafts),
            admins: admins.into_iter().map(PersonId::from).collect(),
            offset: source.utc_offset()?,
            has_model: source.optional("LARKPILOT_MODEL").is_some(),
            models: source
                .named::<serde::de::IgnoredAny>("LARKPILOT_MODELS")?
                .into_keys()
                .collect(),
            rules: services::rules(source)?,
            mail: services::mail(source)?,
            servers: services::servers(source)?,
        })
    }

    /// When something that is kept from `at` on must go.
    pub(crate) fn kept_until(&self, at: i64) -> i64 {
        at + i64::from(self.keep_days) * DAY
    }

    pub fn wall_clock(&self, at: i64) -> DateTime {
        self.offset.to_datetime(Timestamp::from_millisecond(at).unwrap_or_default())
    }

    pub fn instant(&self, at: DateTime) -> i64 {
        self.offset.to_timestamp(at).map_or(0, Timestamp::as_millisecond)
    }

    pub fn day(&self, at: i64) -> Date {
        self.wall_clock(at).date()
    }

    /// `14:05`
    pub fn hour(&self, at: i64) -> String {
        self.wall_clock(at).strftime("%R").to_string()
    }

    /// `10-12 14:05`
    pub fn moment(&self, at: i64) -> String {
        self.wall_clock(at).strftime("%m-%d %R").to_string()
    }
}
