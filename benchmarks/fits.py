"""A page of what fits a host with 10,000 imported parts, against the same page with the built-in catalog alone.

The ratios are of processor time. A first call is made on a snapshot that has answered no request.
"""

import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from fastapi.testclient import TestClient

from benchmarks.harness import Measure
from benchmarks.workloads import parts_table
from fabrickb.api.app import create_app
from fabrickb.ingest.imports.importer import import_file
from fabrickb.kb.base import memory
from fabrickb.kb.imports.model import ImportOptions
from fabrickb.kb.knowledge import KnowledgeBase
from fabrickb.kb.settings import Settings

_HOSTS = ("SN5600", "QM9700", "SN4700", "SN3700", "MCX75310AAS-NEAT", "DGX H100", "SN2700", "QM8700")
_ADDRESSES = {"route": "/v1/hosts/{}/parts", "web page": "/hosts/{}"}


def _seconds_a_host(settings: Settings, address: str) -> list[float]:
    with closing(KnowledgeBase(settings)) as knowledge:
        client = TestClient(create_app(knowledge), base_url="http://127.0.0.1", client=("127.0.0.1", 50000))
        knowledge.snapshot.prepare()
        client.get("/healthz")  # builds the framework's own parts, which would flatter the ratio
        memory.exempt_loaded_objects()
        spent = []
        for host in _HOSTS:
            before = time.process_time()
            client.get(address.format(host)).raise_for_status()
            spent.append(time.process_time() - before)
        return spent


def run() -> Iterator[Measure]:
    memory.collect_less_often()  # as the `fabrickb` command does
    with tempfile.TemporaryDirectory() as folder:
        built_in, large = Settings(home=Path(folder, "built-in")), Settings(home=Path(folder, "large"))
        with closing(KnowledgeBase(large)) as knowledge:
            import_file(knowledge, "parts.csv", parts_table(knowledge.snapshot, 10_000), ImportOptions())
        _seconds_a_host(built_in, _ADDRESSES["web page"])  # compiles the templates
        for name, address in _ADDRESSES.items():
            without, within = _seconds_a_host(built_in, address), _seconds_a_host(large, address)
            for call, calls in (("first call", slice(1)), ("other hosts", slice(1, None))):
                before, after = (1000 * sum(spent[calls]) / len(spent[calls]) for spent in (without, within))
                detail = f"{after:.0f} against {before:.0f} ms"
                yield Measure(f"what fits, 10,000 more parts: {name}, {call}", after / before, None, 3, detail)
