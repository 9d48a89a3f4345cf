"""The page that sets reviewed quotes side by side, and its files."""

from fastapi import Request, Response
from pydantic import BaseModel, ConfigDict

from fabrickb.api.gate.routes import allow
from fabrickb.api.present import bid_wording
from fabrickb.api.present.bid_chart import bid_charts
from fabrickb.api.shared.bid_files import bid_report_page, bid_sheet_download
from fabrickb.api.shared.responses import Knowledge
from fabrickb.api.web.forms import FilledForm, Form
from fabrickb.api.web.rendering import render
from fabrickb.api.web.routing import page_router
from fabrickb.ingest.purchasing.bidder import compare_reviews
from fabrickb.ingest.purchasing.money import CODES
from fabrickb.kb.base.errors import BadInput
from fabrickb.kb.knowledge import KnowledgeBase
from fabrickb.kb.purchasing.bids.model import Comparison

router = page_router()


class _Given(BaseModel):
    model_config = ConfigDict(extra="forbid")

    review: str | None = None  # the last of them
    gpus: int | None = None
    currency: str | None = None


@router.get("/bids")
@allow("review", load="tasks")
def show_bids(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    return _page(request, form, _compared(form, knowledge))


@router.get("/bids/sheet")
@allow("review", load="tasks")
def bids_sheet(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    comparison = _compared(form, knowledge)
    return bid_sheet_download(comparison) if comparison else _page(request, form, None)


@router.get("/bids/report")
@allow("review", load="tasks")
def bids_report(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    comparison = _compared(form, knowledge)
    return bid_report_page(comparison) if comparison else _page(request, form, None)


def _compared(form: Form, knowledge: KnowledgeBase) -> Comparison | None:
    with form.attempt():
        given, reviews = form.read(_Given), form.all("review")
        if len(reviews) == 1:
            raise BadInput("Tick two or more reviews to compare.")
        if reviews:
            return compare_reviews(knowledge, reviews, given.gpus, given.currency)
    return None


def _page(request: Request, form: Form, comparison: Comparison | None) -> Response:
    shown = {"comparison": comparison, "charts": bid_charts(comparison) if comparison else [], "wording": bid_wording}
    return render(request, "bids.html", form.status, form=form, currencies={code: code for code in CODES}, **shown)
