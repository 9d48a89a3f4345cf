"""Answers whether parts work in ports and links."""

from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.catalog.parts import Part
from fabrickb.kb.catalog.readouts import Readout
from fabrickb.kb.compatibility.engine.cases import Case, Cases, resolve
from fabrickb.kb.compatibility.engine.designs import Designs
from fabrickb.kb.compatibility.engine.links import Judgement
from fabrickb.kb.compatibility.report import Reporter
from fabrickb.kb.compatibility.results import CheckRequest, CheckResult
from fabrickb.kb.compatibility.rulebook import FAIL, UNKNOWN, Rulebook
from fabrickb.kb.compatibility.suggest.alternatives import Alternatives
from fabrickb.kb.compatibility.suggest.candidates import CandidateParts
from fabrickb.kb.compatibility.suggest.connect import Connector, ConnectRequest, ConnectResult
from fabrickb.kb.compatibility.suggest.fitting import Fitting
from fabrickb.kb.compatibility.suggest.sets import SetSearch


class Checker:
    """The way in to the rules. `check` and `connect` take names and give results in words.

    A caller that tries many parts can `judge` each case, which is quick, and `report` only those that it shows.
    `candidates` holds the parts that are worth offering, and `search` finds whole sets of them.
    `designs` judges the whole catalog in one host.
    """

    def __init__(self, catalog: Catalog, rules: Rulebook, kb_version: str) -> None:
        self._catalog, self._rules = catalog, rules
        self._cases = Cases(catalog, rules)
        self._reporter = Reporter(rules, catalog, kb_version)
        self.designs = Designs(catalog, rules, self._cases)
        self.candidates = CandidateParts(catalog)
        self.search = SetSearch(catalog, self._cases, self.candidates, Fitting(catalog.standards))
        self._alternatives = Alternatives(self.search)
        self._connector = Connector(catalog, rules, self.search, self._reporter, kb_version)

    def prepare(self) -> None:
        """Builds the indexes that the first checks would otherwise wait for."""
        self.candidates.prepare()
        self.check(CheckRequest("no such part", "no such host"))

    def check(self, request: CheckRequest, readout: Readout | None = None, *, alternatives: bool = True) -> CheckResult:
        """Checks a request. With a readout, the module that a device read is judged in place of the request's."""
        case = resolve(self._catalog, request, readout)
        if case.parts["module"].part is None:
            return self._reporter.unknown_module(case)
        judgement = self._cases.judge(case)
        return self.explain(case, judgement) if alternatives else self.report(case, judgement)

    def connect(self, request: ConnectRequest) -> ConnectResult:
        """Finds the sets of parts that join two hosts."""
        return self._connector.connect(request)

    def judge(self, case: Case) -> Judgement:
        """Runs the rules on a case whose module is known."""
        return self._cases.judge(case)

    def report(self, case: Case, judgement: Judgement) -> CheckResult:
        """Puts a judgement into words, without searching for alternatives."""
        return self._reporter.result(case, judgement, [])

    def explain(self, case: Case, judgement: Judgement) -> CheckResult:
        """Puts a judgement into words and, unless it is an approval, adds parts that would pass."""
        alternatives = self._alternatives.find(case, judgement) if _wants_other_parts(judgement) else []
        return self._reporter.result(case, judgement, alternatives)

    def distance(self, judgement: Judgement) -> tuple[int, int, int, float]:
        """A sort key for how far a judgement is from passing. The smallest is the closest."""
        return self._cases.links.distance(judgement)

    def optics_may_link(self, one: Part, other: Part) -> bool:
        """Whether no rule keeps two transceivers from linking, whatever their hosts and their fiber."""
        paths = self._cases.links.paths(one, other, None, None, None)
        return self._rules.worst(paths[0].results) < FAIL


def _wants_other_parts(judgement: Judgement) -> bool:
    """Whether the parts do not pass, for another reason than that a server's card is still to be named."""
    for end in (judgement.near, judgement.far):
        if end and end.host and end.host.takes_cards and end.group is None:
            return False
    return judgement.severity >= UNKNOWN
