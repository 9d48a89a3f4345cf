import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import anyio
import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from fabrickb.api.chat.seen import SeenRequests
from fabrickb.ingest.documents.jobs import Jobs
from fabrickb.ingest.imports.importer import import_file
from fabrickb.ingest.purchasing.reviewer import review_file
from fabrickb.kb.base.errors import Unavailable
from fabrickb.kb.documents.model import Details
from fabrickb.kb.imports.model import ImportOptions
from fabrickb.kb.knowledge import KnowledgeBase
from fabrickb.kb.purchasing.buyer_file import ReviewOptions
from fabrickb.kb.store.database import Database

CHECK = "/v1/check?module=EX-200&host=QM8790"


def test_replicas_start_together_share_writes_and_outlast_the_database(postgresql, serve, run, web, files, eventually):
    database = {"FABRICKB_DATABASE_URL": postgresql.new_database()}
    one, other = map(serve.wait, [serve.start(**database), serve.start(**database)])
    web.headers["Authorization"] = (
        "Bearer " + run("keys", "create", "root", "--role", "admin", **database).stdout.strip()
    )
    eventually(lambda: all(web.get(f"{each}/v1/me").json()["name"] == "root" for each in (one, other)))

    made = {route: web.post(one + route, files=file).json() for route, file in files.items()}
    assert [web.get(f"{other}{route}/{each['id']}").status_code for route, each in made.items()] == [200] * 3
    eventually(lambda: web.get(other + CHECK).json()["kb_version"] == made["/v1/imports"]["kb_version"])
    verdict, found = web.get(one + CHECK).json(), web.get(f"{other}/v1/search?q=cable&kind=passage").json()
    assert (verdict["verdict"], verdict, bool(found["total"])) == ("conditional", web.get(other + CHECK).json(), True)

    postgresql.stop()
    try:
        eventually(lambda: 'fabrickb_up{part="database"} 0' in web.get(f"{other}/metrics").text)
        assert web.get(other + CHECK).json() == verdict
        assert web.get(f"{other}/v1/search?q=cable&kind=passage").json() == found
        assert web.get(other + CHECK, headers={"Authorization": ""}).status_code == 401
        for route, file in files.items():
            refused = web.post(other + route, files=file)
            assert (refused.status_code, "retry-after" in refused.headers, "hush" in refused.text) == (503, True, False)
    finally:
        postgresql.start()
    web.delete(f"{other}/v1/imports/parts.csv").raise_for_status()
    eventually(lambda: web.get(one + CHECK).json()["verdict"] == "unknown")
    assert web.get(f"{one}/v1/reviews").json()["total"] == 1
    assert "hush" not in serve.logs[other].read_text()


@pytest.mark.fresh_process
def test_workers_share_writes_and_metrics_and_stop_cleanly(serve, web, files, eventually):
    address, fresh = serve("--workers", "2"), {"Connection": "close"}
    version = web.post(f"{address}/v1/imports", files=files["/v1/imports"]).json()["kb_version"]
    asked = []

    def versions():
        with ThreadPoolExecutor(8) as pool:
            asked.extend(pool.map(lambda _: web.get(address + CHECK, headers=fresh).json()["kb_version"], range(40)))
        return set(asked[-40:])

    def counted():
        samples = (
            s for each in text_string_to_metric_families(web.get(f"{address}/metrics").text) for s in each.samples
        )
        return sum(s.value for s in samples if s.name.endswith("_count") and s.labels["route"] == "/v1/check")

    eventually(lambda: versions() == {version})
    eventually(lambda: counted() == len(asked))
    serve.processes[address].terminate()
    assert serve.processes[address].wait(60) == 0
    assert {json.loads(line)["level"] for line in serve.logs[address].read_text().splitlines()} == {"info"}


@pytest.mark.fresh_process
def test_a_request_under_way_is_finished_before_the_service_stops(serve, web, root, eventually):
    address, quote = serve(), (root / "examples" / "quote.csv").read_bytes()
    process = serve.processes[address]

    def body():
        yield b'--b\r\nContent-Disposition: form-data; name="file"; filename="quote.csv"\r\n\r\n'
        web.get(f"{address}/healthz")
        process.terminate()
        eventually(lambda: not listening())
        yield quote + b"\r\n--b--\r\n"

    def listening():
        try:
            return web.get(f"{address}/healthz").is_success
        except httpx.TransportError:
            return False

    reply = web.post(
        f"{address}/v1/reviews", content=body(), headers={"Content-Type": "multipart/form-data; boundary=b"}
    )
    assert (reply.status_code, process.wait(60) in (0, -signal.SIGTERM)) == (201, True)


def test_writers_that_start_together_migrate_once_and_lose_no_update(settings):
    script = (
        "from fabrickb.kb.settings import Settings; from fabrickb.kb.store.database import Database, raise_counter\n"
        "print(flush=True); database = Database(Settings.model_validate_json(input()))\n"
        "for _ in range(50):\n"
        "    with database.writing() as session: raise_counter(session, 'turns')"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    writers = [subprocess.Popen([sys.executable, "-c", script], **pipes) for _ in range(6)]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(settings.model_dump_json() + "\n")
    assert [(writer.communicate(), writer.returncode)[1] for writer in writers] == [0] * 6
    with closing(Database(settings)) as database:
        assert database.counter("turns") == 300


@pytest.fixture
def replica(settings, snapshot):
    with closing(KnowledgeBase(settings, snapshot)) as base:
        yield base


def test_a_chat_retry_that_reaches_another_replica_is_handled_once(knowledge, replica):
    knowledge.settings.chat_timeout_s = 600
    assert [anyio.run(SeenRequests(each).first, "event", 60) for each in (knowledge, replica)] == [True, False]
    assert [anyio.run(SeenRequests(each).first, "lapsed", 0) for each in (knowledge, replica)] == [True, True]


def test_a_job_is_left_to_the_replica_that_holds_it(knowledge, replica, monkeypatch):
    started = []
    monkeypatch.setattr(Jobs, "_start", lambda _, id: started.append(id))
    job = Jobs(knowledge).submit("a.txt", b"Some text.", Details())
    Jobs(replica).tend()
    assert started == [job.id]


def test_a_job_that_keeps_being_cut_short_fails_with_the_cause(knowledge, monkeypatch, eventually):
    def away(*_):
        raise Unavailable("The database is away.")

    monkeypatch.setattr("fabrickb.ingest.documents.jobs.Ingester.add", away)
    knowledge.settings.job_lease_s = 1e-6
    jobs = Jobs(knowledge)
    job = jobs.submit("a.txt", b"Some text.", Details())
    eventually(lambda: jobs.tend() or jobs.get(job.id).status == "failed")
    assert "5 times" in jobs.get(job.id).error


@pytest.mark.parametrize("later", ["upload", "job", "removal"])
def test_a_job_does_not_undo_a_later_change(knowledge, add, monkeypatch, later):
    monkeypatch.setattr(Jobs, "_start", lambda *_: None)
    add("a.md", "# First\n\nText.")
    jobs, put = Jobs(knowledge), knowledge.library.put
    job = jobs.submit("a.md", b"# Second\n\nText.", Details())
    change = {
        "upload": lambda: add("a.md", "# Third\n\nText."),
        "job": lambda: jobs._run(jobs.submit("a.md", b"# Third\n\nText.", Details()).id),
        "removal": lambda: knowledge.remove_document("a.md"),
    }[later]

    def overtaken(*given):
        monkeypatch.setattr(knowledge.library, "put", put)
        change()
        return put(*given)

    monkeypatch.setattr(knowledge.library, "put", overtaken)
    jobs._run(job.id)
    assert [each.title for each in knowledge.library.documents()] == ([] if later == "removal" else ["Third"])
    assert (jobs.get(job.id).status, "later change" in jobs.get(job.id).error) == ("failed", True)


def test_jobs_of_one_name_are_both_done_in_their_order(knowledge, monkeypatch):
    monkeypatch.setattr(Jobs, "_start", lambda *_: None)
    jobs = Jobs(knowledge)
    ids = [jobs.submit("a.md", text, Details()).id for text in (b"# First\n\nText.", b"# Second\n\nText.")]
    for id in ids:
        jobs._run(id)
    assert ([jobs.get(id).status for id in ids], knowledge.library.get("a.md").title) == (["done"] * 2, "Second")


def test_a_review_knows_of_a_ban_that_another_process_has_just_stored(knowledge, settings, snapshot, root):
    quote = (root / "examples" / "bids" / "complete.csv").read_bytes()
    assert review_file(knowledge, "q.csv", quote, ReviewOptions()).verdict == "approve"
    with closing(KnowledgeBase(settings, snapshot)) as other:
        import_file(other, "bans.csv", b"part,result\nMMA4Z00-NS-FLT,banned\n", ImportOptions())
    assert review_file(knowledge, "q.csv", quote, ReviewOptions()).verdict == "reject"
