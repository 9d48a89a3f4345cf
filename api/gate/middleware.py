"""Admits, limits and logs each request. It is one layer, since each layer costs a check a few percent."""

import logging
import random
import re
import time
from collections.abc import Callable

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fabrickb.api.gate.bodies import limited
from fabrickb.api.gate.guard import authorize, caller_of
from fabrickb.api.gate.logs import REQUEST_ID, requests_log, write_line
from fabrickb.api.gate.metrics import Metrics
from fabrickb.api.gate.routes import UNDECLARED, Policy, RoutePolicies
from fabrickb.api.gate.shedding import LoadShedder
from fabrickb.kb.base.callers import CALLER, NOBODY, Caller
from fabrickb.kb.knowledge import KnowledgeBase

_GIVEN_ID = re.compile(rb"[\w.-]{1,64}")  # "req-42.a"
_POLLED = ("/healthz", "/readyz", "/metrics")


class Gate:
    def __init__(
        self,
        app: ASGIApp,
        policies: RoutePolicies,
        knowledge: KnowledgeBase,
        metrics: Metrics,
        shedder: LoadShedder,
        refusal: Callable[[Request, HTTPException], Response],
    ) -> None:
        """`refusal` makes the response to a request that is not let through."""
        self._refusal = refusal
        self._app = app
        self._policies = policies
        self._settings = knowledge.settings
        self._keys = knowledge.keys
        self._metrics = metrics
        self._shedder = shedder

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        if scope["type"] != "http":
            return
        began, headers, status = time.perf_counter(), dict(scope["headers"]), 0
        policy, caller = self._policies.policy_for(scope["method"], scope["path"]), NOBODY
        given = headers.get(b"x-request-id")
        request_id = given if given and _GIVEN_ID.fullmatch(given) else b"%016x" % random.getrandbits(64)

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", request_id)]
            await send(message)

        REQUEST_ID.set(request_id.decode())  # the server gives each request a context of its own
        try:
            caller = caller_of(scope, headers, self._keys)
            CALLER.set(caller)
            authorize(caller, policy, scope, self._policies)
            receive = limited(receive, headers, self._settings)
            self._shedder.enter(policy.load, caller)
            try:
                await self._app(scope, receive, send_with_id)
            finally:
                self._shedder.leave(policy.load)
        except Exception as error:
            if not isinstance(error, HTTPException):
                requests_log.exception("The request failed.")
                error = HTTPException(500, f"The service failed. Its log has the cause, under {request_id.decode()}.")
            if not status:
                await self._refusal(Request(scope), error)(scope, receive, send_with_id)
        self._record(scope["method"], policy, caller, status, time.perf_counter() - began)

    def _record(self, method: str, policy: Policy, caller: Caller, status: int, seconds: float) -> None:
        """Counts a finished request in the metrics, and logs it."""
        if policy is UNDECLARED:
            method = "other"  # a client must not be able to make new series of metrics
        self._metrics.observe(method, policy.route, status, seconds)
        if requests_log.isEnabledFor(logging.DEBUG if policy.route in _POLLED else logging.INFO):
            fields: dict[str, object] = {
                "method": method,
                "route": policy.route,
                "status": status,
                "ms": round(seconds * 1000, 1),
                "by": None if caller is NOBODY else caller.name,
            }
            write_line("info", fields)
