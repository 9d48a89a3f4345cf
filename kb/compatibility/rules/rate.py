"""The rules on rates, and the working out of which rates a plug and a port run."""

from fabrickb.kb.base.memo import cached_on_owner
from fabrickb.kb.catalog.hosts import PortGroup
from fabrickb.kb.catalog.parts import DAC, TRANSCEIVER, Part, Plug
from fabrickb.kb.catalog.standards import ETHERNET, INFINIBAND, Rate, Standards
from fabrickb.kb.compatibility.rulebook import RuleResult, say
from fabrickb.kb.compatibility.rules.optical import DIVISIBLE
from fabrickb.kb.compatibility.rules.subjects import Mode, PlugInMode, PlugInPort, Rates
from fabrickb.kb.graph.provenance import Citation


def asked_rate(plug: PlugInMode) -> list[RuleResult]:
    """The part must be sold for the speed that was asked for, as `rates_in_mode` found."""
    return [plug.speed_result] if plug.speed_result else []


def shared_rate(port: PlugInPort) -> list[RuleResult]:
    """The part and the port must share a rate, as `rates_in_port` found."""
    result = port.rate_result
    if result is None:
        return []
    if not port.seated or "protocol" in port.failed:
        return [result.if_failing()]
    return [result]


def plug_rates(part: Part, plug: Plug, protocol: str, standards: Standards) -> Rates:
    """The rates that a part runs at one plug, fastest first, whether or not it is made for the protocol."""
    gbps = part.optics.gbps if part.optics.ports == plug.links or part.plug is None else None
    return _plug_rates(standards, part.rates, plug, gbps, protocol)


@cached_on_owner(4096)
def _plug_rates(standards: Standards, listed: Rates, plug: Plug, gbps: float | None, protocol: str) -> Rates:
    lanes = plug.lanes and max(1, plug.lanes // plug.links)
    possible = [
        rate
        for rate in standards.rates.values()
        if rate.protocol == protocol
        and rate.lanes <= (lanes or rate.lanes)
        and rate.lane_gbps <= (plug.lane_gbps or rate.lane_gbps)
    ]
    if not listed:
        return _implied_rates(possible, plug, lanes, gbps)
    if own := tuple(rate for rate in possible if rate in listed):
        return own
    shapes = {(rate.lanes, rate.lane_gbps) for rate in listed}  # the same lanes, under the other protocol
    return tuple(rate for rate in possible if (rate.lanes, rate.lane_gbps) in shapes)


def _implied_rates(possible: list[Rate], plug: Plug, lanes: int | None, gbps: float | None) -> Rates:
    """The rates of a part that lists none, from the lanes of one of its links and the speed of its optic."""
    if plug.form_factor is None:
        return tuple(rate for rate in possible if rate.gbps == gbps)
    if lanes is None:
        return ()
    if gbps is None:
        return tuple(rate for rate in possible if (rate.lanes, rate.lane_gbps) == (lanes, plug.lane_gbps))
    same_speed = [rate for rate in possible if rate.gbps == gbps and (plug.lane_gbps or rate.lanes == lanes)]
    return tuple(same_speed[:1])


def rates_in_mode(part: Part, plug: Plug, mode: Mode, standards: Standards) -> tuple[RuleResult | None, Rates]:
    """The part's rates at the speed that was asked for, and a result if it is not sold for that speed."""
    rates = plug_rates(part, plug, mode.protocol, standards)
    if mode.gbps is None or not rates:
        return None, rates
    for links in (1, plug.links):  # the speed is that of one link, or else of the whole plug
        if asked := tuple(rate for rate in rates if rate.gbps * links == mode.gbps):
            return None, asked
    sources = part.provenance.of("rate").sources[:2]
    if divided := _divided_rates(part, mode, mode.gbps, rates, standards):
        return say("rate/split-mode", sources, part=part, gbps=mode.gbps), divided
    if slower := _slower_copper_rates(part, mode, rates, standards):
        return say("rate/copper-slower", sources, part=part, rates=list(rates), gbps=mode.gbps), slower
    key = "rate/copper-unlisted" if part.kind == DAC and mode.gbps < rates[0].gbps else "rate/part-lacks"
    return say(key, sources, part=part, rates=list(rates), gbps=mode.gbps), ()


def _divided_rates(part: Part, mode: Mode, gbps: float, sold: Rates, standards: Standards) -> Rates:
    """The rates at a lower speed that an optic runs on only some of its lanes."""
    optics = part.optics
    if not mode.divided or optics.multiplexing not in DIVISIBLE or gbps >= sold[0].gbps:
        return ()
    if optics.lane_gbps and gbps % optics.lane_gbps:
        return ()
    lane_speeds = {rate.lane_gbps for rate in sold}
    return tuple(
        rate
        for rate in standards.rates.values()
        if (rate.protocol, rate.gbps) == (mode.protocol, gbps) and rate.lane_gbps in lane_speeds
    )


def _slower_copper_rates(part: Part, mode: Mode, sold: Rates, standards: Standards) -> Rates:
    """The Ethernet rates below its own that passive copper has the lanes for, at the asked speed if there is one."""
    if part.kind != DAC or mode.protocol != ETHERNET:
        return ()
    best = sold[0]
    slower = [
        rate
        for rate in standards.rates.values()
        if rate.protocol == ETHERNET and rate.gbps < best.gbps and mode.gbps in (None, rate.gbps)
        if rate.lanes <= best.lanes and rate.lane_gbps <= best.lane_gbps
    ]
    return tuple(sorted(slower, key=lambda rate: (-rate.gbps, -rate.lanes)))


def rates_in_port(port: PlugInPort) -> tuple[RuleResult | None, Rates]:
    """The part's rates that the port runs too, and the result that says so. None where there is nothing to compare."""
    part, plug, host, group, rates = port.part, port.plug, port.host, port.group, port.sold_rates
    protocol = port.mode.protocol
    if protocol not in group.protocols or (port.speed_result and not rates):
        return None, ()
    if not rates and protocol == INFINIBAND and _has_one_link_of_eight_lanes(part, plug):
        values = {"part": part, "lanes": plug.lanes, "lane_gbps": plug.lane_gbps}
        return say("rate/not-infiniband-lanes", port.part_says("plug"), **values), ()
    if not rates or (plug.form_factor is None and not part.rates):
        return say("rate/part-unknown", part=part), ()
    offered = group.rates.get(protocol, ())
    sources = port.part_says("rate") + port.host_says("ethernetGbps" if protocol == ETHERNET else "rate")
    shared = tuple([rate for rate in rates if rate in offered])
    if not shared:
        return _unshared(port, rates, offered, sources)
    if protocol == ETHERNET and not _lanes_are_documented(port, shared[0]):
        return say("rate/inferred", sources, part=part, host=host, gbps=shared[0].gbps, rates=[shared[0]]), shared
    return say("rate/shared", sources, part=part, host=host, rates=list(shared)), shared


def _has_one_link_of_eight_lanes(part: Part, plug: Plug) -> bool:
    """Whether a transceiver offered for InfiniBand makes at most four optical lanes of eight electrical ones."""
    offered = part.kind == TRANSCEIVER and INFINIBAND in part.protocols
    return offered and (plug.lanes, plug.links) == (8, 1) and bool(plug.lane_gbps) and 0 < (part.optics.lanes or 0) <= 4


def _unshared(
    port: PlugInPort, rates: Rates, offered: Rates, sources: tuple[Citation, ...]
) -> tuple[RuleResult, Rates]:
    """The outcome where the part and the port are recorded with no rate in common."""
    part, plug, host, group = port.part, port.plug, port.host, port.group
    values: dict[str, object] = {"part": part, "host": host, "rates": list(rates)}
    slowest_lane = min([rate.lane_gbps for rate in rates])
    if group.lane_gbps and slowest_lane > group.lane_gbps:
        lanes = say("rate/lanes-too-fast", sources, needed=slowest_lane, lane_gbps=group.lane_gbps, **values)
        return _too_fast(port, rates, offered, lanes)
    if not offered:
        return say(
            "rate/port-unknown", sources, host=host, protocol=port.catalog.standards.concepts[port.mode.protocol]
        ), ()
    ceiling = max([rate.gbps for rate in offered])
    if _fills_the_cage(port, ceiling) and (running := _on_the_same_lanes(port, rates, offered)):
        return say("rate/same-lanes", sources, lanes=plug.lanes, lane_gbps=plug.lane_gbps, **values), running
    if rates[-1].gbps > ceiling:
        return _too_fast(port, rates, offered, say("rate/too-fast", sources, gbps=ceiling, **values))
    within = tuple(rate for rate in rates if rate.gbps <= ceiling)
    if plug.form_factor is not None and plug.form_factor.id in group.accepts:
        return say("rate/shared", port.host_says("accepts"), part=part, host=host, rates=list(within)), within
    slower = tuple(rate for rate in within if rate.gbps < ceiling and rate.id not in group.unlisted_rates)
    if slower and _is_an_older_plug(port):
        return say("rate/older-plug", sources, part=part, host=host, cage=group.cage, rates=list(slower)), slower
    return say("rate/unrecorded", sources, port_rates=list(offered), **values), ()


def _too_fast(port: PlugInPort, rates: Rates, offered: Rates, failure: RuleResult) -> tuple[RuleResult, Rates]:
    """Passive copper has no rate of its own, so in an Ethernet port it runs at the port's."""
    if port.part.kind != DAC:
        return failure, ()
    values, sources = failure.values, failure.sources
    slower = [
        rate for rate in _slower_copper_rates(port.part, port.mode, rates, port.catalog.standards) if rate in offered
    ]
    if not slower:
        return RuleResult("rate/copper-too-fast", values, sources), ()
    return RuleResult("rate/copper-slower", values | {"gbps": slower[0].gbps}, sources), tuple(slower)


def _fills_the_cage(port: PlugInPort, ceiling: float) -> bool:
    """Whether the plug has the very lanes of an Ethernet cage, which is documented for all that they carry."""
    plug, group = port.plug, port.group
    capacity = (plug.lanes or 0) * (plug.lane_gbps or 0)
    if port.mode.protocol != ETHERNET or (plug.lanes, capacity) != (group.lanes, group.cage_gbps):
        return False
    divisible = port.part.is_cable or port.part.optics.multiplexing in DIVISIBLE
    return ceiling == capacity or (divisible and any(way.links * way.gbps == capacity for way in group.layouts))


def _on_the_same_lanes(port: PlugInPort, rates: Rates, offered: Rates) -> Rates:
    """The part's rates. Where the port lacks them and none was asked for, the port's own rates on those lanes."""
    possible = tuple(rate for rate in rates if rate.id not in port.group.unlisted_rates)
    if possible or port.mode.gbps:
        return possible
    return tuple(rate for rate in offered if rate.lane_gbps == port.plug.lane_gbps)


def _is_an_older_plug(port: PlugInPort) -> bool:
    """Whether the plug is of an earlier generation that an Ethernet cage takes with no adapter."""
    plug, group = port.plug, port.group
    if port.mode.protocol != ETHERNET or plug.form_factor is None or group.cage is None:
        return False
    if (plug.lanes or 0) * (plug.lane_gbps or 0) >= group.cage_gbps:
        return False
    if plug.form_factor is group.cage:
        return plug.lanes == group.lanes
    fit = port.catalog.standards.fits.get((group.cage.id, plug.form_factor.id))
    return fit is not None and fit.fit == "direct"


def _is_a_layout_on_all_lanes(group: PortGroup, rate: Rate) -> bool:
    """A cage that cannot run all its lanes at their fastest reaches its limit on slower ones, as in 2 × 400GbE."""
    for layout in group.layouts:
        is_at_limit = layout.links > 1 and layout.links * layout.gbps == group.max_cage_gbps
        if is_at_limit and layout.protocol in (None, rate.protocol) and layout.gbps == rate.gbps:
            return layout.links * rate.lanes == group.lanes
    return False


def _lanes_are_documented(port: PlugInPort, shared: Rate) -> bool:
    """An Ethernet speed is recorded without its lanes. It surely means the port's fastest lanes that add up to it.

    A listing of the part, or of its form factor, vouches for slower lanes.
    """
    form, group = port.plug.form_factor, port.group
    if port.listings or (form is not None and form.id in group.accepts):
        return True
    if _is_a_layout_on_all_lanes(group, shared):
        return True
    fastest_lanes = next(rate for rate in group.rates[ETHERNET] if rate.gbps == shared.gbps)
    return shared is fastest_lanes or (shared.lane_gbps == port.plug.lane_gbps and form is not group.cage)
