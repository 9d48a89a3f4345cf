"""Routes that set reviewed quotes side by side."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response

from fabrickb.api.gate.routes import allow
from fabrickb.api.shared.bid_files import bid_report_page, bid_sheet_download
from fabrickb.api.shared.downloads import XLSX
from fabrickb.api.shared.responses import Knowledge, json
from fabrickb.ingest.purchasing.bidder import compare_reviews
from fabrickb.kb.purchasing.bids.model import Comparison

router = APIRouter(prefix="/v1/bids", tags=["reviews"])


def _comparison(
    knowledge: Knowledge,
    review: Annotated[list[str], Query(description="The id of a quote's review. Give two or more.")],
    gpus: Annotated[int | None, Query(description="The cluster's GPUs, where the bids do not show them")] = None,
    currency: Annotated[
        str | None, Query(description="The currency of bids that state none, or only a sign such as $")
    ] = None,
) -> Comparison:
    return compare_reviews(knowledge, review, gpus, currency)


Compared = Annotated[Comparison, Depends(_comparison)]


@router.get("", response_model=Comparison)
@allow("review", load="tasks")
def compare_bids(comparison: Compared) -> Response:
    """What each bid builds and costs, as quoted and once complete, with like lines aligned."""
    return json(comparison)


@router.get("/sheet", response_class=Response, responses={200: {"content": {XLSX: {}}}})
@allow("review", load="tasks")
def bids_sheet(comparison: Compared) -> Response:
    """The comparison as a workbook."""
    return bid_sheet_download(comparison)


@router.get("/report", response_class=Response, responses={200: {"content": {"text/html": {}}}})
@allow("review", load="tasks")
def bids_report(comparison: Compared) -> Response:
    """The comparison as a page to print, for the approver."""
    return bid_report_page(comparison)
