import threading
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

from fabrickb.ingest.documents.builtin_vectors import record_texts
from fabrickb.ingest.documents.ingester import Ingester
from fabrickb.kb.documents.model import Details
from fabrickb.kb.search.corpus import Corpus
from fabrickb.kb.search.embeddings import Embeddings
from fabrickb.kb.search.shipped_vectors import shipped_vectors
from fabrickb.kb.settings import Settings
from fabrickb.kb.snapshot import Snapshot

NOTES = (
    "# Dirt\n\nWipe each ferrule with a dry swab before mating it.\n\n"
    "# Money\n\nInvoices are paid thirty days after delivery.\n\n"
    "# Heat\n\nBlanking panels stop warm exhaust from looping back to the intake.\n"
)


def test_a_passage_is_found_by_meaning_and_embedded_once(semantic, monkeypatch):
    Ingester(semantic).add("notes.md", NOTES.encode(), Details())
    result = semantic.search.search("keeping racks cool", "passage")
    assert (result.mode, result.items[0].heading) == ("semantic", "Heat")

    embedded, embed = [], semantic.search.models.embed
    monkeypatch.setattr(semantic.search.models, "embed", lambda texts, _: embedded.extend(texts) or embed(texts))
    Ingester(semantic).add("notes.md", NOTES.replace("thirty", "sixty").encode(), Details())
    semantic.search.refresh()
    semantic.library.delete("notes.md")
    assert len(embedded) == 1
    assert "sixty" in embedded[0]


def test_without_the_model_search_goes_by_keywords_and_says_so(knowledge, add):
    add("notes.md", NOTES)
    result = knowledge.search.search("swabs", "passage")
    assert (result.mode, [hit.heading for hit in result.items]) == ("keyword", ["Dirt"])
    assert "could not be loaded" in result.notice


def test_a_name_finds_its_own_record_first(knowledge):
    for query, kind, key in (
        ("pfc", "concept", "pfc"),
        ("MMA4Z00-NS", "part", "MMA4Z00-NS"),
        ("qm9700", "host", "QM9700"),
    ):
        best = knowledge.search.search(query).items[0]
        assert (best.kind, best.id) == (kind, key)


def test_a_query_is_text_and_never_search_syntax(knowledge):
    assert knowledge.search.search('pfc" OR NEAR(* body:^ -', "concept").items
    assert knowledge.search.search('"*"', "concept").items == []


def test_the_vectors_of_the_built_in_parts_and_hosts_ship(snapshot):
    """A few may be missing, since a change to the catalog need not wait for the model."""
    keys = list(record_texts(snapshot))
    assert len(shipped_vectors(Settings().embedding_model, keys)) > 0.9 * len(keys), "run `make vectors`"


class Model:
    """Vectors that cost nothing to make. It records its texts, and waits with any on the parts named EX- until `go`."""

    def __init__(self):
        self.texts, self.go = [], threading.Event()
        self.go.set()

    def embed(self, texts, as_queries=False):
        if any(text.startswith("EX-") for text in texts):
            assert self.go.wait(120)
        self.texts += texts
        return np.random.default_rng(len(self.texts)).random((len(texts), 384), dtype=np.float32) / 20


@pytest.fixture
def model(knowledge, monkeypatch):
    model, models = Model(), knowledge.search.models
    monkeypatch.setattr(models.embedder, "model", model)
    monkeypatch.setattr(models, "embed", model.embed)
    monkeypatch.setattr(models, "embed_query", lambda _: np.ones(384, np.float32))
    monkeypatch.setattr(knowledge.search._embeddings, "_model", Settings().embedding_model)
    return model


@cache
def with_parts(count):
    lines = [
        f'<urn:fabrickb:part:EX-{number}> a fkb:Part ; fkb:model "EX-{number}" ; fkb:kind c:transceiver ; '
        "fkb:evidence [ fkb:level fkb:SecondHand ; fkb:source <https://example.com/> ] ."
        for number in range(7000, 7000 + count)
    ]
    prefixes = "@prefix c: <urn:fabrickb:concept:> . @prefix fkb: <urn:fabrickb:term:> ."
    return Snapshot([("parts.ttl", "\n".join([prefixes, *lines]).encode())])


def found(knowledge, query):
    return [hit.id for hit in knowledge.search.search(query, "part", 3).items]


def test_new_parts_are_embedded_behind_a_search_that_says_so(knowledge, client, model):
    knowledge.search.warm_up().join()
    model.go.clear()
    knowledge.search.use(with_parts(40))
    assert found(knowledge, "EX-7013")[0] == "EX-7013"
    assert "Some parts are still being embedded" in client.get("/readyz").json()["notice"]
    model.go.set()
    for thread in threading.enumerate():
        if thread.name == "embedding":
            thread.join()
    assert sum(text.startswith("EX-") for text in model.texts) == 40
    assert "embedded" not in client.get("/readyz").json()["notice"]


def test_search_is_ready_before_the_catalog_is_embedded(knowledge, client, model):
    model.go.clear()
    knowledge.search.use(with_parts(40))
    loading = knowledge.search.warm_up()
    while knowledge.search.loading:
        loading.join(0.01)
    assert "still being embedded" in client.get("/readyz").json()["notice"]
    assert found(knowledge, "EX-7013")[0] == "EX-7013"
    model.go.set()
    loading.join()
    assert knowledge.search.being_embedded == []


def test_a_price_list_is_not_embedded_and_its_parts_are_still_found(knowledge, model):
    knowledge.search.use(with_parts(1001))
    knowledge.search.warm_up().join()
    assert found(knowledge, "is there a transceiver 7513 for InfiniBand")[0] == "EX-7513"
    assert not any(text.startswith("EX-") for text in model.texts)


def test_a_change_of_facts_indexes_only_the_differences(knowledge, snapshot, monkeypatch):
    assert "EX-7013" not in found(knowledge, "EX-7013")
    added, add = [], Corpus.add
    monkeypatch.setattr(Corpus, "add", lambda corpus, entries: added.extend(entries) or add(corpus, entries))
    knowledge.search.use(with_parts(40))
    assert (found(knowledge, "EX-7013")[0], len(added)) == ("EX-7013", 40)
    knowledge.search.use(snapshot)
    assert "EX-7013" not in found(knowledge, "EX-7013")
    assert (found(knowledge, "MMA4Z00-NS")[0], len(added)) == ("MMA4Z00-NS", 40)


def test_processes_that_need_the_same_vectors_share_the_work(knowledge, model):
    """The second does all it needs while the first is in its first batch."""
    texts, waiting = [f"text {number}" for number in range(200)], [True]
    second = Embeddings(knowledge.database, knowledge.search.models)

    def embed(batch, as_queries):
        if waiting and waiting.pop():
            second.of(texts)
        return model.embed(batch)

    first = Embeddings(knowledge.database, SimpleNamespace(embedder=knowledge.search.models.embedder, embed=embed))
    assert len(first.of(texts)) == 200
    assert len(model.texts) <= 200 + 32
