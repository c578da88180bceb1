//! What each provider needs beyond the common protocol.

use std::num::NonZeroUsize;
use std::str::FromStr;

use reqwest::Url;
use serde_json::{Value, json};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Provider {
    Doubao,
    DeepSeek,
    MiniMax,
    Kimi,
    Qwen,
    Ollama,
    /// Any other OpenAI-compatible server.
    Other,
}

/// How the reply's shape is asked for, strictest first. The schema is in the prompt in every case.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Schema,
    Object,
    PromptOnly,
}

const PRESETS: [(Provider, &str, &str); 6] = [
    (Provider::Doubao, "doubao", "https://ark.cn-beijing.volces.com/api/v3"),
    (Provider::DeepSeek, "deepseek", "https://api.deepseek.com"),
    (Provider::MiniMax, "minimax", "https://api.minimaxi.com/v1"),
    (Provider::Kimi, "kimi", "https://api.moonshot.cn/v1"),
    (Provider::Qwen, "qwen", "https://dashscope.aliyuncs.com/compatible-mode/v1"),
    (Provider::Ollama, "ollama", "http://127.0.0.1:11434/v1"),
];

/// A provider has a host for each region, and Qwen one for each workspace, under these domains.
const DOMAINS: [(Provider, &str); 12] = [
    (Provider::Doubao, "volces.com"),
    (Provider::Doubao, "bytepluses.com"),
    (Provider::DeepSeek, "deepseek.com"),
    (Provider::MiniMax, "minimaxi.com"),
    (Provider::MiniMax, "minimax.io"),
    (Provider::MiniMax, "minimax.chat"),
    (Provider::Kimi, "moonshot.cn"),
    (Provider::Kimi, "moonshot.ai"),
    (Provider::Qwen, "dashscope.aliyuncs.com"),
    (Provider::Qwen, "dashscope-intl.aliyuncs.com"),
    (Provider::Qwen, "dashscope-us.aliyuncs.com"),
    (Provider::Qwen, "maas.aliyuncs.com"),
];
const OLLAMA_PORT: u16 = 11434;

impl FromStr for Provider {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let preset = PRESETS.iter().find(|(_, known, _)| known.eq_ignore_ascii_case(name.trim()));
        preset
            .map(|(provider, ..)| *provider)
            .ok_or_else(|| format!("the presets are {}", Self::names().join(", ")))
    }
}

impl Provider {
    /// The presets' names, as the setting takes them.
    pub fn names() -> [&'static str; PRESETS.len()] {
        PRESETS.map(|(_, name, _)| name)
    }

    pub fn base_url(self) -> Option<Url> {
        PRESETS.iter().find(|(provider, ..)| *provider == self)?.2.parse().ok()
    }

    pub fn at(url: &Url) -> Self {
        let host = format!(".{}", url.host_str().unwrap_or_default());
        match DOMAINS.iter().find(|(_, domain)| host.ends_with(&format!(".{domain}"))) {
            Some((provider, _)) => *provider,
            None if url.port() == Some(OLLAMA_PORT) => Self::Ollama,
            None => Self::Other,
        }
    }

    pub(crate) fn first_mode(self) -> Mode {
        match self {
            Self::Doubao | Self::Kimi | Self::Ollama | Self::Other => Mode::Schema,
            Self::DeepSeek | Self::Qwen => Mode::Object,
            Self::MiniMax => Mode::PromptOnly,
        }
    }

    /// No provider gets a temperature: Kimi refuses any but its own.
    pub(crate) fn extra_fields(self, model: &str) -> Value {
        let model = model.to_lowercase();
        let is = |family: &str| model.contains(family);
        let unthinking = |cap: u32| json!({"thinking": {"type": "disabled"}, "max_tokens": cap});
        match self {
            // They think by default, and stop at 4,096 or 8,192 tokens.
            Self::Doubao | Self::DeepSeek => unthinking(16_384),
            Self::Qwen => json!({"enable_thinking": false}),
            // It always reasons, and by default for as long as it can.
            Self::Kimi if is("k3") => json!({"reasoning_effort": "low", "max_tokens": 32_768}),
            Self::Kimi if is("k2.") && !is("code") => unthinking(32_768),
            Self::MiniMax if is("m3") => unthinking(32_768),
            // Their reasoning cannot be turned off, and counts against the limit.
            Self::Kimi | Self::MiniMax => json!({"max_tokens": 32_768}),
            Self::Ollama | Self::Other => json!({}),
        }
    }

    /// No more than its current general models hold.
    pub fn context_tokens(self) -> u64 {
        match self {
            Self::DeepSeek | Self::Kimi => 256_000,
            Self::MiniMax => 192_000,
            Self::Doubao | Self::Qwen => 128_000,
            Self::Other => 64_000,
            Self::Ollama => 32_000,
        }
    }

    /// Kimi's lowest tier takes one call at a time, and Ollama makes the others wait in silence.
    pub(crate) fn calls_at_once(self) -> Option<NonZeroUsize> {
        matches!(self, Self::Kimi | Self::Ollama).then_some(NonZeroUsize::MIN)
    }
}

impl Mode {
    pub fn looser(self) -> Option<Self> {
        match self {
            Self::Schema => Some(Self::Object),
            Self::Object => Some(Self::PromptOnly),
            Self::PromptOnly => None,
        }
    }
}
