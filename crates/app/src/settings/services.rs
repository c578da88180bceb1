//! The settings of the guard, and of the services that tools can reach.

use std::collections::BTreeMap;
use std::net::IpAddr;

use domain::guard::rules::{Hook, Rules};
use domain::language::folded;
use serde::Deserialize;
use url::Url;

use super::Source;
use crate::{Error, Result};

/// An MCP server, by its address or by the command that starts it.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Server {
    pub url: Option<String>,
    pub token: Option<String>,
    pub command: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// Its tools that need no approval.
    pub read_only: Vec<String>,
    /// Words in a request that mean it. Its name is always one.
    pub cues: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct MailServers {
    pub imap: MailServer,
    pub smtp: MailServer,
}

#[derive(Debug, Clone)]
pub struct MailServer {
    pub host: String,
    pub port: u16,
    /// From the first byte.
    pub tls: bool,
}

impl std::fmt::Debug for Server {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Server").finish_non_exhaustive()
    }
}

impl MailServer {
    pub fn is_local(&self) -> bool {
        self.host == "localhost"
            || self.host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
    }

    fn read(text: &str, scheme: &str, [plain, secure]: [u16; 2]) -> Option<Self> {
        let url: Url = text.parse().ok()?;
        let tls = Some(url.scheme().strip_prefix(scheme)?)
            .filter(|rest| ["", "s"].contains(rest))?
            == "s";
        Some(Self {
            host: url.host_str()?.to_owned(),
            port: url.port().unwrap_or(if tls { secure } else { plain }),
            tls,
        })
    }
}

pub(super) fn rules(source: Source) -> Result<Rules> {
    let hooks = source.optional("LARKPILOT_HOOKS").map(|json| Hook::all(&json)).transpose();
    let denied = source.optional("LARKPILOT_DENY").unwrap_or_default();
    Ok(Rules {
        permission: source.parsed("LARKPILOT_PERMISSION")?.unwrap_or_default(),
        hooks: hooks
            .map_err(|why| Error::fatal(format!("LARKPILOT_HOOKS: {why}")))?
            .unwrap_or_default(),
        denied: denied
            .split([',', '，'])
            .map(str::trim)
            .filter(|entry| !entry.is_empty())
            .map(str::to_owned)
            .collect(),
    })
}

pub(super) fn mail(source: Source) -> Result<Option<MailServers>> {
    let [imap, smtp] =
        ["LARKPILOT_MAIL_IMAP", "LARKPILOT_MAIL_SMTP"].map(|name| source.optional(name));
    if imap.is_none() && smtp.is_none() {
        return Ok(None);
    }
    let imap = imap.and_then(|text| MailServer::read(&text, "imap", [143, 993]));
    let imap = imap.filter(|server| server.tls || server.is_local());
    let smtp = smtp.and_then(|text| MailServer::read(&text, "smtp", [587, 465]));
    Ok(Some(MailServers {
        imap: imap.ok_or_else(|| {
            Error::fatal("LARKPILOT_MAIL_IMAP must be like imaps://imap.example.com")
        })?,
        smtp: smtp.ok_or_else(|| {
            Error::fatal("LARKPILOT_MAIL_SMTP must be like smtps://smtp.example.com")
        })?,
    }))
}

pub(super) fn servers(source: Source) -> Result<BTreeMap<String, Server>> {
    let mut servers: BTreeMap<String, Server> = source.named("LARKPILOT_MCP_SERVERS")?;
    for (name, server) in &mut servers {
        if server.url.is_some() != server.command.is_empty() {
            return Err(Error::fatal(format!(
                "LARKPILOT_MCP_SERVERS: {name} needs either a url or a command"
            )));
        }
        server.cues = server
            .cues
            .iter()
            .chain([name])
            .filter(|cue| !cue.is_empty())
            .map(|cue| folded(cue))
            .collect();
    }
    Ok(servers)
}
