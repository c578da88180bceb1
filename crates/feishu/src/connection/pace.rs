//! How often to ping and to try again, which Feishu says at each connection and each pong.

use std::time::Duration;

use serde_json::Value;

/// The longest that Feishu may take to answer a ping.
const PONG_WITHIN: Duration = Duration::from_secs(15);
/// Whatever Feishu says, no wait is longer than this many seconds.
const LONGEST: u64 = 600;

pub(super) struct Pace {
    pub ping: Duration,
    /// The longest random wait before the first new try.
    pub jitter: Duration,
    pub retry: Duration,
}

impl Default for Pace {
    fn default() -> Self {
        let [ping, jitter, retry] = [90, 25, 10].map(Duration::from_secs);
        Self { ping, jitter, retry }
    }
}

impl Pace {
    /// An interval of zero is ignored. So is the number of tries, since they never end.
    pub fn follow(&mut self, config: &Value) {
        for (name, least, own) in [
            ("PingInterval", 1, &mut self.ping),
            ("ReconnectNonce", 0, &mut self.jitter),
            ("ReconnectInterval", 1, &mut self.retry),
        ] {
            if let Some(seconds) = config[name].as_u64().filter(|seconds| *seconds >= least) {
                *own = Duration::from_secs(seconds.min(LONGEST));
            }
        }
    }

    pub fn pong_within(&self) -> Duration {
        PONG_WITHIN.min(self.ping * 2)
    }
}
