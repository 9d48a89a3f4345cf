"""Structured queries: lists, single records, what fits, and comparisons."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property, partial
from typing import Any, TypeVar

from fabrickb.kb.base.errors import BadInput, NotFound
from fabrickb.kb.base.paging import Page, paged
from fabrickb.kb.base.wording import listing, shorten
from fabrickb.kb.browse.fabrics import claim_text, claims_by_metric, conflicts_among, kin
from fabrickb.kb.browse.filters import (
    ConceptFilter,
    FittingHostFilter,
    FittingPartFilter,
    HostFilter,
    PartFilter,
    matches,
)
from fabrickb.kb.browse.link_terms import LinkTerms
from fabrickb.kb.browse.rows import Fit, FittingHost, FittingPart, ListedPart
from fabrickb.kb.browse.words import WordSearch
from fabrickb.kb.catalog import records
from fabrickb.kb.catalog.concept_records import ConceptDetail, ConceptRecord, concept_detail, concept_record
from fabrickb.kb.catalog.concepts import Concept
from fabrickb.kb.catalog.hosts import Host
from fabrickb.kb.catalog.names import fold
from fabrickb.kb.catalog.parts import FIBER, Part
from fabrickb.kb.catalog.records import HostDetail, HostRecord, PartDetail, PartRecord
from fabrickb.kb.catalog.statements import host_keys
from fabrickb.kb.compatibility.engine.links import Judgement
from fabrickb.kb.compatibility.report import reduced_speed
from fabrickb.kb.compatibility.results import VERDICTS, CheckRequest
from fabrickb.kb.compatibility.rulebook import CONDITIONAL
from fabrickb.kb.documents.claims.conflicts import Conflict
from fabrickb.kb.documents.claims.index import ClaimIndex
from fabrickb.kb.documents.claims.model import Claim
from fabrickb.kb.graph.provenance import Citation
from fabrickb.kb.snapshot import Snapshot
from fabrickb.kb.text.entities import entity_of
from fabrickb.kb.text.resolve import HostMatch, resolve_host, resolve_part

_Listed = TypeVar("_Listed", PartRecord, HostRecord)
_FittingFilter = FittingPartFilter | FittingHostFilter
_NOT_COMPARED = {"id", "label", "part", "host", "summary", "orderable", "types", "note", "sources"}
_INHERITED = ("suits", "uses", "requires", "usually_requires", "specification", "defined_by")


@dataclass
class Compared:
    id: str
    label: str
    kind: str
    sources: tuple[Citation, ...]


@dataclass
class ComparisonRow:
    """A row of claims also has the `title` of its metric, each item's `claims`, and the `conflicts` among them."""

    property: str
    values: list[str | float | bool | list[str] | None]
    differs: bool
    title: str | None = None
    claims: list[list[Claim]] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)


@dataclass
class Comparison:
    items: list[Compared]
    rows: list[ComparisonRow]


class Browser:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._catalog, self._concepts = snapshot, snapshot.catalog, snapshot.concepts
        self.words = WordSearch(snapshot)
        self._record = cache(partial(records.part_record, concepts=self._concepts))  # of the catalog's parts alone

    @cached_property
    def _parts(self) -> list[PartRecord]:
        return [self._record(part) for _, part in sorted(self._catalog.parts.items())]

    @cached_property
    def _hosts(self) -> list[HostRecord]:
        return [records.host_record(host, self._concepts) for _, host in sorted(self._catalog.hosts.items())]

    def parts(self, wanted: PartFilter) -> Page[ListedPart]:
        page = paged(self._matching_parts(wanted), wanted.limit, wanted.offset)
        terms = LinkTerms(self._snapshot, wanted)
        return Page([ListedPart(**self._row(self._catalog.parts[part.id], terms)) for part in page.items], page.total)

    def _row(self, part: Part, terms: LinkTerms) -> dict[str, Any]:
        """The fields of a part's record, with its reach on the list's fiber."""
        grade, reach_m = terms.reach_of(part) or (None, None)
        return vars(self._record(part)) | {"reach_m": reach_m, "reach_grade": records.label(grade)}

    def hosts(self, wanted: HostFilter) -> Page[HostRecord]:
        return paged(self._matching_hosts(wanted), wanted.limit, wanted.offset)

    def concepts(self, wanted: ConceptFilter) -> Page[ConceptRecord]:
        found = [
            record
            for record in map(concept_record, self._concepts.values())
            if matches(record, wanted.wanted())
            and _holds(f"{record.label} {record.aliases} {record.definition}", wanted.q)
        ]
        return paged(found, wanted.limit, wanted.offset)

    def part(self, name: str) -> PartDetail:
        part = self._part(name)
        detail = records.part_detail(part, self._concepts, self._catalog.statements.on_part(part))
        detail.corrections = self._corrections(part.id, part.base.id)
        own = self._catalog.own
        results = [result for length in (part, *own.doubted_lengths(part)) for result in own.on_part(length)]
        detail.ruled_out = list(dict.fromkeys(str(result) for result in results if result.is_against))
        return detail

    def host(self, name: str) -> HostDetail:
        found = self._host(name)
        if found.family:
            raise NotFound(f"{found.family} is a family. Choose one of {listing(found.hosts, 'or')}.")
        if not found.hosts[0].in_catalog:
            raise NotFound(_missing("host", name, ()))
        keys = set(host_keys(found.hosts[0]))
        statements = [each for each in self._catalog.statements.all if keys.intersection(each.hosts)]
        detail = records.host_detail(found.hosts[0], self._concepts, statements)
        detail.corrections = self._corrections(detail.id)
        return detail

    def _corrections(self, *ids: str) -> list[str]:
        return [str(correction) for id in dict.fromkeys(ids) for correction in self._catalog.corrections.get(id, ())]

    def concept(self, name: str) -> ConceptDetail:
        concept = self._snapshot.entities.concept_named(name)
        if concept is None:
            raise NotFound(f"No concept is called {shorten(name, 80)!r}. Search for it, or list the concepts.")
        return concept_detail(concept)

    def parts_for(self, host: str, wanted: FittingPartFilter) -> Page[FittingPart]:
        """The parts that pass in a host or a family, on the terms that the filter sets, best first."""
        found, by_rank = self._host(host), defaultdict[tuple[int, bool], list[Part]](list)
        terms = self._terms(wanted)
        for alike, judgement in self._judged_in(found, terms, wanted):
            if _is_wanted(judgement, terms, wanted):
                by_rank[judgement.severity, judgement.near.support != "listed"] += alike
        ranked: list[str] = []
        for rank in sorted(by_rank):
            ranked += sorted([part.id for part in self._narrowed(by_rank[rank], wanted)])
        page, items = paged(ranked, wanted.limit, wanted.offset), []
        for id in page.items:
            part = self._catalog.parts[id]
            if fit := self._fit(part, found, terms, wanted):
                items.append(FittingPart(**self._row(part, terms), **vars(fit)))
        return Page(items, page.total)

    def _judged_in(
        self, host: HostMatch, terms: LinkTerms, wanted: PartFilter
    ) -> Iterator[tuple[list[Part], Judgement]]:
        """Parts that are alike in a port share a judgement. On further terms, each is judged alone."""
        checker = self._snapshot.checker
        if terms.is_port_alone:
            yield from checker.designs.in_host(host, terms.protocol)
            return
        for record in self._matching_parts(wanted):
            if record.kind not in (FIBER, "adapter"):
                part = self._catalog.parts[record.id]
                yield [part], checker.judge(terms.case(part, host))

    def _terms(self, wanted: PartFilter | HostFilter) -> LinkTerms:
        terms = LinkTerms(self._snapshot, wanted)
        terms.require_one_protocol()
        return terms

    def check_behind(self, part: str, host: str, wanted: PartFilter | HostFilter) -> CheckRequest:
        """The check that gave a row of a list its verdict."""
        return self._terms(wanted).request(self._part(part), host)

    def _narrowed(self, parts: list[Part], wanted: PartFilter) -> list[Part]:
        """Those of some modules that a filter lets through. Their records are made only if it needs them."""
        if wanted.protocol:
            parts = [part for part in parts if wanted.protocol in part.protocols]
        if wanted.kind:
            parts = [part for part in parts if part.kind == wanted.kind]
        if not wanted.q and wanted.wanted().keys() <= {"protocol", "kind"}:
            return parts
        by_id = self._catalog.parts
        return [by_id[record.id] for record in self._matching(list(map(self._record, parts)), by_id, wanted)]

    @cached_property
    def part_values(self) -> dict[str, set[str | None]]:
        """The values that the parts' records have in the fields that lists offer a choice of."""
        parts = self._catalog.parts.values()
        return {
            "maker": set(map(records.label, {part.maker for part in parts})),
            "kind": {part.kind for part in parts},
            "form_factor": set(map(records.label, {part.plug.form_factor for part in parts if part.plug})),
            "rate": {rate.label for part in parts for rate in part.rates},
            "connector": set(map(records.label, {part.optics.connector for part in parts})),
        }

    def hosts_for(self, part: str, wanted: FittingHostFilter) -> Page[FittingHost]:
        module, terms, items = self._part(part), self._terms(wanted), []
        for record in self._matching_hosts(wanted):
            if fit := self._fit(module, HostMatch(record.host, (self._catalog.hosts[record.id],)), terms, wanted):
                items.append(FittingHost(**vars(record), **vars(fit)))
        return paged(sorted(items, key=_best_first), wanted.limit, wanted.offset)

    def verdict(self, part: Part, host: HostMatch, protocol: str | None) -> str | None:
        """The verdict on a part in a host, if it passes."""
        wanted = FittingPartFilter.model_validate({"protocol": protocol})
        fit = self._fit(part, host, self._terms(wanted), wanted)
        return fit.verdict if fit else None

    def compare(self, names: list[str], claims: ClaimIndex | None = None) -> Comparison:
        """With `claims`, what sources claim of each item stands beside what is recorded."""
        if len(names) < 2:
            raise BadInput("Name at least two things to compare.")
        found = [self._any(name) for name in names]
        concepts = [record for record in found if isinstance(record, Concept)]
        kins = [kin(self._snapshot, record, concepts) if isinstance(record, Concept) else [record] for record in found]
        rows = _recorded_rows([self._merged_column(kindred) for kindred in kins])
        if claims:
            rows += self._claimed_rows(claims, [{entity_of(record).key for record in kindred} for kindred in kins])
        items = [
            Compared(
                each.id,
                str(each),
                type(each).__name__.lower(),
                each.sources if isinstance(each, Concept) else each.provenance.sources,
            )
            for each in found
        ]
        return Comparison(items, rows)

    def _claimed_rows(self, index: ClaimIndex, subjects: list[set[str]]) -> list[ComparisonRow]:
        rows = []
        for name, cells in claims_by_metric(self._snapshot, index, subjects).items():
            texts = [[claim_text(claim) for claim in cell] or None for cell in cells]
            title = self._concepts[name.replace("_", "-")].label
            differs = any(text != texts[0] for text in texts)
            rows.append(ComparisonRow(name, [*texts], differs, title, cells, conflicts_among(index, cells)))
        return rows

    def _merged_column(self, kindred: Sequence[Concept | Part | Host]) -> dict[str, object]:
        """A fabric takes the relations that it lacks from the broader one."""
        column = self._column(kindred[0])
        for record in kindred[1:]:
            if isinstance(record, Concept) and "fabric" in record.types:
                inherited = {name: value for name, value in self._column(record).items() if name in _INHERITED}
                column |= {name: value for name, value in inherited.items() if not column.get(name)}
        return column

    def _column(self, record: Concept | Part | Host) -> dict[str, object]:
        if isinstance(record, Part):
            return asdict(records.part_record(record, self._concepts))
        if isinstance(record, Host):
            return asdict(records.host_record(record, self._concepts))
        detail = concept_detail(record)
        relations = {name: [each.label for each in others] for name, others in detail.relations.items()}
        return {**asdict(concept_record(record)), **relations, **detail.attributes}

    def _fit(self, part: Part, host: HostMatch, terms: LinkTerms, wanted: _FittingFilter) -> Fit | None:
        checker, case = self._snapshot.checker, terms.case(part, host)
        judgement = checker.judge(case)
        if not _is_wanted(judgement, terms, wanted):
            return None
        result = checker.report(case, judgement)
        reduced = judgement.reduced_gbps if judgement.severity <= CONDITIONAL else None
        return Fit(result.verdict, result.support, result.summary, reduced, reduced_speed(judgement))

    def _matching_parts(self, wanted: PartFilter) -> list[PartRecord]:
        return self._matching(self._parts, self._catalog.parts, wanted)

    def _matching_hosts(self, wanted: HostFilter) -> list[HostRecord]:
        return self._matching(self._hosts, self._catalog.hosts, wanted)

    def _matching(
        self, listed: list[_Listed], by_id: Mapping[str, Part | Host], wanted: PartFilter | HostFilter
    ) -> list[_Listed]:
        """A list shows a record's first order number, and any of them finds it."""
        values, terms = self._canonical(wanted.wanted()), LinkTerms(self._snapshot, wanted)
        values |= {"rate": None, "fiber": None}  # the terms read these
        number = {"order_number": values.pop("order_number", None)}
        found = [record for record in listed if matches(record, values) and matches(by_id[record.id], number)]
        holds_the_words = self.words.test(terms.words.rest)
        return [record for record in found if terms.admits(by_id[record.id]) and holds_the_words(by_id[record.id])]

    def _canonical(self, wanted: dict[str, object]) -> dict[str, object]:
        """The filter with aliases, such as Mellanox or CX7, turned into labels."""
        named = (
            "maker",
            "family",
            "form_factor",
            "far_form_factor",
            "connector",
            "optic_type",
            "optical_standard",
        )
        concepts = {name: self._snapshot.entities.concept_named(str(wanted[name])) for name in named if name in wanted}
        return wanted | {name: concept.label for name, concept in concepts.items() if concept}

    def _part(self, name: str) -> Part:
        found = resolve_part(self._catalog, name)
        part = self._catalog.parts.get(name) or (found.part if found.match == "number" else None)
        if part is None:
            raise NotFound(_missing("part", name, found.suggestions))
        return part

    def _host(self, name: str) -> HostMatch:
        found = (
            HostMatch(name, (self._catalog.hosts[name],))
            if name in self._catalog.hosts
            else resolve_host(self._catalog, name)
        )
        if not found.hosts:
            raise NotFound(_missing("host", name, found.suggestions))
        return found

    def _any(self, name: str) -> Concept | Part | Host:
        catalog = self._catalog
        named = [
            catalog.parts.get(name),
            catalog.hosts.get(name),
            *catalog.part_names.get(name),
            *catalog.host_names.get(name),
        ]
        found = next(filter(None, named), None) or self._snapshot.entities.concept_named(name)
        if found is None:
            raise NotFound(_missing("concept, part or host", name, tuple(catalog.part_names.suggest(name))))
        return found


def _recorded_rows(columns: list[dict[str, object]]) -> list[ComparisonRow]:
    rows = []
    for name in dict.fromkeys(name for column in columns for name in column if name not in _NOT_COMPARED):
        values: list[Any] = [column.get(name) for column in columns]
        values = [(list(value) or None) if isinstance(value, list | tuple) else value for value in values]
        if any(value is not None for value in values):
            rows.append(ComparisonRow(name, values, any(value != values[0] for value in values)))
    return rows


def _holds(text: str, words: str | None) -> bool:
    return not words or all(fold(word) in fold(text) for word in words.split())


def _is_wanted(judgement: Judgement, terms: LinkTerms, wanted: _FittingFilter) -> bool:
    """Whether a judgement has the verdict that was asked for, or else passes."""
    passes = judgement.severity <= CONDITIONAL
    if passes and not terms.are_met_by(judgement):
        return False
    return VERDICTS[judgement.severity] == wanted.verdict if wanted.verdict else passes


def _best_first(fit: Fit) -> tuple[int, bool]:
    return VERDICTS.index(fit.verdict), fit.support != "listed"


def _missing(kind: str, name: str, suggestions: tuple[str, ...]) -> str:
    hint = (
        f"Did you mean {listing(suggestions, 'or')}?" if suggestions else "Search for it to see what the catalog holds."
    )
    return f"No {kind} is called {shorten(name, 80)!r}. {hint}"
