"""Prints each measure beside its target: `python -m benchmarks [NAME…]`."""

import sys
from importlib import import_module

from benchmarks.harness import compile_package

NAMES = (
    "throughput",
    "batches",
    "startup",
    "ready",
    "memory",
    "scale",
    "fits",
    "reviews",
    "quotes",
    "plans",
    "ingest",
    "imports",
    "devices",
    "extraction",
    "answers",
    "search",
    "stalls",
    "replicas",
    "load",
)

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"No such benchmark: {', '.join(unknown)}. Choose from {', '.join(NAMES)}.")
compile_package()
for name in sys.argv[1:] or NAMES:
    for measure in import_module(f"benchmarks.{name}").run():
        print(measure, flush=True)
