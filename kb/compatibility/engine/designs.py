"""The verdicts on many catalog parts in one host. Parts that the rules cannot tell apart are judged once."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import chain

from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.parts import FIBER, Part, Plug
from fabrickb.kb.catalog.statements import Statement, host_keys
from fabrickb.kb.compatibility.engine.cases import Case, Cases, protocols
from fabrickb.kb.compatibility.engine.ends import Ends
from fabrickb.kb.compatibility.engine.links import Judgement
from fabrickb.kb.compatibility.results import CheckRequest, Protocol
from fabrickb.kb.compatibility.rulebook import Rulebook
from fabrickb.kb.compatibility.rules.advisory import PASSIVE_W
from fabrickb.kb.graph.provenance import Provenance
from fabrickb.kb.text.resolve import HostMatch, PartMatch


def port_case(part: Part, host: HostMatch, protocol: Protocol | None) -> Case:
    """The case of a catalog part in a host, and nothing else."""
    return Case(
        CheckRequest(part.model, host.text, protocol), {"module": PartMatch(part.model, part, "number")}, host, None
    )


class Designs:
    """Sorts the catalog's modules and cables by the facts that a port check reads.

    A rule that reads a further fact of a part must have it added to `_design` if it is a deciding rule, and to
    `_Details` if not. A test holds these verdicts against those of single checks.
    """

    def __init__(self, catalog: Catalog, rules: Rulebook, cases: Cases) -> None:
        self._catalog, self._cases, self._ends = catalog, cases, Ends(catalog, rules)
        self._grades = lru_cache(4096)(_grades)

    def in_host(self, host: HostMatch, protocol: Protocol | None) -> Iterator[tuple[list[Part], Judgement]]:
        """Every module and cable, in groups that share a verdict and support, each with the judgement of its first."""
        names = {key for member in host.hosts for key in host_keys(member)}
        singled_out = {part for part, hosts in self._spoken_of.items() if hosts is None or not names.isdisjoint(hosts)}
        for part in singled_out:
            yield [part], self._cases.judge(port_case(part, host, protocol))
        details = _Details(host, [issue for issue in self._on_kinds if not names.isdisjoint(issue.hosts)])
        for design in self._by_design:
            parts = [part for part in design if part not in singled_out]
            is_one = len(parts) > 1 and self._cannot_work(parts[0], host, protocol)
            for alike in [parts] if is_one else details.sort(parts):
                yield alike, self._cases.judge(port_case(alike[0], host, protocol))

    def _cannot_work(self, part: Part, host: HostMatch, protocol: Protocol | None) -> bool:
        """Whether a deciding rule fails whichever way the part is tried, so that its details do not matter."""
        for tried in protocols(port_case(part, host, protocol)):
            for member in host.hosts:
                for plug in {part.plug or Plug(), part.far_plug or part.plug or Plug()}:
                    if not self._ends.fails_in_every_port(part, plug, member, tried):
                        return False
        return True

    @cached_property
    def _by_design(self) -> list[list[Part]]:
        designs = defaultdict(list)
        for part in self._catalog.parts.values():
            if part.kind not in (FIBER, "adapter"):
                designs[self._design(part)].append(part)
        return list(designs.values())

    def _design(self, part: Part) -> tuple[object, ...]:
        """The facts that the deciding rules read, and how well each fact is known."""
        optics, own_evidence = part.optics, part.own_evidence
        return (
            part.kind,
            part.plug,
            part.far_plug,
            part.protocols,
            part.rates,
            optics.gbps,
            optics.ports,
            optics.lanes,
            optics.lane_gbps,
            optics.multiplexing,
            self._grades(part.provenance),
            own_evidence and self._grades(own_evidence),
        )

    @cached_property
    def _spoken_of(self) -> dict[Part, set[str] | None]:
        """The parts with a statement, a correction or a user's result, each with the hosts concerned; None for all."""
        catalog, found = self._catalog, dict[Part, set[str] | None]()
        stated = {id for statement in catalog.statements.all for id in statement.parts}
        for part in chain.from_iterable(self._by_design):
            ids = (part.id, part.variant_of.id) if part.variant_of else (part.id,)
            has_results = catalog.own.all and (catalog.own.on_part(part) or catalog.own.doubted_lengths(part))
            if has_results or not catalog.corrections.keys().isdisjoint(ids):
                found[part] = None
            elif not stated.isdisjoint(ids):
                found[part] = _hosts_concerned(catalog.statements.on_part(part))
        return found

    @cached_property
    def _on_kinds(self) -> list[Statement]:
        """The statements on kinds of part, which name none."""
        return [statement for statement in self._catalog.statements.all if not statement.parts]


class _Details:
    """What sets parts of one design apart in a host. A figure counts only by the limits that it lies between."""

    def __init__(self, host: HostMatch, issues: list[Statement]) -> None:
        self._makers = {member.maker for member in host.hosts}
        self._lengths_m = sorted({issue.over_length_m or 0 for issue in issues})
        self._standards = {standard for issue in issues for standard in issue.optical_standards}
        limits = {0.0}
        for member in host.hosts:
            for group in member.groups:
                limits.add(group.max_power_w or 0)
                limits.update(exception.max_power_w for exception in group.power_exceptions)
        self._limits_w = sorted(limits)

    def sort(self, parts: list[Part]) -> list[list[Part]]:
        alike = defaultdict(list)
        for part in parts:
            alike[self._of(part)].append(part)
        return list(alike.values())

    def _of(self, part: Part) -> tuple[object, ...]:
        watts, standard = part.max_power_w, part.optics.standard
        return (
            part.maker if part.maker in self._makers else None,
            part.coded_for if part.coded_for in self._makers and part.coded_for is not part.maker else None,
            None if watts is None else (bisect_left(self._limits_w, watts), watts < PASSIVE_W),
            part.length_m and _length_class(part, self._lengths_m),
            standard if standard and standard.id in self._standards else None,
            part.condition is None,
            part.withdrawn,
            part.variant_of is None,
        )


def _length_class(cable: Part, limits_m: list[float]) -> tuple[float, float]:
    """How many limits a cable is longer than, and its very length if it is not said to be made that long."""
    length_m, made_m = cable.length_m or 0, cable.base.max_length_m or cable.base.length_m or 0
    return bisect_left(limits_m, length_m), length_m if length_m > made_m else 0


def _hosts_concerned(statements: list[Statement]) -> set[str] | None:
    """None where one names no host, or bears on the hosts that it does not name."""
    hosts: set[str] = set()
    for statement in statements:
        if statement.exclusive or not statement.hosts:
            return None
        hosts.update(statement.hosts)
    return hosts


def _grades(provenance: Provenance) -> frozenset[object]:
    """A record's evidence without its sources."""
    return frozenset((entry.backing.level, entry.covers) for entry in provenance.entries)
