"""Reads the table of results that all_reduce_perf prints. Its columns differ by version and option."""

import re
from itertools import takewhile
from typing import NamedTuple

from fabrickb.kb.base.errors import BadInput

_HEADER = re.compile(r"\b(?:size count|bytes N) type (.*)")  # "size count type redop root time algbw busbw #wrong …"
_TYPE = r"u?int\d*|char|half|float|double|bfloat16|f8e\dm\d"  # "float"
_OPERATION = r"sum|prod|max|min|avg|mulsum|none"  # "sum"
# "1048576 262144 float"
_ROW_START = re.compile(rf"(?<![\w.,+])(\d{{1,15}}) \d{{1,15}} (?:(?:{_TYPE})\b|\w+(?= (?:{_OPERATION})\b))")
_ROW_MIDDLE = re.compile(rf"\b(?:{_TYPE}) (?:{_OPERATION}) -?\d")  # "float sum -1"
_FIGURE = re.compile(r"\d{1,12}(?:[.,]\d{1,9})?(?:e[+-]?\d{1,2})?|N/A")  # "185.20", "2e-07"
_COUNT = re.compile(r"\d+|\d(?:[.,]\d+)?e\+?\d+|N/A")  # "12", "1.04858e+06"
_TIMES = ("time", "cputime")
_CHECKS = ("wrong", "error", "res")  # the last two are rounding errors, which a sound run has too
_SPEEDS = ["time", "algbw", "busbw"]
_OTHER_COLLECTIVE = "nccl_output: these rows are of another collective. The target is for all_reduce_perf."
_GIVE_ALL = "Give all that all_reduce_perf printed, with its lines unbroken."


class Row(NamedTuple):
    size_bytes: int
    algorithm: float
    bus: float
    wrong: bool
    variation: float | None
    error: float  # the largest difference from the expected values, which old versions print
    differing_bits: bool


class _Layout(NamedTuple):
    """The columns after `type`. Those of a run come twice: out of place, then in place."""

    leading: list[str]
    run: list[str]
    trailing: int = 0


# Without a header, these are told apart by their root column and their width.
_USUAL_LAYOUTS = [
    _Layout(["redop", "root"], [*_SPEEDS, "wrong"]),
    _Layout(["redop", "root"], [*_SPEEDS, "wrong", "i_min", "i_max", "i_p99", "i_cv%"]),
    _Layout(["redop"], [*_SPEEDS, "error"]),
]


def is_header(line: str) -> bool:
    return _HEADER.search(line) is not None


def is_row(line: str) -> bool:
    return _ROW_START.search(line) is not None


def read_table(lines: list[str], *, finished: bool) -> tuple[list[Row], int]:
    """The rows, and how many could not be read. The row in which a run was cut off is neither."""
    header = next(filter(None, map(_HEADER.search, lines)), None)
    layouts = [_layout(header[1])] if header else _USUAL_LAYOUTS
    rows = [_row(size_bytes, cells, layouts) for size_bytes, cells in _printed_rows(lines)]
    read = [row for row in rows if row]
    if rows and not read:
        cause = "do not match the header above them" if header else "have no header, and are in no usual layout"
        raise BadInput(f"nccl_output: its rows of results {cause}. {_GIVE_ALL}")
    if rows and not finished and rows[-1] is None:
        rows.pop()
    return read, len(rows) - len(read)


def _layout(header: str) -> _Layout:
    names = header.replace("#", "").split()
    starts = [place for place, name in enumerate(names) if name in _TIMES]
    if len(starts) != 2:
        raise BadInput(f"nccl_output: its header does not name an out-of-place and an in-place run. {_GIVE_ALL}")
    leading, run, rest = names[: starts[0]], names[starts[0] : starts[1]], names[starts[1] :]
    if leading[:1] not in (["redop"], ["op"]):
        raise BadInput(_OTHER_COLLECTIVE)
    if rest[-1] == "timestamp":
        rest.pop()
    # A long header is often cut at the edge of a terminal, so its second run may stop early.
    repeats = rest[: len(run)] == run[: len(rest)]
    if not (repeats and {"algbw", "busbw"} <= set(run) and set(_CHECKS) & set(run)):
        raise BadInput(
            f"nccl_output: the columns “{header[:200]}” are not understood. Both runs need algbw, busbw, and #wrong "
            "or error."
        )
    return _Layout(leading, run, trailing=len(rest[len(run) :]))


def _printed_rows(lines: list[str]) -> list[tuple[int, list[str]]]:
    """Each row's size, and its cells after the type. A log line may have pushed its figures onto later lines."""
    rows: list[tuple[int, list[str]]] = []
    for line in lines:
        if start := _ROW_START.search(line):
            rows.append((int(start[1]), line[start.end() :].split()))
        elif _ROW_MIDDLE.search(line):  # its size cannot be read
            rows.append((0, []))
        elif rows:
            rows[-1][1].extend(_figures_carried_over(line))
    return rows


def _figures_carried_over(line: str) -> list[str]:
    """A run's figures are printed together, after any prefix from the launcher. A list of ranks has no decimals."""
    words = line.split()
    first = next((place for place, word in enumerate(words) if _FIGURE.fullmatch(word)), len(words))
    figures = list(takewhile(_FIGURE.fullmatch, words[first:]))
    return figures if len(figures) > len(_SPEEDS) and not "".join(figures).isdecimal() else []


def _row(size_bytes: int, cells: list[str], layouts: list[_Layout]) -> Row | None:
    for layout in layouts:
        leading = dict(zip(layout.leading, cells, strict=False))
        runs = _runs(cells[len(layout.leading) :], layout)
        if runs is None or not cells[0].isalpha():
            continue
        if cells[0] == "none" or leading.get("root", "-1") != "-1":
            raise BadInput(_OTHER_COLLECTIVE)
        slower = min(runs, key=lambda run: _number(run["busbw"]))
        wrong = any(_number(run.get("wrong", "0")) for run in runs)
        variation = max((_number(run["i_cv%"]) for run in runs if "i_cv%" in run), default=None)
        error = max(_number(run.get("error", run.get("res", "0"))) for run in runs)
        differs = any(_number(run.get("bitdiff", "0")) for run in runs)
        return Row(size_bytes, _number(slower["algbw"]), _number(slower["busbw"]), wrong, variation, error, differs)
    return None


def _runs(cells: list[str], layout: _Layout) -> list[dict[str, str]] | None:
    """The figures of both runs by their columns' names, or None if they do not fit the layout."""
    figures, width = list(takewhile(_FIGURE.fullmatch, cells)), len(layout.run)
    if not 2 * width <= len(figures) <= 2 * width + layout.trailing:
        return None
    runs = [dict(zip(layout.run, figures[first:], strict=False)) for first in (0, width)]
    for run in runs:
        if "N/A" in (run["algbw"], run["busbw"]) or not _COUNT.fullmatch(run.get("wrong", "0")):
            return None
    return runs


def _number(cell: str) -> float:
    return 0 if cell == "N/A" else float(cell.replace(",", "."))
