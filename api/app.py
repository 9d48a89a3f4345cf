"""The HTTP service."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version

from anyio import CapacityLimiter
from fastapi import FastAPI
from starlette.routing import Route

from fabrickb.api.agents.endpoint import AgentEndpoint
from fabrickb.api.chat.routes import chat_routers
from fabrickb.api.chat.seen import SeenRequests
from fabrickb.api.gate.metrics import Metrics
from fabrickb.api.gate.middleware import Gate
from fabrickb.api.gate.root_path import RootPath, check_root_path
from fabrickb.api.gate.routes import RoutePolicies, allow
from fabrickb.api.gate.shedding import LoadShedder
from fabrickb.api.http import (
    access,
    bids,
    catalog,
    checks,
    curation,
    documents,
    graph,
    health,
    imports,
    knowledge,
    plans,
    reviews,
)
from fabrickb.api.http.etags import EntityTags
from fabrickb.api.http.schema import PROBLEM_CONTENT, complete_schema, operation_id
from fabrickb.api.http.shortcut import CheckShortcut
from fabrickb.api.runtime import garbage_collector, polling
from fabrickb.api.shared.responses import Problem, report_problems
from fabrickb.api.web.refusals import refusal, refuse_unknown_addresses
from fabrickb.api.web.site import ROUTERS as PAGE_ROUTERS
from fabrickb.ingest.documents.jobs import Jobs
from fabrickb.kb.base import memory
from fabrickb.kb.knowledge import KnowledgeBase
from fabrickb.kb.settings import Settings

_ROUTES = (checks, health, knowledge, catalog, documents, curation, reviews, bids, imports, plans, graph, access)


def create_app(base: KnowledgeBase) -> FastAPI:
    shedder = LoadShedder(base.settings)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        base.prepare_to_serve()
        memory.exempt_loaded_objects()
        base.search.warm_up()
        pollers: dict[str, Callable[[], object]] = {
            "facts": base.refresh,
            "keys": base.keys.refresh,
            "documents": base.documents.current,
            "memory": garbage_collector(base, shedder.is_quiet),
            "jobs": app.state.jobs.tend,
        }
        with memory.short_pauses(), polling(pollers) as app.state.failing:
            yield
        app.state.jobs.close()
        base.close()

    root_path = base.settings.root_path
    problem = {"model": Problem, "description": "A problem, as RFC 9457 JSON", "content": PROBLEM_CONTENT}
    app = FastAPI(
        title="fabrickb",
        summary="Does this module work in this port? Sourced answers on AI cluster networks.",
        version=version("fabrickb"),
        lifespan=lifespan,
        responses={"4XX": problem, "503": problem},
        generate_unique_id_function=operation_id,
        docs_url=None,
        redoc_url=None,
        servers=[{"url": root_path}] if root_path else None,
        redirect_slashes=False,  # the framework would name the address that the proxy called
    )
    app.state.knowledge = base
    app.state.jobs = Jobs(base)
    app.state.questions = CapacityLimiter(base.settings.question_workers)
    app.state.seen = SeenRequests(base)
    app.state.metrics = Metrics()
    app.state.failing = set()  # the names of the pollers whose last run failed
    app.state.policies = _add_routes(app, base.settings, AgentEndpoint(base, app.state.questions))
    refuse_unknown_addresses(app)
    complete_schema(app)
    app.add_middleware(EntityTags, knowledge=base)
    app.add_middleware(CheckShortcut, knowledge=base)
    app.add_middleware(
        Gate, policies=app.state.policies, knowledge=base, metrics=app.state.metrics, shedder=shedder, refusal=refusal
    )
    if root_path:
        check_root_path(root_path, (path for _, path in app.state.policies.by_route))
        app.add_middleware(RootPath, root_path=root_path)
    report_problems(app)
    return app


def _add_routes(app: FastAPI, settings: Settings, agents: AgentEndpoint) -> RoutePolicies:
    """Adds every route, and gives what they declare to the gate."""
    (schema_route,) = app.routes  # /openapi.json, which the framework adds
    assert isinstance(schema_route, Route)
    allow("read", load="requests")(schema_route.endpoint)
    app.routes.append(Route("/mcp", allow("read", load="questions")(agents), methods=["POST"]))
    routes = list(app.routes)
    for router in (*(module.router for module in _ROUTES), *chat_routers(settings), *PAGE_ROUTERS):
        app.include_router(router)
        routes += router.routes
    return RoutePolicies(routes)
