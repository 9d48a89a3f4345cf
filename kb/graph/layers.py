"""Users' Turtle texts, each parsed once on top of the built-in graph, and joined without being read again."""

import hashlib
from collections.abc import Sequence

from fabrickb.kb.graph.triples import Node, Triples
from fabrickb.ontology.namespaces import CONCEPT, CORRECTION, FKB, HOST, PART, SOURCE

_RECORDS = (PART, HOST)
_CORRECTION, _ORGANISATION = f"{FKB}Correction", f"{FKB}Organisation"
# Concepts, standards and rules are read from no node of these classes.
_CLASSES = {FKB + name for name in "Part Host Alias OwnResult Qualification Source Acceptance Correction".split()}
_OF_A_MAKER = {"type", "prefLabel", "definition", "source"}
_OWN_MAKER = f"{CONCEPT}own-"


class Foundation:
    """The built-in graph. A layer points to its nodes, but for its parts and hosts, which users may change."""

    def __init__(self, triples: Triples) -> None:
        self.named = triples.named()
        self.fixed = {iri: node for iri, node in self.named.items() if not iri.startswith(_RECORDS)}


class Layer:
    """One text. Several texts may name one maker, so makers are kept apart from the other named nodes."""

    def __init__(self, name: str, text: bytes, foundation: Foundation) -> None:
        self.name, self.text, self.digest = name, text, hashlib.sha256(text).digest()
        self.triples = Triples([(name, text)], foundation.fixed)
        named = self.triples.named()
        self.makers = own_makers(self.triples)
        self.mentioned = named.keys() - self.makers.keys()
        self.described = {iri for iri in self.mentioned if named[iri].values}
        self.holds_only_records = self._holds_only_records(foundation)
        is_on_built_in = not foundation.named.keys().isdisjoint(self.mentioned)
        self.changes_built_in = is_on_built_in or bool(self.triples.of_class(_CORRECTION))

    def _holds_only_records(self, foundation: Foundation) -> bool:
        """Whether the built-in concepts and standards are the same with this text as without."""
        if not all(iri.startswith((*_RECORDS, SOURCE, CORRECTION)) for iri in self.described):
            return False
        if not foundation.fixed.keys().isdisjoint([*self.described, *self.makers]):
            return False
        for stated in self.triples.stated_classes:
            if stated.iri != _ORGANISATION and _CLASSES.isdisjoint(above.iri for above in stated.superclasses()):
                return False
        is_plain = all(maker.values.keys() == _OF_A_MAKER for maker in self.makers.values())
        return is_plain and set(self.triples.of_class(_ORGANISATION)) == set(self.makers.values())


def own_makers(triples: Triples) -> dict[str, Node]:
    """The makers that the built-in catalog lacks, by IRI."""
    return {node.iri: node for node in triples.of_class(_ORGANISATION) if node.iri.startswith(_OWN_MAKER)}


def entangled(layers: Sequence[Layer]) -> set[Layer]:
    """The layers that must be parsed together with the built-in texts, since they speak of another text's nodes."""
    found = {layer for layer in layers if layer.changes_built_in}
    for ordered in (layers, layers[::-1]):
        described, mentioned = set[str](), set[str]()
        for layer in ordered:
            if not (described.isdisjoint(layer.mentioned) and mentioned.isdisjoint(layer.described)):
                found.add(layer)
            if layer is not ordered[-1]:
                described |= layer.described
                mentioned |= layer.mentioned
    return found


def merged_makers(graphs: Sequence[Triples]) -> dict[str, Node]:
    """Each maker, with all that the graphs say of it."""
    makers: dict[str, Node] = {}
    for graph in graphs:
        for iri, node in own_makers(graph).items():
            merged = makers.setdefault(iri, Node(iri))
            for name, values in node.values.items():
                merged.values.setdefault(name, []).extend(values)
    return makers
