"""Vectors for texts, computed once and kept in the database, unless they ship with the package."""

import random
from collections.abc import Callable
from contextlib import suppress

import numpy as np
from sqlalchemy import insert
from sqlmodel import Session, col, select

from fabrickb.kb.base.errors import Unavailable
from fabrickb.kb.documents.model import digest
from fabrickb.kb.search.models import Models, Vectors
from fabrickb.kb.search.shipped_vectors import shipped_vectors
from fabrickb.kb.store.database import Database
from fabrickb.kb.store.tables import EmbeddingRow

_AT_ONCE = 512  # texts in one query, and between two reports of progress
_COMPUTED_AT_ONCE = 32


class Embeddings:
    def __init__(self, database: Database, models: Models) -> None:
        self._database, self._models, self._model = database, models, models.embedder.name

    def known(self, texts: list[str]) -> dict[str, Vectors]:
        """The vectors that ship or are stored, by their texts."""
        by_key = {text_key(text, False): text for text in texts}
        return {by_key[key]: vector for key, vector in self._known(list(by_key)).items()}

    def of(
        self, texts: list[str], progress: Callable[[int, int], None] | None = None, *, as_queries: bool = False
    ) -> Vectors:
        """One vector for each text. The embedding model must be loaded.

        Each process takes the batches in its own order, and skips what is stored by then. So workers and replicas that
        need the same texts share the work, with no lock that a dead one could hold.
        """
        keys = [text_key(text, as_queries) for text in texts]
        by_key = dict(zip(keys, texts, strict=True))
        vectors = self._known(list(by_key))
        by_length = sorted(by_key.keys() - vectors.keys(), key=lambda key: (len(by_key[key]), key))
        batches = _batches(by_length, _COMPUTED_AT_ONCE)
        random.SystemRandom().shuffle(batches)
        for batch in batches:
            vectors |= self._from_database(batch)
            if new := [key for key in batch if key not in vectors]:
                vectors.update(zip(new, self._models.embed([by_key[key] for key in new], as_queries), strict=True))
                self._keep({key: vectors[key].astype("<f4").tobytes() for key in new})
                if progress and len(vectors) // _AT_ONCE > (len(vectors) - len(new)) // _AT_ONCE:
                    progress(len(vectors), len(by_key))
        return np.array([vectors[key] for key in keys])

    def _known(self, keys: list[str]) -> dict[str, Vectors]:
        vectors = shipped_vectors(self._model, keys)
        return vectors | self._from_database([key for key in keys if key not in vectors])

    def _from_database(self, keys: list[str]) -> dict[str, Vectors]:
        stored: dict[str, bytes] = {}
        with suppress(Unavailable), self._database.reading() as session:  # they can be computed again
            for batch in _batches(keys, _AT_ONCE):
                stored |= self._stored(session, batch)
        return {key: np.frombuffer(kept, dtype="<f4") for key, kept in stored.items()}

    def _stored(self, session: Session, digests: list[str]) -> dict[str, bytes]:
        query = select(EmbeddingRow.digest, EmbeddingRow.vector).where(EmbeddingRow.model == self._model)
        return dict(session.exec(query.where(col(EmbeddingRow.digest).in_(digests))).all())

    def _keep(self, vectors: dict[str, bytes]) -> None:
        with suppress(Unavailable), self._database.writing() as session:  # a full disk costs only the time to redo them
            taken = self._stored(session, list(vectors))
            rows = [
                {"model": self._model, "digest": key, "vector": v} for key, v in vectors.items() if key not in taken
            ]
            if rows:
                session.execute(insert(EmbeddingRow), rows)


def text_key(text: str, as_query: bool) -> str:
    """A model may embed a text differently when it is a query."""
    return digest(f"\0query {text}" if as_query else text)


def _batches(digests: list[str], size: int) -> list[list[str]]:
    return [digests[first : first + size] for first in range(0, len(digests), size)]
