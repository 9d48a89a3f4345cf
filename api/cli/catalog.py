"""The commands for structured queries."""

from dataclasses import asdict
from typing import Annotated, Any

import typer

from fabrickb.api.cli.common import (
    Json,
    opened,
    show,
    show_bytes,
    show_json,
    show_list,
    show_table,
    source_line,
)
from fabrickb.api.present.cells import cell_text
from fabrickb.api.present.tables import as_csv
from fabrickb.api.shared.requests import M, pairs, validated
from fabrickb.kb.base.errors import BadInput
from fabrickb.kb.base.paging import MAX_LIMIT, Page
from fabrickb.kb.browse import filters
from fabrickb.kb.browse.lists import host_list, part_list
from fabrickb.kb.browse.rows import FittingHost, FittingPart
from fabrickb.kb.catalog.concept_records import ConceptRecord
from fabrickb.kb.catalog.records import HostDetail, PartDetail

app = typer.Typer()
Name = Annotated[str | None, typer.Argument(help="Show this one record.")]
Where = Annotated[list[str] | None, typer.Option("--where", "-w", help="A filter, as NAME=VALUE. It can be repeated.")]
Csv = Annotated[bool, typer.Option("--csv", help="Print the list as CSV.")]
_VERDICT = ["verdict", "support", "runs_at"]


def filter_of(model: type[M], where: list[str] | None) -> M:
    conditions = [condition.partition("=") for condition in where or ()]
    if unknown := [name for name, equals, _ in conditions if not equals or name not in model.model_fields]:
        raise BadInput(f"--where {unknown[0]}: give NAME=VALUE, where NAME is one of {', '.join(model.model_fields)}")
    return validated(model, **{"limit": MAX_LIMIT, **pairs("--where", where)})


def show_page(page: Page[Any], record_type: type, columns: list[str], *, json: bool, csv: bool) -> None:
    if json:
        show_json(page)
    elif csv:
        show_bytes(as_csv(record_type, page.items).encode())
    else:
        show_table(columns, ([getattr(item, name) for name in columns] for item in page.items))
    if len(page.items) < page.total:
        show(f"Showing {len(page.items)} of {page.total}. Use --where offset=N for more.", error=True)


@app.command()
def parts(
    name: Name = None,
    host: Annotated[str | None, typer.Option("--fits", help="Only parts that work in this host.")] = None,
    where: Where = None,
    json: Json = False,
    csv: Csv = False,
) -> None:
    """List parts, or show one."""
    columns = ["part", "maker", "kind", "form_factor", "heat_sink", "protocols", "rate_gbps"]
    columns += ["reach_m", "reach_grade", "length_m"]
    with opened() as knowledge:
        if name:
            _show_record(knowledge.browser.part(name), json=json)
        elif host:
            fits = knowledge.browser.parts_for(host, filter_of(filters.FittingPartFilter, where))
            show_page(fits, FittingPart, columns + _VERDICT, json=json, csv=csv)
        else:
            wanted = filter_of(filters.PartListFilter, where)
            columns += _VERDICT if wanted.host else []
            show_page(*part_list(knowledge.browser, wanted), columns, json=json, csv=csv)


@app.command()
def hosts(
    name: Name = None,
    part: Annotated[str | None, typer.Option("--takes", help="Only hosts that this part works in.")] = None,
    where: Where = None,
    json: Json = False,
    csv: Csv = False,
) -> None:
    """List hosts, or show one."""
    columns = ["host", "maker", "kind", "form_factors", "cages", "protocols", "rate_gbps"]
    with opened() as knowledge:
        if name:
            _show_record(knowledge.browser.host(name), json=json)
        elif part:
            fits = knowledge.browser.hosts_for(part, filter_of(filters.FittingHostFilter, where))
            show_page(fits, FittingHost, columns + _VERDICT, json=json, csv=csv)
        else:
            wanted = filter_of(filters.HostListFilter, where)
            columns += _VERDICT if wanted.part else []
            show_page(*host_list(knowledge.browser, wanted), columns, json=json, csv=csv)


def _show_record(record: PartDetail | HostDetail, *, json: bool) -> None:
    if json:
        return show_json(record)
    show(record.summary, *([record.note] if record.note else []), *record.corrections)
    flat = {name: value for name, value in asdict(record).items() if not isinstance(value, dict) and value}
    skipped = ("summary", "note", "evidence", "statements", "sources", "port_groups", "corrections")
    show_list("Facts", (f"{name:<18}{cell_text(value)}" for name, value in flat.items() if name not in skipped))
    return show_list(
        "Evidence",
        (
            f"{evidence.level} ({cell_text(evidence.facts) or 'the rest'}): {source_line(source)}"
            for evidence in record.evidence
            for source in evidence.sources
        ),
    )


@app.command()
def concepts(name: Name = None, where: Where = None, json: Json = False, csv: Csv = False) -> None:
    """List concepts, or show one."""
    with opened() as knowledge:
        if name is None:
            page = knowledge.browser.concepts(filter_of(filters.ConceptFilter, where))
            return show_page(page, ConceptRecord, ["id", "label", "types"], json=json, csv=csv)
        concept = knowledge.browser.concept(name)
    if json:
        return show_json(concept)
    show(f"{concept.label}: {concept.definition}", *([concept.note] if concept.note else []))
    show_list("Attributes", (f"{name}: {value}" for name, value in concept.attributes.items()))
    show_list(
        "Relations",
        (f"{name}: {', '.join(other.label for other in others)}" for name, others in concept.relations.items()),
    )
    return show_list("Sources", map(source_line, concept.sources))


@app.command()
def compare(names: list[str], json: Json = False) -> None:
    """Concepts, parts or hosts side by side."""
    with opened() as knowledge:
        comparison = knowledge.browser.compare(names, knowledge.claim_index)
    if json:
        return show_json(comparison)
    for row in comparison.rows:
        sides = [
            f"{item.label}: {cell_text(value) or '-'}" for item, value in zip(comparison.items, row.values, strict=True)
        ]
        show_list(row.property, sides if row.differs else [f"all: {cell_text(row.values[0])}"])
        for conflict in row.conflicts:
            show(f"  Sources disagree: {conflict.topic}.")
    return None
