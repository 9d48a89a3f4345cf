"""The rules on both ends of a link together."""

import math

from fabrickb.kb.base.memo import cached_on_owner
from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.parts import TRANSCEIVER, Part, Plug
from fabrickb.kb.catalog.standards import ETHERNET, INFINIBAND
from fabrickb.kb.compatibility.rulebook import FAIL, RuleResult, say
from fabrickb.kb.compatibility.rules.subjects import End, LinkedEnds


def missing_far_end(ends: LinkedEnds) -> list[RuleResult]:
    """Says what was not checked, or what is needed, where the far host or its module was not named."""
    link, part = ends.link, ends.near.part
    host = link.far.host
    if part.is_cable:
        return [] if host else [_far_end_not_given(ends.catalog, part, ends.near.plug)]
    if link.far.part:
        return []
    if host is None:
        return [_path_not_given(ends.catalog)] if part.kind == TRANSCEIVER else []
    if link.protocol not in host.protocols:
        return []
    theirs, ours = max(group.lane_gbps or math.inf for group in host.groups), part.optics.lane_gbps or 0
    if link.protocol == INFINIBAND and theirs < ours:
        return [say("link-rate/far-host", part=part, lane_gbps=ours, host=host, other_lane_gbps=theirs)]
    return [say("host/no-far-module", host=host, part=part)]


@cached_on_owner(2048)
def _far_end_not_given(_: Catalog, cable: Part, plug: Plug) -> RuleResult:
    return say("scope/far-end", part=cable, plug=str(_other_plug(cable, plug)))


@cached_on_owner(1)
def _path_not_given(_: Catalog) -> RuleResult:
    return say("scope/optical-path")


@cached_on_owner(64)
def _common_speed(_: Catalog, gbps: float) -> RuleResult:
    return say("link-rate/common", gbps=gbps)


def _other_plug(cable: Part, plug: Plug) -> Plug:
    head = cable.plug or Plug()
    if plug == head and cable.far_plug:
        return cable.far_plug
    return head


def common_rate(ends: LinkedEnds) -> list[RuleResult]:
    """Both ends must run one speed."""
    if ends.compared_rates is None or ends.far is None:
        return []
    if ends.gbps:
        return [_common_speed(ends.catalog, ends.gbps)]
    if ends.near.rates and ends.far.rates:
        near, far = ends.compared_rates
        return [say("link-rate/none", near=list(near), far=list(far))]
    return []  # an end that cannot slow down says so itself


def asked_rate(ends: LinkedEnds) -> list[RuleResult]:
    """The link must run the speed that was asked for. Several links may add up to it."""
    asked, gbps, near, far = ends.link.gbps, ends.gbps, ends.near, ends.far
    if not asked or not gbps or gbps == asked or not (far or ends.link.fiber):
        return []
    undivided = all(end.links == near.plug.links for end in (near, far) if end)
    key = "link-rate/in-sum" if undivided and gbps * near.plug.links == asked else "link-rate/not-asked"
    return [say(key, links=near.links, gbps=gbps, asked=asked)]


def fec(ends: LinkedEnds) -> list[RuleResult]:
    """Gives the forward error correction that each end of a working link needs."""
    near, far = ends.near, ends.far
    if far is None or not ends.gbps or ends.failed or FAIL in (near.severity, far.severity):
        return []
    results, key = [], ("fec", ends.link.protocol, ends.gbps)
    for end in (near, far):
        if key not in end.in_links:
            end.in_links[key] = [_fec_at(end, ends.link.protocol, ends.gbps)]
        results += end.in_links[key]
    return results


def _fec_at(end: End, protocol: str, gbps: float) -> RuleResult:
    rate, standard, where = end.rate_at(gbps), end.part.optics.standard, end.host or end.part
    if protocol != ETHERNET or rate is None:
        return say("fec/not-recorded")
    if standard and standard.fec_in_module and rate.lanes == 4:
        return say("fec/in-module", standard.provenance.of("fec").sources[:1], part=end.part, host=where)
    if rate.fec:
        return say("fec/host", rate.sources[:1], rate=rate, fec=rate.fec, host=where)
    return say("fec/not-recorded")
