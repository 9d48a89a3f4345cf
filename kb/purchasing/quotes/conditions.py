"""Reports what the checks of a quote's links leave open, each on the row of the part that it is about."""

from dataclasses import replace
from functools import partial
from itertools import combinations

from fabrickb.kb.catalog.own import APPROVED
from fabrickb.kb.compatibility.results import Finding, Role
from fabrickb.kb.compatibility.rulebook import say
from fabrickb.kb.compatibility.rules import own as own_rules
from fabrickb.kb.compatibility.rules.names import naming
from fabrickb.kb.purchasing.ledger import Ledger
from fabrickb.kb.purchasing.quotes.balance import Balance
from fabrickb.kb.purchasing.quotes.equipment import Cages
from fabrickb.kb.purchasing.quotes.kits import kit_of
from fabrickb.kb.purchasing.quotes.lines import Lines, PartLine
from fabrickb.kb.purchasing.quotes.links import Kit
from fabrickb.kb.purchasing.quotes.suspects import failure_in
from fabrickb.kb.purchasing.quotes.trials import Trial
from fabrickb.kb.snapshot import Snapshot
from fabrickb.kb.text.figures import speeds

_OF_THE_PATH = ("optical_standard", "lane_rate", "breakout", "fiber", "connector", "reach")
_OF_THE_CORD = ("fiber", "connector", "reach")
_RULED_OUT = ("own/banned", "own/failed", "own/failed-unless")


class Conditions:
    def __init__(self, quote: Lines, balance: Balance, ledger: Ledger) -> None:
        self._quote, self._balance, self._trials, self._ledger = quote, balance, balance.trials, ledger

    def report(self, options: list[PartLine]) -> None:
        """`options` are the lines that are offered in place of others, and were not counted."""
        balance = self._balance
        for links in balance.stock.links:
            self._of_kit(links.kit, list(links.kit.parts))
        self._tiers_that_do_not_face()
        for line, cages in balance.stock.unfaced:
            self._in_best_port(line, cages)
        unused = [line for line in balance.lines if not (balance.stock.used[line] or line in balance.unfaced)]
        for line in (*unused, *options):
            self._stood_in(line)
        for line in self._quote.spares:
            if not self._stood_in(line) and not self._in_any_port(line):
                self._ledger.say(line.place, say("quote/odd-spare", part=line.part))
        for line in (*self._quote.parts, *self._quote.spares, *self._quote.adapters):
            report_own_lists(self._trials.snapshot, line, self._ledger)
        for line in balance.lines:
            self._ruled_out_of_its_hosts(line)

    def _ruled_out_of_its_hosts(self, line: PartLine) -> None:
        """A ban or a failed test in a host of the quote, where the part has no link between the quote's own hosts."""
        balance = self._balance
        if line.place in self._ledger.faulty or not self._trials.snapshot.catalog.own.speaks_against(line.part):
            return
        if any(links.kit.is_quoted for _, links in balance.links_of(line)):
            return
        is_seated = line in balance.unfaced or any(
            links.kit.cages_of(role).is_quoted for role, links in balance.links_of(line) if line.role == "module"
        )
        for cages in (*balance.site.switches, *balance.site.servers):
            for protocol in cages.protocols if cages.is_quoted and line.role != "cord" else ():
                for said in self._trials.port(line.named, cages, protocol).judgement.all_results():
                    if said.key in _RULED_OUT:
                        found = self._ledger.rules.finding(said)
                        found = replace(found, status="unknown") if is_seated else found
                        self._ledger.add(line.place, found, related=line.places)
                        return

    def _of_kit(self, kit: Kit, roles: list[Role]) -> None:
        if not kit.is_optical:
            self._add(kit.parts["module"], kit.trial, kit.is_quoted)
            self._slower_cable(kit)
            return
        said = set[str]()
        for role, line in kit.modules.items():
            cages = kit.cages_of(role)
            trial = self._trials.port(line.named, cages, kit.protocol)
            said.update(found.message for found in self._trials.result(trial).findings)
            if role in roles:
                self._add(line, trial, cages.is_quoted)
                self._against_its_words(line, cages)
        line = kit.parts.get("fiber", kit.parts["module"])
        found = [f for f in self._trials.result(kit.trial).findings if f.message not in said and _is_of_path(f, kit)]
        self._add_findings(line, found)
        self._slower(kit)

    def _add(self, line: PartLine, trial: Trial, has_hosts: bool) -> None:
        result = self._trials.result(trial)
        findings = [found for found in result.findings if has_hosts or found.rule != "host"]
        if result.verdict == "compatible":
            findings = [found for found in findings if found.status == "pass"]
        self._add_findings(line, findings)

    def _add_findings(self, line: PartLine, findings: list[Finding]) -> None:
        if line.place in self._ledger.faulty:
            return
        for found in findings:
            if found.status == "fail":  # a part that was judged only to see what is open about it
                found = replace(found, status="unknown")
            if found.status != "pass" or found.rule == "own":
                self._ledger.add(line.place, found, related=line.places)

    def _against_its_words(self, line: PartLine, cages: Cages) -> None:
        """Says so where a module was counted in another host than the one that its row names."""
        named = [other for other in self._balance.site.servers if line.hints.hosts and other.is_meant_for(line)]
        if named and not cages.is_meant_for(line) and all(failure_in(self._trials, line, other) for other in named):
            said = say("quote/counted-elsewhere", part=line.part, named=named[0], host=cages)
            self._add_findings(line, [self._ledger.rules.finding(said)])

    def _tiers_that_do_not_face(self) -> None:
        """Reports modules for the leaves and for the spines that balance only if each row serves both tiers."""
        strays: dict[PartLine, None] = {}
        for links in self._balance.stock.links:
            kit = links.kit
            line, tiers = kit.parts["module"], (kit.lower.equipment.tier, kit.upper.equipment.tier)
            is_at_both_ends = line is kit.parts.get("far_module") and not line.hints.lower_end
            if is_at_both_ends and all(tiers) and tiers[0] != tiers[1] and line.hints.tier in tiers:
                strays[line] = None
        for line, other in combinations(strays, 2):
            if line.hints.tier != other.hints.tier and not self._trials.may_face(line.part, other.part):
                tiers_named = {"tier": line.hints.tier, "other_tier": other.hints.tier}
                said = say("quote/tiers-do-not-face", part=line.part, other=other.part, **tiers_named)
                self._ledger.say(line.place, said, related=other.places)
                return

    def _slower(self, kit: Kit) -> None:
        cord = kit.parts.get("fiber")
        if cord is None or cord.ports == 1 or not kit.is_quoted:
            return
        full = kit_of(self._trials, kit.lower, kit.upper, kit.protocol, kit.modules).trial.gbps
        if full > kit.trial.gbps > 0:
            said = say("quote/slower", part=cord.part, gbps=kit.trial.gbps, full=full)
            self._add_findings(cord, [self._ledger.rules.finding(said)])

    def _slower_cable(self, kit: Kit) -> None:
        cable, full = kit.parts["module"], min(kit.lower.gbps, kit.upper.gbps)
        if not kit.is_uplink and full > kit.trial.gbps > 0:
            stated = {speed.gbps for speed in speeds(cable.named.text)}
            outcome = "slower-than-stated" if full in stated and kit.trial.gbps not in stated else "slower-cable"
            said = say(f"quote/{outcome}", part=cable.part, gbps=kit.trial.gbps, full=full, host=kit.lower)
            self._add_findings(cable, [self._ledger.rules.finding(said)])

    def _in_best_port(self, line: PartLine, cages: Cages) -> bool:
        protocols = [name for name in cages.protocols if self._trials.seats(line.named, cages, name)]
        if protocols:
            self._add(line, self._trials.port(line.named, cages, protocols[0]), has_hosts=True)
        return bool(protocols)

    def _in_any_port(self, line: PartLine) -> bool:
        """On a quote with no links, a spare is for those that are already there. Some host must take it."""
        balance = self._balance
        if line.role == "cord" or balance.stock.links:
            return False
        return any(self._in_best_port(line, cages) for cages in (*balance.site.switches, *balance.site.servers))

    def _stood_in(self, line: PartLine) -> bool:
        """Judges a part that is in no link as it would be in one. False if it works in none."""
        kit = self._balance.stand_in(line)
        if kit:
            self._of_kit(kit, [role for role, other in kit.parts.items() if other is line])
        else:
            for said in naming(line.named, line.hints.protocol or "ethernet"):
                self._add_findings(line, [self._ledger.rules.finding(said)])
        return kit is not None


def report_own_lists(snapshot: Snapshot, line: PartLine, ledger: Ledger) -> None:
    """A ban holds for spares, fibers and adapters too, though no check of a port may have named them."""
    own = snapshot.catalog.own
    if line.place in ledger.faulty:
        return
    for said in own_rules.bans(own, line.part)[:1]:
        ledger.say(line.place, said, related=line.places)
    if line.part.in_catalog and not own_rules.bans(own, line.part):
        for said in own_rules.on_the_lengths(own, line.part, line.named.length_m, partial(own_rules.bans, own)):
            ledger.say(line.place, said, related=line.places)
    if own.has_approved_list and not any(entry.says == APPROVED for entry in own.on_part(line.part)):
        ledger.say(line.place, say("own/not-approved", part=line.part), related=line.places)


def _is_of_path(found: Finding, kit: Kit) -> bool:
    """Whether a finding is about what lies between two modules. With no cord, nothing is said of one."""
    if kit.lacks_a_cord:
        return found.dimension in _OF_THE_PATH and found.dimension not in _OF_THE_CORD
    return found.dimension in _OF_THE_PATH or (found.end is None and found.rule in ("name", "copy", "own"))
