"""The layouts follow the history of github.com/NVIDIA/nccl-tests up to a0b82b2 (2.19.6). The figures are made up."""

import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fabrickb.ingest.planning.all_reduce import read_all_reduce
from fabrickb.kb.base.errors import BadInput

USUAL, PER_ITERATION = "time algbw busbw #wrong", "time algbw busbw #wrong i_min i_max i_p99 i_cv%"
STAMP = "2030-01-02 03:04:05"
LOG = "3fa2:77:80 [0] NCCL INFO Channel 00/0 : 2 3 4 5 6 via NET/IB/0"


def printed(run=USUAL, leading="size count type redop root", trailing=("", ""), wrong="0", rank="Group 0 Pid 7 "):
    """A run on four nodes, whose slower bus bandwidths are 30 and 45 GB/s. A host's name begins with a digit."""
    lines = [f"#  Rank {number} {rank}on {number}fa2 device 0 [0x18] NVIDIA A100" for number in range(4)]
    lines.append(f"#  {leading}  {run}  {run}  {trailing[0]}")
    for size, speeds in ((2**20, (30, 33)), (2**32, (48, 45))):
        cells = [size, size // 4, "float", "sum", -1][: len(leading.split())]
        for bus in speeds:
            figures = {
                "algbw": f"{bus / 1.5:.2f}",
                "busbw": f"{bus:.2f}",
                "#wrong": wrong,
                "error": "2e+00",
                "res": "5e-07",
                "i_cv%": "3.10",
            }
            cells += [figures.get(name, f"{size / bus / 667:.1f}") for name in run.split()]
        lines.append("  ".join(map(str, [*cells, trailing[1]])).rstrip())
    return "\n".join([*lines, "# Out of bounds values : 0 OK", "# Avg bus bandwidth    : 39", ""])


def without(pattern, text):
    return re.sub(rf"(?m)^.*(?:{pattern}).*\n", "", text)


LAYOUTS = {
    "usual": printed(),
    "first": printed("time algbw busbw res", "bytes N type op", rank=""),
    "rounding errors": printed("time algbw busbw error", "size count type redop", rank="Pid 7 "),
    "unchecked": printed(wrong="N/A"),
    "cputime": printed("cputime algbw busbw #wrong"),
    "copies": printed("time algbw busbw copybw #wrong"),
    "timestamps": printed(trailing=("timestamp", STAMP)),
    "per iteration": printed(PER_ITERATION),
    "per iteration with timestamps": printed(PER_ITERATION, trailing=("timestamp", STAMP)),
    "header cut short": printed(PER_ITERATION).replace(" i_min i_max i_p99 i_cv%  \n", "\n"),
    "another order": printed("time busbw #wrong algbw"),
    "further columns": printed(trailing=("channels proto", "16 SIMPLE")),
    "another type": printed().replace("float", "f4e2m1"),
    "no header": without("busbw", printed()),
    "no header, per iteration": without("busbw", printed(PER_ITERATION)),
    "no header, rounding errors": without("busbw", printed("time algbw busbw error", "size count type redop")),
    "log inside a row": printed().replace("-1", f"-1{LOG}\n{LOG}\n"),
    "log between its runs": printed(PER_ITERATION).replace("3.10", f"3.10{LOG}\n"),
    "log after a row": printed().replace("0\n", f"0{LOG}\n\n").replace(f"A100{LOG}", "A100"),
    "log inside a row, under srun": re.sub(r"(?m)^", " 0: ", printed().replace("-1", f"-1{LOG}\n")),
    "tag inside a row": printed().replace("-1", "-1[1,0]<stdout>:"),
    "other figures around it": printed().replace("# Out", "Ring 00 : 0 1 2 3\n# Out") + "load 0.52 0.48 0.40 2\n",
    "folder named like a test": "$ cd /opt/network_perf\n" + printed(),
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gives_the_same_run(text):
    run = read_all_reduce(text)
    assert [(size.size_bytes, size.bus_gbytes_per_s) for size in run.sizes] == [(2**20, 30), (2**32, 45)]
    assert (run.nodes, run.wrong_values, run.finished, run.unread_rows) == (4, False, True, 0)


@pytest.mark.parametrize("wrong", ["3", "1.04858e+06"])
@pytest.mark.parametrize("columns", [USUAL, PER_ITERATION, "time algbw busbw copybw #wrong"])
def test_wrong_values_are_found_in_either_run(columns, wrong):
    around = printed(columns, wrong="?").split("?")
    for place in range(1, len(around)):
        assert read_all_reduce("0".join(around[:place]) + wrong + "0".join(around[place:])).wrong_values


def test_a_row_whose_size_cannot_be_read_is_counted():
    run = read_all_reduce(printed().replace("4294967296", "4.29E+09"))
    assert (len(run.sizes), run.unread_rows) == (1, 1)


def test_old_versions_report_wrong_values_in_their_summary():
    assert read_all_reduce(LAYOUTS["rounding errors"].replace("0 OK", "4 FAILED")).wrong_values


@given(st.sampled_from(list(LAYOUTS.values())), st.data())
def test_a_run_cut_anywhere_is_refused_or_unfinished_and_never_misread(text, data):
    try:
        run = read_all_reduce(text[: data.draw(st.integers(0, text.index("Avg")))])
    except BadInput:
        return
    assert (run.finished, run.wrong_values, run.unread_rows) == (False, False, 0)
    assert {size.bus_gbytes_per_s for size in run.sizes} <= {30, 45}


REFUSED = [
    (printed(PER_ITERATION).replace(" i_min i_max i_p99 i_cv%", ""), "do not match the header"),
    (printed().replace("#wrong", "#wrong i_min"), "do not match the header"),
    (without("busbw", printed("time algbw busbw copybw #wrong")), "no header"),
    (re.sub(r"3\.10 .*", "3.10", without("busbw", printed(PER_ITERATION))), "no header"),
    (printed("time algbw linkbw #wrong"), "linkbw.*not understood"),
    (printed().replace(USUAL, "", 1), "an out-of-place and an in-place run"),
    (printed("time algbw busbw error", "size count type"), "another collective"),
    (printed().replace("-1", "0"), "another collective"),
    (without("Rank", printed()).replace("30.00  45.00", "60.00  45.00"), "all-reduce among 2 ranks or more"),
    (without("Rank 1", printed()).replace("30.00  45.00", "45.00  45.00"), "all-reduce among 3 ranks or more"),
    ("$ ./all_reduce_perf\n# Collective test starting: sendrecv_perf\n" + printed(), "from sendrecv_perf"),
    ("$ srun reduce_scatter_perf_mpi -b 8\n" + printed(), "from reduce_scatter_perf"),
    (without("Rank|Avg", printed()) + printed(), "several runs"),
    (printed() + without("Rank|Avg|busbw", printed()), "several runs"),
    (
        without("float|Avg", printed()) + "0fa2: Test NCCL failure common.cu:9 'internal error'",
        "stopped with.*internal error",
    ),
]


@pytest.mark.parametrize(("text", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_output_that_is_not_understood_is_refused_with_its_cause(text, cause):
    with pytest.raises(BadInput, match=f"^nccl_output: .*{cause}"):
        read_all_reduce(text)


@pytest.mark.parametrize(
    "rewritten",
    [
        lambda text: re.sub(r"(?m)^", "[1,0]<stdout>:", text),
        lambda text: re.sub(r"(?m)^", "2030-01-02T03:04:05Z  0: ", text),
        lambda text: text.replace("\n", "\ngpu-01:77:80 [2] NCCL INFO Channel 00/0 : 2[2] -> 3[3] via P2P/IPC\r\n"),
        lambda text: re.sub(r" +", "\t", text).replace("#", ""),
        lambda text: (
            re.sub(r"Group +0 | +root| +-1(?= )", "", text).replace("#wrong", "error").replace("      0", "  2e-07")
        ),
        lambda text: text.replace("      0", "    N/A"),
    ],
    ids=["mpirun", "srun", "debug", "pasted", "old", "unchecked"],
)
def test_a_run_reads_the_same_however_it_was_logged(rewritten, all_reduce):
    run = read_all_reduce(rewritten(all_reduce(372)))
    assert replace(run, largest_error=0) == read_all_reduce(all_reduce(372))
    assert (run.nodes, run.ranks_per_node, run.sizes[-1].bus_gbytes_per_s) == (4, 8, 372)


@pytest.mark.parametrize(
    ("rewritten", "cause"),
    [
        (lambda text: text + text, "several runs"),
        (lambda text: "# Collective test starting: all_gather_perf\n" + text, "from all_gather_perf"),
        (lambda text: text.replace("sum", "none"), "another collective"),
        (lambda text: text.replace("192.00", "384.00"), "not those of an all-reduce"),
        (lambda text: text.partition("#       size")[0], "no row of results"),
    ],
)
def test_other_output_is_refused_with_its_cause(rewritten, cause, all_reduce):
    with pytest.raises(BadInput, match=f"^nccl_output: .*{cause}"):
        read_all_reduce(rewritten(all_reduce(372)))
