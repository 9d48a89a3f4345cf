"""The facts as checks read them: parsed once, indexed, and never changed."""

import hashlib
from collections.abc import Iterable
from typing import TYPE_CHECKING

from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.concepts import read_concepts
from fabrickb.kb.catalog.port_numbering import read_port_numberings
from fabrickb.kb.catalog.record_sets import RecordSet
from fabrickb.kb.catalog.standards import Standards
from fabrickb.kb.compatibility.checker import Checker
from fabrickb.kb.compatibility.rulebook import Rulebook
from fabrickb.kb.graph.builtin import builtin_turtle
from fabrickb.kb.graph.corrections import Texts, with_corrections
from fabrickb.kb.graph.provenance import Bibliography
from fabrickb.kb.graph.triples import Triples
from fabrickb.kb.text.entities import Entities

if TYPE_CHECKING:
    from pyoxigraph import Store

    from fabrickb.kb.graph.derivation import Fact


class Snapshot:
    def __init__(self, extra: Iterable[tuple[str, bytes]] = (), *, generated: bool = True) -> None:
        """The built-in knowledge, with or without its generated catalog, and any further (name, Turtle) texts."""
        extra, built_in = list(extra), builtin_turtle(generated=generated)
        version = hashlib.sha256(b"\0".join(text for _, text in built_in)).hexdigest()[:16]
        turtle = [*with_corrections(built_in, extra), *extra]
        triples, bibliography = Triples(turtle), Bibliography()
        standards = Standards(triples, read_concepts(triples, bibliography), bibliography)
        records = RecordSet(triples, standards, bibliography, read_port_numberings(triples))
        catalog = Catalog(triples, standards, bibliography, [records])
        self._hold(extra, version_of(version, [hashlib.sha256(text).digest() for _, text in extra]), turtle, catalog)

    @classmethod
    def assembled(cls, extra: Texts, version: str, turtle: Texts, catalog: Catalog, pieces: list[object]) -> "Snapshot":
        """A snapshot of a catalog that was joined from pieces. It keeps them for the snapshots that follow."""
        snapshot = cls.__new__(cls)
        snapshot._hold(extra, version, turtle, catalog, pieces)
        return snapshot

    def _hold(self, extra: Texts, version: str, turtle: Texts, catalog: Catalog, pieces: Iterable[object] = ()) -> None:
        self.extra, self.version, self.turtle, self._pieces = extra, version, turtle, pieces
        self.catalog, self.concepts = catalog, catalog.concepts
        self.triples, self.bibliography = catalog.triples, catalog.bibliography
        self.entities = Entities(catalog)
        self.rules = Rulebook(self.triples, self.bibliography)
        self.checker = Checker(catalog, self.rules, version)

    def derived_facts(self) -> "list[Fact]":
        """What the catalog adds to the Turtle. Only SPARQL and the export need it, so it is not kept."""
        from fabrickb.kb.catalog.derived import catalog_facts

        return catalog_facts(self.catalog, self.triples)

    def graph(self) -> "Store":
        """The stated and the derived statements, built anew."""
        from fabrickb.kb.graph.derivation import served_graph

        return served_graph((text for _, text in self.turtle), self.derived_facts())

    def prepare(self) -> None:
        """Builds the indexes that are otherwise built on first use, so that no request of a service waits for one."""
        self.checker.prepare()


def version_of(built_in: str, digests: list[bytes]) -> str:
    """The version of the built-in facts with further texts, from the hash of each."""
    return hashlib.sha256(b"".join([built_in.encode(), *digests])).hexdigest()[:16] if digests else built_in
