//! The flags that several commands share. Each stands for a setting, which the adapters read by name.

use std::sync::Arc;

use app::Result;
use app::guard::{Budget, Embedder, Model, Web};
use app::ports::Recogniser;
use app::settings::{Policy, Source};
use app::store::Db;
use jiff::tz::Offset;

/// A group of flags, each also read from its environment variable, with `get` to look one up by
/// that variable's name.
macro_rules! flags {
    ($group:ident, $heading:literal { $(#[doc = $help:literal] $field:ident: $setting:literal as $value:literal,)* }) => {
        #[derive(Default, clap::Args)]
        #[command(next_help_heading = $heading)]
        pub struct $group {
            $(
                #[doc = $help]
                #[arg(long, env = $setting, value_name = $value, hide_env_values = true, allow_hyphen_values = true)]
                $field: Option<String>,
            )*
        }

        impl $group {
            #[allow(dead_code, reason = "only `setup` reads a whole group")]
            pub const NAMES: &[&str] = &[$($setting),*];

            #[allow(dead_code, reason = "only `setup` changes a setting")]
            pub fn set(&mut self, setting: &str, value: String) {
                match setting {
                    $($setting => self.$field = Some(value),)*
                    _ => {}
                }
            }

            pub fn get(&self, setting: &str) -> Option<String> {
                match setting {
                    $($setting => self.$field.clone(),)*
                    _ => None,
                }
            }
        }
    };
}

flags!(ModelArgs, "Model and search" {
    /// The model's name at its provider
    model: "LARKPILOT_MODEL" as "NAME",
    /// An OpenAI-compatible endpoint, up to /v1 or the like
    model_url: "LARKPILOT_MODEL_URL" as "URL",
    /// A preset, in place of the URL: doubao, deepseek, minimax, kimi, qwen or ollama
    model_provider: "LARKPILOT_MODEL_PROVIDER" as "NAME",
    /// The provider's API key
    model_key: "LARKPILOT_MODEL_KEY" as "KEY",
    /// The tokens that one call may hold, the reply included [default: the preset's, or 64000]
    model_context: "LARKPILOT_MODEL_CONTEXT" as "N",
    /// The longest that the model may stay silent [default: 240]
    model_deadline: "LARKPILOT_MODEL_DEADLINE" as "SECONDS",
    /// Fields to add to every request, as JSON; null removes one of the preset's
    model_fields: "LARKPILOT_MODEL_FIELDS" as "JSON",
    /// The most calls at once, in all processes together [default: 1 for kimi and ollama]
    model_concurrency: "LARKPILOT_MODEL_CONCURRENCY" as "N",
    /// The most calls in a minute, in all processes together
    model_rpm: "LARKPILOT_MODEL_RPM" as "N",
    /// The one of --models that takes a call when this model fails
    model_fallback: "LARKPILOT_MODEL_FALLBACK" as "NAME",
    /// A model at the same endpoint that reads pictures, which it gets unmasked
    picture_model: "LARKPILOT_PICTURE_MODEL" as "NAME",
    /// An OpenAI-compatible transcription endpoint, in place of Feishu's recogniser
    speech_url: "LARKPILOT_SPEECH_URL" as "URL",
    /// The model's name there
    speech_model: "LARKPILOT_SPEECH_MODEL" as "NAME",
    /// Its API key
    speech_key: "LARKPILOT_SPEECH_KEY" as "KEY",
    /// Other models that /model can switch to, as JSON
    models: "LARKPILOT_MODELS" as "JSON",
    /// An OpenAI-compatible embeddings endpoint, for searching knowledge by meaning too
    embedding_url: "LARKPILOT_EMBEDDING_URL" as "URL",
    /// The model's name there
    embedding_model: "LARKPILOT_EMBEDDING_MODEL" as "NAME",
    /// Its API key
    embedding_key: "LARKPILOT_EMBEDDING_KEY" as "KEY",
    /// The most tokens that one task may spend [default: 2000000]
    task_tokens: "LARKPILOT_TASK_TOKENS" as "N",
    /// The most tokens that all tasks may spend in a day [default: 10000000]
    day_tokens: "LARKPILOT_DAY_TOKENS" as "N",
    /// The most of those that one person's tasks may spend [default: a third]
    person_tokens: "LARKPILOT_PERSON_TOKENS" as "N",
    /// The search service: bocha, tavily or searxng
    search: "LARKPILOT_SEARCH" as "NAME",
    /// Its address, which SearXNG needs
    search_url: "LARKPILOT_SEARCH_URL" as "URL",
    /// Its API key, which Bocha and Tavily need
    search_key: "LARKPILOT_SEARCH_KEY" as "KEY",
    /// The most steps that one task's research may take [default: 8]
    research_steps: "LARKPILOT_RESEARCH_STEPS" as "N",
    /// Origins whose pages may be read, or pushed to, although they are not public, with commas between
    page_origins: "LARKPILOT_PAGE_ORIGINS" as "LIST",
});

flags!(FeishuArgs, "Feishu" {
    /// From Credentials & Basic Info in the app's console
    app_id: "FEISHU_APP_ID" as "ID",
    /// From the same page
    app_secret: "FEISHU_APP_SECRET" as "SECRET",
    /// For a webhook, in place of the long connection: from Events & Callbacks, Encryption Strategy
    verification_token: "FEISHU_VERIFICATION_TOKEN" as "TOKEN",
    /// From the same page. Feishu encrypts and signs its callbacks with it
    encrypt_key: "FEISHU_ENCRYPT_KEY" as "KEY",
    /// For Lark, https://open.larksuite.com [default: https://open.feishu.cn]
    base_url: "FEISHU_BASE_URL" as "URL",
    /// Whether cards follow the work role by role; off spends fewer API calls [default: on]
    streaming: "LARKPILOT_STREAMING" as "on|off",
    /// The site's public address, for the login and for the cards' links
    site_url: "LARKPILOT_SITE_URL" as "URL",
    /// The relay's address, if the site's viewers should wait there
    relay_url: "LARKPILOT_RELAY_URL" as "URL",
});

flags!(PolicyArgs, "Focus, memory and tools" {
    /// The totals at which P0, P1 and P2 begin [default: 0.55,0.38,0.24]
    triage_lines: "LARKPILOT_TRIAGE_LINES" as "LIST",
    /// How long focus lasts when no time is named [default: 30]
    focus_minutes: "LARKPILOT_FOCUS_MINUTES" as "N",
    /// How many replies a model may draft unasked for one person in a day [default: 3]
    unasked_drafts: "LARKPILOT_UNASKED_DRAFTS" as "N",
    /// How long messages, summaries and drafts are kept [default: 30]
    keep_days: "LARKPILOT_KEEP_DAYS" as "N",
    /// The open ids of those who may write enterprise notes, with commas between
    admins: "LARKPILOT_ADMINS" as "LIST",
    /// How much tools may do: read, reply, draft, approve or act [default: approve]
    permission: "LARKPILOT_PERMISSION" as "LEVEL",
    /// The server that people's mail is read from, as in imaps://imap.example.com
    mail_imap: "LARKPILOT_MAIL_IMAP" as "URL",
    /// The one that it is sent through, as in smtps://smtp.example.com
    mail_smtp: "LARKPILOT_MAIL_SMTP" as "URL",
    /// MCP servers whose tools the bot may use, as JSON
    mcp_servers: "LARKPILOT_MCP_SERVERS" as "JSON",
});

flags!(RuleArgs, "The guard" {
    /// Tools and words that are refused, with commas between
    deny: "LARKPILOT_DENY" as "LIST",
    /// Patterns that amend or veto, as JSON
    hooks: "LARKPILOT_HOOKS" as "JSON",
});

flags!(ZoneArgs, "Time" {
    /// The group's time zone, for times that carry none [default: +08:00]
    utc_offset: "LARKPILOT_UTC_OFFSET" as "+HH:MM",
});

impl ModelArgs {
    pub fn recogniser(&self) -> Result<Option<Arc<dyn Recogniser>>> {
        model::Transcriber::from_source(Source(&|name| self.get(name)))
    }

    pub fn embedder(&self) -> Result<Option<Arc<dyn Embedder>>> {
        model::Embeddings::from_source(Source(&|name| self.get(name)))
    }

    pub fn budget(&self) -> Result<Budget> {
        Budget::from_source(Source(&|name| self.get(name)))
    }

    pub fn web(&self) -> Result<Arc<dyn Web>> {
        search::Client::from_source(Source(&|name| self.get(name)))
    }

    pub fn client(&self, db: &Db) -> Result<Option<Arc<dyn Model>>> {
        model::Client::from_source(Source(&|name| self.get(name)), db)
    }
}

impl RuleArgs {
    pub fn policy(&self) -> Result<Policy> {
        Policy::from_source(Source(&|name| self.get(name)))
    }
}

impl ZoneArgs {
    pub fn offset(&self) -> Result<Offset> {
        Source(&|name| self.get(name)).utc_offset()
    }
}
