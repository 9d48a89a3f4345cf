"""A process that answers SPARQL queries one at a time, on Oxigraph. It can open no socket or file.

Its argument is its parent's process id. It reads pickled messages on standard input: first the graph and the limits,
then (query, media types) pairs.
"""

import io
import pickle
import re
import sys
from collections.abc import Mapping
from itertools import islice

import pyoxigraph as ox

from fabrickb.kb.base.errors import BadInput, OverLimit
from fabrickb.kb.base.processes import end_with_parent
from fabrickb.kb.graph.derivation import served_graph
from fabrickb.kb.graph.formats import GRAPH_FORMATS, TABLE_FORMATS, TRUTH_FORMATS
from fabrickb.kb.graph.sparql_syntax import check_query, syntax_error
from fabrickb.ontology.namespaces import GRAPH, PREFIXES

_NOT_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")  # U+0001, or U+FFFF in UTF-8


class _Rows(io.BytesIO):
    """A table as TSV, which has one line for each row. Writing too many stops the query."""

    def __init__(self, max_rows: int) -> None:
        super().__init__()
        self._max_rows, self._lines = max_rows, 0

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._lines += data.count(b"\n")
        _check_size(self._lines - 1, self._max_rows)
        return super().write(data)


def _check_size(rows: int, max_rows: int) -> None:
    if rows > max_rows:
        raise OverLimit(f"The result has more than {max_rows} rows (FABRICKB_SPARQL_MAX_ROWS). Add a LIMIT.")


def answer(store: ox.Store, text: str, accepted: list[str], max_rows: int) -> tuple[str, bytes]:
    """The result's media type and body."""
    check_query(text)
    try:
        media_type, body = _written(store.query(text, base_iri=GRAPH, prefixes=PREFIXES), accepted, max_rows)
    except SyntaxError as error:
        raise syntax_error(text, str(error)) from error
    except (OSError, RuntimeError, ValueError) as error:  # such as for a function that SPARQL does not have
        raise BadInput(f"The query could not be evaluated: {str(error)[:300]}") from error
    if media_type.endswith("xml") and (found := _NOT_IN_XML.search(body)):
        code = ord(found[0].decode())
        raise BadInput(f"The result holds the character U+{code:04X}, which XML cannot carry. Ask for another format.")
    return media_type, body


def _written(
    result: ox.QuerySolutions | ox.QueryBoolean | ox.QueryTriples, accepted: list[str], max_rows: int
) -> tuple[str, bytes]:
    if isinstance(result, ox.QueryBoolean):
        media_type = _chosen(TRUTH_FORMATS, accepted)
        return media_type, result.serialize(format=TRUTH_FORMATS[media_type]) or b""
    if isinstance(result, ox.QueryTriples):
        triples = list(islice(result, max_rows + 1))
        _check_size(len(triples), max_rows)
        triples.sort(key=lambda triple: str(triple.subject))
        media_type = _chosen(GRAPH_FORMATS, accepted)
        prefixes = PREFIXES if media_type == "text/turtle" else None
        return media_type, ox.serialize(triples, format=GRAPH_FORMATS[media_type], prefixes=prefixes) or b""
    rows = _Rows(max_rows)
    result.serialize(rows, ox.QueryResultsFormat.TSV)
    table = ox.parse_query_results(rows.getvalue(), ox.QueryResultsFormat.TSV)
    media_type = _chosen(TABLE_FORMATS, accepted)
    return media_type, table.serialize(format=TABLE_FORMATS[media_type]) or b""


def _chosen(formats: Mapping[str, object], accepted: list[str]) -> str:
    return next(media_type for media_type in (*accepted, *formats) if media_type in formats)


def confine(memory_mb: int) -> None:
    """Has the operating system refuse this process any new file or socket, which binds native code too."""
    if sys.platform == "win32":
        return
    import resource

    resource.setrlimit(resource.RLIMIT_NOFILE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # Oxigraph aborts when it runs out of memory
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (memory_mb << 20, memory_mb << 20))


def main() -> None:
    end_with_parent(int(sys.argv[1]))
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    turtle, facts, max_rows, memory_mb = pickle.load(requests)
    store = served_graph(turtle, facts)
    del turtle, facts
    confine(memory_mb)
    reply: tuple[str, bytes] | BadInput | OverLimit = ("ready", b"")
    while True:
        pickle.dump(reply, replies)
        replies.flush()
        try:
            query, accepted = pickle.load(requests)
        except EOFError:
            return
        try:
            reply = answer(store, query, accepted, max_rows)
        except (BadInput, OverLimit) as error:
            reply = error


if __name__ == "__main__":
    main()
