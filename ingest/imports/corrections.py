"""Rows that correct built-in records. A filled cell changes one fact, and an empty one leaves it as it is."""

from rdflib import RDF, URIRef

from fabrickb.ingest.imports.cells import Row
from fabrickb.ingest.imports.corrected_facts import Change, group_changes, part_changes
from fabrickb.ingest.imports.draft import FKB, Draft
from fabrickb.ingest.imports.hosts import add_group
from fabrickb.ingest.imports.lists import add_own_alias
from fabrickb.kb.base.wording import listing
from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.hosts import Host, PortGroup
from fabrickb.kb.catalog.own import is_imported
from fabrickb.kb.catalog.parts import Part
from fabrickb.kb.documents.model import digest
from fabrickb.ontology import namespaces

_OF_ONE_LENGTH = ("lengthM", "maxPowerW")  # the facts that a cable's lengths do not share
_OF_A_GROUP = "heat_sink lanes lane_gbps links protocols rates max_power_w layouts twin_plugs_only".split()


class Corrector:
    """`built_in` is the catalog without any import. Its port groups are the ones that a row picks from."""

    def __init__(self, draft: Draft, built_in: Catalog) -> None:
        self._draft, self._built_in, self._catalog = draft, built_in, draft.words.catalog

    def correct(self, row: Row) -> bool:
        """False if the row is of a new part or host, which is then imported as in any other file."""
        column = "host" if row.entry.table == "hosts" else "part"
        name, records = row.text(column) or "", self._records(row, column)
        if not records:
            return self._report_unknown(row, column, name)
        record = records[0]
        if len(records) > 1:
            row.error(column, f"{name} stands for several records. Give one model, with its maker.")
        elif is_imported(record):
            row.error(column, f"{name} is from one of your imports. Change that file, and replace it.")
        else:
            self._correct_record(row, record)
            add_own_alias(self._draft, row, f"{column}Name", column)
        return True

    def _records(self, row: Row, column: str) -> list[Part | Host]:
        name, maker = row.text(column) or "", row.text("maker")
        records: list[Part | Host] = []
        if column == "part":
            records += self._catalog.part_names.get(name)
        else:
            for named in self._catalog.host_names.get(name):
                records += [named] if isinstance(named, Host) else self._catalog.members[named]
        if maker is None:
            return records
        known = self._draft.known_maker(maker)
        return [record for record in records if record.maker is known]

    def _report_unknown(self, row: Row, column: str, name: str) -> bool:
        """A row that is too bare for a new record has a wrong name."""
        if row.text("description") or (row.text("form_factor") and row.text("maker" if column == "host" else "kind")):
            row.problems.warn(row.entry.at(column), f"{name} is not in the catalog, and is added as a new record.")
            return False
        names = self._catalog.host_names if column == "host" else self._catalog.part_names
        near = names.suggest(name)
        hint = f" Did you mean {listing(near, 'or')}?" if near else ""
        whose = f" from {row.text('maker')}" if row.text("maker") else ""
        row.error(column, f"The catalog has no {name or column}{whose} to correct.{hint}")
        return True

    def _correct_record(self, row: Row, record: Part | Host) -> None:
        if isinstance(record, Part):
            self._correct_part(row, record)
        else:
            self._correct_host(row, self._built_in.hosts[record.id])
        for number in row.items("order_number"):
            holders = [*self._catalog.part_names.get(number), *self._catalog.host_names.recorded(number)]
            if not holders:
                self._write(row, record, Change("order_number", None, "orderNumber", [number]), number)
            elif record not in holders:
                row.error("order_number", f"{number} already stands for {holders[0]}.")

    def _correct_part(self, row: Row, part: Part) -> None:
        for change in part_changes(self._draft, row, part):
            if part.variant_of and change.name not in _OF_ONE_LENGTH:
                row.error(change.column, f"All lengths share this fact. Correct it on {part.base}.")
            else:
                self._write(row, part, change)

    def _correct_host(self, row: Row, host: Host) -> None:
        if kind := row.concept("kind", "host_kind"):
            self._write(row, host, Change("kind", None, "kind", [kind]))
        if not any(map(row.text, ("count", "first_port", "form_factor", *_OF_A_GROUP))):
            return
        first_port = row.whole("first_port", 0)
        if first_port is not None and all(group.holds(first_port) is False for group in host.groups):
            self._add_ports(row, host, first_port)
        elif group := _group_meant(row, host, first_port):
            position = None if group.first_port is not None else host.groups.index(group) + 1
            for change in group_changes(self._draft, row, group):
                node = self._write(row, host, change, group.first_port, position)
                self._draft.write(node, row, atPort=("first_port", group.first_port), position=("host", position))

    def _add_ports(self, row: Row, host: Host, first_port: int) -> None:
        last_port = first_port + (row.whole("count") or 1) - 1
        if any(first_port <= (group.first_port or 0) <= last_port for group in host.groups):
            row.error("count", f"{host} already has some of these ports.")
        node = self._write(row, host, Change("first_port", None, "portGroup", []), first_port)
        self._draft.write(node, row, atPort=("first_port", first_port))
        add_group(self._draft, node, row)
        for group in self._draft.values(node, FKB.portGroup):
            self._draft.back(group, row)

    def _write(self, row: Row, record: Part | Host, change: Change, *key: object) -> URIRef:
        """A correction's IRI is that of the fact, so that two corrections of one fact meet."""
        draft, place = self._draft, row.entry.at(change.column)
        node = URIRef(namespaces.CORRECTION + digest(record.id, change.within, change.name, *key)[:16])
        earlier = [other for other in self._catalog.corrections.get(record.id, ()) if other.iri == str(node)]
        if earlier:
            file = earlier[0].sources[0].source
            row.error(change.column, f"{file} already corrects this. Replace or delete that import.")
        elif node in draft.said:
            row.error(change.column, f"Another row of this file corrects this fact of {record}.")
        else:
            namespace = namespaces.PART if isinstance(record, Part) else namespaces.HOST
            draft.records["Correction"].append(node)
            draft.add(node, RDF.type, FKB.Correction, place)
            draft.add(node, FKB.corrects, URIRef(namespace + record.id), place)
            draft.add(node, FKB.within, FKB[change.within] if change.within else None, place)
            draft.add(node, FKB.changedProperty, FKB[change.name], place)
            draft.add(node, FKB[change.name], change.values, place)
            draft.add(node, FKB.note, row.text("note"), place)
            draft.back(node, row)
        return node


def _group_meant(row: Row, host: Host, first_port: int | None) -> PortGroup | None:
    """The group that starts at the row's first port, or else the only one of its role and its cage."""
    groups = list(host.groups)
    if first_port is not None and any(group.first_port is not None for group in groups):
        groups = [group for group in groups if group.first_port == first_port]
    elif len(groups) > 1:
        role, cage = (row.text("role") or "").lower(), row.concept("form_factor", "form_factor")
        shape = cage and row.catalog.standards.form_factors[cage.id].shape
        groups = [group for group in groups if role in (group.role or "").lower()]
        groups = [group for group in groups if not shape or (group.cage and group.cage.id == shape)]
    if len(groups) == 1:
        return groups[0]
    ports = "; ".join(map(str, host.groups))
    row.error("first_port", f"Pick one group of {host} by its first_port, form_factor or role. It has {ports}.")
    return None


def warn_of_idle_corrections(draft: Draft, after: Catalog) -> None:
    """Names the cells that say what the catalog says already."""
    applied = {correction.iri for corrections in after.corrections.values() for correction in corrections}
    places = {node: draft.place(node, FKB.changedProperty) for node in draft.records["Correction"]}
    changed = {place for node, place in places.items() if str(node) in applied}
    for place in places.values():
        if place not in changed:
            draft.problems.warn(place, "The catalog already says so. This changes nothing.")
