"""Serves under a path such as /kb. It is the outermost layer, so that no other needs to know of that path."""

from collections.abc import Callable, Iterable

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fabrickb.api.shared.links import rooted_html, rooted_json
from fabrickb.kb.base.errors import BadInput

_REWRITERS = {"text/html": rooted_html, "application/json": rooted_json}


def check_root_path(root_path: str, route_paths: Iterable[str]) -> None:
    """Under /reviews, a request for /reviews could mean the home page or, if the proxy strips paths, the list."""
    first = root_path.split("/")[1]
    if any(path.split("/")[1] == first for path in route_paths):
        raise BadInput(f"The service has its own /{first}, so its root path cannot start so. Choose one such as /kb.")


class RootPath:
    """Takes the path off a request, unless the proxy has, and puts it on the addresses in the reply."""

    def __init__(self, app: ASGIApp, root_path: str) -> None:
        self._app, self._root_path = app, root_path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        if f"{scope['path']}/".startswith(f"{self._root_path}/"):
            scope["path"] = scope["path"].removeprefix(self._root_path) or "/"
            scope["raw_path"] = scope["raw_path"].removeprefix(self._root_path.encode()) or b"/"
        return await self._app(scope, receive, _Reply(send, self._root_path).send)


class _Reply:
    """Holds back a page or a JSON text until it is whole, since its length changes."""

    def __init__(self, send: Send, root_path: str) -> None:
        self._send, self._root_path = send, root_path
        self._rewrite: Callable[[bytes, str], bytes] | None = None
        self._head: Message = {}
        self._pieces: list[bytes] = []

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self._read_head(message)
        if self._rewrite is None:
            await self._send(message)
        elif message["type"] == "http.response.body":
            self._pieces.append(message.get("body", b""))
            if not message.get("more_body"):
                await self._send_whole(self._rewrite(b"".join(self._pieces), self._root_path))

    def _read_head(self, head: Message) -> None:
        self._head, headers = head, MutableHeaders(scope=head)
        if headers.get("location", "").startswith("/"):
            headers["location"] = self._root_path + headers["location"]
        if "content-disposition" not in headers:  # a file may be a user's own, and is sent as it is
            self._rewrite = _REWRITERS.get(headers.get("content-type", "").partition(";")[0])

    async def _send_whole(self, body: bytes) -> None:
        if body:  # the reply to HEAD has none
            MutableHeaders(scope=self._head)["content-length"] = str(len(body))
        await self._send(self._head)
        await self._send({"type": "http.response.body", "body": body})
