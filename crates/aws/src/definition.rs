//! The state machines in `infra/`, generated from the stage table.

use domain::stage::{Next, Row, STEP_PAUSE_SECONDS, STEP_TRIES, Stage, Workflow};
use serde_json::{Value, json};

use crate::step::{REJECTED, STALE, TRANSIENT};

/// What Lambda reports when it could not run a step, or the step died.
const PLATFORM_FAULTS: [&str; 9] = [
    "Lambda.ServiceException",
    "Lambda.AWSLambdaException",
    "Lambda.SdkClientException",
    "Lambda.ClientExecutionTimeoutException",
    "Lambda.TooManyRequestsException",
    "Lambda.Unknown",
    "Sandbox.Timedout",
    "Runtime.ExitError",
    "Runtime.Unknown",
];

fn call(parameters: Option<Value>) -> Value {
    let errors: Vec<_> = std::iter::once(TRANSIENT).chain(PLATFORM_FAULTS).collect();
    let retry = json!({"ErrorEquals": errors, "IntervalSeconds": STEP_PAUSE_SECONDS, "BackoffRate": 2, "MaxAttempts": STEP_TRIES - 1});
    let mut state = json!({"Type": "Task", "Resource": "${StepFunction}", "Retry": [retry]});
    if let Some(parameters) = parameters {
        state["Parameters"] = parameters;
    }
    state
}

fn stage(row: &Row) -> Value {
    let name = format!("{:?}", row.stage);
    let mut state = match row.concurrency {
        None => call(Some(json!({"stage": name, "cursor.$": "$.cursor", "branch": 0}))),
        Some(at_once) => {
            let (mut branch, inner) = (call(None), format!("{name} branch"));
            branch["End"] = json!(true);
            json!({
                "Type": "Map", "ItemsPath": "$.cursor.branches", "MaxConcurrency": at_once,
                "ItemSelector": {"stage": name, "cursor.$": "$.cursor", "branch.$": "$$.Map.Item.Value"},
                "ItemProcessor": {"ProcessorConfig": {"Mode": "INLINE"}, "StartAt": inner, "States": {&inner: branch}},
            })
        }
    };
    state["ResultPath"] = if row.concurrency.is_some() { Value::Null } else { json!("$.cursor") };
    state["Catch"] = json!([
        {"ErrorEquals": [STALE], "Next": "Done"},
        {"ErrorEquals": ["States.ALL"], "ResultPath": "$.error", "Next": "Tell the asker"},
    ]);
    state["Next"] = match row.next {
        Next::End => json!("Done"),
        Next::Go(next) => json!(next),
        Next::Choose { .. } | Next::Optional { .. } => json!(format!("After {name}")),
    };
    state
}

fn detours(stages: &[Stage], usual: Option<Stage>) -> Value {
    const DETOUR: &str = "$.cursor.detour";
    // Comparing a field that is absent would fail the execution.
    let choice = |stage: &Stage| json!({"And": [{"Variable": DETOUR, "IsPresent": true}, {"Variable": DETOUR, "StringEquals": stage}], "Next": stage});
    let choices: Vec<_> = stages.iter().map(choice).collect();
    let usual = usual.map_or(json!("Done"), |stage| json!(stage));
    json!({"Type": "Choice", "Choices": choices, "Default": usual})
}

pub fn of(workflow: Workflow) -> Value {
    let mut states = json!({});
    for row in workflow.rows() {
        states[format!("{:?}", row.stage)] = stage(row);
        if let Next::Choose { repair, passed } = row.next {
            let choice =
                json!({"Variable": "$.cursor.repair", "BooleanEquals": true, "Next": repair});
            states[format!("After {:?}", row.stage)] =
                json!({"Type": "Choice", "Choices": [choice], "Default": passed});
        }
        if let Next::Optional { stages, usual } = row.next {
            states[format!("After {:?}", row.stage)] = detours(stages, usual);
        }
    }
    states["Tell the asker"] = call(None);
    states["Tell the asker"]["ResultPath"] = Value::Null;
    states["Tell the asker"]["Next"] = json!("Whose fault");
    // What the asker or the administrator can fix is on the card, and raises no alarm.
    states["Whose fault"] = json!({"Type": "Choice", "Choices": [{"Variable": "$.error.Error", "StringEquals": REJECTED, "Next": "Done"}], "Default": "Failed"});
    states["Failed"] = json!({"Type": "Fail", "Error": "TaskFailed"});
    states["Done"] = json!({"Type": "Succeed"});
    let mut first = json!(workflow.first());
    if workflow == Workflow::Assist {
        states["Wait"] = json!({"Type": "Wait", "SecondsPath": "$.cursor.wait", "Next": first});
        first = json!("Wait");
    }
    json!({"Comment": "Generated from the stage table; see crates/aws/tests/definitions.rs.", "StartAt": first, "States": states})
}
