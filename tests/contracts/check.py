"""Checks each distinct request of a sandbox log against both official contracts."""

import argparse
import json
import re
import sys
from collections import Counter
from pathlib import Path

import mcp_schemas
import python_sdk
from contract import Contract, Request

# Documented by Feishu, and in neither SDK.
UNCOVERED = re.compile(
    "GET /open-apis/bot/v3/info"
    "|POST /open-apis/authen/v2/oauth/token"
    "|GET /open-apis/sheets/v2/spreadsheets/[^/]+/values/[^/]+"
    "|POST /open-apis/sheets/v2/spreadsheets/[^/]+/values_batch_update"
)
# The two contracts disagree. Feishu's API takes a string, as the other says.
DISPUTED = {("/open-apis/task/v2/tasks", "body.due.timestamp: wants int, got str")}


def findings(contracts: list[Contract], request: Request) -> list[str]:
    routes = [(contract.name, route) for contract in contracts if (route := contract.route(request))]
    if not routes and not UNCOVERED.fullmatch(f"{request.method} {request.path}"):
        return ["no contract has this route"]
    found = [(name, finding) for name, route in routes for finding in route.findings(request)]
    return [f"{name}: {finding}" for name, finding in found if (request.path, finding) not in DISPUTED]


def self_test(contracts: list[Contract]) -> None:
    cases = json.loads(Path(__file__).with_name("known.json").read_text(encoding="utf-8"))
    for case in cases:
        method, path = case["call"].split()
        found = findings(contracts, Request(method, f"/open-apis/{path}", case.get("query", {}), case.get("body")))
        if not (any(case["finding"] in finding for finding in found) if "finding" in case else not found):
            sys.exit(f"The check itself is broken: {case} gave {found}")
    bad = sum("finding" in case for case in cases)
    print(f"Self-test: {bad} bad requests caught, {len(cases) - bad} good ones passed.\n")


def read(log: Path) -> list[Request]:
    try:
        lines = log.read_text(encoding="utf-8").split("\n")
        requests = [Request(**json.loads(line)) for line in dict.fromkeys(lines) if line]
    except (OSError, ValueError, TypeError) as error:
        sys.exit(f"{log} is not a log of requests: {error}")
    if not requests:
        sys.exit(f"{log} is empty. Run the tests with LARKPILOT_SANDBOX_LOG set to its absolute path.")
    return requests


def report(contracts: list[Contract], requests: list[Request]) -> int:
    """Prints the routes and the findings, and returns the number of findings."""
    rows: Counter[tuple[str, str, str]] = Counter()
    found: Counter[str] = Counter()
    for request in requests:
        routes = {contract.name: route for contract in contracts if (route := contract.route(request))}
        path = next((route.path for route in routes.values()), request.path).removeprefix("/open-apis/")
        path = re.sub(r":\w+", ":id", path)
        rows[path, request.method, ", ".join(routes) or "neither"] += 1
        for finding in findings(contracts, request):
            found[f"{request.method} {path}: " + re.sub(r"\[\d+]", "[]", finding)] += 1
    width = max(len(path) for path, _, _ in rows)
    print(f"{'Route':{width + 7}}  Requests  Covered by")
    for (path, method, names), count in sorted(rows.items()):
        print(f"{method:6} {path:{width}}  {count:8}  {names}")
    print(f"\n{len(requests)} distinct requests on {len(rows)} routes, {len(found)} findings.")
    for finding, count in found.items():
        print(f"  {finding} ({count} times)")
    return len(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("schemas", type=Path, help="lark-mcp's schemas, as tests/contracts/run exports them")
    parser.add_argument("log", type=Path)
    args = parser.parse_args()
    requests = read(args.log)
    contracts = [python_sdk.load(), mcp_schemas.load(args.schemas)]
    self_test(contracts)
    sys.exit(1 if report(contracts, requests) else 0)


if __name__ == "__main__":
    main()
