"""One knowledge base: the facts, the user's data, and what is built on them. Each piece is made when first used."""

import threading
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from fabrickb.kb.settings import Settings
from fabrickb.kb.snapshot import Snapshot
from fabrickb.kb.snapshots import Snapshots

if TYPE_CHECKING:
    from fabrickb.kb.access.keys import Keys
    from fabrickb.kb.answers.answerer import Answerer
    from fabrickb.kb.browse.browser import Browser
    from fabrickb.kb.documents.cache import DocumentCache
    from fabrickb.kb.documents.claims.decided import Decision
    from fabrickb.kb.documents.claims.index import ClaimIndex
    from fabrickb.kb.documents.curation.curator import Curator
    from fabrickb.kb.documents.curation.decisions import Decisions
    from fabrickb.kb.documents.curation.facts import CuratedFacts
    from fabrickb.kb.documents.curation.queue import Queue
    from fabrickb.kb.documents.library import Library
    from fabrickb.kb.documents.model import Document
    from fabrickb.kb.graph.sparql import Sparql
    from fabrickb.kb.imports.store import Imports
    from fabrickb.kb.purchasing.archive import Archive
    from fabrickb.kb.search.search import Search
    from fabrickb.kb.store.database import Database


@dataclass
class _Facts:
    """One version of the facts, with all that is built on it. It is replaced whole when a fact changes."""

    snapshot: Snapshot
    revision: int = 0
    decided: "dict[str, Decision]" = field(default_factory=dict)  # kept, so that answers go on without the database
    curated: "CuratedFacts | None" = None
    browser: "Browser | None" = None
    claim_index: "ClaimIndex | None" = None
    answerer: "Answerer | None" = None
    sparql: "Sparql | None" = None


class KnowledgeBase:
    """Each property imports what it needs, so that a check from the command line starts quickly."""

    def __init__(self, settings: Settings, builtin: Snapshot | None = None) -> None:
        self.settings = settings
        self.builtin = builtin or Snapshot()
        self.snapshots = Snapshots(self.builtin)
        self._facts = _Facts(self.builtin)
        self._building, self._refreshing = threading.RLock(), threading.Lock()
        self._database: Database | None = None
        self._keys: Keys | None = None
        self._documents: DocumentCache | None = None
        self._search: Search | None = None
        self._is_serving = False
        self.refresh()

    def prepare_to_serve(self) -> None:
        """From now on, each snapshot builds its indexes before any check can wait for them."""
        self._is_serving = True
        self.snapshot.prepare()

    def refresh(self) -> None:
        """Swaps in a new snapshot if any process has changed the facts. Checks meanwhile use the old one."""
        if self._database is None and not (self.settings.database_url or self.settings.database_file.exists()):
            return
        with self._refreshing:
            revision = self.database.counter("facts")
            if revision == self._facts.revision:
                return
            from fabrickb.kb.documents.curation.facts import curated_facts

            decided = self.decisions.with_evidence()
            curated = curated_facts(self.builtin, decided, self.imports.facts(), self.snapshots.of)
            snapshot = curated.snapshot
            if self._is_serving:
                snapshot.prepare()
            with self._building:
                replaced, self._facts = self._facts, _Facts(snapshot, revision, decided.decisions, curated)
                if self._search:
                    self._search.use(snapshot)
        if replaced.sparql:  # this waits for its queries, which a review that refreshes must not
            replaced.sparql.close()

    def remove_document(self, id_or_name: str) -> "Document":
        """Removes a document with its passages, its claims, and the facts that were accepted from it."""
        removed = self.library.delete(id_or_name)
        self.refresh()
        return removed

    def close(self) -> None:
        if self._facts.sparql:
            self._facts.sparql.close()
        if self._database:
            self._database.close()

    # What is built on the current facts.

    @property
    def snapshot(self) -> Snapshot:
        return self._facts.snapshot

    @property
    def browser(self) -> "Browser":
        from fabrickb.kb.browse.browser import Browser

        with self._building:
            if self._facts.browser is None:
                self._facts.browser = Browser(self.snapshot)
            return self._facts.browser

    @property
    def claim_index(self) -> "ClaimIndex":
        from fabrickb.kb.documents.claims.index import ClaimIndex

        with self._building:
            if self._facts.claim_index is None:
                self._facts.claim_index = ClaimIndex(self.snapshot, self.documents, self._facts.decided)
            return self._facts.claim_index

    @property
    def answerer(self) -> "Answerer":
        from fabrickb.kb.answers.answerer import Answerer

        with self._building:
            if self._facts.answerer is None:
                self._facts.answerer = Answerer(self.snapshot, self.browser, self.claim_index, self.search)
            return self._facts.answerer

    @property
    def sparql(self) -> "Sparql":
        from fabrickb.kb.graph.sparql import Sparql

        with self._building:
            if self._facts.sparql is None:
                turtle = [text for _, text in self.snapshot.turtle]
                self._facts.sparql = Sparql(turtle, self.snapshot.derived_facts, self.settings)
            return self._facts.sparql

    @property
    def curator(self) -> "Curator":
        from fabrickb.kb.documents.curation.claim_facts import ClaimedFigures
        from fabrickb.kb.documents.curation.curator import Curator
        from fabrickb.kb.documents.curation.facts import CuratedFacts

        curated = self._facts.curated or CuratedFacts(self.builtin, ClaimedFigures(self.builtin.catalog, []))
        return Curator(self.builtin.catalog, curated, self.documents, self.claim_index, self.decisions, self.refresh)

    @property
    def queue(self) -> "Queue":
        from fabrickb.kb.documents.curation.queue import Queue

        return Queue(self.curator, self.claim_index)

    # What lasts as long as the knowledge base.

    @property
    def database(self) -> "Database":
        if self._database is None:
            from fabrickb.kb.store.database import Database

            with self._building:
                self._database = self._database or Database(self.settings)
        return self._database

    @property
    def keys(self) -> "Keys":
        if self._keys is None:
            from fabrickb.kb.access.keys import Keys

            with self._building:
                self._keys = self._keys or Keys(self.database)
        return self._keys

    @property
    def documents(self) -> "DocumentCache":
        if self._documents is None:
            from fabrickb.kb.documents.cache import DocumentCache

            with self._building:
                self._documents = self._documents or DocumentCache(self.library, self.snapshot)
        return self._documents

    @property
    def search(self) -> "Search":
        if self._search is None:
            from fabrickb.kb.search.embeddings import Embeddings
            from fabrickb.kb.search.models import Models
            from fabrickb.kb.search.search import Search

            with self._building:
                if self._search is None:
                    models = Models(self.settings)
                    self._search = Search(self.snapshot, self.documents, models, Embeddings(self.database, models))
        return self._search

    # The tables of the database.

    @cached_property
    def library(self) -> "Library":
        from fabrickb.kb.documents.library import Library

        return Library(self.database)

    @cached_property
    def archive(self) -> "Archive":
        from fabrickb.kb.purchasing.archive import Archive

        return Archive(self.database)

    @cached_property
    def decisions(self) -> "Decisions":
        from fabrickb.kb.documents.curation.decisions import Decisions

        return Decisions(self.database)

    @cached_property
    def imports(self) -> "Imports":
        from fabrickb.kb.imports.store import Imports

        return Imports(self.database)
