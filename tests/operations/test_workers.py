"""Workers that die or hang, and processes that must not outlive their parents."""

import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import SimpleNamespace

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from fabrickb.api import workers
from fabrickb.api.gate.metrics import WORKERS_FOLDER, Metrics, forget_worker
from fabrickb.kb.base import processes
from fabrickb.kb.base.errors import Unavailable

CHECK = "/v1/check?module=MMA4Z00-NS&host=QM9700"
ENDLESS = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"
FRESH = {"Connection": "close"}


def descendants(pid, named):
    found = []
    for child in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if named in " ".join(child.cmdline()):
                found.append(child)
    return found


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.longest
@pytest.mark.fresh_process
def test_workers_are_replaced_and_end_with_their_parent(serve, web, eventually, tmp_path):
    address = serve("--workers", "2", FABRICKB_SPARQL_TIMEOUT_S="600", TMPDIR=str(tmp_path))
    parent = serve.processes[address]

    def events(name):
        lines = map(json.loads, serve.logs[address].read_text().split("\n")[:-1])
        return [line for line in lines if line.get("event") == name]

    def counted():
        families = text_string_to_metric_families(web.get(f"{address}/metrics", headers=FRESH).text)
        samples = [sample for family in families for sample in family.samples if sample.name.endswith("_count")]
        return sum(sample.value for sample in samples if sample.labels["route"] == "/v1/check")

    eventually(lambda: len(list(tmp_path.glob("*/*.serving"))) == 2)
    for _ in range(20):
        web.get(address + CHECK, headers=FRESH).raise_for_status()
    eventually(lambda: counted() == 20)

    stalled, crashing = descendants(parent.pid, "spawn_main")
    stalled.suspend()
    eventually(lambda: stalled.pid in [line["worker"] for line in events("stalled")])
    stalled.kill()
    if sys.platform == "linux":
        crashing.rlimit(psutil.RLIMIT_CORE, (0, 0))
    crashing.send_signal(signal.SIGSEGV)
    eventually(lambda: len(events("started")) == 2)
    deaths = {line["worker"]: line for line in events("died")}
    assert "SIGKILL" in deaths[stalled.pid]["cause"]
    assert "after a stall" in deaths[stalled.pid]["cause"]
    assert "Segmentation fault" in deaths[crashing.pid]["cause"]
    assert any("uvicorn" in frame for frame in deaths[crashing.pid]["trace"])
    assert counted() == 20

    web.get(f"{address}/sparql", params={"query": "ASK {}"}).raise_for_status()
    (querying,) = descendants(parent.pid, "sparql_worker")
    idle_s, family = querying.cpu_times().user, descendants(parent.pid, "")
    try:
        with ThreadPoolExecutor(1) as pool:
            pool.submit(web.get, f"{address}/sparql", params={"query": ENDLESS})  # on the same connection
            eventually(lambda: querying.cpu_times().user > idle_s + 0.2)
            parent.kill()
        eventually(lambda: all(map(has_ended, family)))
    finally:
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
    socket.create_server(("127.0.0.1", int(address.rpartition(":")[2]))).close()


def test_a_sparql_worker_outlasts_the_thread_that_asked_first(knowledge):
    others = set(descendants(os.getpid(), "sparql_worker"))
    with ThreadPoolExecutor(1) as pool:
        pool.submit(knowledge.sparql.query, "ASK {}", []).result()
    (first,) = set(descendants(os.getpid(), "sparql_worker")) - others
    knowledge.sparql.query("ASK {}", [])
    assert not has_ended(first)


class Sleeper:
    """Stands in for uvicorn's worker process, with a real process that never beats and ignores all but SIGKILL."""

    def __init__(self, *_):
        self.process = SimpleNamespace(join=lambda _: None)

    def start(self):
        self.child = subprocess.Popen(["sh", "-c", "trap '' USR2 TERM; echo; exec sleep 600"], stdout=subprocess.PIPE)
        with self.child.stdout as output:
            output.readline()
        self.pid, self.join = self.child.pid, self.child.wait

    def kill(self):
        self.child.kill()
        self.child.wait()

    @property
    def exitcode(self):
        return self.child.poll()


@pytest.fixture
def supervised(settings, tmp_path, monkeypatch, logged):
    """A supervisor of one sleeper, on a clock that the test moves."""
    now = SimpleNamespace(s=0)
    monkeypatch.setattr(workers, "time", SimpleNamespace(monotonic=lambda: now.s))
    monkeypatch.setattr(workers, "Process", Sleeper)
    monkeypatch.setattr("uvicorn.supervisors.multiprocess.SIGNALS", {})
    monkeypatch.setenv(WORKERS_FOLDER, str(tmp_path))
    supervisor, first = (
        workers.Supervisor(SimpleNamespace(workers=1), SimpleNamespace(close=lambda: None), tmp_path, settings),
        Sleeper(),
    )
    first.start()
    supervisor.processes.append(first)

    def wait(seconds, step=1):
        """Gives the log lines of that time."""
        for _ in range(seconds // step):
            now.s += step
            supervisor.keep_subprocess_alive()
        return [json.loads(line) for line in logged().splitlines()]

    def beat(phase):
        file = tmp_path / f"{first.pid}.{phase}"
        file.touch()
        os.utime(file, (now.s + 1, now.s + 1))

    yield SimpleNamespace(supervisor=supervisor, first=first, wait=wait, beat=beat)
    supervisor.processes[0].kill()


def test_a_worker_that_hangs_is_replaced(supervised):
    supervised.beat("serving")
    assert [line["event"] for line in supervised.wait(55)] == ["stalled"]
    died, started = supervised.wait(10)
    assert (died["cause"], died["worker"]) == ("it hung for 60 s (FABRICKB_WORKER_TIMEOUT_S)", supervised.first.pid)
    assert started["worker"] == supervised.supervisor.processes[0].pid != supervised.first.pid


def test_a_worker_that_loads_the_models_gets_longer(supervised):
    supervised.beat("loading the models")
    assert supervised.wait(50) == []
    assert [line["event"] for line in supervised.wait(200)] == ["stalled"]
    supervised.beat("loading the models")
    assert [line["event"] for line in supervised.wait(3)] == ["recovered"]
    assert [line["event"] for line in supervised.wait(310)] == ["stalled", "died", "started"]


def test_a_worker_is_not_blamed_for_the_time_that_the_machine_slept(supervised):
    supervised.beat("serving")
    assert supervised.wait(7200, step=3600) == []


@pytest.mark.parametrize("has_served", [False, True])
def test_a_worker_that_cannot_start_stops_only_a_service_that_never_served(supervised, monkeypatch, has_served):
    if has_served:
        supervised.beat("serving")
        supervised.wait(1)
    supervised.first.kill()
    supervised.first.child.returncode = workers.STARTUP_FAILURE
    assert [line["event"] for line in supervised.wait(1)] == (["died", "started"] if has_served else ["died"])
    assert supervised.supervisor.should_exit.is_set() != has_served
    if not has_served:
        monkeypatch.setattr(workers.Multiprocess, "run", lambda _: None)
        with pytest.raises(Unavailable, match="could not start"):
            supervised.supervisor.run()


def test_a_worker_that_hangs_does_not_keep_the_service_from_stopping(supervised):
    supervised.supervisor.join_all()
    assert supervised.first.exitcode == -signal.SIGKILL


def test_a_file_that_a_dead_worker_left_empty_does_not_fail_the_metrics(tmp_path, monkeypatch):
    monkeypatch.setenv(WORKERS_FOLDER, str(tmp_path))
    (tmp_path / "histogram_77.db").touch()
    forget_worker(77)
    assert Metrics().text({}) == b""


@pytest.mark.parametrize(
    ("cores", "quota", "count", "chosen", "threads"),
    [
        (8, "max 100000", 4, None, "2"),
        (2, "max 100000", 5, None, "1"),
        (64, "max 100000", 1, None, "4"),
        (64, "150000 100000", 1, None, "2"),
        (8, "max 100000", 4, "7", "7"),
    ],
)
def test_the_workers_share_out_the_cores(monkeypatch, tmp_path, cores, quota, count, chosen, threads):
    (tmp_path / "cpu.max").write_text(quota)
    monkeypatch.setattr(processes, "_CPU_QUOTA", tmp_path / "cpu.max")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(cores), raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: cores)
    monkeypatch.setattr(os, "environ", {"OMP_NUM_THREADS": chosen} if chosen else {})
    processes.share_cores(count)
    assert os.environ["OMP_NUM_THREADS"] == threads


def test_the_command_bounds_the_threads_before_anything_reads_the_bound():
    script = "import sys, fabrickb.api.cli.main; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
