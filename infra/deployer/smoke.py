"""A smoke test of the deployed stack. It calls neither Feishu nor the model."""

import base64
import hashlib
import json
import os
import secrets
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Callable
from typing import Any

from cryptography.hazmat.primitives import padding
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from .stack import Stack, Stopped, progress

# A new stream mapping takes a while to start, and until then only the sweep drains.
PATIENCE_SECONDS = 150


def request(url: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> tuple[int, str]:
    parts = urllib.parse.urlsplit(url)
    headers = {"Content-Type": "application/json"} | (headers or {})
    if emulator := os.environ.get("AWS_ENDPOINT_URL"):
        # An emulator's URLs look like AWS's own, but only it serves them.
        url, headers["Host"] = emulator + parts.path, parts.netloc
    try:
        with urllib.request.urlopen(urllib.request.Request(url, body, headers), timeout=30) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, ""
    except OSError:
        return 0, ""


def sealed(payload: dict[str, Any], key: str) -> bytes:
    iv, padder = secrets.token_bytes(16), padding.PKCS7(128).padder()
    cipher = Cipher(algorithms.AES(hashlib.sha256(key.encode()).digest()), modes.CBC(iv)).encryptor()
    encrypted = cipher.update(padder.update(json.dumps(payload).encode()) + padder.finalize()) + cipher.finalize()
    return json.dumps({"encrypt": base64.b64encode(iv + encrypted).decode()}).encode()


def signature(body: bytes, key: str) -> dict[str, str]:
    timestamp, nonce = str(int(time.time())), secrets.token_hex(8)
    digest = hashlib.sha256((timestamp + nonce + key).encode() + body).hexdigest()
    return {"X-Lark-Request-Timestamp": timestamp, "X-Lark-Request-Nonce": nonce, "X-Lark-Signature": digest}


def small_talk(chat_id: str, settings: dict[str, str]) -> dict[str, Any]:
    header = {"token": settings["FEISHU_VERIFICATION_TOKEN"], "app_id": settings["FEISHU_APP_ID"]}
    header["create_time"] = str(int(time.time() * 1000))
    message = {"message_id": f"om_{chat_id}", "chat_id": chat_id, "chat_type": "group", "message_type": "text"}
    message |= {"content": json.dumps({"text": "smoke test"}), "create_time": header["create_time"]}
    event = {"sender": {"sender_type": "user", "sender_id": {"open_id": "ou_smoke"}}, "message": message}
    return {"schema": "2.0", "header": header | {"event_type": "im.message.receive_v1"}, "event": event}


def test(stack: Stack, outputs: dict[str, str], settings: dict[str, str]) -> None:
    url, key, chat_id = outputs["CallbackUrl"], settings["FEISHU_ENCRYPT_KEY"], f"smoke_{secrets.token_hex(8)}"
    challenge = {"type": "url_verification", "token": settings["FEISHU_VERIFICATION_TOKEN"], "challenge": chat_id}
    message = sealed(small_talk(chat_id, settings), key)

    def drained() -> bool:
        left = stack.client("dynamodb").query(
            TableName=outputs["Table"],
            ConsistentRead=True,
            KeyConditionExpression="pk = :chat AND begins_with(sk, :job)",
            ExpressionAttributeValues={":chat": {"S": f"chat#{chat_id}"}, ":job": {"S": "job#"}},
        )
        return not left["Items"]

    def step_starts() -> bool:
        execution = {"task": chat_id, "revision": 1, "attempt": 1, "workflow": "prepare"}
        cursor = {"execution": execution, "branches": [], "round": 0, "repair": False}
        payload = json.dumps({"stage": "Gather", "cursor": cursor, "branch": 0})
        answer = stack.client("lambda").invoke(FunctionName=f"{stack.name}-step", Payload=payload)
        return bool(json.load(answer["Payload"]).get("errorType") == "Stale")

    checks: list[tuple[str, str, Callable[[], bool]]] = [
        ("web", "is healthy", lambda: request(outputs["HealthUrl"])[0] == 200),
        ("web", "serves the site", lambda: "<script" in request(outputs["HealthUrl"].removesuffix("health"))[1]),
        ("callback", "answers the challenge", lambda: chat_id in request(url, sealed(challenge, key))[1]),
        ("callback", "refuses a forgery", lambda: request(url, message, signature(message, "wrong"))[0] == 401),
        ("callback", "stores a message", lambda: request(url, message, signature(message, key))[0] == 200),
        ("dispatch", "drains it", drained),
        ("step", "reads its settings and the table", step_starts),
    ]
    deadline = time.monotonic() + PATIENCE_SECONDS
    for function, what, holds in checks:
        while not holds():
            if time.monotonic() > deadline:
                log = f"/aws/lambda/{stack.name}-{function}"
                icp = ". In China, API Gateway needs an ICP filing first" if stack.region.startswith("cn-") else ""
                raise Stopped(f"the smoke test failed at '{function} {what}'; see the log group {log}{icp}")
            time.sleep(1)
        progress(f"ok  {function} {what}")
