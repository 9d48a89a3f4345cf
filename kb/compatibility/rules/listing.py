"""The host maker's word on a part: whether it lists it or rules it out, and what a listing settles."""

from itertools import chain

from fabrickb.kb.base.memo import cached_on_owner
from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.hosts import Host
from fabrickb.kb.catalog.parts import Part
from fabrickb.kb.catalog.standards import ETHERNET
from fabrickb.kb.catalog.statements import Statement, host_keys
from fabrickb.kb.compatibility.results import Support
from fabrickb.kb.compatibility.rulebook import CONDITIONAL, RuleResult, say
from fabrickb.kb.compatibility.rules.subjects import PlugInPort, Rates


def makers_word(port: PlugInPort) -> list[RuleResult]:
    """Reports the maker's listing of the part, or its refusal where no deciding rule has failed already."""
    statement = port.support_statement
    if statement is None or port.failed:
        return []
    values: dict[str, object] = {"maker": port.host.maker, "part": port.part.model, "host": port.host}
    if port.support == "unsupported":
        return [RuleResult("listing/ruled-out", values, statement.sources)]
    key = "listing/listed-if" if statement.condition else "listing/listed"
    return [say(key, statement.sources, condition=statement.condition, **values)]


def statements_for(port: PlugInPort) -> tuple[list[Statement], list[Statement]]:
    """The maker's listings of the part for these cages, and its refusals on any firmware, under any protocol."""
    listings: list[Statement] = []
    refusals: list[Statement] = []
    cage = port.group.cage
    for statement in naming_both(port.catalog, port.part, port.host):
        if statement.cages and not (cage and cage.id in statement.cages):
            continue
        if statement.says == "listed" and port.part.in_catalog:
            listings.append(statement)
        elif statement.says == "unsupported" and not statement.firmware:
            refusals.append(statement)
    return listings, refusals


def naming_both(catalog: Catalog, part: Part, host: Host) -> list[Statement]:
    """The statements that name a part, and the host or its family or maker."""
    statements, names = _statements_on(catalog, part)
    if not statements or names.isdisjoint(keys := _keys_of(catalog, host)):
        return []
    return [statement for statement in statements if not keys.isdisjoint(statement.hosts)]


@cached_on_owner(4096)
def _statements_on(catalog: Catalog, part: Part) -> tuple[list[Statement], frozenset[str]]:
    """The statements that name a part, and all the hosts that they name."""
    statements = catalog.statements.on_part(part)
    return statements, frozenset(chain.from_iterable(statement.hosts for statement in statements))


@cached_on_owner(4096)
def _keys_of(_: Catalog, host: Host) -> frozenset[str]:
    return frozenset(host_keys(host))


def holds_for(statement: Statement, protocol: str) -> bool:
    """A statement that names no protocol holds for both."""
    return not statement.protocols or protocol in statement.protocols


def support(port: PlugInPort, refusals: list[Statement]) -> tuple[Support, Statement | None]:
    """Whether the maker supports the part, and where it says so. A listing counts only for a part that may work."""
    if refusals and holds_for(refusals[0], port.mode.protocol):
        return "unsupported", refusals[0]
    for listing in sorted(port.listings, key=_has_imported_condition, reverse=True):
        if holds_for(listing, port.mode.protocol) and port.rulebook.worst(port.results) <= CONDITIONAL:
            return "listed", listing
    return "unlisted", None


def _has_imported_condition(listing: Statement) -> bool:
    """No other listing of the same part hides such a condition."""
    return listing.condition is not None and any(source.rank == "own" for source in listing.sources)


def settle(port: PlugInPort) -> tuple[list[RuleResult], Rates]:
    """The deciding results and the rates once a listing for the very host stands in for missing facts.

    A listing overrides no failure.
    """
    rates = port.rates
    listing = next((statement for statement in port.listings if _is_for_these_ports(statement, port)), None)
    if listing is None or port.failed:
        return port.results, rates
    values: dict[str, object] = {"part": port.part, "host": port.host, "maker": port.host.maker}
    settled = []
    for result in port.results:
        outcome = port.rulebook.outcomes[result.key]
        if outcome.runs_slower and rates and rates[0].gbps == port.group.rates[ETHERNET][0].gbps:
            settled.append(say("rate/listed-slower", listing.sources, gbps=rates[0].gbps, **values))
        elif outcome.settled_by_a_listing and _vouches_for(outcome.dimension, listing, port):
            settled.append(say("listing/settles", listing.sources, fact=outcome.dimension.replace("_", " "), **values))
            if outcome.dimension == "lane_rate":
                rates = rates or port.sold_rates
        else:
            settled.append(result)
    return settled, rates


def _is_for_these_ports(listing: Statement, port: PlugInPort) -> bool:
    """Where the plug or the cage is not known, a listing that names no cage is taken to be of the main ports."""
    if port.host.id not in listing.hosts or not holds_for(listing, port.mode.protocol):
        return False
    known = port.plug.form_factor is not None and port.group.cage is not None
    return known or bool(listing.cages) or port.group is port.host.groups[0]


def _vouches_for(dimension: str, listing: Statement, port: PlugInPort) -> bool:
    """A listing names no speed, no splitter fiber, and neither end of a cable whose ends differ."""
    if dimension == "protocol":
        return bool(listing.protocols) or len(port.group.protocols) == 1
    if dimension in ("lane_rate", "breakout"):
        return port.mode.gbps is None and port.mode.legs == 1 and port.part.far_plug is None
    return True
