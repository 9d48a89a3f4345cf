"""The user's own word on parts: lab results, and approved and banned lists. Each finds its part and host by name."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from fabrickb.kb.catalog.concepts import Concept
from fabrickb.kb.catalog.hosts import Host
from fabrickb.kb.catalog.names import NameIndex, fold
from fabrickb.kb.catalog.parts import Part
from fabrickb.kb.graph.provenance import OWN, Bibliography, Citation, Provenance
from fabrickb.kb.graph.triples import Triples

PASSED, FAILED, APPROVED, BANNED = "passed", "failed", "approved", "banned"
UNNAMED = "unnamed-third-party"  # the maker of a part that is given without one


@dataclass(frozen=True, eq=False, slots=True)
class OwnResult:
    says: str
    part: str
    host: str | None
    hosts: tuple[Host | Concept, ...]  # what `host` names
    protocol: str | None
    firmware: str | None
    gbps: float | None
    date: str | None
    by: str | None
    note: str | None
    sources: tuple[Citation, ...]

    def covers(self, host: Host | None, protocol: str | None) -> bool:
        named = host is not None and any(named_host in self.hosts for named_host in (host, *host.families))
        return (self.host is None or named) and self.protocol in (None, protocol)


def is_own(provenance: Provenance) -> bool:
    return any(source.rank == OWN for source in provenance.sources)


def is_imported(record: Part | Host | Concept) -> bool:
    return record.id.startswith("own-") and not isinstance(record, Concept) and is_own(record.provenance)


class OwnResults:
    def __init__(
        self, triples: Triples, bibliography: Bibliography, parts: NameIndex[Part], hosts: NameIndex[Host | Concept]
    ) -> None:
        self.all = [
            OwnResult(
                node.texts("ownResult")[0],
                node.texts("partName")[0],
                node.text("hostName"),
                tuple(hosts.get(node.text("hostName") or "")),
                node.text("protocol"),
                node.text("firmware"),
                node.number("gbps"),
                node.text("recordedOn"),
                node.text("recordedBy"),
                node.text("note"),
                bibliography.cited(node),
            )
            for node in triples.of_type("OwnResult")
        ]
        self.has_approved_list = any(result.says == APPROVED for result in self.all)
        self._by_part: dict[str, list[OwnResult]] = defaultdict(list)
        self._by_name: dict[str, list[OwnResult]] = defaultdict(list)
        for result in self.all:
            named = parts_named(parts, result.part)
            # A number that two makers use is banned for both, and passes for neither.
            for part in named if len(named) == 1 or result.says in (FAILED, BANNED) else ():
                self._by_part[part.id].append(result)
            if not named:
                self._by_name[fold(result.part)].append(result)
        self.uncatalogued = NameIndex((results[0].part, results[0].part) for results in self._by_name.values())

    def on_part(self, part: Part) -> list[OwnResult]:
        """A test holds for the length that was tested, or for all if it names them all. A copy inherits failures."""
        found = [result for key in dict.fromkeys((part.id, part.base.id)) for result in self._by_part.get(key, ())]
        if part.in_catalog:
            return found
        doubted = [result for result in self._on_names(part.may_be) if result.says in (FAILED, BANNED)]
        inherited = [result for result in found if result.says == FAILED]
        return list(dict.fromkeys([*inherited, *self._on_names(part.known_as), *doubted]))

    def _on_names(self, names: Iterable[str]) -> list[OwnResult]:
        return [result for key in dict.fromkeys(map(fold, names)) for result in self._by_name.get(key, ())]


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
