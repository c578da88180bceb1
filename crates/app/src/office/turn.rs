//! One turn: choose a call, by the model or by rules, and pass it through the guard.

use std::sync::Arc;

use domain::desk::Errand;
use domain::guard::Audience;
use domain::guard::injection::{Verdict, screen};
use domain::guard::personal::redact;
use domain::limits::TOOL_STEPS;
use domain::mentor::invents_no_number;
use domain::office::{Call, Case, Fault, Line, Object, Step, Topic};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::cards::Cards;
use super::questions::Wanted;
use crate::Result;
use crate::errand::{self, Run};
use crate::guard::{Chain, Passed};
use crate::ports::{Attempt, Stop, Tool};
use crate::prompts::{Purpose, question};
use crate::wording::Tools;

/// How many faults a model is told of before the asker is.
const MENDS: usize = 3;
const SERVER_TOOLS: usize = 40;

/// A model's reply.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Move {
    tool: String,
    arguments: Map<String, Value>,
    more: bool,
    question: String,
    answer: String,
}

pub(super) fn named<'a>(tools: &'a [Arc<dyn Tool>], name: &str) -> Option<&'a dyn Tool> {
    tools.iter().find(|tool| tool.spec().name == name).map(|tool| &**tool)
}

impl Run<'_> {
    pub(super) fn cards(&self) -> Cards<'_> {
        Cards {
            policy: &self.ports.policy,
            language: self.language(),
            site: self.task.site.as_deref(),
        }
    }

    /// Those of these topics, less any whose own description instructs the model.
    pub(crate) async fn tools(&self, topics: &[Topic]) -> Attempt<Vec<Arc<dyn Tool>>> {
        let own = self.ports.tools.own().iter().filter(|tool| topics.contains(&tool.spec().topic));
        let mut tools: Vec<_> = own.cloned().collect();
        for topic in topics {
            let Topic::Server(name) = topic else { continue };
            let is_clean = |tool: &Arc<dyn Tool>| {
                screen(&tool.spec().schema.to_string()).verdict != Verdict::Block
            };
            tools.extend(
                self.ports
                    .tools
                    .of_server(name)
                    .await?
                    .into_iter()
                    .filter(is_clean)
                    .take(SERVER_TOOLS),
            );
        }
        Ok(tools)
    }

    fn records_of(&self, case: &Case, tools: &[Arc<dyn Tool>]) -> Vec<Value> {
        let policy = &self.ports.policy;
        let moment = |at| policy.wall_clock(at).strftime("%F %a %R").to_string();
        let mut records = vec![json!({"now": moment(self.task.asked_at)})];
        let tool = |tool: &Arc<dyn Tool>| json!({"tool": tool.spec().name, "arguments": tool.spec().schema});
        records.extend(tools.iter().map(tool));
        records.extend(case.objects.iter().zip(1..).map(|(object, number)| match object {
            Object::Link(link) => json!({"object": number, "kind": link.target, "link": link.url}),
            Object::Upload { name, .. } => json!({"object": number, "file": name}),
            Object::Task(_) => json!({"object": number, "kind": "task"}),
        }));
        records.extend(case.earlier.iter().map(|words| json!({"earlier_request": words})));
        let line = |line: &Line| {
            line.at.map_or_else(|| line.text.clone(), |at| format!("{} {}", moment(at), line.text))
        };
        records.extend(case.steps.iter().map(|Step { call, outcome }| match outcome {
            Ok(found) => json!({
                "called": call.tool, "arguments": call.arguments, "found": found.title, "totals": found.totals,
                "lines": found.lines.iter().map(line).collect::<Value>(), "unlisted": found.more,
            }),
            Err(fault) => json!({"called": call.tool, "arguments": call.arguments, "error": self.cards().fault(fault)}),
        }));
        let answers = case.questions.iter().zip(case.words.iter().skip(1));
        records.extend(answers.map(|(asked, said)| json!({"asked": asked, "said": said})));
        records
    }

    async fn choose(
        &self,
        chain: &Chain<'_>,
        case: &Case,
        tools: &[Arc<dyn Tool>],
    ) -> Result<Option<Move>> {
        let Some(guard) = &self.ports.guard else {
            let guess = |tool: &Arc<dyn Tool>| {
                let arguments =
                    tool.guess(&chain.gate(tool.spec(), None, false), case.words.last()?)?;
                Some(Move {
                    tool: tool.spec().name.clone(),
                    arguments: arguments.as_object()?.clone(),
                    ..Move::default()
                })
            };
            return Ok(tools.iter().find_map(guess));
        };
        let asked = question::<Move>(
            "tools",
            Purpose::Tools,
            &self.task.request,
            self.records_of(case, tools),
        )?;
        guard.ask(&chain.task, &Audience::Chat(self.task.place.chat_id.clone()), asked).await
    }

    async fn give_up(&self, case: &Case, why: &Fault) -> Result<()> {
        let written = Tools::Written(&case.written).words(self.language());
        self.end(vec![self.say(format!("{}\n{written}", redact(&self.cards().fault(why))))]).await
    }

    /// A model's words are left out if they hold a figure that nothing here does.
    async fn answer(&self, case: &Case, words: &str) -> Result<()> {
        let given =
            Value::from([self.records_of(case, &[]), vec![json!(case.words)]].concat()).to_string();
        let words = Some(words.trim())
            .filter(|words| !words.is_empty() && invents_no_number(words, &given));
        match (words, case.steps.last().map(|step| &step.outcome)) {
            (_, Some(Err(fault))) => self.give_up(case, fault).await,
            (None, None) => {
                let why = Tools::NoMove { has_model: self.ports.guard.is_some() };
                self.end(vec![self.say(why.words(self.language()))]).await
            }
            _ => {
                self.end(vec![self.show(self.cards().answer(
                    case,
                    words.map(redact),
                    self.task.private,
                ))])
                .await
            }
        }
    }

    pub async fn take_turn(&self, before: &Case) -> Result<()> {
        let (chain, mut case) = (Chain::new(self.ports, self.task, before), before.clone());
        case.turns += 1;
        let tools = match self.tools(&case.topics).await {
            _ if case.turns > TOOL_STEPS => return self.give_up(&case, &Fault::TooManySteps).await,
            Ok(tools) => tools,
            Err(Stop::Failed(error)) => return Err(error),
            Err(_) => return self.give_up(&case, &Fault::Unreachable).await,
        };
        // A call that a click made is all that was asked for.
        let goes_on = self.ports.guard.is_some() && !case.words.is_empty();
        let (call, more) = match case.next.take() {
            Some(call) => (call, before.has_more),
            None => match self.choose(&chain, before, &tools).await?.unwrap_or_default() {
                Move { tool, arguments, more, .. } if !tool.is_empty() => {
                    let mut call = Call::new(&tool, arguments.into());
                    let typed = domain::office::strings(&mut call.arguments);
                    self.ports.vault.mask(&self.task.place.chat_id, typed).await?;
                    (call, more)
                }
                Move { question, .. } if !question.trim().is_empty() => {
                    return self.ask_the_asker(case, Wanted::Words(redact(&question))).await;
                }
                Move { answer, .. } => return self.answer(&case, &answer).await,
            },
        };
        let tool = named(&tools, &call.tool);
        match (chain.prepare(tool, &call).await, tool) {
            (Ok(Passed::Change(change, leave)), Some(tool)) => {
                return self
                    .propose(case, tool.spec(), (call, goes_on, more), &change, leave)
                    .await;
            }
            (Ok(Passed::Found(finding)), Some(tool)) => case.found(call, tool.spec().risk, finding),
            (Err(Stop::Missing(names)), _) => {
                let words = Tools::Missing(&names).words(self.language());
                return self.ask_the_asker(case, Wanted::Words(words)).await;
            }
            (Err(Stop::Several(options)), _) => {
                case.has_more = more;
                return self.ask_the_asker(case, Wanted::Pick(call, options)).await;
            }
            (Err(Stop::Fault(fault)), _) => {
                let mended = case.steps.iter().filter(|step| step.outcome.is_err()).count();
                if !(goes_on && fault.can_be_mended() && mended < MENDS) {
                    return self.give_up(&case, &fault).await;
                }
                // It can quote a cell or a header.
                let fault = serde_json::from_str(&redact(&json!(fault).to_string()))
                    .unwrap_or(Fault::NoRow);
                case.record(call, Err(fault));
            }
            (Err(Stop::Failed(error)), _) => return Err(error),
            (Ok(_), None) => return Err(crate::Error::fatal("an unknown tool was run")),
        }
        if !goes_on {
            return self.answer(&case, "").await;
        }
        let next = errand::after(self.task, Errand::Tools(Box::new(case)), self.now());
        self.end(self.ports.ledger.opening(&next)?).await
    }

    /// What one of our own reading tools finds, for an errand that is no case.
    pub(crate) async fn consult(&self, name: &str, arguments: Value) -> Attempt<Vec<Line>> {
        let case = Case { id: self.task.id.clone(), ..Case::default() };
        let (chain, call) = (Chain::new(self.ports, self.task, &case), Call::new(name, arguments));
        match chain.prepare(named(self.ports.tools.own(), name), &call).await? {
            Passed::Found(finding) => Ok(finding.lines),
            Passed::Change(..) => Err(Fault::NotPermitted.into()),
        }
    }
}
