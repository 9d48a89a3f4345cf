"""Weighs the user's own lab results and lists into a judgement."""

from dataclasses import replace

from fabrickb.kb.catalog.own import BANNED, OwnResult, OwnResults
from fabrickb.kb.catalog.parts import Part
from fabrickb.kb.compatibility.engine.links import Judgement, Links
from fabrickb.kb.compatibility.rulebook import FAIL, Rulebook, RuleResult
from fabrickb.kb.compatibility.rules.own import (
    failed_tests,
    on_firmware,
    on_the_lengths,
    on_the_lists,
    passed_tests,
    result_of,
)
from fabrickb.kb.compatibility.rules.subjects import End, Link, Mode, Side


class OwnEvidence:
    """A lab pass settles doubts and overrides no failure. A lab failure and a ban fail."""

    def __init__(self, own: OwnResults, rules: Rulebook, links: Links) -> None:
        self._own, self._rules, self._links = own, rules, links

    def weigh(self, link: Link, judgement: Judgement) -> Judgement:
        """Changes the judgement by the user's entries on its parts, and returns it."""
        if not self._own.all:
            return judgement
        judgement.near, near_passed = self._at_end(link, judgement, judgement.near, link.near, judgement.near_advice)
        ends = [(judgement.near, link.near, near_passed)]
        if judgement.far:
            judgement.far, far_passed = self._at_end(link, judgement, judgement.far, link.far, judgement.far_advice)
            ends.append((judgement.far, link.far, far_passed))
        untested = [end.part for end, _, passed in ends if not passed and end.host]
        judgement.tested = [end.part for end, _, passed in ends if passed and end.part not in untested]
        for fiber in filter(None, (link.fiber, link.second_fiber)):
            for end, side, _ in ends:
                judgement.results += self._on_fiber(fiber, end, side, judgement.protocol)
                run_m = None if link.second_fiber else link.length_m
                added = self._on_lengths(fiber, run_m, end, side, judgement)
                judgement.results += [result for result in added if result not in judgement.results]
        judgement.severity = self._rules.worst(judgement.all_results())
        return judgement

    def _entries(self, part: Part, end: End, protocol: str) -> list[OwnResult]:
        return [entry for entry in self._own.on_part(part) if entry.covers(end.host, protocol)]

    def _on_fiber(self, fiber: Part, end: End, side: Side, protocol: str) -> list[RuleResult]:
        """A fiber's pass settles nothing, since it names no modules. Its failure counts."""
        entries = self._entries(fiber, end, protocol)
        newest_pass = next(iter(passed_tests(entries)), None)
        listed = on_the_lists(fiber, entries, has_approved_list=self._own.has_approved_list)
        return listed + failed_tests(fiber, entries, newest_pass, side.firmware)

    def _on_lengths(
        self, series: Part, run_m: float | None, end: End, side: Side, judgement: Judgement
    ) -> list[RuleResult]:
        def against(length: Part) -> list[RuleResult]:
            entries = self._entries(length, end, judgement.protocol)
            banned = [entry for entry in entries if entry.says == BANNED and series.in_catalog]
            passed = next((test for test in passed_tests(entries) if on_firmware(test, side.firmware)), None)
            failures = failed_tests(length, entries, passed, side.firmware, judgement.gbps)
            return on_the_lists(length, banned, has_approved_list=False) + failures

        return on_the_lengths(self._own, series, run_m, against)

    def _at_end(
        self, link: Link, judgement: Judgement, end: End, side: Side, advice: list[RuleResult]
    ) -> tuple[End, bool]:
        """A copy of the end, since ends are shared between checks; and whether a lab pass holds for it."""
        part, gbps = end.part, judgement.gbps or link.gbps
        entries = self._entries(part, end, judgement.protocol)
        passes = passed_tests(entries)
        alike = [test for test in passes if on_firmware(test, side.firmware) and self._same_ports(end, link, side)]
        passed = next((test for test in alike if not test.gbps or test.gbps >= (gbps or 0)), None)

        added = on_the_lists(part, entries, has_approved_list=self._own.has_approved_list)
        added += failed_tests(part, entries, passed, side.firmware, gbps)
        added += self._on_lengths(part, link.length_m, end, side, judgement)
        if passes and end.severity == FAIL:
            added.append(result_of("own/overruled", passes[0], part))
        elif passed:
            end = self._settled(end, passed, link, has_far_end=judgement.far is not None)
            advice[:] = self._advice_left(advice, passed, side)
            added.append(result_of("own/passed", passed, part))
        elif alike:
            added.append(result_of("own/passed-slower", alike[0], part, gbps=gbps))
        elif passes:
            added.append(result_of("own/passed-otherwise", passes[0], part))
        results = end.results + added
        return replace(end, results=results, severity=self._rules.worst(results)), bool(passed) and end.severity != FAIL

    def _same_ports(self, end: End, link: Link, side: Side) -> bool:
        """A test names no port. It is taken to be of the ports that fit the part best."""
        if end.host is None or len(end.host.groups) == 1 or not (side.port or side.groups):
            return True
        best = self._links.end(end.part, end.plug, end.host, None, None, Mode(link.protocol))
        return end.plug.form_factor is not None and best.group is end.group

    def _settled(self, end: End, test: OwnResult, link: Link, *, has_far_end: bool) -> End:
        """The end without the doubts that a lab pass settles."""
        # A test shows that some rate works. It does not show that one which was asked for, or the far end's, does.
        shows_the_rate = (not link.gbps or test.gbps == link.gbps) and (end.rates or not has_far_end)
        left = []
        for result in end.results:
            outcome = self._rules.outcomes[result.key]
            if not outcome.settled_by_a_test or (outcome.dimension in ("lane_rate", "breakout") and not shows_the_rate):
                left.append(result)
        if end.plug.form_factor is None and end.host and len(end.host.groups) > 1:
            return replace(end, results=left, group=None)  # nothing shows which of its ports it was tested in
        return replace(end, results=left)

    def _advice_left(self, advice: list[RuleResult], test: OwnResult, side: Side) -> list[RuleResult]:
        """A doubt about other versions goes once the version that is run is the one that was tested."""
        if not (test.firmware and side.firmware):
            return advice
        return [result for result in advice if not self._rules.outcomes[result.key].depends_on_firmware]
