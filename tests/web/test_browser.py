"""The pages in real Chromium, against the real service."""

import re

import httpx
import openpyxl
from playwright.sync_api import expect

from fabrickb.api.web.addresses import check_address
from fabrickb.api.web.examples import CHECKS, DEVICE_OUTPUT

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script><b>bold</b>"


def verdict(tab):
    return tab.locator(".verdict h2")


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()


def test_a_check_by_keyboard_is_drawn_mended_in_one_click_and_shared(tab):
    tab.goto("/check")
    tab.keyboard.press("Tab")
    expect(tab.get_by_role("link", name="Skip to the content")).to_be_focused()
    tab.keyboard.press("Enter")
    tab.keyboard.press("Tab")
    tab.keyboard.type("mma4z00nst")
    expect(tab.locator(".suggestions li").first).to_contain_text("for Ethernet only")
    for key in ("ArrowDown", "Enter", "Tab"):
        tab.keyboard.press(key)
    expect(tab.get_by_label("Module or cable")).to_have_value("MMA4Z00-NS-T")
    tab.keyboard.type("QM9700")
    tab.keyboard.press("Enter")

    expect(verdict(tab)).to_have_text("Incompatible")
    expect(tab.locator(".joint.bad")).to_have_text(re.compile(r"Fails\s+protocol"))
    assert tab.url.endswith("/check?module=MMA4Z00-NS-T&host=QM9700")
    tab.locator(".choices a").first.click()
    expect(verdict(tab)).to_have_text("Compatible")

    tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(tab, "Copy the link")
    expect(tab.get_by_role("button", name="Copied")).to_be_visible()
    shared = tab.evaluate("navigator.clipboard.readText()")
    tab.goto("/")
    tab.goto(shared)
    expect(tab.locator(".verdict")).to_contain_text("MMA4Z00-NS runs InfiniBand")


def test_a_dropped_quote_is_reviewed_with_its_markup_as_text(tab, quote, tmp_path):
    tab.goto("/reviews")
    dropped = tab.evaluate_handle(
        "([name, text]) => { const data = new DataTransfer(); data.items.add(new File([text], name)); return data; }",
        ["<i>offer.csv", quote(MARKUP)],
    )
    tab.dispatch_event(".drop", "drop", {"dataTransfer": dropped})
    press(tab, "Review")

    expect(verdict(tab)).to_have_text("Reject")
    expect(tab.get_by_role("heading", level=1)).to_have_text("<i>offer.csv")
    first = tab.locator(".sheet tbody:not(.head)").first
    expect(first).to_contain_text(MARKUP)
    expect(first).to_contain_text("Fix: ")
    expect(first.locator(".fix").first).to_contain_text("8 × MMA4Z00-NS ")
    expect(tab.locator("main :is(img, script, b, i)")).to_have_count(0)

    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download the marked-up sheet").click()
    download.value.save_as(tmp_path / "marked.xlsx")
    assert [cell.value for cell in openpyxl.load_workbook(tmp_path / "marked.xlsx")["Review"][5]][3:5] == [
        MARKUP,
        "error",
    ]

    tab.get_by_label("Description", exact=True).select_option("Remark")
    press(tab, "Review again with these")
    expect(tab.locator("#columns")).to_contain_text("Description is “Remark”")
    tab.get_by_role("link", name="Reviews", exact=True).click()
    expect(tab.get_by_role("link", name="<i>offer.csv")).to_have_count(2)


def test_the_box_answers_from_a_document_and_reads_device_output(tab):
    sentence = "The walrus rack needs <b>seven</b> tusks of cooling before any switch is mounted."
    tab.goto("/documents")
    tab.set_input_files("input[type=file]", {"name": "rack.txt", "mimeType": "text/plain", "buffer": sentence.encode()})
    press(tab, "Add the document")
    expect(tab.locator(".notice")).to_contain_text("was added")

    tab.goto("/")
    tab.get_by_role("textbox").fill("How much cooling does the walrus rack need?")
    tab.keyboard.press("Enter")
    expect(tab.locator(".answer")).to_contain_text("tusks of cooling")
    expect(tab.locator("#source-1 blockquote")).to_have_text(sentence)

    tab.get_by_label("A question, a part number").fill(DEVICE_OUTPUT)
    press(tab, "Ask")
    expect(tab.get_by_role("heading", name="Mellanox MMA1B00-C100D")).to_be_visible()
    tab.get_by_label("Host").fill("QM8700")
    tab.keyboard.press("Enter")
    expect(verdict(tab)).to_have_text("Incompatible")


def test_a_cluster_is_planned_and_costed(tab):
    tab.goto("/plans/bom")
    for name, value in {"server": "DGX H100", "nodes": "64", "length_m": "20", "switch": "qm970"}.items():
        tab.locator(f"[name={name}]").fill(value)
    tab.locator(".suggestions").get_by_text("QM9700", exact=True).click()
    press(tab, "Plan")
    expect(tab.locator(".topology")).to_contain_text(
        re.compile(r"8 spine switches.*16 leaf switches.*64 servers", re.S)
    )
    with tab.expect_download() as download:
        tab.get_by_role("link", name="schedule", exact=True).click()
    assert len(download.value.path().read_text().splitlines()) == 1 + 512 + 512

    tab.get_by_role("link", name="Cost", exact=True).click()
    tab.get_by_label("Years").fill("5")
    tab.get_by_text("Option 2").click()
    for index, values in enumerate([("A", "$1,000,000", "300000"), ("B", "1400000", "100000")]):
        for name, value in zip(("name", "hardware_usd", "staff_usd_per_year"), values, strict=True):
            tab.locator(f"[name='options.{index}.{name}']").fill(value)
    press(tab, "Compare")
    expect(verdict(tab)).to_have_text("B has the lowest spend")
    expect(tab.locator(".plot")).to_contain_text("Even at 2 years")


def test_every_page_fits_a_phone_and_labels_its_fields(tab, site, quote):
    with httpx.Client(base_url=site, trust_env=False, timeout=60) as client:
        review = client.post("/reviews", files={"file": ("x" * 90 + ".csv", quote("y" * 200))}).headers["location"]
    link = check_address([*CHECKS.values()][2])
    paths = f"""/ /check {link} /connect?host=QM9700&far_host=QM9700&length_m=2 /identify /reviews {review}
        /parts /parts/MMA4Z00-NS /hosts /hosts/QM9700 /matrix?host=QM9700&host=SN5600 /concepts /concepts/pfc
        /compare?id=PFC&id=ECN /conflicts /documents /curation /ontology /query /search?q=pause /ask?q=PFC /docs
        /plans/fabric?gpus=512 /plans/tco?preset=article-004 /plans/roce?gpus=64 /plans/checklists
        /plans/bom?server=DGX-H100&switch=QM9700&nodes=512&length_m=30""".split()
    faults = """() => [
        ...(document.documentElement.scrollWidth > innerWidth ? ["wider than the screen"] : []),
        ...[...document.querySelectorAll("input:not([type=hidden]), select, textarea")].filter((e) => !e.labels.length).map((e) => e.name),
        ...[...document.querySelectorAll("[id]")].map((e) => e.id).filter((id, at, ids) => ids.indexOf(id) !== at),
    ]"""
    tab.set_viewport_size({"width": 360, "height": 700})
    found = {path: (tab.goto(path).status, tab.evaluate(faults)) for path in paths}
    assert found == {path: (200, []) for path in paths}


def test_a_form_shows_that_it_is_working_and_a_file_over_the_limit_is_not_sent(tab):
    tab.goto("/identify")
    tab.set_input_files("input[type=file]", {"name": "big.txt", "mimeType": "text/plain", "buffer": b"x" * 2_000_001})
    assert "size limit" in tab.locator("input[type=file]").evaluate("input => input.validationMessage")

    tab.goto("/")
    tab.route("**/ask", lambda route: route.fulfill(status=204))  # the page stays, as while it waits
    tab.get_by_role("textbox").fill("PFC")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("status")).to_have_text("Looking for the answer…")


def test_a_review_needs_no_script(browser, site, quote):
    with browser.new_context(base_url=site, java_script_enabled=False) as context:
        tab = context.new_page()
        tab.goto("/reviews")
        tab.set_input_files("input[type=file]", {"name": "a.csv", "mimeType": "text/csv", "buffer": quote().encode()})
        press(tab, "Review")
        expect(verdict(tab)).to_have_text("Reject")


def test_the_matrix_keeps_its_headings_and_shows_every_column_on_a_phone(tab):
    tab.goto("/matrix?host=QM9700&host=SN5600&host=QM8700&host=MCX75310AAS-NEAT")
    tab.locator(".matrix").last.scroll_into_view_if_needed()
    expect(tab.get_by_role("columnheader", name="SN5600")).to_be_in_viewport()

    tab.set_viewport_size({"width": 375, "height": 700})
    row = tab.locator(".matrix").first
    row.scroll_into_view_if_needed()
    for badge in row.locator(".badge").all():
        expect(badge).to_be_in_viewport(ratio=0.99)
