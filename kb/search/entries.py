"""What can be found: users' passages, and the graph's records and notes as text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from fabrickb.kb.catalog.sentences import host_sentence, part_sentence
from fabrickb.kb.documents.cache import CachedDocument
from fabrickb.kb.documents.model import Passage
from fabrickb.kb.graph.provenance import Citation
from fabrickb.kb.snapshot import Snapshot

Kind = Literal["passage", "concept", "part", "host"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Section = Kind | Literal["note"]  # topic notes serve answers, and are not a kind of search result


@dataclass(frozen=True, eq=False)
class Entry:
    kind: Section
    id: str
    text: str
    in_context: str
    citation: Citation
    passage: Passage | None = None
    held: CachedDocument | None = None


def passages(held: CachedDocument) -> Iterator[Entry]:
    for position, passage in enumerate(held.passages):
        citation = held.citation(start=passage.start)
        yield Entry(
            "passage", f"{held.document.id}-{position}", passage.text, passage.in_context, citation, passage, held
        )


def builtin(snapshot: Snapshot, kind: Section) -> Iterator[Entry]:
    catalog = snapshot.catalog
    if kind == "concept":
        for concept in snapshot.concepts.values():
            names = ", ".join((concept.label, *concept.aliases, *concept.wordings))
            text = f"{concept.label}: {concept.definition}"
            yield Entry(kind, concept.id, text, f"{names}\n{concept.definition}", concept.sources[0])
    elif kind == "note":
        for node in snapshot.triples.of_type("TopicNote"):
            text, source = node.texts("textValue")[0], snapshot.bibliography.cited(node)[0]
            yield Entry(kind, node.label, text, f"{node.label}\n{text}", source)
    elif kind == "part":
        for part in (each for each in catalog.parts.values() if each.variant_of is None):
            text = part_sentence(part, snapshot.concepts)
            numbers = " ".join(name for each in (part, *part.variants) for name in (each.model, *each.order_numbers))
            yield Entry(kind, part.id, text, f"{text}\n{numbers}", part.provenance.of().sources[0])
    elif kind == "host":
        for host in catalog.hosts.values():
            text, names = host_sentence(host, snapshot.concepts), " ".join(host.aliases + host.order_numbers)
            yield Entry(kind, host.id, text, f"{text}\n{names}", host.provenance.of().sources[0])
