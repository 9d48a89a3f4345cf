"""Serves the tools over the Model Context Protocol."""

from importlib.metadata import version
from typing import Any

import orjson
from anyio import CapacityLimiter, to_thread
from mcp import MCPError, types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from pydantic import ValidationError
from starlette.types import Receive, Scope, Send

from fabrickb.api.agents.tools import TOOLS
from fabrickb.api.shared.links import rooted_json
from fabrickb.api.shared.requests import faults
from fabrickb.kb.base.errors import FabricKBError
from fabrickb.kb.knowledge import KnowledgeBase

_READ_ONLY = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)


def mcp_server(knowledge: KnowledgeBase, questions: CapacityLimiter | None = None) -> Server[Any]:
    async def list_tools(_context: object, _params: object) -> types.ListToolsResult:
        tools = [
            types.Tool(
                name=name,
                description=tool.description,
                input_schema=tool.request.model_json_schema(),
                annotations=_READ_ONLY,
            )
            for name, tool in TOOLS.items()
        ]
        return types.ListToolsResult(tools=tools)

    async def call_tool(_context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        if (tool := TOOLS.get(params.name)) is None:
            raise MCPError(types.INVALID_PARAMS, f"No such tool. The tools are {', '.join(TOOLS)}.")
        try:
            request = tool.request.model_validate(params.arguments or {})
            limiter = questions if tool.needs_models else None
            result = orjson.dumps(await to_thread.run_sync(tool.run, knowledge, request, limiter=limiter))
        except (ValidationError, FabricKBError) as error:
            cause = faults(error.errors()) if isinstance(error, ValidationError) else str(error)
            return types.CallToolResult(content=[types.TextContent(text=cause)], is_error=True)
        result = rooted_json(result, knowledge.settings.root_path)
        return types.CallToolResult(
            content=[types.TextContent(text=result.decode())], structured_content=orjson.loads(result)
        )

    return Server("fabrickb", version=version("fabrickb"), on_list_tools=list_tools, on_call_tool=call_tool)


async def serve_request(
    knowledge: KnowledgeBase, questions: CapacityLimiter, scope: Scope, receive: Receive, send: Send
) -> None:
    """Answers one HTTP request. No state lasts from one to the next."""
    manager = StreamableHTTPSessionManager(mcp_server(knowledge, questions), json_response=True, stateless=True)
    async with manager.run():
        await manager.handle_request(scope, receive, send)


async def serve_stdio(knowledge: KnowledgeBase) -> None:
    server = mcp_server(knowledge)
    async with stdio_server() as (read, write):
        await server.run(read, write, server.create_initialization_options())
