"""Shared links, reopened forms, keys that stopped working and deleting all lead somewhere."""

import re

import pytest
from lxml import html

from fabrickb.api.web.site import ROUTERS

BROWSER = {"Accept": "text/html"}
CHECK = {"module": "MMA4Z00-NS", "host": "QM9700"}
BILL = {"server": "DGX H100", "switch": "QM9700", "nodes": 4, "length_m": 5}
ROUTES = {(method, route.path) for router in ROUTERS for route in router.routes for method in route.methods}


@pytest.fixture
def review(post, quote):
    return lambda name="offer.csv": post("/reviews", file=(name, quote())).reply.url.path


def sign_in(client, knowledge, name, *roles):
    key = knowledge.keys.create(name, list(roles)).key
    client.post("/sign-in", data={"key": key})
    return key


def test_every_page_opens_with_parameters_that_were_added_to_its_link(get, review):
    added = {"utm_source": "mail", "UTM_Campaign": "QM9700", "fbclid": "a", "gclid": "b", "xmt": "AQ1"}
    paths = {path for method, path in ROUTES if method == "GET" and "{" not in path}
    paths -= {"/ask", "/suggestions", "/query/result.csv"}  # these need a parameter of their own
    paths |= {review(), "/parts/MMA4Z00-NS", "/sources/article-004"}
    assert [path for path in sorted(paths) if get(path, **added).status != 200] == []


def test_a_tracker_changes_nothing_and_is_not_passed_on(get):
    assert get("/check", **CHECK, utm_source="mail", _hsenc="x").text == get("/check", **CHECK).text
    assert "utm" not in get("/parts", utm_source="mail").link("Next")


def test_another_unknown_parameter_is_named_above_the_result_and_refused_for_a_file(get, client):
    page = get("/check", **CHECK, xmt="AQ1")
    assert (page.verdict, "does not know xmt" in page.of("notice")[0]) == ("Compatible", True)
    assert get("/check", host="QM9700", xmt="AQ1").status == 200
    assert client.get(get("/plans/bom", **BILL, xmt="AQ1").link("schedule")).status_code == 200
    assert "takes no xmt" in get("/plans/bom/bill.csv", **BILL, xmt="AQ1").alert


@pytest.mark.parametrize(
    ("path", "query", "said"),
    [
        ("/check", CHECK | {"length": 500}, "Did you mean length_m?"),
        ("/check", CHECK | {"Protocol": "ethernet"}, "Did you mean protocol?"),
        ("/check", CHECK | {"fibre": "OS2"}, "Did you mean fiber?"),
        ("/check", {"module": "MMA4Z00-NS", "hsot": "QM8700"}, "Did you mean host?"),
        ("/check", CHECK | {"remote": "ConnectX-7"}, "no such field"),
        ("/plans/bom", BILL | {"spares": 5}, "Did you mean spares_percent?"),
        ("/bids", {"review": ["a", "b"], "gpu": 512}, "Did you mean gpus?"),
    ],
)
def test_a_mistyped_field_gives_no_result(path, query, said, get):
    page = get(path, **query)
    assert (page.status, said in page.alert, page.of("verdict")) == (422, True, [])


def test_the_address_of_each_posted_form_leads_to_a_page(get, review):
    id = review().rpartition("/")[2]
    posted_only = [path for method, path in ROUTES if method == "POST" and ("GET", path) not in ROUTES]
    assert "/reviews/{id}/columns" in posted_only
    for path in posted_only:
        page = get(path.replace("{id}", id))
        assert page.status == 200, path
        assert not path.startswith("/reviews") or page.tree.xpath("//*[@id = $id]", id=page.reply.url.fragment), path


def test_the_api_still_refuses_a_wrong_method(client):
    assert [client.get(path, headers=BROWSER).status_code for path in ("/v1/ask", "/mcp")] == [405, 405]


def test_a_key_that_stopped_working_is_told_why_and_a_new_one_returns_to_the_page(client, get, post, knowledge):
    key = sign_in(client, knowledge, "buyer", "review")
    assert get("/parts/").status == 200
    knowledge.keys.revoke("buyer")
    page = get("/parts", q="MMA")
    assert (page.status, "signed in with was revoked on" in page.alert) == (401, True)
    assert "was not taken" in post("/reviews/1/rerun", accept="text/html").text
    address, values = page.form("Sign in")
    assert "That key was revoked" in post(address, values | {"key": key}).alert
    again = post(address, values | {"key": key[:-1]})
    assert "That key is not known" in again.alert
    returned = post(address, again.form("Sign in")[1] | {"key": knowledge.keys.create("buyer", []).key})
    assert returned.reply.url.raw_path == b"/parts?q=MMA"

    client.cookies.clear()
    assert get("/").texts("//*[@role='alert']") == []
    reply = client.get("/", headers=BROWSER | {"Cookie": "fabrickb_key=of-another-service"})
    assert "is not known to this service" in html.fromstring(reply.text).text_content()


def test_a_key_that_lacks_a_role_can_be_changed_on_the_way_to_the_page(client, get, post, knowledge):
    sign_in(client, knowledge, "reader")
    form = get(get("/reviews", q="a").link("another key"))
    assert "signed in as reader" in form.text
    address, values = form.form("Sign in")
    reached = post(address, values | {"key": knowledge.keys.create("buyer", ["review"]).key})
    assert (reached.status, reached.reply.url.raw_path) == (200, b"/reviews?q=a")


def test_a_fabrics_plan_leads_on_and_a_preset_has_its_sources_title(get):
    assert get("/plans/fabric", gpus=512).link("RoCE readiness") == "/plans/roce?gpus=512"
    assert get("/plans/tco").texts("//option[@value='article-004']")[0].startswith("Vitex")


def test_an_administrator_sees_and_finds_the_owners_of_reviews(client, get, knowledge, review):
    review("before-keys.csv")
    sign_in(client, knowledge, "purchasing", "review")
    review()
    assert "Owner" not in get("/reviews").texts("//th")
    sign_in(client, knowledge, "chief", "admin")
    newer, older = get("/reviews").texts("//td[@data-label='Owner']")
    assert (newer, older.endswith("with no key")) == ("purchasing", True)
    assert get("/reviews", q="purchasing").texts("//tbody/tr/th//a") == ["offer.csv"]
    assert client.get("/v1/reviews").json()["items"][0]["owner"] == "purchasing"


def test_deleting_is_asked_about_and_then_confirmed(add, get, post, review):
    post("/imports", {"action": "import"}, ("own.csv", "part,description\nEX-400,400G QSFP-DD DR4 transceiver\n"))
    pages = {"offer.csv": review(), "note.txt": f"/documents/{add('note.txt', 'A note.').id}", "own.csv": "/imports"}
    for name, path in pages.items():
        question = get(get(path).link("Delete"))
        assert f"{name}?" in question.text
        address, _ = question.form("Delete")
        assert re.search(rf"{name}”? was deleted", post(address).of("notice")[0])
        gone = get(address)
        assert (gone.status, gone.link("list of")) == (404, f"/{path.split('/')[1]}")
