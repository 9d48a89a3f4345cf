"""Judges one end of a link: a plug in the best-fitting ports of a host."""

from fabrickb.kb.base.wording import shorten
from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.hosts import Host, PortGroup
from fabrickb.kb.catalog.parts import Part, Plug
from fabrickb.kb.compatibility.rulebook import FAIL, UNKNOWN, Rulebook, RuleResult, say
from fabrickb.kb.compatibility.rules import listing, lists
from fabrickb.kb.compatibility.rules.rate import rates_in_mode, rates_in_port
from fabrickb.kb.compatibility.rules.subjects import End, Mode, PlugInMode, PlugInPort
from fabrickb.kb.graph.provenance import Citation
from fabrickb.kb.text.ports import cage_number

Groups = tuple[PortGroup, ...]


class Ends:
    """Runs the port rules."""

    def __init__(self, catalog: Catalog, rules: Rulebook) -> None:
        self._catalog, self._rules = catalog, rules

    def judge(
        self, part: Part, plug: Plug, host: Host | None, only: frozenset[PortGroup] | None, port: str | None, mode: Mode
    ) -> End:
        """Judges a plug in the named port, or else in the best of the host's ports, or of `only` these."""
        if host is None:
            return self._without_host(part, plug, mode)
        if host.takes_cards and only is None and not _has_a_cage_for(host, plug):
            return self._in_unnamed_card(part, plug, mode, host)
        groups = host.groups if only is None else tuple(group for group in host.groups if group in only)
        if port is None:
            return self._in_best_group(part, plug, mode, host, groups, None)

        number, name = cage_number(port, host), shorten(port, 30)
        if number is not None:
            if holding := tuple(group for group in groups if group.holds(number)):
                return self._in_best_group(part, plug, mode, host, holding, number)
            if all(group.holds(number) is False for group in groups):
                result = say("host/no-such-port", host=host, port=name, ports="; ".join(map(str, groups)))
                return End(part, plug, host, [result], UNKNOWN, seated=False)
        end = self._in_best_group(part, plug, mode, host, groups, None)
        end.results.append(say("host/unnumbered", host=host, port=name))
        return end

    def fails_in_every_port(self, part: Part, plug: Plug, host: Host, protocol: str) -> bool:
        """Whether some deciding rule fails in each of the host's own ports."""
        mode = Mode(protocol)
        speed_result, rates = rates_in_mode(part, plug, mode, self._catalog.standards)
        for group in host.groups:
            port = PlugInPort(self._catalog, self._rules, part, plug, mode, rates, speed_result, host, group, None)
            port.rate_result, port.rates = rates_in_port(port)
            port.run(lists.DECIDING_PORT_RULES)
            if not port.failed:
                return False
        return True

    def distance(self, end: End) -> tuple[int, bool, int, bool, float]:
        """How far an end is from passing; the smallest is the best fit."""
        faults = self._rules.count(end.results, end.severity) if end.severity else 0
        gbps = end.rates[0].gbps if end.rates else 0
        return end.severity, not end.seated, faults, end.support != "listed", -gbps

    def _without_host(self, part: Part, plug: Plug, mode: Mode) -> End:
        speed_result, rates = rates_in_mode(part, plug, mode, self._catalog.standards)
        subject = PlugInMode(self._catalog, self._rules, part, plug, mode, rates, speed_result)
        results = self._doubted(subject.run(lists.NO_HOST_RULES))
        return End(part, plug, None, results, self._rules.worst(results), rates)

    def _in_unnamed_card(self, part: Part, plug: Plug, mode: Mode, server: Host) -> End:
        """Judges what needs no port, and asks for the server's card."""
        alone = self._without_host(part, plug, mode)
        results = [result for result in alone.results if not self._rules.outcomes[result.key].asks_for_a_host]
        key = "host/not-on-board" if server.groups else "host/needs-card"
        results.append(say(key, server.provenance.of("takesCards").sources[:1], host=server, part=part))
        return End(part, plug, server, results, self._rules.worst(results), alone.rates)

    def _in_best_group(self, part: Part, plug: Plug, mode: Mode, host: Host, groups: Groups, number: int | None) -> End:
        speed_result, rates = rates_in_mode(part, plug, mode, self._catalog.standards)
        ends = []
        for group in _worth_judging(groups, plug):
            port = PlugInPort(self._catalog, self._rules, part, plug, mode, rates, speed_result, host, group, number)
            ends.append(self._in_port(port))
        return ends[0] if len(ends) == 1 else min(ends, key=self.distance)

    def _in_port(self, port: PlugInPort) -> End:
        port.listings, refusals = listing.statements_for(port)
        port.rate_result, port.rates = rates_in_port(port)
        port.run(lists.DECIDING_PORT_RULES)
        cannot_work = bool(port.failed)

        if port.listings or refusals:
            port.results, port.rates = listing.settle(port)
            port.support, port.support_statement = listing.support(port, refusals)
            if cannot_work and port.support_statement:
                self._cite_in_first_failure(port.results, port.support_statement.sources)

        port.run(lists.ADVISORY_PORT_RULES)
        settings = []
        if not cannot_work:
            port.run(lists.WORKING_PORT_RULES)
            settings = [result.setting for result in port.results if result.setting]
        results = self._doubted(port.results) if port.failed else port.results
        return End(
            port.part,
            port.plug,
            port.host,
            results,
            self._rules.worst(results),
            port.rates,
            port.group,
            port.number,
            port.plug.links * port.mode.legs,
            port.support,
            port.seated,
            settings,
            [statement for statement in port.listings if listing.holds_for(statement, port.mode.protocol)],
        )

    def _cite_in_first_failure(self, results: list[RuleResult], sources: tuple[Citation, ...]) -> None:
        """A maker's refusal of a part that fails anyway is cited there, and is no finding of its own."""
        first = [self._rules.severities[result.key] for result in results].index(FAIL)
        results[first] = results[first].citing(sources)

    def _doubted(self, results: list[RuleResult]) -> list[RuleResult]:
        """The results, with each failure of the part made a doubt if a fact rests on a mere lead."""
        outcomes = self._rules.outcomes
        for result in results:
            if outcomes[result.key].rests_on_a_lead:
                break
        else:
            return results
        kept, doubts = [], []
        for result in results:
            outcome = outcomes[result.key]
            if outcome.status == "fail" and not outcome.host_lacks_protocol:
                doubts.append(say("evidence/doubted", result.sources, failure=result))
            else:
                kept.append(result)
        return kept + doubts


def _has_a_cage_for(host: Host, plug: Plug) -> bool:
    """Whether some cage of the host may have the plug's shell."""
    form = plug.form_factor
    return any(form is None or group.cage is None or group.cage.shell == form.shell for group in host.groups)


def _worth_judging(groups: Groups, plug: Plug) -> Groups:
    """The main ports alone, where no others have the plug's shell; otherwise all."""
    form = plug.form_factor
    if len(groups) == 1 or form is None:
        return groups
    same_shell = tuple(group for group in groups if group.cage is None or group.cage.shell == form.shell)
    return same_shell if len(same_shell) == 1 and same_shell[0] is groups[0] else groups
