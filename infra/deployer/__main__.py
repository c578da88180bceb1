"""Build LarkPilot, deploy it to AWS, smoke-test it and print its callback URL. Safe to run again.

Settings come from the environment or .env; the account and region from the usual AWS settings.
"""

import argparse
import re
import sys
from pathlib import Path

import boto3
from botocore.exceptions import BotoCoreError, ClientError

from . import code, quota, removal, secret, smoke
from .stack import Stack, Stopped


def stack_name(text: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9-]{0,23}", text):
        raise argparse.ArgumentTypeError("use at most 24 lower-case letters, digits and hyphens")
    return text


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("infra/deploy", description=__doc__)
    parser.add_argument(
        "action",
        nargs="?",
        choices=["up", "remove", "relay-key"],
        default="up",
        help="remove keeps the data; relay-key prints the relay's secret",
    )
    parser.add_argument("--stack", type=stack_name, default="larkpilot", help="default: larkpilot")
    parser.add_argument("--front", choices=["function-url", "api-gateway"], help="default: api-gateway in China only")
    parser.add_argument("--cloudfront", choices=["yes", "no"], help="with no, web serves the site; default: yes")
    parser.add_argument("--answers", choices=["streamed", "buffered"], help="the site's API; default: streamed")
    parser.add_argument("--alarm-email", help="where alarms go; an empty value turns that off")
    parser.add_argument("--binaries", type=Path, help="a folder with the four functions, instead of building them")
    parser.add_argument("--site", type=Path, help="a folder with the built site, instead of building it")
    parser.add_argument("--delete-data", action="store_true", help="with remove: also delete every task, for good")
    args = parser.parse_args()
    if args.delete_data and args.action != "remove":
        parser.error("--delete-data goes with remove")
    return args


def deploy(stack: Stack, args: argparse.Namespace) -> None:
    settings = secret.given_settings()
    before = stack.parameters()
    quota.check(stack)
    site = args.site or code.build_site()
    artifacts = code.artifacts(args.binaries, site)
    secret_arn, secret_version = secret.store(stack, settings)
    front = args.front or before.get("Front") or ("api-gateway" if stack.region.startswith("cn-") else "function-url")
    parameters = before | {
        "CodeBucket": code.bucket(stack),
        "CodePrefix": code.upload(stack, artifacts),
        "SecretArn": secret_arn,
        "SecretVersion": secret_version,
        "Front": front,
        "CloudFront": args.cloudfront or before.get("CloudFront", "yes"),
        "Answers": args.answers or before.get("Answers", "streamed"),
        "RelayUrl": settings.get(secret.RELAY_URL, "").rstrip("/"),
        "Running": "yes",
    }
    if args.alarm_email is not None:
        parameters["AlarmEmail"] = args.alarm_email
    if front != "function-url" or parameters["CloudFront"] == "no":
        removal.empty_site(stack)
    template = (code.INFRA / "template.yaml").read_text()
    stack.apply(parameters, template)
    outputs = stack.outputs()
    # The site's address points at the functions, so they can learn its address only once it exists.
    if (site_url := outputs.get("SiteUrl", "")) != parameters.get("SiteUrl", ""):
        stack.apply(parameters | {"SiteUrl": site_url}, template)
    if "Site" in outputs:
        code.upload_site(stack, outputs["Site"], site)
    # Before the test, since an ICP filing needs the addresses, and the test fails without one.
    print(f"Site: {outputs['SiteUrl']}")
    print(f"Callback URL: {outputs['CallbackUrl']}", flush=True)
    smoke.test(stack, outputs, settings)


def main() -> None:
    args = arguments()
    try:
        stack = Stack(boto3.Session(), args.stack)
        if args.action == "up":
            deploy(stack, args)
        elif args.action == "relay-key":
            print(secret.relay_key(stack))
        elif args.delete_data:
            removal.everything(stack)
        else:
            removal.all_but_the_data(stack)
    except (Stopped, BotoCoreError, ClientError) as error:
        sys.exit(f"error: {error}")


main()
