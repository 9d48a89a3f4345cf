"""Known issues, required settings and field reports that bear on one end of a link."""

import re

from fabrickb.kb.base.wording import listing, shorten
from fabrickb.kb.catalog.statements import Statement, Statements, host_keys
from fabrickb.kb.compatibility.rulebook import RuleResult, say
from fabrickb.kb.compatibility.rules.subjects import End, EndOfLink
from fabrickb.kb.text.versions import meets_minimum, only_system

_AGAINST_MINIMUM = {True: "firmware/minimum-met", False: "firmware/below-minimum", None: "firmware/minimum-unclear"}
_DOTTED_VERSION = re.compile(r"\d+(?:[._-]\d+)+")  # "28.38.1002" in "28.38.1002 (MT_0000000838)"
_OTHER_MODE = re.compile(r"aci$")  # the system of "Cisco ACI 16.0(3)", which a switch runs in place of its usual one
_DIGITS = re.compile(r"\d+")  # "28", "38" and "1002"


def firmware(at: EndOfLink) -> list[RuleResult]:
    """Reports the host's known issues, required settings and listed minimum, for the firmware if it was given."""
    if at.end.host is None:
        return []
    version = at.firmware and shorten(at.firmware, 40)
    results, has_issue = [], False
    for issue in at.issues:
        if not issue.is_field_report:
            results.append(_issue(at.end, issue, version))
            has_issue = has_issue or not issue.setting
    if minimum := _minimum(at.end, version):
        results.append(minimum)
    elif not has_issue:
        key = "firmware/none-recorded" if version else "firmware/not-given"
        results.append(say(key, firmware=version, host=at.end.host))
    return results


def _minimum(end: End, version: str | None) -> RuleResult | None:
    """Holds the version against the first one for which the maker lists the part. None if it names none."""
    dated = [statement for statement in end.listings if statement.min_firmware]
    if not dated or end.host is None:
        return None
    minimums = list(dict.fromkeys(minimum for statement in dated for minimum in statement.min_firmware))
    key = _AGAINST_MINIMUM[meets_minimum(version, minimums)] if version else "firmware/minimum-not-given"
    if not version and _OTHER_MODE.search(only_system(minimums) or ""):
        key = "firmware/minimum-of-one-mode"
    values = {"maker": end.host.maker, "part": end.part, "host": end.host, "minimum": listing(minimums, "or")}
    return say(key, dated[0].sources, firmware=version, **values)


def _issue(end: End, issue: Statement, version: str | None) -> RuleResult:
    if issue.setting:
        subject = issue.subject or end.part
        return say("firmware/setting", issue.sources, host=end.host, issue=subject, setting=issue.setting)
    blocks, text = issue.link_down or issue.says == "unsupported", _issue_text(issue)
    if not issue.firmware:
        return say("firmware/any-version", issue.sources, host=end.host, part=end.part, issue=text)
    if version and any(same_version(version, affected) for affected in issue.firmware):
        key = "firmware/link-down" if blocks else "firmware/issue"
        return say(key, issue.sources, host=end.host, firmware=version, issue=text)
    key = "firmware/may-be-down" if blocks else "firmware/other-versions"
    return say(key, issue.sources, host=end.host, versions=list(issue.firmware), issue=text)


def _issue_text(issue: Statement) -> str:
    """The issue's note, after the kind of part that it is about if it names no part."""
    note = issue.note or ""
    if issue.parts or not issue.subject:
        return note
    subject = f"{issue.subject} is not supported" if issue.says == "unsupported" else issue.subject
    return f"{subject}. {note}".strip()


def same_version(given: str, recorded: str) -> bool:
    """Whether two versions are equal, whatever stands around them, and whatever their separators."""
    if numbers := _version_numbers(recorded):
        return _version_numbers(given) == numbers
    return given.lower() == recorded.lower()


def _version_numbers(version: str) -> list[str]:
    dotted = _DOTTED_VERSION.search(version)
    return [digits.lstrip("0") for digits in _DIGITS.findall(dotted[0] if dotted else version)]


def issues_at(
    statements: Statements, end: End, far: End | None, protocol: str, gbps: float | None, length_m: float | None
) -> list[Statement]:
    """The known issues and field reports whose every term holds at this end."""
    candidates = statements.issues(end.part, end.host)
    if far:
        for issue in statements.issues(far.part, None):
            if issue.far_side and issue not in candidates:
                candidates += (issue,)
    issues = []
    for issue in candidates:
        if issue.protocols and protocol not in issue.protocols:
            continue
        if _fits_part(issue, end) and _fits_link(issue, end, gbps, length_m) and _fits_port(issue, end, far):
            issues.append(issue)
    return issues


def _fits_part(statement: Statement, end: End) -> bool:
    part, form, standard = end.part, end.plug.form_factor, end.part.optics.standard
    return (
        (not statement.form_factors or (form is not None and form.id in statement.form_factors))
        and (not statement.optical_standards or (standard is not None and standard.id in statement.optical_standards))
        and not (statement.third_party_only and end.host and part.maker is end.host.maker)
    )


def _fits_port(statement: Statement, end: End, far: End | None) -> bool:
    cage = end.group and end.group.cage
    return (
        _fits_host(statement.hosts, end)
        and _fits_host(statement.far_hosts, far)
        and (not statement.cages or (cage is not None and cage.id in statement.cages))
        and (not statement.ports or end.port is None or end.port in statement.ports)
        and (not statement.split_only or end.links > 1 or (statement.is_field_report and end.plug.legs > 1))
    )


def _fits_host(hosts: tuple[str, ...], end: End | None) -> bool:
    """A statement that names no host holds for all."""
    if not hosts:
        return True
    if end is None or end.host is None:
        return False
    return any(key in hosts for key in host_keys(end.host))


def _fits_link(statement: Statement, end: End, gbps: float | None, length_m: float | None) -> bool:
    rate = end.rate_at(gbps)
    optical = end.part.kind in ("transceiver", "aoc")
    return (
        (not statement.rates or (rate is not None and rate.id in statement.rates))
        and (not statement.gbps or gbps in statement.gbps)
        and (statement.min_lane_gbps is None or (rate is not None and rate.lane_gbps >= statement.min_lane_gbps))
        and (statement.over_length_m is None or (optical and (length_m or 0) > statement.over_length_m))
    )
