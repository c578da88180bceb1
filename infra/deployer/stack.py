"""The CloudFormation stack."""

import sys
import time
from typing import Any

import boto3
from botocore.exceptions import ClientError


class Stopped(Exception):
    """A fault that the message explains."""


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class Stack:
    def __init__(self, session: boto3.Session, name: str) -> None:
        if not session.region_name:
            raise Stopped("no AWS region is set; set AWS_DEFAULT_REGION or choose a profile with AWS_PROFILE")
        self.session, self.name, self.region = session, name, session.region_name
        self.account: str = self.client("sts").get_caller_identity()["Account"]
        self.api = self.client("cloudformation")

    def client(self, service: str) -> Any:
        return self.session.client(service)

    def describe(self) -> dict[str, Any]:
        """Empty when there is no such stack."""
        try:
            stack: dict[str, Any] = self.api.describe_stacks(StackName=self.name)["Stacks"][0]
        except ClientError as error:
            if "does not exist" in str(error):
                return {}
            raise
        return {} if stack["StackStatus"] == "DELETE_COMPLETE" else stack

    def parameters(self) -> dict[str, str]:
        return {each["ParameterKey"]: each["ParameterValue"] for each in self.describe().get("Parameters", [])}

    def outputs(self) -> dict[str, str]:
        return {each["OutputKey"]: each["OutputValue"] for each in self.describe().get("Outputs", [])}

    def settled(self) -> str | None:
        """The status, once nothing is in progress."""
        status: str | None
        while (status := self.describe().get("StackStatus")) and status.endswith("IN_PROGRESS"):
            time.sleep(2)
        return status

    def apply(self, parameters: dict[str, str], template: str) -> None:
        if self.settled() == "ROLLBACK_COMPLETE":
            # A first deployment that failed holds nothing, and cannot be updated.
            self.delete()
        exists = bool(self.describe())
        progress(f"{'Updating' if exists else 'Creating'} the stack {self.name} in {self.region}")
        try:
            (self.api.update_stack if exists else self.api.create_stack)(
                StackName=self.name,
                TemplateBody=template,
                Parameters=[{"ParameterKey": key, "ParameterValue": value} for key, value in parameters.items()],
                Capabilities=["CAPABILITY_IAM", "CAPABILITY_AUTO_EXPAND"],
            )
        except ClientError as error:
            if "No updates are to be performed" in str(error):
                return
            raise
        self.expect("CREATE_COMPLETE", "UPDATE_COMPLETE")

    def delete(self) -> None:
        self.api.delete_stack(StackName=self.name)
        self.expect(None)

    def expect(self, *statuses: str | None) -> None:
        if (status := self.settled()) not in statuses:
            events = self.api.describe_stack_events(StackName=self.name)["StackEvents"]
            failed = [event for event in events if event["ResourceStatus"].endswith("FAILED")]
            causes = [f"{event['LogicalResourceId']}: {event.get('ResourceStatusReason')}" for event in failed[:5]]
            if any("verified" in cause and "CloudFront" in cause for cause in causes):
                causes.append("AWS has yet to allow this account CloudFront; deploy with --cloudfront no")
            raise Stopped("\n  ".join([f"the stack is {status}", *causes]))
