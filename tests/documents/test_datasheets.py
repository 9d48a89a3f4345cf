import pytest

from fabrickb.ingest.documents.reader import DocumentReader
from fabrickb.kb.settings import Settings

TITLE = "# WLR-400-X1 400G OSFP DR4 Transceiver\n\nA flat top module for 400G Ethernet.\n\n"
TABLE = "| Parameter | Value |\n|---|---|\n"


@pytest.fixture(scope="module")
def fields(snapshot):
    reader = DocumentReader(snapshot, Settings())

    def read(text, name="sheet.md"):
        (proposal,) = reader.read(name, text.encode()).proposals
        return {name: field.value for name, field in proposal.fields.items()}

    return read


@pytest.mark.parametrize(
    "mention",
    [
        "InfiniBand lead times are 26 weeks.",
        "It does not support InfiniBand.",
        "This module cannot be used in any of NVIDIA's current InfiniBand switches.",
        "InfiniBand support is planned.",
        "Unlike InfiniBand optics, it is cheap.",
        "For InfiniBand, order WLR-400-X2.",
        "For InfiniBand, ask our sales team.",
        "Walrus is a leading maker of InfiniBand and Ethernet optics.",
        "Our NDR switch supports InfiniBand.",
        f"{TABLE}| InfiniBand | No |",
        f"{TABLE}| InfiniBand | - |",
        f"{TABLE}| WLR-400-X2 | InfiniBand NDR |",
        "InfiniBand:\n\nNo",
        "## Related products\n\n- InfiniBand NDR",
        "## Not supported\n\n- InfiniBand NDR",
        "It is not for use with:\n\n- Fibre Channel\n- InfiniBand NDR",
    ],
)
def test_a_denied_or_unrelated_mention_gives_no_infiniband(fields, mention):
    assert fields(TITLE + mention)["protocols"] == "ethernet"


@pytest.mark.parametrize(
    "mention",
    [
        "It supports InfiniBand NDR and 400GbE.",
        "The WLR-400-X1 is designed for InfiniBand NDR networks.",
        "## Applications\n\n- InfiniBand NDR",
        "**Protocols:** InfiniBand NDR, 400GbE",
        f"{TABLE}| InfiniBand | Yes |",
    ],
)
def test_a_stated_protocol_is_proposed(fields, mention):
    assert fields(TITLE + mention)["protocols"] == "ethernet infiniband"


@pytest.mark.parametrize(
    ("lines", "name", "value"),
    [
        ("Reach: 500 m.\n\nFor distances up to 2 km, choose WLR-400-FR4.", "reach_m", 500),
        ("Reach: 500 m.\n\nOur long-haul line covers a distance of 40 km.", "reach_m", 500),
        ("Reach: 60 m on OM3 and 100 m on OM4.", "reach_m", 60),
        ("Minimum reach: 2 m.\n\nMaximum reach: 500 m.", "reach_m", 500),
        ("| Item | Min | Max |\n|---|---|---|\n| Reach (m) | 2 | 500 |", "reach_m", 500),
        ("| Item | Typ | Max |\n|---|---|---|\n| Power (W) | 8 | 10.5 |", "max_power_w", 10.5),
        ("| Item | Typ | Max | Unit |\n|---|---|---|---|\n| Power | 8 | 12 | W |", "max_power_w", 12),
        ("Power: 8 W typical.\n\nIt draws no more than 12 W.", "max_power_w", 12),
        ("Power consumption is less than 10 W.", "max_power_w", 10),
        ("Do not use multimode fiber. It takes single-mode fiber.", "fiber", "smf"),
        ("It links to finned top modules.\n\nHeat sink: flat top", "heat_sink", "flat"),
        ("Never mate it with UPC.\n\nConnector: MPO-12/APC", "polish", "apc"),
    ],
)
def test_a_field_is_the_modules_own_and_the_safer(fields, lines, name, value):
    assert str(fields(TITLE + lines)[name]).lower().removesuffix(".0") == str(value)


def test_a_title_below_a_cover_and_a_number_without_a_dash_are_read(fields):
    cover = "Walrus\n\nProduct datasheet\n\nRev 1.2\n\n"
    found = fields(
        f"{cover}400G OSFP DR4 Ethernet transceiver, an alternative to InfiniBand\n\nPart No. WLR400X", "a.txt"
    )
    assert (found["model"], found["protocols"]) == ("WLR400X", "ethernet")


def test_an_accepted_reach_holds_only_on_its_fiber_grade_or_a_better_one(client, add):
    add("a.md", "# WLR-400-S4 400G QSFP112 SR4 Ethernet transceiver\n\nReach: 100 m (OM4)\n\nConnector: MPO-12/APC")
    (proposal,) = client.get("/v1/proposals").json()["items"]
    client.post(f"/v1/proposals/{proposal['id']}/decision", json={"action": "accept", "by": "tester"})

    def verdict(grade):
        link = {"module": "WLR-400-S4", "far_module": "WLR-400-S4", "fiber": f"{grade} MPO-12/APC", "length_m": 90}
        return client.get("/v1/check", params=link).json()["verdict"]

    assert verdict("OM4") == "conditional"
    assert verdict("OM3") in ("unknown", "incompatible")


def test_a_terminals_colour_code_is_no_reach(fields):
    assert fields(f"\x1b[32m{TITLE}\x1b[0m{TABLE}| Reach | 500 m |")["reach_m"] == 500


def test_a_heading_pasted_with_a_hard_space_is_still_one(fields):
    assert fields(f"{TITLE}##\xa0Related products\n\n- InfiniBand NDR")["protocols"] == "ethernet"


def test_a_labelled_form_factor_outranks_the_titles(fields):
    assert fields(f"{TITLE}{TABLE}| Form factor | OSFP-XD |\n")["form_factor"] == "OSFP-XD"


def test_labelled_lines_with_no_full_stops_are_read_one_by_one(fields):
    lines = "Data rate: 400 Gb/s\nProtocols: InfiniBand NDR and Ethernet\nConnector: MPO-12\nMaximum power: 9 W\n"
    read = fields(f"# WLR-400-X1 400G OSFP DR4 Transceiver\n{lines}")
    assert (set(read["protocols"].split()), read["max_power_w"]) == ({"infiniband", "ethernet"}, 9)


@pytest.mark.parametrize("words", ["60-pin connector", "8-Channel design", "5-year warranty"])
def test_a_counted_word_is_no_part_number(snapshot, words):
    text = f"# 400G OSFP DR4 transceiver\n\nIt has a {words}.\n\n{TABLE}| Max power | 9 W |\n"
    read = DocumentReader(snapshot, Settings()).read("sheet.md", text.encode())
    assert (read.proposals, [claim.subject_label for claim in read.claims if claim.max == 9]) == ([], ["DR4"])
