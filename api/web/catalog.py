"""The pages for parts and hosts, and the matrix of one by the other."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from fastapi import Request, Response

from fabrickb.api.gate.routes import allow
from fabrickb.api.present.tables import as_csv
from fabrickb.api.shared.downloads import download
from fabrickb.api.shared.responses import Knowledge
from fabrickb.api.web.addresses import address, check_address, same_page
from fabrickb.api.web.examples import MATRIX_HOSTS
from fabrickb.api.web.forms import FilledForm, Form
from fabrickb.api.web.next_steps import Step, catalog_lists, close_pages, matrix_mends, missing_record, without_a_fit
from fabrickb.api.web.rendering import render
from fabrickb.api.web.routing import page_router, see_other
from fabrickb.kb.base.errors import NotFound
from fabrickb.kb.base.paging import Page, Paging
from fabrickb.kb.browse.facets import evidence_levels, host_facets, part_facets
from fabrickb.kb.browse.filters import FittingHostFilter, FittingPartFilter, HostListFilter, PartListFilter
from fabrickb.kb.browse.lists import host_list, part_list
from fabrickb.kb.browse.lookup import label_of
from fabrickb.kb.browse.matrix import Cell, MatrixFilter, matrix, record_key, unknown_names
from fabrickb.kb.browse.rows import FittingHost, FittingPart
from fabrickb.kb.knowledge import KnowledgeBase
from fabrickb.kb.text.resolve import HostMatch, PartMatch, resolve_host, resolve_part

router = page_router()
_FITS_SHOWN = 20


@router.get("/parts")
@allow("read", load="requests")
def list_parts(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    wanted = found = None
    with form.attempt():
        found, record_type = part_list(knowledge.browser, wanted := form.page_or_export(PartListFilter))
        if wanted.format == "csv":
            return _csv(record_type, found.items, "parts")
    shown = _list_context(knowledge, form, PartListFilter, found) | {"facets": part_facets(knowledge.browser)}
    if form.status == 404:
        shown["steps"] = _respelt(request, "host", resolve_host(knowledge.snapshot.catalog, form.values["host"]))
        if (named := resolve_part(knowledge.snapshot.catalog, form.values["host"])).match == "number":
            swap = address("/hosts", part=named.text, protocol=form.values.get("protocol"))
            shown["steps"] = [Step(f"{named.part} is a part: list the hosts that take it", swap)]
    return render(request, "parts.html", form.status, form=form, wanted=wanted, found=found, **shown)


@router.get("/hosts")
@allow("read", load="requests")
def list_hosts(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    wanted = found = None
    with form.attempt():
        found, record_type = host_list(knowledge.browser, wanted := form.page_or_export(HostListFilter))
        if wanted.format == "csv":
            return _csv(record_type, found.items, "hosts")
    shown = _list_context(knowledge, form, HostListFilter, found) | {"facets": host_facets(knowledge.browser)}
    if form.status == 404:
        shown["steps"] = _respelt(request, "part", resolve_part(knowledge.snapshot.catalog, form.values["part"]))
        if (named := resolve_host(knowledge.snapshot.catalog, form.values["part"])).hosts and named.hosts[0].in_catalog:
            swap = address("/parts", host=named.text, protocol=form.values.get("protocol"))
            shown["steps"] = [Step(f"{named.family or named.hosts[0]} is a host: list the parts that fit it", swap)]
    return render(request, "hosts.html", form.status, form=form, wanted=wanted, found=found, **shown)


@router.get("/parts/{id}")
@allow("read", load="requests")
def show_part(id: str, request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    try:
        part, wanted, fits = knowledge.browser.part(id), None, None
    except NotFound as error:
        return missing_record(request, knowledge, id, error)
    with form.attempt():
        fits = knowledge.browser.hosts_for(part.id, wanted := form.page_or_export(FittingHostFilter, limit=_FITS_SHOWN))
        if wanted.format == "csv":
            return _csv(FittingHost, fits.items, "hosts-that-fit")
    known = _vocabulary(knowledge, FittingHostFilter) | {"facets": host_facets(knowledge.browser)}
    return render(request, "part.html", form.status, form=form, part=part, wanted=wanted, fits=fits, **known)


@router.get("/hosts/{id}")
@allow("read", load="requests")
def show_host(id: str, request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    try:
        host, wanted, fits = knowledge.browser.host(id), None, None
    except NotFound as error:
        if (family := knowledge.snapshot.entities.concept_named(id)) and "host_family" in family.types:
            return see_other("/hosts", family=family.label)
        return missing_record(request, knowledge, id, error)
    with form.attempt():
        fits = knowledge.browser.parts_for(host.id, wanted := form.page_or_export(FittingPartFilter, limit=_FITS_SHOWN))
        if wanted.format == "csv":
            return _csv(FittingPart, fits.items, "parts-that-fit")
    known = _vocabulary(knowledge, FittingPartFilter) | {"facets": part_facets(knowledge.browser)}
    return render(request, "host.html", form.status, form=form, host=host, wanted=wanted, fits=fits, **known)


@router.get("/matrix")
@allow("read", load="tasks")
def show_matrix(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    wanted = found = steps = None
    named, snapshot, unknown = {name: form.all(name) for name in ("part", "host")}, knowledge.snapshot, []
    with form.attempt():
        if any(named.values()):
            wanted = form.page_or_export(MatrixFilter, named)
            found = matrix(snapshot, wanted)
            if wanted.format == "csv":
                return _csv(Cell, found.cells(), "matrix")
            unknown = [(name.reason, matrix_mends(wanted, name)) for name in unknown_names(snapshot, wanted)]
            steps = without_a_fit(snapshot, wanted.host, wanted.part)
    shown = {"wanted": wanted, "found": found, "unknown": unknown, "key_of": partial(record_key, snapshot)}
    return render(request, "matrix.html", form.status, form=form, example=MATRIX_HOSTS, steps=steps, **shown)


def _list_context(
    knowledge: KnowledgeBase, form: Form, filters: type[Paging], found: Page[Any] | None
) -> dict[str, object]:
    """An empty list offers the lists that hold its words, or else the records of close names."""
    steps = []
    if found and not found.total:
        steps = without_a_fit(knowledge.snapshot, form.all("host"), form.all("part"))
        if words := form.values.get("q"):
            steps += catalog_lists(knowledge, words) or close_pages(knowledge.snapshot, words)
    return _vocabulary(knowledge, filters) | {"steps": steps}


def _respelt(request: Request, field: str, found: PartMatch | HostMatch) -> list[Step]:
    """The same list for each name that is close to one that is not known, and for none."""
    steps = [Step(name, same_page(request, {field: name})) for name in found.suggestions]
    return [*steps, Step(f"List without a {field}", same_page(request, {field: None}))]


def _vocabulary(knowledge: KnowledgeBase, filters: type[Paging]) -> dict[str, object]:
    catalog = knowledge.snapshot.catalog
    return {
        "levels": evidence_levels(knowledge.snapshot),
        "name_of": partial(label_of, knowledge.snapshot),
        "part_name": lambda id: catalog.name_of(catalog.parts[id]),  # with its maker, where makers share the number
        "check_behind": lambda *row: check_address(knowledge.browser.check_behind(*row)),
        "filters": list(filters.model_fields),
    }


def _csv(record_type: type, records: Iterable[object], name: str) -> Response:
    """The file has a byte order mark, without which Excel does not read it as UTF-8."""
    return download(as_csv(record_type, records).encode("utf-8-sig", "replace"), "text/csv", f"{name}.csv")
