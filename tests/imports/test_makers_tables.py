"""Makers' documents. Every table here is made up."""

import io
import json

import pytest
from openpyxl import Workbook
from openpyxl.styles import Font
from reportlab import platypus
from reportlab.lib.styles import getSampleStyleSheet

from fabrickb.ingest.imports.importer import remove_import
from fabrickb.kb.base.errors import BadInput
from fabrickb.kb.text.versions import meets_minimum

LIST = [
    ["Part No.", "Product description", "Supported platforms", "Min. software release"],
    ["ZX-400-DR4", "400GbE QSFP-DD DR4 transceiver, MPO-12 APC, SMF, 500 m, 9 W", "Z9432F-ON", "OS10 10.5.4"],
    ["ZX-400-CU2", "400GbE QSFP-DD passive copper cable, 2 m", "Z9432F-ON, Z9664F-ON", "OS10 10.5.0"],
    ["ZX-RAIL-01", "Mounting rails", "Z9432F-ON", ""],
]
PARTS = [
    ["Model", "Connector type", "Medium", "Distance (max.)", "Transmitter power (dBm)", "Power (max.; W)"],
    ["100-Gigabit Ethernet QSFP28 transceivers", "", "", "", "", ""],
    ["ZX28-100G-\nSR4 (Gen 2)", "MPO-12", "MMF OM3\nMMF OM4", "70 m\n100 m", "-8 to 2", "2.5"],
    ["ZX28-100G-XSR4", "MPO-12", "MMF OM3\nMMF OM4", "180 m\n320 m", "-8 to 2", "<3.5"],
    ["ZX28-100G-ZED", "duplex LC", "SMF", "40G: 10 km\n100G: 2 km", "-8 to 2", "see below"],
]


def as_csv(rows):
    return "\n".join(",".join(f'"{cell}"' for cell in row) for row in rows)


def as_html(*tables, heading="Optics"):
    rows = ["".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in table) for table in tables]
    body = "".join(f"<table>{table}</table>" for table in rows).replace("\n", "<br>")
    return f"<html><body><h2>{heading}</h2>{body}</body></html>"


def as_markdown(rows):
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


def as_xlsx(rows, change=lambda sheet: None):
    book, saved = Workbook(), io.BytesIO()
    for row in [["Optics guide"], [], *rows]:
        book.active.append(row)
    change(book.active)
    book.save(saved)
    return saved.getvalue()


def as_pdf(rows, caption="Supported optics", style=()):
    saved = io.BytesIO()
    table = platypus.Table(rows, style=[("GRID", (0, 0), (-1, -1), 0.5, "black"), *style])
    title = platypus.Paragraph(caption, getSampleStyleSheet()["Heading2"])
    platypus.SimpleDocTemplate(saved, pagesize=(1200, 600)).build([title, table])
    return saved.getvalue()


def listed(knowledge):
    """The imported listings, as pairs of a part and a host."""
    catalog = knowledge.snapshot.catalog
    own = [found for found in catalog.statements.all if found.says == "listed" and found.sources[0].public_url is None]
    own = [found for found in own if found.sources[0].rank == "own"]
    return {(catalog.parts[found.parts[0]].model, found.hosts[0]) for found in own}


def part(knowledge, name):
    (found,) = knowledge.snapshot.catalog.part_names.get(name)
    return found


def warned(report):
    return "\n".join(map(str, report.warnings))


@pytest.mark.parametrize(
    ("name", "write"),
    [("a.csv", as_csv), ("a.html", as_html), ("a.md", as_markdown), ("a.xlsx", as_xlsx), ("a.pdf", as_pdf)],
)
def test_a_list_gives_the_same_in_every_format(name, write, load, check, knowledge):
    report = load(write(LIST), name, maker="Dell")
    assert (report.format, report.counts.parts, report.counts.listings) == ("maker", 2, 3)
    assert "ZX-RAIL-01 was left out" in warned(report)
    result = check("ZX-400-DR4", "Z9432F-ON")
    assert (result.verdict, result.support) == ("compatible", "listed")
    assert "from OS10 10.5.4 on" in " ".join(result.notes)
    assert check("ZX-400-DR4", "Z9432F-ON", firmware="10.5.10").verdict == "compatible"
    too_old = check("ZX-400-DR4", "Z9432F-ON", firmware="OS10 10.5.3.9")
    assert (too_old.verdict, too_old.findings[0].dimension) == ("incompatible", "firmware")
    assert too_old.findings[0].sources[0].source == name
    elsewhere = check("ZX-400-DR4", "Z9664F-ON")
    assert (elsewhere.verdict, elsewhere.support) == ("conditional", "unlisted")
    assert part(knowledge, "ZX-400-CU2").length_m == 2
    remove_import(knowledge, name)
    assert listed(knowledge) == set()


def test_a_preview_says_what_was_read_and_stores_nothing(client, knowledge):
    sent = {"files": {"file": ("a.pdf", as_pdf(LIST))}, "data": {"maker": "Dell", "dry_run": "true"}}
    preview = client.post("/v1/imports", **sent).json()["preview"]
    assert preview[0].startswith("ZX-400-DR4 is Dell's")
    both = "Dell ZX-400-DR4 from OS10 10.5.4 and Dell ZX-400-CU2 from OS10 10.5.0"
    assert preview[2] == f"Listed for Z9432F-ON: {both}."
    assert knowledge.imports.all() == []


@pytest.mark.parametrize("data", [as_pdf(LIST), as_html(LIST)], ids=["pdf", "html"])
def test_a_document_needs_its_maker(data, load):
    with pytest.raises(BadInput, match="name the maker"):
        load(data, "guide")


def test_columns_and_a_title_describe_a_part_and_nothing_is_guessed(load, knowledge):
    load(as_html(PARTS), "a.html", maker="Dell")
    sr4, extended, unnamed = (part(knowledge, f"ZX28-100G-{name}") for name in ("SR4", "XSR4", "ZED"))
    assert (str(sr4.plug), sr4.protocols, sr4.max_power_w) == ("QSFP28 (4 × 25G)", ("ethernet",), 2.5)
    assert str(sr4.optics.standard) == "100GBASE-SR4"
    assert {str(reach.grade): reach.length_m for reach in extended.optics.reaches} == {"OM3": 180, "OM4": 320}
    assert (extended.optics.standard, extended.max_power_w) == (None, 3.5)
    assert (unnamed.optics.standard, unnamed.optics.reach_m, unnamed.max_power_w) == (None, 2000, None)


@pytest.mark.parametrize(
    "description",
    [
        "100G QSFP28 ER4 Lite transceiver, LC, SMF, 40 km",
        "100G QSFP28 LR4 transceiver, LC, SMF, 2 km",
        "4x100G LR4 QSFP-DD transceiver, MPO-12, SMF, 10 km",
        "100G QSFP28 SR BiDi transceiver, LC, MMF, 100 m",
    ],
)
def test_a_part_gets_no_standard_that_its_row_departs_from(description, load, knowledge):
    load(as_csv([["Model", "Description"], ["ZX-1000", description]]), maker="Dell")
    found = part(knowledge, "ZX-1000")
    assert (found.optics.standard, found.protocols, found.rates) == (None, (), ())


@pytest.mark.parametrize(
    ("description", "reason"),
    [
        ("800G QSFP112 SR4 transceiver", "do not tell the lanes"),
        ("400G QSFP LR4 transceiver", "do not tell the lanes"),
        ("400G OSFP DR4 transceiver", "does not tell the lanes"),
        ("32G Fibre Channel QSFP28 transceiver, MMF", "do not tell the lanes"),
        ("400G QSFP-DD to QSFP56 passive copper cable, 2 m", "legs"),
        ("10G SFP+, RJ45, 30 m over Cat6 copper", "both as a cable and as a transceiver"),
        ("100G QSFP28 passive copper cable, 1.500 m", "two ways"),
        ("100G QSFP28 passive copper cables (1 m, 3 m)", "which of its lengths"),
    ],
)
def test_a_row_in_doubt_is_reported_and_left_out(description, reason, load):
    rows = [["Model", "Description"], ["ZX-1000", description], ["ZX-2000", "100G QSFP28 SR4 transceiver"]]
    report = load(as_csv(rows), maker="Dell")
    (warning,) = report.warnings
    assert (report.counts.parts, warning.row) == (1, 2)
    assert reason in warning.message


def test_a_cable_is_a_part_for_each_length(load, knowledge):
    rows = [
        ["Model", "Available lengths (m)", "Connection", "Medium"],
        ["DAC-ZX-100G-xM", "0.5, 2", "QSFP28 to 4 × SFP28", "copper"],
        ["ZX-CU-Z5M\nZX-CU-5M", "0.5, 5", "QSFP28 to QSFP28", "passive copper cable"],
    ]
    assert load(as_csv(rows), maker="Dell").counts.parts == 4
    names = ("DAC-ZX-100G-0.5M", "DAC-ZX-100G-2M", "ZX-CU-Z5M", "ZX-CU-5M")
    assert [part(knowledge, name).length_m for name in names] == [0.5, 2, 0.5, 5]
    assert str(part(knowledge, names[0]).far_plug) == "4 × SFP28 (1 × 25G)"


@pytest.mark.parametrize("turned", [False, True])
def test_a_matrix_is_read_either_way_round(turned, load, check, knowledge):
    matrix = [
        ["100GbE transceivers", "XSR4", "ZX28-100G-ZED"],
        ["Z9264", "\uf050", ""],
        ["S5296", "✓<sup>2</sup>", "10.5.4"],
        ["Z9100-ON", "X", "ask us"],
    ]
    matrix = list(zip(*matrix, strict=True)) if turned else matrix
    report = load(as_html(PARTS, matrix), "a.html", maker="Dell")
    expected = {("ZX28-100G-XSR4", "Z9264F-ON"), ("ZX28-100G-XSR4", "S5296F-ON"), ("ZX28-100G-ZED", "S5296F-ON")}
    assert listed(knowledge) == expected
    assert "Z9264 was taken for Z9264F-ON" in warned(report)
    assert "'ask us' is no tick" in warned(report)
    assert check("ZX28-100G-XSR4", "Z9264F-ON").verdict == "compatible"
    assert check("ZX28-100G-XSR4", "S5296F-ON").verdict == "conditional"
    assert check("ZX28-100G-ZED", "S5296F-ON", firmware="10.4.0").verdict == "incompatible"


def test_a_pattern_stands_for_the_makers_hosts_and_an_x_is_a_tick_where_it_is_the_only_mark(load, knowledge):
    load(as_csv([["", "Q28-100G-SR4"], ["Z9xx4F", "X"], ["Z9100-ON", ""], ["SN2700", "X"]]), maker="Dell")
    assert {host for _, host in listed(knowledge)} >= {"Z9264F-ON", "Z9664F-ON", "Z9864F-ON"}
    assert not {host for _, host in listed(knowledge)} & {"Z9100-ON", "Z9432F-ON", "SN2700"}


def test_a_matrix_is_read_wherever_its_names_stand(load, knowledge):
    load(as_csv([["Q28-100G-SR4", "Q28-100G-LR4", "Platform"], ["yes", "no", "Z9100-ON"]]), maker="Dell")
    assert listed(knowledge) == {("Q28-100G-SR4", "Z9100-ON")}


def test_a_column_of_yes_and_no_in_a_list_is_no_host(load, knowledge):
    report = load(as_csv([[*LIST[0], "DOM"], [*LIST[1], "No"], [*LIST[2], "Yes"]]), maker="Dell")
    assert report.counts.listings == 3
    assert "column DOM: This column was not read" in warned(report)


def test_a_listing_overrides_no_failure(load, check):
    load(as_csv([["", "400G-Q56DD-FR4"], ["Z9100-ON", "yes"]]), maker="Dell")
    assert check("400G-Q56DD-FR4", "Z9100-ON").verdict == "incompatible"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.html", as_html(LIST, heading="Unsupported optics")),
        ("a.pdf", as_pdf(LIST, "These optics are no longer supported")),
        ("a.csv", as_csv([["Optics that are not supported"], *LIST])),
        ("a.csv", as_csv([[*LIST[0], "Status"], [*LIST[1], "Pending"], [*LIST[2], "No"]])),
        ("a.csv", as_csv([[*LIST[0], "Notes"], [*LIST[1], "Not tested"]])),
        ("a.csv", as_csv([LIST[0], ["Unsupported since 2025"], LIST[1]])),
        ("a.csv", as_csv([LIST[0], [*LIST[1][:2], "SN4700", "10.5.4"]])),
    ],
    ids=["heading", "caption", "title", "status", "note", "section", "another maker's host"],
)
def test_what_is_not_the_makers_approval_is_no_listing(name, data, load):
    report = load(data, name, maker="Dell")
    assert report.counts.parts
    assert report.counts.listings == 0
    assert "listing" in warned(report)


def test_a_merged_cell_holds_for_each_of_its_rows_and_a_struck_one_for_none(load, check):
    def merge_and_strike(sheet):
        sheet.merge_cells("D4:D5")
        sheet["C4"].font = Font(strike=True)

    load(as_xlsx(LIST, merge_and_strike), "a.xlsx", maker="Dell")
    assert check("ZX-400-DR4", "Z9432F-ON").support == "unlisted"
    assert check("ZX-400-CU2", "Z9664F-ON", firmware="10.5.1").verdict == "incompatible"


def test_a_merged_cell_of_a_pdf_holds_for_each_of_its_rows(load, check):
    load(as_pdf(LIST, style=[("SPAN", (3, 1), (3, 2))]), "a.pdf", maker="Dell")
    assert check("ZX-400-CU2", "Z9664F-ON", firmware="10.5.1").verdict == "incompatible"


def test_a_list_belongs_to_the_host_that_its_own_heading_names(load, knowledge):
    text = """# Supported optics of the Z9264F-ON
## 100G
* 100G QSFP28 LC LR4 SMF transceiver (ZX301A)
* ZX302A Dell 100G QSFP28 to QSFP28 3m direct attach copper cable
* 100G QSFP28 SR4 transceiver
## The ZX7000 switch
* 100G QSFP28 LC CWDM4 SMF transceiver (ZX303A)
"""
    report = load(text, "a.md", maker="Dell")
    assert listed(knowledge) == {("ZX301A", "Z9264F-ON"), ("ZX302A", "Z9264F-ON")}
    assert "has no part number" in warned(report)
    assert "The ZX7000 switch: This list was not read" in warned(report)


def test_a_familys_list_holds_for_its_protocol_and_from_the_given_firmware(load, check):
    rows = [
        ["IB Data Rate", "Eth Data Rate", "NVIDIA P/N", "Legacy P/N", "Description"],
        ["N/A", "400GE", "980-9Z999-00ZX00", "MMZ1Z00-ZX400", "single port QSFP112 400GbE SR4 transceiver, MPO-12"],
    ]
    load(as_csv(rows), maker="NVIDIA", defaults={"host": "ConnectX-7", "min_firmware": "28.39.1002"})
    card = "MCX715105AS-WEAT"
    assert check("MMZ1Z00-ZX400", card, "ethernet", firmware="28.43.1014").verdict == "compatible"
    assert check("MMZ1Z00-ZX400", card, "ethernet", firmware="28.36.1010").verdict == "incompatible"
    assert check("MMZ1Z00-ZX400", card, "infiniband").verdict == "incompatible"


def cisco_matrix(*transceivers, device="N9K-C9364C"):
    usual = {"formFactor": "QSFP28", "dataRate": "100 Gbps", "media": "SMF", "connectorType": "LC", "reach": "2km"}
    usual |= {"cableType": "Duplex Fiber", "breakoutMode": " ", "noteCount": "0", "description": None}
    usual |= {"softReleaseMinVer": "NX-OS 9.3(5)", "tmgId": 7, "endOfSale": " ", "domSupport": "Y"}
    devices = [{"productId": device, "transceivers": [usual | fields for fields in transceivers]}]
    return json.dumps({"totalCount": "1", "networkDevices": [{"networkAndTransceiverCompatibility": devices}]})


def test_ciscos_matrix_gives_each_systems_minimum_and_keeps_its_notes(load, check):
    report = load(
        cisco_matrix(
            {"productId": "QSFP-100G-FR-S", "softReleaseMinVer": "NX-OS 9.3(5)"},
            {"productId": "QSFP-100G-FR-S", "softReleaseMinVer": "ACI 15.1(1)"},
            {"productId": "QSFP-100G-ZX-S", "softReleaseMinVer": "NX-OS 10.1(1)", "noteCount": "1"},
            {"productId": "XENPAK-10G-ZX", "formFactor": "XENPAK", "dataRate": "10 Gbps"},
        ),
        "matrix.json",
    )
    assert (report.format, report.counts.parts, report.counts.listings) == ("cisco", 1, 2)
    assert "XENPAK-10G-ZX was left out" in warned(report)
    versions = ("NX-OS 10.2(3)F", "NX-OS 9.3(2)", "ACI 14.2(7)", "10.2(3)")
    verdicts = [check("QSFP-100G-FR-S", "N9K-C9364C", firmware=version).verdict for version in versions]
    assert verdicts == ["compatible", "incompatible", "incompatible", "conditional"]
    assert check("QSFP-100G-ZX-S", "N9K-C9364C").verdict == "conditional"


def test_a_host_that_is_known_only_from_a_listing_passes_only_its_listed_parts(load, check):
    report = load(cisco_matrix({"productId": "QSFP-100G-FR-S"}, device="N9K-ZX9999"), "matrix.json")
    assert "N9K-ZX9999 was added without its ports" in warned(report)
    assert check("QSFP-100G-FR-S", "N9K-ZX9999").verdict == "compatible"
    assert check("QSFP-100G-LR4-S", "N9K-ZX9999").verdict == "unknown"


@pytest.mark.parametrize(
    ("given", "minimums", "met"),
    [
        ("10.10.1", ["10.9.7"], True),
        ("v28.39.1002", ["28.39.1002"], True),
        ("4.28.3M", ["EOS 4.30.1F"], False),
        ("Junos 23.4R2-S1", ["Junos OS 23.4R2"], True),
        ("23.4R2", ["23.4R2-S3"], None),
        ("22.2X100-D20", ["22.2R3"], None),
        ("10.2", ["10.2(3)"], None),
        ("10.2", ["10.2.0"], True),
        ("28.39.1002", ["xx.39.1002"], None),
        ("SONiC 4.4.0", ["OS10 10.5.4"], None),
        ("IOS XR 7.3.1", ["IOS XE 16.6.1", "IOS XR 7.5.2"], False),
        ("newest", ["1.0"], None),
        ("1.0", ["see the release notes"], None),
    ],
)
def test_a_version_is_held_against_a_minimum(given, minimums, met):
    assert meets_minimum(given, minimums) is met
