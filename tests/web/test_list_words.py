"""A length, a grade or a protocol among a list's words acts as its filter does, and rows say what their figures hold for."""

import pytest


@pytest.fixture
def items(client):
    return lambda path="/v1/parts", /, **query: client.get(path, params={"limit": 1000, **query}).json()["items"]


@pytest.mark.parametrize(
    ("words", "metres"),
    [("2m DAC", 2), ("100G 3 m dac", 3), ("1.5 m dac", 1.5), ("50 cm, dac", 0.5), ("10ft dac", 3), ("AOC 5 metres", 5)],
)
def test_a_length_finds_cables_of_that_length(items, words, metres):
    assert {part["length_m"] for part in items(q=words)} == {metres}


def test_a_length_finds_the_transceivers_that_reach_it(items):
    assert items(q="2 km", kind="transceiver") == items(min_reach_m=2000, kind="transceiver") != []
    assert items(q="up to 2 m", kind="dac") == items(max_length_m=2, kind="dac") != []
    assert items(q="5m", host="QM9700", kind="dac") == []


def test_a_length_inside_a_number_is_a_piece_of_it(items):
    assert {part["length_m"] for part in items(q="-CU3M")} == {3}


@pytest.mark.parametrize(
    ("words", "filters"),
    [
        ("OM3 50m", {"fiber": "OM3", "min_reach_m": 50}),
        ("om4, 80 m", {"fiber": "OM4", "min_reach_m": 80}),
        ("OS2", {"fiber": "OS2"}),
        ("ethernet", {"protocol": "ethernet"}),
        ("RoCE", {"protocol": "ethernet"}),
        ("IB", {"protocol": "infiniband"}),
    ],
)
@pytest.mark.parametrize("host", ["QM9700", "SN2700"])
def test_words_act_as_their_filters_do(items, host, words, filters):
    assert items(host=host, q=words, kind="transceiver") == items(host=host, kind="transceiver", **filters)


def test_an_optic_that_falls_short_on_the_grade_is_not_listed(items):
    assert "MMA1B00-C100D" in [part["id"] for part in items(host="SN2700", q="100G SR4 OM3 70m")]
    assert "MMA1B00-C100D" not in [part["id"] for part in items(host="SN2700", q="100G SR4 OM3 71m", fiber="mmf")]
    assert items(host="QM9700", q="ethernet") == items("/v1/hosts", part="MMA4Z00-NS-T", q="IB") == []


@pytest.mark.parametrize(
    ("path", "kept"),
    [
        ("/parts?host=QM9700&q=OM4+40m+SR4", "fiber=OM4&length_m=40"),
        ("/parts?host=SN2700&q=10ft+dac&limit=3", "length_m=3"),
        ("/parts?host=MCX653106A-ECAT&q=100GbE&limit=3", "protocol=ethernet"),
        ("/hosts?part=MMA4Z00-NS400&q=infiniband&limit=3", "protocol=infiniband"),
    ],
)
def test_words_reach_the_check_behind_a_row(get, client, path, kept):
    links = get(path).texts("//tbody//a[starts-with(@href, '/check')]/@href")
    assert links
    for link, row in zip(links, client.get(f"/v1{path}").json()["items"], strict=True):
        assert link.endswith(kept)
        assert client.get(f"/v1{link}").json()["verdict"] == row["verdict"]


def test_words_that_contradict_a_filter_are_not_refused(client):
    assert client.get("/v1/parts?host=QM9700&rate=NDR&q=ethernet").status_code == 200


@pytest.mark.parametrize(("query", "reach"), [("", "50 on OM4"), ("&fiber=OM3", "30 on OM3"), ("+OM3", "30 on OM3")])
def test_a_reach_names_its_grade(get, query, reach):
    assert get(f"/parts?q=MMA4Z00-NS400{query}").texts("//td[@data-label='Reach (m)']")[0] == reach


def test_the_command_names_the_grade_of_a_reach(run):
    assert "OM3" in run("parts", "-w", "q=MMA4Z00-NS400", "-w", "fiber=OM3").stdout


def test_the_matrix_names_a_reduced_rate(get):
    page = get("/matrix?part=MMA4Z00-NS400&host=MCX75310AAS-HEAT&host=MCX75310AAS-NEAT&host=SN2700")
    assert page.texts("//tbody//td") == ["Compatible at 200 Gb/s", "Compatible", "Incompatible"]


@pytest.mark.parametrize(
    ("part", "query", "runs_at"),
    [
        ("MCP7Y10-N003", {"host": "BlueField-3"}, "100 to 400 Gb/s, depending on the model and protocol"),
        ("MCP7Y10-N003", {"host": "BlueField-3", "protocol": "ethernet"}, "100 to 400 Gb/s, depending on the model"),
        ("MCP7Y10-N003", {"host": "BlueField-3", "protocol": "infiniband"}, None),
        ("MMA4Z00-NS400", {"host": "ConnectX-7"}, "200 to 400 Gb/s, depending on the model"),
    ],
)
def test_a_family_is_listed_with_its_range_of_speeds(items, part, query, runs_at):
    assert items(q=part, **query)[0]["runs_at"] == runs_at


def test_a_familys_check_gives_the_range_under_each_protocol(client):
    summary = client.get("/v1/check?module=MCP7Y10-N003&host=BlueField-3").json()["summary"]
    assert "InfiniBand at 400 Gb/s and Ethernet at 100 to 400 Gb/s in BlueField-3, depending on the model." in summary
    assert "on Ethernet, 100 Gb/s in B3210" in summary


def test_one_word_of_a_cables_kind_finds_it(items):
    assert items(q="passive") == items(kind="dac")
    assert {part["kind"] for part in items(q="active")} == {"acc", "aec", "aoc"}
    assert items(q="dac") == items(kind="dac")


@pytest.mark.parametrize(("words", "cages"), [("dual port 100G", 2), ("single-port 400G", 1), ("2 ports IB", 2)])
def test_a_count_of_ports_finds_hosts(items, words, cages):
    assert {host["cages"] for host in items("/v1/hosts", q=words)} == {cages}


def test_an_empty_list_by_length_offers_the_list_by_reach(get):
    link = get("/parts?host=SN5600&fiber=smf&length_m=100").link("list those that reach 100 m")
    assert link == "/parts?host=SN5600&fiber=smf&min_reach_m=100"


def test_a_name_in_the_wrong_list_is_offered_the_other(get):
    assert get("/parts?host=MMA4Z00-NS").link("list the hosts") == "/hosts?part=MMA4Z00-NS"
    assert (
        get("/hosts?part=QM9700&protocol=infiniband").link("list the parts") == "/parts?host=QM9700&protocol=infiniband"
    )


def test_a_summary_says_that_its_offer_is_withdrawn(client):
    summary = client.get("/v1/check?module=MMA1B00-C100D&host=QM8700").json()["summary"]
    assert summary.endswith("Use MMA1T00-HS instead. MMA1T00-HS is reported to be withdrawn: confirm stock.")
    assert "withdrawn" not in client.get("/v1/check?module=MMA4Z00-NS-T&host=QM9700").json()["summary"]


@pytest.mark.parametrize(("number", "held"), [("MCP7Y00-N005", "MCP7Y00-N003"), ("MFP7E10-N004", "MFP7E10-N005")])
def test_a_length_that_the_catalog_lacks_is_said_to_be_one(get, number, held):
    text = get("/ask", q=number).text
    assert "the catalog does not hold that length" in text
    assert held in text


def test_cards_are_found_as_adapters(items):
    assert {host["kind"] for host in items("/v1/hosts", q="QSFP112 adapter")} == {"nic", "dpu"}


def test_a_parts_record_shows_its_ban(client, get):
    client.post("/v1/imports", files={"file": ("bans.csv", b"part,result\nMFP7E10-N030,banned\n")}).raise_for_status()
    assert "MFP7E10-N030: banned" in get("/parts/MFP7E10-N030").text
    (ban,) = client.get("/v1/parts/MFP7E10-Nxxx").json()["ruled_out"]
    assert ("MFP7E10-N030: banned" in ban, "bans.csv" in ban) == (True, True)
    assert client.get("/v1/parts/MFP7E10-N010").json()["ruled_out"] == []
