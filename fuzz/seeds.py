"""Writes each target's seeds, and a dictionary, from the cases and fixtures of the tests.

usage: seeds.py FOLDER
"""

import hashlib
import json
import re
import sys
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
CHATS = sorted(ROOT.glob("tests/cases/chats/*.chat.json"))
VECTORS = json.loads((ROOT / "tests/cases/feishu-vectors.json").read_text())["vectors"]
# Numbers and characters at which arithmetic, slicing or case folding tends to break.
EDGES = [
    "0",
    "-1",
    "4294967296",
    "9223372036854775807",
    "9" * 40,
    "1e308",
    "9999-12-31",
    "İ",
    "ß",
    "１",
    "😀",
    "\u3000",
]


def dump(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def literals(*patterns: str) -> Iterator[str]:
    """The strings in Rust tests."""
    for path in sorted(path for pattern in patterns for path in ROOT.glob(pattern)):
        for raw, quoted in re.findall(r'r#"(.*?)"#|"((?:[^"\\\n]|\\.)*)"', path.read_text()):
            yield raw or quoted.replace("\\n", "\n").replace("\\r", "\r").replace("\\t", "\t").replace('\\"', '"')


def messages(chat: Path) -> Any:
    return json.loads(chat.read_text())["messages"]


def callback() -> Iterator[str]:
    for vector in VECTORS:
        yield from (f"{kind}\n{vector['raw_body']}" for kind in ("signed", "unsigned"))
        yield f"sealed\n{vector.get('plaintext')}"


def content() -> Iterator[str]:
    for vector in VECTORS:
        if message := json.loads(vector.get("plaintext") or "{}").get("event", {}).get("message"):
            yield f"{message['message_type']}\n{message['content']}"
    lines = [[{"tag": "at", "user_id": "@_user_10"}, {"tag": "img", "image_key": "k"}, {"tag": "emotion"}]]
    body = {"topic": "地点", "options": ["上海"], "name": "总部", "file_key": "k", "elements": lines}
    for kind in ("todo", "vote", "interactive", "calendar", "video_chat", "location", "file", "image"):
        yield f"{kind}\n{dump(body | {'summary': {'content': lines} if kind == 'todo' else '评审'})}"
    for line in (ROOT / "tests/cases/pii.jsonl").read_text().splitlines():
        yield f"text\n{dump({'text': json.loads(line)['text']})}"


def chat_file() -> Iterator[str | bytes]:
    for chat in CHATS[:10]:
        yield f"json\n{dump({'messages': messages(chat)[:4]})}"
    for vector in VECTORS:
        yield f"json\n{vector.get('plaintext')}"
    for text in literals("crates/ingest/tests/chat_files/*.rs"):
        yield f"txt\n{text}" if "\n" in text or "{" in text else f"csv\nsender,time,text\nAmy,{text},hello"
    for export in sorted((ROOT / "tests/fixtures/exports").iterdir()):
        yield b"txt\n" + export.read_bytes()
    for workbook in ("libreoffice", "openpyxl"):
        path = ROOT / f"tests/fixtures/uploads/{workbook}.xlsx"
        yield b"xlsx\n" + path.read_bytes()
        yield b"sheet\n" + zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")
    header = "".join(f'<c t="inlineStr"><is><t>{name}</t></is></c>' for name in ("sender", "time", "text"))
    row = '<c r="A2" t="str"><v>Amy</v></c><c r="B2" s="1"><v>46346.4</v></c><c r="C2"><v>5</v></c>'
    yield f'sheet\n<worksheet><sheetData><row r="1">{header}</row><row r="2">{row}</row></sheetData></worksheet>'


def command() -> Iterator[str]:
    yield from literals(
        *(f"crates/domain/tests/{name}.rs" for name in ("commands", "personal_commands", "request", "revise"))
    )


def talk() -> Iterator[str]:
    for chat in CHATS:
        yield "\n".join(message["text"] for message in messages(chat)[4:10])
    yield from (text for text in literals("crates/domain/tests/extract/*.rs") if re.search(r"\d|→", text))


def draft() -> Iterator[str]:
    replies = {path.stem: path.read_text() for path in ROOT.glob("tests/fixtures/model-run/*.md")}
    for name in ("document", "deck", "diagram"):
        yield from (f"draft\n## {part}" for part in replies[name].split("\n## "))
    yield from (f"{name}\n{replies[name]}" for name in ("read", "edit"))
    yield from (f"formula\n{formula}" for formula in ("80-55", "(80万-55万)*1", "sum(80,55)", "2026-11-23-2026-11-09"))
    for text in literals("crates/domain/tests/drafts/*.rs"):
        yield f"edit\n{text}" if text.startswith("@@") else f"draft\n{text}"


def slides() -> Iterator[str]:
    """Each citation names the one message that the target makes of its input."""
    drafts = (
        "docs/examples/bikes/slides.md",
        "tests/fixtures/model-run/deck.md",
        "tests/fixtures/model-run/diagram.md",
    )
    parts = [f"## {part}" for name in drafts for part in (ROOT / name).read_text().split("\n## ")]
    for part in (*parts, *(text for text in literals("crates/domain/tests/drafts/*.rs") if "{" in text)):
        yield re.sub(r"\]\([ms][\d.sm-]+", "](m0", part)


def model_answer() -> Iterator[str]:
    choice = {"message": {"content": '<think>嗯</think>{"findings": []}'}, "finish_reason": "stop"}
    yield f"200\n{dump({'choices': [choice], 'usage': {'prompt_tokens': 100, 'completion_tokens': 10}})}"
    yield f"429\n{dump({'error': {'message': 'insufficient_quota'}, 'base_resp': {'status_code': 1008}})}"


def frames() -> Iterator[bytes]:
    def sized(data: bytes) -> bytes:
        return bytes([len(data)]) + data

    def frame(payload: bytes, **headers: str) -> bytes:
        pairs = (b"\x0a" + sized(key.encode()) + b"\x12" + sized(value.encode()) for key, value in headers.items())
        fields = b"".join(b"\x2a" + sized(pair) for pair in pairs)
        return sized(b"\x08\x00\x10\x00\x18\x01\x20\x01" + fields + b"\x42" + sized(payload))

    yield frame(b"{}", type="event", message_id="a")
    yield b"".join(frame(b"{}", message_id=name, sum="2", seq=seq) for name, seq in zip("abab", "1001", strict=True))


def words() -> list[str]:
    """A changed byte breaks a Chinese character, so the fuzzer is given whole words."""
    text = "\n".join([*command(), *talk()])
    common = Counter(re.findall(r"[一-鿿]{1,2}|[a-z]{2,} |[^\w\s]", text)).most_common(1500)
    return [word for word, _ in common] + EDGES * 10


if __name__ == "__main__":
    work = Path(sys.argv[1])
    for target in (callback, frames, content, chat_file, command, talk, model_answer, draft, slides):
        folder = work / "seeds" / target.__name__
        folder.mkdir(parents=True, exist_ok=True)
        for seed in target():
            data = seed if isinstance(seed, bytes) else seed.encode()
            (folder / hashlib.sha256(data).hexdigest()[:16]).write_bytes(data)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in words())
    (work / "words.dict").write_text("".join(f'"{word}"\n' for word in escaped))
