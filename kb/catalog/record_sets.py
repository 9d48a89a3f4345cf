"""The parts and hosts of one graph, with the index of their names. Snapshots share the sets that did not change."""

from collections.abc import Sequence
from typing import NamedTuple

from fabrickb.kb.catalog.hosts import Host, read_hosts
from fabrickb.kb.catalog.names import NameIndex
from fabrickb.kb.catalog.parts import Part, read_parts
from fabrickb.kb.catalog.port_numbering import PortNumbering
from fabrickb.kb.catalog.precedence import Record, names_of, superseded_records
from fabrickb.kb.catalog.standards import Standards
from fabrickb.kb.graph.provenance import Bibliography
from fabrickb.kb.graph.triples import Triples


class RecordSet:
    def __init__(
        self,
        triples: Triples,
        standards: Standards,
        bibliography: Bibliography,
        numberings: dict[str, list[PortNumbering]],
    ) -> None:
        self.triples = triples
        parts = read_parts(triples, standards, bibliography)
        self.wholes = {id: part for id, part in parts.items() if part.variant_of is None}
        self.lengths = {id: part for id, part in parts.items() if part.variant_of}
        self.hosts = read_hosts(triples, standards, bibliography, numberings)
        self.part_names = NameIndex((name, part) for part in parts.values() for name in names_of(part))


class Records(NamedTuple):
    parts: dict[str, Part]
    hosts: dict[str, Host]
    superseded: dict[Record, Record]
    part_names: NameIndex[Part]


def records_in_use(sets: Sequence[RecordSet]) -> Records:
    """Joins the sets. Only a part that shares a name with another can give way, so only those are looked at."""
    parts, hosts = dict[str, Part](), dict[str, Host]()
    for records in sets:
        parts |= records.wholes
        hosts |= records.hosts
    for records in sets:
        parts |= records.lengths
    names, sharing = NameIndex.joined([records.part_names for records in sets])
    rivals = list(filter(sharing.__contains__, parts.values()))
    superseded = superseded_records([*rivals, *hosts.values()])
    for record in superseded:
        del (parts if isinstance(record, Part) else hosts)[record.id]
    names.remove(name for part in rivals for name in names_of(part))
    names.add((name, part) for part in rivals if part not in superseded for name in names_of(part))
    names.add_ids(parts)
    return Records(parts, hosts, superseded, names)
