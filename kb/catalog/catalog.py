"""Every part and host, with the indexes that find them by name."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from fabrickb.kb.catalog.codes import Codes
from fabrickb.kb.catalog.concepts import Concept
from fabrickb.kb.catalog.corrections import read_corrections
from fabrickb.kb.catalog.host_names import HostNames, read_host_numberings
from fabrickb.kb.catalog.hosts import Host
from fabrickb.kb.catalog.names import fold
from fabrickb.kb.catalog.numberings import Numbering, read_numberings
from fabrickb.kb.catalog.own import OwnResults, is_imported, parts_named
from fabrickb.kb.catalog.parts import Part
from fabrickb.kb.catalog.precedence import names_of
from fabrickb.kb.catalog.record_sets import RecordSet, records_in_use
from fabrickb.kb.catalog.standards import Standards
from fabrickb.kb.catalog.statements import Statements, Subjects
from fabrickb.kb.graph.provenance import Backing, Bibliography, Citation, Evidence, Level, Provenance
from fabrickb.kb.graph.triples import Triples
from fabrickb.ontology.namespaces import SOURCE

# The "xxx" of "MCP7Y00-Nxxx", or the "xxxEyy" of a length with a gauge
_LENGTH_CODE = re.compile(r"x+(?:[A-Z]?yy?z?)?")
STEM = 6  # the characters that a numbering pattern and its numbers must share


class Catalog:
    def __init__(
        self, triples: Triples, standards: Standards, bibliography: Bibliography, sets: Sequence[RecordSet]
    ) -> None:
        self.triples, self.bibliography, self.record_sets = triples, bibliography, sets
        self.standards, self.concepts = standards, standards.concepts
        self.parts, self.hosts, self.superseded, self.part_names = records_in_use(sets)
        self.corrections = read_corrections(triples, bibliography, self.hosts)
        self.members: dict[Concept, list[Host]] = defaultdict(list)
        self.other_builds: dict[str, list[Host]] = {}  # by the id of the server
        for host in self.hosts.values():
            for family in host.families:
                self.members[family].append(host)
            if host.build_of:
                self.other_builds.setdefault(host.build_of, []).append(host)
        self.host_names = HostNames(self._host_names(), self.hosts, read_host_numberings(triples, bibliography))
        self._add_own_names()
        successors = {old.id: new.id for old, new in self.superseded.items()}
        self.statements = Statements(triples, bibliography, Subjects(self.part_names, self.host_names, successors))
        self.own = OwnResults(triples, bibliography, self.part_names, self.host_names, self.superseded)
        self.as_described = _as_given("description", self._source("request"))
        self.as_read = _as_given("device", self._source("device-output"))

    def name_of(self, part: Part) -> str:
        """A part's model, after its maker if another maker uses the same number."""
        return f"{part.maker} {part.model}" if len(self.part_names.get(part.model)) > 1 else part.model

    def builds_meant_by(self, host: Host) -> tuple[Host, ...]:
        """The host, and the other builds that its name alone may mean."""
        if host.is_usual_build:
            return (host,)
        return (host, *self.other_builds.get(host.id, ()))

    @cached_property
    def makers(self) -> list[Concept]:
        """The organisations that make, rebadge or copy hardware."""
        records: list[Part | Host] = [*self.parts.values(), *self.hosts.values()]
        makers = {record.maker for record in records} | {sold.maker for record in records for sold in record.rebadges}
        makers.update(self.standards.concept(node, "maker") for node in self.triples.of_type("Numbering"))
        sellers = {"copy_suffix", "number_prefix", "sells_copies"}
        return [concept for concept in self.concepts.values() if concept in makers or concept.values.keys() & sellers]

    @cached_property
    def resellers(self) -> set[Concept]:
        """The server makers that sell other makers' own parts."""
        records: list[Part | Host] = [*self.parts.values(), *self.hosts.values()]
        rebadging = {sold.maker for record in records for sold in record.rebadges}
        return rebadging | {maker for maker in self.makers if "number_prefix" in maker.values}

    @cached_property
    def codes(self) -> Codes:
        return Codes(self.triples, self.bibliography)

    @cached_property
    def numberings(self) -> dict[str, Numbering]:
        """The codes of each maker's part numbers."""
        return read_numberings(self.triples, self.standards, self.bibliography)

    @cached_property
    def numbering(self) -> dict[str, list[tuple[re.Pattern[str], Part]]]:
        """The patterns, such as MCP7Y00-Nxxx, that cables are numbered by, under their first characters."""
        patterns = defaultdict(list)
        for part in self.parts.values():
            if part.variant_of is None and not part.orderable and len(pieces := _LENGTH_CODE.split(part.model)) > 1:
                pattern = "([0-9][0-9A-Z.]{0,7})".join(re.escape(fold(piece)) for piece in pieces)
                patterns[fold(part.model)[:STEM]].append((re.compile(pattern), part))
        return dict(patterns)

    def _source(self, id: str) -> Citation:
        return self.bibliography.citation(self.triples.named()[SOURCE + id])

    def _add_own_names(self) -> None:
        """An alias stands for a record's own name, never for another alias, so the order of imports does not matter."""
        self.part_names.mark_own(is_imported)
        self.host_names.mark_own(is_imported)
        aliases = [(node.texts("alias")[0], node) for node in self.triples.of_type("Alias")]
        parts = [(alias, parts_named(self.part_names, node.text("partName") or "")) for alias, node in aliases]
        hosts = [(alias, self.host_names.get(node.text("hostName") or "")) for alias, node in aliases]
        self.part_names.add_own(parts)
        self.host_names.add_own(hosts)

    def _host_names(self) -> Iterator[tuple[str, Host | Concept]]:
        for host in self.hosts.values():
            stems = [number.split("-")[0] for number in host.order_numbers]
            for name in (*names_of(host), *(stem for stem in stems if fold(stem).endswith(fold(host.model)))):
                yield name, host
        for family in self.members:
            for name in (family.label, *family.aliases):
                yield name, family


def _as_given(name: str, source: Citation) -> Provenance:
    return Provenance((Evidence(Backing(Level(0, name, trusted=True), (source,)), (), None),))
