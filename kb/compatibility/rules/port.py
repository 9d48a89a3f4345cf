"""The rules on a plug's shape and protocol."""

from fabrickb.kb.base.memo import cached_on_owner
from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.hosts import PortGroup
from fabrickb.kb.catalog.own import is_own
from fabrickb.kb.catalog.parts import DAC, FIBER, Part, Plug
from fabrickb.kb.catalog.standards import ETHERNET, INFINIBAND, FormFactor
from fabrickb.kb.compatibility.rulebook import RuleResult, say
from fabrickb.kb.compatibility.rules.listing import holds_for
from fabrickb.kb.compatibility.rules.subjects import CITED, PlugInMode, PlugInPort


def cage(port: PlugInPort) -> list[RuleResult]:
    """The plug must seat in the cage."""
    plug, socket = port.plug.form_factor, port.group.cage
    if port.part.kind == FIBER:
        return [say("cage/not-a-plug", port.part_says("kind"), part=port.part)]
    if port.group.built_in_optics:
        return [say("cage/built-in-optics", port.host_says("builtInOptics"), part=port.part, host=port.host)]
    if plug is None:
        return [say("cage/plug-unknown", part=port.part)]
    if socket is None:
        return [say("cage/cage-unknown", port.host_says("cage"), host=port.host)]
    return [_fit(port, plug, socket)]


def _fit(port: PlugInPort, plug: FormFactor, socket: FormFactor) -> RuleResult:
    host, group = port.host, port.group
    values: dict[str, object] = {"part": port.part, "host": host, "plug": plug, "cage": socket}
    if plug.id in group.refuses:
        return say("cage/refused", port.host_says("refuses"), maker=host.maker, **values)
    sources = port.part_says("formFactor", "plug") + port.host_says("cage")
    if plug is socket or plug.id in group.accepts:
        return RuleResult("cage/fits", values, sources)
    fit = port.catalog.standards.fits.get((socket.id, plug.id))
    if fit is None:
        return RuleResult("cage/pair-unknown" if plug.shell == socket.shell else "cage/no-fit", values, sources)
    sources += fit.backing.sources[:1]
    if fit.fit == "adapter" and fit.maker in (None, host.maker) and not port.part.is_cable:
        return say("cage/adapter", sources, adapter=fit.adapter, **values)
    if fit.fit != "direct":
        return RuleResult("cage/no-fit", values, sources)
    is_sure = fit.backing.level.trusted or port.listings
    return RuleResult("cage/fits" if is_sure else "cage/likely-fits", values, sources)


def heat_sink(port: PlugInPort) -> list[RuleResult]:
    """An OSFP plug must be finned or flat, as the cage requires."""
    form, style, wanted = port.plug.form_factor, port.plug.heat_sink, port.group.heat_sink
    if form is None or not form.has_heat_sink_styles or form is not port.group.cage:
        return []
    sources = port.host_says("heatSink")
    if wanted is None:
        return [say("heat-sink/cage-unknown", sources, host=port.host)]
    if style is None:
        usual = presumed_finned(port.plug, port.group, port.mode.protocol)
        key = "heat-sink/presumed" if usual else "heat-sink/plug-unknown"
    else:
        sources = port.part_says("heatSink", "plug") + sources
        key = "heat-sink/matches" if style is wanted else "heat-sink/differs"
    return [say(key, sources, part=port.part, host=port.host, style=style, wanted=wanted)]


def presumed_finned(plug: Plug, group: PortGroup, protocol: str) -> bool:
    """Whether this is an eight-lane OSFP plug that says neither finned nor flat, in a finned Ethernet cage."""
    finned = group.heat_sink is not None and group.heat_sink.notation == "finned"
    return finned and protocol == ETHERNET and plug.heat_sink is None and plug.lanes == 8


def cooling(plug: PlugInMode) -> list[RuleResult]:
    """A condition that the maker sets on a part, such as airflow, is never waived."""
    part = plug.part
    if part.condition is None:
        return []
    return [say("cooling/condition", part.provenance.of("condition").sources, part=part, condition=part.condition)]


def host_protocol(port: PlugInPort) -> list[RuleResult]:
    """The port must run the protocol. A user's second-hand record that says otherwise is only a doubt."""
    group, concepts = port.group, port.catalog.concepts
    if port.mode.protocol in group.protocols:
        return []
    provenance = port.host.provenance
    doubted = not provenance.of("protocol").level.trusted and is_own(provenance)
    values: dict[str, object] = {
        "host": port.host,
        "cage": group.cage or "recorded",
        "protocols": [concepts[protocol] for protocol in group.protocols],
        "protocol": concepts[port.mode.protocol],
    }
    key = "protocol/host-doubted" if doubted else "protocol/host-lacks"
    return [RuleResult(key, values, port.host_says("protocol"))]


def part_protocol(port: PlugInPort) -> list[RuleResult]:
    """The part must be made for the protocol, and not only in some other hosts."""
    result = _only_in_other_hosts(port) or _made_for(port.catalog, port.part, port.mode.protocol)
    return [result if port.mode.protocol in port.group.protocols else result.if_failing()]


def made_for_protocol(plug: PlugInMode) -> list[RuleResult]:
    """The part must be made for the protocol."""
    return [_made_for(plug.catalog, plug.part, plug.mode.protocol)]


def _only_in_other_hosts(port: PlugInPort) -> RuleResult | None:
    """The result where the maker documents the protocol only for certain hosts, and does not list this one."""
    part, protocol = port.part, port.mode.protocol
    for statement in port.catalog.statements.on_part(part):
        if not statement.exclusive or protocol not in statement.protocols:
            continue
        if any(holds_for(listing, protocol) for listing in port.listings):
            return None
        if part.kind == DAC:
            return say("protocol/infiniband-copper", statement.sources, part=part)
        values = {"part": part, "protocol": port.catalog.concepts[protocol], "hosts": list(statement.hosts)}
        return say("protocol/listed-elsewhere", statement.sources, host=port.host, **values)
    return None


@cached_on_owner(4096)
def _made_for(catalog: Catalog, part: Part, protocol: str) -> RuleResult:
    if protocol == INFINIBAND and (result := _infiniband_in_memory(part)):
        return result
    form, sources = part.plug and part.plug.form_factor, part.provenance.of("protocol").sources[:CITED]
    never_infiniband = protocol == INFINIBAND and form and form.ethernet_only
    if protocol in part.protocols and never_infiniband:
        return say("protocol/no-such-port", sources, part=part, plug=form)
    if protocol in part.protocols:
        return say("protocol/matches", sources, part=part, protocol=catalog.concepts[protocol])
    if part.protocols:
        return say(_other_protocol(part, protocol), sources, part=part)
    if never_infiniband:
        return say("protocol/ethernet-shell", sources, part=part, plug=form)
    key = "protocol/unstated-ethernet" if protocol == ETHERNET else "protocol/unstated-infiniband"
    return say(key, sources, part=part)


def _infiniband_in_memory(part: Part) -> RuleResult | None:
    """The result where a device's readout denies InfiniBand, or cannot show it."""
    readout = part.readout
    if readout is None:
        return None
    if readout.infiniband_rates == () and readout.checksum_ok is not False:
        key = "device/no-infiniband-copper" if part.kind == DAC else "device/no-infiniband"
        return say(key, readout.sources, part=part)
    if INFINIBAND not in part.protocols and part.provenance.of("protocol").sources[:1] == readout.sources:
        return say("device/cannot-tell", readout.sources, part=part, command=readout.infiniband_command)
    return None


def _other_protocol(part: Part, protocol: str) -> str:
    """The outcome for a part that is sold for the other protocol alone."""
    if protocol == INFINIBAND:
        return "protocol/ethernet-only-copper" if part.kind == DAC else "protocol/ethernet-only"
    return "protocol/infiniband-copper" if part.kind == DAC else "protocol/infiniband-only"


def port_mode(port: PlugInPort) -> list[RuleResult]:
    """A dual-protocol port must be set to the protocol."""
    if len(port.group.protocols) < 2 or port.host.protocol_unstated:
        return []
    protocol = port.catalog.concepts[port.mode.protocol]
    return [say("port-mode/set", port.host_says("protocol"), host=port.host, protocol=protocol)]


def needs_a_host(plug: PlugInMode) -> list[RuleResult]:
    """Says what kind of port the part needs."""
    needs = f"a cage for {plug.plug._replace(legs=1)}" if plug.plug.form_factor else "a port that takes it"
    needs += f", running {plug.catalog.concepts[plug.mode.protocol]}"
    if plug.sold_rates:
        needs += f" at {plug.sold_rates[0].gbps:g} Gb/s"
    return [say("host/no-host", part=plug.part, needs=needs)]
