"""A list's filters reach its verdicts and their links, and its words find records by their own speeds."""

import pytest


@pytest.fixture
def items(client):
    return lambda path, /, **query: client.get(path, params={"limit": 1000, **query}).json()["items"]


@pytest.mark.parametrize(
    ("host", "terms"),
    [
        ("MCX75310AAS-HEAT", {"rate": "NDR"}),
        ("MCX75310AAS-HEAT", {"rate_gbps": 400}),
        ("MCX75310AAS-HEAT", {"min_rate_gbps": 400}),
        ("SB7800", {"rate": "HDR"}),
        ("MCX653106A-ECAT", {"rate": "HDR"}),
        ("SN2700", {"rate": "400GbE"}),
        ("QM9700", {"fiber": "OM3", "min_reach_m": 50}),
    ],
)
def test_nothing_is_approved_on_terms_that_cannot_be_met(items, host, terms):
    assert items("/v1/parts", host=host)
    assert items("/v1/parts", host=host, **terms) == items(f"/v1/hosts/{host}/parts", **terms) == []


def test_a_host_is_not_listed_at_a_rate_that_the_part_lacks(items):
    assert items("/v1/hosts", part="MMA1T00-HS", rate="HDR")
    assert items("/v1/hosts", part="MMA1T00-HS", rate="NDR") == []
    assert items("/v1/parts/MCP7Y60-H001/hosts", rate="NDR") == []  # its two HDR links are not one NDR link


@pytest.mark.parametrize(
    ("path", "kept"),
    [
        ("/parts?host=MCX75310AAS-HEAT&rate=NDR200&limit=3", "protocol=infiniband&rate_gbps=200"),
        ("/parts?host=QM9700&fiber=OM4&min_reach_m=40", "fiber=OM4&length_m=40"),
        ("/parts?host=QM9700&min_length_m=2&limit=3", "length_m=2"),
        ("/hosts?part=MMA4Z00-NS400&rate=400G&limit=3", "rate_gbps=400"),
        ("/hosts/SN2700?rate=100GbE&limit=3", "protocol=ethernet&rate_gbps=100"),
        ("/hosts/MCX75310AAS-HEAT?rate=NDR&verdict=incompatible&limit=3", "rate_gbps=400"),
        ("/parts/MMA4Z00-NS?rate=NDR200&limit=3", "protocol=infiniband&rate_gbps=200"),
    ],
)
def test_a_row_links_to_the_check_that_gave_its_verdict(get, client, path, kept):
    links = get(path).texts("//tbody//a[starts-with(@href, '/check')]/@href")
    route, _, query = path.partition("?")
    listing = {"/hosts/": "/parts", "/parts/": "/hosts"}.get(route[:7], "")
    rows = client.get(f"/v1{route}{listing}?{query}").json()["items"]
    assert rows
    for link, row in zip(links, rows, strict=True):
        assert kept in link
        assert client.get(f"/v1{link}").json()["verdict"] == row["verdict"]


def test_a_rate_below_the_modules_own_is_named(get, items):
    row = items("/v1/parts", host="MCX75310AAS-HEAT", q="MMA4Z00-NS400")[0]
    assert (row["rate_gbps"], row["reduced_rate_gbps"]) == (400, 200)
    assert "InfiniBand and Ethernet at 200 Gb/s" in row["reason"]
    assert "at 200 Gb/s" in get("/parts?host=MCX75310AAS-HEAT&q=MMA4Z00-NS400").texts("//td[@data-label='Verdict']")[0]
    assert items("/v1/parts", host="MCX75310AAS-NEAT", q="MMA4Z00-NS400")[0]["reduced_rate_gbps"] is None


def test_a_rate_may_be_a_speed(items):
    by_name = items("/v1/parts", host="QM9700", rate="NDR")
    assert by_name
    assert items("/v1/parts", host="QM9700", rate="400") == items("/v1/parts", host="QM9700", rate="400G") == by_name


@pytest.mark.parametrize("query", ["rate=brisk", "fiber=wool", "host=ConnectX-7&rate=NDR&protocol=ethernet"])
def test_terms_that_mean_nothing_are_refused(get, client, query):
    assert get(f"/parts?{query}").status == client.get(f"/v1/parts?{query}").status_code == 422


@pytest.mark.parametrize(("words", "gbps"), [("100G LR4", 100), ("25G SR", 25), ("100G NVIDIA AOC 30m", 100)])
def test_a_speed_in_a_search_is_not_that_of_a_lane(items, words, gbps):
    assert {part["rate_gbps"] for part in items("/v1/parts", q=words)} == {gbps}


@pytest.mark.parametrize("words", ["800G 2xFR4", "800G 2FR4", "2x400G FR4", "400G FR4", "800G FR4", "8x100G FR4"])
def test_a_twin_port_module_is_found_by_either_speed(items, words):
    assert "MMS4X50-NM" in [part["id"] for part in items("/v1/parts", q=words)]


@pytest.mark.parametrize("path", ["/check?module=MMA4Z00-NS&", "/parts?"])
def test_a_pages_parameter_takes_one_value(client, path):
    refused = client.get(f"{path}host=SN2700&host=QM9700")
    assert (refused.status_code, "host is given twice" in refused.text) == (422, True)
    assert client.get(f"{path}host=QM9700&host=QM9700").status_code == 200


def test_lists_and_trackers_may_be_repeated(get):
    assert get("/matrix?host=QM9700&host=SN2700&part=MMA4Z00-NS&utm_source=a&utm_source=b").status == 200


def test_a_program_may_still_override_a_value_by_repeating_it(client, run):
    assert client.get("/v1/check?module=MMA4Z00-NS&host=SN2700&host=QM9700").json()["judged"]["host"] == "QM9700"
    assert run("check", "MMA4Z00-NS", "QM9700", "--protocol", "ethernet", "--protocol=infiniband").returncode == 0


def test_the_ways_on_from_a_check_keep_its_terms(get):
    page = get("/check?module=MMA4Z00-NS400&host=QM9700&protocol=infiniband&fiber=OM4&length_m=40&rate_gbps=400")
    assert page.link("Parts that fit") == "/parts?host=QM9700&protocol=infiniband&rate=400&fiber=OM4&min_reach_m=40"
    assert page.link("Hosts that take") == "/hosts?part=MMA4Z00-NS400&protocol=infiniband&rate=400"
    assert "MMA4Z00-NS" in get(page.link("Parts that fit")).text


@pytest.mark.parametrize(("host", "end", "other"), [("SN2700", "QSFP56", "OSFP"), ("QM9700", "OSFP", "QSFP56")])
def test_a_cable_is_drawn_with_the_end_that_is_plugged_in(get, host, end, other):
    (cable,) = get("/check", module="MCP7Y60-H001", host=host).of("cable")
    assert (end in cable, other in cable) == (True, False)


def test_a_concept_is_not_its_own_neighbour(get):
    links = get("/concepts/osfp").texts("//svg//a/@href")
    assert links
    assert "/concepts/osfp" not in links


def test_a_download_without_its_query_says_where_to_get_one(get):
    page = get("/query/result.csv")
    assert (page.status, "Run a SELECT query" in page.text) == (422, True)


@pytest.mark.parametrize(("speed", "told_to_switch"), [("IB-HDR", False), ("200G", True)])
def test_a_port_that_runs_infiniband_is_not_told_to(client, speed, told_to_switch):
    text = f"Operational Info\nSpeed : {speed}\n\nModule Info\nIdentifier : QSFP28\nVendor Part Number : MMA1T00-HS\n"
    (module,) = client.post("/v1/identify", json={"text": text}).json()["modules"]
    assert ("in InfiniBand mode" in module["infiniband_command"]) == told_to_switch
