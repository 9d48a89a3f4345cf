import io
import resource
import socket
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import psutil
import pytest
from fastapi.testclient import TestClient
from reportlab.pdfgen.canvas import Canvas

from fabrickb.api.app import create_app
from fabrickb.api.server import MAX_HEAD_BYTES
from fabrickb.kb.knowledge import KnowledgeBase

CHECK = "/v1/check?module=MMA4Z00-NS&host=QM9700"
JSON = {"Content-Type": "application/json"}


def inflating():
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        with archive.open("xl/workbook.xml", "w") as member:
            for _ in range(310):
                member.write(b" " * 1_000_000)
    return saved.getvalue()


def pages(count):
    canvas = Canvas(saved := io.BytesIO())
    for _ in range(count):
        canvas.drawString(50, 700, "A page of text about cables.")
        canvas.showPage()
    canvas.save()
    return saved.getvalue()


def upload(route, name, data):
    return route, {"files": {"file": (name, data)}}


def over_the_limits():
    """Requests just over each default, by the setting that must be named."""
    yield "MAX_REQUEST_BYTES", "/v1/identify", {"json": {"text": "x" * 2_000_001}}
    yield "MAX_REQUEST_BYTES", "/v1/check", {"content": iter([b" " * 1_000_000] * 3), "headers": JSON}
    yield "MAX_REQUEST_BYTES", "/mcp", {"content": b" " * 2_000_001, "headers": JSON}
    for route in ("/v1/check", "/v1/ask", "/v1/plans/tco"):
        yield "MAX_JSON_DEPTH", route, {"content": b'{"a":' + b"[" * 900_000 + b"]" * 900_000 + b"}", "headers": JSON}
    yield "MAX_UPLOAD_BYTES", *upload("/v1/reviews", "a.csv", b"x" * 50_000_001)
    yield "MAX_UNPACKED_BYTES", *upload("/v1/reviews", "a.xlsx", inflating())
    yield "MAX_QUOTE_LINES", *upload("/v1/reviews", "a.csv", b"Part,Qty\n" + b"MMA4Z00-NS,1\n" * 100_000)
    yield "MAX_REVIEW_ROWS", *upload("/v1/reviews", "a.csv", b"Part,Qty\n" + b"a,1\n" * 12_000_000)
    yield "MAX_PDF_PAGES", *upload("/v1/documents", "a.pdf", pages(1001))
    yield "MAX_IMPORT_ROWS", *upload("/v1/imports", "a.csv", b"alias,part\n" + b"1,MMA4Z00-NS\n" * 10_001)
    yield "MAX_IMPORT_BYTES", *upload("/v1/imports", "a.csv", b"x" * 10_000_001)
    yield "SPARQL_MAX_QUERY_CHARS", "/sparql", {"data": {"query": "ASK {}" + " " * 20_000}}


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_what_is_over_a_limit_is_refused_by_name_under_a_cap_on_memory_and_time(serve, web, eventually):
    address = serve()
    eventually(lambda: "loading" not in web.get(f"{address}/readyz").text)
    process = psutil.Process(serve.processes[address].pid)
    process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + 700_000_000,) * 2)
    process.rlimit(psutil.RLIMIT_CPU, (int(sum(process.cpu_times()[:2])) + 120,) * 2)
    for setting, route, request in over_the_limits():
        reply = web.post(address + route, **request)
        assert (reply.status_code // 100, f"FABRICKB_{setting}" in reply.text) == (4, True), (route, reply.text[:300])
    laughs = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)) + "parts: *a40"
    for text in (laughs, "[" * 500_000):
        assert web.post(f"{address}/v1/imports", files={"file": ("a.yaml", text.encode())}).is_client_error
        assert web.post(
            f"{address}/v1/plans/roce", content=text, headers={"Content-Type": "application/yaml"}
        ).is_client_error
    assert web.get(address + CHECK).json()["verdict"] == "compatible"


def test_a_review_that_takes_too_long_is_ended_and_not_stored(client, settings, files):
    settings.review_timeout_s = 1e-9
    reply = client.post("/v1/reviews", files=files["/v1/reviews"])
    assert (
        reply.status_code,
        "FABRICKB_REVIEW_TIMEOUT_S" in reply.text,
        client.get("/v1/reviews").json()["total"],
    ) == (422, True, 0)


def test_brackets_in_a_string_are_no_nesting(client):
    assert client.post("/v1/identify", json={"text": '[{\\"' * 500}).json()["modules"] == []


def test_a_body_that_never_arrives_is_given_up(serve):
    address = urlsplit(serve(FABRICKB_REQUEST_TIMEOUT_S="0.2"))
    with socket.create_connection((address.hostname, address.port), timeout=120) as client:
        client.sendall(b"POST /v1/ask HTTP/1.1\r\nHost: localhost\r\nContent-Length: 50\r\n\r\n{")
        reply = client.makefile("rb").read()
    assert (reply[9:12], b"FABRICKB_REQUEST_TIMEOUT_S" in reply) == (b"408", True)


def test_a_client_that_offers_http2_keeps_its_body(serve, web):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAMAAABkAAQAAP__"}
    reply = web.post(f"{serve()}/v1/check", json={"module": "MMA4Z00-NS", "host": "QM9700"}, headers=offer)
    assert reply.json()["verdict"] == "compatible"


def test_headers_without_end_are_refused_and_long_bodies_are_not(serve):
    address = urlsplit(serve())
    start = b"POST /v1/check HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
    body = b'{"module": "MMA4Z00-NS"}'.ljust(10 * MAX_HEAD_BYTES)
    requests = {
        b"400": (start + b"X-Note: ").ljust(MAX_HEAD_BYTES + 1, b"a"),
        b"200": start + b"Content-Length: %d\r\n\r\n" % len(body) + body,
    }
    for status, request in requests.items():
        with socket.create_connection((address.hostname, address.port), timeout=120) as client:
            client.sendall(request)
            assert client.makefile("rb").read()[9:12] == status


def test_a_key_over_its_rate_is_told_when_to_return_and_others_go_on(client, key, settings):
    settings.max_requests_per_minute = 1
    busy, other = key("busy"), key("other")
    replies = [client.get(CHECK, headers=each) for each in (busy, busy, other)]
    assert [each.status_code for each in replies] == [200, 429, 200]
    assert 0 < int(replies[1].headers["retry-after"]) <= 60


@pytest.mark.parametrize(
    ("lane", "held", "address", "unaffected"),
    [
        ("questions", "fabrickb.kb.search.search.Search.search", "/v1/search?q=cable", CHECK),
        ("tasks", "fabrickb.kb.graph.sparql.Sparql.query", "/sparql?query=ASK%7B%7D", CHECK),
        ("requests", "fabrickb.kb.documents.library.Library.documents", "/v1/documents", "/v1/search?q=cable"),
    ],
)
def test_overload_is_shed_while_other_work_goes_on(client, settings, monkeypatch, lane, held, address, unaffected):
    setattr(settings, f"max_open_{lane}", 1)
    entered, released = threading.Event(), threading.Event()
    with ThreadPoolExecutor(1) as pool, monkeypatch.context() as patch:
        patch.setattr(held, lambda *_: (entered.set(), released.wait(120), 1 / 0))
        first = pool.submit(client.get, address)
        assert entered.wait(120)
        patch.undo()
        shed, other = client.get(address), client.get(unaffected)
        released.set()
    assert (shed.status_code, shed.headers["retry-after"], other.status_code) == (429, "1", 200)
    assert (first.result().status_code, client.get(address).status_code) == (500, 200)  # a failure frees its place


def test_a_writer_that_waits_too_long_is_told_to_try_again(knowledge, snapshot, files):
    impatient = KnowledgeBase(knowledge.settings.model_copy(update={"database_wait_s": 0.3}), snapshot)
    client = TestClient(create_app(impatient), base_url="http://localhost", client=("::1", 1))
    with knowledge.database.writing():
        reply = client.post("/v1/reviews", files=files["/v1/reviews"])
    assert (reply.status_code, "retry-after" in reply.headers, client.get("/v1/reviews").json()["total"]) == (
        503,
        True,
        0,
    )
    impatient.close()


def test_a_database_that_never_answers_is_given_up(run):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"postgresql://user:hush@127.0.0.1:{silent.getsockname()[1]}/db"
        done = run("keys", "list", FABRICKB_DATABASE_URL=url, FABRICKB_DATABASE_TIMEOUT_S="2")
    assert (done.returncode, "DATABASE_TIMEOUT_S" in done.stderr, "hush" in done.stderr) == (2, True, False)
