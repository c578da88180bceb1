#!/usr/bin/env python3
"""Time a write-up, a question and the task list through the chat, the site, MCP and the command line.

usage: doors.py BINARY

Give it a release build. Exits 1 when a figure misses its target.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from served import Served, served, until
from speed import CHATS, chat_of, exit_code
from stand_in import StandIn, seconds_alone

SIZES = (150, 1_500)
REPEATS = 3
REQUEST, QUESTION = "整理成方案、PPT和流程图", "上线定在哪天？"
DAY = 86_400_000
EARLIER_TASKS = 25

Record = dict[str, Any]


def timed(work: Callable[[], object], clock: Callable[[], float] = time.monotonic) -> float:
    began = clock()
    work()
    return clock() - began


def dated(messages: list[Record], days_ago: int = 0, days: float = 0.1) -> list[Record]:
    end, pace = time.time() * 1000 - days_ago * DAY - 60_000, days * DAY / len(messages)
    return [
        {"sender": message["sender"], "text": message["text"], "time": int(end - (len(messages) - at) * pace)}
        for at, message in enumerate(messages)
    ]


def write_in_chat(bot: Served, group: str, words: str = REQUEST) -> None:
    """A dispute is left open as soon as the card asks about it."""
    before, has_answered = len(bot.replies(group)), False
    bot.say(group, f"@LarkPilot {words}")

    def is_delivered() -> bool:
        nonlocal has_answered
        cards = "".join(bot.replies(group)[before:])
        if '"template": "orange"' in cards and not has_answered:
            bot.say(group, "/go")
            has_answered = True
        return '"template": "green"' in cards

    until(is_delivered)


def ask_in_chat(bot: Served, group: str, words: str = QUESTION) -> None:
    before = len(bot.replies(group))
    bot.say(group, f"@LarkPilot {words}")
    until(lambda: bot.replies(group)[before:])


def follow(show: Callable[[], Record], proceed: Callable[[], object]) -> None:
    def is_delivered() -> bool:
        task = show()
        if "proceed" in task["acts"]:
            proceed()
        return bool(task["state"] == "delivered")

    until(is_delivered)


def write_on_site(bot: Served, group: str) -> None:
    path = "/tasks/" + bot.api("/tasks", {"group": group, "text": REQUEST})["id"]
    follow(lambda: bot.api(path), lambda: bot.api(f"{path}/acts", {"act": "proceed"}))


def ask_on_site(bot: Served, group: str) -> None:
    path = f"/groups/{group}/questions"
    bot.api(path, {"text": QUESTION})
    until(lambda: bot.api(path)["answers"])


def write_by_mcp(bot: Served, group: str) -> None:
    task = bot.tool("start_task", group=group, text=REQUEST)["id"]
    follow(lambda: bot.tool("follow_task", id=task), lambda: bot.tool("act_on_task", id=task, act="proceed"))


def ask_by_mcp(bot: Served, group: str) -> None:
    assert bot.tool("ask_group", group=group, text=QUESTION)["text"]


DOORS = {"chat": (write_in_chat, ask_in_chat), "site": (write_on_site, ask_on_site), "MCP": (write_by_mcp, ask_by_mcp)}


def command(binary: str, size: int, verb: str, *arguments: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "chat.json").write_text(json.dumps({"messages": chat_of(size)}))
        line = [binary, verb, "chat.json", *arguments]
        run = partial(subprocess.run, line, cwd=folder, env={}, check=True, capture_output=True)
        return statistics.median(timed(run) for _ in range(REPEATS))


def report(what: str, small: float, large: float) -> None:
    print(f"{what}: {small * 1000:.0f} ms, and {large * 1000:.0f} ms ({large / small:.1f}x) for ten times the messages")


def through_each_door(binary: str) -> None:
    for door, works in DOORS.items():
        names = {size: [f"oc_{size}_{at}" for at in range(REPEATS)] for size in SIZES}
        with served(binary, {name: dated(chat_of(size)) for size in SIZES for name in names[size]}) as bot:
            for what, work in zip(("write-up", "question"), works, strict=True):
                times = [[timed(partial(work, bot, name)) for name in names[size]] for size in SIZES]
                report(f"{what}, {door}", *map(statistics.median, times))
    report("write-up, command", *(command(binary, size, "run", "--ask", REQUEST, "--out", "out") for size in SIZES))
    report("question, command", *(command(binary, size, "ask", QUESTION) for size in SIZES))


def with_a_year_behind(binary: str) -> dict[str, bool]:
    """By the bot's own CPU, since the sandbox slows as it fills."""
    recent = dated([*chat_of(SIZES[0]), {"sender": "简晓岚", "text": "开业日期定在11月22日"}])
    with served(binary, {"oc_new": recent, "oc_old": dated(chat_of(15_000), 15, 350) + recent}) as bot:
        for _ in range(EARLIER_TASKS):
            write_on_site(bot, "oc_old")
        write_in_chat(bot, "oc_new")
        ratios = {}
        for what, words in {"question": QUESTION, "catch-up": "我错过了什么", "task list": "/tasks"}.items():
            new, old = (
                statistics.median(
                    timed(partial(ask_in_chat, bot, group, words), bot.cpu_seconds) for _ in range(REPEATS)
                )
                for group in ("oc_new", "oc_old")
            )
            ratios[what] = old / new
            print(
                f"{what}: {new * 1000:.0f} ms of CPU in a new group, and {old / new:.1f}x in one with a year of history"
            )
        before = bot.stored_bytes()
        bot.say("oc_new", "/revise 开业日期改到12月6日")
        until(lambda: "第 2 版" in "".join(bot.replies("oc_new")))
        kib = (bot.stored_bytes() - before) / 1024
    print(f"a revision of one value stores {kib:.0f} KiB")
    return {"a year of history costs under 1.5x": max(ratios.values()) < 1.5, "a revision stores 120 KiB": kib <= 120}


def with_a_model(binary: str) -> dict[str, bool]:
    said = dated(json.loads((CHATS / "membership-launch.chat.json").read_text())["messages"])
    wanted = {"document": ["document"], "deck": ["deck"], "all three": ["document", "deck", "diagram"]}
    model, waits = StandIn(), {}
    groups = {f"oc_{at}": said for at in range(len(wanted) + 1)}
    with served(binary, groups, "--model", "stand-in", "--model-url", model.url) as bot:
        for (what, model.deliverables), group in zip(wanted.items(), groups, strict=False):
            waits[what] = timed(partial(write_in_chat, bot, group))
            alone = max(map(seconds_alone, model.deliverables))
            print(f"{what}: {waits[what]:.1f} s, {waits[what] / alone:.2f}x one prompt; {model.usage()}")
        ask_in_chat(bot, f"oc_{len(wanted)}")
        lag = time.monotonic() - model.calls[0].began
        print(f"an answer's first words show {lag * 1000:.0f} ms after the model's; {model.usage()}")
    return {
        "a document in 1.5x one prompt's wait": waits["document"] <= 1.5 * seconds_alone("document"),
        "all three in 1.1x the longest alone": waits["all three"] <= 1.1 * max(waits["document"], waits["deck"]),
        "first words in 300 ms": lag <= 0.3,
    }


def main(binary: str) -> int:
    through_each_door(binary)
    return exit_code(with_a_year_behind(binary) | with_a_model(binary))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    sys.exit(main(os.path.abspath(sys.argv[1])))
