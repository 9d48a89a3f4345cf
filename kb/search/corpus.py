"""Texts ranked by BM25 and by vector, added and removed one at a time."""

import re
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from fabrickb.kb.search.models import Vectors
from fabrickb.kb.text.lexicon import plain

T = TypeVar("T")

STOP_WORDS = frozenset(
    "a about all am an and any are as at be been but by can could did do does for from get give had has have "
    "how i if in into is it its just me my of on one or our s should so some t tell than that the their them "
    "then there these they this those to us vs was we were what whats when where which who why will with "
    "would you your".split()
)
_WORD = re.compile(r"[^\W_]+")
_MOST_TERMS = 48
_MOST_POSTINGS = 12_000  # a search ranks about this many matches, however large the corpus


def words(text: str) -> list[str]:
    return [word for word in _WORD.findall(plain(text).lower()) if word not in STOP_WORDS]


def stems(text: str) -> set[str]:
    return {word[:5].removesuffix("s") for word in words(text)}


class Found(NamedTuple, Generic[T]):
    score: float
    entry: T
    has_vector: bool


class Corpus(Generic[T]):
    """BM25 is SQLite's FTS5, in memory: unlike the array-based libraries, it takes a change without a rebuild."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._index = sqlite3.connect(":memory:", check_same_thread=False)
        self._index.execute("CREATE VIRTUAL TABLE texts USING fts5(body, content='', tokenize='porter unicode61')")
        self._entries: dict[int, tuple[str, T]] = {}
        self._free: list[int] = []
        self._unembedded: set[int] = set()
        self._vectors: Vectors = np.zeros((0, 0), dtype=np.float32)
        self._count = lru_cache(maxsize=20_000)(self._count_matches)
        self.revision = 0  # rises whenever texts are added

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, entries: Iterable[tuple[str, T]]) -> list[int]:
        with self._lock, self._index:
            slots = []
            for entry in entries:
                slots.append(self._free.pop() if self._free else len(self._entries))
                self._entries[slots[-1]] = entry
                self._index.execute("INSERT INTO texts(rowid, body) VALUES (?, ?)", (slots[-1], entry[0]))
            self._unembedded.update(slots)
            self._count.cache_clear()
            self.revision += bool(slots)
            return slots

    def remove(self, slots: list[int]) -> None:
        with self._lock, self._index:
            for slot in slots:
                text, _ = self._entries.pop(slot)
                self._index.execute("INSERT INTO texts(texts, rowid, body) VALUES ('delete', ?, ?)", (slot, text))
                self._vectors[slot : slot + 1] = 0
            self._free += slots
            self._count.cache_clear()
            self._unembedded.difference_update(slots)

    def update(self, entries: list[tuple[str, T]]) -> None:
        """Makes these the only entries. A text that is already here keeps its place in the index, and its vector."""
        slots_of, new = defaultdict[str, list[int]](list), []
        with self._lock:
            for slot, (text, _) in self._entries.items():
                slots_of[text].append(slot)
            for entry in entries:
                if slots := slots_of.get(entry[0]):
                    self._entries[slots.pop()] = entry
                else:
                    new.append(entry)
        self.remove([slot for slots in slots_of.values() for slot in slots])
        self.add(new)

    def unembedded(self) -> dict[int, str]:
        with self._lock:
            return {slot: self._entries[slot][0] for slot in self._unembedded}

    def set_vectors(self, texts: dict[int, str], vectors: Vectors) -> None:
        with self._lock:
            if len(self._vectors) <= max(texts):
                grown = np.zeros((max(texts) * 5 // 4 + 1, vectors.shape[1]), dtype=np.float32)
                grown[: len(self._vectors), : self._vectors.shape[1]] = self._vectors
                self._vectors = grown
            for (slot, text), vector in zip(texts.items(), vectors, strict=True):
                if slot in self._unembedded and self._entries[slot][0] == text:
                    self._vectors[slot] = vector
                    self._unembedded.remove(slot)

    def by_keywords(self, query: str, most: int) -> list[Found[T]]:
        with self._lock:
            terms = [f'"{word}"' for word in list(dict.fromkeys(words(query)))[:_MOST_TERMS]]
            if len(terms) * len(self._entries) > _MOST_POSTINGS:
                terms = self._rarest(terms)
            if not terms:
                return []
            rows = self._index.execute(
                "SELECT rowid, rank FROM texts(?) ORDER BY rank LIMIT ?", (" OR ".join(terms), most)
            )
            return [Found(-rank, self._entries[slot][1], slot not in self._unembedded) for slot, rank in rows]

    def _rarest(self, terms: list[str]) -> list[str]:
        """Leaves out the commonest terms, which cost the most to rank and say the least."""
        counts = {term: count for term in terms if (count := self._count(term))}
        ordered = sorted(counts, key=counts.__getitem__)
        totals = accumulate(counts[term] for term in ordered)
        return [term for term, total in zip(ordered, totals, strict=True) if total <= _MOST_POSTINGS] or ordered[:1]

    def _count_matches(self, term: str) -> int:
        return int(self._index.execute("SELECT count(*) FROM texts(?)", (term,)).fetchone()[0])

    def by_meaning(self, query: Vectors, most: int) -> list[Found[T]]:
        with self._lock:
            if not len(self._vectors):
                return []
            scores = self._vectors @ query
            best = np.argpartition(-scores, min(most, len(scores) - 1))[:most]
            slots = [int(slot) for slot in sorted(best, key=lambda slot: -scores[slot]) if scores[slot]]
            return [Found(float(scores[slot]), self._entries[slot][1], True) for slot in slots]
