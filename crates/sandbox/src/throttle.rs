//! Rate limits, as sliding windows on the tenant's clock.

use crate::Tenant;
use crate::refusal::{Refusal, refusal};

pub(crate) const TOO_MANY_CALLS: i64 = 99_991_400;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Rate {
    calls: usize,
    millis: i64,
    status: u16,
    code: i64,
}

impl Rate {
    pub(crate) const fn per_second(calls: usize) -> Self {
        Self { calls, millis: 1000, status: 429, code: TOO_MANY_CALLS }
    }

    pub(crate) const fn per_minute(calls: usize) -> Self {
        Self { millis: 60_000, ..Self::per_second(calls) }
    }

    pub(crate) const fn refused_with(self, status: u16, code: i64) -> Self {
        Self { status, code, ..self }
    }
}

impl Tenant {
    /// Counts a call against `subject`: a route, a chat, a card or a document.
    pub(crate) fn throttle(&mut self, subject: &str, rate: Rate) -> Result<(), Refusal> {
        if !self.rate_limits {
            return Ok(());
        }
        let now = self.now();
        let window = self.hidden.windows.entry((subject.to_owned(), rate.millis)).or_default();
        window.retain(|time| now - time < rate.millis);
        if window.len() < rate.calls {
            window.push(now);
            return Ok(());
        }
        let seconds_left = (window[0] + rate.millis - now + 999) / 1000;
        Err(refusal(rate.code, "request trigger frequency limit")
            .status(rate.status)
            .header("x-ogw-ratelimit-limit", rate.calls as i64)
            .header("x-ogw-ratelimit-reset", seconds_left))
    }
}
