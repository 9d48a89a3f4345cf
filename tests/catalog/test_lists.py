"""Filters and words in the lists of parts and hosts."""

import json

import pytest

from fabrickb.kb.browse.browser import Browser
from fabrickb.kb.browse.filters import HostFilter, PartFilter


@pytest.fixture(scope="module")
def browser(snapshot):
    return Browser(snapshot)


@pytest.fixture
def parts(browser):
    return lambda **wanted: {part.id for part in browser.parts(PartFilter(limit=1000, **wanted)).items}


@pytest.fixture
def hosts(browser):
    return lambda **wanted: {host.id for host in browser.hosts(HostFilter(limit=1000, **wanted)).items}


@pytest.mark.parametrize(
    ("words", "same_as"),
    [
        ("Mellanox", {"maker": "NVIDIA"}),
        ("SMF", {"fiber": "smf"}),
        ("single mode", {"fiber": "smf"}),
        ("multi-mode", {"fiber": "mmf"}),
        ("IB", {"protocol": "infiniband"}),
        ("MLNX MMF optical module", {"maker": "NVIDIA", "fiber": "mmf", "kind": "transceiver"}),
        ("passive copper", {"kind": "dac"}),
    ],
)
def test_any_name_of_a_concept_finds_its_parts(words, same_as, parts):
    assert parts(q=words) == parts(**same_as) != set()


def test_every_number_of_a_record_finds_it(snapshot, parts, hosts):
    several = [part for part in snapshot.catalog.parts.values() if part.order_numbers[1:] or part.rebadges]
    for part in several[::5]:
        for number in (*part.order_numbers, *part.aliases, *(n for sold in part.rebadges for n in sold.numbers)):
            assert part.id in parts(q=number.lower())
    assert "QM9700" in hosts(q="MQM9700-NS2R") & hosts(q="mqm97") & hosts(q="Mellanox IB switch")
    assert hosts(q="CX7") >= hosts(family="ConnectX-7") != set()
    assert {"MMA4Z00-NS", "MMA4Z00-NS-T"} <= parts(q="MMA4Z00")
    assert parts(q="Mellanox garden") == set()


def test_an_imported_item_number_finds_its_part(client):
    client.post("/v1/imports", files={"file": ("items.csv", b"alias,part\nIT-700123,MMA4Z00-NS\n")}).raise_for_status()
    for words in ("IT-700123", "7001"):
        assert "MMA4Z00-NS" in [part["id"] for part in client.get("/v1/parts", params={"q": words}).json()["items"]]


@pytest.mark.parametrize("protocol", ["infiniband", "ethernet"])
def test_a_fiber_carries_any_protocol(protocol, parts):
    assert parts(kind="fiber", protocol=protocol) == parts(kind="fiber") != set()


def test_the_route_and_the_command_filter_by_host_and_fiber_together(client, run):
    listed = client.get("/v1/parts?host=QM9700&fiber=smf").json()
    assert listed == client.get("/v1/hosts/QM9700/parts?fiber=smf").json()
    assert {part["fiber"] for part in listed["items"]} == {"smf"}
    assert json.loads(run("parts", "-w", "host=QM9700", "-w", "fiber=smf", "--json").stdout) == listed
    assert client.get("/v1/hosts?part=MMA4Z00-NS&kind=switch").json() == client.get("/v1/parts/MMA4Z00-NS/hosts?kind=switch").json()  # fmt: skip
    assert "Did you mean QM9700" in client.get("/v1/parts?host=QM970").json()["detail"]
