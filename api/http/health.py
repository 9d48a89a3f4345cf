"""Whether the service is up, whether it is fully ready, and its metrics."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse

from fabrickb.api.gate.routes import ANYONE, allow
from fabrickb.api.shared.responses import Knowledge, json, problem
from fabrickb.kb.base.wording import listing

router = APIRouter(tags=["health"])


@dataclass
class Health:
    status: str
    kb_version: str
    notice: str | None = None


@router.head("/healthz", include_in_schema=False)
@router.get("/healthz", response_model=Health)
@allow(ANYONE, load="requests")
async def healthz(knowledge: Knowledge) -> Response:
    """Answers as soon as checks work."""
    return json(Health("ok", knowledge.snapshot.version))


@router.head("/readyz", include_in_schema=False)
@router.get("/readyz", response_model=Health)
@allow(ANYONE, load="requests")
async def readyz(knowledge: Knowledge) -> Response:
    """503, with the cause, until semantic search works too."""
    if cause := knowledge.search.unavailable_reason:
        return problem(503, f"Semantic search is not ready: {cause}. Checks and structured queries work.")
    notices = []
    if failure := knowledge.search.models.reranker.failure:
        notices.append(f"Results are not reranked: {failure}.")
    if kinds := knowledge.search.being_embedded:
        some = listing(f"{kind}s" for kind in kinds)
        notices.append(f"Some {some} are still being embedded, and are meanwhile found by keywords.")
    return json(Health("ready", knowledge.snapshot.version, " ".join(notices) or None))


@router.get("/metrics", response_class=PlainTextResponse)
@allow("read", load="requests")
def metrics(request: Request, knowledge: Knowledge) -> Response:
    """For Prometheus."""
    up = {
        "database": "keys" not in request.app.state.failing,
        "semantic_search": not knowledge.search.unavailable_reason,
    }
    return Response(request.app.state.metrics.text(up), media_type="text/plain; version=0.0.4")
