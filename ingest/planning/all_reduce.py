"""Reads what all_reduce_perf of nccl-tests prints: its ranks, its table of results and its summary."""

import re
from collections import Counter
from itertools import takewhile
from typing import NamedTuple

from fabrickb.ingest.formats.encoding import TERMINAL_CODE
from fabrickb.ingest.planning.all_reduce_log import read_log
from fabrickb.ingest.planning.all_reduce_table import Row, is_header, is_row, read_table
from fabrickb.kb.base.errors import BadInput
from fabrickb.kb.planning.all_reduce_run import AllReduceRun, Bandwidth

# "Rank 0 Group 0 Pid 41 on gpu-01 device"
_RANK = re.compile(r"\bRank (\d{1,7}) (?:Group (\d{1,7}) )?(?:Pid \d+ )?on (\S+) device")
_STARTING = re.compile(r"Collective test starting: (\w+)")  # "# Collective test starting: all_reduce_perf"
_COLLECTIVES = "all_reduce|all_gather|alltoallv?|broadcast|gather|hypercube|reduce|reduce_scatter|scatter|sendrecv"
_PROGRAM = re.compile(rf"\b((?:{_COLLECTIVES})_perf)")  # "./all_reduce_perf"
_BOUNDS = re.compile(r"Out of bounds values ?: ?(\d+)")  # "Out of bounds values : 0 OK"
_MPI_TAG = re.compile(r"\[[\w@.-]{1,80},\d+\]<std(?:out|err)>:")  # "[1,0]<stdout>:", which may fall inside a row
_LOG = re.compile(r"(?<!\S)(\S+):\d+:\d+ \[\d+\] (?:\S+ )?NCCL [A-Z]+\b")  # "gpu-01:77:80 [2] NCCL INFO"
_SUMMARY = "Avg bus bandwidth"
_LONGEST_LINE = 1000
_WIDEST_CELL = 12


class _Rank(NamedTuple):
    number: int
    group: str
    host: str


def read_all_reduce(text: str) -> AllReduceRun:
    """One run. Launchers' prefixes and NCCL's own log lines may be among its lines."""
    lines = [_plain(line) for line in text.splitlines()]
    ranks, log = _ranks(lines), read_log(lines)
    hosts = {rank.host for rank in ranks}
    lines = [_without_log(line, hosts) for line in lines]
    _check_test(lines)
    _check_one_run(lines, ranks)
    before_summary = list(takewhile(lambda line: _SUMMARY not in line, lines))
    finished = len(before_summary) < len(lines)
    rows, unread = read_table(before_summary, finished=finished)
    if not rows:
        remedy = f"The test stopped with “{log.failure}”." if log.failure else "Give all that all_reduce_perf printed."
        raise BadInput(f"nccl_output: no row of results was found. {remedy}")
    # Pasted output is often abridged, and then its Rank lines count neither the nodes nor the ranks of one.
    all_listed = bool(ranks) and max(ranks).number == len(ranks) - 1
    _check_collective(rows, ranks, all_listed=all_listed)
    nodes, ranks_per_node = _size(ranks) if all_listed else (None, None)
    return AllReduceRun(
        sizes=[Bandwidth(row.size_bytes, row.bus, row.variation) for row in rows],
        nodes=nodes,
        ranks_per_node=ranks_per_node,
        groups_per_node=_groups_per_node(ranks),
        wrong_values=_has_wrong_values(rows, lines),
        finished=finished,
        unread_rows=unread,
        log=log,
        ranks=max(ranks).number + 1 if all_listed else None,
        largest_error=max(row.error for row in rows),
        differing_bits=any(row.differing_bits for row in rows),
    )


def _plain(line: str) -> str:
    return " ".join(_MPI_TAG.sub(" ", TERMINAL_CODE.sub("", line[:_LONGEST_LINE])).split())


def _without_log(line: str, hosts: set[str]) -> str:
    """NCCL's log begins with a host's name, and may follow a row's cell with no space between them."""
    log = _LOG.search(line)
    if log is None:
        return line
    for cell_width in range(_WIDEST_CELL):
        if log[1][cell_width:] in hosts:
            return line[: log.start() + cell_width]
    return line[: log.start()]


def _check_test(lines: list[str]) -> None:
    """The test's own word counts before a command line that was pasted with it."""
    tests = {match[1] for match in map(_STARTING.search, lines) if match}
    tests = tests or {name for line in lines for name in _PROGRAM.findall(line)}
    if tests and not any(test.startswith("all_reduce") for test in tests):
        raise BadInput(f"nccl_output: this is from {min(tests)[:60]}. The target is for all_reduce_perf.")


def _check_one_run(lines: list[str], ranks: list[_Rank]) -> None:
    summaries = [place for place, line in enumerate(lines) if _SUMMARY in line]
    goes_on = bool(summaries) and any(map(is_row, lines[summaries[0] :]))
    starts = sum(_STARTING.search(line) is not None for line in lines)
    repeats = max(len(summaries), starts, sum(map(is_header, lines))) > 1
    if goes_on or repeats or len({rank.number for rank in ranks}) < len(ranks):
        raise BadInput(
            "nccl_output: this holds several runs. Give one. If mpirun started it once, the test was built without "
            "MPI=1 and each process ran alone."
        )


def _ranks(lines: list[str]) -> list[_Rank]:
    return [_Rank(int(match[1]), match[2] or "0", match[3]) for line in lines for match in _RANK.finditer(line)]


def _size(ranks: list[_Rank]) -> tuple[int, int]:
    """The nodes of the first group, and the most ranks on one node."""
    hosts = {rank.host for rank in ranks if rank.group == ranks[0].group}
    return len(hosts), max(Counter(rank.host for rank in ranks).values())


def _groups_per_node(ranks: list[_Rank]) -> int:
    return len({rank.group for rank in ranks if rank.host == ranks[0].host}) or 1


def _has_wrong_values(rows: list[Row], lines: list[str]) -> bool:
    counts = filter(None, map(_BOUNDS.search, lines))
    return any(row.wrong for row in rows) or any(count[1].strip("0") for count in counts)


def _check_collective(rows: list[Row], ranks: list[_Rank], *, all_listed: bool) -> None:
    """Among n ranks, all-reduce alone has a bus bandwidth of 2(n-1)/n times its algorithm bandwidth."""
    best = max(rows, key=lambda row: row.bus)
    listed = sum(rank.group == ranks[0].group for rank in ranks)
    fewest = listed if all_listed else max(listed, 2)
    least = 2 * (fewest - 1) / fewest
    most = least if all_listed else 2
    rounding = 0.02 + 0.01 * best.bus
    if not best.algorithm * least - rounding <= best.bus <= best.algorithm * most + rounding:
        among = f"the {listed} ranks that it lists" if all_listed else f"{fewest} ranks or more"
        raise BadInput(
            f"nccl_output: its bandwidths are not those of an all-reduce among {among}. "
            "Give all that one run of all_reduce_perf printed."
        )
