"""Finds the smallest changes that make a failed check pass. Each has passed the same check."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, filterfalse, islice

from fabrickb.kb.catalog.parts import FIBER, TRANSCEIVER, Part, Plug
from fabrickb.kb.catalog.standards import Standards
from fabrickb.kb.compatibility.engine.cases import Case
from fabrickb.kb.compatibility.engine.links import Judgement
from fabrickb.kb.compatibility.results import VERDICTS, Alternative, Change, Role
from fabrickb.kb.compatibility.rulebook import CONDITIONAL, UNKNOWN
from fabrickb.kb.compatibility.rules.rate import plug_rates
from fabrickb.kb.compatibility.rules.subjects import End
from fabrickb.kb.compatibility.suggest.candidates import Makers, is_doubtful
from fabrickb.kb.compatibility.suggest.fitting import optics_match, takes
from fabrickb.kb.compatibility.suggest.sets import PassingParts, SetSearch
from fabrickb.kb.text.resolve import HostMatch, PartMatch

Parts = dict[Role, PartMatch]
MOST = 3
_TRIES = 8  # full checks spent on each kind of change
_MODULES: tuple[Role, ...] = ("module", "far_module")
_FIBERS: tuple[Role, ...] = ("fiber", "second_fiber")


class Alternatives:
    """Finds parts to offer in place of those of a failed check."""

    def __init__(self, search: SetSearch) -> None:
        self._search = search

    def find(self, case: Case, judgement: Judgement) -> list[Alternative]:
        """Changes of one part; else of several; else whole new sets. One that slows the link is a last resort."""
        module = case.parts["module"].part
        if (
            case.unresolved()
            or module is None
            or (judgement.severity == UNKNOWN and not (module.plug and module.plug.form_factor))
        ):
            return []
        options = _Changes(self._search, case, judgement)
        slower: list[PassingParts] = []
        for changes in (options.single_changes, options.joint_changes):
            found: list[PassingParts] = []
            for parts in islice(changes(), _TRIES):
                if passed := self._search.passing_parts(case, parts):
                    (found if passed.best_gbps >= options.wanted_gbps else slower).append(passed)
                    if len(found) == MOST:
                        break
            if found:
                return [_alternative(case, passed) for passed in _worth_offering(found)]
        others = sorted([*options.new_sets(), *slower], key=lambda passed: -passed.best_gbps)
        return [_alternative(case, passed) for passed in others[:MOST] if passed.best_gbps == others[0].best_gbps]


def _worth_offering(found: list[PassingParts]) -> list[PassingParts]:
    """One length of each cable, and no doubtful part beside a well-attested one."""
    kept: dict[tuple[object, ...], PassingParts] = {}
    for passed in found:
        parts = [named.part.base for named in passed.parts.values() if named.part]
        if not kept or not any(part.in_catalog and is_doubtful(part) for part in parts):
            kept.setdefault(tuple(parts), passed)
    return list(kept.values())


def _alternative(case: Case, passed: PassingParts) -> Alternative:
    changes = [
        Change(found.text, next(iter(found.part.order_numbers), None), role, found.part.catalog_id)
        for role, found in passed.parts.items()
        if found.part and (role not in case.parts or found.part is not case.parts[role].part)
    ]
    dropped = [Change(None, None, role) for role in case.parts if role not in passed.parts]
    module = passed.parts["module"]
    first = changes.pop(0) if changes else Change(module.text, None, "module", module.part and module.part.catalog_id)
    verdict, others = VERDICTS[passed.severity], changes + dropped
    return Alternative(
        first.part or "", first.order_number, first.role, verdict, passed.best_gbps, others, first.part_id
    )


def _narrowed_host(named: HostMatch | None, end: End | None) -> HostMatch | None:
    """The host, narrowed to the ports that the plug goes in. A DGX's storage ports are not its compute ports."""
    if named and len(named.hosts) == 1 and end and end.seated and end.group and len(named.hosts[0].groups) > 1:
        return replace(named, groups=frozenset([end.group]))
    return named


def _length_needed(case: Case) -> float | None:
    """The run that was given, or else the fiber's length; and never less than a cable that is replaced."""
    fiber = case.parts.get("fiber")
    lengths = [case.request.length_m or (fiber.length_m if fiber else None)]
    lengths += [found.length_m for role, found in case.parts.items() if role in _MODULES]
    return max(filter(None, lengths), default=None)


def _top_speed(part: Part, protocol: str, standards: Standards) -> float:
    """Where the plug's lanes are not known, the optic still shows the speed."""
    rates = plug_rates(part, part.plug or Plug(), protocol, standards)
    return max([rate.gbps for rate in rates]) if rates else part.optics.gbps or 0


def _fastest_port(named: HostMatch, protocol: str) -> float:
    fastest = 0.0
    for host in named.hosts:
        for group in host.groups:
            if rates := group.rates.get(protocol):
                fastest = max(fastest, rates[0].gbps)
    return fastest


def _is_a_splitter(cable: Part) -> bool:
    return cable.far_plug is not None and cable.far_plug.legs > 1


def _needs_another_cage(part: Part, present: Part) -> bool:
    """With no host named, only the module that is there shows what its cage takes."""
    if not (part.plug and present.plug and present.plug.lanes):
        return False
    return (part.plug.lanes or 0) > present.plug.lanes or part.plug.form_factor is not present.plug.form_factor


def _makers(*hosts: HostMatch | None) -> Makers:
    return frozenset([host.maker for named in hosts if named for host in named.hosts])


class _Changes:
    """The changes of parts that are worth trying on one failed case, the likeliest first."""

    def __init__(self, search: SetSearch, case: Case, judgement: Judgement) -> None:
        self._search, self._case, self._protocol = search, case, judgement.protocol
        self._parts = {role: found.part for role, found in case.parts.items() if found.part}
        self._hosts = {
            "module": _narrowed_host(case.host, judgement.near),
            "far_module": _narrowed_host(case.far_host, judgement.far),
        }
        ends = zip(_MODULES, (judgement.near, judgement.far), strict=True)
        self._failing = [role for role, end in ends if end and end.severity > CONDITIONAL]
        self._run_m = _length_needed(case)
        self.wanted_gbps = self._intended_speed()

    def _intended_speed(self) -> float:
        """The speed that the link was meant to have: the least of what its modules and its hosts can do."""
        if self._case.request.rate_gbps:
            return 0  # the check itself holds every alternative to it
        standards, fiber = self._search.catalog.standards, self._parts.get("fiber")
        speeds = [_top_speed(part, self._protocol, standards) for role in _MODULES if (part := self._parts.get(role))]
        if fiber and fiber.optics.legs > 1:
            speeds.append(max(speeds) / fiber.optics.legs)
        speeds += [_fastest_port(host, self._protocol) for host in self._hosts.values() if host]
        return min(filter(None, speeds), default=0)

    def single_changes(self) -> Iterator[Parts]:
        """Changes of one part: the cable; or else a fiber, then a transceiver."""
        parts, module = self._case.parts, self._parts["module"]
        if not module.is_cable:
            yield from self._other_fibers()
            yield from self._other_module("module", "far_module")
            yield from self._other_module("far_module", "module")
            return
        if len(parts) > 1:
            yield {"module": parts["module"]}
        for cable in self._cables(module):
            yield {"module": self._search.named(cable)}

    def _other_fibers(self) -> Iterator[Parts]:
        parts = self._case.parts
        modules = [self._parts[role] for role in _MODULES if role in parts]
        if self._failing or not optics_match(modules[0], modules[-1]):
            return
        for role in reversed(_FIBERS):
            if role in parts:
                for cord in islice(self._cords(role, modules), 2):
                    yield parts | {role: cord}

    def _other_module(self, role: Role, other_role: Role) -> Iterator[Parts]:
        parts = self._case.parts
        if role not in parts or self._failing not in ([], [role]):
            return
        facing, fiber = self._parts.get(other_role), self._parts.get("fiber")
        suitable = (
            part
            for part in self._modules(role)
            if (facing is None or optics_match(part, facing)) and (fiber is None or takes(part, fiber))
        )
        twins = self._as_other_end(role, facing)
        others = islice(suitable, _TRIES if self._failing else MOST)
        for part in chain(twins, filterfalse(twins.__contains__, others)):
            yield parts | {role: self._search.named(part)}

    def _as_other_end(self, role: Role, facing: Part | None) -> list[Part]:
        """Where two optics suit their ports but not each other, a second one of either is the smallest change."""
        if self._failing or facing is None or not facing.orderable or facing.kind != TRANSCEIVER:
            return []
        differs = facing.optics.standard is not self._parts[role].optics.standard
        return [facing] if differs and self._search.fitting.test(self._hosts[role], self._protocol)(facing) else []

    def joint_changes(self) -> Iterable[Parts]:
        """Changes to several parts of an optical link, the likeliest first."""
        present = self._case.parts
        if len(present) < 2 or self._parts["module"].is_cable:
            return []
        choices = {role: self._module_choices(role) for role in _MODULES if role in present}
        options = []
        for near in choices["module"]:
            for far in [part for part in choices.get("far_module", [near]) if optics_match(near, part)][:2]:
                parts = {
                    role: self._kept_or_named(role, part) for role, part in zip(choices, (near, far), strict=False)
                }
                cords = {role: self._cord_for(role, [near, far]) for role in _FIBERS if role in present}
                if all(cords.values()):
                    options.append(parts | {role: cord for role, cord in cords.items() if cord})
            if len(options) >= 2 * _TRIES:
                break

        return sorted((parts for parts in options if len(self._changed(parts)) > 1), key=self._cost)

    def _changed(self, parts: Parts) -> dict[Role, Part]:
        present = self._case.parts
        return {role: found.part for role, found in parts.items() if found.part and found is not present[role]}

    def _cost(self, parts: Parts) -> tuple[int, bool, int]:
        """A sort key: the hosts' makers' own modules first, then parts with a number, then the fewest changes."""
        changed = self._changed(parts)
        foreign = sum(not self._is_own(role, changed[role]) for role in _MODULES if role in changed)
        return foreign, not all(part.orderable for part in changed.values()), len(changed)

    def _is_own(self, role: Role, part: Part) -> bool:
        """Whether a module is a well-attested one that the maker of its host still sells."""
        return part.maker in _makers(self._hosts[role]) and not part.withdrawn and not is_doubtful(part)

    def new_sets(self) -> list[PassingParts]:
        case = self._case
        if case.host is None or case.far_host is None:
            return []
        bare = Case(replace(case.request, protocol=self._protocol, length_m=self._run_m), {}, case.host, case.far_host)  # type: ignore[arg-type]
        sets = (self._search.passing_parts(case, parts) for parts in self._search.best_sets(bare, MOST))
        return [passed for passed in sets if passed]

    def _modules(self, role: Role) -> Iterator[Part]:
        """Other transceivers that pass in the role's port and reach far enough, the likest first."""
        present, candidates = self._parts[role], self._search.candidates
        fits, run_m = self._search.fitting.test(self._hosts[role], self._protocol), self._run_m or 0
        slower = []
        if present.kind == FIBER or present.is_cable:
            fitting: Iterator[Part] = filter(fits, candidates.transceivers)
        else:
            fitting = candidates.likest(present, _makers(self._hosts[role]), fits)
        for part in fitting:
            if self._hosts[role] is None and (
                self._is_faster_than_the_link(part) or _needs_another_cage(part, present)
            ):
                continue
            if part is not present and (not run_m or (part.optics.reach_m or run_m) >= run_m):
                if (part.optics.gbps or 0) >= self.wanted_gbps:
                    yield part
                else:
                    slower.append(part)
        yield from () if "far_module" in self._parts else sorted(slower, key=lambda part: -(part.optics.gbps or 0))

    def _is_faster_than_the_link(self, part: Part) -> bool:
        """With no host named, the link's own modules are all that shows how fast its ports are."""
        standards = self._search.catalog.standards
        modules = [self._parts[role] for role in _MODULES if role in self._parts]
        fastest = max(_top_speed(module, self._protocol, standards) for module in modules)
        return 0 < fastest < _top_speed(part, self._protocol, standards)

    def _module_choices(self, role: Role) -> list[Part]:
        present = self._parts[role]
        keep = role not in self._failing and (present.optics.reach_m or 0) >= (self._run_m or 0)
        others = list(self._modules(role))
        own = [part for part in others if self._is_own(role, part)]
        return list(dict.fromkeys([*([present] if keep else []), *own[:MOST], *others[:_TRIES]]))

    def _kept_or_named(self, role: Role, part: Part) -> PartMatch:
        return self._case.parts[role] if part is self._parts[role] else self._search.named(part)

    def _cables(self, present: Part) -> Iterator[Part]:
        fits, far_fits = (self._search.fitting.test(host, self._protocol) for host in self._hosts.values())
        may_split = self._hosts["far_module"] is not None or _is_a_splitter(present)
        for cable in self._search.candidates.likest(present.base, _makers(*self._hosts.values()), fits):
            if _is_a_splitter(cable) and not may_split:
                continue  # nothing shows that the far end takes its legs
            if far_fits(cable) and (sized := self._search.sized(cable, self._run_m)) and sized is not present:
                yield sized

    def _cords(self, role: Role, modules: list[Part]) -> Iterator[PartMatch]:
        present, candidates = self._parts[role], self._search.candidates
        among = candidates.like(present.base) if present.kind == FIBER else candidates.fibers
        length_m = self._run_m if role == "fiber" else self._case.parts[role].length_m
        return (cord for cord in self._search.cords(modules, length_m, among) if cord.part is not present)

    def _cord_for(self, role: Role, modules: list[Part]) -> PartMatch | None:
        present = self._parts[role]
        if all(takes(module, present) for module in modules) and (present.length_m or 1e9) >= (self._run_m or 0):
            return self._case.parts[role]
        return next(self._cords(role, modules), None)
