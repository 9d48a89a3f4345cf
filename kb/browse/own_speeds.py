"""Whether a speed in a search is a record's own: that of one of its ports, or of a whole plug or cage."""

from fabrickb.kb.catalog.hosts import Host
from fabrickb.kb.catalog.parts import Part
from fabrickb.kb.catalog.standards import ETHERNET
from fabrickb.kb.text.figures import Speed

Shape = tuple[int, float]  # so many ports or lanes, each of this speed


def has_speed(record: Part | Host, speed: Speed) -> bool:
    """The speed of a lane counts only beside the number of lanes, as in "4x100G"."""
    if speed.ethernet and record.protocols and ETHERNET not in record.protocols:
        return False
    ports, lanes = _of_host(record) if isinstance(record, Host) else _of_part(record)
    if speed.times > 1:
        return (speed.times, speed.gbps) in ports | lanes
    return any(speed.gbps in (gbps, count * gbps) for count, gbps in ports)


def _of_part(part: Part) -> tuple[set[Shape], set[Shape]]:
    """Its ports and its lanes."""
    plugs = [plug for plug in (part.plug, part.far_plug) if plug]
    lanes = {(plug.lanes, plug.lane_gbps) for plug in plugs if plug.lanes and plug.lane_gbps}
    ports: set[Shape] = set()
    if part.optics.gbps:
        ports.add((part.optics.ports, part.optics.gbps))
    top = {rate.protocol: rate.gbps for rate in reversed(part.rates)}
    for gbps in top.values():
        ports.add((part.plug.links if part.plug else 1, gbps))
    if part.far_plug or not ports:
        for plug in plugs:
            if plug.lanes and plug.lane_gbps:
                ports.add((plug.legs, plug.lanes * plug.lane_gbps))
    return ports, lanes


def _of_host(host: Host) -> tuple[set[Shape], set[Shape]]:
    """Its ports and its lanes."""
    ports, lanes = set[Shape](), set[Shape]()
    for group in host.groups:
        if group.lanes and group.lane_gbps:
            lanes.add((group.lanes, group.lane_gbps))
        for rates in filter(None, group.rates.values()):
            gbps = rates[0].gbps
            ports.update((count, gbps) for count in (1, group.links or 1))
            ports.update((layout.links, gbps) for layout in group.layouts if layout.gbps == gbps)
            if group.count:
                lanes.add((group.count, gbps))  # "32x100G" names a switch by its cages
    return ports, lanes
