"""Finds the few records that pySHACL must judge, since it takes milliseconds for each.

The screen reads the same shapes. It passes a node only where it is sure, and a constraint that it does not know passes
nothing, so it can cost time but never let a fault through.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any

from rdflib import RDF, RDFS, SH, XSD, Graph, Literal, URIRef
from rdflib.term import Node

from fabrickb.ontology.hierarchy import schema
from fabrickb.ontology.loader import read_graph
from fabrickb.ontology.namespaces import FKB
from fabrickb.ontology.validation import Violation, shape_graph, violations

Said = Mapping[Node, Mapping[Node, Collection[Node]]]  # the values of each subject, by property
KnownTypes = Callable[[Node], Iterable[Node]]

_TYPE, _SUBCLASS = RDF.type, RDFS.subClassOf
_PYTHON_TYPES: dict[Node, type] = {XSD.string: str, XSD.integer: int, XSD.boolean: bool, XSD.date: date}
_READ_ELSEWHERE = {RDF.type, SH.targetClass, SH.targetObjectsOf, SH.path, SH.minCount, SH.maxCount}
_READ_ELSEWHERE |= {SH.ignoredProperties}


def screened_violations(said: Said, known_types: KnownTypes) -> list[Violation]:
    """As `violations`. `known_types` gives the classes of a node that the statements merely point to."""
    doubted = doubted_nodes(said, known_types)
    if not doubted:
        return []
    data, context = read_graph([]), Graph()
    for subject in _with_their_records(said, doubted):
        data += [(subject, path, value) for path, values in said[subject].items() for value in values]
    for node in set(data.objects()):
        context += [(node, _TYPE, kind) for kind in known_types(node)]
    return violations(data, context)


def doubted_nodes(said: Said, known_types: KnownTypes) -> list[Node]:
    """The subjects that may break a shape."""
    data, (by_class, by_property) = _Data(said, known_types), _targets()
    targeted: dict[Node, list[_Shape]] = defaultdict(list)
    for subject, properties in said.items():
        if _SUBCLASS in properties:
            return list(said)  # the data changes which shapes hold for what
        for kind in data.classes(subject):
            targeted[subject] += by_class.get(kind, ())
        for path in properties.keys() & by_property.keys():
            for value in properties[path]:
                targeted[value] += by_property[path]
    return [node for node, held in targeted.items() if node in said and not all(s.passes(node, data) for s in held)]


def _with_their_records(said: Said, nodes: list[Node]) -> list[Node]:
    """The nodes, all that leads to them, and all that those lead to. That decides their violations."""
    parents, children = defaultdict(list), defaultdict(list)
    for subject, properties in said.items():
        for values in properties.values():
            for value in filter(said.__contains__, values):
                parents[value].append(subject)
                children[subject].append(value)
    return _reached(_reached(nodes, parents), children)


def _reached(nodes: list[Node], links: Mapping[Node, list[Node]]) -> list[Node]:
    found, seen = list(nodes), set(nodes)
    for node in found:
        new = [other for other in dict.fromkeys(links.get(node, ())) if other not in seen]
        seen.update(new)
        found += new
    return found


class _Data:
    def __init__(self, said: Said, known_types: KnownTypes) -> None:
        self.said, self._known_types = said, known_types
        self._outside: dict[Node, frozenset[Node]] = {}

    def classes(self, node: Node) -> frozenset[Node]:
        if node in self.said:
            return _with_superclasses(tuple(self.said[node].get(_TYPE, ())))
        if node not in self._outside:
            self._outside[node] = _with_superclasses((*schema().objects(node, _TYPE), *self._known_types(node)))
        return self._outside[node]


@cache
def _with_superclasses(classes: tuple[Node, ...]) -> frozenset[Node]:
    """As in `violations`, a length is not held to the shape of a part."""
    found = list(classes)
    for below in found:
        if below != URIRef(f"{FKB}Variant"):
            found += [above for above in schema().objects(below, _SUBCLASS) if above not in found]
    return frozenset(found)


_Test = Callable[[Any, _Data], bool]


class _Shape:
    """A node shape, or with `paths` a property shape. Each value must pass every test."""

    def __init__(self, node: Node) -> None:
        graph = shape_graph()
        self.paths = _paths(node)
        self._least = int(str(graph.value(node, SH.minCount, default=Literal(0))))
        self._most = float(str(graph.value(node, SH.maxCount, default=Literal("inf"))))
        stated = graph.predicate_objects(node)
        self._tests = [_test(node, name, limit) for name, limit in stated if name not in _READ_ELSEWHERE]
        if self.paths == []:
            self._least = 1  # a path that the screen cannot follow passes nothing

    def passes(self, node: Node, data: _Data) -> bool:
        values: Collection[Node] = (node,)
        if self.paths is not None:
            properties = data.said.get(node, {})
            if len(self.paths) == 1:
                values = properties.get(self.paths[0], ())
            else:
                values = {value for path in self.paths for value in properties.get(path, ())}
            if not self._least <= len(values) <= self._most:
                return False
        for value in values:
            for test in self._tests:
                if not test(value, data):
                    return False
        return True


def _paths(shape: Node) -> list[Node] | None:
    """A property, or those of an alternative path. Any other path gives none."""
    graph = shape_graph()
    path = graph.value(shape, SH.path)
    if path is None:
        return None
    alternatives = graph.value(path, SH.alternativePath)
    paths = list(graph.items(alternatives)) if alternatives else [path]
    return paths if all(isinstance(step, URIRef) for step in paths) else []


def _test(shape: Node, constraint: Node, limit: Any) -> _Test:
    graph, name = shape_graph(), str(constraint).removeprefix(str(SH))
    if name == "property":
        return _Shape(limit).passes
    if name == "closed":
        allowed = set(graph.objects(shape, SH.property / SH.path))
        for ignored in graph.objects(shape, SH.ignoredProperties):
            allowed.update(graph.items(ignored))
        return lambda value, data: allowed.issuperset(data.said.get(value, ()))
    if name in ("or", "xone"):
        return _choice(name, list(graph.items(limit)))
    return _value_test(name, limit)


def _choice(name: str, members: list[Node]) -> _Test:
    choices = list(map(_Shape, members))
    if name == "or":
        return lambda value, data: any(choice.passes(value, data) for choice in choices)
    # To count the choices that pass, the screen must be sure of a failure too.
    only_counts = all(set(shape_graph().predicates(member)) == {SH.path, SH.minCount} for member in members)
    is_sure = only_counts and all(choice.paths for choice in choices)
    return lambda value, data: is_sure and sum(choice.passes(value, data) for choice in choices) == 1


def _value_test(name: str, limit: Any) -> _Test:
    listed = set(shape_graph().items(limit)) if name == "in" else set()
    bound = limit.value if isinstance(limit, Literal) else None
    wants_iri = limit == SH.IRI
    tests: dict[str, _Test] = {
        "class": lambda value, data: limit in data.classes(value),
        "datatype": lambda value, _: _has_datatype(value, limit),
        "in": lambda value, _: value in listed,
        "nodeKind": lambda value, _: wants_iri and isinstance(value, URIRef),
        "pattern": lambda value, _: isinstance(value, URIRef) and re.search(str(limit), value) is not None,
        "minExclusive": lambda value, _: _is_number(value) and value.value > bound,
        "minInclusive": lambda value, _: _is_number(value) and value.value >= bound,
        "minLength": lambda value, _: _has_datatype(value, XSD.string) and len(value) >= limit.value,
        "maxLength": lambda value, _: _has_datatype(value, XSD.string) and len(value) <= limit.value,
    }
    return tests.get(name, lambda _value, _data: False)


def _has_datatype(value: Node, datatype: Node) -> bool:
    if not isinstance(value, Literal) or value.language or value.ill_typed:
        return False
    wanted = _PYTHON_TYPES.get(datatype)
    return type(value.value) is wanted and (value.datatype == datatype if value.datatype else wanted is str)


def _is_number(value: Node) -> bool:
    return isinstance(value, Literal) and type(value.value) in (int, Decimal)


@cache
def _targets() -> tuple[dict[Node, list[_Shape]], dict[Node, list[_Shape]]]:
    """The shapes by the class whose members they hold for, and by the property whose values they hold for."""
    by_class, by_property = defaultdict(list), defaultdict(list)
    for shape, kind in shape_graph().subject_objects(SH.targetClass):
        by_class[kind].append(_Shape(shape))
    for shape, path in shape_graph().subject_objects(SH.targetObjectsOf):
        by_property[path].append(_Shape(shape))
    return dict(by_class), dict(by_property)
