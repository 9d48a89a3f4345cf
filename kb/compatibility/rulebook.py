"""The rules' outcomes as the graph gives them, and the results by which a rule's code names one."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import cast

from fabrickb.kb.base.wording import listing, number
from fabrickb.kb.compatibility.results import EndName, Finding, Joint
from fabrickb.kb.graph.provenance import Bibliography, Citation
from fabrickb.kb.graph.triples import Node, Triples

PASS, CONDITIONAL, UNKNOWN, FAIL = range(4)
NOT_CHECKED = "not_checked"
_FIELD = re.compile(r"\{(\w+)\}")  # "{part}"
_SEVERITY = {"pass": PASS, NOT_CHECKED: PASS, "conditional": CONDITIONAL, "unknown": UNKNOWN, "fail": FAIL}


@dataclass(slots=True)
class RuleResult:
    """What a rule found."""

    key: str  # of the outcome in the graph, as "cage/fits"
    values: dict[str, object]  # for the names in the outcome's wording
    sources: tuple[Citation, ...] = ()  # of the facts that the rule used
    side: EndName | None = None  # the end that a result on the whole link concerns
    setting: str | None = None  # a setting that the facts give, beside any that the outcome words
    only_if_failing: bool = False  # true where an earlier fault leaves nothing but a further failure worth reading
    # A result is found once and reported in many checks, so its words are kept.
    message: str | None = field(default=None, compare=False, repr=False)
    findings: dict[EndName | None, Finding] | None = field(default=None, compare=False, repr=False)

    def with_values(self, **values: object) -> "RuleResult":
        return RuleResult(self.key, self.values | values, self.sources, self.side, self.setting)

    def citing(self, sources: tuple[Citation, ...]) -> "RuleResult":
        """The same result, with these sources before its own."""
        return RuleResult(self.key, self.values, sources + self.sources, self.side, self.setting)

    def if_failing(self) -> "RuleResult":
        """The same result, to be dropped unless it is a failure."""
        return RuleResult(self.key, self.values, self.sources, only_if_failing=True)

    def at(self, side: EndName | None) -> "RuleResult":
        return RuleResult(self.key, self.values, self.sources, side, self.setting)


def say(key: str, sources: tuple[Citation, ...] = (), /, **values: object) -> RuleResult:
    """The result that names an outcome, with the values for its wording."""
    return RuleResult(key, values, sources)


@dataclass(frozen=True, slots=True)
class Outcome:
    """One way that a rule can end. `ontology/schema/rules.ttl` defines the joint and the traits."""

    rule: str
    dimension: str
    status: str
    wording: str
    setting: str | None
    sources: tuple[Citation, ...]
    question: str | None
    joint: Joint | None
    settled_by_a_test: bool
    settled_by_a_listing: bool
    asks_for_a_host: bool
    asks_for_a_name: bool
    depends_on_firmware: bool
    host_lacks_protocol: bool
    needs_adapter: bool
    out_of_scope: bool
    qualifies_refusal: bool
    rests_on_a_lead: bool
    runs_slower: bool
    shown_beside_failure: bool
    waives_second_hand: bool
    wrong_fiber_mode: bool


class Rulebook:
    """Every outcome by its key, and the wording of results."""

    def __init__(self, triples: Triples, bibliography: Bibliography) -> None:
        rules = triples.of_type("Rule")
        settles = {rule.id: set(rule.texts("settles")) for rule in rules}
        self.outcomes: dict[str, Outcome] = {}
        for rule in rules:
            for node in rule.nodes("outcome"):
                key = f"{rule.id}/{node.text('notation')}"
                self.outcomes[key] = _outcome(
                    rule, node, bibliography, by_test=key in settles["own"], by_listing=key in settles["listing"]
                )
        self.leading_rules = {rule.id for rule in rules if "LeadsSummary" in rule.texts("trait")}
        self.severities = {key: _SEVERITY[outcome.status] for key, outcome in self.outcomes.items()}

    def worst(self, results: list[RuleResult]) -> int:
        """The highest severity among the results."""
        severities, worst = self.severities, PASS
        for result in results:
            severity = severities[result.key]
            if severity > worst:
                worst = severity
        return worst

    def count(self, results: list[RuleResult], severity: int) -> int:
        """How many of the results have this severity."""
        severities = self.severities
        return [severities[result.key] for result in results].count(severity)

    def message(self, result: RuleResult) -> str:
        if result.message is None:
            result.message = self.fill(self.outcomes[result.key].wording, result.values)
        return result.message

    def fill(self, wording: str, values: dict[str, object]) -> str:
        """A wording with its names in braces filled in."""
        pieces, names = _template(wording)
        words = []
        for name in names:
            value = values[name]
            words.append(self._word(value) if type(value) in _WORDED else value)
        text = pieces % tuple(words)
        return text[0].upper() + text[1:] if text[:2].islower() else text

    def finding(self, result: RuleResult, end: EndName | None = None) -> Finding:
        """A result in words, with its sources. `end` is the end whose port it was found in."""
        if result.findings is None:
            result.findings = {}
        elif found := result.findings.get(end):
            return found
        outcome, sources = self.outcomes[result.key], result.sources
        if outcome.status == "pass":  # cites one source each for the part, the host and the rule
            sources = sources[:1] + sources[1:][-1:] + outcome.sources[:1]
        else:
            sources += outcome.sources
        cited = {}
        for source in sources:
            cited[id(source)] = source  # the bibliography keeps one object for a source
        found = result.findings[end] = Finding(
            outcome.dimension,
            outcome.status,  # type: ignore[arg-type]
            outcome.rule,
            self.message(result),
            tuple(cited.values()),
            end,
            outcome.question and self.fill(outcome.question, result.values),
            outcome.joint,
            end or result.side,
        )
        return found

    def _word(self, value: object) -> str:
        if isinstance(value, list):
            return listing(value)
        if isinstance(value, RuleResult):
            return self.message(value)
        return number(cast(float, value))


_WORDED = {list, RuleResult, float, int}  # the values that str() would not word well


def _outcome(rule: Node, node: Node, bibliography: Bibliography, *, by_test: bool, by_listing: bool) -> Outcome:
    """An outcome takes its rule's dimension, joint and sources unless it has its own, and its rule's traits too."""
    traits = {*rule.texts("trait"), *node.texts("trait")}
    return Outcome(
        rule=rule.id,
        dimension=node.text("dimension") or rule.texts("dimension")[0],
        status=node.texts("status")[0],
        wording=node.texts("wording")[0],
        setting=node.text("setting"),
        sources=bibliography.cited(node) or bibliography.cited(rule),
        question=node.text("sellerQuestion"),
        joint=cast(Joint | None, node.text("joint") or rule.text("joint")),
        settled_by_a_test=by_test,
        settled_by_a_listing=by_listing,
        asks_for_a_host="AsksForAHost" in traits,
        asks_for_a_name="AsksForAName" in traits,
        depends_on_firmware="DependsOnFirmware" in traits,
        host_lacks_protocol="HostLacksProtocol" in traits,
        needs_adapter="NeedsAdapter" in traits,
        out_of_scope="AboutWhatWasNotGiven" in traits,
        qualifies_refusal="QualifiesRefusal" in traits,
        rests_on_a_lead="RestsOnALead" in traits,
        runs_slower="RunsSlower" in traits,
        shown_beside_failure="ShownBesideFailure" in traits,
        waives_second_hand="WaivesSecondHand" in traits,
        wrong_fiber_mode="WrongFiberMode" in traits,
    )


@cache
def _template(wording: str) -> tuple[str, list[str]]:
    """A wording as a format for the % operator, and the names that fill it."""
    return _FIELD.sub("%s", wording.replace("%", "%%")), _FIELD.findall(wording)
