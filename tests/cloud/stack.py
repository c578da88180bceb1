"""Checks of the stack in the emulator, which enforces neither IAM nor payload limits itself.

usage: stack.py CHECK ...
"""

import json
import os
import subprocess
import sys
from collections import defaultdict
from fnmatch import fnmatchcase
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import boto3
from cfnlint.decode import cfn_yaml
from deployer import quota

STACK = os.environ["STACK"]
FUNCTIONS = ("callback", "dispatch", "step", "web")
# What a role needs for Lambda's or S3's sake, and its function never calls.
PLATFORM = {
    "dispatch": {"sqs:SendMessage"}
    | {f"dynamodb:{action}" for action in ("DescribeStream", "GetRecords", "GetShardIterator", "ListStreams")},
    "step": {"s3:ListBucket"},
    "web": {"s3:ListBucket"},
}
# What the callback needs only for an item of over 350 KB.
RARE = {"callback": {"dynamodb:Query"}}
LOGGING = {"logs:CreateLogStream", "logs:PutLogEvents"}


def pages(service, operation, field, **arguments):
    return [
        each for page in boto3.client(service).get_paginator(operation).paginate(**arguments) for each in page[field]
    ]


def stack_outputs():
    stack = boto3.client("cloudformation").describe_stacks(StackName=STACK)["Stacks"][0]
    return {output["OutputKey"]: output["OutputValue"] for output in stack["Outputs"]}


def outputs():
    print(json.dumps(stack_outputs(), sort_keys=True))


def payloads():
    sizes = []
    for machine in pages("stepfunctions", "list_state_machines", "stateMachines"):
        for run in pages("stepfunctions", "list_executions", "executions", stateMachineArn=machine["stateMachineArn"]):
            for event in pages("stepfunctions", "get_execution_history", "events", executionArn=run["executionArn"]):
                details = [value for value in event.values() if isinstance(value, dict)]
                texts = [detail[field] for detail in details for field in ("input", "output") if field in detail]
                assert all(json.dumps(json.loads(text), ensure_ascii=False).isascii() for text in texts), texts
                sizes += map(len, texts)
    print(f"the largest of {len(sizes)} payloads is {max(sizes)} bytes")
    assert max(sizes) < 16 * 1024


def logs():
    groups = [f"/aws/lambda/{STACK}-{function}" for function in FUNCTIONS]
    events = [event for group in groups for event in pages("logs", "filter_log_events", "events", logGroupName=group)]
    text = "\n".join(event["message"] for event in events)
    records = [json.loads(line) for line in text.splitlines() if line.startswith("{")]
    assert any({"task", "message_id", "stage"} <= record.keys() for record in records)
    assert text.isascii(), "chat text is in the logs"
    for secret in ("app-secret", "verification-token", "encrypt-key", "model-key", "13800001234"):
        assert secret not in text, secret
    print(f"{len(records)} log records hold ids, and no chat text or secret")


def roles():
    called, objects = defaultdict(set), defaultdict(set)
    for call in map(json.loads, Path(os.environ["CALLS"]).read_text().splitlines()):
        called[call.get("function")].update(call.get("actions", []))
        if "key" in call:
            objects[call["function"]].add((call["actions"][0], "${Files.Arn}/" + call["key"]))
    resources = cfn_yaml.load("infra/template.yaml")["Resources"]
    for function in FUNCTIONS:
        statements = resources[f"{function.title()}Role"]["Properties"]["Policies"][0]["PolicyDocument"]["Statement"]
        assert all(statement["Resource"] != "*" for statement in statements)
        allowed = {action for statement in statements for action in statement["Action"]}
        needed = called[function] | PLATFORM.get(function, set()) | RARE.get(function, set()) | LOGGING
        assert allowed == needed, f"{function} lacks {needed - allowed} and does not need {allowed - needed}"
        for action, arn in objects[function]:
            granted = [statement["Resource"] for statement in statements if action in statement["Action"]]
            patterns = [one["Fn::Sub"] for each in granted for one in (each if isinstance(each, list) else [each])]
            assert any(fnmatchcase(arn, pattern) for pattern in patterns), f"{function} lacks {action} on {arn}"
    print("each role allows exactly what its function called")


def streams_without_a_relay():
    assert (
        boto3.client("lambda").get_function_url_config(FunctionName=f"{STACK}-web")["InvokeMode"] == "RESPONSE_STREAM"
    )
    assert len(pages("lambda", "list_event_source_mappings", "EventSourceMappings")) == 1


def console():
    def task(*arguments):
        command = ["target/debug/larkpilot", "task", "--stack", STACK, "--json", *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    newest = json.loads(task("list").stdout)[0]["id"]
    assert json.loads(task("ack", newest).stdout)["acknowledged"]
    assert json.loads(task("show", newest).stdout)["log"]
    assert "no task t0" in task("retry", "t0").stderr
    print("`larkpilot task` reaches the stack")


def serves_the_login():
    """The stack has no CloudFront, and its own address is the site's."""
    site = stack_outputs()["SiteUrl"]
    assert "Site" not in stack_outputs() and site + "health" == stack_outputs()["HealthUrl"]
    # The address looks like AWS's own, but only the emulator serves it.
    emulator = HTTPConnection(urlsplit(os.environ["AWS_ENDPOINT_URL"]).netloc)
    emulator.request("GET", "/api/me", headers={"Host": urlsplit(site).netloc})
    assert emulator.getresponse().status == 401
    variables = boto3.client("lambda").get_function_configuration(FunctionName=f"{STACK}-web")["Environment"]
    assert variables["Variables"]["LARKPILOT_SITE_URL"] == site


def warns_of_low_concurrency():
    assert "allows 10 " in quota.warning(10) and quota.warning(1000) is None


def has_data():
    names = stack_outputs()
    assert any(
        item["pk"]["S"].startswith("task#") for item in pages("dynamodb", "scan", "Items", TableName=names["Table"])
    )
    assert boto3.client("s3").list_objects_v2(Bucket=names["Files"])["KeyCount"]


def has_no_functions():
    assert not pages("lambda", "list_functions", "Functions")
    assert not pages("stepfunctions", "list_state_machines", "stateMachines")


def is_gone():
    has_no_functions()
    assert not pages("dynamodb", "list_tables", "TableNames")
    assert not boto3.client("s3").list_buckets()["Buckets"]
    assert not pages("secretsmanager", "list_secrets", "SecretList")


if __name__ == "__main__":
    checks = (outputs, payloads, logs, roles, streams_without_a_relay, has_data, has_no_functions, is_gone)
    checks += (console, serves_the_login, warns_of_low_concurrency)
    for name in sys.argv[1:]:
        {check.__name__.replace("_", "-"): check for check in checks}[name]()
