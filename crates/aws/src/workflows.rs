//! Workflows as Step Functions executions.

use app::ports::Workflows;
use app::{Error, Result};
use async_trait::async_trait;
use aws_sdk_sfn::Client;
use aws_sdk_sfn::types::ExecutionStatus;
use domain::stage::{Cursor, Execution, Workflow};
use serde_json::json;

use crate::{Account, outage};

pub struct StepFunctions {
    client: Client,
    /// The ARNs of the two state machines.
    prepare: String,
    produce: String,
}

impl StepFunctions {
    pub async fn new(account: &Account, prepare: String, produce: String) -> Self {
        Self { client: Client::new(account.config().await), prepare, produce }
    }

    fn machine(&self, execution: &Execution) -> &str {
        match execution.workflow {
            Workflow::Prepare => &self.prepare,
            Workflow::Produce => &self.produce,
        }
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
