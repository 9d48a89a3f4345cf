"""What to buy to join two hosts: complete sets of parts, each of which has passed the link check."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Literal

from fabrickb.kb.base.wording import listing, number
from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.parts import TRANSCEIVER, Part
from fabrickb.kb.compatibility.engine.cases import Case
from fabrickb.kb.compatibility.engine.links import Judgement
from fabrickb.kb.compatibility.report import Reporter
from fabrickb.kb.compatibility.results import CheckRequest, Protocol, Role, Support, Verdict
from fabrickb.kb.compatibility.rulebook import UNKNOWN, Rulebook, say
from fabrickb.kb.compatibility.rules.misplaced import not_found
from fabrickb.kb.compatibility.rules.names import left_over, stated_speeds
from fabrickb.kb.compatibility.suggest.sets import SetSearch
from fabrickb.kb.graph.provenance import Citation
from fabrickb.kb.text.references import HardwareReference, references_to
from fabrickb.kb.text.resolve import HostMatch, resolve_host


@dataclass(frozen=True)
class ConnectRequest:
    host: str
    far_host: str
    length_m: float
    protocol: Protocol | None = None
    rate_gbps: float | None = None
    limit: int = 5


@dataclass
class Line:
    role: Role
    part: str
    order_number: str | None
    maker: str | None
    kind: str | None
    quantity: int
    length_m: float | None
    max_power_w: float | None
    orderable: bool
    withdrawn: bool
    part_id: str | None = None


@dataclass
class PartSet:
    """The parts of `links` links: the fewest that leave no port of a twin-port module or leg of a splitter unused."""

    medium: Literal["dac", "acc", "aec", "aoc", "optics"]
    verdict: Verdict
    support: Support
    protocol: str
    rate_gbps: float | None
    parts: list[Line]
    ports: str | None
    far_ports: str | None
    links: int
    links_at_host: int
    links_at_far_host: int
    power_w: float | None
    conditions: list[str]
    settings: list[str]
    sources: list[Citation]
    check: CheckRequest
    host_id: str | None = None  # of a family, the member that the set was judged in
    far_host_id: str | None = None


@dataclass
class ConnectResult:
    summary: str
    items: list[PartSet]
    total: int
    suggestions: list[str]
    kb_version: str
    host_id: str | None = None
    far_host_id: str | None = None
    suggested: list[HardwareReference] = field(default_factory=list)  # the records of the suggestions


@dataclass
class Connector:
    """Answers a request for the parts that join two hosts."""

    catalog: Catalog
    rules: Rulebook
    search: SetSearch
    reporter: Reporter
    kb_version: str

    def connect(self, request: ConnectRequest) -> ConnectResult:
        hosts = resolve_host(self.catalog, request.host), resolve_host(self.catalog, request.far_host)
        result = self._between(request, hosts)
        result.host_id, result.far_host_id = hosts[0].catalog_id, hosts[1].catalog_id
        result.suggested = references_to(self.catalog, result.suggestions)
        return result

    def _between(self, request: ConnectRequest, hosts: tuple[HostMatch, HostMatch]) -> ConnectResult:
        if missing := [found for found in hosts if not found.hosts]:
            summary = " ".join(self.rules.message(not_found(self.catalog, found)) for found in missing)
            return ConnectResult(
                summary, [], 0, [name for found in missing for name in found.suggestions], self.kb_version
            )

        doubts = [left_over(found)[0] for found in hosts if found.others]
        doubts += [said for found in hosts for said in stated_speeds(found) if self.rules.worst([said]) == UNKNOWN]
        if doubts:
            return ConnectResult(" ".join(map(self.rules.message, doubts)), [], 0, [], self.kb_version)

        if servers := [found.hosts[0] for found in hosts if not found.hosts[0].groups]:
            asked = say("host/needs-card", host=servers[0])
            return ConnectResult(self.rules.message(asked), [], 0, [], self.kb_version)

        check = CheckRequest(
            "",
            request.host,
            request.protocol,
            None,
            request.rate_gbps,
            far_host=request.far_host,
            length_m=request.length_m,
        )
        ranked = self.search.to_buy(Case(check, {}, *hosts))
        items = [self._part_set(case, judgement) for case, judgement in ranked[: request.limit]]
        names = [found.family or found.hosts[0].model for found in hosts]
        route = f"{names[0]} to {names[1]} over {number(request.length_m)} m"
        return ConnectResult(_summary(route, items, hosts), items, len(ranked), [], self.kb_version)

    def _part_set(self, case: Case, judgement: Judgement) -> PartSet:
        result = self.reporter.result(case, judgement, [])
        parts = {role: found.part for role, found in case.parts.items() if found.part}
        links, quantities = _quantities(parts, judgement)
        lines = [
            Line(
                role=role,
                part=part.model if part.in_catalog else case.parts[role].text,
                order_number=next(iter(part.order_numbers), None),
                maker=part.maker and part.maker.label,
                kind=part.kind,
                quantity=quantities[role],
                length_m=part.length_m,
                max_power_w=part.max_power_w,
                orderable=part.orderable,
                withdrawn=part.withdrawn,
                part_id=part.catalog_id,
            )
            for role, part in parts.items()
        ]
        module, far = parts["module"], judgement.far
        names = {role: found.text for role, found in case.parts.items()}
        return PartSet(
            medium="optics" if module.kind == TRANSCEIVER else module.kind,  # type: ignore[arg-type]
            verdict=result.verdict,
            support=result.support,
            protocol=judgement.protocol,
            rate_gbps=judgement.gbps,
            parts=lines,
            ports=result.judged.ports,
            far_ports=result.judged.far_ports,
            links=links,
            links_at_host=judgement.near.links,
            links_at_far_host=far.links if far else 1,
            power_w=_power_w(parts, quantities),
            conditions=[finding.message for finding in result.findings if finding.status == "conditional"],
            settings=result.settings,
            sources=list(
                dict.fromkeys(source for part in parts.values() for source in part.provenance.of().sources[:1])
            ),
            check=replace(case.request, **names),  # type: ignore[arg-type]
            host_id=result.judged.host_id,
            far_host_id=result.judged.far_host_id,
        )


def _quantities(parts: dict[Role, Part], judgement: Judgement) -> tuple[int, dict[Role, int]]:
    """The links that a set makes, and how many of each part they take."""
    near, far = judgement.near, judgement.far
    if far is None or "far_module" not in parts:
        return near.links * near.plug.legs, dict.fromkeys(parts, 1)
    links = math.lcm(near.links, far.links)
    modules, far_modules = links // near.links, links // far.links
    # A splitter fiber is counted at its head, where there are fewer optical ports.
    fibers = min(modules * near.part.optics.ports, far_modules * far.part.optics.ports)
    return links, {"module": modules, "far_module": far_modules, "fiber": fibers}


def _power_w(parts: dict[Role, Part], quantities: dict[Role, int]) -> float | None:
    """What the set's modules draw, or a cable's two ends."""
    total = 0.0
    roles: tuple[Role, ...] = ("module", "far_module" if "far_module" in parts else "module")
    for role in roles:
        watts = parts[role].max_power_w
        if watts is None:
            return None
        total += watts * quantities[role]
    return total


def _nothing_found(route: str, hosts: tuple[HostMatch, HostMatch]) -> str:
    near, far = ({protocol for host in found.hosts for protocol in host.protocols} for found in hosts)
    if not near & far:
        return f"Nothing links {route}: one runs InfiniBand and the other Ethernet."
    return f"No set of catalog parts is known to link {route}."


def _summary(route: str, items: list[PartSet], hosts: tuple[HostMatch, HostMatch]) -> str:
    if not items:
        return _nothing_found(route, hosts)
    best = items[0]
    counts = Counter[str]()
    for line in best.parts:
        counts[line.part] += line.quantity
    parts = listing([f"{count} × {part}" if count > 1 else part for part, count in counts.items()])
    speed = f"at {number(best.rate_gbps or 0)} Gb/s"
    speed = f"for {best.links} links {speed}" if best.links > 1 else speed
    caution = f" It is conditional: {best.conditions[0]}" if best.conditions else ""
    if withdrawn := [line.part for line in best.parts if line.withdrawn]:
        caution += (
            f" Nothing on sale is as fast, and {listing(withdrawn)} is reported to be no longer sold: confirm stock."
        )
    roles = [ports for ports in dict.fromkeys((best.ports, best.far_ports)) if ports and ports.endswith(")")]
    where = f" It is for these ports: {listing(roles)}." if roles else ""
    return f"To link {route}, use {parts}, {speed}.{where}{caution}"
