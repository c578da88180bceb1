"""Feishu's official Python and Node clients on the long connection of `larkpilot sandbox serve`."""

import itertools
import json
import os
import signal
import subprocess
import sys
import time
import urllib.parse
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sdk_client import CHAT, expect

HERE = Path(__file__).parent
PATIENCE_SECONDS = 240
# The state file cuts a delivery every 100 bytes, and so inside these characters.
WORDS = "上线日期定在11月15日。" * 20


@contextmanager
def running(*command: str | Path) -> Iterator[Iterator[str]]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield iter(process.stdout or [])
        finally:
            process.kill()


def fetch(url: str, body: object = None, method: str | None = None) -> bytes:
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"}, method=method)
    with urllib.request.urlopen(request) as response:
        return bytes(response.read())


def await_connection(sandbox: str, number: int) -> None:
    while True:
        state = json.loads(fetch(f"{sandbox}/control/connections"))
        if state["opened"] == number and state["open"] == 1 and state["pings"] > 0:
            return
        time.sleep(0.1)


def converse(name: str, sandbox: str, reports: Iterator[str]) -> None:
    def act(**fields: object) -> Any:
        return json.loads(fetch(f"{sandbox}/page/act?as={urllib.parse.quote('李娜')}", fields))

    for number in 1, 2:
        await_connection(sandbox, number)
        expect(act(act="say", chat=CHAT, text=WORDS)["toast"], None)
        expect(json.loads(next(reports)), {"heard": WORDS})
        clicked = act(act="change", message="om_1", action={"tag": "button", "value": {"say": "收到"}})
        expect(clicked["toast"], {"type": "info", "content": "收到"})
        fetch(f"{sandbox}/control/connections", method="DELETE")
    print(f"The {name} SDK on the long connection: ping, split event, click and reconnection ok")


@contextmanager
def tenant(binary: str) -> Iterator[dict[str, str]]:
    with running(binary, "sandbox", "serve", "--listen", "127.0.0.1:0", "--state", HERE / "state.json") as lines:
        yield dict(line.strip().split("=", 1) for line in itertools.islice(lines, 5))


def main(binary: str) -> None:
    for name in [name for name in os.environ if name.lower().endswith("_proxy") or name == "LARKPILOT_SANDBOX_LOG"]:
        del os.environ[name]
    signal.signal(signal.SIGALRM, lambda *_: sys.exit("An official client hung."))
    signal.alarm(PATIENCE_SECONDS)
    with tenant(binary) as settings:
        sandbox = settings["FEISHU_BASE_URL"]
        with running(sys.executable, HERE / "listener.py", sandbox) as reports:
            fetch(json.loads(next(reports))["link"] + "&person=ou_lina")
            converse("Python", sandbox, reports)
    with tenant(binary) as settings:
        sandbox, credentials = settings["FEISHU_BASE_URL"], (settings["FEISHU_APP_ID"], settings["FEISHU_APP_SECRET"])
        with running("node", HERE / "listener.cjs", sandbox, *credentials) as reports:
            converse("Node", sandbox, reports)


if __name__ == "__main__":
    main(sys.argv[1])
