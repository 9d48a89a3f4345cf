"""A comparison of bids as the files that both the routes and the pages send."""

from fastapi import Response
from fastapi.responses import HTMLResponse

from fabrickb.api.present.bid_report import printable_bids
from fabrickb.api.present.bid_sheet import bids_workbook
from fabrickb.api.shared.downloads import XLSX, attachment_headers
from fabrickb.kb.purchasing.bids.model import Comparison

# The report is one file with its styles in it. It runs no script and loads nothing.
_REPORT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
)


def bid_sheet_download(comparison: Comparison) -> Response:
    return Response(bids_workbook(comparison), media_type=XLSX, headers=attachment_headers("bids.xlsx"))


def bid_report_page(comparison: Comparison) -> Response:
    return HTMLResponse(printable_bids(comparison), headers={"Content-Security-Policy": _REPORT_POLICY})
