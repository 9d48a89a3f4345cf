"""Search over passages, concepts, parts and hosts: BM25 and embeddings fused by rank, then reranked."""

import math
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, cast

from fabrickb.kb.base.paging import Page
from fabrickb.kb.documents.cache import DocumentCache
from fabrickb.kb.documents.sentences import table_rows
from fabrickb.kb.search.corpus import Found, stems
from fabrickb.kb.search.embeddings import Embeddings
from fabrickb.kb.search.entries import KINDS, Entry, Kind, Section
from fabrickb.kb.search.guide.index import GuideIndex
from fabrickb.kb.search.indexes import RECORDS, Indexes
from fabrickb.kb.search.models import Models
from fabrickb.kb.search.queries import Speller
from fabrickb.kb.snapshot import Snapshot

_CANDIDATES = 40  # taken from each ranking
_RERANKED = 10
_FUSED_WEIGHT = 4  # of the fused rank, in the reranker's log-odds
_FEEDBACK_NOTES, _FEEDBACK_PASSAGES, _FEEDBACK_WEIGHT = 2, 2, 0.3
_PROSE: tuple[Section, ...] = ("concept", "note", "passage")  # passages last, as some may come during the start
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
        self.models, self._embeddings = models, embeddings
        self._indexes, self.speller = Indexes(snapshot, documents, embeddings), Speller(snapshot)
        self._in_background = False  # whether this process lasts, so that a search need not wait for new vectors
        self.loading = False

    def use(self, snapshot: Snapshot) -> None:
        """Takes up new facts. The next search indexes those that have changed."""
        self._indexes.snapshot, self.speller = snapshot, Speller(snapshot)

    @cached_property
    def guide(self) -> GuideIndex:
        """The guide is built in, so its index outlasts a change of facts."""
        return GuideIndex(self._indexes.snapshot.triples, self._embeddings)

    def warm_up(self) -> threading.Thread:
        """Loads the models and the vectors in the background. Until the prose has its own, search is by keywords."""
        self.loading = self._in_background = True
        thread = threading.Thread(target=self._load, name="models", daemon=True)
        thread.start()
        return thread

    def _load(self) -> None:
        """The catalog comes last, so that its size does not decide when the service is ready."""
        try:
            if not self.models.embedder.get():
                return
            self.models.reranker.get()
            self.guide.embedded()
            for kind in _PROSE:
                self._indexes.embed(kind)
            self._indexes.behind += RECORDS
        finally:
            self.loading = False
        for kind in RECORDS:
            self._indexes.embed_behind(kind)

    @property
    def being_embedded(self) -> list[Section]:
        """The kinds of which some entries are for now found only by keywords."""
        return list(dict.fromkeys(self._indexes.behind))

    @property
    def unavailable_reason(self) -> str | None:
        """Why search is by keywords only, if it is."""
        return "the models are still loading" if self.loading else self.models.embedder.failure

    def semantic(self) -> bool:
        return not self.loading and self.models.embedder.get() is not None

    def can_rerank(self) -> bool:
        return self.semantic() and self.models.reranker.get() is not None

    def refresh(self, progress: Callable[[int, int], None] | None = None) -> None:
        """Indexes and embeds the documents that have changed."""
        texts = set(self._indexes.corpus("passage").unembedded().values())
        worth_loading = self.models.embedder.model or len(self._embeddings.known(list(texts))) < len(texts)
        if texts and worth_loading and self.semantic():
            self._indexes.embed("passage", progress)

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
            corpora = [corpus for kind in kinds if (corpus := self._indexes.corpus(kind))]
            by_meaning = bool(corpora) and models and self.semantic()
            if by_meaning:
                self._give_vectors(kinds)
            rankings = [[hit for corpus in corpora for hit in corpus.by_keywords(f"{query} {expanded}", most)]]
            if by_meaning:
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
        entities = self._indexes.snapshot.entities.find(query.strip(), prose=False)
        named = {entity.key for entity in entities if entity.end - entity.start == len(query.strip())}
        for each in ranked:
            each.score = 1.0 if f"{each.entry.kind}:{each.entry.id}" in named else each.score * 0.999
        return sorted(ranked, key=lambda each: -each.score)

    def _add_feedback(self, ranked: list[Ranked], notes: list[Ranked]) -> None:
        """Lifts passages that are like the best topic notes, which put a question into the sources' terms."""
        found = {each.entry: each for each in ranked}
        for note in notes:
            alike = self._indexes.corpus("passage").by_keywords(note.entry.text, _FEEDBACK_PASSAGES)
            for place, (_, entry, _) in enumerate(alike):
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

    def _give_vectors(self, kinds: tuple[Section, ...]) -> None:
        for kind in kinds:
            if self._in_background:
                self._indexes.top_up(kind)
            else:
                self._indexes.embed(kind)


def _fused_by_rank(rankings: list[list[Found[Entry]]], most: int) -> list[Ranked]:
    """Reciprocal rank fusion of the best `most` texts of each ranking.

    A text without a vector can be in one ranking only. Among the first few of that, its place counts for both.
    """
    fused: dict[str, Ranked] = {}
    for ranking in rankings:
        distinct = {hit.entry.in_context: hit for hit in sorted(ranking, key=lambda hit: -hit.score)}
        for place, (text, hit) in enumerate(list(distinct.items())[:most]):
            share = 1 if not hit.has_vector and place < _RERANKED / 2 else 1 / len(rankings)
            fused.setdefault(text, Ranked(hit.entry, 0)).score += share * _FUSION / (_FUSION + place)
    return sorted(fused.values(), key=lambda ranked: -ranked.score)


def _as_prose(entry: Entry, query: str) -> str:
    """The reranker reads tables poorly, so it gets the rows that share most with the query, as sentences."""
    asked, rows = stems(query), table_rows(entry.text)
    if not rows:
        return entry.in_context
    best = sorted(rows.values(), key=lambda row: -len(asked & stems(row)))[:2]
    return " ".join(best + [line for line in entry.in_context.split("\n") if line.count("|") < 2])
