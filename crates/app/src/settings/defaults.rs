//! What every new task is given.

use domain::task::Task;

use super::Source;
use super::policy::Policy;
use crate::{Error, Result};

/// What every new task is given, and the policy that it is done under.
#[derive(Debug, Clone, Default)]
pub struct TaskDefaults {
    /// Its card follows the work role by role, which costs more calls.
    pub streaming: bool,
    /// The site's public address, for the card to link to.
    pub site: Option<String>,
    pub policy: Policy,
}

impl TaskDefaults {
    pub fn from_source(source: Source) -> Result<Self> {
        let streaming = match source
            .optional("LARKPILOT_STREAMING")
            .map(|value| value.to_lowercase())
            .as_deref()
        {
            None | Some("on" | "true" | "1") => true,
            Some("off" | "false" | "0") => false,
            Some(_) => {
                return Err(Error::fatal("LARKPILOT_STREAMING (--streaming) must be on or off"));
            }
        };
        let site = source.web_address("LARKPILOT_SITE_URL")?;
        if site.as_ref().is_some_and(|site| site.path() != "/") {
            return Err(Error::fatal(
                "LARKPILOT_SITE_URL (--site-url) must have no path, as in https://pilot.example.com",
            ));
        }
        let site = site.map(|site| site.origin().ascii_serialization());
        Ok(Self { streaming, site, policy: Policy::from_source(source)? })
    }

    pub(crate) fn on(&self, task: Task) -> Task {
        Task { streams: self.streaming, site: self.site.clone(), ..task }
    }
}
