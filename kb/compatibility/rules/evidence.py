"""The rules on how well the facts under a verdict are known."""

from functools import lru_cache

from fabrickb.kb.base.memo import cached_on_owner
from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.own import is_own
from fabrickb.kb.catalog.parts import Part
from fabrickb.kb.compatibility.rulebook import FAIL, RuleResult, say
from fabrickb.kb.compatibility.rules.subjects import EndOfLink, PlugInMode, PlugInPort
from fabrickb.kb.graph.provenance import LEAD, Citation, Provenance


class Facts:
    """What some facts are called, each with the properties that hold it."""

    def __init__(self, *named: tuple[str, tuple[str, ...]]) -> None:
        self.named = named


_PART_FACTS = Facts(
    ("number", ("model",)),
    ("plug", ("plug", "formFactor", "lanes", "laneGbps", "heatSink")),
    ("protocol", ("protocol",)),
    ("rates", ("rate",)),
)
_LENGTH_FACTS = Facts(("lengths", ("variantOf",)))
_OPTICAL_FACTS = Facts(
    ("optical standard", ("opticalStandard",)),
    ("connector", ("connector", "polish")),
    ("reach", ("reach",)),
)
_FIBER_FACTS = Facts(("mode", ("fiberMode",)), ("connector", ("connector", "polish")))
_POWER_FACTS = Facts(("power", ("maxPowerW",)))
_HOST_FACTS = Facts(
    ("cage", ("cage", "lanes", "laneGbps")),
    ("protocols", ("protocol",)),
    ("rates", ("rate", "ethernetGbps")),
)
_HOST_FACTS_WITH_HEAT_SINK = Facts(*_HOST_FACTS.named, ("heat sink", ("heatSink",)))


def part_evidence(port: PlugInPort) -> list[RuleResult]:
    """The part's deciding facts must be first-hand, unless the host's maker lists it."""
    return _known_doubts(port.catalog, port.part, port.part.provenance, _PART_FACTS, port.support == "listed")


def plug_evidence(plug: PlugInMode) -> list[RuleResult]:
    """With no host, the deciding facts of a part that has a plug must be first-hand."""
    if not plug.part.plug:
        return []
    return _known_doubts(plug.catalog, plug.part, plug.part.provenance, _PART_FACTS, False)


def host_evidence(port: PlugInPort) -> list[RuleResult]:
    """The ports' deciding facts must be first-hand, unless the host's maker lists the part."""
    facts = _HOST_FACTS_WITH_HEAT_SINK if port.group.heat_sink else _HOST_FACTS
    return _known_doubts(port.catalog, port.host, port.port_provenance, facts, port.support == "listed")


def second_hand_refusal(port: PlugInPort) -> list[RuleResult]:
    """Says so where every failure rests on a built-in record of the ports that is not the maker's."""
    if not port.failed or not port.host.in_catalog or port.support == "unsupported":
        return []
    record = port.port_provenance.of()
    if record.level.trusted or is_own(port.port_provenance):
        return []
    for result in port.results:
        if port.rulebook.severities[result.key] == FAIL and set(record.sources).isdisjoint(result.sources):
            return []
    return [say("evidence/second-hand-refusal", record.sources, host=port.host)]


def length_evidence(port: PlugInPort) -> list[RuleResult]:
    """That a cable is made in this length must be first-hand."""
    part = port.part
    if not part.variant_of:
        return []
    return _known_doubts(
        port.catalog, part, part.own_evidence or part.provenance, _LENGTH_FACTS, port.support == "listed"
    )


def power_evidence(port: PlugInPort) -> list[RuleResult]:
    """An unlisted part's power figure must be first-hand, where it has weaker evidence than the rest of its record."""
    part, provenance = port.part, port.part.provenance
    if port.support == "listed" or not part.max_power_w or provenance.of("maxPowerW").level <= provenance.of().level:
        return []
    return _doubts(part, provenance, _POWER_FACTS, listed=False)


def optical_evidence(at: EndOfLink) -> list[RuleResult]:
    """A transceiver's optical facts must be first-hand, where they were used."""
    part = at.end.part
    if not at.has_path or not part.plug or part.is_cable:
        return []
    return _doubts(part, part.provenance, _OPTICAL_FACTS, listed=at.end.support == "listed")


def fiber_doubts(fiber: Part) -> list[RuleResult]:
    """What is to be said if a catalog fiber's facts are not first-hand."""
    return _doubts(fiber, fiber.provenance, _FIBER_FACTS, listed=False)


@cached_on_owner(4096)
def _known_doubts(_: Catalog, subject: object, provenance: Provenance, facts: Facts, listed: bool) -> list[RuleResult]:
    """The doubts on a part are the same in every host, and those on a host for every part."""
    return _doubts(subject, provenance, facts, listed=listed)


def _doubts(subject: object, provenance: Provenance, facts: Facts, *, listed: bool) -> list[RuleResult]:
    leads, weak, sources = _weak_facts(provenance, facts)
    if leads:
        return [say("evidence/lead", sources, subject=subject, facts=leads)]
    if weak:
        return [say("evidence/listed" if listed else "evidence/second-hand", sources, subject=subject, facts=weak)]
    return []


@lru_cache(maxsize=8192)
def _weak_facts(provenance: Provenance, facts: Facts) -> tuple[list[str], list[str], tuple[Citation, ...]]:
    """The names of the facts that rest on a lead, those of all that are not first-hand, and their first sources."""
    leads, weak, sources = [], [], list[Citation]()
    for name, properties in facts.named:
        backing = provenance.of(*properties)
        if not backing.level.trusted:
            weak.append(name)
            sources += backing.sources
            if backing.level.name == LEAD:
                leads.append(name)
    return leads, weak, tuple(dict.fromkeys(sources))[:2]
