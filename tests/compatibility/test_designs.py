"""Parts that are judged as one must have the verdicts that each has alone."""

import csv
import json
import random

import pytest

from fabrickb.ingest.imports.importer import import_file
from fabrickb.kb.browse.filters import FittingPartFilter
from fabrickb.kb.compatibility.engine.designs import port_case
from fabrickb.kb.compatibility.results import VERDICTS, CheckRequest
from fabrickb.kb.imports.model import ImportOptions
from fabrickb.kb.text.resolve import resolve_host

SHAPES = ["transceiver,QSFP-DD,8,50,400GBASE-DR4,", "transceiver,QSFP28,4,25,100GBASE-SR4,", "transceiver,SFP28,1,25,,"]
SHAPES += ["dac,QSFP56,4,50,,2", "aoc,QSFP-DD,8,50,,3", "aoc,QSFP-DD,8,50,,100"]
DETAILS = [
    ["NVIDIA", "Example"],
    ["", "NVIDIA"],
    ["", "0.5", "3.5", "5", "12", "20"],
    ["", "maker"],
    ["", "", "Airflow"],
]


def varied_parts(count):
    chance = random.Random(1)
    lines = [
        "part,protocols,url,kind,form_factor,lanes,lane_gbps,optical_standard,length_m,"
        "maker,coded_for,max_power_w,evidence,condition"
    ]
    for number in range(count):
        cells = ",".join(map(chance.choice, [SHAPES, *DETAILS]))
        lines.append(f"EX-{number},ethernet,https://example.com/{number},{cells}")
    return lines


def judged_as_alone(snapshot, name, protocol):
    """Asserts it of every part, and gives the number of judgements that were saved."""
    host, checker, seen, groups = resolve_host(snapshot.catalog, name), snapshot.checker, [], 0
    for parts, shared in checker.designs.in_host(host, protocol):
        seen += parts
        groups += 1
        for part in parts[1:]:
            alone = checker.judge(port_case(part, host, protocol))
            assert (alone.severity, alone.near.support) == (shared.severity, shared.near.support), (part.model, name)
    modules = [part.id for part in snapshot.catalog.parts.values() if part.kind not in ("fiber", "adapter")]
    assert sorted(part.id for part in seen) == sorted(modules)
    return len(seen) - groups


@pytest.mark.parametrize("protocol", [None, "ethernet", "infiniband"])
def test_built_in_parts_of_one_design_share_their_verdict(snapshot, protocol):
    hosts = random.Random(str(protocol)).sample(sorted(host.model for host in snapshot.catalog.hosts.values()), 2)
    for name in (*hosts, "DGX H100"):
        assert judged_as_alone(snapshot, name, protocol) > 100


def test_imported_parts_are_listed_with_the_totals_and_order_of_single_checks(knowledge):
    results = [{"part": f"EX-{at}", "result": ("banned", "passed")[at % 2], "host": "SN4700"} for at in range(30)]
    parts = [{name: cell for name, cell in row.items() if cell} for row in csv.DictReader(varied_parts(200))]
    import_file(knowledge, "own.yaml", json.dumps({"parts": parts, "results": results}).encode(), ImportOptions())
    snapshot = knowledge.snapshot
    for name in ("SN4700", "400G QSFP-DD Ethernet switch"):
        assert judged_as_alone(snapshot, name, None) > 100

    passing = []
    for id, part in snapshot.catalog.parts.items():
        result = snapshot.checker.check(CheckRequest(snapshot.catalog.name_of(part), "SN4700"), alternatives=False)
        if result.verdict in ("compatible", "conditional") and part.kind != "adapter":
            passing.append((VERDICTS.index(result.verdict), result.support != "listed", id))
    page = knowledge.browser.parts_for("SN4700", FittingPartFilter(limit=50, offset=30))
    assert page.total == len(passing)
    assert [item.id for item in page.items] == [id for _, _, id in sorted(passing)[30:80]]


def test_a_series_with_a_banned_length_is_listed_as_a_single_check_judges_it(knowledge):
    import_file(knowledge, "bans.csv", b"part,result\nMCP4Y10-N002,banned\nMCP7Y00-N002,banned\n", ImportOptions())
    assert judged_as_alone(knowledge.snapshot, "QM9700", None) > 100
