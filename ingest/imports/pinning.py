"""Pins each result to the part and the host that its names mean, and warns when a change parts the two."""

from collections.abc import Iterator, Sequence

import pyoxigraph as ox
from rdflib import RDF, XSD, BNode, Literal, URIRef
from rdflib.term import Node

from fabrickb.ingest.imports.draft import FKB, Draft
from fabrickb.ingest.imports.entries import Place, Problems
from fabrickb.ingest.imports.writing import turtle_of
from fabrickb.kb.base.wording import listing
from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.own import OwnResult, parts_named
from fabrickb.kb.catalog.pins import Pinned, pins_of
from fabrickb.kb.documents.model import digest
from fabrickb.kb.imports.store import Rewrite
from fabrickb.kb.snapshot import Snapshot

Statements = dict[Node, dict[Node, dict[Node, None]]]
_REMEDY = "If it is of another, correct the name in its file."


def import_id(name: str) -> str:
    return digest(name)[:16]


def pin_results(said: Statements, catalog: Catalog) -> None:
    """A name that means nothing yet gets no pin, and a pin is never changed."""
    for properties in said.values():
        if FKB.OwnResult in properties.get(RDF.type, ()):
            part, host = (str(next(iter(properties.get(path, ())), "")) for path in (FKB.partName, FKB.hostName))
            _pin(properties, FKB.meantPart, pins_of(parts_named(catalog.part_names, part)))
            _pin(properties, FKB.meantHost, pins_of(catalog.host_names.get(host)))


def keep_pins(draft: Draft, current: Catalog) -> None:
    """An entry that a replaced file repeats is the same entry, and stays with its records."""
    earlier = {_key(result): result for result in current.own.all}
    for node in draft.records["OwnResult"]:
        terms = (draft.text(node, name) for name in ("ownResult", "partName", "hostName", "recordedOn", "firmware"))
        if result := earlier.get((draft.name, *terms)):
            _pin(draft.said[node], FKB.meantPart, result.meant_parts or pins_of(result.parts))
            _pin(draft.said[node], FKB.meantHost, result.meant_hosts or pins_of(result.hosts))


def late_pins(snapshot: Snapshot) -> dict[str, Rewrite]:
    """The stored imports to pin before a change: release 0.1.0's, and those that named a part before it was known."""
    ids = set()
    for result in snapshot.catalog.own.all:
        if (result.parts and not result.meant_parts) or (result.hosts and not result.meant_hosts):
            ids.add(import_id(result.sources[0].source))
    rewrites = {}
    for id, text in snapshot.extra:
        if id in ids:
            said = _statements(text)
            pin_results(said, snapshot.catalog)
            rewrites[id] = Rewrite(text, turtle_of(said).encode())
    return rewrites


def differ_only_in_pins(one: bytes, other: bytes) -> bool:
    return one == other or _without_pins(one) == _without_pins(other)


def warn_of_changed_meanings(old: Catalog, new: Catalog, problems: Problems) -> None:
    earlier = {_key(result): result for result in old.own.all}
    messages: dict[tuple[str, str], None] = {}  # a row for both protocols is two results
    for result in new.own.all:
        for change in _changes(earlier.get(_key(result)), result, old, new):
            messages[result.sources[0].title, f"This entry ({result.says}) {change}"] = None
    for title, message in messages:
        problems.warn(Place(title), message)


def _changes(earlier: OwnResult | None, result: OwnResult, old: Catalog, new: Catalog) -> Iterator[str]:
    part, host = result.part, result.host or ""
    meant, held = pins_of(parts_named(new.part_names, part)), pins_of(result.parts)
    before = (pins_of(parts_named(old.part_names, part)), pins_of(earlier.parts)) if earlier else (held, held)
    if before != (meant, held):
        yield from _change(part, meant, result.meant_parts, result.parts)
    meant, held = pins_of(new.host_names.get(host)), pins_of(result.hosts)
    before = (pins_of(old.host_names.get(host)), pins_of(earlier.hosts)) if earlier else (held, held)
    if before != (meant, held):
        yield from _change(host, meant, result.meant_hosts, result.hosts)


def _change(name: str, meant: Sequence[str], pins: Sequence[str], records: Sequence[Pinned]) -> Iterator[str]:
    """`meant` is what the name now means, and `records` are those that the entry holds for."""
    held = pins_of(records)
    if not meant:
        stays = f" It stays with {listing(held)}." if held else ""
        yield f"names {name}, which is no longer known.{stays}"
    elif not pins:
        yield f"names {name}, and now holds for {listing(meant)}. {_REMEDY}"
    elif not held:
        yield f"is of {listing(pins)}, which is no longer known. It does not hold for {listing(meant)}. {_REMEDY}"
    elif held != meant:
        yield f"stays with {listing(held)}, though {name} now means {listing(meant, 'or')}. {_REMEDY}"


def _key(result: OwnResult) -> tuple[str, ...]:
    terms = (result.says, result.part, result.host, result.date, result.firmware)
    return (result.sources[0].source, *(term or "" for term in terms))


def _pin(properties: dict[Node, dict[Node, None]], path: URIRef, pins: Sequence[str]) -> None:
    if pins and path not in properties:
        properties[path] = dict.fromkeys(map(Literal, pins))


def _without_pins(turtle: bytes) -> str:
    said = _statements(turtle)
    for properties in said.values():
        properties.pop(FKB.meantPart, None)
        properties.pop(FKB.meantHost, None)
    return turtle_of(said)


def _statements(turtle: bytes) -> Statements:
    """A stored import, with its blank nodes numbered in the order of the text, which the writer keeps."""
    said: Statements = {}
    blanks: dict[ox.BlankNode, BNode] = {}

    def node_of(term: object) -> Node:
        if isinstance(term, ox.BlankNode):
            return blanks.setdefault(term, BNode(f"b{len(blanks):08}"))
        if isinstance(term, ox.Literal):
            is_text = term.datatype.value == str(XSD.string)
            return Literal(term.value, datatype=None if is_text else term.datatype.value)
        return URIRef(getattr(term, "value", ""))

    for quad in ox.parse(turtle, ox.RdfFormat.TURTLE):
        said.setdefault(node_of(quad.subject), {}).setdefault(node_of(quad.predicate), {})[node_of(quad.object)] = None
    return said
