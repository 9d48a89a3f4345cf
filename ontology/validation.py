"""Holds data against the SHACL shapes."""

import re
from dataclasses import dataclass, field
from functools import cache

from rdflib import RDF, RDFS, SH, BNode, Graph, URIRef
from rdflib.term import Node

from fabrickb.ontology.hierarchy import schema
from fabrickb.ontology.loader import read_graph, shape_files
from fabrickb.ontology.namespaces import FKB

_REASONS = {
    "minCount": "A value is needed.",
    "maxCount": "Give only one value.",
    "in": "It must be one of {}.",
    "minExclusive": "It must be a number above {}.",
    "minInclusive": "It must be a number of {} or more.",
    "minLength": "It needs at least {} characters.",
    "maxLength": "It can have at most {} characters.",
    "datatype": "It must be of the type {}.",
    "class": "It must be a known {}.",
    "closed": "This record has no such property.",
    "xone": "Name either a part or a host.",
}


@dataclass(frozen=True, order=True)
class Violation:
    record: str
    shape: str
    message: str
    focus: Node = field(compare=False)
    path: Node | None = field(compare=False)
    reason: str = field(compare=False)  # in words for a user


def violations(data: Graph, context: Graph | None = None) -> list[Violation]:
    """What is wrong with `data`. Records that it merely points to are looked up in `context`, and not judged."""
    graph, shapes = read_graph([]), read_graph([])
    shapes += shape_graph()  # a copy, since pySHACL adds to it
    graph += data
    graph += schema().triples((None, RDFS.subClassOf, None))
    graph.remove((URIRef(f"{FKB}Variant"), RDFS.subClassOf, None))  # a length need not repeat its family's facts
    outside = set(data.objects()) - set(data.subjects())
    for known in (schema(), context or Graph()):
        for node in outside:
            graph += known.triples((node, RDF.type, None))

    import pyshacl  # slow to load, and most imports pass without it

    _, report, _ = pyshacl.validate(graph, shacl_graph=shapes)
    found = []
    for result in report.objects(None, SH.result):
        focus = report.value(result, SH.focusNode)
        if focus not in outside:
            shape = report.value(result, SH.sourceShape)
            path = report.value(result, SH.resultPath)
            message = f"{path.n3(graph.namespace_manager)}: " if path else ""
            message += str(report.value(result, SH.resultMessage))
            key = _owner(data, focus), _owner(shapes, shape), message
            found.append(Violation(*key, focus, path, _reason(report, result, shapes) or message))
    return sorted(found)


@cache
def shape_graph() -> Graph:
    return read_graph(file.read_bytes() for file in shape_files())


def _reason(report: Graph, result: Node, shapes: Graph) -> str | None:
    component = str(report.value(result, SH.sourceConstraintComponent)).removeprefix(str(SH))
    name = component[0].lower() + component[1:].removesuffix("ConstraintComponent")
    limit = shapes.value(report.value(result, SH.sourceShape), SH[name])
    wanted = ", ".join(map(str, shapes.items(limit))) if limit and name == "in" else re.split("[:#]", str(limit))[-1]
    return _REASONS.get(name, "").format(wanted) or None


def _owner(graph: Graph, node: Node) -> str:
    """The name of the record that a blank node is written inside."""
    while isinstance(node, BNode) and (parent := next(graph.subjects(None, node), None)) is not None:
        node = parent
    return node.n3(graph.namespace_manager)
