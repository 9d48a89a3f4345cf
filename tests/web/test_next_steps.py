"""No page is a dead end: each unknown name, refusal and empty list leads on."""

import pytest

from fabrickb.api.web.examples import DEVICE_OUTPUT
from fabrickb.kb.browse.modules import group_modules
from fabrickb.kb.text.identify import Module

TWO_ALIKE = DEVICE_OUTPUT + DEVICE_OUTPUT.replace("70m", "50m")  # one number, in the same port of two servers


def steps(page):
    return dict(zip(page.of("steps", "//a"), page.of("steps", "//@href"), strict=True))


def choices(page):
    """What each button among the choices posts, by its name."""
    forms = page.tree.xpath("//ul[@class='choices']//form")
    return {form.findtext(".//strong"): dict(form.form_values()) for form in forms}


@pytest.mark.parametrize(
    ("path", "offered", "leads_to"),
    [
        ("/check?module=QM9700&host=MMA4Z00-NS", "The other way round", "MMA4Z00-NS runs InfiniBand"),
        ("/check?module=garden+hose&host=QM9700", "Parts that fit QM9700", "Compatible"),
        ("/check?module=MMA4Z00-NS&host=Contoso+9000", "Hosts that take MMA4Z00-NS", "QM9700"),
        ("/check?module=MFP7E10-N030&host=QM9700", "Check MFP7E10-N030 as the fiber", "Name a module"),
        ("/check?module=MCP7Y00-N003&host=QM9700&far_host=ConnectX-7&length_m=10", "What to buy", "To link QM9700"),
        ("/connect?host=QM970&far_host=QM9700&length_m=2", "QM9700 in place of QM970", "To link QM9700 to QM9700 over 2 m"),
        ("/connect?host=QM9700&far_host=QM9700&length_m=2&protocol=ethernet", "At any rate and protocol", "To link"),
        ("/ask?q=What+connects+a+QM970+to+a+QM8700+at+2+m", "QM9700 in place of QM970", "QM9700 to QM8700"),
        ("/matrix?host=QM970&host=SN5600&part=MMA4Z00-NS", "QM9700", "Part QM9700 SN5600 MMA4Z00-NS Compatible"),
        ("/matrix?host=MMA4Z00-NS&host=QM9700", "Use it as a part", "Part QM9700 MMA4Z00-NS Compatible"),
        ("/parts?host=QM970&fiber=smf", "QM9700", "MMS4X00-NS Conditional"),
        ("/parts?host=QM9700&kind=fiber", "list these without a host", "MPO"),
        ("/parts?host=XE9680", "Find the card in XE9680", "NIC"),
        ("/hosts?part=MFP7E10-N030", "Check MFP7E10-N030 on a link", "Name a module"),
        ("/matrix?host=XE9680", "Find the card in XE9680", "NIC"),
        ("/parts?q=QM9700", "1 host in the catalog", "QM9700"),
        ("/parts/QM9700", "QM9700", "Parts that fit"),
        ("/parts/MMA4Z00-NS40", "MMA4Z00-NS400", "Hosts that take it"),
        ("/hosts/QM9700?q=MMA4Z00-NS-T", "incompatible", "Ethernet only"),
        ("/concepts/pause-stor", "pause storm", "Its neighbours"),
        ("/concepts?q=MMA4Z00-NS", "MMA4Z00-NS", "Hosts that take it"),
        ("/concepts/osfp", "parts in the catalog", "OSFP, finned"),
        ("/compare?id=QM8700&id=QM970", "QM9700", "Order number"),
        ("/search?q=pause+storm&kind=passage", "Search every kind", "pause storm"),
    ],
)  # fmt: skip
def test_a_page_leads_on(path, offered, leads_to, get):
    following = get(get(path).link(offered))
    assert (following.status, leads_to in following.text) == (200, True)


@pytest.mark.parametrize(
    ("typed", "path", "listed"),
    [("MMA4Z00", "/parts", "MMA4Z00-NS-T"), ("980-9I51", "/parts", "MMA4Z00-NS"), ("mcx75", "/hosts", "MCX75310AAS-NEAT"), ("QSFP28", "/ask", "QSFP28")],
)  # fmt: skip
def test_the_start_of_several_numbers_lists_them(typed, path, listed, post):
    page = post("/ask", {"q": typed})
    assert (page.reply.url.path, listed in page.text) == (path, True)


def test_a_familys_address_lists_its_members(get):
    assert "MCX75310AAS-NEAT" in get("/hosts/CX7").texts("//tbody//th")


@pytest.mark.parametrize("host", ["ConnectX-7", "QM9700", "a 32-port 400G OSFP Ethernet switch"])
def test_every_link_of_a_drawing_opens(host, get):
    links = get("/check", module="MMA4Z00-NS", host=host).of("link", "//@href")
    assert [get(link).status for link in links] == [200] * (1 if "switch" in host else 2)


@pytest.mark.parametrize(
    ("path", "filters"),
    [
        ("/hosts/QM9700", {"fiber": "smf", "lanes": "8", "min_reach_m": "200", "limit": "5"}),
        ("/parts/MMA4Z00-NS", {"maker": "NVIDIA", "max_cages": "40"}),
        ("/parts", {"host": "QM9700", "fiber": "smf", "polish": "apc"}),
        ("/hosts", {"part": "MMA4Z00-NS", "lane_gbps": "100"}),
    ],
)
def test_a_form_keeps_every_filter_of_its_address(path, filters, get):
    page = get(path, **filters)
    assert {name: value for name, value in page.form("Filter")[1].items() if value} == filters
    assert page.texts("//tbody//th") not in ([], get(path).texts("//tbody//th"))


def test_the_matrix_links_its_headings_to_their_records(get):
    page = get("/matrix", host=["MQM9700-NS2F", "CX7", "nothing"], part=["980-9I510-00NS00", "400G OSFP SR4"])
    assert page.texts("//th/a/@href") == ["/hosts/QM9700", "/concepts/connectx-7", "/parts/MMA4Z00-NS"]
    assert list(steps(page)) == ["Search for nothing", "Leave it out"]


def test_two_dumps_with_one_number_are_told_apart_and_each_is_checked(post):
    page = post("/identify", file=("rack 7.txt", TWO_ALIKE.encode()))
    assert "Read from rack 7.txt" in page.text
    assert page.of("where") == ["Module #1 in eth2.", "Module #2 in eth2. It has the number of #1, and differs in reach (m)."]  # fmt: skip
    address, values = page.form("Check")
    for select in page.texts("//select[@name='select']/option/@value"):
        checked = post(address, values | {"select": select, "host": "SN2700"})
        assert (checked.status, checked.of("notice")) == (200, [f"This is the check of MMA1B00-C100D: {select} in eth2."])  # fmt: skip
    unchosen = post(address, {"text": TWO_ALIKE, "host": "SN2700"})
    assert unchosen.texts("//select[@name='select']/option/@value") == ["", "#1", "#2"]


def test_like_modules_stand_together_with_their_places():
    modules = [Module(part_number="A", port="1"), Module(part_number="B"), Module(part_number="A", port="7")]
    assert [group.where for group in group_modules(modules)] == ["#1 in 1 and #3 in 7", "#2"]


def test_a_close_name_and_another_fiber_are_checked_with_the_pasted_module(post):
    asked = {"text": TWO_ALIKE, "select": "#2", "host": "SN270", "fiber": "MFP7E30-N030", "length_m": "20"}
    respelt = choices(post("/identify/check", asked))["SN2700"]
    assert respelt == asked | {"host": "SN2700"}
    page = post("/identify/check", respelt)
    assert page.verdict == "Incompatible"
    assert all("module=" in link for link in page.of("choices", "//@href"))
    other_fiber = post("/identify/check", next(iter(choices(page).values())))
    assert other_fiber.verdict in ("Compatible", "Conditional")
    assert "as the device read it" in other_fiber.of("module")[0]


@pytest.mark.parametrize(("text", "warned"), [(DEVICE_OUTPUT.replace("\n", "\r\n"), False), (DEVICE_OUTPUT.rstrip(), True)])  # fmt: skip
def test_output_that_ends_its_last_line_is_not_cut_short(text, warned, post):
    pages = post("/ask", {"q": text}), post("/identify", {"text": text}), post("/identify/check", {"text": text})
    assert ["cut short" in page.text for page in pages] == [warned] * 3


def test_a_described_copy_is_not_checked_as_the_original(post, get):
    page = post("/identify", {"text": "FS MMA4Z00-NS compatible 800G OSFP transceiver, S/N: SERIAL0001"})
    address = page.link("Check MMA4Z00-NS")
    assert "SERIAL" not in address
    assert get(f"{address}&host=QM9700").verdict != "Compatible"
