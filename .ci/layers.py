"""Checks the shape of the two large crates: layers, no import cycle, and no sprawling type."""

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

CRATES = [Path("crates/app/src"), Path("crates/domain/src")]
MOST_FILES = 4


def source(path: Path) -> str:
    """Without its comments and its tests, which may reach anywhere."""
    return re.sub(r"//.*", "", path.read_text().split("#[cfg(test)]")[0])


def layers(root: Path) -> dict[str, int]:
    """Each top module's layer: how many `// Layer` comments of lib.rs stand above it."""
    parts = (root / "lib.rs").read_text().split("// Layer ")
    return {module: number for number, part in enumerate(parts) for module in re.findall(r"mod (\w+);", part)}


def imports(path: Path, root: Path) -> set[str]:
    parts = path.relative_to(root).parts
    depth = len(parts) - (path.name == "mod.rs")
    top = rf"(?:\bcrate::|(?<!::)(?:super::){{{depth}}})"
    paths = re.findall(top + r"(\w+|\{[^;]*)", source(path))
    return {name for found in paths for name in re.findall(r"(?:^\{?|,)\s*(\w+)", found)}


def faults(root: Path) -> Iterator[str]:
    layer = layers(root)
    uses: dict[str, set[str]] = defaultdict(set)
    spread: dict[tuple[str, str], set[Path]] = defaultdict(set)
    files = [path for path in sorted(root.rglob("*.rs")) if path != root / "lib.rs"]
    module_of = {path: path.relative_to(root).parts[0].removesuffix(".rs") for path in files}
    for path, module in module_of.items():
        for used in imports(path, root) & layer.keys() - {module}:
            uses[module].add(used)
            if layer[used] > layer[module]:
                yield f"{path} uses {used}, which is in a later layer"
        for name in re.findall(r"^impl(?:<.*?>)? (\w+)(?:<.*>)? \{", source(path), re.MULTILINE):
            # Two modules can each have a type of this name.
            is_own = any(
                re.search(rf"\b(struct|enum) {name}\b", source(other)) for other in files if module_of[other] == module
            )
            spread[module if is_own else "", name].add(path)
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as cycle:
        yield f"{root} has a cycle: {' <- '.join(cycle.args[1])}"
    for name in {name for _, name in spread}:
        own = max((paths for (module, other), paths in spread.items() if other == name), key=len)
        paths = own | spread.get(("", name), set())
        if len(paths) > MOST_FILES:
            yield f"{name} has methods in {len(paths)} files of {root}; the most is {MOST_FILES}"


if __name__ == "__main__":
    sys.exit("\n".join(fault for root in CRATES for fault in faults(root)) or None)
