"""The SPARQL box."""

import csv
import io

from fastapi import Request, Response

from fabrickb.api.gate.routes import allow
from fabrickb.api.present.cells import csv_cell
from fabrickb.api.shared.downloads import download
from fabrickb.api.shared.responses import Knowledge
from fabrickb.api.web.examples import QUERIES
from fabrickb.api.web.forms import FilledForm
from fabrickb.api.web.rendering import render
from fabrickb.api.web.routing import page_router
from fabrickb.kb.base.errors import BadInput, BadParameter
from fabrickb.kb.graph.results import Term, query_result
from fabrickb.ontology.namespaces import PREFIXES

router = page_router()
_ROWS_SHOWN = 500


@router.get("/query")
@allow("read", load="tasks")
def run_query(request: Request, form: FilledForm, knowledge: Knowledge) -> Response:
    result = None
    with form.attempt():
        if text := form.values.get("query"):
            result = query_result(knowledge.sparql, text)
    shown = {"result": result, "most": _ROWS_SHOWN, "examples": QUERIES, "prefixes": PREFIXES}
    return render(request, "query.html", form.status, form=form, **shown)


@router.get("/query/result.csv")
@allow("read", load="tasks")
def download_result(knowledge: Knowledge, query: str = "") -> Response:
    """Every row, for a spreadsheet. Unlike the CSV of /sparql, it keeps text from being run as a formula."""
    if not query.strip():
        raise BadParameter("This address has no query. Run a SELECT query on the SPARQL page, and download that.")
    result = query_result(knowledge.sparql, query)
    if not result.columns:
        raise BadInput("Only the table of a SELECT query can be downloaded as CSV.")
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(result.columns)
    writer.writerows(map(_cell, row) for row in result.rows)
    return download(table.getvalue().encode("utf-8-sig"), "text/csv", "result.csv")


def _cell(term: Term | None) -> str:
    if term is None:
        return ""
    return term.text if term.is_number else csv_cell(term.text)
