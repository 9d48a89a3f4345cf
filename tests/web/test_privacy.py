"""The browser keeps no private page or file."""

import httpx
import pytest
from playwright.sync_api import expect

QUOTE = "Part Number,Qty,Unit Price\nMMA4Z00-NS,8,$1234.56\n"


def stored(client, addresses):
    replies = {address: client.get(address, headers={"Accept": "text/html"}) for address in addresses}
    return [address for address, reply in replies.items() if reply.headers["cache-control"] != "no-store"]


def test_no_private_reply_may_be_stored_and_its_tag_still_works(client, add):
    one, other = (client.post("/v1/reviews", files={"file": (name, QUOTE)}).json()["id"] for name in ("a.csv", "b.csv"))
    own = client.post("/v1/imports", files={"file": ("own.csv", "part,description\nEX-400,400G QSFP-DD DR4\n")}).json()
    document, bids = add("note.txt", "InfiniBand lead times are 30 weeks.").id, f"?review={one}&review={other}"
    both = f"""/reviews /reviews/{one} /reviews/{one}/sheet /bids{bids} /bids/sheet{bids} /bids/report{bids}
        /documents /documents/{document} /imports /search?q=lead /conflicts""".split()
    routes = [f"/v1{address}" for address in both]
    routes += f"/v1/reviews/{one}/report /v1/imports/{own['id']}/export /v1/audit /v1/claims /v1/proposals".split()
    assert stored(client, [*both, *routes, "/curation", "/ask?q=lead+times", "/reviews/none"]) == []
    for address in (f"/v1/reviews/{one}", "/v1/audit"):
        again = client.get(address, headers={"If-None-Match": client.get(address).headers["etag"]})
        assert (again.status_code, again.headers["cache-control"]) == (304, "no-store")


def test_the_catalog_may_be_stored_until_someone_signs_in(client, knowledge):
    addresses = ["/", "/parts", "/hosts?format=csv", "/v1/hosts?limit=1"]
    assert stored(client, addresses) == addresses
    key = knowledge.keys.create("reader", []).key
    assert stored(client, ["/sign-in", "/parts"]) == []
    by_a_program = client.get("/v1/hosts?limit=1", headers={"Authorization": f"Bearer {key}"})
    assert by_a_program.headers["cache-control"] == "private, no-cache"
    client.post("/sign-in", data={"key": key})
    assert stored(client, addresses) == []


@pytest.fixture
def usual_tab(chromium, playwright):
    """Playwright turns the back/forward cache off, and users have it on."""
    flags = {"args": ["--no-proxy-server"], "ignore_default_args": ["--disable-back-forward-cache"]}
    with playwright.chromium.launch(executable_path=chromium, **flags) as browser:
        tab = browser.new_page()
        tab.set_default_timeout(60_000)
        yield tab


def test_back_after_signing_out_shows_nothing_of_the_buyers(usual_tab, knowledge, serve):
    tab, key = usual_tab, knowledge.keys.create("buyer", ["review"]).key
    site, bearer = serve(), {"Authorization": f"Bearer {key}"}
    id = httpx.post(f"{site}/v1/reviews", files={"file": ("a.csv", QUOTE)}, headers=bearer, trust_env=False, timeout=60).json()["id"]  # fmt: skip
    private = [f"{site}/reviews/{id}#columns", f"{site}/v1/reviews/{id}/report", f"{site}/v1/reviews/{id}"]
    tab.goto(private[0])
    tab.get_by_label("API key").fill(key)
    tab.keyboard.press("Enter")
    expect(tab.locator("main")).to_contain_text("1234.56")
    assert tab.url == private[0]
    for address in private[1:]:
        tab.goto(address)
        expect(tab.locator("body")).to_contain_text("a.csv")
    tab.goto(f"{site}/reviews")
    tab.get_by_role("button", name="Sign out").click()
    expect(tab).to_have_url(f"{site}/sign-in")

    for address in [f"{site}/reviews", *reversed(private)]:
        tab.go_back(wait_until="commit")
        expect(tab).to_have_url(address)
        expect(tab.locator("body")).to_contain_text("API key")
        assert "a.csv" not in tab.content()
