"""Writes the vectors of the built-in texts: `python -m fabrickb.ingest.documents.builtin_vectors FOLDER`."""

import sys
from pathlib import Path

from fabrickb.kb.search.embeddings import text_key
from fabrickb.kb.search.entries import builtin
from fabrickb.kb.search.guide.entries import off_topic_examples, read_entries
from fabrickb.kb.search.models import Models
from fabrickb.kb.search.shipped_vectors import file_name, shipped_vectors, write_vectors
from fabrickb.kb.settings import Settings
from fabrickb.kb.snapshot import Snapshot


def builtin_texts(snapshot: Snapshot, as_queries: bool) -> dict[str, str]:
    """The texts that the service embeds before it is ready, by their keys: the questions, or all the others."""
    guide = read_entries(snapshot.triples)
    if as_queries:
        texts = [question for entry in guide for question in entry.questions]
        texts += off_topic_examples(snapshot.triples)
    else:
        texts = [entry.text for entry in guide]
        texts += [entry.in_context for entry in (*builtin(snapshot, "concept"), *builtin(snapshot, "note"))]
    return {text_key(text, as_queries): text for text in texts}


def record_texts(snapshot: Snapshot) -> dict[str, str]:
    """The texts of the parts and hosts, by their keys. The service embeds any that lack a vector once it is ready."""
    entries = (*builtin(snapshot, "part"), *builtin(snapshot, "host"))
    return {text_key(entry.in_context, False): entry.in_context for entry in entries}


def main(folder: Path) -> None:
    """Only new and changed texts are embedded."""
    settings, snapshot, vectors = Settings(), Snapshot(), {}
    models = Models(settings)
    for as_queries in (True, False):
        texts = builtin_texts(snapshot, as_queries)
        if not as_queries:
            texts |= record_texts(snapshot)
        vectors.update(shipped_vectors(settings.embedding_model, list(texts)))
        if new := [key for key in texts if key not in vectors]:
            vectors.update(zip(new, models.embed([texts[key] for key in new], as_queries), strict=True))
    write_vectors(folder / file_name(settings.embedding_model), vectors)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
