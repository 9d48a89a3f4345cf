"""Puts a judgement into words."""

from dataclasses import dataclass, field, replace

from fabrickb.kb.base.wording import listing, number
from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.parts import TRANSCEIVER
from fabrickb.kb.catalog.standards import ETHERNET
from fabrickb.kb.compatibility.engine.cases import Case
from fabrickb.kb.compatibility.engine.links import Judgement
from fabrickb.kb.compatibility.results import (
    VERDICTS,
    Alternative,
    CheckResult,
    EndName,
    FieldReport,
    Finding,
    Judged,
    Support,
)
from fabrickb.kb.compatibility.rulebook import FAIL, NOT_CHECKED, PASS, UNKNOWN, Rulebook, RuleResult
from fabrickb.kb.text.references import references_to

_PORT_DIMENSIONS = ("form_factor", "protocol", "lane_rate", "power", "coding", "firmware")
_OPTICAL_DIMENSIONS = ("optical_standard", "fiber", "connector", "reach", "fec")
_ORDER = {"fail": 0, "unknown": 1, "conditional": 2, "pass": 3}
_IN_A_SUMMARY = 2  # findings


@dataclass(slots=True)
class _Worded:
    """A judgement's results, sorted into findings, notes and settings. Each message is kept once."""

    rules: Rulebook
    failed: bool
    needs_no_host: bool  # the check fails in any host, or the host was named and not understood
    findings: dict[str, Finding] = field(default_factory=dict)
    notes: dict[str, str | None] = field(default_factory=dict)  # each with the dimension that it leaves open
    settings: list[str] = field(default_factory=list)
    second_hand: bool = False
    caveats: list[RuleResult] = field(default_factory=list)  # on the evidence for a failure

    def add(self, results: list[RuleResult], end: EndName | None) -> None:
        rules, failed = self.rules, self.failed
        for result in results:
            outcome = rules.outcomes[result.key]
            if outcome.asks_for_a_host and self.needs_no_host:
                continue
            if outcome.qualifies_refusal:
                self.caveats.append(result)
            elif outcome.status == NOT_CHECKED:
                self.notes[rules.message(result)] = None if outcome.out_of_scope else outcome.dimension
                self.second_hand |= outcome.waives_second_hand
            elif not failed or outcome.status != "conditional" or outcome.shown_beside_failure:
                finding = rules.finding(result, end)
                if (earlier := self.findings.setdefault(finding.message, finding)) is not finding:
                    self._merge(earlier, finding, result)
            if outcome.setting and not failed:
                self.settings.append(rules.fill(outcome.setting, result.values))

    def _merge(self, earlier: Finding, finding: Finding, result: RuleResult) -> None:
        """One message from both ends is one finding, of neither end."""
        if earlier.end != finding.end:
            self.findings[finding.message] = self.rules.finding(result)
        elif earlier.side != finding.side:
            self.findings[finding.message] = replace(earlier, _side=None)

    def refusal_caveats(self) -> list[Finding]:
        """The caveats on the evidence, unless the check passes or some failure stands without that evidence."""
        if not self.failed or not self.caveats:
            return []
        doubted = {source for caveat in self.caveats for source in caveat.sources}
        for finding in self.findings.values():
            if finding.status == "fail" and doubted.isdisjoint(finding.sources):
                return []
        by_message = {self.rules.message(caveat): self.rules.finding(caveat) for caveat in self.caveats}
        return list(by_message.values())

    def worst_first(self) -> list[Finding]:
        leading = self.rules.leading_rules
        return sorted(self.findings.values(), key=lambda found: (_ORDER[found.status], found.rule not in leading))


class Reporter:
    """Makes the result of a check."""

    def __init__(self, rules: Rulebook, catalog: Catalog, kb_version: str) -> None:
        self._rules, self._catalog, self._kb_version = rules, catalog, kb_version

    def unknown_module(self, case: Case) -> CheckResult:
        """The result for a case that cannot be judged, since its module was not understood."""
        findings = [self._rules.finding(result) for result in case.why_unresolved(self._catalog)]
        suggestions = _suggestions(case)
        return CheckResult(
            verdict="unknown",
            summary=f"Unknown: {findings[0].message}",
            support="unlisted",
            protocol=case.request.protocol,
            rate_gbps=None,
            judged=Judged(None, None, None, None, None, None, None),
            findings=findings,
            not_checked=[*_PORT_DIMENSIONS, *_OPTICAL_DIMENSIONS],
            notes=[],
            settings=[],
            field_reports=[],
            alternatives=[],
            suggestions=suggestions,
            kb_version=self._kb_version,
            suggested=references_to(self._catalog, suggestions),
            right_way_round=case.right_way_round(self._catalog),
        )

    def result(self, case: Case, judgement: Judgement, alternatives: list[Alternative]) -> CheckResult:
        worded = self._word(case, judgement)
        caveats = worded.refusal_caveats()
        for caveat in caveats:
            worded.findings[caveat.message] = caveat
        findings = worded.worst_first()
        worst = [finding.message for finding in findings if finding.status == findings[0].status]
        if judgement.severity >= UNKNOWN:
            summary = _refusal(judgement, worst, caveats, alternatives) + self._withdrawn(alternatives)
        else:
            of_the_device = {finding.message for finding in findings if finding.rule == "device"}
            worst.sort(key=lambda message: message not in of_the_device)  # what was seen, before what is not known
            summary = self._approval(case, judgement, worst)
        suggestions = _suggestions(case)
        return CheckResult(
            verdict=VERDICTS[judgement.severity],
            summary=summary,
            support=_support(judgement),
            protocol=judgement.protocol,
            rate_gbps=judgement.gbps if judgement.severity < UNKNOWN else None,
            judged=_judged(case, judgement),
            findings=findings,
            not_checked=_not_checked(judgement, worded),
            notes=list(worded.notes),
            settings=list(dict.fromkeys(worded.settings)),
            field_reports=[FieldReport(report.says, report.note or "", report.sources) for report in judgement.reports],
            alternatives=alternatives,
            suggestions=suggestions,
            kb_version=self._kb_version,
            suggested=references_to(self._catalog, suggestions) if suggestions else [],
            right_way_round=case.right_way_round(self._catalog) if case.unresolved() else None,
        )

    def _withdrawn(self, alternatives: list[Alternative]) -> str:
        """A warning for the parts that a summary offers, if any is no longer sold."""
        if not alternatives:
            return ""
        ids = dict.fromkeys((alternatives[0].part_id, *(change.part_id for change in alternatives[0].also_change)))
        offered = [self._catalog.parts[id] for id in ids if id in self._catalog.parts]
        names = [part.model for part in offered if part.withdrawn]
        if not names:
            return ""
        return f" {listing(names)} {'is' if len(names) == 1 else 'are'} reported to be withdrawn: confirm stock."

    def _word(self, case: Case, judgement: Judgement) -> _Worded:
        near, far, failed = judgement.near, judgement.far, judgement.severity == FAIL
        needs_no_host = failed or any(found and not found.hosts for found in (case.host, case.far_host))
        worded = _Worded(self._rules, failed, needs_no_host)
        if not failed:
            worded.settings += near.settings + (far.settings if far else [])
        worded.add(near.results + judgement.near_advice, "near")
        if far:
            worded.add(far.results + judgement.far_advice, "far")
        worded.add(judgement.results, None)
        return worded

    def _approval(self, case: Case, judgement: Judgement, conditions: list[str]) -> str:
        """The summary of a compatible or a conditional verdict."""
        near = judgement.near
        subject, where = _subject_and_place(case, judgement)
        how = self._protocol_and_speed(judgement)
        if judgement.severity > PASS:
            if judgement.fastest_gbps or judgement.other_fastest_gbps:
                where += ", depending on the model"
            text = f"Conditional: {subject} can run {how}{where}. {' '.join(conditions[:_IN_A_SUMMARY])}"
            if len(conditions) > _IN_A_SUMMARY:
                text += f" There are {len(conditions)} conditions."
            return text
        text = f"Yes: {subject} runs {how}{where}."
        if judgement.far is None and near.host and near.support == "listed":
            text += f" {near.host.maker} lists it."
        if judgement.far is None and judgement.tested:
            text += " It passed your own test."
        return text

    def _protocol_and_speed(self, judgement: Judgement) -> str:
        if judgement.both_protocols:
            return _both_protocols(judgement)
        protocol = self._catalog.concepts[judgement.protocol].label
        return f"{protocol} at {_speeds(judgement.gbps, judgement.fastest_gbps)}" if judgement.gbps else protocol


def reduced_speed(judgement: Judgement) -> str | None:
    """The speed of a link that passes below a module's top rate, as "200 Gb/s", or its range and what decides it."""
    if judgement.severity >= UNKNOWN or (slowest := judgement.reduced_gbps) is None:
        return None
    fastest = max(judgement.best_gbps, judgement.other_fastest_gbps or judgement.other_gbps or 0)
    causes = []
    if judgement.fastest_gbps or judgement.other_fastest_gbps:
        causes.append("model")
    own, other = (judgement.gbps, judgement.fastest_gbps), (judgement.other_gbps, judgement.other_fastest_gbps)
    if judgement.gbps and judgement.other_gbps and own != other:
        causes.append("protocol")
    return f"{_speeds(slowest, fastest)}, depending on the {listing(causes)}" if causes else _speeds(slowest, None)


def _speeds(slowest: float, fastest: float | None) -> str:
    return f"{number(slowest)} to {number(fastest)} Gb/s" if fastest else f"{number(slowest)} Gb/s"


def _both_protocols(judgement: Judgement) -> str:
    """The speeds are named where the link runs below a module's top rate."""
    if (reduced := judgement.reduced_gbps) is None:
        return "InfiniBand and Ethernet"
    infiniband = _speeds(judgement.gbps or reduced, judgement.fastest_gbps)
    ethernet = _speeds(judgement.other_gbps or reduced, judgement.other_fastest_gbps)
    if infiniband == ethernet:
        return f"InfiniBand and Ethernet at {infiniband}"
    if judgement.protocol == ETHERNET:
        infiniband, ethernet = ethernet, infiniband
    return f"InfiniBand at {infiniband} and Ethernet at {ethernet}"


def _subject_and_place(case: Case, judgement: Judgement) -> tuple[str, str]:
    """What an approval is of: ("MMA4Z00-NS", " in QM9700"), or a whole link and no place."""
    near, far = judgement.near, judgement.far
    hosts = [found.family or found.hosts[0].model for found in (case.host, case.far_host) if found]
    if far is None:
        return near.part.model, f" in {hosts[0]}" if hosts else ""
    modules = listing(dict.fromkeys((near.part.model, far.part.model)))
    route = f" from {hosts[0]} to {hosts[1]}" if len(hosts) == 2 else ""
    return f"the link{route} with {modules}", ""


def _refusal(judgement: Judgement, reasons: list[str], caveats: list[Finding], alternatives: list[Alternative]) -> str:
    """The summary of an incompatible or an unknown verdict."""
    text = f"{'No' if judgement.severity == FAIL else 'Unknown'}: {' '.join(reasons[:_IN_A_SUMMARY])}"
    if len(reasons) > _IN_A_SUMMARY:
        text += f" There are {len(reasons)} such findings."
    for caveat in caveats:
        text += f" {caveat.message}"
    if not alternatives:
        return text
    best = alternatives[0]
    parts = [best.part, *(change.part for change in best.also_change)]
    if judgement.near.part.readout and best.part == judgement.near.part.model:
        parts[0] = f"a genuine {best.part}"  # the module that was read only bears its number
    text += f" Use {listing(dict.fromkeys(filter(None, parts)))} instead"
    if best.rate_gbps and best.rate_gbps < max((rate.gbps for rate in judgement.near.part.rates), default=0):
        text += f", at {number(best.rate_gbps)} Gb/s"
    return f"{text}."


def _judged(case: Case, judgement: Judgement) -> Judged:
    near, far = judgement.near, judgement.far
    judged = Judged(
        near.part.model, near.host and near.host.model, near.group and str(near.group), None, None, None, None
    )
    judged.module_id, judged.host_id = near.part.catalog_id, near.host and near.host.catalog_id
    judged._turned = near.plug is near.part.far_plug
    if far:
        judged.far_host, judged.far_ports = far.host and far.host.model, far.group and str(far.group)
        judged.far_host_id = far.host and far.host.catalog_id
        if far.part is not near.part or not far.part.is_cable:
            judged.far_module, judged.far_module_id = far.part.model, far.part.catalog_id
    if (fiber := case.parts.get("fiber")) and fiber.part:
        judged.fiber, judged.fiber_id = fiber.part.model, fiber.part.catalog_id
    if (second := case.parts.get("second_fiber")) and second.part:
        judged.second_fiber, judged.second_fiber_id = second.part.model, second.part.catalog_id
    return judged


def _support(judgement: Judgement) -> Support:
    """A link is unsupported if either end is, and listed if both are."""
    near = judgement.near.support
    far = judgement.far.support if judgement.far else near
    if "unsupported" in (near, far):
        return "unsupported"
    return "listed" if near == far == "listed" else "unlisted"


def _not_checked(judgement: Judgement, worded: _Worded) -> list[str]:
    """The dimensions that bear on the case and have no finding, and those that a note leaves open."""
    near = judgement.near
    dimensions = list(_PORT_DIMENSIONS)
    if near.plug.form_factor and near.plug.form_factor.has_heat_sink_styles:
        dimensions.append("heat_sink")
    if near.plug.links > 1:
        dimensions.append("breakout")
    dimensions += _OPTICAL_DIMENSIONS if near.part.kind == TRANSCEIVER else ("reach", "fec")
    settled = {finding.dimension for finding in worded.findings.values()}
    if near.support == "listed":
        settled.add("coding")
    settled.difference_update(worded.notes.values())
    not_checked = [dimension for dimension in dimensions if dimension not in settled]
    if worded.second_hand:
        not_checked.append("second_hand_facts")
    return not_checked


def _suggestions(case: Case) -> list[str]:
    named = (*case.parts.values(), case.host, case.far_host)
    return [name for found in named if found for name in found.suggestions]
