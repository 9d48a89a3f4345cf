PYTHON ?= python3
BIN := .venv/bin
SHARED ?= ../shared
CHECKOUTS ?= .venv/sources
# PyTorch's default Linux build brings several GB of GPU libraries. Set TORCH_INDEX to an index of its CPU builds,
# or put a CPU wheel where pip looks, to do without them.
TORCH ?= torch==2.13.0
TORCH_INDEX ?=
# Tests run in this many processes. Each gets one thread, or PyTorch's threads would fight them for the cores.
JOBS ?= 2
ONE_THREAD := OMP_NUM_THREADS=1
PYTEST := $(ONE_THREAD) $(BIN)/pytest --numprocesses $(JOBS) --dist worksteal
LOWEST := .venv/lowest
TYPECHECK := PYTHONPATH=.typecheck MYPYPATH=.typecheck

.PHONY: run setup setup-dev test test-postgresql test-lowest lint acceptance audit knowledge vectors catalog docs release-fixtures benchmarks

run: setup
	$(BIN)/fabrickb serve

# What running needs.
setup: .venv/runnable

# That, and the tools for tests and checks.
setup-dev: .venv/ready

.venv/torch:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX)) '$(TORCH)' || $(BIN)/pip install --quiet torch
	touch $@

.venv/runnable: pyproject.toml | .venv/torch
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/ready: pyproject.toml | .venv/torch
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch .venv/runnable $@

test: setup-dev
	$(PYTEST)

# mypy and import-linter cannot see setuptools' package-dir, so they get a folder of links.
.typecheck:
	mkdir -p .typecheck/fabrickb && touch .typecheck/fabrickb/__init__.py
	for p in ontology kb ingest api; do ln -sfn ../../$$p .typecheck/fabrickb/$$p; done

lint: setup-dev .typecheck
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	cd .typecheck && ../$(BIN)/mypy --config-file ../pyproject.toml fabrickb/ontology fabrickb/kb fabrickb/ingest fabrickb/api
	$(TYPECHECK) $(BIN)/lint-imports --no-cache

# The tests that touch the store, again on the other database.
test-postgresql: setup-dev
	$(PYTEST) --postgresql tests/documents tests/imports/test_lifecycle.py tests/operations tests/purchasing/test_files.py \
		tests/purchasing/test_revisions.py \
		tests/service/test_released.py tests/service/test_routes.py tests/service/test_schema.py

# The tests, with each direct dependency at its lower bound in pyproject.toml.
test-lowest:
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/python tests/support/lowest_versions.py > $(LOWEST)/pins.txt
	$(LOWEST)/bin/pip install --quiet $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX)) "$$(grep '^torch==' $(LOWEST)/pins.txt)"
	$(LOWEST)/bin/pip install --quiet --constraint $(LOWEST)/pins.txt --editable '.[dev]'
	$(ONE_THREAD) $(LOWEST)/bin/pytest --numprocesses $(JOBS) --dist worksteal

acceptance: setup-dev
	$(ONE_THREAD) $(BIN)/python -m tests.support.score_acceptance $(SHARED)/acceptance

audit: setup-dev
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' > .venv/installed.txt
	$(BIN)/pip-audit --strict --no-deps --disable-pip --requirement .venv/installed.txt

knowledge: setup-dev
	$(BIN)/python -m fabrickb.ingest.documents.builtin_claims $(SHARED)/sources > .venv/extracted.ttl
	mv .venv/extracted.ttl kb/data/claims/extracted.ttl

vectors: setup
	$(BIN)/python -m fabrickb.ingest.documents.builtin_vectors kb/data/vectors

catalog: setup
	$(BIN)/python -m fabrickb.ingest.catalog $(CHECKOUTS) kb/data/generated > .venv/left-out.txt

docs: setup-dev
	$(BIN)/python docs/generate.py

release-fixtures: setup-dev
	$(BIN)/python -m tests.support.record_release

benchmarks: setup-dev
	$(BIN)/python -m benchmarks
