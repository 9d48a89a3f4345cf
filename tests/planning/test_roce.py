import json
import re

import pytest

from fabrickb.ingest.planning.readiness import plan_roce
from fabrickb.ingest.planning.requests import read_request
from fabrickb.kb.base.errors import BadInput
from fabrickb.kb.planning.roce_request import RoceRequest

ADAPTER = {"pfc_priorities": [3], "roce_priority": 3, "trust": "dscp", "ecn": True, "mtu_bytes": 9000}
SWITCH = ADAPTER | {"ecn_min_kb": 600, "routing": "adaptive", "mtu_bytes": 9216}
BOTH = "NCCL INFO NET/IB : Using [0]mlx5_0:1/RoCE [1]mlx5_1:1/IB\nNCCL INFO Channel 00/0 : 7[7] -> 8[0] [send] "
YAML = "gpus: 512\nswitches:\n  - pfc: off\n    ecn: yes\n    ecn_min_kb: 1 MB\n    roce_dscp: 026\n"


@pytest.fixture
def judge(snapshot, all_reduce):
    """Judges a sound fabric, but for what is given."""

    def judge(switch=None, adapter=None, **more):
        sound = {"latency_p99_us": 2.1, "measured_under_load": True, "link_gbps": 400, "nccl_output": all_reduce(372)}
        devices = {"switches": [SWITCH | (switch or {})], "adapters": [ADAPTER | (adapter or {})]}
        return plan_roce(snapshot, RoceRequest(**sound | devices | more))

    return judge


def open_findings(plan):
    return {each.id: each.status for each in plan.findings if each.status != "pass"}


def test_a_sound_fabric_is_ready_and_one_sellers_thresholds_are_marked(judge):
    plan = judge()
    assert (plan.verdict, plan.bus_bandwidth_percent) == ("ready", 93)
    assert {each.check for each in plan.findings if each.one_seller and "one seller" in each.message} == {
        "ecn",
        "latency",
        "bus_bandwidth",
    }


def test_nothing_given_is_not_ready_to_be_called_ready(snapshot):
    plan = plan_roce(snapshot, RoceRequest())
    assert (plan.verdict, {each.status for each in plan.findings}) == ("incomplete", {"not_checked"})


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"switch": {"pfc": "global"}}, {"pfc-global": "fail", "match-differs": "fail"}),
        (
            {"switch": {"pfc_priorities": list(range(8))}, "adapter": {"pfc_priorities": list(range(8))}},
            {"pfc-global": "fail"},
        ),
        ({"switch": {"pfc_priorities": 4}, "adapter": {"pfc_priorities": "4"}}, {"pfc-misses": "fail"}),
        ({"switch": {"ecn_min_kb": "80KB"}}, {"ecn-web": "fail"}),
        ({"switch": {"ecn_min_kb": 150}}, {"ecn-outside": "warning"}),
        ({"switch": {"routing": "static"}}, {"routing-static": "fail"}),
        ({"switch": {"routing": "ECMP"}}, {"routing-static": "warning"}),
        ({"adapter": {"trust": "pcp"}}, {"match-differs": "fail"}),
        ({"switch": {"mtu_bytes": 1500}}, {"match-mtu": "fail"}),
        ({"latency_p99_us": None, "latency_average_us": 1.2}, {"tail-average": "fail", "not-given": "not_checked"}),
        ({"latency_p99_us": 2.5}, {"p99-over": "fail"}),
        ({"latency_p99_us": 4, "gpus": 4096}, {"p99-other-size": "warning", "bus-part-tested": "warning"}),
        ({"latency_p99_us": 4, "latency_target_us": 5}, {}),
        ({"measured_under_load": False}, {"tail-idle": "warning"}),
    ],
)
def test_each_mistake_is_flagged_and_nothing_else(changes, expected, judge):
    assert open_findings(judge(**changes)) == expected


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        ({"bus": 360}, {"bus-low": "fail"}),
        ({"bus": 200, "largest": 2**27}, {"bus-small": "warning"}),
        ({"bus": 372, "nodes": 1}, {"bus-one-node": "not_checked"}),
        ({"bus": 372, "nodes": 2}, {"bus-two-nodes": "warning"}),
        ({"bus": 470}, {"bus-impossible": "warning"}),
        ({"bus": 372, "wrong": 7}, {"bus-wrong": "fail"}),
        ({"bus": 47, "per_node": 1}, {}),
        ({"bus": 47, "groups": 8}, {}),
        ({"bus": 40, "groups": 8}, {"bus-low": "fail"}),
    ],
)
def test_bus_bandwidth_is_held_against_the_target_only_where_it_measures_the_fabric(run, expected, judge, all_reduce):
    assert open_findings(judge(nccl_output=all_reduce(**run))) == expected


def test_output_that_is_cut_abridged_or_broken_is_no_pass(judge, all_reduce):
    text = all_reduce(372)
    assert open_findings(judge(nccl_output=text.partition("# Out of")[0])) == {"bus-cut": "warning"}
    assert open_findings(judge(nccl_output=re.sub(r"#  Rank  [1-9].*\n", "", text), links_per_node=8)) == {
        "bus-no-nodes": "warning"
    }
    assert open_findings(judge(nccl_output=text.replace("-1", "-1 libibverbs: Warning\n", 1))) == {
        "bus-unread": "warning"
    }


def test_a_slow_run_fails_only_when_all_its_rows_were_read(judge, all_reduce):
    text = all_reduce(300)
    cut, broken = text.partition("  8589934592    ")[0], text.replace("300.00", "3~0.00")
    assert open_findings(judge(nccl_output=cut)) == {"bus-cut": "warning", "bus-partial": "warning"}
    assert open_findings(judge(nccl_output=broken)) == {"bus-unread": "warning", "bus-partial": "warning"}


@pytest.mark.parametrize(
    "data",
    [
        YAML.encode(),
        f"```yaml\n// site A\n{YAML.replace('off', 'ｏｆｆ')}nccl_output: ''\n```".encode(),
        YAML.replace("\n", "\r\n").encode("utf-16"),
        f"---\n# site A\n{YAML}latency_p99_us:\n---\n".replace("  ", "\xa0\xa0").encode("cp1252"),
        b"gpus: 512\nswitches:\n  - {<<: &usual {pfc: global, ecn: on}, pfc: false, ecn_min_kb: 1024, roce_dscp: 26}",
        json.dumps(
            {"gpus": 512, "switches": {"pfc": False, "ecn": True, "ecn_min_kb": 1024, "roce_dscp": 26}}, indent="\t"
        ).encode("utf-8-sig"),
        b"{'gpus': 512, 'switches': [{'pfc': 'off', 'ecn': True, 'ecn_min_kb': 1024, 'roce_dscp': 26},],}",
    ],
)
def test_a_request_reads_the_same_however_it_was_saved(data):
    expected = RoceRequest(gpus=512, switches=[{"pfc": "off", "ecn": True, "ecn_min_kb": 1024, "roce_dscp": 26}])
    assert RoceRequest(**read_request(data, "site.yaml")) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no fields"),
        ("gpus: 1\ngpus: 2", "gives 'gpus' twice"),
        ('{"gpus": 1, "gpus": 2}', "gives 'gpus' twice"),
        ("gpus: 1\n---\ngpus: 2", "several YAML documents"),
        ("switches:\n\tpfc: off", "at line 2.*not tabs"),
        ("[" * 100_000, "nest"),
        ("a: " + "[" * 20 + "]" * 20, "nested more deeply"),
        ("a: &a [*a]", "alias of itself"),
        ("a: &a [" + "x," * 999 + "]\nb: [" + "*a," * 999 + "]", "more than 200,000 values"),
    ],
    ids=lambda text: text[:20],
)
def test_a_request_that_cannot_be_read_gets_the_cause(text, cause):
    with pytest.raises(BadInput, match=f"^site.yaml .*{cause}"):
        read_request(text.encode(), "site.yaml")


@pytest.mark.parametrize("vague", [{"roce_priority": None}, {"pfc": "per_priority", "pfc_priorities": None}])
def test_pfc_does_not_pass_until_it_is_known_to_pause_the_roce_priority(judge, vague):
    plan = judge(vague, vague)
    assert (plan.verdict, plan.findings[0].check) == ("incomplete", "pfc")
    assert list(vague)[-1] in plan.findings[0].message


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("NCCL INFO Using network IB", {}),
        ("NCCL INFO NET/IB : No device found.\nNCCL INFO Using network IBext", {}),
        ("NCCL INFO NET/IB : Using [0]mlx5_0:1/RoCE [1]mlx5_1:1/IB [RO]; OOB eth0", {"bus-mixed": "not_checked"}),
        (BOTH + "via NET/IB/0/GDRDMA", {}),
        (BOTH + "via NET/IB/1/GDRDMA", {"bus-infiniband": "not_checked"}),
        (BOTH + "via NET/IB/0\nvia NET/IBext_v8/1", {"bus-mixed": "not_checked"}),
        ("NCCL INFO Using network Libfabric", {"bus-other-network": "not_checked"}),
        ("NCCL INFO NET/OFI Selected provider is cxi", {"bus-other-network": "not_checked"}),
        ("NCCL INFO Using network Walrus", {"bus-other-network": "not_checked"}),
        ("\nmlx5: gpu-03: got completion with error:", {"bus-warned": "warning"}),
        ("\nprterun noticed that process rank 3 exited on signal 9 (Killed).", {"bus-failure": "fail"}),
        ("\nsrun: error: gpu-02: tasks 16-23: Terminated", {"bus-failure": "fail"}),
        ("\npdsh: gpu-02: ssh exited with exit code 0", {}),
        ("NCCL INFO comm 0x5 rank 0 nRanks 32 nNodes 4 localRanks 8 localRank 0 MNNVL 0", {}),
        ("NCCL INFO Using network Socket", {"bus-sockets": "not_checked"}),
        ("NCCL INFO NET/IB : No device found.", {"bus-sockets": "not_checked"}),
        ("NCCL INFO Channel 00/0 : 7[7] -> 8[0] [send] via NET/Socket/0", {"bus-sockets": "not_checked"}),
        ("NCCL INFO NET/IB : Using [0]mlx5_0:1/IB [RO]; OOB eth0", {"bus-infiniband": "not_checked"}),
        (
            "NCCL INFO comm 0x5 rank 0 nRanks 32 nNodes 2 localRanks 16 localRank 0 MNNVL 1",
            {"bus-nvlink": "not_checked"},
        ),
        ("NCCL INFO comm 0x5 rank 0 nRanks 32 nNodes 1 localRanks 32 localRank 0", {"bus-one-node": "not_checked"}),
        ("p2p.cc:688 NCCL WARN NET/IB: Got completion from peer {a} with status=12", {"bus-warned": "warning"}),
        ("Test CUDA failure common.cu:9 'unknown error'", {"bus-failure": "fail"}),
        ("Test timeout (30s) common.cu:523", {"bus-failure": "fail"}),
    ],
)
def test_the_log_counts(line, expected, judge, all_reduce):
    assert open_findings(judge(nccl_output=f"{all_reduce(372)}gpu-00:7:7 [0] {line}\n")) == expected


def test_an_average_that_the_test_failed_fails(judge, all_reduce):
    assert open_findings(judge(nccl_output=all_reduce(372).replace("223.20", "223.20 FAILED"))) == {
        "bus-own-minimum": "fail"
    }


def sweep(speeds, largest=2**33, variation=None):
    """The table of a run among 32 ranks, whose sizes double up to the largest."""
    lines = []
    for place, bus in enumerate(speeds, 1):
        size = largest >> (len(speeds) - place)
        run = f" 900.0 {bus / 1.9375:.2f} {bus:.2f} 0" + (f" 1.0 2.0 2.0 {variation}" if variation else "")
        lines.append(f"{size} {size // 4} float sum -1{run}{run}\n")
    return "".join(lines)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (sweep([370, 380, 20]), {"bus-falls": "fail"}),
        (sweep([370, 20, 380]), {"bus-falls": "fail"}),
        (sweep([370, 380, 20], largest=2**28), {"bus-falls": "warning"}),
        (sweep([370, 380, 365]), {}),
        (sweep([90, 40, 200, 370, 375, 380, 380]), {}),
        (sweep([280, 9, 340, 360, 370, 375, 380]), {"bus-collapses": "warning"}),
        (sweep([280, 140, 150, 360, 370, 375, 380]), {"bus-collapses": "warning"}),
        (sweep([90, 92, 93, 380]), {"bus-lone-peak": "warning"}),
        (sweep([170, 180, 380], largest=2**29), {"bus-lone-peak": "warning"}),
        (sweep([60, 110, 190, 270, 330, 380]), {}),
        (sweep([250, 370, 380]) * 2, {}),
        (sweep([370, 380], variation=60.5), {"bus-jitter": "warning"}),
        (sweep([370, 380], variation=2.5), {}),
    ],
)
def test_a_good_peak_hides_no_fall_and_no_jitter(table, expected, judge):
    plan = judge(nccl_output=table + "# Avg bus bandwidth : 200\n", nodes=4, links_per_node=8)
    assert open_findings(plan) == expected


@pytest.mark.parametrize(
    ("bus", "ranks", "expected"),
    [
        (47, 1, {"bus-few-ranks": "not_checked"}),
        (190, 4, {"bus-few-ranks": "not_checked"}),
        (20, 1, {"bus-low": "fail"}),
    ],
)
def test_fewer_ranks_than_links_fail_only_if_slow_on_their_own(bus, ranks, expected, judge, all_reduce):
    assert open_findings(judge(nccl_output=all_reduce(bus, per_node=ranks), links_per_node=8)) == expected


def test_a_run_on_part_of_the_cluster_says_how_much(judge):
    assert "32 of the cluster's 256 GPUs (12.5%)" in judge(gpus=256).findings[0].message
    assert judge(gpus=32).verdict == "ready"


@pytest.mark.parametrize(
    ("columns", "cells", "expected"),
    [
        ("error", "2e-06", {}),
        ("error", "4e+00", {"bus-inexact": "warning"}),
        ("#wrong #bitdiff", "0 0", {}),
        ("#wrong #bitdiff", "0 7", {"bus-bits-differ": "warning"}),
    ],
)
def test_results_that_differ_are_reported(columns, cells, expected, judge):
    header = "# size count type redop root" + f" time algbw busbw {columns}" * 2
    row = f"{2**33} {2**31} float sum -1" + f" 900.0 192.00 372.00 {cells}" * 2
    plan = judge(nccl_output=f"{header}\n{row}\n# Avg bus bandwidth : 372\n", nodes=4, links_per_node=8)
    assert open_findings(plan) == expected
