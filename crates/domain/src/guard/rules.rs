//! The operator's part of the guard: how much the bot may do, hooks, and the deny list.

use std::str::FromStr;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::language::{folded, visible};
use crate::triage::{Level, Triage};

/// Each allows all that those before it do.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Permission {
    /// Tools only read the company's own data.
    Read,
    /// They may also ask outside, to answer.
    Reply,
    /// A write is shown, and cannot be carried out.
    Draft,
    #[default]
    Approve,
    /// A change to data needs no approval. What reaches other people still does.
    Act,
}

/// What running a tool can do. It is fixed in the tool's code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Risk {
    Read,
    /// It changes nothing, but its arguments leave the company.
    Lookup,
    /// It changes data.
    Write,
    /// It reaches other people or another system, and cannot be taken back.
    Send,
}

/// What the permission allows for one tool call.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Clearance {
    Run,
    Ask,
    Show,
    Deny,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Point {
    BeforeClassify,
    AfterClassify,
    BeforeReply,
    AfterReply,
    BeforeTool,
    AfterTool,
    BeforeModel,
    AfterModel,
    BeforeUrgent,
}

#[derive(Debug, Clone)]
pub struct Hook {
    pub at: Point,
    pattern: Regex,
    /// With none, a match is vetoed.
    replacement: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Rules {
    pub permission: Permission,
    pub hooks: Vec<Hook>,
    /// Names of tools, and words.
    pub denied: Vec<String>,
}

impl FromStr for Permission {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(match &*text.to_lowercase() {
            "read" => Self::Read,
            "reply" => Self::Reply,
            "draft" => Self::Draft,
            "approve" => Self::Approve,
            "act" => Self::Act,
            _ => return Err("must be read, reply, draft, approve or act"),
        })
    }
}

impl Permission {
    /// For a tool that `needs` this permission. Once company data `has_read`, a lookup needs
    /// approval, since its query could leak that data.
    pub fn clearance(self, needs: Self, risk: Risk, has_read: bool) -> Clearance {
        let waits = match risk {
            Risk::Read => false,
            Risk::Lookup => has_read,
            Risk::Write => self < Self::Act,
            Risk::Send => true,
        };
        match (self >= needs, waits) {
            (true, false) => Clearance::Run,
            (true, true) => Clearance::Ask,
            (false, _) if self == Self::Draft => Clearance::Show,
            (false, _) => Clearance::Deny,
        }
    }
}

impl Hook {
    /// From a JSON list of `{"at", "match", "replace"}` or `{"at", "match", "veto": true}`.
    pub fn all(json: &str) -> Result<Vec<Self>, String> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Written {
            at: Point,
            r#match: String,
            replace: Option<String>,
            #[serde(default)]
            veto: bool,
        }
        let hook = |(Written { at, r#match, replace, veto }, number): (Written, usize)| {
            let pattern =
                Regex::new(&r#match).map_err(|error| format!("hook {number}: {error}"))?;
            let hook =
                (replace.is_some() != veto).then_some(Self { at, pattern, replacement: replace });
            hook.ok_or_else(|| format!("hook {number} needs either replace or veto"))
        };
        let written: Vec<Written> =
            serde_json::from_str(json).map_err(|error| error.to_string())?;
        written.into_iter().zip(1..).map(hook).collect()
    }
}

impl Rules {
    /// Amends the texts in place, by each hook in turn. False if one vetoes.
    #[must_use]
    pub fn hook<'a>(&self, at: Point, texts: impl IntoIterator<Item = &'a mut String>) -> bool {
        let passes = |text: &mut String| {
            self.hooks.iter().filter(|hook| hook.at == at).all(|hook| match &hook.replacement {
                Some(new) => {
                    *text = hook.pattern.replace_all(text, new).into_owned();
                    true
                }
                None => !hook.pattern.is_match(text),
            })
        };
        texts.into_iter().all(passes)
    }

    /// The hooks after triage see `P1 ` and the message, and may put another level there. A veto is P3.
    pub fn reconsider(&self, triage: &mut Triage, text: &str) {
        if self.hooks.is_empty() {
            return;
        }
        let mut judged = format!("{:?} {text}", triage.level);
        let stands = self.hook(Point::AfterClassify, [&mut judged]);
        let named = |level: &Level| stands && judged.starts_with(&format!("{level:?}"));
        let level = [Level::P0, Level::P1, Level::P2].into_iter().find(named).unwrap_or(Level::P3);
        if level != triage.level {
            (triage.level, triage.near) = (level, None);
        }
    }

    /// In any letter case or width.
    pub fn denies(&self, text: &str) -> bool {
        !self.denied.is_empty() && {
            let plain = folded(&visible(text));
            self.denied.iter().any(|entry| plain.contains(&folded(entry)))
        }
    }
}
