"""The results for the user's own lab tests, and approved and banned lists."""

from collections.abc import Callable

from fabrickb.kb.base.clock import is_in_future
from fabrickb.kb.base.wording import number, shorten
from fabrickb.kb.catalog.own import APPROVED, BANNED, FAILED, PASSED, OwnResult, OwnResults
from fabrickb.kb.catalog.parts import Part
from fabrickb.kb.compatibility.rulebook import RuleResult, say
from fabrickb.kb.compatibility.rules.issue import same_version


def result_of(key: str, entry: OwnResult, part: Part, **values: object) -> RuleResult:
    """A result that cites one of the user's entries, with its firmware, speed, date, author and note."""
    speed = f"{number(entry.gbps)} Gb/s" if entry.gbps else None
    terms = [entry.firmware and f"firmware {entry.firmware}", speed, entry.date, entry.by and shorten(entry.by, 60)]
    details = ""
    if entry.host and entry.says in (APPROVED, BANNED):
        details += f" for {entry.host}"
    if any(terms):
        details += f" ({', '.join(filter(None, terms))})"
    if entry.note:
        details += f": {shorten(entry.note, 200).rstrip('.')}"
    name = part.model if part.in_catalog or part.readout else entry.part
    if entry.parts and entry.parts[0].variant_of and part.in_catalog and not part.catalog_id:
        name = f"{name}, read as {entry.parts[0].model},"
    return say(key, entry.sources, part=name, host=entry.host, details=details, **values)


def bans(own: OwnResults, part: Part) -> list[RuleResult]:
    """The bans that hold whatever the host."""
    entries = [entry for entry in own.on_part(part) if entry.says == BANNED and entry.covers(None, None)]
    return [result_of("own/banned", entry, part) for entry in entries]


def on_the_lengths(
    own: OwnResults, series: Part, run_m: float | None, against: Callable[[Part], list[RuleResult]]
) -> list[RuleResult]:
    """What a series takes from its banned and failed lengths. A run points at the shortest length that spans it."""
    doubted = own.doubted_lengths(series) if series.variants else []
    if not doubted:
        return []
    spanning_m = [length.length_m for length in series.variants if length.length_m and length.length_m >= (run_m or 0)]
    meant_m = min(spanning_m) if run_m and spanning_m else None
    meant = [length for length in series.variants if meant_m in (None, length.length_m)]
    reasons = [said[0] for length in meant if length in doubted and (said := against(length))]
    if not reasons:
        return []
    if len(reasons) == len(meant) and meant_m == run_m:
        return reasons
    key = "own/length-ruled-out" if meant_m else "own/some-lengths"
    return [say(key, reason.sources, part=series, reason=reason) for reason in reasons]


def on_the_lists(part: Part, entries: list[OwnResult], *, has_approved_list: bool) -> list[RuleResult]:
    """Whether the part is banned, approved, or missing from an approved list."""
    for says, key in ((BANNED, "own/banned"), (APPROVED, "own/approved")):
        for entry in entries:
            if entry.says == says:
                return [result_of(key, entry, part)]
    return [say("own/not-approved", part=part)] if has_approved_list else []


def passed_tests(entries: list[OwnResult]) -> list[OwnResult]:
    """The tests that passed, the newest first."""
    passed = [entry for entry in entries if entry.says == PASSED]
    return sorted(passed, key=lambda entry: entry.date or "", reverse=True)


def failed_tests(
    part: Part, entries: list[OwnResult], passed: OwnResult | None, firmware: str | None, gbps: float | None = None
) -> list[RuleResult]:
    """The failed tests at this speed that the test which passed does not put to rest."""
    results = []
    for entry in entries:
        at_speed = not entry.gbps or not gbps or entry.gbps == gbps
        if entry.says == FAILED and at_speed and (key := _failure_outcome(entry, passed, firmware)):
            results.append(result_of(key, entry, part))
    return results


def _failure_outcome(failure: OwnResult, passed: OwnResult | None, firmware: str | None) -> str | None:
    """The outcome of a failed test, beside the newest test that passed. A slower pass does not answer it."""
    if passed and passed.gbps and failure.gbps and passed.gbps < failure.gbps:
        passed = None
    if passed and _same_firmware(failure, passed):
        return None if _passed_later(failure, passed) else "own/failed"
    if not failure.firmware or (firmware and same_version(firmware, failure.firmware)):
        return "own/failed"
    if passed is None:
        return "own/failed-unless"
    return None if firmware and passed.firmware else "own/failed-before"


def _passed_later(failure: OwnResult, passed: OwnResult) -> bool:
    """Release 0.1.0 stored passes that are dated in the future."""
    return bool(passed.date and failure.date and passed.date > failure.date and not is_in_future(passed.date))


def _same_firmware(failure: OwnResult, passed: OwnResult) -> bool:
    """Whether the test that passed repeats the one that failed. A failure that names no firmware is of any."""
    if not failure.firmware:
        return True
    return bool(passed.firmware and same_version(passed.firmware, failure.firmware))


def on_firmware(test: OwnResult, firmware: str | None) -> bool:
    """Whether a test may have been run on this firmware."""
    return not (test.firmware and firmware) or same_version(firmware, test.firmware)
