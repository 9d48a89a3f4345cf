"""Citations, and the evidence behind each fact of a record."""

from dataclasses import dataclass
from typing import NamedTuple

from fabrickb.kb.graph.pages import is_own_page, source_page
from fabrickb.kb.graph.titles import title_of
from fabrickb.kb.graph.triples import Node

LEAD = "lead"  # the level of evidence that no verdict may rest on
OWN = "own"  # the rank of a file that the user imported


@dataclass(frozen=True)
class Citation:
    """Where a statement comes from. `quote` is null, or an exact stretch of that source.

    `url` is a public address, or the site-relative address of a page of ours.
    """

    source: str
    title: str
    url: str | None = None
    quote: str | None = None
    rank: str | None = None

    @property
    def public_url(self) -> str | None:
        return None if is_own_page(self.url) else self.url


class Level(NamedTuple):
    """A grade of evidence. Levels sort from best to worst."""

    position: int
    name: str
    trusted: bool


class Backing(NamedTuple):
    level: Level
    sources: tuple[Citation, ...]


class Evidence(NamedTuple):
    backing: Backing
    covers: tuple[str, ...]
    note: str | None


class Provenance:
    """The evidence for one record."""

    __slots__ = ("_backing", "_sources", "entries")

    def __init__(self, entries: tuple[Evidence, ...]) -> None:
        self.entries = entries
        self._backing: dict[tuple[str, ...], Backing] = {}
        self._sources: tuple[Citation, ...] | None = None

    def of(self, *facts: str) -> Backing:
        """The evidence that names any of these properties, else the general evidence. The worst level counts."""
        known = self._backing.get(facts)
        if known is None:
            entries = [entry for entry in self.entries if any(fact in entry.covers for fact in facts)]
            entries = entries or [entry for entry in self.entries if not entry.covers] or list(self.entries)
            sources = dict.fromkeys(source for entry in entries for source in entry.backing.sources)
            known = self._backing[facts] = Backing(max(entry.backing.level for entry in entries), tuple(sources))
        return known

    @property
    def sources(self) -> tuple[Citation, ...]:
        if self._sources is None:
            self._sources = tuple(dict.fromkeys(source for entry in self.entries for source in entry.backing.sources))
        return self._sources


class Bibliography:
    """Reads sources and evidence, and keeps one object for each that recurs."""

    def __init__(self) -> None:
        self._citations: dict[str, Citation] = {}
        self._provenances: dict[tuple[Evidence, ...], Provenance] = {}

    def citation(self, source: Node) -> Citation:
        if source.iri not in self._citations:
            url = source.iri if source.iri.startswith("http") else source.text("atLocation") or source_page(source.id)
            title = source.text("title") or title_of(source.iri)
            self._citations[source.iri] = Citation(
                source.text("notation") or source.id, title, url, None, source.notation("rank")
            )
        return self._citations[source.iri]

    def cited(self, node: Node) -> tuple[Citation, ...]:
        """Every source that a node names, directly or in its evidence."""
        holders = [node, *node.nodes("evidence")]
        return tuple(dict.fromkeys(self.citation(source) for held in holders for source in held.nodes("source")))

    def provenance(self, node: Node) -> Provenance:
        entries = tuple(self._evidence(evidence) for evidence in node.nodes("evidence"))
        return self._provenances.get(entries) or self._provenances.setdefault(entries, Provenance(entries))

    def _evidence(self, node: Node) -> Evidence:
        grade = node.nodes("level")[0]
        level = Level(grade.integer("position") or 0, grade.text("notation") or "", grade.flag("trusted"))
        return Evidence(Backing(level, self.cited(node)), node.texts("covers"), node.text("note"))
