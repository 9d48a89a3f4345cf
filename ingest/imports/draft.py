"""The graph of one import while it is written, with the place in the file of each value."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from functools import lru_cache

from rdflib import DCTERMS, RDF, SKOS, BNode, Graph, Literal, Namespace, URIRef
from rdflib.term import IdentifiedNode, Node

from fabrickb.ingest.imports.cells import Row, Vocabulary
from fabrickb.ingest.imports.entries import Place, Problems
from fabrickb.kb.catalog.concepts import Concept
from fabrickb.kb.catalog.names import company, fold
from fabrickb.kb.catalog.own import UNNAMED
from fabrickb.kb.catalog.standards import FormFactor, Rate
from fabrickb.kb.documents.model import digest
from fabrickb.kb.imports.model import Counts
from fabrickb.kb.text.descriptions import description_reader
from fabrickb.ontology import namespaces
from fabrickb.ontology.loader import read_graph

FKB = Namespace(namespaces.FKB)
Value = Node | Concept | FormFactor | Rate | str | float | date | None

_NO_NAME = ("oem", "generic", "third party", "3rd party", "a third party")
# "https://example.com/datasheet.pdf"
_ADDRESS = re.compile(r"https?://[\w.-]+(?::\d+)?(?:[/?#][^\s<>\"{}|\\^`]*)?", re.ASCII)
_FROM_THE_MAKER = {"maker": True, "datasheet": True, "makercopy": True, "firsthand": True, "secondhand": False}


class Draft:
    def __init__(self, id: str, name: str, words: Vocabulary, problems: Problems) -> None:
        self.id, self.name, self.words, self.problems = id, name, words, problems
        self.said: dict[Node, dict[Node, dict[Node, None]]] = {}  # an rdflib graph takes ten times as long to fill
        self.records: dict[str, list[IdentifiedNode]] = defaultdict(list)  # by class, in the order of the file
        self._places: dict[tuple[Node, Node | None], Place] = {}
        self._blanks = 0
        self._makers: dict[str, bool] = {}  # whether each name that was read may be a maker's

    def place(self, node: Node, path: Node | None = None) -> Place:
        found = self._places.get((node, path))
        column = str(path).removeprefix(FKB) if path else None
        return found or self._places.get((node, None), Place())._replace(column=column)

    def text(self, node: Node, name: str) -> str:
        return str(self.value(node, _property(name)) or "")

    def values(self, node: Node, path: Node) -> list[Node]:
        return list(self.said.get(node, {}).get(path, ()))

    def value(self, node: Node, path: Node) -> Node | None:
        return next(iter(self.values(node, path)), None)

    def graph(self) -> Graph:
        graph = read_graph([])
        for node, properties in self.said.items():
            graph += [(node, path, value) for path, values in properties.items() for value in values]
        return graph

    def _say(self, node: Node, path: Node, value: Node) -> None:
        self.said.setdefault(node, {}).setdefault(path, {})[value] = None

    def blank(self, place: Place) -> BNode:
        self._blanks += 1
        node = BNode(f"b{self._blanks:08}")  # in the order of the file, which the written Turtle keeps
        self._places[node, None] = place
        return node

    def record(self, kind: str, place: Place, *key: object) -> IdentifiedNode:
        """A part or a host has an id that lasts as long as its file's name and its own do."""
        node: IdentifiedNode = self.blank(place)
        if key:
            iri = f"{namespaces.HOST if kind == 'Host' else namespaces.PART}own-{digest(self.id, *key)[:12]}"
            repeated = (URIRef(iri), None) in self._places  # it is reported once the names are checked
            node = URIRef(f"{iri}-{node}" if repeated else iri)
            self._places[node, None] = place
        self._say(node, RDF.type, _property(kind))
        self.records[kind].append(node)
        return node

    def add(self, node: Node, path: URIRef, value: Value | Iterable[Value], place: Place) -> None:
        self._places[node, path] = place
        for item in value if isinstance(value, list | tuple) else [value]:
            if item is not None:
                self._say(node, path, _term(item))

    def replace(self, node: Node, path: Node, value: Node | None) -> None:
        self.said[node].pop(path, None)
        if value is not None:
            self._say(node, path, value)

    def write(self, node: Node, row: Row, **values: tuple[str, Value | Iterable[Value]]) -> None:
        """Each property comes with the column that it was read from."""
        for name, (column, value) in values.items():
            self.add(node, _property(name), value, row.entry.at(column))

    def nested(self, parent: Node, name: str, row: Row, **values: tuple[str, Value | Iterable[Value]]) -> BNode:
        node = self.blank(row.entry.place)
        self._say(parent, _property(name), node)
        self.write(node, row, **values)
        return node

    def source(self, place: Place) -> URIRef:
        """A citation names the file, and its title the row."""
        node = URIRef(f"{namespaces.SOURCE}import-{self.id}-{digest(place.sheet, place.row)[:8]}")
        title = ", ".join(filter(None, (self.name, place.sheet, f"row {place.row}" if place.row else None)))
        values = {RDF.type: FKB.Source, DCTERMS.title: title, SKOS.notation: self.name, FKB.rank: FKB.OwnFile}
        for path, value in values.items():
            self._say(node, path, _term(value))
        return node

    def evidence(self, record: Node, place: Place, level: URIRef, addresses: Iterable[str] = ()) -> BNode:
        node = self.blank(place)
        self._say(record, FKB.evidence, node)
        self.add(node, FKB.level, level, place)
        self.add(
            node, FKB.source, [self.source(place), *(URIRef(a) for a in addresses if _ADDRESS.fullmatch(a))], place
        )
        return node

    def back(self, record: Node, row: Row, *, inferred: bool = False) -> None:
        """A row is second-hand, unless the user says that it is the maker's word and nothing in it was inferred."""
        # "Second-hand" is "secondhand"
        said, url = re.sub(r"\W|_", "", row.text("evidence") or "secondhand").lower(), row.text("url")
        if said not in _FROM_THE_MAKER:
            row.refuse("evidence", "maker or second-hand")
        if url and not _ADDRESS.fullmatch(url):
            row.refuse("url", "an address that begins with https://")
        level = FKB.MakerCopy if _FROM_THE_MAKER.get(said) and not inferred else FKB.SecondHand
        self.evidence(record, row.entry.place, level, [url] if url else [])

    def known_maker(self, name: str) -> Concept | None:
        if name.lower() in _NO_NAME:
            return self.words.catalog.concepts[UNNAMED]
        for spelt in (name, company(name)):
            found = self.words.named("organisation", spelt)
            if found and fold(spelt).replace(".", "") in (
                fold(n).replace(".", "") for n in (found.label, *found.aliases)
            ):
                return found
        return None

    def maker(self, name: str | None, place: Place) -> URIRef | None:
        """A maker that the catalog lacks is added. Every import that names it gives it the same id."""
        if name is None:
            return None
        if known := self.known_maker(name):
            return concept_node(known.id)
        name = company(name)
        if not self._may_be_a_maker(name):
            self.problems.error(place, f"{name!r} is not a maker's name. Give the company that makes it.")
        node = URIRef(f"{namespaces.CONCEPT}own-{digest(fold(name))[:12]}")
        if node not in self.said:
            self.add(node, RDF.type, FKB.Organisation, place)
            self.add(node, SKOS.prefLabel, name, place)
            self.add(node, SKOS.definition, "A maker named in one of your imports.", place)
            self.add(node, FKB.source, self.source(place), place)
        return node

    def _may_be_a_maker(self, name: str) -> bool:
        if name not in self._makers:
            reading = description_reader(self.words.catalog).read(name)
            others = [mention for mention in reading.makers if not mention.concept.id.startswith("own-")]
            self._makers[name] = len(name) > 1 and not (reading.wholly_read and (others or not reading.makers))
        return self._makers[name]

    def counts(self) -> Counts:
        count = {kind: len(nodes) for kind, nodes in self.records.items()}
        parts = count.get("Part", 0) + count.get("Variant", 0)
        others = [count.get(kind, 0) for kind in ("Host", "Alias", "OwnResult", "Qualification", "Correction")]
        return Counts(parts, *others)


@lru_cache(1024)
def concept_node(id: str) -> URIRef:
    return URIRef(namespaces.CONCEPT + id)


@lru_cache(1024)
def _property(name: str) -> URIRef:
    return FKB[name]


def _term(value: object) -> Node:
    if isinstance(value, Concept | FormFactor | Rate):
        return concept_node(value.id)
    return value if isinstance(value, Node) else _literal(value)


@lru_cache(1024, typed=True)
def _literal(value: str | float | date) -> Literal:
    if isinstance(value, float):
        return Literal(int(value) if value.is_integer() else Decimal(f"{value:f}".rstrip("0")))
    return Literal(value)
