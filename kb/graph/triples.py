"""Turtle as plain records. Oxigraph parses it, twenty times faster than rdflib."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import final

import pyoxigraph

from fabrickb.kb.base.errors import BadInput
from fabrickb.ontology.namespaces import FKB, PREFIXES

# The properties of other vocabularies that the graph uses. Any other foreign property is not read.
_BORROWED = {
    "dcterms": "description publisher title",
    "oa": "end start",
    "owl": "deprecated hasValue inverseOf members onProperty unionOf versionInfo",
    "prov": "atLocation",
    "qudt": "hasUnit",
    "rdf": "first rest type value",
    "rdfs": "domain label range subClassOf",
    "skos": "altLabel broader definition exactMatch example hiddenLabel notation prefLabel related",
}
_NAMES = {PREFIXES[prefix] + name: name for prefix, names in _BORROWED.items() for name in names.split()}


def property_name(iri: str) -> str | None:
    """The name that a property is read under, or None if it is neither ours nor one that we borrow."""
    name = iri.removeprefix(FKB)
    return name if iri.startswith(FKB) and name not in _NAMES.values() else _NAMES.get(iri)


@final
class Node:
    """One subject. Properties go by short names: `fkb:lanes` is "lanes", `skos:prefLabel` "prefLabel"."""

    __slots__ = ("iri", "values")

    def __init__(self, iri: str) -> None:
        self.iri = iri
        self.values: dict[str, list[Node | str]] = {}

    @property
    def id(self) -> str:
        """The IRI without the project's namespace."""
        return self.iri.split(":", 3)[3] if self.iri.startswith("urn:fabrickb:") else self.iri

    def nodes(self, name: str) -> list["Node"]:
        return [value for value in self.values.get(name, ()) if isinstance(value, Node)]

    def node(self, name: str) -> "Node | None":
        values = self.values.get(name)
        return values[0] if values and isinstance(values[0], Node) else None

    def texts(self, name: str) -> tuple[str, ...]:
        """Literals as they are written, and other values by their ids."""
        return tuple([value if isinstance(value, str) else value.id for value in self.values.get(name, ())])

    def text(self, name: str) -> str | None:
        values = self.values.get(name)
        if not values:
            return None
        return values[0] if isinstance(values[0], str) else values[0].id

    def numbers(self, name: str) -> tuple[float, ...]:
        return tuple([_number(text) for text in self.texts(name)])

    def number(self, name: str) -> float | None:
        text = self.text(name)
        return None if text is None else _number(text)

    def integer(self, name: str) -> int | None:
        text = self.text(name)
        return None if text is None else int(text)

    def flag(self, name: str) -> bool:
        return self.text(name) == "true"

    def notation(self, name: str) -> str | None:
        """The short name of the concept that a property points to, as "finned" is of c:finned."""
        concept = self.node(name)
        return concept and concept.text("notation")

    def superclasses(self) -> list["Node"]:
        """This class, then each class and restriction above it, once."""
        found = [self]
        for below in found:
            found += [above for above in below.nodes("subClassOf") if above not in found]
        return found

    @property
    def label(self) -> str:
        return self.text("prefLabel") or self.text("model") or self.id


def _number(text: str) -> float:
    return int(text) if text.isdigit() else float(text)


class Triples:
    def __init__(self, turtle: Iterable[tuple[str, bytes]], known: Mapping[str, Node] | None = None) -> None:
        """Reads (name, text) pairs. The name is used only to say which text is broken.

        A value that is among the `known` nodes of another graph is that very node. Those are never changed.
        """
        self._nodes: dict[str, Node] = {}
        self._by_type: dict[str, list[Node]] = defaultdict(list)  # by the IRI of the class
        typed: list[tuple[Node, Node]] = []
        for name, text in turtle:
            try:
                typed += self._read(text, known or {})
            except SyntaxError as error:
                raise BadInput(f"{name} is not valid Turtle: {error}") from error
        self._nodes = {iri: node for iri, node in self._nodes.items() if ":" in iri}  # without the blank nodes
        self.stated_classes = {stated for _, stated in typed}
        self._classify(typed)

    @classmethod
    def joined(cls, graphs: Sequence["Triples"], shared: dict[str, Node]) -> "Triples":
        """One graph of several that describe no node in common but the `shared` ones, which are given whole."""
        whole = cls([])
        for graph in graphs:
            whole._nodes |= graph._nodes
            whole.stated_classes |= graph.stated_classes
            for iri, members in graph._by_type.items():
                whole._by_type[iri] += members
        whole._nodes |= shared
        classes = {stated for node in shared.values() for stated in node.nodes("type")}
        for iri in {above.iri for stated in classes for above in stated.superclasses()}:
            whole._by_type[iri] = list(dict.fromkeys(shared.get(node.iri, node) for node in whole._by_type[iri]))
        return whole

    def named(self) -> Mapping[str, Node]:
        """The nodes with an IRI that the texts describe or mention, but for the known ones that they only mention."""
        return self._nodes

    def get(self, iri: str) -> Node | None:
        """The node, if anything is said of it."""
        node = self._nodes.get(iri)
        return node if node and node.values else None

    def of_type(self, name: str) -> list[Node]:
        """The nodes of one of our classes or of its subclasses, in the order of the files."""
        return self.of_class(FKB + name)

    def of_class(self, iri: str) -> list[Node]:
        return self._by_type.get(iri, [])

    def under(self, namespace: str) -> Iterator[Node]:
        return (node for iri, node in self._nodes.items() if node.values and iri.startswith(namespace))

    def _read(self, text: bytes, known: Mapping[str, Node]) -> list[tuple[Node, Node]]:
        """Adds the text's statements, and returns each node that it gives a class, with that class."""
        nodes, names, typed = self._nodes, dict[str, str | None](), []

        def node(iri: str) -> Node:
            return nodes.get(iri) or nodes.setdefault(iri, Node(iri))

        for quad in pyoxigraph.parse(text, pyoxigraph.RdfFormat.TURTLE, rename_blank_nodes=True):
            iri, term = quad.predicate.value, quad.object
            name = names.get(iri) or names.setdefault(iri, property_name(iri))
            if name is None:
                continue
            subject = node(quad.subject.value)
            written = term.value
            value = written if isinstance(term, pyoxigraph.Literal) else known.get(written) or node(written)
            subject.values.setdefault(name, []).append(value)
            if name == "type" and isinstance(value, Node):
                typed.append((subject, value))
        return typed

    def _classify(self, typed: list[tuple[Node, Node]]) -> None:
        """Lists each node under its classes and all above them. A class such as fkb:Switch also gives its kind."""
        superclasses = {stated: stated.superclasses() for stated in self.stated_classes}
        members: dict[Node, dict[Node, None]] = defaultdict(dict)
        for node, stated in typed:
            for above in superclasses[stated]:
                members[above][node] = None
        for above, nodes in members.items():
            self._by_type[above.iri] = list(nodes)
            if (kind := above.node("hasValue")) and above.text("onProperty") == "kind":
                for node in nodes:
                    node.values.setdefault("kind", [kind])
