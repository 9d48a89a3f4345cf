"""Reports whatever a quote leaves unaccounted for once its faults are mended. Most of it keeps it from approval."""

from collections import Counter
from dataclasses import replace
from typing import Any

from fabrickb.kb.base.wording import counted
from fabrickb.kb.catalog.standards import INFINIBAND
from fabrickb.kb.compatibility.rulebook import RuleResult, say
from fabrickb.kb.purchasing.ledger import Ledger
from fabrickb.kb.purchasing.model import Fix
from fabrickb.kb.purchasing.quotes import spares, words
from fabrickb.kb.purchasing.quotes.additions import Additions
from fabrickb.kb.purchasing.quotes.balance import Balance, Scales
from fabrickb.kb.purchasing.quotes.equipment import PLENTY, Cages, Equipment
from fabrickb.kb.purchasing.quotes.kits import in_place_of
from fabrickb.kb.purchasing.quotes.lines import PartLine
from fabrickb.kb.purchasing.quotes.links import Kit, Links
from fabrickb.kb.purchasing.quotes.networks import Fabric
from fabrickb.kb.purchasing.quotes.suspects import failure_in

_RATIO_TOLERANCE = 1.1
_MOST_RAIL_SWITCHES = 16  # a design by rails and planes may need so many leaves, however few its servers
_LEAST_SWITCH_USE = 0.25


class LooseEnds:
    def __init__(self, scales: Scales, balance: Balance, ledger: Ledger) -> None:
        self._quote, self._balance, self._ledger = scales.quote, balance, ledger
        self._site, self._stock, self._additions = balance.site, balance.stock, Additions(scales, balance)

    def report(self) -> None:
        balance = self._balance
        for line in balance.lines:
            self._left_over(line)
        for (line, cages), pieces in self._stock.unfaced.items():
            said = say("quote/nothing-to-face", part=line.part, count=pieces, host=cages)
            self._on_line(line, said, self._additions.far_modules(line, cages))
        self._links_elsewhere()
        self._links_without_cords()
        for item in self._site.equipment:
            if item.side == "server":
                self._server(item)
            else:
                self._switch(item)
        for fabric in balance.fabrics:
            self._fabric(fabric)
        self._subnet_manager()

    def _subnet_manager(self) -> None:
        switches = [
            item for item in self._site.equipment if item.side == "switch" and INFINIBAND in item.host.protocols
        ]
        if switches and all(item.host.externally_managed for item in switches):
            sources = switches[0].host.provenance.of("externallyManaged").sources[:1]
            self._on_hosts(switches[0], say("quote/no-subnet-manager", sources))

    def _on_line(self, line: PartLine, said: RuleResult, fixes: list[Fix] | None = None) -> None:
        if line.place not in self._ledger.faulty:
            self._ledger.say(line.place, said, fixes or [], line.places)

    def _on_hosts(self, item: Equipment, said: RuleResult, fixes: list[Fix] | None = None) -> None:
        """Hosts that the user named have no row, and need no link from this quote."""
        if item.places:
            self._ledger.say(item.places[0], said, fixes or [], item.places)

    def _left_over(self, line: PartLine) -> None:
        balance, left = self._balance, self._stock.left[line]
        if line in balance.overflow and any(self._overflows(links) for _, links in balance.links_of(line)):
            return
        if line not in balance.unplaced and line not in balance.overflow:
            if line.quantity is not None and left:
                self._on_line(line, say("quote/surplus", part=line.part, count=left))
        elif self._stock.used[line] or line in balance.unfaced or balance.stand_in(line):
            key = "quote/cords-beyond-links" if line.role == "cord" else "quote/beyond-cages"
            self._on_line(line, say(key, part=line.part, count=left + balance.overflow[line]))
        else:
            self._on_line(line, say("quote/no-module" if line.role == "cord" else "quote/no-host", part=line.part))

    def _links_elsewhere(self) -> None:
        counts = Counter[PartLine]()
        for links in self._balance.elsewhere:
            counts.update(dict.fromkeys(links.kit.parts_elsewhere, links.count))
        for line, count in counts.items():
            if line not in self._balance.overflow:
                key = "quote/cable-to-elsewhere" if line.role == "cable" else "quote/no-host"
                self._on_line(line, say(key, part=line.part, count=-(-count // line.ports)))
                self._why_not_in_a_bare_switch(line)

    def _why_not_in_a_bare_switch(self, line: PartLine) -> None:
        """Gives the reason why a part was not counted in a switch that has no parts, though it would seat there."""
        trials = self._balance.trials
        for switch in self._balance.bare_switches:
            cages = switch.cages[0]
            if any(trials.may_seat(line.part, cages, protocol) for protocol in cages.protocols):
                trial = failure_in(trials, line, cages)
                failures = [found for found in trials.result(trial).findings if found.status == "fail"] if trial else []
                if not any(links.kit.is_quoted for _, links in self._balance.links_of(line)):
                    failures = [found for found in failures if found.rule != "own"]  # `Conditions` reports those
                if failures and line.place not in self._ledger.faulty:
                    self._ledger.add(line.place, replace(failures[0], status="unknown"), related=line.places)
                    return

    def _overflows(self, links: Links) -> bool:
        """Reports server links whose switch end has the part, and finds every cage of the quote's switches taken."""
        kit = links.kit
        line = kit.parts.get("far_module", kit.parts["module"])
        placed = self._balance.full_switch(links)
        if placed is None or self._quote.vague_as("switch"):
            return False
        host = placed.upper.equipment.host
        values = {"part": line.part, "count": -(-links.count // (line.ports * kit.upper_legs)), "host": placed.upper}
        if layout := placed.limited_layouts().get(placed.upper):
            values |= {"links": layout.links, "condition": layout.condition}
            self._on_line(line, say("quote/too-few-split-cages", host.provenance.of("layout").sources[:2], **values))
        else:
            self._on_line(line, say("quote/too-few-cages", host.provenance.of("count").sources[:1], **values))
        return True

    def _links_without_cords(self) -> None:
        balance = self._balance
        elsewhere = any(
            words.FROM_ELSEWHERE.search(text) and words.OPTIC.search(text) for text in self._quote.remarks.splitlines()
        )
        by_line: dict[PartLine, list[Links]] = {}
        for links in balance.cordless:
            by_line.setdefault(links.kit.parts["module"], []).append(links)
        for line, groups in by_line.items():
            count, kit = sum(links.count for links in groups), groups[0].kit
            if not (balance.has_cords or self._quote.vague_as("cord")) or (elsewhere and not self._has_cords(line)):
                self._on_line(line, say("quote/no-fibers", part=line.part, links=counted(count, "link")))
            elif said := self._unsuited_cords(kit):
                self._on_line(line, said)
            else:
                said = say("quote/few-fibers", part=line.part, links=counted(count, "link"))
                self._on_line(line, said, self._additions.cords(kit, count))

    def _unsuited_cords(self, kit: Kit) -> RuleResult | None:
        """Why fibers that are left over, and are of the right mode, do not serve links that have none."""
        trials, mode = self._balance.trials, kit.parts["module"].part.optics.mode
        for cord in self._balance.unplaced:
            if cord.role == "cord" and cord.part.optics.mode is mode:
                findings = trials.result(in_place_of(trials, kit, "fiber", cord).trial).findings
                if failures := [found.message for found in findings if found.status == "fail"]:
                    return say("quote/fibers-do-not-suit", part=kit.parts["module"].part, reason=failures[0])
        return None

    def _has_cords(self, line: PartLine) -> bool:
        return any("fiber" in links.kit.parts for _, links in self._balance.links_of(line))

    def _server(self, item: Equipment) -> None:
        stock, first = self._stock, item.cages[0]
        filled = sum(stock.filled[cages] for cages in item.cages)
        empty = first.wanted - stock.filled[first]
        if empty > 0 and not stock.filled[first] and filled >= item.count and self._is_not_for_compute(item):
            self._on_hosts(item, say("quote/compute-left-out", host=item, cages=first.wanted))
        elif empty > 0:
            said = say("quote/servers-unlinked", host=item, free=empty, cages=first.wanted)
            self._on_hosts(item, said, self._additions.cables(first))
        for cages in item.cages if item.is_counted else ():
            if cages.total < PLENTY and stock.filled[cages] >= cages.wanted and stock.free(cages):
                self._further_cages(item, cages)

    def _further_cages(self, item: Equipment, cages: Cages) -> None:
        """A card's second port and a server's storage ports may stay empty, but like hosts are cabled alike."""
        filled = self._stock.filled[cages]
        odd = filled % item.count
        values = {"host": item, "free": self._stock.free(cages), "cages": cages.total}
        if odd > min(spares.SHARE * filled + 2, item.count / 2 - 1) and odd:
            self._on_hosts(item, say("quote/unevenly-linked", filled=filled, count=item.count, **values))
        elif filled:
            self._on_hosts(item, say("quote/empty-cages", **values))

    def _is_not_for_compute(self, item: Equipment) -> bool:
        """Whether a server's networks are plainly its other ones, with no parts that might be for compute."""
        fabrics = [fabric for fabric in self._balance.fabrics if item in fabric.equipment]
        return all(
            not fabric.switch_links or all(switch.purpose in ("storage", "management") for switch in fabric.switches)
            for fabric in fabrics
        ) and not any(switch.purpose == "compute" for switch in self._site.switches)

    def _switch(self, item: Equipment) -> None:
        bare = self._balance.bare_switches.get(item)
        has_copper_ports = (item.host.groups[0].first_port or 1) > 1  # its first ports are not cages
        if bare and not (has_copper_ports and self._quote.has_twisted_pair):
            key = "quote/spines-unlinked" if item.tier in ("spine", "core") else "quote/switches-unlinked"
            self._on_hosts(item, say(key, host=item, count=bare, tier=item.tier))
        elif self._is_mostly_idle(item):
            cages = item.cages[0]
            values = {"count": item.count, "filled": self._stock.filled[cages], "cages": cages.total}
            self._on_hosts(item, say("quote/switches-idle", host=item, **values))

    def _is_mostly_idle(self, item: Equipment) -> bool:
        if item.count <= _MOST_RAIL_SWITCHES or item.purpose == "management" or self._quote.vague:
            return False
        total = sum(cages.total for cages in item.cages)
        filled = sum(self._stock.filled[cages] for cages in item.cages)
        is_idle = filled < total * _LEAST_SWITCH_USE and total < PLENTY and not self._quote.has_twisted_pair
        return is_idle and not words.FOR_GROWTH.search(self._quote.remarks)

    def _fabric(self, fabric: Fabric) -> None:
        switches = [item for item in fabric.switches if item.places]
        if not switches or not fabric.is_counted:
            return
        top = max(switches, key=lambda item: (item.tier in ("spine", "core"), item.count))
        if said := self._of_uplinks(fabric):
            self._on_hosts(top, said)

    def _of_uplinks(self, fabric: Fabric) -> RuleResult | None:
        values = {"count": fabric.switch_count, "links": fabric.switch_links, "servers": fabric.server_links}
        remarks = self._quote.remarks
        if fabric.lacks_uplinks and (fabric.in_tier("spine") or not words.NO_SPINES.search(remarks)):
            has_bare_spines = any(item.tier in ("spine", "core") for item in self._balance.bare_switches)
            return None if has_bare_spines else say("quote/too-few-uplinks", **values)
        if fabric.switch_count > 1 and not fabric.switch_links:
            return say("quote/no-uplinks", **values)
        if fabric.borrows_server_parts:
            return say("quote/uplinks-or-second-ports", **values)
        if fabric.even_uplinks:
            return say("quote/uneven-uplinks", even=fabric.even_uplinks, **values)
        return self._of_oversubscription(fabric, values)

    def _of_oversubscription(self, fabric: Fabric, values: dict[str, Any]) -> RuleResult | None:
        remarks, ratio, stated = self._quote.remarks, fabric.oversubscription or 1, self._stated_ratio(fabric)
        if stated and ratio > stated * _RATIO_TOLERANCE:
            return say("quote/not-as-stated", ratio=ratio, stated=stated, **values)
        if not stated and fabric.is_starved:
            return say("quote/starved", ratio=ratio, **values)
        if not stated and fabric.is_underused and not words.OVERSUBSCRIBED.search(remarks):
            return say("quote/underused", ratio=ratio, **values)
        if ratio > _RATIO_TOLERANCE:
            return say("quote/oversubscribed", ratio=ratio, **values)
        return say("quote/more-uplinks-than-servers", **values) if ratio < 0.45 else None

    def _stated_ratio(self, fabric: Fabric) -> float | None:
        """A ratio in a title or a note is that of the largest network, unless some switch's row has it."""
        fabrics = self._balance.fabrics
        if any(other.stated_ratio for other in fabrics):
            return fabric.stated_ratio
        is_largest = fabric is max(fabrics, key=lambda other: other.switch_links)
        return words.ratio_in(self._quote.remarks) if is_largest else None
