"""Writes a draft as Turtle, byte for byte as rdflib does and several times faster.

The bytes matter: they give the order of records and values, and tell whether a stored import is unchanged.
"""

from collections import Counter
from functools import cache

from rdflib import RDF, BNode, Literal
from rdflib.plugins.serializers.turtle import OBJECT, VERB, TurtleSerializer
from rdflib.term import Node

from fabrickb.ontology.loader import read_graph
from fabrickb.ontology.screening import Said

_TYPE = RDF.type
_INDENT = "    "


def turtle_of(said: Said) -> str:
    """The statements must fit the shapes, which allow no lists and no properties of unknown vocabularies."""
    return _Writer(said).text()


class _Writer:
    def __init__(self, said: Said) -> None:
        self._said, self._serializer = said, TurtleSerializer(read_graph([]))
        self._label = cache(self._new_label)
        self._uses = Counter[Node]()
        for properties in said.values():
            for values in properties.values():
                self._uses.update(value for value in values if type(value) is BNode or value in said)

    def text(self) -> str:
        subjects = [subject for subject in self._said if not self._is_nested(subject)]
        subjects.sort(key=lambda subject: (type(subject) is BNode, self._uses[subject], str(subject)))
        records = []
        for subject in subjects:
            name = "[]" if type(subject) is BNode and not self._uses[subject] else self._label(subject, OBJECT)
            records.append(f"\n{name}{self._properties(subject, 0)} .\n")
        prefixes = [f"@prefix {name}: <{iri}> .\n" for name, iri in sorted(self._serializer.namespaces.items())]
        return "".join([*prefixes, *records, "\n"])

    def _new_label(self, node: Node, position: int) -> str:
        if isinstance(node, Literal) and node.datatype:
            self._label(node.datatype, OBJECT)  # its prefix is declared even where a number is written bare
        return self._serializer.label(node, position)

    def _is_nested(self, node: Node) -> bool:
        return type(node) is BNode and self._uses[node] == 1

    def _properties(self, subject: Node, depth: int) -> str:
        properties, lines = self._said.get(subject, {}), []
        for path in sorted(properties, key=_place_of):
            values = [self._value(value, depth) for value in sorted(properties[path])]  # type: ignore[type-var]
            lines.append(f"{self._label(path, VERB)} " + f",\n{_INDENT * (depth + 2)}".join(values))
        return " " + f" ;\n{_INDENT * (depth + 1)}".join(lines) if lines else ""

    def _value(self, value: Node, depth: int) -> str:
        return f"[{self._properties(value, depth + 2)} ]" if self._is_nested(value) else self._label(value, OBJECT)


@cache
def _place_of(path: Node) -> str:
    """A sort key that puts a record's class first."""
    return "" if path == _TYPE else str(path)
