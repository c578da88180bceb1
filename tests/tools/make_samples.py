#!/usr/bin/env python3
"""Make a document and a deck from every sample chat, and revise one, for the validators or for a look.

usage: make_samples.py BINARY FOLDER
"""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CHATS = Path(__file__).parent.parent / "cases" / "chats"
REVISION = "第3页改成表格，删掉第4页，上线日期改到12月6日，推广预算改成70万，换成绿色"


def make(binary: Path, chat: Path, folder: Path) -> None:
    name = chat.name.removesuffix(".chat.json")
    ask = json.loads(chat.with_name(f"{name}.expect.json").read_text())["ask"]
    everything = f"{ask}; all three" if ask.isascii() else f"{ask}，三件套"
    command = [binary, "run", chat, "--ask", everything, "--out", name, "--formats", "docx,pptx,svg"]
    subprocess.run(command, cwd=folder, env={}, check=True, capture_output=True)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        raise SystemExit(__doc__)
    program, out = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
    shutil.rmtree(out / "revised", ignore_errors=True)
    out.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda chat: make(program, chat.resolve(), out), sorted(CHATS.glob("*.chat.json"))))
    revise = [str(program), "revise", "membership-launch", "--ask", REVISION, "--out", "revised"]
    subprocess.run(revise, cwd=out, env={}, check=True, capture_output=True)
