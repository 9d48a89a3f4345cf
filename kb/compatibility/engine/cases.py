"""A request with its names resolved, judged for each protocol and for each member of a family."""

from collections import defaultdict
from dataclasses import dataclass, replace

from fabrickb.kb.base.memo import cached_on_owner
from fabrickb.kb.base.wording import listing, number
from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.concepts import Concept
from fabrickb.kb.catalog.hosts import Host
from fabrickb.kb.catalog.readouts import Readout
from fabrickb.kb.catalog.standards import ETHERNET, INFINIBAND
from fabrickb.kb.compatibility.engine.links import Judgement, Links
from fabrickb.kb.compatibility.engine.own import OwnEvidence
from fabrickb.kb.compatibility.results import CheckRequest, EndName, Role
from fabrickb.kb.compatibility.rulebook import CONDITIONAL, FAIL, UNKNOWN, Rulebook, RuleResult, say
from fabrickb.kb.compatibility.rules.lists import NAME_RULES
from fabrickb.kb.compatibility.rules.misplaced import are_swapped, not_found, swapped
from fabrickb.kb.compatibility.rules.names import left_over
from fabrickb.kb.compatibility.rules.subjects import End, Link, NamedPart, Side
from fabrickb.kb.text.merging import match_readout
from fabrickb.kb.text.resolve import HostMatch, PartMatch, find_names, resolve_fiber, resolve_host, resolve_part

_NO_HOST: tuple[Host | None, ...] = (None,)
_MEMBERS_NAMED = 12
_NAMED_A_SPEED = 4
_SPEEDS_DIFFER = "host/speeds-differ"
_host_named = cached_on_owner(2048)(resolve_host)
_part_named = cached_on_owner(8192)(resolve_part)


@dataclass(slots=True)
class Case:
    """A request, and what each of its names was taken to mean."""

    request: CheckRequest
    parts: dict[Role, PartMatch]
    host: HostMatch | None
    far_host: HostMatch | None

    def unresolved(self) -> list[PartMatch | HostMatch]:
        missing: list[PartMatch | HostMatch] = []
        for part in self.parts.values():
            if part.part is None:
                missing.append(part)
        for host in (self.host, self.far_host):
            if host and not host.hosts:
                missing.append(host)
        return missing

    def why_unresolved(self, catalog: Catalog) -> list[RuleResult]:
        """A result for each name that was not found, and one for each pair that is swapped."""
        results, missing = [], self.unresolved()
        if not missing:
            return []
        for module, host in self._swapped_ends(catalog).values():
            results.append(swapped(module, host))
            missing = [found for found in missing if found is not module and found is not host]
        return results + [not_found(catalog, found) for found in missing]

    def right_way_round(self, catalog: Catalog) -> CheckRequest | None:
        """The request with each swapped module and host changed back; None if there are none."""
        ends = self._swapped_ends(catalog)
        request = self.request
        if "near" in ends:
            request = replace(request, module=request.host or "", host=request.module)
        if "far" in ends:
            request = replace(request, far_module=request.far_host, far_host=request.far_module)
        return request if ends else None

    def _swapped_ends(self, catalog: Catalog) -> dict[str, tuple[PartMatch, HostMatch]]:
        ends = {}
        if self.host and self.request.module and are_swapped(catalog, self.parts["module"], self.host):
            ends["near"] = self.parts["module"], self.host
        far_module = self.parts.get("far_module")
        if self.far_host and far_module and are_swapped(catalog, far_module, self.far_host):
            ends["far"] = far_module, self.far_host
        return ends


def resolve(catalog: Catalog, request: CheckRequest, readout: Readout | None = None) -> Case:
    """Looks up the names of a request. A readout, if there is one, is the module."""
    host = _host_named(catalog, request.host) if request.host else None
    far_host = _host_named(catalog, request.far_host) if request.far_host else None
    if host and far_host:
        far_host = _with_other_protocol(catalog, far_host, host)
    module = match_readout(catalog, readout) if readout else _part_named(catalog, request.module, _maker(host))
    parts: dict[Role, PartMatch] = {"module": module}
    # A schedule names a cable at both its ends.
    is_same_cable = request.far_module == request.module and module.part and module.part.is_cable
    if request.far_module and not is_same_cable:
        parts["far_module"] = _part_named(catalog, request.far_module, _maker(far_host))
    if request.fiber:
        parts["fiber"] = resolve_fiber(catalog, request.fiber)
    if request.second_fiber:
        parts["second_fiber"] = resolve_fiber(catalog, request.second_fiber)
    for role, found in parts.items():
        if found.unread:
            parts[role] = _with_other_hosts(catalog, found, (host, far_host))
    return Case(request, parts, host, far_host)


def _with_other_protocol(catalog: Catalog, far_host: HostMatch, host: HostMatch) -> HostMatch:
    """Where the hosts' names ask for different protocols, the far one's was not judged."""
    if host.protocol and far_host.protocol and far_host.protocol != host.protocol:
        return replace(far_host, others=(*far_host.others, str(catalog.concepts[far_host.protocol])))
    return far_host


def _maker(host: HostMatch | None) -> Concept | None:
    return host.hosts[0].maker if host and host.hosts else None


def _with_other_hosts(catalog: Catalog, found: PartMatch, given: tuple[HostMatch | None, ...]) -> PartMatch:
    """A part's field may say which host it is for. If that is none of the request's, it was not judged."""
    hosts = {member for named in given if named for member in named.hosts}
    if not hosts:
        return found
    records = [record for _, named in find_names(catalog.host_names, found.text) for record in named]
    models = [record for record in records if isinstance(record, Host)]
    if not models or hosts.intersection(models):
        return found
    return replace(found, others=(*found.others, *(host.model for host in models)))


class Cases:
    """Judges whole cases: each protocol, each member of a family, and the names."""

    def __init__(self, catalog: Catalog, rules: Rulebook) -> None:
        self._catalog, self._concepts, self._rules = catalog, catalog.concepts, rules
        self.links = Links(catalog, rules)
        self._own = OwnEvidence(catalog.own, rules, self.links)

    def judge(self, case: Case) -> Judgement:
        """Judges what is known of a case. The module must be known; any other name that is not makes it unknown."""
        first, *others = protocols(case)
        judgement = self._for_protocol(case, first)
        for other in others:
            judgement = self._merge_protocols(judgement, self._for_protocol(case, other))
        outcomes = self._rules.outcomes
        results = case.why_unresolved(self._catalog)
        if results:  # what was named but not found is not also "not given"
            judgement.results = [result for result in judgement.results if not outcomes[result.key].asks_for_a_name]
        for part in case.parts.values():
            for result in NamedPart(self._catalog, self._rules, part, judgement.protocol).run(NAME_RULES):
                if not (outcomes[result.key].settled_by_a_test and part.part in judgement.tested):
                    results.append(result)
        for found in (*case.parts.values(), case.host, case.far_host):
            if found:
                results += left_over(found)
        if results:
            judgement.results += results
            judgement.severity = max(judgement.severity, self._rules.worst(results))
        return judgement

    def _merge_protocols(self, one: Judgement, other: Judgement) -> Judgement:
        """One judgement for a dual-protocol case: the worse of two approvals, or the one approval as a condition."""
        better, worse = sorted((one, other), key=self.links.distance)
        if worse.severity <= CONDITIONAL:
            chosen = worse if worse.severity > better.severity else one
            chosen.results.append(say("port-mode/both-work"))
            second = other if chosen is one else one
            chosen.both_protocols, chosen.other_gbps, chosen.other_fastest_gbps = True, second.gbps, second.fastest_gbps
            if chosen.fastest_gbps or second.fastest_gbps:
                self._name_speeds_by_protocol(chosen, second)
            return chosen
        if better.severity <= CONDITIONAL:
            reason = next(r for r in worse.all_results() if self._rules.severities[r.key] == worse.severity)
            names = {"protocol": self._concepts[better.protocol], "other": self._concepts[worse.protocol]}
            better.results.insert(0, say("port-mode/one-works", reason.sources, reason=reason, **names))
            better.severity = CONDITIONAL
        return better

    def _name_speeds_by_protocol(self, chosen: Judgement, second: Judgement) -> None:
        """Where the speeds of a family's members differ with the protocol, gives each list under its protocol."""
        own = [result for result in chosen.results if result.key == _SPEEDS_DIFFER]
        others = [result for result in second.results if result.key == _SPEEDS_DIFFER]
        if own == others:
            return
        chosen.results = [result for result in chosen.results if result.key != _SPEEDS_DIFFER]
        for protocol, results in ((chosen.protocol, own), (second.protocol, others)):
            for result in results:
                speeds = f"on {self._concepts[protocol]}, {result.values['speeds']}"
                chosen.results.append(result.with_values(speeds=speeds))

    def _for_protocol(self, case: Case, protocol: str) -> Judgement:
        request, part = case.request, {role: found.part for role, found in case.parts.items()}
        near, far = case.host, case.far_host
        port, far_port = _port(request.port, near), _port(request.far_port, far)
        fibers, judgements = (part.get("fiber"), part.get("second_fiber")), []
        for host in (near and near.hosts) or _NO_HOST:
            side = Side(part["module"], host, near and near.groups, port, request.firmware)
            for far_host in (far and far.hosts) or _NO_HOST:
                far_side = Side(part.get("far_module"), far_host, far and far.groups, far_port, request.far_firmware)
                link = Link(side, far_side, protocol, *fibers, request.length_m, request.rate_gbps)
                judgements.append(self._own.weigh(link, self.links.judge(link)))
        return judgements[0] if len(judgements) == 1 else self._merge_members(case, judgements)

    def _merge_members(self, case: Case, judgements: list[Judgement]) -> Judgement:
        """One judgement for a family. It gives the speed that every member which passes is sure of."""
        passing = [judgement for judgement in judgements if judgement.severity <= CONDITIONAL]
        speeds = {judgement.gbps for judgement in passing if judgement.gbps}
        slowest = [judgement for judgement in passing if judgement.gbps == min(speeds, default=None)]
        all_pass = len(passing) == len(judgements)
        if all_pass:
            chosen = max(slowest if len(speeds) > 1 else passing, key=lambda judgement: judgement.severity)
        else:
            chosen = min(slowest or judgements, key=self.links.distance)
        if passing or self._is_at_fault(chosen.far, chosen.far_advice):
            _name_the_members(chosen, passing, case.far_host, "far")
        if passing or self._is_at_fault(chosen.near, chosen.near_advice):
            _name_the_members(chosen, passing, case.host, "near")
        if len(speeds) > 1:
            chosen.fastest_gbps = max(speeds)
        chosen.fastest_members = [judgement.gbps for judgement in passing].count(chosen.best_gbps)
        if len(speeds) > 1 or not all_pass:
            chosen.severity = max(chosen.severity, CONDITIONAL)
        return chosen

    def _is_at_fault(self, end: End | None, advice: list[RuleResult]) -> bool:
        """Whether an end does not pass in its own port. A link may also fail for its fiber or its other end."""
        return end is not None and max(end.severity, self._rules.worst(advice)) >= UNKNOWN


def _port(given: str | None, host: HostMatch | None) -> str | None:
    """The port that was given in its own field, or else after the host's name."""
    return host.port if given is None and host else given


def _name_the_members(chosen: Judgement, passing: list[Judgement], named: HostMatch | None, side: EndName) -> None:
    """Where one end is a family, adds which of its members pass, and at which speeds."""
    if named is None or len(named.hosts) < 2:
        return
    best = _best_speeds(passing, side)
    for result in _working_members(named, list(best), _host_at(chosen, side), failed=chosen.severity == FAIL):
        chosen.results.insert(0, result.at(side))
    for result in _differing_speeds(named, best):
        chosen.results.append(result.at(side))


def _host_at(judgement: Judgement, side: EndName) -> Host | None:
    end = judgement.near if side == "near" else judgement.far
    return end.host if end else None


def _best_speeds(passing: list[Judgement], side: EndName) -> dict[Host, float]:
    """The members that pass at one end, each with its best speed; 0 where that is not known."""
    best: dict[Host, float] = {}
    for judgement in passing:
        if host := _host_at(judgement, side):
            best[host] = max(best.get(host, 0), judgement.gbps or 0)
    return best


def _differing_speeds(named: HostMatch, best: dict[Host, float]) -> list[RuleResult]:
    by_speed: dict[float, list[str]] = defaultdict(list)
    for host, gbps in best.items():
        if gbps:
            by_speed[gbps].append(host.model)
    if len(by_speed) < 2:
        return []
    speeds = [f"{number(gbps)} Gb/s in {listing(by_speed[gbps], most=_NAMED_A_SPEED)}" for gbps in sorted(by_speed)]
    return [say(_SPEEDS_DIFFER, family=named.family, speeds="; ".join(speeds))]


def _working_members(named: HostMatch, passing: list[Host], closest: Host | None, *, failed: bool) -> list[RuleResult]:
    if named.hosts[0].takes_cards:
        return [say("host/some-builds", family=named.family, builds=passing)] if passing and not failed else []
    if not passing:
        return [say("host/no-member", family=named.family, count=len(named.hosts), host=closest or named.hosts[0])]
    if len(passing) == len(named.hosts) or failed:
        return []
    names = [f"{host} ({host.order_numbers[0]})" if host.order_numbers else host.model for host in passing]
    return [say("host/some-members", family=named.family, members=listing(names, most=_MEMBERS_NAMED))]


def protocols(case: Case) -> tuple[str, ...]:
    """The protocol that was asked for, in its own field or beside a host's name; else all that are possible."""
    if case.request.protocol:
        return (case.request.protocol,)
    for found in (case.host, case.far_host):
        if found and found.protocol:
            return (found.protocol,)
    if case.host and case.far_host is None and len(case.host.hosts) == 1 and len(case.host.hosts[0].protocols) == 1:
        return case.host.hosts[0].protocols
    return _possible_protocols(case)


def _possible_protocols(case: Case) -> tuple[str, ...]:
    """Those that the hosts share; with no host, those of the parts."""
    sides = [{p for host in found.hosts for p in host.protocols} for found in (case.host, case.far_host) if found]
    sides = [side for side in sides if side]
    if not sides:
        modules = [found.part for role, found in case.parts.items() if role.endswith("module")]
        sides = [set(part.protocols) for part in modules if part and part.protocols] or [{ETHERNET}]
    shared = set.intersection(*sides)
    return tuple(protocol for protocol in (INFINIBAND, ETHERNET) if protocol in (shared or set.union(*sides)))
