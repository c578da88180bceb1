//! One turn: choose a call, by the model or by rules, and pass it through the guard.

use super::Toolbox;
use std::sync::Arc;

use domain::guard::injection::{Verdict, screen};
use domain::guard::personal::redact;
use domain::job::StepJob;
use domain::limits::TOOL_STEPS;
use domain::personal_drafts::invents_no_number;
use domain::tools::{Call, Fault, Line, Object, Step, ToolRequest, Topic};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::approvals;
use super::cards::Cards;
use super::chain::{Chain, Passed};
use super::questions::{self, Wanted};
use super::tool::{Attempt, Stop, Tool};
use crate::context::JobRun;
use crate::prompts::{Purpose, question};
use crate::tasks::{self, Tasks};
use crate::wording::Tools;
use crate::{Error, Result};

/// How many faults a model is told of before the asker is.
const FIXES: usize = 3;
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

pub(super) fn cards<'a>(run: &'a JobRun) -> Cards<'a> {
    Cards { policy: &run.services.policy, language: run.language(), site: run.task.site.as_deref() }
}

/// Those of these topics, less any whose own description instructs the model.
pub(super) async fn of_topics(
    toolbox: &dyn Toolbox,
    topics: &[Topic],
) -> Attempt<Vec<Arc<dyn Tool>>> {
    let own = toolbox.own().iter().filter(|tool| topics.contains(&tool.spec().topic));
    let mut tools: Vec<_> = own.cloned().collect();
    for topic in topics {
        let Topic::Server(name) = topic else { continue };
        let is_clean = |tool: &Arc<dyn Tool>| {
            screen(&tool.spec().schema.to_string()).verdict != Verdict::Block
        };
        tools
            .extend(toolbox.of_server(name).await?.into_iter().filter(is_clean).take(SERVER_TOOLS));
    }
    Ok(tools)
}

fn records_of(run: &JobRun, request: &ToolRequest, tools: &[Arc<dyn Tool>]) -> Vec<Value> {
    let policy = &run.services.policy;
    let moment = |at| policy.wall_clock(at).strftime("%F %a %R").to_string();
    let mut records = vec![json!({"now": moment(run.task.asked_at)})];
    let tool =
        |tool: &Arc<dyn Tool>| json!({"tool": tool.spec().name, "arguments": tool.spec().schema});
    records.extend(tools.iter().map(tool));
    records.extend(request.objects.iter().zip(1..).map(|(object, number)| match object {
        Object::Link(link) => json!({"object": number, "kind": link.target, "link": link.url}),
        Object::Upload { name, .. } => json!({"object": number, "file": name}),
        Object::Task(_) => json!({"object": number, "kind": "task"}),
    }));
    records.extend(request.earlier.iter().map(|words| json!({"earlier_request": words})));
    let line = |line: &Line| {
        line.at.map_or_else(|| line.text.clone(), |at| format!("{} {}", moment(at), line.text))
    };
    records.extend(request.steps.iter().map(|Step { call, outcome }| match outcome {
            Ok(found) => json!({
                "called": call.tool, "arguments": call.arguments, "found": found.title, "totals": found.totals,
                "lines": found.lines.iter().map(line).collect::<Value>(), "unlisted": found.more,
            }),
            Err(fault) => json!({"called": call.tool, "arguments": call.arguments, "error": cards(run).fault(fault)}),
        }));
    let answers = request.questions.iter().zip(request.words.iter().skip(1));
    records.extend(answers.map(|(asked, said)| json!({"asked": asked, "said": said})));
    records
}

async fn choose(
    run: &JobRun<'_>,
    chain: &Chain<'_>,
    request: &ToolRequest,
    tools: &[Arc<dyn Tool>],
) -> Result<Option<Move>> {
    let Some(guard) = &run.services.guard else {
        let guess = |tool: &Arc<dyn Tool>| {
            let arguments =
                tool.guess(&chain.gate(tool.spec(), None, false), request.words.last()?)?;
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
        &run.task.request,
        records_of(run, request, tools),
    )?;
    guard.ask(&chain.task, &run.task.audience(), asked).await
}

async fn give_up(run: &JobRun<'_>, request: &ToolRequest, why: &Fault) -> Result<()> {
    let written = Tools::Written(&request.written).words(run.language());
    let words = format!("{}\n{written}", redact(&cards(run).fault(why)));
    match why {
        Fault::Unread(why) => run.end(run.say_unread(*why, words)).await,
        _ => run.end(vec![run.say(words)]).await,
    }
}

/// A model's words are left out if they hold a figure that nothing here does.
async fn answer(run: &JobRun<'_>, request: &ToolRequest, words: &str) -> Result<()> {
    let given = Value::from([records_of(run, request, &[]), vec![json!(request.words)]].concat())
        .to_string();
    let words =
        Some(words.trim()).filter(|words| !words.is_empty() && invents_no_number(words, &given));
    match (words, request.steps.last().map(|step| &step.outcome)) {
        (_, Some(Err(fault))) => give_up(run, request, fault).await,
        (None, None) => {
            let why = Tools::NoMove { has_model: run.services.guard.is_some() };
            run.end(vec![run.say(why.words(run.language()))]).await
        }
        _ => {
            run.end(vec![run.show(cards(run).answer(request, words.map(redact), run.task.private))])
                .await
        }
    }
}

pub(crate) async fn take_turn(
    run: &JobRun<'_>,
    toolbox: &dyn Toolbox,
    before: &ToolRequest,
) -> Result<()> {
    let (chain, mut request) = (Chain::new(run.services, run.task, before), before.clone());
    request.turns += 1;
    let tools = match of_topics(toolbox, &request.topics).await {
        _ if request.turns > TOOL_STEPS => {
            return give_up(run, &request, &Fault::TooManySteps).await;
        }
        Ok(tools) => tools,
        Err(Stop::Failed(error)) => return Err(error),
        Err(_) => return give_up(run, &request, &Fault::Unreachable).await,
    };
    // A call that a click made is all that was asked for.
    let goes_on = run.services.guard.is_some() && !request.words.is_empty();
    let (call, more) = match request.next.take() {
        Some(call) => (call, before.has_more),
        None => match choose(run, &chain, before, &tools).await?.unwrap_or_default() {
            Move { tool, arguments, more, .. } if !tool.is_empty() => {
                let mut call = Call::new(&tool, arguments.into());
                let typed = domain::tools::strings(&mut call.arguments);
                run.services.vault.mask(&run.task.place.chat_id, typed).await?;
                (call, more)
            }
            Move { question, .. } if !question.trim().is_empty() => {
                return questions::ask_the_asker(run, request, Wanted::Words(redact(&question)))
                    .await;
            }
            Move { answer: words, .. } => return answer(run, &request, &words).await,
        },
    };
    let tool = named(&tools, &call.tool);
    match (chain.prepare(tool, &call).await, tool) {
        (Ok(Passed::Change(change, leave)), Some(tool)) => {
            return approvals::propose(
                run,
                request,
                tool.spec(),
                (call, goes_on, more),
                &change,
                leave,
            )
            .await;
        }
        (Ok(Passed::Found(finding)), Some(tool)) => request.found(call, tool.spec().risk, finding),
        (Err(Stop::Missing(names)), _) => {
            let words = Tools::Missing(&names).words(run.language());
            return questions::ask_the_asker(run, request, Wanted::Words(words)).await;
        }
        (Err(Stop::Several(options)), _) => {
            request.has_more = more;
            return questions::ask_the_asker(run, request, Wanted::Pick(call, options)).await;
        }
        (Err(Stop::Fault(fault)), _) => {
            let fixed = request.steps.iter().filter(|step| step.outcome.is_err()).count();
            if !(goes_on && fault.can_be_fixed() && fixed < FIXES) {
                return give_up(run, &request, &fault).await;
            }
            // It can quote a cell or a header.
            let fault =
                serde_json::from_str(&redact(&json!(fault).to_string())).unwrap_or(Fault::NoRow);
            request.record(call, Err(fault));
        }
        (Err(Stop::Failed(error)), _) => return Err(error),
        (Ok(_), None) => return Err(Error::fatal("an unknown tool was run")),
    }
    if !goes_on {
        return answer(run, &request, "").await;
    }
    let next = tasks::for_next_job(run.task, StepJob::Tools(Box::new(request)), run.now());
    run.end(Tasks(&run.services.db).opening(&next)?).await
}

/// What one of our own reading tools finds, for a hidden task that is no tool request.
pub(crate) async fn consult(
    run: &JobRun<'_>,
    toolbox: &dyn Toolbox,
    name: &str,
    arguments: Value,
) -> Attempt<Vec<Line>> {
    let request = ToolRequest { id: run.task.id.clone(), ..ToolRequest::default() };
    let (chain, call) = (Chain::new(run.services, run.task, &request), Call::new(name, arguments));
    match chain.prepare(named(toolbox.own(), name), &call).await? {
        Passed::Found(finding) => Ok(finding.lines),
        Passed::Change(..) => Err(Fault::NotPermitted.into()),
    }
}
