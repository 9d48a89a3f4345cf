"""Judges one case under one protocol, between one host and another: both ends, and what joins them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.parts import DAC, FIBER, Part, Plug
from fabrickb.kb.catalog.statements import Statement
from fabrickb.kb.compatibility.engine.ends import Ends
from fabrickb.kb.compatibility.engine.paths import Path, Paths
from fabrickb.kb.compatibility.rulebook import FAIL, Rulebook, RuleResult
from fabrickb.kb.compatibility.rules import lists
from fabrickb.kb.compatibility.rules.fiber import captive
from fabrickb.kb.compatibility.rules.issue import issues_at
from fabrickb.kb.compatibility.rules.subjects import CableRun, End, EndOfLink, Link, LinkedEnds, Mode, Side

_NO_PLUG = Plug()
_NO_PATH = [Path([])]
# How many are remembered, at about 2.5 kB each. Links share their ends, and checks of one port seldom do.
_ENDS_OF_LINKS, _LONE_ENDS, _PATHS = 12_288, 256, 8192


@dataclass(slots=True)
class Judgement:
    """All that the rules found of a link, before it is put into words."""

    protocol: str
    near: End
    far: End | None
    results: list[RuleResult]  # of the whole, beside what each end holds
    severity: int = 0
    gbps: float | None = None
    near_advice: list[RuleResult] = field(default_factory=list)  # what the whole link adds to the near end
    far_advice: list[RuleResult] = field(default_factory=list)
    reports: list[Statement] = field(default_factory=list)
    tested: Sequence[Part] = ()  # the parts that passed the user's own test in these hosts
    fastest_gbps: float | None = None  # of a family whose members pass at different speeds; `gbps` is the slowest
    fastest_members: int = 1  # how many of a family's members run that speed
    both_protocols: bool = False  # whether the case passes under the other protocol too
    other_gbps: float | None = None  # the speed under that other protocol
    other_fastest_gbps: float | None = None  # and that of a family's fastest member under it

    @property
    def reduced_gbps(self) -> float | None:
        """The link's speed under its slower protocol, if that is less than a module's own top rate."""
        gbps = min(self.gbps or 0, self.other_gbps or self.gbps or 0)
        top_gbps = max(self.near.part.top_gbps or 0, (self.far.part.top_gbps or 0) if self.far else 0)
        return gbps if 0 < gbps < top_gbps else None

    @property
    def best_gbps(self) -> float:
        """The speed by which to rank the parts: that of the member of a family which makes the most of them."""
        return self.fastest_gbps or self.gbps or 0

    def all_results(self) -> list[RuleResult]:
        far = self.far.results + self.far_advice if self.far else []
        return self.near.results + self.near_advice + far + self.results


@dataclass(slots=True)
class _Insertion:
    """A plug of a part, to be run in a mode at one side of a link."""

    part: Part
    plug: Plug
    mode: Mode
    side: Side


class Links:
    """Tries each way of laying a link's parts, runs the link rules, and keeps the best way."""

    def __init__(self, catalog: Catalog, rules: Rulebook) -> None:
        self._catalog, self._rules = catalog, rules
        ends = Ends(catalog, rules)
        self.end = lru_cache(_ENDS_OF_LINKS)(ends.judge)
        self._lone_end = lru_cache(_LONE_ENDS)(ends.judge)
        self.paths = lru_cache(_PATHS)(Paths(catalog, rules).judge)

    def judge(self, link: Link) -> Judgement:
        part = link.near.part
        assert part is not None
        ways = self._cable(link, part) if part.is_cable else self._optical(link, part)
        return ways[0] if len(ways) == 1 else min(ways, key=self.distance)

    def distance(self, judgement: Judgement) -> tuple[int, int, int, float]:
        """How far a judgement is from passing; the smallest is the best."""
        worst = judgement.severity
        unseated = (not judgement.near.seated) + (judgement.far is not None and not judgement.far.seated)
        faults = self._rules.count(judgement.all_results(), worst) if worst else 0
        return worst, unseated, faults, -(judgement.gbps or 0)

    def _cable(self, link: Link, cable: Part) -> list[Judgement]:
        """A judgement for each way round that the cable may be plugged in."""
        results = CableRun(self._catalog, self._rules, cable, link).run(lists.CABLE_RULES)
        head = cable.plug or _NO_PLUG
        tail = cable.far_plug or head
        turns = [(head, tail)]
        if tail != head:
            turns.append((tail, head))
            turns = [
                (near, far) for near, far in turns if _may_seat(near, link.near) and _may_seat(far, link.far)
            ] or turns
        mode, ways = Mode(link.protocol, link.gbps), []
        for near_plug, far_plug in turns:
            far = _Insertion(cable, far_plug, mode, link.far) if link.far.host else None
            ways.append(self._join(link, _Insertion(cable, near_plug, mode, link.near), far, results))
        return ways

    def _optical(self, link: Link, part: Part) -> list[Judgement]:
        """A judgement for each way round that the fiber may be laid."""
        other, plug = link.far.part, part.plug or _NO_PLUG
        if other and other.is_cable:
            near = _Insertion(part, plug, Mode(link.protocol, link.gbps), link.near)
            return [self._join(link, near, None, [captive(other, "far")])]
        ways = []
        for path in self._paths_to_try(link, part):
            near_mode, far_mode = _modes(link, part, path)
            near = _Insertion(part, plug, near_mode, link.near)
            if other:
                far, results = _Insertion(other, other.plug or _NO_PLUG, far_mode, link.far), path.results
            else:
                far, results = None, path.results + self._far_host_protocol(link, part)
            ways.append(self._join(link, near, far, results, path.gbps if path.slowed else None))
        return ways

    def _paths_to_try(self, link: Link, part: Part) -> list[Path]:
        if part.kind == FIBER or not (link.far.part or link.fiber or link.second_fiber or link.length_m):
            return _NO_PATH
        paths = self.paths(part, link.far.part, link.fiber, link.second_fiber, link.length_m)
        if len(paths) > 1 and link.fiber and link.fiber.optics.legs > 1 and link.near.host and link.far.host:
            far_is_switch = link.far.host.is_switch
            if link.near.host.is_switch != far_is_switch:  # a splitter's head is at the switch
                return [path for path in paths if path.head_is_far == far_is_switch]
        return paths

    def _far_host_protocol(self, link: Link, part: Part) -> list[RuleResult]:
        """The result for a far host that lacks the protocol, though no module was named for it."""
        host = link.far.host
        if host is None or link.protocol in host.protocols:
            return []
        far = self.end(part, part.plug or _NO_PLUG, host, link.far.groups, None, Mode(link.protocol))
        return [result for result in far.results if self._rules.outcomes[result.key].host_lacks_protocol]

    def _join(
        self,
        link: Link,
        near: _Insertion,
        far: _Insertion | None,
        results: list[RuleResult],
        slowed_to: float | None = None,
    ) -> Judgement:
        """Judges both ends and the whole. `results` are those of the cable or the optical path."""
        if far:
            ends = LinkedEnds(self._catalog, self._rules, link, self._end(near), self._end(far))
        else:
            end = self._lone_end(near.part, near.plug, near.side.host, near.side.groups, near.side.port, near.mode)
            ends = LinkedEnds(self._catalog, self._rules, link, end, None)
        ends.add(results)
        if slowed_to:
            ends.gbps = slowed_to
        elif far is None or ends.far is None:
            ends.gbps = ends.near.rates[0].gbps if ends.near.rates else None
        elif ends.near.rates and ends.far.rates and not ends.failed:
            ends.compared_rates = ends.near.rates, ends.far.rates
            ends.near, ends.far, ends.gbps = self._at_one_speed(near, far, ends.near, ends.far)
        ends.run(lists.LINK_RULES)

        severity = max(ends.near.severity, ends.far.severity if ends.far else 0, self._rules.worst(ends.results))
        judgement = Judgement(link.protocol, ends.near, ends.far, ends.results, severity, ends.gbps)
        judgement.near_advice = self._advice(link, judgement, ends.near, ends.far, link.near)
        if ends.far:
            judgement.far_advice = self._advice(link, judgement, ends.far, ends.near, link.far)
        if severity < FAIL:
            judgement.severity = max(severity, self._rules.worst(judgement.near_advice + judgement.far_advice))
        return judgement

    def _end(self, at: _Insertion, gbps: float | None = None) -> End:
        mode = at.mode if gbps is None else at.mode._replace(gbps=gbps)
        return self.end(at.part, at.plug, at.side.host, at.side.groups, at.side.port, mode)

    def _at_one_speed(self, near: _Insertion, far: _Insertion, a: End, b: End) -> tuple[End, End, float | None]:
        """The ends at their best common speed, and that speed."""
        gbps = _common_speed(a, b)
        slower, faster = sorted((a.rates[0].gbps, b.rates[0].gbps))
        if gbps is None or gbps < faster:
            # The faster end must run below its best, which has its own layout, or may not be possible at all.
            a, b = self._end(near, gbps or slower), self._end(far, gbps or slower)
            if a.rates and b.rates:
                gbps = _common_speed(a, b)
        return a, b, gbps

    def _advice(self, link: Link, judgement: Judgement, end: End, other: End | None, side: Side) -> list[RuleResult]:
        """The results at one end that depend on the whole link. Its field reports are added to the judgement."""
        length_m = link.length_m or (link.fiber or judgement.near.part).length_m
        issues = issues_at(self._catalog.statements, end, other, link.protocol, judgement.gbps, length_m)
        for issue in issues:
            if issue.is_field_report and issue not in judgement.reports:
                judgement.reports.append(issue)
        if judgement.severity == FAIL:
            return []
        has_path = judgement.far is not None or link.fiber is not None
        key = (has_path, *issues)
        if side.firmware is None and key in end.in_links:
            return list(end.in_links[key])
        advice = EndOfLink(self._catalog, self._rules, end, side.firmware, issues, has_path).run(lists.LINK_END_RULES)
        if side.firmware is None:  # versions are without number
            end.in_links[key] = list(advice)
        return advice


def _modes(link: Link, part: Part, path: Path) -> tuple[Mode, Mode]:
    """How the near and the far transceiver must run on a path."""
    if not path.gbps:
        mode = Mode(link.protocol, link.gbps, 1, not part.rates and link.far.part is None)
        return mode, mode
    leg = Mode(link.protocol, path.gbps, divided=True)
    head = Mode(link.protocol) if path.slowed else leg._replace(legs=path.legs)
    return (leg, head) if path.head_is_far else (head, leg)


def _may_seat(plug: Plug, side: Side) -> bool:
    """False only where the plug surely fails in the host, so that a cable need not be judged that way round."""
    form = plug.form_factor
    if side.host is None or form is None:
        return True
    for group in side.host.groups:
        if group.cage is None:
            return True
        top_may_fit = group.heat_sink is plug.heat_sink or group.heat_sink is None or plug.heat_sink is None
        if group.cage.shell == form.shell and top_may_fit:
            return True
    return False


def _common_speed(a: End, b: End) -> float | None:
    """The best speed of both ends. Copper with no retimer needs the very same lanes at both."""
    if a.part.kind in (DAC, "acc"):
        return max((rate.gbps for rate in a.rates if rate in b.rates), default=None)
    return max({rate.gbps for rate in a.rates} & {rate.gbps for rate in b.rates}, default=None)
