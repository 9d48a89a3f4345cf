"""The addresses that pages link to."""

import re
from collections.abc import Mapping
from urllib.parse import quote, urlencode

from fastapi import Request
from starlette.types import Scope

from fabrickb.kb.base.wording import plain
from fabrickb.kb.compatibility.results import CheckRequest

_WEB = re.compile(r"https?://[^\s/\\][^\s]*", re.IGNORECASE)  # "https://example.com/a"; not "javascript:a"


def address(path: str, /, *steps: str, **query: object) -> str:
    """`steps` are added to the path. An empty value is left out of the query, and a list is repeated."""
    pairs = []
    for name, given in query.items():
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is not None and value != "":
                pairs.append((name, plain(value)))
    path = "/".join([path, *(quote(step, safe="") for step in steps)])
    return f"{path}?{urlencode(pairs, errors='replace')}" if pairs else path


def same_page(request: Request, changes: Mapping[str, object], path: str | None = None) -> str:
    """This page's address, or another with this page's query, with some parameters changed."""
    left_out = request.state.query.not_passed_on if hasattr(request.state, "query") else ()
    query = {name: request.query_params.getlist(name) for name in request.query_params if name not in left_out}
    return address(path or quote(request.scope["path"]), **(query | dict(changes)))


def asked_address(scope: Scope, *, without_slash: bool = False) -> str:
    """The request's path and query as they were sent."""
    path, query = scope["raw_path"].decode("latin-1"), scope["query_string"].decode("latin-1")
    if without_slash:
        path = path.rstrip("/")
    return f"{path}?{query}" if query else path


def check_address(request: CheckRequest) -> str:
    return address("/check", **vars(request))


def record_address(key: str) -> str:
    """The page of an entity's key, such as "part:MMA4Z00-NS"."""
    kind, _, id = key.partition(":")
    return address(f"/{kind}s", id) if kind in ("part", "host", "concept") else address("/search", q=id or key)


def web_address(url: str | None) -> str | None:
    """An address from a document or a user, if it is safe to link to."""
    return url if url and _WEB.fullmatch(url) else None
