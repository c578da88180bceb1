//! Workflows as Step Functions executions.

use app::ports::Workflows;
use app::settings::Source;
use app::{Error, Result};
use async_trait::async_trait;
use aws_sdk_sfn::Client;
use aws_sdk_sfn::types::ExecutionStatus;
use domain::stage::{Cursor, Execution, Workflow};
use serde_json::json;

use crate::{Account, outage};

pub struct StepFunctions {
    client: Client,
    /// The state machines' ARNs, in the order of [`Workflow::ALL`].
    machines: Vec<String>,
}

impl StepFunctions {
    /// Reads each ARN from `LARKPILOT_PREPARE` and the like.
    pub async fn new(account: &Account, settings: Source<'_>) -> Result<Self> {
        let arn = |workflow: Workflow| {
            settings.required(&format!("LARKPILOT_{}", workflow.name().to_uppercase()))
        };
        let machines = Workflow::ALL.into_iter().map(arn).collect::<Result<_>>()?;
        Ok(Self { client: Client::new(account.config().await), machines })
    }

    fn machine(&self, execution: &Execution) -> &str {
        &self.machines[execution.workflow as usize]
    }
}

#[async_trait]
impl Workflows for StepFunctions {
    async fn start(&self, cursor: &Cursor) -> Result<()> {
        let request = self
            .client
            .start_execution()
            .state_machine_arn(self.machine(&cursor.execution))
            .name(cursor.execution.name());
        match request.input(json!({"cursor": cursor}).to_string()).send().await {
            Err(error)
                if !error
                    .as_service_error()
                    .is_some_and(|error| error.is_execution_already_exists()) =>
            {
                Err(outage(error))
            }
            _ => Ok(()),
        }
    }

    async fn is_running(&self, execution: &Execution) -> Result<bool> {
        let (account, machine) = self
            .machine(execution)
            .split_once(":stateMachine:")
            .ok_or_else(|| Error::fatal("not a state machine's ARN"))?;
        match self
            .client
            .describe_execution()
            .execution_arn(format!("{account}:execution:{machine}:{}", execution.name()))
            .send()
            .await
        {
            Ok(described) => Ok(described.status == ExecutionStatus::Running),
            Err(error)
                if error
                    .as_service_error()
                    .is_some_and(|error| error.is_execution_does_not_exist()) =>
            {
                Ok(false)
            }
            Err(error) => Err(outage(error)),
        }
    }
}
