"""A model that replays a real model's replies at a real model's pace."""

import json
import os
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

RECORDED = Path(__file__).parent.parent / "fixtures" / "model-run"
TOKENS_A_SECOND = 40
# As the bot's own budget estimates it.
BYTES_A_TOKEN = 3
ANSWER = "上线定在[11月23日](m13,m14)，首批是杭州的[24家](m17)门店。收银接口要到11月初才提供，所以推迟了。[](m11)"


def tokens(text: str) -> float:
    return len(text.encode()) / BYTES_A_TOKEN


def recorded(purpose: str) -> str:
    return (RECORDED / f"{purpose}.md").read_text()


def seconds_alone(purpose: str) -> float:
    """The wait for the same words from one prompt, which has no citations to write."""
    return tokens(re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", recorded(purpose))) / TOKENS_A_SECOND


@dataclass
class Call:
    prompt: str
    reply: str
    began: float = field(default_factory=time.monotonic)


class StandIn(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Replay)
        self.calls: list[Call] = []
        self.deliverables: list[str] = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def reply(self, prompt: str) -> str:
        purpose = re.findall(r'<task name="(\w+)"', prompt)
        if not purpose:
            return json.dumps({"action": "write", "deliverables": self.deliverables})
        if purpose[-1] == "document" and "diagram" in self.deliverables:
            # A document's writer also draws.
            return recorded("document") + "\n" + recorded("diagram").split("\n", 1)[1]
        return ANSWER if purpose[-1] == "respond" else recorded(purpose[-1])

    def usage(self) -> str:
        """Of the calls since the last time. A cache holds only what an earlier round sent."""
        calls, self.calls = self.calls, []
        sent, cached = sum(tokens(call.prompt) for call in calls), 0.0
        for call in calls:
            earlier = [other.prompt for other in calls if other.began < call.began - 1]
            cached += max((tokens(os.path.commonprefix([call.prompt, other])) for other in earlier), default=0)
        written = sum(tokens(call.reply) for call in calls)
        return f"{len(calls)} calls, {sent:,.0f} tokens in ({cached / sent:.0%} cached), {written:,.0f} out"


class Replay(BaseHTTPRequestHandler):
    server: StandIn
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt = "\n".join(message["content"] for message in request["messages"])
        call = Call(prompt, self.server.reply(prompt))
        self.server.calls.append(call)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        due = call.began
        for letter in call.reply:
            time.sleep(max(0, due - time.monotonic()))
            self.event({"delta": {"content": letter}})
            due += tokens(letter) / TOKENS_A_SECOND
        self.event({"delta": {}, "finish_reason": "stop"})
        self.wfile.write(b"data: [DONE]\n\n")

    def event(self, choice: dict[str, object]) -> None:
        self.wfile.write(f"data: {json.dumps({'choices': [choice]})}\n\n".encode())

    def log_message(self, *_: object) -> None:
        pass
