"""What a list's filters and words say of the link: its protocol, rate, fiber and length. Rows are checked on these."""

from dataclasses import dataclass

from fabrickb.kb.base.errors import BadParameter
from fabrickb.kb.base.wording import shorten
from fabrickb.kb.browse.filters import HostFilter, PartFilter
from fabrickb.kb.browse.link_words import read_link_words
from fabrickb.kb.catalog.hosts import Host
from fabrickb.kb.catalog.names import fold
from fabrickb.kb.catalog.parts import FIBER, TRANSCEIVER, Part
from fabrickb.kb.catalog.standards import INFINIBAND, Rate, Reach, grade_rank
from fabrickb.kb.compatibility.engine.cases import Case
from fabrickb.kb.compatibility.engine.links import Judgement
from fabrickb.kb.compatibility.results import CheckRequest, Protocol
from fabrickb.kb.snapshot import Snapshot
from fabrickb.kb.text.figures import read_speed
from fabrickb.kb.text.resolve import HostMatch, PartMatch, resolve_fiber


@dataclass(frozen=True)
class AskedRate:
    """A rate by its name, as NDR, or every rate of one speed, as 400G."""

    gbps: float
    protocol: Protocol | None = None
    label: str | None = None

    def covers(self, rate: Rate) -> bool:
        return rate.gbps == self.gbps and self.protocol in (None, rate.protocol) and self.label in (None, rate.label)

    def is_among_those_of(self, record: Part | Host) -> bool:
        if isinstance(record, Host):
            return any(self.covers(rate) for group in record.groups for rates in group.rates.values() for rate in rates)
        if record.rates or self.label:
            return any(map(self.covers, record.rates))
        return record.optics.gbps == self.gbps and self.protocol in (None, *record.protocols)


class LinkTerms:
    def __init__(self, snapshot: Snapshot, wanted: PartFilter | HostFilter) -> None:
        self._catalog, self._wanted = snapshot.catalog, wanted
        self._rate = _read_rate(snapshot, wanted.rate) if wanted.rate else None
        self._gbps = self._rate.gbps if self._rate else wanted.rate_gbps
        self.words = read_link_words(snapshot, wanted.q, of_parts=isinstance(wanted, PartFilter))
        self.protocol = wanted.protocol or (self._rate.protocol if self._rate else None)
        if self.protocol is None and self.words.protocol:
            self.protocol = "infiniband" if self.words.protocol == INFINIBAND else "ethernet"
        self._fibers = [_read_fiber(snapshot, grade.label) for grade in sorted(self.words.grades, key=grade_rank)]
        self._reach_m = self._length_m = None
        if isinstance(wanted, PartFilter):
            if wanted.fiber:
                self._fibers.insert(0, _read_fiber(snapshot, wanted.fiber))
            self._reach_m = max(wanted.reach_m or wanted.min_reach_m or 0, self.words.longest_m)
            self._length_m = wanted.length_m or wanted.min_length_m
        self._fiber = _most_exact(self._fibers)

    @property
    def is_port_alone(self) -> bool:
        """Whether the terms ask for no more than a protocol."""
        return not (self._gbps or self._wanted.min_rate_gbps or self._fiber or self._reach_m or self._length_m)

    def require_one_protocol(self) -> None:
        if self._rate and self._rate.protocol not in (None, self.protocol):
            raise BadParameter(f"The rate {self._wanted.rate} is of the other protocol. Change one, or leave it out.")

    def admits(self, record: Part | Host) -> bool:
        """Whether a record has the rate, the protocols and the length, and is for the fiber."""
        if self._rate and not self._rate.is_among_those_of(record):
            return False
        if record.kind != FIBER and not self.words.protocols.issubset(record.protocols):
            return False
        if isinstance(record, Host):
            return all(_has_ports(record, count) for count in self.words.port_counts)
        return self._has_the_length(record) and all(self._is_for(record, f.part) for f in self._fibers if f.part)

    def _has_the_length(self, part: Part) -> bool:
        if part.kind == TRANSCEIVER:
            return (part.optics.reach_m or 0) >= self.words.longest_m
        return self.words.allow_length(part.length_m)

    def _is_for(self, part: Part, cord: Part) -> bool:
        optics, grade = part.optics, cord.optics.grade
        if optics.mode is not cord.optics.mode:
            return False
        if grade is None:
            return True
        if part.kind != TRANSCEIVER:
            return part.kind == FIBER and optics.grade is grade
        reach = optics.reach_on(grade)
        return (reach.length_m if reach else 0) >= (self._reach_m or 0)

    def reach_of(self, part: Part) -> Reach | None:
        """A part's reach on the grade of fiber that was asked for, or else its longest."""
        grade = self._fiber.part.optics.grade if self._fiber and self._fiber.part else None
        if grade is None:
            return max(part.optics.reaches, key=lambda reach: reach.length_m, default=None)
        reach = part.optics.reach_on(grade)
        return reach._replace(grade=grade) if reach and reach.grade else reach

    def request(self, part: Part, host: str) -> CheckRequest:
        """A cable has its own fiber, and a length where a transceiver has a reach."""
        fiber = self._fiber.text if self._fiber and not part.is_cable else None
        length_m = (self._length_m if part.is_cable else self._reach_m) or 0
        if part.is_cable and self.words.lengths:
            length_m = part.length_m or 0
        return CheckRequest(
            self._catalog.name_of(part),
            host,
            self.protocol,
            rate_gbps=self._gbps or None,
            fiber=fiber,
            length_m=length_m if length_m > 0 else None,
        )

    def case(self, part: Part, host: HostMatch) -> Case:
        case = Case(self.request(part, host.text), {"module": PartMatch(part.model, part, "number")}, host, None)
        if self._fiber and case.request.fiber:
            case.parts["fiber"] = self._fiber
        return case

    def are_met_by(self, passing: Judgement) -> bool:
        """A check takes a speed alone, so it may pass on other lanes, or as the sum of a plug's two links."""
        if self._rate and not any(map(self._rate.covers, passing.near.rates)):
            return False
        if self._gbps and passing.gbps != self._gbps:
            return False
        return passing.best_gbps >= (self._wanted.min_rate_gbps or 0)


def _most_exact(fibers: list[PartMatch]) -> PartMatch | None:
    """The first fiber that has a grade, or else the first."""
    graded = [fiber for fiber in fibers if fiber.part and fiber.part.optics.grade]
    return next(iter(graded or fibers), None)


def _has_ports(host: Host, count: int) -> bool:
    """Whether the count is that of all its cages, of one group of them, or of a group's ports.

    A switch with two uplinks is not "dual-port".
    """
    cages = [group.count or 0 for group in host.groups]
    ports = [(group.count or 0) * (group.links or 1) for group in host.groups]
    return count > 0 and count in (sum(cages), *cages, *ports) and (count > 2 or sum(cages) <= count)


def _read_rate(snapshot: Snapshot, text: str) -> AskedRate:
    concept = snapshot.entities.concept_named(text)
    name = fold(concept.label if concept else text)
    for rate in snapshot.catalog.standards.rates.values():
        if fold(rate.label) == name:
            return AskedRate(rate.gbps, "infiniband" if rate.protocol == INFINIBAND else "ethernet", rate.label)
    speed = read_speed(text.strip())
    if speed is None or speed.times > 1 or speed.gbps <= 0:
        raise BadParameter(f"No rate is called {shorten(text, 40)!r}. Give a name, as NDR, or a speed, as 400G.")
    return AskedRate(speed.gbps, "ethernet" if speed.ethernet else None)


def _read_fiber(snapshot: Snapshot, text: str) -> PartMatch:
    found = resolve_fiber(snapshot.catalog, text)
    if found.part is None or found.part.kind != FIBER or found.part.optics.mode is None:
        raise BadParameter(f"No fiber is called {shorten(text, 40)!r}. Give smf, mmf, a grade or a part number.")
    return found
