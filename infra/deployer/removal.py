"""Taking the bot down."""

from contextlib import suppress

from . import code, secret
from .stack import Stack, Stopped


def empty(stack: Stack, bucket: str) -> None:
    s3 = stack.client("s3")
    for page in s3.get_paginator("list_objects_v2").paginate(Bucket=bucket):
        if objects := [{"Key": each["Key"]} for each in page.get("Contents", [])]:
            s3.delete_objects(Bucket=bucket, Delete={"Objects": objects})


def empty_site(stack: Stack) -> None:
    """CloudFormation removes only an empty bucket."""
    if bucket := stack.outputs().get("Site"):
        empty(stack, bucket)


def require(stack: Stack) -> None:
    if not stack.describe():
        raise Stopped(f"there is no stack {stack.name} in {stack.region}")


def all_but_the_data(stack: Stack) -> None:
    require(stack)
    empty_site(stack)
    template = stack.api.get_template(StackName=stack.name, TemplateStage="Original")["TemplateBody"]
    stack.apply(stack.parameters() | {"Running": "no"}, template)
    print("The bot is removed. Its table, files and secret are kept, and the next deployment uses them.")


def everything(stack: Stack) -> None:
    require(stack)
    outputs = stack.outputs()
    empty_site(stack)
    stack.delete()
    if "Table" in outputs:
        stack.client("dynamodb").delete_table(TableName=outputs["Table"])
    s3 = stack.client("s3")
    for bucket in filter(None, (outputs.get("Files"), code.bucket(stack))):
        with suppress(s3.exceptions.NoSuchBucket):
            empty(stack, bucket)
            s3.delete_bucket(Bucket=bucket)
    stack.client("secretsmanager").delete_secret(SecretId=secret.name_of(stack), ForceDeleteWithoutRecovery=True)
    print("The bot and all its data are deleted.")
