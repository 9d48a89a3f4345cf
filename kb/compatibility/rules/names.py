"""The rule on how a part was named, and the results for names and words that were not understood."""

from fabrickb.kb.base.wording import listing, shorten
from fabrickb.kb.catalog.parts import FIBER, TRANSCEIVER, Part
from fabrickb.kb.catalog.standards import INFINIBAND
from fabrickb.kb.compatibility.rulebook import RuleResult, say
from fabrickb.kb.compatibility.rules.subjects import NamedPart
from fabrickb.kb.text.figures import ambiguous_figures
from fabrickb.kb.text.host_fit import Mismatch
from fabrickb.kb.text.host_words import is_beyond
from fabrickb.kb.text.resolve import HostMatch, PartMatch
from fabrickb.kb.text.stated_ports import ports_in_brief


def how_named(named: NamedPart) -> list[RuleResult]:
    """A part that is withdrawn is noted, and one that was not named by its own number is no sure pass."""
    part, results = named.found.part, naming(named.found, named.protocol)
    if part and part.withdrawn and part.in_catalog:
        return [say("name/withdrawn", maker=part.maker, part=part), *results]
    return results


def naming(found: PartMatch, protocol: str) -> list[RuleResult]:
    """What the way that a part was named takes away from a pass."""
    part = found.part
    if part is None or part.readout or (found.match == "number" and not found.namesakes and not found.contradictions):
        return []
    sources = part.provenance.of().sources[:1]
    results = _kind_of_match(found, part, protocol)
    if found.namesakes:
        makers = [part.maker, *(other.maker for other in found.namesakes)]
        results.append(say("name/several-makers", sources, makers=makers, maker=part.maker, part=found.number))
    for stated, recorded in found.contradictions:
        key = "copy/departs" if found.match in ("copy", "possible_copy") else "name/contradiction"
        results.append(say(key, sources, part=part.model, stated=stated, recorded=recorded))
    return results


def _kind_of_match(found: PartMatch, part: Part, protocol: str) -> list[RuleResult]:
    sources = part.provenance.of().sources[:1]
    match found.match:
        case "description" | "own_list" if part.plug or part.optics.standard:
            return [say("name/described", sources, part=part)]
        case "read":
            return [say("name/read-from-number", sources, part=part, facts=_as_read(part))]
        case "unlikely_length":
            return [say("name/unlikely-length", sources, part=part, facts=_as_read(part))]
        case "standard":
            return [say("name/standard", sources, part=part)]
        case "copy":
            return [say(_copy_outcome(found, part, protocol), name=shorten(found.text, 80), part=part.model)]
        case "possible_copy":
            return [say("copy/possible", name=found.number, part=part.model)]
        case "unknown_length":
            return [say("name/unknown-length", sources, name=found.number, part=part.base)]
        case "unrecorded_length":
            return [say("name/unrecorded-length", sources, name=found.number, part=part.base)]
    return []


def _as_read(part: Part) -> str:
    """What a number was read as, such as "DAC, QSFP-DD (8 × 50G), to 2 × QSFP56 (4 × 50G), 2 m"."""
    kind = part.kind if part.kind == TRANSCEIVER else str(part.kind).upper()
    facts = [kind, part.plug, part.far_plug and f"to {part.far_plug}", part.optics.standard or part.optics.mode]
    if part.length_m:
        facts.append(f"{part.length_m:g} m")
    return ", ".join(str(fact) for fact in facts if fact)


def _copy_outcome(found: PartMatch, part: Part, protocol: str) -> str:
    if part.kind == FIBER:
        return "copy/fiber"
    if protocol != INFINIBAND:
        return "copy/ethernet"
    if found.reading and INFINIBAND in found.reading.protocols:
        return "copy/states-infiniband"
    return "copy/infiniband"


def unresolved(found: PartMatch | HostMatch) -> RuleResult:
    """The result for a name that is neither in the catalog nor a description."""
    name = shorten(found.text, 80)
    if found.suggestions:
        return say("name/near-miss", name=name, suggestions=listing(found.suggestions, "or"))
    return say("name/unknown-part" if isinstance(found, PartMatch) else "name/unknown-host", name=name)


def stated_speeds(found: HostMatch) -> list[RuleResult]:
    """The results for the speeds and ports beside a host's name that it is not known to have."""
    if not found.unrecorded_gbps and not found.mismatch:
        return []
    results = []
    for gbps in found.unrecorded_gbps if found.hosts else ():
        key = "name/speed-beyond" if is_beyond(gbps, found.hosts) else "name/speed-unrecorded"
        results.append(say(key, name=shorten(found.text, 80), gbps=gbps, host=found.family or found.hosts[0]))
    is_too_fast = any(is_beyond(gbps, found.hosts) for gbps in found.unrecorded_gbps)
    if found.mismatch and (found.mismatch.described or not is_too_fast):
        results.append(contradicted(found.mismatch))
    return results


def contradicted(mismatch: Mismatch) -> RuleResult:
    """The result for words that contradict a model's record."""
    text, host, described = mismatch
    name, sources = shorten(text, 80), host.provenance.of("cage").sources[:1]
    if not described:
        return say("name/other-ports", sources, name=name, host=host, ports=ports_in_brief(host))
    models = listing([other.model for other in described[:3]], "or")
    return say("name/other-model", sources, name=name, host=host, ports=ports_in_brief(host), models=models)


def left_over(found: PartMatch | HostMatch) -> list[RuleResult]:
    """The results for the words of a field that no rule judged."""
    results = []
    if found.others:
        key = "name/several-parts" if isinstance(found, PartMatch) else "name/several-hosts"
        results.append(say(key, name=shorten(found.text, 80), others=shorten(listing(found.others), 80)))
    if isinstance(found, HostMatch):
        results += stated_speeds(found)
    if isinstance(found, PartMatch) and found.seller and found.part:
        results.append(say("copy/unknown-seller", seller=found.seller, part=found.part, maker=found.part.maker))
    ambiguous = list(filter(ambiguous_figures, found.unread))
    if ambiguous:
        results.append(say("name/ambiguous-figure", name=shorten(found.text, 80), figure=shorten(ambiguous[0], 20)))
    if isinstance(found, HostMatch):
        results += _how_host_was_named(found)
    if found.unread and (unread := [word for word in found.unread if word not in (*found.others, *ambiguous)]):
        results.append(say("name/unread", name=shorten(found.text, 80), words=shorten(", ".join(unread), 200)))
    return results


def _how_host_was_named(found: HostMatch) -> list[RuleResult]:
    """Says so where a host was read from an order number, or from the words beside a model that is not known."""
    if found.unknown_models:
        return [say("name/unknown-model", models=shorten(", ".join(found.unknown_models), 80))]
    if found.order_number is None:
        return []
    number, host, numbering = found.order_number
    return [say("name/host-number", numbering.sources, name=number, host=host, maker=host.maker, note=numbering.note)]
