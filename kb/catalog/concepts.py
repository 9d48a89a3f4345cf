"""Concepts: fabrics, mechanisms, problems and the rest, each with its names, its note and its relations."""

from dataclasses import dataclass, field
from typing import final

from fabrickb.kb.graph.provenance import OWN, Bibliography, Citation
from fabrickb.kb.graph.triples import Node, Triples
from fabrickb.ontology.namespaces import CONCEPT, SOURCE

_DESCRIPTIVE = frozenset(
    ("type", "prefLabel", "altLabel", "hiddenLabel", "definition", "note", "notation", "source", "evidence")
)


@final
@dataclass(eq=False)
class Concept:
    id: str
    label: str
    types: tuple[str, ...]
    aliases: tuple[str, ...]
    wordings: tuple[str, ...]  # looser ways to speak of it, which are not its names
    definition: str
    note: str | None
    notation: str | None
    sources: tuple[Citation, ...]
    values: dict[str, tuple[str, ...]]  # by property, in snake case
    attributes: dict[str, str]  # by label
    relations: dict[str, list["Concept"]] = field(default_factory=dict)
    inverse: dict[str, list["Concept"]] = field(default_factory=dict)

    def __repr__(self) -> str:
        """The generated one would walk the whole graph."""
        return f"Concept({self.id!r})"

    def __str__(self) -> str:
        return self.label

    def related(self, relation: str) -> list["Concept"]:
        return self.relations.get(relation, [])

    def lineage(self) -> list["Concept"]:
        """This concept, then each broader one."""
        return [self, *(above for broader in self.related("broader") for above in broader.lineage())]

    def side(self) -> "Concept | None":
        """InfiniBand or Ethernet, if this is one of them, a kind of one, or a name that stands for one."""
        named = [
            kind
            for concept in self.lineage()
            for meant in (concept, *concept.related("stands_for"))
            for kind in meant.lineage()
        ]
        return next((concept for concept in named if "protocol" in concept.types), None)


def snake_case(name: str) -> str:
    return "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in name).lstrip("_")


def read_concepts(triples: Triples, bibliography: Bibliography) -> dict[str, Concept]:
    nodes = sorted(triples.under(CONCEPT), key=lambda node: node.id)
    concepts = {node.id: read_concept(node, triples, bibliography) for node in nodes}
    for node in nodes:
        concept = concepts[node.id]
        for name in node.values.keys() - _DESCRIPTIVE:
            for other in (concepts[to.id] for to in node.nodes(name) if to.iri.startswith(CONCEPT) and to.values):
                if name in ("counterpart", "related"):
                    _relate(other.relations, name, concept)
                else:
                    _relate(other.inverse, snake_case(name), concept)
                _relate(concept.relations, snake_case(name), other)
    for concept in concepts.values():
        concept.relations = dict(sorted(concept.relations.items()))
        concept.inverse = dict(sorted(concept.inverse.items()))
    return concepts


def _relate(relations: dict[str, list[Concept]], name: str, other: Concept) -> None:
    if other not in relations.setdefault(name, []):
        relations[name].append(other)


def _sources(node: Node, triples: Triples, bibliography: Bibliography) -> tuple[Citation, ...]:
    """A maker that only imports name cites them all as one, and so stays the same as they come and go."""
    sources = bibliography.cited(node)
    if sources and all(source.rank == OWN for source in sources) and (imports := triples.get(f"{SOURCE}imports")):
        return (bibliography.citation(imports),)
    return sources


def read_concept(node: Node, triples: Triples, bibliography: Bibliography) -> Concept:
    """The concept without its relations."""
    literal = [name for name, values in node.values.items() if name not in _DESCRIPTIVE and isinstance(values[0], str)]
    return Concept(
        id=node.id,
        label=node.label,
        types=tuple(snake_case(name) for name in dict.fromkeys(node.texts("type"))),
        aliases=node.texts("altLabel"),
        wordings=node.texts("hiddenLabel"),
        definition=node.text("definition") or "",
        note=node.text("note"),
        notation=node.text("notation"),
        sources=_sources(node, triples, bibliography),
        values={snake_case(name): node.texts(name) for name in literal},
        attributes={
            attribute.text("label") or "": attribute.text("value") or "" for attribute in node.nodes("attribute")
        },
    )
