"""Adds the records of a file that is not the user's own work. One with a fault is reported and left out."""

from collections.abc import Mapping

from rdflib import URIRef

from fabrickb.ingest.imports.cells import Row
from fabrickb.ingest.imports.checks import name_fault
from fabrickb.ingest.imports.columns import COLUMNS
from fabrickb.ingest.imports.draft import FKB, Draft
from fabrickb.ingest.imports.entries import Entry, Problems
from fabrickb.ingest.imports.hosts import add_host
from fabrickb.ingest.imports.parts import add_part
from fabrickb.kb.catalog.concepts import Concept
from fabrickb.kb.catalog.names import fold
from fabrickb.kb.text.entities import Entities


class Sifter:
    def __init__(self, draft: Draft, defaults: Mapping[str, str]) -> None:
        self._draft, self._defaults, self._catalog = draft, defaults, draft.words.catalog
        self._entities = Entities(self._catalog)
        self._taken: set[str] = set()  # the names of the records that were added, folded

    def add(self, entries: list[Entry], level: URIRef | None = None) -> bool:
        """Adds one part, or the rows of one host, and says whether it did.

        `level` is for a record from a maker's table. It grades the evidence, and the gaps are then not warned of.
        """
        first = entries[0]
        name = first.cells.get("part") or first.cells.get("host") or ""
        trial = Draft(self._draft.id, self._draft.name, self._draft.words, Problems())
        self._write(trial, entries, trial.problems)
        faults = [error.message for error in trial.problems.errors]
        if fault := self._fault_of_name(name, first.cells.get("maker")) or "".join(faults[:1]):
            self._draft.problems.warn(first.place, f"{name or 'A record'} was left out. {fault}")
            return False
        self._taken.add(fold(name))
        numbers = Row(first, {}, trial.words, trial.problems).items("order_number")
        numbers = self.free_names(numbers)
        for entry in entries:
            entry.cells["order_number"] = ", ".join(numbers)
        self._write(self._draft, entries, trial.problems if level else self._draft.problems)
        if level:
            record = self._draft.records["Part" if first.table == "parts" else "Host"][-1]
            for evidence in self._draft.values(record, FKB.evidence):
                self._draft.replace(evidence, FKB.level, level)
        return True

    def free_names(self, names: list[str]) -> list[str]:
        """Those of a record's further names that mean nothing else. They are taken from now on."""
        free = [name for name in names if not self._fault_of_name(name, None)]
        self._taken.update(map(fold, free))
        return free

    def _write(self, draft: Draft, entries: list[Entry], problems: Problems) -> None:
        table = entries[0].table
        defaults = {name: value for name, value in self._defaults.items() if name in COLUMNS[table]}
        rows = [Row(entry, defaults, draft.words, problems) for entry in entries]
        if table == "parts":
            add_part(draft, rows[0])
        else:
            add_host(draft, rows)

    def _fault_of_name(self, name: str, maker: str | None) -> str | None:
        """Two makers may use one number for their own parts, and a generated host gives way."""
        if fold(name) in self._taken:
            return "An earlier record of this file has the same name."
        if any(isinstance(host, Concept) or not host.generated for host in self._catalog.host_names.recorded(name)):
            return "The catalog holds a host of this name, and its record is the one that is used."
        for part in self._catalog.part_names.get(name):
            if maker is None or fold(part.model) != fold(name) or part.maker is self._draft.known_maker(maker):
                return f"It already stands for {part} in the catalog."
        return name_fault(name, self._entities)
