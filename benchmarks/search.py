"""Search among very many passages, and checks during a burst of questions."""

import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import numpy as np

from benchmarks.harness import FABRICKB, Measure, seconds, serving
from benchmarks.ingest import documents
from benchmarks.questions import CASES
from benchmarks.workloads import port_checks
from fabrickb.kb.documents.model import Details, Passage, ReadDocument
from fabrickb.kb.knowledge import KnowledgeBase
from fabrickb.kb.settings import Settings
from fabrickb.kb.snapshot import Snapshot

_QUESTIONS = [case["question"] for case in CASES]


def filled(home: Path, snapshot: Snapshot, thousands: int) -> KnowledgeBase:
    """The passages get random vectors: embedding them would take an hour, and a search costs the same."""
    knowledge, chance = KnowledgeBase(Settings(home=home), snapshot), np.random.default_rng(1)
    knowledge.search.warm_up().join()
    size = len(knowledge.search.models.embed_query("size"))
    knowledge.search.models.embed = lambda texts, _: chance.normal(size=(len(texts), size)).astype("f4") / size**0.5
    for number, data in enumerate(documents(snapshot, thousands, 1000)):
        sections = [each.partition("\n\n") for each in data.decode().split("# ")[1:]]
        passages = [Passage(heading, text, 0, 0, None, ()) for heading, _, text in sections]
        knowledge.library.put(ReadDocument(f"{number}.md", str(number), "", [], passages, [], []), Details())
    knowledge.search.refresh()
    return knowledge


def run() -> Iterator[Measure]:
    snapshot = Snapshot()
    with tempfile.TemporaryDirectory() as home:
        spent = {filled(Path(home, str(count)), snapshot, count): [] for count in (1, 100)}
        for question in _QUESTIONS:
            for knowledge, times in spent.items():
                times.append(seconds(lambda: knowledge.search.search(question, "passage", 5)))  # noqa: B023
    few, many = (statistics.median(times) * 1000 for times in spent.values())
    yield Measure("a search at 100,000 passages / at 1,000", many / few, None, 3, f"{many:.0f} against {few:.0f} ms")

    checks = port_checks(snapshot, 2000)
    with (
        serving([FABRICKB, "serve"], "/readyz") as (port, _),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=120) as client,
        ThreadPoolExecutor(50) as askers,
    ):

        def check() -> float:
            time.sleep(0.005)
            return seconds(lambda: client.post("/v1/check", json=random.choice(checks)).raise_for_status())

        def ask(question: str) -> float:
            return seconds(lambda: client.post("/v1/ask", json={"question": question}).raise_for_status())

        alone = statistics.median(map(ask, _QUESTIONS[:20]))
        burst, during = [askers.submit(ask, question) for question in _QUESTIONS * 2], []
        while not all(each.done() for each in burst):
            during.append(check())
    slow = statistics.quantiles(during, n=100)[94]
    detail = f"{slow * 1000:.0f} against {alone * 1000:.0f} ms"
    yield Measure("P95 check among 50 askers / one question alone", slow / alone, None, 1, detail)
