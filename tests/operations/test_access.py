import json
import re

import pytest
from fastapi import FastAPI
from fastapi.routing import iter_route_contexts
from fastapi.testclient import TestClient
from pydantic import SecretStr

from fabrickb.api.app import create_app
from fabrickb.api.gate.routes import UNDECLARED, RoutePolicies, allow
from fabrickb.kb.base.callers import ROLES

CHECK = "/v1/check?module=MMA4Z00-NS&host=QM9700"
HTML = {"Accept": "text/html"}
EXPECTED = {
    (None, "requests"): """
        GET /healthz, GET /readyz, POST /chat/slack, POST /chat/mattermost, POST /chat/teams, GET /static/{name},
        GET /sign-in, POST /sign-in, POST /sign-out, HEAD /healthz, HEAD /readyz
    """,
    ("read", "requests"): """
        GET /openapi.json, HEAD /openapi.json, GET /metrics, GET /v1/me, POST /v1/check, GET /v1/check,
        POST /v1/connect, GET /v1/connect, GET /v1/parts, GET /v1/parts/{id}, GET /v1/parts/{id}/hosts,
        GET /v1/hosts, GET /v1/hosts/{id}, GET /v1/hosts/{id}/parts, GET /v1/concepts, GET /v1/concepts/{id},
        GET /v1/compare, GET /v1/claims, GET /v1/conflicts, GET /v1/proposals, GET /v1/documents,
        GET /v1/documents/{id}, GET /v1/documents/jobs/{id}, GET /v1/imports, GET /v1/imports/template,
        GET /v1/imports/{id}, POST /v1/plans/fabric, POST /v1/plans/tco, GET /v1/plans/checklists, GET /, GET /docs,
        GET /suggestions, GET /check, GET /connect, GET /identify, GET /parts, GET /parts/{id}, GET /hosts,
        GET /hosts/{id}, GET /concepts, GET /concepts/{id}, GET /compare, GET /conflicts, GET /documents,
        GET /documents/jobs/{id}, GET /documents/{id}/delete, GET /documents/{id:path}, GET /curation,
        GET /documents/{id}/propose,
        GET /curation/parts/{id}, GET /curation/claims/{id}, GET /plans, GET /plans/fabric, GET /plans/tco,
        GET /plans/roce, GET /plans/checklists, GET /ontology, GET /imports, GET /imports/{id}/delete, GET /sources/{id}
    """,
    ("read", "questions"): """
        POST /v1/ask, GET /v1/search, POST /mcp, GET /ask, POST /ask, GET /search
    """,
    ("read", "tasks"): """
        POST /v1/identify, POST /v1/check/dump, GET /sparql, POST /sparql, GET /v1/graph, POST /v1/plans/bom,
        POST /v1/plans/schedule, POST /v1/plans/roce, POST /identify, POST /identify/check, GET /query, GET /matrix,
        POST /v1/checks,
        GET /query/result.csv, GET /plans/bom, GET /plans/bom/{file}, POST /plans/roce
    """,
    ("review", "requests"): """
        GET /v1/reviews, DELETE /v1/reviews/{id}
    """,
    ("review", "tasks"): """
        POST /v1/reviews, GET /v1/reviews/{id}, POST /v1/reviews/{id}/rerun, GET /v1/reviews/{id}/changes,
        GET /v1/reviews/{id}/sheet, GET /v1/reviews/{id}/report, GET /reviews, POST /reviews, GET /reviews/{id},
        GET /reviews/{id}/sheet, POST /reviews/{id}/columns, POST /reviews/{id}/revision, POST /reviews/{id}/rerun,
        GET /v1/reviews/stale, GET /reviews/{id}/delete, POST /reviews/{id}/delete,
        GET /v1/bids, GET /v1/bids/sheet, GET /v1/bids/report, GET /bids, GET /bids/sheet, GET /bids/report
    """,
    ("curate", "tasks"): """
        POST /imports, POST /imports/{id}/delete,
        POST /v1/documents, DELETE /v1/documents/{id}, POST /v1/imports, DELETE /v1/imports/{id},
        GET /v1/imports/{id}/export, POST /v1/proposals/{id}/decision, POST /v1/claims/{id}/decision,
        POST /v1/proposals, POST /documents/{id}/propose,
        POST /documents, POST /documents/{id}/delete, POST /curation/parts/{id}, POST /curation/claims/{id}
    """,
    ("admin", "requests"): """
        GET /v1/audit
    """,
}


@pytest.fixture
def app(knowledge):
    for name in ("slack_signing_secret", "mattermost_token", "teams_secret"):
        setattr(knowledge.settings, name, SecretStr("c2VjcmV0"))
    return create_app(knowledge)


def sample(path):
    return re.sub(r"{[^}]+}", "x", path)


@pytest.fixture
def policies(app):
    return app.state.policies


def test_every_route_declares_its_role_and_load_class(app, policies):
    served = {(method, route.path) for route in iter_route_contexts(app.routes) for method in route.methods}
    assert served == set(policies.by_route)
    assert [route for route, policy in policies.by_route.items() if policy is UNDECLARED] == []


def test_the_gate_finds_the_expected_role_and_load_class_of_every_route(policies):
    expected = {tuple(route.split()): access for access, routes in EXPECTED.items() for route in routes.split(",")}
    assert set(policies.by_route) == set(expected)
    for (method, path), (role, load) in expected.items():
        assert policies.policy_for(method, sample(path)) == (path, role, load)


def test_a_route_does_not_borrow_the_role_of_another_that_matches_its_path():
    app = FastAPI()
    app.get("/things/forgotten")(lambda: "secret")
    app.get("/things/{id}")(allow("curate", load="tasks")(lambda id: id))
    app.get("/things/shadowed")(allow("read", load="requests")(lambda: "never reached"))
    policies = RoutePolicies(app.routes)
    assert policies.policy_for("GET", "/things/forgotten") is UNDECLARED
    assert policies.policy_for("GET", "/things/shadowed") == ("/things/{id}", "curate", "tasks")


def test_a_chat_platform_that_is_not_set_up_is_not_asked_for_a_key(client, key):
    key("root", "admin")
    assert [client.post(path).status_code for path in ("/chat/slack", "/chat/other")] == [404, 401]


def test_every_route_refuses_those_without_its_role(app, policies, key):
    client = TestClient(app, base_url="http://kb.example", client=("192.0.2.1", 1))
    keys = {role: key(role, role) for role in ROLES}
    for (method, path), policy in policies.by_route.items():
        if policy.role:
            assert client.request(method, sample(path)).status_code == 401, path
        for role, header in keys.items():
            if policy.role and path not in ("/mcp", "/v1/graph"):
                refused = client.request(method, sample(path), headers=header).status_code in (401, 403)
                assert refused == (policy.role not in ("read", role) and role != "admin"), (path, role)


def test_no_route_that_writes_is_open_to_readers(policies):
    reading = (
        "/v1/check",
        "/v1/connect",
        "/v1/identify",
        "/v1/ask",
        "/v1/plans/",
        "/sparql",
        "/mcp",
        "/ask",
        "/identify",
        "/plans/",
        "/chat/",
        "/sign-",
    )
    posts = [
        path
        for (method, path), policy in policies.by_route.items()
        if method in ("POST", "DELETE") and policy.role in (None, "read")
    ]
    assert [path for path in posts if not path.startswith(reading)] == []


def test_a_route_with_no_stated_role_is_for_administrators(app, key):
    app.get("/forgotten")(lambda: "secret")
    client = TestClient(app)
    assert client.get("/forgotten", headers=key("all", "review", "curate")).status_code == 404
    assert client.get("/forgotten", headers=key("root", "admin")).json() == "secret"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Origin": "http://127.0.0.1"}, 200),
        ({"Host": "kb.example"}, 403),
        ({"Host": "127.0.0.1.kb.example"}, 403),
        ({"Host": "localhost@kb.example"}, 403),
        ({"Host": "kb.example", "Origin": "http://kb.example", "Sec-Fetch-Site": "same-origin"}, 403),
        ({"Origin": "http://kb.example"}, 403),
        ({"Origin": "http://127.0.0.1:3000", "Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_without_keys_foreign_hosts_and_origins_are_refused(client, headers, status):
    assert client.get(CHECK, headers=headers).status_code == status


def test_without_keys_another_machine_is_refused(app):
    reply = TestClient(app, base_url="http://localhost", client=("192.0.2.1", 1)).get(CHECK)
    assert (reply.status_code, "fabrickb keys create" in reply.json()["detail"]) == (403, True)


def test_it_does_not_start_on_another_address_without_a_key_that_works(run):
    made = json.loads(run("keys", "create", "bot", "--json").stdout)
    run("keys", "revoke", made["id"])
    done = run("serve", "--host", "0.0.0.0", "--port", "0")
    assert (done.returncode, "fabrickb keys create" in done.stderr) == (2, True)


def test_a_key_is_made_used_and_revoked_on_a_live_service(run, serve, web, eventually, knowledge):
    address = serve()
    assert web.get(address + CHECK).status_code == 200
    secret = run("keys", "create", "purchasing", "--role", "review").stdout.strip()
    eventually(lambda: web.get(address + CHECK).status_code == 401)
    header = {"Authorization": f"Bearer {secret}"}
    assert web.get(f"{address}/v1/me", headers=header).json()["roles"] == ["read", "review"]
    assert web.get(f"{address}/sparql?query=ASK%7B%7D", auth=("any", secret)).json()["boolean"] is True
    assert web.get(address + CHECK, headers={"Authorization": f"Bearer {secret[:-1]}"}).status_code == 401

    run("keys", "revoke", "purchasing")
    eventually(lambda: web.get(address + CHECK, headers=header).status_code == 401)
    assert web.get(address + CHECK).status_code == 401  # revoking the last key does not open the service
    run("backup", knowledge.settings.home.parent / "copy")
    kept = (knowledge.settings.home.parent / "copy").read_bytes().decode("latin-1") + run("keys", "list").stdout
    assert "purchasing" in kept
    assert secret[-32:] not in kept + serve.logs[address].read_text()


@pytest.mark.parametrize("arguments", [("create", "local:root"), ("create", "a", "--role", "boss"), ("revoke", "none")])
def test_bad_usage_of_keys_makes_none(run, knowledge, arguments):
    assert (run("keys", *arguments).returncode, knowledge.keys.all()) == (2, [])


def test_a_review_is_visible_only_to_its_owner_and_to_administrators(client, key, files):
    owner, other, admin = key("buyer-a", "review"), key("buyer-b", "review", "curate"), key("root", "admin")
    id = client.post("/v1/reviews", files=files["/v1/reviews"], headers=owner).json()["id"]
    own = client.post("/v1/reviews", files=files["/v1/reviews"], headers=other).json()["id"]
    for method, path in client.app.state.policies.by_route:
        if "reviews/{id}" in path:
            address = path.format(id=id) + (f"?since={own}" if "changes" in path else "")
            reply = client.request(
                method, address, headers=other, files=files["/v1/reviews"] if method == "POST" else None
            )
            assert (reply.status_code, "MMA4Z00" in reply.text) == (404, False), path
    assert client.get(f"/v1/reviews/{own}/changes?since={id}", headers=other).status_code == 404
    assert id not in client.get("/reviews", headers=other).text
    rotated = key("buyer-a", "review")
    assert [client.get("/v1/reviews", headers=each).json()["total"] for each in (rotated, other, admin)] == [1, 1, 2]
    assert [client.get(f"/v1/reviews/{id}", headers=each).status_code for each in (owner, admin)] == [200, 200]


def test_every_write_leaves_an_entry_and_a_refused_one_leaves_none(client, key, files, eventually, settings):
    header, admin = key("lab", "curate", "review"), key("root", "admin")
    ids = {route: client.post(route, files=file, headers=header).json()["id"] for route, file in files.items()}
    claim = client.get("/v1/claims?source=guide.md", headers=header).json()["items"][0]["id"]
    decided = client.post(f"/v1/claims/{claim}/decision", json={"action": "reject", "by": "root"}, headers=header)
    assert decided.json()["decision"]["by"] == "lab for root"
    assert client.post("/v1/imports", files={"file": ("bad.csv", b"part,lanes\nX,many\n")}, headers=header).is_error
    for route, id in ids.items():
        client.delete(f"{route}/{id}", headers=header).raise_for_status()
    settings.job_threshold_bytes = 1
    job = client.post("/v1/documents", files=files["/v1/documents"], headers=header).headers["location"]
    eventually(lambda: client.get(job, headers=header).json()["status"] == "done")

    entries = client.get("/v1/audit", headers=admin).json()["items"][::-1]
    assert [(each["action"], each["by"].partition(":")[0]) for each in entries] == [
        *[("key.create", "local")] * 2,
        *((f"{kind}.add", "lab") for kind in ("document", "import", "review")),
        ("decision.reject", "lab"),
        *((f"{kind}.delete", "lab") for kind in ("document", "import", "review")),
        ("job.submit", "lab"),
        ("document.add", "lab"),
    ]
    assert entries[-1]["key_id"] == entries[0]["target"]


def test_a_browser_signs_in_returns_to_its_page_and_signs_out(client, knowledge):
    secret, page = knowledge.keys.create("buyer", []).key, "/check?module=MMA4Z00-NS&host=QM9700"
    asked = client.get(page, headers=HTML)
    assert (asked.status_code, page.replace("&", "&amp;") in asked.text) == (401, True)
    assert client.post("/sign-in", data={"key": "wrong"}).status_code == 401
    assert client.post("/sign-in", data={"key": secret}, headers={"Origin": "http://kb.example"}).status_code == 403

    signed = client.post("/sign-in", data={"key": f" {secret}\n", "next": page})
    assert (signed.url.raw_path.decode(), "Sign out" in signed.text) == (page, True)
    assert "HttpOnly" in signed.history[0].headers["set-cookie"]
    refused = client.get("/reviews", headers=HTML)
    assert (refused.status_code, "<h1>Not allowed" in refused.text, "role review" in refused.text) == (403, True, True)
    client.post("/sign-out")
    assert client.get(page).status_code == 401


@pytest.mark.parametrize("wanted", ["//kb.example", "/\\kb.example", "https://kb.example", "/\t/kb.example"])
def test_signing_in_leads_to_no_other_site(client, knowledge, wanted):
    form = {"key": knowledge.keys.create("buyer", []).key, "next": wanted}
    assert client.post("/sign-in", data=form, follow_redirects=False).headers["location"] == "/"
