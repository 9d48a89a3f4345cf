"""Questions that need no model are asked without one; the others, with the real ones."""

import pytest

from fabrickb.ingest.documents.ingester import Ingester
from fabrickb.kb.documents.model import Details
from fabrickb.kb.search.corpus import Corpus

GUIDE = """# Cooling The Walrus Cluster In 2031: A Field Guide For Optics

The Walrus cluster keeps its OSFP modules under 55 °C with rear-door heat exchangers. Spare modules are stored in room 12.

| Hall | Fabric | Leaf uplinks |
|---|---|---|
| North | InfiniBand | 32 |
| South | RoCE | 16 |
"""


@pytest.fixture
def ask(knowledge):
    return knowledge.answerer.ask


@pytest.fixture
def guide(semantic):
    Ingester(semantic).add("walrus.md", GUIDE.encode(), Details(publisher="Walrus Labs"))
    yield semantic
    semantic.remove_document("walrus.md")


@pytest.mark.parametrize(
    ("question", "route", "phrases"),
    [
        ("what is PFC", "guide", ["Priority"]),
        ("define infinband", "guide", ["InfiniBand"]),
        ("what does TCO stand for", "definition", ["otal cost of ownership"]),
    ],
)
def test_what_the_graph_answers_loads_no_model(knowledge, ask, question, route, phrases):
    answer = ask(question)
    assert (answer.route, [each for each in phrases if each not in answer.answer]) == (route, [])
    assert all(statement.citations for statement in answer.statements)
    models = knowledge.search.models
    assert (models.reranker.failure, models.embedder.failure) == (None, None)  # an attempt would have failed


def test_a_wrong_figure_comes_with_its_correction(ask):
    answer = ask("what does a fr4 draw").answer
    assert "12 W" in answer
    assert "under 5" in answer


def test_a_check_is_read_from_the_sentence(ask):
    answer = ask("will MMA4Z00-NS400 work in a QM9700?")
    assert (answer.verdict, "heat_sink" in {each.dimension for each in answer.check.findings}) == ("incompatible", True)


@pytest.mark.parametrize(
    ("question", "lead"),
    [
        ("why does infiniband need PFC", "InfiniBand does not use PFC; it uses credit-based flow control"),
        ("how do i set ECN on my infiniband switch", "InfiniBand does not use ECN"),
    ],
)
def test_a_false_premise_is_corrected_first(ask, question, lead):
    assert ask(question).answer.startswith(lead)


@pytest.mark.parametrize(
    "question",
    ["why does roce need PFC", "why does infiniband not need PFC", "does ethernet have credit based flow control"],
)
def test_a_premise_that_holds_or_is_arguable_is_left(ask, question):
    assert "does not use" not in ask(question).statements[0].text


def test_a_verb_is_not_taken_for_a_cost(ask):
    answer = ask("does infiniband support adaptive routing").answer
    assert ("daptive routing" in answer, "$" in answer) == (True, False)
    assert "$449,712" in ask("how much is support for infiniband").answer


@pytest.mark.parametrize(
    ("question", "route"),
    [
        ("what's the price of a QM9700 today", "declined_live"),
        ("why is my cluster slow right now", "declined_own_state"),
        ("who won the world cup", "declined_off_topic"),
        ("best gpu for gaming", "declined_off_topic"),
        ("what's a good fiber diet", "declined_off_topic"),
    ],
)
def test_what_the_knowledge_lacks_is_declined_with_the_reason(semantic, question, route):
    answer = semantic.answerer.ask(question)
    assert (answer.answered, answer.route, answer.citations) == (False, route, [])


@pytest.mark.parametrize(
    ("question", "phrases"),
    [
        ("how does InfiniBand avoid dropping packets?", ["credit"]),
        ("how much more expensive is infiniband than ethernet", ["3x", "1.5-2.5", "Vitex"]),
        ("at how many gpus does infiniband win", ["256", "2,048"]),
        ("DAC vs AOC", ["DAC", "AOC"]),
        ("can i run rdma on ethernet", ["RoCE"]),
    ],
)
def test_a_fresh_install_explains(semantic, question, phrases):
    answer = semantic.answerer.ask(question)
    assert [each for each in phrases if each not in answer.answer] == []
    assert len(answer.answer) <= 700


def test_a_new_document_answers_at_once_with_exact_quotes(guide):
    answer = guide.answerer.ask("how does the walrus cluster cool its osfp modules?")
    assert "rear-door heat exchangers" in answer.statements[0].text
    assert "Walrus Labs" in answer.statements[0].text
    assert "Field Guide" not in answer.answer
    quotes = [each.quote for each in answer.citations if each.source == "walrus.md"]
    assert quotes
    assert all(quote in GUIDE for quote in quotes)


def test_a_table_row_is_read_with_its_header(guide):
    assert "South – Fabric: RoCE; Leaf uplinks: 16" in guide.answerer.ask("leaf uplinks in the south hall").answer


def test_a_large_corpus_is_searched_by_its_rarer_words():
    corpus = Corpus()
    corpus.add((f"cable number{number}", number) for number in range(13_000))
    assert [found.entry for found in corpus.by_keywords("cable number77 absent", 5)] == [77]
    assert len(corpus.by_keywords("cable absent", 5)) == 5
    corpus.add([("absent", -1)])
    assert [found.entry for found in corpus.by_keywords("cable absent", 5)] == [-1]
