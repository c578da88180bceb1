//! The only way to a tool. In order: permission, injection check, hooks, masking, deny list, rate limit,
//! the tool's list of calls, and the audit.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;

use domain::guard::injection::{Verdict, screen};
use domain::guard::personal::{PLACEHOLDER, unnumbered};
use domain::guard::rules::{Clearance, Point, Risk, Rules};
use domain::limits::{CHANGE_BYTES, CHANGE_LINES, TOOL_CALLS_PER_MINUTE};
use domain::task::Task;
use domain::tools::{Call, Change, Fault, Finding, ToolRequest, strings};
use serde_json::Value;

use super::gate::{Downloads, Gate};
use super::tool::{Attempt, Prepared, Spec, Stop, Tool};
use crate::context::Services;
use crate::guard::{AuditEntry, Outcome};
use crate::store::encode;
use crate::wording::Tools;
use crate::{hash, rate};

pub(crate) struct Chain<'a> {
    services: &'a Services,
    /// The hidden task under its request's id, so that one request has one audit and one budget.
    pub task: Task,
    request: &'a ToolRequest,
    downloads: Downloads,
}

pub(crate) enum Passed {
    Found(Finding),
    /// Its values are real.
    Change(Change, Clearance),
}

/// How a write ended, when not well.
pub(crate) enum Unmade {
    /// The data is no longer what was approved.
    Moved,
    Stopped(Stop),
    /// Some of it may have been made.
    Uncertain,
}

/// The layers that need nothing but the call. Hooks amend its arguments in place.
pub fn admit(
    rules: &Rules,
    spec: &Spec,
    arguments: &mut Value,
    has_read: bool,
) -> Result<Clearance, Fault> {
    let leave = rules.permission.clearance(spec.permission, spec.risk, has_read);
    if leave == Clearance::Deny {
        Err(Fault::NotPermitted)
    } else if arguments.to_string().len() > CHANGE_BYTES {
        Err(Fault::TooLarge)
    } else if strings(arguments).iter().any(|text| screen(text).verdict == Verdict::Block) {
        Err(Fault::Denied)
    } else if !rules
        .hook(Point::BeforeTool, strings(arguments).into_iter().chain([&mut spec.name.clone()]))
    {
        Err(Fault::Vetoed)
    } else if rules.denies(&format!("{} {arguments}", spec.name)) {
        Err(Fault::Denied)
    } else {
        Ok(leave)
    }
}

/// Models write null or nothing for what they do not know.
fn validate(schema: &Value, arguments: &mut Value) -> Attempt<()> {
    let is_blank = |value: &Value| value == "" || value.as_array().is_some_and(Vec::is_empty);
    arguments
        .as_object_mut()
        .into_iter()
        .for_each(|fields| fields.retain(|_, value| !value.is_null()));
    let required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let missing: Vec<_> = required
        .filter(|name| arguments.get(name).is_none_or(is_blank))
        .map(str::to_owned)
        .collect();
    if !missing.is_empty() {
        return Err(Stop::Missing(missing));
    }
    let invalid = |why: String| Stop::Fault(Fault::Invalid(domain::language::excerpt(&why, 300)));
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    // A server's schema must not make us read a file.
    compiler.use_loader(Box::new(boon::SchemeUrlLoader::new()));
    compiler
        .add_resource("urn:tool", schema.clone())
        .map_err(|error| invalid(error.to_string()))?;
    let index =
        compiler.compile("urn:tool", &mut schemas).map_err(|error| invalid(error.to_string()))?;
    schemas.validate(arguments, index).map_err(|error| {
        invalid(error.causes.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))
    })
}

impl<'a> Chain<'a> {
    pub fn new(services: &'a Services, task: &Task, request: &'a ToolRequest) -> Self {
        Self {
            services,
            task: Task { id: request.id.clone(), ..task.clone() },
            request,
            downloads: Default::default(),
        }
    }

    pub fn gate(&'a self, spec: &'a Spec, pick: Option<&'a str>, approved: bool) -> Gate<'a> {
        let Self { services, task, request, downloads } = self;
        Gate { services, task, spec, approved, writes: 0.into(), downloads, request, pick }
    }

    /// A placeholder that came from outside must not pass for one of this chat's.
    pub async fn mask(&self, mut texts: Vec<&mut String>) -> crate::Result<()> {
        texts.iter_mut().for_each(|text| **text = unnumbered(text));
        self.services.vault.mask(&self.task.place.chat_id, texts).await
    }

    /// Only values that this request has met come back.
    async fn reveal(&self, arguments: &mut Value) -> Attempt<()> {
        let met = encode(&(&self.request.words, Vec::from_iter(self.request.findings())));
        let mut values = HashMap::new();
        for placeholder in PLACEHOLDER.find_iter(&arguments.to_string()).map(|found| found.as_str())
        {
            let value = self.services.vault.reveal(&self.task.place.chat_id, placeholder).await?;
            let value = value.filter(|_| met.contains(placeholder));
            values.insert(
                placeholder.to_owned(),
                value.ok_or_else(|| Fault::NotNamed(placeholder.to_owned()))?,
            );
        }
        for text in strings(arguments) {
            *text = values
                .iter()
                .fold(text.clone(), |text, (placeholder, value)| text.replace(placeholder, value));
        }
        Ok(())
    }

    async fn clear(&self, spec: &Spec, call: &Call) -> Attempt<(Value, Clearance)> {
        let (rules, db, mut arguments) =
            (&self.services.policy.rules, &self.services.db, call.arguments.clone());
        let leave = admit(rules, spec, &mut arguments, self.request.has_read)?;
        if spec.risk != Risk::Lookup {
            self.reveal(&mut arguments).await?;
        }
        if rules.denies(&arguments.to_string()) {
            return Err(Fault::Denied.into());
        }
        if rate::take(db, &format!("{}#tools", self.task.owner)).await? > TOOL_CALLS_PER_MINUTE {
            return Err(Fault::TooManyCalls.into());
        }
        validate(&spec.schema, &mut arguments).map(|()| (arguments, leave))
    }

    /// What a tool found is data from outside.
    async fn received(&self, mut finding: Finding) -> Attempt<Finding> {
        let rules = &self.services.policy.rules;
        for text in finding
            .texts()
            .filter(|text| screen(text).verdict == Verdict::Block || rules.denies(text))
        {
            *text = Tools::Withheld.words(self.task.request.language);
        }
        if !rules.hook(Point::AfterTool, finding.texts()) {
            return Err(Fault::Vetoed.into());
        }
        self.mask(finding.texts().collect()).await?;
        Ok(finding)
    }

    async fn change(&self, tool: &dyn Tool, call: &Call) -> Attempt<Passed> {
        let spec = tool.spec();
        let (arguments, leave) = self.clear(spec, call).await?;
        let prepared = match spec.risk {
            Risk::Lookup if leave != Clearance::Run => {
                Prepared::Change(Change::showing(&spec.name, arguments))
            }
            _ => tool.prepare(&self.gate(spec, call.pick.as_deref(), false), arguments).await?,
        };
        match prepared {
            Prepared::Found(finding) => self.received(finding).await.map(Passed::Found),
            Prepared::Change(Change { diff, .. })
                if diff.len() > CHANGE_LINES || encode(&diff).len() > CHANGE_BYTES =>
            {
                Err(Fault::TooLarge.into())
            }
            Prepared::Change(change)
                if self.services.policy.rules.denies(&encode(&change.diff)) =>
            {
                Err(Fault::Denied.into())
            }
            Prepared::Change(change) => Ok(Passed::Change(change, leave)),
        }
    }

    /// The name of an unknown tool is the model's own text, so the audit does not get it.
    fn entry(&self, tool: Option<&dyn Tool>, call: &Call) -> AuditEntry {
        let (name, input) = (tool.map_or("unknown", |tool| &tool.spec().name), hash::text_of(call));
        AuditEntry::new(
            &self.services.db,
            "tool",
            name,
            &hash::sha256(&input),
            screen(&input).verdict,
        )
    }

    async fn note(&self, entry: &AuditEntry, outcome: Outcome) -> crate::Result<()> {
        entry.append(&self.services.db, &self.task.id, outcome).await
    }

    /// `tool` is `None` for a name that is not among those shown, which is denied.
    pub async fn prepare(&self, tool: Option<&dyn Tool>, call: &Call) -> Attempt<Passed> {
        let entry = self.entry(tool, call);
        self.note(&entry, Outcome::Sent).await?;
        let passed = match tool {
            Some(tool) => self.change(tool, call).await,
            None => Err(Fault::UnknownTool(domain::language::excerpt(&call.tool, 40)).into()),
        };
        let outcome = match &passed {
            Ok(Passed::Found(finding)) => {
                Outcome::Fetched { output: Some(hash::sha256(hash::text_of(finding))) }
            }
            Ok(Passed::Change(..)) => Outcome::Proposed,
            Err(stop) => Outcome::Stopped { why: stop.name() },
        };
        self.note(&entry, outcome).await?;
        passed
    }

    /// The change is worked out again, and made only if it is still the one that was approved.
    pub async fn commit(
        &self,
        tool: &dyn Tool,
        call: &Call,
        approved: &Change,
    ) -> Result<Finding, Unmade> {
        let (entry, gate) =
            (self.entry(Some(tool), call), self.gate(tool.spec(), call.pick.as_deref(), true));
        self.note(&entry, Outcome::Sent).await.map_err(|error| Unmade::Stopped(error.into()))?;
        let made = match self.change(tool, call).await {
            Ok(Passed::Change(change, Clearance::Ask | Clearance::Run)) if change == *approved => {
                let made = match tool.spec().risk {
                    Risk::Lookup => {
                        tool.prepare(&gate, change.plan).await.map(|prepared| match prepared {
                            Prepared::Found(finding) => finding,
                            Prepared::Change(_) => Finding::default(),
                        })
                    }
                    _ => tool.commit(&gate, change.plan).await,
                };
                match (made, gate.writes.load(Relaxed)) {
                    // It was made, even if what came back may not be shown.
                    (Ok(finding), _) => Ok(self.received(finding).await.unwrap_or_default()),
                    (Err(Stop::Failed(error)), 1) if error.is_passing() => Err(Unmade::Uncertain),
                    (Err(stop), 0 | 1) => Err(Unmade::Stopped(stop)),
                    (Err(_), _) => Err(Unmade::Uncertain),
                }
            }
            Ok(Passed::Change(_, Clearance::Show)) => {
                Err(Unmade::Stopped(Fault::NotPermitted.into()))
            }
            Ok(_) | Err(Stop::Several(_)) => Err(Unmade::Moved),
            Err(Stop::Fault(fault))
                if fault.can_be_fixed() || matches!(fault, Fault::Unchanged | Fault::NoActions) =>
            {
                Err(Unmade::Moved)
            }
            Err(stop) => Err(Unmade::Stopped(stop)),
        };
        let outcome = match &made {
            Ok(_) => Outcome::Written,
            Err(Unmade::Moved) => Outcome::Stopped { why: "moved".to_owned() },
            Err(Unmade::Uncertain) => Outcome::Stopped { why: "uncertain".to_owned() },
            Err(Unmade::Stopped(stop)) => Outcome::Stopped { why: stop.name() },
        };
        if let Err(error) = self.note(&entry, outcome).await {
            tracing::error!(task = %self.task.id, %error, "the audit lacks the end of a write");
        }
        made
    }
}

impl Stop {
    /// Without any of its text.
    pub fn name(&self) -> String {
        match self {
            Self::Missing(_) => "missing".to_owned(),
            Self::Several(_) => "several".to_owned(),
            Self::Failed(_) => "failed".to_owned(),
            Self::Fault(fault) => {
                let named = serde_json::to_value(fault).unwrap_or_default();
                let key =
                    named.as_object().and_then(|fields| fields.keys().next()).map(String::as_str);
                key.or(named.as_str()).unwrap_or_default().to_owned()
            }
        }
    }
}
