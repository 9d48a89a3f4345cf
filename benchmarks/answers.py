"""Answers to our own questions, and their speed beside a plain PyTorch pipeline. No miss is printed."""

import json
import re
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from sentence_transformers import CrossEncoder, SentenceTransformer

from benchmarks.harness import Measure, seconds
from benchmarks.questions import CASES, FROM_THE_FIELD
from fabrickb.ingest.documents.ingester import Ingester
from fabrickb.kb.answers.model import Answer
from fabrickb.kb.documents.model import Details
from fabrickb.kb.knowledge import KnowledgeBase
from fabrickb.kb.search.corpus import Corpus
from fabrickb.kb.settings import Settings

_SHARED = Path(__file__).parents[2] / "shared"
_ARTICLES = sorted((_SHARED / "sources").glob("*.txt"))
_SAMPLED = 5  # the plain pipeline does the same work for every question, so one in five is timed
_ASCII = str.maketrans(dict.fromkeys("‐‑‒–—", "-") | {"µ": "u", "μ": "u", "×": "x", "’": "'"})


def plain(text: str) -> str:
    return " ".join(text.lower().translate(_ASCII).split())


def is_right(case: dict[str, Any], answer: Answer) -> bool:
    """An answer holds a phrase of each group, from a word's start; a question with no answer is declined."""
    if not (case["answerable"] and answer.answered):
        return case["answerable"] == answer.answered
    text = plain(answer.answer)
    return all(any(re.search(rf"(?<!\w){re.escape(plain(each))}", text) for each in group) for group in case["must"])


def has_evidence(case: dict[str, Any], passages: list[str]) -> bool:
    """Whether a passage holds the first or the second half of a labelled stretch."""
    for place in case["evidence"]:
        article = next(each for each in _ARTICLES if place["doc"] in each.name).read_text(encoding="utf-8")
        stretch = plain(article[place["start"] : place["end"]])
        middle = len(stretch) // 2
        if any(stretch[:middle] in each or stretch[middle:] in each for each in map(plain, passages)):
            return True
    return False


def baseline(settings: Settings, texts: list[str]) -> Callable[[str], list[str]]:
    """BM25 and embeddings fused by rank, and the top ten reranked, with the models as they come."""
    embedder = SentenceTransformer(settings.embedding_model, device="cpu")
    reranker, corpus = CrossEncoder(settings.reranking_model, device="cpu"), Corpus[str]()
    corpus.add((text, text) for text in texts)
    slots = corpus.unembedded()
    corpus.set_vectors(slots, embedder.encode([f"passage: {t}" for t in slots.values()], normalize_embeddings=True))

    def search(question: str) -> list[str]:
        vector, fused = embedder.encode(f"query: {question}", normalize_embeddings=True), defaultdict[str, float](float)
        for ranking in (corpus.by_keywords(question, 40), corpus.by_meaning(vector, 40)):
            for place, found in enumerate(ranking):
                fused[found.entry] += 1 / (60 + place)
        top = sorted(fused, key=lambda text: -fused[text])[:10]
        return [top[each["corpus_id"]] for each in reranker.rank(question, top)]

    return search


def rates(name: str, cases: list[dict[str, Any]], answers: list[Answer], least: float) -> Iterator[Measure]:
    """The share that is right, and the share that is answered and is not right."""
    right = [is_right(case, answer) for case, answer in zip(cases, answers, strict=True)]
    wrong = [answer.answered and not is_so for answer, is_so in zip(answers, right, strict=True)]
    yield Measure(f"{name}: right", statistics.mean(right), least, None, f"{sum(right)} of {len(cases)}")
    yield Measure(f"{name}: answered wrongly", statistics.mean(wrong), None, 0.1, f"{sum(wrong)} of {len(cases)}")


def customers_questions() -> list[str]:
    suites = ("cases/questions", "cases/chat", "field/lookups", "field/chat")
    files = [_SHARED / "acceptance" / f"{suite}.jsonl" for suite in suites]
    return [json.loads(line)["question"] for file in files for line in file.read_text("utf-8").splitlines()]


def run() -> Iterator[Measure]:
    with tempfile.TemporaryDirectory() as home:
        knowledge = KnowledgeBase(Settings(home=Path(home)))
        ask = knowledge.answerer.ask
        yield from rates("from the field", FROM_THE_FIELD, [ask(case["question"]) for case in FROM_THE_FIELD], 0.7)
        yield from rates("on the articles, no documents", CASES, [ask(case["question"]) for case in CASES], 0.55)

        for article in _ARTICLES:
            Ingester(knowledge).add(article.name, article.read_bytes(), Details())
        knowledge.search.refresh()
        yield from rates("on the articles", CASES, [ask(case["question"]) for case in CASES], 0.75)
        answerable = [case for case in CASES if case["answerable"]]
        hits = [knowledge.search.search(case["question"], "passage", 5).items for case in answerable]
        found = [has_evidence(case, [hit.text for hit in top]) for case, top in zip(answerable, hits, strict=True)]
        yield Measure("evidence in the top five", statistics.mean(found), 0.95, None, f"{sum(found)} of {len(found)}")

        texts = [passage.in_context for held in knowledge.documents.current().values() for passage in held.passages]
        plainly = baseline(knowledge.settings, texts)
        questions = [case["question"] for case in (*CASES, *FROM_THE_FIELD)] + customers_questions()
        own = statistics.median(seconds(partial(ask, question)) for question in questions)
        other = statistics.median(seconds(partial(plainly, question)) for question in questions[::_SAMPLED])
    detail = f"{own * 1000:.0f} against {other * 1000:.0f} ms, on {len(questions)} questions"
    yield Measure("median answer / plain PyTorch pipeline", own / other, None, 0.25, detail)
