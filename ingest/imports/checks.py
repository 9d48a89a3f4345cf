"""Holds an import against the SHACL shapes, and its names against the catalog."""

import re

from rdflib import SKOS, URIRef
from rdflib.term import Node

from fabrickb.ingest.imports.draft import FKB, Draft
from fabrickb.ingest.imports.entries import Place
from fabrickb.kb.base.clock import is_in_future
from fabrickb.kb.base.wording import listing
from fabrickb.kb.catalog.concepts import Concept
from fabrickb.kb.catalog.hosts import Host
from fabrickb.kb.catalog.names import fold
from fabrickb.kb.catalog.own import FAILED, PASSED, is_imported, parts_named
from fabrickb.kb.catalog.parts import Part
from fabrickb.kb.snapshot import Snapshot
from fabrickb.kb.text.entities import Entities
from fabrickb.ontology.namespaces import CONCEPT
from fabrickb.ontology.screening import screened_violations

_FIGURE = re.compile(r"[\d.]+ ?(?:[gt](?:b|be|bps|b/s)?|k?m|w)|\d[\d.]*e\+\d+", re.IGNORECASE)  # "400G", "1.2E+07"
_NOT_ONE_NUMBER = re.compile(r"[*?,;(\[]|\d\S* (?:[/&+]|and|or) \S*\d", re.IGNORECASE)  # "MMA4Z00-*", "AB-1 or AB-2"
_LONGEST_NAME = 100


def check_shapes(draft: Draft, before: Snapshot) -> None:
    def known_types(node: Node) -> list[URIRef]:
        concept = before.triples.get(str(node)) if isinstance(node, URIRef) and node.startswith(CONCEPT) else None
        return [URIRef(kind.iri) for kind in concept.nodes("type")] if concept else []

    for violation in screened_violations(draft.said, known_types):
        draft.problems.error(draft.place(violation.focus, violation.path), violation.reason)


def name_fault(name: str, entities: Entities) -> str | None:
    """Why a text cannot name a record. A word of the trade would change how every description with it is read."""
    concept = entities.concept_named(name)
    if not 2 <= len(fold(name)) <= _LONGEST_NAME:
        return f"A name has 2 to {_LONGEST_NAME} characters."
    if _FIGURE.fullmatch(name):
        return f"{name} is a figure. If a spreadsheet made it one, format the column as text."
    if concept and not concept.id.startswith("own-") and fold(name) in map(fold, (concept.label, *concept.aliases)):
        return f"{name} already means {concept}. Give a number of its own."
    return None


class NameCheck:
    """`before` is the knowledge without the import, and `after` with it."""

    def __init__(self, draft: Draft, before: Snapshot, after: Snapshot) -> None:
        self._draft, self._problems, self._before, self._after = draft, draft.problems, before, after.catalog
        self._seen: dict[tuple[str, str], Node] = {}
        self._ids: dict[str, set[str]] = {}  # of this file's records, by name
        self._aliases: dict[str, list[object]] = {}
        self._superseded = {record.id for record in self._after.superseded}

    def run(self) -> None:
        for kind in ("Part", "Variant", "Host"):
            for node in self._draft.records[kind]:
                self._record(node, is_host=kind == "Host", superseded=str(node).rpartition(":")[2] in self._superseded)
        for node in self._draft.records["Alias"]:
            self._alias(node)
        for node in self._draft.records["OwnResult"]:
            self._result(node)

    def _holders(self, name: str) -> list[Part | Host | Concept]:
        """The records that have a name, and keep it once the import is added."""
        holders: list[Part | Host | Concept] = [
            *self._before.catalog.part_names.get(name),
            *self._before.catalog.host_names.recorded(name),
        ]
        return [holder for holder in holders if holder.id not in self._superseded]

    def _is_a_name(self, name: str, place: Place) -> bool:
        if fault := name_fault(name, self._before.entities):
            self._problems.error(place, fault)
        return fault is None

    def _record(self, node: Node, *, is_host: bool, superseded: bool) -> None:
        draft = self._draft
        model, place = draft.text(node, "model"), draft.place(node, FKB.model)
        maker = draft.text(draft.value(node, FKB.variantOf) or node, "maker").removeprefix(CONCEPT)
        if superseded:
            used = f"The built-in catalog holds {model}, and its record is the one that is used."
            self._problems.warn(place, f"{used} To change it, mark the import as a correction.")
            return
        names = [(model, place)]
        for holder in (node, *draft.values(node, FKB.soldAs)):
            for path in (FKB.orderNumber, SKOS.altLabel):
                names += [(str(name), draft.place(holder, path)) for name in draft.values(holder, path)]
        for name, at in names:
            if self._is_a_name(name, at):
                shared = not is_host and fold(name) == fold(model)  # makers may use one number for their own parts
                self._check_is_free(node, name, at, maker if shared else None)

    def _check_is_free(self, node: Node, name: str, at: Place, maker: str | None) -> None:
        """With a `maker`, the name need only be free among that maker's parts."""
        first = self._seen.setdefault((maker or "", fold(name)), node)
        self._ids.setdefault(fold(name), set()).add(str(node).rpartition(":")[2])
        if first != node:
            row = self._draft.place(first).row
            self._problems.error(at, f"{name} is already in this file{f', in row {row}' if row else ''}.")
        for other in self._holders(name):
            rival = other.maker if isinstance(other, Part) and fold(other.model) == fold(name) else None
            if maker is not None and rival and rival.id != maker:
                self._problems.warn(at, f"{rival} also has a part {name}. Name the maker when you check it.")
            elif isinstance(other, Host) and other.maker and fold(other.model) == fold(name):
                remedy = "Hosts cannot share a name. If yours is another maker's, put that maker's name in its model."
                self._problems.error(at, f"{name} already stands for {other.maker}'s {_whose(other)}. {remedy}")
            else:
                self._problems.error(at, f"{name} already stands for {_whose(other)}.")

    def _alias(self, node: Node) -> None:
        alias, place = self._draft.text(node, "alias"), self._draft.place(node, FKB.alias)
        part, host = self._draft.text(node, "partName"), self._draft.text(node, "hostName")
        index = self._after.part_names if part else self._after.host_names
        meant: list[object] = [
            *(parts_named(self._after.part_names, part) if part else self._after.host_names.get(host))
        ]
        if not meant or index.is_alias(part or host):
            at = self._draft.place(node, FKB.partName if part else FKB.hostName)
            cause = (
                "is itself an alias. Give the maker's number."
                if meant
                else f"is not in the catalog. {_hint(index.suggest(part or host))}"
            )
            self._problems.error(at, f"{part or host} {cause}")
        elif self._is_a_name(alias, place):
            ids = [getattr(record, "id", "") for record in meant]
            others = [holder for holder in self._holders(alias) if holder.id not in ids]
            own = self._ids.get(fold(alias), set()).difference(ids)
            if others:
                self._problems.error(place, f"{alias} already stands for {_whose(others[0])}.")
            elif own or self._aliases.setdefault(fold(alias), meant) != meant:
                self._problems.error(place, f"{alias} stands for something else in this file.")

    def _result(self, node: Node) -> None:
        says = self._draft.text(node, "ownResult")
        self._host_of_result(node, says)
        self._part_of_result(node, says)
        if says == PASSED and is_in_future(day := self._draft.text(node, "recordedOn")):
            place = self._draft.place(node, FKB.recordedOn)
            self._problems.error(place, f"{day} is in the future. Give the day on which the test was made.")

    def _host_of_result(self, node: Node, says: str) -> None:
        draft, catalog = self._draft, self._after
        host, at_host = draft.text(node, "hostName"), draft.place(node, FKB.hostName)
        hosts: list[Host] = []
        for named in catalog.host_names.get(host):
            hosts += [named] if isinstance(named, Host) else catalog.members[named]
        if host and not hosts:
            self._problems.error(at_host, f"{host} is not in the catalog. {_hint(catalog.host_names.suggest(host))}")
        elif says in (PASSED, FAILED) and not host:
            self._problems.error(at_host, "A test needs the host that it was made in.")
        elif says == PASSED and len(hosts) > 1:
            self._problems.error(at_host, f"A pass holds for one model. Name it: {listing(hosts, 'or', 3)}.")
        elif says == PASSED and not draft.text(node, "protocol") and len(hosts[0].protocols) > 1:
            self._problems.error(draft.place(node, FKB.protocol), f"{host} runs both protocols. Say which was tested.")

    def _part_of_result(self, node: Node, says: str) -> None:
        catalog, part, at_part = self._after, self._draft.text(node, "partName"), self._draft.place(node, FKB.partName)
        parts = parts_named(catalog.part_names, part)
        if says == PASSED and len(parts) > 1 and len(self._draft.values(node, FKB.meantPart)) != 1:
            self._problems.error(at_part, f"{listing(one.maker for one in parts)} use this number. Give the maker.")
        elif not parts and _NOT_ONE_NUMBER.search(part):
            advice = (
                "Give each on a row of its own, with remarks under note. A cable's base number covers every length."
            )
            self._problems.error(at_part, f"{part} is not one part number, and would match nothing. {advice}")
        elif not parts and self._is_a_name(part, at_part):
            near = catalog.part_names.suggest(part)
            hint = f" Did you mean {listing(near, 'or')}?" if near else ""
            self._problems.warn(at_part, f"The catalog has no {part}. The entry holds for that name alone.{hint}")


def _whose(record: Part | Host | Concept) -> str:
    if not isinstance(record, Concept) and is_imported(record):
        files = [source.source for source in record.provenance.sources if source.public_url is None]
        return f"{record}, imported from {files[0]}"
    return f"{record} in the catalog"


def _hint(suggestions: list[str]) -> str:
    return f"Did you mean {listing(suggestions, 'or')}?" if suggestions else "Import it first, or in the same file."
