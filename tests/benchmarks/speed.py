#!/usr/bin/env python3
"""Measure `larkpilot run`: CPU and memory with no model, and sequential rounds with one.

usage: speed.py BINARY

Exits 1 when a figure misses its target. Give it a release build.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, ClassVar

CHATS = Path(__file__).parent.parent / "cases" / "chats"
DECK = Path(__file__).parents[2] / "docs" / "examples" / "bikes"
REPEATS = 5
# Long enough that calls made together always overlap.
MODEL_SECONDS = 1.0
# As the bot's own budget estimates it.
BYTES_A_TOKEN = 3

Record = dict[str, Any]


def renumbered(text: str, by: int) -> str:
    return re.sub(r"\d{2,4}(?=[万元%k个家])", lambda number: str(int(number[0]) + by), text)


def chat_of(size: int) -> list[Record]:
    """The sample chats end to end, over and over, with other numbers on each pass."""
    samples = [m for path in sorted(CHATS.glob("*.chat.json")) for m in json.loads(path.read_text())["messages"]]
    start = datetime.fromisoformat("2026-10-12T09:00:00+08:00")
    messages = []
    for at in range(size):
        turn, sample = at // len(samples), samples[at % len(samples)]
        text = renumbered(sample["text"], turn)
        sent = start + timedelta(minutes=at)
        messages.append({"id": f"m{at + 1}", "sender": sample["sender"], "time": sent.isoformat(), "text": text})
    return messages


def run(binary: str, size: int, *options: str) -> tuple[float, float, float]:
    """Seconds of CPU, seconds on the clock, and peak MiB."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "chat.json").write_text(json.dumps({"messages": chat_of(size)}))
        # GNU time, because a child of this process would count its memory as its own.
        timed = ["/usr/bin/time", "-f", "%U %S %e %M", "-o", "usage", os.path.abspath(binary)]
        command = [*timed, "run", "chat.json", "--ask", "三件套", "--out", "out", *options]
        subprocess.run(command, cwd=folder, env={}, check=True, capture_output=True)
        user, system, wall, kib = map(float, Path(folder, "usage").read_text().split())
    return user + system, wall, kib / 1024


def median_run(binary: str, size: int, *options: str) -> tuple[float, ...]:
    runs = [run(binary, size, *options) for _ in range(REPEATS)]
    return tuple(statistics.median(column) for column in zip(*runs, strict=True))


def deck_seconds(binary: str) -> float:
    """Of CPU, to read, check and render the sixteen slides of the example as PPTX and PDF."""
    with tempfile.TemporaryDirectory() as folder:
        usage = Path(folder, "usage")
        timed = ["/usr/bin/time", "-f", "%U %S", "-o", str(usage), os.path.abspath(binary)]
        inputs = ["chat.txt", "--source", "months.csv", "--source", "waits.csv", "--draft", "slides.md"]
        command = [*timed, "run", *inputs, "--formats", "pptx,pdf", "--out", f"{folder}/out"]
        subprocess.run(command, cwd=DECK, env={}, check=True, capture_output=True)
        return sum(map(float, usage.read_text().split()))


def scripted_reply(prompt: str) -> str:
    """The least that passes the checker: one line that cites the first message in view."""
    purpose = prompt.rsplit('<task name="', 1)[1].split('"')[0]
    first = re.findall(r"^m[0-9]+", prompt, re.MULTILINE)[0]
    point = f"讨论已经开始[]({first})"
    reading = f"statement | 讨论 | 已经开始 | {first}"
    replies = {
        "read": reading,
        "notes": reading,
        "document": f"# 整理\n\n{point}\n\n```mermaid\nflowchart TD\nA[开始] --> B[结束]\n```",
        "deck": f"# 整理\n\n## 进展\n\n- {point}",
    }
    return replies.get(purpose, "OK")


class Model(BaseHTTPRequestHandler):
    calls: ClassVar[list[tuple[float, float]]] = []
    sizes: ClassVar[list[int]] = []

    def do_POST(self) -> None:
        began = time.monotonic()
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = scripted_reply(request["messages"][1]["content"])
        body = json.dumps({"choices": [{"message": {"content": reply}}]}).encode()
        self.sizes.append(sum(len(message["content"].encode()) for message in request["messages"]))
        time.sleep(MODEL_SECONDS)
        self.calls.append((began, time.monotonic()))
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def model_rounds(binary: str, size: int) -> tuple[int, int, int]:
    """Calls, the longest chain of them in which each began after the last had ended, and prompt tokens."""
    Model.calls.clear()
    Model.sizes.clear()
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        run(binary, size, "--model", "scripted", "--model-url", f"http://127.0.0.1:{server.server_port}/v1")
        server.shutdown()
    rounds, free_at = 0, 0.0
    for began, ended in sorted(Model.calls, key=lambda call: call[1]):
        if began >= free_at:
            rounds, free_at = rounds + 1, ended
    return len(Model.calls), rounds, sum(Model.sizes) // BYTES_A_TOKEN


def exit_code(targets: dict[str, bool]) -> int:
    """Prints whether each was met."""
    for target, met in targets.items():
        print("met   " if met else "MISSED", target)
    return int(not all(targets.values()))


def main(binary: str) -> int:
    plain = {size: median_run(binary, size, "--formats", "md,pptx,svg") for size in (200, 2_000, 20_000)}
    whole = {size: median_run(binary, size) for size in (200, 2_000, 20_000)}
    for name, results in (("md, pptx, svg", plain), ("every format", whole)):
        for size, (cpu, wall, mib) in results.items():
            print(f"{size:>6} messages, {name}: {cpu:.2f} s CPU, {wall:.2f} s, {mib:.0f} MiB")
    rounds = {size: model_rounds(binary, size) for size in (150, 1_500, 6_000)}
    for size, (calls, sequential, tokens) in rounds.items():
        print(f"{size:>6} messages, with a model: {calls} calls in {sequential} rounds, {tokens:,} prompt tokens")
    deck = statistics.median(deck_seconds(binary) for _ in range(REPEATS))
    print(f"    16 exhibits, pptx and pdf: {deck:.2f} s CPU")

    targets = {
        "16 exhibits in under 0.5 s of CPU": deck < 0.5,
        "200 messages in under 0.5 s of CPU": plain[200][0] < 0.5,
        "20,000 take at most 12 times as long as 2,000": plain[20_000][0] <= 12 * plain[2_000][0],
        "20,000 in under 300 MiB": max(plain[20_000][2], whole[20_000][2]) < 300,
        "2 rounds for a chat that fits the context": rounds[150][1] <= 2,
        "at most 4 rounds for one that is read in parts": rounds[6_000][1] <= 4,
    }
    return exit_code(targets)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    sys.exit(main(sys.argv[1]))
