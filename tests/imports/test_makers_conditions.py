"""What a maker's table says beside a listing becomes a condition of it. Every table here is made up."""

import pytest

from .test_makers_tables import LIST, as_csv, cisco_matrix, warned


def said(result):
    return " ".join(finding.message for finding in result.findings)


NUMBER, WORDS, HOST, RELEASE = LIST[1]


@pytest.mark.parametrize(
    ("more_titles", "row", "quote"),
    [
        (["Notes"], [*LIST[1], "Lower row of cages"], '"Lower row of cages"'),
        (["Notes"], [*LIST[1], "At most 12; 30C"], '"At most 12; 30C"'),
        (["Fan direction"], [*LIST[1], "Reverse"], '"Fan direction: Reverse"'),
        (["Last release"], [*LIST[1], "10.6.1"], '"Last release: 10.6.1"'),
        ([""], [*LIST[1], "see the guide"], '"see the guide"'),
        ([], [NUMBER, WORDS, f"{HOST} (rev. B)", RELEASE], "(rev. B)"),
        ([], [f"{NUMBER} [3]", WORDS, HOST, RELEASE], "[3]"),
        ([], [NUMBER, f"{WORDS}†", HOST, RELEASE], "the footnote to"),
        ([], [NUMBER, f"{WORDS}, ports 1-4", HOST, RELEASE], "ports 1-4"),
        ([], [NUMBER, WORDS, HOST, "Up to 10.5.6"], '"Up to 10.5.6"'),
        ([], [NUMBER, WORDS, HOST, "10.5.4 with a license"], "with a license"),
    ],
)
def test_what_a_row_says_beyond_its_facts_is_a_quoted_condition(more_titles, row, quote, load, check):
    load(as_csv([[*LIST[0], *more_titles], row, [*LIST[2], *["-"] * len(more_titles)]]), maker="Dell")
    result = check(NUMBER, HOST)
    assert (result.verdict, result.support) == ("conditional", "listed")
    assert quote in said(result)
    assert check("ZX-400-CU2", HOST).verdict == "compatible"


@pytest.mark.parametrize(
    ("title", "cell"),
    [
        ("Notes", "Removed in 10.6"),
        ("Lifecycle", "EOL"),
        ("Lifecycle", "Not supported"),
        ("Minimum release", "-"),
        ("Minimum release", ""),
        ("Minimum release", "TBD"),
        ("Supported", ""),
        ("Certified", "—"),
    ],
)
def test_a_withdrawal_or_a_blank_is_reported_and_is_no_listing(title, cell, load):
    report = load(as_csv([[*LIST[0][:3], title], [NUMBER, WORDS, HOST, cell]]), maker="Dell")
    assert (report.counts.parts, report.counts.listings) == (1, 0)
    assert "not taken as a listing" in warned(report)


@pytest.mark.parametrize("note", ["Withdrawn in 10.6", "Lower row of cages"])
def test_a_plain_row_does_not_hide_another_rows_note(note, load, check):
    rows = [[*LIST[0], "Notes"], [NUMBER, WORDS, f"{HOST}, Z9664F-ON", RELEASE, ""], [*LIST[1], note]]
    load(as_csv(rows), maker="Dell")
    assert check(NUMBER, HOST).verdict == "conditional"
    assert note in said(check(NUMBER, HOST))
    assert note not in said(check(NUMBER, "Z9664F-ON"))


def test_a_built_in_listing_does_not_hide_an_imported_note(load, check):
    assert check("Q28-100G-SR4", "Z9264F-ON").verdict == "compatible"
    load(as_csv([["Model", "Platform", "Notes"], ["Q28-100G-SR4", "Z9264F-ON", "Lower row of cages"]]), maker="Dell")
    assert check("Q28-100G-SR4", "Z9264F-ON").verdict == "conditional"


def test_a_matrix_keeps_the_notes_of_its_rows_and_headers(load, check):
    rows = [
        ["Model", "Description", "Z9432F-ON", "Z9664F-ON (rev. B)", "Z9864F-ON", "Cooling"],
        [NUMBER, WORDS, "yes", "yes", "no", ""],
        [*LIST[2][:2], "yes", "-", "no", "Reverse fans"],
    ]
    assert "empty, or say no, were not taken" in warned(load(as_csv(rows), maker="Dell"))
    assert check(NUMBER, HOST).verdict == "compatible"
    assert "(rev. B)" in said(check(NUMBER, "Z9664F-ON"))
    assert '"Cooling: Reverse fans"' in said(check("ZX-400-CU2", HOST))


@pytest.mark.parametrize(
    ("fields", "quote"),
    [
        ({"networkDeviceNotes": "Lower row of cages"}, "Lower row of cages"),
        ({"endOfSale": "Y"}, "endOfSale: Y"),
        ({"portLimit": 8}, "portLimit: 8"),
        ({"breakoutMode": "4x25G"}, "Breakout mode: 4x25G"),
    ],
)
def test_a_field_of_ciscos_matrix_that_is_not_read_is_a_quoted_condition(fields, quote, load, check):
    load(cisco_matrix({"productId": "QSFP-100G-FR-S"} | fields), "matrix.json")
    result = check("QSFP-100G-FR-S", "N9K-C9364C")
    assert result.verdict == "conditional"
    assert quote in said(result)


@pytest.mark.parametrize("fields", [{"softReleaseMinVer": "—"}, {"stateMessage": "Removed"}])
def test_ciscos_matrix_gives_no_listing_for_a_blank_release_or_a_withdrawal(fields, load):
    report = load(cisco_matrix({"productId": "QSFP-100G-ZX-S"} | fields), "matrix.json")
    assert report.counts.listings == 0
    assert "not taken as a listing" in warned(report)


def test_a_breakout_mode_does_not_limit_the_plain_listing_beside_it(load, check):
    plain = {"productId": "QSFP-100G-FR-S"}
    load(cisco_matrix(plain | {"breakoutMode": "4x25G"}, plain), "matrix.json")
    assert check("QSFP-100G-FR-S", "N9K-C9364C").verdict == "compatible"
