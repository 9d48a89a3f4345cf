"""Checks, sets of parts and identified modules, as the command line prints them."""

import shlex

from fabrickb.api.cli.common import Footnotes, show, show_list, source_line
from fabrickb.api.present.alternatives import alternative_text
from fabrickb.api.present.cells import cell_text
from fabrickb.kb.base.wording import counted, plain
from fabrickb.kb.compatibility.results import CheckRequest, CheckResult
from fabrickb.kb.compatibility.suggest.connect import ConnectResult, PartSet
from fabrickb.kb.text.identify import Identified, Module

_SOURCES_A_FINDING = 3
_OPTIONS = {"rate_gbps": "rate", "length_m": "length"}  # those that are not named after their fields


def show_check(result: CheckResult) -> None:
    footnotes = Footnotes()
    show(f"{result.verdict.upper()}  {result.summary}", "")
    for finding in result.findings:
        message = footnotes.cited(finding.message, finding.sources[:_SOURCES_A_FINDING])
        show(f"  {finding.status:<12}{finding.dimension:<18}{message}")
    if result.right_way_round:
        show_list("The right way round", [_command(result.right_way_round)])
    judged = result.judged
    ends = ((judged.host, judged.ports), (judged.far_host, judged.far_ports))
    show_list("Ports judged", dict.fromkeys(f"{host}: {ports}" for host, ports in ends if ports))
    show_list("Use instead", map(alternative_text, result.alternatives))
    show_list("Settings", result.settings)
    show_list("Field reports", (f"{report.text} ({source_line(report.sources[0])})" for report in result.field_reports))
    show_list("Not checked", [", ".join(result.not_checked), *result.notes] if result.not_checked else result.notes)
    footnotes.show_sources()


def _command(request: CheckRequest) -> str:
    """The command line that makes a check."""
    words = ["fabrickb", "check"]
    for name, value in vars(request).items():
        if value and name not in ("module", "host"):
            words.append(f"--{_OPTIONS.get(name, name).replace('_', '-')}")
        if value:
            words.append(plain(value))
    return shlex.join(words)


def show_part_sets(result: ConnectResult) -> None:
    show(result.summary)
    for place, part_set in enumerate(result.items, 1):
        title = f"{place}. {part_set.medium}, {part_set.protocol} at {part_set.rate_gbps:g} Gb/s"
        if part_set.links > 1:
            title += f" on {part_set.links} links"
        if part_set.power_w:
            title += f", {part_set.power_w:g} W"
        show_list(f"{title}, {part_set.verdict}", _part_set_lines(part_set))


def _part_set_lines(part_set: PartSet) -> list[str]:
    lines = []
    for line in part_set.parts:
        text = f"{line.role:<12}{line.quantity} × {line.part}  {line.order_number or ''}".rstrip()
        if not line.orderable:
            text += "  (no catalog number)"
        if line.withdrawn:
            text += "  (no longer for sale)"
        lines.append(text)
    lines.append(f"{'ports':<12}{part_set.ports} to {part_set.far_ports}")
    for condition in part_set.conditions:
        lines.append(f"{'confirm':<12}{condition}")
    return lines


def show_modules(result: Identified) -> None:
    show(f"{counted(len(result.modules), 'module')} found.", *result.notes)
    for place, module in enumerate(result.modules, 1):
        values = _module_values(module)
        show_list(f"Module {place}", (f"{name:<18}{cell_text(value)}" for name, value in values.items() if value))


def _module_values(module: Module) -> dict[str, object]:
    """A module's fields. Of one read from a device, an absent InfiniBand rate and a bad checksum are spelt out."""
    values = vars(module) | {"catalog": module.catalog and module.catalog.summary}
    del values["_words"]
    if module.format:
        command = values.pop("infiniband_command")
        if module.infiniband_rates is None:
            values["infiniband_rates"] = f"not shown; run {command}"
        elif not module.infiniband_rates:
            values["infiniband_rates"] = "none"
        if module.checksum_ok is False:
            values["checksum_ok"] = "NO"
    return values
