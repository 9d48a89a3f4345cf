import gc
import os
import shutil
import subprocess
import sys
import time
from contextlib import closing
from functools import lru_cache
from pathlib import Path

import httpx
import pytest
from fastapi.testclient import TestClient
from hypothesis import settings as hypothesis_settings
from support import pgbouncer
from support import postgresql as postgresql_server
from support.forked import ForkedCommand, run_forked
from support.ports import free_port

from fabrickb.api.app import create_app
from fabrickb.ingest.documents.ingester import Ingester
from fabrickb.kb.compatibility.results import CheckRequest
from fabrickb.kb.documents.model import Details
from fabrickb.kb.knowledge import KnowledgeBase
from fabrickb.kb.settings import Settings
from fabrickb.kb.snapshot import Snapshot
from fabrickb.kb.store.database import Database

ROOT = Path(__file__).parent.parent
FABRICKB = str(Path(sys.executable).with_name("fabrickb"))
NO_MODEL = str(ROOT / "tests" / "fixtures" / "no" / "such" / "model")

gc.set_threshold(50_000, 10, 10)  # each full collection walks the whole graph
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every process that a test starts compiles the package again

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def missing(reason):
    """What is optional on a developer's machine is required in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def pytest_addoption(parser):
    parser.addoption("--postgresql", action="store_true", help="keep each test's data in PostgreSQL, not SQLite")


def pytest_collection_modifyitems(items):
    """The longest tests start first, so that no process is left to finish one alone."""
    items.sort(key=lambda item: item.get_closest_marker("longest") is None)


@pytest.fixture(scope="session")
def postgresql():
    if not postgresql_server.programs():
        missing("PostgreSQL is not installed")
    with postgresql_server.Server() as server:
        yield server


@pytest.fixture(scope="session")
def pooled(postgresql, tmp_path_factory):
    """Turns a database's address into one that leads to it through PgBouncer."""
    if not pgbouncer.program():
        missing("PgBouncer is not installed")
    with pgbouncer.pooling(postgresql.port, tmp_path_factory.mktemp("pgbouncer")) as port:
        yield lambda url: url.replace(f":{postgresql.port}/", f":{port}/")


@pytest.fixture(autouse=True, scope="session")
def _no_settings_from_outside():
    for name in [name for name in os.environ if name.startswith("FABRICKB_")]:
        del os.environ[name]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "sources").is_dir():
        missing("../shared is not there")
    return folder


@pytest.fixture(scope="session")
def snapshot():
    return Snapshot()


@pytest.fixture(scope="module")
def shared_snapshots():
    """A module's tests build each set of facts once. A snapshot never changes, and building one is most of their time."""
    build = lru_cache(maxsize=8)(Snapshot)
    with pytest.MonkeyPatch.context() as patch:
        for module in ("fabrickb.kb.knowledge", "fabrickb.ingest.imports.importer"):
            patch.setattr(f"{module}.Snapshot", lambda extra=(): build(tuple(extra)))
        yield


@pytest.fixture(scope="session")
def check(snapshot):
    return lambda *names, **details: snapshot.checker.check(CheckRequest(*names, **details))


@pytest.fixture(scope="session")
def migrated(tmp_path_factory, request):
    """The settings of a database that has its tables and no data."""
    url = request.getfixturevalue("postgresql").new_database() if request.config.option.postgresql else None
    settings = Settings(home=tmp_path_factory.mktemp("migrated"), database_url=url)
    Database(settings).close()
    return settings


@pytest.fixture
def settings(tmp_path, request):
    """An empty database, and models that cannot be had. For a test that uses `knowledge`, it is already migrated."""
    home, url, template = tmp_path / "home", None, None
    if "knowledge" in request.fixturenames and not request.node.get_closest_marker("unmigrated"):
        template = request.getfixturevalue("migrated")
    if request.config.option.postgresql:
        url = request.getfixturevalue("postgresql").new_database(copy_of=template and template.database_url)
    elif template:
        shutil.copytree(template.home, home)
    return Settings(home=home, database_url=url, embedding_model=NO_MODEL, reranking_model=NO_MODEL)


@pytest.fixture
def knowledge(settings, snapshot):
    with closing(KnowledgeBase(settings, snapshot)) as base:
        yield base


@pytest.fixture
def add(knowledge):
    return lambda name, text, **details: Ingester(knowledge).add(name, text.encode(), Details(**details))


@pytest.fixture
def client(knowledge):
    return TestClient(create_app(knowledge), base_url="http://127.0.0.1", client=("127.0.0.1", 50000))


@pytest.fixture(scope="session")
def semantic(tmp_path_factory, snapshot):
    """A knowledge base with the real models. Tests remove the documents that they add."""
    settings = Settings(home=tmp_path_factory.mktemp("semantic"))
    with closing(KnowledgeBase(settings, snapshot)) as base:
        if base.search.models.embedder.get() is None:
            missing("the embedding model cannot be downloaded")
        yield base


@pytest.fixture
def environment(settings):
    models = {"FABRICKB_EMBEDDING_MODEL": NO_MODEL, "FABRICKB_RERANKING_MODEL": NO_MODEL}
    return {
        **os.environ,
        "FABRICKB_HOME": str(settings.home),
        "FABRICKB_DATABASE_URL": settings.database_url or "",
        **models,
    }


@pytest.fixture
def run(environment, request, tmp_path_factory):
    """Runs the command in a process of its own: a forked one, unless the test is marked `fresh_process`."""

    def run(*arguments, input=None, **more):
        command = [FABRICKB, *map(str, arguments)]
        if not request.node.get_closest_marker("fresh_process"):
            return run_forked(command, environment | more, input, tmp_path_factory.mktemp("streams"), timeout=300)
        return subprocess.run(command, env=environment | more, input=input, capture_output=True, text=True, timeout=300)

    return run


@pytest.fixture
def serve(environment, request, tmp_path):
    """Starts the real service on loopback, and gives its address. `serve.processes` and `serve.logs` go by that."""

    def start(*arguments, **more):
        port = free_port()
        address, command = f"http://127.0.0.1:{port}", [FABRICKB, "serve", "--port", str(port), *arguments]
        serve.logs[address] = tmp_path / f"{port}.log"
        with serve.logs[address].open("wb") as log:
            if request.node.get_closest_marker("fresh_process"):
                serve.processes[address] = subprocess.Popen(command, env=environment | more, stderr=log)
            else:
                serve.processes[address] = ForkedCommand(command, environment | more, stderr=log.name)
        return address

    def wait(address):
        deadline = time.monotonic() + 120
        with httpx.Client(trust_env=False, timeout=120) as client:
            while True:
                try:
                    client.get(f"{address}/healthz").raise_for_status()
                    return address
                except httpx.TransportError:
                    assert serve.processes[address].poll() is None, serve.logs[address].read_text()
                    assert time.monotonic() < deadline
                    time.sleep(0.05)

    def serve(*arguments, **more):
        return wait(start(*arguments, **more))

    serve.start, serve.wait, serve.processes, serve.logs = start, wait, {}, {}
    yield serve
    for address, process in serve.processes.items():
        process.terminate()
        process.wait()
        print(serve.logs[address].read_text()[-3000:])  # shown if the test fails
