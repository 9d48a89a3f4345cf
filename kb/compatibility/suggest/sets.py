"""Searches the catalog for complete sets of parts that link two hosts."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice
from operator import attrgetter
from typing import NamedTuple

from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.concepts import Concept
from fabrickb.kb.catalog.parts import CABLES, TRANSCEIVER, Part
from fabrickb.kb.compatibility.engine.cases import Case, Cases, protocols
from fabrickb.kb.compatibility.engine.links import Judgement
from fabrickb.kb.compatibility.results import Role
from fabrickb.kb.compatibility.rulebook import CONDITIONAL
from fabrickb.kb.compatibility.rules.fiber import termination
from fabrickb.kb.compatibility.suggest.candidates import CandidateParts, is_doubtful
from fabrickb.kb.compatibility.suggest.fitting import Fitting, optics_match, takes
from fabrickb.kb.text.resolve import HostMatch, PartMatch, resolve_fiber

Passed = tuple[Case, Judgement]
_MEDIA = (*CABLES, TRANSCEIVER)
_REMEMBERED = 50_000  # trials, of about 300 bytes each
_ROUTES = 2048  # pairs of hosts, each with a length, whose best sets are remembered
_PER_SIDE = 2  # transceivers of one standard and reach that are tried in each host
# All of a request but its parts.
_CONDITIONS = attrgetter(
    "host", "far_host", "protocol", "port", "far_port", "firmware", "far_firmware", "rate_gbps", "length_m"
)


class PassingParts(NamedTuple):
    """Parts that pass a check, without the judgement's detail."""

    parts: dict[Role, PartMatch]
    severity: int
    gbps: float | None
    best_gbps: float  # in the fastest member of a family


class SetSearch:
    """Tries catalog parts in a case, and keeps those that pass the full check."""

    def __init__(self, catalog: Catalog, cases: Cases, candidates: CandidateParts, fitting: Fitting) -> None:
        self.catalog, self.cases, self.candidates, self.fitting = catalog, cases, candidates, fitting
        self.named: Callable[[Part], PartMatch] = lru_cache(4096)(self._named)
        self.sized: Callable[[Part, float | None], Part | None] = lru_cache(4096)(Part.at_least)
        self._all_take = lru_cache(4096)(_all_take)
        self._remembered: dict[object, tuple[int, float | None, float]] = {}
        self._best_sets: dict[object, list[dict[Role, PartMatch]]] = {}
        self._cords_for = lru_cache(256)(self._cords_by_maker)

    def _named(self, part: Part) -> PartMatch:
        """A catalog part, as if a request had named it by its number."""
        return PartMatch(self.catalog.name_of(part), part, "number")

    def passing(self, case: Case, parts: dict[Role, PartMatch]) -> Passed | None:
        """The case with these parts in place of its own, if it then passes."""
        changed = Case(case.request, parts, case.host, case.far_host)
        judgement = self.cases.judge(changed)
        return (changed, judgement) if judgement.severity <= CONDITIONAL else None

    def passing_parts(self, case: Case, parts: dict[Role, PartMatch]) -> PassingParts | None:
        """As `passing`, but remembered: the same few parts are tried for every wrong part in a host."""
        key = _CONDITIONS(case.request)
        for role, found in parts.items():
            key += (role, found.text, found.part and found.part.readout)
        known = self._remembered.get(key)
        if known is None:
            if len(self._remembered) > _REMEMBERED:
                self._remembered = {}
            judgement = self.cases.judge(Case(case.request, parts, case.host, case.far_host))
            known = self._remembered[key] = judgement.severity, judgement.gbps, judgement.best_gbps
        return PassingParts(parts, *known) if known[0] <= CONDITIONAL else None

    def sets(self, bare: Case, fewest: int | None = None) -> list[Passed]:
        """The sets that pass between the case's hosts, best first. With `fewest`, only so many of optics are sought."""
        found: dict[tuple[str, ...], Passed] = {}
        for protocol in protocols(bare):
            under = replace(bare, request=replace(bare.request, protocol=protocol))  # type: ignore[arg-type]
            for passed in (
                *self._cables(under, protocol),
                *islice(filter(None, self._optics(under, protocol)), fewest),
            ):
                if passed and passed[1].gbps:
                    found.setdefault(tuple(named.text for named in passed[0].parts.values()), passed)
        return sorted(found.values(), key=self._rank)

    def to_buy(self, bare: Case, fewest: int | None = None) -> list[Passed]:
        """The sets in a buyer's order. At one speed a cage: on sale, then compatible, then the faster links."""
        return sorted(self.sets(bare, fewest), key=_buying_order)

    def best_sets(self, bare: Case, most: int) -> list[dict[Role, PartMatch]]:
        """The parts of the first few sets to buy. They are remembered, being the same for every wrong part."""
        key = (*_CONDITIONS(bare.request), most)
        known = self._best_sets.get(key)
        if known is None:
            if len(self._best_sets) > _ROUTES:
                self._best_sets = {}
            known = self._best_sets[key] = [case.parts for case, _ in self.to_buy(bare, fewest=most)[:most]]
        return known

    def cords(self, modules: list[Part], length_m: float | None, among: list[Part]) -> Iterator[PartMatch]:
        """The shortest length of each grade of each cord that suits the modules; then a description of one to order."""
        for cord in among:
            if self._all_take(tuple(modules), cord):
                by_grade: dict[object, Part] = {}
                for length in cord.variants or (cord,):
                    if (length.length_m or 0) >= (length_m or 0):
                        by_grade.setdefault(length.optics.grade, length)
                yield from map(self.named, by_grade.values())
        if description := _cord_description(modules):
            yield resolve_fiber(self.catalog, f"{description} cable, {length_m:g} m" if length_m else description)

    def _cables(self, bare: Case, protocol: str) -> Iterator[Passed | None]:
        fits, far_fits = self.fitting.test(bare.host, protocol), self.fitting.test(bare.far_host, protocol)
        for cable in self.candidates.cables:
            if fits(cable) and far_fits(cable) and (sized := self.sized(cable, bare.request.length_m)):
                yield self.passing(bare, {"module": self.named(sized)})

    def _optics(self, bare: Case, protocol: str) -> Iterator[Passed | None]:
        length_m = bare.request.length_m
        fars = self._transceivers(bare.far_host, protocol, length_m)
        for near in self._transceivers(bare.host, protocol, length_m) if fars else ():
            for far in (part for part in fars if optics_match(near, part)):
                modules: dict[Role, PartMatch] = {"module": self.named(near), "far_module": self.named(far)}
                among = self._cords_for(near.maker, far.maker)
                cords = chain(self.cords([near, far], length_m, among), self._breakout([near, far], length_m))
                tries = (self.passing(bare, modules | {"fiber": cord}) for cord in cords)
                yield next(filter(None, tries), None)

    def _cords_by_maker(self, *makers: Concept | None) -> list[Part]:
        """The fibers, straight ones first, and among those the modules' makers' own."""
        return sorted(self.candidates.fibers, key=lambda cord: (cord.optics.legs, cord.maker not in makers))

    def _breakout(self, modules: list[Part], length_m: float | None) -> Iterator[PartMatch]:
        """A description of the cord that leads each lane of a parallel optic to a single-lane one."""
        leg, head = sorted((module.optics for module in modules), key=lambda optics: optics.lanes or 0)
        if head.multiplexing == "parallel" and leg.multiplexing == "single" and head.connector and leg.connector:
            ends = termination(head.connector, head.polish), termination(leg.connector, leg.polish)
            words = f"{head.mode} {ends[0]} to {head.lanes}x {ends[1]} breakout fiber"
            yield resolve_fiber(self.catalog, f"{words} cable, {length_m:g} m" if length_m else words)

    def _transceivers(self, host: HostMatch | None, protocol: str, length_m: float | None) -> list[Part]:
        """A few of each kind that fit and reach, the host maker's own first."""
        fits, makers = self.fitting.test(host, protocol), {member.maker for member in host.hosts} if host else set()
        among = self.candidates.transceivers_for(frozenset(makers))
        parts = [part for part in among if fits(part) and (part.optics.reach_m or 0) >= (length_m or 0)]
        kept: dict[object, list[Part]] = {}
        for part in sorted(
            parts, key=lambda part: (-(part.optics.gbps or 0), part.maker not in makers, part.coded_for not in makers)
        ):
            kept.setdefault((part.optics.standard, part.optics.reach_m, part.plug), []).append(part)
        return [part for alike in kept.values() for part in alike[:_PER_SIDE]]

    def _rank(self, passed: Passed) -> tuple[object, ...]:
        """A sort key for sets: main ports, speed and simplicity first, then how well the parts are attested."""
        case, judgement = passed
        parts = [found.part for found in case.parts.values() if found.part]
        ends = [end for end in (judgement.near, judgement.far) if end]
        module = parts[0]
        return (
            _side_ports(judgement),
            -judgement.best_gbps,
            not all(part.orderable for part in parts),
            _MEDIA.index(module.kind or TRANSCEIVER),
            judgement.severity,
            sum(map(is_doubtful, parts)),
            sum(end.host is not None and end.part.maker is not end.host.maker for end in ends),
            sum(end.support != "listed" for end in ends),
            module.optics.mode is not None and module.optics.mode.notation != "mmf",
            sum(part.withdrawn for part in parts),
            parts[-1].length_m or 0,
            sum(part.optics.reach_m or 0 for part in parts),
            self.cases.links.distance(judgement),
            [self.candidates.standing(part) for part in parts],
        )


def _all_take(modules: tuple[Part, ...], cord: Part) -> bool:
    return all(takes(module, cord) for module in modules)


def _cord_description(modules: list[Part]) -> str | None:
    """A straight fiber for these transceivers in words, as "OM4 MPO-12/APC fiber"; None if they need unlike ends."""
    first, optics = modules[0], modules[0].optics
    alike = all(module.optics.connector is optics.connector and optics_match(module, first) for module in modules)
    polishes = {module.optics.polish for module in modules} - {None}
    if not optics.connector or not alike or len(polishes) > 1:
        return None
    grade = max(optics.reaches, key=lambda reach: reach.length_m).grade if optics.reaches else None
    return f"{grade or optics.mode} {termination(optics.connector, next(iter(polishes), None))} fiber"


def _side_ports(judgement: Judgement) -> int:
    """The ends that are not in a server's first ports, which are those of its compute fabric."""
    ends = [end for end in (judgement.near, judgement.far) if end]
    return sum(bool(end.host and end.group and end.group.role and end.group is not end.host.groups[0]) for end in ends)


def _buying_order(passed: Passed) -> tuple[float, ...]:
    case, judgement = passed
    ends = [end for end in (judgement.near, judgement.far) if end]
    makers = {end.host.maker for end in ends if end.host}
    withdrawn = any(found.part.withdrawn for found in case.parts.values() if found.part)
    foreign = sum(end.part.maker not in makers and end.support != "listed" for end in ends)
    cage_gbps = judgement.best_gbps * min(end.links for end in ends)
    has_condition = any(end.part.condition for end in ends)
    return (
        _side_ports(judgement),
        -cage_gbps,
        withdrawn,
        judgement.severity,
        -judgement.best_gbps,
        -judgement.fastest_members,
        foreign,
        has_condition,
    )
