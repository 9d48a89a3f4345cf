"""The titles, notes and legends around a maker's table. Every table here is made up."""

import io

import pytest
from openpyxl.comments import Comment
from reportlab import platypus
from reportlab.lib.styles import getSampleStyleSheet

from fabrickb.kb.base.errors import BadInput

from .test_makers_conditions import said
from .test_makers_tables import as_csv, as_xlsx, warned

pytestmark = pytest.mark.usefixtures("shared_snapshots")

HOST, FIRST, SECOND = "Z9432F-ON", "ZX-400-DR4", "ZX-400-FR4"
ROWS = [
    ["Part No.", "Description", "Platform"],
    [FIRST, "400GbE QSFP-DD DR4 transceiver, MPO-12 APC, SMF, 500 m", HOST],
    [SECOND, "400GbE QSFP-DD FR4 transceiver, LC, SMF, 2 km", HOST],
]


def page(title, below="", rows=ROWS, above=""):
    table = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f"<html><body><h2>{title}</h2>{above}<table>{table}</table>{below}</body></html>"


def pdf(title, below="", overleaf=False):
    saved, styles = io.BytesIO(), getSampleStyleSheet()
    table = platypus.Table(ROWS, style=[("GRID", (0, 0), (-1, -1), 0.5, "black")])
    story = [platypus.Paragraph(title, styles["Heading2"]), platypus.Spacer(1, 80), table]
    story += [platypus.PageBreak()] if overleaf else []
    platypus.SimpleDocTemplate(saved, pagesize=(1200, 600)).build([*story, platypus.Paragraph(below, styles["Normal"])])
    return saved.getvalue()


WRITERS = {
    "a.html": lambda title, note="": page(title, f"<div><!-- x -->{note}</div>"),
    "a.pdf": pdf,
    "overleaf.pdf": lambda title, note="": pdf(title, note, overleaf=True),
    "a.csv": lambda title, note="": as_csv([[title], *ROWS, [], [note]]),
    "a.xlsx": lambda title, note="": as_xlsx([[title], *ROWS, [], [note]]),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_title_that_is_not_understood_gives_no_listing(name, load):
    report = load(WRITERS[name]("Optics that flap under load"), name, maker="Dell", dry_run=True)
    assert (report.counts.parts, report.counts.listings) == (2, 0)
    assert "flap" in warned(report)
    assert "supported=yes" in warned(report)


@pytest.mark.parametrize(
    "data",
    [
        page("Formerly supported optics"),
        page("Optics to be qualified"),
        page("Optics in qualification"),
        page("Gesperrte Module"),
        page("❌ Optics"),
        page("Errata</h2><h3>400G"),
        page("Optics", above="<p>Send these back to us.</p>"),
        page("Optics", rows=[["Affected products", *ROWS[0][1:]], *ROWS[1:]]),
        page("Supported optics", rows=[ROWS[0], ["Quarantined"], *ROWS[1:]]),
        page("Optics", rows=[[*ROWS[0][:2], HOST], ["Quarantined"], [*ROWS[1][:2], "yes"]]),
    ],
    ids=range(10),
)
def test_every_title_above_a_row_must_be_understood(data, load):
    report = load(data, "a.html", maker="Dell", dry_run=True)
    assert report.counts.listings == 0
    assert "was not understood" in warned(report)


@pytest.mark.parametrize(
    "title", ["Validated and Supported 400GbE Cables and Modules", f"Table 3: Dell PowerSwitch {HOST} optics"]
)
def test_a_title_that_is_understood_sets_no_condition(title, load, check):
    load(page(title, "<p>© 2026 Example</p><h2>Fans</h2><p>Only in pairs.</p>"), "a.html", maker="Dell")
    assert check(FIRST, HOST).verdict == "compatible"


def test_the_user_may_vouch_for_a_title_but_not_for_a_refusal(load, check):
    report = load(page("Our favourite optics", "† Soon"), "a.html", maker="Dell", defaults={"supported": "yes"})
    assert "marks no row" in warned(report)
    assert check(FIRST, HOST).verdict == "compatible"
    other = page("Unsupported optics").replace("ZX-400", "ZY-400")
    assert load(other, "b.html", maker="Dell", defaults={"supported": "yes"}).counts.listings == 0
    with pytest.raises(BadInput, match="can only be yes"):
        load(other, "c.html", maker="Dell", defaults={"supported": "no"})


@pytest.mark.parametrize("name", WRITERS)
def test_a_note_under_a_table_is_a_quoted_condition(name, load, check):
    load(WRITERS[name]("Supported optics", "Fit them in the lower row."), name, maker="Dell")
    result = check(FIRST, HOST)
    assert (result.verdict, result.support) == ("conditional", "listed")
    assert "lower row" in said(result)


@pytest.mark.parametrize(
    "below", ["<h3>Notes</h3><ul><li>Lower row</li></ul>", "<b>Note:</b> Lower row", "<p>† Lower row</p>"]
)
def test_a_note_is_found_in_any_markup(below, load, check):
    load(page("Supported optics", below), "a.html", maker="Dell")
    assert "Lower row" in said(check(SECOND, HOST))


@pytest.mark.parametrize(("mark", "note"), [("<sup>1</sup>", "1. Lower row"), ("", f"Lower row for {FIRST}.")])
def test_a_note_about_one_row_leaves_the_others_alone(mark, note, load, check):
    rows = [ROWS[0], [FIRST + mark, *ROWS[1][1:]], ROWS[2]]
    load(page("Supported optics", f"<p>{note}</p>", rows), "a.html", maker="Dell")
    assert "Lower row" in said(check(FIRST, HOST))
    assert check(SECOND, HOST).verdict == "compatible"


@pytest.mark.parametrize(
    ("marks", "legend", "supported"),
    [
        (("X", "O"), "", []),
        (("×", "○"), "", []),
        (("X", "V"), "", []),
        (("X", ""), "X = not supported", []),
        (("X", ""), "X: fails at 40 °C", []),
        (("X", "O"), "O = supported, X = not supported", [SECOND]),
        (("X", "O"), "Legend: X = supported; O = on request", [FIRST]),
        (("X", "-"), "", [FIRST]),
    ],
)
def test_an_x_is_a_tick_only_where_nothing_else_may_be(marks, legend, supported, load, check):
    rows = [[*ROWS[0][:2], HOST], [*ROWS[1][:2], marks[0]], [*ROWS[2][:2], marks[1]], [legend]]
    load(as_csv(rows), maker="Dell")
    assert [number for number in (FIRST, SECOND) if check(number, HOST).verdict == "compatible"] == supported


def test_a_release_is_read_as_its_cell_shows_it(load, check):
    def show_two_places(sheet):
        sheet["D4"].number_format = "0.00"

    rows = [[*ROWS[0], "Minimum release"], [*ROWS[1], 10.5]]
    load(as_xlsx(rows, show_two_places), "a.xlsx", maker="Dell", defaults={"supported": "yes"})
    assert check(FIRST, HOST, firmware="10.6.1").verdict == "incompatible"
    assert check(FIRST, HOST, firmware="10.50.1").verdict == "compatible"


@pytest.mark.parametrize(
    ("cell", "words", "other"),
    [("A4", "Not supported after all", "compatible"), ("C4", "Flaps", "compatible"), ("C3", "Flaps", "conditional")],
)
def test_a_comment_holds_for_its_row_or_for_the_table(cell, words, other, load, check):
    def comment(sheet):
        sheet[cell].comment = Comment(words, "Maker")

    report = load(as_xlsx(ROWS, comment), "a.xlsx", maker="Dell", defaults={"supported": "yes"})
    result = check(FIRST, HOST)
    assert result.verdict != "compatible"
    assert words in warned(report) + said(result)
    assert check(SECOND, HOST).verdict == other
