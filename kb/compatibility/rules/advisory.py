"""The advisory rules on one port: power and vendor coding. A maker's listing stands in for a missing fact."""

from fabrickb.kb.catalog.parts import DAC
from fabrickb.kb.compatibility.rulebook import RuleResult, say
from fabrickb.kb.compatibility.rules.subjects import PlugInPort

PASSIVE_W = 1  # copper that draws less has no electronics to feed


def power(port: PlugInPort) -> list[RuleResult]:
    """The port must feed what the part draws."""
    if not port.seated:
        return []
    watts, limit = port.part.max_power_w, port.group.max_power_w
    if watts is None or limit is None:
        return [_power_not_recorded(port, watts, limit)]
    return [_power_against_limit(port, watts, limit)]


def _power_not_recorded(port: PlugInPort, watts: float | None, limit: float | None) -> RuleResult:
    if watts is not None and port.part.kind == DAC and watts < PASSIVE_W:
        return say("power/passive", port.part_says("maxPowerW"), part=port.part, watts=watts)
    if port.listings:
        key = "power/listed"
    elif watts is not None:
        key = "power/port-unknown"
    elif limit is not None:
        key = "power/part-unknown"
    else:
        key = "power/both-unknown"
    return say(key, part=port.part, host=port.host, watts=watts, limit=limit)


def _power_against_limit(port: PlugInPort, watts: float, limit: float) -> RuleResult:
    strong_enough: list[int] = []
    for exception in port.group.power_exceptions:
        if port.number in exception.ports:
            limit = max(limit, exception.max_power_w)
        if exception.max_power_w >= watts:
            strong_enough += exception.ports
    sources = port.part_says("maxPowerW") + port.host_says("maxPowerW")
    values: dict[str, object] = {"part": port.part, "host": port.host, "watts": watts, "limit": limit}
    if watts <= limit:
        condition = port.group.power_condition
        return say("power/within-if" if condition else "power/within", sources, condition=condition, **values)
    if strong_enough and port.number is None:
        return say("power/some-ports", sources, ports=", ".join(map(str, sorted(strong_enough))), **values)
    return RuleResult("power/exceeds", values, sources)


def coding(port: PlugInPort) -> list[RuleResult]:
    """A host may refuse a part that its maker does not list, and may have a setting that lets it in."""
    if port.support == "listed":
        return []
    part, maker = port.part, port.host.maker
    values: dict[str, object] = {"part": part, "host": port.host, "maker": maker}
    if part.id in port.catalog.parts and not part.in_catalog and part.maker is None:
        values["part"] = f"the copy of {part.model}"
    if part.maker is maker:
        return [RuleResult("coding/own", values)]
    if part.coded_for is maker:
        return [RuleResult("coding/coded-for", values, port.part_says("codedFor"))]
    for policy in port.catalog.statements.coding_policies[maker.id]:
        if not policy.protocols or port.mode.protocol in policy.protocols:
            setting = policy.setting and f"{port.host}: {policy.setting}"
            return [RuleResult("coding/policy", values | {"policy": policy.note}, policy.sources, setting=setting)]
    return [RuleResult("coding/foreign", values)]
