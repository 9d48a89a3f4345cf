"""The pages for reviews. No other module of the pages reaches stored reviews."""

from fastapi import Request, Response

from fabrickb.api.gate.routes import allow
from fabrickb.api.present import review_wording
from fabrickb.api.shared.designs import design_text, read_design
from fabrickb.api.shared.downloads import (
    review_sheet_download,
)
from fabrickb.api.shared.requests import review_options
from fabrickb.api.shared.responses import Knowledge
from fabrickb.api.web.addresses import address
from fabrickb.api.web.forms import FilledForm, Form
from fabrickb.api.web.rendering import render
from fabrickb.api.web.routing import page_router, see_other
from fabrickb.ingest.purchasing.columns import MEANINGS, letter
from fabrickb.ingest.purchasing.reviewer import buyers_sheets, review_again, review_file, review_revision
from fabrickb.kb.base.errors import BadInput
from fabrickb.kb.base.paging import paged
from fabrickb.kb.browse.facets import ALL
from fabrickb.kb.knowledge import KnowledgeBase
from fabrickb.kb.purchasing.buyer_file import ReviewOptions
from fabrickb.kb.purchasing.marked import MarkedFile, ReviewFilter, RowFilter, find_reviews
from fabrickb.kb.purchasing.model import Review, SheetMapping
from fabrickb.kb.purchasing.sheet_options import of_sheet, with_sheet

router = page_router()
_NO_COLUMN = "(none)"


@router.get("/reviews")
@allow("review", load="tasks")
def list_reviews(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    wanted, deleted = ReviewFilter(limit=20), form.take("deleted")
    if request.method == "GET":
        design = form.values.pop("design", "")  # a plan's page fills it in, and it is no filter
        with form.attempt():
            wanted = form.page(ReviewFilter, limit=wanted.limit)
        form.values["design"] = design
    found = find_reviews(knowledge.archive.records(ALL, 0).items, wanted)
    shown = {"found": found, "wanted": wanted, "deleted": deleted, "meanings": MEANINGS}
    return render(request, "reviews.html", form.status, form=form, **shown)


@router.post("/reviews")
@allow("review", load="tasks")
def add_review(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    with form.attempt():
        return see_other("/reviews", review_file(knowledge, *form.file("file"), _options(form)).id)
    return list_reviews(request, form, knowledge)


@router.get("/reviews/{id}")
@allow("review", load="tasks")
def show_review(id: str, request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    wanted = RowFilter()
    with form.attempt():
        wanted = form.page(RowFilter, limit=wanted.limit)
    return _review_page(request, form, knowledge, id, wanted)


@router.get("/reviews/{id}/sheet")
@allow("review", load="tasks")
def review_sheet(id: str, knowledge: Knowledge) -> Response:
    return review_sheet_download(knowledge, id)


@router.post("/reviews/{id}/columns")
@allow("review", load="tasks")
def correct_columns(id: str, request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    """A new review of the stored file, read as the form says. The corrections of other sheets are kept."""
    name, data, stored = knowledge.archive.file(id)
    sheet = form.values.get("sheet")
    with form.attempt():
        options = _options(form)
        if not form.has("design"):
            options.design = stored.design
        if sheet:
            review = knowledge.archive.get(id)
            options = with_sheet(stored, review.mappings, _mapping(review, sheet), options)
        return see_other("/reviews", review_file(knowledge, name, data, options, revises=id).id)
    return _review_page(request, form, knowledge, id, RowFilter(sheet=sheet), correcting=True)


@router.post("/reviews/{id}/revision")
@allow("review", load="tasks")
def add_revision(id: str, request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    """Reviews another file with those of this review's options that still fit, and shows what changed."""
    with form.attempt():
        return see_other("/reviews", review_revision(knowledge, id, *form.file("file"), _options(form, "revised.")).id)
    return _review_page(request, form, knowledge, id, RowFilter(), revising=True)


@router.post("/reviews/{id}/rerun")
@allow("review", load="tasks")
def rerun_review(id: str, knowledge: Knowledge) -> Response:
    return see_other("/reviews", review_again(knowledge, id).id)


@router.get("/reviews/{id}/delete")
@allow("review", load="tasks")
def confirm_deleting(id: str, request: Request, knowledge: Knowledge) -> Response:
    name, loss = knowledge.archive.get(id).name, "The review and the stored file are removed."
    return render(
        request, "delete.html", section="review", name=f"the review of {name}", loss=loss, back=address("/reviews", id)
    )


@router.post("/reviews/{id}/delete")
@allow("review", load="tasks")
def delete_review(id: str, knowledge: Knowledge) -> Response:
    return see_other("/reviews", deleted=knowledge.archive.delete(id).name)


def _options(form: Form, prefix: str = "") -> ReviewOptions:
    chosen = form.under(f"{prefix}column")
    columns = [f"{meaning}={'' if name == _NO_COLUMN else name}" for meaning, name in chosen.items()]
    hosts = [line.strip() for line in form.values.get("hosts", "").splitlines()]
    options = review_options(columns, hosts, form.values.get("protocol"), form.all(f"{prefix}kind"))
    if design := form.values.get("design"):
        options.design = read_design(design)
    return options


def _mapping(review: Review, sheet: str | None) -> SheetMapping:
    """How the named sheet was read; with no name, the first sheet that has a table."""
    if sheet is None:
        return min(review.mappings, key=lambda mapping: mapping.kind == "other")
    for mapping in review.mappings:
        if (mapping.sheet or "").strip() == sheet:  # a form's values come without their outer spaces
            return mapping
    raise BadInput(f"{review.name} has no sheet named {sheet[:40]!r}.")


def _fill_in(form: Form, options: ReviewOptions) -> None:
    form.values |= {f"column.{meaning}": title or _NO_COLUMN for meaning, title in options.columns.items()}
    form.values["hosts"] = "\n".join(f"{pattern}={model}" for pattern, model in options.hosts.items())
    form.values["protocol"] = options.protocol or ""
    form.values["design"] = design_text(options.design)
    form.values["kind"] = options.kinds.get("", "")


def _review_page(
    request: Request,
    form: Form,
    knowledge: KnowledgeBase,
    id: str,
    wanted: RowFilter,
    *,
    correcting: bool = False,
    revising: bool = False,
) -> Response:
    review, (name, data, options) = knowledge.archive.get(id), knowledge.archive.file(id)
    sheets = {sheet.name: sheet.rows for sheet in buyers_sheets(name, data, knowledge.settings)}
    file, since, mapping = MarkedFile(review, sheets, letter), None, _mapping(review, None)
    with form.attempt():
        if wanted.since or review.revises:
            since = knowledge.archive.changes(review, wanted.since)
        mapping = _mapping(review, wanted.sheet)
    chosen = of_sheet(options, mapping)
    if not correcting:
        _fill_in(form, chosen)
    return render(
        request,
        "review.html",
        form.status,
        form=form,
        review=review,
        file=file,
        rows=paged(file.rows(wanted), wanted.limit, wanted.offset),
        wanted=wanted,
        since=since,
        corrected=mapping,
        chosen=chosen,
        design=design_text(options.design),
        revising=revising,
        meanings=MEANINGS,
        no_column=_NO_COLUMN,
        wording=review_wording,
    )
