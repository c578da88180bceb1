"""The contract in lark-mcp's schemas: required fields, enums and wire types."""

import contextlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from contract import Contract, Request, Route
from jsonschema import Draft7Validator

Schema = dict[str, Any]


def typed(query: dict[str, str], schema: Schema) -> dict[str, object]:
    """A query is all text on the wire, while the schema has numbers and booleans."""
    values: dict[str, object] = dict(query)
    for name, text in query.items():
        if schema.get("properties", {}).get(name, {}).get("type") in ("number", "integer", "boolean"):
            with contextlib.suppress(ValueError):
                values[name] = json.loads(text)
    return values


@dataclass(frozen=True)
class SchemaRoute(Route):
    query: Schema
    body: Schema

    def findings(self, request: Request) -> Iterator[str]:
        body = {} if request.body is None else request.body
        for part, value, schema in ("query", typed(request.query, self.query), self.query), ("body", body, self.body):
            for error in Draft7Validator(schema).iter_errors(value):
                yield f"{part}{error.json_path[1:]}: {error.message[:200]}"


def unwrapped(schema: Schema | None) -> Schema:
    """An optional part is exported as a choice between nothing and its schema."""
    return {} if schema is None else schema["anyOf"][-1] if "anyOf" in schema else schema


def load(exported: Path) -> Contract:
    routes: list[Route] = [
        SchemaRoute(tool["method"], tool["path"], unwrapped(tool.get("query")), unwrapped(tool.get("body")))
        for tool in json.loads(exported.read_text(encoding="utf-8"))
    ]
    return Contract("lark-mcp", routes)
