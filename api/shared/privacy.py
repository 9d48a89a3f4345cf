"""Which replies a browser may keep. It shows a kept page again on Back, even after its user has signed out."""

NOT_STORED = "no-store"
# What lies under these names, with or without "/v1" before them, shows no review, document or decision.
_CATALOG = frozenset(
    ("", "check", "connect", "identify", "parts", "hosts", "matrix", "concepts", "compare", "suggestions")
) | frozenset(("ontology", "graph", "sparql", "docs", "openapi.json"))


def cache_control(path: str, *, signed_in: bool) -> str:
    """A route that is not listed here is private."""
    section = path.removeprefix("/v1/").lstrip("/").partition("/")[0]
    return "private, no-cache" if section in _CATALOG and not signed_in else NOT_STORED
