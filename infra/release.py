#!/usr/bin/env python3
"""Builds the release archive for this machine into target/dist, and prints its path."""

import hashlib
import json
import os
import shutil
import subprocess
import tarfile
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CARRIED = ["README.md", "README.zh-CN.md", "CHANGELOG.md", "LICENSE", ".env.example"]
COMPLETIONS = {"bash": "larkpilot.bash", "zsh": "_larkpilot", "fish": "larkpilot.fish"}


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, cwd=ROOT, text=True)


def build() -> tuple[Path, set[Path]]:
    """The binary, and the folders of the crates and npm packages that went into it."""
    lines = output("cargo", "build", "--locked", "--release", "--package", "larkpilot", "--message-format", "json")
    messages = [json.loads(line) for line in lines.splitlines()]
    crates = {Path(message["manifest_path"]).parent for message in messages if "manifest_path" in message}
    modules = [Path(message["out_dir"]) for message in messages if "out_dir" in message]
    packages = {manifest.parent for folder in modules for manifest in folder.glob("**/node_modules/**/package.json")}
    binary = next(message["executable"] for message in messages if message.get("executable"))
    return Path(binary), crates | packages


def notices(folders: set[Path]) -> Iterator[str]:
    holders = defaultdict(set)
    for folder in folders:
        for file in folder.iterdir():
            if file.is_file() and file.name.upper().startswith(("LICEN", "COPYING", "NOTICE")):
                holders[file.read_text(encoding="utf-8", errors="replace").strip()].add(folder.name)
    for text, names in sorted(holders.items(), key=lambda entry: (sorted(entry[1]), entry[0])):
        yield f"{'=' * 80}\n{', '.join(sorted(names))}\n\n{text}\n\n"


def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return entry


def main() -> None:
    binary, folders = build()
    version = output(binary, "--version").split()[-1]
    name = f"larkpilot-{version}-{output('rustc', '--print', 'host-tuple').strip()}"
    archive = ROOT / "target" / "dist" / f"{name}.tar.gz"
    archive.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, name)
        shutil.copytree(ROOT / "docs", folder / "docs")
        for file in [binary, *(ROOT / carried for carried in CARRIED)]:
            shutil.copy(file, folder)
        os.mkdir(folder / "completions")
        for shell, script in COMPLETIONS.items():
            (folder / "completions" / script).write_text(output(binary, "completions", shell), encoding="utf-8")
        (folder / "THIRD-PARTY.txt").write_text("".join(notices(folders)), encoding="utf-8")
        with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
            tar.add(folder, name, filter=anonymous)
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    Path(f"{archive}.sha256").write_text(f"{digest}  {archive.name}\n", encoding="utf-8")
    print(archive)


if __name__ == "__main__":
    main()
