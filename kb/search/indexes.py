"""One corpus for each kind of entry, kept in step with the facts and the documents, and given its vectors."""

import logging
import threading
from collections.abc import Callable

import numpy as np

from fabrickb.kb.documents.cache import CachedDocument, DocumentCache
from fabrickb.kb.search.corpus import Corpus
from fabrickb.kb.search.embeddings import Embeddings
from fabrickb.kb.search.entries import KINDS, Entry, Section, builtin, passages
from fabrickb.kb.snapshot import Snapshot

RECORDS: tuple[Section, ...] = ("part", "host")
_SECTIONS: tuple[Section, ...] = (*KINDS, "note")
# More new parts than this are a price list, whose rows differ in numbers that keywords find and meaning does not.
_MOST_NEW_RECORDS = 1000
_MOST_IN_A_SEARCH = 8  # texts that a service embeds while a search waits


class Indexes:
    def __init__(self, snapshot: Snapshot, documents: DocumentCache, embeddings: Embeddings) -> None:
        self.snapshot = snapshot  # when it is replaced, each corpus takes up the differences as it is next used
        self._documents, self._embeddings = documents, embeddings
        self._corpora = {kind: Corpus[Entry]() for kind in _SECTIONS}
        self._indexing = {kind: threading.Lock() for kind in _SECTIONS}
        self._embedding = {kind: threading.Lock() for kind in _SECTIONS}
        self._versions: dict[Section, str] = {}  # of the facts that each corpus holds
        self._topped_up: dict[Section, int] = {}  # each corpus's revision when its vectors were last seen to
        self._slots: dict[CachedDocument, list[int]] = {}
        self._indexed: dict[str, CachedDocument] | None = None
        self.behind: list[Section] = []  # the kinds that are being embedded in the background

    def corpus(self, kind: Section) -> Corpus[Entry]:
        corpus = self._corpora[kind]
        current = self._documents.current() if kind == "passage" else None
        with self._indexing[kind]:
            snapshot = self.snapshot
            if current is not None:
                self._follow_documents(corpus, current)
            elif self._versions.get(kind) != snapshot.version:
                corpus.update([(entry.in_context, entry) for entry in builtin(snapshot, kind)])
                self._versions[kind] = snapshot.version
        return corpus

    def embed(self, kind: Section, progress: Callable[[int, int], None] | None = None) -> None:
        """Waits until every text that is worth a vector has one. The embedding model must be loaded."""
        corpus = self.corpus(kind)
        with self._embedding[kind]:
            revision = corpus.revision
            self._compute(corpus, self._left_to_compute(kind), progress)
            self._topped_up[kind] = revision

    def top_up(self, kind: Section) -> None:
        """Like `embed`, but more than a few new texts are left to a thread, and are meanwhile found by keywords."""
        corpus = self.corpus(kind)
        revision = corpus.revision
        if self._topped_up.get(kind) == revision:
            return
        texts = self._left_to_compute(kind)
        if len(texts) <= _MOST_IN_A_SEARCH:
            self._compute(corpus, texts, None)
        self._topped_up[kind] = revision
        if len(texts) > _MOST_IN_A_SEARCH:
            self.behind.append(kind)
            threading.Thread(target=self.embed_behind, args=[kind], name="embedding", daemon=True).start()

    def embed_behind(self, kind: Section) -> None:
        """Embeds a kind that is listed in `behind`, and takes it off. After a failure, the next search tries again."""
        try:
            self.embed(kind)
        except Exception:
            self._topped_up.pop(kind, None)
            logging.getLogger(__name__).exception("Cannot embed the %ss.", kind)
        finally:
            self.behind.remove(kind)

    def _left_to_compute(self, kind: Section) -> dict[int, str]:
        """Gives the corpus the vectors that ship or are stored, and returns the other texts that are worth one."""
        corpus = self._corpora[kind]
        texts = corpus.unembedded()
        known = self._embeddings.known(list(texts.values())) if texts else {}
        if found := {slot: text for slot, text in texts.items() if text in known}:
            corpus.set_vectors(found, np.array([known[text] for text in found.values()]))
        new = {slot: text for slot, text in texts.items() if text not in known}
        return {} if kind in RECORDS and len(new) > _MOST_NEW_RECORDS else new

    def _compute(
        self, corpus: Corpus[Entry], texts: dict[int, str], progress: Callable[[int, int], None] | None
    ) -> None:
        if texts:
            corpus.set_vectors(texts, self._embeddings.of(list(texts.values()), progress))

    def _follow_documents(self, corpus: Corpus[Entry], current: dict[str, CachedDocument]) -> None:
        if current is self._indexed:
            return
        for held in self._slots.keys() - set(current.values()):
            corpus.remove(self._slots.pop(held))
        for held in current.values():
            if held not in self._slots:
                self._slots[held] = corpus.add((entry.in_context, entry) for entry in passages(held))
        self._indexed = current
