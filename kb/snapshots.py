"""Makes the snapshot for a set of users' texts from the pieces of the snapshots that are still in use."""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.concepts import Concept, read_concept
from fabrickb.kb.catalog.port_numbering import read_port_numberings
from fabrickb.kb.catalog.record_sets import RecordSet
from fabrickb.kb.catalog.standards import Standards
from fabrickb.kb.graph.corrections import Texts, with_corrections
from fabrickb.kb.graph.layers import Foundation, Layer, entangled, merged_makers, own_makers
from fabrickb.kb.graph.provenance import Bibliography
from fabrickb.kb.graph.triples import Node, Triples
from fabrickb.kb.snapshot import Snapshot, version_of

ACCEPTED_PARTS, ACCEPTED_CLAIMS = "accepted parts", "accepted claims"  # any other text is named by its import's id

T = TypeVar("T")


class _Core:
    """The built-in texts, parsed together with the users' texts that change them or each other."""

    def __init__(self, turtle: Texts, triples: Triples | None = None) -> None:
        self.turtle, self.triples = turtle, triples or Triples(turtle)


class Snapshots:
    """A piece never changes once it is made, and lasts only as long as a snapshot that uses it."""

    def __init__(self, builtin: Snapshot) -> None:
        self._builtin = builtin
        self._made: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()

    def of(self, texts: Iterable[tuple[str, bytes]]) -> Snapshot:
        """The built-in facts and these, in whatever order they come. It is the same as `Snapshot(its.extra)`."""
        extra = sorted(texts, key=lambda text: (text[0] != ACCEPTED_PARTS, text[0] != ACCEPTED_CLAIMS, text[0]))
        return self._once(("snapshot", *extra), lambda: self._build(extra)) if extra else self._builtin

    def _once(self, key: Hashable, make: Callable[[], T]) -> T:
        made: T | None = self._made.get(key)
        if made is None:
            made = self._made[key] = make()
        return made

    @cached_property
    def _foundation(self) -> Foundation:
        return Foundation(self._builtin.triples)

    def _build(self, extra: Texts) -> Snapshot:
        layers = [self._layer(name, text) for name, text in extra]
        if self._builtin.extra or not all(layer.holds_only_records for layer in layers):
            return Snapshot(extra)
        bound = entangled(layers)
        layers.sort(key=lambda layer: layer not in bound)
        extra = [(layer.name, layer.text) for layer in layers]
        core = self._core(extra[: len(bound)])
        graphs = [core.triples, *(layer.triples for layer in layers[len(bound) :])]

        makers, bibliography = merged_makers(graphs), Bibliography()
        triples = Triples.joined(graphs, makers)
        standards = self._builtin.catalog.standards.with_concepts(self._concepts(makers.values(), triples))
        record_sets = [self._records(graph, standards) for graph in graphs]
        return Snapshot.assembled(
            extra=extra,
            version=version_of(self._builtin.version, [layer.digest for layer in layers]),
            turtle=[*core.turtle, *extra[len(bound) :]],
            catalog=Catalog(triples, standards, bibliography, record_sets),
            pieces=[core, *layers],
        )

    def _layer(self, name: str, text: bytes) -> Layer:
        return self._once(("layer", name, text), lambda: Layer(name, text, self._foundation))

    def _core(self, bound: Texts) -> _Core:
        built_in = self._builtin.turtle
        if not bound:
            return _Core(built_in, self._builtin.triples)
        return self._once(("core", *bound), lambda: _Core([*with_corrections(built_in, bound), *bound]))

    def _concepts(self, makers: Iterable[Node], triples: Triples) -> dict[str, Concept]:
        """Records hold their maker's concept, so a maker that is as it was keeps the one that it had."""
        concepts, bibliography = dict(self._builtin.concepts), Bibliography()
        for node in makers:
            maker = read_concept(node, triples, bibliography)
            key = ("maker", maker.id, maker.label, maker.types, maker.definition, maker.sources)
            concepts[maker.id] = self._made.setdefault(key, maker)
        return {id: concepts[id] for id in sorted(concepts)}

    def _records(self, graph: Triples, standards: Standards) -> RecordSet:
        if graph is self._builtin.triples:
            return self._builtin.catalog.record_sets[0]
        makers = [standards.concepts[node.id] for node in own_makers(graph).values()]
        return self._once(
            ("records", id(graph), *makers),  # the set holds its graph; a key would keep it for one more collection
            lambda: RecordSet(graph, standards, Bibliography(), read_port_numberings(self._builtin.triples)),
        )
