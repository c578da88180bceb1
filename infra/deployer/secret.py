"""The settings, kept as one secret."""

import hmac
import json
import os
import re
import secrets

from dotenv import dotenv_values

from .code import INFRA
from .stack import Stack, Stopped

DATA_KEY = "LARKPILOT_DATA_KEY"
RELAY_URL = "LARKPILOT_RELAY_URL"
REQUIRED = ("FEISHU_APP_ID", "FEISHU_APP_SECRET", "FEISHU_VERIFICATION_TOKEN", "FEISHU_ENCRYPT_KEY")


def name_of(stack: Stack) -> str:
    return f"{stack.name}/settings"


def given_settings() -> dict[str, str]:
    names = re.findall(r"^(?:# )?([A-Z_]+)=", (INFRA.parent / ".env.example").read_text(), re.MULTILINE)
    given = {**dotenv_values(".env"), **os.environ}
    settings = {name: value for name in names if (value := (given.get(name) or "").strip())}
    if missing := [name for name in REQUIRED if name not in settings]:
        raise Stopped(f"{', '.join(missing)} must be set; see docs/admin-guide.md")
    if not re.fullmatch(r"[0-9a-fA-F]{64}", settings.get(DATA_KEY, "0" * 64)):
        raise Stopped(f"{DATA_KEY} must be 64 hex digits")
    if RELAY_URL in settings and not re.fullmatch(r"https?://[A-Za-z0-9.-]+(:[0-9]{1,5})?/?", settings[RELAY_URL]):
        raise Stopped(f"{RELAY_URL} must be an address with no path, as in https://relay.example.com")
    return settings


def relay_key(stack: Stack) -> str:
    """Derived as `app::relay` does it."""
    api = stack.client("secretsmanager")
    try:
        settings = json.loads(api.get_secret_value(SecretId=name_of(stack))["SecretString"])
    except api.exceptions.ResourceNotFoundException:
        raise Stopped(f"deploy the stack {stack.name} first: the relay's key is derived from its data key") from None
    return hmac.digest(bytes.fromhex(settings[DATA_KEY]), b"relay", "sha256").hex()


def store(stack: Stack, settings: dict[str, str]) -> tuple[str, str]:
    """The secret's ARN and version. The data key is made once and never changed."""
    api = stack.client("secretsmanager")
    try:
        stored = api.get_secret_value(SecretId=name_of(stack))
    except api.exceptions.ResourceNotFoundException:
        text = json.dumps({DATA_KEY: secrets.token_hex(32)} | settings)
        stored = api.create_secret(Name=name_of(stack), SecretString=text)
    else:
        before = json.loads(stored["SecretString"])
        after = {DATA_KEY: before[DATA_KEY]} | settings
        if after[DATA_KEY] != before[DATA_KEY]:
            raise Stopped(f"{DATA_KEY} is not the key that this stack's data is sealed with; leave it unset")
        if after != before:
            stored = api.put_secret_value(SecretId=name_of(stack), SecretString=json.dumps(after))
    return stored["ARN"], stored["VersionId"]
