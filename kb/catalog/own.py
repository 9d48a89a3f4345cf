"""The user's own word on parts: lab results, and approved and banned lists. Each stays with its part and host."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from fabrickb.kb.catalog.concepts import Concept
from fabrickb.kb.catalog.hosts import Host
from fabrickb.kb.catalog.names import NameIndex, fold
from fabrickb.kb.catalog.parts import Part
from fabrickb.kb.catalog.pins import PinIndex, pins_of
from fabrickb.kb.graph.provenance import OWN, Bibliography, Citation, Provenance
from fabrickb.kb.graph.triples import Triples

PASSED, FAILED, APPROVED, BANNED = "passed", "failed", "approved", "banned"
UNNAMED = "unnamed-third-party"  # the maker of a part that is given without one


@dataclass(frozen=True, eq=False, slots=True)
class OwnResult:
    says: str
    part: str
    host: str | None
    hosts: tuple[Host | Concept, ...]  # those that it holds for
    protocol: str | None
    firmware: str | None
    gbps: float | None
    date: str | None
    by: str | None
    note: str | None
    sources: tuple[Citation, ...]
    parts: tuple[Part, ...]  # those that it is of
    meant_parts: tuple[str, ...]  # the pins of what `part` meant when it was imported
    meant_hosts: tuple[str, ...]

    @property
    def is_against(self) -> bool:
        return self.says in (FAILED, BANNED)

    def __str__(self) -> str:
        """As in "MMA4Z00-NS: failed in QM9700, on 2026-03-01 (lab.csv)"."""
        terms = [f"{self.says} in {self.host}" if self.host else self.says, self.protocol]
        terms += [self.firmware and f"firmware {self.firmware}", self.date and f"on {self.date}"]
        return f"{self.part}: {', '.join(filter(None, terms))} ({', '.join(source.source for source in self.sources)})"

    def covers(self, host: Host | None, protocol: str | None) -> bool:
        named = host is not None and any(named_host in self.hosts for named_host in (host, *host.families))
        return (self.host is None or named) and self.protocol in (None, protocol)


def is_own(provenance: Provenance) -> bool:
    return any(source.rank == OWN for source in provenance.sources)


def is_imported(record: Part | Host | Concept) -> bool:
    return record.id.startswith("own-") and not isinstance(record, Concept) and is_own(record.provenance)


class OwnResults:
    def __init__(
        self,
        triples: Triples,
        bibliography: Bibliography,
        parts: NameIndex[Part],
        hosts: NameIndex[Host | Concept],
        superseded: Mapping[Part | Host, Part | Host],
    ) -> None:
        pinned_parts, pinned_hosts = _pin_indexes(parts, hosts, superseded)
        self.all: list[OwnResult] = []
        for node in triples.of_type("OwnResult"):
            part, host = node.texts("partName")[0], node.text("hostName")
            meant_parts, meant_hosts = tuple(node.texts("meantPart")), tuple(node.texts("meantHost"))
            result = OwnResult(
                node.texts("ownResult")[0],
                part,
                host,
                tuple(pinned_hosts.get(meant_hosts) if meant_hosts else hosts.get(host or "")),
                node.text("protocol"),
                node.text("firmware"),
                node.number("gbps"),
                node.text("recordedOn"),
                node.text("recordedBy"),
                node.text("note"),
                bibliography.cited(node),
                tuple(pinned_parts.get(meant_parts) if meant_parts else parts_named(parts, part)),
                meant_parts,
                meant_hosts,
            )
            self.all.append(result)
        self.has_approved_list = any(result.says == APPROVED for result in self.all)
        self._by_part: dict[str, list[OwnResult]] = defaultdict(list)
        self._by_name: dict[str, list[OwnResult]] = defaultdict(list)
        self._by_series: dict[str, list[Part]] = defaultdict(list)
        self.uncatalogued = NameIndex[str](())
        # Under its number, the maker and the whole name of each banned or failed part that the catalog lacks
        self.makers_ruled_out = NameIndex[tuple[str, str]](())
        for result in self.all:
            self._index(result, parts)

    def _index(self, result: OwnResult, parts: NameIndex[Part]) -> None:
        """A number that two makers used is banned for both, and passes for neither."""
        is_against = result.is_against
        if not is_against and max(len(result.parts), len(result.meant_parts)) > 1:
            return
        for part in result.parts:
            self._by_part[part.id].append(result)
            if is_against and part.variant_of and part not in self._by_series[part.base.id]:
                self._by_series[part.base.id].append(part)
        self._index_by_name(result, parts)

    def _index_by_name(self, result: OwnResult, parts: NameIndex[Part]) -> None:
        is_against, found = result.is_against, pins_of(result.parts)
        is_whole = len(result.parts) >= len(result.meant_parts)
        names = [] if is_whole else [pin for pin in result.meant_parts if pin not in found]
        if (is_against or not result.meant_parts) and not parts_named(parts, result.part):
            names.append(result.part)
        for name in names:
            if fold(name) not in self._by_name:
                self.uncatalogued.add([(name, name)])
            self._by_name[fold(name)].append(result)
            words = name.split() if is_against else []
            for count in range(1, len(words)):
                self.makers_ruled_out.add([(" ".join(words[count:]), (" ".join(words[:count]), name))])

    def on_part(self, part: Part) -> list[OwnResult]:
        """A test holds for the length that was tested, or for all if it names them all. A copy inherits failures."""
        found = [result for key in dict.fromkeys((part.id, part.base.id)) for result in self._by_part.get(key, ())]
        if part.variant_of and part.variant_of.id == part.id:  # it may be a recorded length, mistyped
            for length in self.doubted_lengths(part):
                if length.length_m == part.length_m:
                    found += [result for result in self._by_part[length.id] if result.is_against]
        if part.in_catalog:
            return found
        doubted = [result for result in self._on_names(part.may_be) if result.is_against]
        inherited = [result for result in found if result.says == FAILED]
        return list(dict.fromkeys([*inherited, *self._on_names(part.known_as), *doubted]))

    def speaks_against(self, part: Part) -> bool:
        return any(result.is_against for result in self.on_part(part))

    def doubted_lengths(self, part: Part) -> list[Part]:
        """The lengths of a series that have a ban or a failure of their own. A recorded length has none beneath it."""
        return self._by_series.get(part.id, [])

    def _on_names(self, names: Iterable[str]) -> list[OwnResult]:
        return [result for key in dict.fromkeys(map(fold, names)) for result in self._by_name.get(key, ())]


def _pin_indexes(
    parts: NameIndex[Part], hosts: NameIndex[Host | Concept], superseded: Mapping[Part | Host, Part | Host]
) -> tuple[PinIndex[Part], PinIndex[Host | Concept]]:
    """A result follows a record to the one that is used in its place, but not to another maker's imported host."""
    later_parts, later_hosts = dict[Part, Part](), dict[Host | Concept, Host | Concept]()
    for old, new in superseded.items():
        if isinstance(old, Part) and isinstance(new, Part):
            later_parts[old] = new
        elif isinstance(old, Host) and isinstance(new, Host) and (old.maker is new.maker or not is_imported(new)):
            later_hosts[old] = new
    return PinIndex(parts, later_parts), PinIndex(hosts, later_hosts)


def parts_named(parts: NameIndex[Part], name: str) -> list[Part]:
    """The parts that a number, or a maker's name and a number such as "NVIDIA MMA4Z00-NS", stands for."""
    words = name.split()
    made = (
        part
        for count in range(1, len(words))
        for part in parts.get("".join(words[count:]))
        if part.maker and fold("".join(words[:count])) in map(fold, (part.maker.label, *part.maker.aliases))
    )
    return parts.get(name) or list(made)
