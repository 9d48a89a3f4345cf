"""Refuses an address that gives one parameter two values, of which the framework would take the last in silence."""

from collections.abc import Awaitable, Callable

from fastapi import Request

from fabrickb.kb.base.errors import BadParameter
from fabrickb.kb.base.wording import shorten

# The parameters that are lists, by the start of their routes' paths. A test holds this against the OpenAPI schema.
_LISTS = {
    "/bids": ("review",),
    "/compare": ("id",),
    "/matrix": ("part", "host"),
    "/plans/bom": ("networks",),
    "/sparql": ("default-graph-uri", "named-graph-uri"),
    "/v1/bids": ("review",),
    "/v1/compare": ("id",),
}


def is_list(path: str, name: str) -> bool:
    return any(path.startswith(start) and name in names for start, names in _LISTS.items())


def single_values(is_ignored: Callable[[str], bool]) -> Callable[[Request], Awaitable[None]]:
    """A dependency for every route. `is_ignored` tells the parameters that no route reads."""

    async def refuse_repeats(request: Request) -> None:
        earlier: dict[str, str] = {}
        for name, sent in request.query_params.multi_items():
            first, value = earlier.get(name), sent.strip()
            if first and first != value and not is_ignored(name) and not is_list(request.scope["path"], name):
                values = f"{shorten(first, 40)!r} and {shorten(value, 40)!r}"
                raise BadParameter(f"The parameter {shorten(name, 40)} is given twice, as {values}. Give one.")
            earlier[name] = value

    return refuse_repeats
