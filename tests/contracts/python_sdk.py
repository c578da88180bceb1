"""The contract in lark-oapi's generated models: routes, query names, body names and types."""

import functools
import importlib
import inspect
import pkgutil
import re
import sys
import typing
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import lark_oapi
from contract import Contract, Request, Route


def mismatches(value: object, wanted: Any, at: str, module: str) -> Iterator[str]:
    if isinstance(wanted, str | typing.ForwardRef):
        name = wanted if isinstance(wanted, str) else wanted.__forward_arg__
        wanted = getattr(sys.modules[module], name, Any)
    kind, fields = typing.get_origin(wanted) or wanted, getattr(wanted, "_types", None)
    if kind is list and isinstance(value, list):
        for index, item in enumerate(value):
            yield from mismatches(item, (typing.get_args(wanted) or [Any])[0], f"{at}[{index}]", module)
    elif fields is not None and isinstance(value, dict):
        for key, item in value.items():
            if key in fields:
                yield from mismatches(item, fields[key], f"{at}.{key}", wanted.__module__)
            else:
                yield f"{at}.{key}: unknown field"
    elif fields is not None or kind in (list, dict, str, bool, int, float):
        if type(value) is not kind and not (kind is float and type(value) is int):
            yield f"{at}: wants {kind.__name__}, got {type(value).__name__}"


@functools.cache
def query_names(builder: type) -> list[str]:
    return re.findall(r'add_query\(\s*"(\w+)"', inspect.getsource(builder))


@dataclass(frozen=True)
class ModelRoute(Route):
    builder: type

    def findings(self, request: Request) -> Iterator[str]:
        yield from (f"query.{name}: unknown" for name in request.query if name not in query_names(self.builder))
        setter, body = getattr(self.builder, "request_body", None), request.body
        if body is None or (body == {} and setter is None):
            return
        if setter is None:
            yield "takes no body"
            return
        model = setter.__annotations__["request_body"]
        if request.is_form:
            numbers = [key for key, text in body.items() if model._types.get(key) is int and text.isdecimal()]
            body = body | {key: int(body[key]) for key in numbers}
        yield from mismatches(body, model, "body", self.builder.__module__)


def model_modules() -> Iterator[str]:
    for api in pkgutil.iter_modules(lark_oapi.api.__path__):
        # An internal package that does not import in 1.7.5.
        if api.name.startswith("gray_test"):
            continue
        for version in pkgutil.iter_modules(importlib.import_module(f"lark_oapi.api.{api.name}").__path__):
            if re.fullmatch(r"v\d+", version.name):
                yield f"lark_oapi.api.{api.name}.{version.name}.model"


def load() -> Contract:
    routes: list[Route] = []
    for module in model_modules():
        for name, builder in vars(importlib.import_module(module)).items():
            if name.endswith("RequestBuilder") and getattr(empty := builder().build(), "uri", None):
                routes.append(ModelRoute(empty.http_method.name, empty.uri, builder))
    return Contract("lark-oapi", routes)
