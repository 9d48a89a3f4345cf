"""How lab results and lists bear on verdicts and reviews."""

import pytest

from fabrickb.ingest.purchasing.reviewer import review_file
from fabrickb.kb.purchasing.buyer_file import ReviewOptions

HEAD = "part,host,result,protocol,firmware,maker\n"
CX7 = "MCX75310AAS-NEAT"


@pytest.fixture
def review(knowledge):
    return lambda text: review_file(knowledge, "file.csv", text.encode(), ReviewOptions({}, {}, None))


def test_a_pass_holds_for_its_host_protocol_and_firmware_alone(load, check):
    load(HEAD + f"EX-400,NVIDIA {CX7},passed,ethernet,28.39.1002,\n")
    assert check("EX-400", CX7, "ethernet", firmware="28.39.1002").verdict == "compatible"
    others = [(CX7, "infiniband", None), (CX7, "ethernet", "28.40.1000"), ("SN5600", None, None)]
    assert {check("EX-400", host, protocol, firmware=firmware).verdict for host, protocol, firmware in others} == {
        "unknown"
    }


@pytest.mark.parametrize(
    ("part", "host"), [("MMA4Z00-NS", CX7), ("MMA4Z00-NS400", "QM9700"), ("MMA4Z00-NS-T", "QM9700")]
)
def test_a_pass_overrides_no_failure(load, check, part, host):
    load(HEAD + f"{part},{host},passed,infiniband,,\n")
    result = check(part, host, "infiniband")
    assert result.verdict == "incompatible"
    assert any("overrides no failure" in each.message for each in result.findings)


def test_a_copy_and_its_original_do_not_share_a_pass_or_a_ban(load, check):
    load(HEAD + "MMA4Z00-NS,QM9700,passed,,,\n")
    assert check("FS MMA4Z00-NS", "QM9700").verdict == "unknown"
    load(HEAD + "MMA4Z00-NS,,banned,,,FS\n", "bans.csv")
    assert [check(name, "QM9700").verdict for name in ("FS MMA4Z00-NS", "MMA4Z00-NS")] == ["incompatible", "compatible"]


def test_a_ban_holds_under_every_name_and_for_every_length(load, check):
    load(HEAD + "980-9I510-00NS00,,never buy,,,Mellanox Technologies\nMFP7E10,,banned,,,\n")
    assert check("MMA4Z00-NS", "QM9700").verdict == "incompatible"
    assert check("MMA4Z00-NS400", CX7, "infiniband", fiber="MFP7E10-N030").verdict == "incompatible"


def test_a_banned_part_is_never_offered(load, check):
    assert check("MMA4Z00-NS", CX7, "infiniband").alternatives[0].part == "MMA4Z00-NS400"
    load(HEAD + "MMA4Z00-NS400,,banned,,,\n")
    assert "MMA4Z00-NS400" not in [each.part for each in check("MMA4Z00-NS", CX7, "infiniband").alternatives]


@pytest.mark.parametrize("text", ["FS EX-900", "Contoso EX-900", "EX-900 compatible", "EX-900 T", "EX-900 by FS"])
def test_words_that_may_mean_another_part_take_away_a_pass_and_keep_a_ban(load, check, text):
    load(HEAD + "EX-900,QM9700,passed,,,\nEX-900,SN5600,banned,,,\n")
    assert check("EX-900 800G OSFP transceiver", "QM9700").verdict == "compatible"
    assert [check(text, host).verdict for host in ("QM9700", "SN5600")] == ["unknown", "incompatible"]
    assert check("EX-900, Ethernet only", "QM9700").verdict == "incompatible"


def test_a_pass_of_an_unknown_plug_names_no_ports(load, check):
    load(HEAD + "EX-900,SN3420,passed,,,\n")
    assert (check("EX-900", "SN3420").verdict, check("EX-900", "SN3420").judged.ports) == ("compatible", None)
    assert check("EX-900", "SN3420", port="50").verdict == "unknown"


def test_a_fibers_failure_counts_at_either_end(load, check):
    load(HEAD + f"MFP7E10-N030,{CX7},failed,,,\n")
    link = {"far_module": "MMA4Z00-NS400", "far_host": CX7}
    verdicts = [check("MMA4Z00-NS", "QM9700", fiber=each, **link).verdict for each in ("MFP7E10-N030", "MFP7E10-N020")]
    assert verdicts == ["incompatible", "compatible"]


def test_an_approval_is_no_test(load, check):
    load(HEAD + "EX-400,,approved,,,\nMMA4Z00-NS-T,,approved,,,\n")
    assert [check(part, "QM9700").verdict for part in ("EX-400", "MMA4Z00-NS-T")] == ["unknown", "incompatible"]


def test_a_quote_is_reviewed_by_item_number_and_against_the_lists(load, review):
    quote = "Part Number,Description,Qty\nMQM9700-NS2F,Switch,2\n100234,,4\nMFP7E10-N030,,4\n"
    assert review(quote).verdict == "incomplete"
    load("item number,part number,description\n100234,MMA4Z00-NS,800G OSFP transceiver\n", "items.csv")
    assert review(quote).verdict == "approve"
    load(HEAD + "MFP7E10-N030,,banned,,,\n", "bans.csv")
    errors = [each for each in review(quote).findings if each.severity == "error"]
    assert [(each.row, each.sources[0].source) for each in errors] == [(4, "bans.csv")]


def test_a_banned_number_that_the_catalog_lacks_rejects_a_quote(load, review):
    load(HEAD + "EX-666-SR4,,banned,,,\n")
    assert review("Part Number,Description,Qty\nMQM9700-NS2F,Switch,2\nEX-666-SR4,,4\n").verdict == "reject"


def test_a_schedule_shows_a_lab_result(load, review):
    schedule = f"A model,A port,A module,B model,B port,B module,Fiber\nQM9700,1,MMA4Z00-NS,{CX7},1,MMA4Z00-NS400,MFP7E10-N030\n"
    assert review(schedule).verdict == "approve"
    load(HEAD + f"MMA4Z00-NS400,{CX7},failed,,,\n", "lab.csv")
    (error,) = (each for each in review(schedule).findings if each.severity == "error")
    assert "failed your own test" in error.message


def test_a_later_pass_at_a_lower_rate_does_not_answer_a_failure(load, check):
    load("part,host,result,date,rate\nEX-1,QM9700,passed,2025-05-01,NDR200\nEX-1,QM9700,failed,2025-01-01,NDR\n")
    verdicts = [check("EX-1", "QM9700", rate_gbps=gbps).verdict for gbps in (None, 400, 200)]
    assert verdicts == ["incompatible", "incompatible", "compatible"]


def test_an_infiniband_rate_names_the_protocol_of_a_test(load, errors, check):
    assert errors(f"part,host,result,rate,protocol\nEX-1,{CX7},passed,NDR,ethernet\n")[0].column == "rate"
    load(f"part,host,result,rate\nEX-1,{CX7},passed,NDR\n")
    assert [check("EX-1", CX7, each).verdict for each in ("infiniband", "ethernet")] == ["compatible", "unknown"]


@pytest.mark.parametrize("cell", ["MCP7Y00-*", "MMA4Z00-NS (old)", "MMA4Z00-NS, MMS4X00-NM", "MMA4Z00-NS / MMS4X00-NM"])
def test_a_ban_that_would_match_nothing_is_refused(errors, cell):
    assert "not one part number" in errors(f'part,result\n"{cell}",banned\n')[0].message


def test_a_supplier_is_not_passed_over_since_it_may_mean_a_copy(errors):
    assert errors("part,Supplier,host,result\nMMA4Z00-NS,FS,QM9700,passed\n")[0].column == "Supplier"


@pytest.mark.parametrize(("column", "value"), [("protocols", "InfiniBand"), ("heat_sink", "flat")])
def test_a_cell_that_contradicts_the_description_is_refused(errors, column, value):
    text = f"part,description,{column}\nEX-8,800G OSFP finned 2xSR4 Ethernet only transceiver,{value}\n"
    assert column in [each.column for each in errors(text)]


def test_a_result_in_one_host_reaches_a_quote_that_has_that_host(load, review):
    quote = f"Part Number,Qty\nMQM9700-NS2F,1\n{CX7},8\nMMA4Z00-NS,4\nMMA4Z00-NS400,8\nMFP7E10-N030,8\n"
    load("part,host,result\nMMA4Z00-NS,QM9790,banned\n")
    assert review(quote).verdict == "approve"
    load("part,host,result\nMMA4Z00-NS,QM9700,banned\n", replace=True)
    assert [found.severity for found in review(quote).findings if "banned" in found.message] == ["error"]
    load(f"part,host,protocol,result\nMMA4Z00-NS400,{CX7},infiniband,failed\n", replace=True)
    assert any("failed your own test" in found.message for found in review(quote).findings)
