"""Gives the replies to GET an ETag, and answers If-None-Match with 304.

A tag is a hash of the reply, so nothing that changes a reply can leave its tag as it was, and replicas agree.
The graph's replies name their blank nodes anew each time. Their tags are weak, and are a hash of what was asked.
"""

import hashlib
import re
from functools import cache
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from urllib.parse import unquote_plus

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fabrickb.api.gate.guard import KEY_COOKIE
from fabrickb.api.shared.privacy import cache_control
from fabrickb.api.shared.responses import accepted
from fabrickb.kb.knowledge import KnowledgeBase

_GRAPH_PATHS = ("/sparql", "/v1/graph")
_PACKAGES = ("api", "kb", "ontology")
_TAG = re.compile(r'"[^"]*"')  # the quoted parts of W/"3f9a", "77b0"
_VOLATILE = re.compile(r"\b(?:NOW|RAND|UUID|STRUUID)\s*[(#]", re.IGNORECASE)  # "NOW(" in BIND(NOW() AS ?time)


def is_tagged(path: str) -> bool:
    """Whether the reply to a GET of this path has an ETag."""
    return path.startswith("/v1/") or path in (*_GRAPH_PATHS, "/openapi.json")


class EntityTags:
    def __init__(self, app: ASGIApp, knowledge: KnowledgeBase) -> None:
        self._app, self._knowledge = app, knowledge
        self._release = _release() + knowledge.settings.root_path  # replies get that path after they are hashed

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or not is_tagged(scope["path"]):
            return await self._app(scope, receive, send)
        held = ",".join(Headers(scope=scope).getlist("if-none-match")).strip()
        known, caching = self._tag_of_request(scope), _caching(scope)
        if known and _is_among(known, held):
            return await _not_modified(known, caching)(scope, receive, send)
        start: Message | None = None

        async def send_with_tag(message: Message) -> None:
            nonlocal start
            if message["type"] == "http.response.start" and message["status"] == 200:
                start = message
                return None
            if start is None:
                return await send(message)
            head, start = start, None
            headers = MutableHeaders(scope=head)
            if not message.get("more_body"):  # a stream's head must go before its end is known
                # The facts may have changed while the reply was made.
                still_known = known if known == self._tag_of_request(scope) else None
                tag = still_known or self._tag_of_reply(scope, headers, message.get("body", b""))
                if held == "*" or _is_among(tag, held):
                    return await _not_modified(tag, caching)(scope, receive, send)
                headers["ETag"] = tag
            for name, value in caching.items():
                headers.setdefault(name, value)
            await send(head)
            return await send(message)

        return await self._app(scope, receive, send_with_tag)

    def _tag_of_request(self, scope: Scope) -> str | None:
        """The tag of a request for the graph, unless it is a query that gives another result each time."""
        if scope["path"] not in _GRAPH_PATHS or _VOLATILE.search(unquote_plus(scope["query_string"].decode("latin-1"))):
            return None
        return f"W/{self._hashed(scope, [*accepted(Request(scope)), self._knowledge.settings.sparql_max_rows])}"

    def _tag_of_reply(self, scope: Scope, headers: Headers, body: bytes) -> str:
        return self._hashed(scope, [headers.get("content-type"), headers.get("x-total-count")], body)

    def _hashed(self, scope: Scope, details: list[object], body: bytes = b"") -> str:
        circumstances = [self._release, self._knowledge.snapshot.version, scope["path"], scope["query_string"], details]
        digest = hashlib.sha256(ascii(circumstances).encode())
        digest.update(body)
        return f'"{digest.hexdigest()[:32]}"'


def _is_among(tag: str, held: str) -> bool:
    """The weak comparison of RFC 9110, since a proxy that compresses a reply makes its tag weak."""
    return tag.removeprefix("W/") in _TAG.findall(held)


def _caching(scope: Scope) -> dict[str, str]:
    """A client that keeps a private reply itself can still send its tag back."""
    signed_in = KEY_COOKIE in Request(scope).cookies
    return {"Cache-Control": cache_control(scope["path"], signed_in=signed_in), "Vary": "Accept"}


def _not_modified(tag: str, caching: dict[str, str]) -> Response:
    return Response(status_code=304, headers={"ETag": tag, **caching})


@cache
def _release() -> str:
    """The version and a hash of the code, since two builds between releases have one version."""
    digest = hashlib.sha256()
    for package in _PACKAGES:
        for file in sorted(Path(import_module(f"fabrickb.{package}").__path__[0]).rglob("*.py")):
            digest.update(file.read_bytes())
    return f"{version('fabrickb')} {digest.hexdigest()}"
