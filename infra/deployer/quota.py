"""The account's limit on concurrent Lambda executions, which is as low as 10 in a new account."""

from botocore.exceptions import ClientError

from .stack import Stack, progress

# One long chat takes 8 steps at once, and each open page of a running task takes one more.
COMFORTABLE = 50


def warning(unreserved: int) -> str | None:
    if unreserved >= COMFORTABLE:
        return None
    return (
        f"warning: this account allows {unreserved} concurrent Lambda executions, so one task can throttle the "
        f"callback. In Service Quotas, raise Lambda's 'Concurrent executions' to {COMFORTABLE} or more."
    )


def check(stack: Stack) -> None:
    try:
        limits = stack.client("lambda").get_account_settings()["AccountLimit"]
    except ClientError:
        progress("warning: Lambda's concurrency is unchecked, since lambda:GetAccountSettings was refused")
        return
    if text := warning(limits["UnreservedConcurrentExecutions"]):
        progress(text)
