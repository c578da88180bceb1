"""Fails if a crate or an npm package that ships with LarkPilot has no licence that is allowed here."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from license_expression import ExpressionError, Licensing

ALLOWED = {
    *("0BSD", "Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "CC0-1.0", "ISC", "MIT", "MIT-0", "PSF-2.0", "Zlib"),
    *("OFL-1.1", "Unicode-3.0", "Unicode-DFS-2016"),
    # It binds only its own files, which are used unchanged.
    "MPL-2.0",
}
SHIPPED = ["crates/render/font", "crates/sandbox/page", "site"]
# Its package.json says so in an old form, which a lock file drops.
UNDECLARED = {"fuzzy": "MIT"}


def is_allowed(expression: str) -> bool:
    licensing = Licensing()
    try:
        # Old crates write a slash for OR.
        parsed = licensing.parse(expression.replace("/", " OR "))
    except ExpressionError:
        return False
    if parsed is None:
        return False
    verdicts = {symbol: licensing.TRUE if str(symbol) in ALLOWED else licensing.FALSE for symbol in parsed.symbols}
    return bool(parsed.subs(verdicts, simplify=True) == licensing.TRUE)


def crates() -> Iterator[tuple[str, str]]:
    command = "cargo tree --locked --workspace --edges normal --prefix none --format {p}|{l}"
    for line in subprocess.check_output(command.split(), text=True).splitlines():
        if line:
            name, licence = line.removesuffix(" (*)").rsplit("|", 1)
            yield name, licence


def packages(folder: str) -> Iterator[tuple[str, str]]:
    lock = json.loads(Path(folder, "package-lock.json").read_text(encoding="utf-8"))
    for path, package in lock["packages"].items():
        if "node_modules/" in path and not package.get("dev") and not package.get("link"):
            name = path.rpartition("node_modules/")[2]
            yield name, package.get("license", UNDECLARED.get(name, ""))


def main() -> None:
    shipped = {*crates(), *(package for folder in SHIPPED for package in packages(folder))}
    refused = sorted(f"{name}: {licence or 'no licence'}" for name, licence in shipped if not is_allowed(licence))
    if refused:
        sys.exit("\n".join(["These licences are not allowed:", *refused]))
    print(f"{len(shipped)} crates and packages, all under allowed licences.")


if __name__ == "__main__":
    main()
