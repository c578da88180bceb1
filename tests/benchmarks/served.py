"""`larkpilot serve` beside the sandbox, and the three doors to it."""

import json
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, HTTPRedirectHandler, ProxyHandler, Request, build_opener

ASKER = {"name": "简晓岚", "open_id": "ou_asker"}
T = TypeVar("T")


def until(found: Callable[[], T | None]) -> T:
    ends = time.monotonic() + 120
    while not (value := found()):
        if time.monotonic() > ends:
            raise SystemExit("the bot did not answer")
        time.sleep(0.02)
    return value


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Consent(HTTPRedirectHandler):
    """Logs in as the asker."""

    def redirect_request(self, req: Request, fp: Any, code: int, msg: str, headers: Any, newurl: str) -> Request | None:
        if "/authorize?" in newurl:
            newurl += "&person=" + ASKER["open_id"]
        return super().redirect_request(req, fp, code, msg, headers, newurl)


class Served:
    def __init__(self, sandbox: str, site: str, data: Path, pid: int) -> None:
        self.sandbox, self.site, self.data, self.pid = sandbox, site, data, pid
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(), Consent())
        self.opener.open(f"{site}/auth/login").close()
        self.headers = {"Content-Type": "application/json"}
        self.headers["X-CSRF-Token"] = self.api("/me")["csrf"]
        self.token = self.api("/mcp-token", {})["token"]

    def fetch(self, url: str, body: object = None, more: dict[str, str] | None = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        with self.opener.open(Request(url, data, self.headers | (more or {}))) as answer:
            return json.loads(answer.read() or "null")

    def api(self, path: str, body: object = None) -> Any:
        return self.fetch(f"{self.site}/api{path}", body)

    def tool(self, name: str, **arguments: str) -> Any:
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
        more = {"Authorization": f"Bearer {self.token}", "Accept": "application/json, text/event-stream"}
        return json.loads(self.fetch(f"{self.site}/api/mcp", call, more)["result"]["content"][0]["text"])

    def say(self, group: str, text: str) -> None:
        act = {"act": "say", "chat": group, "text": text}
        self.fetch(f"{self.sandbox}/page/act?{urlencode({'as': group})}", act)

    def replies(self, group: str) -> list[str]:
        """Each group has a member of its own name, whose view holds no other."""
        view = self.fetch(f"{self.sandbox}/page/view?{urlencode({'as': group})}")
        messages = next(chat["messages"] for chat in view["chats"] if chat["id"] == group)
        return [json.dumps(message["content"], ensure_ascii=False) for message in messages if message["fromBot"]]

    def cpu_seconds(self) -> float:
        threads = Path(f"/proc/{self.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    def stored_bytes(self) -> int:
        return sum(file.stat().st_size for file in (self.data / "blobs").rglob("*") if file.is_file())


@contextmanager
def served(binary: str, groups: dict[str, list[dict[str, Any]]], *options: str) -> Iterator[Served]:
    sandbox, site = f"127.0.0.1:{free_port()}", f"127.0.0.1:{free_port()}"
    chats = [{"id": name, "members": [name, ASKER["name"]], "messages": said} for name, said in groups.items()]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "state.json").write_text(json.dumps({"people": [ASKER], "chats": chats}))

        def start(output: str, *arguments: str) -> int:
            with (folder / output).open("w") as file:
                process = subprocess.Popen(
                    [binary, *arguments], cwd=folder, env={}, stdout=file, stderr=subprocess.DEVNULL
                )
            stack.enter_context(process)
            stack.callback(process.kill)
            until(lambda: (folder / output).read_text().endswith("\n"))
            time.sleep(0.2)
            return process.pid

        callback = f"http://{site}/feishu/callback"
        start(".env", "sandbox", "serve", "--listen", sandbox, "--state", "state.json", "--callback-url", callback)
        pid = start("serve.log", "serve", "--listen", site, "--data", "data", *options)
        yield Served(f"http://{sandbox}", f"http://{site}", folder / "data", pid)
