"""A ban or a failure holds however the part is named."""

import pytest

from fabrickb.ingest.imports.importer import remove_import

LENGTHS = "part,host,result\nMCP4Y10-N002,,banned\nMFP7E10-N020,,banned\nMFS1S00-H005V,QM8700,failed\n"


def part(maker):
    return f"part,maker,kind,form_factor,rates,max_power_w\nEX-200,{maker},transceiver,QSFP56,HDR,4.5\n"


def test_a_series_answers_for_the_length_that_its_run_points_at(load, check):
    load(LENGTHS)
    runs = {2: "incompatible", 1.8: "unknown", 1: "compatible", None: "conditional"}
    assert {run: check("MCP4Y10-Nxxx", "QM9700", far_host="QM9700", length_m=run).verdict for run in runs} == runs
    assert "MCP4Y10-N002 is on your banned list" in check("MCP4Y10-Nxxx", "QM9700").summary
    assert check("MCP4Y10-N02", "QM9700").verdict == "incompatible"
    assert check("MFS1S00-HxxxV", "QM8700", length_m=5).verdict == "incompatible"
    assert check("MFS1S00-HxxxV", "QM8790", length_m=5).verdict != "incompatible"
    link = {"far_module": "MMA4Z00-NS", "far_host": "QM9700", "fiber": "MFP7E10-Nxxx"}
    assert check("MMA4Z00-NS", "QM9700", **link, length_m=20).verdict == "incompatible"
    assert check("MMA4Z00-NS", "QM9700", **link, length_m=10).verdict == "compatible"


@pytest.mark.parametrize("history", ["deleted", "never imported", "banned with its rival"])
def test_a_ban_on_a_maker_and_a_number_needs_no_record(history, load, knowledge, check):
    load(part("Heron"), "heron.csv")
    if history != "never imported":
        load(part("Walrus"), "walrus.csv")
    load(f"part,maker,result\nEX-200,{'' if 'rival' in history else 'Walrus'},banned\n", "bans.csv")
    if history != "never imported":
        remove_import(knowledge, "walrus.csv")
    for name in ("Walrus EX-200", "WALRUS Inc. EX-200", "EX-200, Walrus transceiver"):
        assert "banned" in check(name, "QM8700").summary, name
    if "rival" not in history:
        for name in ("Heron EX-200", "Heron EX-200 for Walrus"):
            assert check(name, "QM8700").verdict != "incompatible", name


def test_a_ban_on_an_unknown_sellers_copy_spares_the_original(load, check):
    load("part,maker,result\nMMA1T00-HS,Walrus,banned\n")
    assert check("Walrus MMA1T00-HS", "QM8700").verdict == "incompatible"
    assert check("MMA1T00-HS", "QM8700").verdict != "incompatible"
