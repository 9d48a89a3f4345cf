"""The route /mcp. Its library is slow to import and most services never need it, so the first request loads it."""

from importlib import import_module

from anyio import CapacityLimiter, to_thread
from starlette.types import Receive, Scope, Send

from fabrickb.kb.knowledge import KnowledgeBase


class AgentEndpoint:
    def __init__(self, knowledge: KnowledgeBase, questions: CapacityLimiter) -> None:
        self._knowledge, self._questions = knowledge, questions

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        server = await to_thread.run_sync(import_module, "fabrickb.api.agents.server")
        await server.serve_request(self._knowledge, self._questions, scope, receive, send)
