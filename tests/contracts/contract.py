"""What the two official contracts have in common."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: dict[str, str]
    body: Any

    @property
    def is_form(self) -> bool:
        """The log gives a form's file as null, and its other fields as text."""
        return isinstance(self.body, dict) and "file" in self.body and self.body["file"] is None


@dataclass(frozen=True)
class Route:
    method: str
    path: str

    def findings(self, request: Request) -> Iterator[str]:
        raise NotImplementedError


class Contract:
    def __init__(self, name: str, routes: list[Route]) -> None:
        self.name = name
        # A literal segment wins over a parameter.
        ordered = sorted(routes, key=lambda route: route.path.count(":"))
        self.routes = [(re.compile(re.sub(r":\w+", "[^/]+", route.path)), route) for route in ordered]

    def route(self, request: Request) -> Route | None:
        for pattern, route in self.routes:
            if route.method == request.method and pattern.fullmatch(request.path):
                return route
        return None
