"""Search over passages, concepts, parts and hosts: BM25 and embeddings fused by rank, then reranked."""

import math
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Literal, cast

from fabrickb.kb.base.paging import Page
from fabrickb.kb.documents.cache import CachedDocument, DocumentCache
from fabrickb.kb.documents.sentences import table_rows
from fabrickb.kb.search.corpus import Corpus, stems
from fabrickb.kb.search.embeddings import Embeddings
from fabrickb.kb.search.entries import KINDS, Entry, Kind, Section, builtin, passages
from fabrickb.kb.search.guide.index import GuideIndex
from fabrickb.kb.search.models import Models
from fabrickb.kb.search.queries import Speller
from fabrickb.kb.snapshot import Snapshot

_CANDIDATES = 40  # taken from each ranking
_RERANKED = 10
_FUSED_WEIGHT = 4  # of the fused rank, in the reranker's log-odds
_FEEDBACK_NOTES, _FEEDBACK_PASSAGES, _FEEDBACK_WEIGHT = 2, 2, 0.3
_PROSE: tuple[Section, ...] = ("passage", "concept", "note")
_RECORDS: tuple[Section, ...] = ("part", "host")
_RECORDS_AT_ONCE = 64  # each batch is stored, so that a restart loses little
_FUSION = 20  # the constant of reciprocal rank fusion


@dataclass
class Hit:
    kind: Kind
    id: str
    text: str
    source: str
    score: float
    title: str
    heading: str | None
    page: int | None
    url: str | None  # of the passage, or of the record's source


@dataclass
class SearchResult(Page[Hit]):
    mode: Literal["semantic", "keyword"]
    notice: str | None


@dataclass
class Ranked:
    entry: Entry
    score: float


class Search:
    def __init__(self, snapshot: Snapshot, documents: DocumentCache, models: Models, embeddings: Embeddings) -> None:
        self._snapshot, self._documents, self.models, self._embeddings = snapshot, documents, models, embeddings
        self._corpora: dict[Section, Corpus[Entry]] = {}
        self._slots: dict[CachedDocument, list[int]] = {}
        self._indexed: dict[str, CachedDocument] | None = None
        self._indexing, self._embedding = threading.Lock(), threading.Lock()
        self._warming, self.speller = False, Speller(snapshot)
        self.embedding_catalog = False  # while it is, parts and hosts that have no vector are found by keywords

    def use(self, snapshot: Snapshot) -> None:
        """Takes up new facts. The passages' index stays."""
        with self._indexing:
            self._snapshot, self.speller = snapshot, Speller(snapshot)
            self._corpora = {kind: corpus for kind, corpus in self._corpora.items() if kind == "passage"}

    @cached_property
    def guide(self) -> GuideIndex:
        """The guide is built in, so its index outlasts a change of facts."""
        return GuideIndex(self._snapshot.triples, self._embeddings)

    def warm_up(self) -> threading.Thread:
        """Loads the models and embeds everything in the background. Until the prose is done, search is by keywords."""
        self._warming = self.embedding_catalog = True
        thread = threading.Thread(target=self._embed_everything, name="models", daemon=True)
        thread.start()
        return thread

    def _embed_everything(self) -> None:
        """The catalog comes last, so that its size does not decide when the service is ready."""
        try:
            if not self.models.embedder.get():
                return
            self.models.reranker.get()
            for kind in _PROSE:
                self._embed(self._corpus(kind), wait=True)
            self.guide.embedded()
            self._warming = False
            for kind in _RECORDS:
                self._embed_in_batches(self._corpus(kind))
        finally:
            self._warming = self.embedding_catalog = False

    def _embed_in_batches(self, corpus: Corpus[Entry]) -> None:
        while texts := dict(islice(corpus.unembedded().items(), _RECORDS_AT_ONCE)):
            corpus.set_vectors(texts, self._embeddings.of(list(texts.values()), None))

    @property
    def loading(self) -> bool:
        return self._warming

    @property
    def unavailable_reason(self) -> str | None:
        """Why search is by keywords only, if it is."""
        return "the models are still loading" if self._warming else self.models.embedder.failure

    def semantic(self) -> bool:
        return not self._warming and self.models.embedder.get() is not None

    def can_rerank(self) -> bool:
        return self.semantic() and self.models.reranker.get() is not None

    def refresh(self, progress: Callable[[int, int], None] | None = None) -> None:
        """Indexes and embeds the documents that have changed."""
        corpus = self._corpus("passage")
        unembedded = list(corpus.unembedded().values())
        if unembedded and (self.models.embedder.model or self._embeddings.missing(unembedded)) and self.semantic():
            self._embed(corpus, wait=True, progress=progress)

    def search(self, query: str, kind: Kind | None = None, limit: int = 10, offset: int = 0) -> SearchResult:
        ranked = self._ranked(query, (kind,) if kind else KINDS, max(_CANDIDATES, offset + limit))
        hits = [
            Hit(
                cast(Kind, e.kind),
                e.id,
                e.text,
                e.citation.source,
                round(each.score, 4),
                e.citation.title,
                p and p.heading,
                p and p.page,
                e.citation.url,
            )
            for each in ranked[offset : offset + limit]
            for e, p in [(each.entry, each.entry.passage)]
        ]
        notice = self.unavailable_reason and f"Searched by keywords only: {self.unavailable_reason}."
        return SearchResult(hits, len(ranked), "keyword" if notice else "semantic", notice)

    def fused(
        self, query: str, *groups: tuple[Section, ...], most: int = _CANDIDATES, models: bool = True
    ) -> list[list[Ranked]]:
        """For each group of kinds, its entries by BM25 and by vector together, with scores from 0 to 1."""
        expanded, vector, found = self.speller.expanded(query), None, []
        for kinds in groups:
            corpora = [corpus for kind in kinds if (corpus := self._corpus(kind))]
            rankings = [[hit for corpus in corpora for hit in corpus.by_keywords(f"{query} {expanded}", most)]]
            if corpora and models and self.semantic():
                for kind in kinds:
                    if kind in _PROSE or not self.embedding_catalog:
                        self._embed(self._corpus(kind), wait=False)
                vector = self.models.embed_query(expanded) if vector is None else vector
                rankings.append([hit for corpus in corpora for hit in corpus.by_meaning(vector, most)])
            found.append(_fused_by_rank(rankings, most))
        return found

    def _ranked(self, query: str, kinds: tuple[Kind, ...], most: int) -> list[Ranked]:
        """A record whose name is the whole query comes first."""
        meant = self.speller.mended(query)
        ranked, notes = self.fused(meant, kinds, ("note",), most=most)
        if "passage" in kinds:
            self._add_feedback(ranked, notes[:_FEEDBACK_NOTES])
        if ranked and self.can_rerank():
            self._rerank(self.speller.expanded(meant), ranked)
        entities = self._snapshot.entities.find(query.strip(), prose=False)
        named = {entity.key for entity in entities if entity.end - entity.start == len(query.strip())}
        for each in ranked:
            each.score = 1.0 if f"{each.entry.kind}:{each.entry.id}" in named else each.score * 0.999
        return sorted(ranked, key=lambda each: -each.score)

    def _add_feedback(self, ranked: list[Ranked], notes: list[Ranked]) -> None:
        """Lifts passages that are like the best topic notes, which put a question into the sources' terms."""
        found = {each.entry: each for each in ranked}
        for note in notes:
            for place, (_, entry) in enumerate(
                self._corpus("passage").by_keywords(note.entry.text, _FEEDBACK_PASSAGES)
            ):
                if entry not in found:
                    ranked.append(found.setdefault(entry, Ranked(entry, 0)))
                found[entry].score += _FEEDBACK_WEIGHT * note.score / (1 + place)
        ranked.sort(key=lambda each: -each.score)

    def _rerank(self, query: str, ranked: list[Ranked]) -> None:
        top = ranked[:_RERANKED]
        texts = [_as_prose(each.entry, query) for each in top]
        for each, odds in zip(top, self.models.relevance(query, texts), strict=True):
            each.score = 0.5 + 0.5 / (1 + math.exp(-(odds + _FUSED_WEIGHT * each.score) / 4))
        for each in ranked[_RERANKED:]:
            each.score /= 2

    def _embed(self, corpus: Corpus[Entry], *, wait: bool, progress: Callable[[int, int], None] | None = None) -> None:
        """Without `wait`, texts that another thread is embedding are meanwhile found by keywords."""
        if self._embedding.acquire(blocking=wait):
            try:
                if texts := corpus.unembedded():
                    corpus.set_vectors(texts, self._embeddings.of(list(texts.values()), progress))
            finally:
                self._embedding.release()

    def _corpus(self, kind: Section) -> Corpus[Entry]:
        current = self._documents.current() if kind == "passage" else None
        with self._indexing:
            if kind not in self._corpora:
                self._corpora[kind] = Corpus()
                self._corpora[kind].add((entry.in_context, entry) for entry in builtin(self._snapshot, kind))
            corpus = self._corpora[kind]
            if current is not None and current is not self._indexed:
                for held in self._slots.keys() - set(current.values()):
                    corpus.remove(self._slots.pop(held))
                for held in (each for each in current.values() if each not in self._slots):
                    self._slots[held] = corpus.add((entry.in_context, entry) for entry in passages(held))
                self._indexed = current
            return corpus


def _fused_by_rank(rankings: list[list[tuple[float, Entry]]], most: int) -> list[Ranked]:
    """Reciprocal rank fusion of the best `most` texts of each ranking."""
    fused: dict[str, Ranked] = {}
    for ranking in rankings:
        distinct = {entry.in_context: entry for _, entry in sorted(ranking, key=lambda hit: -hit[0])}
        for place, (text, entry) in enumerate(list(distinct.items())[:most]):
            fused.setdefault(text, Ranked(entry, 0)).score += _FUSION / (_FUSION + place) / len(rankings)
    return sorted(fused.values(), key=lambda ranked: -ranked.score)


def _as_prose(entry: Entry, query: str) -> str:
    """The reranker reads tables poorly, so it gets the rows that share most with the query, as sentences."""
    asked, rows = stems(query), table_rows(entry.text)
    if not rows:
        return entry.in_context
    best = sorted(rows.values(), key=lambda row: -len(asked & stems(row)))[:2]
    return " ".join(best + [line for line in entry.in_context.split("\n") if line.count("|") < 2])
