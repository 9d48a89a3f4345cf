"""Under a root path, no address leaves it, whether the proxy strips that path or passes it on."""

import re
from collections import Counter
from urllib.parse import urldefrag, urljoin, urlsplit

import pytest
from fastapi.testclient import TestClient
from lxml import html

from fabrickb.api.app import create_app
from fabrickb.api.web.site import ROUTERS
from fabrickb.api.web.static_files import static_files
from fabrickb.kb.base.errors import BadInput
from fabrickb.kb.settings import Settings

ROOT = "/tools/kb"
BROWSER = {"Accept": "text/html"}
DATASHEET = "# WLR-400-DR4 400G QSFP-DD DR4 Transceiver\n\nReach: 500 m\n\nInfiniBand lead times are 30 to 40 weeks.\n"
OWN_PARTS = "part,maker,description\nEX-400,Example,400G OSFP flat-top SR4 InfiniBand transceiver\n"
OWN_CHECK = {"module": "EX-400", "host": "QM9700"}
NOT_LINKED = {"/suggestions", "/plans", "/sign-in", "/documents/jobs/{id}"}


@pytest.fixture
def client(knowledge):
    knowledge.settings.root_path = ROOT
    return TestClient(create_app(knowledge), base_url="http://127.0.0.1", client=("127.0.0.1", 50000))


def addresses_in(page):
    """Every attribute that holds an address, whatever its name. A field's value is no address."""
    for element in html.fromstring(page).iter("*"):
        for name, value in element.items():
            if name in ("href", "src", "action") or (value.startswith("/") and name != "value"):
                yield value, element.get("method") != "post"


def crawl(client, starts):
    """Follows links and redirects, a few of each kind, and gives the routes that it reached."""
    waiting, seen, kinds = list(starts), set(starts), Counter()
    while waiting:
        address = waiting.pop(0)
        path = urlsplit(address).path.removeprefix(ROOT)
        route = client.app.state.policies.policy_for("GET", path).route
        kind = route, bool(urlsplit(address).query)
        kinds[kind] += 1
        if kinds[kind] > 2 and route != "unlisted":
            continue
        reply = client.get(address, headers=BROWSER, follow_redirects=False)
        assert reply.status_code < 400, address
        links = [(reply.headers["location"], True)] if reply.is_redirect else []
        if reply.headers.get("content-type", "").startswith("text/html"):
            assert int(reply.headers["content-length"]) == len(reply.content)
            links += addresses_in(reply.text)
        for link, opens in links:
            if link.startswith(("https://", "http://")) and urlsplit(link).hostname != "127.0.0.1":
                continue
            target = urldefrag(urljoin(address, link)).url
            assert target.startswith(f"{ROOT}/"), f"{address} leads to {link}"
            if opens and target not in seen:
                seen.add(target)
                waiting.append(target)
    return {route for route, _ in kinds}


def test_no_page_leads_out_of_the_root_path(client, knowledge, root):
    client.post(f"{ROOT}/sign-in", data={"key": knowledge.keys.create("admin", ["admin"]).key})
    bids = [(name, (root / "examples" / "bids" / name).read_bytes()) for name in ("complete.csv", "copies.csv")]
    posted = [client.post(f"{ROOT}/reviews", files={"file": file}) for file in bids]
    reviews = "&".join(f"review={reply.url.path.rpartition('/')[2]}" for reply in posted)
    posted += [
        client.post(f"{ROOT}/documents", files={"file": ("sheet.md", DATASHEET)}),
        client.post(f"{ROOT}/imports", files={"file": ("own.csv", OWN_PARTS)}, data={"action": "import"}),
        client.post(f"{ROOT}/identify", data={"text": "400G QSFP-DD DR4"}),
        client.get(f"{ROOT}/no-such-page", headers=BROWSER),
    ]
    for reply in posted:
        assert reply.url.path.startswith(f"{ROOT}/")
        assert [link for link, _ in addresses_in(reply.text) if re.match(f"(?!{ROOT}/)/", link)] == []
    starts = ["/", "/parts/", f"/bids?{reviews}", "/search?q=lead+times", "/check?module=EX-400&host=QM9700"]
    reached = crawl(client, [ROOT + start for start in starts])
    pages = {route.path for router in ROUTERS for route in router.routes if "GET" in route.methods}
    assert pages - reached - NOT_LINKED == set()


def test_no_script_or_style_names_an_address_from_the_sites_root():
    for name, file in static_files().items():
        assert not re.search(rb"""["'`]/\w|url\(\s*/""", file.data), name


@pytest.mark.parametrize("sent", [ROOT, ""], ids=["passed on", "stripped"])
def test_the_api_and_the_gate_hold(sent, client, knowledge):
    client.post(f"{sent}/v1/imports", files={"file": ("own.csv", OWN_PARTS)}).raise_for_status()
    checked = client.post(f"{sent}/v1/check", json=OWN_CHECK)
    assert f'"url":"{ROOT}/sources/' in checked.text
    assert checked.json() == client.get(f"{sent}/v1/check", params=OWN_CHECK).json()
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "check", "arguments": OWN_CHECK}}
    tag = client.get(f"{sent}/v1/parts/EX-400").headers["etag"]
    assert client.get(f"{sent}/v1/parts/EX-400", headers={"If-None-Match": tag}).status_code == 304
    assert client.get(f"{sent}/openapi.json").json()["servers"] == [{"url": ROOT}]
    assert f" {ROOT}/openapi.json" in client.get(f"{sent}/v1/nothing").json()["detail"]
    slashed = client.get(f"{sent}/v1/parts/?limit=1", follow_redirects=False)
    assert slashed.headers["location"] == f"{ROOT}/v1/parts?limit=1"
    knowledge.settings.job_threshold_bytes = 1
    with client:
        assert '"/sources/' not in client.post(f"{sent}/mcp", json=call).raise_for_status().text
        job = client.post(f"{sent}/v1/documents", files={"file": ("sheet.md", DATASHEET)})
        assert job.headers["location"].startswith(f"{ROOT}/v1/documents/jobs/")
        reader = {"Authorization": f"Bearer {knowledge.keys.create('reader', []).key}"}
        assert client.get(f"{sent}/healthz").status_code == 200
        assert client.post(f"{sent}/v1/check", json=OWN_CHECK).status_code == 401
        assert client.post(f"{sent}/v1/check", json=OWN_CHECK, headers=reader).status_code == 200
        assert client.get(f"{sent}/v1/reviews", headers=reader).status_code == 403


@pytest.mark.parametrize(("wanted", "reached"), [("/parts?q=a", "/parts?q=a"), ("/../x", "/"), ("/a/%2E./../x", "/")])
def test_signing_in_and_out_stay_under_the_root_path(wanted, reached, client, knowledge):
    form = {"key": knowledge.keys.create("reader", []).key, "next": wanted}
    reply = client.post(f"{ROOT}/sign-in", data=form, follow_redirects=False)
    assert reply.headers["location"] == ROOT + reached
    assert f"Path={ROOT};" in reply.headers["set-cookie"]
    assert client.get(ROOT).status_code == 200
    assert client.post(f"{ROOT}/sign-out").url.path == f"{ROOT}/sign-in"
    assert client.get(ROOT).status_code == 401


def test_a_users_text_that_looks_like_an_address_is_left_alone(client, add):
    text = 'The walrus wrote <a href="/parts"> and {"a":1,"url":"/sources/a"} here.'
    document = add("note.txt", text)
    assert text in html.fromstring(client.get(f"{ROOT}/documents/{document.id}").text).text_content()
    (hit,) = client.get(f"{ROOT}/v1/search", params={"q": "walrus", "kind": "passage"}).json()["items"]
    assert (hit["text"], hit["url"]) == (text, f"{ROOT}/documents/{document.id}#passage-0")
    table = client.get(f"{ROOT}/v1/search", params={"q": "walrus"}, headers={"Accept": "text/csv"})
    assert ",/documents/" not in table.text


@pytest.mark.parametrize(
    "given", [{"public_url": "https://a.example/kb/"}, {"public_url": "https://a.example", "root_path": "/kb/"}]
)
def test_the_public_address_and_the_root_path_complete_each_other(given):
    settings = Settings(**given)
    assert (settings.public_url, settings.root_path) == ("https://a.example/kb", "/kb")


@pytest.mark.parametrize("path", ["kb", "/k b", "//kb", "/kb/..", '/k"b', "/other"])
def test_a_root_path_that_cannot_work_is_refused(path):
    with pytest.raises(BadInput, match="root path"):
        Settings(root_path=path, public_url="https://a.example/kb")


def test_the_command_refuses_a_root_path_that_is_one_of_its_own(run):
    done = run("serve", "--port", 0, "--root-path", "/reviews")
    assert (done.returncode, "its own /reviews" in done.stderr) == (2, True)
